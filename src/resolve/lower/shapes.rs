//! The walk over a tree, and the nodes that a language's table describes.

use super::nodes::{child, field, first, parts, parts_of};
use super::{Builder, c, csharp, go, java, kotlin, php, python, ruby, rust, script};
use crate::resolve::rules::{Family, NodeShape};
use crate::resolve::symbols::{Expression, ExpressionId, Kind, Namespace, Role, UNKNOWN};
use crate::syntax::Node;

impl Builder<'_> {
    /// Lowers a node. `expected` is a value of the type that its context wants, which gives the
    /// keys of a literal and the parameters of a closure their meaning.
    pub fn expect(&mut self, node: Node, expected: ExpressionId) -> ExpressionId {
        let front_end = match self.family {
            Family::C => c::node,
            Family::CSharp => csharp::node,
            Family::Kotlin => kotlin::node,
            Family::Php => php::node,
            Family::Ruby => ruby::node,
            Family::Go => go::node,
            Family::Java => java::node,
            Family::Python => python::node,
            Family::Rust => rust::node,
            Family::Script => script::node,
        };
        let kind = node.kind();
        let outer = self.branch_end;
        if self.rules.assignment_declares {
            self.note_flow(kind, node);
        }
        let lowered = self.nested(|b| match b.rules.nodes.get(kind) {
            Some(shape) => b.shaped(shape, node, expected),
            None => front_end(b, node, expected).unwrap_or_else(|| {
                b.children(node);
                UNKNOWN
            }),
        });
        self.branch_end = outer;
        lowered
    }

    fn note_flow(&mut self, kind: &str, node: Node) {
        if self.rules.branches.contains(kind) {
            self.branch_end = Some(self.span(node).end);
        }
        if self.rules.loops.contains(kind) {
            self.out.loops.push(self.span(node));
        }
    }

    pub fn lower(&mut self, node: Node) -> ExpressionId {
        self.expect(node, UNKNOWN)
    }

    pub fn optional(&mut self, node: Option<Node>) -> ExpressionId {
        node.map_or(UNKNOWN, |node| self.lower(node))
    }

    pub fn field(&mut self, node: Node, name: &str) -> ExpressionId {
        self.optional(field(node, name))
    }

    pub fn expect_field(&mut self, node: Node, name: &str, expected: ExpressionId) -> ExpressionId {
        field(node, name).map_or(UNKNOWN, |node| self.expect(node, expected))
    }

    pub fn all(&mut self, nodes: Vec<Node>) -> Vec<ExpressionId> {
        nodes.into_iter().map(|node| self.lower(node)).collect()
    }

    pub fn children(&mut self, node: Node) -> Vec<ExpressionId> {
        self.all(parts(node))
    }

    /// Lowers the children but for one.
    pub fn children_except(&mut self, node: Node, skipped: Option<Node>) {
        for part in parts(node) {
            if Some(part) != skipped {
                self.lower(part);
            }
        }
    }

    /// Lowers the statements of a node's body in the current scope.
    pub fn body(&mut self, node: Node) -> ExpressionId {
        self.all(parts_of(node, "body"));
        UNKNOWN
    }

    pub fn call(&mut self, callee: ExpressionId, arguments: Vec<Node>) -> ExpressionId {
        // The arguments refer to the call, so it needs its id first.
        let call = self.add(Expression::Call(callee, Box::default()));
        let arguments = arguments.into_iter().enumerate().map(|(position, node)| {
            let expected = match node.named_child_count() {
                0 => UNKNOWN,
                _ => self.add(Expression::Argument(call, position)),
            };
            self.expect(node, expected)
        });
        self.out[call] = Expression::Call(callee, arguments.collect());
        self.mark(callee, Role::Call, call);
        call
    }

    /// A constructor's call of another: its base's after `base_word`, or its own class's after
    /// `this`. `list` is the kind of the child that holds the arguments.
    pub fn delegation(&mut self, node: Node, base_word: &str, list: &str) -> Option<()> {
        let (word, class) = match child(node, base_word) {
            Some(word) => (word, self.receiver(Expression::Super)),
            None => (child(node, "this")?, self.receiver(Expression::This)),
        };
        let callee = self.constructor_word(class, word);
        self.call(callee, parts(child(node, list)?));
        Some(())
    }

    /// Declares the unnamed subclass that a body after an expression or an enum's constant makes.
    pub fn anonymous_class(&mut self, body: Node, base: ExpressionId) -> ExpressionId {
        let id = self.declare(None, Kind::Type, body);
        self.out[id].bases.push(base);
        self.members(id, |b| b.children(body));
        self.add(Expression::Declared(id))
    }

    /// An argument that names its parameter. `expected` is what its call has passed down.
    pub fn named_argument(
        &mut self,
        name: Node,
        value: Option<Node>,
        expected: ExpressionId,
    ) -> ExpressionId {
        if let Expression::Argument(call, _) = self.out[expected]
            && let Expression::Call(callee, _) = self.out[call]
        {
            self.reference(Some(callee), name, Namespace::Parameter);
        }
        let value = value.map_or(UNKNOWN, |value| self.expect(value, expected));
        self.add(Expression::Named(self.text(name), value))
    }

    pub fn with_subject<T>(
        &mut self,
        subject: ExpressionId,
        lower: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.subject, subject);
        let result = lower(self);
        self.subject = outer;
        result
    }

    /// Lowers statements, and gives the value of the last.
    pub fn last_of(&mut self, mut nodes: Vec<Node>, expected: ExpressionId) -> ExpressionId {
        let last = nodes.pop();
        self.all(nodes);
        last.map_or(UNKNOWN, |last| self.expect(last, expected))
    }

    /// A key of a literal and its value, where `literal` is a value of the literal's type.
    pub fn keyed(&mut self, literal: ExpressionId, key: Node, value: Option<Node>) -> ExpressionId {
        let member = self.member(literal, key);
        let value = value.map_or(UNKNOWN, |value| self.expect(value, member));
        self.mark(member, Role::Write, value);
        value
    }

    /// Where all names share one namespace, the parser can't always tell a type from a value.
    fn type_name(&mut self, receiver: Option<ExpressionId>, name: Node) -> ExpressionId {
        let namespace = match self.rules.namespace {
            Namespace::Any => Namespace::Any,
            _ => Namespace::Type,
        };
        let id = self.reference(receiver, name, namespace);
        self.mark(id, Role::Type, UNKNOWN)
    }

    /// Lowers the children, and gives the values of those in these fields.
    fn picking(
        &mut self,
        node: Node,
        names: &[String],
        expected: ExpressionId,
    ) -> Vec<ExpressionId> {
        let picked: Vec<_> = names.iter().filter_map(|name| field(node, name)).collect();
        let mut others = parts(node);
        others.retain(|child| !picked.contains(child));
        self.all(others);
        picked
            .into_iter()
            .map(|part| self.expect(part, expected))
            .collect()
    }

    fn shaped(&mut self, shape: &NodeShape, node: Node, expected: ExpressionId) -> ExpressionId {
        let each = |b: &mut Self| {
            parts(node)
                .iter()
                .map(|part| b.expect(*part, expected))
                .collect::<Vec<_>>()
        };
        match shape {
            NodeShape::Name => self.reference(None, node, self.rules.namespace),
            NodeShape::TypeName => self.type_name(None, node),
            NodeShape::Label => self.reference(None, node, Namespace::Label),
            NodeShape::Labelled(name) => {
                let label = field(node, name);
                self.within(self.function_scope(), |b| {
                    b.declare(label, Kind::Label, node)
                });
                self.children_except(node, label);
                UNKNOWN
            }
            NodeShape::Block => {
                self.block(node, |b| b.children(node));
                UNKNOWN
            }
            NodeShape::Transparent => each(self).pop().unwrap_or_default(),
            NodeShape::Skipped => UNKNOWN,
            NodeShape::Return => {
                let value = first(node).map(|value| self.expect(value, self.expected_result));
                self.returned.extend(value);
                UNKNOWN
            }
            NodeShape::Tuple => {
                let elements = self.children(node);
                self.add(Expression::Tuple(elements.into()))
            }
            NodeShape::Union => {
                let arms = each(self);
                self.union(arms)
            }
            NodeShape::Either(names) => {
                let arms = self.picking(node, names, expected);
                self.union(arms)
            }
            NodeShape::Member(receiver, name) => {
                let receiver = Some(self.field(node, receiver));
                let namespace = self.rules.namespace;
                field(node, name).map_or(UNKNOWN, |name| self.reference(receiver, name, namespace))
            }
            NodeShape::TypeMember(receiver, name) => {
                let receiver = Some(self.field(node, receiver));
                field(node, name).map_or(UNKNOWN, |name| self.type_name(receiver, name))
            }
            NodeShape::Call(callee, arguments) => {
                let callee = self.field(node, callee);
                self.call(callee, parts_of(node, arguments))
            }
            NodeShape::Apply(generic, arguments) => {
                let generic = self.field(node, generic);
                let arguments = self.all(parts_of(node, arguments));
                self.apply(generic, arguments)
            }
            NodeShape::Cast(ty) => {
                let ty = self.picking(node, std::slice::from_ref(ty), UNKNOWN).pop();
                self.instance(ty.unwrap_or_default())
            }
            NodeShape::Assignment(target, value) => {
                let target = self.field(node, target);
                let value = self.expect_field(node, value, target);
                self.mark(target, Role::Write, value)
            }
            NodeShape::Update => {
                let target = self.optional(first(node));
                self.mark(target, Role::Write, UNKNOWN)
            }
            NodeShape::Operator(operator) => {
                let operand = self.children(node).first().copied();
                self.operator(*operator, operand.unwrap_or_default())
            }
            NodeShape::Literal(name) => {
                self.children(node);
                self.literal(name)
            }
            NodeShape::Number => self.literal(type_of_number(&self.text(node))),
            NodeShape::Builtin(name, arguments) => {
                let arguments = self.picking(node, arguments, UNKNOWN);
                self.builtin(name, arguments)
            }
            NodeShape::Primitive => self.builtin(&self.text(node), Vec::new()),
        }
    }
}

/// The type of a literal in Java, C# or C++. An unsigned number has a type that the prelude lacks.
fn type_of_number(literal: &str) -> &'static str {
    let literal = literal.to_ascii_lowercase();
    let is_decimal = !literal.contains('x');
    match literal.chars().last() {
        Some('f') if is_decimal => "float",
        _ if is_decimal && literal.contains(['.', 'e', 'd']) => "double",
        _ if literal.contains('u') => "unsigned",
        Some('l') => "long",
        _ => "int",
    }
}
