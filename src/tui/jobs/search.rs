//! Filling the list for a query.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use foldhash::HashSet;

use super::{Page, Progress, lists};
use crate::engine::{self, Place, ServerAnswer};
use crate::query::Query;
use crate::text::Cancelled;
use crate::tui::generation::Generation;
use crate::tui::layout::ListLayout;
use crate::tui::listing::Listing;
use crate::tui::request::{Job, Policy, Request, Worker};
use crate::tui::state::State;
use crate::tui::update::Update;

/// Servers are asked only once typing has paused for this long.
const PAUSE: Duration = Duration::from_millis(250);

#[derive(Clone)]
pub struct Search {
    /// A job of the same generation as the last continues its search.
    pub generation: Generation,
    pub query: Arc<Query>,
    pub listing: Listing,
    pub unfolded: HashSet<PathBuf>,
    pub near: Option<Place>,
    /// At least this many hits are wanted, and enough to fill a pane of this shape.
    pub count: usize,
    pub shape: ListLayout,
}

/// Asks for enough files to give this many results.
#[derive(Clone)]
pub struct AskServers {
    pub query: Arc<Query>,
    pub hits: usize,
}

impl Job for Search {
    type Answer = Option<Page>;
    const POLICY: Policy = Policy::Search;

    fn run(self, worker: &mut Worker<Self>) -> Result<Self::Answer, Cancelled> {
        let Worker { engine, cancel, .. } = &*worker;
        if self.query.needs_git() {
            for root in engine.roots() {
                worker.tools.refs.cover(&root.absolute, cancel);
            }
        }
        let rows = self.shape.rows;
        let mut page = match self.listing {
            Listing::Passages => {
                self.find_passages(worker);
                return Ok(None);
            }
            Listing::Lines => {
                let report = |page| (worker.report)(Some(page));
                return lists::lines(engine, &self.query, self.count, rows, cancel, &report)
                    .map(Some);
            }
            Listing::Files => lists::files(engine, &self.query, self.count.max(2 * rows), cancel)?,
            Listing::Folders | Listing::Overview => {
                lists::folders(engine, &self.query, self.listing, &self.unfolded, cancel)
            }
            Listing::Sites(_) => return Ok(None),
        };
        page.diagnostics
            .extend(engine.history_notes(&self.query, cancel)?);
        Ok(Some(page))
    }

    fn request(state: &mut State) -> Option<&mut Request<Self>> {
        Some(&mut state.search.request)
    }

    fn take(update: &mut Update, page: Self::Answer) {
        if let Some(page) = page {
            update.show_page(page);
        }
    }
}

impl Search {
    fn find_passages(self, worker: &mut Worker<Self>) {
        let mut search = match worker
            .tools
            .search
            .take_if(|(last, _)| *last == self.generation)
        {
            Some((_, search)) => search,
            None => worker.engine.search(&self.query, self.near.as_ref()),
        };
        let report = |search: &engine::Search, progress| {
            (worker.report)(Some(Page::of_search(search, progress)))
        };
        while !search.is_exhausted() {
            let found = search.hits().len();
            let wanted = self.count.max(found + self.shape.shortfall(search.hits()));
            let mut partial = |search: &engine::Search| report(search, Progress::Searching);
            if wanted <= found || search.advance(wanted, worker.cancel, &mut partial).is_err() {
                break;
            }
        }
        report(
            &search,
            if search.is_exhausted() {
                Progress::Exhausted
            } else {
                Progress::Paused
            },
        );
        // The earlier search is freed only now, when nobody is waiting.
        worker.tools.search = Some((self.generation, search));
    }
}

impl Job for AskServers {
    type Answer = Option<ServerAnswer>;
    const POLICY: Policy = Policy::Awaited;

    fn run(self, worker: &mut Worker<Self>) -> Result<Self::Answer, Cancelled> {
        let report = worker.report.clone();
        let ask = || {
            worker
                .engine
                .ask_servers(&self.query, self.hits, PAUSE, move |answer| {
                    report(Some(answer))
                })
        };
        worker.tools.server_request = (!self.query.is_empty()).then(ask);
        Ok(None)
    }

    fn request(state: &mut State) -> Option<&mut Request<Self>> {
        Some(&mut state.servers.request)
    }

    fn take(update: &mut Update, answer: Self::Answer) {
        if let Some(answer) = answer {
            update.take_answer(answer);
        }
    }
}
