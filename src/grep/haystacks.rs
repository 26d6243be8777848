//! From the paths as typed to the haystacks, by the cheapest of three ways that is exact.
//!
//! 1. An index lists the folder, and only what it would rule out is checked for changes.
//! 2. The folder is walked, and files are passed over where an index vouches for their stats.
//! 3. The folder is walked.

use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::{ByteSlice, ByteVec};
use foldhash::HashMap;
use ignore::DirEntry;
use parking_lot::Mutex;

use super::filter::Walker;
use super::haystack::Origin;
use super::prefilter::{FileList, IndexedFolder, Prefilter};
use super::worker_pool::{Visitor, WorkerPool};
use super::{Error, Finding, Haystack, Order, Purpose, ReadOptions, STDIN, Selection, SortKey};
use crate::index::{Index, IndexQuery};
use crate::walk::FileStat;

/// Up to this many named files count as few.
const FEW_FILES: usize = 10;

/// Finds the stored index that holds a canonical folder.
type FindIndex = Box<dyn Fn(&Path) -> Option<Arc<Index>> + Sync>;

pub struct Haystacks<'a> {
    selection: &'a Selection,
    walker: Walker<'a>,
    index_query: IndexQuery,
    stops_at_nul: bool,
    find_index: FindIndex,
    counts: Mutex<FileCounts>,
}

#[derive(Default)]
pub struct FileCounts {
    /// Whether any were found in folders.
    pub has_files: bool,
    /// Those that an index ruled out, and that no visitor was shown. Kept only
    /// for [`Purpose::Totals`].
    pub unvisited_files: u64,
    /// The size of the files that were ruled out, visited or not.
    pub unopened_bytes: u64,
}

