//! Lays a format over a message in the way that explains the most of it. Either may lack some of
//! the other's tokens, at a cost: a paste is often cut short, or comes from another version.

use std::ops::Range;

use bstr::ByteSlice;

use super::line::{MessageLine, usual_points};
use super::placeholder::ValueKind;
use super::template::{FormatPart, PartKind};
use crate::search::strategy::paste::tokens::joined;
use crate::text::Span;

/// Only so many places are tried for one token of a format.
const MAX_PLACES: usize = 12;

/// The most parts of a format between two that are found.
const MAX_SKIPPED: usize = 12;

/// For each stretch in which the two differ, besides the tokens in it.
const DIFFERENCE: f32 = 3.0;
const STRAY_TOKEN: f32 = 2.0;

/// The most that it costs for the paste to lack the start or the end of a format.
const CUT_OFF: f32 = 6.0;

/// A format that starts or ends in mid-sentence is likely a piece of the right one.
const MID_SENTENCE: f32 = 6.0;

/// Values are seldom prose, but for a cause after a colon.
const PROSE_IN_A_VALUE: f32 = 1.0;
const NOT_A_NUMBER: f32 = 5.0;
const EMPTY_VALUE: f32 = 3.0;

/// A value of the message, with the placeholder or the expression that it came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Substitution {
    /// In the document.
    pub span: Span,
    pub value: String,
}

#[derive(Clone, Debug)]
pub struct FormatAlignment {
    /// What the tokens that were found are worth.
    pub found: f32,
    /// What the differences cost.
    pub cost: f32,
    /// The tokens of the message that the format's own text explains.
    pub tokens: Vec<usize>,
    pub words: usize,
    /// Whether all of the format is there, and nothing else within it.
    pub is_whole: bool,
    /// Whether it neither starts nor ends in mid-sentence.
    pub has_clean_edges: bool,
    /// The words of prose in values that no colon introduces.
    pub prose_in_values: usize,
    /// In the source.
    pub marks: Vec<Span>,
    pub substitutions: Vec<Substitution>,
}

/// One part of the format, found in one token of the message.
#[derive(Clone)]
struct Anchor {
    part: usize,
    token: usize,
    /// In the message.
    span: Span,
    points: f32,
    /// That of the best way to lay the format up to here.
    score: f32,
    /// The anchor before it in that way.
    previous: Option<usize>,
}

/// What lies before the first anchor, between two, or after the last.
#[derive(Default)]
struct Gap {
    cost: f32,
    differs: bool,
    is_mid_sentence: bool,
    prose_in_values: usize,
    /// The parts of the format, and the stretch of the message that their holes take.
    parts: Range<usize>,
    value: Span,
}

struct FormatAligner<'a> {
    source: &'a [u8],
    parts: &'a [FormatPart],
    line: &'a MessageLine<'a>,
}

pub fn align(source: &[u8], parts: &[FormatPart], line: &MessageLine) -> Option<FormatAlignment> {
    let aligner = FormatAligner {
        source,
        parts,
        line,
    };
    let mut anchors: Vec<Anchor> = Vec::new();
    for mut anchor in (0..parts.len()).flat_map(|part| aligner.places(part)) {
        anchor.score = anchor.points - aligner.opening(&anchor).cost;
        let earlier = anchors.iter().enumerate().rev();
        for (index, from) in earlier.take_while(|(_, from)| from.part + MAX_SKIPPED >= anchor.part)
        {
            let is_before = from.part < anchor.part && from.span.end <= anchor.span.start;
            if is_before && from.score + anchor.points > anchor.score {
                let score = from.score + anchor.points - aligner.between(from, &anchor).cost;
                if score > anchor.score {
                    anchor.score = score;
                    anchor.previous = Some(index);
                }
            }
        }
        anchors.push(anchor);
    }
    let ended = anchors
        .iter()
        .map(|anchor| (anchor.score - aligner.closing(anchor).cost, anchor));
    let (_, last) = ended.max_by(|a, b| a.0.total_cmp(&b.0))?;
    let back = std::iter::successors(Some(last), |anchor| Some(&anchors[anchor.previous?]));
    let mut path: Vec<_> = back.collect();
    path.reverse();
    Some(aligner.describe(&path))
}

