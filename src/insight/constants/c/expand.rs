//! Macro expansion, as far as an integer expression needs it.

use super::declarators::is_keyword;
use super::file::MacroKind;
use super::lookup::Names;
use super::unit::Site;
use crate::insight::constants::brackets::Bracketed;
use crate::insight::constants::budget::{Budget, MAX_EXPANSION_BYTES};
use crate::insight::constants::token::{Dialect, spaced, tokenize};

/// The text with its macros and typedefs replaced, unless one is uncertain or refers to itself.
pub fn expand(text: &str, site: Site, names: &Names, budget: &Budget) -> Option<String> {
    let mut expander = Expander {
        site,
        names,
        budget,
        active: Vec::new(),
        bytes_left: MAX_EXPANSION_BYTES,
    };
    expander.expand(text)
}

struct Expander<'a> {
    site: Site<'a>,
    names: &'a Names<'a>,
    budget: &'a Budget,
    /// The macros that are being expanded.
    active: Vec<String>,
    bytes_left: usize,
}

impl Expander<'_> {
    fn expand(&mut self, text: &str) -> Option<String> {
        self.read(text)?;
        let tokens = Bracketed::new(tokenize(Dialect::C, text));
        let budget = self.budget;
        budget.descend(|| {
            let mut expanded = String::new();
            let mut at = 0;
            while at < tokens.count() {
                let (replacement, last) = self.replace(&tokens, at)?;
                expanded += &replacement;
                expanded.push(' ');
                at = last + 1;
            }
            Some(expanded)
        })
    }

    fn read(&mut self, text: &str) -> Option<()> {
        self.bytes_left = self.bytes_left.checked_sub(text.len() + 1)?;
        self.budget.spend(text.len() / 4)
    }

    /// What the token here becomes, and the last token that this takes up.
    fn replace(&mut self, tokens: &Bracketed, at: usize) -> Option<(String, usize)> {
        let name = tokens[at].text;
        let next = tokens[at + 1].text;
        let is_reserved = is_keyword(name) && !self.site.source.file.macros.contains_key(name);
        let is_name = tokens[at].is_word() && !is_reserved && next != "::";
        let Some(found) = is_name
            .then(|| self.names.find_macro(self.site, name))
            .flatten()
        else {
            return Some((name.to_owned(), at));
        };
        if !found.is_certain || self.active.iter().any(|active| active == name) {
            return None;
        }
        let definition = found.as_macro(name);
        let (body, last) = match &definition.kind {
            MacroKind::Function(parameters) if next == "(" => {
                let arguments = tokens.split(tokens.inside(at + 1), ",");
                let arguments: Vec<_> = arguments
                    .into_iter()
                    .map(|range| spaced(tokens.slice(range)))
                    .collect();
                (
                    self.substitute(&definition.body, parameters, &arguments)?,
                    tokens.end_of(at + 1),
                )
            }
            MacroKind::Function(_) => return Some((name.to_owned(), at)),
            // `uint8_t(x)` is a cast.
            MacroKind::Typedef if next == "(" => (format!("( {} )", definition.body), at),
            _ => (definition.body.clone(), at),
        };
        self.active.push(name.to_owned());
        let expanded = self.expand(&body)?;
        self.active.pop();
        Some((expanded, last))
    }

    /// An argument is expanded first, unless `##` joins it to its neighbour as it was written.
    fn substitute(
        &mut self,
        body: &str,
        parameters: &[String],
        arguments: &[String],
    ) -> Option<String> {
        if parameters.len() != arguments.len() {
            return None;
        }
        self.read(body)?;
        let tokens = Bracketed::new(tokenize(Dialect::C, body));
        let mut text = String::new();
        for at in (0..tokens.count()).filter(|&at| tokens[at].text != "##") {
            let joins_next = tokens[at + 1].text == "##";
            self.budget.spend(parameters.len() / 8)?;
            match parameters
                .iter()
                .position(|parameter| parameter == tokens[at].text)
            {
                Some(index) if joins_next || tokens.before(at, 1).text == "##" => {
                    self.read(&arguments[index])?;
                    text += &arguments[index];
                }
                Some(index) => text += &self.expand(&arguments[index])?,
                None => text += tokens[at].text,
            }
            if !joins_next {
                text.push(' ');
            }
        }
        Some(text)
    }
}
