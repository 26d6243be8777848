//! What an index can tell about the files of a folder, without being written to.

use std::cell::OnceCell;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use crate::index::{
    Coverage, FileId, FileRecord, Index, IndexQuery, LiveSegment, OccurrenceKind, Segment, Snapshot,
};
use crate::text::Cancel;
use crate::walk::{Changes, FileStat, Focus, Folders, Known, Tree, below, find_changes};

/// One index, asked about one index query.
pub(super) struct Prefilter<'a> {
    index: Arc<Index>,
    snapshot: Arc<Snapshot>,
    index_query: &'a IndexQuery,
    stops_at_nul: bool,
    /// The files that the query admits in each segment, worked out on first use. `None` for a
    /// damaged segment.
    admitted: Vec<OnceCell<Option<Vec<Option<OccurrenceKind>>>>>,
}

/// The indexed files of one folder.
pub(super) struct IndexedFolder<'a> {
    prefilter: &'a Prefilter<'a>,
    scope: Vec<u8>,
    runs: Vec<SegmentRun<'a>>,
}

/// The files of a folder that one segment holds.
struct SegmentRun<'a> {
    live: &'a LiveSegment,
    folders: &'a Folders,
    files: Range<FileId>,
    admitted: &'a [Option<OccurrenceKind>],
    stops_at_nul: bool,
}

/// The files of one folder, with the stats on which ruling them out depends.
pub(super) struct FileList<'a> {
    indexed: &'a IndexedFolder<'a>,
    /// Only those that are ruled out have a stat.
    files: Vec<Known<'a>>,
    /// Those that the index has not read as they are now.
    unread: Vec<Vec<u8>>,
}

impl<'a> Prefilter<'a> {
    /// With `stops_at_nul`, nothing is wanted of a file from its first NUL on.
    pub fn new(
        index: Arc<Index>,
        index_query: &'a IndexQuery,
        stops_at_nul: bool,
    ) -> Prefilter<'a> {
        let snapshot = index.snapshot();
        Prefilter {
            admitted: vec![OnceCell::new(); snapshot.segments.len()],
            index,
            snapshot,
            index_query,
            stops_at_nul,
        }
    }

    /// Whether the index has listed this canonical folder.
    pub fn knows(&self, folder: &Path) -> bool {
        let scope = self.index.tree.relative(folder);
        scope.is_some_and(|scope| self.snapshot.folders.get(&scope).is_some())
    }

    /// `None` if the index is damaged.
    pub fn folder(&self, folder: &Path) -> Option<IndexedFolder<'_>> {
        let scope = self.index.tree.relative(folder)?;
        let mut runs = Vec::new();
        for (live, admitted) in self.snapshot.segments.iter().zip(&self.admitted) {
            let files = files_below(&live.segment, &scope);
            if !files.is_empty() {
                let admit = || {
                    self.index_query
                        .admitted(&live.segment, &Cancel::default())
                        .ok()
                };
                let admitted = admitted.get_or_init(admit).as_ref()?;
                runs.push(SegmentRun {
                    live,
                    folders: &self.snapshot.folders,
                    files,
                    admitted,
                    stops_at_nul: self.stops_at_nul,
                });
            }
        }
        Some(IndexedFolder {
            prefilter: self,
            scope,
            runs,
        })
    }
}

