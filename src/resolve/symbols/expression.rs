//! Expressions and types, with only as much of each as bears on what a name means.

use serde::Deserialize;

use super::{DeclarationId, ExpressionId, Name, Namespace, ScopeId};

/// A type is an expression too: one whose value is that type. Pointers and references are left out.
#[derive(Clone, Debug)]
pub enum Expression {
    Unknown,
    Reference(Reference),
    /// A type of the language's prelude, whatever the file's own names hide.
    Builtin(Name),
    /// A function or type that is written in place, or a declaration that needs no lookup.
    Declared(DeclarationId),
    /// The module that this path names, seen from this scope.
    Import(Name, ScopeId),
    /// The receiver, inside this type or `impl`.
    This(DeclarationId),
    /// The same, without the type's own members.
    Super(DeclarationId),
    /// The nearest receiver that a scope has, where a closure may bring its own.
    Receiver(ScopeId),
    /// The receiver that a function of this type is called on.
    ReceiverOf(ExpressionId),
    /// An argument for the parameter of this name or, with no name, for the last.
    Named(Name, ExpressionId),
    /// A value of this type.
    Instance(ExpressionId),
    /// The type of this value.
    TypeOf(ExpressionId),
    Call(ExpressionId, Box<[ExpressionId]>),
    /// Type arguments. In Python and Go, where the two look alike, it may also be an index.
    Apply(ExpressionId, Box<[ExpressionId]>),
    Operator(Operator, ExpressionId),
    Tuple(Box<[ExpressionId]>),
    Element(ExpressionId, usize),
    /// Has the members of each of these.
    Union(Box<[ExpressionId]>),
    /// The result of arithmetic on two values: the wider of their types.
    Arithmetic(ExpressionId, ExpressionId),
    /// What this call expects as its argument at this position.
    Argument(ExpressionId, usize),
    /// What a function of this type is given at this position.
    Parameter(ExpressionId, usize),
    /// A value, seen as the variant or struct that a pattern names.
    Downcast {
        value: ExpressionId,
        to: ExpressionId,
    },
    /// A conditional type's result, with the variables of its pattern bound.
    Matched {
        subject: ExpressionId,
        pattern: ExpressionId,
        result: ExpressionId,
    },
}

#[derive(Clone, Debug, Default)]
pub struct Reference {
    pub name: Name,
    /// Where it is written. One that the syntax only implies is nowhere.
    pub at: Option<usize>,
    pub scope: ScopeId,
    pub namespace: Namespace,
    /// What stands before the dot.
    pub receiver: Option<ExpressionId>,
    pub role: Role,
    /// How many type arguments are written after it.
    pub type_arguments: u8,
    /// The call that it is the callee of, the value that is written to it, or the name that it is
    /// assigned to. For the type of a C++ variable, the call of its constructor.
    pub operand: ExpressionId,
}

/// What a use does with a name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Role {
    Call,
    #[default]
    Read,
    Write,
    Type,
    Import,
    /// A function that is passed or stored.
    Value,
    /// Proved to be no use: a namesake, or another declaration.
    Other,
    /// In a comment, a string or prose.
    Text,
}

/// Syntax that takes a value apart. A prelude gives each result as a field: see [`Operator::field`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operator {
    /// What a loop over it yields.
    Item,
    /// What Go's `range` yields first.
    Key,
    Index,
    Await,
    /// Rust's `?`.
    Try,
    /// Python's `with`.
    Enter,
    /// What a call returns.
    Result,
}

impl Role {
    pub const ALL: [Role; 8] = [
        Role::Call,
        Role::Read,
        Role::Write,
        Role::Type,
        Role::Import,
        Role::Value,
        Role::Other,
        Role::Text,
    ];

    pub fn is_use(self) -> bool {
        !matches!(self, Role::Other | Role::Text)
    }

    pub fn name(self) -> &'static str {
        match self {
            Role::Call => "call",
            Role::Read => "read",
            Role::Write => "write",
            Role::Type => "type",
            Role::Import => "import",
            Role::Value => "value",
            Role::Other => "other",
            Role::Text => "text",
        }
    }
}

impl Operator {
    pub fn field(self) -> &'static str {
        match self {
            Operator::Item => "__item",
            Operator::Key => "__key",
            Operator::Index => "__index",
            Operator::Await => "__await",
            Operator::Try => "__try",
            Operator::Enter => "__enter",
            Operator::Result => "__result",
        }
    }
}
