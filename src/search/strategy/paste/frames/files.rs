//! Which files a frame may mean: by the end of its path, or else by its function.

use bstr::ByteSlice;
use foldhash::HashMap;

use super::dependency::{self, is_same_folder};
use super::function;
use crate::corpus::FileRef;
use crate::index::{Corruption, OccurrenceKind};
use crate::query::paste::Frame;
use crate::search::strategy::paste::search::PasteSearch;
use crate::sort::MergeSort;
use crate::syntax::DefinitionKind;
use crate::walk::file_name;

/// The most files that are read for one frame.
pub const MAX_CANDIDATES: usize = 64;

/// Paths in unrelated programs often end in this many of the same names.
const FEW_NAMES: usize = 2;

/// The files that a frame may mean.
#[derive(Default)]
pub struct FrameFiles {
    pub files: Vec<FileRef>,
    /// Whether the paths have little in common, as any two crates have `src/lib.rs`.
    pub is_doubtful: bool,
    /// How many names their paths share with the frame's.
    pub shared: usize,
    /// Whether the frame's path ends in all of theirs below the root.
    pub is_whole: bool,
    /// Whether more files fit than are read.
    pub is_cut: bool,
}

impl PasteSearch<'_> {
    /// The files whose paths have the longest end in common with this one.
    pub fn files_named(&self, path: &str) -> Vec<FileRef> {
        let same_name = self.files_by_name(std::iter::once(path));
        self.longest_suffix(path, &same_name[file_name(path.as_bytes())])
            .files
    }

    /// For the name that ends each path, the files that have it.
    pub(super) fn files_by_name<'a>(
        &self,
        paths: impl Iterator<Item = &'a str>,
    ) -> HashMap<&'a [u8], Vec<FileRef>> {
        let mut found: HashMap<_, _> = paths
            .map(|path| (file_name(path.as_bytes()), Vec::new()))
            .collect();
        let is_needed = !found.is_empty();
        for at in self.context.corpus.files().take_while(|_| is_needed) {
            let path = self.context.corpus.segments[at.segment as usize]
                .segment
                .path(at.file as usize);
            if let Some(files) = found
                .get_mut(file_name(path))
                .filter(|_| self.admits(&self.context.corpus.file(at)))
            {
                files.push(at);
            }
        }
        found
    }

    pub(super) fn longest_suffix(&self, path: &str, same_name: &[FileRef]) -> FrameFiles {
        let pasted = path.rsplit('/').take_while(|&name| name != "..");
        let pasted: Vec<_> = pasted.filter(|name| !matches!(*name, "" | ".")).collect();
        let fit = |&at: &FileRef| {
            let file = self.context.corpus.file(at);
            let absolute = file.absolute();
            let own = absolute.iter().rev().map(|name| name.as_encoded_bytes());
            let shared = own
                .zip(&pasted)
                .take_while(|(own, name)| is_same_folder(own, name));
            let shared = shared.count();
            (shared, shared > file.path.find_iter("/").count())
        };
        let fits: Vec<_> = same_name.iter().map(fit).collect();
        let Some(&(shared, is_whole)) = fits.iter().max() else {
            return FrameFiles::default();
        };
        // An installed package's file is here only if the paths agree up to the package's name.
        let own_names = dependency::own_names(&pasted);
        let is_foreign = own_names.is_some_and(|own| shared < own);
        let is_installed_copy = own_names.is_some_and(|own| own > 1 && shared >= own);
        if is_foreign && shared <= FEW_NAMES {
            return FrameFiles::default();
        }
        // That a file lies at the top of its root counts only against a path from elsewhere.
        let is_best =
            |fit: (usize, bool)| fit.0 == shared && (fit.1 == is_whole || shared == pasted.len());
        let best = same_name
            .iter()
            .zip(&fits)
            .filter(|(_, fit)| is_best(**fit));
        FrameFiles {
            is_doubtful: is_foreign
                || (!is_installed_copy && shared <= FEW_NAMES && shared < pasted.len()),
            shared,
            is_whole,
            ..self.likeliest(best.map(|(at, _)| *at).collect())
        }
    }

    pub(super) fn defining(&self, frame: &Frame) -> Result<FrameFiles, Corruption> {
        let mut files = Vec::new();
        if let Some(name) = function::name(frame) {
            self.context
                .corpus
                .postings(name.as_bytes(), self.context.cancel, |at, posting| {
                    let defines = posting
                        .occurrence(|_| true)
                        .and_then(OccurrenceKind::definition);
                    if defines >= Some(DefinitionKind::Macro)
                        && self.admits(&self.context.corpus.file(at))
                    {
                        files.push(at);
                    }
                })?;
        }
        Ok(self.likeliest(files))
    }

    fn likeliest(&self, mut files: Vec<FileRef>) -> FrameFiles {
        let depth = |at| self.context.corpus.file(at).depth;
        files.merge_sort_by(|&a, &b| {
            depth(a)
                .cmp(&depth(b))
                .then_with(|| self.context.corpus.order(a, b))
        });
        let is_cut = files.len() > MAX_CANDIDATES;
        files.truncate(MAX_CANDIDATES);
        FrameFiles {
            files,
            is_cut,
            ..FrameFiles::default()
        }
    }
}
