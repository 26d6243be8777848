//! The names of the filters, as they are typed.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilterName {
    Repo,
    File,
    Lang,
    Sym,
    Def,
    Ref,
    Word,
    Case,
    In,
    Is,
    Value,
    Op,
    Author,
    Since,
    Until,
}

pub(super) const NAMES: [(&str, FilterName); 14] = [
    ("repo:", FilterName::Repo),
    ("file:", FilterName::File),
    ("path:", FilterName::File),
    ("lang:", FilterName::Lang),
    ("language:", FilterName::Lang),
    ("sym:", FilterName::Sym),
    ("def:", FilterName::Def),
    ("ref:", FilterName::Ref),
    ("word:", FilterName::Word),
    ("case:", FilterName::Case),
    ("in:", FilterName::In),
    ("is:", FilterName::Is),
    ("value:", FilterName::Value),
    ("op:", FilterName::Op),
];

/// These are filters only in a search of history.
pub(super) const HISTORY_NAMES: [(&str, FilterName); 3] = [
    ("author:", FilterName::Author),
    ("since:", FilterName::Since),
    ("until:", FilterName::Until),
];

impl FilterName {
    /// The filter whose name and colon start the text, and their length.
    pub(super) fn starting(text: &str) -> Option<(FilterName, usize)> {
        let (name, filter) = NAMES.iter().find(|(name, _)| text.starts_with(name))?;
        Some((*filter, name.len()))
    }
}
