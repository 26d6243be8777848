//! What a server is asked for a question in plain English, of whose words a file may lack some.
//! Zoekt's ranking does not know which words are rare, so each is counted first, and the files are
//! then asked for in steps: from those with every word to those with any.

use std::cmp::Reverse;

use super::condition::{Condition, Field};
use super::regex::escape;
use super::translate::searchable;
use crate::query::{Question, QuestionTerm};
use crate::sort::MergeSort;
use crate::text::{english, key};

/// Each costs a request.
const MAX_COUNTED_TERMS: usize = 8;

/// The rarest are kept. A query doubles in length with each.
const MAX_COMBINED_TERMS: usize = 6;

/// Zoekt's index holds runs of three characters, so it finds a shorter one only by a scan.
const MIN_ROOT_CHARS: usize = 3;

/// The least share of the terms' weight that a file has at each step.
const SHARES: [f64; 4] = [1.0, 0.7, 0.4, 0.0];

#[derive(Debug)]
pub struct QuestionPlan {
    terms: Vec<Condition>,
    /// Its phrases and filters.
    required: Condition,
}

impl QuestionPlan {
    pub fn new(question: &Question, required: Condition) -> QuestionPlan {
        let mut terms: Vec<_> = question.terms.iter().collect();
        terms.merge_sort_by_key(|term| Reverse((term.mentions.title > 0.0, term.word.len())));
        let terms = terms.into_iter().map(spellings);
        let terms = terms.filter(|term| *term != Condition::Never);
        QuestionPlan {
            terms: terms.take(MAX_COUNTED_TERMS).collect(),
            required,
        }
    }

    /// For each term, the query for the files that have it.
    pub fn term_queries(&self) -> Vec<String> {
        self.terms
            .iter()
            .filter_map(|term| self.query(term.clone()))
            .collect()
    }

    /// The narrowest first, given how many files each of the `term_queries` finds.
    pub fn steps(&self, file_counts: &[usize]) -> Vec<String> {
        let mut found: Vec<_> = self
            .terms
            .iter()
            .zip(file_counts)
            .filter(|(_, files)| **files > 0)
            .collect();
        found.merge_sort_by_key(|(_, files)| **files);
        let most = found.last().map_or(0, |(_, files)| **files);
        found.truncate(MAX_COMBINED_TERMS);
        // An inverse document frequency, as if the commonest term were in half of all files.
        let weight = |files: usize| (1.0 + 2.0 * most as f64 / files as f64).ln();
        let terms: Vec<_> = found
            .into_iter()
            .map(|(term, files)| (term, weight(*files)))
            .collect();
        let total: f64 = terms.iter().map(|(_, weight)| weight).sum();
        // Every weight is above 1, so a little slack only absorbs rounding.
        let needed = |share: &f64| (share * total - 0.01).max(0.01);
        let conditions = SHARES.iter().map(|share| weighing(&terms, needed(share)));
        let mut steps: Vec<_> = conditions
            .filter_map(|condition| self.query(condition))
            .collect();
        steps.dedup();
        steps
    }

    fn query(&self, terms: Condition) -> Option<String> {
        searchable(Condition::all([terms, self.required.clone()])).query(false)
    }
}

/// Matches a term by its root, or by that of an abbreviation.
fn spellings(term: &QuestionTerm) -> Condition {
    let others = english::other_spellings(&term.word).map(english::root);
    let mut roots = vec![english::root(&term.word)];
    roots.extend(others);
    // A term has lost its underscores and accents.
    if term.word == String::from_utf8_lossy(&key(term.typed.as_bytes())) {
        roots.push(term.typed.to_lowercase());
    }
    roots.retain(|root| root.chars().count() >= MIN_ROOT_CHARS);
    roots.merge_sort_by_key(String::len);
    let is_needed =
        |(at, root): &(usize, &String)| !roots[..*at].iter().any(|other| root.contains(other));
    let needed = roots.iter().enumerate().filter(is_needed);
    Field::ContentOrPath.matches_any(needed.map(|(_, root)| escape(root)))
}

/// Holds for the files whose terms weigh at least `needed` together. It is a flat list, since Zoekt
/// takes seconds over the same condition when it is deeply nested.
fn weighing(terms: &[(&Condition, f64)], needed: f64) -> Condition {
    Condition::any(combinations(terms, needed).into_iter().map(Condition::all))
}

/// The smallest sets of terms that weigh enough. The terms are the heaviest first.
fn combinations(terms: &[(&Condition, f64)], needed: f64) -> Vec<Vec<Condition>> {
    match terms {
        _ if needed <= 0.0 => vec![Vec::new()],
        [] => Vec::new(),
        [(first, weight), rest @ ..] => {
            let mut sets = combinations(rest, needed - weight);
            sets.iter_mut()
                .for_each(|set| set.insert(0, (*first).clone()));
            sets.extend(combinations(rest, needed));
            sets
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::query::parse;
    use crate::remote::Plan;

    #[test]
    fn rarer_combinations_are_asked_for_first() {
        let plan = Plan::of(&parse("where are zebras painting fences with xyzzy?")).unwrap();
        let question = plan.question.unwrap();
        let counts = question.term_queries().into_iter().map(|query| {
            let known = [("zebra", 2), ("paint", 90), ("fenc", 100)];
            let found = known.iter().find(|(root, _)| query.contains(root));
            found.map_or(0, |(_, files)| *files)
        });
        let words = |step: &String| {
            let (terms, _) = step.split_once(" -file:").unwrap();
            terms
                .replace("case:no ( ", "")
                .replace("regex:", "")
                .replace('"', "")
        };
        let counts: Vec<_> = counts.collect();
        let steps: Vec<_> = question.steps(&counts).iter().map(words).collect();
        assert_eq!(
            steps,
            [
                "( zebra paint fenc )",
                "( ( zebra paint ) or ( zebra fenc ) )",
                "zebra",
                "( zebra or paint or fenc )",
            ]
        );
    }
}
