//! Cuts a large file down to the passages around a query's words, so that only those are kept and lexed.

use std::collections::BTreeMap;
use std::sync::Arc;

use memchr::memmem::Finder;

use crate::index::{NameHash, PassageRecord};
use crate::query::Role;
use crate::search::context::OpenFile;
use crate::search::plan::{BestMatch, MatchTier, Plan, TermStats, WordMatcher};
use crate::syntax::Document;
use crate::text::{
    Chunk, ChunkReader, Span, for_each_word, for_each_word_with, is_ascii_word, word_at,
};

/// For each word. It takes about a millisecond to lex, and later matches are not looked for.
const MAX_BYTES: usize = 128 << 10;

/// A stretch costs at least as much as lexing so many.
const STRETCH_COST_BYTES: usize = 4 << 10;

/// A word is looked for in about this much text at a time.
const STEP_BYTES: usize = 2 << 10;

/// The file can't be cut, and is to be read whole.
struct Uncuttable;

struct Cutter<'a> {
    open: &'a OpenFile<'a>,
    passages: &'a [PassageRecord],
    /// By their offsets in the file.
    stretches: BTreeMap<u64, Arc<Document>>,
}

/// What the index says of one term in a file.
#[derive(Clone, Copy, Default)]
pub struct Lead<'a> {
    pub stats: TermStats,
    /// Its best match in the text. One spelling is far quicker to find than all that may match.
    pub word: Option<&'a [u8]>,
}

/// One term, as it is looked for from an offset in the file on.
struct Sought<'a> {
    word: &'a WordMatcher,
    tier: MatchTier,
    /// With one, nothing else is looked for.
    spelling: Option<Finder<'a>>,
    /// Whether the file has that just once.
    is_single: bool,
    from: u64,
    /// What its stretches cost so far.
    bytes: usize,
    max_bytes: usize,
    /// The start of the first passage with a match that there was no room for.
    stopped_at: Option<u64>,
}

/// Around each term's best word, if `leads` has it, or else its first matches up to `tier`, or failing those
/// its looser ones. A word that is defined is sought from there on. `None` if the file is to be read whole.
pub fn best_stretches(
    open: &OpenFile,
    plan: &Plan,
    tier: MatchTier,
    leads: &[Lead],
) -> Option<Vec<Arc<Document>>> {
    let words = words(plan)?;
    let mut cutter = Cutter::new(open)?;
    let are_enough = are_enough(open, plan, tier, leads);
    let first_try = |(term, word): (usize, _)| {
        let lead: Lead = leads.get(term).copied().unwrap_or_default();
        let name = lead
            .word
            .or((!are_enough).then(|| WordMatcher::key(word)))?;
        Some(Sought {
            spelling: lead.word.map(Finder::new),
            is_single: lead.stats.text.is_some_and(|found| found.count == 1),
            ..Sought::new(word, tier, cutter.definition_of(name).unwrap_or(0))
        })
    };
    let mut all: Vec<_> = words
        .into_iter()
        .enumerate()
        .filter_map(first_try)
        .collect();
    while !all.is_empty() {
        cutter.add(&mut all).ok()?;
        all = all.iter().filter_map(Sought::next_try).collect();
    }
    // A file that matches only by its path is shown from its start, which no stretch need have.
    (!cutter.stretches.is_empty()).then(|| cutter.stretches.into_values().collect())
}

/// Whether the file's text matches by the terms that have a lead, so that the others need no search.
fn are_enough(open: &OpenFile, plan: &Plan, tier: MatchTier, leads: &[Lead]) -> bool {
    let stats: Vec<_> = leads.iter().map(|lead| lead.stats).collect();
    let is_in_tier = |found: BestMatch| found.quality.tier <= tier;
    stats.iter().any(|own| own.text.is_some_and(is_in_tier))
        && (plan.tier_of(&open.file, &stats)).is_some_and(|own| own <= tier)
}

/// Around every match from an offset in the file on, until those of some word cost `max_bytes`. Also
/// gives the offset at which they stop, unless that is the end.
pub fn stretches_from(
    open: &OpenFile,
    plan: &Plan,
    from: u64,
    max_bytes: usize,
) -> Option<(Vec<Arc<Document>>, Option<u64>)> {
    let everywhere = |word| Sought {
        max_bytes,
        ..Sought::new(word, MatchTier::LAST, from)
    };
    let mut all: Vec<_> = words(plan)?.into_iter().map(everywhere).collect();
    let mut cutter = Cutter::new(open)?;
    cutter.add(&mut all).ok()?;
    let end = all.iter().filter_map(|sought| sought.stopped_at).min();
    let stretches = cutter.stretches.range(..end.unwrap_or(u64::MAX));
    Some((stretches.map(|(_, stretch)| stretch.clone()).collect(), end))
}

/// The passage that holds an offset in the file. `None` if the file is to be read whole.
pub fn stretch_at(open: &OpenFile, offset: u64) -> Option<Arc<Document>> {
    let mut chunks = chunks(open, open.passages_if_large()?).ok()?;
    loop {
        let chunk = chunks.next_chunk().ok()??;
        let at = (offset - chunk.offset) as usize;
        if at < chunk.text.len() {
            return Some(stretch(open, &chunk, chunk.between_cuts(at)));
        }
    }
}

