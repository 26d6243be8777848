//! Finds the terms in a file to decide whether it matches. The index only suggests.

use std::sync::Arc;

use bstr::ByteSlice;

use super::matches::{FileMatches, Match};
use crate::corpus::File;
use crate::index::OccurrenceKind;
use crate::query::{Role, Zone};
use crate::search::plan::{
    Literal, MatchQuality, MatchTier, Matcher, Plan, REGEX_QUALITY, TermId, TermStats, WordMatcher,
};
use crate::syntax::{Document, flow};
use crate::text::{Cancel, Span, for_each_word, for_each_word_with};

/// More than fit in the part of a line that is shown. A line may hold millions.
const MAX_MATCHES_A_LINE: usize = 32;

/// For all the terms together, so that memory does not grow with the file.
const MAX_MATCHES: usize = 1 << 16;

/// With more needles, so many words pass the prefilter that it saves nothing.
const MAX_NEEDLES: usize = 12;

/// `valid` means `valid` before `valid?`, and `btn` before `btn-primary`.
const PIECE_OF_A_NAME: i8 = -5;

/// What a notebook's cell printed comes after any comment.
const IN_OUTPUT: i8 = -8;

/// How much of a text is needed.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// Only at which tier each term matches.
    Tier,
    /// Enough of each line's matches to rank it.
    Everything,
    /// Every match up to the limit for a file, however many share a line.
    Highlights,
}

pub struct FileMatcher<'a> {
    pub plan: &'a Plan,
    pub file: File<'a>,
    pub max_tier: MatchTier,
    pub need: Need,
    pub cancel: &'a Cancel,
}

/// A file that matches.
#[derive(Clone)]
pub struct VerifiedFile {
    pub tier: MatchTier,
    /// For each term, what all of the file holds.
    pub terms: Vec<TermStats>,
}

