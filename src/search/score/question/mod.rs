//! The signals for a question. A file is weighed from its postings and path alone, and the best
//! files' passages from their text. Most signals are a share of the question, times their points.
//! The points were fitted to questions with known answers; docs/accuracy.md tells how.

mod file;
mod passage;

pub use file::{FileScorer, StemStats};
pub use passage::PassageScorer;

use crate::search::plan::StemMatcher;
use crate::text::key;

/// One word of the question, as scoring sees it.
pub struct WeightedTerm<'a> {
    pub matcher: &'a StemMatcher,
    pub weights: TermWeights,
    /// Whether it was written as an identifier.
    pub is_name: bool,
}

/// Three ways to share a question among its words. Each adds up to one.
#[derive(Clone, Copy, Default)]
pub struct TermWeights {
    /// By how few files have the word, which is what tells files apart.
    rarity: f32,
    /// The same with the first words counting most, since those tend to name the subject.
    subject: f32,
    /// Within a file, a common word picks out a passage as well as a rare one.
    even: f32,
}

impl TermWeights {
    /// `frequencies` has, for each word, how many of the `files` have it. A word that no file has in
    /// any form is `None`, and weighs nothing.
    pub fn of(frequencies: &[Option<usize>], files: usize) -> Vec<TermWeights> {
        let weigh = |(position, frequency): (usize, &Option<usize>)| {
            frequency.map_or(TermWeights::default(), |frequency| {
                let rarity = super::signals::rarity(frequency, files);
                TermWeights {
                    rarity,
                    subject: rarity / (1 + position) as f32,
                    even: 1.0,
                }
            })
        };
        let mut all = Vec::from_iter(frequencies.iter().enumerate().map(weigh));
        let fields: [fn(&mut TermWeights) -> &mut f32; 3] =
            [|it| &mut it.rarity, |it| &mut it.subject, |it| &mut it.even];
        for field in fields {
            let total = all
                .iter_mut()
                .map(|it| *field(it))
                .sum::<f32>()
                .max(f32::MIN_POSITIVE);
            all.iter_mut().for_each(|it| *field(it) /= total);
        }
        all
    }
}

/// For each earlier passage of the same file. In a small tree, the next file is likelier to add
/// something; in a huge one, the best file's second passage beats the tenth file's best.
pub fn further_passage(files: usize) -> f32 {
    -(38.0 - 4.0 * (files as f32).ln()).max(4.0)
}

/// How a name fits the question.
#[derive(Default)]
struct NameFit {
    /// The share of the question that is in the name.
    of_question: TermWeights,
    /// The share of the name's letters that are in the question.
    of_name: f32,
}

impl NameFit {
    fn of(name: &[u8], terms: &[WeightedTerm]) -> NameFit {
        let (mut fit, mut covered) = (NameFit::default(), vec![0.0f32; name.len()]);
        let key = key(name);
        for WeightedTerm {
            matcher, weights, ..
        } in terms
        {
            if let Some((strength, span)) = matcher.find_in_name(name, &key) {
                fit.of_question.rarity += strength * weights.rarity;
                fit.of_question.subject += strength * weights.subject;
                fit.of_question.even += strength * weights.even;
                covered[span]
                    .iter_mut()
                    .for_each(|byte| *byte = strength.max(*byte));
            }
        }
        let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || !byte.is_ascii();
        let letters = name.iter().zip(covered).filter(|(byte, _)| is_letter(byte));
        let sum: f32 = letters.clone().map(|(_, strength)| strength).sum();
        fit.of_name = sum / letters.count().max(1) as f32;
        fit
    }
}

/// BM25's worth of a word that occurs `count` times in a text of this length, from 0 to 1.
#[inline]
fn bm25(count: f32, relative_length: f32) -> f32 {
    const SATURATION: f32 = 1.3;
    const LENGTH_SHARE: f32 = 0.45;
    count / (count + SATURATION * (1.0 - LENGTH_SHARE + LENGTH_SHARE * relative_length))
}
