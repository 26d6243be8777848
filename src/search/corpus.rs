//! The files of all the roots at one moment, each once.

use std::cmp::Ordering;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::file::{File, Origin};
use crate::index::{Coverage, FileId, Segment, Shard, Snapshot};
use crate::walk::{Tree, below, file_name};

/// A root, and the part of an index that holds it.
pub struct Source {
    pub origin: Origin,
    pub tree: Tree,
    pub snapshot: Arc<Snapshot>,
    /// The root's path within the index.
    pub scope: Vec<u8>,
}

pub struct Corpus {
    pub(super) origins: Vec<Arc<Origin>>,
    pub(super) shelves: Vec<Shelf>,
    pub(super) file_count: usize,
    snapshots: Vec<Arc<Snapshot>>,
}

/// The files that one segment holds of one root.
pub(super) struct Shelf {
    pub segment: Arc<Segment>,
    pub origin: Arc<Origin>,
    /// Its root's position among the roots.
    pub root: usize,
    pub files: FixedBitSet,
    /// Those with text that the postings know nothing of.
    pub unindexed: FixedBitSet,
    /// The length of what lies between the index's top and the root in each path.
    pub scope_bytes: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct FileRef {
    pub shelf: u32,
    pub file: u32,
}

impl Corpus {
    /// A file below several roots belongs to the innermost.
    pub fn new(sources: Vec<Source>) -> Corpus {
        let tops: Vec<_> = sources
            .iter()
            .map(|source| source.origin.absolute.clone())
            .collect();
        let (mut origins, mut shelves, mut snapshots) = (Vec::new(), Vec::new(), Vec::new());
        for (root, source) in sources.into_iter().enumerate() {
            let is_inner = |top: &&std::path::PathBuf| {
                top.as_os_str().len() > tops[root].as_os_str().len() && top.starts_with(&tops[root])
            };
            let inner = tops.iter().filter(is_inner);
            let inner: Vec<_> = inner.filter_map(|top| source.tree.relative(top)).collect();
            let origin = Arc::new(source.origin);
            let shelf = |shard| Shelf::new(shard, &origin, root, &source.scope, &inner);
            let all = source.snapshot.shards.iter().map(shelf);
            shelves.extend(all.filter(|shelf| !shelf.files.is_clear()));
            origins.push(origin);
            snapshots.push(source.snapshot);
        }
        Corpus {
            file_count: shelves.iter().map(|shelf| shelf.files.count_ones(..)).sum(),
            origins,
            shelves,
            snapshots,
        }
    }

    /// Whether it was made from just these snapshots.
    pub fn is_of(&self, snapshots: impl Iterator<Item = Arc<Snapshot>>) -> bool {
        let old = self.snapshots.iter().map(Arc::as_ptr);
        snapshots.map(|new| Arc::as_ptr(&new)).eq(old)
    }

    pub(super) fn file(&self, at: FileRef) -> File<'_> {
        self.shelves[at.shelf as usize].file(at.file as usize)
    }

    /// By root and then by path, however the files are spread over segments.
    pub(super) fn order(&self, a: FileRef, b: FileRef) -> Ordering {
        let key = |at: FileRef| {
            let shelf = &self.shelves[at.shelf as usize];
            (shelf.root, shelf.segment.path(at.file as usize))
        };
        key(a).cmp(&key(b))
    }
}

impl Shelf {
    fn new(
        shard: &Shard,
        origin: &Arc<Origin>,
        root: usize,
        scope: &[u8],
        inner: &[Vec<u8>],
    ) -> Shelf {
        let segment = &shard.segment;
        let mut files = FixedBitSet::with_capacity(segment.files().len());
        let mut unindexed = files.clone();
        let mut scope_bytes = scope.len() + usize::from(!scope.is_empty());
        for (file, record) in shard.live_files() {
            let is_below = |folder: &[u8]| below(segment.path(file), folder).is_some();
            if record.coverage() != Coverage::Binary
                && (scope.is_empty() || is_below(scope))
                && !inner.iter().any(|folder| is_below(folder))
            {
                files.insert(file);
                unindexed.set(file, record.coverage().has_unindexed_text());
                if !scope.is_empty() && segment.path(file) == scope {
                    scope_bytes = scope.len() - file_name(scope).len();
                }
            }
        }
        Shelf {
            segment: segment.clone(),
            origin: origin.clone(),
            root,
            files,
            unindexed,
            scope_bytes,
        }
    }

    /// The file must be one of its [`Shelf::files`].
    #[inline]
    pub fn file(&self, file: FileId) -> File<'_> {
        let record = &self.segment.files()[file];
        File {
            origin: &self.origin,
            path: &self.segment.path(file)[self.scope_bytes..],
            language: record.language(),
            traits: record.traits,
            words: record.words,
            depth: record.depth,
        }
    }

    pub fn no_files(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.files.len())
    }
}
