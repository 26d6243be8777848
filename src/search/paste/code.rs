//! Finds pasted code by its runs of tokens, which survive new indentation, wrapping and some edits.

use std::hash::BuildHasher;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use foldhash::fast::FixedState;
use rayon::prelude::*;

use super::clues::{Clue, MAX_CLUES};
use super::tokens::for_each_token;
use super::{Answer, Marks, Seeker, Spot};
use crate::index::Damage;
use crate::search::MatchKind;
use crate::search::corpus::FileRef;
use crate::search::rank::Tally;
use crate::syntax::Document;
use crate::text::Span;

/// How many files are read at a time. The reading ends early once the code is found whole.
const BATCHES: [usize; 6] = [16, 16, 32, 64, 128, 256];

/// How much text is read for one piece, in words: about 20 MB.
const BUDGET_WORDS: u32 = 2_000_000;

/// Fewer tokens in a row are alike by chance.
const SEED_TOKENS: usize = 3;

/// For a run of tokens that the paste repeats, so many places are tried.
const MAX_TRIED: usize = 8;

/// Bounds the work on text that repeats itself.
const MAX_REACH_BACK: usize = 256;

/// How many runs back the one before may be.
const MAX_LOOKBACK: usize = 48;

/// In bytes of code: what a break between two runs costs, and each token that only the file has.
const BREAK: f32 = 4.0;
const INSERTED_TOKEN: f32 = 0.5;

/// Less of the paste than this is no match, and less of the best match is not worth showing.
const LEAST_SHARE: f32 = 0.4;
const RIVAL_SHARE: f32 = 0.7;

/// What all of the paste is worth. A file's kind only settles ties.
const WHOLE: f32 = 1000.0;
const FILE_KIND: f32 = 10.0;

/// A text's tokens.
#[derive(Default)]
struct Tokens {
    hashes: Vec<u64>,
    spans: Vec<Span>,
}

struct Piece<'a> {
    text: &'a [u8],
    tokens: Tokens,
    /// The bytes in the tokens before each.
    bytes_before: Vec<usize>,
    seed_length: usize,
    /// Where each seed starts, in order.
    seeds: HashMap<u64, Vec<usize>>,
}

/// Tokens that the file and the paste have in common.
struct Run {
    own: Range<usize>,
    pasted: Range<usize>,
    /// Of the best chain that ends here, and that chain's run before.
    score: f32,
    previous: Option<usize>,
}

struct Likeness {
    /// 1 if the file has all of the paste, and nothing else within it.
    share: f32,
    marks: Vec<Span>,
}

impl Seeker<'_> {
    pub(super) fn find_code(&self, pieces: &[String]) -> Result<Answer, Damage> {
        let (mut front, mut back) = (Vec::new(), Vec::new());
        for piece in pieces {
            let mut spots = self.find_piece(&Piece::new(piece))?.into_iter();
            front.extend(spots.next());
            back.extend(spots);
        }
        let reading = match (pieces.len(), front.len()) {
            (..=1, 0) => "read as code, but no file here has it".into(),
            (1, _) => "read as code".into(),
            (all, found) => format!("read as a diff of {all} hunks, {found} found"),
        };
        front.extend(back);
        Ok(self.answer_with(front, reading))
    }

    fn find_piece(&self, piece: &Piece) -> Result<Vec<Spot>, Damage> {
        let clues = self.gather(&piece.clues(), |mention| mention.path_role().is_none())?;
        let mut leads = self.leads(&clues, clues.all(), 0, BATCHES.iter().sum());
        let (mut found, mut budget) = (Vec::<(f32, Spot)>::new(), BUDGET_WORDS);
        let mut best = 0.0;
        for size in BATCHES {
            let files = self.next_batch(&mut leads, size, &mut budget);
            let read = |&file: &FileRef| {
                let spots = self
                    .open(file)
                    .filter_map(|window| self.spot(piece, file, window));
                spots.max_by(|a, b| a.0.total_cmp(&b.0))
            };
            found.par_extend(files.par_iter().with_max_len(1).filter_map(read));
            if let Some((share, spot)) = found.iter().max_by(|a, b| a.0.total_cmp(&b.0)) {
                // Only a file with as many of the words can do as well.
                let least = share * clues.weight(clues.held(spot.file));
                leads.retain(|lead| clues.weight(lead.held) >= least);
                best = *share;
            }
            if best >= 1.0 {
                break;
            }
        }
        found.retain(|(share, _)| *share >= RIVAL_SHARE * best);
        found.sort_by(|a, b| self.compare(&a.1, &b.1));
        Ok(found.into_iter().map(|(_, spot)| spot).collect())
    }

    fn spot(&self, piece: &Piece, file: FileRef, document: Arc<Document>) -> Option<(f32, Spot)> {
        let Likeness { share, marks } = piece.find_in(&document.text)?;
        let (start, end) = (marks.first()?.start, marks.last()?.end);
        let mut signals = Vec::new();
        signals.add("source", FILE_KIND);
        self.weigh_file(file, &mut signals);
        signals.add("likeness", WHOLE * share);
        let is_whole = share >= 1.0;
        let spot = Spot {
            file,
            lines: document.line_of(start)..=document.line_of(end - 1),
            offset: start,
            marks,
            kind: if is_whole {
                MatchKind::Exact
            } else {
                MatchKind::Reworded
            },
            note: (!is_whole).then(|| format!("{}% of the paste", (100.0 * share) as u32)),
            signals,
            document,
        };
        Some((share, spot))
    }
}

