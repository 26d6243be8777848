//! The user's say in which files a tree has, beyond its ignore files.

use std::path::Path;

use ignore::gitignore::Gitignore;
use serde::{Deserialize, Serialize};

use super::globs;

/// Each has an index of its own, so one can never answer for another.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Inclusion {
    /// Also the hidden files that git does not track.
    pub hidden: bool,
    pub no_ignore: bool,
    /// Globs as in a `.gitignore` at the top of the tree. They outrank every other rule.
    exclude: Vec<String>,
}

impl Inclusion {
    /// Fails with the position of the bad glob, and what is wrong with it.
    pub fn new(
        hidden: bool,
        no_ignore: bool,
        exclude: Vec<String>,
    ) -> Result<Inclusion, (usize, String)> {
        globs::compile(Path::new(""), exclude.iter().map(String::as_str))?;
        Ok(Inclusion {
            hidden,
            no_ignore,
            exclude,
        })
    }

    pub fn exclude(&self) -> &[String] {
        &self.exclude
    }

    /// Whether what is excluded depends on which folder is the root.
    pub fn has_anchored_exclusion(&self) -> bool {
        let is_anchored = |glob: &String| {
            let inner = glob.trim_start_matches('!').trim_end_matches('/');
            inner.trim_start_matches("**/").contains('/')
        };
        self.exclude.iter().any(is_anchored)
    }

    /// Every file but a repository's own data.
    pub fn everything() -> Inclusion {
        Inclusion {
            hidden: true,
            no_ignore: true,
            exclude: Vec::new(),
        }
    }

    /// For a file outside every tree, where only the globs that are not anchored can match.
    pub(super) fn excludes_anywhere(&self, file: &Path) -> bool {
        let excluded = self.excluded_below(Path::new("/"));
        excluded
            .matched_path_or_any_parents(file, false)
            .is_ignore()
    }

    pub(super) fn excluded_below(&self, top: &Path) -> Gitignore {
        let compiled = globs::compile(top, self.exclude.iter().map(String::as_str));
        compiled.unwrap_or_else(|_| Gitignore::empty())
    }
}
