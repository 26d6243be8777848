//! Stretches of a text that are in another language, such as a page's scripts.

use super::element::find;
use super::template::{FormMatch, Template};
use super::{lex, lex_alone};
use crate::syntax::table::LanguageTable;
use crate::syntax::{Context, Language, Markup, Region};
use crate::text::Span;

/// A larger page was put together by a bundler, and nobody looks in it for a definition.
const MAX_HAND_WRITTEN_BYTES: usize = 1 << 20;

/// The markup of a page: that of its own language between the elements, and of theirs within.
pub fn lex_page(table: &LanguageTable, text: &[u8]) -> Markup {
    let mut markup = Markup::default();
    let mut own_from = 0;
    let mut at = 0;
    while let Some(distance) = memchr::memchr(b'<', &text[at..]) {
        at += distance + 1;
        if text[at..].starts_with(b"!--") {
            at = find(text, at, b"-->");
        } else if let Some(element) = table
            .elements
            .iter()
            .find(|element| element.starts(&text[at..]))
        {
            let contents = element.contents(text, at);
            markup.append(lex_alone(table, &text[own_from..contents.start]), own_from);
            let language = Language::named(&element.language).unwrap_or(Language::PLAIN);
            if text.len() <= MAX_HAND_WRITTEN_BYTES {
                embed(&mut markup, language, text, contents.clone());
            } else {
                let regions = language.table().regions.find(&text[contents.clone()]);
                markup.append(
                    Markup {
                        regions,
                        ..Markup::default()
                    },
                    contents.start,
                );
                markup.embedded.push((contents.clone(), language));
            }
            at = contents.end;
            own_from = contents.end;
        }
    }
    markup.append(lex_alone(table, &text[own_from..]), own_from);
    markup
}

/// The page's markup, with the template's code and comments laid over it.
pub fn lex_template(
    table: &LanguageTable,
    template: &Template,
    host: Language,
    text: &[u8],
) -> Markup {
    let elements = match template.spares_elements {
        true => lex_page(table, text)
            .embedded
            .into_iter()
            .map(|(span, _)| span)
            .collect(),
        false => Vec::new(),
    };
    let mut page = text.to_vec();
    let mut over = Markup::default();
    let mut taken = Vec::new();
    for FormMatch {
        form,
        whole,
        mut groups,
    } in template.find(text, &elements)
    {
        if form.comment {
            over.regions.push(Region {
                span: whole.clone(),
                context: Context::Comment,
            });
            taken.push(whole);
        }
        groups.retain(|group| !group.is_empty());
        for group in groups {
            embed(&mut over, host, text, group.clone());
            taken.push(group);
        }
    }
    // A quotation mark or a tag in the code must not open or close anything of the page's.
    for span in &taken {
        page[span.clone()]
            .iter_mut()
            .filter(|byte| **byte != b'\n')
            .for_each(|byte| *byte = b' ');
    }
    let under = lex_page(table, &page);
    for Region { span, context } in under.regions {
        over.regions
            .extend(without(span, &taken).map(|span| Region { span, context }));
    }
    for (span, language) in under.embedded {
        over.embedded
            .extend(without(span, &taken).map(|span| (span, language)));
    }
    over.definitions.extend(under.definitions);
    over.regions.sort_by_key(|region| region.span.start);
    over.embedded.sort_by_key(|(span, _)| span.start);
    over.definitions
        .sort_by_key(|definition| definition.name.start);
    over
}

/// Adds to `markup` that of a later stretch of the text, which is in this language.
pub fn embed(markup: &mut Markup, language: Language, text: &[u8], span: Span) {
    markup.append(lex(language, &text[span.clone()]), span.start);
    markup.embedded.push((span, language));
}

/// What is left of a span once these, which are in order and apart, are taken out.
fn without(span: Span, taken: &[Span]) -> impl Iterator<Item = Span> {
    let later = &taken[taken.partition_point(|hole| hole.end <= span.start)..];
    let holes = &later[..later.partition_point(|hole| hole.start < span.end)];
    let starts = std::iter::once(span.start).chain(holes.iter().map(|hole| hole.end));
    let ends = holes.iter().map(|hole| hole.start).chain([span.end]);
    starts
        .zip(ends)
        .map(|(start, end)| start..end)
        .filter(|rest| !rest.is_empty())
}
