//! Finds the formats that printed a message: one for each link of a wrapped error.

mod align;
mod chain;
mod line;
mod placeholder;
mod template;

use std::sync::Arc;

use bstr::ByteSlice;
use memchr::memmem::Finder;
use rayon::prelude::*;

use self::align::{Alignment, align};
use self::line::Line;
use self::template::{Part, PartKind};
use super::clues::{ClueSet, Clues};
use super::{Answer, Marks, Seeker, Spot, total};
use crate::index::Damage;
use crate::query::paste::{Frame, Message};
use crate::search::MatchKind;
use crate::search::corpus::FileRef;
use crate::search::rank::Tally;
use crate::syntax::{Context, Document};
use crate::text::{Span, for_each_word, key};
use crate::walk::file_name;

/// How many files are read at a time, for one link. The reading ends early if an answer convinces.
const BATCHES: [usize; 6] = [8, 16, 32, 64, 128, 256];

/// How much text is read for one message, in words: about 10 MB.
const BUDGET_WORDS: u32 = 1_000_000;

/// A message of common words may lie in any of so many files, which are searched for its phrases.
const SWEPT_FILES: usize = 8192;
const SWEPT_WORDS: u32 = 10_000_000;
const SWEPT_AT_A_TIME: usize = 128;

const MAX_LINKS: usize = 8;

/// A format that explains the same words is shown if it has this share of the best one's score.
const RIVAL_SHARE: f32 = 0.6;
const TIE_SHARE: f32 = 0.85;

/// How many places that tie stand with their link, before the next link.
const TIES_IN_FRONT: usize = 3;
const MAX_PLACES_OF_A_LINK: usize = 30;

/// Signals, in the units of a word, which is worth about 6.
const OPENS_MESSAGE: f32 = 3.0;
const TAKES_VALUES: f32 = 6.0;
const NAMED_IN_MESSAGE: f32 = 5.0;
const LOGGERS_FILE: f32 = 20.0;
const LOGGERS_LINE: f32 = 5.0;

/// A value of the message, with the placeholder or the expression that it came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Filling {
    /// In the document.
    pub span: Span,
    pub value: String,
}

struct Fit {
    spot: Spot,
    alignment: Alignment,
}

/// The search for one message.
struct Hunt<'a> {
    seeker: &'a Seeker<'a>,
    line: Line<'a>,
    origin: Option<&'a Frame>,
    clues: Clues,
    read: Vec<FileRef>,
    /// Best first.
    fits: Vec<Fit>,
    budget: u32,
}

impl Seeker<'_> {
    pub(super) fn find_messages(&self, messages: &[Message]) -> Result<Answer, Damage> {
        let (mut front, mut back, mut links, mut lines) = (Vec::new(), Vec::new(), 0, 0);
        let mut is_final = false;
        for message in messages {
            let (found, is_beyond_doubt) = self.find_links(message)?;
            is_final |= is_beyond_doubt;
            links += found.len();
            lines += usize::from(!found.is_empty());
            for mut places in found {
                let least = TIE_SHARE * total(&places[0].signals);
                let is_tied = |spot: &&Spot| total(&spot.signals) >= least;
                let tied = places.iter().take(TIES_IN_FRONT).filter(is_tied).count();
                back.extend(places.drain(tied..));
                front.extend(places);
            }
        }
        front.extend(back);
        let mut seen = foldhash::HashSet::default();
        front.retain(|spot| seen.insert((spot.file.shelf, spot.file.file, spot.offset)));
        let reading = match (messages.len(), links) {
            (1, 0) => "read as a message, but no string here prints it".into(),
            (1, 1) => "read as a message".into(),
            (1, _) => format!("read as a message of {links} links"),
            (all, _) => format!("read as {all} messages, {lines} found"),
        };
        Ok(Answer {
            is_final,
            ..self.answer_with(front, reading)
        })
    }

    /// The places of each link, the most specific link first, and whether the text can be nothing else.
    fn find_links(&self, message: &Message) -> Result<(Vec<Vec<Spot>>, bool), Damage> {
        let mut line = Line::new(&message.text);
        if !self.paste.is_certain && self.is_one_name(&line)? {
            return Ok(Default::default());
        }
        let clues = self.gather(&line.clues, |mention| {
            (mention.standing(|context| context == Context::String)).is_some()
        })?;
        line.weigh(&clues);
        let mut hunt = Hunt {
            seeker: self,
            line,
            origin: message.origin.as_ref(),
            clues,
            read: Vec::new(),
            fits: Vec::new(),
            budget: BUDGET_WORDS,
        };
        hunt.run();
        let is_beyond_doubt = hunt.is_beyond_doubt();
        Ok((hunt.into_links(), is_beyond_doubt))
    }

    /// Whether the words spell an identifier, which is then what was asked for.
    fn is_one_name(&self, line: &Line) -> Result<bool, Damage> {
        if !line.tokens.iter().all(|token| token.is_word) {
            return Ok(false);
        }
        let wanted = key(line.text.replace(' ', "").as_bytes());
        let mut is_known = false;
        for shelf in &self.corpus.shelves {
            let probe = crate::index::Probe::Key(&wanted);
            shelf.segment.scan(probe, self.cancel, &mut |word, _| {
                is_known |= key(word) == wanted;
                Ok(())
            })?;
        }
        Ok(is_known)
    }
}

