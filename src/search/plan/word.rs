//! Decides how a word of the text matches a word of the query, and where in a vocabulary to look.

use bstr::ByteSlice;
use memchr::memchr_iter;
use memchr::memmem::Finder;

use super::quality::{MatchQuality, MatchTier};
use super::spelling;
use crate::index::TermQuery;
use crate::search::hit::MatchKind;
use crate::text::{
    Needle, Sketch, Span, edits_between, fold_into, is_part_edge, is_same_spelling, key, parts,
    unfold,
};

/// The lengths, in characters, from which a word may be one and two edits off.
const EDITS_FROM: [u32; 2] = [4, 8];

/// A shorter piece has no trigram, so looking for it inside words reads the whole vocabulary.
const MIN_SELECTIVE_BYTES: usize = 3;

/// Nobody reorders more parts than this, and trying every order must stay cheap.
const MAX_REORDERED_PARTS: usize = 12;
const MAX_REORDERING_STEPS: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tolerance {
    /// Every tier.
    Full,
    /// The whole word, in any case or style.
    Whole,
    /// This very spelling.
    None,
    /// Several words of the query, as the parts of one identifier.
    Joined,
}

pub struct WordMatcher {
    typed: Vec<u8>,
    key: Finder<'static>,
    /// The keys of its parts.
    pieces: Vec<Vec<u8>>,
    whole: [Vec<u8>; 1],
    sketch: Sketch,
    /// For each byte, whether a word that starts with it may start with one of the pieces.
    initials: [bool; 256],
    needle: Option<Needle>,
    needles_with_slips: Option<Vec<Needle>>,
    edits: u32,
    tolerance: Tolerance,
    matches_case: bool,
    /// What matching its case is worth.
    case_points: i8,
}

/// How many slips a word with this key may have.
pub fn tolerated_edits(key: &[u8]) -> u32 {
    // One digit off is another number, not a slip.
    if key.first().is_some_and(u8::is_ascii_digit) {
        return 0;
    }
    let length = Sketch::of(key).length();
    EDITS_FROM.iter().filter(|&&from| length >= from).count() as u32
}

impl WordMatcher {
    pub fn new(typed: &str, tolerance: Tolerance, matches_case: bool) -> WordMatcher {
        let typed = typed.as_bytes();
        let pieces = parts(typed).map(|part| key(&typed[part])).collect();
        WordMatcher::of_pieces(typed, pieces, tolerance, matches_case)
    }

    pub fn joining(words: &[&str]) -> WordMatcher {
        let pieces = words.iter().map(|word| key(word.as_bytes())).collect();
        WordMatcher::of_pieces(words.concat().as_bytes(), pieces, Tolerance::Joined, false)
    }

    fn of_pieces(
        typed: &[u8],
        pieces: Vec<Vec<u8>>,
        tolerance: Tolerance,
        matches_case: bool,
    ) -> WordMatcher {
        let key = key(typed);
        let sketch = Sketch::of(typed);
        let may_slip = tolerance == Tolerance::Full && !matches_case;
        let edits = if may_slip { tolerated_edits(&key) } else { 0 };
        let may_start = |byte: u8| {
            let starts = |piece: &Vec<u8>| piece.first() == Some(&byte.to_ascii_lowercase());
            !byte.is_ascii_alphanumeric() || pieces.iter().chain([&key]).any(starts)
        };
        let needle = Needle::rarest(pieces.iter().map(Vec::as_slice));
        WordMatcher {
            needles_with_slips: needle.clone().and_then(|own| with_slips(own, &key, edits)),
            needle,
            initials: std::array::from_fn(|byte| may_start(byte as u8)),
            case_points: spelling::same_case(typed, pieces.len()),
            typed: typed.into(),
            key: Finder::new(&key).into_owned(),
            whole: [key],
            edits,
            pieces,
            sketch,
            tolerance,
            matches_case,
        }
    }

    pub fn typed(&self) -> &[u8] {
        &self.typed
    }

