//! What the front ends build a file's symbols with.

use std::mem::replace;

use super::{MAX_PARSED_BYTES, ParserInput};
use crate::resolve::rules::{Family, Rules};
use crate::resolve::symbols::{
    Expression, ExpressionId, FILE_SCOPE, Name, Namespace, Operator, Reference, Role, ScopeId,
    Symbols, UNKNOWN,
};
use crate::syntax::{self, Document, Language, Node};
use crate::text::{Cancel, Span};

/// Deeper syntax is left unread, which keeps the stack small.
const MAX_DEPTH: usize = 160;

/// A parse error makes no larger node doubtful. Nearly every statement is shorter.
const MAX_SPOILED_BYTES: usize = 500;

pub struct Builder<'a> {
    pub out: Symbols,
    pub document: &'a Document,
    pub family: Family,
    pub rules: &'static Rules,
    pub grammar: Language,
    pub focus: &'a [usize],
    /// What is left out of every parse, in order.
    pub cuts: Vec<Span>,
    pub scope: ScopeId,
    /// Where the innermost branch around the current node ends.
    pub branch_end: Option<usize>,
    /// The statements that export what they declare.
    pub exported: Vec<Span>,
    /// What the enclosing function is expected to return.
    pub expected_result: ExpressionId,
    /// The values of its `return`s so far.
    pub returned: Vec<ExpressionId>,
    /// What a pattern is matched against, or what stands before a `?.`.
    pub subject: ExpressionId,
    /// Each statement is parsed alone, so what it binds has to outlast its block.
    pub is_fragment: bool,
    source: ParserInput,
    depth: usize,
    /// Macros within macros are parsed again at each level, so all parses share one allowance.
    parsed_bytes: usize,
    cancel: &'a Cancel,
}

