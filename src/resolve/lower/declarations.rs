//! How the front ends declare names and open scopes.

use std::mem::{replace, take};

use super::Builder;
use crate::resolve::symbols::{
    Declaration, DeclarationId, Expression, ExpressionId, FILE_SCOPE, Kind, Name, Operator, Role,
    Scope, ScopeId, ScopeKind, UNKNOWN,
};
use crate::syntax::Node;
use crate::text::Span;

/// How many of the latest declarations a front end searches, which keeps its time linear.
pub const MAX_LOOK_BACK: usize = 2000;

impl Builder<'_> {
    pub fn declare_named(
        &mut self,
        name: Name,
        at: usize,
        kind: Kind,
        extent: Span,
    ) -> DeclarationId {
        self.push(Declaration {
            name,
            at,
            kind,
            scope: self.scope,
            extent,
            branch_end: self.branch_end,
            ..Declaration::default()
        })
    }

    pub fn push(&mut self, declaration: Declaration) -> DeclarationId {
        self.out.declarations.push(declaration);
        DeclarationId(self.out.declarations.len() as u32 - 1)
    }

    /// Declares a name in the current scope. With no name, the declaration is anonymous.
    pub fn declare(&mut self, name: Option<Node>, kind: Kind, whole: Node) -> DeclarationId {
        let text = name.map(|name| self.text(name)).unwrap_or_default();
        let at = self.span(name.unwrap_or(whole)).start;
        self.declare_named(text, at, kind, self.span(whole))
    }

    /// A variable, or a field if it is among members.
    pub fn variable(
        &mut self,
        name: Node,
        whole: Node,
        ty: ExpressionId,
        value: ExpressionId,
    ) -> DeclarationId {
        let is_member = self.out[self.scope].kind == ScopeKind::Members;
        let kind = if is_member {
            Kind::Field
        } else {
            Kind::Variable
        };
        let id = self.declare(Some(name), kind, whole);
        self.out[id].ty = ty;
        self.out[id].value = value;
        id
    }

    /// Whether the current scope, which must be a local one, has this name so far.
    pub fn is_declared_here(&self, name: &str) -> bool {
        let start = self.out[self.scope].span.start;
        let latest = self.out.declarations.iter().rev().take(MAX_LOOK_BACK);
        let mut inside = latest.take_while(|declaration| {
            declaration.extent.end >= start || declaration.scope >= self.scope
        });
        inside.any(|declaration| declaration.scope == self.scope && &*declaration.name == name)
    }

    /// Hides a local declaration from the text before this offset.
    pub fn visible_from(&mut self, id: DeclarationId, offset: usize) {
        if self.out.is_local(id) {
            self.out[id].visible_from = offset;
        }
    }

    pub fn import(&mut self, name: Node, whole: Node, value: ExpressionId) -> DeclarationId {
        let id = self.declare(Some(name), Kind::Import, whole);
        self.out[id].value = self.mark(value, Role::Import, UNKNOWN);
        id
    }

    pub fn module(&mut self, path: &str) -> ExpressionId {
        self.add(Expression::Import(path.into(), self.scope))
    }

    /// The module that a string names.
    pub fn module_at(&mut self, path: Node) -> ExpressionId {
        let module = self.module(&self.unquoted(path));
        self.out.paths.push((self.span(path), module));
        module
    }

    pub fn here(&mut self) -> &mut Scope {
        &mut self.out[self.scope]
    }

    pub fn within<T>(&mut self, scope: ScopeId, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = replace(&mut self.scope, scope);
        let result = lower(self);
        self.scope = outer;
        result
    }

    pub fn new_scope(
        &mut self,
        kind: ScopeKind,
        owner: Option<DeclarationId>,
        span: Span,
    ) -> ScopeId {
        self.out.scopes.push(Scope {
            parent: Some(self.scope),
            kind,
            owner,
            span,
            globs: Vec::new(),
            path: None,
            receiver: UNKNOWN,
        });
        ScopeId(self.out.scopes.len() as u32 - 1)
    }

    pub fn block<T>(&mut self, node: Node, lower: impl FnOnce(&mut Self) -> T) -> T {
        if self.is_fragment && self.function_scope() == FILE_SCOPE {
            return lower(self);
        }
        let scope = self.new_scope(ScopeKind::Block, None, self.span(node));
        self.within(scope, lower)
    }

    /// The dotted name that something of this name would have here.
    pub fn path_to(&self, name: &str) -> Name {
        let mut outer = self.out.outwards(self.scope);
        match outer.find_map(|scope| self.out[scope].path.as_deref()) {
            None | Some("") => name.into(),
            Some(outer) => format!("{outer}.{name}").into(),
        }
    }

    /// A new scope for the namespace with this dotted name.
    pub fn namespace(&mut self, path: Name, span: Span) -> ScopeId {
        let scope = self.new_scope(ScopeKind::Module, None, span);
        self.out[scope].path = Some(path);
        scope
    }

    /// Declares a field for a constructor's parameter.
    pub fn promote(&mut self, parameter: DeclarationId) -> Option<DeclarationId> {
        let members = self.enclosing_members()?;
        let Declaration {
            name,
            at,
            extent,
            ty,
            ..
        } = &self.out[parameter];
        let field = Declaration {
            name: name.clone(),
            at: *at,
            extent: extent.clone(),
            ty: *ty,
            kind: Kind::Field,
            scope: members,
            ..Declaration::default()
        };
        Some(self.push(field))
    }

    /// Opens the scope of a declaration's type parameters.
    pub fn generic<T>(&mut self, owner: DeclarationId, lower: impl FnOnce(&mut Self) -> T) -> T {
        let scope = self.new_scope(
            ScopeKind::Block,
            Some(owner),
            self.out[owner].extent.clone(),
        );
        self.within(scope, lower)
    }

    pub fn members<T>(&mut self, owner: DeclarationId, lower: impl FnOnce(&mut Self) -> T) -> T {
        let kind = match self.out[owner].kind {
            Kind::Module => ScopeKind::Module,
            _ => ScopeKind::Members,
        };
        let scope = self.new_scope(kind, Some(owner), self.out[owner].extent.clone());
        self.out[owner].members = Some(scope);
        self.within(scope, lower)
    }

    /// `head` declares the parameters and gives the type of the result. `body` gives the value that
    /// is returned without a `return`, and is told what is expected of it.
    pub fn function(
        &mut self,
        id: DeclarationId,
        expected: ExpressionId,
        head: impl FnOnce(&mut Self) -> ExpressionId,
        body: impl FnOnce(&mut Self, ExpressionId) -> ExpressionId,
    ) -> ExpressionId {
        let scope = self.new_scope(ScopeKind::Function, Some(id), self.out[id].extent.clone());
        let branch_end = self.branch_end.take();
        self.within(scope, |b| {
            b.out[id].ty = head(b);
            let result = match b.out[id].ty {
                UNKNOWN => b.operator(Operator::Result, expected),
                ty => b.instance(ty),
            };
            let result = b.operator(Operator::Await, result);
            let outer_result = replace(&mut b.expected_result, result);
            let outer_returned = take(&mut b.returned);
            let last = body(b, result);
            b.expected_result = outer_result;
            let mut returned = replace(&mut b.returned, outer_returned);
            returned.push(last);
            b.out[id].value = b.union(returned);
        });
        self.branch_end = branch_end;
        self.add(Expression::Declared(id))
    }

    /// Adds a parameter to the function being declared. One with no type takes it from `expected`,
    /// the type that the function should have.
    pub fn parameter(
        &mut self,
        name: Option<Node>,
        whole: Node,
        ty: ExpressionId,
        expected: ExpressionId,
    ) -> DeclarationId {
        let id = self.declare(name, Kind::Parameter, whole);
        self.out[id].ty = ty;
        if let Some(function) = self.out[self.scope].owner {
            let position = self.out[function].parameters.len();
            self.out[id].value = self.wrap(expected, |function| {
                Expression::Parameter(function, position)
            });
            self.out[function].parameters.push(id);
        }
        id
    }

    pub fn type_parameter(&mut self, name: Node) -> DeclarationId {
        let id = self.declare(Some(name), Kind::TypeParameter, name);
        if let Some(owner) = self.out[self.scope].owner {
            self.out[owner].type_parameters.push(id);
        }
        id
    }

    /// The owners of the scopes of this kind around the current one, innermost first.
    pub fn enclosing(&self, kind: ScopeKind) -> impl Iterator<Item = DeclarationId> {
        let scopes = self.out.outwards(self.scope).map(|id| &self.out[id]);
        scopes.filter_map(move |scope| scope.owner.filter(|_| scope.kind == kind))
    }

    /// The innermost type or `impl`.
    pub fn enclosing_type(&self) -> Option<DeclarationId> {
        self.enclosing(ScopeKind::Members).next()
    }

    pub fn enclosing_members(&self) -> Option<ScopeId> {
        self.out[self.enclosing_type()?].members
    }

    /// The nearest scope that is not a block.
    pub fn function_scope(&self) -> ScopeId {
        let mut scopes = self.out.outwards(self.scope);
        (scopes.find(|&id| self.out[id].kind != ScopeKind::Block)).unwrap_or(FILE_SCOPE)
    }

    /// `this` or `super` of the innermost type.
    pub fn receiver(&mut self, make: fn(DeclarationId) -> Expression) -> ExpressionId {
        let owner = self.enclosing_type();
        owner.map_or(UNKNOWN, |owner| self.add(make(owner)))
    }

    /// The type of `this`.
    pub fn own_type(&mut self) -> ExpressionId {
        let this = self.receiver(Expression::This);
        self.wrap(this, Expression::TypeOf)
    }

    /// Says that a variable has this type throughout a branch.
    pub fn narrow(&mut self, name: Node, ty: ExpressionId, branch: Node) {
        let id = self.declare(Some(name), Kind::Narrowing, branch);
        self.out[id].ty = ty;
    }
}
