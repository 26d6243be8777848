//! Answers a question in plain English. No word is required: files are ordered by their postings and
//! paths, and the best few are read for the function or type that does the thing.

use std::sync::Arc;

use super::{Progress, Strategy};
use crate::corpus::{Corpus, Place};
use crate::query::{Expr, LinePattern, Query, Question, QuestionTerm};
use crate::search::collect::Collector;
use crate::search::context::{Context, Interrupt, OpenFile};
use crate::search::hit::Hit;
use crate::search::plan::{MatchTier, Plan, StemMatcher};
use crate::search::retrieve::{Bound, Retriever, Shortlist, Shortlisted, StemCache, StemPostings};
use crate::search::score::Score;
use crate::search::score::question::{
    FileScorer, PassageScorer, TermWeights, WeightedTerm, further_passage,
};
use crate::search::verify::{FileMatcher, Need};
use crate::syntax::Document;
use crate::text::{Cancel, Span};

/// Above the query language's results, which follow, and below a paste's.
const QUESTION: f32 = 1500.0;

/// So many files compete for a page.
const BATCH: usize = 48;

const PASSAGES_A_FILE: usize = 4;

pub struct QuestionSearch {
    question: Arc<Question>,
    /// The query as it stands, for the kinds of file that it names.
    plan: Arc<Plan>,
    /// Just its phrases and filters, if it has any.
    required: Option<Plan>,
    verbatim: Option<LinePattern>,
    corpus: Arc<Corpus>,
    cache: Arc<StemCache>,
    looked_up: usize,
    postings: Vec<Arc<StemPostings>>,
    /// The files not read yet, best first. `None` until they are chosen.
    unread: Option<Vec<Shortlisted>>,
}

impl Strategy for QuestionSearch {
    /// One word's postings, or the choice of files, or one batch of them.
    fn step(
        &mut self,
        context: &Context,
        collector: &mut Collector,
    ) -> Result<Progress, Interrupt> {
        if let Some(term) = self.question.terms.get(self.looked_up) {
            // Only the last word can be left out, so the others keep their positions.
            self.postings
                .extend(self.cache.look_up(&self.corpus, term, context.cancel)?);
            self.looked_up += 1;
            return Ok(Progress::More);
        }
        let Some(unread) = &self.unread else {
            self.cache.trim(self.question.terms.len());
            let (files, all) = self.choose(context.cancel)?;
            collector.read_as_question(
                files.iter().map(|it| self.corpus.file(it.file).absolute()),
                all,
            );
            self.unread = Some(files);
            return Ok(Progress::More);
        };
        let (batch, terms) = (&unread[..unread.len().min(BATCH)], self.terms());
        let read =
            |file: &Shortlisted, open: &OpenFile| self.read(file, open, &terms, context.cancel);
        let mut hits = context.read_each(batch, |it| it.file, read)?.concat();
        hits.sort_by(|a, b| b.score.total_cmp(&a.score));
        collector.files_read += batch.len();
        collector.serve_in_order(hits.into_iter(), "read late");
        let unread = self.unread.get_or_insert_default();
        unread.drain(..unread.len().min(BATCH));
        Ok(if unread.is_empty() {
            Progress::Done
        } else {
            Progress::More
        })
    }
}

impl QuestionSearch {
    pub fn new(
        question: Arc<Question>,
        plan: Arc<Plan>,
        corpus: Arc<Corpus>,
        cache: Arc<StemCache>,
    ) -> QuestionSearch {
        let mut required = Query::default();
        required.expr = Some(Expr::And(question.required.clone()));
        let spaced = regex::escape(question.text.trim_end_matches('?')).replace(' ', r"[ \t]+");
        QuestionSearch {
            required: (!question.required.is_empty()).then(|| Plan::new(&required, None, None)),
            verbatim: LinePattern::new(&spaced, false).ok(),
            looked_up: 0,
            postings: Vec::new(),
            unread: None,
            question,
            plan,
            corpus,
            cache,
        }
    }

    fn terms(&self) -> Vec<WeightedTerm<'_>> {
        let frequency = |postings: &Arc<StemPostings>| {
            postings
                .files
                .iter()
                .any(|files| !files.is_empty())
                .then_some(postings.frequency)
        };
        let frequencies = Vec::from_iter(self.postings.iter().map(frequency));
        let weights = TermWeights::of(&frequencies, self.corpus.file_count);
        let terms = self.question.terms.iter().zip(&self.postings).zip(weights);
        Vec::from_iter(
            terms.map(
                |((&QuestionTerm { is_name, .. }, postings), weights)| WeightedTerm {
                    matcher: &postings.matcher,
                    weights,
                    is_name,
                },
            ),
        )
    }

    fn choose(&self, cancel: &Cancel) -> Result<(Vec<Shortlisted>, usize), Interrupt> {
        let (corpus, mut allowed) = (&*self.corpus, None);
        if let Some(required) = &self.required {
            let mut retriever = Retriever::new(required, corpus);
            retriever.look_up(required, corpus, MatchTier::LAST, &[], cancel)?;
            allowed = Some(retriever.select(required, corpus, MatchTier::LAST, Bound::Possible));
        }
        let scorer = FileScorer {
            terms: &self.terms(),
            usual_words: corpus.usual_words(),
        };
        let shortlist = Shortlist {
            corpus,
            plan: &self.plan,
            scorer,
            postings: &self.postings,
        };
        Ok(shortlist.choose(allowed.as_deref())?)
    }

    fn read(
        &self,
        file: &Shortlisted,
        open: &OpenFile,
        terms: &[WeightedTerm],
        cancel: &Cancel,
    ) -> Option<Vec<Hit>> {
        if let Some(plan) = self.required.as_ref().filter(|plan| !plan.lists_files()) {
            let matcher = FileMatcher {
                plan,
                file: open.file,
                max_tier: MatchTier::LAST,
                need: Need::Tier,
                cancel,
            };
            matcher.verify(open.windows())?;
        }
        let (document, missing) = (
            open.windows().next()?,
            self.question
                .missing(|term| file.holds.get(term) != Some(&false)),
        );
        let may_be_verbatim = self.verbatim.as_ref().filter(|_| missing.is_empty());
        let verbatim = may_be_verbatim.and_then(|pattern| pattern.find_at(&document.text, 0));
        let scorer = PassageScorer::new(terms, document, open.file.path);
        let best = scorer
            .best(verbatim.map(|found| found.start))
            .into_iter()
            .take(PASSAGES_A_FILE);
        let hit = |(earlier, scored)| {
            let mut snippet = scorer.snippet(scored);
            snippet.signals.splice(..0, file.signals.iter().cloned());
            snippet.signals.add(
                "further passage",
                further_passage(self.corpus.file_count) * f32::from(earlier),
            );
            snippet.signals.add("question", QUESTION);
            Hit {
                missing: missing.clone(),
                ..snippet.into_hit(&open.file)
            }
        };
        Some((0u8..).zip(best).map(hit).collect())
    }
}

/// What a reader of the document should see marked: each form of the question's words.
pub fn marks(question: &Question, place: &Place, document: &Arc<Document>) -> Vec<Span> {
    let matchers = Vec::from_iter(
        question
            .terms
            .iter()
            .map(|term| StemMatcher::new(&term.word)),
    );
    let term = |matcher| WeightedTerm {
        matcher,
        weights: TermWeights::default(),
        is_name: false,
    };
    let (terms, path) = (
        Vec::from_iter(matchers.iter().map(term)),
        place.relative.as_os_str(),
    );
    PassageScorer::new(&terms, document.clone(), path.as_encoded_bytes()).marks()
}