impl Hunt<'_> {
    /// Looks for the format of whatever is still unexplained, until nothing is or none is found.
    fn run(&mut self) {
        if let Some(path) = self.origin.and_then(|origin| origin.path.as_deref()) {
            let files = self.seeker.files_named(path);
            self.read(files, &[], 0);
        }
        let mut open = vec![true; self.line.tokens.len()];
        for round in 0..MAX_LINKS {
            let is_pair = |&at: &usize| open[at] && self.line.runs_on(at) && open[at + 1];
            let pairs = Vec::from_iter((0..open.len()).filter(is_pair));
            if round > 0 && !pairs.iter().any(|&at| self.line.prose_in(at..at + 2) == 2) {
                return;
            }
            self.look_for_link(&open, &pairs);
            if round == 0 {
                self.sweep(&pairs);
            }
            let best = self.best_within(&open);
            match best.filter(|best| round > 0 || self.is_credible(best)) {
                Some(best) => best
                    .alignment
                    .tokens
                    .iter()
                    .for_each(|&at| open[at] = false),
                None => return,
            }
        }
    }

    /// `pairs` are the open tokens that another open word follows.
    fn look_for_link(&mut self, open: &[bool], pairs: &[usize]) {
        let wanted = self.clues_of((0..open.len()).filter(|&at| open[at]));
        let count = BATCHES.iter().sum();
        let mut leads = (self.seeker).leads(&self.clues, wanted, self.clues.all(), count);
        leads.retain(|lead| !self.read.contains(&lead.file));
        let phrases = Vec::from_iter(pairs.iter().map(|&at| self.line.phrase(at)));
        for (turn, size) in BATCHES.into_iter().enumerate() {
            let mut least_phrases = usize::from(turn > 0 && !phrases.is_empty());
            if let Some(best) = self.best_within(open).filter(|_| turn > 0) {
                if turn > 1 && self.is_convincing(best) {
                    return;
                }
                // Only a file with as much of the message can do as well.
                let own = &best.alignment.tokens;
                let least = 0.9
                    * self
                        .clues
                        .weight(wanted & self.clues_of(own.iter().copied()));
                leads.retain(|lead| self.clues.weight(lead.held) >= least);
                let is_own = |&&at: &&usize| own.contains(&at) && own.contains(&(at + 1));
                // A line break in the source may part one pair.
                least_phrases = least_phrases.max(pairs.iter().filter(is_own).count().max(1) - 1);
            }
            let files = self.seeker.next_batch(&mut leads, size, &mut self.budget);
            self.read(files, &phrases, least_phrases);
        }
    }

    /// The last resort, where the likeliest files did not convince: all that have every word of prose.
    fn sweep(&mut self, pairs: &[usize]) {
        let is_settled = |hunt: &Hunt| {
            hunt.fits
                .first()
                .is_some_and(|best| hunt.is_convincing(best))
        };
        let line = &self.line;
        let pairs = pairs.iter().filter(|&&at| line.prose_in(at..at + 2) == 2);
        let phrases = Vec::from_iter(pairs.map(|&at| line.phrase(at)));
        if phrases.is_empty() || is_settled(self) {
            return;
        }
        let is_wording = |&at: &usize| line.tokens[at].is_prose && !line.tokens[at].is_level;
        let wanted = self.clues_of((0..line.tokens.len()).filter(is_wording));
        let mut leads = self.seeker.leads(&self.clues, wanted, 0, SWEPT_FILES);
        leads.retain(|lead| lead.held == wanted && !self.read.contains(&lead.file));
        let mut budget = SWEPT_WORDS;
        while !is_settled(self) {
            let files = self
                .seeker
                .next_batch(&mut leads, SWEPT_AT_A_TIME, &mut budget);
            if files.is_empty() {
                return;
            }
            self.read(files, &phrases, phrases.len());
        }
    }

    /// Searching for phrases is far cheaper than finding a file's strings.
    fn read(&mut self, files: Vec<FileRef>, phrases: &[Finder], least_phrases: usize) {
        let fits_in = |&file: &FileRef| {
            let has_phrases = |document: &Arc<Document>| {
                let found = phrases
                    .iter()
                    .filter(|phrase| phrase.find(&document.text).is_some());
                found.take(least_phrases).count() == least_phrases
            };
            let (mut fits, mut is_read) = (Vec::new(), false);
            for document in self.seeker.open(file).filter(has_phrases) {
                is_read = true;
                let all = alignments(&document, &self.line).into_iter();
                fits.extend(all.map(|alignment| self.fit(file, &document, alignment)));
            }
            (is_read.then_some(file), fits)
        };
        let found: Vec<_> = files.par_iter().with_max_len(1).map(fits_in).collect();
        for (file, fits) in found {
            self.read.extend(file);
            self.fits.extend(fits);
        }
        self.fits
            .sort_by(|a, b| self.seeker.compare(&a.spot, &b.spot));
    }

    fn fit(&self, file: FileRef, document: &Arc<Document>, alignment: Alignment) -> Fit {
        let (marks, line) = (&alignment.marks, &self.line);
        let offset = marks[0].start;
        let lines = document.line_of(offset)..=document.line_of(marks[marks.len() - 1].start);
        let mut signals = Vec::new();
        signals.add("wording", alignment.found);
        signals.add("differences", -alignment.cost);
        let before = &line.tokens[..alignment.tokens[0]];
        let opens = before.iter().all(|token| !token.is_prose || token.is_level);
        signals.add("opens the message", OPENS_MESSAGE * f32::from(opens));
        let takes_values = alignment.is_whole && !alignment.fillings.is_empty();
        signals.add("takes its values", TAKES_VALUES * f32::from(takes_values));
        let others = (0..line.tokens.len()).filter(|at| !alignment.tokens.contains(at));
        let is_named = self.clues.naming(file) & self.clues_of(others) != 0;
        signals.add(
            "named in the message",
            NAMED_IN_MESSAGE * f32::from(is_named),
        );
        if let Some(Frame {
            path: Some(path),
            line,
            ..
        }) = self.origin
            && file_name(path.as_bytes()) == file_name(self.seeker.corpus.file(file).path)
        {
            let distance = line.map_or(usize::MAX, |line| line.abs_diff(*lines.start()));
            let nearness = LOGGERS_LINE / (1.0 + distance as f32 / 20.0);
            signals.add("logger's file", LOGGERS_FILE + nearness);
        }
        self.seeker.weigh_file(file, &mut signals);
        let spot = Spot {
            file,
            document: document.clone(),
            lines,
            offset,
            marks: marks.clone(),
            kind: MatchKind::Message,
            note: note(document, &alignment.fillings),
            signals,
        };
        Fit { spot, alignment }
    }

    fn clues_of(&self, tokens: impl Iterator<Item = usize>) -> ClueSet {
        tokens.fold(0, |set, at| set | self.line.tokens[at].clue)
    }

    fn best_within(&self, open: &[bool]) -> Option<&Fit> {
        self.fits
            .iter()
            .find(|fit| self.open_share(fit, open) > 0.7)
    }

    fn open_share(&self, fit: &Fit, open: &[bool]) -> f32 {
        let points = |at: &usize| self.line.tokens[*at].points;
        let tokens = fit.alignment.tokens.iter();
        let within: f32 = tokens.clone().filter(|&&at| open[at]).map(points).sum();
        within / tokens.map(points).sum::<f32>()
    }

    /// Whether no other format is likely to explain the same stretch better.
    fn is_convincing(&self, fit: &Fit) -> bool {
        let (alignment, file) = (&fit.alignment, self.seeker.corpus.file(fit.spot.file));
        let is_source =
            !file.traits.has(crate::walk::Traits::TEST) && !file.language.is_prose_or_data();
        is_source
            && alignment.is_whole
            && alignment.has_clean_edges
            && (alignment.swallowed == 0 || alignment.words >= 6)
    }

    /// Whether text that may be a query is rather this message.
    fn is_credible(&self, Fit { alignment, .. }: &Fit) -> bool {
        let is_clear = alignment.has_clean_edges
            && alignment.words >= 2
            && alignment.words + 1 >= alignment.swallowed
            && (alignment.is_whole || alignment.words >= 4);
        self.seeker.paste.is_certain || is_clear || (alignment.is_whole && alignment.words >= 5)
    }

    /// Whether a search for the same words, which is slow for so many, could add only noise.
    fn is_beyond_doubt(&self) -> bool {
        let has_values = self.line.tokens.iter().any(|token| !token.is_prose);
        self.fits.first().is_some_and(|best| {
            let Alignment {
                is_whole, words, ..
            } = best.alignment;
            self.is_credible(best) && is_whole && words >= if has_values { 4 } else { 6 }
        })
    }

    fn into_links(mut self) -> Vec<Vec<Spot>> {
        if !self.fits.first().is_some_and(|best| self.is_credible(best)) {
            return Vec::new();
        }
        let mut open = vec![true; self.line.tokens.len()];
        let mut links: Vec<(Vec<bool>, Vec<Spot>)> = Vec::new();
        for fit in std::mem::take(&mut self.fits) {
            let alignment = &fit.alignment;
            let is_sound = alignment.is_whole && alignment.has_clean_edges && alignment.words >= 2;
            let mut rivalled = links
                .iter_mut()
                .filter(|(own, _)| self.open_share(&fit, own) > 0.5);
            if let Some((_, places)) = rivalled.next() {
                let is_close = total(&fit.spot.signals) >= RIVAL_SHARE * total(&places[0].signals);
                if is_close && places.len() < MAX_PLACES_OF_A_LINK {
                    places.push(fit.spot);
                }
            } else if links.is_empty()
                || (self.open_share(&fit, &open) > 0.7 && (is_sound || alignment.words >= 4))
            {
                let mut own = vec![false; open.len()];
                for &at in &alignment.tokens {
                    (open[at], own[at]) = (false, true);
                }
                links.push((own, vec![fit.spot]));
            }
        }
        links.into_iter().map(|(_, places)| places).collect()
    }
}

