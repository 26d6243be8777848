//! Reads three or more plain words as a question, in which no word is required.

use super::{Expr, Form, Query, Role, Term};
use crate::text::{english, for_each_word, key, parts};

const MIN_WORDS: usize = 3;

/// Later ones are left out. Each costs a pass over the vocabulary.
const MAX_TERMS: usize = 24;

/// A longer one is data, not a word.
const MAX_TERM_BYTES: usize = 64;

/// A sentence may name an operator, but code has one at least this often.
const CHUNKS_PER_SYMBOL: usize = 6;

/// With these a text asks something, rather than being something that a program printed.
const OPENINGS: [&str; 6] = ["how", "where", "what", "which", "why", "who"];

#[derive(Debug, Default)]
pub struct Question {
    /// In the order of the text, each once, and without stop words.
    pub terms: Vec<QuestionTerm>,
    /// The phrases and filters, which a file must still satisfy.
    pub required: Vec<Expr>,
    /// Its words as typed, with single spaces.
    pub text: String,
    /// Whether it has the punctuation of code, which is likelier to be meant as it stands.
    pub is_code: bool,
    pub is_interrogative: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct QuestionTerm {
    /// As a key: in lower case, without accents or underscores.
    pub word: String,
    /// The word of the question that it is, or is a part of.
    pub typed: String,
    /// Whether it is written as an identifier is, as `readFile`, `Server.Serve` and `open()` are.
    pub is_name: bool,
    /// Whether the text ends with it, so that it may be half typed.
    pub is_last: bool,
}

impl Question {
    pub(super) fn of(query: &Query) -> Option<Question> {
        Question::with_at_least(MIN_WORDS, query)
    }

    /// The start of a question: whole words that are too few yet to be one.
    pub fn unfinished(query: &Query) -> Option<Question> {
        let may_go_on = query.question.is_none() && query.text.ends_with(' ');
        Question::with_at_least(1, query).filter(|_| may_go_on && !query.searches_history())
    }

    fn with_at_least(words: usize, query: &Query) -> Option<Question> {
        let settings = &query.settings;
        if settings.matches_case || !settings.zones.is_empty() || settings.lookup.is_some() {
            return None;
        }
        let (mut question, mut chunks) = (Question::default(), Vec::new());
        question.add_clause(query.expr.as_ref()?, &mut chunks)?;
        let has_word = |chunk: &str| chunk.contains(char::is_alphanumeric);
        // These are another tool's operators, and get a hint.
        if chunks.iter().filter(|chunk| has_word(chunk)).count() < words || chunks.contains(&"AND")
        {
            return None;
        }
        for (position, chunk) in chunks.iter().enumerate() {
            let is_last = position + 1 == chunks.len() && query.text.ends_with(chunk);
            question.add_terms(chunk, position == 0, is_last);
        }
        question.terms.truncate(MAX_TERMS);
        question.text = chunks.join(" ");
        let is_symbol = |chunk: &&str| match has_word(chunk) {
            true => chunk.starts_with(['*', '&']),
            false => chunk.contains(['=', '{', '}', '*', '<', '>']),
        };
        question.is_code = question.text.ends_with(['{', ';'])
            || chunks.iter().filter(|it| is_symbol(it)).count() * CHUNKS_PER_SYMBOL >= chunks.len();
        question.is_interrogative = OPENINGS
            .iter()
            .any(|word| word.eq_ignore_ascii_case(chunks[0]));
        (!question.terms.is_empty()).then_some(question)
    }

    /// The words as typed that a file lacks, given whether it holds each term. For a name of several
    /// parts, all of those will do.
    pub fn missing(&self, is_held: impl Fn(usize) -> bool) -> Vec<String> {
        let numbered = Vec::from_iter(self.terms.iter().enumerate());
        let words = numbered.chunk_by(|a, b| a.1.typed == b.1.typed);
        let lacking = words.filter(|terms| {
            let has_parts = terms.len() > 1 && terms[1..].iter().all(|(term, _)| is_held(*term));
            !is_held(terms[0].0) && !has_parts
        });
        lacking.map(|terms| terms[0].1.typed.clone()).collect()
    }

