//! One side of a commit's change to a file: the lines that it added, or those that it removed, with
//! some unchanged ones around them.

use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};

use super::{Document, Language};
use crate::text::Span;

/// A hunk up to this long is a passage as it stands.
const WHOLE_HUNK_LINES: usize = 16;

#[derive(Default)]
pub struct Hunks {
    runs: Vec<Run>,
    /// The runs' lines, end to end.
    text: Vec<u8>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Run {
    lines: Range<usize>,
    bytes: Span,
    is_changed: bool,
}

/// Which lines of a [`Document`] are in hunks. The others are blank, and only keep the numbering.
#[derive(Debug)]
pub struct HunkLines(Vec<Run>);

impl Hunks {
    /// Lines must come in order.
    pub fn push(&mut self, line: usize, text: &[u8], is_changed: bool) {
        let start = self.text.len();
        let unmarked = text.strip_prefix("\u{feff}".as_bytes());
        let text = unmarked.filter(|_| line == 1).unwrap_or(text);
        (self.text).extend_from_slice(text.strip_suffix(b"\n").unwrap_or(text));
        self.text.push(b'\n');
        match self.runs.last_mut() {
            Some(run) if run.lines.end == line && run.is_changed == is_changed => {
                (run.lines.end, run.bytes.end) = (line + 1, self.text.len());
            }
            _ => self.runs.push(Run {
                lines: line..line + 1,
                bytes: start..self.text.len(),
                is_changed,
            }),
        }
    }

    pub fn size(&self) -> usize {
        self.text.len()
    }

    pub fn has_changes(&self) -> bool {
        self.runs.iter().any(|run| run.is_changed)
    }

    pub fn to_bytes(&self) -> postcard::Result<Vec<u8>> {
        Ok([&postcard::to_stdvec(&self.runs)?[..], &self.text].concat())
    }

    pub fn from_bytes(bytes: &[u8]) -> postcard::Result<Hunks> {
        let (runs, text) = postcard::take_from_bytes(bytes)?;
        let text = text.into();
        Ok(Hunks { runs, text })
    }

    /// With up to `max_gap` blank lines for those between hunks. With no limit, each line has the
    /// number that it had in the file.
    pub fn document(&self, language: Language, max_gap: usize) -> Document {
        let mut text = Vec::new();
        let mut runs = self.runs.clone();
        let mut next_line = 1;
        for run in &mut runs {
            let gap = run.lines.start.saturating_sub(next_line).min(max_gap);
            let start = text.len() + gap;
            text.resize(start, b'\n');
            text.extend_from_slice(&self.text[run.bytes.clone()]);
            (run.bytes, next_line) = (start..text.len(), run.lines.end);
        }
        let mut document = Document::of_text(language, text);
        document.hunks = Some(HunkLines(runs));
        document
    }
}

impl HunkLines {
    pub fn is_changed_at(&self, offset: usize) -> bool {
        let next = self.0.partition_point(|run| run.bytes.end <= offset);
        (self.0.get(next)).is_some_and(|run| run.is_changed && run.bytes.contains(&offset))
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
