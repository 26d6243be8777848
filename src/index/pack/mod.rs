//! The index of some commits, in one immutable file. Its documents are each commit's message, and
//! what the commit added to and removed from each file. The segments list them as they list files.
//!
//! ```text
//! texts       each document's Hunks, compressed with LZ4
//! segments    among the texts, each at a multiple of 8
//! table       a PackTable in postcard's encoding
//! footer      the table's length and its CRC-32, as two u32
//! ```

mod writer;

use std::fs::{self, File};
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use foldhash::{HashMap, HashSet};
use memmap2::{Mmap, MmapOptions};
use serde::{Deserialize, Serialize};

pub use writer::PackWriter;

use super::format::version;
use super::segment::{FileId, Segment};
use crate::git::{Commit, Part};
use crate::sort::MergeSort;
use crate::syntax::Hunks;

/// Raise this with any change to the table or to the texts.
const PACK_VERSION: u32 = 2;
const EXTENSION: &str = "pack";

/// A file that nobody has written to for this long was left by a writer that died.
const ABANDONED_AFTER: Duration = Duration::from_secs(60 * 60);

/// Stands for a commit with its parents, which a shallow clone or a graft can change.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CommitKey(pub [u8; 24]);

pub struct Pack {
    path: PathBuf,
    bytes: Mmap,
    table: PackTable,
    /// Each with the number of its first document.
    pub segments: Vec<(usize, Arc<Segment>)>,
    has_bad_text: AtomicBool,
}

#[derive(Default, Serialize, Deserialize)]
struct PackTable {
    version: ([u32; 2], u32),
    commits: Vec<(Commit, CommitKey)>,
    /// By commit. Those past the last commit are of one that could not be read to its end.
    documents: Vec<PackedDocument>,
    segments: Vec<Range<usize>>,
    /// The files whose changes were not stored, each with its commit.
    omitted: Vec<(u32, Vec<u8>)>,
}

#[derive(Serialize, Deserialize)]
struct PackedDocument {
    commit: u32,
    part: Part,
    text: Range<usize>,
    checksum: u32,
}

/// A pack, less the commits that are not on the branch.
#[derive(Clone)]
pub struct LivePack {
    pub pack: Arc<Pack>,
    /// For each commit, how many of the branch's are newer.
    ages: Arc<[Option<u32>]>,
    /// The commits whose author the mailmap renames.
    renamed: Arc<HashMap<usize, Commit>>,
}

impl CommitKey {
    /// Both are in hexadecimal, as git prints them.
    pub fn of(id: &[u8], parents: &[u8]) -> CommitKey {
        let mut key = [0; 24];
        for (at, digit) in id.iter().take(40).enumerate() {
            key[at / 2] = key[at / 2] << 4 | char::from(*digit).to_digit(16).unwrap_or(0) as u8;
        }
        key[20..].copy_from_slice(&crc32fast::hash(parents).to_le_bytes());
        CommitKey(key)
    }
}

impl Pack {
    /// The sound packs in a folder, largest first. Removes the others, so that their commits are
    /// read again. Those that are `open` already are shared.
    pub fn all_in(folder: &Path, open: impl Iterator<Item = Arc<Pack>>) -> Vec<Arc<Pack>> {
        let open: Vec<_> = open.collect();
        let mut packs = Vec::new();
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let path = entry.path();
            let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
            let is_unfinished = entry.file_name().as_encoded_bytes().starts_with(b".");
            if path
                .extension()
                .is_some_and(|extension| extension == EXTENSION)
            {
                let known = open.iter().find(|pack| pack.path == path).cloned();
                match known.or_else(|| Pack::open(&path).ok().map(Arc::new)) {
                    Some(pack) if !pack.is_corrupt() => packs.push(pack),
                    _ => _ = fs::remove_file(path),
                }
            } else if is_unfinished && age().is_some_and(|age| age > ABANDONED_AFTER) {
                _ = fs::remove_file(path);
            }
        }
        packs.merge_sort_by(|a, b| (b.size(), &b.path).cmp(&(a.size(), &a.path)));
        packs
    }

    fn open(path: &Path) -> io::Result<Pack> {
        let file = File::open(path)?;
        // SAFETY: forage never changes a pack once it has its name; it only unlinks it, which leaves
        // the mapping whole. The folder is private to its owner.
        let map = |options: &MmapOptions| unsafe { options.map(&file) };
        let bytes = map(&MmapOptions::new())?;
        let table = PackTable::at_end_of(&bytes).ok_or(io::ErrorKind::InvalidData)?;
        let mut segments = Vec::new();
        let mut first = 0;
        for range in &table.segments {
            let bytes = map(MmapOptions::new()
                .offset(range.start as u64)
                .len(range.len()))?;
            let segment = Arc::new(Segment::open(bytes).map_err(io::Error::other)?);
            segments.push((first, segment.clone()));
            first += segment.files().len();
        }
        Ok(Pack {
            path: path.into(),
            bytes,
            table,
            segments,
            has_bad_text: AtomicBool::new(false),
        })
    }

    pub fn size(&self) -> usize {
        self.bytes.len()
    }

    pub fn remove(&self) {
        // One that stays costs only space.
        _ = fs::remove_file(&self.path);
    }

    /// Whether any read has found damage.
    pub fn is_corrupt(&self) -> bool {
        self.has_bad_text.load(Ordering::Relaxed)
            || (self.segments.iter()).any(|(_, segment)| segment.is_corrupt())
    }

    pub fn part(&self, document: usize) -> Part {
        self.table.documents[document].part
    }

    pub fn commits(&self) -> impl Iterator<Item = &(Commit, CommitKey)> {
        self.table.commits.iter()
    }

    /// The later documents of the same commit: for a message, which comes first, its changes.
    pub fn siblings(&self, document: usize) -> impl Iterator<Item = (&Segment, FileId)> {
        let documents = &self.table.documents;
        let is_sibling =
            move |&index: &usize| documents[index].commit == documents[document].commit;
        (document + 1..documents.len())
            .take_while(is_sibling)
            .map(|index| {
                let after = self.segments.partition_point(|(first, _)| *first <= index);
                let (first, segment) = &self.segments[after - 1];
                (&**segment, index - first)
            })
    }

    pub fn read(&self, document: usize) -> io::Result<Hunks> {
        let PackedDocument { text, checksum, .. } = &self.table.documents[document];
        let packed =
            (self.bytes.get(text.clone())).filter(|bytes| crc32fast::hash(bytes) == *checksum);
        let bytes =
            packed.and_then(|packed| lz4_flex::block::decompress_size_prepended(packed).ok());
        (bytes.and_then(|bytes| Hunks::from_bytes(&bytes).ok())).ok_or_else(|| {
            self.has_bad_text.store(true, Ordering::Relaxed);
            self.remove();
            io::Error::other("the history index is damaged; the next search mends it")
        })
    }
}

