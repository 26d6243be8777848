//! The sections of a language's table. `CONTRIBUTING.md` describes the format.

use serde::Deserialize;

use super::colours::Words;
use super::implied::Implied;
use super::lexer::{Delimiters, Element, Layout, Rules, Spelling};
use super::template::Template;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Table {
    pub words: Words,
    pub regions: Delimiters,
    pub names: Spelling,
    pub definitions: DefinitionFinder,
    pub implied: Option<Implied>,
    pub elements: Vec<Element>,
    pub template: Option<Template>,
}

/// How a language's definitions are found.
#[derive(Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DefinitionFinder {
    #[default]
    Nothing,
    /// By patterns at the start of a line.
    Lines(Box<Rules>),
    /// By the shape of a declaration, since C and C++ have no keyword that announces one.
    Declarators {},
}

impl DefinitionFinder {
    pub fn layout(&self) -> Layout {
        match self {
            DefinitionFinder::Lines(rules) => rules.layout,
            _ => Layout::default(),
        }
    }
}
