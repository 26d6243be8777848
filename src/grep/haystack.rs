//! What is searched, and how it was found.

use std::path::{Path, PathBuf};

/// One thing to search.
pub struct Haystack {
    /// As it is printed, and opened.
    pub path: PathBuf,
    pub(super) origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Stdin,
    Named,
    /// ripgrep maps such a file and searches it in one piece, which changes what a NUL does to
    /// its lines. Reading it whole gives the same answer.
    NamedAmongFew,
    Walked,
    /// Listed by an index, which may have been taken on trust, so the file may be gone.
    Listed,
    /// Known to hold no match, so it need not be opened.
    RuledOut,
}

impl Haystack {
    /// A file that an index has, and that may have gone since.
    pub fn listed(path: PathBuf) -> Haystack {
        Haystack {
            path,
            origin: Origin::Listed,
        }
    }

    pub(super) fn is_named(&self) -> bool {
        matches!(
            self.origin,
            Origin::Stdin | Origin::Named | Origin::NamedAmongFew
        )
    }
}

/// What looking for haystacks turns up.
pub enum Finding {
    Haystack(Haystack),
    /// Something could not be searched.
    Failure(String),
    /// An ignore file has a rule that makes no sense.
    BadRule(String),
}

impl Finding {
    pub(super) fn path(&self) -> Option<&Path> {
        match self {
            Finding::Haystack(haystack) => Some(&haystack.path),
            Finding::Failure(_) | Finding::BadRule(_) => None,
        }
    }
}
