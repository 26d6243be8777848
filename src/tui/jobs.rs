//! What each job does, on its worker's thread.

use std::io;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;
use std::time::Instant;

use crossbeam_channel::Sender;

use super::event::{Destination, Effect, Event, Generation, Job, Page, Progress, SearchJob};
use super::git_jobs::{self, GitEvent};
use super::state::{
    Entry, FilteredOutline, IndexedOutline, Item, LineInsight, Listing, MAX_MARKS, Marks, Relation,
};
use super::{list_jobs, navigation_jobs};
use crate::engine::insight::Explainer;
use crate::engine::{Diagnostic, Engine, Hit, Place, Preview, RefWatch, Search};
use crate::query::Query;

use crate::text::{Cancel, Cancelled, WINDOW_BYTES, counted};

/// Even as UTF-16, a larger file is more than one window, and would be read only to be refused.
const MAX_WHOLE_BYTES: usize = 2 * WINDOW_BYTES + 2;
/// Working out all of a file's constants takes some 25 times its size, and every file on screen is
/// asked. The Insight pane still explains the cursor's line in a larger one.
const MAX_VALUES_BYTES: usize = 4 << 20;
/// The most of one line that is read for a folded copy's passage.
const COPY_LINE_BYTES: usize = 240;

/// What a worker keeps between jobs.
pub struct JobRunner {
    engine: Arc<Engine>,
    explainer: Explainer,
    events: Sender<Event>,
    refs: Arc<RefWatch>,
    search: Option<(Generation, Search)>,
}

impl JobRunner {
    pub fn new(engine: &Arc<Engine>, events: &Sender<Event>, refs: &Arc<RefWatch>) -> JobRunner {
        JobRunner {
            engine: engine.clone(),
            explainer: engine.explainer(),
            events: events.clone(),
            refs: refs.clone(),
            search: None,
        }
    }

