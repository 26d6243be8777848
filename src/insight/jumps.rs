//! The jumps within one function, and what they can get past.

use foldhash::HashMap;

use crate::syntax::Document;
use crate::syntax::flow::{Jump, Kind, Surroundings};
use crate::text::Span;

/// Each guard is checked against each entry and cycle. Past this many, no guard is trusted.
const MOST_CHECKS: usize = 10_000;

pub struct Jumps<'a> {
    /// The places that can be jumped to, in order.
    entries: Vec<JumpTarget>,
    /// The loops, and the stretches from a label to a `goto` after it, in order of their starts.
    cycles: Vec<Span>,
    labels: HashMap<&'a [u8], Vec<usize>>,
    /// What each `break` ends, and where it stands. Sorted.
    breaks: Vec<(usize, usize)>,
}

struct JumpTarget {
    offset: usize,
    /// Covers every jump to it.
    sources: Span,
}

impl<'a> Jumps<'a> {
    pub fn of(document: &'a Document, surroundings: &Surroundings) -> Jumps<'a> {
        let mut jumps = Jumps {
            entries: Vec::new(),
            cycles: Vec::new(),
            labels: HashMap::default(),
            breaks: Vec::new(),
        };
        let mut gotos: HashMap<&[u8], Span> = HashMap::default();
        let mut is_incomplete = false;
        for step in surroundings.scope.all() {
            let offset = step.span.start;
            match &step.kind {
                Kind::Label => jumps
                    .labels
                    .entry(&document.text[step.span.clone()])
                    .or_default()
                    .push(offset),
                Kind::Jump(Jump::Goto { label }) => {
                    gotos
                        .entry(&document.text[label.clone()])
                        .or_insert(offset..offset)
                        .end = offset + 1;
                }
                Kind::Jump(Jump::Break {
                    target: Some(target),
                }) => jumps.breaks.push((*target, offset)),
                Kind::BuriedCase { switch } => jumps.entries.push(JumpTarget {
                    offset,
                    sources: *switch..*switch + 1,
                }),
                Kind::Loop { .. } => jumps.cycles.push(step.span.clone()),
                Kind::TooDeep => is_incomplete = true,
                _ => {}
            }
        }
        // A `goto` to no known label is a computed one.
        is_incomplete |= gotos.keys().any(|name| !jumps.labels.contains_key(name));
        for (name, offsets) in &jumps.labels {
            let sources = match gotos.get(name) {
                Some(sources) if !is_incomplete => sources.clone(),
                None if !is_incomplete && !surroundings.hides_gotos => continue,
                _ => surroundings.scope.span.clone(),
            };
            for &offset in offsets {
                jumps
                    .cycles
                    .extend((offset < sources.end).then_some(offset..sources.end));
                jumps.entries.push(JumpTarget {
                    offset,
                    sources: sources.clone(),
                });
            }
        }
        jumps.entries.sort_unstable_by_key(|entry| entry.offset);
        jumps.cycles.sort_unstable_by_key(|cycle| cycle.start);
        jumps.breaks.sort_unstable();
        jumps
    }

    /// Whether control can get to `offset` without coming in at the start of `region`.
    pub fn can_bypass(&self, region: &Span, offset: usize) -> bool {
        let entries = self.entries_in(region);
        if entries.is_empty() {
            return false;
        }
        if entries.len() + self.cycles.len() > MOST_CHECKS {
            return true;
        }
        // An entry further down counts too, if the region has a way back up from it.
        let cycles = self
            .cycles
            .iter()
            .filter(|cycle| cycle.start >= region.start);
        let furthest = cycles.fold(offset, |furthest, cycle| {
            if cycle.start <= furthest {
                furthest.max(cycle.end - 1)
            } else {
                furthest
            }
        });
        entries
            .iter()
            .take_while(|entry| entry.offset <= furthest)
            .any(|entry| entry.sources.start < region.start || entry.sources.end > region.end)
    }

    pub fn can_enter(&self, span: &Span) -> bool {
        !self.entries_in(span).is_empty()
    }

    pub fn has_label(&self, name: &[u8], span: &Span) -> bool {
        self.labels
            .get(name)
            .is_some_and(|offsets| offsets.iter().any(|offset| span.contains(offset)))
    }

    /// Whether a `break` in `span` ends the switch that starts at `target`.
    pub fn has_break(&self, target: usize, span: &Span) -> bool {
        let first = self
            .breaks
            .partition_point(|&found| found < (target, span.start));
        self.breaks
            .get(first)
            .is_some_and(|&found| found < (target, span.end))
    }

    fn entries_in(&self, span: &Span) -> &[JumpTarget] {
        let position = |offset| self.entries.partition_point(|entry| entry.offset < offset);
        &self.entries[position(span.start)..position(span.end)]
    }
}