    pub fn key(&self) -> &[u8] {
        self.key.needle()
    }

    pub fn is_within(&self, key: &[u8]) -> bool {
        self.key.find(key).is_some()
    }

    /// The last tier at which it can match.
    pub fn last_tier(&self) -> MatchTier {
        match self.tolerance {
            Tolerance::Full => MatchTier::Substring,
            _ => MatchTier::Whole,
        }
    }

    /// What finds the words that match at this tier. Those of worse tiers may come along.
    pub fn queries(&self, tier: MatchTier) -> Vec<TermQuery<'_>> {
        let key = self.key();
        let pieces = &self.pieces[..];
        let scattered = self.may_scatter().then_some(TermQuery::Containing(pieces));
        let reordered = self.may_reorder().then_some(TermQuery::MadeOf(pieces));
        let near = (self.edits > 0).then_some(TermQuery::Near {
            key,
            edits: self.edits,
        });
        let queries = match (tier, self.tolerance) {
            (MatchTier::Whole, Tolerance::Joined) if key.len() > 2 * MIN_SELECTIVE_BYTES => {
                [Some(TermQuery::Prefix(key)), scattered.or(reordered)]
            }
            (MatchTier::Whole, _) => [Some(TermQuery::Key(key)), reordered],
            (MatchTier::Start, Tolerance::Full) => [Some(TermQuery::Prefix(key)), None],
            (MatchTier::Part | MatchTier::Substring, Tolerance::Full) => {
                [Some(TermQuery::Containing(&self.whole)), None]
            }
            (MatchTier::Typo, Tolerance::Full) => [near, scattered],
            _ => [None, None],
        };
        queries.into_iter().flatten().collect()
    }

    /// Every match up to `max_tier` holds one of these needles. `None` if no needles are that sure.
    pub fn needles(&self, max_tier: MatchTier) -> Option<&[Needle]> {
        match max_tier >= MatchTier::Typo {
            true => self.needles_with_slips.as_deref(),
            false => self.needle.as_ref().map(std::slice::from_ref),
        }
    }

    /// False if its length or its first letter rules the word out. Most words of a text go no further.
    #[inline]
    fn admits(&self, word: &[u8], max_tier: MatchTier) -> bool {
        let spare = if max_tier >= MatchTier::Typo {
            self.edits
        } else {
            0
        };
        let is_anchored = max_tier <= MatchTier::Start && self.tolerance != Tolerance::Joined;
        word.len() as u32 + spare >= self.sketch.length()
            && (!is_anchored
                || word
                    .first()
                    .is_none_or(|&byte| self.initials[usize::from(byte)]))
    }

    /// The word's best match up to `max_tier`, and the stretch of it that matched. `key` is scratch.
    #[inline]
    pub fn quality(
        &self,
        word: &[u8],
        max_tier: MatchTier,
        key: &mut Vec<u8>,
    ) -> Option<(MatchQuality, Span)> {
        if !self.admits(word, max_tier) {
            return None;
        }
        // A file may have the word itself thousands of times.
        if word == self.typed {
            return self.compare(word, self.key(), MatchTier::Whole, false);
        }
        let sketch = Sketch::of(word);
        let may_be_longer = max_tier > MatchTier::Whole || self.tolerance == Tolerance::Joined;
        let may_hold = sketch == self.sketch || (may_be_longer && sketch.may_contain(self.sketch));
        let may_be_near = max_tier >= MatchTier::Typo
            && self.edits > 0
            && sketch.may_be_near(self.sketch, self.edits);
        if !may_hold && !may_be_near {
            return None;
        }
        key.clear();
        fold_into(word, key);
        self.compare(word, key, max_tier.min(self.last_tier()), may_be_near)
    }

    /// [`WordMatcher::quality`] for a word that a term query has found, which a sketch would seldom stop.
    #[inline]
    pub fn quality_likely(
        &self,
        word: &[u8],
        max_tier: MatchTier,
        key: &mut Vec<u8>,
    ) -> Option<(MatchQuality, Span)> {
        key.clear();
        fold_into(word, key);
        self.compare(word, key, max_tier.min(self.last_tier()), self.edits > 0)
    }

    fn compare(
        &self,
        word: &[u8],
        key: &[u8],
        max_tier: MatchTier,
        may_be_near: bool,
    ) -> Option<(MatchQuality, Span)> {
        let all_of =
            |tier, kind, points| Some((MatchQuality { tier, kind, points }, 0..word.len()));
        if let Some((kind, points)) = self.as_whole(word, key) {
            return all_of(MatchTier::Whole, kind, points);
        }
        if self.tolerance == Tolerance::Joined {
            return all_of(
                MatchTier::Whole,
                MatchKind::Part,
                self.as_scattered(word, key)?,
            );
        }
        if max_tier == MatchTier::Whole {
            return None;
        }
        let inside = self
            .inside(word, key)
            .filter(|(quality, _)| quality.tier <= max_tier);
        if max_tier < MatchTier::Typo
            || inside
                .as_ref()
                .is_some_and(|(quality, _)| quality.tier < MatchTier::Typo)
        {
            return inside;
        }
        let edits = may_be_near.then(|| edits_between(key, self.key(), self.edits));
        let slipped = edits
            .flatten()
            .map(|edits| spelling::edited(edits, word, &self.typed));
        let scattered = || Some(self.as_scattered(word, key)? + spelling::EXTRA_PARTS);
        match slipped.or_else(scattered) {
            Some(points) => all_of(MatchTier::Typo, MatchKind::Typo, points),
            None => inside,
        }
    }

    fn as_whole(&self, word: &[u8], key: &[u8]) -> Option<(MatchKind, i8)> {
        let is_joined = self.tolerance == Tolerance::Joined;
        if is_same_spelling(word, &self.typed) && !is_joined {
            return Some((MatchKind::Exact, self.case_points));
        }
        if self.matches_case || self.tolerance == Tolerance::None || key.len() != self.key().len() {
            return None;
        }
        if key != self.key() {
            let fits = self.may_reorder() && self.tiles(key, 0, &mut { MAX_REORDERING_STEPS });
            return fits.then_some((MatchKind::Reworded, spelling::REORDERED));
        }
        let runs =
            |word| <[u8]>::split(word, |&byte| byte == b'_').map(|run| Sketch::of(run).length());
        Some(match (is_joined, runs(word).eq(runs(&self.typed))) {
            (true, _) => (MatchKind::Reworded, 0),
            (false, true) => (MatchKind::Exact, 0),
            (false, false) => (MatchKind::Reworded, spelling::RESTYLED),
        })
    }

    fn may_reorder(&self) -> bool {
        let is_strict = self.matches_case || self.tolerance == Tolerance::None;
        !is_strict && (2..=MAX_REORDERED_PARTS).contains(&self.pieces.len())
    }

    /// Whether enough of its pieces can be looked up inside longer words.
    fn may_scatter(&self) -> bool {
        let is_selective = |piece: &&Vec<u8>| piece.len() >= MIN_SELECTIVE_BYTES;
        self.pieces.iter().filter(is_selective).count() > 1
    }

    /// Whether `rest` is the pieces that are not `used` yet, in some order.
    fn tiles(&self, rest: &[u8], used: u32, steps: &mut usize) -> bool {
        rest.is_empty()
            || self.pieces.iter().enumerate().any(|(index, piece)| {
                let is_next = used & 1 << index == 0 && *steps > 0 && rest.starts_with(piece);
                *steps -= usize::from(is_next);
                is_next && self.tiles(&rest[piece.len()..], used | 1 << index, steps)
            })
    }

    /// The key as a stretch of a longer one, preferably from the start of a part.
    fn inside(&self, word: &[u8], key: &[u8]) -> Option<(MatchQuality, Span)> {
        // A few are enough to tell a part from a substring, and a blob may have thousands.
        let is_long = |tries: usize| tries > u8::MAX.into();
        let mut mid_part = None;
        let typed = trimmed(&self.typed);
        for (tries, (at, span)) in stretches(&self.key, word, key).enumerate() {
            let is_same_case = word[span.clone()] == *typed;
            let tier = match at {
                _ if is_long(tries) && mid_part.is_some() => break,
                _ if self.matches_case && !is_same_case => continue,
                0 => MatchTier::Start,
                _ if is_part_edge(word, span.start) => MatchTier::Part,
                _ => MatchTier::Substring,
            };
            let points = spelling::share(self.key().len(), key.len())
                + i8::from(at == 0) * spelling::AT_START
                + i8::from(is_part_edge(word, span.end)) * spelling::WHOLE_PARTS
                + i8::from(is_same_case) * self.case_points / 2;
            if tier < MatchTier::Substring {
                let kind = MatchKind::Part;
                return Some((MatchQuality { tier, kind, points }, span));
            }
            let kind = MatchKind::Substring;
            mid_part.get_or_insert((MatchQuality { tier, kind, points }, span));
        }
        mid_part
    }

    /// Each piece as a part of a longer word. The last may be unfinished.
    fn as_scattered(&self, word: &[u8], key: &[u8]) -> Option<i8> {
        let is_prefix = self.key().len() > 2 * MIN_SELECTIVE_BYTES && key.starts_with(self.key());
        if self.matches_case || key.len() <= self.key().len() || !(is_prefix || self.may_scatter())
        {
            return None;
        }
        let (last, others) = self.pieces.split_last()?;
        let is_part = |piece: &[u8], is_finished: bool| {
            let head = &key[..key.len().min(u8::MAX.into())];
            let first = piece.first();
            let starts = first
                .into_iter()
                .flat_map(|&first| memchr_iter(first, head));
            starts
                .filter(|&at| key[at..].iter().take(piece.len()).eq(piece))
                .map(|at| unfold(word, at..at + piece.len()))
                .any(|span| {
                    is_part_edge(word, span.start) && (!is_finished || is_part_edge(word, span.end))
                })
        };
        let fits = others.iter().all(|piece| is_part(piece, true)) && is_part(last, false);
        fits.then(|| spelling::among_other_parts(self.key().len(), key.len()))
    }
}

