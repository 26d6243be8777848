//! Reading a manifest of any language.

use std::path::Path;

use crate::files::Reach;
use crate::text::read_whole;

/// A manifest may lie above the roots or be ignored, so it need not be among their files.
pub fn read(reach: &Reach, path: &Path) -> Option<String> {
    if !reach.may_consult(path, path) {
        return None;
    }
    let bytes = read_whole(path).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}
