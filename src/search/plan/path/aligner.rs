//! Aligns one piece of typed text with a name or a path, in either of two ways.

use bstr::ByteSlice;
use nucleo_matcher::chars::{normalize, to_lower_case};
use nucleo_matcher::{Config, Matcher, Utf32Str};
use unicode_normalization::UnicodeNormalization;

use super::ceiling::Ceiling;
use super::letters::Letters;
use crate::search::plan::word::tolerated_edits;
use crate::text::{Span, edits_between, fold_into, parts};
use crate::walk::file_name;

/// Longer text matches nothing. nucleo's scores have 16 bits.
const MAX_WORD_BYTES: usize = 1024;

/// What letters are worth that stand together, from the start of a name.
pub const PERFECT: f32 = 100.0;

/// A slip costs as much as so many letters are worth, which is a little more than a gap costs.
const LETTERS_PER_SLIP: f32 = 1.5;

#[derive(Clone, Debug, Default)]
pub struct Alignment {
    /// From 0 to 100: how well the letters keep together and start the parts of names.
    pub closeness: f32,
    /// For being in the file's name, and for how much of that they cover.
    pub name_points: f32,
    pub has_slip: bool,
    /// Empty unless they were asked for.
    pub spans: Vec<Span>,
}

pub struct Needle {
    pub chars: Vec<char>,
    ascii: Option<Vec<u8>>,
    /// Its letters and digits, in lower case.
    key: Vec<u8>,
    pub letters: Letters,
    ceiling: Option<Ceiling>,
    /// `None` if it has to be spelt as typed.
    pub edits: Option<u32>,
    /// nucleo's score for it against itself; 0 if it is empty or too long.
    perfect: f32,
}

pub struct Aligner {
    nucleo: Matcher,
    pub wants_spans: bool,
    chars: Vec<char>,
    key: Vec<u8>,
    /// Each part of a name: where it is in `key`, and in the text.
    parts: Vec<(Span, Span)>,
}

impl Alignment {
    pub fn score(&self) -> f32 {
        self.closeness + self.name_points
    }

    pub fn better(a: Option<Alignment>, b: Option<Alignment>) -> Option<Alignment> {
        let score = |alignment: &Option<Alignment>| alignment.as_ref().map(Alignment::score);
        if score(&b) > score(&a) { b } else { a }
    }

    /// Averages in the alignment of more letters, which make up `share` of the total.
    pub fn add(&mut self, other: Alignment, share: f32) {
        self.closeness += share * (other.closeness - self.closeness);
        self.name_points = self.name_points.max(other.name_points);
        self.has_slip |= other.has_slip;
        self.spans.extend(other.spans);
    }
}

impl Needle {
    pub fn new(text: &str, Aligner { nucleo, .. }: &mut Aligner) -> Needle {
        let ignores_case = nucleo.config.ignore_case;
        let fold = |c| if ignores_case { to_lower_case(c) } else { c };
        let chars: Vec<_> = text.nfc().map(normalize).map(fold).collect();
        let mut key = Vec::new();
        for run in text.as_bytes().split(|&byte| is_separator(byte)) {
            fold_into(run, &mut key);
        }
        let is_ascii = chars.iter().all(char::is_ascii);
        let ascii: Option<Vec<_>> = is_ascii.then(|| chars.iter().map(|&c| c as u8).collect());
        let mut needle = Needle {
            ceiling: ascii.as_deref().and_then(Ceiling::of),
            ascii,
            letters: Letters::of(&key),
            edits: (ignores_case && !key.is_empty()).then(|| tolerated_edits(&key)),
            perfect: 0.0,
            chars,
            key,
        };
        if text.len() <= MAX_WORD_BYTES {
            let score = nucleo.fuzzy_match(needle.text(), needle.text());
            needle.perfect = score.map_or(0.0, f32::from);
        }
        needle
    }

    pub fn slip_cost(&self) -> f32 {
        PERFECT * LETTERS_PER_SLIP / self.chars.len() as f32
    }

