//! Reading the file for the preview.

use std::iter;
use std::sync::Arc;

use crate::engine::{Location, Place, Preview};
use crate::git::Hunk;
use crate::query::Query;
use crate::text::Cancelled;
use crate::tui::generation::Generation;
use crate::tui::request::{Job, Policy, Request, Worker};
use crate::tui::state::State;
use crate::tui::update::Update;

#[derive(Clone)]
pub struct ReadPreview {
    pub location: Location,
    /// The generation of the search that gave the location.
    pub search: Generation,
    /// Of a very large file, the window with this offset is read.
    pub offset: u64,
    pub query: Arc<Query>,
    pub compared: Option<Compared>,
}

/// The other version of a file under review.
#[derive(Clone)]
pub struct Compared {
    pub other: Option<Place>,
    pub hunks: Vec<Hunk>,
    pub is_old: bool,
}

impl State {
    pub fn compared(&self, location: &Location) -> Option<Compared> {
        let (file, is_old) = self.review.as_ref()?.file_at(&location.place.absolute)?;
        let other = if is_old { &file.new } else { &file.old };
        Some(Compared {
            other: other.clone(),
            hunks: file.hunks.clone(),
            is_old,
        })
    }
}

impl Job for ReadPreview {
    type Answer = Result<Preview, String>;
    const POLICY: Policy = Policy::Awaited;

    fn run(self, worker: &mut Worker<Self>) -> Result<Self::Answer, Cancelled> {
        // An earlier query has nothing to do with a diff.
        let query = if self.compared.is_some() {
            Arc::default()
        } else {
            self.query
        };
        let preview = worker
            .engine
            .preview(&self.location.place, self.offset, &query);
        let preview = preview.and_then(|mut preview| {
            if let Some(Compared {
                other,
                hunks,
                is_old,
            }) = &self.compared
            {
                preview.comparison = Some(Arc::new(worker.engine.comparison(
                    &preview.document,
                    other.as_ref(),
                    hunks,
                    *is_old,
                )?));
            }
            Ok(preview)
        });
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
            let shown = update
                .state
                .previewed()
                .map(|location| &location.place.absolute);
            if let Some((_, line)) = update
                .state
                .git
                .asked_line
                .as_ref()
                .filter(|(view, _)| Some(view) == shown)
            {
                // Just its sign, so that the line keeps its colour.
                let start = preview.document.span_of(*line).start;
                preview.matches = iter::once(start..start + 1).collect();
            }
        }
        let rows = update.state.detail_rows();
        update.state.preview_pane.show(preview, rows);
    }
}
