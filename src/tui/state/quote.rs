//! A place with its text, to be marked, copied or sent to the editor.

use std::slice;
use std::sync::Arc;

use crate::engine::{Hit, Location};
use crate::present;
use crate::syntax::Excerpt;

#[derive(Clone)]
pub struct Quote {
    pub location: Location,
    text: Text,
}

#[derive(Clone)]
enum Text {
    Found(Arc<Hit>),
    /// There are none until the file has been read.
    Lines(Vec<Excerpt>),
}

impl Quote {
    pub fn of_hit(hit: Arc<Hit>) -> Quote {
        Quote {
            location: hit.location.clone(),
            text: Text::Found(hit),
        }
    }

    pub fn of_lines(location: Location, lines: Vec<Excerpt>) -> Quote {
        Quote {
            location,
            text: Text::Lines(lines),
        }
    }

    pub fn unread(location: Location) -> Quote {
        Quote::of_lines(location, Vec::new())
    }

    pub fn lines(&self) -> &[Excerpt] {
        match &self.text {
            Text::Found(hit) => &hit.lines,
            Text::Lines(lines) => lines,
        }
    }

    /// Whether its file is a commit's, which git has yet to write.
    pub fn is_old(&self) -> bool {
        matches!(&self.text, Text::Found(hit) if hit.hunk.is_some())
    }

    pub fn page(&self) -> String {
        match &self.text {
            Text::Found(hit) => present::page(slice::from_ref(hit)),
            Text::Lines(lines) => present::lines(&self.location, lines),
        }
    }
}
