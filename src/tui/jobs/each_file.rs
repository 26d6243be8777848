//! What is asked of each file on screen.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::engine::insight::Annotation;
use crate::engine::{Engine, Place};
use crate::query::Query;
use crate::syntax::BuildConditions;
use crate::text::{Cancel, Cancelled, WINDOW_BYTES};
use crate::tui::request::{Job, Policy, Request, Worker};
use crate::tui::state::{IndexedOutline, MatchCount, PerFile, State};
use crate::tui::update::Update;

/// Even as UTF-16, a larger file is more than one window, and would be read only to be refused.
const MAX_WHOLE_BYTES: usize = 2 * WINDOW_BYTES + 2;
/// Working out all of a file's constants takes some 25 times its size, and every file on screen is
/// asked. The Insight pane still explains the cursor's line in a larger one.
const MAX_VALUES_BYTES: usize = 4 << 20;

pub trait FileQuestion: Clone + Send + 'static {
    type Fact: Send;

    /// The fact, and how many items it holds, which bounds the cache.
    fn ask(
        &self,
        engine: &Engine,
        place: &Place,
        cancel: &Cancel,
    ) -> Result<(Self::Fact, usize), Cancelled>;

    fn facts(state: &mut State) -> &mut PerFile<Self>;
}

#[derive(Clone)]
pub struct EachFile<Q> {
    pub question: Q,
    pub places: Vec<Place>,
}

#[derive(Clone)]
pub struct Outlines;

#[derive(Clone)]
pub struct Values;

#[derive(Clone)]
pub struct MatchCounts(pub Arc<Query>);

impl<Q: FileQuestion> Job for EachFile<Q> {
    type Answer = Option<(PathBuf, Q::Fact, usize)>;
    const POLICY: Policy = Policy::Insight;

    fn run(self, worker: &mut Worker<Self>) -> Result<Self::Answer, Cancelled> {
        for place in self.places {
            worker.cancel.check()?;
            let (fact, items) = self.question.ask(&worker.engine, &place, worker.cancel)?;
            (worker.report)(Some((place.absolute, fact, items)));
        }
        Ok(None)
    }

    fn request(state: &mut State) -> Option<&mut Request<Self>> {
        Some(&mut Q::facts(state).request)
    }

    fn take(update: &mut Update, answer: Self::Answer) {
        if let Some((path, fact, items)) = answer {
            Q::facts(update.state).insert(path, fact, items);
        }
    }
}

impl Update<'_> {
    pub fn ask_of_each<Q: FileQuestion>(&mut self, question: Q, places: &[Place]) {
        if let Some(places) = Q::facts(self.state).missing(places) {
            self.start(EachFile { question, places });
        }
    }
}

impl FileQuestion for Outlines {
    type Fact = Arc<IndexedOutline>;

    fn ask(
        &self,
        engine: &Engine,
        place: &Place,
        cancel: &Cancel,
    ) -> Result<(Self::Fact, usize), Cancelled> {
        let path = &place.absolute;
        // An old file that can't be had has no outline, and its preview says why.
        _ = engine.history().fetch(path, cancel);
        let mut outline = IndexedOutline::new(Arc::default());
        if !is_larger(path, MAX_WHOLE_BYTES) {
            let explainer = engine.explainer();
            outline = IndexedOutline::new(explainer.outline(path, cancel)?);
            outline.conditions = explainer
                .read(path)
                .map(|document| BuildConditions::of(&document))
                .unwrap_or_default();
        }
        let items = outline.entries().len();
        Ok((Arc::new(outline), items))
    }

    fn facts(state: &mut State) -> &mut PerFile<Self> {
        &mut state.outlines
    }
}

impl FileQuestion for Values {
    type Fact = Vec<Annotation>;

    fn ask(
        &self,
        engine: &Engine,
        place: &Place,
        cancel: &Cancel,
    ) -> Result<(Self::Fact, usize), Cancelled> {
        let values = match is_larger(&place.absolute, MAX_VALUES_BYTES) {
            true => Vec::new(),
            false => engine.explainer().annotations(&place.absolute, cancel)?,
        };
        let items = values.len();
        Ok((values, items))
    }

    fn facts(state: &mut State) -> &mut PerFile<Self> {
        &mut state.values
    }
}

impl FileQuestion for MatchCounts {
    type Fact = MatchCount;

    /// The file is known to match, even if only by its name or before it became unreadable.
    fn ask(
        &self,
        engine: &Engine,
        place: &Place,
        _: &Cancel,
    ) -> Result<(Self::Fact, usize), Cancelled> {
        let file = engine.preview(place, 0, &self.0).ok();
        let count = MatchCount {
            matches: file.as_ref().map_or(0, |file| file.matches.len()).max(1),
            is_exact: file.is_some_and(|file| file.has_all_matches()),
        };
        Ok((count, 1))
    }

    fn facts(state: &mut State) -> &mut PerFile<Self> {
        &mut state.match_counts
    }
}

fn is_larger(path: &Path, bytes: usize) -> bool {
    path.metadata().is_ok_and(|file| file.len() > bytes as u64)
}
