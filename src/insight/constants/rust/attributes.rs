//! What the attributes before an item, and a macro call around it, say about the item.

use crate::insight::constants::brackets::Bracketed;
use crate::insight::constants::token::Token;

pub enum Repr<'a> {
    Default,
    Integer(&'a str),
    /// Set by a `cfg_attr`.
    Conditional,
}

pub fn repr<'a>(tokens: &Bracketed<'a>, keyword: usize) -> Repr<'a> {
    let is_integer = |token: &&Token| token.text.starts_with(['i', 'u']);
    let mut found = attributes(tokens, keyword).filter_map(|attribute| {
        let start = attribute.iter().position(|token| token.text == "repr")?;
        let integer = attribute[start..].iter().find(is_integer)?;
        match attribute[0].text {
            "repr" => Some(Repr::Integer(integer.text)),
            "cfg_attr" => Some(Repr::Conditional),
            _ => None,
        }
    });
    found.next().unwrap_or(Repr::Default)
}

pub fn is_conditional(tokens: &Bracketed, keyword: usize) -> bool {
    attributes(tokens, keyword)
        .flatten()
        .any(|token| token.text == "cfg")
}

/// Whether the brackets around this token are those of a macro call.
pub fn is_macro_input(tokens: &Bracketed, at: usize) -> bool {
    tokens
        .parent(at)
        .is_some_and(|opening| tokens.before(opening, 1).text == "!")
}

/// What is in each `#[…]` before this keyword.
fn attributes<'t, 'a>(
    tokens: &'t Bracketed<'a>,
    keyword: usize,
) -> impl Iterator<Item = &'t [Token<'a>]> {
    tokens
        .backwards(keyword)
        .take_while(|&at| matches!(tokens[at].text, "pub" | "(" | "[" | "#"))
        .filter(|&at| tokens[at].text == "[")
        .map(|at| tokens.slice(tokens.inside(at)))
}
