//! A place with its text, to be marked, copied or sent to the editor.

use std::slice;
use std::sync::Arc;

use crate::engine::{Hit, Location};
use crate::present;
use crate::syntax::Excerpt;

#[derive(Clone)]
pub struct Quote {
    pub location: Location,
    text: QuoteText,
}

#[derive(Clone)]
enum QuoteText {
    Hit(Arc<Hit>),
    /// There are none until the file has been read.
    Lines(Vec<Excerpt>),
}

impl Quote {
    pub fn of_hit(hit: Arc<Hit>) -> Quote {
        Quote {
            location: hit.location.clone(),
            text: QuoteText::Hit(hit),
        }
    }

    pub fn of_lines(location: Location, lines: Vec<Excerpt>) -> Quote {
        Quote {
            location,
            text: QuoteText::Lines(lines),
        }
    }

    pub fn unread(location: Location) -> Quote {
        Quote::of_lines(location, Vec::new())
    }

    pub fn lines(&self) -> &[Excerpt] {
        match &self.text {
            QuoteText::Hit(hit) => &hit.lines,
            QuoteText::Lines(lines) => lines,
        }
    }

    /// Whether its file is a commit's, which git has yet to write.
    pub fn is_old(&self) -> bool {
        matches!(&self.text, QuoteText::Hit(hit) if hit.hunk.is_some())
    }

    pub fn page(&self) -> String {
        match &self.text {
            QuoteText::Hit(hit) => present::page(slice::from_ref(hit)),
            QuoteText::Lines(lines) => present::lines(&self.location, lines),
        }
    }
}
