//! Every ranking signal, with its points and the reason for them. Both stages score with these:
//! the first from postings, the second from the text.

use super::file::File;
use super::fit::{Level, Naming, Presence};
use super::plan::{Matcher, Plan, Term};
use super::{Place, Signal};
use crate::index::{PathRole, Standing};
use crate::syntax::DefinitionKind;
use crate::walk::{Traits, parent};

/// Takes signals: a number only sums them, and a list keeps their names.
pub trait Tally {
    fn add(&mut self, name: &'static str, points: f32);
}

impl Tally for f32 {
    #[inline]
    fn add(&mut self, _: &'static str, points: f32) {
        *self += points;
    }
}

impl Tally for Vec<Signal> {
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
const BM25: f32 = 6.0;
const BM25_SATURATION: f32 = 1.2;
const BM25_LENGTH_SHARE: f32 = 0.3;
const USUAL_WORDS: f32 = 2000.0;

/// A definition in a test still beats a use in the source, but not a lesser kind of definition.
const TRAITS: [(&str, Traits, f32); 4] = [
    ("test", Traits::TEST, -14.0),
    ("vendored", Traits::VENDORED, -8.0),
    ("generated", Traits::GENERATED, -12.0),
    // Tools often have a stand-in for what the product defines.
    ("tool or example", Traits::AUXILIARY, -5.0),
];

const PROSE: f32 = -5.0;

/// Only settles ties: what lies near the top of a tree tends to matter more.
const PER_FOLDER: f32 = -0.3;

/// Nobody writes a longer file by hand. Each doubling costs the same again.
const HAND_WRITTEN_WORDS: u32 = 60_000;
const PER_DOUBLING: f32 = -4.0;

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

/// How a match compares with others of its level.
pub mod spelling {
    /// Another style loses to the typed one, unless it is the definition and that is a use.
    pub const RESTYLED: i8 = -6;
    pub const REORDERED: i8 = -8;
    pub const AT_START: i8 = 2;
    /// `cond` is more likely to mean `whileCond` than `second` or `conduit`.
    pub const WHOLE_PARTS: i8 = 4;
    /// A name with parts left out is further off than one with a slip.
    pub const EXTRA_PARTS: i8 = -14;
    /// The definition that a qualified name stands for comes before one that spells it out.
    pub const QUALIFIED: i8 = 8;

    /// Lower case may be laziness; capitals and several parts were typed on purpose.
    pub fn same_case(typed: &[u8], parts: usize) -> i8 {
        match (parts > 1, typed.iter().any(u8::is_ascii_uppercase)) {
            (true, _) => 12,
            (false, true) => 6,
            (false, false) => 2,
        }
    }

    /// The less of a word is left to type, the likelier it is the one.
    pub fn share(typed: usize, whole: usize) -> i8 {
        (12 * typed / whole.max(1)) as i8
    }

    pub fn among_other_parts(typed: usize, whole: usize) -> i8 {
        2 * share(typed, whole) - 36
    }

