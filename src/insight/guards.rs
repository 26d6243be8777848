//! What must have held for a line to run: the arms around it, and the earlier ones that would have
//! left.

use super::Guard;
use super::jumps::Jumps;
use super::quote::quote;
use crate::syntax::Document;
use crate::syntax::flow::{Arm, Kind, Step, Surroundings};
use crate::text::Span;

pub fn of(document: &Document, surroundings: &Surroundings, jumps: &Jumps) -> Vec<Guard> {
    let analysis = FlowAnalysis { document, jumps };
    let offset = surroundings.code.start;
    let mut guards = Vec::new();
    let mut keep = |found: Vec<Guard>, region: Span| {
        if !found.is_empty() && !jumps.can_bypass(&region, offset) {
            guards.extend(found);
        }
    };
    for step in surroundings.scope.around(offset) {
        if let Some(choice) = analysis.choice(step) {
            if let Some((found, region)) = choice.leading_to(&surroundings.code) {
                keep(found, region);
            }
        } else if step.kind == Kind::Sequence {
            for earlier in step.parts.iter().take_while(|part| part.span.end <= offset) {
                keep(analysis.after(earlier), earlier.span.end..step.span.end);
            }
        }
    }
    guards
}

#[derive(Clone, Copy)]
struct FlowAnalysis<'a> {
    document: &'a Document,
    jumps: &'a Jumps<'a>,
}

impl<'a> FlowAnalysis<'a> {
    /// What is known once control has come out of the end of a step.
    fn after(self, step: &'a Step) -> Vec<Guard> {
        if step.kind == Kind::Sequence {
            let entered = step
                .parts
                .iter()
                .rposition(|part| self.jumps.can_enter(&part.span));
            let certain = &step.parts[entered.unwrap_or(0)..];
            return certain.iter().flat_map(|part| self.after(part)).collect();
        }
        let choice = self
            .choice(step)
            .filter(|_| !self.jumps.can_enter(&step.span));
        choice.map_or_else(Vec::new, |choice| choice.after())
    }

    /// Whether control may come out of the end of a step. In doubt, it may.
    fn completes(self, step: &'a Step) -> bool {
        match step.kind {
            Kind::Jump(_) => false,
            Kind::Sequence => step.parts.iter().fold(true, |reached, part| {
                (reached || self.jumps.can_enter(&part.span)) && self.completes(part)
            }),
            _ => self
                .choice(step)
                .is_none_or(|choice| !choice.exhaustive || choice.survivors().contains(&true)),
        }
    }

    fn choice(self, step: &'a Step) -> Option<Choice<'a>> {
        let Kind::Choice { header, exhaustive } = &step.kind else {
            return None;
        };
        let branches = step.parts.iter().filter_map(|part| match &part.kind {
            Kind::Arm(arm) => Some(Branch {
                arm,
                span: &part.span,
                body: part.parts.last()?,
            }),
            _ => None,
        });
        Some(Choice {
            analysis: self,
            start: step.span.start,
            header: header.as_ref(),
            exhaustive: *exhaustive,
            branches: branches.collect(),
        })
    }
}

struct Choice<'a> {
    analysis: FlowAnalysis<'a>,
    start: usize,
    header: Option<&'a Span>,
    exhaustive: bool,
    branches: Vec<Branch<'a>>,
}

struct Branch<'a> {
    arm: &'a Arm,
    span: &'a Span,
    body: &'a Step,
}

impl Choice<'_> {
    /// The guards of a line inside the choice, and the region in which they are known.
    fn leading_to(&self, code: &Span) -> Option<(Vec<Guard>, Span)> {
        let mut index = self
            .branches
            .iter()
            .position(|branch| branch.span.contains(&code.start))?;
        let is_on_line = |index: usize| {
            self.branches
                .get(index)
                .is_some_and(|branch| code.contains(&branch.body.span.start))
        };
        let branch = &self.branches[index];
        let is_inside = branch.arm.label.is_none() || branch.body.span.contains(&code.start);
        while is_on_line(index + 1) && self.falls_from(index) {
            index += 1;
        }
        let first = self.first_falling_into(index);
        let guards = match is_inside && !is_on_line(index + 1) {
            true => self.entering(first, index),
            false => self.passed_over(&self.branches[..first]),
        };
        Some((
            guards,
            self.branches[first].span.start..self.branches[index].span.end,
        ))
    }

    fn after(&self) -> Vec<Guard> {
        let survivors = self.survivors();
        let first = survivors
            .iter()
            .position(|&survives| survives)
            .unwrap_or(survivors.len());
        let is_only =
            self.exhaustive && survivors.iter().filter(|&&survives| survives).count() == 1;
        if !is_only {
            // An arm that leaves says nothing once an earlier one may have run in its place.
            return self.branches[..first]
                .iter()
                .filter_map(|branch| self.guard(std::slice::from_ref(branch), false))
                .collect();
        }
        let branch = &self.branches[first];
        let mut guards = self.entering(self.first_falling_into(first), first);
        if !self.analysis.jumps.has_break(self.start, branch.span) {
            guards.extend(self.analysis.after(branch.body));
        }
        guards
    }

    /// What is known on entering by one of the arms from `first` to `last`.
    fn entering(&self, first: usize, last: usize) -> Vec<Guard> {
        let entries = &self.branches[first..=last];
        let mut guards = self.passed_over(&self.branches[..first]);
        if entries.iter().all(|branch| branch.arm.label.is_some()) {
            guards.extend(self.guard(entries, true));
        } else if first == last {
            // A default is tried last, wherever it stands.
            guards.extend(self.passed_over(&self.branches[last + 1..]));
        }
        guards
    }

    /// The conditions of arms that were tried in vain. The other cases of a switch go without saying.
    fn passed_over(&self, branches: &[Branch]) -> Vec<Guard> {
        match self.header {
            Some(_) => Vec::new(),
            None => branches
                .chunks(1)
                .filter_map(|branch| self.guard(branch, false))
                .collect(),
        }
    }

    /// For each arm, whether taking it may lead to the code after the choice.
    fn survivors(&self) -> Vec<bool> {
        let mut survivors = vec![true; self.branches.len()];
        for (index, branch) in self.branches.iter().enumerate().rev() {
            let onwards =
                !branch.arm.falls_through || survivors.get(index + 1).is_none_or(|&next| next);
            survivors[index] = self.analysis.jumps.has_break(self.start, branch.span)
                || onwards && self.analysis.completes(branch.body);
        }
        survivors
    }

    fn first_falling_into(&self, index: usize) -> usize {
        (0..index)
            .rfind(|&earlier| !self.falls_from(earlier))
            .map_or(0, |closed| closed + 1)
    }

    fn falls_from(&self, index: usize) -> bool {
        let branch = &self.branches[index];
        branch.arm.falls_through && self.analysis.completes(branch.body)
    }

    /// That one of these arms was taken, or that none was.
    fn guard(&self, branches: &[Branch], holds: bool) -> Option<Guard> {
        let document = self.analysis.document;
        let labels = branches
            .iter()
            .map(|branch| Some(quote(document, branch.arm.label.clone()?)));
        let labels = labels.collect::<Option<Vec<_>>>()?.join(" or ");
        Some(Guard {
            line: document.line_of(branches.last()?.arm.keyword),
            text: match self.header {
                Some(header) => format!("{} › {labels}", quote(document, header.clone())),
                None => labels,
            },
            holds,
        })
    }
}