impl IndexedFolder<'_> {
    /// The folder that the index is of.
    pub fn top(&self) -> &Path {
        &self.prefilter.index.tree.folder
    }

    /// Whether any ignore file above the folder may reach it, as far as the index last knew.
    pub fn has_rules_above(&self) -> bool {
        !self.scope.is_empty() || self.prefilter.snapshot.folders.has_rules_above()
    }

    /// Whether these are all the folder's files, as far as the index last knew.
    pub fn is_whole(&self) -> bool {
        let snapshot = &self.prefilter.snapshot;
        snapshot.is_complete && self.is_wholly_in(&snapshot.folders)
    }

    /// Whether some file may have a match in text that a NUL ends further on.
    pub fn may_match_before_nul(&self) -> bool {
        self.runs.iter().any(|run| {
            let is_cut_short = |file: FileId, record: &FileRecord| {
                run.admitted[file].is_some() && record.coverage() == Coverage::UpToNul
            };
            run.live_files_where(is_cut_short).next().is_some()
        })
    }

    pub fn has_files(&self) -> bool {
        self.runs
            .iter()
            .any(|run| run.live_files().next().is_some())
    }

    /// The path below the folder of each file that is not ruled out. This touches far less of the
    /// index than [`IndexedFolder::file_list`].
    pub fn candidates(&self) -> impl Iterator<Item = &[u8]> {
        self.runs.iter().flat_map(move |run| {
            run.live_files_where(|file, record| !run.rules_out(file, record))
                .filter_map(|(file, _)| below(run.live.segment.path(file), &self.scope))
        })
    }

    /// `None` if the index is damaged.
    pub fn file_list(&self) -> Option<FileList<'_>> {
        let mut files = Vec::with_capacity(self.runs.iter().map(|run| run.files.len()).sum());
        for run in &self.runs {
            let stats = run.live.segment.stats().ok()?;
            files.extend(run.live_files().map(|(file, record)| Known {
                path: run.live.segment.path(file),
                stat: run.rules_out(file, record).then(|| &stats[file]),
            }));
        }
        Some(FileList {
            indexed: self,
            files,
            unread: Vec::new(),
        })
    }

    /// A folder that is ignored may still be named, and one that can't be read must be reported.
    fn is_wholly_in(&self, folders: &Folders) -> bool {
        let mut unreadable = folders.unreadable();
        folders.get(&self.scope).is_some()
            && !folders.is_hidden(&self.scope)
            && !unreadable.any(|folder| below(&folder.path, &self.scope).is_some())
    }
}

impl SegmentRun<'_> {
    fn live_files(&self) -> impl Iterator<Item = (FileId, &FileRecord)> {
        self.live_files_where(|_, _| true)
    }

    /// Without the hidden ones, which the index has and ripgrep would not search.
    fn live_files_where(
        &self,
        is_wanted: impl Fn(FileId, &FileRecord) -> bool,
    ) -> impl Iterator<Item = (FileId, &FileRecord)> {
        let records = &self.live.segment.files()[self.files.clone()];
        (self.files.clone().zip(records))
            .filter(move |(file, record)| is_wanted(*file, record) && self.live.is_live(*file))
            .filter(|(file, _)| !self.folders.is_hidden(self.live.segment.path(*file)))
    }

    fn rules_out(&self, file: FileId, record: &FileRecord) -> bool {
        match record.coverage() {
            Coverage::Whole => self.admitted[file].is_none(),
            Coverage::UpToNul => self.stops_at_nul && self.admitted[file].is_none(),
            Coverage::Binary => self.stops_at_nul,
            _ => false,
        }
    }
}

impl FileList<'_> {
    /// For the folder as it is now; `None` if finding that out takes a walk.
    pub fn refreshed(mut self) -> Option<Self> {
        let IndexedFolder {
            prefilter, scope, ..
        } = self.indexed;
        let Changes {
            outdated,
            unread,
            folders,
            errors,
        } = find_changes(
            &Tree {
                has_tracked: false,
                ..prefilter.index.tree.clone()
            },
            &prefilter.snapshot.folders,
            &self.files,
            &Focus::Below(scope.clone()),
        );
        // The walk reports a failure as ripgrep does.
        if !errors.is_empty() || folders.is_some_and(|folders| !self.indexed.is_wholly_in(&folders))
        {
            return None;
        }
        // Positions come in order, so going backwards moves no file that is yet to be removed.
        for &position in outdated.iter().rev() {
            self.files.swap_remove(position);
        }
        self.unread = unread.into_iter().map(|entry| entry.path).collect();
        Some(self)
    }

    /// Each file's path below the folder and, if it is ruled out, the stat for which that holds.
    pub fn files(&self) -> impl Iterator<Item = (&[u8], Option<&FileStat>)> {
        let known = self.files.iter().map(|file| (file.path, file.stat));
        let unread = self.unread.iter().map(|path| (path.as_slice(), None));
        known
            .chain(unread)
            .filter_map(|(path, stat)| Some((below(path, &self.indexed.scope)?, stat)))
    }
}

/// A segment's files are in order of path, so those below a folder stand together.
fn files_below(segment: &Segment, folder: &[u8]) -> Range<FileId> {
    let is_inside =
        |file: &FileId| below(segment.path(*file), folder).is_some_and(|rest| !rest.is_empty());
    let mut files = 0..segment.files().len();
    match files.find(is_inside) {
        Some(first) => first..files.rfind(is_inside).unwrap_or(first) + 1,
        None => 0..0,
    }
}
