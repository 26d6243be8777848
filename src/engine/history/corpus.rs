//! The corpus of a query that asks git: the branch's commits, or the files with the changed ones marked.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use foldhash::{HashMap, HashSet};
use indicatif::HumanCount;

use super::ONLY_SERVERS;
use crate::corpus::{CommitSource, Corpus, Origin};
use crate::engine::root::Root;
use crate::engine::{Diagnostic, Engine};
use crate::git;
use crate::history::{Base, Commits, Error, IndexingProgress, RootCommits};
use crate::query::Query;
use crate::system::NameRules;
use crate::text::{Cancel, Cancelled, visible};

/// Finding the repositories within a root lists all of its folders, which is too slow for each key.
const INTERACTIVE_RESCAN: Duration = Duration::from_secs(10);

/// All that a corpus was made from.
#[derive(Clone, Default)]
pub(super) struct CorpusInputs {
    /// Compared by address, and held so that no later corpus can have the same one.
    files: Option<Arc<Corpus>>,
    bases: Vec<Option<Base>>,
    commits: Vec<Arc<Commits>>,
}

impl CorpusInputs {
    fn is_same_as(&self, other: &CorpusInputs) -> bool {
        self.files.as_ref().map(Arc::as_ptr) == other.files.as_ref().map(Arc::as_ptr)
            && self.bases == other.bases
            && (self.commits.iter().map(Arc::as_ptr)).eq(other.commits.iter().map(Arc::as_ptr))
    }
}

impl Engine {
    /// What the query is to search, and what the reader should know of that.
    pub(in crate::engine) fn corpus_for(
        &self,
        query: &Query,
        cancel: &Cancel,
    ) -> Result<(Arc<Corpus>, Vec<Diagnostic>), Cancelled> {
        if !query.needs_git() {
            return Ok((self.corpus(), Vec::new()));
        }
        let mut inputs = CorpusInputs::default();
        let mut sources = Vec::new();
        let mut report = GitReport::default();
        let listener = self.history.listener.lock().clone();
        let folders = self.history_folders(
            listener
                .as_ref()
                .is_some_and(|listener| listener.is_interactive),
        );
        for (root, folder) in folders.iter().filter(|_| query.searches_history()) {
            let found = self.history().commits(folder, listener.as_ref(), cancel);
            // A repository in the root that has no commits yet takes nothing from the answer.
            if *folder != root.absolute && matches!(found, Err(Error::Git(git::Error::NoCommits))) {
                continue;
            }
            if let Some(RootCommits {
                commits,
                scope,
                copies,
            }) = report.take(found)
            {
                report.describe(&commits, &root.name);
                sources.push(CommitSource {
                    origin: root.origin_at(folder),
                    packs: commits.packs.clone(),
                    scope,
                    copies: copies.into(),
                });
                inputs.commits.push(commits);
            }
        }
        if query.has_changed_filter() {
            inputs.files = Some(self.corpus());
            let base = |(_, folder): &(_, PathBuf)| {
                // A submodule is compared with what the repository around it records.
                let is_submodule = folder.join(".git").is_file()
                    && !self.roots.iter().any(|root| root.absolute == *folder);
                report
                    .take(self.history().base(folder, cancel))
                    .filter(|_| !is_submodule)
            };
            inputs.bases = folders.iter().map(base).collect();
            let caveat = inputs.bases.iter().flatten().find_map(Base::caveat);
            report
                .diagnostics
                .extend(caveat.map(|caveat| Diagnostic::Warning(caveat.into())));
        }
        cancel.check()?;
        let latest = self.history.latest.lock().clone();
        if let Some((_, corpus)) = latest.filter(|(known, _)| known.is_same_as(&inputs)) {
            return Ok((corpus, report.finish()));
        }
        let mut corpus = match query.searches_history() {
            true => Corpus::of_commits(sources, &self.kinds),
            false => Corpus::new(
                self.roots
                    .iter()
                    .map(|root| root.source(&self.kinds))
                    .collect(),
            ),
        };
        let failures = report.failures.len();
        if query.has_changed_filter() {
            let changed = self.changed_paths(&folders, &inputs.bases, &mut report, cancel);
            corpus.mark_changed(|origin, path| {
                (changed.get(&origin.absolute))
                    .is_some_and(|paths| paths.contains(&*NameRules::NATIVE.key(path)))
            });
        }
        cancel.check()?;
        let corpus = Arc::new(corpus);
        if report.failures.len() == failures {
            *self.history.latest.lock() = Some((inputs, corpus.clone()));
        }
        Ok((corpus, report.finish()))
    }

