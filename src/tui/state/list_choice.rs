//! What the user has asked the list to show.

use std::path::PathBuf;

use foldhash::HashSet;

use super::{JumpEntry, State};
use crate::tui::listing::Listing;

#[derive(Default)]
pub struct ListChoice {
    pub listing: Listing,
    /// What lines, files or folders have replaced, and give way to again.
    pub replaced: Option<JumpEntry>,
    pub unfolded: HashSet<PathBuf>,
    /// The file to select once the tree has come.
    pub wanted: Option<PathBuf>,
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
