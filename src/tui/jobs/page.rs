//! What a search sends to the list.

use std::sync::Arc;

use crate::engine::{self, Diagnostic, ReadAs};
use crate::tui::state::{ListItem, Total};

/// All the rows of a search so far.
#[derive(Default)]
pub struct Page {
    pub items: Arc<Vec<ListItem>>,
    /// For the lists that count for themselves.
    pub total: Option<Total>,
    pub diagnostics: Vec<Diagnostic>,
    pub read_as: ReadAs,
    pub progress: Progress,
    pub files_read: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Progress {
    /// A worker is still on it.
    Searching,
    /// The first page is final, and the worker is adding to its end.
    Growing,
    /// As many as were asked for; there may be more.
    Paused,
    #[default]
    Exhausted,
}

impl Page {
    pub fn new(items: Arc<Vec<ListItem>>, progress: Progress) -> Page {
        Page {
            items,
            progress,
            ..Page::default()
        }
    }

    pub fn of_search(search: &engine::Search, progress: Progress) -> Page {
        Page {
            diagnostics: search.diagnostics(),
            read_as: search.read_as().clone(),
            files_read: search.files_read(),
            ..Page::new(ListItem::passages(search.hits().iter().cloned()), progress)
        }
    }
}
