//! Cuts a large file down to the passages around a query's words, so that only those are kept and lexed.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::index::{NameHash, PassageRecord};
use crate::query::Role;
use crate::search::context::OpenFile;
use crate::search::plan::{MatchTier, Plan, WordMatcher};
use crate::syntax::Document;
use crate::text::{Chunk, ChunkReader, Needle, Span, for_each_word, for_each_word_with};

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

/// One word, as it is looked for from an offset in the file on.
struct Sought<'a> {
    word: &'a WordMatcher,
    tier: MatchTier,
    needles: Option<&'a [Needle]>,
    from: u64,
    /// What its stretches cost so far.
    bytes: usize,
    max_bytes: usize,
    /// The start of the first passage with a match that there was no room for.
    stopped_at: Option<u64>,
}

/// Around each word's first matches up to `tier`, or failing those its looser ones. A word that is
/// defined is sought from there on. `None` if the file is to be read whole.
pub fn best_stretches(open: &OpenFile, plan: &Plan, tier: MatchTier) -> Option<Vec<Arc<Document>>> {
    let words = words(plan)?;
    let mut cutter = Cutter::new(open)?;
    let first_try = |word| Sought::new(word, tier, cutter.definition_of(word).unwrap_or(0));
    let mut all: Vec<_> = words.into_iter().map(first_try).collect();
    while !all.is_empty() {
        cutter.add(&mut all).ok()?;
        all = all.iter().filter_map(Sought::next_try).collect();
    }
    // A file that matches only by its path is shown from its start, which no stretch need have.
    (!cutter.stretches.is_empty()).then(|| cutter.stretches.into_values().collect())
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

    fn definition_of(&self, word: &WordMatcher) -> Option<u64> {
        let name = NameHash::of(word.key());
        let defining = self.passages.iter().find(|passage| passage.name == name)?;
        Some(defining.start.into())
    }

    /// Adds the passages with the words' matches, in one pass that ends once each word has enough.
    fn add(&mut self, all: &mut [Sought]) -> Result<(), Uncuttable> {
        let mut chunks = chunks(self.open, self.passages)?;
        while all.iter().any(|sought| sought.stopped_at.is_none()) && !self.open.is_cut_short() {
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
            needles: word.needles(tier),
            from,
            bytes: 0,
            max_bytes: MAX_BYTES,
            stopped_at: None,
        }
    }

    /// If it has no match: from the start of the file, and after that at any tier.
    fn next_try(&self) -> Option<Sought<'a>> {
        match (self.bytes, self.from) {
            (1.., _) => None,
            (0, 1..) => Some(Sought::new(self.word, self.tier, 0)),
            (0, 0) => (self.word.last_tier() > self.tier)
                .then(|| Sought::new(self.word, MatchTier::LAST, 0)),
        }
    }

    fn passages_in(&mut self, chunk: &Chunk) -> Result<Vec<Span>, Uncuttable> {
        let mut passages = Vec::new();
        let mut start = self.from.saturating_sub(chunk.offset) as usize;
        while self.stopped_at.is_none()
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
            match self.needles {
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
