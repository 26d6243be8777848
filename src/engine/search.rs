//! Searching, counting, previewing and completing.

use std::io;
use std::sync::{Arc, PoisonError};
use std::time::{Duration, Instant};

use super::paste::Pasted;
use super::remote::Repository;
use super::{Census, Engine, Filling, Hit, MatchKind, Place, lookups};
use crate::index::{Damage, Pace};
use crate::query::{self, Query};
use crate::search::{self, Corpus, Origin, Plan, Source, Stream};
use crate::syntax::{Document, Language};
use crate::text::{Cancel, Span};

/// A search that takes longer shows what it has so far.
const PARTIAL_EVERY: Duration = Duration::from_millis(60);

/// Each repair replaces every damaged segment, so only a failing disk could need more.
const MAX_REPAIRS: usize = 3;

const MAX_LOOSER_QUERIES: usize = 6;

/// A search in progress. It works only as far as it is asked to.
pub struct Search {
    engine: Arc<Engine>,
    plan: Arc<Plan>,
    stream: Stream,
    pub(super) pasted: Pasted,
    remarks: Vec<Remark>,
    repairs: usize,
}

/// Something that the reader should know about a search as a whole.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Remark {
    /// How the query was understood.
    Reading(String),
    /// Why results are missing.
    Problem(String),
}

/// A file to read, with a query's matches in it.
#[derive(Clone, Debug)]
pub struct Preview {
    pub document: Arc<Document>,
    /// Offsets into the document's text, in order and apart.
    pub matches: Vec<Span>,
    /// The values of a pasted message, in order.
    pub fillings: Vec<Filling>,
}

/// What could replace the filter being typed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Completions {
    /// The stretch of the query that a choice replaces.
    pub span: Span,
    pub choices: Vec<String>,
}

impl Search {
    /// Works until `count` hits are final, the results run out or `cancel` is set. A search that
    /// has to read many files calls `partial` now and then. A cancelled search can be advanced
    /// again.
    pub fn advance(&mut self, count: usize, cancel: &Cancel, partial: &mut dyn FnMut(&Search)) {
        let mut shown = Instant::now();
        while self.hits().len() < count && !self.is_exhausted() && !cancel.is_cancelled() {
            let is_pasted = self.pasted.waiting.is_some();
            let step = if is_pasted {
                self.answer_paste(cancel)
            } else {
                self.stream.step(cancel)
            };
            if let Err(damage) = step {
                self.start_again(damage);
            }
            // What follows the answer to a paste matters less, and must not hold it up.
            if shown.elapsed() > PARTIAL_EVERY
                || (is_pasted && !self.hits().is_empty() && !self.is_exhausted())
            {
                partial(self);
                shown = Instant::now();
            }
        }
    }

    /// Best first. Advancing appends to them, and may add to the `copies` of earlier ones.
    pub fn hits(&self) -> &[Hit] {
        self.stream.hits()
    }

    pub fn files_read(&self) -> usize {
        self.stream.files_read()
    }

    pub fn is_exhausted(&self) -> bool {
        self.stream.is_exhausted() || self.repairs > MAX_REPAIRS
    }

    pub fn remarks(&self) -> &[Remark] {
        &self.remarks
    }

    fn answer_paste(&mut self, cancel: &Cancel) -> Result<(), Damage> {
        let Some(query) = &self.pasted.waiting else {
            return Ok(());
        };
        let answer = self
            .engine
            .answer_paste(query, &self.engine.corpus(), cancel)?;
        if !cancel.is_cancelled() {
            self.pasted = Pasted {
                waiting: None,
                absent: answer.absent,
            };
            // What is wrong with the text as a query no longer matters.
            self.remarks.retain(|_| answer.hits.is_empty());
            self.stream.lead_with(answer.hits, answer.is_final);
            self.remarks
                .extend((!answer.reading.is_empty()).then_some(Remark::Reading(answer.reading)));
        }
        Ok(())
    }

    fn start_again(&mut self, damage: Damage) {
        self.repairs += 1;
        if self.repairs > MAX_REPAIRS {
            return self.remarks.push(Remark::Problem(format!(
                "{damage}, and rebuilding did not help"
            )));
        }
        self.engine.repair();
        let is_pasted = |hit: &&Hit| hit.kind == MatchKind::Message;
        let pasted = Vec::from_iter(self.hits().iter().take_while(is_pasted).cloned());
        self.stream = self.engine.stream(&self.plan);
        self.stream.lead_with(pasted, false);
    }
}

impl Engine {
    /// Starts a search of the indexes as they stand. Results nearer to `near` come first.
    pub fn search(self: &Arc<Self>, query: &Query, near: Option<&Place>) -> Search {
        let (plan, remarks) = self.plan(query, near);
        let plan = Arc::new(plan);
        Search {
            engine: self.clone(),
            stream: self.stream(&plan),
            pasted: Pasted::of(query),
            plan,
            remarks,
            repairs: 0,
        }
    }

