//! Each note is a JSON file of its own, which is written whole and never changed. So two writers need
//! no lock, a crash or a full disk leaves what was there, and damage costs one note at most.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use super::{Anchor, Repository};
use crate::sort::MergeSort;
use crate::system::create_private_folder;
use crate::text::{decoded, open_regular};

const VERSION: u32 = 1;

/// Far more than a note and its lines take.
const MAX_BYTES: u64 = 1 << 20;

pub struct Store {
    pub folder: PathBuf,
}

/// The name of the note's file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NoteId(OsString);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StoredNote {
    version: u32,
    pub repository: Repository,
    /// Below the repository's top.
    pub path: PathBuf,
    #[serde(flatten)]
    pub anchor: Anchor,
    pub note: String,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

impl StoredNote {
    pub fn new(repository: Repository, path: PathBuf, anchor: Anchor, note: String) -> StoredNote {
        StoredNote {
            version: VERSION,
            repository,
            path,
            anchor,
            note,
        }
    }
}

impl Store {
    /// In the order in which they were made. A file that can't be read stays as it is.
    pub fn load(&self) -> Vec<Result<(NoteId, StoredNote), String>> {
        let names = fs::read_dir(&self.folder)
            .and_then(|entries| entries.map(|entry| Ok(entry?.file_name())).collect());
        let mut names: Vec<_> = match names {
            Ok(names) => names,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Vec::new(),
            Err(error) => {
                return vec![Err(format!(
                    "the notes in {} can't be read: {error}",
                    self.folder.display()
                ))];
            }
        };
        names.retain(|name| {
            name.as_encoded_bytes().ends_with(b".json")
                && !name.as_encoded_bytes().starts_with(b".")
        });
        names.merge_sort();
        let load = |id: NoteId| match self.read(&id) {
            Ok(note) => Some(Ok((id, note))),
            // Another forage has just replaced it.
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => Some(Err(format!(
                "the note {} can't be read: {error}",
                self.folder.join(&id.0).display()
            ))),
        };
        names.into_iter().map(NoteId).filter_map(load).collect()
    }

    pub fn add(&self, note: &StoredNote) -> io::Result<()> {
        create_private_folder(&self.folder)?;
        let mut file = NamedTempFile::new_in(&self.folder)?;
        file.write_all(&serde_json::to_vec_pretty(note)?)?;
        file.as_file().sync_all()?;
        let name = format!(
            "{:020}-{:08x}.json",
            jiff::Timestamp::now().as_microsecond(),
            fastrand::u32(..)
        );
        file.persist_noclobber(self.folder.join(name))?;
        File::open(&self.folder)?.sync_all()
    }

    pub fn remove(&self, id: &NoteId) -> io::Result<()> {
        match fs::remove_file(self.folder.join(&id.0)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            removed => removed,
        }
    }

    fn read(&self, id: &NoteId) -> io::Result<StoredNote> {
        let (file, _) = open_regular(&self.folder.join(&id.0))?;
        let text = io::read_to_string(decoded(file).take(MAX_BYTES))?;
        match serde_json::from_str::<Versioned>(&text)?.version {
            VERSION => Ok(serde_json::from_str(&text)?),
            later => Err(io::Error::other(format!(
                "it is in format {later}, and needs a later forage"
            ))),
        }
    }
}
