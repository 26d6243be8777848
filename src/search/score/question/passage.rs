//! How well each passage of a file answers a question.

use std::sync::Arc;

use super::{NameFit, WeightedTerm, bm25};
use crate::index::OccurrenceKind;
use crate::search::hit::{MatchKind, Signal};
use crate::search::plan::PRESENT;
use crate::search::score::Score;
use crate::search::snippet::{Passage, Passages, Snippet, SnippetBounds};
use crate::syntax::{DefinitionKind, Document};
use crate::text::{Span, merged};

/// BM25 within the passage.
const WORDS: f32 = 40.0;
const USUAL_TOKENS: f32 = 150.0;

/// The words in its comment and first line.
const HEADING: f32 = 6.5;

/// The words within about a sentence of one another.
const CLOSENESS: f32 = 8.5;
const WINDOW_TOKENS: u32 = 16;

/// For the question just as it was typed, as in a comment that someone remembers.
const VERBATIM: f32 = 15.0;

/// The work is done in functions, and in the long ones rather than in their wrappers. The second is
/// for each factor of e in its lines.
const FUNCTION: f32 = 4.5;
const LENGTH: f32 = 3.7;
const MAX_CREDITED_LINES: usize = 250;

/// The share of the question in its name, the share of its name in the question, and the share of
/// the question in the name of its type.
const WORDS_IN_NAME: f32 = 6.5;
const NAME_IN_WORDS: f32 = 10.0;
const OWNER: f32 = 13.0;

/// So many of a file's passages have their names looked at.
const FINALISTS: usize = 24;

pub struct PassageScorer<'a> {
    terms: &'a [WeightedTerm<'a>],
    document: Arc<Document>,
    path: &'a [u8],
    passages: Arc<Passages>,
    /// By passage, and within it in the order of the text.
    occurrences: Vec<Occurrence>,
}

/// One word of the question, in one word of the text.
#[derive(Clone)]
struct Occurrence {
    passage: u32,
    token: u32,
    term: usize,
    strength: f32,
    span: Span,
}

pub struct ScoredPassage {
    signals: Vec<Signal>,
    score: f32,
    passage: usize,
    /// Where the words stand most densely, or the question stands as typed.
    focus: usize,
    is_verbatim: bool,
}

