//! The second stage: scores the places in a file that matches, and makes hits of the best.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::examine::Examined;
use super::fit::{Level, Presence, Sighting};
use super::passage::Cutter;
use super::plan::{Matcher, TermId};
use super::rank::{self, Tally, Weights};
use super::sheet::{Finder, Sheet, Spot, merged};
use super::{Hit, Location, MatchKind, Signal};
use crate::text::Span;

/// The part of a line that a passage shows: two lines of a terminal.
const MAX_LINE_BYTES: usize = 240;

/// Settles a tie between neighbouring spots for the one that is a definition.
const OWN_STANDING: f32 = 0.01;

pub struct Judge<'a> {
    finder: &'a Finder<'a>,
    weights: &'a Weights,
    /// The level of the file as a whole.
    level: Level,
    terms: &'a [Presence],
    sheet: &'a Sheet,
    cutter: Cutter<'a>,
}

/// A spot that a passage could be built around.
#[derive(Clone, Copy)]
struct Anchor<'a> {
    term: TermId,
    spot: &'a Spot,
    level: Level,
    score: f32,
}

/// The lines of a file that are in a passage already, by first line.
pub type Shown = BTreeMap<usize, usize>;

impl<'a> Judge<'a> {
    pub fn new(
        finder: &'a Finder,
        weights: &'a Weights,
        file: &'a Examined,
        sheet: &'a Sheet,
    ) -> Judge<'a> {
        Judge {
            finder,
            weights,
            level: file.level,
            terms: &file.terms,
            cutter: Cutter::new(&sheet.document, finder.file.path),
            sheet,
        }
    }

    /// The best passage; of a file that matches only by its path, the beginning.
    pub fn best(&self) -> Hit {
        let anchors = self.anchors(|term, spot| spot.fit.level <= self.limit(term));
        let best = anchors.reduce(|best, next| if next.score > best.score { next } else { best });
        match best {
            Some(anchor) => self.hit(
                Some(Anchor {
                    level: self.level,
                    ..anchor
                }),
                self.cut(anchor),
            ),
            None => self.hit(None, self.cutter.beginning()),
        }
    }

    /// A passage for every match that is not `shown` yet, each with its level.
    pub fn further(&self, shown: &mut Shown) -> Vec<(Level, Hit)> {
        let mut anchors: Vec<Anchor> = self.anchors(|_, _| true).collect();
        anchors.sort_by(|a, b| a.level.cmp(&b.level).then(b.score.total_cmp(&a.score)));
        let mut hits = Vec::new();
        for anchor in anchors {
            let line = anchor.spot.line;
            let free_from = shown
                .range(..=line)
                .next_back()
                .map_or(0, |(_, end)| end + 1);
            let free_to = shown
                .range(line..)
                .next()
                .map_or(usize::MAX, |(start, _)| start - 1);
            if free_from <= line && !self.finder.cancel.is_cancelled() {
                let lines = self.cut(anchor);
                let (start, end) = (free_from.max(*lines.start()), free_to.min(*lines.end()));
                shown.insert(start, end);
                hits.push((anchor.level, self.hit(Some(anchor), start..=end)));
            }
        }
        hits
    }

    /// The worst level of a term's spots that count: its near spellings don't, beside the word itself.
    fn limit(&self, term: TermId) -> Level {
        let best = self.terms[term]
            .text
            .map_or(Level::Whole, |seen| seen.fit.level);
        best.tier().min(self.level.max(Level::Part))
    }

    fn anchors(
        &self,
        counts: impl Fn(TermId, &Spot) -> bool + Copy,
    ) -> impl Iterator<Item = Anchor<'a>> {
        let plan = self.finder.plan;
        // The other terms only say where a lookup is to look.
        let lookup = plan
            .terms
            .iter()
            .position(|term| matches!(term.matcher, Matcher::Lookup(_)));
        let leading = self
            .sheet
            .wanted(plan)
            .filter(move |(term, _)| lookup.is_none_or(|lookup| lookup == *term));
        leading.flat_map(move |(term, spots)| {
            spots
                .iter()
                .filter(move |spot| counts(term, spot))
                .map(move |spot| {
                    let level = self.level.max(spot.fit.level).tier();
                    let mut anchor = Anchor {
                        term,
                        spot,
                        level,
                        score: OWN_STANDING * rank::standing_points(spot.standing),
                    };
                    self.weigh(term, spot, &mut anchor.score);
                    anchor
                })
        })
    }

    /// The signals that depend on the place in the file.
    fn weigh(&self, term: TermId, spot: &Spot, tally: &mut impl Tally) {
        let (file, weights) = (&self.finder.file, &self.weights.0);
        if self.finder.plan.joined == Some(term) {
            rank::joined(self.presence(term, Some(spot)), file, tally);
            tally.add("closeness", rank::CLOSENESS);
        } else {
            let (mut near, mut all) = (0.0, 0.0);
            let weighted = weights
                .iter()
                .enumerate()
                .filter(|(_, weight)| **weight > 0.0);
            let presences = weighted.map(|(other, &weight)| {
                if other == term {
                    return (weight, self.presence(term, Some(spot)));
                }
                let neighbour = self.neighbour(other, spot);
                let presence = self.presence(other, neighbour.map(|(spot, _)| spot));
                let in_path = presence.path.map_or(0.0, |_| rank::NEARNESS_OF_PATH);
                near += weight * neighbour.map_or(in_path, |(_, nearness)| nearness.max(in_path));
                all += weight;
                (weight, presence)
            });
            rank::terms(presences, file, tally);
            tally.add(
                "closeness",
                rank::CLOSENESS * near / all.max(f32::MIN_POSITIVE),
            );
        }
        if self.cutter.is_licence(spot.span.start) {
            tally.add("licence", rank::LICENCE);
        }
        if self.sheet.document.span_of(spot.line).len() > rank::BLOB_LINE_BYTES {
            tally.add("blob", rank::BLOB);
        }
    }

    fn presence(&self, term: TermId, spot: Option<&Spot>) -> Presence {
        let Presence { text, path } = self.terms[term];
        let count = text.map_or(1, |seen| seen.count);
        Presence {
            text: spot.map(|spot| Sighting {
                count,
                ..spot.sighting()
            }),
            path: path.filter(|(fit, _)| fit.level <= self.level.tier()),
        }
    }

    /// The term's spot that is nearest to `to`, if any is near.
    fn neighbour(&self, term: TermId, to: &Spot) -> Option<(&'a Spot, f32)> {
        /// Looser matches may lie between, but not without end.
        const MAX_PASSED: usize = 8;
        let (spots, limit) = (&self.sheet.spots[term], self.limit(term));
        let (before, after) =
            spots.split_at(spots.partition_point(|spot| spot.span.start < to.span.start));
        let counts = |spot: &&Spot| spot.fit.level <= limit;
        let sides = [
            after.iter().take(MAX_PASSED).find(counts),
            before.iter().rev().take(MAX_PASSED).find(counts),
        ];
        let with_nearness = sides.into_iter().flatten().map(|spot| {
            let gap = spot
                .span
                .start
                .max(to.span.start)
                .saturating_sub(spot.span.end.min(to.span.end));
            (
                spot,
                rank::nearness_of_lines(spot.line.abs_diff(to.line), gap),
            )
        });
        with_nearness
            .filter(|(_, nearness)| *nearness > 0.0)
            .max_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn cut(&self, anchor: Anchor) -> RangeInclusive<usize> {
        let (plan, spot) = (self.finder.plan, anchor.spot);
        let others = self
            .sheet
            .wanted(plan)
            .filter(|(term, _)| *term != anchor.term && plan.joined != Some(anchor.term));
        let neighbours = others.filter_map(|(term, _)| Some(self.neighbour(term, spot)?.0.line));
        let last_line = self
            .sheet
            .document
            .line_of(spot.span.end.saturating_sub(1).max(spot.span.start));
        self.cutter
            .around(spot.line, spot.standing, neighbours.chain([last_line]))
    }

    fn hit(&self, anchor: Option<Anchor>, lines: RangeInclusive<usize>) -> Hit {
        let (finder, document) = (self.finder, &self.sheet.document);
        let mut signals: Vec<Signal> = Vec::new();
        let level = anchor.map_or(self.level, |anchor| anchor.level);
        rank::level(level, &mut signals);
        match anchor {
            Some(anchor) => self.weigh(anchor.term, anchor.spot, &mut signals),
            None => {
                let presences = (0..self.terms.len()).map(|term| self.presence(term, None));
                rank::terms(
                    self.weights.0.iter().copied().zip(presences),
                    &finder.file,
                    &mut signals,
                );
            }
        }
        rank::file(&finder.file, finder.plan, &mut signals);

        let line = anchor.map_or(*lines.start(), |anchor| anchor.spot.line);
        let focus = anchor.map_or(document.span_of(line).start, |anchor| {
            anchor.spot.span.start
        });
        let marks = self.marks(&lines, level);
        let excerpt = |shown: usize| {
            // A long line is clipped around its first mark, which must not hide the best.
            let is_long = shown == line && document.span_of(line).len() > MAX_LINE_BYTES;
            let skipped =
                marks.partition_point(|mark| is_long && mark.end + MAX_LINE_BYTES / 4 < focus);
            document.excerpt(shown, &marks[skipped..], MAX_LINE_BYTES)
        };
        let notes = &self.sheet.notes;
        let note = notes.get(notes.partition_point(|(at, _)| *at < focus));
        Hit {
            location: Location {
                place: finder.file.place(),
                line,
                offset: document.offset + focus as u64,
                start_line: *lines.start(),
                end_line: *lines.end(),
            },
            language: document.language,
            lines: lines.map(excerpt).collect(),
            kind: self.kind(anchor),
            defines: anchor.and_then(|anchor| anchor.spot.standing.definition()),
            note: note.map(|(_, note)| note.clone()),
            score: signals.iter().map(|signal| signal.points).sum(),
            signals,
            copies: Vec::new(),
        }
    }

    /// The loosest of the ways in which the terms match.
    fn kind(&self, anchor: Option<Anchor>) -> MatchKind {
        let plan = self.finder.plan;
        let own = anchor.map(|anchor| anchor.spot.fit.kind);
        let is_other = |term: TermId| match anchor {
            Some(anchor) => {
                term != anchor.term && plan.joined != Some(anchor.term) && plan.joined != Some(term)
            }
            None => true,
        };
        let others = self.sheet.wanted(plan).filter(|(term, _)| is_other(*term));
        let fits = others.filter_map(|(term, _)| self.terms[term].fit());
        let kinds = fits
            .filter(|fit| fit.level <= self.level)
            .map(|fit| fit.kind);
        kinds.chain(own).max().unwrap_or(MatchKind::Exact)
    }

    /// What to highlight in a passage. Parts of words are, even if the search hasn't got to them.
    fn marks(&self, lines: &RangeInclusive<usize>, level: Level) -> Vec<Span> {
        let (plan, document) = (self.finder.plan, &self.sheet.document);
        let mut parts = Sheet::blank(plan, document.clone());
        let within = document.span_of(*lines.start()).start..document.span_of(*lines.end()).end;
        let is_short = within.len() <= lines.clone().count() * MAX_LINE_BYTES;
        if self.finder.reach < Level::Part && plan.settings.zones.is_empty() && is_short {
            Finder {
                reach: Level::Part,
                ..*self.finder
            }
            .find_words(&mut parts, within);
        }
        let mut marks = Vec::new();
        for (term, spots) in self.sheet.wanted(plan).chain(parts.wanted(plan)) {
            // Every other word holds a letter or two.
            let is_slight = plan.terms[term]
                .word()
                .is_some_and(|word| word.key().len() < 3);
            let limit = if is_slight {
                level
            } else {
                level.max(Level::Part)
            };
            let from = spots.partition_point(|spot| spot.line < *lines.start());
            let inside = spots[from..]
                .iter()
                .take_while(|spot| spot.line <= *lines.end());
            marks.extend(
                inside
                    .filter(|spot| spot.fit.level <= limit.tier())
                    .map(|spot| spot.span.clone()),
            );
        }
        merged(marks)
    }
}
