//! Which other files an import or an include may lead to.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::installed;
use crate::syntax::Language;
use crate::walk::Scope;

/// The default allows every file. Make one for each request: a [`Scope`] sees no later edit of a rule.
#[derive(Clone, Default)]
pub struct Reach {
    /// Only the files that a search of these roots covers, once links and `..` are resolved.
    pub within: Option<Arc<[Scope]>>,
    /// With `within`, also the source files of installed dependencies.
    pub takes_installed: bool,
    /// None from a file in this folder: its neighbours there may be missing or outdated.
    pub not_from: Option<PathBuf>,
}

impl Reach {
    /// For a file whose text may be shown.
    pub fn leads(&self, from: &Path, to: &Path) -> bool {
        self.allows(from, to, |scope, real| {
            scope.covers(real) == Some(Ok(())) || self.serves_installed(real)
        })
    }

    /// Only source files, in the roots' own package folders or in those that the environment names.
    pub fn serves_installed(&self, real: &Path) -> bool {
        let scopes = self.within.as_deref().unwrap_or_default();
        let language = Language::of_path(real.as_os_str().as_encoded_bytes());
        let is_source = [
            "c",
            "cpp",
            "go",
            "python",
            "rust",
            "javascript",
            "typescript",
            "tsx",
        ]
        .contains(&language.name());
        let is_own = || {
            scopes.iter().any(|scope| {
                scope
                    .below(real)
                    .is_some_and(installed::is_in_package_folder)
            })
        };
        self.takes_installed
            && is_source
            && !scopes.iter().any(|scope| scope.bars(real))
            && (is_own() || installed::is_in_environment(real))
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
