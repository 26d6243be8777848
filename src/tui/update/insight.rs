//! Keeping what is known of the cursor's line, and of the name under it, up to date.

use std::sync::Arc;

use super::Update;
use crate::tui::jobs::{Describe, Explain};
use crate::tui::layout::Focus;

impl Update<'_> {
    pub fn request_explanation(&mut self) {
        let state = &*self.state;
        let pane = &state.preview_pane;
        let Some((location, preview)) = pane.location().zip(pane.preview()) else {
            return;
        };
        // While its entries are looked through, the pane stays on the line that they are about.
        let origin = state
            .modes
            .origin()
            .filter(|_| state.focus() == Focus::Insight);
        let line = origin.unwrap_or(pane.position).cursor.line;
        // A held key would otherwise cancel the parse of a large file over and over.
        let request = &state.insight.line;
        let is_covered = request.job().is_some_and(|job| {
            Arc::ptr_eq(&job.document, &preview.document)
                && (job.line == line || request.is_pending())
        });
        if !is_covered && !pane.is_loading() {
            self.start(Explain {
                place: location.place.clone(),
                document: preview.document.clone(),
                line,
            });
        }
    }

    pub fn request_signature(&mut self) {
        let state = &mut *self.state;
        let pane = &state.preview_pane;
        let is_still = !pane.is_loading() && state.focus() != Focus::Insight;
        let Some(document) = pane
            .preview()
            .filter(|_| is_still)
            .map(|preview| preview.document.clone())
        else {
            return;
        };
        let is_chosen = !state.results.listing.is_of_files() || state.is_reading();
        let subject = pane
            .name()
            .filter(|_| is_chosen)
            .and_then(|_| pane.subject());
        let request = &mut state.insight.signature;
        let Some(subject) = subject else {
            *request = Default::default();
            return;
        };
        match request
            .job()
            .filter(|job| Arc::ptr_eq(&job.document, &document))
        {
            Some(job) if job.subject == subject || request.is_pending() => return,
            Some(_) => {}
            None => request.answer = None,
        }
        self.start(Describe { document, subject });
    }
}