    /// Counts all the matches, calling `report` with lower bounds and last with the totals.
    /// Far slower than a first page, so it belongs behind one.
    pub fn census(&self, query: &Query, cancel: &Cancel, report: &mut (dyn FnMut(Census) + Send)) {
        self.in_background(|| {
            let Some(mut census) = self.count(query, cancel, report) else {
                return;
            };
            report(census.clone());
            for text in query
                .loosenings()
                .take(MAX_LOOSER_QUERIES)
                .filter(|_| census.files == 0)
                .collect::<Vec<_>>()
            {
                let looser = self.count(&query::parse(&text), cancel, &mut |_| {});
                if let Some(files @ 1..) = looser.map(|looser| looser.files) {
                    census.looser.push((text, files));
                    report(census.clone());
                }
            }
        });
    }

    /// The file as it is now; of a very large one, the window that holds `offset`.
    pub fn preview(&self, place: &Place, offset: u64, query: &Query) -> io::Result<Preview> {
        let language = Language::of_path(place.relative.as_os_str().as_encoded_bytes());
        let mut document = None;
        for window in self.documents.open(&place.absolute, language)? {
            let holds_offset = offset < window.offset + window.text.len() as u64;
            document = Some(window);
            if holds_offset {
                break;
            }
        }
        let document = document.ok_or_else(|| io::Error::other("not a text file"))?;
        let within = offset.saturating_sub(document.offset) as usize;
        let pasted = query
            .paste
            .as_ref()
            .and_then(|paste| search::paste::marks(paste, place, &document, within));
        let (matches, fillings) = match pasted {
            Some(marks) => (marks.matches, marks.fillings),
            None => (
                search::highlights(&self.plan(query, None).0, place, &document, within),
                Vec::new(),
            ),
        };
        Ok(Preview {
            document,
            matches,
            fillings,
        })
    }

    /// Values for the filter under the cursor, a byte offset. Reads the index, so not for the UI thread.
    pub fn complete(&self, text: &str, cursor: usize) -> Completions {
        let Some((filter, span)) = query::parse(text).filter_at(cursor) else {
            return Completions::default();
        };
        let choices =
            search::completions(&self.corpus(), filter, text[span.clone()].trim_matches('"'));
        Completions { span, choices }
    }

    pub(super) fn plan(&self, query: &Query, near: Option<&Place>) -> (Plan, Vec<Remark>) {
        match lookups::of(query, &self.constants) {
            Ok(None) => (Plan::new(query, None, near), Vec::new()),
            Ok(Some((lookup, reading))) => (
                Plan::new(query, Some(lookup), near),
                Vec::from_iter(reading.map(Remark::Reading)),
            ),
            Err(problem) => (
                Plan::new(&Query::default(), None, None),
                vec![Remark::Problem(problem)],
            ),
        }
    }

    fn stream(&self, plan: &Arc<Plan>) -> Stream {
        Stream::new(plan.clone(), self.corpus(), self.documents.clone())
    }

    /// `None` once cancelled.
    fn count(
        &self,
        query: &Query,
        cancel: &Cancel,
        report: &mut dyn FnMut(Census),
    ) -> Option<Census> {
        let (plan, _) = self.plan(query, None);
        let attempt = |_| {
            let (corpus, nothing) = (self.corpus(), Plan::new(&Query::default(), None, None));
            let pasted = self.answer_paste(query, &corpus, cancel);
            pasted
                .and_then(|pasted| {
                    let plan = if pasted.is_final { &nothing } else { &plan };
                    search::census(plan, &corpus, &pasted, cancel, report)
                })
                .inspect_err(|_| self.repair())
                .ok()
        };
        (0..MAX_REPAIRS)
            .find_map(attempt)
            .filter(|_| !cancel.is_cancelled())
    }

    fn corpus(&self) -> Arc<Corpus> {
        let mut latest = self.corpus.lock().unwrap_or_else(PoisonError::into_inner);
        let snapshots = self.roots.iter().map(|root| root.view().index.snapshot());
        let remote = self.remote_repositories();
        let snapshots = snapshots.chain(remote.iter().map(|it| it.snapshot.clone()));
        if let Some(corpus) = latest.as_ref().filter(|corpus| corpus.is_of(snapshots)) {
            return corpus.clone();
        }
        let source = |root: &super::Root| {
            let view = root.view();
            Source {
                origin: Origin::new(
                    root.name.clone(),
                    root.typed.clone(),
                    root.absolute.clone(),
                    root.is_file,
                ),
                tree: view.index.tree.clone(),
                snapshot: view.index.snapshot(),
                scope: view.scope,
            }
        };
        let local = self.roots.iter().map(source);
        let sources = local.chain(remote.iter().map(Repository::source)).collect();
        latest.insert(Arc::new(Corpus::new(sources))).clone()
    }

    /// Replaces the damaged segments. It can't be cancelled, or typing would keep it from ending.
    fn repair(&self) {
        for root in &self.roots {
            let index = root.view().index;
            if index
                .snapshot()
                .shards
                .iter()
                .any(|shard| shard.segment.is_damaged())
            {
                index.verify();
                root.refresh(None, Pace::Batch, &Cancel::default(), &|_| {});
            }
        }
    }
}