/// A key's own needle, and enough others that a word within so many edits has one of them.
fn with_slips(own: Needle, key: &[u8], edits: u32) -> Option<Vec<Needle>> {
    let stretches = match *key {
        _ if edits == 0 => Vec::new(),
        _ if !key.is_ascii() => return None,
        // Only a swap in the middle spoils both halves.
        [a, b, c, d] => vec![vec![a, b], vec![c, d], vec![a, c, b, d]],
        // With a character between each two stretches, an edit spoils only one of them.
        _ => {
            let count = edits as usize + 1;
            let edge = |stretch: usize| stretch * (key.len() + 1) / count;
            (0..count)
                .map(|stretch| key[edge(stretch)..edge(stretch + 1) - 1].into())
                .collect()
        }
    };
    let others = stretches
        .iter()
        .map(|stretch| Needle::rarest([&stretch[..]]));
    [Some(own)].into_iter().chain(others).collect()
}

/// Each place of the needle in the key, overlapping or not, with its stretch of the word.
fn stretches<'a>(
    needle: &'a Finder,
    word: &'a [u8],
    key: &'a [u8],
) -> impl Iterator<Item = (usize, Span)> {
    let mut from = 0;
    std::iter::from_fn(move || {
        let at = from + needle.find(key.get(from..)?)?;
        from = at + 1;
        Some((at, unfold(word, at..at + needle.needle().len())))
    })
}

