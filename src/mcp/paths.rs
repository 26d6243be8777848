//! The one way from a client's path to a file, which never leads out of the roots.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::engine::Place;

/// Reads `named` as results print it, or else from each root. What lies outside gets the same
/// error as what does not exist, so that a client learns nothing of it.
pub fn locate(named: &str, roots: &[Place]) -> Result<Place> {
    let from_roots = roots.iter().map(|root| root.absolute.join(named));
    std::iter::once(PathBuf::from(named))
        .chain(from_roots)
        .filter_map(|path| path.canonicalize().ok())
        .filter(|real| real.is_file() || real.is_dir())
        .find_map(|real| roots.iter().find_map(|root| below(root, &real)))
        .with_context(|| format!("{named}: no such file or folder within the roots"))
}

fn below(root: &Place, real: &Path) -> Option<Place> {
    let relative = real.strip_prefix(&root.absolute).ok()?;
    Some(Place {
        repo: root.repo.clone(),
        relative: relative.into(),
        // Joining an empty path would put a `/` after a root that is a file.
        shown: root.shown.iter().chain(relative).collect(),
        absolute: real.into(),
    })
}
