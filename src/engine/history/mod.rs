//! What git knows of the roots.

mod corpus;
mod definition;
mod impact;
mod review;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use parking_lot::Mutex;

use super::root::{Root, unsearched_cache};
use super::{Diagnostic, Engine, Inclusion, Options};
use crate::config::{self, Config};
use crate::corpus::Corpus;
use crate::git;
use crate::history::{Listener, Template};
use crate::query::Query;
use crate::text::{Cancel, Cancelled};
use corpus::CorpusInputs;

pub use crate::history::{
    Blame, Blamed, Change, ChangeKind, ChangedFile, Comparison, Destination, Error, Fold, History,
    IndexingProgress, LineChange, Link, Review, Revision, Version,
};
pub use impact::{Impact, Reached};

/// Why an engine with no local root has no history.
const ONLY_SERVERS: &str = "history is of folders, and not of servers";

/// The engine's side of history.
pub(super) struct HistoryState {
    history: History,
    /// As it was typed after `--rev`.
    revision: Option<String>,
    listener: Mutex<Option<Listener>>,
    /// The repositories within each root, and when they were looked for.
    inner: Mutex<Option<(Instant, Vec<Vec<PathBuf>>)>>,
    latest: Mutex<Option<(CorpusInputs, Arc<Corpus>)>>,
}

/// The last change to a line, and its address on the web.
#[derive(Default)]
pub struct LineHistory {
    /// The inner `None` is a line that is not committed.
    pub blamed: Option<Option<Blamed>>,
    pub link: Option<Link>,
    /// Why there is no blame, unless it is that there is no git or no repository.
    pub problem: Option<String>,
}

impl HistoryState {
    /// One for other roots, with the same template for links and the same base.
    pub fn for_roots(self, cache: Option<&Path>, roots: &[Root]) -> HistoryState {
        let mut state = HistoryState::new(cache, roots);
        state.history.link = self.history.link;
        state.history.base = self.history.base;
        state
    }

    pub fn new(cache: Option<&Path>, roots: &[Root]) -> HistoryState {
        HistoryState {
            history: History::new(
                unsearched_cache(cache, roots),
                roots.iter().map(|root| root.absolute.clone()).collect(),
                roots.first().map(Root::inclusion).unwrap_or_default(),
            ),
            inner: Mutex::default(),
            revision: None,
            listener: Mutex::default(),
            latest: Mutex::default(),
        }
    }
}

impl Engine {
    pub fn history(&self) -> &History {
        &self.history.history
    }

    pub fn revision(&self) -> Option<&str> {
        self.history.revision.as_deref()
    }

    /// Takes the configuration's template for links.
    pub fn with_links(mut self, config: &Config) -> Result<Engine, config::Error> {
        if let Some(text) = &config.settings.link {
            let template = Template::parse(text.get_ref());
            self.history.history.link =
                Some(template.map_err(|why| config.mistake(text.span(), why))?);
        }
        Ok(self)
    }

    /// Replaces each root by its copy at a commit, under the same names.
    pub fn at_revision(mut self, revision: &str, options: &Options) -> anyhow::Result<Engine> {
        for root in &mut self.roots {
            let copy = (self.history.history).tree_at(&root.absolute, revision, &Cancel::default());
            let copy = copy.map_err(|error| match error {
                Error::NoAnswer(why) => anyhow::anyhow!("{}: {why}", root.name),
                error => error.into(),
            })?;
            // The copy has only what the root's own rules admit.
            let mut old = Root::open(&copy, options.cache.as_deref(), &Inclusion::everything())?;
            old.name = root.name.clone();
            old.typed = root.typed.clone();
            old.original = Some(root.absolute.clone());
            *root = old;
        }
        self.history.revision = Some(revision.into());
        Ok(self)
    }

    /// Has `tell` called while commits are read. An interactive search does not wait for them all.
    pub fn follow_history(
        &self,
        is_interactive: bool,
        tell: impl Fn(IndexingProgress) + Send + Sync + 'static,
    ) {
        *self.history.listener.lock() = Some(Listener {
            is_interactive,
            tell: Arc::new(tell),
        });
    }

    /// One for each of a file's lines.
    pub fn line_histories(
        &self,
        file: &Path,
        lines: &[usize],
        cancel: &Cancel,
    ) -> Result<Vec<LineHistory>, Cancelled> {
        use git::Error::{NoCommits, NoRepository, NotInstalled};
        let blame = self.history().blame(file, lines, cancel);
        let runs: Vec<_> = lines.iter().map(|&line| line..=line).collect();
        let links =
            (blame.as_ref().ok()).and_then(|_| self.history().links(file, &runs, cancel).ok());
        let mut links = links.into_iter().flatten();
        let problem = match &blame {
            Ok(_) | Err(Error::Git(NotInstalled | NoRepository(_) | NoCommits)) => None,
            Err(error) => Some(error.to_string()),
        };
        let all: Vec<_> = lines
            .iter()
            .map(|&line| LineHistory {
                blamed: blame.as_ref().ok().map(|blame| blame.at(line).cloned()),
                link: links.next().and_then(Result::ok),
                problem: problem.clone(),
            })
            .collect();
        cancel.check().map(|()| all)
    }

    /// What the reader should know of git's part in a query, for the lists that have no search.
    pub fn history_notes(
        &self,
        query: &Query,
        cancel: &Cancel,
    ) -> Result<Vec<Diagnostic>, Cancelled> {
        Ok(self.corpus_for(query, cancel)?.1)
    }

    /// The query that finds where this one's name was removed, if there is a history to search.
    pub fn removal_search(&self, query: &Query) -> Option<String> {
        let has_history = |root: &Root| self.history().may_know(&root.absolute);
        query
            .removal()
            .filter(|_| self.roots.iter().any(has_history))
    }
}
