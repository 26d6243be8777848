//! Answers pasted text, before or in place of the query that the same text spells.

use super::search::Search;
use super::{AbsentFrame, Engine};
use crate::index::Damage;
use crate::query::Query;
use crate::query::paste::Paste;
use crate::search::Corpus;
use crate::search::paste::{Answer, Seeker};
use crate::text::Cancel;

/// How far a search has come with its paste.
#[derive(Default)]
pub(super) struct Pasted {
    /// Until it has been answered.
    pub waiting: Option<Query>,
    pub absent: Vec<AbsentFrame>,
}

impl Pasted {
    pub fn of(query: &Query) -> Pasted {
        Pasted {
            waiting: query.paste.is_some().then(|| query.clone()),
            ..Pasted::default()
        }
    }
}

impl Search {
    /// The frames of a pasted trace that are not in the roots.
    pub fn absent_frames(&self) -> &[AbsentFrame] {
        &self.pasted.absent
    }
}

impl Engine {
    /// Empty for a query that is no paste. Meaningless once cancelled.
    pub(super) fn answer_paste(
        &self,
        query: &Query,
        corpus: &Corpus,
        cancel: &Cancel,
    ) -> Result<Answer, Damage> {
        let seeker = |paste| Seeker {
            paste,
            corpus,
            documents: &self.documents,
            cancel,
        };
        let whole;
        let mut paste = query.paste.as_deref();
        if paste.is_some_and(|paste| seeker(paste).has_false_filter()) {
            whole = Paste::of_whole(&query.text);
            paste = whole.as_ref();
        }
        paste.map_or(Ok(Answer::default()), |paste| seeker(paste).answer())
    }
}
