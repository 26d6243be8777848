//! The search for one message: reads the likeliest files until each of its links is explained.

use std::sync::Arc;

use super::align::FormatAlignment;
use super::formats::{alignments, note};
use super::line::{MessageLine, Phrase};
use super::signals;
use crate::corpus::FileRef;
use crate::query::paste::Frame;
use crate::search::hit::MatchKind;
use crate::search::retrieve::rare_terms::{Candidate, RareTerms, TermSet, Wanted, next_batch};
use crate::search::snippet::Snippet;
use crate::search::strategy::paste::search::{PasteMatch, PasteSearch};
use crate::sort::MergeSort;
use crate::syntax::Document;
use crate::text::Cancelled;
use crate::walk::FileFlags;

/// How many files are read at a time, for one link. The reading ends early if an answer convinces.
const BATCHES: [usize; 6] = [8, 16, 32, 64, 128, 256];

/// How much text is read for one message, in words: about 10 MB.
const BUDGET_WORDS: u32 = 1_000_000;
/// Words with no marks between them are mostly a question, which waits behind this search. If a
/// string does have them all, the fallback still finds it.
const PLAIN_BUDGET_WORDS: u32 = 150_000;

/// A string must have half of the plain words, but never more than this many.
const PLAIN_WORDS_HELD: u32 = 4;

/// Of so many neighbours among plain words, some stand together in any string that prints them.
const MANY_PLAIN_PAIRS: usize = 4;

/// A message of common words may lie in any of so many files, which are searched for its phrases.
const FALLBACK_FILES: usize = 8192;
const FALLBACK_WORDS: u32 = 10_000_000;
const FALLBACK_BATCH: usize = 128;

const MAX_LINKS: usize = 8;

/// A format that explains the same words is shown if it has this share of the best one's score.
const MIN_SCORE_SHARE: f32 = 0.6;
pub const MAX_PLACES_OF_A_LINK: usize = 30;

struct AlignedFormat {
    found: PasteMatch,
    alignment: FormatAlignment,
}

pub struct MessageSearch<'a> {
    search: &'a PasteSearch<'a>,
    line: MessageLine<'a>,
    origin: Option<&'a Frame>,
    terms: RareTerms,
    read: Vec<FileRef>,
    /// Best first.
    formats: Vec<AlignedFormat>,
    budget: u32,
    /// Whether it is nothing but words, and may as well be a query.
    is_plain: bool,
}

