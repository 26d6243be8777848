//! The formats in one document that may have printed a message.

use bstr::ByteSlice;

use super::align::{FormatAlignment, Substitution, align};
use super::concatenation;
use super::line::{MessageLine, Phrase};
use super::template::{self, FormatPart, PartKind};
use crate::query::paste::Message;
use crate::search::strategy::paste::tokens::for_each_printed_token;
use crate::syntax::Document;
use crate::text::Span;

/// Every format of the document that has much in common with the message. If there are `phrases`,
/// it must have one of them.
pub fn alignments(
    document: &Document,
    line: &MessageLine,
    phrases: &[Phrase],
) -> Vec<FormatAlignment> {
    let source = &document.text[..];
    let mut found = Vec::new();
    let has_a_word = |literal: &[u8]| {
        let mut has = false;
        for_each_printed_token(literal, |word, is_word| {
            has |= is_word && line.places.contains_key(&literal[word])
        });
        has
    };
    let is_wanted = |literal: &[u8]| match phrases {
        [] => has_a_word(literal),
        _ => phrases.iter().any(|phrase| phrase.is_in(literal)),
    };
    concatenation::for_each(document, is_wanted, |chain| {
        template::for_each(source, chain, |parts| {
            let words = parts.iter().filter(|part| part.kind == PartKind::Word);
            let is_known =
                |part: &&FormatPart| line.places.contains_key(&source[part.span.clone()]);
            let known = words.clone().filter(is_known).count();
            let all = words.count();
            if known > 0 && (2 * known >= all || known >= 4) {
                found
                    .extend(align(source, parts, line).filter(|found| is_significant(found, line)));
            }
        });
    });
    found.retain(|found| document.own.contains(&found.marks[0].start));
    found
}

/// One word says something only if the rest of the message is its values.
fn is_significant(alignment: &FormatAlignment, line: &MessageLine) -> bool {
    let is_alone = || {
        let is_own = |&at: &usize| line.tokens[at].is_word && !line.tokens[at].is_level;
        alignment.is_whole
            && !alignment.substitutions.is_empty()
            && alignment.tokens.iter().any(is_own)
    };
    alignment.cost < 0.6 * alignment.found
        && (alignment.words >= 2 || (alignment.words == 1 && is_alone()))
}

pub fn note(document: &Document, substitutions: &[Substitution]) -> Option<String> {
    let describe = |Substitution { span, value }: &Substitution| {
        let placeholder = document.text[span.clone()].to_str_lossy();
        let words: Vec<_> = placeholder.split_whitespace().collect();
        format!("{} = {value}", words.join(" "))
    };
    let described: Vec<_> = substitutions.iter().map(describe).collect();
    (!described.is_empty()).then(|| described.join(" · "))
}

pub fn marks(
    messages: &[Message],
    document: &Document,
    offset: usize,
) -> Option<(Vec<Span>, Vec<Substitution>)> {
    let lines = messages
        .iter()
        .map(|message| MessageLine::new(&message.text));
    let all = lines.flat_map(|line| alignments(document, &line, &[]));
    let here = all.filter(|alignment| alignment.marks[0].start == offset);
    let best = here.reduce(|a, b| {
        if b.found - b.cost > a.found - a.cost {
            b
        } else {
            a
        }
    })?;
    Some((best.marks, best.substitutions))
}
