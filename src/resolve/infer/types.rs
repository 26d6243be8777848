//! What expressions evaluate to, and what names resolve to.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use crate::resolve::symbols::{DeclarationId, ExpressionId};
use crate::resolve::unit::{Symbol, Unit};

/// More arms than this are rarely worth their cost.
const MAX_ARMS: usize = 24;

#[derive(Clone, Default)]
pub enum Type {
    #[default]
    Unknown,
    Outside(Outside),
    Package(Package),
    /// A value of a declared type, or a module.
    Instance(Binding),
    Function(Binding),
    /// A type itself, as opposed to a value of it.
    Meta(Rc<Type>),
    Tuple(Rc<[Type]>),
    Union(Rc<[Type]>),
}

#[derive(Clone, Default)]
pub enum Resolution {
    /// Never empty. The best comes first.
    Found(Vec<Binding>),
    Package(Package),
    Outside(Outside),
    /// Inference has stopped.
    #[default]
    Unknown,
}

/// A declaration, with what its type parameters stand for.
#[derive(Clone)]
pub struct Binding {
    pub symbol: Symbol,
    pub environment: Environment,
}

/// A namespace that no one file declares.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Package {
    Folder(PathBuf),
    /// Java's `a.b` or C++'s `a::b`. The empty name is the top.
    Named(String),
}

/// Something whose definition is not in the roots.
#[derive(Clone, Debug, Default)]
pub struct Outside {
    /// The import that it came by, if any.
    pub module: Rc<str>,
    pub name: Rc<str>,
    /// A value, as opposed to a module, a type or a function named by its path.
    pub is_value: bool,
    /// How many members lie between the module and it. Past the first, they may be a value's.
    pub depth: u8,
    /// It has type arguments, so its members may lead back into the roots.
    pub is_generic: bool,
}

/// A list of frames, the latest first. Clones share them.
#[derive(Clone, Default)]
pub struct Environment(Option<Rc<(Frame, Environment)>>);

pub enum Frame {
    /// A type parameter's argument; or, for a type or an `impl`, the actual type of the receiver.
    Bound(Symbol, Argument),
    /// Types that are written in this file, each with the actual type that it has to match.
    Inferred(Arc<Unit>, Vec<(ExpressionId, Argument)>),
}

/// Most arguments are never needed, and each may cost the parse of a file.
pub enum Argument {
    Known(Type),
    Lazy {
        unit: Arc<Unit>,
        expression: ExpressionId,
        environment: Environment,
        /// The expression is a type, and the argument is a value of that.
        is_type: bool,
        value: RefCell<Option<Type>>,
    },
}

impl Type {
    pub fn meta(self) -> Type {
        match self {
            Type::Unknown => self,
            _ => Type::Meta(self.into()),
        }
    }

    /// A value of this type.
    pub fn instance(&self) -> Type {
        match self {
            Type::Meta(ty) => Type::clone(ty),
            Type::Tuple(all) => Type::Tuple(all.iter().map(Type::instance).collect()),
            Type::Union(all) => Type::union(all.iter().map(Type::instance)),
            Type::Outside(outside) => Type::Outside(Outside {
                is_value: true,
                ..outside.clone()
            }),
            _ => self.clone(),
        }
    }

    pub fn union(arms: impl IntoIterator<Item = Type>) -> Type {
        let mut all: Vec<Type> = Vec::new();
        for arm in arms {
            for arm in arm.arms() {
                if all.len() < MAX_ARMS && !all.iter().any(|known| known.is_same(arm)) {
                    all.push(arm.clone());
                }
            }
        }
        match all.len() {
            0 | 1 => all.pop().unwrap_or_default(),
            _ => Type::Union(all.into()),
        }
    }

