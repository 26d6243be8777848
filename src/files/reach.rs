//! Which other files an import or an include may lead to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::walk::Scope;

/// By default, any. It lasts for one question, since a [`Scope`] sees no later edit of a rule.
#[derive(Clone, Default)]
pub struct Reach {
    /// Only the files that a search of these roots covers, once links and `..` are resolved.
    pub within: Option<Arc<[Scope]>>,
    /// None from a file in this folder: its neighbours there may be missing or outdated.
    pub not_from: Option<PathBuf>,
}

impl Reach {
    /// For a file whose text may be shown.
    pub fn leads(&self, from: &Path, to: &Path) -> bool {
        self.allows(from, to, |scope, real| scope.covers(real) == Some(Ok(())))
    }

    /// For a manifest, which only steers a jump. Builds often write theirs to an ignored folder.
    pub fn may_consult(&self, from: &Path, manifest: &Path) -> bool {
        self.allows(from, manifest, |scope, real| scope.holds(real))
    }

    fn allows(&self, from: &Path, to: &Path, test: impl Fn(&Scope, &Path) -> bool) -> bool {
        let is_within = |scopes: &Arc<[Scope]>| {
            let real = to.canonicalize();
            real.is_ok_and(|real| scopes.iter().any(|scope| test(scope, &real)))
        };
        self.not_from.iter().all(|folder| !from.starts_with(folder))
            && self.within.iter().all(is_within)
    }
}
