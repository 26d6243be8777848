//! Tells a word that may name a constant from a field, a label, a call or a declaration.

use crate::insight::constants::brackets::Bracketed;

/// How far back to look for the type of a composite literal.
const MAX_TYPE_TOKENS: usize = 8;

/// The name at this word, with its package if it has one, if it stands where a value can.
pub fn path_at(tokens: &Bracketed, at: usize) -> Option<Vec<String>> {
    let is_qualified = tokens.before(at, 1).text == ".";
    let first = if is_qualified { at.checked_sub(2)? } else { at };
    let before = tokens.before(first, 1);
    let after = &tokens[at + 1];
    let is_value = tokens[first].is_word()
        && !is_keyword(tokens[at].text)
        && !matches!(before.text, "." | "goto" | "break" | "continue" | "func" | "package")
        && !after.is_word()
        && after.text != "("
        // `Monday.String()` uses a constant, but `fmt.Sprint` is not worth a search of the package.
        && (after.text != "." || tokens[at + 3].text == "(")
        && !is_among_members(tokens, at)
        && (is_qualified || after.text != ":" || is_value_before_colon(tokens, at));
    is_value.then(|| {
        (first..=at)
            .step_by(2)
            .map(|at| tokens[at].text.to_owned())
            .collect()
    })
}

fn is_keyword(word: &str) -> bool {
    matches!(
        word,
        "break"
            | "case"
            | "chan"
            | "const"
            | "continue"
            | "default"
            | "else"
            | "fallthrough"
            | "for"
            | "func"
            | "if"
            | "interface"
            | "map"
            | "range"
            | "return"
            | "select"
            | "struct"
            | "switch"
    )
}

/// A field of a struct, or a parameter of an interface's method.
fn is_among_members(tokens: &Bracketed, at: usize) -> bool {
    let mut parent = tokens.parent(at);
    if let Some(list) = parent.filter(|&list| tokens[list].text == "(") {
        parent = tokens.parent(list);
    }
    parent.is_some_and(|body| matches!(tokens.before(body, 1).text, "struct" | "interface"))
}

/// `case A:`, `s[A:]` and a map's key, but not a label or the field in `T{A: 1}`.
fn is_value_before_colon(tokens: &Bracketed, at: usize) -> bool {
    let Some(parent) = tokens.parent(at) else {
        return false;
    };
    match tokens.before(at, 1).text {
        _ if tokens[parent].text == "[" => true,
        "{" | "," if is_indexed_literal(tokens, parent) => true,
        "," => {
            tokens
                .backwards(at)
                .map(|earlier| tokens[earlier].text)
                .find(|text| matches!(*text, "case" | ":" | ";"))
                == Some("case")
        }
        "{" | ";" | ":" => false,
        _ => true,
    }
}

/// Whether the brace follows an array, slice or map type that is spelt out.
fn is_indexed_literal(tokens: &Bracketed, brace: usize) -> bool {
    tokens
        .backwards(brace)
        .take(MAX_TYPE_TOKENS)
        .take_while(|&at| {
            tokens[at].is_word() || matches!(tokens[at].text, "." | "*" | "[" | "{" | "(")
        })
        .take_while(|&at| !matches!(tokens[at].text, "if" | "for" | "func" | "return" | "range"))
        .any(|at| {
            // After any other name, the brackets hold an index or a generic type's arguments.
            let before = tokens.before(at, 1);
            tokens[at].text == "["
                && (matches!(before.text, "map" | "return" | "range")
                    || !before.is_word() && !matches!(before.text, ")" | "]"))
        })
}
