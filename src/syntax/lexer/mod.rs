//! The fast lexer. One pass finds comments and strings; a second looks for definitions in the
//! code between them. Both take linear time, whatever the bytes.

mod c;
mod code;
mod element;
mod embedded;
mod forms;
mod lines;
mod matcher;
mod names;
mod pattern;
mod regions;
mod rules;
mod scan;
mod template;
#[cfg(test)]
mod tests;

pub use code::Code;
pub use element::Element;
pub use embedded::embed;
pub use names::Spelling;
pub use regions::Delimiters;
pub use rules::{Layout, Rules};
pub use template::{FormMatch, Template};

use super::table::{DefinitionFinder, LanguageTable};
use super::{Language, Markup};

/// Finds the comments, strings and definitions of a text.
pub fn lex(language: Language, text: &[u8]) -> Markup {
    let table = language.table();
    match table.template.as_ref().zip(language.host()) {
        Some((template, host)) => embedded::lex_template(table, template, host, text),
        None if table.elements.is_empty() => lex_alone(table, text),
        None => embedded::lex_page(table, text),
    }
}

fn lex_alone(table: &LanguageTable, text: &[u8]) -> Markup {
    let regions = table.regions.find(text);
    let code = Code::new(text, &regions);
    let definitions = match &table.definitions {
        DefinitionFinder::Nothing => Vec::new(),
        DefinitionFinder::Lines(rules) => lines::definitions(rules, &table.names, code),
        DefinitionFinder::Declarators {} => c::definitions(code),
    };
    Markup {
        regions,
        definitions,
        embedded: Vec::new(),
    }
}
