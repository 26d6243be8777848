//! Which other files an import or an include may lead to.

use std::path::{Path, PathBuf};

/// By default, any.
#[derive(Clone, Default)]
pub struct Reach {
    /// Only those at or below these canonical paths, once links and `..` are resolved.
    pub within: Option<Vec<PathBuf>>,
    /// None from a file in this folder: its neighbours there may be missing or outdated.
    pub not_from: Option<PathBuf>,
}

impl Reach {
    pub fn leads(&self, from: &Path, to: &Path) -> bool {
        let is_within = |roots: &Vec<PathBuf>| {
            let real = to.canonicalize();
            real.is_ok_and(|real| roots.iter().any(|root| real.starts_with(root)))
        };
        self.not_from.iter().all(|folder| !from.starts_with(folder))
            && self.within.iter().all(is_within)
    }
}
