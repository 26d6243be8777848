//! What all manifests have in common: how they are read, and how far a package's name is trusted.

use std::path::{Path, PathBuf};

use crate::files::Reach;
use crate::resolve::Workspace;
use crate::text::read_whole;

/// A manifest may lie above the roots or be ignored, so it need not be among their files.
pub fn read(reach: &Reach, path: &Path) -> Option<String> {
    let bytes = reach
        .may_consult(path, path)
        .then(|| read_whole(path).ok())??;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// The folders in the roots that have a manifest of this name.
pub fn folders_with(workspace: &Workspace, name: &str) -> Vec<PathBuf> {
    let manifests = workspace.ending_with(name);
    let folder = |&file| Some(workspace.path(file).parent()?.to_owned());
    manifests.iter().filter_map(folder).collect()
}

/// Whether a folder is in a root that was opened beside the importer's. A dependency's sources
/// there are what the user means by it. In the importer's own root, a package of that name that
/// the build does not use may be a fixture or another version.
pub fn is_opened_beside(workspace: &Workspace, folder: &Path, importer: &Path) -> bool {
    let root_of = |path: &Path| {
        let roots = workspace.corpus.origins.iter().map(|root| &root.absolute);
        roots.filter(|root| path.starts_with(root)).max()
    };
    root_of(folder) != root_of(importer)
}
