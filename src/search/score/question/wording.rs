//! The signals that need a passage's text: the order of its words, which the index does not keep.

use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::fast::FixedState;

use super::QuestionScorer;
use super::signals::Signal;
use super::tally::Tally;
use crate::index::NameHash;
use crate::query::{LinePattern, Question};
use crate::text::{Span, for_each_word, key, parts, stem_of};

/// Words this near one another are of one sentence.
const WINDOW_BYTES: usize = 100;

/// So many words in a row are seldom shared by chance.
const RUN: usize = 3;

/// A longer text is not remembered word for word.
const MAX_VERBATIM_BYTES: usize = 300;

/// Fewer letters abbreviate too many words.
const MIN_ABBREVIATION_BYTES: usize = 3;

/// How a question put things.
pub struct Wording {
    runs: HashSet<u64>,
    phrases: Vec<LinePattern>,
    /// All of its words, if it is short.
    words: Vec<u64>,
}

impl Wording {
    pub fn of(question: &Question) -> Wording {
        let words: Vec<_> = words(question.text.as_bytes())
            .into_iter()
            .map(|(_, hash)| hash)
            .collect();
        let phrases = question.phrases.iter();
        Wording {
            runs: words
                .windows(RUN)
                .map(|run| FixedState::default().hash_one(run))
                .collect(),
            phrases: phrases
                .filter_map(|phrase| LinePattern::new(&regex::escape(phrase), false).ok())
                .collect(),
            words: if question.text.len() <= MAX_VERBATIM_BYTES {
                words
            } else {
                Vec::new()
            },
        }
    }
}

impl QuestionScorer<'_> {
    /// `found` are the terms in `text`, which starts at `offset`. Returns where the question stands as it was typed, if it does.
    pub fn weigh_wording(
        &self,
        wording: &Wording,
        text: &[u8],
        offset: usize,
        found: &[(Span, usize)],
        tally: &mut impl Tally,
    ) -> Option<usize> {
        let (starts, hashes): (Vec<_>, Vec<_>) = words(text).into_iter().unzip();
        let runs = hashes
            .windows(RUN)
            .map(|run| FixedState::default().hash_one(run));
        let shared: HashSet<_> = runs.filter(|run| wording.runs.contains(run)).collect();
        tally.add(&self.whole, Signal::Wording, (shared.len() as f32).ln_1p());
        tally.add(
            &self.whole,
            Signal::Closeness,
            self.densest(found, WINDOW_BYTES).0,
        );
        let mut windows = hashes.windows(wording.words.len().max(RUN));
        let verbatim = windows.position(|run| run == wording.words);
        let phrases = wording
            .phrases
            .iter()
            .filter(|phrase| phrase.find_at(text, 0).is_some());
        let quoted = phrases.count() as f32 / wording.phrases.len().max(1) as f32;
        tally.add(
            &self.whole,
            Signal::Verbatim,
            quoted.max(f32::from(verbatim.is_some())),
        );
        verbatim.map(|word| offset + starts[word])
    }

    /// For the parts of a passage's name that are a word with letters left out, as `reasm` is for `reassembly`.
    pub fn weigh_abbreviations(&self, name: NameHash, text: &[u8], tally: &mut impl Tally) {
        let mut found = None;
        for_each_word(text, |word| {
            if found.is_none() && NameHash::of(&text[word.clone()]) == name {
                found = Some(&text[word]);
            }
        });
        let name = found.unwrap_or_default();
        let parts = parts(name)
            .map(|part| &name[part])
            .filter(|part| part.len() >= MIN_ABBREVIATION_BYTES);
        let parts: Vec<_> = parts.map(|part| (key(part), stem_of(part))).collect();
        let title: Vec<_> = self
            .question
            .terms
            .iter()
            .filter(|term| term.mentions.title > 0.0)
            .collect();
        let abbreviated = title.iter().filter(|term| {
            let mut others = parts
                .iter()
                .filter(|(_, stem)| stem.as_ref().is_some_and(|stem| *stem != term.stem));
            others.any(|(part, _)| abbreviates(part, term.word.as_bytes()))
        });
        tally.add(
            &self.whole,
            Signal::Abbreviation,
            abbreviated.count() as f32 / title.len().max(1) as f32,
        );
    }

    /// The largest share of the question within so many bytes, and the stretch that has it.
    pub fn densest(&self, found: &[(Span, usize)], bytes: usize) -> (f32, Span) {
        let mut best = (0.0, found.first().map_or(0..0, |(span, _)| span.clone()));
        let mut terms = Vec::new();
        for (first, (start, _)) in found.iter().enumerate() {
            terms.clear();
            let mut end = start.end;
            for (span, term) in found[first..]
                .iter()
                .take_while(|(span, _)| span.end <= start.start + bytes)
            {
                if !terms.contains(term) {
                    terms.push(*term);
                    end = span.end;
                }
            }
            let share = terms.iter().map(|&term| self.share(term)).sum();
            if share > best.0 {
                best = (share, start.start..end);
            }
        }
        best
    }
}

fn abbreviates(short: &[u8], word: &[u8]) -> bool {
    let mut rest = word.iter();
    short.first() == word.first() && short.iter().all(|letter| rest.any(|own| own == letter))
}

/// Each word's offset, and a hash of it in lower case.
fn words(text: &[u8]) -> Vec<(usize, u64)> {
    let lower = text.to_ascii_lowercase();
    let mut words = Vec::new();
    for_each_word(&lower, |word| {
        words.push((word.start, FixedState::default().hash_one(&lower[word])))
    });
    words
}
