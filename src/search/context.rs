//! What every stage of one search shares, and the one way in which they read files.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use rayon::prelude::*;

use crate::corpus::{Corpus, File, FileRef};
use crate::files::{Files, Windows};
use crate::index::{Corruption, PassageRecord};
use crate::syntax::Document;
use crate::text::{Cancel, Cancelled};

/// Why a step of a search has no result.
#[derive(Debug, thiserror::Error)]
pub enum Interrupt {
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
    #[error(transparent)]
    Corrupt(#[from] Corruption),
}

/// The files that may match and could not be read, each once, with what the system said.
#[derive(Default)]
pub struct Unreadable(Mutex<BTreeMap<PathBuf, String>>);

#[derive(Clone, Copy)]
pub struct Context<'a> {
    pub corpus: &'a Corpus,
    pub files: &'a Files,
    pub unreadable: &'a Unreadable,
    pub cancel: &'a Cancel,
}

/// One file, while [`Context::read_each`] works on it.
pub struct OpenFile<'a> {
    pub at: FileRef,
    pub file: File<'a>,
    context: Context<'a>,
    failure: OnceCell<io::Error>,
}

impl Unreadable {
    pub fn count(&self) -> usize {
        self.0.lock().len()
    }

    /// One line for them all, if there are any.
    pub fn summary(&self) -> Option<String> {
        let all = self.0.lock();
        let (path, reason) = all.first_key_value()?;
        let others = match all.len() - 1 {
            0 => String::new(),
            others => format!(", and {others} more"),
        };
        Some(format!(
            "could not read {} ({reason}){others}",
            path.display()
        ))
    }
}

impl Context<'_> {
    /// Does `work` on each item's file, on all cores, and keeps the order. What it made of a file
    /// that failed is dropped, and the file is recorded as unreadable.
    pub fn read_each<I: Sync, T: Send>(
        &self,
        items: &[I],
        file_of: impl Fn(&I) -> FileRef + Sync,
        work: impl Fn(&I, &OpenFile) -> Option<T> + Sync,
    ) -> Result<Vec<T>, Cancelled> {
        let read = |item| self.read(file_of(item), |open| work(item, open)).flatten();
        let results = items.par_iter().with_max_len(1).filter_map(read).collect();
        self.cancel.check().map(|()| results)
    }

    /// [`Context::read_each`] for one file, on this thread. `None` also once cancelled.
    pub fn read<T>(&self, at: FileRef, work: impl FnOnce(&OpenFile) -> T) -> Option<T> {
        self.cancel.check().ok()?;
        let open = OpenFile {
            at,
            file: self.corpus.file(at),
            context: *self,
            failure: OnceCell::new(),
        };
        let result = work(&open);
        let Some(failure) = open.failure.get() else {
            return Some(result);
        };
        // A file that has gone since it was indexed, or is no file any more, really has no match.
        let is_gone = matches!(
            failure.kind(),
            ErrorKind::NotFound | ErrorKind::NotADirectory | ErrorKind::InvalidInput
        );
        if !is_gone {
            let mut unreadable = self.unreadable.0.lock();
            unreadable.insert(open.file.place().shown, failure.to_string());
        }
        None
    }
}

impl OpenFile<'_> {
    pub fn windows(&self) -> impl Iterator<Item = Arc<Document>> {
        self.until_failure(Files::open)
    }

    /// Its passages, if it is large, and is as it was indexed.
    pub fn passages_if_large(&self) -> Option<&[PassageRecord]> {
        let corpus = self.context.corpus;
        let segment = &corpus.segments[self.at.segment as usize].segment;
        if !segment.has_large_files() || !corpus.is_as_indexed(self.at) {
            return None;
        }
        // Damage is left for the next lookup to report: the whole file gives the same answer.
        let passages = segment.passages(self.at.file as usize).ok()?;
        passages.records.get(1..)
    }

    /// Whether reading it has failed or been cancelled.
    pub fn is_cut_short(&self) -> bool {
        self.failure.get().is_some() || self.context.cancel.is_cancelled()
    }

    pub fn windows_uncached(&self) -> impl Iterator<Item = Arc<Document>> {
        self.until_failure(Files::open_uncached)
    }

    fn until_failure(
        &self,
        open: fn(&Files, &Path) -> io::Result<Windows>,
    ) -> impl Iterator<Item = Arc<Document>> {
        let fail = |error| drop(self.failure.set(error));
        let (hunks, windows) = match self.file.change {
            Some(change) => (Some(change.read(self.file.language).map(Arc::new)), None),
            None => (
                None,
                open(self.context.files, &self.file.absolute())
                    .map_err(fail)
                    .ok(),
            ),
        };
        (hunks.into_iter().chain(windows.into_iter().flatten()))
            .map_while(move |window| window.map_err(fail).ok())
            .take_while(|_| !self.context.cancel.is_cancelled())
    }
}
