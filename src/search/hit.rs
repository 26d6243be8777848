//! A result, as plain data.

use bstr::ByteVec;

use crate::corpus::Place;
use crate::git::{Commit, Part};
use crate::syntax::{DefinitionKind, Excerpt, Language};

/// A passage's place. Lines count from 1, and `end_line` is inclusive.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Location {
    pub place: Place,
    /// The best line.
    pub line: usize,
    /// Where the best match starts in the file's text, which tells apart places in a huge line.
    pub offset: u64,
    pub start_line: usize,
    pub end_line: usize,
}

#[derive(Clone, Debug)]
pub struct Hit {
    pub location: Location,
    pub language: Language,
    /// One for each line of the passage, after any [heading](Hit::heading).
    pub lines: Vec<Excerpt>,
    pub kind: MatchKind,
    /// What the best match defines, if anything.
    pub defines: Option<DefinitionKind>,
    /// What the passage itself does not show, such as the instruction that was asked for.
    pub note: Option<String>,
    /// The words of a question that its file lacks.
    pub missing: Vec<String>,
    /// The sum of the signals.
    pub score: f32,
    pub signals: Vec<Signal>,
    /// Identical and near-identical passages, folded into this one.
    pub copies: Vec<Location>,
    /// If it is from history.
    pub hunk: Option<Box<HunkOrigin>>,
}

/// The commit that a passage is from.
#[derive(Clone, Debug)]
pub struct HunkOrigin {
    pub commit: Commit,
    pub part: Part,
    /// How many of the branch's commits are newer.
    pub(super) age: u32,
    /// Those of the passage's lines that it added or removed.
    pub(super) changed_lines: Vec<usize>,
}

impl Location {
    pub fn of_line(place: Place, line: usize) -> Location {
        Location {
            place,
            line,
            offset: 0,
            start_line: line,
            end_line: line,
        }
    }
}

impl Hit {
    /// The lines of its passage, with `…` where one was clipped.
    pub fn text(&self) -> String {
        let passage = &self.lines[usize::from(self.heading().is_some())..];
        bstr::join("\n", passage.iter().map(Excerpt::with_ellipses)).into_string_lossy()
    }

    /// The first line of the definition that the passage lies in, if that is shown apart above it.
    pub fn heading(&self) -> Option<&Excerpt> {
        self.lines
            .first()
            .filter(|first| first.line < self.location.start_line)
    }

    /// Whether the passage may not be about what was typed.
    pub fn is_approximate(&self) -> bool {
        matches!(
            self.kind,
            MatchKind::Typo | MatchKind::Substring | MatchKind::LoosePath
        ) || !self.missing.is_empty()
    }

    /// What a diff puts before this line of the passage, if the passage is of a diff.
    pub fn diff_sign(&self, line: usize) -> Option<char> {
        let hunk = self
            .hunk
            .as_ref()
            .filter(|hunk| hunk.part != Part::Message)?;
        Some(if hunk.changed_lines.contains(&line) {
            hunk.part.sign()
        } else {
            ' '
        })
    }

    /// Just its best line, without its copies.
    pub fn into_best_line(mut self) -> Hit {
        let line = self.location.line;
        self.lines.retain(|excerpt| excerpt.line == line);
        self.location.start_line = line;
        self.location.end_line = line;
        self.copies.clear();
        self
    }

    pub(super) fn add_signal(&mut self, name: &'static str, points: f32) {
        self.signals
            .extend((points != 0.0).then_some(Signal { name, points }));
        self.score += points;
    }

    /// Whether its passage, or a copy's, holds the best line of the other.
    pub(super) fn shows(&self, other: &Location) -> bool {
        self.copies.iter().chain([&self.location]).any(|own| {
            own.place == other.place && (own.start_line..=own.end_line).contains(&other.line)
        })
    }
}

/// One named contribution to a score.
#[derive(Clone, Debug, PartialEq)]
pub struct Signal {
    pub name: &'static str,
    pub points: f32,
}

/// Where several words match in different ways, the hit has the kind that is listed last here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum MatchKind {
    Exact,
    Reworded,
    Regex,
    Part,
    Typo,
    Substring,
    Value,
    Opcode,
    Message,
    Location,
    Question,
    /// The file is found by its name alone.
    Path,
    LoosePath,
}

impl MatchKind {
    pub fn name(self) -> &'static str {
        match self {
            MatchKind::Exact => "exact",
            MatchKind::Reworded => "reworded",
            MatchKind::Part => "part",
            MatchKind::Typo => "typo",
            MatchKind::Substring => "substring",
            MatchKind::Regex => "regex",
            MatchKind::Value => "value",
            MatchKind::Opcode => "opcode",
            MatchKind::Message => "message",
            MatchKind::Location => "location",
            MatchKind::Question => "question",
            MatchKind::Path | MatchKind::LoosePath => "path",
        }
    }
}
