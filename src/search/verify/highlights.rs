//! The matches to mark in a file that is being read.

use std::sync::Arc;

use super::matcher::{FileMatcher, Need};
use super::matches::{FileMatches, Match};
use crate::corpus::{File, Origin, Place};
use crate::search::plan::{MatchTier, Plan};
use crate::syntax::Document;
use crate::text::{Cancel, Span, merged};

/// More than a screen holds.
const CONTEXT_BYTES: usize = 16 << 10;

/// What a reader of the document should see marked: the close matches, and looser ones only where
/// they are all there is, or what led to `offset`. With them comes the stretch that they cover: all of
/// the text or, where it has too many, a part around `offset`.
pub fn highlights(
    plan: &Plan,
    place: &Place,
    document: &Arc<Document>,
    offset: usize,
) -> (Vec<Span>, Span) {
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
        flags: Default::default(),
        words: 0,
        depth: 0,
        change: None,
    };
    let cancel = Cancel::default();
    let matches_at = |max_tier| {
        let matcher = FileMatcher {
            plan,
            file,
            max_tier,
            need: Need::Highlights,
            cancel: &cancel,
        };
        let matches = matcher.matches(document.clone());
        let is_cut_short = matches.complete.end < document.own.end.min(offset + CONTEXT_BYTES);
        match offset.checked_sub(CONTEXT_BYTES) {
            Some(start) if is_cut_short && document.own.contains(&start) => {
                matcher.matches_from(document.clone(), start)
            }
            _ => matches,
        }
    };
    let mut matches = matches_at(MatchTier::Part);
    let is_at_offset = |found: &Match| found.span.start == offset;
    let is_enough = |matches: &FileMatches| {
        let mut wanted = matches.wanted(plan);
        let has_all = wanted.all(|(id, by_term)| !by_term.is_empty() || plan.joined == Some(id));
        has_all && matches.by_term.iter().flatten().any(is_at_offset)
    };
    if !is_enough(&matches)
        && plan.terms.iter().any(|term| term.word().is_some())
        && plan.settings.lookup.is_none()
    {
        matches = matches_at(MatchTier::LAST);
    }
    let mut spans = Vec::new();
    for (_, by_term) in matches.wanted(plan) {
        let best = by_term.iter().map(|found| found.quality.tier).min();
        let led_here = by_term
            .iter()
            .find(|found| is_at_offset(found))
            .map(|found| found.quality.tier);
        let shown = by_term.iter().filter(|found| {
            found.quality.tier <= MatchTier::Part
                || [best, led_here].contains(&Some(found.quality.tier))
        });
        spans.extend(
            shown
                .map(|found| found.span.clone())
                .filter(|span| !span.is_empty()),
        );
    }
    let Span { start, end } = matches.complete;
    let start = if start > document.own.start { start } else { 0 };
    let end = if end < document.own.end {
        end.max(offset + 1)
    } else {
        usize::MAX
    };
    (merged(spans), start..end)
}
