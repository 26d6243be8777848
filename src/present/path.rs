//! Paths that are safe to print.

use std::ops::RangeInclusive;
use std::path::Path;

use crate::text::visible;

pub fn path(path: &Path) -> String {
    visible(path.as_os_str().as_encoded_bytes())
}

/// `pot.go:10-14`, or `pot.go:10` for one line.
pub fn path_with_lines(file: &Path, lines: &RangeInclusive<usize>) -> String {
    match (lines.start(), lines.end()) {
        (first, last) if first == last => format!("{}:{first}", path(file)),
        (first, last) => format!("{}:{first}-{last}", path(file)),
    }
}
