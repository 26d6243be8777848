//! Filling the list for a query.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use foldhash::HashSet;

use super::lists;
use crate::engine::{self, Answer, Diagnostic, Place, ReadAs};
use crate::query::Query;
use crate::text::Cancelled;
use crate::tui::layout::ListLayout;
use crate::tui::request::Generation;
use crate::tui::request::{Job, Policy, Request, Worker};
use crate::tui::state::{Item, Listing, State, Total};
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

/// All the rows of a search so far.
#[derive(Default)]
pub struct Page {
    pub items: Arc<Vec<Item>>,
    /// For the lists that count for themselves.
    pub total: Option<Total>,
    pub diagnostics: Vec<Diagnostic>,
    pub read_as: ReadAs,
    pub progress: Progress,
    pub files_read: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Progress {
    /// A worker is still on it.
    Searching,
    /// The first page is final, and the worker is adding to its end.
    Growing,
    /// As many as were asked for; there may be more.
    Paused,
    #[default]
    Exhausted,
}

impl Page {
    pub fn new(items: Arc<Vec<Item>>, progress: Progress) -> Page {
        Page {
            items,
            progress,
            ..Page::default()
        }
    }

    fn of_search(search: &engine::Search, progress: Progress) -> Page {
        Page {
            diagnostics: search.diagnostics(),
            read_as: search.read_as().clone(),
            files_read: search.files_read(),
            ..Page::new(Item::passages(search.hits().iter().cloned()), progress)
        }
    }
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
        let mut page = match self.listing {
            Listing::Passages => {
                self.find_passages(worker);
                return Ok(None);
            }
            Listing::Lines => {
                return lists::lines(engine, &self, cancel, &|page| (worker.report)(Some(page)))
                    .map(Some);
            }
            Listing::Files => lists::files(engine, &self, cancel)?,
            Listing::Folders | Listing::Overview => lists::folders(engine, &self, cancel),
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
    type Answer = Option<Answer>;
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
