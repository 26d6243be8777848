//! Offers the files whose paths loosely fit a query that found nothing as it stands.

use super::{Progress, Strategy};
use crate::corpus::{Corpus, File};
use crate::query::{Expr, Form, Query, Role, Term};
use crate::search::collect::Collector;
use crate::search::context::{Context, Interrupt, OpenFile};
use crate::search::hit::{Hit, MatchKind};
use crate::search::plan::{MatchTier, Plan};
use crate::search::retrieve::{PathSearch, RankedPath, Retriever};
use crate::search::score::{Reranker, Score};
use crate::search::snippet::Snippet;

/// Letters that are scattered further than this fit some long path by chance.
const MIN_CLOSENESS: f32 = 75.0;

/// Fewer characters fit too many paths.
const MIN_CHARS: usize = 4;

const MAX_FILES: usize = 40;

pub struct FileNameSearch {
    query: Query,
}

/// A query, taken apart into what may be a file's name and the rest.
struct NameQuery {
    words: Vec<String>,
    rest: Vec<Expr>,
    /// Whether the words were typed as a path is, so that a file is what they ask for.
    is_path: bool,
}

impl Strategy for FileNameSearch {
    fn step(
        &mut self,
        context: &Context,
        collector: &mut Collector,
    ) -> Result<Progress, Interrupt> {
        let Context { corpus, cancel, .. } = *context;
        let hits = collector.hits();
        let is_answered = |is_path: bool| hits.iter().any(|hit| !is_path || !hit.is_approximate());
        if is_answered(true) {
            return Ok(Progress::Done);
        }
        let reading = self.as_filter(corpus).or_else(|| self.as_text());
        let Some(reading) = reading.filter(|reading| {
            !is_answered(reading.is_path) && reading.words.concat().chars().count() >= MIN_CHARS
        }) else {
            return Ok(Progress::Done);
        };
        let search = PathSearch {
            corpus,
            words: &reading.words,
            matches_case: self.query.settings.matches_case,
            min_closeness: MIN_CLOSENESS,
            accepts: &|file: &File| reading.rest.iter().all(|clause| file.passes_clause(clause)),
        };
        let (ranked, all) = search.best(MAX_FILES, cancel)?;
        let hits = self.read(&ranked, reading.rest, context)?;
        collector.files_read += ranked.len();
        let cut = (all > ranked.len()).then(|| format!(", the best {} of {all}", ranked.len()));
        let description = format!(
            "nothing matches exactly; these are paths like {}{}",
            reading.words.join(" "),
            cut.unwrap_or_default()
        );
        collector.serve_loose(hits, description, reading.is_path);
        Ok(Progress::Done)
    }
}

impl FileNameSearch {
    pub fn of(query: &Query) -> Option<FileNameSearch> {
        let is_pasted = query.paste.as_ref().is_some_and(|paste| paste.is_certain);
        let applies = !query.is_strict && !is_pasted && query.settings.lookup.is_none();
        applies.then(|| FileNameSearch {
            query: query.clone(),
        })
    }

    /// Takes for the name the values of the `file:` filters that no file passes.
    fn as_filter(&self, corpus: &Corpus) -> Option<NameQuery> {
        let mut words = Vec::new();
        let mut rest = Vec::new();
        for clause in self.query.conjuncts() {
            match corpus.unmatched_piece(clause) {
                Some(piece) => words.push(piece.into()),
                None => rest.push(clause.clone()),
            }
        }
        (!words.is_empty()).then_some(NameQuery {
            words,
            rest,
            is_path: false,
        })
    }

    /// Takes the query's text for the name, if that is one word or has a path's punctuation.
    fn as_text(&self) -> Option<NameQuery> {
        let mut words = Vec::new();
        let mut rest = Vec::new();
        for clause in self.query.conjuncts() {
            match clause {
                Expr::Term(Term {
                    text,
                    form: Form::Word | Form::Literal,
                    role: Role::Any,
                }) => words.push(text.clone()),
                Expr::Filter(_) | Expr::Not(_) => rest.push(clause.clone()),
                _ => return None,
            }
        }
        let is_path = words.iter().any(|word| word.contains(['/', '.']));
        let applies = (is_path || words.len() == 1) && self.query.settings.zones.is_empty();
        applies.then_some(NameQuery {
            words,
            rest,
            is_path,
        })
    }

    /// Each file's best passage for the rest of the query, or else its beginning.
    fn read(
        &self,
        ranked: &[RankedPath],
        rest: Vec<Expr>,
        context: &Context,
    ) -> Result<Vec<Hit>, Interrupt> {
        let Context { corpus, cancel, .. } = *context;
        if ranked.is_empty() {
            return Ok(Vec::new());
        }
        let mut query = self.query.clone();
        query.expr = (!rest.is_empty()).then_some(Expr::And(rest));
        let plan = &Plan::new(&query, None, None);
        let mut retriever = Retriever::new(plan, corpus);
        retriever.look_up(plan, corpus, MatchTier::Whole, &[], cancel)?;
        let weights = &retriever.weights(plan, corpus);
        let reranker = Reranker {
            plan,
            weights,
            cancel,
        };
        let hit = |ranked: &RankedPath, open: &OpenFile| {
            let mut hit = match query.expr {
                Some(_) => {
                    reranker
                        .best(open, MatchTier::Whole, &[], Default::default())?
                        .1
                }
                None => {
                    Snippet::beginning(open.windows().next()?, open.file.path).into_hit(&open.file)
                }
            };
            hit.kind = MatchKind::LoosePath;
            hit.signals.clear();
            hit.signals.add("fit of the path", ranked.score);
            hit.score = ranked.score;
            Some(hit)
        };
        Ok(context.read_each(ranked, |path| path.file, hit)?)
    }
}
