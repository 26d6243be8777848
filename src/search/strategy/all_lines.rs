//! Every matching line, unranked and unfolded: the closest tier first, and within it by path.

use std::ops::ControlFlow;

use rayon::prelude::*;

use crate::corpus::FileRef;
use crate::search::context::{Context, Interrupt};
use crate::search::hit::Hit;
use crate::search::plan::{MatchTier, Plan};
use crate::search::retrieve::{Bound, Retriever};
use crate::search::score::{Reranker, signals};

/// The first batch is one file, so that something shows at once. They double up to this.
const MAX_BATCH: usize = 128;

/// A file with more lines in a tier is read by itself, and they are handed over as they come.
const MAX_HELD_LINES: usize = 512;

/// A file that may have lines from a tier on.
#[derive(Clone, Copy)]
struct Due {
    file: FileRef,
    tier: Option<MatchTier>,
    is_unread: bool,
}

/// Holds few lines at a time, so it reads a file again for each tier that it has lines in.
pub fn each_line(
    context: &Context,
    plan: &Plan,
    visit: &mut dyn FnMut(Hit) -> ControlFlow<()>,
) -> Result<(), Interrupt> {
    let Context { corpus, cancel, .. } = *context;
    let mut retriever = Retriever::new(plan, corpus);
    retriever.look_up(plan, corpus, MatchTier::Whole, &[], cancel)?;
    let weights = &retriever.weights(plan, corpus);
    let mut all = possible_files(context, plan, &mut retriever)?;
    let reranker = Reranker {
        plan,
        weights,
        cancel,
    };
    let mut size = 1;
    for tier in MatchTier::ALL {
        let mut due: Vec<_> = all
            .iter_mut()
            .filter(|due| due.tier == Some(tier))
            .collect();
        let mut rest = &mut due[..];
        while let Some(batch) = rest
            .split_off_mut(..size.min(rest.len()))
            .filter(|batch| !batch.is_empty())
        {
            size = MAX_BATCH.min(2 * size);
            let held: Vec<_> = batch
                .par_iter()
                .with_max_len(1)
                .map(|due| due.held_lines(context, &reranker))
                .collect();
            for (due, held) in batch.iter_mut().zip(held) {
                cancel.check()?;
                let flow = match held {
                    Some((lines, next)) => lines
                        .into_iter()
                        .try_for_each(&mut *visit)
                        .map_continue(|()| next),
                    None => due.each_line(context, &reranker, visit),
                };
                cancel.check()?;
                let ControlFlow::Continue(next) = flow else {
                    return Ok(());
                };
                due.tier = next;
                due.is_unread = false;
            }
        }
    }
    Ok(())
}

/// In order of path, each at the first tier in which the index allows it a line.
fn possible_files(
    context: &Context,
    plan: &Plan,
    retriever: &mut Retriever,
) -> Result<Vec<Due>, Interrupt> {
    let Context { corpus, cancel, .. } = *context;
    let mut taken: Vec<_> = corpus.segments.iter().map(|view| view.no_files()).collect();
    let mut all = Vec::new();
    for tier in MatchTier::ALL {
        retriever.look_up(plan, corpus, tier, &taken, cancel)?;
        let possible = retriever.select(plan, corpus, tier, Bound::Possible);
        for (segment, (possible, taken)) in possible.iter().zip(&mut taken).enumerate() {
            all.extend(possible.difference(taken).map(|file| Due {
                file: FileRef::new(segment, file),
                tier: Some(tier.ranks_as()),
                is_unread: true,
            }));
            taken.union_with(possible);
        }
    }
    all.sort_by(|a, b| corpus.order(a.file, b.file));
    Ok(all)
}

impl Due {
    /// Visits its lines of the tier that is due, and says in which it has the next.
    fn each_line(
        &self,
        context: &Context,
        reranker: &Reranker,
        visit: &mut dyn FnMut(Hit) -> ControlFlow<()>,
    ) -> ControlFlow<(), Option<MatchTier>> {
        let mut next = None;
        let mut on_line = |tier: MatchTier, hit: &dyn Fn() -> Hit| {
            if Some(tier) > self.tier {
                next = Some(next.map_or(tier, |next| tier.min(next)));
            } else if Some(tier) == self.tier || self.is_unread {
                // A file that has changed may have closer matches than the index knew of.
                visit(unranked(hit(), tier))?;
            }
            ControlFlow::Continue(())
        };
        let flow = context.read(self.file, |open| reranker.each_line(open, &mut on_line));
        flow.unwrap_or(ControlFlow::Continue(()))
            .map_continue(|()| next)
    }

    /// The same for another thread to hand over, unless there are too many.
    fn held_lines(
        &self,
        context: &Context,
        reranker: &Reranker,
    ) -> Option<(Vec<Hit>, Option<MatchTier>)> {
        let mut lines = Vec::new();
        let flow = self.each_line(context, reranker, &mut |hit| {
            lines.push(hit);
            match lines.len() > MAX_HELD_LINES {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        });
        Some((lines, flow.continue_value()?))
    }
}

/// Only the tier decides the order, so only it is a signal.
fn unranked(hit: Hit, tier: MatchTier) -> Hit {
    let mut hit = hit.into_best_line();
    hit.signals.clear();
    signals::tier(tier, &mut hit.signals);
    hit.score = hit.signals.iter().map(|signal| signal.points).sum();
    hit
}
