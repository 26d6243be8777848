//! Tells a name that is being declared from one that is being used.

use crate::insight::constants::brackets::Bracketed;
use crate::insight::constants::expression::C_TYPE_WORDS;
use crate::insight::constants::token::Kind;

/// How far from a brace or a name its declaration may start or end.
pub const MAX_HEAD_TOKENS: usize = 48;

/// Errs towards yes, which only hides an enumerator of the same name.
pub fn may_declare_variable(tokens: &Bracketed, name: usize) -> bool {
    let is_constructed = tokens[name + 1].text == "(" && tokens[name + 2].kind == Kind::Number;
    if is_constructed && starts_declaration(tokens.before(name, 1).text) || is_binding(tokens, name)
    {
        return true;
    }
    if !matches!(
        tokens[name + 1].text,
        "=" | ";" | "," | ")" | "[" | ":" | "{" | ">"
    ) {
        return false;
    }
    let before = tokens.before(name, 1);
    match before.text {
        _ if before.is_word() => !starts_statement(before.text),
        // Nothing is assigned to a constant.
        _ if tokens[name + 1].text == "=" => !matches!(before.text, "." | "->"),
        "*" | "&" | "&&" | "," | ">" => is_in_declarator(tokens, name),
        _ => false,
    }
}

/// As in `auto [a, b]`.
fn is_binding(tokens: &Bracketed, name: usize) -> bool {
    tokens.parent(name).is_some_and(|list| {
        let is_reference = matches!(tokens.before(list, 1).text, "&" | "&&");
        tokens[list].text == "["
            && tokens.before(list, 1 + usize::from(is_reference)).text == "auto"
    })
}

/// Whether the name's statement or parameter starts with a type and has no `=` before it.
fn is_in_declarator(tokens: &Bracketed, name: usize) -> bool {
    let is_statement = tokens
        .parent(name)
        .is_none_or(|parent| tokens[parent].text == "{");
    let earlier: Vec<_> = tokens
        .backwards(name)
        .take(MAX_HEAD_TOKENS)
        .take_while(|&at| {
            !matches!(tokens[at].text, ";" | "{") && tokens[at].kind != Kind::Directive
        })
        .take_while(|&at| is_statement || tokens[at].text != ",")
        .collect();
    let is_initializer = earlier
        .iter()
        .take_while(|&&at| tokens[at].text != ",")
        .any(|&at| matches!(tokens[at].text, "=" | "("));
    earlier.last().is_some_and(|&start| {
        let first = tokens[start];
        let second = tokens[start + 1];
        let is_named_type = first.is_word()
            && !starts_statement(first.text)
            && (second.is_word()
                || first.text.ends_with("_t")
                || is_statement && second.text == "*");
        !is_initializer && (starts_declaration(first.text) || is_named_type)
    })
}

pub fn is_keyword(word: &str) -> bool {
    starts_declaration(word)
        || starts_statement(word)
        || matches!(word, "static_cast" | "true" | "false")
}

fn starts_declaration(word: &str) -> bool {
    C_TYPE_WORDS.contains(&word)
        || matches!(
            word,
            "void"
                | "float"
                | "double"
                | "auto"
                | "struct"
                | "union"
                | "enum"
                | "static"
                | "extern"
                | "inline"
                | "constexpr"
                | "volatile"
                | "typedef"
        )
}

fn starts_statement(word: &str) -> bool {
    matches!(
        word,
        "return"
            | "case"
            | "else"
            | "do"
            | "if"
            | "for"
            | "while"
            | "goto"
            | "break"
            | "continue"
            | "default"
            | "sizeof"
            | "throw"
            | "co_return"
            | "co_yield"
            | "and"
            | "or"
            | "not"
    )
}
