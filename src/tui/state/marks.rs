//! The marked results, in the order in which they were marked.

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashSet;

use super::{ListItem, Quote};
use crate::engine::Location;
use crate::query::Query;
use crate::text::counted;
use crate::tui::jobs::MarkAll;
use crate::tui::request::Request;

/// Marking all stops here: far more than anyone steps through, and some 40 MB.
pub const MAX_MARKS: usize = 50_000;

#[derive(Default)]
pub struct Marks {
    quotes: Vec<(Extent, Quote)>,
    index: HashSet<(PathBuf, usize, Extent)>,
    /// The job that finds every matching line.
    pub request: Request<MarkAll>,
    /// That job, while it waits for the index to take in every file.
    pub deferred: Option<MarkAll>,
    /// The rows of the resolver's answer are to be marked once it is complete.
    pub awaits_answer: bool,
    /// The query of the list in which they were last changed.
    pub list: Option<Arc<Query>>,
    /// They have been copied or sent since, so marking all starts afresh.
    pub are_sent: bool,
    /// Why marking all left some lines out.
    pub omission: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Extent {
    /// The passage at this offset; a very long line can hold several.
    Passage(u64),
    Line,
}

impl Marks {
    pub fn of_lines(lines: Vec<Quote>) -> Marks {
        let mut marks = Marks::default();
        if lines.len() > MAX_MARKS {
            marks.omission = Some(format!(
                "more match, but the limit is {}",
                counted(MAX_MARKS, "line")
            ));
        }
        for quote in lines.into_iter().take(MAX_MARKS) {
            marks.add(Extent::Line, quote);
        }
        marks
    }

    /// With their folded copies.
    pub fn of_items(items: &[ListItem]) -> Marks {
        let mut marks = Marks::default();
        for item in items {
            let copies = item.hit().into_iter().flat_map(|hit| &hit.copies);
            for quote in item
                .quotes()
                .into_iter()
                .chain(copies.cloned().map(Quote::unread))
            {
                marks.add(Extent::Passage(quote.location.offset), quote);
            }
        }
        marks
    }

    pub fn len(&self) -> usize {
        self.quotes.len()
    }

    pub fn is_empty(&self) -> bool {
        self.quotes.is_empty()
    }

    /// Whether all the matching lines are yet to come.
    pub fn is_loading(&self) -> bool {
        self.request.is_pending() || self.deferred.is_some() || self.awaits_answer
    }

    pub fn quotes(&self) -> impl Iterator<Item = &Quote> {
        self.quotes.iter().map(|(_, quote)| quote)
    }

    pub fn contains(&self, location: &Location) -> bool {
        let mut extents = [Extent::Passage(location.offset), Extent::Line].into_iter();
        !self.is_empty() && extents.any(|extent| self.index.contains(&key(location, extent)))
    }

    pub fn toggle(&mut self, item: &ListItem) {
        let was_marked = self.contains(item.location());
        for quote in item.quotes() {
            match was_marked {
                true => self.remove(&quote.location),
                false => self.add(Extent::Passage(quote.location.offset), quote),
            }
        }
    }

    pub fn extend(&mut self, found: Marks) {
        for (extent, quote) in found.quotes {
            if !self.contains(&quote.location) {
                self.add(extent, quote);
            }
        }
        self.omission = found.omission.or(self.omission.take());
        self.awaits_answer = false;
    }

    fn add(&mut self, extent: Extent, quote: Quote) {
        if self.index.insert(key(&quote.location, extent)) {
            self.quotes.push((extent, quote));
        }
    }

    /// Unmarking a passage unmarks each line in it.
    fn remove(&mut self, passage: &Location) {
        self.quotes.retain(|(extent, marked)| {
            let marked = &marked.location;
            let is_inside = match extent {
                Extent::Passage(offset) => (marked.line, *offset) == (passage.line, passage.offset),
                Extent::Line => (passage.start_line..=passage.end_line).contains(&marked.line),
            };
            let is_dropped = is_inside && marked.place.absolute == passage.place.absolute;
            !(is_dropped && self.index.remove(&key(marked, *extent)))
        });
        self.omission.take_if(|_| self.quotes.is_empty());
    }
}

fn key(location: &Location, extent: Extent) -> (PathBuf, usize, Extent) {
    (location.place.absolute.clone(), location.line, extent)
}
