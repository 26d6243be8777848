//! Past searches and the places where the user stopped, kept across runs.
//!
//! The file holds one search a line, oldest first. In format 2 it is a JSON object with `query` and
//! `roots`. In format 1 it was a JSON string: such a line has no roots, and is kept as it is. A line
//! that is anything else is passed over.
//!
//! Places are in a file of their own, one JSON object a line, with `roots`, `path` and `line`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use bstr::ByteSlice;
use etcetera::BaseStrategy;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::sort::MergeSort;
use crate::system::create_private_folder;

/// Months of searching, in a file that takes no noticeable time to read.
const MAX_SEARCHES: usize = 500;

const SEARCHES: &str = "history";
const PLACES: &str = "places";

pub struct UserHistory {
    folder: PathBuf,
    /// The roots that this browser searches, sorted.
    roots: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
enum StoredSearch {
    Rooted { query: String, roots: Vec<String> },
    Rootless(String),
}

#[derive(PartialEq, Serialize, Deserialize)]
struct StoredPlace {
    roots: Vec<String>,
    path: PathBuf,
    line: usize,
}

/// The searches that one browser may offer, oldest first.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Recent {
    /// From format 1, which does not say where they were made.
    pub rootless: Vec<String>,
    pub own: Vec<String>,
}

impl Recent {
    pub fn all(&self) -> Vec<&str> {
        let searches = self.rootless.iter().chain(&self.own);
        searches.map(String::as_str).collect()
    }
}

impl UserHistory {
    /// `None` for a user with no home folder.
    pub fn of_user(mut roots: Vec<String>) -> Option<UserHistory> {
        let folders = etcetera::choose_base_strategy().ok()?;
        let state = folders.state_dir().unwrap_or_else(|| folders.data_dir());
        roots.merge_sort();
        Some(UserHistory {
            folder: state.join("forage"),
            roots,
        })
    }

    pub fn recent(&self) -> io::Result<Recent> {
        let mut recent = Recent::default();
        for stored in self.load(SEARCHES)? {
            match stored {
                StoredSearch::Rootless(query) => recent.rootless.push(query),
                StoredSearch::Rooted { query, roots } if roots == self.roots => {
                    recent.own.push(query)
                }
                StoredSearch::Rooted { .. } => {}
            }
        }
        Ok(recent)
    }

    pub fn add(&self, query: &str) -> io::Result<()> {
        let search = StoredSearch::Rooted {
            query: query.into(),
            roots: self.roots.clone(),
        };
        self.change(SEARCHES, |searches| push_newest(searches, search))
    }

    /// The file and the line.
    pub fn last_place(&self) -> Option<(PathBuf, usize)> {
        let places: Vec<StoredPlace> = self.load(PLACES).ok()?;
        let own = places
            .into_iter()
            .rfind(|place| place.roots == self.roots)?;
        Some((own.path, own.line))
    }

    pub fn set_last_place(&self, path: &Path, line: usize) -> io::Result<()> {
        // JSON can't hold a name that is not UTF-8.
        if path.to_str().is_none() {
            return Ok(());
        }
        self.change(PLACES, |places: &mut Vec<StoredPlace>| {
            places.retain(|place| place.roots != self.roots);
            push_newest(
                places,
                StoredPlace {
                    roots: self.roots.clone(),
                    path: path.into(),
                    line,
                },
            );
        })
    }

    /// Reads the file again under a lock, so that what another forage added is kept, and replaces
    /// it whole, so that a crash leaves the old one.
    fn change<T: Serialize + DeserializeOwned>(
        &self,
        name: &str,
        change: impl FnOnce(&mut Vec<T>),
    ) -> io::Result<()> {
        create_private_folder(&self.folder)?;
        let lock = File::create(self.folder.join("history.lock"))?;
        lock.lock()?;
        let mut rows = self.load(name)?;
        change(&mut rows);
        let mut text = Vec::new();
        for row in &rows {
            serde_json::to_writer(&mut text, row)?;
            text.push(b'\n');
        }
        let mut file = NamedTempFile::new_in(&self.folder)?;
        file.write_all(&text)?;
        file.persist(self.folder.join(name))?;
        Ok(())
    }

    fn load<T: DeserializeOwned>(&self, name: &str) -> io::Result<Vec<T>> {
        let text = match fs::read(self.folder.join(name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Vec::new(),
            text => text?,
        };
        Ok(text.lines().flat_map(serde_json::from_slice).collect())
    }
}

pub fn push_newest<T: PartialEq>(rows: &mut Vec<T>, row: T) {
    rows.retain(|old| *old != row);
    rows.push(row);
    rows.drain(..rows.len().saturating_sub(MAX_SEARCHES));
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    fn history(home: &tempfile::TempDir, root: &str) -> UserHistory {
        UserHistory {
            folder: home.path().into(),
            roots: vec![root.into()],
        }
    }

    #[test]
    fn the_format_is_fixed_and_damage_costs_only_its_line() {
        let home = tempfile::tempdir().unwrap();
        let file = home.path().join("history");
        fs::write(&file, b"\"one\"\r\n\xff\n\"two\"\n\"cut sh").unwrap();
        history(&home, "/r").add("a\n\"b\"").unwrap();
        let added = r#"{"query":"a\n\"b\"","roots":["/r"]}"#;
        let text = fs::read_to_string(&file).unwrap();
        assert_eq!(text, format!("\"one\"\n\"two\"\n{added}\n"));
        assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }

    #[test]
    fn a_search_belongs_to_its_roots_and_one_of_format_1_to_all() {
        let home = tempfile::tempdir().unwrap();
        fs::write(home.path().join("history"), "\"old\"\n").unwrap();
        for (root, query) in [("/a", "one"), ("/a", "two"), ("/b", "two"), ("/a", "one")] {
            history(&home, root).add(query).unwrap();
        }
        let recent = |root| history(&home, root).recent().unwrap();
        assert_eq!(recent("/a").all(), ["old", "two", "one"]);
        assert_eq!(recent("/b").own, ["two"]);
        assert_eq!(recent("/c").all(), ["old"]);
    }

    #[test]
    fn writers_at_once_lose_nothing() {
        let home = tempfile::tempdir().unwrap();
        std::thread::scope(|scope| {
            for writer in 0..4 {
                let history = history(&home, "/r");
                scope.spawn(move || {
                    (0..10).for_each(|n| history.add(&format!("{writer} {n}")).unwrap())
                });
            }
        });
        assert_eq!(history(&home, "/r").recent().unwrap().own.len(), 40);
    }

    #[test]
    fn the_oldest_searches_give_way() {
        let mut searches: Vec<_> = (0..MAX_SEARCHES).collect();
        push_newest(&mut searches, MAX_SEARCHES);
        assert_eq!((searches.len(), searches[0]), (MAX_SEARCHES, 1));
    }
}
