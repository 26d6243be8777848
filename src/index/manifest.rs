//! The one file that says what an index consists of: a CRC-32, then a [`Manifest`] in postcard's
//! encoding.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::format::version;
use super::{LiveSegment, Snapshot};
use crate::walk::{Folders, Inclusion};

#[derive(Serialize, Deserialize)]
pub(super) struct Manifest {
    version: [u32; 2],
    pub root: Vec<u8>,
    pub inclusion: Inclusion,
    /// Each segment's id, with its dead files.
    pub segments: Vec<(u64, Vec<usize>)>,
    folders: Folders,
}

impl Manifest {
    pub fn of(root: &[u8], inclusion: &Inclusion, snapshot: &Snapshot) -> Manifest {
        let entry = |live: &LiveSegment| (live.segment.id, live.dead.ones().collect());
        Manifest {
            version: version(),
            root: root.to_vec(),
            inclusion: inclusion.clone(),
            segments: snapshot.segments.iter().map(entry).collect(),
            folders: Folders::clone(&snapshot.folders),
        }
    }

    pub fn body(&self) -> postcard::Result<Vec<u8>> {
        postcard::to_stdvec(self)
    }

    pub fn seal(body: &[u8]) -> Vec<u8> {
        [&crc32fast::hash(body).to_le_bytes(), body].concat()
    }

    /// `None` if it is damaged, or of another version.
    pub fn decode(bytes: &[u8]) -> Option<Manifest> {
        let (sum, body) = bytes.split_first_chunk()?;
        if *sum != crc32fast::hash(body).to_le_bytes() {
            return None;
        }
        let manifest: Manifest = postcard::from_bytes(body).ok()?;
        (manifest.version == version()).then_some(manifest)
    }

    /// The snapshot that it describes, less the segments that `open` can't supply.
    pub fn into_snapshot(self, open: impl Fn(u64) -> Option<LiveSegment>) -> Snapshot {
        let live = |(id, dead): &(u64, Vec<usize>)| {
            let mut live = open(*id)?;
            live.dead.clear();
            for &file in dead {
                (file < live.dead.len()).then(|| live.dead.insert(file))?;
            }
            Some(live)
        };
        let mut snapshot = Snapshot {
            segments: self.segments.iter().filter_map(live).collect(),
            folders: Arc::new(self.folders),
            is_complete: true,
        };
        if snapshot.segments.len() < self.segments.len() {
            snapshot.lose_files();
        }
        snapshot
    }
}
