//! The marked results, in the order in which they were marked.

use std::iter;
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashSet;

use super::results::copies;
use crate::engine::{Hit, Location};
use crate::query::Query;
use crate::text::counted;
use crate::tui::event::{Generation, Job};

/// Marking all stops here: far more than anyone steps through, and some 40 MB.
pub const MAX_MARKS: usize = 50_000;

#[derive(Default)]
pub struct Marks {
    hits: Vec<(Extent, Arc<Hit>)>,
    index: HashSet<(PathBuf, usize, Extent)>,
    pub generation: Generation,
    /// Whether all the matching lines are yet to come.
    pub is_loading: bool,
    /// The search for them, while it waits for the index to take in every file.
    pub deferred: Option<Job>,
    /// They are the rows of the resolver's answer, once that is complete.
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
    /// The matching lines. Where there are none, the listed results and
    /// their copies.
    pub fn of_all(mut lines: Vec<Arc<Hit>>, listed: &[Arc<Hit>]) -> Marks {
        let mut marks = Marks::default();
        if lines.is_empty() {
            for hit in listed
                .iter()
                .flat_map(|hit| iter::once(hit.clone()).chain(copies(hit)))
            {
                marks.add(Extent::Passage(hit.location.offset), hit);
            }
        } else if lines.len() > MAX_MARKS {
            lines.truncate(MAX_MARKS);
            marks.omission = Some(format!(
                "more match, but the limit is {}",
                counted(MAX_MARKS, "line")
            ));
        }
        lines
            .into_iter()
            .for_each(|hit| marks.add(Extent::Line, hit));
        marks
    }

    pub fn len(&self) -> usize {
        self.hits.len()
    }

    pub fn is_empty(&self) -> bool {
        self.hits.is_empty()
    }

    pub fn hits(&self) -> impl Iterator<Item = &Arc<Hit>> {
        self.hits.iter().map(|(_, hit)| hit)
    }

    pub fn contains(&self, location: &Location) -> bool {
        let mut extents = [Extent::Passage(location.offset), Extent::Line].into_iter();
        extents.any(|extent| self.index.contains(&key(location, extent)))
    }

    /// Unmarking a passage unmarks each line in it.
    pub fn toggle(&mut self, hit: &Arc<Hit>) {
        let passage = &hit.location;
        if !self.contains(passage) {
            return self.add(Extent::Passage(passage.offset), hit.clone());
        }
        self.hits.retain(|(extent, marked)| {
            let marked = &marked.location;
            let is_inside = match extent {
                Extent::Passage(offset) => (marked.line, *offset) == (passage.line, passage.offset),
                Extent::Line => (passage.start_line..=passage.end_line).contains(&marked.line),
            };
            let is_dropped = is_inside && marked.place.absolute == passage.place.absolute;
            !(is_dropped && self.index.remove(&key(marked, *extent)))
        });
        self.omission.take_if(|_| self.hits.is_empty());
    }

    pub fn extend(&mut self, found: Marks) {
        for (extent, hit) in found.hits {
            if !self.contains(&hit.location) {
                self.add(extent, hit);
            }
        }
        self.omission = found.omission.or(self.omission.take());
        self.is_loading = false;
        self.awaits_answer = false;
    }

    /// Also disowns a worker's answer that is yet to come.
    pub fn clear(&mut self) {
        *self = Marks {
            generation: self.generation.advance(),
            ..Marks::default()
        };
    }

    fn add(&mut self, extent: Extent, hit: Arc<Hit>) {
        if self.index.insert(key(&hit.location, extent)) {
            self.hits.push((extent, hit));
        }
    }
}

fn key(location: &Location, extent: Extent) -> (PathBuf, usize, Extent) {
    (location.place.absolute.clone(), location.line, extent)
}
