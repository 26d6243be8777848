//! Every matching line, unranked and unfolded: the closest tier first, and within it by path.

use std::ops::ControlFlow;

use crate::corpus::FileRef;
use crate::search::context::{Context, Interrupt};
use crate::search::hit::Hit;
use crate::search::plan::{MatchTier, Plan};
use crate::search::retrieve::{Bound, Retriever};
use crate::search::score::{Reranker, signals};

/// Holds one line at a time, so it reads a file again for each tier that it has lines in.
pub fn each_line(
    context: &Context,
    plan: &Plan,
    visit: &mut dyn FnMut(Hit) -> ControlFlow<()>,
) -> Result<(), Interrupt> {
    let Context { corpus, cancel, .. } = *context;
    let mut retriever = Retriever::new(plan, corpus);
    retriever.look_up(plan, corpus, MatchTier::Whole, &[], cancel)?;
    let weights = &retriever.weights(plan, corpus);
    retriever.look_up(plan, corpus, MatchTier::LAST, &[], cancel)?;
    let possible = retriever.select(plan, corpus, MatchTier::LAST, Bound::Possible);
    let is_possible = |at: &FileRef| possible[at.segment as usize][at.file as usize];
    let mut files: Vec<_> = corpus.files().filter(is_possible).collect();
    files.sort_by(|&a, &b| corpus.order(a, b));

    let reranker = Reranker {
        plan,
        weights,
        cancel,
    };
    let mut due: Vec<_> = files
        .into_iter()
        .map(|file| (file, MatchTier::Whole))
        .collect();
    for tier in MatchTier::ALL {
        for (file, next) in due.iter_mut().filter(|(_, next)| *next == tier) {
            let flow = context.read(*file, |open| {
                reranker.each_line(open, |own, hit| {
                    if own > tier && (*next == tier || own < *next) {
                        *next = own;
                    }
                    if own == tier {
                        visit(unranked(hit(), tier))
                    } else {
                        ControlFlow::Continue(())
                    }
                })
            });
            cancel.check()?;
            if flow.is_some_and(|flow| flow.is_break()) {
                return Ok(());
            }
        }
    }
    Ok(())
}

/// Only the tier decides the order, so only it is a signal.
fn unranked(hit: Hit, tier: MatchTier) -> Hit {
    let mut hit = hit.into_best_line();
    hit.signals.clear();
    signals::tier(tier, &mut hit.signals);
    hit.score = hit.signals.iter().map(|signal| signal.points).sum();
    hit
}
