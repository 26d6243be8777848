//! How well a file as a whole answers a question.

use super::{NameFit, WeightedTerm, bm25};
use crate::corpus::{File, stands_for_folder};
use crate::resolve::platform;
use crate::search::score::Score;
use crate::walk::{file_name, parent};

/// How often the file has the words, and whether it has them at all.
const FREQUENCY: f32 = 12.0;
const COVERAGE: f32 = 10.0;

/// The words in the names that it defines, and an identifier of the question that is one of those.
const DEFINED_WORDS: f32 = 8.0;
const DEFINED_NAME: f32 = 31.0;

/// People name files and folders for what they do, so these count most.
const PATH: f32 = 24.0;
const FOLDERS: f32 = 55.0;

/// For a name with nothing in it but words of the question. Half of it is worth a quarter.
const FILE_NAME: f32 = 10.5;

/// A file for another system or processor mostly has a twin for this one.
const OTHER_PLATFORM: f32 = -14.0;

/// For each factor of e in the number of files that import it.
const USAGE: f32 = 0.6;

/// What the postings say of one word of a question in one file. Counts are by strength.
#[derive(Clone, Copy, Default)]
pub struct StemStats {
    pub count: f32,
    /// How many names of functions, types and macros have it.
    pub in_definitions: f32,
    pub in_path: f32,
    pub is_present: bool,
    /// Whether such a name is just this word.
    pub is_defined: bool,
}

pub struct FileScorer<'a> {
    pub terms: &'a [WeightedTerm<'a>],
    /// The length in words of the corpus's usual file.
    pub usual_words: f32,
}

impl FileScorer<'_> {
    /// One word's part of the score, with a guess at that of the path. Cheap enough for every file.
    #[inline]
    pub fn estimate(&self, term: &WeightedTerm, stats: &StemStats, words: u32) -> f32 {
        let mut estimate = term.weights.rarity * stats.in_path * (PATH + FOLDERS / 2.0);
        for (_, points) in self.of_text(term, stats, words) {
            estimate += points;
        }
        estimate
    }

    /// `stats` has one for each term, and `importers` is how many files import this one.
    pub fn weigh(
        &self,
        file: &File,
        stats: &[StemStats],
        importers: usize,
        score: &mut impl Score,
    ) {
        let each = self.terms.iter().zip(stats);
        let of_text = each.map(|(term, stats)| self.of_text(term, stats, file.words));
        let totals = of_text.reduce(|a, b| std::array::from_fn(|at| (a[at].0, a[at].1 + b[at].1)));
        for (name, points) in totals.into_iter().flatten() {
            score.add(name, points);
        }
        let (name, folders) = module_name(file.path);
        let fit = |name| NameFit::of(name, self.terms);
        score.add("path", PATH * fit(file.path).of_question.subject);
        score.add("folders", FOLDERS * fit(folders).of_question.rarity);
        score.add("file name", FILE_NAME * fit(name).of_name.powi(2));
        score.add(
            "other platform",
            OTHER_PLATFORM * f32::from(platform::is_foreign(file.path) && !self.names_platform()),
        );
        score.add("usage", USAGE * (importers as f32).ln_1p());
    }

    fn names_platform(&self) -> bool {
        self.terms
            .iter()
            .any(|term| platform::is_ours(term.matcher.word()).is_some())
    }

    #[inline]
    fn of_text(
        &self,
        term: &WeightedTerm,
        stats: &StemStats,
        words: u32,
    ) -> [(&'static str, f32); 4] {
        let names = stats.in_definitions;
        [
            (
                "rarity",
                FREQUENCY * bm25(stats.count, words as f32 / self.usual_words),
            ),
            ("words in the file", COVERAGE * f32::from(stats.is_present)),
            ("words in its names", DEFINED_WORDS * names / (names + 1.0)),
            (
                "defines the name",
                DEFINED_NAME * f32::from(term.is_name && stats.is_defined),
            ),
        ]
        .map(|(name, points)| (name, term.weights.rarity * points))
    }
}

/// A file's name without its extension, and the folders above. An `index.js` has its folder's name.
fn module_name(path: &[u8]) -> (&[u8], &[u8]) {
    let (name, folder) = (file_name(path), parent(path));
    match &name[..memchr::memrchr(b'.', name).unwrap_or(name.len())] {
        stem if stands_for_folder(stem) && !folder.is_empty() => {
            (file_name(folder), parent(folder))
        }
        stem => (stem, folder),
    }
}
