//! A search, from its start to as many hits as are asked for.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use foldhash::HashMap;

use super::{Engine, Hit, Location, MatchKind, Place, ReadAs, lookups};
use crate::corpus::Corpus;
use crate::insight::Constants;
use crate::query::{self, Correction, Query};
use crate::search::{Executor, Interrupt, Plan};
use crate::text::{Cancel, Cancelled};

/// A search that takes longer shows what it has so far.
const PARTIAL_EVERY: Duration = Duration::from_millis(60);

/// Each repair replaces every damaged segment, so only a failing disk could need more.
const MAX_REPAIRS: usize = 3;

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

/// Something that the reader should know about a search as a whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Diagnostic {
    /// How the query was understood.
    Reading(String),
    /// Why results are missing.
    Problem(String),
    /// Why some results may be missing, beside those that there are.
    Warning(String),
}

/// How a search went, besides its hits.
pub struct Summary {
    pub has_match: bool,
    /// How many files the diagnostics report as unreadable.
    pub files_unreadable: usize,
    pub diagnostics: Vec<Diagnostic>,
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
        let has_paste = |search: &Search| matches!(search.read_as(), ReadAs::Paste { offer, .. } if !offer.files.is_empty());
        let had_paste = has_paste(self);
        while self.hits().len() < count && !self.is_exhausted() {
            cancel.check()?;
            self.executor.step(cancel)?;
            self.move_to_first_changes();
            // What follows the answer to a paste matters less, and must not hold it up.
            let has_new_paste = !had_paste && has_paste(self);
            if start.elapsed() > PARTIAL_EVERY || (has_new_paste && !self.is_exhausted()) {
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
                .map(|line| document.excerpt(line, &[], crate::search::MAX_LINE_BYTES))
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

    /// For a script or an agent, which is not shown how the text was read unless that lost something.
    pub fn summary(&self) -> Summary {
        Summary {
            has_match: !self.hits().is_empty(),
            files_unreadable: self.executor.unreadable().count(),
            diagnostics: self
                .notes(self.read_as().offer().is_partial)
                .into_iter()
                .chain(self.absent_frames())
                .collect(),
        }
    }

    pub fn is_exhausted(&self) -> bool {
        self.executor.is_exhausted() || self.repairs > MAX_REPAIRS
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        self.notes(false)
    }

    fn notes(&self, warns_of_reading: bool) -> Vec<Diagnostic> {
        let read_as = self.read_as();
        // Once a paste is found, what is wrong with the text as a query no longer matters.
        let is_relevant = !read_as.has_answer() || self.repairs > MAX_REPAIRS;
        let own = self.diagnostics.iter().filter(|_| is_relevant).cloned();
        let reading =
            Some(read_as.offer().description.clone()).filter(|reading| !reading.is_empty());
        // A script must be told that these are not what it asked for.
        let severity = if read_as.is_guess() || warns_of_reading {
            Diagnostic::Warning
        } else {
            Diagnostic::Reading
        };
        own.chain(reading.map(severity))
            .chain(self.shortfalls())
            .chain(self.is_fruitless().then(|| hint(&self.query)).flatten())
            .chain(self.removal_offer())
            .chain(self.unevaluated())
            .collect()
    }

    /// For a `value:` that found nothing because it can read none of the files.
    fn unevaluated(&self) -> Option<Diagnostic> {
        let is_value = matches!(self.query.settings.lookup, Some(query::Lookup::Value(_)));
        if !is_value || !self.is_fruitless() {
            return None;
        }
        let corpus = self.engine.corpus();
        let clauses = self.query.conjuncts();
        let has_known_file = corpus.files().map(|at| corpus.file(at)).any(|file| {
            Constants::are_known_in(file.language)
                && clauses.iter().all(|clause| file.passes_clause(clause))
        });
        let warning = "value: knows only Go, C, C++ and Rust, and no file here is in those";
        (!has_known_file).then(|| Diagnostic::Warning(warning.into()))
    }

    /// For a name that the files have only under a near spelling, or not at all.
    fn removal_offer(&self) -> Option<Diagnostic> {
        let severity = match self.hits().first() {
            None if self.is_exhausted() && self.shortfalls().is_empty() => Diagnostic::Warning,
            Some(best) if best.is_approximate() => Diagnostic::Reading,
            _ => return None,
        };
        let query = self.engine.removal_search(&self.query)?;
        Some(severity(format!("if it has gone, try: {query}")))
    }

    /// The frames of a pasted trace that have no hit, for a front end that does not show them in place.
    fn absent_frames(&self) -> Option<Diagnostic> {
        const MOST_LISTED: usize = 20;
        let absent = self.read_as().absent();
        let listed = absent
            .iter()
            .take(MOST_LISTED)
            .map(|frame| frame.frame.to_string());
        let more = (absent.len() > MOST_LISTED).then(|| "…".into());
        let list = listed.chain(more).collect::<Vec<_>>().join(", ");
        match absent.len() {
            0 => None,
            1 => Some(format!("1 frame is not here: {list}")),
            count => Some(format!("{count} frames are not here: {list}")),
        }
        .map(Diagnostic::Warning)
    }

    /// The files that may match and were not read.
    pub(super) fn shortfalls(&self) -> Vec<Diagnostic> {
        // With no result, a file that was not read must not pass for one with no match.
        let severity = match self.hits() {
            [] if self.is_exhausted() => Diagnostic::Problem,
            _ => Diagnostic::Warning,
        };
        let all = [
            self.executor.unreadable().summary(),
            self.executor.cut().cloned(),
        ];
        let unjudged = self.plan.unjudged.summary().map(Diagnostic::Warning);
        let all = all.into_iter().flatten().map(severity);
        all.chain(unjudged).collect()
    }

    /// Whether the query finds nothing as it stands.
    fn is_fruitless(&self) -> bool {
        let best = self.hits().first();
        self.read_as().is_guess()
            || best.map_or(self.is_exhausted(), |best| best.kind == MatchKind::Question)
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
            let of_root = |root: &super::Root| {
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

/// What may have been meant by a query that finds nothing.
pub(super) fn hint(query: &Query) -> Option<Diagnostic> {
    let Correction { reason, query } = query.correction()?;
    Some(Diagnostic::Warning(format!("{reason}; try: {query}")))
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
                reading
                    .map(Diagnostic::Reading)
                    .into_iter()
                    .collect::<Vec<_>>(),
            ),
            Err(problem) => (
                Plan::new(&Query::default(), None, None),
                vec![Diagnostic::Problem(problem)],
            ),
        }
    }

    /// Does `work` again after each repair of an index that it finds damaged.
    pub(super) fn with_repairs<T>(
        self: &Arc<Self>,
        cancel: &Cancel,
        work: impl FnMut(&Arc<Corpus>) -> Result<T, Interrupt>,
    ) -> Result<T, Interrupt> {
        self.with_repairs_for(&Query::default(), cancel, work)
    }

    /// The same on what this query searches, which may be history.
    pub(super) fn with_repairs_for<T>(
        self: &Arc<Self>,
        query: &Query,
        cancel: &Cancel,
        mut work: impl FnMut(&Arc<Corpus>) -> Result<T, Interrupt>,
    ) -> Result<T, Interrupt> {
        for _ in 0..MAX_REPAIRS {
            match work(&self.corpus_for(query, cancel)?.0) {
                Err(Interrupt::Corrupt(_)) => self.repair(cancel)?,
                settled => return settled,
            }
        }
        work(&self.corpus_for(query, cancel)?.0)
    }

    fn executor(&self, query: &Query, plan: &Arc<Plan>, corpus: Arc<Corpus>) -> Executor {
        Executor::new(query, plan, corpus, self.files.clone())
    }
}
