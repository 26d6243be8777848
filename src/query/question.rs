//! Reads prose as a question, in which no word is required: a few words, or a whole bug report.

use foldhash::HashMap;

use super::paste::Frame;
use super::paste::report::{self, LineKind};
use super::{Expr, Form, Query, Role, Term};
use crate::text::{Piece, english, for_each_piece, for_each_word, key, stem_of};

const MIN_WORDS: usize = 3;

/// Later words of a first line count as the body of a report.
const MAX_TITLE_TERMS: usize = 24;

/// Later different words, and later different identifiers, are left out.
const MAX_TERMS: usize = 2000;

/// A sentence may name an operator, but code has one at least this often.
const CHUNKS_PER_SYMBOL: usize = 6;

/// With these a text asks something, rather than being something that a program printed.
const OPENINGS: [&str; 6] = ["how", "where", "what", "which", "why", "who"];

/// A word in a report's code or log says less than one that its author chose.
const QUOTED_SHARE: f32 = 0.5;

#[derive(Debug, Default)]
pub struct Question {
    /// In the order of the text, each stem once, and without stop words.
    pub terms: Vec<QuestionTerm>,
    /// The terms that follow one another in the title, as `work queue` does.
    pub pairs: Vec<[usize; 2]>,
    /// The words that look like identifiers, such as `readFile`, `Server.Serve` and `open()`.
    pub names: Vec<QuestionName>,
    /// What stands in quotes. It is favoured, and not required.
    pub phrases: Vec<String>,
    /// The files and modules that it may name, with `/` between folders.
    pub paths: Vec<String>,
    /// Those of a trace in it, the innermost first.
    pub frames: Vec<Frame>,
    /// The filters, which a file must still pass.
    pub required: Vec<Expr>,
    pub text: String,
    /// Whether it has the punctuation of code, which is likelier to be meant as it stands.
    pub is_code: bool,
    pub is_interrogative: bool,
}

/// How often a word is in the first line, and in the rest.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Mentions {
    pub title: f32,
    pub body: f32,
}

#[derive(Debug, PartialEq)]
pub struct QuestionTerm {
    /// As a key: in lower case, without accents.
    pub word: String,
    pub stem: String,
    /// The word of the question that it is, or is a part of.
    pub typed: String,
    pub mentions: Mentions,
    /// Whether the text ends with it, so that it may be half typed.
    pub is_last: bool,
}

#[derive(Debug, PartialEq)]
pub struct QuestionName {
    pub key: Vec<u8>,
    pub part_count: usize,
    pub mentions: Mentions,
}

#[derive(Default)]
struct QuestionBuilder {
    question: Question,
    terms: HashMap<String, usize>,
    /// The term of each piece that has been met, if it has one.
    pieces: HashMap<String, Option<usize>>,
    names: HashMap<Vec<u8>, usize>,
    previous: Option<usize>,
}

impl Question {
    /// For three or more plain words, with any phrases and filters.
    pub(super) fn of(query: &Query) -> Option<Question> {
        let settings = &query.settings;
        if settings.matches_case || !settings.zones.is_empty() || settings.lookup.is_some() {
            return None;
        }
        let mut builder = QuestionBuilder::default();
        let mut chunks = Vec::new();
        builder
            .question
            .add_clause(query.expr.as_ref()?, &mut chunks)?;
        let has_word = |chunk: &str| chunk.contains(char::is_alphanumeric);
        let words = chunks.iter().filter(|chunk| has_word(chunk)).count();
        // `AND` is another tool's operator, and gets a hint.
        if words < MIN_WORDS + builder.question.phrases.len() || chunks.contains(&"AND") {
            return None;
        }
        let text = chunks.join(" ");
        builder.add_line(
            &text,
            LineKind::Title,
            query.text.ends_with(chunks[chunks.len() - 1]),
        );
        let mut question = builder.finish(text)?;
        let is_symbol = |chunk: &&&str| match has_word(chunk) {
            true => chunk.starts_with(['*', '&']),
            false => chunk.contains(['=', '{', '}', '*', '<', '>']),
        };
        question.is_code = question.text.ends_with(['{', ';'])
            || chunks.iter().filter(is_symbol).count() * CHUNKS_PER_SYMBOL >= chunks.len();
        question.is_interrogative = OPENINGS
            .iter()
            .any(|word| word.eq_ignore_ascii_case(chunks[0]));
        Some(question)
    }

    /// For pasted text, in which nothing is syntax.
    pub(super) fn of_text(text: &str, filters: &[Expr]) -> Option<Question> {
        if report::is_bare_code(text) {
            return None;
        }
        let mut builder = QuestionBuilder::default();
        for (line, kind) in report::lines(text) {
            builder.add_line(line, kind, false);
        }
        builder.question.required = filters.into();
        builder.question.frames = report::frames(text);
        builder.finish(text.into())
    }

    /// Whether it goes on past its title.
    pub fn is_report(&self) -> bool {
        self.terms.iter().any(|term| term.mentions.body > 0.0)
    }

    /// The title's words as typed that lack a part, given whether each term is held.
    pub fn missing(&self, is_held: impl Fn(usize) -> bool) -> Vec<String> {
        let numbered = self.terms.iter().enumerate();
        let lacking = numbered.filter(|(at, term)| term.mentions.title > 0.0 && !is_held(*at));
        let mut words: Vec<_> = lacking.map(|(_, term)| term.typed.clone()).collect();
        words.dedup();
        words
    }

