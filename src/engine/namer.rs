//! The name of the definition that holds a hit's best line. Only JSON has it, so no search pays for it.

use std::sync::Arc;

use super::{Engine, Hit, Place};
use crate::syntax::{Document, name_around};

pub struct Namer<'a> {
    engine: &'a Engine,
    /// A file's hits often come together, and a large file is in no cache.
    latest: Option<(Place, Arc<Document>)>,
}

impl Engine {
    pub fn namer(&self) -> Namer<'_> {
        Namer {
            engine: self,
            latest: None,
        }
    }
}

impl Namer<'_> {
    /// `None` for a commit's hunk, whose file only a run of git could fetch.
    pub fn name_of(&mut self, hit: &Hit) -> Option<String> {
        let place = Some(&hit.location.place).filter(|_| hit.hunk.is_none())?;
        let offset = hit.location.offset;
        let within = |window: &Document| {
            let within = offset.checked_sub(window.offset)? as usize;
            window.own.contains(&within).then_some(within)
        };
        let known = self
            .latest
            .take()
            .filter(|(known, window)| known == place && within(window).is_some());
        let read = || Some((place.clone(), self.engine.window_at(place, offset).ok()?));
        let (_, document) = self.latest.insert(known.or_else(read)?);
        let name = name_around(document, within(document)?)?;
        Some(String::from_utf8_lossy(&document.text[name]).into())
    }
}