/// Without the underscores at its ends, which a stretch of a word never has.
fn trimmed(word: &[u8]) -> &[u8] {
    word.trim_with(|c| c == '_')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tier(matcher: &WordMatcher, word: &str) -> Option<(MatchTier, &'static str, String)> {
        let (quality, span) = matcher.quality(word.as_bytes(), MatchTier::LAST, &mut Vec::new())?;
        Some((quality.tier, quality.kind.name(), word[span].into()))
    }

    #[test]
    fn a_word_matches_at_its_best_tier() {
        use MatchTier::{Part, Start, Substring, Typo, Whole};
        let cases = [
            ("aloop", "ALOOP", Some((Whole, "exact", "ALOOP"))),
            (
                "kelvin",
                "\u{212a}elvin",
                Some((Whole, "exact", "\u{212a}elvin")),
            ),
            (
                "loopRotate",
                "loop_rotate",
                Some((Whole, "reworded", "loop_rotate")),
            ),
            (
                "rotateLoop",
                "looprotate",
                Some((Whole, "reworded", "looprotate")),
            ),
            ("looprot", "_loop_rotate", Some((Start, "part", "loop_rot"))),
            ("cond", "secondSyncCond", Some((Part, "part", "Cond"))),
            ("設定", "読込設定値", Some((Part, "part", "設定"))),
            ("aloop", "ELOOP", Some((Typo, "typo", "ELOOP"))),
            (
                "looprotaet",
                "loopRotate",
                Some((Typo, "typo", "loopRotate")),
            ),
            (
                "parseHeader",
                "parseHTTPHeader",
                Some((Typo, "typo", "parseHTTPHeader")),
            ),
            (
                "aloop",
                "dataOctaLoop",
                Some((Substring, "substring", "aLoop")),
            ),
            ("cat", "cot", None),
            ("abcdefg", "abxdexg", None),
            ("4096", "4097", None),
        ];
        for (typed, word, expected) in cases {
            let expected = expected.map(|(tier, kind, shown)| (tier, kind, shown.to_owned()));
            let matcher = WordMatcher::new(typed, Tolerance::Full, false);
            assert_eq!(tier(&matcher, word), expected, "{typed} in {word}");
        }
    }

    #[test]
    fn a_word_that_matches_has_one_of_the_needles() {
        let mut random = fastrand::Rng::with_seed(9);
        for _ in 0..300 {
            let typed: String = (0..random.usize(4..10))
                .map(|_| random.char('a'..='h'))
                .collect();
            let matcher = WordMatcher::new(&typed, Tolerance::Full, false);
            let needles = matcher.needles(MatchTier::LAST).unwrap();
            for _ in 0..50 {
                let mut word = typed.clone().into_bytes();
                for _ in 0..matcher.edits {
                    let at = random.usize(..word.len() - 1);
                    match random.u8(..4) {
                        0 => word.swap(at, at + 1),
                        1 => word[at] = b'x',
                        2 => word.insert(at, b'x'),
                        _ => _ = word.remove(at),
                    }
                }
                let matches = tier(&matcher, word.to_str().unwrap()).is_some();
                let has_needle = needles
                    .iter()
                    .any(|needle| needle.may_be_in(&word, word.len()));
                assert!(has_needle || !matches, "{typed} in {}", word.as_bstr());
            }
        }
    }

    #[test]
    fn matching_case_leaves_no_tolerance_for_another() {
        let matcher = WordMatcher::new("Cond", Tolerance::Full, true);
        let found =
            ["Cond", "newCond", "cond", "COND", "Conn"].map(|word| tier(&matcher, word).is_some());
        assert_eq!(found, [true, true, false, false, false]);
    }

    #[test]
    fn several_words_match_one_identifier_made_of_them() {
        let matcher = WordMatcher::joining(&["loop", "rotate"]);
        let words = [
            "loopRotate",
            "rotate_loop",
            "doLoopRotates",
            "sloopRotate",
            "loop",
        ];
        let found = words.map(|word| tier(&matcher, word).map(|(_, kind, _)| kind));
        assert_eq!(
            found,
            [Some("reworded"), Some("reworded"), Some("part"), None, None]
        );
    }
}