    /// Each root's own folder, and then the tops of the repositories within it.
    fn history_folders(&self, is_interactive: bool) -> Vec<(&Root, PathBuf)> {
        let mut known = self.history.inner.lock();
        known.take_if(|(when, _)| !is_interactive || when.elapsed() > INTERACTIVE_RESCAN);
        let (_, inner) = known.get_or_insert_with(|| {
            let within = |root: &Root| root.scope().inner_repositories();
            (Instant::now(), self.roots.iter().map(within).collect())
        });
        let of_roots = self
            .roots
            .iter()
            .zip(inner.iter())
            .flat_map(|(root, inner)| {
                let is_root = |top: &&PathBuf| self.roots.iter().any(|root| root.absolute == **top);
                let inner = inner.iter().filter(move |top| !is_root(top));
                [&root.absolute]
                    .into_iter()
                    .chain(inner)
                    .map(move |folder| (root, folder.clone()))
            });
        of_roots.collect()
    }

    /// For each root, the keys of the paths that the corpus knows its changed files by.
    fn changed_paths(
        &self,
        folders: &[(&Root, PathBuf)],
        bases: &[Option<Base>],
        report: &mut GitReport,
        cancel: &Cancel,
    ) -> HashMap<PathBuf, HashSet<Vec<u8>>> {
        let mut changed: HashMap<_, HashSet<_>> = HashMap::default();
        for ((root, folder), base) in folders.iter().zip(bases) {
            let files = base
                .as_ref()
                .map(|base| self.history().changed_files(folder, base, cancel));
            let top = root
                .absolute
                .ancestors()
                .nth(root.is_file.into())
                .unwrap_or(&root.absolute);
            let below =
                |file: PathBuf| Some(NameRules::NATIVE.path_key(file.strip_prefix(top).ok()?));
            let files = files
                .and_then(|files| report.take(files))
                .into_iter()
                .flatten();
            changed
                .entry(root.absolute.clone())
                .or_default()
                .extend(files.filter_map(below));
        }
        changed
    }
}

impl Root {
    /// Of the root itself, or of a repository within it.
    fn origin_at(&self, folder: &Path) -> Origin {
        match folder.strip_prefix(&self.absolute) {
            Ok(below) if folder != self.absolute => Origin::new(
                self.name.clone(),
                self.typed.join(below),
                folder.into(),
                false,
            ),
            _ => self.origin(),
        }
    }
}

/// How asking git went, over all the roots.
#[derive(Default)]
struct GitReport {
    has_answer: bool,
    failures: Vec<Error>,
    diagnostics: Vec<Diagnostic>,
}

impl GitReport {
    fn take<T>(&mut self, result: Result<T, Error>) -> Option<T> {
        self.has_answer |= result.is_ok();
        result.map_err(|error| self.failures.push(error)).ok()
    }

    fn describe(&mut self, commits: &Commits, root: &str) {
        let IndexingProgress {
            done,
            total,
            has_ended,
            ..
        } = commits.reading;
        let [done, total] = [done, total].map(|count| HumanCount(count as u64));
        let root = visible(root.as_bytes());
        self.diagnostics.extend(match &commits.failure {
            Some(failure) => Some(Diagnostic::Problem(format!(
                "{failure} ({done} of {total} commits were searched)"
            ))),
            None if !has_ended => Some(Diagnostic::Warning("newest commits only, so far".into())),
            None => commits.is_shallow.then(|| {
                Diagnostic::Warning(format!(
                    "{root} is a shallow clone: older commits are missing"
                ))
            }),
        });
    }

    fn finish(mut self) -> Vec<Diagnostic> {
        if !self.has_answer && self.failures.is_empty() {
            self.failures.push(Error::NoAnswer(ONLY_SERVERS));
        }
        self.failures.dedup();
        let failures = self.failures.into_iter().map(|failure| match failure {
            // Roots of both kinds are often searched together.
            Error::Git(git::Error::NoRepository(_)) if self.has_answer => {
                Diagnostic::Warning(failure.to_string())
            }
            _ => Diagnostic::Problem(failure.to_string()),
        });
        failures.chain(self.diagnostics).collect()
    }
}
