//! What each job does, on its worker's thread.

use std::io;

use std::sync::Arc;
use std::time::Instant;

use crossbeam_channel::Sender;

use super::event::{Event, Generation, Job, Page, Progress, SearchJob};
use super::state::LineInsight;
use crate::engine::insight::Explainer;
use crate::engine::{Engine, Place, Preview, Search};
use crate::query::Query;

use crate::text::{Cancel, Cancelled};

/// What a worker keeps between jobs.
pub struct JobRunner {
    engine: Arc<Engine>,
    explainer: Explainer,
    events: Sender<Event>,
    search: Option<(Generation, Search)>,
}

impl JobRunner {
    pub fn new(engine: &Arc<Engine>, events: &Sender<Event>) -> JobRunner {
        JobRunner {
            engine: engine.clone(),
            explainer: engine.explainer(),
            events: events.clone(),
            search: None,
        }
    }

    pub fn run(&mut self, job: Job, cancel: &Cancel) -> Result<(), Cancelled> {
        let report = |event| self.report(cancel, event);
        match job {
            Job::CancelAll | Job::Ask(..) => {}
            Job::Search(job) => self.search(job, cancel),
            Job::Count(generation, query, pasted) => {
                let mut report = |counts| report(Event::Counted(generation, counts));
                // An index that is beyond repair is reported by the search.
                let _ = self.engine.count(&query, &pasted, cancel, &mut report);
            }
            Job::Complete(generation, text, caret) => {
                let completions = self.engine.complete(&text, caret);
                report(Event::Completed(generation, completions));
            }
            Job::Preview(generation, place, offset, query) => {
                let preview = self.preview(&place, offset, &query);
                let preview = preview.map_err(|error| error.to_string());
                report(Event::Previewed(generation, preview));
            }
            Job::Outline(generation, paths) => {
                for path in paths.into_iter().take_while(|_| !cancel.is_cancelled()) {
                    let outline = self.explainer.outline(&path, cancel)?;
                    report(Event::Outlined(generation, path, outline));
                }
            }
            Job::Evaluate(generation, paths) => {
                for path in paths.into_iter().take_while(|_| !cancel.is_cancelled()) {
                    let values = self.explainer.annotations(&path, cancel)?;
                    report(Event::Evaluated(generation, path, values));
                }
            }
            Job::Explain(generation, place, document, line) => {
                let explainer = &self.explainer;
                let explanation = explainer.explain(&place.absolute, &document, line, cancel)?;
                let line_insight = LineInsight::new(place, document.language, line, explanation);
                report(Event::Explained(generation, line_insight));
            }
        }
        Ok(())
    }

    /// Nobody is waiting for cancelled work.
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
        let report = |search: &Search, progress| {
            let page = Page {
                hits: search.hits().to_vec(),
                diagnostics: search.diagnostics(),
                pasted: search.pasted().clone(),
                progress,
                files_read: search.files_read(),
                took: start.elapsed(),
            };
            self.report(cancel, Event::Found(job.generation, page));
        };
        while !search.is_exhausted() {
            let found = search.hits().len();
            let wanted = job.count.max(found + job.shape.shortfall(search.hits()));
            let mut partial = |search: &Search| report(search, Progress::Searching);
            if wanted <= found || search.advance(wanted, cancel, &mut partial).is_err() {
                break;
            }
        }
        let progress = if search.is_exhausted() {
            Progress::Exhausted
        } else {
            Progress::Paused
        };
        report(&search, progress);
        // The earlier search is freed only now, when nobody is waiting.
        self.search = Some((job.generation, search));
    }

    fn preview(&self, place: &Place, offset: u64, query: &Query) -> io::Result<Preview> {
        let preview = self.engine.preview(place, offset, query)?;
        // Both are lazy, and must not be left for the thread that draws.
        preview.document.markup();
        preview.document.lines();
        Ok(preview)
    }
}
