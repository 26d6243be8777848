//! The folders that the files' paths imply.

use std::collections::BTreeMap;
use std::path::Path;

use bstr::{ByteSlice, ByteVec};
use fixedbitset::FixedBitSet;

use super::{Corpus, Origin, Place};

/// A file or folder, in a listing of its folder.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FolderEntry {
    pub place: Place,
    pub is_folder: bool,
    /// The files below it at any depth; 1 for a file.
    pub files: usize,
    /// How many of those match.
    pub matching: usize,
}

impl Corpus {
    /// Each root, as an entry. `matching` has a set of files for each segment, or no sets.
    pub fn root_entries(&self, matching: &[FixedBitSet]) -> Vec<FolderEntry> {
        let entry = |origin: &Origin| FolderEntry {
            place: origin.place(b""),
            is_folder: !origin.is_file,
            files: 0,
            matching: 0,
        };
        let mut entries: Vec<_> = self.origins.iter().map(|origin| entry(origin)).collect();
        for (index, view) in self.segments.iter().enumerate() {
            entries[view.root].files += view.files.count_ones(..);
            entries[view.root].matching += matching.get(index).map_or(0, |set| set.count_ones(..));
        }
        entries
    }

    /// What the folder holds: folders first, then by name in any case.
    pub fn children(&self, folder: &Place, matching: &[FixedBitSet]) -> Vec<FolderEntry> {
        let is_its_root = |origin: &Origin| {
            !origin.is_file && origin.absolute.join(&folder.relative) == folder.absolute
        };
        let Some(root) = self.origins.iter().position(|origin| is_its_root(origin)) else {
            return Vec::new();
        };
        let prefix = with_slash(&folder.relative);
        let mut counts: BTreeMap<&[u8], (usize, usize)> = BTreeMap::new();
        for (index, view) in self
            .segments
            .iter()
            .enumerate()
            .filter(|(_, view)| view.root == root)
        {
            let Some(any) = view.files.minimum() else {
                continue;
            };
            let segment = &view.segment;
            let start = [&segment.path(any)[..view.scope_bytes], &prefix].concat();
            let mut first = segment.first_from(0, &start);
            while first < view.files.len() && segment.path(first).starts_with(&start) {
                let rest = &segment.path(first)[start.len()..];
                // A folder's name keeps its `/`. Its files end before the next byte in that place.
                let (name, end) = match rest.find_byte(b'/') {
                    Some(slash) => (
                        &rest[..=slash],
                        segment.first_from(first, &[&start, &rest[..slash], b"0"].concat()),
                    ),
                    None => (rest, first + 1),
                };
                if let files @ 1.. = view.files.count_ones(first..end) {
                    let count = counts.entry(name).or_default();
                    count.0 += files;
                    count.1 += matching
                        .get(index)
                        .map_or(0, |set| set.count_ones(first..end));
                }
                first = end;
            }
        }
        let mut counts: Vec<_> = counts
            .into_iter()
            .map(|(name, count)| {
                (
                    !name.ends_with(b"/"),
                    name.trim_end_with(|c| c == '/'),
                    count,
                )
            })
            .collect();
        counts.sort_by_cached_key(|(is_file, name, _)| (*is_file, name.to_lowercase()));
        let entry = |(is_file, name, (files, matching)): (bool, &[u8], _)| FolderEntry {
            place: self.origins[root].place(&[&prefix, name].concat()),
            is_folder: !is_file,
            files,
            matching,
        };
        counts.into_iter().map(entry).collect()
    }
}

fn with_slash(folder: &Path) -> Vec<u8> {
    let mut path = Vec::new();
    for name in folder {
        path.extend(Vec::from_os_str_lossy(name).iter().chain(b"/"));
    }
    path
}
