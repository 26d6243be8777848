//! The fast lexer. One pass finds comments and strings; a second looks for definitions in the
//! code between them. Both take linear time, whatever the bytes.

mod c;
mod code;
mod pattern;
mod regions;
mod rules;
mod scan;
#[cfg(test)]
mod tests;

pub use code::Code;
pub use regions::Delimiters;
pub use rules::Rules;

use super::table::Finder;
use super::{Language, Markup};

/// Finds the comments, strings and definitions of a text.
pub fn lex(language: Language, text: &[u8]) -> Markup {
    let table = language.table();
    let regions = table.regions.find(text);
    let code = Code::new(text, &regions);
    let definitions = match &table.definitions {
        Finder::Nothing => Vec::new(),
        Finder::Lines(rules) => rules.definitions(code),
        Finder::Declarators {} => c::definitions(code),
    };
    Markup {
        regions,
        definitions,
    }
}
