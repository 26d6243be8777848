//! The files of all the roots at one moment, each once.

mod commits;
mod file;
mod folder;
mod import_graph;
mod origin;
mod usage;

use std::any::Any;
use std::cmp::Ordering;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use bstr::ByteVec;
use fixedbitset::FixedBitSet;

pub use commits::CommitSource;
use commits::CommitView;
pub use file::File;
pub use folder::FolderEntry;
pub use import_graph::Edge;
pub use origin::{Origin, Place};
pub use usage::Usage;

use crate::index::{
    Corruption, Coverage, FileId, FileRecord, LiveSegment, Passages, Posting, Segment, Snapshot,
    TermQuery,
};
use crate::query::{Expr, Filter};
use crate::text::{Cancel, key};
use crate::walk::{FileFlags, FileStat, KindRules, Tree, below, depth, file_name};

/// A root, and the part of an index that holds it.
pub struct RootSource {
    pub origin: Origin,
    pub tree: Tree,
    pub snapshot: Arc<Snapshot>,
    /// The root's path within the index.
    pub scope: Vec<u8>,
    pub kinds: KindRules,
}

pub struct Corpus {
    pub origins: Vec<Arc<Origin>>,
    pub segments: Vec<SegmentView>,
    pub file_count: usize,
    usual_words: OnceLock<f32>,
    import_graph: OnceLock<Vec<Edge>>,
    memo: OnceLock<Box<dyn Any + Send + Sync>>,
    snapshots: Vec<Arc<Snapshot>>,
}

/// The files that one segment holds of one root.
pub struct SegmentView {
    pub segment: Arc<Segment>,
    pub origin: Arc<Origin>,
    /// Its root's position among the roots.
    pub root: usize,
    pub files: FixedBitSet,
    /// Those with text that the postings know nothing of.
    pub unindexed: FixedBitSet,
    /// The length of what lies between the index's top and the root in each path.
    pub scope_bytes: usize,
    /// Each file's flags and depth, where the stored ones do not hold: those know no rules of the
    /// user's, and count from the top of the index, which may lie above the root.
    below_root: Vec<(FileFlags, u8)>,
    /// If its files are the parts of commits.
    commits: Option<Arc<CommitView>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FileRef {
    pub segment: u32,
    pub file: u32,
}

impl FileRef {
    pub fn new(segment: usize, file: FileId) -> FileRef {
        FileRef {
            segment: segment as u32,
            file: file as u32,
        }
    }
}

impl Corpus {
    /// A file below several roots belongs to the innermost.
    pub fn new(sources: Vec<RootSource>) -> Corpus {
        let tops: Vec<_> = sources
            .iter()
            .map(|source| source.origin.absolute.clone())
            .collect();
        let mut origins = Vec::new();
        let mut segments = Vec::new();
        let mut snapshots = Vec::new();
        for (root, source) in sources.into_iter().enumerate() {
            let is_inner = |top: &&PathBuf| {
                top.as_os_str().len() > tops[root].as_os_str().len() && top.starts_with(&tops[root])
            };
            let inner = tops.iter().filter(is_inner);
            let inner: Vec<_> = inner.filter_map(|top| source.tree.relative(top)).collect();
            let origin = Arc::new(source.origin);
            let view =
                |live| SegmentView::new(live, &origin, root, &source.scope, &inner, &source.kinds);
            let all = source.snapshot.segments.iter().map(view);
            segments.extend(all.filter(|view| !view.files.is_clear()));
            origins.push(origin);
            snapshots.push(source.snapshot);
        }
        Corpus {
            file_count: segments.iter().map(|view| view.files.count_ones(..)).sum(),
            usual_words: OnceLock::new(),
            import_graph: OnceLock::new(),
            memo: OnceLock::new(),
            origins,
            segments,
            snapshots,
        }
    }

    /// What searches keep for as long as these files stand. `None` if one of another type is kept.
    pub fn memo<T: Any + Default + Send + Sync>(&self) -> Option<&T> {
        self.memo
            .get_or_init(|| Box::new(T::default()))
            .downcast_ref()
    }