    /// A second edit outweighs a definition. A slip leaves the case of the other letters alone.
    pub fn edited(edits: u32, word: &[u8], typed: &[u8]) -> i8 {
        let keeps_case = crate::text::edits_between(word, typed, edits).is_some();
        let case_points = same_case(typed, 1 + usize::from(typed.contains(&b'_')));
        i8::from(keeps_case) * case_points.min(6) - 26 * i8::from(edits > 1)
    }
}

/// Whoever types a name most likely wants its definition, and the bigger the thing the likelier.
#[inline]
pub fn standing_points(standing: Standing) -> f32 {
    match standing {
        Standing::Defined(DefinitionKind::Type) => 30.0,
        Standing::Defined(DefinitionKind::Function) => 28.0,
        Standing::Defined(DefinitionKind::Macro) => 24.0,
        Standing::Defined(DefinitionKind::Constant) => 23.0,
        Standing::Defined(DefinitionKind::Variable) => 19.0,
        Standing::Defined(DefinitionKind::Declaration) => 15.0,
        Standing::Defined(DefinitionKind::Member) => 11.0,
        Standing::Use => 4.0,
        Standing::String => 2.0,
        Standing::Comment => 0.0,
    }
}

fn naming_points(naming: Naming) -> f32 {
    match naming {
        // Beats any mention of the name in another file.
        Naming::File => 50.0,
        Naming::Word(PathRole::Stem) => 8.0,
        Naming::Word(PathRole::InName) => 3.0,
        Naming::Word(PathRole::OwnFolder) => 3.0,
        Naming::Word(PathRole::Folder) => 1.0,
    }
}

/// How much each term counts, by how few files hold it. The wanted terms add up to one.
pub struct Weights(pub Vec<f32>);

impl Weights {
    /// `files_with` has a count for each term, out of `files`.
    pub fn new(plan: &Plan, files_with: impl Iterator<Item = usize>, files: usize) -> Weights {
        let rarity = |(id, (term, with)): (usize, (&Term, usize))| match term.matcher {
            _ if !term.is_wanted || plan.joined == Some(id) => 0.0,
            // As rare as can be: it is what the query is about.
            Matcher::Lookup(_) => (files as f32 + 2.0).ln(),
            _ => (1.0 + (files.saturating_sub(with) as f32 + 0.5) / (with as f32 + 0.5)).ln(),
        };
        let rarities: Vec<f32> = plan
            .terms
            .iter()
            .zip(files_with)
            .enumerate()
            .map(rarity)
            .collect();
        let total = rarities.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        Weights(rarities.iter().map(|rarity| rarity / total).collect())
    }
}

/// The levels are a hundred points apart, which the other signals seldom bridge.
pub fn level(level: Level, tally: &mut impl Tally) {
    let (name, points) = match level {
        Level::Whole => ("whole word", 1000.0),
        Level::Start | Level::Part => ("part of a word", 900.0),
        Level::Typo => ("near spelling", 800.0),
        Level::Substring => ("substring", 700.0),
        Level::Folder => ("folder only", 600.0),
    };
    tally.add(name, points);
}

/// The signals of separate terms, each with its weight.
#[inline]
pub fn terms(terms: impl Iterator<Item = (f32, Presence)>, file: &File, tally: &mut impl Tally) {
    let length = 1.0 - BM25_LENGTH_SHARE + BM25_LENGTH_SHARE * file.words as f32 / USUAL_WORDS;
    let (mut spelling, mut standing, mut bm25, mut path) = (0.0, 0.0, 0.0, 0.0);
    let (mut count, mut in_path, mut best_outside_path, mut best_in_stem) = (0, 0, 0.0, 0.0);
    let mut last = 0.0;
    for (weight, presence) in terms.filter(|(weight, _)| *weight > 0.0) {
        count += 1;
        let points = presence
            .text
            .map_or(0.0, |seen| standing_points(seen.standing));
        standing += weight * points;
        last = points;
        if let Some(seen) = presence.text {
            let times = f32::from(seen.count);
            spelling += weight * f32::from(seen.fit.points);
            bm25 += weight * BM25 * times / (times + BM25_SATURATION * length);
        }
        match presence.path {
            Some((fit, naming)) => {
                path += weight * naming_points(naming);
                if presence.text.is_none() {
                    spelling += weight * f32::from(fit.points);
                }
                in_path += usize::from(naming > Naming::Word(PathRole::Folder));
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
        && defined >= standing_points(Standing::Defined(DefinitionKind::Variable))
    {
        standing = defined;
        let share = if last == defined { 1.0 } else { 0.5 };
        tally.add("qualified name", share * QUALIFIED_NAME);
    }
    tally.add("spelling", spelling);
    tally.add("standing", standing);
    tally.add("rarity", bm25);
    tally.add("path", path);
}

/// The signals of one identifier that holds all the words.
#[inline]
pub fn joined(presence: Presence, file: &File, tally: &mut impl Tally) {
    terms(std::iter::once((1.0, presence)), file, tally);
    tally.add("one identifier", IDENTIFIER);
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

/// The signals of the file as a whole.
#[inline]
pub fn file(file: &File, plan: &Plan, tally: &mut impl Tally) {
    let unwelcome = file.traits.without(plan.welcome);
    for (name, traits, points) in TRAITS {
        if unwelcome.has(traits) {
            tally.add(name, points);
        }
    }
    if file.language.is_prose_or_data() {
        tally.add("prose or data", PROSE);
    }
    tally.add("size", size(file));
    tally.add("depth", PER_FOLDER * f32::from(file.depth));
    if let Some(near) = &plan.near {
        tally.add("nearness", nearness_of_files(file, near));
    }
}

#[inline]
pub fn size(file: &File) -> f32 {
    match file.words {
        ..=HAND_WRITTEN_WORDS => 0.0,
        words => PER_DOUBLING * (words as f32 / HAND_WRITTEN_WORDS as f32).log2(),
    }
}

/// After a jump: the same file, package, repository. Each step outweighs all the other signals.
fn nearness_of_files(file: &File, near: &Place) -> f32 {
    let from = near.relative.as_os_str().as_encoded_bytes();
    let folders = |path| <[u8]>::split(parent(path), |&byte| byte == b'/');
    match () {
        _ if file.origin.name != near.repo => 0.0,
        _ if file.path == from => 150.0,
        _ if parent(file.path) == parent(from) => 100.0,
        _ => {
            let shared = folders(file.path)
                .zip(folders(from))
                .take_while(|(a, b)| a == b);
            50.0 + 2.0 * shared.take(5).count() as f32
        }
    }
}
