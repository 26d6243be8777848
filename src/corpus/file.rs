//! What is known of a file without opening it.

use std::path::PathBuf;

use super::commits::CommitPart;
use super::{Origin, Place};
use crate::git::Part;
use crate::query::{Expr, Filter};
use crate::syntax::Language;
use crate::walk::FileFlags;

#[derive(Clone, Copy)]
pub struct File<'a> {
    pub origin: &'a Origin,
    /// Below the root, with `/` between folders.
    pub path: &'a [u8],
    pub language: Language,
    pub flags: FileFlags,
    /// Its length in words.
    pub words: u32,
    pub depth: u8,
    /// In a search of history, the part of a commit that it stands for.
    pub change: Option<CommitPart<'a>>,
}

impl File<'_> {
    pub fn place(&self) -> Place {
        let mut place = self.origin.place(self.path);
        if let Some(change) = self.change {
            place.absolute = change.copy_path();
        }
        place
    }

    pub fn absolute(&self) -> PathBuf {
        match self.change {
            Some(change) => change.copy_path(),
            None => self.origin.join(&self.origin.absolute, self.path),
        }
    }

    pub fn passes(&self, filter: &Filter) -> bool {
        match filter {
            Filter::Repo(pattern) => pattern.regex.is_match(self.origin.name.as_bytes()),
            Filter::Commit(filter) => self.change.is_some_and(|change| change.passes(filter)),
            _ if let Some(message) =
                self.change.filter(|change| change.part() == Part::Message) =>
            {
                self.commit_passes(message, filter)
            }
            Filter::File(pattern) => {
                pattern.matches_below(self.origin.prefixes_for(&pattern.typed), self.path)
            }
            Filter::Language(language) => {
                self.language == *language || language.shares_extension_of(self.path)
            }
            Filter::Is(flags) => self.flags.has(*flags),
        }
    }

    /// Whether the commit of this message changed a file below the root that passes.
    fn commit_passes(&self, message: CommitPart, filter: &Filter) -> bool {
        let commits = message.commits;
        message.siblings().any(|(segment, file)| {
            let record = &segment.files()[file];
            let path = commits.path(segment, file);
            let sibling = File {
                origin: self.origin,
                path,
                language: record.language(),
                // Working them out takes several regexes, and only `is:` reads them.
                flags: match filter {
                    Filter::Is(_) => commits.flags(record.flags, path),
                    _ => record.flags,
                },
                words: record.words,
                depth: record.depth,
                change: None,
            };
            sibling.passes(filter)
        })
    }

    /// Whether it passes a filter, negated or not. Other expressions say nothing of a file alone.
    pub fn passes_clause(&self, clause: &Expr) -> bool {
        match clause {
            Expr::Filter(filter) => self.passes(filter),
            Expr::Not(inner) => !self.passes_clause(inner),
            Expr::Term(_) | Expr::And(_) | Expr::Or(_) => true,
        }
    }
}
