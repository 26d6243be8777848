//! The signals of a query's terms, with their points and the reasons for them. The same functions
//! give an estimate from postings, and the score from the text.

use super::bm25::{Bm25, rarity};
use crate::index::{OccurrenceKind, PathRole};
use crate::search::hit::Signal;
use crate::search::plan::{
    BestMatch, MatchTier, Matcher, PathMatch, Plan, Term, TermStats, occurrence_points,
};
use crate::syntax::DefinitionKind;

/// Takes signals: a number only sums them, and a list keeps their names.
pub trait Score {
    fn add(&mut self, name: &'static str, points: f32);
}

impl Score for f32 {
    #[inline]
    fn add(&mut self, _: &'static str, points: f32) {
        *self += points;
    }
}

impl Score for Vec<Signal> {
    fn add(&mut self, name: &'static str, points: f32) {
        if points != 0.0 {
            self.push(Signal { name, points });
        }
    }
}

/// Words side by side are worth half a definition.
pub const CLOSENESS: f32 = 14.0;

/// One identifier made of all the words beats the same words side by side, even where one of
/// those is being defined.
const IDENTIFIER: f32 = 16.0;

/// `http client` is asking for `Client` in the package `http`, even more than for `httpClient`.
/// It counts half with the name first, since `read file` is hardly asking for `read`.
const QUALIFIED_NAME: f32 = 18.0;

/// Enough to order files that are otherwise alike, and too little to lift a use over a definition.
const FREQUENCY: f32 = 6.0;
const BM25: Bm25 = Bm25 {
    saturation: 1.2,
    length_share: 0.3,
};
const USUAL_WORDS: f32 = 2000.0;

/// An import says less than any other use, even where it defines a variable.
pub const IMPORT: f32 = -3.5;

/// Lower than any other comment: the same words head every file.
pub const LICENCE: f32 = -15.0;

/// A line that is too long to have been meant for reading.
pub const BLOB: f32 = -10.0;
pub const BLOB_LINE_BYTES: usize = 500;

/// For each earlier result with the same near spelling, so that one common word can't fill the page.
pub const REPEATED_SPELLING: f32 = -4.0;
pub const MAX_REPEATS: u8 = 4;

/// Every file's best passage comes before any file's second.
pub const FURTHER_PASSAGE: f32 = -500.0;

/// A file that is named for a word and never says it is the module of that name. With the points
/// for its stem, that is worth more than a use and less than any definition.
const MODULE: f32 = 5.0;

fn path_match_points(path_match: PathMatch) -> f32 {
    match path_match {
        // Beats any mention of the name in another file.
        PathMatch::File => 50.0,
        PathMatch::Word(PathRole::Stem) => 8.0,
        PathMatch::Word(PathRole::InName) => 3.0,
        PathMatch::Word(PathRole::OwnFolder) => 3.0,
        PathMatch::Word(PathRole::Folder) => 1.0,
    }
}

/// How much each term counts, by how few files hold it. The wanted terms add up to one.
pub struct Weights(pub Vec<f32>);

impl Weights {
    /// `files_with` has a count for each term, out of `files`.
    pub fn new(plan: &Plan, files_with: impl Iterator<Item = usize>, files: usize) -> Weights {
        let weigh = |(id, (term, with)): (usize, (&Term, usize))| match term.matcher {
            _ if !term.is_wanted || plan.joined == Some(id) => 0.0,
            // As rare as can be: it is what the query is about.
            Matcher::Lookup(_) => (files as f32 + 2.0).ln(),
            _ => rarity(with, files),
        };
        let rarities: Vec<f32> = plan
            .terms
            .iter()
            .zip(files_with)
            .enumerate()
            .map(weigh)
            .collect();
        let total = rarities.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        Weights(rarities.iter().map(|rarity| rarity / total).collect())
    }
}

/// The tiers are a hundred points apart, which the other signals seldom bridge.
pub fn tier(tier: MatchTier, score: &mut impl Score) {
    let (name, points) = match tier {
        MatchTier::Whole => ("whole word", 1000.0),
        MatchTier::Start | MatchTier::Part => ("part of a word", 900.0),
        MatchTier::Typo => ("near spelling", 800.0),
        MatchTier::Substring => ("substring", 700.0),
        MatchTier::Folder => ("folder only", 600.0),
    };
    score.add(name, points);
}

/// The signals of separate terms, each with its weight, in a file of so many words.
#[inline]
pub fn terms(terms: impl Iterator<Item = (f32, TermStats)>, words: u32, score: &mut impl Score) {
    let length = words as f32 / USUAL_WORDS;
    let mut spelling = 0.0;
    let mut occurrence = 0.0;
    let mut bm25 = 0.0;
    let mut path = 0.0;
    let mut count = 0;
    let mut in_path = 0;
    let mut best_outside_path = 0.0;
    let mut best_in_stem = 0.0;
    let mut last = 0.0;
    for (weight, mut stats) in terms.filter(|(weight, _)| *weight > 0.0) {
        count += 1;
        // The path alone put the file in its tier, so a looser match in the text earns nothing there.
        if let Some((quality, place)) = stats.path {
            stats
                .text
                .take_if(|seen| seen.quality.tier.ranks_as() > quality.tier.ranks_as());
            let is_module = stats.text.is_none() && place == PathMatch::Word(PathRole::Stem);
            path += weight * MODULE * f32::from(is_module);
        }
        let points = stats
            .text
            .map_or(0.0, |seen| occurrence_points(seen.occurrence));
        occurrence += weight * points;
        last = points;
        if let Some(seen) = stats.text {
            let times = f32::from(seen.count);
            spelling += weight * f32::from(seen.quality.points);
            bm25 += weight * FREQUENCY * BM25.of(times, length);
        }
        match stats.path {
            Some((quality, path_match)) => {
                path += weight * path_match_points(path_match);
                if stats.text.is_none() {
                    spelling += weight * f32::from(quality.points);
                }
                in_path += usize::from(path_match > PathMatch::Word(PathRole::Folder));
                best_in_stem = points.max(best_in_stem);
            }
            None => best_outside_path = points.max(best_outside_path),
        }
    }
    let defined = if in_path == count {
        best_in_stem
    } else {
        best_outside_path
    };
    if count > 1
        && in_path + 1 >= count
        && defined >= occurrence_points(OccurrenceKind::Defined(DefinitionKind::Variable))
    {
        occurrence = defined;
        let share = if last == defined { 1.0 } else { 0.5 };
        score.add("qualified name", share * QUALIFIED_NAME);
    }
    score.add("spelling", spelling);
    score.add("standing", occurrence);
    score.add("rarity", bm25);
    score.add("path", path);
}

/// The most that one term adds to [`terms`] for its weight, in a file that has none of them in its path.
pub fn ceiling(found: BestMatch) -> f32 {
    let frequency = BM25.of(f32::from(found.count), 0.0);
    f32::from(found.quality.points) + occurrence_points(found.occurrence) + FREQUENCY * frequency
}

/// The signals of one identifier that holds all the words.
#[inline]
pub fn joined(stats: TermStats, words: u32, score: &mut impl Score) {
    terms(std::iter::once((1.0, stats)), words, score);
    score.add("one identifier", IDENTIFIER);
}

/// From 1 for words side by side to 0 for those too many lines apart to be read together.
pub fn nearness_of_lines(lines_apart: usize, bytes_apart: usize) -> f32 {
    match (lines_apart, bytes_apart) {
        (0, ..=2) => 1.0,
        (0, ..=200) => 0.75,
        (..=NEAR_LINES, _) => 0.6 / (1.0 + lines_apart as f32 / 4.0),
        _ => 0.0,
    }
}

pub const NEAR_LINES: usize = 12;

/// A word in the path is about as near to a line as one a line away.
pub const NEARNESS_OF_PATH: f32 = 0.5;

#[cfg(test)]
mod tests {
    use super::*;
    use crate::search::hit::MatchKind;
    use crate::search::plan::MatchQuality;

    #[test]
    fn with_no_path_the_terms_stay_below_their_ceilings() {
        let mut random = fastrand::Rng::with_seed(4);
        let function = OccurrenceKind::Defined(DefinitionKind::Function);
        for _ in 0..200 {
            let words = random.u32(..100_000);
            let mut most = 0.0;
            let mut all = Vec::new();
            for _ in 0..random.usize(1..4) {
                let quality = MatchQuality {
                    tier: MatchTier::Whole,
                    kind: MatchKind::Exact,
                    points: random.i8(-20..20),
                };
                let occurrence = [OccurrenceKind::Use, function][random.usize(..2)];
                let found = BestMatch {
                    count: random.u8(1..20),
                    ..BestMatch::once(quality, occurrence)
                };
                let text = random.bool().then_some(found);
                let weight = random.f32();
                most += weight * text.map_or(0.0, ceiling);
                all.push((weight, TermStats { text, path: None }));
            }
            let mut score = 0.0;
            terms(all.into_iter(), words, &mut score);
            assert!(score < most + 0.001, "{score} {most}");
        }
    }
}