    /// `None` for a clause that only the query language can mean.
    fn add_clause<'a>(&mut self, clause: &'a Expr, chunks: &mut Vec<&'a str>) -> Option<()> {
        match clause {
            Expr::And(all) => {
                return all
                    .iter()
                    .try_for_each(|clause| self.add_clause(clause, chunks));
            }
            Expr::Term(Term {
                text,
                form,
                role: Role::Any,
            }) => {
                match form {
                    Form::Word | Form::Literal => {}
                    Form::Phrase => self.phrases.push(text.clone()),
                    Form::Spelling | Form::Regex(_) => return None,
                }
                chunks.push(text);
            }
            Expr::Filter(_) => self.required.push(clause.clone()),
            Expr::Not(inner) if matches!(**inner, Expr::Filter(_)) => {
                self.required.push(clause.clone())
            }
            _ => return None,
        }
        Some(())
    }
}

impl QuestionBuilder {
    fn finish(mut self, text: String) -> Option<Question> {
        self.question.paths = report::paths(&text);
        self.question.text = text;
        Some(self.question).filter(|question| !question.terms.is_empty())
    }

    fn add_line(&mut self, line: &str, kind: LineKind, may_go_on: bool) {
        let mut is_sentence_start = true;
        for chunk in line
            .split_whitespace()
            .filter(|chunk| !chunk.contains("://"))
        {
            let inner = chunk.trim_end_matches(['.', ':']);
            let is_marked = kind == LineKind::Quoted
                || inner.contains(['.', ':', '#', '`'])
                || chunk.contains("()");
            let ends_text = may_go_on
                && std::ptr::eq(
                    chunk.as_bytes().as_ptr_range().end,
                    line.as_bytes().as_ptr_range().end,
                );
            for_each_word(chunk.as_bytes(), |span| {
                let typed = &chunk[span.clone()];
                let is_name =
                    is_marked || (typed.starts_with(char::is_uppercase) && !is_sentence_start);
                self.add_word(typed, kind, is_name, ends_text && span.end == chunk.len());
            });
            is_sentence_start = chunk.ends_with(['.', '!', '?']);
        }
    }

    fn add_word(&mut self, typed: &str, kind: LineKind, is_name: bool, is_last: bool) {
        let mention = match kind {
            LineKind::Title if self.question.terms.len() < MAX_TITLE_TERMS => Mentions {
                title: 1.0,
                body: 0.0,
            },
            LineKind::Title | LineKind::Prose => Mentions {
                title: 0.0,
                body: 1.0,
            },
            LineKind::Quoted => Mentions {
                title: 0.0,
                body: QUOTED_SHARE,
            },
        };
        let mut parts = Vec::new();
        let mut is_compound = false;
        for_each_piece(typed.as_bytes(), |span, piece| {
            let is_whole = span.len() == typed.len() && piece == Piece::Part;
            // `ipv4` is a word like any other.
            is_compound |= piece == Piece::Part && (span.start > 0 || typed.contains('_'));
            if piece != Piece::Joined {
                parts.extend(self.term(&typed[span], typed, is_last && is_whole));
            }
        });
        for &term in &parts {
            self.question.terms[term].mentions += mention;
            if let Some(previous) = self
                .previous
                .replace(term)
                .filter(|&earlier| earlier != term && mention.title > 0.0)
            {
                self.question.pairs.push([previous, term]);
            }
        }
        if is_compound || (is_name && !parts.is_empty()) {
            self.add_name(key(typed.as_bytes()), parts.len(), mention);
        }
    }

    fn term(&mut self, piece: &str, typed: &str, is_last: bool) -> Option<usize> {
        if let Some(known) = self.pieces.get(piece) {
            return *known;
        }
        let word = String::from_utf8_lossy(&key(piece.as_bytes())).into_owned();
        // The start of a word says too little yet, and would only make the page jump about.
        let is_premature = is_last
            && piece == word
            && (word.len() < 3 || word.len() == 3 && english::starts_stop_word(&word));
        let terms = &mut self.question.terms;
        if is_premature || terms.len() >= MAX_TERMS {
            return None;
        }
        let term = stem_of(piece.as_bytes()).map(|stem| {
            *self.terms.entry(stem.clone()).or_insert_with(|| {
                terms.push(QuestionTerm {
                    word,
                    stem,
                    typed: typed.into(),
                    mentions: Mentions::default(),
                    is_last,
                });
                terms.len() - 1
            })
        });
        self.pieces.insert(piece.into(), term);
        term
    }

    fn add_name(&mut self, key: Vec<u8>, part_count: usize, mentions: Mentions) {
        let names = &mut self.question.names;
        if let Some(&known) = self.names.get(&key) {
            names[known].mentions += mentions;
        } else if names.len() < MAX_TERMS {
            self.names.insert(key.clone(), names.len());
            names.push(QuestionName {
                key,
                part_count,
                mentions,
            });
        }
    }
}

impl std::ops::AddAssign for Mentions {
    fn add_assign(&mut self, more: Mentions) {
        self.title += more.title;
        self.body += more.body;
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
            ("what's readFile for -is:test", "read file"),
            ("delete images deleted wit", "delete images"),
            ("the \"--dry\" flag writes files", "dry flag writes files"),
        ] {
            let question = parse(text).question.unwrap();
            let words: Vec<_> = question.terms.iter().map(|term| &*term.word).collect();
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
            "aa bb \"cc\"",
        ] {
            assert!(parse(strict).question.is_none(), "{strict}");
        }
    }
}
