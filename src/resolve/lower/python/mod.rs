//! Python's statements and expressions.

mod declarations;

use declarations::{bind, class, function};

use super::nodes::{child, field, fields, first, of_kind, parts, parts_of};
use super::{Builder, ParserInput};
use crate::resolve::symbols::{
    Expression, ExpressionId, FILE_SCOPE, Kind, Name, Namespace, Operator, Role, STAR, UNKNOWN,
};
use crate::syntax::Node;

pub fn node(b: &mut Builder, node: Node, expected: ExpressionId) -> Option<ExpressionId> {
    match node.kind() {
        "import_statement" | "import_from_statement" => import(b, node),
        "decorated_definition" => {
            let decorators = of_kind(node, "decorator").into_iter();
            let names = decorators.map(|decorator| {
                let lowered = b.optional(first(decorator));
                b.mark(lowered, Role::Call, UNKNOWN);
                Name::from(b.out.head(lowered))
            });
            let names: Vec<_> = names.collect();
            let definition = field(node, "definition")?;
            match definition.kind() {
                "function_definition" => drop(function(b, definition, &names, UNKNOWN)),
                _ => drop(b.lower(definition)),
            }
        }
        "function_definition" | "lambda" => return Some(function(b, node, &[], expected)),
        "class_definition" => class(b, node),
        "assignment" => {
            let ty = b.field(node, "type");
            let value = b.field(node, "right");
            let left = field(node, "left")?;
            bind(b, left, node, ty, value);
            if b.scope == FILE_SCOPE && &*b.text(left) == "__all__" {
                b.out.listed_exports = listed_exports(b, field(node, "right"));
            }
            return Some(value);
        }
        "named_expression" => {
            let name = field(node, "name")?;
            let value = b.field(node, "value");
            b.within(b.function_scope(), |b| bind(b, name, node, UNKNOWN, value));
            return Some(value);
        }
        "type_alias_statement" => {
            let left = first(field(node, "left")?)?;
            let id = b.declare(first(left).or(Some(left)), Kind::Alias, node);
            b.out[id].ty = b.field(node, "right");
        }
        "for_statement" | "for_in_clause" => {
            // What is iterated over can't see the loop's own variable.
            let left = field(node, "left")?;
            let items = b.field(node, "right");
            let item = b.operator(Operator::Item, items);
            bind(b, left, field(node, "right")?, UNKNOWN, item);
            b.field(node, "body");
            b.field(node, "alternative");
        }
        "list_comprehension"
        | "set_comprehension"
        | "dictionary_comprehension"
        | "generator_expression" => {
            let item = b.block(node, |b| b.children(node).first().copied())?;
            let name = match node.kind() {
                "dictionary_comprehension" => "dict",
                _ => "list",
            };
            return Some(b.collection(name, item));
        }
        "list" | "set" => {
            let item = b.children(node).first().copied().unwrap_or_default();
            return Some(b.collection("list", item));
        }
        "as_pattern" => {
            let value = b.optional(first(node));
            let parent = node.parent()?.kind();
            let value = match parent {
                "except_clause" => b.instance(value),
                "case_pattern" => value,
                _ => b.operator(Operator::Enter, value),
            };
            let target = parts(node).pop()?;
            bind(b, first(target).unwrap_or(target), node, UNKNOWN, value);
        }
        "global_statement" | "nonlocal_statement" => {
            for name in parts(node) {
                let outer = b.out[b.scope]
                    .parent
                    .filter(|_| node.kind() == "nonlocal_statement");
                let value = b.within(outer.unwrap_or(FILE_SCOPE), |b| b.lower(name));
                b.import(name, node, value);
            }
        }
        "if_statement" | "elif_clause" => conditional(b, node),
        "call" => {
            let callee = field(node, "function")?;
            if &*b.text(callee) == "super" {
                b.field(node, "arguments");
                return Some(b.receiver(Expression::Super));
            }
            let callee = b.lower(callee);
            let arguments = field(node, "arguments")?;
            let values = match arguments.kind() {
                "argument_list" => parts(arguments),
                _ => vec![arguments],
            };
            let call = b.call(callee, values);
            return Some(
                relation(b, call, arguments)
                    .or_else(|| special_call(b, call))
                    .unwrap_or(call),
            );
        }
        "keyword_argument" => {
            let callee = match b.out[expected] {
                Expression::Argument(call, _) => match b.out[call] {
                    Expression::Call(callee, _) => callee,
                    _ => UNKNOWN,
                },
                _ => UNKNOWN,
            };
            let name = b.reference(Some(callee), field(node, "name")?, Namespace::Parameter);
            let value = b.expect_field(node, "value", name);
            b.mark(name, Role::Write, value);
            return Some(name);
        }
        "subscript" | "generic_type" => {
            let generic = b.optional(first(node));
            let list = child(node, "type_parameter").map(parts);
            let list = list.unwrap_or_else(|| fields(node, "subscript"));
            let is_slice = list.iter().any(|part| part.kind() == "slice");
            let arguments = b.all(list);
            return Some(match b.out.head(generic) {
                _ if is_slice => generic,
                "Union" => b.union(arguments),
                "Optional" | "ClassVar" | "Final" | "Annotated" | "Required" | "NotRequired" => {
                    *arguments.first()?
                }
                "type" | "Type" => b.wrap(*arguments.first()?, Expression::TypeOf),
                "tuple" | "Tuple" if !b.text(node).contains("...") => {
                    b.add(Expression::Tuple(arguments.into()))
                }
                _ => b.apply(generic, arguments),
            });
        }
        "type" => return Some(annotation(b, first(node)?)),
        "member_type" => {
            let receiver = b.optional(first(node));
            return Some(b.member(receiver, parts(node).pop()?));
        }
        "conditional_expression" => {
            let all = b.children(node);
            return Some(b.union(vec![*all.first()?, *all.last()?]));
        }
        "dotted_name" => {
            let names = parts(node);
            // In a `case`, a lone name captures and a dotted one is a constant.
            if names.len() == 1 && node.parent()?.kind() != "class_pattern" {
                bind(b, names[0], node, UNKNOWN, UNKNOWN);
                return Some(UNKNOWN);
            }
            let step = |left, name| Some(b.reference(left, name, Namespace::Any));
            return names.into_iter().fold(None, step);
        }
        _ => return None,
    }
    Some(UNKNOWN)
}

