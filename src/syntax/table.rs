//! The sections of a language's table. `CONTRIBUTING.md` describes the format.

use std::sync::{LazyLock, OnceLock};

use serde::Deserialize;

use super::Language;
use super::implied::Implied;
use super::lexer::{Delimiters, Element, Layout, Rules, Spelling, Template};
use super::words::Words;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct LanguageTable {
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

impl Language {
    /// Parsed on first use, since a process meets few of the languages.
    pub(super) fn table(self) -> &'static LanguageTable {
        static TABLES: LazyLock<Vec<OnceLock<LanguageTable>>> =
            LazyLock::new(|| Language::all().map(|_| OnceLock::new()).collect());
        TABLES[usize::from(self.id())].get_or_init(|| self.parse_sections())
    }

    /// Whether it is HTML or a template for it.
    pub fn is_page(self) -> bool {
        !self.table().elements.is_empty()
    }
}

impl DefinitionFinder {
    pub fn layout(&self) -> Layout {
        match self {
            DefinitionFinder::Lines(rules) => rules.layout,
            _ => Layout::default(),
        }
    }
}
