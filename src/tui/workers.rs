//! One thread for each kind of job, so that a slow kind never delays a quick one.

use std::path::PathBuf;
use std::sync::Arc;
use std::thread;
use std::time::Instant;

use crossbeam_channel::{Sender, unbounded};

use super::event::{Event, Generation, Job, Page, Progress, SearchJob};
use super::state::Findings;
use crate::engine::insight::Explainer;
use crate::engine::{Engine, Hit, Place, Search};
use crate::query::Query;
use crate::syntax::{self, Document, Outline};
use crate::text::Cancel;

pub struct Workers {
    search: Worker<SearchJob>,
    preview: Worker<(Generation, Place, u64, Arc<Query>)>,
    count: Worker<(Generation, Arc<Query>)>,
    complete: Worker<(Generation, String, usize)>,
    outline: Worker<(Generation, Vec<PathBuf>)>,
    evaluate: Worker<(Generation, Vec<PathBuf>)>,
    explain: Worker<(Generation, Place, Arc<Document>, usize)>,
}

impl Workers {
    pub fn start(engine: &Arc<Engine>, events: &Sender<Event>) -> Workers {
        let explainer = Arc::new(Explainer::default());
        let desk = || Desk {
            explainer: explainer.clone(),
            engine: engine.clone(),
            events: events.clone(),
            search: None,
        };
        Workers {
            search: Worker::start(desk(), Urgency::Awaited, Desk::search),
            preview: Worker::start(desk(), Urgency::Awaited, Desk::preview),
            count: Worker::start(desk(), Urgency::Background, Desk::count),
            complete: Worker::start(desk(), Urgency::Background, Desk::complete),
            outline: Worker::start(desk(), Urgency::Background, Desk::outline),
            evaluate: Worker::start(desk(), Urgency::Background, Desk::evaluate),
            explain: Worker::start(desk(), Urgency::Background, Desk::explain),
        }
    }

    pub fn run(&mut self, job: Job) {
        match job {
            Job::Abandon => {
                self.search.cancel.cancel();
                self.count.cancel.cancel();
                self.complete.cancel.cancel();
                self.outline.cancel.cancel();
                self.evaluate.cancel.cancel();
                self.explain.cancel.cancel();
            }
            Job::Search(job) => self.search.give(job),
            Job::Count(generation, query) => self.count.give((generation, query)),
            Job::Complete(generation, text, at) => self.complete.give((generation, text, at)),
            Job::Preview(generation, place, offset, query) => {
                self.preview.give((generation, place, offset, query));
            }
            Job::Outline(generation, paths) => self.outline.give((generation, paths)),
            Job::Evaluate(generation, paths) => self.evaluate.give((generation, paths)),
            Job::Explain(generation, place, document, line) => {
                self.explain.give((generation, place, document, line));
            }
        }
    }
}

/// A thread for which only the newest job counts.
struct Worker<J> {
    jobs: Sender<(J, Cancel)>,
    cancel: Cancel,
}

#[derive(PartialEq)]
enum Urgency {
    Awaited,
    Background,
}

impl<J: Send + 'static> Worker<J> {
    fn start(mut desk: Desk, urgency: Urgency, work: fn(&mut Desk, J, &Cancel)) -> Worker<J> {
        let (jobs, inbox) = unbounded::<(J, Cancel)>();
        thread::spawn(move || {
            // Only on Linux does this apply to one thread rather than to the process.
            if cfg!(target_os = "linux") && urgency == Urgency::Background {
                let _ = rustix::process::nice(10);
            }
            for (job, cancel) in inbox.iter().filter(|(_, cancel)| !cancel.is_cancelled()) {
                work(&mut desk, job, &cancel);
            }
        });
        Worker {
            jobs,
            cancel: Cancel::default(),
        }
    }

    fn give(&mut self, job: J) {
        std::mem::take(&mut self.cancel).cancel();
        let _ = self.jobs.send((job, self.cancel.clone()));
    }
}

