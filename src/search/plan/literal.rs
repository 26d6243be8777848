//! Text that is matched as it stands, punctuation and all.

use bstr::ByteSlice;
use unicode_normalization::{UnicodeNormalization, is_nfc, is_nfd};

use super::copied_name::CopiedName;
use super::quality::{MatchQuality, MatchTier, PathMatch};
use super::spelling;
use crate::index::{Edges, IndexQuery, PathRole};
use crate::query::LinePattern;
use crate::search::hit::MatchKind;
use crate::text::{Span, continues_word, is_word_char};

pub struct Literal {
    typed: Vec<u8>,
    pattern: LinePattern,
    /// Whether it is also looked for in paths.
    may_name_file: bool,
    pub name: Option<CopiedName>,
}

impl Literal {
    /// A phrase is found only as written. Other text may also name a file or a member.
    pub fn new(typed: &str, is_phrase: bool, matches_case: bool) -> Option<Literal> {
        let is_path = typed
            .chars()
            .all(|c| is_word_char(c) || "./-+@[]".contains(c));
        Some(Literal {
            typed: typed.into(),
            pattern: LinePattern::new(
                &composed_or_not(typed).replace('\n', r"\r?\n"),
                matches_case,
            )
            .ok()?,
            may_name_file: !is_phrase && is_path && typed.chars().any(is_word_char),
            name: CopiedName::of(typed, matches_case).filter(|_| !is_phrase),
        })
    }

    /// What a file needs to hold a match of this tier; `None` where there are none.
    pub fn index_query(&self, tier: MatchTier) -> Option<IndexQuery> {
        let (start, end) = match tier {
            MatchTier::Whole => (true, true),
            MatchTier::Part => (true, false),
            MatchTier::Substring => (false, false),
            _ => return None,
        };
        Some(IndexQuery::of(&self.pattern.hir, Edges { start, end }))
    }

    /// The most that a match of this tier can be worth.
    pub fn best_quality(&self, tier: MatchTier) -> MatchQuality {
        let kind = match tier {
            MatchTier::Whole => MatchKind::Exact,
            MatchTier::Part => MatchKind::Part,
            _ => MatchKind::Substring,
        };
        let points = spelling::same_case(&self.typed, 1);
        MatchQuality { tier, kind, points }
    }

    pub fn find_at(&self, text: &[u8], start: usize) -> Option<(MatchQuality, Span)> {
        let span = self.pattern.find_at(text, start)?;
        let splits_word = |at: usize| {
            let before = text[..at].chars().next_back();
            let after = text[at..].chars().next();
            before
                .zip(after)
                .is_some_and(|(before, after)| continues_word(before, after))
        };
        let mut quality =
            self.best_quality(match (splits_word(span.start), splits_word(span.end)) {
                (false, false) => MatchTier::Whole,
                (false, true) => MatchTier::Part,
                (true, _) => MatchTier::Substring,
            });
        quality.points *= i8::from(text[span.clone()] == self.typed);
        Some((quality, span))
    }

    pub fn in_path(&self, path: &[u8]) -> Option<(MatchQuality, PathMatch)> {
        let first = self.may_name_file.then(|| self.find_at(path, 0))?;
        let all = std::iter::successors(first, |(_, span)| self.find_at(path, span.end));
        let (quality, span) = all.last()?;
        let starts_name = span.start == 0 || path[span.start - 1] == b'/';
        let rest = &path[span.end..];
        let path_match = match rest {
            _ if rest.contains(&b'/') || path[..span.end].ends_with(b"/") => {
                PathMatch::Word(PathRole::Folder)
            }
            [] | [b'.', ..] if starts_name => PathMatch::File,
            _ => PathMatch::Word(PathRole::InName),
        };
        Some((quality, path_match))
    }
}

/// A regex for the text, whichever way each of its letters is spelt.
fn composed_or_not(text: &str) -> String {
    let forms = |c: char| {
        let composed = c.to_string();
        let decomposed: String = c.nfd().collect();
        match composed == decomposed {
            true => regex::escape(&composed),
            false => format!("(?:{composed}|{})", regex::escape(&decomposed)),
        }
    };
    let composed: String = text.nfc().map(forms).collect();
    // A few characters, such as the Ohm sign, are in neither form.
    match is_nfc(text) || is_nfd(text) {
        true => composed,
        false => format!("{composed}|{}", regex::escape(text)),
    }
}
