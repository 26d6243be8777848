//! What the searches for frames, code, messages and routes have in common.

use std::cmp::Ordering;

use crate::corpus::{File, FileRef};
use crate::index::OccurrenceKind;
use crate::query::paste::Paste;
use crate::query::{Expr, Filter};
use crate::search::collect::{AbsentFrame, Offer};
use crate::search::context::Context;
use crate::search::hit::{Hit, MatchKind};
use crate::search::retrieve::rare_terms::{Candidate, RareTerms, Wanted};
use crate::search::score::priors;
use crate::search::snippet::{MAX_PASSAGE_LINES, Snippet, SnippetBounds};
use crate::text::Span;

pub struct PasteSearch<'a> {
    pub paste: &'a Paste,
    pub context: &'a Context<'a>,
}

#[derive(Default)]
pub struct PasteAnswer {
    /// In the order in which they are shown.
    pub found: Vec<PasteMatch>,
    pub offer: Offer,
    pub absent: Vec<AbsentFrame>,
    /// Whether it has found only a lesser part of the text.
    pub is_weak: bool,
}

/// A place that the text may have come from. The snippet has just the lines that match, so far.
pub struct PasteMatch {
    pub file: FileRef,
    pub snippet: Snippet,
}

impl PasteAnswer {
    pub fn new(found: Vec<PasteMatch>, description: String) -> PasteAnswer {
        let offer = Offer {
            description,
            ..Offer::default()
        };
        PasteAnswer {
            found,
            offer,
            ..PasteAnswer::default()
        }
    }
}

impl PasteSearch<'_> {
    /// Whether a `file:` keeps nothing at all, which shows it to be part of the message.
    pub fn has_false_filter(&self) -> bool {
        let corpus = self.context.corpus;
        self.paste.filters.iter().any(|filter| {
            matches!(filter, Expr::Filter(Filter::File(_)))
                && !corpus
                    .files()
                    .any(|at| corpus.file(at).passes_clause(filter))
        })
    }

    pub fn admits(&self, file: &File) -> bool {
        self.paste
            .filters
            .iter()
            .all(|filter| file.passes_clause(filter))
    }

    pub fn candidates(&self, terms: &RareTerms, wanted: Wanted) -> Vec<Candidate> {
        terms.candidates(self.context.corpus, |file| self.admits(file), wanted)
    }

    pub fn add_priors(&self, PasteMatch { file, snippet }: &mut PasteMatch) {
        priors::for_paste(
            &self.context.corpus.file(*file),
            snippet.score(),
            &mut snippet.signals,
        );
    }

    /// The better first, and ties by place.
    pub fn compare(&self, a: &PasteMatch, b: &PasteMatch) -> Ordering {
        let by_score = b.snippet.score().total_cmp(&a.snippet.score());
        let by_file = by_score.then_with(|| self.context.corpus.order(a.file, b.file));
        by_file.then(a.snippet.lines.start().cmp(b.snippet.lines.start()))
    }

    pub fn hit(&self, PasteMatch { file, mut snippet }: PasteMatch) -> Hit {
        let file = self.context.corpus.file(file);
        let document = &snippet.document;
        let (line, last) = snippet.lines.into_inner();
        let defined = document.markup().definition_at(snippet.offset);
        snippet.defines = defined.map(|found| found.kind);
        snippet.lines = if last > line && snippet.kind != MatchKind::Message {
            line..=last.min(line + MAX_PASSAGE_LINES - 1)
        } else {
            let occurrence = snippet
                .defines
                .map_or(OccurrenceKind::Use, OccurrenceKind::Defined);
            SnippetBounds::new(document, file.path).around(line, occurrence, std::iter::once(last))
        };
        snippet.into_hit(&file)
    }
}

/// The marks of a match that is one span, which may be empty.
pub fn marks_of(span: Span) -> Vec<Span> {
    if span.is_empty() {
        Vec::new()
    } else {
        vec![span]
    }
}
