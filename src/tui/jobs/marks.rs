//! Finding every line to mark, and reading the marked places for their text.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::engine::{Diagnostic, Engine, Hit};
use crate::query::Query;
use crate::text::{Cancel, Cancelled, counted};
use crate::tui::event::{Effect, ExportTo};
use crate::tui::request::{Job, Policy, Request, Worker};
use crate::tui::state::{ListItem, MAX_MARKS, Marks, Quote, State};
use crate::tui::update::Update;

/// The most of one line that is read for a quote.
const LINE_BYTES: usize = 240;

/// Each old file takes a run of git.
const MAX_FETCHED_FILES: usize = 1000;

/// Finds every line that matches the query, or failing that takes the listed results.
#[derive(Clone)]
pub struct MarkAll {
    pub query: Arc<Query>,
    pub listed: Arc<Vec<ListItem>>,
}

/// Reads the quotes that have no lines yet, and then exports them all.
#[derive(Clone)]
pub struct ReadQuotes {
    pub destination: ExportTo,
    pub quotes: Arc<Vec<Quote>>,
    pub query: Arc<Query>,
}

impl Job for MarkAll {
    type Answer = Box<Marks>;
    const POLICY: Policy = Policy::Awaited;

    fn run(self, worker: &mut Worker<Self>) -> Result<Self::Answer, Cancelled> {
        let mut lines = Vec::new();
        let mut keep = |mut hit: Hit| {
            // Marks are exported, and never drawn.
            hit.signals = Vec::new();
            hit.lines
                .iter_mut()
                .for_each(|line| line.colours = Vec::new());
            hit.lines.shrink_to_fit();
            lines.push(Quote::of_hit(Arc::new(hit)));
            if lines.len() > MAX_MARKS {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let summary = worker
            .engine
            .each_line(&self.query, worker.cancel, &mut keep)?;
        let mut marks = if lines.is_empty() {
            Marks::of_items(&self.listed)
        } else {
            Marks::of_lines(lines)
        };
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
        Ok(Box::new(marks))
    }

    fn request(state: &mut State) -> Option<&mut Request<Self>> {
        Some(&mut state.marks.request)
    }

    fn take(update: &mut Update, marks: Self::Answer) {
        update.take_marks(*marks);
    }
}

impl Job for ReadQuotes {
    type Answer = Result<Effect, String>;
    const POLICY: Policy = Policy::Awaited;

    fn run(self, worker: &mut Worker<Self>) -> Result<Self::Answer, Cancelled> {
        let fetched = match self.destination {
            ExportTo::Editor => self.fetch_old_files(&worker.engine, worker.cancel),
            ExportTo::Clipboard => Ok(()),
        };
        let read = fetched.and_then(|()| {
            self.quotes
                .iter()
                .map(|quote| self.read(&worker.engine, quote))
                .collect()
        });
        Ok(read.map(|quotes| Effect::Export(self.destination, quotes)))
    }

    fn request(state: &mut State) -> Option<&mut Request<Self>> {
        Some(&mut state.export)
    }

    fn take(update: &mut Update, answer: Self::Answer) {
        match answer {
            Ok(export) => update.effects.push(export),
            Err(problem) => update.show_error(problem),
        }
    }
}

impl ReadQuotes {
    /// Writes the commits' files to disk, for an editor to open.
    fn fetch_old_files(&self, engine: &Engine, cancel: &Cancel) -> Result<(), String> {
        let old = self.quotes.iter().filter(|quote| quote.is_old());
        let files: BTreeSet<_> = old.map(|quote| &quote.location.place.absolute).collect();
        if files.len() > MAX_FETCHED_FILES {
            return Err(format!(
                "up to {MAX_FETCHED_FILES} old files can go to the editor; narrow the query"
            ));
        }
        let fetched = files
            .iter()
            .try_for_each(|file| engine.history().fetch(file, cancel));
        fetched.map_err(|error| error.to_string())
    }

    fn read(&self, engine: &Engine, quote: &Quote) -> Result<Quote, String> {
        if !quote.lines().is_empty() {
            return Ok(quote.clone());
        }
        let location = &quote.location;
        let file = engine.preview(&location.place, location.offset, &self.query);
        let file = file.map_err(|error| format!("{}: {error}", location.place.shown.display()))?;
        let lines = (location.start_line..=location.end_line)
            .map(|line| file.document.excerpt(line, &file.matches, LINE_BYTES));
        Ok(Quote::of_lines(location.clone(), lines.collect()))
    }
}
