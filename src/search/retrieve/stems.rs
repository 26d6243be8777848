//! What the postings say of each word of a question, in all its forms.

use std::num::NonZeroUsize;
use std::sync::{Arc, Weak};

use bstr::ByteVec;
use foldhash::HashMap;
use lru::LruCache;
use parking_lot::Mutex;
use rayon::prelude::*;

use crate::corpus::{Corpus, SegmentView};
use crate::index::{Corruption, OccurrenceKind, TermQuery};
use crate::query::QuestionTerm;
use crate::search::context::Interrupt;
use crate::search::plan::{PRESENT, Plan, StemMatcher};
use crate::search::score::question::StemStats;
use crate::syntax::DefinitionKind;
use crate::text::{Cancel, edits_between, english, fold_into, key};

/// More than one question has. A keypress changes only its last word.
const CACHED_WORDS: NonZeroUsize = NonZeroUsize::new(32).unwrap();

/// For the words of earlier questions. In a large tree one common word takes megabytes.
const SPARE_BYTES: usize = 4 << 20;

/// The last word is taken for the start of one that this many times as many files have.
const COMPLETION_ODDS: usize = 8;

const MIN_MISSPELT_BYTES: usize = 5;

pub struct StemPostings {
    pub matcher: StemMatcher,
    /// For each segment, the files with some form of it.
    pub files: Vec<Box<[(u32, StemStats)]>>,
    /// How many files have it.
    pub frequency: usize,
}

/// The latest words' postings, for as long as the corpus stays the same.
pub struct StemCache(Mutex<(Weak<Corpus>, ByWord)>);

type ByWord = LruCache<String, Arc<StemPostings>>;

impl Default for StemCache {
    fn default() -> StemCache {
        StemCache(Mutex::new((Weak::new(), LruCache::new(CACHED_WORDS))))
    }
}

impl StemCache {
    /// Of the word that was most likely meant, if the term is half typed or misspelt. `None` while
    /// too little of it is typed to tell.
    pub fn look_up(
        &self,
        corpus: &Arc<Corpus>,
        term: &QuestionTerm,
        cancel: &Cancel,
    ) -> Result<Option<Arc<StemPostings>>, Interrupt> {
        let typed = term.word.as_bytes();
        let mut word = term.word.clone();
        if term.is_last {
            if typed.len() == 1 {
                return Ok(None);
            }
            let counts = counts(
                corpus,
                TermQuery::Prefix(typed),
                |key| key.starts_with(typed),
                cancel,
            )?;
            let least = COMPLETION_ODDS * counts.get(&word).unwrap_or(&0);
            let all: usize = counts.values().sum();
            if let Some(completion) = commonest(&counts, least) {
                let stem = english::stem(&completion);
                let alike = counts.iter().filter(|(word, _)| {
                    word.starts_with(&stem[..stem.len() - 1]) && english::stem(word) == stem
                });
                if 2 * alike.map(|(_, count)| count).sum::<usize>() <= all {
                    return Ok(None);
                }
                word = completion;
            }
        }
        let postings = self.postings(corpus, &word, cancel)?;
        if postings.frequency > 0 || typed.len() < MIN_MISSPELT_BYTES {
            return Ok(Some(postings));
        }
        let is_near = |key: &[u8]| edits_between(key, typed, 1).is_some();
        let near = counts(
            corpus,
            TermQuery::Near {
                key: typed,
                edits: 1,
            },
            is_near,
            cancel,
        )?;
        commonest(&near, 0)
            .map_or(Ok(postings), |word| self.postings(corpus, &word, cancel))
            .map(Some)
    }

    /// Keeps the latest `count` words, and as many others as take little room.
    pub fn trim(&self, count: usize) {
        let (_, words) = &mut *self.0.lock();
        let spare_bytes = |words: &ByWord| {
            let files = words.iter().skip(count).flat_map(|(_, it)| &it.files);
            files.map(|files| size_of_val(&**files)).sum::<usize>()
        };
        while spare_bytes(words) > SPARE_BYTES {
            words.pop_lru();
        }
    }

    fn postings(
        &self,
        corpus: &Arc<Corpus>,
        word: &str,
        cancel: &Cancel,
    ) -> Result<Arc<StemPostings>, Interrupt> {
        let is_current = |known: &Weak<Corpus>| known.as_ptr() == Arc::as_ptr(corpus);
        if let (known, words) = &mut *self.0.lock()
            && is_current(known)
            && let Some(postings) = words.get(word)
        {
            return Ok(postings.clone());
        }
        let matcher = StemMatcher::new(word);
        let views = corpus.segments.par_iter().with_max_len(1);
        let files: Vec<_> = views
            .map(|view| read(view, &matcher, cancel))
            .collect::<Result<_, _>>()?;
        cancel.check()?;
        let frequency = files
            .iter()
            .flatten()
            .filter(|(_, stats)| stats.is_present)
            .count();
        let postings = Arc::new(StemPostings {
            matcher,
            files,
            frequency,
        });
        let (known, words) = &mut *self.0.lock();
        if !is_current(known) {
            *known = Arc::downgrade(corpus);
            words.clear();
        }
        words.put(word.into(), postings.clone());
        Ok(postings)
    }
}

