//! The matches that `in:loop` and `in:cond` could not judge.

use std::collections::BTreeSet;

use parking_lot::Mutex;

use crate::syntax::{Document, flow};
use crate::text::Cancel;

/// The kinds of file that they were in.
#[derive(Default)]
pub struct Unjudged(Mutex<BTreeSet<String>>);

impl Unjudged {
    /// For a text that has a match. Prose and data really have no loops or conditions.
    pub fn check(&self, document: &Document, cancel: &Cancel) {
        let language = document.language;
        let kind = match flow::is_known(document, cancel) {
            _ if language.is_prose_or_data() || cancel.is_cancelled() => return,
            Some(true) => return,
            Some(false) => format!("very large {} files", language.name()),
            None => language.name().into(),
        };
        self.0.lock().insert(kind);
    }

    pub fn summary(&self) -> Option<String> {
        let kinds = self.0.lock().iter().cloned().collect::<Vec<_>>().join(", ");
        (!kinds.is_empty())
            .then(|| format!("in:loop and in:cond can't judge the matches in {kinds}"))
    }
}
