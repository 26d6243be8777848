//! Asking servers. The files of each one's latest answer are searched along with the local ones, so
//! a search never waits for a server, and merging is nothing but ranking.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::root::unsearched_cache;
use super::{Diagnostic, Engine, Options};
use crate::corpus::{Corpus, Origin, RootSource};
use crate::index::{Index, Snapshot};
use crate::query::{Expr, Query};
use crate::remote::{Address, BadSetting, Copies, Plan, Response, Server};
use crate::text::Cancel;
use crate::walk::Tree;

/// A server's order is not forage's, so it is asked for more files than there will be results.
const FILES_PER_HIT: usize = 2;
const MIN_FILES: usize = 40;
const MAX_FILES: usize = 1000;

/// A server ranks the files for a question less well than those for a name.
const MIN_FILES_FOR_QUESTION: usize = 100;

/// A server is asked again for this many times the files if too few of them turn out to match.
const GROWTH: usize = 4;

pub(super) struct Remote {
    server: Server,
    latest: Mutex<Vec<FetchedRepository>>,
}

/// The files that a server sent of one repository, indexed in memory.
#[derive(Clone)]
pub(super) struct FetchedRepository {
    name: Arc<str>,
    url: String,
    tree: Tree,
    pub snapshot: Arc<Snapshot>,
}

/// How far one server has got with a query.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerAnswer {
    /// Its position among [`Engine::servers`].
    pub server: usize,
    pub is_final: bool,
    /// Whether it may have files that match and were not fetched.
    pub has_more: bool,
    pub diagnostic: Option<Diagnostic>,
}

/// Requests under way. Dropping it abandons them.
pub struct ServerRequest {
    cancel: Cancel,
    threads: Vec<JoinHandle<()>>,
}

impl ServerRequest {
    /// Takes no longer than the servers' timeout.
    pub fn wait(mut self) {
        for thread in self.threads.drain(..) {
            thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        }
    }
}

impl Drop for ServerRequest {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

impl Engine {
    /// Adds the Zoekt servers at these URLs, and connects to none yet.
    pub fn with_servers(
        mut self,
        urls: &[String],
        options: &Options,
    ) -> Result<Engine, BadSetting> {
        if urls.is_empty() {
            return Ok(self);
        }
        let cache = unsearched_cache(options.cache.as_deref(), &self.roots);
        let copies = Arc::new(Copies::in_cache(&cache.ok_or(BadSetting::NoCache)?));
        for url in urls {
            let address = Address::parse(url)?;
            if self
                .remotes
                .iter()
                .all(|remote| remote.server.address != address)
            {
                self.remotes.push(Remote {
                    server: Server::new(address, copies.clone(), urls.len() - 1)?,
                    latest: Mutex::default(),
                });
            }
        }
        self.copies = Some(copies.folder.clone());
        Ok(self)
    }

    pub fn servers(&self) -> Vec<String> {
        let addresses = self.remotes.iter().map(|remote| &remote.server.address);
        addresses.map(|address| address.name.clone()).collect()
    }

    /// After `delay`, asks all the servers at once for enough files to give `hits` results. Searches
    /// that start after a call of `on_answer` take in that answer's files.
    pub fn ask_servers(
        self: &Arc<Self>,
        query: &Arc<Query>,
        hits: usize,
        delay: Duration,
        on_answer: impl Fn(ServerAnswer) + Clone + Send + 'static,
    ) -> ServerRequest {
        let cancel = Cancel::default();
        let start = |server| {
            let engine = self.clone();
            let query = query.clone();
            let cancel = cancel.clone();
            let on_answer = on_answer.clone();
            thread::spawn(move || {
                thread::sleep(delay);
                if !cancel.is_cancelled() {
                    engine.ask(server, &query, hits, &cancel, &on_answer);
                }
            })
        };
        ServerRequest {
            threads: (0..self.remotes.len()).map(start).collect(),
            cancel,
        }
    }

    pub(super) fn remote_repositories(&self) -> Vec<FetchedRepository> {
        let remotes = self.remotes.iter();
        remotes
            .flat_map(|remote| remote.latest.lock().clone())
            .collect()
    }

