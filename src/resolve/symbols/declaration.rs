//! Whatever introduces a name, and the functions and types that have none.

use serde::Deserialize;

use super::{DeclarationId, ExpressionId, Name, ScopeId, UNKNOWN};
use crate::text::Span;

#[derive(Debug, Default)]
pub struct Declaration {
    pub name: Name,
    /// Where the name is.
    pub at: usize,
    pub kind: Kind,
    pub scope: ScopeId,
    /// A local variable means nothing before this offset.
    pub visible_from: usize,
    pub extent: Span,
    /// Where the innermost branch around it ends. Code past that may run without it having run.
    pub branch_end: Option<usize>,
    /// A variable's declared type, a function's result, or the type behind an alias or an `impl`.
    pub ty: ExpressionId,
    /// A variable's first value, what a function's body returns, or what an import brings in.
    pub value: ExpressionId,
    pub members: Option<ScopeId>,
    /// Superclasses, interfaces, embedded types, bounds, or the trait of an `impl`.
    pub bases: Vec<ExpressionId>,
    pub type_parameters: Vec<DeclarationId>,
    /// Without the receiver.
    pub parameters: Vec<DeclarationId>,
    /// The type that an extension adds it to.
    pub receiver: ExpressionId,
    /// It belongs to the class, in a language where an instance may have a namesake.
    pub is_static: bool,
    /// No other file can name it.
    pub is_private: bool,
    /// A module keeps it to itself, unless an export passes it on.
    pub is_unexported: bool,
    /// The body is elsewhere, or there is none.
    pub is_prototype: bool,
    /// A C struct, union or enum, which is named only after its keyword.
    pub is_tag: bool,
    /// A getter or setter: a function that is used as a field.
    pub is_property: bool,
    /// A type that can have no subtypes.
    pub is_final: bool,
    pub is_optional: bool,
    pub is_variadic: bool,
    pub indirection: Indirection,
}

/// The `*`s and `&`s of a C++ parameter. Types leave them out, but they tell overloads apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Indirection {
    pub pointers: u8,
    pub references: u8,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Kind {
    Module,
    Type,
    Interface,
    Alias,
    TypeParameter,
    /// Members that are added to a type from outside it: Rust's `impl`, a Go method, `A::f` in C++.
    Impl,
    Function,
    Constructor,
    #[default]
    Variable,
    Parameter,
    Field,
    Variant,
    Import,
    /// The preprocessor's, which can stand for any name.
    Macro,
    /// Rust's, which has a namespace of its own.
    MacroRules,
    Label,
    /// What a condition proves about a variable's type, within the declaration's extent.
    Narrowing,
    /// A new value for a variable, in a language where that declares nothing.
    Assignment,
}

/// Which kinds of declaration a name can mean where it stands.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Namespace {
    #[default]
    Any,
    Value,
    Type,
    /// In C and C++, all but tags and constructors.
    Ordinary,
    Tag,
    /// In Java and Rust, fields and methods may share a name.
    Field,
    Method,
    Macro,
    Label,
    /// A word such as `super` that stands for its receiver, a class, whose constructor it calls.
    Constructor,
    /// A keyword argument, whose receiver is the function called.
    Parameter,
    /// A key in a Go literal or a `case` in Java: a field if the receiver has it, or else in scope.
    Key,
    /// What is declared apart from the type that it extends.
    Extension,
}

impl Kind {
    pub fn is_callable(self) -> bool {
        matches!(self, Kind::Function | Kind::Constructor)
    }

    pub fn is_type(self) -> bool {
        matches!(self, Kind::Type | Kind::Interface | Kind::Alias)
    }

    pub fn is_variable(self) -> bool {
        matches!(self, Kind::Variable | Kind::Parameter | Kind::Field)
    }

    pub(super) fn is_container(self) -> bool {
        self.is_callable()
            || self.is_type()
            || matches!(
                self,
                Kind::Module | Kind::Impl | Kind::Macro | Kind::MacroRules
            )
    }
}

impl Namespace {
    pub fn accepts(self, declaration: &Declaration) -> bool {
        let kind = declaration.kind;
        match (self, kind) {
            (Namespace::Label, _) | (_, Kind::Label) => {
                self == Namespace::Label && kind == Kind::Label
            }
            (_, Kind::Import | Kind::Macro) | (Namespace::Any, _) => true,
            (Namespace::Macro, _) | (_, Kind::MacroRules) => {
                self == Namespace::Macro && kind == Kind::MacroRules
            }
            (Namespace::Constructor, _) | (_, Kind::Constructor) => false,
            (Namespace::Value, _) => !matches!(
                kind,
                Kind::Interface | Kind::Alias | Kind::TypeParameter | Kind::Module
            ),
            (Namespace::Type, _) => {
                kind.is_type() || matches!(kind, Kind::TypeParameter | Kind::Module | Kind::Variant)
            }
            (Namespace::Ordinary, _) => !declaration.is_tag,
            (Namespace::Tag, _) => kind == Kind::Type,
            (Namespace::Field | Namespace::Key, _) => kind != Kind::Function,
            (Namespace::Method, _) => kind == Kind::Function,
            (Namespace::Parameter, _) => kind == Kind::Parameter,
            (Namespace::Extension, _) => declaration.receiver != UNKNOWN,
        }
    }
}
