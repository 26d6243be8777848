//! The `glob` of the `grep` tool. Unlike ripgrep's `--glob`, it never overrides an ignore rule.

use std::path::{Component, Path, PathBuf};

use anyhow::{Result, anyhow};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::engine::Place;

pub struct Glob<'a> {
    rule: Gitignore,
    is_negated: bool,
    /// It starts with a root as the tools print it.
    is_spelt_out: bool,
    roots: &'a [Place],
}

impl<'a> Glob<'a> {
    /// It is read as a line of a `.gitignore` in each root. An empty one admits every file.
    pub fn new(typed: &str, roots: &'a [Place]) -> Result<Glob<'a>> {
        let (glob, is_negated) = match typed.strip_prefix('!') {
            Some(rest) => (rest, true),
            None => (typed, false),
        };
        let line = match glob {
            _ if glob.starts_with("./") => glob[1..].to_owned(),
            _ if glob.starts_with(['#', '!']) => format!("\\{glob}"),
            _ => glob.to_owned(),
        };
        let mut builder = GitignoreBuilder::new("");
        builder.allow_unclosed_class(false).add_line(None, &line)?;
        let rule = builder
            .build()
            .map_err(|_| anyhow!("the glob is too complex"))?;
        let starts_with = |root: &Place| {
            let root = names(&root.shown);
            root != Path::new("") && names(Path::new(glob)).starts_with(root)
        };
        Ok(Glob {
            rule,
            is_negated,
            is_spelt_out: roots.iter().any(starts_with),
            roots,
        })
    }

    /// `printed` is the file's path as the tools print it.
    pub fn admits(&self, printed: &Path) -> bool {
        if self.rule.is_empty() {
            return true;
        }
        let printed = names(printed);
        let matches_below = |root: &Place| {
            let Ok(relative) = printed.strip_prefix(names(&root.shown)) else {
                return false;
            };
            // A root that is a file has only its name.
            let name = printed.file_name().filter(|_| relative == Path::new(""));
            self.matches(name.map_or(relative, Path::new))
        };
        let matches_in_full = self.is_spelt_out && self.matches(&printed);
        (self.roots.iter().any(matches_below) || matches_in_full) != self.is_negated
    }

    /// To leave a folder out is to leave out its files.
    fn matches(&self, relative: &Path) -> bool {
        match self.is_negated {
            true => self
                .rule
                .matched_path_or_any_parents(relative, false)
                .is_ignore(),
            false => self.rule.matched(relative, false).is_ignore(),
        }
    }
}

/// The path without a leading `/` or `./`.
fn names(path: &Path) -> PathBuf {
    let is_name = |part: &Component| !matches!(part, Component::RootDir | Component::CurDir);
    path.components().filter(is_name).collect()
}
