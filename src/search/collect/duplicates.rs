//! Recognises a passage as a copy of an earlier one in another file.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;

use crate::search::hit::Hit;
use crate::text::{for_each_word, word_at};
use crate::walk::untranslated;

/// Shorter passages are alike by chance, unless their files share a name too.
const MIN_TELLING_WORDS: usize = 6;

/// The share of words that two passages have in common, if their files have the same name or not.
const NAMESAKE_LIKENESS: f32 = 0.75;
const STRANGER_LIKENESS: f32 = 0.9;

/// How many of the latest passages with the same matched word are compared.
const MAX_COMPARED: usize = 64;

pub struct Fingerprint {
    file_name: u64,
    /// The word that matched. Passages that differ in it are different answers.
    subject: u64,
    best_line: u64,
    /// Of prose: its path without the name of any language, and its path as it is.
    page: Option<(u64, u64)>,
    /// Sorted.
    words: Vec<u64>,
}

/// The fingerprints of the hits so far, by subject, each with its hit's position.
#[derive(Default)]
pub struct Deduplicator(HashMap<u64, Vec<(Fingerprint, usize)>>);

impl Fingerprint {
    pub fn of(hit: &Hit) -> Fingerprint {
        let hash = |bytes: &[u8]| FixedState::default().hash_one(bytes);
        let mut words = Vec::new();
        let mut subject = 0;
        let mut best_line = 0;
        for excerpt in &hit.lines {
            let text = &excerpt.text;
            let before = words.len();
            for_each_word(text, |word| words.push(hash(&text[word])));
            if excerpt.line == hit.location.line {
                best_line = FixedState::default().hash_one(&words[before..]);
                let matched = excerpt
                    .matches
                    .first()
                    .and_then(|found| word_at(text, found.start));
                subject = matched.map_or(0, |word| hash(&text[word]));
            }
        }
        words.sort_unstable();
        let name = hit.location.place.relative.file_name().unwrap_or_default();
        let path = hit.location.place.shown.as_os_str().as_encoded_bytes();
        let page = || FixedState::default().hash_one(untranslated(path).collect::<Vec<_>>());
        Fingerprint {
            page: hit
                .language
                .is_prose_or_data()
                .then(|| (page(), hash(path))),
            file_name: hash(name.as_encoded_bytes()),
            // The same change in two commits is two answers.
            subject: if hit.hunk.is_some() { 0 } else { subject },
            best_line,
            words,
        }
    }

    /// With no word that matched, it is the files that were asked for, and none is a copy.
    pub fn has_subject(&self) -> bool {
        self.subject != 0
    }

    pub fn is_like(&self, other: &Fingerprint) -> bool {
        let is_telling = self.words.len() >= MIN_TELLING_WORDS;
        let is_namesake = self.file_name == other.file_name;
        let is_translation =
            (self.page.zip(other.page)).is_some_and(|(a, b)| a.0 == b.0 && a.1 != b.1);
        let least = match (is_namesake, is_telling) {
            _ if self.subject != other.subject || !self.has_subject() => return false,
            _ if is_translation => return true,
            (true, true) => NAMESAKE_LIKENESS,
            (true, false) => 1.0,
            (false, true) if self.best_line == other.best_line => STRANGER_LIKENESS,
            (false, _) => return false,
        };
        let longest = self.words.len().max(other.words.len());
        shared(&self.words, &other.words) as f32 >= least * longest as f32
    }
}

impl Deduplicator {
    /// Adds the hit to the list, or to the copies of one that is in it, and returns that position.
    pub fn add(&mut self, hit: Hit, fingerprint: Fingerprint, hits: &mut Vec<Hit>) -> usize {
        let known = self.0.entry(fingerprint.subject).or_default();
        let original = known
            .iter()
            .rev()
            .take(MAX_COMPARED)
            .rev()
            .find(|(earlier, position)| {
                let Hit {
                    location, copies, ..
                } = &hits[*position];
                let mut places = copies.iter().rev().take(MAX_COMPARED).chain([location]);
                // As bytes, since paths compare name by name, and a passage can have thousands of copies.
                let path = hit.location.place.absolute.as_os_str();
                earlier.is_like(&fingerprint)
                    && places.all(|other| other.place.absolute.as_os_str() != path)
            });
        if let Some((_, position)) = original {
            hits[*position]
                .copies
                .extend([hit.location].into_iter().chain(hit.copies));
            return *position;
        }
        known.push((fingerprint, hits.len()));
        hits.push(hit);
        hits.len() - 1
    }
}

/// How many items two sorted lists have in common.
fn shared(mut a: &[u64], mut b: &[u64]) -> usize {
    let mut count = 0;
    while let (Some(x), Some(y)) = (a.first(), b.first()) {
        count += usize::from(x == y);
        (a, b) = (&a[usize::from(x <= y)..], &b[usize::from(y <= x)..]);
    }
    count
}
