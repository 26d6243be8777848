//! Tells a sentence that a program might print from some words to search for.

use foldhash::HashSet;

use crate::text::is_unspaced_letter;

/// Fewer letters of a script without spaces are one or two words.
const SENTENCE_LETTERS: usize = 4;

/// This many plain words are a sentence whatever they are: few names have as many parts.
const SENTENCE_WORDS: usize = 5;

/// Words that are common in complaints and rare among search terms.
const COMPLAINTS: [&str; 22] = [
    "already",
    "bad",
    "can't",
    "cannot",
    "could",
    "couldn't",
    "error",
    "expected",
    "failed",
    "illegal",
    "invalid",
    "is",
    "missing",
    "must",
    "no",
    "not",
    "too",
    "unable",
    "unexpected",
    "unknown",
    "unsupported",
    "was",
];

pub fn is_sentence(text: &str) -> bool {
    let chunks: Vec<_> = text.split_whitespace().collect();
    let plain = chunks.iter().filter(|chunk| is_plain_word(chunk)).count();
    let is_code = text.ends_with(['{', ';']);
    if text.matches(is_unspaced_letter).count() >= SENTENCE_LETTERS {
        return !is_code;
    }
    if chunks.len() < 3 || plain == 0 {
        return false;
    }
    let is_sign = |chunk: &&str| {
        let is_value = chunk.contains(|c: char| c.is_ascii_digit()) || chunk.starts_with('/');
        let is_complaint = COMPLAINTS
            .iter()
            .any(|word| word.eq_ignore_ascii_case(chunk));
        is_value || is_complaint || chunk.ends_with([':', '.', '!']) || chunk.starts_with('\'')
    };
    let signs = chunks.iter().copied().filter(is_sign).count();
    let is_capitalised = is_plain_word(chunks[0]) && text.starts_with(char::is_uppercase);
    plain >= SENTENCE_WORDS
        || (!is_code && plain + signs + usize::from(is_capitalised) > plain.max(2))
}

/// Whether it has several different words of prose.
pub fn is_varied(text: &str) -> bool {
    let words = text.split_whitespace().filter(|chunk| is_plain_word(chunk));
    words.collect::<HashSet<_>>().len() >= 3
}

/// Whether what stands between two spaces is a word of prose, rather than a name, a number or a path.
pub fn is_plain_word(chunk: &str) -> bool {
    let word = chunk.trim_end_matches([':', ',', '.', ';', '!', '?']);
    let mut letters = word.chars();
    letters.next().is_some_and(char::is_alphabetic)
        && letters.all(|c| c == '\'' || (c.is_alphabetic() && !c.is_uppercase()))
}
