//! A search, from its start to as many hits as are asked for.

mod diagnostics;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use foldhash::HashMap;

use super::repair::MAX_REPAIRS;
use super::root::Root;
use super::{Engine, Hit, Location, Place, ReadAs, lookups};
use crate::corpus::Corpus;
use crate::query::{self, Query};
use crate::search::{Executor, Interrupt, MAX_LINE_BYTES, Plan};
use crate::text::{Cancel, Cancelled};

pub use diagnostics::{Diagnostic, Summary, hint};

/// A search that takes longer shows what it has so far.
const PARTIAL_EVERY: Duration = Duration::from_millis(60);

/// Its first hits are shown sooner, within the key's own frame.
const FIRST_PARTIAL: Duration = Duration::from_millis(10);

/// A search in progress. It works only as far as it is asked to.
pub struct Search {
    engine: Arc<Engine>,
    query: Query,
    plan: Arc<Plan>,
    executor: Executor,
    /// Those of the query itself, and of repairs.
    diagnostics: Vec<Diagnostic>,
    repairs: usize,
    /// Whether a qualified name has yet to be resolved, or git to be asked. Either takes too long
    /// not to be cancellable.
    is_unresolved: bool,
    /// For a list of changed files: the line at which to show each that has not been served yet.
    first_changes: HashMap<PathBuf, usize>,
}

impl Search {
    pub fn first(&mut self, limit: usize, cancel: &Cancel) -> Result<Vec<Hit>, Cancelled> {
        self.advance(limit, cancel, &mut |_| {})?;
        Ok(self.hits().iter().take(limit).cloned().collect())
    }

    /// Works until `count` hits are final or the results run out. A search that has to read many
    /// files calls `partial` now and then. A cancelled search can be advanced again.
    pub fn advance(
        &mut self,
        count: usize,
        cancel: &Cancel,
        partial: &mut dyn FnMut(&Search),
    ) -> Result<(), Cancelled> {
        if self.is_unresolved {
            self.resolve(cancel)?;
        }
        while self.hits().len() < count && !self.is_exhausted() {
            // A step has little work for other threads, and from outside the pool it would wait
            // for one to wake each time.
            match rayon::scope(|_| self.step_for_a_while(count, cancel)) {
                Ok(true) => partial(self),
                Ok(false) => {}
                Err(Interrupt::Cancelled(cancelled)) => return Err(cancelled),
                Err(corruption) => self.start_again(corruption, cancel)?,
            }
        }
        Ok(())
    }

