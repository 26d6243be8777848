//! Hands findings to visitors: to one in order, or to one on each thread.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, PoisonError};

use ignore::{DirEntry, WalkBuilder, WalkState};

use super::Finding;

pub type Visitor<'a> = Box<dyn FnMut(Finding) -> ControlFlow<()> + Send + 'a>;

pub(super) enum WorkerPool<'a> {
    Alone(Visitor<'a>),
    Threads(usize, &'a dyn Fn() -> Visitor<'a>),
}

/// Turns a step of a walk into what there is to say about it.
type Judge<'a> = &'a (dyn Fn(DirEntry) -> Option<Finding> + Sync);

impl WorkerPool<'_> {
    pub fn visit(&mut self, findings: Vec<Finding>) -> ControlFlow<()> {
        let (threads, hire) = match self {
            WorkerPool::Alone(visitor) => return findings.into_iter().try_for_each(visitor),
            WorkerPool::Threads(threads, hire) => (findings.len().min(*threads), hire),
        };
        let queue = Mutex::new(Some(findings.into_iter()));
        let lock = || queue.lock().unwrap_or_else(PoisonError::into_inner);
        let next = || lock().as_mut()?.next();
        std::thread::scope(|scope| {
            for visitor in (0..threads).map(|_| hire()) {
                scope.spawn(|| {
                    if std::iter::from_fn(next).try_for_each(visitor).is_break() {
                        *lock() = None;
                    }
                });
            }
        });
        flow(lock().is_none())
    }

    pub fn walk(&mut self, walk: &mut WalkBuilder, judge: Judge) -> ControlFlow<()> {
        let step = |visitor: &mut Visitor, entry: Result<DirEntry, ignore::Error>| match entry {
            Err(error) => visitor(Finding::Failure(error.to_string())),
            Ok(entry) => judge(entry).map_or(ControlFlow::Continue(()), visitor),
        };
        let (threads, hire) = match self {
            WorkerPool::Alone(visitor) => {
                return walk.build().try_for_each(|entry| step(visitor, entry));
            }
            WorkerPool::Threads(threads, hire) => (*threads, hire),
        };
        let is_stopped = &AtomicBool::new(false);
        walk.threads(threads).build_parallel().run(|| {
            let mut visitor = hire();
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
