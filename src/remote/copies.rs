//! Read-only copies of servers' files, as `SERVER/REPOSITORY/PATH` in one folder of the cache.
//! Several forages may use it at once: a copy appears whole, by a rename.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::SystemTime;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::system::{create_private_folder, make_read_only};
use crate::text::open_regular;

const CAPACITY_BYTES: u64 = 256 << 20;

/// What even an empty file is charged, so that the number of files is bounded too.
const BLOCK_BYTES: u64 = 4 << 10;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

pub struct Copies {
    pub folder: PathBuf,
    pub(super) capacity: u64,
    /// What may be written before the folder is measured again. Measuring walks all of it.
    allowance: AtomicU64,
}

impl Copies {
    pub fn in_cache(cache: &Path) -> Copies {
        Copies {
            folder: cache.join("remote-copies"),
            capacity: CAPACITY_BYTES,
            allowance: AtomicU64::new(0),
        }
    }

    pub(super) fn folder_of(&self, url: &str, repository: &str) -> PathBuf {
        let name = |text| utf8_percent_encode(text, ESCAPED).to_string();
        self.folder.join(name(url)).join(name(repository))
    }

    /// Whether a server's path stays below its folder, and is not hidden. Local searches skip hidden
    /// files too, and an editor that opened a copy might obey a `.git` or `.editorconfig` beside it.
    pub(super) fn admits(path: &str) -> bool {
        let is_name = |name: &str| {
            let mut components = Path::new(name).components();
            components.next() == Some(Component::Normal(name.as_ref()))
                && !name.starts_with('.')
                && !name.contains('\0')
        };
        path.split('/').all(is_name)
    }

    /// The size of the copy, if it is the file with this checksum. It then counts as newly used.
    pub(super) fn reuse(&self, copy: &Path, expected: &[u8]) -> Option<u64> {
        let (file, size) = open_regular(copy).ok()?;
        let mut bytes = Vec::new();
        file.take(size.min(self.capacity))
            .read_to_end(&mut bytes)
            .ok()?;
        (checksum(&bytes) == expected).then(|| {
            // At worst it is evicted early.
            let _ = File::open(copy).and_then(|file| file.set_modified(SystemTime::now()));
            bytes.len() as u64
        })
    }

    pub(super) fn keep(&self, copy: &Path, content: &[u8]) -> io::Result<()> {
        self.make_room(content.len() as u64);
        let parent = copy.parent().unwrap_or(&self.folder);
        // What was a file may since have become a folder, or the other way round.
        let mut above = parent
            .ancestors()
            .take_while(|ancestor| *ancestor != self.folder);
        above
            .find(|ancestor| {
                ancestor
                    .symlink_metadata()
                    .is_ok_and(|metadata| !metadata.is_dir())
            })
            .map(fs::remove_file)
            .transpose()?;
        if copy.is_dir() {
            fs::remove_dir_all(copy)?;
        }
        create_private_folder(parent)?;
        let mut file = tempfile::NamedTempFile::new_in(parent)?;
        file.write_all(content)?;
        make_read_only(file.as_file())?;
        file.persist(copy)?;
        Ok(())
    }

    /// Returns how many bytes there were, or `None` if there was no such folder.
    pub fn remove_all(&self) -> io::Result<Option<u64>> {
        let bytes = self.files().iter().map(|(_, size, _)| size).sum();
        match fs::remove_dir_all(&self.folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            removed => removed.map(|()| Some(bytes)),
        }
    }

    /// Evicts the least recently used copies, and enough of them to last a while.
    fn make_room(&self, bytes: u64) {
        let needed = bytes.max(BLOCK_BYTES);
        let spend = |left: u64| left.checked_sub(needed);
        let allowance = &self.allowance;
        if allowance
            .try_update(Ordering::Relaxed, Ordering::Relaxed, spend)
            .is_ok()
        {
            return;
        }
        let mut files = self.files();
        let spare = self.capacity / 8;
        files.sort_unstable_by(|a, b| b.cmp(a));
        let mut total = needed + spare;
        for (_, size, path) in files {
            total += size.max(BLOCK_BYTES);
            if total > self.capacity && fs::remove_file(&path).is_ok() {
                let mut above = path
                    .ancestors()
                    .skip(1)
                    .take_while(|ancestor| *ancestor != self.folder);
                // It stops at the first that is not empty.
                let _ = above.try_for_each(fs::remove_dir);
            }
        }
        allowance.store(spare, Ordering::Relaxed);
    }

    fn files(&self) -> Vec<(SystemTime, u64, PathBuf)> {
        let mut walk = ignore::WalkBuilder::new(&self.folder);
        let described = |entry: ignore::DirEntry| {
            let metadata = entry
                .metadata()
                .ok()
                .filter(|metadata| metadata.is_file())?;
            Some((metadata.modified().ok()?, metadata.len(), entry.into_path()))
        };
        let entries = walk.standard_filters(false).build().flatten();
        entries.filter_map(described).collect()
    }
}

/// The checksum that Zoekt gives for a file.
pub(super) fn checksum(bytes: &[u8]) -> [u8; 8] {
    static CRC: crc::Crc<u64> = crc::Crc::<u64>::new(&crc::CRC_64_GO_ISO);
    CRC.checksum(bytes).to_be_bytes()
}
