//! What one C or C++ file declares.

use std::ops::Range;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::branches::{Arm, Branches};
use crate::insight::constants::Declared;
use crate::syntax::{Analysis, Document};
use crate::text::Span;

#[derive(Debug, Default)]
pub struct File {
    pub branches: Branches,
    pub includes: Vec<Include>,
    /// Each name's definitions, in order.
    pub macros: HashMap<String, Vec<Macro>>,
    pub enums: Vec<Enum>,
    pub enumerators: Vec<Enumerator>,
    pub enumerators_by_name: HashMap<String, Vec<usize>>,
    /// Where a name may stand for a variable, a parameter or an alias.
    pub variables: HashMap<String, Vec<Variable>>,
    /// The classes and namespaces, by their last name.
    pub classes: HashMap<String, Vec<Class>>,
    /// The namespaces and enums whose members can be named from outside, as after a `using`.
    pub opened: HashSet<String>,
    /// The offsets at which the surroundings change, and what they become.
    pub scopes: Vec<(usize, Scope, Arc<[BaseClass]>)>,
}

#[derive(Debug)]
pub struct Variable {
    pub span: Span,
    /// The class or namespace of a member, which is also visible outside its span.
    pub member_of: Option<Scope>,
    /// It stands for a type or a namespace, so `::` may follow it.
    pub is_alias: bool,
}

#[derive(Debug)]
pub struct Class {
    /// What encloses it.
    pub scope: Scope,
    pub bases: Vec<String>,
}

/// A class whose members need no qualifier: a base class, or the `C` of `void C::f() {}`.
#[derive(Clone, Debug)]
pub struct BaseClass {
    pub name: String,
    /// The offset from which they need none.
    pub start: usize,
}

/// The names of the enclosing namespaces and classes, outermost first.
pub type Scope = Arc<[String]>;

#[derive(Debug)]
pub struct Include {
    pub path: String,
    pub is_quoted: bool,
    pub start: usize,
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
    /// A `pop_macro`, with the offset of its `push_macro` if that is certain.
    Restored(Option<usize>),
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
    pub fn scope_at(&self, offset: usize) -> (&[String], &[BaseClass]) {
        let changes = self.scopes.partition_point(|(start, ..)| *start <= offset);
        self.scopes[..changes]
            .last()
            .map_or((&[], &[]), |(_, scope, bases)| (scope, bases))
    }

    pub fn includes_within(&self, span: Span) -> bool {
        let first = self
            .includes
            .partition_point(|include| include.start < span.start);
        self.includes
            .get(first)
            .is_some_and(|include| include.start < span.end)
    }
}

impl Macro {
    /// `#define A A` only tells the preprocessor that the enumerator `A` exists.
    pub fn is_echo(&self) -> bool {
        self.body == self.declared.name
    }
}