impl<'a> MessageSearch<'a> {
    pub fn new(
        search: &'a PasteSearch,
        line: MessageLine<'a>,
        origin: Option<&'a Frame>,
        terms: RareTerms,
    ) -> MessageSearch<'a> {
        let is_plain = !search.paste.is_certain && line.tokens.iter().all(|token| token.is_prose);
        let may_be_query =
            !search.paste.is_certain && line.tokens.iter().all(|token| token.is_word);
        MessageSearch {
            search,
            line,
            origin,
            terms,
            read: Vec::new(),
            formats: Vec::new(),
            budget: if may_be_query {
                PLAIN_BUDGET_WORDS
            } else {
                BUDGET_WORDS
            },
            is_plain,
        }
    }

    /// Looks for the format of whatever is still unexplained, until nothing is or none is found.
    pub fn run(&mut self) -> Result<(), Cancelled> {
        if let Some(path) = self.origin.and_then(|origin| origin.path.as_deref()) {
            let files = self.search.files_named(path);
            self.read(files, &[], 0)?;
        }
        let mut open = vec![true; self.line.tokens.len()];
        for round in 0..MAX_LINKS {
            let is_pair = |&at: &usize| open[at] && self.line.runs_on(at) && open[at + 1];
            let pairs: Vec<_> = (0..open.len()).filter(is_pair).collect();
            if round > 0 && !pairs.iter().any(|&at| self.line.prose_in(at..at + 2) == 2) {
                break;
            }
            self.look_for_link(&open, &pairs)?;
            if round == 0 {
                self.read_all_candidates(&pairs)?;
            }
            let best = self.best_within(&open);
            match best.filter(|best| round > 0 || self.is_credible(best)) {
                Some(best) => best
                    .alignment
                    .tokens
                    .iter()
                    .for_each(|&at| open[at] = false),
                None => break,
            }
        }
        Ok(())
    }

    /// `pairs` are the open tokens that another open word follows.
    fn look_for_link(&mut self, open: &[bool], pairs: &[usize]) -> Result<(), Cancelled> {
        let wanted = self.terms_of((0..open.len()).filter(|&at| open[at]));
        // Plain words pass for a message only if a string has a good share of them.
        let least_held = if self.is_plain {
            wanted.count_ones().div_ceil(2).min(PLAIN_WORDS_HELD)
        } else {
            1
        };
        let files = Wanted {
            terms: wanted,
            least_held,
            ..self.terms.any(BATCHES.iter().sum())
        };
        let mut candidates = self.unread_candidates(files);
        let phrases: Vec<_> = pairs.iter().map(|&at| self.line.phrase(at)).collect();
        for (turn, size) in BATCHES.into_iter().enumerate() {
            let is_sifted = turn > 0 || (self.is_plain && phrases.len() >= MANY_PLAIN_PAIRS);
            let mut least_phrases = usize::from(is_sifted && !phrases.is_empty());
            if let Some(best) = self.best_within(open).filter(|_| turn > 0) {
                if turn > 1 && self.is_convincing(best) {
                    break;
                }
                // Only a file with as much of the message can do as well.
                let own = &best.alignment.tokens;
                let least = 0.9
                    * self
                        .terms
                        .weight(wanted & self.terms_of(own.iter().copied()));
                candidates.retain(|candidate| self.terms.weight(candidate.held) >= least);
                let is_own = |&&at: &&usize| own.contains(&at) && own.contains(&(at + 1));
                // A line break in the source may part one pair.
                least_phrases = least_phrases.max(pairs.iter().filter(is_own).count().max(1) - 1);
            }
            let files = next_batch(
                self.search.context.corpus,
                &mut candidates,
                size,
                &mut self.budget,
            );
            self.read(files, &phrases, least_phrases)?;
        }
        Ok(())
    }

    /// The last resort, where the likeliest files did not convince: all that have every word of prose.
    fn read_all_candidates(&mut self, pairs: &[usize]) -> Result<(), Cancelled> {
        let is_settled = |search: &MessageSearch| {
            search
                .formats
                .first()
                .is_some_and(|best| search.is_convincing(best))
        };
        let line = &self.line;
        let pairs = pairs.iter().filter(|&&at| line.prose_in(at..at + 2) == 2);
        let phrases: Vec<_> = pairs.map(|&at| line.phrase(at)).collect();
        if phrases.is_empty() || is_settled(self) {
            return Ok(());
        }
        let is_wording = |&at: &usize| line.tokens[at].is_prose && !line.tokens[at].is_level;
        let wanted = self.terms_of((0..line.tokens.len()).filter(is_wording));
        let files = Wanted {
            terms: wanted,
            least_held: wanted.count_ones(),
            names: 0,
            count: FALLBACK_FILES,
        };
        let mut candidates = self.unread_candidates(files);
        let mut budget = FALLBACK_WORDS;
        while !is_settled(self) {
            let files = next_batch(
                self.search.context.corpus,
                &mut candidates,
                FALLBACK_BATCH,
                &mut budget,
            );
            if files.is_empty() {
                break;
            }
            self.read(files, &phrases, phrases.len())?;
        }
        Ok(())
    }

    /// Generated text of megabytes has any few plain words, and seldom prints them. Other searches still find it.
    fn unread_candidates(&self, wanted: Wanted) -> Vec<Candidate> {
        let corpus = self.search.context.corpus;
        let is_bulk = |at: FileRef| {
            let file = corpus.file(at);
            corpus.segments[at.segment as usize]
                .segment
                .has_large_files()
                && (file.flags.has(FileFlags::GENERATED) || file.language.is_prose_or_data())
        };
        let mut candidates = self.search.candidates(&self.terms, wanted);
        candidates.retain(|&Candidate { file, .. }| {
            !(self.read.contains(&file) || (self.is_plain && is_bulk(file)))
        });
        candidates
    }

    /// Searching for phrases is far cheaper than finding a file's strings.
    fn read(
        &mut self,
        files: Vec<FileRef>,
        phrases: &[Phrase],
        least_phrases: usize,
    ) -> Result<(), Cancelled> {
        // Common words are in most strings. With no colon there is no other link to look out for.
        let in_each_string = match self.is_plain && least_phrases > 0 {
            true => phrases,
            false => &[],
        };
        let found = self.search.context.read_each(
            &files,
            |at| *at,
            |&file, open| {
                let has_phrases = |document: &Arc<Document>| {
                    let found = phrases.iter().filter(|phrase| phrase.is_in(&document.text));
                    found.take(least_phrases).count() == least_phrases
                };
                let mut formats = Vec::new();
                let mut is_read = false;
                for document in open.windows().filter(has_phrases) {
                    is_read = true;
                    let all = alignments(&document, &self.line, in_each_string).into_iter();
                    formats.extend(all.map(|alignment| self.format(file, &document, alignment)));
                }
                is_read.then_some((file, formats))
            },
        )?;
        for (file, formats) in found {
            self.read.push(file);
            self.formats.extend(formats);
        }
        self.formats
            .merge_sort_by(|a, b| self.search.compare(&a.found, &b.found));
        Ok(())
    }

    fn format(
        &self,
        file: FileRef,
        document: &Arc<Document>,
        alignment: FormatAlignment,
    ) -> AlignedFormat {
        let marks = &alignment.marks;
        let offset = marks[0].start;
        let lines = document.line_of(offset)..=document.line_of(marks[marks.len() - 1].start);
        let others = (0..self.line.tokens.len()).filter(|at| !alignment.tokens.contains(at));
        let is_named = self.terms.naming(file) & self.terms_of(others) != 0;
        let mut signals = signals::of_alignment(&alignment, &self.line, is_named);
        let path = self.search.context.corpus.file(file).path;
        signals.extend(signals::of_logger(self.origin, path, *lines.start()));
        let snippet = Snippet {
            defines: None,
            document: document.clone(),
            lines,
            offset,
            marks: marks.clone(),
            kind: MatchKind::Message,
            note: note(document, &alignment.substitutions),
            signals,
        };
        let mut found = PasteMatch { file, snippet };
        self.search.add_priors(&mut found);
        AlignedFormat { found, alignment }
    }

    fn terms_of(&self, tokens: impl Iterator<Item = usize>) -> TermSet {
        tokens.fold(0, |set, at| set | self.line.tokens[at].term)
    }

    fn best_within(&self, open: &[bool]) -> Option<&AlignedFormat> {
        self.formats
            .iter()
            .find(|format| self.open_share(format, open) > 0.7)
    }

    fn open_share(&self, format: &AlignedFormat, open: &[bool]) -> f32 {
        let points = |at: &usize| self.line.tokens[*at].points;
        let tokens = format.alignment.tokens.iter();
        let within: f32 = tokens.clone().filter(|&&at| open[at]).map(points).sum();
        within / tokens.map(points).sum::<f32>()
    }

    /// Whether no other format is likely to explain the same stretch better.
    fn is_convincing(&self, format: &AlignedFormat) -> bool {
        let alignment = &format.alignment;
        let file = self.search.context.corpus.file(format.found.file);
        let is_source = !file.flags.has(FileFlags::TEST) && !file.language.is_prose_or_data();
        is_source
            && alignment.is_whole
            && alignment.has_clean_edges
            && (alignment.prose_in_values == 0 || alignment.words >= 6)
    }

    /// Whether text that may be a query is rather this message.
    fn is_credible(&self, AlignedFormat { alignment, .. }: &AlignedFormat) -> bool {
        let is_clear = alignment.has_clean_edges
            && alignment.words >= 2
            && alignment.words + 1 >= alignment.prose_in_values
            && (alignment.is_whole || alignment.words >= 4);
        self.search.paste.is_certain || is_clear || (alignment.is_whole && alignment.words >= 5)
    }

    /// Whether a search for the same words, which is slow for so many, could add only noise.
    pub fn is_conclusive(&self) -> bool {
        let has_values = self.line.tokens.iter().any(|token| !token.is_prose);
        self.formats.first().is_some_and(|best| {
            let FormatAlignment {
                is_whole, words, ..
            } = best.alignment;
            self.is_credible(best) && is_whole && words >= if has_values { 4 } else { 6 }
        })
    }

    pub fn into_links(mut self) -> Vec<Vec<PasteMatch>> {
        if !self
            .formats
            .first()
            .is_some_and(|best| self.is_credible(best))
        {
            return Vec::new();
        }
        let mut open = vec![true; self.line.tokens.len()];
        let mut links: Vec<(Vec<bool>, Vec<PasteMatch>)> = Vec::new();
        for format in std::mem::take(&mut self.formats) {
            let alignment = &format.alignment;
            let is_sound = alignment.is_whole && alignment.has_clean_edges && alignment.words >= 2;
            let mut overlapping = links
                .iter_mut()
                .filter(|(own, _)| self.open_share(&format, own) > 0.5);
            if let Some((_, places)) = overlapping.next() {
                let is_close =
                    format.found.snippet.score() >= MIN_SCORE_SHARE * places[0].snippet.score();
                if is_close {
                    places.push(format.found);
                }
            } else if links.is_empty()
                || (self.open_share(&format, &open) > 0.7 && (is_sound || alignment.words >= 4))
            {
                let mut own = vec![false; open.len()];
                for &at in &alignment.tokens {
                    open[at] = false;
                    own[at] = true;
                }
                links.push((own, vec![format.found]));
            }
        }
        links.into_iter().map(|(_, places)| places).collect()
    }
}
