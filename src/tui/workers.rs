//! One thread for each kind of job, so that a slow kind never delays a quick one.

use std::any::TypeId;
use std::collections::HashMap;
use std::sync::Arc;
use std::{mem, thread};

use crossbeam_channel::{Sender, unbounded};

use super::event::Event;
use super::request::{Policy, Tools, Work};
use crate::engine::{Engine, RefWatch};
use crate::system::lower_thread_priority;
use crate::text::Cancel;

pub struct Workers {
    engine: Arc<Engine>,
    events: Sender<Event>,
    refs: Arc<RefWatch>,
    by_kind: HashMap<TypeId, Thread>,
}

/// A thread for which only the newest job counts.
struct Thread {
    jobs: Sender<(Work, Cancel)>,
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
        let thread = self.by_kind.entry(work.kind);
        thread
            .or_insert_with(|| Thread::start(work.policy, tools))
            .give(work);
    }

    pub fn cancel(&self, kind: TypeId) {
        if let Some(thread) = self.by_kind.get(&kind) {
            thread.cancel.cancel();
        }
    }

    pub fn cancel_query(&self) {
        for thread in self.by_kind.values() {
            if matches!(thread.policy, Policy::Search | Policy::Detail) {
                thread.cancel.cancel();
            }
        }
    }
}

impl Thread {
    fn start(policy: Policy, mut tools: Tools) -> Thread {
        let is_awaited = matches!(policy, Policy::Search | Policy::Awaited);
        let (jobs, inbox) = unbounded::<(Work, Cancel)>();
        let name = if is_awaited { "worker" } else { "background" };
        let spawned = thread::Builder::new().name(name.into()).spawn(move || {
            if !is_awaited {
                lower_thread_priority();
            }
            for (work, cancel) in inbox.iter().filter(|(_, cancel)| !cancel.is_cancelled()) {
                work.run(&mut tools, &cancel);
            }
        });
        spawned.expect("the system has no room for a thread");
        Thread {
            jobs,
            cancel: Cancel::default(),
            policy,
        }
    }

    fn give(&mut self, work: Work) {
        mem::take(&mut self.cancel).cancel();
        let _ = self.jobs.send((work, self.cancel.clone()));
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}
