//! The fast lexer. One pass finds comments and strings; a second looks for definitions in the
//! code between them. Both take linear time, whatever the bytes.

mod c;
mod code;
mod embedded;
mod forms;
mod lines;
mod matcher;
mod names;
mod pattern;
mod regions;
mod rules;
mod scan;
#[cfg(test)]
mod tests;

pub use code::Code;
pub use embedded::Element;
pub use names::Spelling;
pub use regions::Delimiters;
pub use rules::{Layout, Rules};

use super::table::{DefinitionFinder, Table};
use super::{Language, Markup};

/// Finds the comments, strings and definitions of a text.
pub fn lex(language: Language, text: &[u8]) -> Markup {
    let table = language.table();
    match table.template.as_ref().zip(language.host()) {
        Some((template, host)) => template.lex(host, text, |page| embedded::lex_page(table, page)),
        None if table.elements.is_empty() => lex_alone(table, text),
        None => embedded::lex_page(table, text),
    }
}

fn lex_alone(table: &Table, text: &[u8]) -> Markup {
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