impl Tokens {
    fn of(text: &[u8]) -> Tokens {
        let mut tokens = Tokens::default();
        let (mut end, mut starts_line) = (0, true);
        for_each_token(text, |span, _| {
            starts_line |= text[end..span.start].contains(&b'\n');
            // A paste loses these at the start of a line, as the marks of a diff.
            starts_line &= matches!(text[span.start], b'+' | b'-');
            end = span.end;
            if !starts_line {
                tokens
                    .hashes
                    .push(FixedState::default().hash_one(&text[span.clone()]));
                tokens.spans.push(span);
            }
        });
        tokens
    }

    fn seed(&self, at: usize, length: usize) -> Option<u64> {
        let hashes = self.hashes.get(at..at + length)?.iter();
        Some(hashes.fold(0, |seed: u64, hash| seed.rotate_left(7) ^ hash))
    }
}

impl<'a> Piece<'a> {
    fn new(text: &'a str) -> Piece<'a> {
        let tokens = Tokens::of(text.as_bytes());
        let seed_length = SEED_TOKENS.min(tokens.spans.len()).max(1);
        let (mut seeds, mut bytes_before) = (HashMap::<_, Vec<_>>::default(), vec![0]);
        for (at, span) in tokens.spans.iter().enumerate() {
            bytes_before.push(bytes_before[at] + span.len());
            if let Some(seed) = tokens.seed(at, seed_length) {
                seeds.entry(seed).or_default().push(at);
            }
        }
        Piece {
            text: text.as_bytes(),
            tokens,
            bytes_before,
            seed_length,
            seeds,
        }
    }

    /// The longest words, which tend to be the rarest.
    fn clues(&self) -> Vec<Clue<'a>> {
        let mut words = Vec::new();
        crate::text::for_each_word(self.text, |word| words.push(&self.text[word]));
        words.sort_unstable_by_key(|word| (std::cmp::Reverse(word.len()), *word));
        words.dedup();
        let clue = |word| Clue { word, trust: 1.0 };
        words.into_iter().take(MAX_CLUES).map(clue).collect()
    }

    fn bytes(&self, tokens: Range<usize>) -> f32 {
        (self.bytes_before[tokens.end] - self.bytes_before[tokens.start]) as f32
    }