fn import(b: &mut Builder, node: Node) {
    // Each part of `a.b.c` is a reference to a module.
    let dotted = |b: &mut Builder, mut left: Option<ExpressionId>, path: Node| {
        for name in parts(path) {
            let receiver = left.unwrap_or_else(|| b.module(""));
            let module = b.member(receiver, name);
            left = Some(b.mark(module, Role::Import, UNKNOWN));
        }
        left.unwrap_or_default()
    };
    let from = field(node, "module_name").map(|path| match child(path, "import_prefix") {
        Some(dots) => {
            let package = b.module(&b.text(dots));
            child(path, "dotted_name").map_or(package, |rest| dotted(b, Some(package), rest))
        }
        None => dotted(b, None, path),
    });
    if child(node, "wildcard_import").is_some() {
        let span = b.span(node);
        let star = b.declare_named(STAR.into(), span.start, Kind::Import, span);
        b.out[star].value = from.unwrap_or_default();
    }
    for item in fields(node, "name") {
        let value = dotted(b, from, field(item, "name").unwrap_or(item));
        match (field(item, "alias"), first(item)) {
            (Some(alias), _) => drop(b.import(alias, node, value)),
            (None, Some(name)) if from.is_some() => drop(b.import(name, node, value)),
            (None, Some(top)) => {
                let everything = b.module("");
                let value = b.implied(Some(everything), &b.text(top));
                b.import(top, node, value);
            }
            (None, None) => {}
        }
    }
}

