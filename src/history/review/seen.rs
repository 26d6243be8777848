//! The rows that a reviewer has ticked: an empty file for each, named by its digest.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use foldhash::HashSet;

use crate::history::{Error, History, cache};
use crate::text::Cancel;

const FOLDER: &str = "seen";

pub fn digests(cached: &Path) -> HashSet<u64> {
    let digest = |tick: PathBuf| u64::from_str_radix(tick.file_name()?.to_str()?, 16).ok();
    cache::entries(&cached.join(FOLDER))
        .filter_map(digest)
        .collect()
}

impl History {
    /// Ticks or unticks the row of `file` that has this digest.
    pub fn set_seen(
        &self,
        file: &Path,
        digest: u64,
        is_seen: bool,
        cancel: &Cancel,
    ) -> Result<(), Error> {
        let cached = self.cached(&self.locate(file, cancel)?, cancel)?;
        let folder = cached.folder.join(FOLDER);
        cached.create_folder(&folder)?;
        let tick = folder.join(format!("{digest:016x}"));
        File::create(&tick)?;
        if !is_seen {
            fs::remove_file(tick)?;
        }
        Ok(())
    }
}
