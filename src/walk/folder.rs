//! What is remembered of a walk.

use std::sync::OnceLock;

use bstr::ByteSlice;
use lz4_flex::block::{compress_prepend_size, decompress_size_prepended};
use serde::{Deserialize, Deserializer, Serialize};

use super::tracked::Tracking;
use super::{FileStat, Rules, file_name, parent};

/// A folder's stat changes when a name in it does, so an unchanged one need not be listed again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Folder {
    pub path: Vec<u8>,
    pub stat: FileStat,
    pub rules: Rules,
    /// Whether its names and its rules were all read. If not, its stat is valid for nothing.
    pub is_readable: bool,
    pub tracking: Option<Box<Tracking>>,
}

/// Every folder that a walk of the whole tree would enter. Decoding them all takes longer than a
/// search does, and only a check needs them, so they are stored as compressed bytes.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Folders {
    pub rules_above: Rules,
    /// The top, and those that are unreadable or have tracked hidden files. Sorted by path.
    notable: Vec<Folder>,
    #[serde(deserialize_with = "copy_bytes")]
    encoded: Vec<u8>,
    #[serde(skip)]
    decoded: OnceLock<Vec<Folder>>,
}

impl Folder {
    /// One that the next check will list again.
    pub(super) fn unreadable(path: Vec<u8>, rules: Rules) -> Folder {
        Folder {
            path,
            stat: FileStat::unknown(),
            rules,
            is_readable: false,
            tracking: None,
        }
    }
}

impl Folders {
    /// `all` are sorted by path.
    pub fn new(all: Vec<Folder>, rules_above: Rules) -> Folders {
        let is_notable = |folder: &&Folder| {
            folder.path.is_empty() || !folder.is_readable || folder.tracking.is_some()
        };
        let bytes = postcard::to_stdvec(&all).expect("a folder holds only numbers and lists");
        Folders {
            rules_above,
            notable: all.iter().filter(is_notable).cloned().collect(),
            encoded: compress_prepend_size(&bytes),
            decoded: all.into(),
        }
    }

    pub fn has_rules_above(&self) -> bool {
        self.rules_above != Rules::Absent
    }

    /// Sorted by path.
    pub fn all(&self) -> &[Folder] {
        let decode = || postcard::from_bytes(&decompress_size_prepended(&self.encoded).ok()?).ok();
        // With none known, the next check lists the whole tree.
        self.decoded.get_or_init(|| decode().unwrap_or_default())
    }

    pub fn unreadable(&self) -> impl Iterator<Item = &Folder> {
        self.notable.iter().filter(|folder| !folder.is_readable)
    }

    /// Whether the tree has this file or folder only because git tracks it, or something below it.
    pub fn is_hidden(&self, path: &[u8]) -> bool {
        // Most paths are settled without a lookup.
        let may_be = path.starts_with(b".") || path.contains_str("/.");
        let tracking = may_be
            .then(|| find(&self.notable, parent(path))?.tracking.as_ref())
            .flatten();
        tracking.is_some_and(|tracking| tracking.has(file_name(path)))
    }

    pub fn get(&self, path: &[u8]) -> Option<&Folder> {
        find(&self.notable, path).or_else(|| find(self.all(), path))
    }
}

impl PartialEq for Folders {
    fn eq(&self, other: &Folders) -> bool {
        self.rules_above == other.rules_above && self.all() == other.all()
    }
}

fn find<'a>(sorted: &'a [Folder], path: &[u8]) -> Option<&'a Folder> {
    let found = sorted.binary_search_by(|folder| folder.path.as_slice().cmp(path));
    found.ok().map(|index| &sorted[index])
}

/// Serde would take them one at a time.
fn copy_bytes<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
    <&[u8]>::deserialize(deserializer).map(Vec::from)
}
