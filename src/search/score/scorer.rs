//! Scores the places in a file that matches, and makes hits of the best.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::priors;
use super::signals::{self, Score, Weights};
use super::usage::UsagePoints;
use crate::index::OccurrenceKind;
use crate::search::hit::{Hit, MatchKind, Signal};
use crate::search::plan::{BestMatch, MatchTier, Matcher, TermId, TermStats, occurrence_points};
use crate::search::snippet::{MAX_LINE_BYTES, Snippet, SnippetBounds};
use crate::search::verify::{FileMatcher, FileMatches, Match, VerifiedFile};
use crate::syntax::{DefinitionKind, imports, is_top_level};
use crate::text::{Span, merged};

/// Settles a tie between neighbouring matches for the one that is a definition.
const OWN_OCCURRENCE: f32 = 0.01;

pub struct Scorer<'a> {
    matcher: &'a FileMatcher<'a>,
    weights: &'a Weights,
    /// The tier of the file as a whole.
    tier: MatchTier,
    terms: &'a [TermStats],
    matches: &'a FileMatches,
    bounds: SnippetBounds<'a>,
    pub usage: UsagePoints,
}

/// A match that a passage could be built around.
#[derive(Clone, Copy)]
struct Anchor<'a> {
    term: TermId,
    found: &'a Match,
    tier: MatchTier,
    score: f32,
}

/// The lines of a file that are in a passage already, by first line.
pub type Shown = BTreeMap<usize, usize>;

