//! What the list can show. Every kind of row has a hit, so that one preview, one set of marks and
//! one jump list serve them all.

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashSet;

use super::{JumpEntry, State};
use crate::engine::navigation::{Role, Subject};
use crate::engine::{Hit, Location, MatchKind, Place};
use crate::syntax::Language;
use crate::text::Span;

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

#[derive(Clone)]
pub struct Item {
    /// Copies, files and folders have no lines.
    pub hit: Arc<Hit>,
    pub row: Row,
    /// In a tree, an item's children follow it, one deeper.
    pub depth: usize,
    pub fold: Fold,
}

#[derive(Clone)]
pub enum Row {
    Passage,
    Copy,
    Line,
    /// With what matched in its path.
    File(Arc<[Span]>),
    Entry {
        files: usize,
        matching: usize,
    },
    Site(Arc<SiteDetail>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Leaf,
    Closed,
    /// Its children are yet to come.
    Opening,
    Open,
    /// A caller that is already among those above it.
    Recursive,
}

pub struct SiteDetail {
    pub is_certain: bool,
    pub role: Option<Role>,
    pub within: Option<String>,
    pub through: Option<String>,
    /// The function around it, whose callers are its children.
    pub function: Option<Subject>,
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
        self.is_folders() || self == Listing::Sites(Relation::Callers)
    }

    /// Whether the rows are the query's matches, which the counts are then about.
    pub fn is_of_matches(self) -> bool {
        matches!(self, Listing::Passages | Listing::Lines)
    }
}

impl Item {
    pub fn new(hit: impl Into<Arc<Hit>>, row: Row) -> Item {
        Item {
            hit: hit.into(),
            row,
            depth: 0,
            fold: Fold::Leaf,
        }
    }

    pub fn passages(hits: impl IntoIterator<Item = Hit>) -> Arc<Vec<Item>> {
        let item = |hit| Item::new(hit, Row::Passage);
        Arc::new(hits.into_iter().map(item).collect())
    }

    pub fn is_copy(&self) -> bool {
        matches!(self.row, Row::Copy)
    }

    pub fn is_folder(&self) -> bool {
        matches!(self.row, Row::Entry { .. }) && self.fold != Fold::Leaf
    }

    pub fn site(&self) -> Option<&SiteDetail> {
        match &self.row {
            Row::Site(site) => Some(site),
            _ => None,
        }
    }

    pub fn is_guess(&self) -> bool {
        self.site().is_some_and(|site| !site.is_certain)
    }

    pub fn place(&self) -> &Place {
        &self.hit.location.place
    }
}

/// A hit for a line that no search has found, without its text.
pub fn bare_hit(place: Place, line: usize) -> Hit {
    Hit {
        language: Language::of_path(place.relative.as_os_str().as_encoded_bytes()),
        location: Location {
            place,
            line,
            offset: 0,
            start_line: line,
            end_line: line,
        },
        lines: Vec::new(),
        kind: MatchKind::Exact,
        defines: None,
        note: None,
        missing: Vec::new(),
        score: 0.0,
        signals: Vec::new(),
        copies: Vec::new(),
        hunk: None,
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
