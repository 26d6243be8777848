//! The `[template]` section of a table: the forms that hold a template's code.

use regex_automata::meta::Regex;
use regex_automata::util::syntax;
use serde::Deserialize;

use crate::text::Span;

/// How deep `<parentheses>` and `<braces>` nest in a form's pattern.
const MAX_NESTING: usize = 5;

#[derive(Deserialize)]
#[serde(try_from = "Section")]
pub struct Template {
    patterns: Regex,
    forms: Vec<CodeForm>,
    /// The statements run on from one form to the next, so they are parsed as one.
    pub is_joined: bool,
    pub spares_elements: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Section {
    forms: Vec<CodeForm>,
    #[serde(default)]
    joined: bool,
    #[serde(default)]
    spares_elements: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CodeForm {
    /// Its groups are code.
    #[serde(rename = "match")]
    pattern: String,
    /// A statement of the host language, in which `$1` and `$2` stand for the groups.
    #[serde(default)]
    pub statement: String,
    #[serde(default)]
    pub comment: bool,
}

pub struct FormMatch<'a> {
    pub form: &'a CodeForm,
    pub whole: Span,
    pub groups: Vec<Span>,
}

impl TryFrom<Section> for Template {
    type Error = String;

    fn try_from(section: Section) -> Result<Template, String> {
        let balanced = |open: char, close: char| {
            let level = |inner: String| format!(r"\{open}(?:[^\{open}\{close}]{inner})*\{close}");
            (1..MAX_NESTING).fold(level(String::new()), |inner, _| level(format!("|{inner}")))
        };
        let expand = |form: &CodeForm| {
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
    pub fn find<'a>(&'a self, text: &[u8], elements: &[Span]) -> Vec<FormMatch<'a>> {
        let mut all = Vec::new();
        let mut from = 0;
        let spared = elements.iter().filter(|_| self.spares_elements).cloned();
        for element in spared.chain(std::iter::once(text.len()..text.len())) {
            let input = regex_automata::Input::new(text).range(from..element.start);
            all.extend(self.patterns.captures_iter(input).filter_map(|found| {
                let whole = found.get_match()?;
                Some(FormMatch {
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
}
