//! What the list can show.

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

impl Relation {
    /// The filter that finds the same by name alone.
    pub fn filter(self) -> &'static str {
        match self {
            Relation::Definition | Relation::Implementations | Relation::Callees => "def",
            Relation::Uses | Relation::Callers | Relation::Chains => "ref",
        }
    }

    pub fn heading(self) -> &'static str {
        match self {
            Relation::Definition => "Definition",
            Relation::Uses => "Uses",
            Relation::Callers => "Callers",
            Relation::Callees => "Callees",
            Relation::Chains => "Paths",
            Relation::Implementations => "Implementations",
        }
    }
}
