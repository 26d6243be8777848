//! What helps with reading a result and with typing a query.

use std::io;
use std::sync::Arc;

use super::history::{Comparison, Version};
use super::{Engine, Place, Substitution};
use crate::history::numbers_in_view;
use crate::query::{self, Query};
use crate::search;
use crate::syntax::Document;
use crate::text::{Cancel, Span};

/// A file to read, with a query's matches in it.
#[derive(Clone, Debug)]
pub struct Preview {
    pub document: Arc<Document>,
    /// Offsets into the document's text, in order and apart.
    pub matches: Vec<Span>,
    /// The stretch of the text for which `matches` is complete. It holds the offset that was asked for.
    pub highlighted: Span,
    /// The values of a pasted message, in order.
    pub substitutions: Vec<Substitution>,
    pub version: Version,
    /// For each line of a commit's view, its number in its file.
    pub numbers: Vec<Option<usize>>,
    /// In a review, the file's other version.
    pub comparison: Option<Arc<Comparison>>,
}

impl Preview {
    /// Whether `matches` are all of the file's.
    pub fn has_all_matches(&self) -> bool {
        let Document {
            offset, own, text, ..
        } = &*self.document;
        self.highlighted == (0..usize::MAX) && *offset == 0 && own.end == text.len()
    }
}

/// What could replace the filter being typed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completions {
    /// The stretch of the query that a choice replaces.
    pub span: Span,
    pub choices: Vec<String>,
}

impl Engine {
    /// The file as it is now; of a very large one, the window that holds `offset`.
    pub fn preview(&self, place: &Place, offset: u64, query: &Query) -> io::Result<Preview> {
        (self.history().fetch(&place.absolute, &Cancel::default())).map_err(io::Error::other)?;
        let document = self.window_at(place, offset)?;
        let within = offset.saturating_sub(document.offset) as usize;
        let paste = query.paste.as_ref();
        let pasted = paste.and_then(|paste| search::paste_marks(paste, place, &document, within));
        let question = query.question.as_ref().filter(|question| !question.is_code);
        let ((matches, highlighted), substitutions) = match (pasted, question) {
            (Some((matches, substitutions)), _) => ((matches, 0..usize::MAX), substitutions),
            (None, Some(question)) => (
                (search::question_marks(question, &document), 0..usize::MAX),
                Vec::new(),
            ),
            (None, None) => {
                let resolved = self.with_known_uses(query);
                let (plan, _) = self.plan(resolved.as_ref().unwrap_or(query), None);
                (
                    search::highlights(&plan, place, &document, within),
                    Vec::new(),
                )
            }
        };
        let version = self.history().version(&place.absolute);
        Ok(Preview {
            numbers: if version.is_commit_view() {
                numbers_in_view(&document.text)
            } else {
                Vec::new()
            },
            comparison: None,
            document,
            matches,
            highlighted,
            substitutions,
            version,
        })
    }

    pub(super) fn window_at(&self, place: &Place, offset: u64) -> io::Result<Arc<Document>> {
        let mut document = None;
        for window in self.files.open(&place.absolute)? {
            let window = document.insert(window?);
            if offset < window.offset + window.own.end as u64 {
                break;
            }
        }
        document.ok_or_else(|| io::Error::other("not a text file"))
    }

    /// Values for the filter under the cursor, a byte offset. Reads the index, so not for the UI thread.
    pub fn complete(&self, text: &str, cursor: usize) -> Completions {
        let Some((filter, span)) = query::parse(text).filter_at(cursor) else {
            return Completions::default();
        };
        let typed = text[span.clone()].trim_matches('"');
        let choices = search::completions(&self.corpus(), filter, typed);
        Completions { span, choices }
    }
}
