//! Answers a question or a report. No word is required: passages are ordered by their postings, and
//! only those about to be shown are read.

use std::collections::VecDeque;
use std::sync::Arc;

use rayon::prelude::*;

use super::{Progress, Strategy};
use crate::corpus::Corpus;
use crate::index::{Corruption, NameHash, OccurrenceKind};
use crate::query::Question;
use crate::search::collect::Collector;
use crate::search::context::{Context, Interrupt, OpenFile};
use crate::search::hit::{Hit, Location, MatchKind, Signal};
use crate::search::plan::stem::{self, StemFinder};
use crate::search::retrieve::{Lookups, SHORTLIST_LENGTH, Shortlisted, look_up, shortlist};
use crate::search::score::question::{QuestionScorer, Wording};
use crate::search::snippet::{Snippet, SnippetBounds};
use crate::search::verify::large_file;
use crate::sort::MergeSort;
use crate::syntax::Document;
use crate::text::{Span, counted, merged};
use crate::walk::FileFlags;

/// So many passages compete by their wording.
const BATCH: usize = 24;

/// So many are lexed and served in one step.
const SERVED_AT_A_TIME: usize = 10;

/// Of a longer passage, the start stands for the whole.
const MAX_READ_BYTES: usize = 32 << 10;

/// The lines that match lie within about this many bytes.
const MATCHES_BYTES: usize = 300;

/// They are shown if they add this share of the question to what the heading has.
const MIN_ADDED_SHARE: f32 = 0.15;

/// Further from the top, they are shown apart from the heading.
const MAX_JOINED_LINES: usize = 20;

pub struct QuestionSearch {
    question: Arc<Question>,
    requested: FileFlags,
    /// Whether nothing else is worth trying once it has answered.
    is_final: bool,
    state: Option<State>,
}

struct State {
    lookups: Lookups,
    finder: StemFinder,
    wording: Wording,
    /// Each is the best first.
    unread: VecDeque<Shortlisted>,
    unserved: VecDeque<Read>,
}

/// A passage whose text has been scored.
struct Read {
    shortlisted: Shortlisted,
    document: Arc<Document>,
    span: Span,
    name: NameHash,
    /// The question's terms in it.
    found: Vec<(Span, usize)>,
    /// Where the question stands as it was typed.
    verbatim: Option<usize>,
    signals: Vec<Signal>,
}

impl Strategy for QuestionSearch {
    /// The choice of passages, or the reading of a batch, or the serving of a few.
    fn step(
        &mut self,
        context: &Context,
        collector: &mut Collector,
    ) -> Result<Progress, Interrupt> {
        let Some(state) = &mut self.state else {
            self.state = Some(self.start(context, collector)?);
            return Ok(Progress::More);
        };
        let scorer = state
            .lookups
            .scorer(context.corpus, &self.question, self.requested);
        if state.unserved.is_empty() {
            let batch: Vec<_> = state.unread.iter().take(BATCH).collect();
            let read = context.read_each(
                &batch,
                |found| found.file,
                |found, open| state.read(&scorer, context.corpus, found, open).transpose(),
            )?;
            let mut read = read.into_iter().collect::<Result<Vec<_>, _>>()?;
            read.merge_sort_by(|a, b| b.score().total_cmp(&a.score()));
            collector.files_read += batch.len();
            state.unread.drain(..batch.len());
            state.unserved = read.into();
        }
        let count = state.unserved.len().min(SERVED_AT_A_TIME);
        let next = state.unserved.par_iter().take(count).with_max_len(1);
        let hit = |read: &Read| read.hit(&scorer, context.corpus, &self.question, &state.lookups);
        collector.serve_in_order(next.map(hit).collect::<Vec<_>>().into_iter(), "read late");
        state.unserved.drain(..count);
        Ok(match state.unread.is_empty() && state.unserved.is_empty() {
            false => Progress::More,
            true if self.is_final && !collector.hits().is_empty() => Progress::Final,
            true => Progress::Done,
        })
    }
}

