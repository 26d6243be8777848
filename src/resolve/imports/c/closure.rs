//! The headers that a file includes, directly or not, found only as far as they are needed.

use foldhash::HashSet;

use super::headers::Includer;
use crate::corpus::FileRef;
use crate::resolve::Workspace;
use crate::resolve::unit::Unit;

/// Several times what a file of Linux or LLVM includes.
const MAX_HEADERS: usize = 4000;

/// The nearest come first.
#[derive(Default)]
pub struct IncludeClosure {
    files: Vec<FileRef>,
    seen: HashSet<FileRef>,
    /// Those that were reached through an `#include` that may mean several files.
    doubtful: HashSet<FileRef>,
    /// How many files' includes have been added, counting the one that it starts from.
    expanded: usize,
}

impl IncludeClosure {
    pub fn get(&mut self, position: usize, workspace: &Workspace, from: &Unit) -> Option<FileRef> {
        while position >= self.files.len()
            && self.files.len() < MAX_HEADERS
            && !workspace.cancel.is_cancelled()
        {
            let header = match self.expanded.checked_sub(1) {
                Some(next) => Some(*self.files.get(next)?),
                None => None,
            };
            let is_doubtful = header.is_some_and(|file| self.is_doubtful(file));
            let includer = Includer {
                workspace,
                source: from,
            };
            for possible in includer.included_by(header) {
                for &file in possible.iter().filter(|&&file| self.seen.insert(file)) {
                    self.files.push(file);
                    self.doubtful
                        .extend((is_doubtful || possible.len() > 1).then_some(file));
                }
            }
            self.expanded += 1;
        }
        self.files.get(position).copied()
    }

    pub fn is_doubtful(&self, file: FileRef) -> bool {
        self.doubtful.contains(&file)
    }
}
