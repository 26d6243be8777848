//! Lays pasted code over a file by its runs of tokens, which survive new indentation, wrapping and
//! some edits.

use std::cmp::Reverse;
use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::HashMap;
use foldhash::fast::FixedState;

use crate::search::retrieve::rare_terms::{MAX_TERMS, Term};
use crate::search::strategy::paste::tokens::{for_each_token, joined};
use crate::text::{Span, for_each_word};

/// Fewer tokens in a row are alike by chance.
const SEED_TOKENS: usize = 3;

/// For a run of tokens that the paste repeats, so many places are tried.
const MAX_TRIED: usize = 8;

/// Bounds the work on text that repeats itself.
const MAX_REACH_BACK: usize = 256;

/// A run continues the chain of one of this many before it.
const MAX_LOOKBACK: usize = 48;

/// In bytes of code: what a break between two runs costs, and each token that only the file has.
const BREAK: f32 = 4.0;
const INSERTED_TOKEN: f32 = 0.5;

/// Less of the paste than this is no match.
const LEAST_SHARE: f32 = 0.4;

/// A text's tokens.
#[derive(Default)]
struct Tokens {
    hashes: Vec<u64>,
    spans: Vec<Span>,
}

pub struct CodePiece<'a> {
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
    /// That of the best chain of runs that ends here.
    score: f32,
    /// The run before it in that chain.
    previous: Option<usize>,
}

pub struct Similarity {
    /// 1 if the file has all of the paste, and nothing else within it.
    pub share: f32,
    pub marks: Vec<Span>,
}

impl Tokens {
    fn of(text: &[u8]) -> Tokens {
        let mut tokens = Tokens::default();
        let mut end = 0;
        let mut starts_line = true;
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

impl<'a> CodePiece<'a> {
    pub fn new(text: &'a str) -> CodePiece<'a> {
        let tokens = Tokens::of(text.as_bytes());
        let seed_length = SEED_TOKENS.min(tokens.spans.len()).max(1);
        let mut seeds = HashMap::<_, Vec<_>>::default();
        let mut bytes_before = vec![0];
        for (at, span) in tokens.spans.iter().enumerate() {
            bytes_before.push(bytes_before[at] + span.len());
            if let Some(seed) = tokens.seed(at, seed_length) {
                seeds.entry(seed).or_default().push(at);
            }
        }
        CodePiece {
            text: text.as_bytes(),
            tokens,
            bytes_before,
            seed_length,
            seeds,
        }
    }

    /// The longest words, which tend to be the rarest.
    pub fn terms(&self) -> Vec<Term<'a>> {
        let mut words = Vec::new();
        for_each_word(self.text, |word| words.push(&self.text[word]));
        words.sort_unstable_by_key(|word| (Reverse(word.len()), *word));
        words.dedup();
        let term = |word| Term { word, trust: 1.0 };
        words.into_iter().take(MAX_TERMS).map(term).collect()
    }

    fn bytes(&self, tokens: Range<usize>) -> f32 {
        (self.bytes_before[tokens.end] - self.bytes_before[tokens.start]) as f32
    }

    pub fn find_in(&self, text: &[u8]) -> Option<Similarity> {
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
        let chain: Vec<_> =
            std::iter::successors(Some(last), |run| Some(&runs[run.previous?])).collect();
        let runs = chain.into_iter().rev();
        let spans = runs.flat_map(|run| own.spans[run.own.clone()].iter().cloned());
        let marks = joined(text, spans, b" \t\\");
        (share >= LEAST_SHARE).then_some(Similarity { share, marks })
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
        let longest = tried.map(run).min_by_key(|run| Reverse(run.len()));
        longest.filter(|run| !run.is_empty())
    }

    /// How many tokens before a run match too. A run that was found by chance may have taken them.
    fn reach_back(&self, own: &Tokens, at: usize, pasted: usize) -> usize {
        let own = own.hashes[..at].iter();
        let pasted = self.tokens.hashes[..pasted].iter();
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
            let own = own.start + overlap..own.end;
            let pasted = pasted.start + overlap..pasted.end;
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
