//! Where each term matches in one document.

use std::sync::Arc;

use crate::index::OccurrenceKind;
use crate::search::plan::{BestMatch, MatchQuality, Plan, TermId};
use crate::syntax::{Cursor, Document};
use crate::text::Span;

/// One match.
#[derive(Clone, Debug)]
pub struct Match {
    pub span: Span,
    pub line: usize,
    pub quality: MatchQuality,
    pub occurrence: OccurrenceKind,
}

pub struct FileMatches {
    pub document: Arc<Document>,
    /// For each term, in the order of the text.
    pub by_term: Vec<Vec<Match>>,
    /// What a lookup says of its matches, by their offsets.
    pub notes: Vec<(usize, String)>,
    /// The stretch in which it has every match. Past it, each term has only its best one.
    pub complete: Span,
    /// The spans of each `in:` that takes a parse, with whether it is wanted. Found on first use.
    pub(super) zones: Option<Vec<(Vec<Span>, bool)>>,
    pub(super) cursor: Cursor,
}

impl Match {
    pub fn best_match(&self) -> BestMatch {
        BestMatch::once(self.quality, self.occurrence)
    }
}

impl FileMatches {
    pub fn blank(plan: &Plan, document: Arc<Document>, within: Span) -> FileMatches {
        FileMatches {
            complete: within,
            zones: None,
            cursor: Cursor::default(),
            document,
            by_term: vec![Vec::new(); plan.terms.len()],
            notes: Vec::new(),
        }
    }

    /// Whether it has every match of its file.
    pub fn is_whole_file(&self) -> bool {
        self.document.offset == 0 && self.complete.end > self.document.text.len()
    }

    /// The matches of the terms that are not negated.
    pub fn wanted<'a>(&'a self, plan: &'a Plan) -> impl Iterator<Item = (TermId, &'a [Match])> {
        let all = self.by_term.iter().map(Vec::as_slice).enumerate();
        all.filter(|(id, _)| plan.terms[*id].is_wanted)
    }

    /// A term's best match, with a count of those of its tier.
    pub fn best_match(&self, term: TermId) -> Option<BestMatch> {
        let all_best = self.by_term[term].iter().map(Match::best_match);
        let best = all_best.clone().max_by_key(BestMatch::order_key)?;
        let count = all_best
            .filter(|seen| seen.quality.tier.ranks_as() == best.quality.tier.ranks_as())
            .count();
        Some(BestMatch {
            count: count.min(u8::MAX.into()) as u8,
            ..best
        })
    }
}
