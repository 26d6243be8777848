//! The sections of a language's table. `docs/languages.md` describes the format.

use serde::Deserialize;

use super::colours::Words;
use super::lexer::{Delimiters, Rules};

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Table {
    pub words: Words,
    pub regions: Delimiters,
    pub definitions: Finder,
}

/// How a language's definitions are found.
#[derive(Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Finder {
    #[default]
    Nothing,
    /// By patterns at the start of a line.
    Lines(Box<Rules>),
    /// By the shape of a declaration, since C and C++ have no keyword that announces one.
    Declarators {},
}

impl Finder {
    /// Whether a definition runs to the next one, whatever the indentation.
    pub fn is_flat(&self) -> bool {
        matches!(self, Finder::Lines(rules) if rules.is_flat())
    }
}