impl QuestionSearch {
    /// `requested` are the kinds of file that it names.
    pub fn new(question: Arc<Question>, requested: FileFlags, is_final: bool) -> QuestionSearch {
        QuestionSearch {
            question,
            requested,
            is_final,
            state: None,
        }
    }

    fn start(&self, context: &Context, collector: &mut Collector) -> Result<State, Interrupt> {
        let Context { corpus, cancel, .. } = *context;
        let lookups = look_up(corpus, &self.question, self.requested, cancel)?;
        let scorer = lookups.scorer(corpus, &self.question, self.requested);
        let (best, all) = shortlist(corpus, &scorer, cancel)?;
        let files = best
            .iter()
            .flat_map(|found| found.copies.iter().chain([&found.file]));
        let files: foldhash::HashSet<_> = files.collect();
        let mut description = String::from(match self.question.is_report() {
            true => "read as a report",
            false => "read as a question",
        });
        let is_known =
            |term: usize| lookups.forms[term].is_empty() || lookups.frequencies[term].files > 0;
        let unknown = self.question.missing(is_known);
        let is_cut = lookups.is_cut || all > SHORTLIST_LENGTH;
        if is_cut {
            description += &format!(": the best {}", counted(best.len(), "passage"));
        } else if all == 0 && !unknown.is_empty() {
            description += &format!(", but no file has: {}", unknown.join(", "));
        }
        let is_partial = is_cut || (all == 0 && !unknown.is_empty());
        if all > 0 || is_partial {
            let files = files.into_iter().map(|&file| corpus.file(file).absolute());
            collector.read_as_question(description, is_partial, files.collect(), self.is_final);
        }
        Ok(State {
            finder: StemFinder::new(&lookups.forms),
            wording: Wording::of(&self.question),
            unread: best.into(),
            unserved: VecDeque::new(),
            lookups,
        })
    }
}

impl State {
    /// `None` if the file no longer reaches that far.
    fn read(
        &self,
        scorer: &QuestionScorer,
        corpus: &Corpus,
        shortlisted: &Shortlisted,
        open: &OpenFile,
    ) -> Result<Option<Read>, Corruption> {
        let Shortlisted {
            file,
            passage,
            importers,
            order,
            ..
        } = *shortlisted;
        let passages = corpus.passages(file)?;
        let start = u64::from(passages.record(passage).start);
        let next = passages
            .records
            .get((passage + 1 - passages.first) as usize);
        let length = next.map_or(MAX_READ_BYTES, |next| {
            next.start.saturating_sub(start as u32) as usize
        });
        let in_whole =
            || (open.windows()).find(|window| start < window.offset + window.own.end as u64);
        let Some(document) = large_file::stretch_at(open, start).or_else(in_whole) else {
            return Ok(None);
        };
        let start = start.saturating_sub(document.offset) as usize;
        let span = start..document.own.end.min(start + length.min(MAX_READ_BYTES));
        let found = self.finder.find(&document.text, span.clone());
        let mut explanation = scorer.explain(file, passage, importers, order)?;
        let name = passages.record(passage).name;
        scorer.weigh_abbreviations(name, &document.text[span.clone()], &mut explanation);
        let verbatim = scorer.weigh_wording(
            &self.wording,
            &document.text[span.clone()],
            start,
            &found,
            &mut explanation,
        );
        Ok(Some(Read {
            shortlisted: shortlisted.clone(),
            signals: explanation.signals(),
            document,
            span,
            name,
            found,
            verbatim,
        }))
    }
}

impl Read {
    fn score(&self) -> f32 {
        self.signals.iter().map(|signal| signal.points).sum()
    }