impl<'a> Scorer<'a> {
    pub fn new(
        matcher: &'a FileMatcher,
        weights: &'a Weights,
        file: &'a VerifiedFile,
        matches: &'a FileMatches,
    ) -> Scorer<'a> {
        Scorer {
            matcher,
            weights,
            tier: file.tier,
            terms: &file.terms,
            usage: UsagePoints::default(),
            bounds: SnippetBounds::new(&matches.document, matcher.file.path),
            matches,
        }
    }

    /// The best passage; of a file that matches only by its path, the beginning.
    pub fn best(&self) -> Hit {
        let anchors = self.anchors(|term, found| found.quality.tier <= self.limit(term));
        let best = anchors.reduce(|best, next| if next.score > best.score { next } else { best });
        match best {
            Some(anchor) => self.hit(
                Some(Anchor {
                    tier: self.tier,
                    ..anchor
                }),
                self.cut(anchor),
            ),
            None => self.hit(
                None,
                match &self.matches.document.hunks {
                    Some(hunks) => hunks.first_passage(),
                    None => self.bounds.beginning(),
                },
            ),
        }
    }

    /// A passage for each of the best `limit` matches that are not `shown` yet, with its tier.
    pub fn further(&self, shown: &mut Shown, limit: usize) -> Vec<(MatchTier, Hit)> {
        let mut anchors: Vec<Anchor> = self.complete_anchors().collect();
        anchors.sort_by(|a, b| a.tier.cmp(&b.tier).then(b.score.total_cmp(&a.score)));
        let mut hits = Vec::new();
        for anchor in anchors {
            if hits.len() == limit {
                break;
            }
            let line = anchor.found.line;
            let free_from = shown
                .range(..=line)
                .next_back()
                .map_or(0, |(_, end)| end + 1);
            let free_to = shown
                .range(line..)
                .next()
                .map_or(usize::MAX, |(start, _)| start - 1);
            if free_from <= line && !self.matcher.cancel.is_cancelled() {
                let lines = self.cut(anchor);
                let start = free_from.max(*lines.start());
                let end = free_to.min(*lines.end());
                shown.insert(start, end);
                hits.push((anchor.tier, self.hit(Some(anchor), start..=end)));
            }
        }
        hits
    }

    /// Each line with a match, in order: its number, its closest tier, and a passage of just it.
    pub fn lines(&self) -> impl Iterator<Item = (usize, MatchTier, impl Fn() -> Hit)> {
        let mut anchors: Vec<_> = self.complete_anchors().collect();
        anchors.sort_by_key(|anchor| (anchor.found.line, anchor.tier));
        anchors.dedup_by_key(|anchor| anchor.found.line);
        anchors.into_iter().map(move |anchor| {
            let line = anchor.found.line;
            (line, anchor.tier, move || {
                self.hit(Some(anchor), line..=line)
            })
        })
    }

    fn complete_anchors(&self) -> impl Iterator<Item = Anchor<'a>> {
        let end = self.matches.complete.end;
        self.anchors(move |_, found| found.span.start < end)
    }

    /// The worst tier of a term's matches that count: its near spellings don't, beside the word itself.
    fn limit(&self, term: TermId) -> MatchTier {
        let best = self.terms[term]
            .text
            .map_or(MatchTier::Whole, |seen| seen.quality.tier);
        best.ranks_as().min(self.tier.max(MatchTier::Part))
    }

    fn anchors(
        &self,
        counts: impl Fn(TermId, &Match) -> bool + Copy,
    ) -> impl Iterator<Item = Anchor<'a>> {
        let plan = self.matcher.plan;
        // The other terms only say where a lookup is to look.
        let lookup = plan
            .terms
            .iter()
            .position(|term| matches!(term.matcher, Matcher::Lookup(_)));
        let leading = self
            .matches
            .wanted(plan)
            .filter(move |(term, _)| lookup.is_none_or(|lookup| lookup == *term));
        leading.flat_map(move |(term, by_term)| {
            by_term
                .iter()
                .filter(move |found| counts(term, found))
                .map(move |found| {
                    let tier = self.tier.max(found.quality.tier).ranks_as();
                    let mut anchor = Anchor {
                        term,
                        found,
                        tier,
                        score: OWN_OCCURRENCE * occurrence_points(found.occurrence),
                    };
                    self.weigh(term, found, &mut anchor.score);
                    anchor
                })
        })
    }

    /// The signals that depend on the place in the file.
    fn weigh(&self, term: TermId, found: &Match, score: &mut impl Score) {
        let file = &self.matcher.file;
        let weights = &self.weights.0;
        if self.matcher.plan.joined == Some(term) {
            signals::joined(self.stats(term, Some(found)), file.words, score);
            score.add("closeness", signals::CLOSENESS);
        } else {
            let mut near = 0.0;
            let mut all = 0.0;
            let weighted = weights
                .iter()
                .enumerate()
                .filter(|(_, weight)| **weight > 0.0);
            let all_stats = weighted.map(|(other, &weight)| {
                if other == term {
                    return (weight, self.stats(term, Some(found)));
                }
                let neighbour = self.neighbour(other, found);
                let stats = self.stats(other, neighbour.map(|(found, _)| found));
                let in_path = stats.path.map_or(0.0, |_| signals::NEARNESS_OF_PATH);
                near += weight * neighbour.map_or(in_path, |(_, nearness)| nearness.max(in_path));
                all += weight;
                (weight, stats)
            });
            signals::terms(all_stats, file.words, score);
            score.add(
                "closeness",
                signals::CLOSENESS * near / all.max(f32::MIN_POSITIVE),
            );
        }
        self.weigh_role(term, found, score);
        if self.bounds.is_licence(found.span.start) {
            score.add("licence", signals::LICENCE);
        }
        if self.matches.document.span_of(found.line).len() > signals::BLOB_LINE_BYTES {
            score.add("blob", signals::BLOB);
        }
    }

    /// What the match does on its line, beyond what the lexer says.
    fn weigh_role(&self, term: TermId, found: &Match, score: &mut impl Score) {
        let file = &self.matcher.file;
        let weights = &self.weights.0;
        let document = &self.matches.document;
        let line = document.line(found.line);
        match found.occurrence {
            OccurrenceKind::Comment => {}
            kind if !file.language.is_prose_or_data()
                && line.len() <= signals::BLOB_LINE_BYTES
                && imports::is_import(line) =>
            {
                let as_use =
                    occurrence_points(kind.min(OccurrenceKind::Use)) - occurrence_points(kind);
                score.add("import", weights[term] * (as_use + signals::IMPORT));
            }
            OccurrenceKind::Use if file.language.is_prose_or_data() => {
                score.add("not code", -occurrence_points(OccurrenceKind::Use));
            }
            OccurrenceKind::Defined(kind)
                if kind >= DefinitionKind::Variable
                    && self.usage.top_level > 0.0
                    && found.quality.kind <= MatchKind::Reworded
                    && self
                        .matcher
                        .plan
                        .sole_name()
                        .is_some_and(|(sole, _)| sole == term) =>
            {
                let is_top_level =
                    kind == DefinitionKind::Type || is_top_level(document, found.span.start);
                score.add(
                    "usage",
                    if is_top_level {
                        self.usage.top_level
                    } else {
                        self.usage.member
                    },
                );
            }
            _ => {}
        }
    }

    fn stats(&self, term: TermId, found: Option<&Match>) -> TermStats {
        let TermStats { text, path } = self.terms[term];
        let count = text.map_or(1, |seen| seen.count);
        TermStats {
            text: found.map(|found| BestMatch {
                count,
                ..found.best_match()
            }),
            path: path.filter(|(quality, _)| quality.tier <= self.tier.ranks_as()),
        }
    }

    /// The term's match that is nearest to `to`, if any is near.
    fn neighbour(&self, term: TermId, to: &Match) -> Option<(&'a Match, f32)> {
        /// Looser matches may lie between, but not without end.
        const MAX_PASSED: usize = 8;
        let by_term = &self.matches.by_term[term];
        let limit = self.limit(term);
        let (before, after) =
            by_term.split_at(by_term.partition_point(|found| found.span.start < to.span.start));
        let counts = |found: &&Match| found.quality.tier <= limit;
        let sides = [
            after.iter().take(MAX_PASSED).find(counts),
            before.iter().rev().take(MAX_PASSED).find(counts),
        ];
        let with_nearness = sides.into_iter().flatten().map(|found| {
            let gap = found
                .span
                .start
                .max(to.span.start)
                .saturating_sub(found.span.end.min(to.span.end));
            (
                found,
                signals::nearness_of_lines(found.line.abs_diff(to.line), gap),
            )
        });
        with_nearness
            .filter(|(_, nearness)| *nearness > 0.0)
            .max_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn cut(&self, anchor: Anchor) -> RangeInclusive<usize> {
        let plan = self.matcher.plan;
        let found = anchor.found;
        let others = self
            .matches
            .wanted(plan)
            .filter(|(term, _)| *term != anchor.term && plan.joined != Some(anchor.term));
        let neighbours = others.filter_map(|(term, _)| Some(self.neighbour(term, found)?.0.line));
        let last_line = self
            .matches
            .document
            .line_of(found.span.end.saturating_sub(1).max(found.span.start));
        let usual = self
            .bounds
            .around(found.line, found.occurrence, neighbours.chain([last_line]));
        match &self.matches.document.hunks {
            Some(hunks) => hunks.passage(found.line, usual),
            None => usual,
        }
    }

    fn hit(&self, anchor: Option<Anchor>, lines: RangeInclusive<usize>) -> Hit {
        let matcher = self.matcher;
        let document = &self.matches.document;
        let mut signals: Vec<Signal> = Vec::new();
        let tier = anchor.map_or(self.tier, |anchor| anchor.tier);
        signals::tier(tier, &mut signals);
        match anchor {
            Some(anchor) => self.weigh(anchor.term, anchor.found, &mut signals),
            None => {
                let all_stats = (0..self.terms.len()).map(|term| self.stats(term, None));
                signals::terms(
                    self.weights.0.iter().copied().zip(all_stats),
                    matcher.file.words,
                    &mut signals,
                );
            }
        }
        priors::for_terms(&matcher.file, matcher.plan, &mut signals);

        let first_change = document.hunks.as_ref().map(|hunks| hunks.first_change());
        let first_line = document.span_of(first_change.unwrap_or(*lines.start()));
        let offset = anchor.map_or(first_line.start, |anchor| anchor.found.span.start);
        let notes = &self.matches.notes;
        let note = notes.get(notes.partition_point(|(at, _)| *at < offset));
        let snippet = Snippet {
            document: document.clone(),
            marks: self.marks(&lines, tier),
            lines,
            offset,
            kind: match self.kind(anchor) {
                kind if anchor.is_some() || matcher.plan.lists_files() => kind,
                MatchKind::Typo | MatchKind::Substring => MatchKind::LoosePath,
                _ => MatchKind::Path,
            },
            defines: anchor.and_then(|anchor| anchor.found.occurrence.definition()),
            note: note.map(|(_, note)| note.clone()),
            signals,
        };
        snippet.into_hit(&matcher.file)
    }

    /// The loosest of the ways in which the terms match.
    fn kind(&self, anchor: Option<Anchor>) -> MatchKind {
        let plan = self.matcher.plan;
        let own = anchor.map(|anchor| anchor.found.quality.kind);
        let is_other = |term: TermId| match anchor {
            Some(anchor) => {
                term != anchor.term && plan.joined != Some(anchor.term) && plan.joined != Some(term)
            }
            None => true,
        };
        let others = self
            .matches
            .wanted(plan)
            .filter(|(term, _)| is_other(*term));
        let fits = others.filter_map(|(term, _)| self.terms[term].quality());
        let kinds = fits
            .filter(|quality| quality.tier <= self.tier)
            .map(|quality| quality.kind);
        kinds.chain(own).max().unwrap_or(MatchKind::Exact)
    }

    /// What to highlight in a passage. Parts of words are, even if the search hasn't got to them.
    fn marks(&self, lines: &RangeInclusive<usize>, tier: MatchTier) -> Vec<Span> {
        let plan = self.matcher.plan;
        let document = &self.matches.document;

        let within = document.span_of(*lines.start()).start..document.span_of(*lines.end()).end;
        let mut parts = FileMatches::blank(plan, document.clone(), within.clone());
        let is_short = within.len() <= lines.clone().count() * MAX_LINE_BYTES;
        if self.matcher.max_tier < MatchTier::Part && plan.settings.zones.is_empty() && is_short {
            FileMatcher {
                max_tier: MatchTier::Part,
                ..*self.matcher
            }
            .find_words(&mut parts, within);
        }
        let mut marks = Vec::new();
        for (term, by_term) in self.matches.wanted(plan).chain(parts.wanted(plan)) {
            // Every other word holds a letter or two.
            let is_slight = plan.terms[term]
                .word()
                .is_some_and(|word| word.key().len() < 3);
            let limit = if is_slight {
                tier
            } else {
                tier.max(MatchTier::Part)
            };
            let from = by_term.partition_point(|found| found.line < *lines.start());
            let inside = by_term[from..]
                .iter()
                .take_while(|found| found.line <= *lines.end());
            marks.extend(
                inside
                    .filter(|found| found.quality.tier <= limit.ranks_as())
                    .map(|found| found.span.clone()),
            );
        }
        merged(marks)
    }
}
