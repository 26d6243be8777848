//! One file's scopes, declarations and references, in the form that all languages share. It is made
//! from that file alone, and outlives the parse tree.

mod declaration;
mod expression;
mod tables;

use std::cmp::Reverse;
use std::ops::{Index, IndexMut};

pub use declaration::{Declaration, Indirection, Kind, Namespace};
pub use expression::{Expression, Operator, Reference, Role};
use tables::Tables;

use crate::sort::MergeSort;
use crate::syntax::{Analysis, Document};
use crate::text::Span;

pub type Name = Box<str>;

#[derive(Debug, Default)]
pub struct Symbols {
    pub scopes: Vec<Scope>,
    pub declarations: Vec<Declaration>,
    pub expressions: Vec<Expression>,
    /// What its `package` clause says.
    pub package: Name,
    /// It is C++ and not C, which a header's name does not tell.
    pub is_cpp: bool,
    /// Text that only another platform compiles.
    pub inactive: Vec<Span>,
    /// In order of their starts. Only known where assignments give variables their types.
    pub loops: Vec<Span>,
    /// What Python's `__all__` lists, if it is plain to see.
    pub listed_exports: Option<Vec<Name>>,
    /// The strings that name a module, each with its quotes.
    pub paths: Vec<(Span, ExpressionId)>,
    /// Where the parser lost its way, in order and apart. What it made of a name there proves nothing.
    pub doubtful: Vec<Span>,
    /// The functions that were not read at all, since the code that was asked about does not name them.
    pub omitted: Vec<Name>,
    /// The text was past the parser's limits, so nothing is declared.
    pub is_unparsed: bool,
    tables: Tables,
}

#[derive(Debug)]
pub struct Scope {
    pub parent: Option<ScopeId>,
    pub kind: ScopeKind,
    /// The declaration whose members, parameters or type parameters it holds.
    pub owner: Option<DeclarationId>,
    pub span: Span,
    /// Modules and types all of whose members are imported into it.
    pub globs: Vec<ExpressionId>,
    /// The dotted name of a namespace or a class that other files may add to.
    pub path: Option<Name>,
    /// A value whose members need no receiver here, besides those of the class around.
    pub receiver: ExpressionId,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScopeKind {
    Module,
    Members,
    Function,
    Block,
}

impl ScopeKind {
    pub fn is_local(self) -> bool {
        matches!(self, ScopeKind::Function | ScopeKind::Block)
    }
}

macro_rules! ids {
    ($($id:ident => $field:ident: $item:ty),*) => {$(
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(pub u32);

        impl Index<$id> for Symbols {
            type Output = $item;
            fn index(&self, id: $id) -> &$item {
                &self.$field[id.0 as usize]
            }
        }

        impl IndexMut<$id> for Symbols {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$field[id.0 as usize]
            }
        }
    )*};
}

ids!(
    ScopeId => scopes: Scope,
    DeclarationId => declarations: Declaration,
    ExpressionId => expressions: Expression
);

/// The top level of the file.
pub const FILE_SCOPE: ScopeId = ScopeId(0);
/// Names that importers see and the file itself does not, as in `export { a as b }`.
pub const EXPORTS: ScopeId = ScopeId(1);
/// The export that `require` gives, if a CommonJS module has replaced its `exports`.
pub const WHOLE_EXPORT: &str = "module.exports";
/// The name that Python's `from a import *` is declared under.
pub const STAR: &str = "*";
/// The file as a module.
pub const FILE: DeclarationId = DeclarationId(0);
/// Stands for whatever is absent or not understood.
pub const UNKNOWN: ExpressionId = ExpressionId(0);

impl Symbols {
    /// The symbols of a file of this length that declares nothing.
    pub fn empty(length: usize) -> Symbols {
        let scope = |span| Scope {
            parent: None,
            kind: ScopeKind::Module,
            owner: Some(FILE),
            span,
            globs: Vec::new(),
            path: None,
            receiver: UNKNOWN,
        };
        let file = Declaration {
            kind: Kind::Module,
            members: Some(FILE_SCOPE),
            ..Declaration::default()
        };
        Symbols {
            scopes: vec![scope(0..length), scope(0..0)],
            declarations: vec![file],
            expressions: vec![Expression::Unknown],
            ..Symbols::default()
        }
    }