    fn hit(
        &self,
        scorer: &QuestionScorer,
        corpus: &Corpus,
        question: &Question,
        lookups: &Lookups,
    ) -> Hit {
        let at = self.shortlisted.file;
        let file = corpus.file(at);
        let (snippet, heading) = self.snippet(scorer, file.path);
        let mut hit = match heading {
            Some(heading) => snippet.into_hit_below(heading, &file),
            None => snippet.into_hit(&file),
        };
        hit.missing =
            question.missing(|term| lookups.forms[term].is_empty() || scorer.holds(at, term));
        let copy = |&copy| Location {
            place: corpus.file(copy).place(),
            ..hit.location.clone()
        };
        hit.copies = self.shortlisted.copies.iter().map(copy).collect();
        hit
    }

    /// The definition's top and the lines that match. If they lie far apart, the top is one line to go above.
    fn snippet(&self, scorer: &QuestionScorer, path: &[u8]) -> (Snippet, Option<usize>) {
        let document = &self.document;
        let bounds = SnippetBounds::new(document, path);
        let definitions = &document.markup().definitions;
        let definition = definitions
            [definitions.partition_point(|found| found.name.start < self.span.start)..]
            .iter()
            .take_while(|found| found.name.start < self.span.end)
            .find(|found| NameHash::of(&document.text[found.name.clone()]) == self.name);
        let around = |focus: &Span| {
            let last = document.line_of(focus.end);
            bounds.around(
                document.line_of(focus.start),
                OccurrenceKind::Use,
                [last].into_iter(),
            )
        };
        let first_text = self.span.end - document.text[self.span.clone()].trim_ascii_start().len();
        let focus = match (self.verbatim, self.found.is_empty()) {
            (Some(at), _) => at..at,
            (None, true) => first_text..first_text,
            (None, false) => scorer.densest(&self.found, MATCHES_BYTES).1,
        };
        let mut snippet = Snippet {
            document: document.clone(),
            lines: around(&focus),
            offset: focus.start,
            marks: merged(self.found.iter().map(|(span, _)| span.clone()).collect()),
            kind: self
                .verbatim
                .map_or(MatchKind::Question, |_| MatchKind::Exact),
            defines: None,
            note: None,
            signals: self.signals.clone(),
        };
        let Some(definition) = definition else {
            return (snippet, None);
        };
        let name_line = document.line_of(definition.name.start);
        let top = bounds.around(
            name_line,
            OccurrenceKind::Defined(definition.kind),
            std::iter::empty(),
        );
        let (in_top, below): (Vec<_>, Vec<_>) = self
            .found
            .iter()
            .cloned()
            .partition(|(span, _)| top.contains(&document.line_of(span.start)));
        let new: Vec<_> = below
            .into_iter()
            .filter(|(_, term)| in_top.iter().all(|(_, shown)| shown != term))
            .collect();
        let (share, added) = scorer.densest(&new, MATCHES_BYTES);
        let matched = match self.verbatim {
            Some(_) => Some(focus),
            None => Some(added).filter(|_| share >= MIN_ADDED_SHARE),
        };
        let first = matched
            .as_ref()
            .map_or(name_line, |span| document.line_of(span.start))
            .min(*top.start());
        let last = matched
            .as_ref()
            .map_or(name_line, |span| document.line_of(span.end))
            .max(*top.end());
        if let Some(matched) =
            matched.filter(|_| last - first >= MAX_JOINED_LINES.max(top.clone().count()))
        {
            snippet.lines = around(&matched);
            snippet.offset = matched.start;
            let heading = Some(name_line).filter(|line| line < snippet.lines.start());
            return (snippet, heading);
        }
        snippet.lines = first..=last;
        if self.verbatim.is_none() {
            snippet.offset = definition.name.start;
            snippet.defines = Some(definition.kind);
        }
        (snippet, None)
    }
}

/// What a reader of the document should see marked: each form of the question's words.
pub fn marks(question: &Question, document: &Document) -> Vec<Span> {
    let mut forms = stem::forms(question);
    // All the words of a report would mark most of the file.
    for (term, forms) in question.terms.iter().zip(&mut forms) {
        forms.retain(|_| term.mentions.title > 0.0);
    }
    let found = StemFinder::new(&forms).find(&document.text, 0..document.text.len());
    merged(found.into_iter().map(|(span, _)| span).collect())
}
