//! Which other files a name may lead to.

use std::path::{Path, PathBuf};

#[derive(Clone, Default)]
pub enum Reach {
    #[default]
    Anywhere,
    /// Only those at or below these canonical paths, once links and `..` are resolved.
    Within(Vec<PathBuf>),
}

impl Reach {
    pub(super) fn leads(&self, _from: &Path, to: &Path) -> bool {
        match self {
            Reach::Anywhere => true,
            Reach::Within(roots) => to
                .canonicalize()
                .is_ok_and(|real| roots.iter().any(|root| real.starts_with(root))),
        }
    }
}
