//! Finds a header without a compiler's search path: beside its includer, or in the nearest folder
//! above the file asked about that has it.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use foldhash::HashMap;

pub struct SearchPath {
    /// Nearest first.
    roots: Vec<PathBuf>,
    /// A common header is named hundreds of times over.
    located: RefCell<HashMap<(String, bool), Option<PathBuf>>>,
}

impl SearchPath {
    pub fn around(folder: &Path) -> SearchPath {
        let mut roots = Vec::new();
        // The top of the file system holds the machine's headers, not the project's.
        for ancestor in folder
            .ancestors()
            .filter(|ancestor| ancestor.parent().is_some())
        {
            let candidates = [
                ancestor.to_owned(),
                ancestor.join("include"),
                ancestor.join("include/uapi"),
            ];
            roots.extend(candidates.into_iter().filter(|root| root.is_dir()));
            if ancestor.join(".git").exists() {
                break;
            }
        }
        SearchPath {
            roots,
            located: RefCell::default(),
        }
    }

    pub fn locate(&self, path: &str, is_quoted: bool, includer: &Path) -> Option<PathBuf> {
        let beside = includer.parent().filter(|_| is_quoted);
        beside.and_then(|folder| file_in(folder, path)).or_else(|| {
            let mut located = self.located.borrow_mut();
            let entry = located.entry((path.into(), is_quoted));
            entry
                .or_insert_with(|| self.search(path, is_quoted))
                .clone()
        })
    }

    fn search(&self, path: &str, is_quoted: bool) -> Option<PathBuf> {
        // A bare `<time.h>` is the system's, even if the project has a `time.h` among its sources.
        let is_bare = !is_quoted && !path.contains('/');
        self.roots
            .iter()
            .filter(|root| !is_bare || root.ends_with("include"))
            .find_map(|root| file_in(root, path))
    }
}

fn file_in(folder: &Path, name: &str) -> Option<PathBuf> {
    let path = Some(folder.join(name)).filter(|path| path.is_file())?;
    // A header that is reached through `..` must be recognised when it is reached again.
    if name.contains("..") {
        path.canonicalize().ok()
    } else {
        Some(path)
    }
}
