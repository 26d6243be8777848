//! Decides whether a path is left out, with ripgrep's order of precedence.
//!
//! The `ignore` crate parses and matches each file. Its walker would also stack them, but takes
//! a file that it can't read for an empty one, and says nothing.

use std::io::{self, ErrorKind};
use std::path::Path;
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::rules::{RuleFileKind, RuleFiles, RuleOrigin};
use super::{ReadError, file_name};

/// A rule of an earlier source beats any of a later one, however near.
const PRECEDENCE: [RuleOrigin; 5] = [
    RuleOrigin::Rgignore,
    RuleOrigin::Ignore,
    RuleOrigin::Gitignore,
    RuleOrigin::GitExclude,
    RuleOrigin::GitGlobal,
];

/// The rules in force in a folder.
#[derive(Default)]
pub(super) struct IgnoreMatcher {
    /// The outermost first.
    files: Vec<(RuleOrigin, Arc<Gitignore>)>,
    is_in_repository: bool,
}

impl IgnoreMatcher {
    /// These rules and those of one more folder. A file that can't be read joins its errors.
    pub fn with(&self, rules: &mut RuleFiles) -> IgnoreMatcher {
        let mut kinds = rules.found.iter().map(|(_, _, kind)| kind);
        let starts_repository = kinds.any(|kind| *kind == RuleFileKind::Repository);
        let mut files = self.files.clone();
        if starts_repository {
            files.retain(|(source, _)| {
                !matches!(source, RuleOrigin::Gitignore | RuleOrigin::GitExclude)
            });
        }
        for (source, path, kind) in &rules.found {
            if matches!(kind, RuleFileKind::File(_)) {
                match parse(&rules.folder, path) {
                    Ok(file) => files.push((*source, Arc::new(file))),
                    Err(error) => rules.errors.push(ReadError::new(path, error)),
                }
            }
        }
        IgnoreMatcher {
            files,
            is_in_repository: self.is_in_repository || starts_repository,
        }
    }

    /// Whether a rule leaves the path out, or brings it in. `None` if none speaks of it.
    pub fn ignores(&self, absolute: &Path, is_folder: bool) -> Option<bool> {
        let sources = PRECEDENCE.into_iter().filter(|source| {
            self.is_in_repository || matches!(source, RuleOrigin::Rgignore | RuleOrigin::Ignore)
        });
        let decision = sources
            .flat_map(|source| self.files.iter().rev().filter(move |file| file.0 == source))
            .map(|(_, file)| file.matched(absolute, is_folder))
            .find(|decision| !decision.is_none());
        decision.map(|decision| decision.is_ignore())
    }
}

/// To ripgrep, a name that also ends in a dot is not hidden.
pub(super) fn is_hidden(path: &[u8]) -> bool {
    file_name(path).starts_with(b".") && !path.ends_with(b".")
}

/// As in ripgrep, a faulty rule is skipped, and the file ends at a line that is not UTF-8.
fn parse(folder: &Path, path: &Path) -> io::Result<Gitignore> {
    let mut builder = GitignoreBuilder::new(folder);
    let errors = match builder.add(path) {
        Some(ignore::Error::Partial(errors)) => errors,
        one => one.into_iter().collect(),
    };
    let mut failures = errors.into_iter().filter_map(ignore::Error::into_io_error);
    match failures.find(|error| error.kind() != ErrorKind::InvalidData) {
        Some(error) => Err(error),
        None => Ok(builder.build().unwrap_or_else(|_| Gitignore::empty())),
    }
}