    pub fn ids(&self) -> impl Iterator<Item = DeclarationId> + use<> {
        (0..self.declarations.len() as u32).map(DeclarationId)
    }

    pub fn reference(&self, id: ExpressionId) -> Option<&Reference> {
        match &self[id] {
            Expression::Reference(reference) => Some(reference),
            _ => None,
        }
    }

    /// The name that a type is known by, without qualifiers or arguments: `Map` in `a.Map<K, V>`.
    pub fn head(&self, id: ExpressionId) -> &str {
        match &self[id] {
            Expression::Reference(reference) => &reference.name,
            Expression::Builtin(name) => name,
            Expression::Apply(generic, _) => self.head(*generic),
            _ => "",
        }
    }

    /// The arguments of a call, or the type arguments of a generic.
    pub fn arguments(&self, id: ExpressionId) -> &[ExpressionId] {
        match &self[id] {
            Expression::Call(_, all) | Expression::Apply(_, all) => all,
            _ => &[],
        }
    }

    pub fn path_at(&self, offset: usize) -> Option<&(Span, ExpressionId)> {
        self.paths.iter().find(|(span, _)| span.contains(&offset))
    }

    pub fn is_doubtful(&self, offset: usize) -> bool {
        let next = self.doubtful.partition_point(|span| span.end <= offset);
        self.doubtful
            .get(next)
            .is_some_and(|span| span.contains(&offset))
    }

    pub fn scope_at(&self, offset: usize) -> ScopeId {
        let innermost = (self.scopes.iter()).rposition(|scope| scope.span.contains(&offset));
        ScopeId(innermost.unwrap_or(0) as u32)
    }

    /// This scope and those around it, innermost first.
    pub fn outwards(&self, scope: ScopeId) -> impl Iterator<Item = ScopeId> {
        std::iter::successors(Some(scope), |&scope| self[scope].parent)
    }

    /// Whether a function lies between a scope and one around it, so that it runs at another time.
    pub fn is_deferred(&self, inner: ScopeId, outer: ScopeId) -> bool {
        let mut between = self.outwards(inner).take_while(|&scope| scope != outer);
        between.any(|scope| self[scope].kind == ScopeKind::Function)
    }

    /// The type or `impl` that has this declaration as a member.
    pub fn owner(&self, id: DeclarationId) -> Option<DeclarationId> {
        let scope = &self[self[id].scope];
        scope.owner.filter(|_| scope.kind == ScopeKind::Members)
    }

    /// Whether nothing outside its function can name it.
    pub fn is_local(&self, id: DeclarationId) -> bool {
        self[self[id].scope].kind.is_local()
    }

    /// What it is called as part of a qualified name. An `impl` goes by the name of its type.
    pub fn label(&self, id: DeclarationId) -> &str {
        match self[id].kind {
            Kind::Impl => self.head(self[id].ty),
            _ => &self[id].name,
        }
    }

    /// The named definitions around an offset, outermost first, without one whose name is there.
    pub fn around(&self, offset: usize) -> Vec<DeclarationId> {
        let mut around: Vec<_> = self
            .covering(offset)
            .filter(|&id| {
                let declaration = &self[id];
                let is_variable = matches!(declaration.kind, Kind::Variable | Kind::Field);
                (declaration.at != offset || declaration.kind == Kind::Impl)
                    && (declaration.kind.is_container() || (is_variable && !self.is_local(id)))
                    && !self.label(id).is_empty()
            })
            .collect();
        around.merge_sort_by_key(|&id| (Reverse(self[id].extent.len()), id));
        // An extension method is declared twice: in its class, and for its receiver.
        around.dedup_by_key(|id| (self[*id].at, self.label(*id)));
        // In `self.x = f()`, the call is in the method and not in the attribute.
        let mut is_in_function = false;
        around.retain(|&id| {
            is_in_function |= self[id].kind.is_callable();
            !(is_in_function && matches!(self[id].kind, Kind::Variable | Kind::Field))
        });
        around
    }
}

impl Analysis for Symbols {
    fn memory(&self, _: &Document) -> usize {
        /// A name or a short list, with the allocator's overhead.
        const HEAP_BYTES: usize = 40;
        size_of_val(&*self.scopes)
            + self.declarations.len() * (size_of::<Declaration>() + HEAP_BYTES)
            + self.expressions.len() * (size_of::<Expression>() + HEAP_BYTES)
    }
}