impl FileMatcher<'_> {
    /// If the file matches: how, and the window with its best match.
    pub fn verify(
        &self,
        windows: impl Iterator<Item = Arc<Document>>,
    ) -> Option<(VerifiedFile, FileMatches)> {
        let plan = self.plan;
        let mut terms = plan.in_path(self.file.path, self.max_tier);
        let mut best: Option<(Option<u32>, FileMatches)> = None;
        let mut windows = windows.peekable();
        while let Some(document) = windows.next() {
            let start = document.own.start;
            let mut matches = self.all_but_words(document, start);
            // Words are far dearer to look for, and the index can't rule out a file by punctuation.
            let is_missing = |id: TermId| {
                plan.terms[id].word().is_none()
                    && terms[id].quality().is_none()
                    && matches.by_term[id].is_empty()
            };
            if plan.root.requires_any(&is_missing) && windows.peek().is_none() {
                return None;
            }
            self.add_words(&mut matches);
            let mut order_key = None;
            for (id, stats) in terms.iter_mut().enumerate() {
                if let Some(found) = matches.best_match(id) {
                    stats.record_in_text(found);
                    order_key = order_key.max(plan.terms[id].is_wanted.then(|| found.order_key()));
                }
            }
            if best.as_ref().is_none_or(|(best, _)| order_key > *best) {
                best = Some((order_key, matches));
            }
        }
        let tier = plan.tier_of(&self.file, &terms)?;
        Some((VerifiedFile { tier, terms }, best?.1))
    }

    pub fn matches(&self, document: Arc<Document>) -> FileMatches {
        let start = document.own.start;
        self.matches_from(document, start)
    }

    /// `start` is that of a line, or of the document's own part.
    pub fn matches_from(&self, document: Arc<Document>, start: usize) -> FileMatches {
        let mut matches = self.all_but_words(document, start);
        self.add_words(&mut matches);
        matches
    }

    fn add_words(&self, matches: &mut FileMatches) {
        let before = &matches.document.text[..matches.complete.start];
        let line_start = before.rfind_byte(b'\n').map_or(0, |at| at + 1);
        self.find_words(matches, line_start..usize::MAX);
    }

    fn all_but_words(&self, document: Arc<Document>, start: usize) -> FileMatches {
        // An empty match may stand at the very end of the file.
        let end = document.own.end + usize::from(document.own.end == document.text.len());
        let mut matches = FileMatches::blank(self.plan, document, start..end);
        for (id, term) in self.plan.terms.iter().enumerate() {
            match &term.matcher {
                Matcher::Word(_) => {}
                Matcher::Regex(pattern) => {
                    self.find_all(&mut matches, id, |text, at| {
                        Some((REGEX_QUALITY, pattern.find_at(text, at)?))
                    });
                }
                Matcher::Literal(literal) => {
                    self.find_literal(&mut matches, id, literal);
                }
                Matcher::Lookup(lookup) => {
                    for found in lookup.find(&self.file.absolute(), &matches.document, self.cancel)
                    {
                        let quality = MatchQuality {
                            tier: found.tier,
                            kind: lookup.kind(),
                            points: found.points,
                        };
                        matches.notes.push((found.span.start, found.note));
                        self.add(&mut matches, id, quality, found.span);
                    }
                }
            }
        }
        matches
    }

    /// The matches from an offset in the file on, in as many stretches as it takes to hold them.
    pub fn stretches(
        &self,
        windows: impl Iterator<Item = Arc<Document>>,
        from: u64,
    ) -> impl Iterator<Item = FileMatches> {
        let later = windows.filter(move |window| from <= window.offset + window.own.end as u64);
        later.flat_map(move |window| {
            let start = from.saturating_sub(window.offset) as usize;
            let mut next = Some(start.max(window.own.start));
            std::iter::from_fn(move || {
                let matches = self.matches_from(window.clone(), next?);
                next = Some(matches.complete.end).filter(|&end| end < window.own.end);
                Some(matches)
            })
        })
    }

    /// Finds the word terms in a stretch of whole lines.
    pub fn find_words(&self, matches: &mut FileMatches, within: Span) {
        let terms = self.plan.terms.iter().enumerate();
        let matchers: Vec<_> = terms
            .filter_map(|(id, term)| Some((id, term.word()?)))
            .collect();
        if matchers.is_empty() {
            return;
        }
        let document = matches.document.clone();
        let text = &document.text[within.start..within.end.min(document.text.len())];
        let mut key = Vec::new();
        let implied = document.implied_names();
        for (name, found) in implied
            .iter()
            .filter(|(_, definition)| within.contains(&definition.name.start))
        {
            for (id, matcher) in &matchers {
                if let Some((quality, _)) =
                    matcher.quality(name.as_bytes(), MatchTier::Whole, &mut key)
                {
                    self.add(matches, *id, quality, found.name.clone());
                }
            }
        }
        let mut visit = |matchers: &[(TermId, &WordMatcher)], span: Span| {
            let word = &text[span.clone()];
            for (id, matcher) in matchers {
                if let Some((quality, found)) = matcher.quality(word, self.max_tier, &mut key) {
                    let start = within.start + span.start;
                    self.add(
                        matches,
                        *id,
                        quality,
                        start + found.start..start + found.end,
                    );
                }
            }
        };
        // A term with no needles, as a single letter is, does not make the others try every word.
        let mut needles = Vec::new();
        let (sifted, unsifted): (Vec<_>, Vec<_>) = matchers.iter().partition(|(_, word)| {
            let own = word.needles(self.max_tier);
            let own = own.filter(|own| needles.len() + own.len() <= MAX_NEEDLES);
            own.inspect(|own| needles.extend(own.iter().cloned()))
                .is_some()
        });
        if !sifted.is_empty() {
            for_each_word_with(text, &needles, |span| visit(&sifted, span));
        }
        if !unsifted.is_empty() {
            for_each_word(text, |span| visit(&unsifted, span));
        }
        for (id, _) in matchers.iter().filter(|_| !implied.is_empty()) {
            matches.by_term[*id].sort_by_key(|found| found.span.start);
        }
    }

    fn find_literal(&self, matches: &mut FileMatches, term: TermId, literal: &Literal) {
        self.find_all(matches, term, |text, at| literal.find_at(text, at));
        let Some(name) = &literal.name else { return };
        // The two kinds of match are merged in the order of the text.
        let document = matches.document.clone();
        let spelt_out = std::mem::take(&mut matches.by_term[term]);
        let mut spelt_out = spelt_out.into_iter().peekable();
        name.find(self.file.path, &document, |quality, span| {
            while let Some(found) = spelt_out.next_if(|found| found.span.start <= span.start) {
                matches.by_term[term].push(found);
            }
            let last = matches.by_term[term].last();
            if last
                .is_none_or(|last| last.span.end <= span.start || quality.tier == MatchTier::Whole)
            {
                self.add(matches, term, quality, span);
            }
        });
        matches.by_term[term].extend(spelt_out);
    }

    fn find_all(
        &self,
        matches: &mut FileMatches,
        term: TermId,
        find_at: impl Fn(&[u8], usize) -> Option<(MatchQuality, Span)>,
    ) {
        let document = matches.document.clone();
        let mut at = matches.complete.start;
        while at < document.text.len()
            && let Some((quality, span)) = find_at(&document.text, at)
        {
            at = span.end.max(span.start + 1);
            // An empty match after the last line's end is on no line.
            if span.start < document.text.len() || !document.text.ends_with(b"\n") {
                self.add(matches, term, quality, span);
            }
            if self.is_settled(matches, term) || self.cancel.is_cancelled() {
                return;
            }
        }
    }

    fn is_settled(&self, matches: &FileMatches, term: TermId) -> bool {
        self.need == Need::Tier
            && self.plan.settings.zones.is_empty()
            && matches.by_term[term]
                .last()
                .is_some_and(|found| found.quality.tier == MatchTier::Whole)
    }

    fn add(&self, matches: &mut FileMatches, id: TermId, mut quality: MatchQuality, span: Span) {
        let Document { own, text, .. } = &*matches.document;
        let is_next_windows = span.start >= own.end && own.end < text.len();
        if is_next_windows
            || span.start < matches.complete.start
            || matches.document.is_context(span.start)
            || self.is_settled(matches, id)
            || !self.is_in_zones(matches, span.start)
        {
            return;
        }
        let document = &matches.document;
        let term = &self.plan.terms[id];
        let settings = &self.plan.settings;
        let mut occurrence = OccurrenceKind::Use;
        // Lexing costs more than matching, and a verdict seldom needs it.
        if self.need == Need::Everything || term.role != Role::Any || !settings.zones.is_empty() {
            let context = matches.cursor.context_at(document, span.start);
            let defined = matches.cursor.definition_in(document, &span);
            occurrence = OccurrenceKind::of(context, defined.map(|found| found.kind));
            if !settings.allows(context) || !term.accepts(occurrence) {
                return;
            }
            if defined.is_some_and(|found| document.is_piece_of(&span, found)) {
                quality.points += PIECE_OF_A_NAME;
            }
            if (document.cell_at(span.start)).is_some_and(|cell| cell.output.contains(&span.start))
            {
                quality.points += IN_OUTPUT;
            }
        }
        let found = Match {
            line: matches.cursor.line_of(document, span.start),
            span,
            quality,
            occurrence,
        };
        let by_term = &mut matches.by_term[id];
        let is_full = by_term.len() >= MAX_MATCHES / self.plan.terms.len();
        if self.need == Need::Highlights {
            match is_full {
                true => matches.complete.end = matches.complete.end.min(found.span.start),
                false => by_term.push(found),
            }
            return;
        }
        let is_crowded = by_term
            .len()
            .checked_sub(MAX_MATCHES_A_LINE)
            .is_some_and(|first| by_term[first].line == found.line);
        if let Some(last) = by_term.last().filter(|_| is_full) {
            let end = &mut matches.complete.end;
            *end = document.span_of(last.line).start.min(*end);
        }
        let is_crowded = is_crowded || is_full;
        match by_term.last_mut() {
            Some(last)
                if is_crowded && found.best_match().order_key() > last.best_match().order_key() =>
            {
                *last = found
            }
            _ if is_crowded => {}
            _ => by_term.push(found),
        }
    }

    /// These zones take a parse, so they are found only for a text with matches.
    fn is_in_zones(&self, matches: &mut FileMatches, at: usize) -> bool {
        let spans_of = |&(zone, is_wanted): &(Zone, bool)| match zone {
            Zone::Lexical(_) => None,
            Zone::Loop => Some((flow::loop_spans(&matches.document, self.cancel), is_wanted)),
            Zone::Condition => Some((
                flow::condition_spans(&matches.document, self.cancel),
                is_wanted,
            )),
        };
        let zones = self.plan.settings.zones.iter();
        let zones = (matches.zones).get_or_insert_with(|| {
            let zones: Vec<_> = zones.filter_map(spans_of).collect();
            if !zones.is_empty() {
                self.plan.unjudged.check(&matches.document, self.cancel);
            }
            zones
        });
        zones.iter().all(|(spans, is_wanted)| {
            let next = spans.get(spans.partition_point(|span| span.end <= at));
            next.is_some_and(|span| span.contains(&at)) == *is_wanted
        })
    }
}
