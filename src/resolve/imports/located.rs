//! Where an import may lead, before any file is parsed.

use std::path::{Path, PathBuf};

use crate::resolve::infer::{Resolution, Resolver};

#[derive(Clone)]
pub enum Located {
    /// The standard library or a manifest says so.
    Outside,
    /// The files or folders that are possible, the likeliest first. With none, it is unknown.
    Among {
        paths: Vec<PathBuf>,
        /// It may also be none of them.
        is_guess: bool,
    },
}

impl Located {
    pub fn among(paths: impl IntoIterator<Item = PathBuf>, is_guess: bool) -> Located {
        Located::Among {
            paths: paths.into_iter().collect(),
            is_guess,
        }
    }

    pub fn unknown() -> Located {
        Located::among([], false)
    }

    pub fn resolve(
        &self,
        resolver: &mut Resolver,
        name: &str,
        open: impl Fn(&mut Resolver, &Path) -> Resolution,
    ) -> Resolution {
        let Located::Among { paths, is_guess } = self else {
            return Resolution::outside(name, name);
        };
        let all: Vec<_> = paths.iter().map(|path| open(resolver, path)).collect();
        let found = resolver.one_of(all);
        resolver.is_guess |= *is_guess && found.is_found();
        found
    }
}

/// The file at this path as a module, if it is in the roots.
pub fn module_at(resolver: &mut Resolver, path: &Path) -> Resolution {
    let file = resolver.workspace.locate(path);
    let unit = file.and_then(|file| resolver.unit(file));
    Resolution::of_symbols(unit.map(|unit| unit.as_module()))
}

/// The first of these paths that is a file in the roots, as a module.
pub fn first_module(
    resolver: &mut Resolver,
    paths: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Resolution {
    let mut modules = paths
        .into_iter()
        .map(|path| module_at(resolver, path.as_ref()));
    modules.find(Resolution::is_found).unwrap_or_default()
}
