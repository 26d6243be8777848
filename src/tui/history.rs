//! Past searches, kept across runs.
//!
//! The file holds one JSON string a line, oldest first. A line that is anything else is passed over.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::PathBuf;

use bstr::ByteSlice;
use etcetera::BaseStrategy;
use tempfile::NamedTempFile;

/// Months of searching, in a file that takes no noticeable time to read.
const MAX_SEARCHES: usize = 500;

pub struct History {
    folder: PathBuf,
}

impl History {
    /// `None` for a user with no home folder.
    pub fn of_user() -> Option<History> {
        let folders = etcetera::choose_base_strategy().ok()?;
        let state = folders.state_dir().unwrap_or_else(|| folders.data_dir());
        Some(History {
            folder: state.join("forage"),
        })
    }

    /// Oldest first.
    pub fn load(&self) -> io::Result<Vec<String>> {
        let text = match fs::read(self.folder.join("history")) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            text => text?,
        };
        Ok(text.lines().flat_map(serde_json::from_slice).collect())
    }

    /// Reads the file again under a lock, so that what another forage added is kept, and replaces
    /// it whole, so that a crash leaves the old one.
    pub fn add(&self, search: &str) -> io::Result<()> {
        crate::system::create_private_folder(&self.folder)?;
        let lock = File::create(self.folder.join("history.lock"))?;
        lock.lock()?;
        let mut searches = self.load()?;
        push_newest(&mut searches, search);
        let mut text = Vec::new();
        for search in &searches {
            serde_json::to_writer(&mut text, search)?;
            text.push(b'\n');
        }
        let mut file = NamedTempFile::new_in(&self.folder)?;
        file.write_all(&text)?;
        file.persist(self.folder.join("history"))?;
        Ok(())
    }
}

pub fn push_newest(searches: &mut Vec<String>, search: &str) {
    searches.retain(|old| old != search);
    searches.push(search.into());
    searches.drain(..searches.len().saturating_sub(MAX_SEARCHES));
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    fn history(home: &tempfile::TempDir) -> History {
        History {
            folder: home.path().into(),
        }
    }

    #[test]
    fn the_format_is_fixed_and_damage_costs_only_its_line() {
        let home = tempfile::tempdir().unwrap();
        let file = home.path().join("history");
        fs::write(&file, b"\"one\"\r\n\xff\n\"two\"\n\"cut sh").unwrap();
        history(&home).add("a\n\"b\"").unwrap();
        history(&home).add("one").unwrap();
        let text = fs::read_to_string(&file).unwrap();
        assert_eq!(text, "\"two\"\n\"a\\n\\\"b\\\"\"\n\"one\"\n");
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }

    #[test]
    fn writers_at_once_lose_nothing() {
        let home = tempfile::tempdir().unwrap();
        std::thread::scope(|scope| {
            for writer in 0..4 {
                let history = history(&home);
                scope.spawn(move || {
                    (0..10).for_each(|n| history.add(&format!("{writer} {n}")).unwrap())
                });
            }
        });
        assert_eq!(history(&home).load().unwrap().len(), 40);
    }

    #[test]
    fn the_oldest_searches_give_way() {
        let mut searches: Vec<_> = (0..MAX_SEARCHES).map(|n| n.to_string()).collect();
        push_newest(&mut searches, "new");
        assert_eq!((searches.len(), searches[0].as_str()), (MAX_SEARCHES, "1"));
    }
}
