//! Where the hunks lie in the document that is made of them.

use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};

use crate::text::Span;

/// A hunk up to this long is a passage as it stands.
const WHOLE_HUNK_LINES: usize = 16;

/// Neighbouring lines that are all changed, or all unchanged.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Run {
    pub lines: Range<usize>,
    pub bytes: Span,
    pub is_changed: bool,
}

/// Which lines of a document are in hunks. The others are blank, and only keep the numbering.
#[derive(Debug)]
pub struct HunkLines(pub(super) Vec<Run>);

impl HunkLines {
    pub fn is_changed_at(&self, offset: usize) -> bool {
        let next = self.0.partition_point(|run| run.bytes.end <= offset);
        self.0
            .get(next)
            .is_some_and(|run| run.is_changed && run.bytes.contains(&offset))
    }

    pub fn first_change(&self) -> usize {
        let changed = self.0.iter().find(|run| run.is_changed);
        changed.map_or(1, |run| run.lines.start)
    }

    pub fn first_passage(&self) -> RangeInclusive<usize> {
        let first = self.first_change();
        self.passage(first, first..=first + WHOLE_HUNK_LINES / 2)
    }

    /// The hunk that has the line; of a long one, its share of `usual`.
    pub fn passage(&self, line: usize, usual: RangeInclusive<usize>) -> RangeInclusive<usize> {
        let hunks = self.0.chunk_by(|a, b| a.lines.end == b.lines.start);
        let mut hunks = hunks.map(|runs| runs[0].lines.start..runs[runs.len() - 1].lines.end);
        match hunks.find(|hunk| hunk.contains(&line)) {
            None => line..=line,
            Some(hunk) if hunk.len() <= WHOLE_HUNK_LINES => hunk.start..=hunk.end - 1,
            Some(hunk) => hunk.start.max(*usual.start())..=(hunk.end - 1).min(*usual.end()),
        }
    }
}