    fn ask(
        &self,
        position: usize,
        query: &Query,
        hits: usize,
        cancel: &Cancel,
        on_answer: &dyn Fn(ServerAnswer),
    ) {
        let remote = &self.remotes[position];
        let Server {
            address, timeout, ..
        } = &remote.server;
        let problem = |what: &dyn Display| Diagnostic::Problem(format!("{} {what}", address.name));
        let publish = |files: &[FetchedRepository], is_final, has_more, diagnostic| {
            // Under the lock, or an abandoned answer could replace that of a later query.
            let mut latest = remote.latest.lock();
            if !cancel.is_cancelled() {
                *latest = files.into();
                drop(latest);
                on_answer(ServerAnswer {
                    server: position,
                    is_final,
                    has_more,
                    diagnostic,
                });
            }
        };
        if query.needs_git() {
            let left_out = format!(
                "{} is left out, since a server has no history",
                address.name
            );
            return publish(&[], true, false, Some(Diagnostic::Warning(left_out)));
        }
        let plan = match Plan::of(query) {
            Ok(plan) => plan,
            Err(reason) => {
                return publish(&[], true, false, Some(Diagnostic::Problem(reason.into())));
            }
        };
        let deadline = Instant::now() + *timeout;
        let fewest = if query.question.is_some() {
            MIN_FILES_FOR_QUESTION
        } else {
            MIN_FILES
        };
        let mut count = hits.saturating_mul(FILES_PER_HIT).clamp(fewest, MAX_FILES);
        let mut files = Vec::new();
        let mut fetched = 0;
        loop {
            let response = remote.server.response(&plan, count, deadline, cancel);
            // A second round that fails may have less than the first.
            if response.file_count() >= fetched {
                files = remote.index(&response, cancel);
                fetched = response.file_count();
            }
            let enough = if response.is_fallback { 1 } else { hits };
            let is_short = response.has_more && self.count_matching(query, &files, cancel) < enough;
            if is_short && count < MAX_FILES {
                publish(&files, false, true, None);
                count = MAX_FILES.min(count * GROWTH);
                continue;
            }
            let diagnostic = match response.failure {
                Some(failure) => Some(problem(&failure)),
                None if is_short => Some(problem(&format_args!(
                    "has more files than the {fetched} that were checked; narrow the query"
                ))),
                None => plan
                    .caveat
                    .filter(|_| fetched == 0)
                    .map(Diagnostic::Reading),
            };
            return publish(&files, true, response.has_more, diagnostic);
        }
    }

    fn count_matching(&self, query: &Query, files: &[FetchedRepository], cancel: &Cancel) -> usize {
        let corpus = Corpus::new(files.iter().map(FetchedRepository::source).collect());
        let mut query = query.clone();
        // A file need not have every word of a question, but must pass its phrases and filters.
        if let Some(question) = query.question.take() {
            if question.required.is_empty() {
                return usize::MAX;
            }
            query.expr = Some(Expr::And(question.required.clone()));
            query.paste = None;
        }
        let counts = self.count_in(&corpus, &query, &Default::default(), cancel, &mut |_| {});
        counts.map_or(0, |counts| counts.files)
    }
}

impl Remote {
    fn index(&self, response: &Response, cancel: &Cancel) -> Vec<FetchedRepository> {
        let repository = |(name, paths): (&String, &BTreeSet<String>)| {
            let tree = Tree::of_folder(self.server.folder_of(name));
            let paths = paths.iter().map(String::as_bytes);
            FetchedRepository {
                name: name.as_str().into(),
                url: format!("{}/{name}", self.server.address.url),
                snapshot: Index::of_files(tree.clone(), paths, cancel).snapshot(),
                tree,
            }
        };
        response.files.iter().map(repository).collect()
    }
}

impl FetchedRepository {
    pub fn source(&self) -> RootSource {
        let name = self.name.clone();
        let folder = self.tree.folder.clone();
        RootSource {
            origin: Origin::new(name, self.url.clone().into(), folder, false),
            tree: self.tree.clone(),
            snapshot: self.snapshot.clone(),
            scope: Vec::new(),
            kinds: Default::default(),
        }
    }
}
