//! Reads one `enum` definition.

use std::ops::Range;

use super::braces::Enclosure;
use super::branches::Presence;
use super::directives;
use super::file::{Enum, Enumerator, File, Initializer};
use crate::insight::constants::Declared;
use crate::insight::constants::brackets::Bracketed;
use crate::insight::constants::token::{Kind, Token, spaced};
use crate::syntax::directives::Keyword;
use crate::text::Lines;

/// Between the keyword and the brace.
const MAX_ENUM_HEAD_TOKENS: usize = 24;

/// Adds the enum that this keyword begins, and returns its closing brace. `None` for a mere use.
pub fn read(
    tokens: &Bracketed,
    keyword: usize,
    enclosure: &Enclosure,
    lines: &Lines,
    file: &mut File,
) -> Option<usize> {
    let brace = tokens
        .onwards(keyword)
        .take(MAX_ENUM_HEAD_TOKENS)
        .find(|&at| {
            !(tokens[at].is_word()
                || matches!(tokens[at].text, ":" | "::")
                || is_attribute(tokens, at))
        })?;
    if tokens[brace].text != "{" {
        return None;
    }
    let colon = tokens.find(keyword, &[":", "{"]);
    let end = tokens.end_of(brace);
    let is_scoped = matches!(tokens[keyword + 1].text, "class" | "struct");
    let tag = Some(tokens[colon - 1]).filter(|_| colon > keyword + 1 + usize::from(is_scoped));
    let alias = Some(tokens[end + 1]).filter(|_| tokens.before(keyword, 1).text == "typedef");
    let first = file.enumerators.len();
    read_members(tokens, brace, lines, file);
    file.enums.push(Enum {
        name: tag
            .into_iter()
            .chain(alias)
            .find(Token::is_word)
            .map(|name| name.text.to_owned()),
        is_scoped,
        underlying: (colon < brace).then(|| spaced(tokens.slice(colon + 1..brace))),
        members: first..file.enumerators.len(),
        body: tokens[brace].start..tokens[end].start,
        scope: enclosure.scope.clone(),
        block: enclosure.block.clone(),
    });
    Some(end)
}

fn read_members(tokens: &Bracketed, brace: usize, lines: &Lines, file: &mut File) {
    // The arm of the member before, for as long as it is certain that nothing else came between.
    let mut previous = Some(None);
    for entry in entries(tokens, brace) {
        let is_code = |&at: &usize| tokens[at].kind != Kind::Directive;
        let start = entry.clone().find(is_code).unwrap_or(entry.end);
        let end = entry.clone().rfind(is_code).map_or(start, |last| last + 1);
        let includes = |range| tokens.slice(range).iter().any(is_include);
        if includes(entry.start..start) {
            previous = None;
        }
        if start == end {
            continue;
        }
        let Some((name, mut initializer)) = member(tokens, start..end) else {
            previous = None;
            continue;
        };
        let follows =
            previous.is_some_and(|arm| file.branches.presence(arm, name.start) == Presence::Always);
        if !follows && matches!(initializer, Initializer::Next) {
            initializer = Initializer::Unknown;
        }
        let arm = file.branches.at(name.start);
        previous = (!includes(end..entry.end)).then_some(arm);
        let same_name = file.enumerators_by_name.entry(name.text.to_owned());
        same_name.or_default().push(file.enumerators.len());
        file.enumerators.push(Enumerator {
            declared: Declared::new(name.text, name.start, lines),
            of_enum: file.enums.len(),
            arm,
            initializer,
        });
    }
}

/// The stretches between commas, other than the commas in a template's arguments.
fn entries(tokens: &Bracketed, brace: usize) -> Vec<Range<usize>> {
    let mut entries: Vec<Range<usize>> = Vec::new();
    let mut open_angles = 0_usize;
    for part in tokens.split(tokens.inside(brace), ",") {
        match entries.last_mut() {
            Some(entry) if open_angles > 0 => entry.end = part.end,
            _ => entries.push(part.clone()),
        }
        for at in tokens.onwards(part.start).take_while(|&at| at < part.end) {
            match tokens[at].text {
                "<" if tokens[at - 1].is_word() && tokens[at - 1].end() == tokens[at].start => {
                    open_angles += 1
                }
                closing @ (">" | ">>") => open_angles = open_angles.saturating_sub(closing.len()),
                _ => {}
            }
        }
    }
    entries
}

/// `None` where a macro may stand for any number of members.
fn member<'a>(tokens: &Bracketed<'a>, entry: Range<usize>) -> Option<(Token<'a>, Initializer)> {
    let name = Some(tokens[entry.start]).filter(Token::is_word)?;
    let mut rest = tokens
        .onwards(entry.start)
        .skip(1)
        .take_while(|&at| at < entry.end);
    let next = rest.find(|&at| tokens[at].text != "__attribute__" && !is_attribute(tokens, at));
    let initializer = match next {
        None => Initializer::Next,
        Some(_)
            if tokens
                .slice(entry.clone())
                .iter()
                .any(|token| token.kind == Kind::Directive)
                && tokens[entry.start + 1].text != "(" =>
        {
            Initializer::Unknown
        }
        Some(at) if tokens[at].text == "=" => {
            Initializer::Expression(spaced(tokens.slice(at + 1..entry.end)))
        }
        Some(_) => return None,
    };
    Some((name, initializer))
}

fn is_attribute(tokens: &Bracketed, group: usize) -> bool {
    match tokens[group].text {
        "[" => tokens[group + 1].text == "[",
        "(" => tokens.before(group, 1).text == "__attribute__",
        _ => false,
    }
}

fn is_include(token: &Token) -> bool {
    directives::keyword(token) == Some(Keyword::Include)
}
