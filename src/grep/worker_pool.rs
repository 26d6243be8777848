//! Hands findings to visitors: to one in order, or to one on each thread.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};

use ignore::{DirEntry, WalkBuilder, WalkState};
use parking_lot::Mutex;

use super::Finding;

pub type Visitor<'a> = Box<dyn FnMut(Finding) -> ControlFlow<()> + Send + 'a>;

pub(super) enum WorkerPool<'a> {
    Single(Visitor<'a>),
    Threads(usize, &'a dyn Fn() -> Visitor<'a>),
}

/// Turns a step of a walk into what there is to say about it.
type Classify<'a> = &'a (dyn Fn(DirEntry) -> Option<Finding> + Sync);

impl WorkerPool<'_> {
    pub fn visit(&mut self, findings: Vec<Finding>) -> ControlFlow<()> {
        let (threads, new_visitor) = match self {
            WorkerPool::Single(visitor) => return findings.into_iter().try_for_each(visitor),
            WorkerPool::Threads(threads, new_visitor) => {
                (findings.len().min(*threads), new_visitor)
            }
        };
        let queue = Mutex::new(Some(findings.into_iter()));
        let next = || queue.lock().as_mut()?.next();
        std::thread::scope(|scope| {
            for visitor in (0..threads).map(|_| new_visitor()) {
                scope.spawn(|| {
                    if std::iter::from_fn(next).try_for_each(visitor).is_break() {
                        *queue.lock() = None;
                    }
                });
            }
        });
        flow(queue.lock().is_none())
    }

    pub fn walk(&mut self, walk: &mut WalkBuilder, classify: Classify) -> ControlFlow<()> {
        let step = |visitor: &mut Visitor, entry: Result<DirEntry, ignore::Error>| match entry {
            Err(error) => visitor(Finding::Failure(error.to_string())),
            Ok(entry) => classify(entry).map_or(ControlFlow::Continue(()), visitor),
        };
        let (threads, new_visitor) = match self {
            WorkerPool::Single(visitor) => {
                return walk.build().try_for_each(|entry| step(visitor, entry));
            }
            WorkerPool::Threads(threads, new_visitor) => (*threads, new_visitor),
        };
        let is_stopped = &AtomicBool::new(false);
        walk.threads(threads).build_parallel().run(|| {
            let mut visitor = new_visitor();
            Box::new(move |entry| match step(&mut visitor, entry) {
                ControlFlow::Continue(()) => WalkState::Continue,
                ControlFlow::Break(()) => {
                    is_stopped.store(true, Ordering::Relaxed);
                    WalkState::Quit
                }
            })
        });
        flow(is_stopped.load(Ordering::Relaxed))
    }
}

fn flow(is_stopped: bool) -> ControlFlow<()> {
    match is_stopped {
        true => ControlFlow::Break(()),
        false => ControlFlow::Continue(()),
    }
}