impl<J> Drop for Worker<J> {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

/// What a worker's thread keeps between jobs.
struct Desk {
    engine: Arc<Engine>,
    explainer: Arc<Explainer>,
    events: Sender<Event>,
    search: Option<(Generation, Search)>,
}

impl Desk {
    /// Cancelled work may be incomplete, so it is never shown.
    fn report(&self, cancel: &Cancel, event: Event) {
        if !cancel.is_cancelled() {
            let _ = self.events.send(event);
        }
    }

    fn search(&mut self, job: SearchJob, cancel: &Cancel) {
        let start = Instant::now();
        let continued = self.search.take_if(|(last, _)| *last == job.generation);
        let mut search = match continued {
            Some((_, search)) => search,
            None => self.engine.search(&job.query, job.near.as_ref()),
        };
        let report = |hits: &[Hit], remarks, progress| {
            let page = Page {
                hits: hits.to_vec(),
                remarks,
                progress,
                took: start.elapsed(),
            };
            self.report(cancel, Event::Found(job.generation, page));
        };
        while !search.is_exhausted() && !cancel.is_cancelled() {
            let found = search.hits().len();
            let wanted = job.count.max(found + job.shape.shortfall(search.hits()));
            if wanted <= found {
                break;
            }
            search.advance(wanted, cancel, &mut |hits| {
                report(hits, Vec::new(), Progress::Searching)
            });
        }
        let progress = if search.is_exhausted() {
            Progress::Exhausted
        } else {
            Progress::Paused
        };
        report(search.hits(), search.remarks().to_vec(), progress);
        // The earlier search is freed only now, when nobody is waiting.
        self.search = Some((job.generation, search));
    }

    fn preview(&mut self, job: (Generation, Place, u64, Arc<Query>), cancel: &Cancel) {
        let (generation, place, offset, query) = job;
        let preview = self.engine.preview(&place, offset, &query);
        if let Ok(preview) = &preview {
            // Both are lazy, and must not be left for the thread that draws.
            preview.document.markup();
            preview.document.lines();
        }
        let preview = preview.map_err(|error| error.to_string());
        self.report(cancel, Event::Previewed(generation, preview));
    }

    fn count(&mut self, (generation, query): (Generation, Arc<Query>), cancel: &Cancel) {
        self.engine.census(&query, cancel, &mut |census| {
            self.report(cancel, Event::Counted(generation, census));
        });
    }

    fn complete(&mut self, (generation, text, at): (Generation, String, usize), cancel: &Cancel) {
        let completions = self.engine.complete(&text, at);
        self.report(cancel, Event::Completed(generation, completions));
    }

    fn outline(&mut self, (generation, paths): (Generation, Vec<PathBuf>), cancel: &Cancel) {
        for path in paths.into_iter().take_while(|_| !cancel.is_cancelled()) {
            // A file that is unreadable or too large to hold has no outline.
            let outline = Document::read(&path).map_or_else(
                |_| Outline::default(),
                |document| Outline::of(&document, syntax::parse(&document, cancel).as_ref()),
            );
            self.report(cancel, Event::Outlined(generation, path, outline));
        }
    }

    fn evaluate(&mut self, (generation, paths): (Generation, Vec<PathBuf>), cancel: &Cancel) {
        for path in paths.into_iter().take_while(|_| !cancel.is_cancelled()) {
            let values = self.explainer.annotations(&path, cancel);
            self.report(cancel, Event::Evaluated(generation, path, values));
        }
    }

    fn explain(&mut self, job: (Generation, Place, Arc<Document>, usize), cancel: &Cancel) {
        let (generation, place, document, line) = job;
        let explanation = self
            .explainer
            .explain(&place.absolute, &document, line, cancel);
        let findings = Findings::new(place, document.language, line, explanation);
        self.report(cancel, Event::Explained(generation, findings));
    }
}