    /// `None` for a clause that only the query language can mean.
    fn add_clause<'a>(&mut self, clause: &'a Expr, chunks: &mut Vec<&'a str>) -> Option<()> {
        match clause {
            Expr::And(all) => return all.iter().try_for_each(|it| self.add_clause(it, chunks)),
            Expr::Term(Term {
                text,
                form: Form::Word | Form::Literal,
                role: Role::Any,
            }) => chunks.push(text),
            Expr::Term(Term {
                form: Form::Phrase,
                role: Role::Any,
                ..
            })
            | Expr::Filter(_) => self.required.push(clause.clone()),
            Expr::Not(inner) if matches!(**inner, Expr::Filter(_)) => {
                self.required.push(clause.clone())
            }
            _ => return None,
        }
        Some(())
    }

    fn add_terms(&mut self, chunk: &str, is_first: bool, is_last: bool) {
        let is_qualified = chunk
            .trim_end_matches(['.', ':'])
            .contains(['.', ':', '#', '`'])
            || chunk.contains("()");
        for_each_word(chunk.as_bytes(), |span| {
            let (typed, is_last) = (&chunk[span.clone()], is_last && span.end == chunk.len());
            let pieces = Vec::from_iter(parts(typed.as_bytes()).map(|part| &typed[part]));
            let is_capitalised = typed.starts_with(char::is_uppercase) && !is_first;
            let is_name = pieces.len() > 1 || is_qualified || is_capitalised;
            self.add_term(typed, typed, is_name, is_last && pieces.len() == 1);
            for piece in pieces
                .iter()
                .filter(|piece| pieces.len() > 1 && piece.len() > 1)
            {
                self.add_term(piece, typed, false, false);
            }
        });
    }

    fn add_term(&mut self, text: &str, typed: &str, is_name: bool, is_last: bool) {
        let word = String::from_utf8_lossy(&key(text.as_bytes())).into_owned();
        // The start of a word says too little yet, and would only make the page jump about.
        let is_premature = is_last
            && text == word
            && (word.len() < 3 || word.len() == 3 && english::starts_stop_word(&word));
        let says_nothing = word.len() < 2 || is_premature || english::is_stop_word(&word);
        let is_known = self
            .terms
            .iter()
            .any(|term| english::stem(&term.word) == english::stem(&word));
        if !says_nothing && word.len() <= MAX_TERM_BYTES && !is_known {
            self.terms.push(QuestionTerm {
                word,
                typed: typed.into(),
                is_name,
                is_last,
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::query::parse;

    #[test]
    fn plain_words_are_a_question_whatever_their_punctuation() {
        for (text, terms) in [
            ("where are unused images deleted?", "unused images deleted"),
            (
                "how does http.Server (the type) accept",
                "http server type accept",
            ),
            ("what's readFile for -is:test", "readfile read file"),
            ("delete images deleted wit", "delete images"),
        ] {
            let question = parse(text).question.unwrap();
            let words = Vec::from_iter(question.terms.iter().map(|term| &*term.word));
            assert_eq!(words.join(" "), terms);
        }
        for strict in [
            "two words",
            "aa bb OR cc",
            "aa bb cc -dd",
            "aa bb /cc/",
            "aa bb cc in:comment",
            "aa bb def:cc",
            "\"aa bb cc\"",
        ] {
            assert!(parse(strict).question.is_none(), "{strict}");
        }
    }

    #[test]
    fn one_or_two_whole_words_may_be_the_start_of_a_question() {
        let words = |text| {
            let terms = super::Question::unfinished(&parse(text))?.terms;
            Some(Vec::from_iter(terms.into_iter().map(|term| term.word)).join(" "))
        };
        assert_eq!(words("unused ").unwrap(), "unused");
        assert_eq!(words("unused images ").unwrap(), "unused images");
        for other in ["unused ima", "where are ", "def:aa ", "aa bb cc "] {
            assert_eq!(words(other), None, "{other}");
        }
    }
}