    /// Whether it was made from just these snapshots.
    pub fn is_of(&self, snapshots: impl Iterator<Item = Arc<Snapshot>>) -> bool {
        let old = self.snapshots.iter().map(Arc::as_ptr);
        snapshots.map(|new| Arc::as_ptr(&new)).eq(old)
    }

    /// Gives [`FileFlags::CHANGED`] to the files for which `is_changed` holds, given a root and a path.
    pub fn mark_changed(&mut self, is_changed: impl Fn(&Origin, &[u8]) -> bool) {
        for view in &mut self.segments {
            let mut marked = vec![Default::default(); view.files.len()];
            for id in view.files.ones() {
                let file = view.file(id);
                marked[id] = match is_changed(file.origin, file.path) {
                    true => (file.flags | FileFlags::CHANGED, file.depth),
                    false => (file.flags, file.depth),
                };
            }
            view.below_root = marked;
        }
    }

    pub fn file(&self, at: FileRef) -> File<'_> {
        self.segments[at.segment as usize].file(at.file as usize)
    }

    pub fn passages(&self, at: FileRef) -> Result<Passages<'_>, Corruption> {
        let view = &self.segments[at.segment as usize];
        view.segment.passages(at.file as usize)
    }

    /// Whether the index has all of the file's text, just as it is now.
    pub fn is_as_indexed(&self, at: FileRef) -> bool {
        let view = &self.segments[at.segment as usize];
        let id = at.file as usize;
        let is_current = || {
            let indexed = view.segment.stats().ok()?[id];
            Some(indexed.is_valid_for(&FileStat::at(&view.file(id).absolute())?))
        };
        view.commits.is_none()
            && view.segment.files()[id].coverage() == Coverage::Whole
            && is_current() == Some(true)
    }

    /// The mean length of a file in words, which a few huge ones do not sway.
    pub fn usual_words(&self) -> f32 {
        const HUGE_WORDS: u32 = 20_000;
        let words = |view: &SegmentView| {
            let records = view.segment.files();
            view.files
                .ones()
                .map(|file| u64::from(records[file].words.min(HUGE_WORDS)))
                .sum::<u64>()
        };
        *self.usual_words.get_or_init(|| {
            let all: u64 = self.segments.iter().map(words).sum();
            (all as f32 / self.file_count.max(1) as f32).max(1.0)
        })
    }

    pub fn files(&self) -> impl Iterator<Item = FileRef> {
        let views = self.segments.iter().enumerate();
        views.flat_map(|(index, view)| view.files.ones().map(move |file| FileRef::new(index, file)))
    }

    /// The text of a `file:` that is a piece of no file's path.
    pub fn unmatched_piece<'a>(&self, clause: &'a Expr) -> Option<&'a str> {
        let Expr::Filter(filter @ Filter::File(pattern)) = clause else {
            return None;
        };
        let is_unmatched = pattern.is_piece && !self.files().any(|at| self.file(at).passes(filter));
        is_unmatched.then(|| pattern.typed.trim_matches(['^', '$']))
    }

    /// The file at this canonical path, if the roots have it.
    pub fn locate(&self, absolute: &Path) -> Option<FileRef> {
        self.segments.iter().enumerate().find_map(|(index, view)| {
            let below_root = absolute.strip_prefix(&view.origin.absolute).ok()?;
            let first = view.files.minimum()?;
            let path = match Vec::from_path_lossy(below_root) {
                // The root is a file.
                path if path.is_empty() => view.segment.path(first).to_vec(),
                path => [&view.segment.path(first)[..view.scope_bytes], &path].concat(),
            };
            let file = view.segment.first_from(0, &path);
            let is_there = view.files.contains(file) && view.segment.path(file) == path;
            (is_there && view.file(file).absolute() == absolute).then(|| FileRef::new(index, file))
        })
    }

    /// Calls `visit` with each posting of this very spelling. Stops early if cancelled.
    pub fn postings(
        &self,
        word: &[u8],
        cancel: &Cancel,
        mut visit: impl FnMut(FileRef, Posting),
    ) -> Result<(), Corruption> {
        for (index, view) in self.segments.iter().enumerate() {
            view.postings(word, cancel, |file, posting| {
                visit(FileRef::new(index, file), posting)
            })?;
        }
        Ok(())
    }

    /// By root and then by path, however the files are spread over segments. Newer commits come first.
    pub fn order(&self, a: FileRef, b: FileRef) -> Ordering {
        let key = |at: FileRef| {
            let view = &self.segments[at.segment as usize];
            let file = at.file as usize;
            let age = view.commits.as_ref().map(|commits| commits.age(file));
            (view.root, age, view.segment.path(file))
        };
        key(a).cmp(&key(b))
    }
}

