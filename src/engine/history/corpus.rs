//! The corpus of a query that asks git: the branch's commits, or the files with the changed ones marked.

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use indicatif::HumanCount;

use crate::corpus::{CommitSource, Corpus};
use crate::engine::root::Root;
use crate::engine::{Diagnostic, Engine};
use crate::git;
use crate::history::{Base, Commits, Error, Reading, RootCommits};
use crate::query::Query;
use crate::system::NameRules;
use crate::text::{Cancel, Cancelled, visible};

/// All that a corpus was made from.
#[derive(Clone, Default)]
pub(super) struct Inputs {
    /// Stands for the files as they are. It is kept so that no other takes its address.
    files: Option<Arc<Corpus>>,
    bases: Vec<Option<Base>>,
    commits: Vec<Arc<Commits>>,
}

impl Inputs {
    fn is_same_as(&self, other: &Inputs) -> bool {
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
        let (mut inputs, mut sources, mut notes) =
            (Inputs::default(), Vec::new(), Notes::default());
        let listener = self.history.listener.lock().clone();
        for root in self.roots.iter().filter(|_| query.searches_history()) {
            let found = self
                .history()
                .commits(&root.absolute, listener.as_ref(), cancel);
            if let Some(RootCommits {
                commits,
                scope,
                copies,
            }) = notes.take(found)
            {
                notes.describe(&commits, &root.name);
                sources.push(CommitSource {
                    origin: root.origin(),
                    packs: commits.packs.clone(),
                    scope,
                    copies: copies.into(),
                });
                inputs.commits.push(commits);
            }
        }
        if query.has_changed_filter() {
            inputs.files = Some(self.corpus());
            let base = |root: &Root| notes.take(self.history().base(&root.absolute, cancel));
            inputs.bases = self.roots.iter().map(base).collect();
        }
        cancel.check()?;
        let latest = self.history.latest.lock().clone();
        if let Some((_, corpus)) = latest.filter(|(known, _)| known.is_same_as(&inputs)) {
            return Ok((corpus, notes.finish()));
        }
        let mut corpus = match query.searches_history() {
            true => Corpus::of_commits(sources, &self.kinds),
            false => Corpus::new(self.roots.iter().map(|it| it.source(&self.kinds)).collect()),
        };
        let failures = notes.failures.len();
        if query.has_changed_filter() {
            let changed = self.changed_paths(&inputs.bases, &mut notes, cancel);
            corpus.mark_changed(|origin, path| {
                (changed.get(&origin.absolute))
                    .is_some_and(|paths| paths.contains(&*NameRules::NATIVE.key(path)))
            });
        }
        cancel.check()?;
        let corpus = Arc::new(corpus);
        if notes.failures.len() == failures {
            *self.history.latest.lock() = Some((inputs, corpus.clone()));
        }
        Ok((corpus, notes.finish()))
    }

    /// For each root, the keys of the paths that the corpus knows its changed files by.
    fn changed_paths(
        &self,
        bases: &[Option<Base>],
        notes: &mut Notes,
        cancel: &Cancel,
    ) -> HashMap<PathBuf, HashSet<Vec<u8>>> {
        let of_root = |(root, base): (&Root, &Option<Base>)| {
            let files = self
                .history()
                .changed_files(&root.absolute, base.as_ref()?, cancel);
            let top = root.absolute.ancestors().nth(root.is_file.into())?;
            let below =
                |file: PathBuf| Some(NameRules::NATIVE.path_key(file.strip_prefix(top).ok()?));
            let paths = notes.take(files)?.into_iter().filter_map(below).collect();
            Some((root.absolute.clone(), paths))
        };
        self.roots.iter().zip(bases).filter_map(of_root).collect()
    }
}

/// How asking git went, over all the roots.
#[derive(Default)]
struct Notes {
    has_answer: bool,
    failures: Vec<Error>,
    diagnostics: Vec<Diagnostic>,
}

impl Notes {
    fn take<T>(&mut self, result: Result<T, Error>) -> Option<T> {
        self.has_answer |= result.is_ok();
        result.map_err(|error| self.failures.push(error)).ok()
    }

    fn describe(&mut self, commits: &Commits, root: &str) {
        let Reading {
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
            self.failures
                .push(Error::NoAnswer("history is of folders, and not of servers"));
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