impl<'a> Haystacks<'a> {
    pub fn new(
        selection: &'a Selection,
        index_query: IndexQuery,
        reading: &ReadOptions,
        find_index: FindIndex,
    ) -> Result<Haystacks<'a>, Error> {
        Ok(Haystacks {
            selection,
            walker: selection.filter.walker()?,
            index_query,
            // The other purposes tell how much of a binary file was read, or that it is one.
            stops_at_nul: selection.purpose == Purpose::Matches && reading.stops_at_nul(),
            find_index,
            counts: Mutex::default(),
        })
    }

    /// Shows each finding to one of the visitors that `new_visitor` makes, until one of them breaks.
    pub fn visit<'v>(self, new_visitor: &'v dyn Fn() -> Visitor<'v>) -> FileCounts {
        let mut pool = match self.selection.thread_count() {
            1 => WorkerPool::Single(new_visitor()),
            threads => WorkerPool::Threads(threads, new_visitor),
        };
        let _ = match self.selection.order {
            None | Some(Order::OF_WALK) => self.find(&mut pool),
            Some(order) => {
                let mut findings = Vec::new();
                let _ = self.find(&mut WorkerPool::Single(Box::new(|finding| {
                    findings.push(finding);
                    ControlFlow::Continue(())
                })));
                pool.visit(order.sort(findings))
            }
        };
        self.counts.into_inner()
    }

    fn find(&self, pool: &mut WorkerPool) -> ControlFlow<()> {
        let current_folder = [PathBuf::new()];
        let paths = match self.selection.paths.as_slice() {
            [] => &current_folder,
            paths => paths,
        };
        let are_few = paths.len() <= FEW_FILES && paths.iter().all(|path| path.is_file());
        let mut prefilters = Vec::new();
        // Gathered across paths, so that threads can share many small ones.
        let mut ready: Vec<_> = self
            .walker
            .bad_rules
            .iter()
            .cloned()
            .map(Finding::BadRule)
            .collect();
        for typed in paths {
            if !self.selection.paths.is_empty() && (typed == STDIN || !typed.is_dir()) {
                ready.push(self.named(typed, are_few));
                continue;
            }
            // A long line leaves the searcher with a larger buffer, which then meets a late NUL
            // before the matches ahead of it. So for a lone searcher, every earlier file counts.
            let indexed = self
                .indexed_folder(typed, &mut prefilters)
                .filter(|indexed| {
                    self.selection.thread_count() > 1 || !indexed.may_match_before_nul()
                });
            match indexed
                .as_ref()
                .and_then(|indexed| self.list(typed, indexed))
            {
                Some(listed) => ready.extend(listed),
                None => {
                    pool.visit(std::mem::take(&mut ready))?;
                    self.walk(typed, indexed.as_ref(), pool)?;
                }
            }
        }
        pool.visit(ready)
    }

    fn named(&self, path: &Path, is_among_few: bool) -> Finding {
        let (path, origin) = match path.metadata() {
            _ if path == STDIN => (Path::new("<stdin>"), Origin::Stdin),
            Ok(_) if is_among_few => (path, Origin::NamedAmongFew),
            Ok(_) => (path, Origin::Named),
            Err(error) => return Finding::Failure(format!("{}: {error}", path.display())),
        };
        let path = path.into();
        Finding::Haystack(Haystack { path, origin })
    }

    /// An index that served an earlier path is used again, and its lookups with it.
    fn indexed_folder<'s: 'v, 'v>(
        &'s self,
        typed: &Path,
        prefilters: &'v mut Vec<Prefilter<'s>>,
    ) -> Option<IndexedFolder<'v>> {
        let folder = openable(typed).canonicalize().ok()?;
        if let Some(known) = prefilters
            .iter()
            .position(|prefilter| prefilter.knows(&folder))
        {
            return prefilters[known].folder(&folder);
        }
        prefilters.push(Prefilter::new(
            (self.find_index)(&folder)?,
            &self.index_query,
            self.stops_at_nul,
        ));
        prefilters.last()?.folder(&folder)
    }

    /// The folder's files according to its index, if a walk would find the same.
    fn list(&self, typed: &Path, indexed: &IndexedFolder) -> Option<Vec<Finding>> {
        let Selection {
            order,
            trusts_index,
            threads,
            purpose,
            ..
        } = *self.selection;
        // The order of the walk shows with one thread, and among files of the same age.
        let is_exact = order.map_or(threads != 1, |order| order.key == SortKey::Path)
            && indexed.is_whole()
            && self
                .walker
                .agrees_with_index(openable(typed), indexed.top())
            // Only a faulty rule above is a failure, and compiling the folder's own takes a quarter of such a search.
            && ((trusts_index && !indexed.has_rules_above()) || self.walker.starts_cleanly(openable(typed)));
        if !is_exact {
            return None;
        }
        let found = |below: &[u8], origin| {
            let path = typed.join(below.to_path_lossy());
            Finding::Haystack(Haystack { path, origin })
        };
        let mut counts = FileCounts::default();
        let mut listed: Vec<Finding> = if trusts_index && purpose == Purpose::Matches {
            counts.has_files = indexed.has_files();
            indexed
                .candidates()
                .map(|below| found(below, Origin::Listed))
                .collect()
        } else {
            let file_list = match trusts_index {
                true => indexed.file_list()?,
                false => indexed.file_list()?.refreshed()?,
            };
            let finding = |(below, ruled_out)| {
                Some(found(
                    below,
                    self.origin(Origin::Listed, ruled_out, &mut counts)?,
                ))
            };
            file_list.files().filter_map(finding).collect()
        };
        self.count(counts);
        if order.is_some() {
            listed.sort_unstable_by(|a, b| a.path().cmp(&b.path()));
        }
        Some(listed)
    }

    fn walk(
        &self,
        typed: &Path,
        indexed: Option<&IndexedFolder>,
        pool: &mut WorkerPool,
    ) -> ControlFlow<()> {
        let start = openable(typed);
        let file_list = indexed.and_then(IndexedFolder::file_list);
        let ruled_out: HashMap<&[u8], &FileStat> = file_list
            .iter()
            .flat_map(FileList::files)
            .filter_map(|(below, stat)| Some((below, stat?)))
            .collect();
        let still_ruled_out = |entry: &DirEntry| {
            let below = Vec::from_path_lossy(entry.path().strip_prefix(start).ok()?);
            let stat = *ruled_out.get(&*below)?;
            stat.is_valid_for(&FileStat::of(&entry.metadata().ok()?))
                .then_some(stat)
        };
        let classify = |entry: DirEntry| {
            if !entry.file_type()?.is_file() {
                return Some(Finding::BadRule(entry.error()?.to_string()));
            }
            let stat = if ruled_out.is_empty() {
                None
            } else {
                still_ruled_out(&entry)
            };
            let mut counts = FileCounts::default();
            let origin = self.origin(Origin::Walked, stat, &mut counts);
            self.count(counts);
            Some(Finding::Haystack(Haystack {
                origin: origin?,
                path: match typed == start {
                    true => entry.into_path(),
                    false => entry.path().strip_prefix(start).ok()?.into(),
                },
            }))
        };
        let mut walk = self.walker.walk(start);
        walk.skip_stdout(self.selection.purpose != Purpose::Names);
        if self.selection.order == Some(Order::OF_WALK) {
            walk.sort_by_file_name(Ord::cmp);
        }
        pool.walk(&mut walk, &classify)
    }

    /// How a file in a folder is to be visited, if at all.
    fn origin(
        &self,
        usual: Origin,
        ruled_out: Option<&FileStat>,
        counts: &mut FileCounts,
    ) -> Option<Origin> {
        counts.has_files = true;
        counts.unopened_bytes += ruled_out.map_or(0, |stat| stat.size);
        match (ruled_out, self.selection.purpose) {
            (None, _) => Some(usual),
            (Some(_), Purpose::EveryFile | Purpose::Names) => Some(Origin::RuledOut),
            (Some(_), Purpose::Matches) => None,
            (Some(_), Purpose::Totals) => {
                counts.unvisited_files += 1;
                None
            }
        }
    }

    fn count(&self, more: FileCounts) {
        let mut counts = self.counts.lock();
        counts.has_files |= more.has_files;
        counts.unvisited_files += more.unvisited_files;
        counts.unopened_bytes += more.unopened_bytes;
    }
}

/// The empty path stands for the current folder.
fn openable(typed: &Path) -> &Path {
    match typed.as_os_str().is_empty() {
        true => Path::new("./"),
        false => typed,
    }
}
