//! One thread for each kind of job, so that a slow kind never delays a quick one.

use std::collections::HashMap;
use std::mem::{self, Discriminant};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Sender, unbounded};

use super::event::{Event, Job};
use super::jobs::JobRunner;

use crate::engine::{Engine, RefWatch, Request};
use crate::text::Cancel;

/// Servers are asked only once typing has paused for this long.
const PAUSE: Duration = Duration::from_millis(250);

pub struct Workers {
    engine: Arc<Engine>,
    events: Sender<Event>,
    by_kind: HashMap<Discriminant<Job>, Worker>,
    refs: Arc<RefWatch>,
    request: Option<Request>,
}

impl Workers {
    pub fn new(engine: &Arc<Engine>, events: &Sender<Event>) -> Workers {
        let sender = events.clone();
        let refs = RefWatch::new(move || drop(sender.send(Event::RefsMoved)));
        Workers {
            refs: Arc::new(refs),
            engine: engine.clone(),
            events: events.clone(),
            by_kind: HashMap::new(),
            request: None,
        }
    }

    pub fn run(&mut self, job: Job) {
        if matches!(job, Job::CancelAll) {
            let abandoned = self
                .by_kind
                .values()
                .filter(|worker| !worker.outlives_query);
            return abandoned.for_each(|worker| worker.cancel.cancel());
        }
        if let Job::Ask(generation, query, hits) = job {
            let events = self.events.clone();
            let report = move |answer| drop(events.send(Event::Answered(generation, answer)));
            let ask = || self.engine.ask_servers(&query, hits, PAUSE, report);
            self.request = (!query.is_empty()).then(ask);
            return;
        }
        let start = || Worker::start(&job, JobRunner::new(&self.engine, &self.events, &self.refs));
        let worker = self.by_kind.entry(mem::discriminant(&job));
        worker.or_insert_with(start).give(job);
    }
}

/// A thread for which only the newest job counts.
struct Worker {
    jobs: Sender<(Job, Cancel)>,
    cancel: Cancel,
    /// The old results keep their preview until new ones come, and marks outlast them.
    outlives_query: bool,
}

impl Worker {
    fn start(kind: &Job, mut runner: JobRunner) -> Worker {
        let is_awaited = !matches!(
            kind,
            Job::Count(..)
                | Job::Complete(..)
                | Job::Outline(..)
                | Job::Evaluate(..)
                | Job::Explain(..)
                | Job::Describe(..)
                | Job::CountMatches(..)
                | Job::Annotate(..)
        );
        let (jobs, inbox) = unbounded::<(Job, Cancel)>();
        let name = if is_awaited { "worker" } else { "background" };
        let spawned = thread::Builder::new().name(name.into()).spawn(move || {
            if !is_awaited {
                crate::system::lower_thread_priority();
            }
            for (job, cancel) in inbox.iter().filter(|(_, cancel)| !cancel.is_cancelled()) {
                let _ = runner.run(job, &cancel);
            }
        });
        spawned.expect("the system has no room for a thread");
        Worker {
            jobs,
            cancel: Cancel::default(),
            outlives_query: matches!(
                kind,
                Job::Preview(..)
                    | Job::FilterOutline(..)
                    | Job::MarkAll(..)
                    | Job::ReadPassages(..)
                    | Job::Navigate(..)
                    | Job::Unfold(..)
                    | Job::AskGit(..)
            ),
        }
    }

    fn give(&mut self, job: Job) {
        mem::take(&mut self.cancel).cancel();
        let _ = self.jobs.send((job, self.cancel.clone()));
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}
