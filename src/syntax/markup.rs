//! What the lexer finds in a text.

use serde::Deserialize;

use super::Language;
use crate::text::Span;

#[derive(Debug, Default)]
pub struct Markup {
    /// Comments and strings with their delimiters, in order and apart. The rest is code.
    pub regions: Vec<Region>,
    /// In order of their names, at most one for a word.
    pub definitions: Vec<Definition>,
    /// The stretches that are in a language of their own, in order and apart.
    pub embedded: Vec<(Span, Language)>,
}

impl Markup {
    /// Makes it the markup of the text without its first `bytes`.
    pub(super) fn drop_start(&mut self, bytes: usize) {
        let shift = |span: &mut Span| {
            *span = span.start.saturating_sub(bytes)..span.end.saturating_sub(bytes);
            span.end > 0
        };
        if bytes > 0 {
            self.regions.retain_mut(|region| shift(&mut region.span));
            self.definitions
                .retain_mut(|definition| shift(&mut definition.name));
            self.embedded.retain_mut(|(span, _)| shift(span));
        }
    }

    /// Adds the markup of a later stretch of the text, which starts at `offset`.
    pub(super) fn append(&mut self, later: Markup, offset: usize) {
        let shift = |span: Span| offset + span.start..offset + span.end;
        self.regions
            .extend(later.regions.into_iter().map(|region| Region {
                span: shift(region.span),
                ..region
            }));
        self.definitions
            .extend(later.definitions.into_iter().map(|definition| Definition {
                name: shift(definition.name),
                ..definition
            }));
    }

    /// The language at `offset`, if it is in an embedded stretch.
    pub fn language_at(&self, offset: usize) -> Option<Language> {
        let after = self
            .embedded
            .partition_point(|(span, _)| span.end <= offset);
        let (span, language) = self.embedded.get(after)?;
        span.contains(&offset).then_some(*language)
    }

    pub fn context_at(&self, offset: usize) -> Context {
        let after = self
            .regions
            .partition_point(|region| region.span.end <= offset);
        match self.regions.get(after) {
            Some(region) if region.span.contains(&offset) => region.context,
            _ => Context::Code,
        }
    }

    /// The definition whose name covers `offset`.
    pub fn definition_at(&self, offset: usize) -> Option<&Definition> {
        let after = self
            .definitions
            .partition_point(|definition| definition.name.end <= offset);
        self.definitions
            .get(after)
            .filter(|definition| definition.name.contains(&offset))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    pub span: Span,
    pub context: Context,
}

/// Where a word stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Context {
    Code,
    Comment,
    String,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    /// The name alone, without its qualifiers: `run` in `Pass::run`.
    pub name: Span,
    pub kind: DefinitionKind,
}

/// From the least to the most likely to be what a reader of the name is after.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum DefinitionKind {
    /// A field, a label, a package or namespace, a key, a heading.
    Member,
    /// A prototype, a forward declaration, a method of an interface: the body is elsewhere. Also
    /// a C++ constructor or destructor, whose name is first of all its class's.
    Declaration,
    /// A variable outside any function.
    Variable,
    /// A constant or an enumerator.
    Constant,
    Macro,
    /// A function or a method, with its body.
    Function,
    Type,
}

impl DefinitionKind {
    pub fn name(self) -> &'static str {
        match self {
            DefinitionKind::Member => "member",
            DefinitionKind::Declaration => "declaration",
            DefinitionKind::Variable => "variable",
            DefinitionKind::Constant => "constant",
            DefinitionKind::Macro => "macro",
            DefinitionKind::Function => "function",
            DefinitionKind::Type => "type",
        }
    }
}

/// What a stretch of text is, for a theme to colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Colour {
    Comment,
    String,
    Keyword,
    Number,
    Type,
    Function,
    Constant,
}
