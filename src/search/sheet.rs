//! Where each term matches in one document.

use std::sync::Arc;

use super::file::File;
use super::fit::{Fit, Level, Sighting};
use super::literal::Qualified;
use super::plan::{Matcher, Plan, REGEX_FIT, TermId};
use crate::index::Standing;
use crate::query::{Role, Zone};
use crate::syntax::{Document, flow};
use crate::text::{Cancel, Sketch, Span, for_each_word, for_each_word_with};

/// More than fit in the part of a line that is shown. A line may hold millions.
const MAX_SPOTS_A_LINE: usize = 32;

/// With more pairs, so many words pass the sieve that it saves nothing.
const MAX_PAIRS: usize = 12;

/// One match.
#[derive(Clone, Debug)]
pub struct Spot {
    pub span: Span,
    pub line: usize,
    pub fit: Fit,
    pub standing: Standing,
}

pub struct Sheet {
    pub document: Arc<Document>,
    /// For each term, in the order of the text.
    pub spots: Vec<Vec<Spot>>,
    /// What a lookup says of its spots, by their offsets.
    pub notes: Vec<(usize, String)>,
}

/// How much of a text is needed.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// Only at which level each term matches.
    Verdict,
    Everything,
}

pub struct Finder<'a> {
    pub plan: &'a Plan,
    pub file: File<'a>,
    pub reach: Level,
    pub need: Need,
    pub cancel: &'a Cancel,
}

impl Spot {
    pub fn sighting(&self) -> Sighting {
        Sighting::once(self.fit, self.standing)
    }
}