impl PackTable {
    fn at_end_of(bytes: &[u8]) -> Option<PackTable> {
        let (rest, checksum) = bytes.split_last_chunk()?;
        let (rest, length) = rest.split_last_chunk()?;
        let start = rest
            .len()
            .checked_sub(u32::from_le_bytes(*length) as usize)?;
        let body =
            Some(&rest[start..]).filter(|body| crc32fast::hash(body).to_le_bytes() == *checksum)?;
        let table: PackTable = postcard::from_bytes(body).ok()?;
        let is_whole = table.segments.iter().all(|range| range.end <= bytes.len());
        (is_whole && table.version == (version(), PACK_VERSION)).then_some(table)
    }
}

impl LivePack {
    /// `age_of` says which commits are on the branch. `None` if none is.
    pub fn new(pack: Arc<Pack>, age_of: impl FnMut(CommitKey) -> Option<u32>) -> Option<LivePack> {
        let keys = pack.table.commits.iter().map(|(_, key)| *key);
        let ages: Arc<[_]> = keys.map(age_of).collect();
        (ages.iter().any(Option::is_some)).then(|| LivePack {
            pack,
            ages,
            renamed: Arc::default(),
        })
    }

    /// Whether the branch's commits have changes stored for exactly the paths that `admits` accepts.
    pub fn obeys(&self, admits: impl Fn(&[u8]) -> bool) -> bool {
        let is_live = |commit: u32| self.ages.get(commit as usize).is_some_and(Option::is_some);
        let stored = self.pack.segments.iter().flat_map(|(first, segment)| {
            let live =
                (0..segment.files().len()).filter(move |file| self.age(first + file).is_some());
            live.map(|file| (segment.path(file), true))
        });
        let omitted = self
            .pack
            .table
            .omitted
            .iter()
            .filter(|(commit, _)| is_live(*commit));
        let all: HashSet<_> = stored
            .chain(omitted.map(|(_, path)| (&path[..], false)))
            .collect();
        // A message has no path.
        all.into_iter()
            .all(|(path, is_stored)| path.is_empty() || admits(path) == is_stored)
    }

    /// `proper` gives an author's name and address, where they are not as the commit has them.
    pub fn rename_authors(&mut self, proper: impl Fn(&Commit) -> Option<(String, String)>) {
        let renamed = self
            .pack
            .commits()
            .enumerate()
            .filter_map(|(position, (commit, _))| {
                let (author, email) = proper(commit)?;
                Some((
                    position,
                    Commit {
                        author,
                        email,
                        ..commit.clone()
                    },
                ))
            });
        self.renamed = Arc::new(renamed.collect());
    }

    /// The document must be live.
    pub fn commit(&self, document: usize) -> &Commit {
        let position = self.pack.table.documents[document].commit as usize;
        self.renamed
            .get(&position)
            .unwrap_or(&self.pack.table.commits[position].0)
    }

    /// `None` if the document's commit is not on the branch.
    pub fn age(&self, document: usize) -> Option<u32> {
        *(self.ages).get(self.pack.table.documents[document].commit as usize)?
    }
}
