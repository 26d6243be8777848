//! The colour of a word of code, by a table's lists and by its look.

use foldhash::HashMap;
use serde::Deserialize;

use super::{Colour, DefinitionKind, Markup};
use crate::text::Span;

/// The `[words]` section of a table.
#[derive(Default, Deserialize)]
#[serde(from = "WordLists")]
pub struct Words {
    listed: HashMap<Box<[u8]>, Colour>,
    conventions: Conventions,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct WordLists {
    keywords: String,
    types: String,
    constants: String,
    /// The lists hold in upper case too.
    either_case: bool,
    conventions: Conventions,
}

/// What the look of an unlisted word says about it. Each level includes the one before.
#[derive(Clone, Copy, Default, Deserialize, PartialEq, PartialOrd)]
#[serde(rename_all = "snake_case")]
enum Conventions {
    #[default]
    None,
    Numbers,
    /// `name(` is a function and `NAME` a constant.
    Calls,
    /// `Name` is a type.
    CapitalisedTypes,
}

impl From<WordLists> for Words {
    fn from(lists: WordLists) -> Words {
        let mut listed = HashMap::default();
        for (list, colour) in [
            (&lists.keywords, Colour::Keyword),
            (&lists.types, Colour::Type),
            (&lists.constants, Colour::Constant),
        ] {
            for word in list.split_whitespace().map(str::as_bytes) {
                listed.insert(word.into(), colour);
                if lists.either_case {
                    listed.insert(word.to_ascii_uppercase().into(), colour);
                }
            }
        }
        Words {
            listed,
            conventions: lists.conventions,
        }
    }
}

impl Words {
    pub fn listed(&self, word: &[u8]) -> Option<Colour> {
        self.listed.get(word).copied()
    }

    pub fn colour_of(&self, text: &[u8], markup: &Markup, span: &Span) -> Option<Colour> {
        match markup
            .definition_at(span.start)
            .map(|definition| definition.kind)
        {
            Some(DefinitionKind::Type) => Some(Colour::Type),
            Some(DefinitionKind::Function) => Some(Colour::Function),
            Some(DefinitionKind::Constant | DefinitionKind::Macro) => Some(Colour::Constant),
            _ => {
                let word = &text[span.clone()];
                let is_called = text.get(span.end) == Some(&b'(');
                self.listed(word).or_else(|| self.by_look(word, is_called))
            }
        }
    }

    fn by_look(&self, word: &[u8], is_called: bool) -> Option<Colour> {
        let is_capitalised = word[0].is_ascii_uppercase();
        let (colour, needs) = if word[0].is_ascii_digit() {
            (Colour::Number, Conventions::Numbers)
        } else if is_called {
            (Colour::Function, Conventions::Calls)
        } else if is_capitalised && word.len() > 1 && !word.iter().any(u8::is_ascii_lowercase) {
            (Colour::Constant, Conventions::Calls)
        } else if is_capitalised {
            (Colour::Type, Conventions::CapitalisedTypes)
        } else {
            return None;
        };
        (self.conventions >= needs).then_some(colour)
    }
}
