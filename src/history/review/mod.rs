//! A change as a list of the definitions that it adds, modifies, removes or moves.

mod change;
mod comparison;
mod definitions;
mod files;
mod gather;
mod load;
mod rows;
mod seen;

use std::path::Path;

use foldhash::HashMap;

pub use change::{Change, ChangeKind, ChangedFile, Fold};
pub use comparison::Comparison;
pub use gather::ReviewOptions;

use crate::corpus::Place;
use crate::syntax::DefinitionKind;
use change::ChangedDefinition;

#[derive(Default)]
pub struct Review {
    /// Sorted by path.
    pub files: Vec<ChangedFile>,
    /// Sorted by file, and then by line.
    pub changes: Vec<Change>,
    /// What the list may lack.
    pub notes: Vec<String>,
}

impl Review {
    /// The side that has the row's lines, if that can be shown.
    pub fn place_of(&self, change: &Change) -> Option<&Place> {
        let file = &self.files[change.file];
        match change.kind {
            ChangeKind::Removed => file.old.as_ref(),
            _ => file.new.as_ref(),
        }
    }

    /// The name that the row's file has on that side.
    pub fn shown_path(&self, change: &Change) -> &Path {
        &self
            .place_of(change)
            .unwrap_or(&self.files[change.file].place)
            .shown
    }

    pub fn changes_in(&self, file: usize) -> &[Change] {
        let start = self.changes.partition_point(|change| change.file < file);
        let end = self.changes.partition_point(|change| change.file <= file);
        &self.changes[start..end]
    }

    /// Whether a line of today's text changed, or lies in a function that did.
    pub fn touches(&self, path: &Path, line: usize) -> bool {
        // As bytes, since paths compare name by name, and this is asked of every caller.
        let is_it = |file: &ChangedFile| file.place.absolute.as_os_str() == path.as_os_str();
        let Some(file) = self.files.iter().position(is_it) else {
            return false;
        };
        let is_around = |change: &Change| {
            let is_function = |named: &ChangedDefinition| named.kind == DefinitionKind::Function;
            change.kind != ChangeKind::Removed
                && change.lines.contains(&line)
                && change.definition.as_ref().is_some_and(is_function)
        };
        self.files[file]
            .hunks
            .iter()
            .any(|hunk| hunk.new.contains(&line))
            || self.changes_in(file).iter().any(is_around)
    }

    fn add(&mut self, file: ChangedFile, changes: Vec<Change>) {
        let position = self.files.len();
        self.changes
            .extend(changes.into_iter().map(|change| Change {
                file: position,
                origin: change.origin.map(|(_, lines)| (position, lines)),
                ..change
            }));
        self.files.push(file);
    }

    /// Makes one row of a removal and an addition of the same text.
    pub fn join_moves(&mut self) {
        let fingerprint = |change: &Change, kind| {
            let definition = change.definition.as_ref()?;
            (change.kind == kind).then_some(definition.fingerprint)
        };
        let removals = self.changes.iter().enumerate();
        let mut removals: HashMap<_, _> = removals
            .filter_map(|(row, change)| Some((fingerprint(change, ChangeKind::Removed)?, row)))
            .collect();
        let mut is_joined = vec![false; self.changes.len()];
        for row in 0..self.changes.len() {
            if let Some(removal) = fingerprint(&self.changes[row], ChangeKind::Added)
                .and_then(|key| removals.remove(&key))
            {
                is_joined[removal] = true;
                let Change {
                    origin, removed, ..
                } = self.changes[removal].clone();
                let addition = &mut self.changes[row];
                addition.kind = ChangeKind::Moved;
                addition.origin = origin;
                addition.removed = removed;
            }
        }
        let mut is_joined = is_joined.into_iter();
        self.changes.retain(|_| is_joined.next() != Some(true));
    }
}
