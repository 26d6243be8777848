//! Reading the file for the preview.

use std::sync::Arc;

use crate::engine::{Location, Preview};
use crate::query::Query;
use crate::text::Cancelled;
use crate::tui::request::Generation;
use crate::tui::request::{Job, Policy, Request, Worker};
use crate::tui::state::State;
use crate::tui::update::Update;

#[derive(Clone)]
pub struct ReadPreview {
    pub location: Location,
    /// That of the search that gave the location.
    pub search: Generation,
    /// Of a very large file, the window with this offset is read.
    pub offset: u64,
    pub query: Arc<Query>,
}

impl Job for ReadPreview {
    type Answer = Result<Preview, String>;
    const POLICY: Policy = Policy::Awaited;

    fn run(self, worker: &mut Worker<Self>) -> Result<Self::Answer, Cancelled> {
        let preview = worker
            .engine
            .preview(&self.location.place, self.offset, &self.query);
        if let Ok(preview) = &preview {
            // Both are lazy, and must not be left for the thread that draws.
            preview.document.markup();
            preview.document.lines();
        }
        Ok(preview.map_err(|error| error.to_string()))
    }

    fn request(state: &mut State) -> Option<&mut Request<Self>> {
        Some(&mut state.preview_pane.request)
    }

    fn take(update: &mut Update, mut preview: Self::Answer) {
        if let Ok(preview) = &mut preview {
            update.mark_sites(preview);
        }
        let rows = update.state.detail_rows();
        update.state.preview_pane.show(preview, rows);
    }
}
