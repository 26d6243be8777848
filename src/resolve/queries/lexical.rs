//! What the text alone says of a word, where no parser has read it: whether it is code, and what
//! it does there.

use std::path::Path;
use std::sync::LazyLock;

use bstr::ByteSlice;
use serde::Deserialize;

use crate::resolve::rules::Family;
use crate::resolve::symbols::Role;
use crate::syntax::{Context, Document, Language};
use crate::text::{Span, built_in_table, word_at};

/// An expression in a template starts at most this far before a name in it.
const MAX_EXPRESSION_BYTES: usize = 1000;

/// `assets/resolve/text.toml` says what each list is for.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TextRules {
    prose_extensions: Vec<String>,
    preprocessed: Vec<String>,
    templates: Vec<[String; 2]>,
    interpolations: Vec<[String; 2]>,
    code_attributes: Vec<String>,
    bare_calls: Vec<String>,
    import_words: Vec<String>,
    native: Vec<String>,
    schemas: Vec<String>,
    kin: Vec<Vec<String>>,
    bindings: BindingWords,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BindingWords {
    pub keywords: Vec<String>,
    pub type_first: Vec<String>,
    pub before_values: Vec<String>,
    pub type_last: Vec<String>,
    pub modifiers: Vec<String>,
    pub by_assignment: Vec<String>,
}

static RULES: LazyLock<TextRules> = LazyLock::new(|| {
    let text = include_str!("../../../assets/resolve/text.toml");
    built_in_table(text)
});

pub static BINDINGS: LazyLock<&BindingWords> = LazyLock::new(|| &RULES.bindings);

pub fn has(list: &[String], word: &str) -> bool {
    list.iter().any(|known| known == word)
}

/// Whether code in one language can name definitions in the other without a bridge.
pub fn are_kin(one: Language, other: Language) -> bool {
    let [one, other] = [one, other].map(|language| language.host().unwrap_or(language));
    let has_both = |group: &Vec<String>| has(group, one.name()) && has(group, other.name());
    one == other || RULES.kin.iter().any(has_both)
}

pub fn is_native(language: Language) -> bool {
    has(&RULES.native, language.name())
}

pub fn is_schema(language: Language) -> bool {
    has(&RULES.schemas, language.name())
}

/// Whether a file is prose or data, so that only a template's expressions in it are code.
pub fn is_prose(language: Language, path: &Path) -> bool {
    match path.extension().and_then(|extension| extension.to_str()) {
        Some(extension) if language == Language::PLAIN => {
            has(&RULES.prose_extensions, &extension.to_ascii_lowercase())
        }
        _ => language.is_prose_or_data() && !has(&RULES.preprocessed, language.name()),
    }
}

/// Whether a word is part of a program, and not of a comment, a string or prose.
pub fn is_code(document: &Document, path: &Path, at: usize) -> bool {
    let language = document.language;
    let text = &document.text;
    let is_page = language.is_page();
    if !is_page && is_prose(language, path) {
        return is_between(text, 0, at, &RULES.templates);
    }
    let markup = document.markup();
    let is_markup = is_page && markup.language_at(at).is_none();
    let region = markup
        .regions
        .partition_point(|region| region.span.end <= at);
    let start = markup
        .regions
        .get(region)
        .map_or(0, |region| region.span.start);
    match markup.context_at(at) {
        Context::Comment => false,
        _ if is_markup && language.host().is_some() => is_in_tag(document, at),
        _ if is_markup => is_between(text, 0, at, &RULES.templates) || is_in_tag(document, at),
        Context::Code => true,
        // The parser has read what the language itself takes for code there.
        Context::String if Family::of(language).is_some() => {
            is_between(text, start, at, &RULES.templates[..2])
        }
        Context::String => {
            text[..at].ends_with(b"$") || is_between(text, start, at, &RULES.interpolations)
        }
    }
}

/// Whether a word of a string stands where the language may put a value in.
pub fn is_interpolated(document: &Document, at: usize) -> bool {
    let regions = &document.markup().regions;
    let region = &regions[regions.partition_point(|region| region.span.end <= at)];
    document.text[region.span.start..at].contains(&b'{')
}

/// For the markup of a page: whether a word is in an attribute that is code.
fn is_in_tag(document: &Document, at: usize) -> bool {
    let before = &document.text[at.saturating_sub(MAX_EXPRESSION_BYTES)..at];
    let is_open = |quote: &&str| {
        let Some((name, value)) = before.rsplit_once_str(quote) else {
            return false;
        };
        let name = name
            .rsplit(u8::is_ascii_whitespace)
            .next()
            .unwrap_or_default();
        !value.contains(&quote.as_bytes()[1])
            && RULES
                .code_attributes
                .iter()
                .any(|start| name.starts_with_str(start))
    };
    ["=\"", "='"].iter().any(is_open)
}

/// Whether one of these pairs opens between two offsets, and does not close there.
fn is_between(text: &[u8], from: usize, at: usize, pairs: &[[String; 2]]) -> bool {
    let before = &text[from.max(at.saturating_sub(MAX_EXPRESSION_BYTES))..at];
    pairs.iter().any(|[open, close]| match open == close {
        true => before.find_iter(open).count() % 2 == 1,
        false => before
            .rsplit_once_str(open)
            .is_some_and(|(_, inside)| !inside.contains_str(close)),
    })
}

/// The role of a name, going by what stands around it.
pub fn role(document: &Document, at: usize, name: &str, is_function: bool) -> Role {
    let line = document.span_of(document.line_of(at));
    let before = &document.text[line.start..at];
    let first_word = before.fields().next().unwrap_or_default();
    let is_bare_call = has(&RULES.bare_calls, document.language.name())
        || (Family::of(document.language).is_none() && before.ends_with(b"."));
    match document.text[at + name.len()..].trim_ascii_start() {
        [b'(', ..] => Role::Call,
        _ if has(&RULES.import_words, &first_word.to_str_lossy()) => Role::Import,
        after if starts_assignment(after) => Role::Write,
        _ if is_function && is_bare_call && !before.ends_with(b":") => Role::Call,
        _ => Role::Read,
    }
}

/// The name of the call or macro that a word is a whole argument of, and the word's position there.
pub fn call_around(document: &Document, at: usize, name: &str) -> Option<(String, usize)> {
    let after = document.text[at + name.len()..].trim_ascii_start();
    let before = document.text[at.saturating_sub(MAX_EXPRESSION_BYTES)..at].trim_ascii_end();
    if !matches!((before.last()?, after.first()?), (b'(' | b',', b')' | b',')) {
        return None;
    }
    let mut depth = 0;
    let mut position = 0;
    let open = before.iter().rposition(|&byte| {
        depth += i32::from(byte == b')') - i32::from(byte == b'(');
        position += usize::from(byte == b',' && depth == 0);
        depth < 0
    })?;
    let callee = last_word(&before[..open])?;
    Some((before[callee].to_str_lossy().into(), position))
}

/// The word that a text ends in.
pub fn last_word(text: &[u8]) -> Option<Span> {
    word_at(text, text.len().checked_sub(1)?)
}

/// Whether a text starts with an `=` that is no part of `==`, `=>` or `=~`.
pub fn starts_assignment(text: &[u8]) -> bool {
    matches!(text, [b'=', next, ..] if !b"=>~".contains(next))
}
