//! In assembly, a loop is a label and a branch back to it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use foldhash::HashSet;

use super::{Assembly, Effect};
use crate::text::Span;

/// How many labels and branches into a loop its branch back may be, which bounds the work per label.
const LONGEST_LOOP: usize = 1_000;

impl Assembly<'_> {
    /// The statements of each loop, from its head to its last branch back, in order of their heads.
    pub fn loops(&self) -> Vec<RangeInclusive<usize>> {
        let mut last_branches = BTreeMap::new();
        let mut is_junction = vec![false; self.statements.len()];
        for (index, statement) in self.statements.iter().enumerate() {
            is_junction[index] |= !matches!(
                statement.effect,
                Effect::Continues | Effect::Call | Effect::Directive
            );
            if let Some(destination) = statement.effect.destination() {
                is_junction[destination] = true;
                if destination <= index {
                    last_branches.insert(destination, index);
                }
            }
        }
        let junctions: Vec<_> = (0..is_junction.len())
            .filter(|&index| is_junction[index])
            .collect();
        last_branches
            .into_iter()
            .filter_map(|(head, last)| {
                let position = |index| junctions.partition_point(|&junction| junction < index);
                let stretch = &junctions[position(head)..=position(last)];
                Some(head..=self.last_way_back(&stretch[..stretch.len().min(LONGEST_LOOP)])?)
            })
            .collect()
    }

    pub fn span(&self, statements: RangeInclusive<usize>) -> Span {
        self.statements[*statements.start()].span.start..self.statements[*statements.end()].span.end
    }

    /// The last branch to the first junction that can be reached from there. A jump back to a shared
    /// way out cannot, and so makes no loop.
    fn last_way_back(&self, junctions: &[usize]) -> Option<usize> {
        let head = junctions[0];
        let mut destinations = HashSet::default();
        let mut reached = true;
        let mut reached_aside = false;
        let mut last = None;
        for &index in junctions {
            let effect = self.statements[index].effect;
            reached |= destinations.contains(&index);
            if let Some(destination) = effect.destination().filter(|_| reached) {
                destinations.insert(destination);
                if destination == head {
                    last = Some(index);
                }
            }
            match effect {
                Effect::Jump(_) | Effect::Return => reached = false,
                Effect::AsideStart => reached_aside = std::mem::take(&mut reached),
                Effect::AsideEnd => reached = reached_aside,
                Effect::Alternative => reached = true,
                _ => {}
            }
        }
        last
    }
}

impl Effect {
    pub fn destination(self) -> Option<usize> {
        match self {
            Effect::Branch(destination) | Effect::Jump(destination) => destination,
            _ => None,
        }
    }
}
