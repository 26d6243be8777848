//! Decides how strongly a word of the text stands for a word of a question: by stem, by part, by
//! abbreviation or by synonym.

use bstr::ByteSlice;
use foldhash::HashMap;
use memchr::memmem::Finder;

use crate::index::TermQuery;
use crate::text::{Span, english, fold_into, is_part_edge, key, unfold};

/// From this strength on, a file has the word. Weaker matches only add to its score.
pub const PRESENT: f32 = 0.5;

/// `parser` for `parsing`.
const DOER: f32 = 0.85;
const OTHER_SPELLING: f32 = 0.8;
const SYNONYM: f32 = 0.4;

/// `deadcode` for `dead` or for `code`. Shorter words stand within too many others.
const COMPOUND: f32 = 0.5;
const MIN_COMPOUND_BYTES: usize = 4;

/// In a name, where words are often cut short or run together.
const SHORTENED: f32 = 0.7;

pub struct StemMatcher {
    pub forms: Vec<WordForm>,
}

/// The word itself, or another that stands for it.
pub struct WordForm {
    word: String,
    stem: String,
    /// What the key of every match holds.
    pub root: [Vec<u8>; 1],
    finder: Finder<'static>,
    strength: f32,
}

/// Finds one form in word after word. Their parts repeat, so each is stemmed only once.
pub struct FormFinder<'a> {
    form: &'a WordForm,
    part: Vec<u8>,
    likenesses: HashMap<Vec<u8>, Option<f32>>,
}

impl StemMatcher {
    pub fn new(word: &str) -> StemMatcher {
        let mut forms = vec![WordForm::new(word, 1.0)];
        let spellings = english::other_spellings(word).map(|other| (other, OTHER_SPELLING));
        for (other, strength) in spellings.chain(english::synonyms(word).map(|it| (it, SYNONYM))) {
            let form = WordForm::new(other, strength);
            if forms.iter().all(|known| known.stem != form.stem) {
                forms.push(form);
            }
        }
        StemMatcher { forms }
    }

    pub fn word(&self) -> &str {
        &self.forms[0].word
    }

    /// The best match in a word, from 0 to 1, with the stretch that matched. `key` is the word's.
    pub fn find(&self, word: &[u8], key: &[u8]) -> Option<(f32, Span)> {
        let all = self
            .forms
            .iter()
            .filter_map(|form| form.finder().find(word, key));
        all.reduce(|best, next| if next.0 > best.0 { next } else { best })
    }

    /// The same for the name of a file or a definition.
    pub fn find_in_name(&self, name: &[u8], name_key: &[u8]) -> Option<(f32, Span)> {
        let found = self.find(name, name_key);
        let (own, root) = (self.word().as_bytes(), &self.forms[0].root[0]);
        let start = &root[..root.len().min(MIN_COMPOUND_BYTES)];
        if found
            .as_ref()
            .is_some_and(|(strength, _)| *strength >= SHORTENED)
            || !name_key.contains_str(start)
        {
            return found;
        }
        let shortened = crate::text::parts(name).find_map(|part| {
            let key = key(&name[part.clone()]);
            if key.len() >= MIN_COMPOUND_BYTES && own.starts_with(&key) {
                return Some(part);
            }
            let at = key
                .find(root)
                .filter(|&at| root.len() >= MIN_COMPOUND_BYTES - usize::from(at == 0))?;
            Some(part.start + at..part.end.min(part.start + at + own.len()))
        });
        shortened.map(|span| (SHORTENED, span)).or(found)
    }
}

impl WordForm {
    fn new(word: &str, strength: f32) -> WordForm {
        let (stem, root) = (english::stem(word), english::root(word));
        WordForm {
            finder: Finder::new(&root).into_owned(),
            root: [root.into()],
            word: word.into(),
            stem,
            strength,
        }
    }