    /// Says whether it stopped so that the hits so far can be shown.
    fn step_for_a_while(&mut self, count: usize, cancel: &Cancel) -> Result<bool, Interrupt> {
        let start = Instant::now();
        let has_paste = |search: &Search| match search.read_as() {
            ReadAs::Paste { offer, .. } => !offer.files.is_empty(),
            _ => false,
        };
        let had_paste = has_paste(self);
        let had_hits = !self.hits().is_empty();
        while self.hits().len() < count && !self.is_exhausted() {
            cancel.check()?;
            self.executor.step(cancel)?;
            self.move_to_first_changes();
            // What follows the answer to a paste matters less, and must not hold it up.
            let has_new_paste = !had_paste && has_paste(self);
            let has_first_hits = !had_hits && (1..count).contains(&self.hits().len());
            let patience = if has_first_hits {
                FIRST_PARTIAL
            } else {
                PARTIAL_EVERY
            };
            if start.elapsed() > patience || (has_new_paste && !self.is_exhausted()) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn move_to_first_changes(&mut self) {
        const LINES_AFTER: usize = 4;
        if self.first_changes.is_empty() {
            return;
        }
        for hit in self.executor.hits_mut() {
            let path = &hit.location.place.absolute;
            let Some((line, document)) = self
                .first_changes
                .remove(path)
                .and_then(|line| Some((line, self.engine.files.whole(path).ok()?)))
            else {
                continue;
            };
            let last = *document.lines().end();
            let line = line.clamp(1, last.max(1));
            let lines = line.saturating_sub(1).max(1)..=last.min(line + LINES_AFTER);
            hit.location = Location {
                line,
                offset: document.span_of(line).start as u64,
                start_line: *lines.start(),
                end_line: *lines.end(),
                place: hit.location.place.clone(),
            };
            hit.lines = lines
                .map(|line| document.excerpt(line, &[], MAX_LINE_BYTES))
                .collect();
        }
    }

    /// Best first. Advancing appends to them, and may add to the `copies` of earlier ones.
    pub fn hits(&self) -> &[Hit] {
        self.executor.hits()
    }

    pub fn read_as(&self) -> &ReadAs {
        self.executor.read_as()
    }

    pub fn files_read(&self) -> usize {
        self.executor.files_read()
    }

    pub fn is_exhausted(&self) -> bool {
        self.executor.is_exhausted() || self.repairs > MAX_REPAIRS
    }

    fn resolve(&mut self, cancel: &Cancel) -> Result<(), Cancelled> {
        let query = self.engine.with_uses(&self.query, cancel)?;
        *self = self.engine.search(&query, self.plan.near());
        if query.needs_git() {
            let (corpus, notes) = self.engine.corpus_for(&query, cancel)?;
            self.executor = self.engine.executor(&query, &self.plan, corpus);
            self.diagnostics.extend(notes);
        }
        if query.lists_changed_files() {
            // Whatever keeps git from telling has just been reported.
            let of_root = |root: &Root| {
                self.engine
                    .history()
                    .first_changes(&root.absolute, cancel)
                    .unwrap_or_default()
            };
            self.first_changes = self.engine.roots.iter().flat_map(of_root).collect();
        }
        self.is_unresolved = false;
        if let Some(query::Lookup::Uses(uses)) = &query.settings.lookup
            && self.diagnostics.is_empty()
        {
            self.diagnostics
                .extend(uses.notes.iter().cloned().map(Diagnostic::Warning));
        }
        Ok(())
    }

    fn start_again(&mut self, cause: Interrupt, cancel: &Cancel) -> Result<(), Cancelled> {
        if self.repairs < MAX_REPAIRS {
            self.engine.repair(cancel)?;
            let (corpus, _) = self.engine.corpus_for(&self.query, cancel)?;
            self.executor = self.engine.executor(&self.query, &self.plan, corpus);
        } else {
            let problem = format!("{cause}, and rebuilding did not help");
            self.diagnostics.push(Diagnostic::Problem(problem));
        }
        self.repairs += 1;
        Ok(())
    }
}

impl Engine {
    /// Starts a search of the indexes as they stand. Results nearer to `near` come first.
    pub fn search(self: &Arc<Self>, query: &Query, near: Option<&Place>) -> Search {
        let (plan, diagnostics) = self.plan(query, near);
        let plan = Arc::new(plan);
        Search {
            engine: self.clone(),
            executor: self.executor(query, &plan, self.corpus()),
            query: query.clone(),
            plan,
            diagnostics,
            first_changes: HashMap::default(),
            repairs: 0,
            is_unresolved: query.qualified_use().is_some() || query.needs_git(),
        }
    }

    pub(super) fn plan(&self, query: &Query, near: Option<&Place>) -> (Plan, Vec<Diagnostic>) {
        match lookups::of(query, &self.constants()) {
            Ok(None) => (Plan::new(query, None, near), Vec::new()),
            Ok(Some((lookup, reading))) => (
                Plan::new(query, Some(lookup), near),
                reading.map(Diagnostic::Reading).into_iter().collect(),
            ),
            Err(problem) => (
                Plan::new(&Query::default(), None, None),
                vec![Diagnostic::Problem(problem)],
            ),
        }
    }

    fn executor(&self, query: &Query, plan: &Arc<Plan>, corpus: Arc<Corpus>) -> Executor {
        Executor::new(query, plan, corpus, self.files.clone())
    }
}