/// The strings of `__all__`, unless the file works on the list any further.
fn listed_exports(b: &Builder, list: Option<Node>) -> Option<Vec<Name>> {
    let list = list.filter(|list| matches!(list.kind(), "list" | "tuple"))?;
    let mut mentions = memchr::memmem::find_iter(&b.document.text, "__all__");
    let name = |item: Node| (item.kind() == "string").then(|| b.unquoted(item));
    let names = parts(list).into_iter().map(name);
    mentions.nth(1).is_none().then(|| names.collect())?
}

/// What a model's field holds, if the call declares a relation.
fn relation(b: &mut Builder, call: ExpressionId, arguments: Node) -> Option<ExpressionId> {
    let Expression::Call(callee, _) = b.out[call] else {
        return None;
    };
    b.rules.declarers.get(b.out.head(callee))?;
    let class = match child(first(arguments)?, "string_content") {
        Some(content) if &*b.text(content) == "self" => return Some(b.receiver(Expression::This)),
        Some(content) => {
            // The application's name stands before a dot.
            let path = b.text(content);
            let name = path.rsplit('.').next()?;
            b.respelt(
                None,
                name,
                b.span(content).end - name.len(),
                Namespace::Type,
            )
        }
        None => *b.out.arguments(call).first()?,
    };
    Some(b.instance(class))
}

/// A type in an annotation, where a string is a type's name too.
fn annotation(b: &mut Builder, node: Node) -> ExpressionId {
    let start = b.out.expressions.len();
    let ty = match child(node, "string_content") {
        Some(content) => {
            let source = ParserInput::new(b.document, b.span(content), &[], ["", "\n"]);
            b.parse(source, |b, root| b.optional(first(root).and_then(first)))
        }
        None if &*b.text(node) == "Self" || b.text(node).ends_with(".Self") => {
            b.receiver(Expression::This)
        }
        None => b.lower(node),
    };
    for expression in &mut b.out.expressions[start..] {
        if let Expression::Reference(reference) = expression
            && reference.role == Role::Read
        {
            reference.role = Role::Type;
        }
    }
    ty
}

/// The calls of `typing` that are syntax in all but name.
fn special_call(b: &mut Builder, call: ExpressionId) -> Option<ExpressionId> {
    let Expression::Call(callee, arguments) = b.out[call].clone() else {
        return None;
    };
    match (b.out.head(callee), &arguments[..]) {
        ("cast", [ty, _]) => Some(b.instance(*ty)),
        ("type", [value]) => Some(b.wrap(*value, Expression::TypeOf)),
        ("TypeVar", [_, rest @ ..]) => {
            // It has no name in the text, so the call's id stands in for its offset.
            let id = b.declare_named(Name::default(), call.0 as usize, Kind::TypeParameter, 0..0);
            let keywords = rest
                .iter()
                .filter_map(|&argument| b.out.reference(argument));
            let bounds = keywords
                .filter(|keyword| &*keyword.name == "bound")
                .map(|keyword| keyword.operand);
            b.out[id].bases = bounds.collect();
            Some(b.add(Expression::Declared(id)))
        }
        _ => None,
    }
}

/// `if isinstance(x, T):` gives `x` that type in the branch.
fn conditional(b: &mut Builder, node: Node) {
    let mut test = field(node, "condition");
    b.optional(test);
    while let Some(both) = test.filter(|test| child(*test, "and").is_some()) {
        test = field(both, "left");
    }
    let is_check = |test: &Node| {
        field(*test, "function").is_some_and(|function| &*b.text(function) == "isinstance")
    };
    let arguments = test
        .filter(is_check)
        .map(|call| parts_of(call, "arguments"));
    if let (Some(&[name, ty]), Some(branch)) = (arguments.as_deref(), field(node, "consequence")) {
        let ty = b.lower(ty);
        b.narrow(name, ty, branch);
    }
    b.field(node, "consequence");
    b.all(fields(node, "alternative"));
}