    /// What finds its matches in a vocabulary. Looking inside every word is dear, so only the
    /// question's own word gets that; a file with `req_ctx` mostly has `ctx` too. A large file may
    /// have a million words that start with it, so there it must stand alone.
    pub fn term_query(&self, in_large_files: bool) -> TermQuery<'_> {
        match (self.strength == 1.0, self.root[0].len()) {
            _ if in_large_files => TermQuery::Key(self.word.as_bytes()),
            (true, 3..) => TermQuery::Containing(&self.root),
            _ => TermQuery::Prefix(&self.root[0]),
        }
    }

    pub fn finder(&self) -> FormFinder<'_> {
        FormFinder {
            form: self,
            part: Vec::new(),
            likenesses: HashMap::default(),
        }
    }

    fn likeness(&self, text: &str) -> Option<f32> {
        /// No ending that the stemmer takes off is longer.
        const MAX_ENDING_BYTES: usize = 9;
        if text.strip_suffix('s') == Some(&self.word) {
            return Some(1.0);
        }
        let stem =
            (text.len() <= self.root[0].len() + MAX_ENDING_BYTES).then(|| english::stem(text))?;
        let is_doer = || english::without_agent(&stem) == english::without_agent(&self.stem);
        (stem == self.stem)
            .then_some(1.0)
            .or_else(|| is_doer().then_some(DOER))
    }
}

impl FormFinder<'_> {
    /// `key` is that of `word`.
    pub fn find(&mut self, word: &[u8], key: &[u8]) -> Option<(f32, Span)> {
        // A blob may hold it thousands of times.
        let places = self.form.finder.find_iter(key).take(4);
        let all = places.filter_map(|at| self.at_place(word, at));
        all.reduce(|best, next| if next.0 > best.0 { next } else { best })
    }

    fn at_place(&mut self, word: &[u8], in_key: usize) -> Option<(f32, Span)> {
        let form = self.form;
        let found = unfold(word, in_key..in_key + form.root[0].len());
        let starts_part = is_part_edge(word, found.start);
        let may_be_compound = form.word.len() >= MIN_COMPOUND_BYTES && form.strength == 1.0;
        if !starts_part && !may_be_compound {
            return None;
        }
        // The part goes on to its end, or the word is several parts, as `websocket` may be.
        let mut ends = (found.end..=word.len())
            .filter(|&end| word.get(end).is_none_or(|byte| byte & 0xc0 != 0x80));
        let span = found.start..ends.find(|&end| is_part_edge(word, end))?;
        self.part.clear();
        fold_into(&word[span.clone()], &mut self.part);
        let strength = match self.likeness() {
            Some(strength) if starts_part => strength,
            _ if !may_be_compound => return None,
            Some(_) => COMPOUND * f32::from(span.start >= 3),
            None => {
                COMPOUND * f32::from(starts_part && self.part.starts_with(form.word.as_bytes()))
            }
        };
        (strength > 0.0).then_some((strength * form.strength, span))
    }

    fn likeness(&mut self) -> Option<f32> {
        if self.part == self.form.word.as_bytes() {
            return Some(1.0);
        }
        self.likenesses.get(&self.part).copied().unwrap_or_else(|| {
            let likeness = self.form.likeness(&self.part.to_str_lossy());
            self.likenesses.insert(self.part.clone(), likeness);
            likeness
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_matches_by_stem_part_abbreviation_and_synonym() {
        for (asked, word, expected) in [
            ("deleted", "deleteImages", Some((1.0, "delete"))),
            ("copies", "do_COPY", Some((1.0, "COPY"))),
            ("parsing", "HeaderParser", Some((DOER, "Parser"))),
            ("websocket", "newWebSocketConn", Some((1.0, "WebSocket"))),
            ("context", "req_ctx", Some((OTHER_SPELLING, "ctx"))),
            ("deleted", "removeAll", Some((SYNONYM, "remove"))),
            ("code", "deadcode", Some((COMPOUND, "code"))),
            ("port", "import", None),
            ("log", "login", None),
        ] {
            let found = StemMatcher::new(asked).find(word.as_bytes(), &key(word.as_bytes()));
            assert_eq!(
                found.map(|(strength, span)| (strength, &word[span])),
                expected,
                "{asked}"
            );
        }
    }
}
