//! Which file imports which, from the index alone. Modules are known by the last two parts of their
//! paths, so it is an estimate.

use std::cmp::Reverse;

use itertools::Itertools;
use rayon::prelude::*;

use super::{Corpus, File, FileRef, SegmentView};
use crate::index::{Corruption, ImportKey};
use crate::walk::file_name;

/// Of more files with one name, none is likelier than another.
const MAX_NAMESAKES: usize = 256;

/// A module that is imported by one name lies beside its importer, or no deeper than this.
const MAX_BARE_DEPTH: u8 = 2;

#[derive(Clone, Copy)]
pub struct Edge {
    pub from: FileRef,
    /// For a package, one of its files.
    pub to: FileRef,
}

/// One way to import a file.
struct Importable {
    root: usize,
    first: ImportKey,
    last: ImportKey,
    file: FileRef,
    is_bare: bool,
}

impl Corpus {
    pub fn import_graph(&self) -> Result<&[Edge], Corruption> {
        if let Some(edges) = self.import_graph.get() {
            return Ok(edges);
        }
        let views = self.segments.par_iter().enumerate();
        let mut importables: Vec<_> = views
            .clone()
            .flat_map_iter(|(index, view)| {
                view.files
                    .ones()
                    .flat_map(move |file| self.importables(FileRef::new(index, file)))
            })
            .collect();
        importables.par_sort_unstable_by_key(|importable| (importable.root, importable.first));
        let edges = views
            .map(|(index, view)| self.edges_from(index, view, &importables))
            .collect::<Result<Vec<_>, _>>()?;
        Ok(self.import_graph.get_or_init(|| edges.concat()))
    }

    fn importables(&self, file: FileRef) -> impl Iterator<Item = Importable> + use<> {
        let keys = if self.file(file).language.is_prose_or_data() {
            Vec::new()
        } else {
            self.keys_of(file)
        };
        let count = keys.len();
        keys.into_iter()
            .enumerate()
            .map(move |(position, (root, first, last))| Importable {
                root,
                first,
                last,
                file,
                is_bare: position + 1 < count,
            })
    }

    fn edges_from(
        &self,
        index: usize,
        view: &SegmentView,
        importables: &[Importable],
    ) -> Result<Vec<Edge>, Corruption> {
        let mut edges = Vec::new();
        let mut rest =
            &importables[importables.partition_point(|importable| importable.root < view.root)..];
        let imports = view.segment.imports()?;
        let live = imports.filter(|(_, file)| view.files.contains(*file));
        for (key, imports) in &live.chunk_by(|(key, _)| *key) {
            let lowest = *key.with_any_outer().start();
            let passed = rest
                .iter()
                .take_while(|importable| importable.root == view.root && importable.first < lowest)
                .count();
            rest = &rest[passed..];
            let namesakes = rest
                .iter()
                .take_while(|importable| importable.root == view.root && importable.first <= key)
                .take(MAX_NAMESAKES);
            let fitting: Vec<_> = namesakes
                .filter(|importable| key <= importable.last)
                .map(|importable| (importable, self.file(importable.file)))
                .collect();
            if fitting.is_empty() {
                continue;
            }
            let importers = imports.map(|(_, file)| file);
            for (folder, files) in &importers.chunk_by(|&file| folder_of(view.file(file).path)) {
                let Some(to) = nearest(&fitting, folder) else {
                    continue;
                };
                let others = files
                    .map(|file| FileRef::new(index, file))
                    .filter(|&from| from != to);
                edges.extend(others.map(|from| Edge { from, to }));
            }
        }
        Ok(edges)
    }
}

/// The one that the files in a folder mean.
fn nearest(namesakes: &[(&Importable, File)], folder: &[u8]) -> Option<FileRef> {
    let reachable = namesakes.iter().filter(|(importable, own)| {
        !importable.is_bare || own.depth <= MAX_BARE_DEPTH || folder_of(own.path) == folder
    });
    let nearest = reachable.max_by_key(|(_, own)| {
        let shared = own.path.iter().zip(folder).take_while(|(a, b)| a == b);
        let shared_folders = shared.filter(|(byte, _)| **byte == b'/').count();
        (shared_folders, Reverse(own.depth), Reverse(own.path))
    });
    nearest.map(|(importable, _)| importable.file)
}

/// With its last slash.
fn folder_of(path: &[u8]) -> &[u8] {
    &path[..path.len() - file_name(path).len()]
}
