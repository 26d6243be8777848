//! The files whose passages are worth scoring for a question.

use rayon::prelude::*;

use super::top_k::{take_best, take_best_unsorted};
use crate::corpus::{Corpus, FileRef};
use crate::search::context::Interrupt;
use crate::search::plan::stem::PRESENT;
use crate::search::score::question::{Estimator, Forms, Frequency, QuestionScorer};
use crate::text::Cancel;

/// So many, the best by their estimates.
pub const COUNT: usize = 400;

/// If the rarer words lead to so many, files that have only the commonest are left out.
const ENOUGH: usize = 50;

/// About how many passages of a file have a word that one has.
const PASSAGES_TOGETHER: usize = 6;

/// A word in more passages has too small a share for its weak forms to decide which files are chosen.
const COMMON_PASSAGES: usize = 20_000;

/// A word in more says too little to choose files by, beside a rarer one. `struct` and `return` are such.
const UBIQUITOUS_PASSAGES: usize = 100_000;

/// Where all are such, those that are so many times as common as the rarest say too little.
const TIMES_THE_RAREST: usize = 2;

/// Fewer are not worth waking a thread for.
const PRIORS_AT_A_TIME: usize = 1024;

pub struct Choice {
    pub files: Vec<FileRef>,
    /// Whether others have some word of the question too.
    pub is_cut: bool,
    /// For each term.
    pub frequencies: Vec<Frequency>,
}

/// From the lengths of a term's postings, which count dead files too.
pub fn guess_frequency(by_segment: &[Vec<Forms>], term: usize) -> Frequency {
    let forms = by_segment.iter().flat_map(|terms| &terms[term]);
    let own = forms.clone().filter(|(_, strength)| *strength >= PRESENT);
    let passages: usize = own.map(|(stem, _)| stem.approximate_len()).sum();
    Frequency {
        files: passages / PASSAGES_TOGETHER,
        passages,
        is_known: forms.count() > 0,
    }
}

/// The scorer is one made with the `guessed` frequencies.
pub fn choose(
    corpus: &Corpus,
    scorer: &QuestionScorer,
    guessed: &[Frequency],
    by_segment: &[Vec<Forms>],
    cancel: &Cancel,
) -> Result<Choice, Interrupt> {
    let rarest_above = |least: usize| {
        let counts = guessed.iter().map(|frequency| frequency.passages);
        counts.filter(|&count| count > least).min()
    };
    let mut max_passages = match rarest_above(0) {
        Some(rarest) if rarest > UBIQUITOUS_PASSAGES => TIMES_THE_RAREST * rarest,
        _ => UBIQUITOUS_PASSAGES,
    };
    loop {
        let choice = choose_by(corpus, scorer, guessed, by_segment, max_passages, cancel)?;
        // The rarer words may be in few files, or in none that the filters and the roots leave.
        match rarest_above(max_passages).filter(|_| choice.files.len() < ENOUGH) {
            Some(next) => max_passages = TIMES_THE_RAREST * next,
            None => return Ok(choice),
        }
    }
}

/// By the words that are in at most `max_passages`.
fn choose_by(
    corpus: &Corpus,
    scorer: &QuestionScorer,
    guessed: &[Frequency],
    by_segment: &[Vec<Forms>],
    max_passages: usize,
    cancel: &Cancel,
) -> Result<Choice, Interrupt> {
    let estimator = Estimator::new(scorer);
    let is_passed_over = |frequency: &Frequency| frequency.passages > max_passages;
    let segments = by_segment.par_iter().enumerate().with_max_len(1);
    let estimates = segments.map(|(segment, terms)| {
        cancel.check()?;
        let telling = terms.iter().zip(guessed).map(|(forms, frequency)| {
            let least = match frequency.passages {
                _ if is_passed_over(frequency) => f32::MAX,
                ..=COMMON_PASSAGES => 0.0,
                _ => PRESENT,
            };
            &forms[..forms.partition_point(|(_, strength)| *strength >= least)]
        });
        Ok(estimator.of_segment(segment, &telling.collect::<Vec<_>>())?)
    });
    let mut files = Vec::new();
    let uncounted = |guess: &Frequency| {
        if is_passed_over(guess) {
            *guess
        } else {
            Frequency::default()
        }
    };
    let mut frequencies: Vec<_> = guessed.iter().map(uncounted).collect();
    for estimates in estimates.collect::<Result<Vec<_>, Interrupt>>()? {
        files.extend(estimates.files);
        for (total, frequency) in frequencies.iter_mut().zip(estimates.frequencies) {
            *total += frequency;
        }
    }
    // One more than are wanted tells whether any are left out.
    let best = best_with_priors(corpus, scorer, files, COUNT + 1);
    Ok(Choice {
        is_cut: best.len() > COUNT || guessed.iter().any(is_passed_over),
        files: best.into_iter().take(COUNT).map(|(_, file)| file).collect(),
        frequencies,
    })
}

/// Priors are dear, so they are added only to the files that could then be among the best.
fn best_with_priors(
    corpus: &Corpus,
    scorer: &QuestionScorer,
    mut rest: Vec<(f32, FileRef)>,
    count: usize,
) -> Vec<(f32, FileRef)> {
    let with_prior = |(score, file): (f32, FileRef)| Some((score + scorer.prior(file)?, file));
    let likeliest = take_best_unsorted(corpus, &mut rest, 2 * count);
    let mut likeliest: Vec<_> = likeliest.into_iter().filter_map(with_prior).collect();
    let mut best = take_best(corpus, &mut likeliest, count);
    let least = best.get(count - 1).map_or(f32::MIN, |(score, _)| *score);
    let ceiling = scorer.prior_ceiling();
    best.par_extend(
        rest.into_par_iter()
            .with_min_len(PRIORS_AT_A_TIME)
            .filter(|&(score, file)| score + ceiling(file) >= least)
            .filter_map(with_prior)
            .filter(|&(score, _)| score >= least),
    );
    take_best(corpus, &mut best, count)
}
