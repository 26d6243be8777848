//! Which commits, and which of their parts, a search in history keeps.

use std::fmt;

use jiff::civil::Date;

use crate::git::{Commit, Part};

#[derive(Clone, Debug)]
pub enum CommitFilter {
    /// Any of these.
    In(Vec<Part>),
    /// A piece of the name or the address, in lower case.
    Author(String),
    /// Both take in their own day.
    Since(Date),
    Until(Date),
}

impl CommitFilter {
    pub fn admits(&self, commit: &Commit, part: Part) -> bool {
        match self {
            CommitFilter::In(parts) => parts.contains(&part),
            CommitFilter::Author(piece) => [&commit.author, &commit.email]
                .iter()
                .any(|field| field.to_lowercase().contains(piece)),
            CommitFilter::Since(day) => commit.date.day() >= *day,
            CommitFilter::Until(day) => commit.date.day() <= *day,
        }
    }
}

impl fmt::Display for CommitFilter {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            CommitFilter::In(parts) => {
                let names: Vec<_> = parts.iter().map(|part| part.name()).collect();
                write!(out, "in={}", names.join(","))
            }
            CommitFilter::Author(piece) => write!(out, "author={piece}"),
            CommitFilter::Since(day) => write!(out, "since={day}"),
            CommitFilter::Until(day) => write!(out, "until={day}"),
        }
    }
}
