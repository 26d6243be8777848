//! Explaining the cursor's line, and the name under it.

use std::sync::Arc;

use crate::engine::Place;
use crate::engine::navigation::Subject;
use crate::syntax::Document;
use crate::text::Cancelled;
use crate::tui::request::{Job, Policy, Request, Worker};
use crate::tui::state::{Finding, LineInsight, State};

#[derive(Clone)]
pub struct Explain {
    pub place: Place,
    pub document: Arc<Document>,
    pub line: usize,
}

/// Finds the signature of a name.
#[derive(Clone)]
pub struct Describe {
    pub document: Arc<Document>,
    pub subject: Subject,
}

impl Job for Explain {
    type Answer = LineInsight;
    const POLICY: Policy = Policy::Insight;

    fn run(self, worker: &mut Worker<Self>) -> Result<Self::Answer, Cancelled> {
        let Explain {
            place,
            document,
            line,
        } = self;
        let explanation =
            worker
                .engine
                .explainer()
                .explain(&place.absolute, &document, line, worker.cancel)?;
        Ok(LineInsight::new(
            place,
            document.language,
            line,
            explanation,
        ))
    }

    fn request(state: &mut State) -> Option<&mut Request<Self>> {
        Some(&mut state.insight.line)
    }
}

impl Job for Describe {
    type Answer = Vec<Finding>;
    const POLICY: Policy = Policy::Insight;

    fn run(self, worker: &mut Worker<Self>) -> Result<Self::Answer, Cancelled> {
        // Whatever keeps a name from being described is reported by a jump from it.
        let signature = worker
            .engine
            .for_glances()
            .signature(&self.subject, worker.cancel)
            .ok()
            .flatten();
        Ok(signature
            .map(|signature| Finding::of_signature(&signature, &self.subject))
            .unwrap_or_default())
    }

    fn request(state: &mut State) -> Option<&mut Request<Self>> {
        Some(&mut state.insight.signature)
    }
}
