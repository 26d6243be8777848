//! What the list can show.

use std::path::PathBuf;

use foldhash::HashSet;

use super::{JumpEntry, State};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Listing {
    /// The ranked search.
    #[default]
    Passages,
    /// Every matching line.
    Lines,
    Files,
    Folders,
    /// The folders beside the suggestions, while there is no query.
    Overview,
    /// The resolver's answer.
    Sites(Relation),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Definition,
    Uses,
    Callers,
    Callees,
    /// The shortest chains of calls from the marked function.
    Chains,
    Implementations,
}

/// What the user has asked the list to show.
#[derive(Default)]
pub struct ListChoice {
    pub listing: Listing,
    /// What lines, files or folders have replaced, and give way to again.
    pub replaced: Option<JumpEntry>,
    pub unfolded: HashSet<PathBuf>,
    /// The file to select once the tree has come.
    pub wanted: Option<PathBuf>,
}

impl Listing {
    pub fn is_sites(self) -> bool {
        matches!(self, Listing::Sites(_))
    }

    pub fn is_folders(self) -> bool {
        matches!(self, Listing::Folders | Listing::Overview)
    }

    /// Whether a row stands for a whole file, and not for a place in it.
    pub fn is_of_files(self) -> bool {
        self.is_folders() || self == Listing::Files
    }

    pub fn is_tree(self) -> bool {
        self.is_folders()
            || matches!(
                self,
                Listing::Sites(Relation::Callers | Relation::Callees | Relation::Chains)
            )
    }

    /// Whether the rows are the query's matches, which the counts are then about.
    pub fn is_of_matches(self) -> bool {
        matches!(self, Listing::Passages | Listing::Lines)
    }
}

impl State {
    /// What the list is to show, which its present rows may not be yet.
    pub fn wanted_listing(&self) -> Listing {
        match self.list.listing {
            Listing::Passages | Listing::Lines if self.prompt.is_empty() => Listing::Overview,
            chosen => chosen,
        }
    }
}