impl<'a> Builder<'a> {
    pub fn new(
        document: &'a Document,
        family: Family,
        focus: &'a [usize],
        cancel: &'a Cancel,
    ) -> Builder<'a> {
        Builder {
            out: Symbols::empty(document.text.len()),
            document,
            family,
            rules: family.rules(),
            grammar: document.language,
            focus,
            cuts: Vec::new(),
            scope: FILE_SCOPE,
            branch_end: None,
            exported: Vec::new(),
            expected_result: UNKNOWN,
            returned: Vec::new(),
            subject: UNKNOWN,
            is_fragment: false,
            source: ParserInput::default(),
            depth: 0,
            parsed_bytes: 0,
            cancel,
        }
    }

    /// Parses the file or a fragment of it, and gives `lower` the root.
    pub fn parse<T: Default>(
        &mut self,
        source: ParserInput,
        lower: impl FnOnce(&mut Self, Node) -> T,
    ) -> T {
        let is_file = self.source.text.is_empty() && self.depth == 0;
        self.out.is_unparsed |= is_file;
        self.parsed_bytes += source.text.len();
        if source.text.len() > MAX_PARSED_BYTES || self.parsed_bytes > 2 * MAX_PARSED_BYTES {
            return T::default();
        }
        let Ok(Some(tree)) = syntax::parse(self.grammar, &source.text, self.cancel) else {
            return T::default();
        };
        self.out.is_unparsed &= !is_file;
        let outer = replace(&mut self.source, source);
        self.note_errors(tree.root_node());
        let result = lower(self, tree.root_node());
        self.source = outer;
        result
    }

    /// An error also spoils the statement or declaration that it is a direct part of.
    fn note_errors(&mut self, root: Node) {
        let mut pending = vec![root];
        while let Some(node) = pending.pop().filter(|_| root.has_error()) {
            for child in node.children(&mut node.walk()).filter(Node::has_error) {
                let is_small = node.byte_range().len() <= MAX_SPOILED_BYTES && node != root;
                match child.is_error() || child.is_missing() {
                    true if is_small => self.out.doubtful.push(self.span(node)),
                    true if child.byte_range().len() <= MAX_SPOILED_BYTES => {
                        self.out.doubtful.push(self.span(child))
                    }
                    // A long stretch that could not be placed still has sound parts.
                    _ => pending.push(child),
                }
            }
        }
    }

    /// Every recursion over the tree passes through here.
    pub fn nested<T: Default>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        if self.depth >= MAX_DEPTH {
            return T::default();
        }
        self.depth += 1;
        let result = lower(self);
        self.depth -= 1;
        result
    }

    pub fn text(&self, node: Node) -> Name {
        String::from_utf8_lossy(&self.source.text[node.byte_range()]).into()
    }

    /// The text of a string, without its quotes.
    pub fn unquoted(&self, node: Node) -> Name {
        self.text(node).trim_matches(['"', '\'', '`']).into()
    }

    /// Where a node is in the document.
    pub fn span(&self, node: Node) -> Span {
        let original = |offset| self.source.original(offset);
        let end = (original(node.end_byte().saturating_sub(1)) + 1).min(self.document.text.len());
        original(node.start_byte()).min(end)..end
    }

    pub fn add(&mut self, expression: Expression) -> ExpressionId {
        self.out.expressions.push(expression);
        ExpressionId(self.out.expressions.len() as u32 - 1)
    }

    /// Whatever is made of something unknown is unknown too.
    pub fn wrap(
        &mut self,
        inner: ExpressionId,
        make: impl FnOnce(ExpressionId) -> Expression,
    ) -> ExpressionId {
        match inner {
            UNKNOWN => UNKNOWN,
            _ => self.add(make(inner)),
        }
    }

    pub fn instance(&mut self, ty: ExpressionId) -> ExpressionId {
        self.wrap(ty, Expression::Instance)
    }

    pub fn operator(&mut self, operator: Operator, operand: ExpressionId) -> ExpressionId {
        self.wrap(operand, |operand| Expression::Operator(operator, operand))
    }

    pub fn element(&mut self, tuple: ExpressionId, position: usize) -> ExpressionId {
        self.wrap(tuple, |tuple| Expression::Element(tuple, position))
    }

    pub fn apply(&mut self, generic: ExpressionId, arguments: Vec<ExpressionId>) -> ExpressionId {
        if let Expression::Reference(reference) = &mut self.out[generic] {
            reference.type_arguments = arguments.len().try_into().unwrap_or(u8::MAX);
        }
        match arguments.is_empty() {
            true => generic,
            false => self.wrap(generic, |generic| {
                Expression::Apply(generic, arguments.into())
            }),
        }
    }

    pub fn builtin(&mut self, name: &str, arguments: Vec<ExpressionId>) -> ExpressionId {
        let generic = self.add(Expression::Builtin(name.into()));
        self.apply(generic, arguments)
    }

    /// A value of this type of the prelude.
    pub fn literal(&mut self, name: &str) -> ExpressionId {
        let ty = self.builtin(name, Vec::new());
        self.instance(ty)
    }

    /// A value of the prelude's collection of this name, holding such items.
    pub fn collection(&mut self, name: &str, item: ExpressionId) -> ExpressionId {
        let item = self.wrap(item, Expression::TypeOf);
        let ty = self.builtin(name, vec![item]);
        self.instance(ty)
    }

    pub fn union(&mut self, mut arms: Vec<ExpressionId>) -> ExpressionId {
        arms.retain(|&arm| arm != UNKNOWN);
        match arms[..] {
            [] => UNKNOWN,
            [only] => only,
            _ => self.add(Expression::Union(arms.into())),
        }
    }

    pub fn reference(
        &mut self,
        receiver: Option<ExpressionId>,
        name: Node,
        namespace: Namespace,
    ) -> ExpressionId {
        let is_type = matches!(namespace, Namespace::Type | Namespace::Tag);
        self.add(Expression::Reference(Reference {
            name: self.text(name),
            at: Some(self.span(name).start),
            scope: self.scope,
            namespace,
            receiver,
            role: if is_type { Role::Type } else { Role::Read },
            ..Reference::default()
        }))
    }

    pub fn member(&mut self, receiver: ExpressionId, name: Node) -> ExpressionId {
        self.reference(Some(receiver), name, Namespace::Any)
    }

    /// A word such as `super` that calls a constructor of this type.
    pub fn constructor_word(&mut self, ty: ExpressionId, word: Node) -> ExpressionId {
        self.reference(Some(ty), word, Namespace::Constructor)
    }

    /// A reference with no node of its own: it is spelt differently, or is part of a longer token.
    pub fn respelt(
        &mut self,
        receiver: Option<ExpressionId>,
        name: &str,
        at: usize,
        namespace: Namespace,
    ) -> ExpressionId {
        self.add(Expression::Reference(Reference {
            name: name.into(),
            at: Some(at),
            scope: self.scope,
            namespace,
            receiver,
            ..Reference::default()
        }))
    }

    /// Lowers a node for a second time, without its names counting as uses again.
    pub fn unwritten(&mut self, lower: impl FnOnce(&mut Self) -> ExpressionId) -> ExpressionId {
        let first_new = self.out.expressions.len();
        let lowered = lower(self);
        for expression in &mut self.out.expressions[first_new..] {
            if let Expression::Reference(reference) = expression {
                reference.at = None;
            }
        }
        lowered
    }

    /// A reference that is not written as one.
    pub fn implied(&mut self, receiver: Option<ExpressionId>, name: &str) -> ExpressionId {
        self.add(Expression::Reference(Reference {
            name: name.into(),
            scope: self.scope,
            receiver,
            ..Reference::default()
        }))
    }

    /// Gives a role to the reference that an expression ends in, if there is one.
    pub fn mark(&mut self, id: ExpressionId, role: Role, operand: ExpressionId) -> ExpressionId {
        if let (Role::Write, Expression::Reference(value)) = (role, &mut self.out[operand])
            && value.role == Role::Read
        {
            value.operand = id;
        }
        match &mut self.out[id] {
            Expression::Reference(reference) => {
                reference.role = role;
                reference.operand = operand;
            }
            &mut Expression::Apply(generic, _) if role != Role::Write => {
                self.mark(generic, role, operand);
            }
            _ => {}
        }
        id
    }
}
