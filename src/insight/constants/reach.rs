//! Which other files a name may lead to.

use std::path::{Path, PathBuf};

#[derive(Clone, Default)]
pub enum Reach {
    #[default]
    Anywhere,
    /// Only those at or below these canonical paths, once links and `..` are resolved.
    Within(Vec<PathBuf>),
    /// Any, but none from a file in this folder: its neighbours there may be missing or outdated.
    NotFrom(PathBuf),
}

impl Reach {
    pub(super) fn leads(&self, from: &Path, to: &Path) -> bool {
        match self {
            Reach::Anywhere => true,
            Reach::Within(roots) => to
                .canonicalize()
                .is_ok_and(|real| roots.iter().any(|root| real.starts_with(root))),
            Reach::NotFrom(folder) => !from.starts_with(folder),
        }
    }
}
