//! What a changed definition affects: its callers, and the tests that reach it.

use std::collections::HashSet;
use std::sync::Arc;
use std::thread;

use crossbeam_channel::bounded;
use itertools::Itertools;

use super::{Change, ChangeKind, Review};
use crate::engine::Engine;
use crate::engine::navigation::{self, Site, Subject};
use crate::git;
use crate::resolve;
use crate::syntax::{DefinitionKind, Language};
use crate::text::{Cancel, Cancelled};
use crate::walk::cores;

/// Tests are looked for this many calls away, and past the first call in at most this many files.
const TEST_DEPTH: usize = 3;
const MAX_CLIMBED_FILES: usize = 100;

/// So many impacts are worked out at once, each with its own memory, and each lane gets so far ahead.
const MAX_LANES: usize = 4;
const MAX_AHEAD: usize = 32;

#[derive(Clone, Default)]
pub struct Impact {
    /// A function's callers, or the uses of anything else. For what was removed, the uses that are left.
    pub callers: Vec<Reached>,
    /// The calls by which tests reach it.
    pub tests: Vec<Reached>,
    /// A limit or a failure left some out.
    pub is_partial: bool,
}

#[derive(Clone)]
pub struct Reached {
    pub site: Site,
    /// Whether the change touches the function around it.
    pub is_changed: bool,
}

impl Engine {
    /// Gives `work` the [`Engine::impact`] of each of the review's changes, in order. A search for callers
    /// leaves cores idle, so the next few are worked out meanwhile.
    pub fn with_impacts<T>(
        self: &Arc<Self>,
        review: &Review,
        work: impl FnOnce(&mut dyn Iterator<Item = Option<Impact>>) -> T,
    ) -> T {
        let lanes = cores().min(MAX_LANES);
        let cancel = &Cancel::default();
        thread::scope(|scope| {
            let start = |lane| {
                let (sender, impacts) = bounded(MAX_AHEAD);
                let mut changes = review.changes.iter().skip(lane).step_by(lanes);
                scope.spawn(move || {
                    changes.try_for_each(|change| {
                        sender.send(self.impact(review, change, cancel).ok()?).ok()
                    })
                });
                impacts
            };
            let all: Vec<_> = (0..lanes).map(start).collect();
            let done = work(&mut all.iter().cycle().map_while(|impacts| impacts.recv().ok()));
            cancel.cancel();
            done
        })
    }

    /// `None` for a row that names nothing to look for.
    pub fn impact(
        self: &Arc<Self>,
        review: &Review,
        change: &Change,
        cancel: &Cancel,
    ) -> Result<Option<Impact>, Cancelled> {
        let named = change
            .definition
            .as_ref()
            .filter(|named| named.kind != DefinitionKind::Member && change.fold.is_none());
        let Some((named, place)) = named.zip(review.place_of(change)) else {
            return Ok(None);
        };
        let mut impact = Impact::default();
        let mut sites_of = |answer: Result<navigation::Answer, navigation::Error>| {
            let is_cut = |answer: &navigation::Answer| {
                answer.is_incomplete || (!answer.sites.is_empty() && !answer.notes.is_empty())
            };
            impact.is_partial |= answer.as_ref().ok().is_none_or(is_cut);
            cancel
                .check()
                .map(|()| answer.map(|answer| answer.sites).unwrap_or_default())
        };
        let subject = Subject::At {
            path: place.absolute.clone(),
            line: named.line,
            column: named.column,
        };
        let callers = sites_of(match named.kind {
            _ if change.kind == ChangeKind::Removed => {
                let language = Language::of_path(&git::bytes(&place.relative));
                self.navigate(cancel, |workspace| {
                    resolve::dangling(workspace, &named.name, language)
                })
            }
            DefinitionKind::Function | DefinitionKind::Declaration => {
                self.callers(&subject, cancel)
            }
            _ => self.uses(&subject, false, cancel, &mut |_| {}),
        })?;

        let mut level = callers.clone();
        let mut tests = Vec::new();
        let mut climbed = HashSet::from([subject]);
        let mut room = MAX_CLIMBED_FILES;
        let mut is_cut = false;
        for depth in 1..=TEST_DEPTH {
            let (in_tests, others): (Vec<_>, Vec<_>) = std::mem::take(&mut level)
                .into_iter()
                .partition(|site| site.is_test);
            tests.extend(in_tests);
            for site in others.into_iter().filter(|_| depth < TEST_DEPTH) {
                let Some(function) = site
                    .function
                    .filter(|function| climbed.insert(function.clone()))
                else {
                    continue;
                };
                let name = site
                    .within
                    .iter()
                    .find_map(|within| within.rsplit('.').next())
                    .unwrap_or_default();
                // A guess is not followed, since its callers may have nothing to do with this definition.
                let cost = site.is_certain.then(|| {
                    self.navigate(cancel, |workspace| Ok(workspace.count_files_with(name)))
                        .ok()
                });
                match cost.flatten().and_then(|cost| room.checked_sub(cost)) {
                    Some(rest) => room = rest,
                    None => {
                        is_cut = true;
                        continue;
                    }
                }
                level.extend(sites_of(self.callers(&function, cancel))?);
            }
        }
        impact.is_partial |= is_cut;
        let reached = |site: Site| Reached {
            is_changed: review.touches(&site.place.absolute, site.line),
            site,
        };
        impact.callers = callers.into_iter().map(reached).collect();
        impact.tests = tests
            .into_iter()
            .unique_by(Site::subject)
            .map(reached)
            .collect();
        Ok(Some(impact))
    }
}
