//! What a note remembers of its line. It is never brought up to date, so a line that comes back with
//! its branch is found again.

use std::cmp::Reverse;

use bstr::ByteSlice;
use serde::{Deserialize, Serialize};

use crate::syntax::Document;

/// How many lines are kept from each side, not counting blank ones.
const NEIGHBOURS: usize = 3;

/// How far from the line its neighbours may be.
const REACH: usize = 8;

/// Of a longer line, the start stands for the whole.
const MAX_LINE_BYTES: usize = 400;

/// The least Sørensen–Dice similarity between an edited line and what it was.
const MIN_LIKENESS: f64 = 0.6;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Anchor {
    pub line: usize,
    /// Without its indentation, as are its neighbours.
    pub text: String,
    /// The nearest first.
    before: Vec<String>,
    after: Vec<String>,
    /// The best score of any other line that had the same text when the note was made.
    twin_score: Option<usize>,
}

impl Anchor {
    pub fn of(document: &Document, line: usize) -> Anchor {
        let [before, after] = sides(document, line).map(|side| {
            side.into_iter()
                .take(NEIGHBOURS)
                .map(|text| text.to_str_lossy().into())
                .collect()
        });
        let mut anchor = Anchor {
            line,
            text: text_of(document, line).to_str_lossy().into(),
            before,
            after,
            twin_score: None,
        };
        let twins = document
            .lines()
            .filter(|&other| other != line && anchor.is_text_of(document, other));
        anchor.twin_score = twins.map(|other| anchor.score(document, other)).max();
        anchor
    }

    /// `None` if the line is gone.
    pub fn find(&self, document: &Document) -> Option<usize> {
        let neighbours = self.before.len() + self.after.len();
        let best_of = |lines: &mut dyn Iterator<Item = usize>, least: usize| {
            let scored = lines.map(|line| (self.score(document, line), line));
            let best = scored
                .filter(|(score, _)| *score >= least)
                .max_by_key(|&(score, line)| (score, Reverse(line.abs_diff(self.line))));
            best.map(|(_, line)| line)
        };
        // A line such as `return nil` is known by its neighbours alone, and must beat the twins that it had.
        let least = self
            .twin_score
            .map_or(0, |score| (score + 1).min(neighbours));
        let same = best_of(
            &mut document
                .lines()
                .filter(|&line| self.is_text_of(document, line)),
            least,
        );
        same.or_else(|| {
            let is_neighbour = |line| {
                self.before
                    .iter()
                    .chain(&self.after)
                    .any(|own| *own == text_of(document, line).to_str_lossy())
            };
            let is_alike = |line| {
                strsim::sorensen_dice(&self.text, &text_of(document, line).to_str_lossy())
                    >= MIN_LIKENESS
            };
            let near_neighbours = document
                .lines()
                .filter(|&line| is_neighbour(line))
                .flat_map(|line| line.saturating_sub(2)..=line + 2);
            let mut edited = near_neighbours.filter(|&line| {
                !is_neighbour(line) && !self.is_text_of(document, line) && is_alike(line)
            });
            best_of(&mut edited, least.max(neighbours.div_ceil(2)))
        })
    }

    fn is_text_of(&self, document: &Document, line: usize) -> bool {
        text_of(document, line).to_str_lossy() == self.text
    }

    /// How many of its neighbours stand around this line.
    fn score(&self, document: &Document, line: usize) -> usize {
        let [before, after] = sides(document, line);
        let found = |wanted: &[String], side: &[&[u8]]| {
            let near = &side[..side.len().min(NEIGHBOURS + 1)];
            wanted
                .iter()
                .filter(|text| near.iter().any(|own| own.to_str_lossy() == **text))
                .count()
        };
        found(&self.before, &before) + found(&self.after, &after)
    }
}

/// The lines above and below that are not blank, the nearest first.
fn sides(document: &Document, line: usize) -> [Vec<&[u8]>; 2] {
    [-1, 1].map(|step: isize| {
        let lines =
            (1..=REACH as isize).filter_map(|distance| line.checked_add_signed(step * distance));
        lines
            .map(|line| text_of(document, line))
            .filter(|text| !text.is_empty())
            .collect()
    })
}

fn text_of(document: &Document, line: usize) -> &[u8] {
    let text = document.line(line).trim_ascii();
    &text[..text.len().min(MAX_LINE_BYTES)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Language;

    const SOURCE: &str = "func boil() {\n\theat(pot, 100)\n\twait()\n\treturn nil\n}\n\nfunc pour() {\n\ttilt()\n\treturn nil\n}\n";

    fn followed(line: usize, edited: &str) -> Option<usize> {
        let document = |text: &str| Document::of_text(Language::of_path(b"a.go"), text);
        Anchor::of(&document(SOURCE), line).find(&document(edited))
    }

    #[test]
    fn a_line_is_followed_when_it_is_moved_indented_or_edited() {
        assert_eq!(followed(2, &format!("// Tea.\n\n{SOURCE}")), Some(4));
        assert_eq!(
            followed(9, &format!("func a() {{\n\treturn nil\n}}\n{SOURCE}")),
            Some(12)
        );
        assert_eq!(
            followed(2, &SOURCE.replace('\t', "    ").replace('\n', "\r\n")),
            Some(2)
        );
        assert_eq!(followed(2, &SOURCE.replace("100", "95")), Some(2));
    }

    #[test]
    fn a_line_that_is_gone_is_not_taken_for_its_twin_or_its_neighbour() {
        assert_eq!(followed(2, &SOURCE.replace("\theat(pot, 100)\n", "")), None);
        assert_eq!(
            followed(4, &SOURCE[SOURCE.find("func pour").unwrap()..]),
            None
        );
    }
}