    fn find_in(&self, text: &[u8]) -> Option<Likeness> {
        let own = Tokens::of(text);
        let mut runs: Vec<Run> = Vec::new();
        let mut at = 0;
        while let Some(seed) = own.seed(at, self.seed_length) {
            let reached = runs.last().map_or(0, |run| run.pasted.end);
            match self.longest_run(&own, at, seed, reached) {
                Some(pasted) => {
                    let back = self.reach_back(&own, at, pasted.start);
                    let run = self.chained(
                        at - back..at + pasted.len(),
                        pasted.start - back..pasted.end,
                        &runs,
                    );
                    at = run.own.end;
                    runs.push(run);
                }
                None => at += 1,
            }
        }
        let last = runs
            .iter()
            .rev()
            .max_by(|a, b| a.score.total_cmp(&b.score))?;
        let share = last.score / self.bytes(0..self.tokens.spans.len());
        let chain = std::iter::successors(Some(last), |run| Some(&runs[run.previous?]));
        let mut marks: Vec<Span> = Vec::new();
        for run in Vec::from_iter(chain).into_iter().rev() {
            for span in &own.spans[run.own.clone()] {
                let is_spaces = |gap: Span| text[gap].iter().all(|byte| b" \t\\".contains(byte));
                match marks.last_mut() {
                    Some(last) if is_spaces(last.end..span.start) => last.end = span.end,
                    _ => marks.push(span.clone()),
                }
            }
        }
        (share >= LEAST_SHARE).then_some(Likeness { share, marks })
    }

    /// The paste's tokens that match the most from `at` on. Among equals, those next after `reached`.
    fn longest_run(
        &self,
        own: &Tokens,
        at: usize,
        seed: u64,
        reached: usize,
    ) -> Option<Range<usize>> {
        let places = self.seeds.get(&seed)?;
        let (before, after) = places.split_at(places.partition_point(|&place| place < reached));
        let tried = after
            .iter()
            .take(MAX_TRIED)
            .chain(before.iter().take(MAX_TRIED));
        let run = |&place: &usize| {
            let pairs = own.hashes[at..].iter().zip(&self.tokens.hashes[place..]);
            place..place + pairs.take_while(|(a, b)| a == b).count()
        };
        let longest = tried
            .map(run)
            .min_by_key(|run| std::cmp::Reverse(run.len()));
        longest.filter(|run| !run.is_empty())
    }

    /// How many tokens before a run match too. A run that was found by chance may have taken them.
    fn reach_back(&self, own: &Tokens, at: usize, pasted: usize) -> usize {
        let (own, pasted) = (own.hashes[..at].iter(), self.tokens.hashes[..pasted].iter());
        let pairs = own.rev().zip(pasted.rev()).take(MAX_REACH_BACK);
        pairs.take_while(|(a, b)| a == b).count()
    }

    /// The run at the end of the best chain that it can continue, less what that chain has already.
    fn chained(&self, own: Range<usize>, pasted: Range<usize>, runs: &[Run]) -> Run {
        let mut best = Run {
            own: own.clone(),
            pasted: pasted.clone(),
            score: self.bytes(pasted.clone()),
            previous: None,
        };
        let earlier = runs.iter().enumerate().rev().take(MAX_LOOKBACK);
        for (index, before) in earlier.filter(|(_, before)| before.pasted.end < pasted.end) {
            let overlap = before.own.end.saturating_sub(own.start);
            let overlap = overlap.max(before.pasted.end.saturating_sub(pasted.start));
            let (own, pasted) = (
                own.start + overlap..own.end,
                pasted.start + overlap..pasted.end,
            );
            let inserted =
                (own.start - before.own.end).saturating_sub(pasted.start - before.pasted.end);
            let score = before.score + self.bytes(pasted.clone())
                - BREAK
                - INSERTED_TOKEN * inserted as f32;
            if score > best.score {
                best = Run {
                    own,
                    pasted,
                    score,
                    previous: Some(index),
                };
            }
        }
        best
    }
}

pub fn marks(pieces: &[String], document: &Document, offset: usize) -> Option<Marks> {
    let mut found = pieces
        .iter()
        .filter_map(|piece| Piece::new(piece).find_in(&document.text));
    let here = found.find(|found| {
        found
            .marks
            .first()
            .is_some_and(|first| first.start == offset)
    })?;
    Some(Marks {
        matches: here.marks,
        fillings: Vec::new(),
    })
}
