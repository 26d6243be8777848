//! The stems that stand for each word of a question, and where they are in a text.

use foldhash::{HashMap, HashSet};

use crate::query::Question;
use crate::text::{Span, english, for_each_piece, for_each_word, stem_of};

/// From this strength on, a passage has the word. Weaker forms only add to its score.
pub const PRESENT: f32 = 0.5;

const OTHER_SPELLING: f32 = 0.8;
const SYNONYM: f32 = 0.4;

/// `trans` for `transaction`, or `deadcode` for `dead`.
pub const PARTLY: f32 = 0.45;

/// Shorter stems start too many words.
pub const MIN_PARTIAL_BYTES: usize = 4;

#[derive(Clone, Debug)]
pub struct Form {
    pub stem: String,
    pub strength: f32,
}

/// Finds the forms of a question's words in text.
pub struct StemFinder {
    /// The terms that each stem stands for.
    terms: HashMap<String, Vec<usize>>,
    /// Whether some stem starts with these two bytes. It spares stemming most words.
    starts: HashSet<[u8; 2]>,
}

/// The word's own stem comes first.
pub fn forms_of_word(word: &str) -> Vec<Form> {
    let spellings = english::other_spellings(word).map(|other| (other, OTHER_SPELLING));
    let synonyms = english::synonyms(word).map(|other| (other, SYNONYM));
    let mut forms = Vec::new();
    for (word, strength) in [(word, 1.0)].into_iter().chain(spellings).chain(synonyms) {
        add(&mut forms, stem_of(word.as_bytes()), strength);
    }
    let own = forms
        .first()
        .map_or(String::new(), |form| form.stem.clone());
    for start in (MIN_PARTIAL_BYTES..own.len()).filter_map(|end| own.get(..end)) {
        add(&mut forms, Some(start.into()), PARTLY);
    }
    forms
}

/// The forms of each term. Two words of the title also count run together, as `workqueue` is.
pub fn forms(question: &Question) -> Vec<Vec<Form>> {
    let terms = &question.terms;
    let of_term = terms.iter().map(|term| match term.mentions.title > 0.0 {
        true => forms_of_word(&term.word),
        false => vec![Form {
            stem: term.stem.clone(),
            strength: 1.0,
        }],
    });
    let mut all: Vec<_> = of_term.collect();
    for pair in &question.pairs {
        let joined = stem_of(pair.map(|term| &*terms[term].word).concat().as_bytes());
        for &term in pair {
            add(&mut all[term], joined.clone(), 1.0);
        }
    }
    all
}

fn add(forms: &mut Vec<Form>, stem: Option<String>, strength: f32) {
    let stem = stem.filter(|stem| forms.iter().all(|known| known.stem != *stem));
    forms.extend(stem.map(|stem| Form { stem, strength }));
}

impl StemFinder {
    /// `forms` has those of each term.
    pub fn new(forms: &[Vec<Form>]) -> StemFinder {
        let mut terms: HashMap<_, Vec<_>> = HashMap::default();
        for (term, own) in forms.iter().enumerate() {
            for form in own.iter().filter(|form| form.strength >= PRESENT) {
                terms.entry(form.stem.clone()).or_default().push(term);
            }
        }
        let starts = terms
            .keys()
            .filter_map(|stem| stem.as_bytes().first_chunk().copied());
        StemFinder {
            starts: starts.collect(),
            terms,
        }
    }

    /// Each occurrence in a stretch of a text, with its term, word by word.
    pub fn find(&self, text: &[u8], within: Span) -> Vec<(Span, usize)> {
        let mut found = Vec::new();
        let mut known: HashMap<&[u8], Vec<(Span, usize)>> = HashMap::default();
        let stretch = &text[within.clone()];
        for_each_word(stretch, |word| {
            let start = within.start + word.start;
            let word = &stretch[word];
            let inside = known.entry(word).or_insert_with(|| self.find_in_word(word));
            let shifted =
                |(span, term): &(Span, usize)| (start + span.start..start + span.end, *term);
            found.extend(inside.iter().map(shifted));
        });
        found
    }

    fn find_in_word(&self, word: &[u8]) -> Vec<(Span, usize)> {
        let mut found = Vec::new();
        for_each_piece(word, |span, _| {
            let piece = &word[span.clone()];
            let start = [piece[0], piece[1]].map(|byte| byte.to_ascii_lowercase());
            let may_match = self.starts.contains(&start) || !piece.is_ascii();
            let terms = may_match
                .then(|| self.terms.get(&stem_of(piece)?))
                .flatten();
            found.extend(
                terms
                    .into_iter()
                    .flatten()
                    .map(|&term| (span.clone(), term)),
            );
        });
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::query::parse;

    #[test]
    fn a_word_is_found_by_stem_part_and_abbreviation_and_two_run_together() {
        let question = parse("parsing deleted context of a log.").question.unwrap();
        let text = "HeaderParser do_DELETE req_ctx login removeAll";
        let found = StemFinder::new(&forms(&question)).find(text.as_bytes(), 0..text.len());
        let words: Vec<_> = found.into_iter().map(|(span, _)| &text[span]).collect();
        assert_eq!(words, ["Parser", "DELETE", "ctx"]);
        let question = parse("where is the ring buffer").question.unwrap();
        assert_eq!(
            StemFinder::new(&forms(&question))
                .find(b"ringbuffers", 0..11)
                .len(),
            2
        );
    }
}