    pub fn arms(&self) -> &[Type] {
        match self {
            Type::Union(all) => all,
            _ => std::slice::from_ref(self),
        }
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self, Type::Unknown)
    }

    /// Whether it is a type as one is written, and not a value of one.
    pub fn is_type(&self) -> bool {
        match self {
            Type::Meta(_) => true,
            Type::Outside(outside) => !outside.is_value,
            Type::Union(all) | Type::Tuple(all) => all.iter().any(Type::is_type),
            _ => false,
        }
    }

    /// The declared type of a value, with its arguments.
    pub(super) fn binding(&self) -> Option<&Binding> {
        match self {
            Type::Instance(binding) => Some(binding),
            _ => None,
        }
    }

    /// The declared type of a value.
    pub fn symbol(&self) -> Option<&Symbol> {
        self.binding().map(|binding| &binding.symbol)
    }

    /// Whether two types have the same members, whatever their arguments.
    pub fn is_like(&self, other: &Type) -> bool {
        match (self, other) {
            (Type::Instance(one), Type::Instance(other)) => one.symbol == other.symbol,
            (Type::Outside(one), Type::Outside(other)) => one.name == other.name,
            (Type::Meta(one), Type::Meta(other)) => one.is_like(other),
            (Type::Package(one), Type::Package(other)) => one == other,
            _ => false,
        }
    }

    fn is_same(&self, other: &Type) -> bool {
        match (self, other) {
            (Type::Unknown, Type::Unknown) => true,
            (Type::Instance(one), Type::Instance(other)) => {
                one.symbol == other.symbol
                    && one.symbol.type_parameters.is_empty()
                    && !one.symbol.name.is_empty()
            }
            _ => false,
        }
    }
}

impl Resolution {
    pub fn of(bindings: Vec<Binding>) -> Resolution {
        match bindings.is_empty() {
            true => Resolution::Unknown,
            false => Resolution::Found(bindings),
        }
    }

    pub fn of_symbols(symbols: impl IntoIterator<Item = Symbol>) -> Resolution {
        Resolution::of(symbols.into_iter().map(Binding::of).collect())
    }

    pub fn outside(module: &str, name: &str) -> Resolution {
        Resolution::Outside(Outside {
            module: module.into(),
            name: name.into(),
            ..Outside::default()
        })
    }

    pub fn bindings(&self) -> &[Binding] {
        match self {
            Resolution::Found(all) => all,
            _ => &[],
        }
    }

    pub fn is_found(&self) -> bool {
        matches!(self, Resolution::Found(_) | Resolution::Package(_))
    }

    /// This if it is found, and otherwise whichever of the two says more.
    pub fn or_else(self, other: impl FnOnce() -> Resolution) -> Resolution {
        if self.is_found() {
            return self;
        }
        match other() {
            Resolution::Unknown => self,
            other if other.is_found() || matches!(self, Resolution::Unknown) => other,
            _ => self,
        }
    }
}

impl Binding {
    pub fn of(symbol: Symbol) -> Binding {
        Binding {
            symbol,
            environment: Environment::default(),
        }
    }

    /// Another declaration of its file, under the same type arguments.
    pub fn sibling(&self, id: DeclarationId) -> Binding {
        Binding {
            symbol: self.symbol.unit.symbol(id),
            environment: self.environment.clone(),
        }
    }

    pub fn with(&self, frame: Frame) -> Binding {
        Binding {
            symbol: self.symbol.clone(),
            environment: self.environment.with(frame),
        }
    }
}

impl Environment {
    pub fn with(&self, frame: Frame) -> Environment {
        Environment(Some(Rc::new((frame, self.clone()))))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn frames(&self) -> impl Iterator<Item = &Frame> {
        std::iter::successors(self.0.as_deref(), |(_, rest)| rest.0.as_deref())
            .map(|(frame, _)| frame)
    }
}

impl Argument {
    pub fn lazy(
        unit: &Arc<Unit>,
        expression: ExpressionId,
        environment: &Environment,
        is_type: bool,
    ) -> Argument {
        Argument::Lazy {
            unit: unit.clone(),
            expression,
            environment: environment.clone(),
            is_type,
            value: RefCell::default(),
        }
    }
}
