//! Which file imports which, from the index alone. Modules are known by the last two parts of their
//! paths, so it is an estimate.

use std::cmp::Reverse;

use rayon::prelude::*;

use super::{Corpus, FileRef, SegmentView};
use crate::index::{Corruption, ImportKey};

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
        for (key, file) in view
            .segment
            .imports()?
            .filter(|(_, file)| view.files.contains(*file))
        {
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
            let importer = view.file(file);
            let nearness = |importable: &Importable| {
                let own = self.file(importable.file);
                let shared = own
                    .path
                    .iter()
                    .zip(importer.path)
                    .take_while(|(a, b)| a == b)
                    .count();
                let is_beside =
                    !own.path[shared..].contains(&b'/') && !importer.path[shared..].contains(&b'/');
                let shared_folders = own.path[..shared]
                    .iter()
                    .filter(|byte| **byte == b'/')
                    .count();
                (!importable.is_bare || is_beside || own.depth <= MAX_BARE_DEPTH).then_some((
                    shared_folders,
                    Reverse(own.depth),
                    Reverse(own.path),
                ))
            };
            let fitting = namesakes
                .filter(|importable| key <= importable.last)
                .filter_map(|importable| Some((nearness(importable)?, importable.file)));
            let from = FileRef::new(index, file);
            edges.extend(
                fitting
                    .max_by_key(|(nearness, _)| *nearness)
                    .map(|(_, to)| Edge { from, to })
                    .filter(|edge| edge.to != from),
            );
        }
        Ok(edges)
    }
}