    pub fn run(&mut self, job: Job, cancel: &Cancel) -> Result<(), Cancelled> {
        let report = |event| self.report(cancel, event);
        match &job {
            Job::Annotate(_, path, _) => self.refs.cover(path, cancel),
            Job::Search(job) if job.query.needs_git() => {
                for root in self.engine.roots() {
                    self.refs.cover(&root.absolute, cancel);
                }
            }
            _ => {}
        }
        match job {
            Job::CancelAll | Job::Ask(..) | Job::Navigate(_, None) | Job::Unfold(_, None) => {}
            Job::Search(job) if job.listing == Listing::Passages => self.search(job, cancel),
            Job::Search(job) => self.list(&job, cancel)?,
            Job::Navigate(generation, Some(question)) => {
                let (relation, subject) = (question.relation, &question.subject);
                let so_far = |list| report(Event::Navigated(generation, Ok(list)));
                let list = navigation_jobs::sites(&self.engine, relation, subject, cancel, &so_far);
                report(Event::Navigated(
                    generation,
                    list.map_err(|error| error.to_string()),
                ));
            }
            Job::Unfold(generation, Some(function)) => {
                let list = navigation_jobs::sites(
                    &self.engine,
                    Relation::Callers,
                    &function,
                    cancel,
                    &drop,
                );
                report(Event::Unfolded(
                    generation,
                    list.map_err(|error| error.to_string()),
                ));
            }
            Job::Annotate(generation, path, line) => {
                let so_far = |file| report(Event::Git(GitEvent::Annotated(generation, file)));
                git_jobs::annotate(self.engine.history(), path, line, cancel, so_far);
            }
            Job::AskGit(generation, question) => {
                let answer = git_jobs::answer(self.engine.history(), question, cancel);
                let answer = answer.map_err(|error| error.to_string());
                report(Event::Git(GitEvent::Answered(generation, answer)));
            }
            Job::CountMatches(generation, places, query) => {
                for place in places.into_iter().take_while(|_| !cancel.is_cancelled()) {
                    let count = list_jobs::matches_in(&self.engine, &place, &query);
                    report(Event::MatchesCounted(generation, place.absolute, count));
                }
            }
            Job::Describe(generation, subject) => {
                // Whatever keeps a name from being described is reported by a jump from it.
                let signature = self
                    .engine
                    .for_glances()
                    .signature(&subject, cancel)
                    .ok()
                    .flatten();
                let entries = signature.map(|it| Entry::of_signature(&it, &subject));
                report(Event::Described(generation, entries.unwrap_or_default()));
            }
            Job::Count(generation, query, read_as) => {
                let mut report = |counts| report(Event::Counted(generation, counts));
                // An index that is beyond repair is reported by the search.
                let _ = self.engine.count(&query, &read_as, cancel, &mut report);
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
                    // An old file that can't be had has no outline, and its preview says why.
                    _ = self.engine.history().fetch(&path, cancel);
                    let outline = match is_larger(&path, MAX_WHOLE_BYTES) {
                        true => Arc::default(),
                        false => self.explainer.outline(&path, cancel)?,
                    };
                    let outline = Arc::new(IndexedOutline::new(outline));
                    report(Event::Outlined(generation, path, outline));
                }
            }
            Job::FilterOutline(generation, outline, filter) => {
                let filtered = FilteredOutline::new(outline, filter);
                report(Event::OutlineFiltered(generation, filtered));
            }
            Job::MarkAll(generation, query, listed) => {
                report(Event::Marked(
                    generation,
                    self.mark_all(&query, listed, cancel)?,
                ));
            }
            Job::ReadPassages(destination, mut hits, query) => {
                let fetched = match destination {
                    Destination::Editor => {
                        git_jobs::fetch_all(self.engine.history(), &hits, cancel)
                    }
                    Destination::Clipboard => Ok(()),
                };
                report(
                    match fetched.and_then(|()| self.read_passages(&mut hits, &query)) {
                        Ok(()) => Event::Perform(Effect::Export(destination, hits)),
                        Err(problem) => Event::Failed(problem),
                    },
                );
            }
            Job::Evaluate(generation, paths) => {
                for path in paths.into_iter().take_while(|_| !cancel.is_cancelled()) {
                    let values = match is_larger(&path, MAX_VALUES_BYTES) {
                        true => Vec::new(),
                        false => self.explainer.annotations(&path, cancel)?,
                    };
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
                items: Item::passages(search.hits().iter().cloned()),
                total: None,
                diagnostics: search.diagnostics(),
                read_as: search.read_as().clone(),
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

    fn list(&self, job: &SearchJob, cancel: &Cancel) -> Result<(), Cancelled> {
        let start = Instant::now();
        let report = |page| {
            let took = start.elapsed();
            self.report(cancel, Event::Found(job.generation, Page { took, ..page }));
        };
        let with_notes = |mut page: Page| {
            page.diagnostics
                .extend(self.engine.history_notes(&job.query, cancel)?);
            Ok::<_, Cancelled>(page)
        };
        match job.listing {
            Listing::Lines => list_jobs::lines(&self.engine, job, cancel, &report)?,
            Listing::Files => report(with_notes(list_jobs::files(&self.engine, job, cancel)?)?),
            _ => report(with_notes(list_jobs::folders(&self.engine, job, cancel))?),
        }
        Ok(())
    }

    fn mark_all(
        &self,
        query: &Query,
        listed: Vec<Arc<Hit>>,
        cancel: &Cancel,
    ) -> Result<Marks, Cancelled> {
        let mut lines = Vec::new();
        let mut keep = |mut hit: Hit| {
            // Marks are exported, and never drawn.
            hit.signals = Vec::new();
            hit.lines
                .iter_mut()
                .for_each(|line| line.colours = Vec::new());
            hit.lines.shrink_to_fit();
            lines.push(Arc::new(hit));
            if lines.len() > MAX_MARKS {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let summary = self.engine.each_line(query, cancel, &mut keep)?;
        let mut marks = Marks::of_all(lines, &listed);
        let problem = summary
            .diagnostics
            .into_iter()
            .find_map(|diagnostic| match diagnostic {
                Diagnostic::Problem(problem) => Some(problem),
                _ => None,
            });
        let unreadable = (summary.files_unreadable > 0).then(|| {
            format!(
                "{} could not be read",
                counted(summary.files_unreadable, "file")
            )
        });
        marks.omission = marks.omission.take().or(unreadable).or(problem);
        Ok(marks)
    }

    /// Unfolded copies have no lines, and may differ a little from their original.
    fn read_passages(&self, hits: &mut [Arc<Hit>], query: &Query) -> Result<(), String> {
        for hit in hits.iter_mut().filter(|hit| hit.lines.is_empty()) {
            let Hit {
                location, lines, ..
            } = Arc::make_mut(hit);
            let file = self.engine.preview(&location.place, location.offset, query);
            let file =
                file.map_err(|error| format!("{}: {error}", location.place.shown.display()))?;
            *lines = (location.start_line..=location.end_line)
                .map(|line| file.document.excerpt(line, &file.matches, COPY_LINE_BYTES))
                .collect();
        }
        Ok(())
    }

    fn preview(&self, place: &Place, offset: u64, query: &Query) -> io::Result<Preview> {
        let preview = self.engine.preview(place, offset, query)?;
        // Both are lazy, and must not be left for the thread that draws.
        preview.document.markup();
        preview.document.lines();
        Ok(preview)
    }
}

fn is_larger(path: &Path, bytes: usize) -> bool {
    path.metadata().is_ok_and(|file| file.len() > bytes as u64)
}
