//! One thread for each kind of job, so that a slow kind never delays a quick one.

use std::any::TypeId;
use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{mem, thread};

use crossbeam_channel::{Sender, unbounded};

use super::event::Event;
use super::request::{Policy, Tools, Work};
use crate::engine::{Engine, RefWatch, join_a_pool};
use crate::system::lower_thread_priority;
use crate::text::Cancel;

/// A held key repeats sooner, and so do the keys of a burst. Their results are gone before anyone reads them.
const TYPING_PAUSE: Duration = Duration::from_millis(40);

pub struct Workers {
    engine: Arc<Engine>,
    events: Sender<Event>,
    refs: Arc<RefWatch>,
    by_kind: HashMap<TypeId, Thread>,
    /// When the query will have stood still for long enough.
    typing_ends: Instant,
}

/// A thread for which only the newest job counts.
struct Thread {
    /// Each with the time before which it does not start.
    jobs: Sender<(Work, Cancel, Option<Instant>)>,
    cancel: Cancel,
    policy: Policy,
}

impl Workers {
    pub fn new(engine: &Arc<Engine>, events: &Sender<Event>) -> Workers {
        let sender = events.clone();
        Workers {
            refs: Arc::new(RefWatch::new(move || drop(sender.send(Event::RefsMoved)))),
            engine: engine.clone(),
            events: events.clone(),
            by_kind: HashMap::new(),
            typing_ends: Instant::now(),
        }
    }

    pub fn tools(&self) -> Tools {
        Tools {
            engine: self.engine.clone(),
            refs: self.refs.clone(),
            events: self.events.clone(),
            search: None,
            server_request: None,
        }
    }

    pub fn run(&mut self, work: Work) {
        let mut tools = self.tools();
        if work.policy == Policy::Write {
            return work.run(&mut tools, &Cancel::default());
        }
        let start = (work.policy == Policy::Insight).then_some(self.typing_ends);
        let thread = self.by_kind.entry(work.kind);
        thread
            .or_insert_with(|| Thread::start(work.policy, tools))
            .give(work, start);
    }

    pub fn cancel(&self, kind: TypeId) {
        if let Some(thread) = self.by_kind.get(&kind) {
            thread.cancel.cancel();
        }
    }

    pub fn cancel_query(&mut self) {
        self.typing_ends = Instant::now() + TYPING_PAUSE;
        for thread in self.by_kind.values() {
            if matches!(
                thread.policy,
                Policy::Search | Policy::Detail | Policy::Insight
            ) {
                thread.cancel.cancel();
            }
        }
    }
}

impl Thread {
    fn start(policy: Policy, mut tools: Tools) -> Thread {
        let is_awaited = matches!(policy, Policy::Search | Policy::Awaited);
        let (jobs, inbox) = unbounded::<(Work, Cancel, Option<Instant>)>();
        let name = if is_awaited { "worker" } else { "background" };
        let spawned = thread::Builder::new().name(name.into()).spawn(move || {
            if !is_awaited {
                lower_thread_priority();
            }
            let _pool = (policy == Policy::Search).then(join_a_pool);
            for (work, cancel, start) in inbox {
                if let Some(start) = start.filter(|_| !cancel.is_cancelled()) {
                    thread::sleep(start.saturating_duration_since(Instant::now()));
                }
                if !cancel.is_cancelled() {
                    work.run(&mut tools, &cancel);
                }
            }
        });
        spawned.expect("the system has no room for a thread");
        Thread {
            jobs,
            cancel: Cancel::default(),
            policy,
        }
    }

    fn give(&mut self, work: Work, start: Option<Instant>) {
        mem::take(&mut self.cancel).cancel();
        let _ = self.jobs.send((work, self.cancel.clone(), start));
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}