impl FormatAligner<'_> {
    fn places(&self, part: usize) -> Vec<Anchor> {
        let line = self.line;
        let FormatPart { span, kind } = &self.parts[part];
        let wanted = &self.source[span.clone()];
        let anchor = |token: usize, skipped: usize, points| {
            let start = line.tokens[token].span.start + skipped;
            Anchor {
                part,
                token,
                span: start..start + wanted.len(),
                points,
                score: 0.0,
                previous: None,
            }
        };
        if matches!(kind, PartKind::Hole(_)) {
            return Vec::new();
        }
        let whole = line.places.get(wanted).into_iter().flatten();
        let mut anchors: Vec<_> = whole
            .map(|&at| anchor(at, 0, line.tokens[at].points))
            .collect();
        // In `eth%d` and `%dms`, a word and a value make one token.
        let touches = |other: Option<usize>, byte: Option<usize>| {
            let other = self.parts.get(other?)?;
            let byte = self.source.get(byte?)?;
            Some(*kind == PartKind::Word && other.is_hole() && !byte.is_ascii_whitespace())
        };
        let may_end = touches(part.checked_sub(1), span.start.checked_sub(1)) == Some(true);
        let may_start = touches(Some(part + 1), Some(span.end)) == Some(true);
        for token in (0..line.tokens.len()).filter(|_| may_start || may_end) {
            let word = line.bytes(token);
            let skipped = match word.len().checked_sub(wanted.len()) {
                Some(1..) if may_start && word.starts_with(wanted) => Some(0),
                Some(rest @ 1..) if may_end && word.ends_with(wanted) => Some(rest),
                Some(2..) if may_start && may_end => word.find(wanted),
                _ => None,
            };
            anchors.extend(skipped.map(|skipped| anchor(token, skipped, 0.5 * self.points(part))));
        }
        // A mark that ends a format may follow many of its kind in a value.
        if anchors.len() > MAX_PLACES {
            anchors.drain(MAX_PLACES / 2..anchors.len() - MAX_PLACES / 2);
        }
        anchors
    }

    fn opening(&self, first: &Anchor) -> Gap {
        let line = self.line;
        let parts = 0..first.part;
        let clause = line.clause_before(first.token);
        let mut gap = self.edge(parts.clone(), first.token == 0);
        gap.value = line.tokens[clause.start].span.start..first.span.start;
        if self.holes(parts).next().is_some() && !gap.differs {
            // `%s: failed` takes all that stands before the colon.
            self.fill(&mut gap, clause, false);
        } else if first
            .token
            .checked_sub(1)
            .is_some_and(|left| line.runs_on(left))
            && !line.tokens[first.token - 1].is_level
            && line.tokens[first.token - 1].is_prose
        {
            gap.is_mid_sentence = true;
            gap.cost += MID_SENTENCE;
        }
        gap
    }

    fn closing(&self, last: &Anchor) -> Gap {
        let line = self.line;
        let parts = last.part + 1..self.parts.len();
        let mut gap = self.edge(parts.clone(), last.token + 1 == line.tokens.len());
        gap.value = last.span.end..line.text.len();
        if self.holes(parts).next().is_some() && !gap.differs {
            let clause = line.clause_from(last.token + 1);
            let is_cause = line.bytes(last.token) == b":";
            if let Some(colon) = line.tokens.get(clause.end).filter(|_| !is_cause) {
                gap.value.end = colon.span.start;
            }
            self.fill(&mut gap, clause, is_cause);
        } else if line.runs_on(last.token) {
            gap.is_mid_sentence = true;
            gap.cost += MID_SENTENCE;
        }
        gap
    }

    /// The cost of the parts beyond the outermost anchor.
    fn edge(&self, parts: Range<usize>, is_end_of_paste: bool) -> Gap {
        let missing: f32 = parts.clone().map(|part| self.points(part)).sum();
        Gap {
            cost: match missing > 0.0 {
                false => 0.0,
                true if is_end_of_paste => CUT_OFF.min(1.0 + 0.2 * missing),
                true => DIFFERENCE + missing,
            },
            differs: missing > 0.0,
            parts,
            ..Gap::default()
        }
    }

    fn between(&self, from: &Anchor, to: &Anchor) -> Gap {
        let parts = from.part + 1..to.part;
        let tokens = from.token + 1..to.token;
        let mut gap = self.edge(parts.clone(), false);
        gap.value = from.span.end..to.span.start;
        if self.holes(parts).next().is_some() {
            self.fill(&mut gap, tokens, self.line.bytes(from.token) == b":");
        } else if !tokens.is_empty() {
            gap.cost += STRAY_TOKEN * tokens.len() as f32 + DIFFERENCE * f32::from(!gap.differs);
            gap.differs = true;
        }
        gap
    }

    fn fill(&self, gap: &mut Gap, tokens: Range<usize>, is_cause: bool) {
        let value = self.line.text.as_bytes()[gap.value.clone()].trim_ascii();
        let is_number = |byte: &u8| byte.is_ascii_digit() || b"-+., ".contains(byte);
        let mut holes = self.holes(gap.parts.clone());
        if value.is_empty() {
            gap.cost += EMPTY_VALUE;
        } else if holes.all(|hole| hole.kind == PartKind::Hole(ValueKind::Number))
            && !value.iter().all(is_number)
        {
            gap.cost += NOT_A_NUMBER;
        }
        if !is_cause {
            gap.prose_in_values = self.line.prose_in(tokens);
            gap.cost += PROSE_IN_A_VALUE * gap.prose_in_values as f32;
        }
    }

    fn holes(&self, parts: Range<usize>) -> impl Iterator<Item = &FormatPart> {
        self.parts[parts].iter().filter(|part| part.is_hole())
    }

    fn points(&self, part: usize) -> f32 {
        match &self.parts[part] {
            part if part.is_hole() => 0.0,
            FormatPart { span, kind } => {
                usual_points(&self.source[span.clone()], *kind == PartKind::Word)
            }
        }
    }

    /// `path` is not empty.
    fn describe(&self, path: &[&Anchor]) -> FormatAlignment {
        let mut gaps = vec![self.opening(path[0])];
        gaps.extend(path.windows(2).map(|pair| self.between(pair[0], pair[1])));
        gaps.push(self.closing(path[path.len() - 1]));
        let spans = path
            .iter()
            .map(|anchor| self.parts[anchor.part].span.clone());
        let marks = joined(self.source, spans, b" ");
        let is_word = |anchor: &&&Anchor| {
            let token = &self.line.tokens[anchor.token];
            (token.term != 0 || token.is_letter) && token.span == anchor.span
        };
        FormatAlignment {
            found: path.iter().map(|anchor| anchor.points).sum(),
            cost: gaps.iter().map(|gap| gap.cost).sum(),
            tokens: path.iter().map(|anchor| anchor.token).collect(),
            words: path.iter().filter(is_word).count(),
            is_whole: !gaps.iter().any(|gap| gap.differs),
            has_clean_edges: !gaps.iter().any(|gap| gap.is_mid_sentence),
            prose_in_values: gaps.iter().map(|gap| gap.prose_in_values).sum(),
            marks,
            substitutions: gaps
                .iter()
                .flat_map(|gap| self.substitutions(gap))
                .collect(),
        }
    }

    /// Holes side by side take a word each, and the last the rest. With too few words, they share.
    fn substitutions(&self, gap: &Gap) -> Vec<Substitution> {
        let holes: Vec<_> = self.holes(gap.parts.clone()).collect();
        let value = self
            .line
            .text
            .get(gap.value.clone())
            .unwrap_or_default()
            .trim();
        let substitution = |span, value: &str| Substitution {
            span,
            value: value.into(),
        };
        let values: Vec<_> = value.splitn(holes.len(), ' ').collect();
        match holes[..] {
            _ if gap.differs || value.is_empty() => Vec::new(),
            [first, .., last] if values.len() < holes.len() => {
                vec![substitution(first.span.start..last.span.end, value)]
            }
            _ => (holes.iter().zip(values))
                .map(|(hole, value)| substitution(hole.span.clone(), value.trim()))
                .collect(),
        }
    }
}
