//! Globs from the configuration, which are read as the lines of a `.gitignore` are.

use std::path::Path;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

/// Fails with the position of the bad glob, and what is wrong with it.
pub fn compile<'a>(
    top: &Path,
    globs: impl Iterator<Item = &'a str>,
) -> Result<Gitignore, (usize, String)> {
    let mut builder = GitignoreBuilder::new(top);
    builder.allow_unclosed_class(false);
    for (position, glob) in globs.enumerate() {
        builder
            .add_line(None, glob)
            .map_err(|error| (position, error.to_string()))?;
    }
    builder.build().map_err(|error| (0, error.to_string()))
}
