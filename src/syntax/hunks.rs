//! One side of a commit's change to a file: the lines that it added, or those that it removed, with
//! some unchanged ones around them.

use super::hunk_lines::{HunkLines, Run};
use super::{Document, Language};

#[derive(Default)]
pub struct Hunks {
    runs: Vec<Run>,
    /// The runs' lines, end to end.
    text: Vec<u8>,
}

impl Hunks {
    /// Lines must come in order.
    pub fn push(&mut self, line: usize, text: &[u8], is_changed: bool) {
        let start = self.text.len();
        let unmarked = text.strip_prefix("\u{feff}".as_bytes());
        let text = unmarked.filter(|_| line == 1).unwrap_or(text);
        self.text
            .extend_from_slice(text.strip_suffix(b"\n").unwrap_or(text));
        self.text.push(b'\n');
        match self.runs.last_mut() {
            Some(run) if run.lines.end == line && run.is_changed == is_changed => {
                run.lines.end = line + 1;
                run.bytes.end = self.text.len();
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
            run.bytes = start..text.len();
            next_line = run.lines.end;
        }
        let mut document = Document::of_text(language, text);
        document.hunks = Some(HunkLines(runs));
        document
    }
}
