//! The queries on offer where there are no results to list.

use super::State;
use crate::engine::Location;
use crate::text::counted;

/// Searches that find something in most trees, and teach some syntax.
const EXAMPLES: [(&str, &str); 5] = [
    (
        "where is the config file read",
        "a question, in plain English",
    ),
    ("def:main", "definitions of a name"),
    ("TODO in:comment -is:test", "in comments, outside tests"),
    ("file:README", "files by name"),
    ("\"not found\" in:string", "an exact phrase, in strings"),
];
const RECENT_SHOWN: usize = 6;

pub struct Suggestion {
    pub heading: &'static str,
    pub query: String,
    pub note: String,
    /// Where it leads, if it is no query.
    pub place: Option<Location>,
}

impl State {
    /// Recent searches and examples for an empty query; looser ones for a query with no results.
    pub fn suggestions(&self) -> Vec<Suggestion> {
        let suggest = |heading, query: &str, note: &str| Suggestion {
            heading,
            query: query.into(),
            note: note.into(),
            place: None,
        };
        let has_results = !self.results.items.is_empty() && !self.is_start();
        if has_results || self.search.is_slow() || self.has_nothing_to_search() {
            Vec::new()
        } else if !self.results.is_searched {
            let recent = self.recent.own.iter().rev().take(RECENT_SHOWN);
            let last_place = self.last_place.iter().map(|location| Suggestion {
                place: Some(location.clone()),
                ..suggest(
                    "Continue",
                    &format!("{}:{}", location.place.relative.display(), location.line),
                    "",
                )
            });
            last_place
                .chain(recent.map(|query| suggest("Recent", query, "")))
                .chain(EXAMPLES.map(|(query, note)| suggest("Try", query, note)))
                .collect()
        } else {
            let looser = self.counts().into_iter().flat_map(|counts| &counts.looser);
            let removal = self.counts().into_iter().flat_map(|counts| &counts.removal);
            (removal.map(|query| suggest("History", query, "look for its removal")))
                .chain(
                    looser.map(|(query, files)| {
                        suggest("Loosen to", query, &counted(*files, "file"))
                    }),
                )
                .collect()
        }
    }
}