fn read(
    view: &SegmentView,
    matcher: &StemMatcher,
    cancel: &Cancel,
) -> Result<Box<[(u32, StemStats)]>, Corruption> {
    let (mut all, mut key) = (vec![StemStats::default(); view.files.len()], Vec::new());
    for form in &matcher.forms {
        let (query, mut finder) = (
            form.term_query(view.segment.has_large_files()),
            form.finder(),
        );
        view.segment.scan(query, cancel, &mut |word, postings| {
            key.clear();
            fold_into(word, &mut key);
            let Some((strength, span)) = finder.find(word, &key) else {
                return Ok(());
            };
            let is_whole = span.len() == word.len();
            postings.for_each(|file, posting| {
                let stats = &mut all[file];
                let Some(occurrence) = posting.occurrence(|_| true) else {
                    stats.in_path = stats.in_path.max(strength);
                    return;
                };
                stats.count += strength * f32::from(posting.count());
                stats.is_present |= strength >= PRESENT;
                if occurrence >= OccurrenceKind::Defined(DefinitionKind::Macro) {
                    stats.in_definitions += strength;
                    stats.is_defined |= is_whole && strength == 1.0;
                }
            })
        })?;
    }
    let found = view
        .files
        .ones()
        .filter(|&file| all[file].count + all[file].in_path > 0.0);
    Ok(found.map(|file| (file as u32, all[file])).collect())
}

/// About how many files have each of the one-part words that the query finds and `fits` accepts.
/// Large files have no say.
fn counts(
    corpus: &Corpus,
    query: TermQuery,
    fits: impl Fn(&[u8]) -> bool + Sync,
    cancel: &Cancel,
) -> Result<HashMap<String, usize>, Interrupt> {
    let of_segment = |view: &SegmentView| {
        let mut found = Vec::new();
        view.segment.scan(query, cancel, &mut |word, postings| {
            let is_plain = matches!(word, [first, rest @ ..] if first.is_ascii_alphabetic() && rest.iter().all(u8::is_ascii_lowercase));
            if let Some(key) = is_plain.then(|| key(word)).filter(|key| fits(key)) {
                found.push((key, postings.approximate_len()));
            }
            Ok(())
        })?;
        Ok::<_, Corruption>(found)
    };
    let ordinary =
        (corpus.segments.par_iter().with_max_len(1)).filter(|view| !view.segment.has_large_files());
    let mut counts = HashMap::default();
    for found in ordinary.map(of_segment).collect::<Result<Vec<_>, _>>()? {
        for (key, files) in found {
            *counts.entry(key.into_string_lossy()).or_default() += files;
        }
    }
    cancel.check()?;
    Ok(counts)
}

fn commonest(counts: &HashMap<String, usize>, least: usize) -> Option<String> {
    let common = counts.iter().filter(|(_, count)| **count > least);
    Some(
        common
            .max_by(|a, b| a.1.cmp(b.1).then(b.0.cmp(a.0)))?
            .0
            .clone(),
    )
}

/// Whether the plan's words, run together, are the name of a definition or the start of one.
pub fn spells_a_name(plan: &Plan, corpus: &Corpus) -> bool {
    let joined = plan.joined.and_then(|term| plan.terms[term].word());
    let Some(wanted) = joined
        .filter(|_| plan.terms.iter().all(|term| term.word().is_some()))
        .map(|word| word.key())
    else {
        return false;
    };
    corpus.segments.iter().any(|view| {
        let mut is_defined = false;
        // A damaged segment is left for the search to find.
        let _ = view.segment.scan(
            TermQuery::Prefix(wanted),
            &Cancel::default(),
            &mut |word, postings| {
                let fits = key(word).starts_with(wanted);
                postings.for_each(|file, posting| {
                    let defines = posting
                        .occurrence(|_| true)
                        .and_then(OccurrenceKind::definition);
                    is_defined |= fits && defines.is_some() && view.files.contains(file);
                })
            },
        );
        is_defined
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn trimming_keeps_the_latest_words_and_small_earlier_ones() {
        let cache = StemCache::default();
        let many = SPARE_BYTES / size_of::<(u32, StemStats)>() + 1;
        for (word, frequency) in [("common", many), ("rare", 1), ("latest", many)] {
            let postings = StemPostings {
                matcher: StemMatcher::new(word),
                files: vec![vec![Default::default(); frequency].into()],
                frequency,
            };
            cache.0.lock().1.put(word.into(), Arc::new(postings));
        }
        cache.trim(1);
        let (_, words) = &*cache.0.lock();
        let kept = Vec::from_iter(words.iter().map(|(word, _)| word));
        assert_eq!(kept, ["latest", "rare"]);
    }
}
