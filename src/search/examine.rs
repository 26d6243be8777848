//! Reads a file to decide whether it matches. The index only suggests; this has the last word.

use std::sync::Arc;

use super::documents::Windows;
use super::file::File;
use super::fit::{Level, Presence, Sighting};
use super::plan::Plan;
use super::sheet::{Finder, Need, Sheet, merged};
use super::{Origin, Place};
use crate::syntax::Document;
use crate::text::{Cancel, Span};

/// A file that matches.
pub struct Examined {
    pub level: Level,
    /// For each term, what all of the file holds.
    pub terms: Vec<Presence>,
    /// The window with the best match.
    pub sheet: Sheet,
}

impl Finder<'_> {
    pub fn examine(&self, windows: Windows) -> Option<Examined> {
        let plan = self.plan;
        let mut terms = plan.in_path(self.file.path, self.reach);
        let mut best: Option<(Option<u32>, Sheet)> = None;
        for document in windows.take_while(|_| !self.cancel.is_cancelled()) {
            let sheet = self.sheet(document);
            let mut merit = None;
            for (id, presence) in terms.iter_mut().enumerate() {
                let sighting = sheet.sighting(id);
                sighting
                    .into_iter()
                    .for_each(|sighting| presence.see_in_text(sighting));
                merit = merit.max(
                    sighting
                        .as_ref()
                        .filter(|_| plan.terms[id].is_wanted)
                        .map(Sighting::merit),
                );
            }
            if best.as_ref().is_none_or(|(best, _)| merit > *best) {
                best = Some((merit, sheet));
            }
        }
        Some(Examined {
            level: plan.level_of(&self.file, &terms)?,
            terms,
            sheet: best?.1,
        })
    }
}

/// What a reader of the document should see marked: the close matches, and looser ones only where
/// they are all there is, or what led to `offset`.
pub fn highlights(
    plan: &Plan,
    place: &Place,
    document: &Arc<Document>,
    offset: usize,
) -> Vec<Span> {
    let origin = Origin::new(
        place.repo.clone(),
        place.shown.clone(),
        place.absolute.clone(),
        true,
    );
    let file = File {
        origin: &origin,
        path: place.relative.as_os_str().as_encoded_bytes(),
        language: document.language,
        traits: Default::default(),
        words: 0,
        depth: 0,
    };
    let cancel = Cancel::default();
    let sheet_at = |reach| {
        Finder {
            plan,
            file,
            reach,
            need: Need::Everything,
            cancel: &cancel,
        }
        .sheet(document.clone())
    };
    let mut sheet = sheet_at(Level::Part);
    let is_at_offset = |spot: &super::sheet::Spot| spot.span.start == offset;
    let is_enough = |sheet: &Sheet| {
        let mut wanted = sheet.wanted(plan);
        let has_all = wanted.all(|(id, spots)| !spots.is_empty() || plan.joined == Some(id));
        has_all && sheet.spots.iter().flatten().any(is_at_offset)
    };
    if !is_enough(&sheet)
        && plan.terms.iter().any(|term| term.word().is_some())
        && plan.settings.lookup.is_none()
    {
        sheet = sheet_at(Level::LAST);
    }
    let mut spans = Vec::new();
    for (_, spots) in sheet.wanted(plan) {
        let best = spots.iter().map(|spot| spot.fit.level).min();
        let led_here = spots
            .iter()
            .find(|spot| is_at_offset(spot))
            .map(|spot| spot.fit.level);
        let shown = spots.iter().filter(|spot| {
            spot.fit.level <= Level::Part || [best, led_here].contains(&Some(spot.fit.level))
        });
        spans.extend(
            shown
                .map(|spot| spot.span.clone())
                .filter(|span| !span.is_empty()),
        );
    }
    merged(spans)
}
