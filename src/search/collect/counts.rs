//! Counts of everything that a query matches.

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// The files that match.
    pub files: usize,
    /// How many of those match only by a near spelling or in mid-part.
    pub approximate_files: usize,
    /// Until this is set, every count is a lower bound.
    pub is_complete: bool,
    /// By group, and within it by falling count. Each group keeps only its largest.
    pub facets: Vec<Facet>,
    /// When nothing matches: queries with one piece dropped that do match, with their files.
    pub looser: Vec<(String, usize)>,
    /// When nothing matches: the query that looks for its removal, if there is a history to search.
    pub removal: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Facet {
    pub group: FacetGroup,
    pub label: String,
    pub files: usize,
    /// Added to a query, this keeps only these files; with `-` before it, it drops them.
    pub filter: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum FacetGroup {
    Repository,
    Folder,
    Language,
    Kind,
    Spelling,
}