/// A failure is met again, and reported, when the file is read whole.
fn chunks(open: &OpenFile, passages: &[PassageRecord]) -> Result<ChunkReader, Uncuttable> {
    let starts = passages.iter().map(|passage| passage.start.into());
    ChunkReader::open(&open.file.absolute(), starts.collect()).map_err(|_| Uncuttable)
}

fn stretch(open: &OpenFile, chunk: &Chunk, span: Span) -> Arc<Document> {
    Arc::new(Document::of_window(open.file.language, chunk.window(span)))
}

/// `None` unless one match of each is enough to tell whether a file matches.
fn words(plan: &Plan) -> Option<Vec<&WordMatcher>> {
    let terms = plan.terms.iter();
    let words = terms.map(|term| {
        term.word()
            .filter(|_| term.is_wanted && term.role == Role::Any)
    });
    words
        .collect::<Option<_>>()
        .filter(|_| plan.settings.zones.is_empty())
}

impl<'a> Cutter<'a> {
    fn new(open: &'a OpenFile) -> Option<Cutter<'a>> {
        Some(Cutter {
            open,
            passages: open.passages_if_large()?,
            stretches: BTreeMap::new(),
        })
    }

    fn definition_of(&self, name: &[u8]) -> Option<u64> {
        let name = NameHash::of(name);
        let defining = self.passages.iter().find(|passage| passage.name == name)?;
        Some(defining.start.into())
    }

    /// Adds the passages with the words' matches, in one pass that ends once each word has enough.
    fn add(&mut self, all: &mut [Sought]) -> Result<(), Uncuttable> {
        let mut chunks = chunks(self.open, self.passages)?;
        while all.iter().any(Sought::wants_more) && !self.open.is_cut_short() {
            let Some(chunk) = chunks.next_chunk().map_err(|_| Uncuttable)? else {
                break;
            };
            for sought in all.iter_mut() {
                for span in sought.passages_in(&chunk)? {
                    let entry = self.stretches.entry(chunk.offset + span.start as u64);
                    entry.or_insert_with(|| stretch(self.open, &chunk, span));
                }
            }
        }
        Ok(())
    }
}

impl<'a> Sought<'a> {
    fn new(word: &'a WordMatcher, tier: MatchTier, from: u64) -> Sought<'a> {
        Sought {
            word,
            tier,
            spelling: None,
            is_single: false,
            from,
            bytes: 0,
            max_bytes: MAX_BYTES,
            stopped_at: None,
        }
    }

    fn wants_more(&self) -> bool {
        self.stopped_at.is_none() && !(self.is_single && self.bytes > 0)
    }

    /// If it has no match: in any spelling from the start of the file, and after that at any tier.
    fn next_try(&self) -> Option<Sought<'a>> {
        let tier = match self.bytes {
            1.. => return None,
            0 if self.from > 0 || self.spelling.is_some() => self.tier,
            0 if self.word.last_tier() > self.tier => MatchTier::LAST,
            0 => return None,
        };
        Some(Sought::new(self.word, tier, 0))
    }

    fn passages_in(&mut self, chunk: &Chunk) -> Result<Vec<Span>, Uncuttable> {
        let mut passages = Vec::new();
        let mut start = self.from.saturating_sub(chunk.offset) as usize;
        while self.wants_more()
            && let Some(at) = self.next_match(chunk.text, start)
        {
            let span = chunk.between_cuts(at);
            if self.bytes > self.max_bytes {
                self.stopped_at = Some(chunk.offset + span.start as u64);
                break;
            }
            if span.len() > MAX_BYTES {
                return Err(Uncuttable);
            }
            self.bytes += span.len().max(STRETCH_COST_BYTES);
            start = span.end;
            passages.push(span);
        }
        Ok(passages)
    }

    fn next_match(&self, text: &[u8], mut start: usize) -> Option<usize> {
        if let Some(spelling) = &self.spelling {
            return find_word(spelling, text, start);
        }
        let mut key = Vec::new();
        while start < text.len() {
            let rest = &text[start..];
            let line_end = memchr::memchr(b'\n', &rest[rest.len().min(STEP_BYTES)..]);
            let lines = &rest[..line_end.map_or(rest.len(), |at| STEP_BYTES + at)];
            let mut first = None;
            let visit = |span: Span| {
                let word = &lines[span.clone()];
                if first.is_none() && self.word.quality(word, self.tier, &mut key).is_some() {
                    first = Some(start + span.start);
                }
            };
            match self.word.needles(self.tier) {
                Some(needles) => for_each_word_with(lines, needles, visit),
                None => for_each_word(lines, visit),
            }
            if first.is_some() {
                return first;
            }
            start += lines.len();
        }
        None
    }
}

/// Where the text next has just this word.
fn find_word(word: &Finder, text: &[u8], from: usize) -> Option<usize> {
    let length = word.needle().len();
    let is_edge = |at: usize| text.get(at).is_none_or(|&byte| !is_ascii_word(byte));
    let mut starts = word.find_iter(text.get(from..)?).map(|at| from + at);
    starts.find(|&at| {
        is_edge(at.wrapping_sub(1))
            && is_edge(at + length)
            && word_at(text, at) == Some(at..at + length)
    })
}