impl Finder<'_> {
    pub fn sheet(&self, document: Arc<Document>) -> Sheet {
        let mut sheet = Sheet::blank(self.plan, document);
        self.find_words(&mut sheet, 0..usize::MAX);
        for (id, term) in self.plan.terms.iter().enumerate() {
            match &term.matcher {
                Matcher::Word(_) => {}
                Matcher::Regex(pattern) => {
                    self.find_all(&mut sheet, id, |text, at| {
                        Some((REGEX_FIT, pattern.find_at(text, at)?))
                    });
                }
                Matcher::Literal(literal) => {
                    self.find_all(&mut sheet, id, |text, at| literal.find_at(text, at));
                    if let Some(qualified) = &literal.qualified {
                        for name in qualified.find(self.file.path, &sheet.document) {
                            self.add(&mut sheet, id, Qualified::FIT, name);
                        }
                        sheet.spots[id].sort_by_key(|spot| spot.span.start);
                    }
                }
                Matcher::Lookup(lookup) => {
                    for found in lookup.find(&self.file.absolute(), &sheet.document, self.cancel) {
                        let fit = Fit {
                            level: found.level,
                            kind: lookup.kind(),
                            points: found.points,
                        };
                        sheet.notes.push((found.span.start, found.note));
                        self.add(&mut sheet, id, fit, found.span);
                    }
                }
            }
        }
        self.keep_to_zones(&mut sheet);
        sheet
    }

    /// Finds the word terms in a stretch of whole lines.
    pub fn find_words(&self, sheet: &mut Sheet, within: Span) {
        let terms = self.plan.terms.iter().enumerate();
        let matchers: Vec<_> = terms
            .filter_map(|(id, term)| Some((id, term.word()?)))
            .collect();
        if matchers.is_empty() {
            return;
        }
        let document = sheet.document.clone();
        let text = &document.text[within.start..within.end.min(document.text.len())];
        let mut key = Vec::new();
        let visit = |span: Span| {
            let mut sketch = None;
            for (id, matcher) in &matchers {
                if !matcher.admits_length(span.len(), self.reach) {
                    continue;
                }
                let word = &text[span.clone()];
                let sketch = *sketch.get_or_insert_with(|| Sketch::of(word));
                if let Some((fit, found)) = matcher.fit(word, sketch, self.reach, &mut key) {
                    let start = within.start + span.start;
                    self.add(sheet, *id, fit, start + found.start..start + found.end);
                }
            }
        };
        let pairs = matchers.iter().map(|(_, word)| word.pairs(self.reach));
        let pairs = pairs.collect::<Option<Vec<_>>>().map(|all| all.concat());
        match pairs.filter(|pairs| pairs.len() <= MAX_PAIRS) {
            Some(pairs) => for_each_word_with(text, &pairs, visit),
            None => for_each_word(text, visit),
        }
    }

    fn find_all(
        &self,
        sheet: &mut Sheet,
        term: TermId,
        find_at: impl Fn(&[u8], usize) -> Option<(Fit, Span)>,
    ) {
        let document = sheet.document.clone();
        let mut at = 0;
        while at < document.text.len()
            && let Some((fit, span)) = find_at(&document.text, at)
        {
            at = span.end.max(span.start + 1);
            // An empty match after the last line's end is on no line.
            if span.start < document.text.len() || !document.text.ends_with(b"\n") {
                self.add(sheet, term, fit, span);
            }
            if self.is_settled(sheet, term) || self.cancel.is_cancelled() {
                return;
            }
        }
    }

    fn is_settled(&self, sheet: &Sheet, term: TermId) -> bool {
        self.need == Need::Verdict
            && self.plan.settings.zones.is_empty()
            && sheet.spots[term]
                .last()
                .is_some_and(|spot| spot.fit.level == Level::Whole)
    }

    fn add(&self, sheet: &mut Sheet, id: TermId, fit: Fit, span: Span) {
        if self.is_settled(sheet, id) {
            return;
        }
        let (document, term, settings) =
            (&sheet.document, &self.plan.terms[id], &self.plan.settings);
        let mut standing = Standing::Use;
        // Lexing costs more than matching, and a verdict seldom needs it.
        if self.need == Need::Everything || term.role != Role::Any || !settings.zones.is_empty() {
            let markup = document.markup();
            let context = markup.context_at(span.start);
            let defined = markup
                .definitions
                .partition_point(|found| found.name.end <= span.start);
            let defined = markup
                .definitions
                .get(defined)
                .filter(|found| found.name.start < span.end);
            standing = Standing::of(context, defined.map(|found| found.kind));
            if !settings.allows(context) || !term.accepts(standing) {
                return;
            }
        }
        let spot = Spot {
            line: document.line_of(span.start),
            span,
            fit,
            standing,
        };
        let spots = &mut sheet.spots[id];
        let is_crowded = spots
            .len()
            .checked_sub(MAX_SPOTS_A_LINE)
            .is_some_and(|first| spots[first].line == spot.line);
        match spots.last_mut() {
            Some(last) if is_crowded && spot.sighting().merit() > last.sighting().merit() => {
                *last = spot
            }
            _ if is_crowded => {}
            _ => spots.push(spot),
        }
    }

    /// These zones take a parse, so they come last, and only for a text with matches.
    fn keep_to_zones(&self, sheet: &mut Sheet) {
        for &(zone, is_wanted) in &self.plan.settings.zones {
            let spans = match zone {
                _ if sheet.spots.iter().all(Vec::is_empty) => return,
                Zone::Lexical(_) => continue,
                Zone::Loop => flow::loop_spans(&sheet.document, self.cancel),
                Zone::Condition => flow::condition_spans(&sheet.document, self.cancel),
            };
            let is_inside = |at: usize| {
                let next = spans.get(spans.partition_point(|span| span.end <= at));
                next.is_some_and(|span| span.contains(&at))
            };
            for spots in &mut sheet.spots {
                spots.retain(|spot| is_inside(spot.span.start) == is_wanted);
            }
        }
    }
}

impl Sheet {
    pub fn blank(plan: &Plan, document: Arc<Document>) -> Sheet {
        Sheet {
            document,
            spots: vec![Vec::new(); plan.terms.len()],
            notes: Vec::new(),
        }
    }

    /// The spots of the terms that are not negated.
    pub fn wanted<'a>(&'a self, plan: &'a Plan) -> impl Iterator<Item = (TermId, &'a [Spot])> {
        let all = self.spots.iter().map(Vec::as_slice).enumerate();
        all.filter(|(id, _)| plan.terms[*id].is_wanted)
    }

    /// A term's best spot, with a count of those of its tier.
    pub fn sighting(&self, term: TermId) -> Option<Sighting> {
        let sightings = self.spots[term].iter().map(Spot::sighting);
        let best = sightings.clone().max_by_key(Sighting::merit)?;
        let count = sightings
            .filter(|seen| seen.fit.level.tier() == best.fit.level.tier())
            .count();
        Some(Sighting {
            count: count.min(u8::MAX.into()) as u8,
            ..best
        })
    }
}

/// The spans in order, with those that overlap made one.
pub fn merged(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_by_key(|span| span.start);
    spans.dedup_by(|next, last| {
        let overlaps = next.start < last.end;
        if overlaps {
            last.end = last.end.max(next.end);
        }
        overlaps
    });
    spans
}
