//! The code in a template. A table's `[template]` section gives the forms that hold it.

use regex_automata::meta::Regex;
use regex_automata::util::syntax;
use serde::Deserialize;

use super::{Context, Document, Language, Markup, Region, lex};
use crate::text::Span;

/// How deep `<parentheses>` and `<braces>` nest in a form's pattern.
const MAX_NESTING: usize = 5;

#[derive(Deserialize)]
#[serde(try_from = "Section")]
pub struct Template {
    patterns: Regex,
    forms: Vec<Form>,
    /// The statements run on from one form to the next, so they are parsed as one.
    is_joined: bool,
    spares_elements: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Section {
    forms: Vec<Form>,
    #[serde(default)]
    joined: bool,
    #[serde(default)]
    spares_elements: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Form {
    /// Its groups are code.
    #[serde(rename = "match")]
    pattern: String,
    /// A statement of the host language, in which `$1` and `$2` stand for the groups.
    #[serde(default)]
    statement: String,
    #[serde(default)]
    comment: bool,
}

/// A part of the text that a parser is given for a template.
#[derive(Clone)]
pub enum Piece {
    Written(Span),
    Added(&'static str),
}

struct Found<'a> {
    form: &'a Form,
    whole: Span,
    groups: Vec<Span>,
}

impl TryFrom<Section> for Template {
    type Error = String;

    fn try_from(section: Section) -> Result<Template, String> {
        let balanced = |open: char, close: char| {
            let level = |inner: String| format!(r"\{open}(?:[^\{open}\{close}]{inner})*\{close}");
            (1..MAX_NESTING).fold(level(String::new()), |inner, _| level(format!("|{inner}")))
        };
        let expand = |form: &Form| {
            form.pattern
                .replace("<parentheses>", &balanced('(', ')'))
                .replace("<braces>", &balanced('{', '}'))
        };
        let patterns: Vec<_> = section.forms.iter().map(expand).collect();
        let syntax = syntax::Config::new()
            .unicode(false)
            .utf8(false)
            .multi_line(true)
            .dot_matches_new_line(true);
        let patterns = Regex::builder().syntax(syntax).build_many(&patterns);
        Ok(Template {
            patterns: patterns.map_err(|error| error.to_string())?,
            forms: section.forms,
            is_joined: section.joined,
            spares_elements: section.spares_elements,
        })
    }
}

impl Template {
    fn find<'a>(&'a self, text: &[u8], elements: &[Span]) -> Vec<Found<'a>> {
        let mut all = Vec::new();
        let mut from = 0;
        let spared = elements.iter().filter(|_| self.spares_elements).cloned();
        for element in spared.chain(std::iter::once(text.len()..text.len())) {
            let input = regex_automata::Input::new(text).range(from..element.start);
            all.extend(self.patterns.captures_iter(input).filter_map(|found| {
                let whole = found.get_match()?;
                Some(Found {
                    form: &self.forms[whole.pattern().as_usize()],
                    whole: whole.range(),
                    groups: found
                        .iter()
                        .skip(1)
                        .flatten()
                        .map(|group| group.range())
                        .collect(),
                })
            }));
            from = element.end;
        }
        all
    }

    /// The page's markup, with the template's code and comments laid over it.
    pub(super) fn lex(
        &self,
        host: Language,
        text: &[u8],
        lex_page: impl Fn(&[u8]) -> Markup,
    ) -> Markup {
        let elements = match self.spares_elements {
            true => lex_page(text)
                .embedded
                .into_iter()
                .map(|(span, _)| span)
                .collect(),
            false => Vec::new(),
        };
        let mut page = text.to_vec();
        let mut over = Markup::default();
        let mut taken = Vec::new();
        for Found {
            form,
            whole,
            mut groups,
        } in self.find(text, &elements)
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
                over.append(lex(host, &text[group.clone()]), group.start);
                over.embedded.push((group.clone(), host));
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
        let under = lex_page(&page);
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

/// A template's code, as the texts that are each to be parsed alone.
pub fn fragments(document: &Document) -> Vec<Vec<Piece>> {
    let Some(template) = &document.language.table().template else {
        return Vec::new();
    };
    let embedded = document.markup().embedded.iter();
    let elements = embedded.filter(|(_, language)| Some(*language) != document.language.host());
    let elements: Vec<_> = elements.map(|(span, _)| span.clone()).collect();
    let pieces = |found: Found<'static>| {
        let mut parts = found.form.statement.split('$');
        let mut pieces = vec![Piece::Added(parts.next()?)];
        for part in parts {
            let (digit, rest) = part.split_at_checked(1)?;
            let group = found.groups.get(digit.parse::<usize>().ok()? - 1)?;
            pieces.extend([Piece::Written(group.clone()), Piece::Added(rest)]);
        }
        (pieces.len() > 1).then_some(pieces)
    };
    let all = template
        .find(&document.text, &elements)
        .into_iter()
        .filter_map(pieces);
    match template.is_joined {
        true => vec![all.flatten().collect()],
        false => all.collect(),
    }
}