/// Every format of the document that has much in common with the message.
fn alignments(document: &Document, line: &Line) -> Vec<Alignment> {
    let (source, mut found) = (&document.text[..], Vec::new());
    let has_a_word = |literal: &[u8]| {
        let mut has = false;
        for_each_word(literal, |word| {
            has |= line.places.contains_key(&literal[word])
        });
        has
    };
    chain::for_each(document, has_a_word, |chain| {
        template::for_each(source, chain, |parts| {
            let words = parts.iter().filter(|part| part.kind == PartKind::Word);
            let is_known = |part: &&Part| line.places.contains_key(&source[part.span.clone()]);
            let (known, all) = (words.clone().filter(is_known).count(), words.count());
            if known > 0 && (2 * known >= all || known >= 4) {
                found.extend(align(source, parts, line).filter(|found| is_telling(found, line)));
            }
        });
    });
    found
}

/// One word says something only if the rest of the message is its values.
fn is_telling(alignment: &Alignment, line: &Line) -> bool {
    let is_alone = || {
        let is_own = |&at: &usize| line.tokens[at].is_word && !line.tokens[at].is_level;
        alignment.is_whole && !alignment.fillings.is_empty() && alignment.tokens.iter().any(is_own)
    };
    alignment.cost < 0.6 * alignment.found
        && (alignment.words >= 2 || (alignment.words == 1 && is_alone()))
}

fn note(document: &Document, fillings: &[Filling]) -> Option<String> {
    let describe = |Filling { span, value }: &Filling| {
        let placeholder = document.text[span.clone()].to_str_lossy();
        let words = Vec::from_iter(placeholder.split_whitespace());
        format!("{} = {value}", words.join(" "))
    };
    let described = Vec::from_iter(fillings.iter().map(describe));
    (!described.is_empty()).then(|| described.join(" · "))
}

pub fn marks(messages: &[Message], document: &Document, offset: usize) -> Option<Marks> {
    let lines = messages.iter().map(|message| Line::new(&message.text));
    let all = lines.flat_map(|line| alignments(document, &line));
    let here = all.filter(|alignment| alignment.marks[0].start == offset);
    let best = here.reduce(|a, b| {
        if b.found - b.cost > a.found - a.cost {
            b
        } else {
            a
        }
    })?;
    Some(Marks {
        matches: best.marks,
        fillings: best.fillings,
    })
}
