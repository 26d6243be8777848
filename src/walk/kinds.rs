//! A project's own rules for which files are tests, generated, vendored or tools.

use std::sync::Arc;

use bstr::ByteSlice;
use ignore::Match;
use ignore::gitignore::Gitignore;

use super::{FileFlags, globs};

/// For each flag, globs as in `.gitignore`: the last that matches decides, and `!` takes the flag off.
#[derive(Clone, Default)]
pub struct KindRules(Vec<(FileFlags, Arc<Gitignore>)>);

impl KindRules {
    /// Fails with the position of the bad glob, and what is wrong with it.
    pub fn add<'a>(
        &mut self,
        flag: FileFlags,
        globs: impl Iterator<Item = &'a str>,
    ) -> Result<(), (usize, String)> {
        let rules = globs::compile("".as_ref(), globs)?;
        self.0
            .extend((!rules.is_empty()).then(|| (flag, Arc::new(rules))));
        Ok(())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// `flags` are what the conventions say of the file at this path below its root.
    pub fn apply(&self, flags: FileFlags, path: &[u8]) -> FileFlags {
        self.0.iter().fold(flags, |flags, (flag, rules)| {
            match rules.matched_path_or_any_parents(path.to_path_lossy(), false) {
                Match::None => flags,
                Match::Ignore(_) => flags | *flag,
                Match::Whitelist(_) => flags.without(*flag),
            }
        })
    }
}
