//! Reads the heads of C++'s classes and namespaces, and of members defined outside them.

use super::declarators::MAX_HEAD_TOKENS;
use crate::insight::constants::brackets::Bracketed;
use crate::insight::constants::token::Kind;

/// A list of base classes, or of a constructor's initializers, can be long.
const MAX_LIST_TOKENS: usize = 512;

#[derive(Default)]
pub struct Head {
    /// What it adds to the scope.
    pub names: Vec<String>,
    /// The last name of each base class. One that has none, such as `decltype(a)`, is empty.
    pub bases: Vec<String>,
}

/// The head of the namespace or class that this brace opens. `None` for any other braces.
pub fn head(tokens: &Bracketed, brace: usize) -> Option<Head> {
    if tokens.before(brace, 1).kind == Kind::String {
        return Some(Head::default());
    }
    let keyword = tokens
        .backwards(brace)
        .take(MAX_LIST_TOKENS)
        .take_while(|&at| !matches!(tokens[at].text, ";" | "{" | "="))
        .find(|&at| {
            matches!(tokens[at].text, "namespace" | "class" | "struct" | "union")
                && !matches!(tokens.before(at, 1).text, "<" | ",")
        })?;
    let colon = tokens.find(keyword, &[":", "{"]);
    let is_attribute = |at: usize| {
        at == keyword + 2 || matches!(tokens.before(at, 1).text, "__attribute__" | "alignas")
    };
    let mut before_bases = tokens.onwards(keyword).take_while(|&at| at < colon);
    if before_bases.any(|at| tokens[at].text == "(" && !is_attribute(at)) {
        return None;
    }
    let name = tokens.find(keyword, &[":", "<", "final", "{"]) - 1;
    let names = match name == keyword {
        true => Vec::new(),
        false if tokens[name].is_word() => tokens.path_ending_at(name),
        false => return None,
    };
    Some(Head {
        names,
        bases: bases(tokens, colon, brace),
    })
}

fn bases(tokens: &Bracketed, colon: usize, brace: usize) -> Vec<String> {
    let mut bases = Vec::new();
    let mut angles = 0_usize;
    let mut last = "";
    for at in tokens.onwards(colon).skip(1).take_while(|&at| at <= brace) {
        match tokens[at].text {
            "<" => angles += 1,
            closing @ (">" | ">>") => angles = angles.saturating_sub(closing.len()),
            "{" => bases.push(last.to_owned()),
            _ if angles > 0 => {}
            "," => bases.push(last.to_owned()),
            text => last = if tokens[at].is_word() { text } else { "" },
        }
    }
    bases
}

/// Whether this `::` comes before the name that is defined, as in `void C::f()` or `int C::a = 1`.
pub fn defines_member(tokens: &Bracketed, colons: usize) -> bool {
    let ends_name = matches!(tokens[colons + 1].text, "~" | "operator")
        || matches!(tokens[colons + 2].text, "(" | "=" | "[");
    let mut earlier = tokens
        .backwards(colons)
        .take(MAX_HEAD_TOKENS)
        .take_while(|&at| !matches!(tokens[at].text, ";" | "{"));
    ends_name
        && tokens
            .parent(colons)
            .is_none_or(|parent| tokens[parent].text == "{")
        && !earlier.any(|at| tokens[at].text == "=")
}

/// The last token of the definition that this one is part of.
pub fn end_of_definition(tokens: &Bracketed, from: usize) -> usize {
    let ends = |&at: &usize| match tokens[at].text {
        // In `C::C() : a{1}, b{2} {}`, only the last braces are the body.
        "{" => !matches!(tokens[tokens.end_of(at) + 1].text, "," | "{"),
        text => text == ";",
    };
    let last = tokens.onwards(from).take(MAX_LIST_TOKENS).find(ends);
    last.map_or(from, |last| tokens.end_of(last))
}

/// Whether this declared name is another name for a type or a namespace, or a template's parameter.
pub fn declares_alias(tokens: &Bracketed, name: usize) -> bool {
    match tokens.before(name, 1).text {
        "class" | "typename" | "namespace" | "using" => {
            matches!(tokens[name + 1].text, "=" | "," | ">")
        }
        "::" => true,
        _ => tokens
            .backwards(name)
            .take(MAX_HEAD_TOKENS)
            .take_while(|&at| !matches!(tokens[at].text, ";" | "{"))
            .any(|at| tokens[at].text == "typedef"),
    }
}
