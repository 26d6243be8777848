//! What one C or C++ file declares.

use std::ops::Range;

use foldhash::HashMap;

use super::branches::{Arm, Branches};
use crate::insight::constants::Declared;
use crate::syntax::{Analysis, Document};
use crate::text::Span;

#[derive(Debug, Default)]
pub struct File {
    pub branches: Branches,
    pub includes: Vec<Include>,
    /// For each name, in order.
    pub macros: HashMap<String, Vec<Macro>>,
    pub enums: Vec<Enum>,
    pub enumerators: Vec<Enumerator>,
    pub enumerators_by_name: HashMap<String, Vec<usize>>,
    /// Where a name may stand for a variable or a parameter.
    pub variables: HashMap<String, Vec<Span>>,
    /// The offsets at which the enclosing namespaces and classes change, and what they become.
    pub scopes: Vec<(usize, Scope)>,
}

/// The names of the enclosing namespaces and classes, outermost first.
pub type Scope = std::sync::Arc<[String]>;

#[derive(Debug)]
pub struct Include {
    pub path: String,
    pub is_quoted: bool,
    pub arm: Option<Arm>,
}

/// A `#define` or an `#undef`, or a `typedef`, which for integer types can be expanded as well.
#[derive(Debug)]
pub struct Macro {
    pub declared: Declared,
    pub arm: Option<Arm>,
    pub kind: MacroKind,
    /// Tokens with a space between them.
    pub body: String,
    /// Its `#if` tests the macro itself, so it gives way to a definition from elsewhere.
    pub is_default: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub enum MacroKind {
    Object,
    Function(Vec<String>),
    Typedef,
    Undefined,
}

#[derive(Debug)]
pub struct Enum {
    pub name: Option<String>,
    /// An `enum class`, whose members need its name before them.
    pub is_scoped: bool,
    pub underlying: Option<String>,
    pub members: Range<usize>,
    pub body: Span,
    pub scope: Scope,
    /// The function or block outside which it cannot be named, or else the whole file.
    pub block: Span,
}

#[derive(Debug)]
pub struct Enumerator {
    pub declared: Declared,
    pub of_enum: usize,
    pub arm: Option<Arm>,
    pub initializer: Initializer,
}

#[derive(Debug)]
pub enum Initializer {
    Expression(String),
    /// One more than the member before, or zero for the first.
    Next,
    Unknown,
}

impl Analysis for File {
    fn memory(&self, document: &Document) -> usize {
        // A header full of macros is kept nearly whole.
        document.text.len()
    }
}

impl File {
    pub fn scope_at(&self, offset: usize) -> &[String] {
        let changes = self.scopes.partition_point(|(start, _)| *start <= offset);
        self.scopes[..changes]
            .last()
            .map_or(&[], |(_, scope)| scope)
    }
}

impl Macro {
    /// `#define A A` only tells the preprocessor that the enumerator `A` exists.
    pub fn is_echo(&self) -> bool {
        self.body == self.declared.name
    }
}
