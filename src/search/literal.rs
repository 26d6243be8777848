//! Text that is matched as it stands, punctuation and all.

use bstr::ByteSlice;
use regex_syntax::hir::Hir;

use super::MatchKind;
use super::fit::{Fit, Level, Naming};
use super::rank::spelling;
use crate::index::{Edges, PathRole, Requirement};
use crate::query::LinePattern;
use crate::syntax::{DefinitionKind, Document};
use crate::text::{Span, for_each_word, is_word_char};
use crate::walk::{file_name, parent};

pub struct Literal {
    typed: Vec<u8>,
    pattern: LinePattern,
    /// Whether it is also looked for in paths.
    may_name_file: bool,
    pub qualified: Option<Qualified>,
}

/// `sync.Cond` or `Pass::run`. Code that defines such a name seldom spells it out.
pub struct Qualified {
    pub owner: String,
    pub name: String,
    matches_case: bool,
}

impl Literal {
    /// A phrase is found only as written. Other text may also name a file or a member.
    pub fn new(typed: &str, is_phrase: bool, matches_case: bool) -> Option<Literal> {
        let is_path = typed
            .chars()
            .all(|c| is_word_char(c) || "./-+@[]".contains(c));
        Some(Literal {
            typed: typed.into(),
            pattern: LinePattern::new(&regex::escape(typed).replace('\n', r"\r?\n"), matches_case)
                .ok()?,
            may_name_file: !is_phrase && is_path && typed.chars().any(is_word_char),
            qualified: Qualified::of(typed, matches_case).filter(|_| !is_phrase),
        })
    }

    /// What a file needs to hold a match of this level; `None` where there are none.
    pub fn requirement(&self, level: Level) -> Option<Requirement> {
        let (start, end) = match level {
            Level::Whole => (true, true),
            Level::Part => (true, false),
            Level::Substring => (false, false),
            _ => return None,
        };
        let hir: &Hir = &self.pattern.hir;
        Some(Requirement::of(hir, Edges { start, end }))
    }

    /// The most that a match of this level can be worth.
    pub fn best_fit(&self, level: Level) -> Fit {
        let kind = match level {
            Level::Whole => MatchKind::Exact,
            Level::Part => MatchKind::Part,
            _ => MatchKind::Substring,
        };
        let points = spelling::same_case(&self.typed, 1);
        Fit {
            level,
            kind,
            points,
        }
    }

    pub fn find_at(&self, text: &[u8], start: usize) -> Option<(Fit, Span)> {
        let span = self.pattern.find_at(text, start)?;
        let splits_word = |at: usize| {
            let (before, after) = (text[..at].chars().next_back(), text[at..].chars().next());
            before.is_some_and(is_word_char) && after.is_some_and(is_word_char)
        };
        let mut fit = self.best_fit(match (splits_word(span.start), splits_word(span.end)) {
            (false, false) => Level::Whole,
            (false, true) => Level::Part,
            (true, _) => Level::Substring,
        });
        fit.points *= i8::from(text[span.clone()] == self.typed);
        Some((fit, span))
    }

    pub fn in_path(&self, path: &[u8]) -> Option<(Fit, Naming)> {
        let first = self.may_name_file.then(|| self.find_at(path, 0))?;
        let all = std::iter::successors(first, |(_, span)| self.find_at(path, span.end));
        let (fit, span) = all.last()?;
        let starts_name = span.start == 0 || path[span.start - 1] == b'/';
        let rest = &path[span.end..];
        let naming = match rest {
            _ if rest.contains(&b'/') || path[..span.end].ends_with(b"/") => {
                Naming::Word(PathRole::Folder)
            }
            [] | [b'.', ..] if starts_name => Naming::File,
            _ => Naming::Word(PathRole::InName),
        };
        Some((fit, naming))
    }
}

impl Qualified {
    pub const FIT: Fit = Fit {
        level: Level::Whole,
        kind: MatchKind::Reworded,
        points: spelling::QUALIFIED,
    };

    fn of(typed: &str, matches_case: bool) -> Option<Qualified> {
        let dotted = typed.replace("::", ".");
        let words: Vec<_> = dotted.split('.').collect();
        let is_name = |word: &&str| {
            word.chars().all(is_word_char) && word.starts_with(|c: char| !c.is_numeric())
        };
        match words[..] {
            [.., owner, name] if words.iter().all(is_name) => Some(Qualified {
                owner: owner.into(),
                name: name.into(),
                matches_case,
            }),
            _ => None,
        }
    }

    /// The definitions of the name whose owner is their package, module, receiver or class.
    pub fn find(&self, path: &[u8], document: &Document) -> Vec<Span> {
        let is = |word: &[u8], wanted: &str| {
            word == wanted.as_bytes()
                || (!self.matches_case && word.eq_ignore_ascii_case(wanted.as_bytes()))
        };
        let stem = file_name(path).split_str(".").next().unwrap_or_default();
        let is_module = is(stem, &self.owner) || is(file_name(parent(path)), &self.owner);
        let (text, mut found, mut follows_owner) = (&document.text, Vec::new(), false);
        for definition in &document.markup().definitions {
            let name = definition.name.clone();
            if is(&text[name.clone()], &self.name) {
                let line_start = document.span_of(document.line_of(name.start)).start;
                let before = &text[line_start.max(name.start.saturating_sub(200))..name.start];
                let mut names_owner = false;
                for_each_word(before, |word| names_owner |= is(&before[word], &self.owner));
                let is_nested = before.first().is_some_and(u8::is_ascii_whitespace);
                let is_member = definition.kind == DefinitionKind::Member;
                if names_owner || (follows_owner && is_nested) || (is_module && !is_member) {
                    found.push(name.clone());
                }
            }
            if definition.kind == DefinitionKind::Type {
                follows_owner = is(&text[name], &self.owner);
            }
        }
        found
    }
}