impl<'a> PassageScorer<'a> {
    pub fn new(
        terms: &'a [WeightedTerm<'a>],
        document: Arc<Document>,
        path: &'a [u8],
    ) -> PassageScorer<'a> {
        let passages = Passages::of(&document, path);
        let mut by_word: Vec<Vec<(usize, f32, Span)>> = vec![Vec::new(); passages.words.len()];
        for (term, weighted) in terms.iter().enumerate() {
            for form in &weighted.matcher.forms {
                let mut finder = form.finder();
                for (word, key) in passages.words_with(&form.root[0]) {
                    // The strongest forms come first.
                    if by_word[word].last().is_none_or(|(last, ..)| *last != term) {
                        let found = finder.find(&document.text[passages.words[word].clone()], key);
                        by_word[word].extend(found.map(|(strength, span)| (term, strength, span)));
                    }
                }
            }
        }
        let mut occurrences = Vec::new();
        for (position, token) in (0..).zip(&passages.tokens) {
            for (term, strength, span) in &by_word[token.word as usize] {
                let start = token.start as usize;
                occurrences.push(Occurrence {
                    passage: token.passage,
                    token: position,
                    term: *term,
                    strength: *strength,
                    span: start + span.start..start + span.end,
                });
            }
        }
        occurrences.sort_by_key(|it| it.passage);
        PassageScorer {
            terms,
            document,
            path,
            passages,
            occurrences,
        }
    }

    /// What to mark in the whole document.
    pub fn marks(&self) -> Vec<Span> {
        marks(&self.occurrences)
    }

    /// Best first. `verbatim` is where the question stands as it was typed, if it does.
    pub fn best(&self, verbatim: Option<usize>) -> Vec<ScoredPassage> {
        let tokens = &self.passages.tokens;
        let verbatim = verbatim.and_then(|at| {
            let token = tokens.get(tokens.partition_point(|token| (token.start as usize) < at))?;
            Some((token.passage, at))
        });
        let each = self.occurrences.chunk_by(|a, b| a.passage == b.passage);
        let mut all = Vec::from_iter(each.map(|own| {
            let verbatim = verbatim.filter(|(passage, _)| *passage == own[0].passage);
            self.weigh_text(own, verbatim.map(|(_, at)| at))
        }));
        let rank = |all: &mut Vec<ScoredPassage>| {
            all.iter_mut()
                .for_each(|it| it.score = it.signals.iter().map(|it| it.points).sum());
            all.sort_by(|a, b| b.score.total_cmp(&a.score));
        };
        rank(&mut all);
        all.truncate(FINALISTS);
        all.iter_mut().for_each(|it| self.weigh_name(it));
        rank(&mut all);
        all
    }

    pub fn snippet(&self, scored: ScoredPassage) -> Snippet {
        let (document, passage) = (&self.document, &self.passages.passages[scored.passage]);
        let definition = passage.definition.as_ref().filter(|_| !scored.is_verbatim);
        let offset = definition.map_or(scored.focus, |it| it.name.start);
        let defines = definition.map(|it| it.kind);
        let occurrence = defines.map_or(OccurrenceKind::Use, OccurrenceKind::Defined);
        let bounds = SnippetBounds::new(document, self.path);
        let lines = bounds.around(document.line_of(offset), occurrence, std::iter::empty());
        let shown = document.span_of(*lines.start()).start..document.span_of(*lines.end()).end;
        let within = self
            .occurrences
            .iter()
            .filter(|it| shown.contains(&it.span.start));
        Snippet {
            document: document.clone(),
            lines,
            offset,
            marks: marks(within),
            kind: if scored.is_verbatim {
                MatchKind::Exact
            } else {
                MatchKind::Question
            },
            defines,
            note: None,
            signals: scored.signals,
        }
    }

    /// `own` are the occurrences in one passage.
    fn weigh_text(&self, own: &[Occurrence], verbatim: Option<usize>) -> ScoredPassage {
        let index = own[0].passage as usize;
        let passage @ Passage {
            definition,
            token_count,
            ..
        } = &self.passages.passages[index];
        let (mut counts, mut in_heading) =
            (vec![0.0; self.terms.len()], vec![0.0; self.terms.len()]);
        for it in own {
            counts[it.term] += it.strength;
            if definition
                .as_ref()
                .is_some_and(|defined| defined.head.contains(&it.span.start))
            {
                in_heading[it.term] = it.strength.max(in_heading[it.term]);
            }
        }
        let (weights, length) = (
            self.terms.iter().map(|it| it.weights),
            *token_count as f32 / USUAL_TOKENS,
        );
        let words = weights
            .clone()
            .zip(counts)
            .map(|(weights, count)| weights.even * bm25(count, length));
        let heading = weights
            .zip(in_heading)
            .map(|(weights, strength)| weights.rarity * strength);
        let (densest, focus) = self.densest(own);
        // A type's methods are not its own lines.
        let lines = passage
            .lines
            .clone()
            .count()
            .min(*token_count)
            .min(MAX_CREDITED_LINES);
        let is_function = definition
            .as_ref()
            .is_some_and(|it| it.kind == DefinitionKind::Function);
        let mut signals = Vec::new();
        signals.add("words in the passage", WORDS * words.sum::<f32>());
        signals.add("words in its heading", HEADING * heading.sum::<f32>());
        signals.add("closeness", CLOSENESS * densest);
        signals.add("verbatim", VERBATIM * f32::from(verbatim.is_some()));
        signals.add("function", FUNCTION * f32::from(is_function));
        signals.add("length", LENGTH * (lines as f32).ln());
        ScoredPassage {
            signals,
            score: 0.0,
            passage: index,
            focus: verbatim.unwrap_or(focus),
            is_verbatim: verbatim.is_some(),
        }
    }

    fn weigh_name(&self, scored: &mut ScoredPassage) {
        let Some(defined) = &self.passages.passages[scored.passage].definition else {
            return;
        };
        let fit = NameFit::of(&self.document.text[defined.name.clone()], self.terms);
        scored.signals.add(
            "name",
            WORDS_IN_NAME * fit.of_question.even + NAME_IN_WORDS * fit.of_name,
        );
        if let Some(owner) = &defined.owner {
            scored.signals.add(
                "owner",
                OWNER * NameFit::of(owner.as_bytes(), self.terms).of_question.rarity,
            );
        }
    }

    /// The largest share of the question within one window, and where that starts.
    fn densest(&self, own: &[Occurrence]) -> (f32, usize) {
        let mut best = (0.0, own[0].span.start);
        for (first, start) in own.iter().enumerate() {
            let (mut seen, mut share) = (0u32, 0.0);
            for it in own[first..]
                .iter()
                .take_while(|it| it.token < start.token + WINDOW_TOKENS)
            {
                share += f32::from(seen & 1 << it.term == 0)
                    * self.terms[it.term].weights.rarity
                    * it.strength;
                seen |= 1 << it.term;
            }
            if share > best.0 {
                best = (share, start.span.start);
            }
        }
        best
    }
}

fn marks<'a>(occurrences: impl IntoIterator<Item = &'a Occurrence>) -> Vec<Span> {
    let present = occurrences.into_iter().filter(|it| it.strength >= PRESENT);
    merged(present.map(|it| it.span.clone()).collect())
}
