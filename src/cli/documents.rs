//! The loop of the commands that print something of each named file.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use super::{Outcome, warn};
use crate::engine::insight::Explainer;
use crate::syntax::Document;

/// `print` returns how many rows it wrote. A file that can't be read is reported and passed over.
pub(super) fn print_each(
    explainer: &Explainer,
    paths: &[PathBuf],
    print: impl Fn(&mut dyn Write, &Path, &Document) -> io::Result<usize>,
) -> io::Result<Outcome> {
    let mut out = BufWriter::new(io::stdout().lock());
    let mut rows = 0;
    let mut has_failed = false;
    for path in paths {
        match explainer.read(path) {
            Ok(document) => rows += print(&mut out, path, &document)?,
            Err(error) => {
                has_failed = true;
                warn(format_args!("{}: {error}", path.display()));
            }
        }
        out.flush()?;
    }
    Ok(match has_failed {
        true => Outcome::Incomplete,
        false => Outcome::found(rows > 0),
    })
}
