//! The one rule for which names a tree has. A walk applies it to what it lists, and
//! [`Scope`](super::Scope) to any path.

use std::path::Path;
use std::sync::Arc;

use ignore::gitignore::Gitignore;

use super::Tree;
use super::matcher::{IgnoreMatcher, is_hidden};
use super::rules::RuleFiles;
use super::tracked::Tracker;

/// Judges the names in one folder.
#[derive(Clone)]
pub(super) struct Judge {
    matcher: Arc<IgnoreMatcher>,
    excluded: Arc<Gitignore>,
    takes_hidden: bool,
    takes_ignored: bool,
    /// For the repository around the folder, if there is one.
    pub tracker: Option<Arc<Tracker>>,
    /// Whether the folder is entered only for the tracked files below it.
    pub is_hidden: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    In,
    IfTracked,
    Ignored,
    Excluded,
    /// `.git` or `.jj`.
    Repository,
}

impl Judge {
    /// For the tree's own folder, before its rules are added. Failures join the errors of `above`.
    pub fn above(tree: &Tree, above: &mut [RuleFiles]) -> Judge {
        let stack = |matcher: IgnoreMatcher, rules| matcher.with(rules);
        let matcher = above.iter_mut().fold(IgnoreMatcher::default(), stack);
        let git_index = above.iter().rev().find_map(|set| set.git_index.as_ref());
        Judge {
            matcher: matcher.into(),
            excluded: tree.inclusion.excluded_below(&tree.folder).into(),
            takes_hidden: tree.inclusion.hidden,
            takes_ignored: tree.inclusion.no_ignore,
            tracker: git_index.map(|index| Tracker::new(&tree.folder, index, false).into()),
            is_hidden: false,
        }
    }

    /// Adds the folder's own rules. A file that can't be read joins their errors.
    pub fn add(&mut self, rules: &mut RuleFiles) {
        self.matcher = self.matcher.with(rules).into();
        if let Some(index) = &rules.git_index {
            self.tracker = Some(Tracker::new(&rules.folder, index, self.is_hidden).into());
        }
    }

    pub fn verdict(&self, absolute: &Path, is_folder: bool) -> Verdict {
        let name = absolute.file_name().unwrap_or_default();
        // Before the ignore files, since a rule as common as `!*/` would bring it in.
        if RuleFiles::is_repository_name(name) {
            return Verdict::Repository;
        }
        if self.excluded.matched(absolute, is_folder).is_ignore() {
            return Verdict::Excluded;
        }
        let ruling = (!self.takes_ignored).then(|| self.matcher.ignores(absolute, is_folder));
        match ruling.flatten() {
            Some(true) => Verdict::Ignored,
            _ if self.is_hidden => Verdict::IfTracked,
            None if !self.takes_hidden && is_hidden(name.as_encoded_bytes()) => Verdict::IfTracked,
            _ => Verdict::In,
        }
    }
}