impl SegmentView {
    fn new(
        live: &LiveSegment,
        origin: &Arc<Origin>,
        root: usize,
        scope: &[u8],
        inner: &[Vec<u8>],
        kinds: &KindRules,
    ) -> SegmentView {
        let segment = &live.segment;
        let mut files = live.live_set();
        let mut unindexed = FixedBitSet::with_capacity(files.len());
        let records = segment.files().iter().enumerate();
        for (file, record) in records.filter(|(_, record)| record.coverage() != Coverage::Whole) {
            unindexed.set(file, record.coverage().has_unindexed_text());
            if record.coverage().is_binary() {
                files.remove(file);
            }
        }
        let mut scope_bytes = scope.len() + usize::from(!scope.is_empty());
        let is_whole = scope.is_empty() && inner.is_empty();
        for file in files.clone().ones().take_while(|_| !is_whole) {
            let is_below = |folder: &[u8]| below(segment.path(file), folder).is_some();
            files.set(
                file,
                is_below(scope) && !inner.iter().any(|folder| is_below(folder)),
            );
            if !scope.is_empty() && segment.path(file) == scope {
                scope_bytes = scope.len() - file_name(scope).len();
            }
        }
        unindexed.intersect_with(&files);
        let as_below_root = |(file, record): (FileId, &FileRecord)| {
            let path = segment.path(file).get(scope_bytes..);
            let path = path.filter(|_| files.contains(file));
            path.map_or_else(Default::default, |path| {
                let flags = if scope_bytes > 0 {
                    record.flags.with_path(path)
                } else {
                    record.flags
                };
                (kinds.apply(flags, path), depth(path))
            })
        };
        let records = segment.files().iter().enumerate();
        SegmentView {
            below_root: records
                .take_while(|_| scope_bytes > 0 || !kinds.is_empty())
                .map(as_below_root)
                .collect(),
            segment: segment.clone(),
            origin: origin.clone(),
            root,
            files,
            unindexed,
            scope_bytes,
            commits: None,
        }
    }

    /// The file must be one of its [`SegmentView::files`].
    #[inline]
    pub fn file(&self, file: FileId) -> File<'_> {
        let segment = &self.segment;
        let (path, change) = match &self.commits {
            Some(commits) => (
                commits.path(segment, file),
                Some(commits.change(segment, file)),
            ),
            None => (&segment.path(file)[self.scope_bytes..], None),
        };
        let record = &segment.files()[file];
        let (flags, depth) = self.flags_and_depth(file);
        File {
            origin: &self.origin,
            path,
            language: record.language(),
            flags,
            words: record.words,
            depth,
            change,
        }
    }

    #[inline]
    pub fn flags_and_depth(&self, file: FileId) -> (FileFlags, u8) {
        self.below_root.get(file).copied().unwrap_or_else(|| {
            let record = &self.segment.files()[file];
            (record.flags, record.depth)
        })
    }

    /// Calls `visit` with each posting of this very spelling. Stops early if cancelled.
    pub fn postings(
        &self,
        word: &[u8],
        cancel: &Cancel,
        mut visit: impl FnMut(FileId, Posting),
    ) -> Result<(), Corruption> {
        self.segment.scan(
            TermQuery::Key(&key(word)),
            cancel,
            &mut |found, postings| {
                if found != word {
                    return Ok(());
                }
                postings.for_each(|file, posting| {
                    if self.files.contains(file) {
                        visit(file, posting);
                    }
                })
            },
        )
    }

    pub fn no_files(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.files.len())
    }
}