    /// False if its letters surely lie too far apart in the path, whose name starts at `name`.
    pub fn may_reach(&mut self, closeness: f32, path: &[u8], name: usize) -> bool {
        let ceiling = self.ceiling.as_mut();
        let ceiling = ceiling.filter(|_| closeness > 0.0 && path.is_ascii());
        ceiling.is_none_or(|ceiling| {
            PERFECT * (ceiling.for_path(path, name) as f32 / self.perfect) >= closeness
        })
    }

    fn text(&self) -> Utf32Str<'_> {
        (self.ascii.as_deref()).map_or(Utf32Str::Unicode(&self.chars), Utf32Str::Ascii)
    }
}

impl Aligner {
    pub fn new(matches_case: bool) -> Aligner {
        let mut config = Config::DEFAULT.match_paths();
        config.ignore_case = !matches_case;
        Aligner {
            nucleo: Matcher::new(config),
            wants_spans: false,
            chars: Vec::new(),
            key: Vec::new(),
            parts: Vec::new(),
        }
    }

    /// The needle's characters in order, with gaps. `text` starts at `offset` in the path.
    pub fn in_order(&mut self, needle: &Needle, text: &[u8], offset: usize) -> Option<Alignment> {
        if needle.perfect == 0.0 {
            return None;
        }
        let haystack = if text.is_ascii() {
            Utf32Str::Ascii(text)
        } else {
            self.chars.clear();
            self.chars.extend(text.chars());
            Utf32Str::Unicode(&self.chars)
        };
        let mut positions = Vec::new();
        let score = match self.wants_spans {
            true => self
                .nucleo
                .fuzzy_indices(haystack, needle.text(), &mut positions),
            false => self.nucleo.fuzzy_match(haystack, needle.text()),
        }?;
        let span = |position: &u32| {
            let (start, end, _) = text.char_indices().nth(*position as usize)?;
            Some(offset + start..offset + end)
        };
        Some(Alignment {
            closeness: PERFECT * (f32::from(score) / needle.perfect).min(1.0),
            spans: positions.iter().filter_map(span).collect(),
            ..Alignment::default()
        })
    }

    /// A run of whole parts that is spelt nearly as the needle is, however they are separated.
    pub fn with_slips(
        &mut self,
        needle: &mut Needle,
        text: &[u8],
        offset: usize,
    ) -> Option<Alignment> {
        let limit = needle.edits?;
        let name = text.len() - file_name(text).len();
        if !needle.letters.may_be_near_part_of(text, name, limit) {
            return None;
        }
        self.split(text);
        let runs = self.parts.iter().enumerate().flat_map(|(index, first)| {
            let run =
                move |last: &(Span, Span)| (first.0.start..last.0.end, first.1.start..last.1.end);
            let runs = self.parts[index..].iter().map(run);
            runs.take_while(|(key, _)| key.len() <= needle.key.len() + limit as usize)
        });
        let near = runs.filter_map(|(key, span)| {
            Some((edits_between(&self.key[key], &needle.key, limit)?, span))
        });
        let (edits, span) = near.min_by_key(|(edits, _)| *edits)?;
        // Other separators count for a third of a slip.
        let slips = (edits as f32).max(0.3);
        let span = offset + span.start..offset + span.end;
        Some(Alignment {
            closeness: PERFECT - slips * needle.slip_cost(),
            name_points: 0.0,
            has_slip: edits > 0,
            spans: self.wants_spans.then_some(span).into_iter().collect(),
        })
    }

    fn split(&mut self, text: &[u8]) {
        self.key.clear();
        self.parts.clear();
        let mut start = 0;
        for run in text.split(|&byte| is_separator(byte)) {
            for part in parts(run) {
                let from = self.key.len();
                fold_into(&run[part.clone()], &mut self.key);
                self.parts
                    .push((from..self.key.len(), start + part.start..start + part.end));
            }
            start += run.len() + 1;
        }
    }
}

fn is_separator(byte: u8) -> bool {
    byte.is_ascii() && !byte.is_ascii_alphanumeric()
}
