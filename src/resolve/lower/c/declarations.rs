//! The variables, functions and typedefs of C and C++.

use super::name;
use super::types::template_parameters;
use crate::resolve::lower::Builder;
use crate::resolve::lower::nodes::{child, field, fields, first, parts, parts_of};
use crate::resolve::symbols::{
    DeclarationId, Expression, ExpressionId, Indirection, Kind, Operator, Role, ScopeKind, UNKNOWN,
};
use crate::syntax::Node;

pub fn declaration(b: &mut Builder, node: Node, expected: ExpressionId) -> Option<ExpressionId> {
    match node.kind() {
        "declaration" | "field_declaration" | "type_definition" | "function_definition" => {
            let ty = b.field(node, "type");
            let declarators = fields(node, "declarator");
            // An unnamed struct or union lends its fields, and so does a macro that lists some.
            let is_lent = declarators.is_empty() && node.kind() == "field_declaration";
            let is_named = field(node, "type").is_some_and(|ty| field(ty, "name").is_some());
            if let Some(owner) = b.out[b.scope].owner.filter(|_| is_lent && !is_named) {
                b.out[owner].bases.push(ty);
            }
            let mut is_done = false;
            for declarator in declarators {
                is_done |= declare(b, node, declarator, ty, UNKNOWN);
            }
            // A macro that heads a block looks like a definition of nothing.
            if !is_done {
                b.field(node, "body");
            }
        }
        "for_range_loop" => b.block(node, |b| {
            let ty = b.field(node, "type");
            let items = b.field(node, "right");
            let item = b.operator(Operator::Item, items);
            if let Some(declarator) = field(node, "declarator") {
                declare(b, node, declarator, ty, item);
            }
            b.field(node, "body");
        }),
        "parameter_declaration" => {
            let ty = b.field(node, "type");
            declare(b, node, field(node, "declarator")?, ty, UNKNOWN);
        }
        "lambda_expression" => {
            b.field(node, "captures");
            let id = b.declare(None, Kind::Function, node);
            let head = field(node, "declarator");
            return Some(function(b, id, node, head, UNKNOWN, expected));
        }
        _ => return None,
    }
    Some(UNKNOWN)
}

/// What a declarator comes down to.
#[derive(Default)]
struct Declarator<'t> {
    name: Option<Node<'t>>,
    ty: ExpressionId,
    /// The part with the parameters, if it declares a function and not a pointer to one.
    function: Option<Node<'t>>,
    value: Option<Node<'t>>,
    indirection: Indirection,
}

fn unwrap<'t>(b: &mut Builder, declarator: Option<Node<'t>>, ty: ExpressionId) -> Declarator<'t> {
    let mut unwrapped = Declarator {
        name: declarator,
        ty,
        ..Declarator::default()
    };
    while let Some(node) = unwrapped
        .name
        .filter(|name| name.kind().ends_with("_declarator"))
    {
        let inner = field(node, "declarator");
        let is_pointer = inner.is_some_and(|inner| {
            inner.kind().ends_with("parenthesized_declarator")
                && first(inner).is_some_and(|nested| nested.named_child_count() > 0)
        });
        let Indirection {
            pointers,
            references,
        } = &mut unwrapped.indirection;
        match node.kind().trim_start_matches("abstract_") {
            "pointer_declarator" | "array_declarator" => *pointers = pointers.saturating_add(1),
            "reference_declarator" => *references = 1 + u8::from(child(node, "&&").is_some()),
            _ => {}
        }
        unwrapped.name = match node.kind() {
            "structured_binding_declarator" => break,
            "function_declarator" | "abstract_function_declarator" if is_pointer => {
                let id = b.declare(None, Kind::Function, node);
                unwrapped.ty =
                    b.nested(|b| function(b, id, node, Some(node), unwrapped.ty, UNKNOWN));
                inner
            }
            "function_declarator" => {
                unwrapped.function = Some(node);
                inner
            }
            "parenthesized_declarator" | "reference_declarator" | "variadic_declarator" => {
                parts(node).pop()
            }
            "attributed_declarator" => first(node),
            _ => {
                b.field(node, "size");
                unwrapped.value = unwrapped.value.or(field(node, "value"));
                inner
            }
        };
    }
    unwrapped
}

/// Returns whether it has lowered the body of `whole`.
fn declare(
    b: &mut Builder,
    whole: Node,
    declarator: Node,
    ty: ExpressionId,
    value: ExpressionId,
) -> bool {
    let unwrapped = unwrap(b, Some(declarator), ty);
    let Some(mut last) = unwrapped.name else {
        return false;
    };
    let mut qualifier = None;
    while let (Some(inner), "qualified_identifier" | "template_function") =
        (field(last, "name"), last.kind())
    {
        qualifier = field(last, "scope")
            .map(|scope| name(b, qualifier, scope))
            .or(qualifier);
        last = inner;
    }
    let Some(owner) = qualifier else {
        return declare_unqualified(b, whole, last, &unwrapped, value);
    };
    let id = b.declare(None, Kind::Impl, whole);
    b.out[id].ty = owner;
    b.members(id, |b| {
        declare_unqualified(b, whole, last, &unwrapped, value)
    })
}

fn declare_unqualified(
    b: &mut Builder,
    whole: Node,
    name: Node,
    unwrapped: &Declarator,
    value: ExpressionId,
) -> bool {
    let has = |keyword| {
        (parts(whole).iter())
            .any(|part| part.kind() == "storage_class_specifier" && child(*part, keyword).is_some())
    };
    let is_local =
        b.out[b.scope].kind.is_local() && b.enclosing(ScopeKind::Function).next().is_some();
    // In a body, C++ means `T x(a)` as a variable.
    let head = unwrapped.function.filter(|_| !(is_local && b.out.is_cpp));
    if name.kind() == "structured_binding_declarator" {
        let value = unwrapped.value.map_or(value, |given| b.lower(given));
        for (position, name) in parts(name).into_iter().enumerate() {
            let element = b.element(value, position);
            b.variable(name, whole, UNKNOWN, element);
        }
        return false;
    }
    let id = if whole.kind() == "type_definition" {
        let id = b.declare(Some(name), Kind::Alias, whole);
        b.out[id].ty = match head {
            Some(head) => {
                let id = b.declare(None, Kind::Function, head);
                function(b, id, head, Some(head), unwrapped.ty, UNKNOWN)
            }
            None => unwrapped.ty,
        };
        id
    } else if head.is_some() {
        let id = b.declare(Some(name), Kind::Function, whole);
        if b.out
            .owner(id)
            .is_some_and(|owner| b.out.label(owner) == &*b.out[id].name)
        {
            b.out[id].kind = Kind::Constructor;
        }
        b.out[id].is_prototype = field(whole, "body").is_none();
        function(b, id, whole, head, unwrapped.ty, UNKNOWN);
        id
    } else {
        let declared = b.instance(unwrapped.ty);
        let written = unwrapped.value.or(field(whole, "default_value"));
        let list = written.filter(|written| written.kind() == "argument_list");
        let mut arguments = list.map(|list| b.children(list)).unwrap_or_default();
        let written = written.filter(|_| list.is_none());
        let value = written.map_or(value, |written| b.expect(written, declared));
        // The arguments of `T x(a, b)` parse as the types of parameters.
        for parameter in unwrapped
            .function
            .into_iter()
            .flat_map(|head| parts_of(head, "parameters"))
        {
            let argument = b.field(parameter, "type");
            arguments.push(b.mark(argument, Role::Read, UNKNOWN));
        }
        match written.filter(|written| written.kind() == "initializer_list") {
            Some(braces) => arguments.resize(parts(braces).len(), UNKNOWN),
            None => arguments.extend(written.map(|_| value)),
        }
        let is_object = unwrapped.indirection == Indirection::default() && !has("extern");
        if b.out.is_cpp && is_object && b.out[b.scope].kind != ScopeKind::Members {
            let call = b.add(Expression::Call(unwrapped.ty, arguments.into()));
            b.mark(unwrapped.ty, Role::Type, call);
        }
        let id = b.variable(name, whole, unwrapped.ty, value);
        b.visible_from(id, b.out[id].at);
        b.out[id].is_prototype = has("extern");
        id
    };
    b.out[id].is_private = has("static") && b.out.owner(id).is_none();
    head.is_some()
}

fn function(
    b: &mut Builder,
    id: DeclarationId,
    whole: Node,
    head: Option<Node>,
    result: ExpressionId,
    expected: ExpressionId,
) -> ExpressionId {
    let lower_head = |b: &mut Builder| {
        template_parameters(b, whole);
        for parameter in head
            .map(|head| parts_of(head, "parameters"))
            .unwrap_or_default()
        {
            let ty = b.field(parameter, "type");
            let unwrapped = unwrap(b, field(parameter, "declarator"), ty);
            if unwrapped.name.is_some() || &*b.text(parameter) != "void" {
                b.field(parameter, "default_value");
                let id = b.parameter(unwrapped.name, parameter, unwrapped.ty, expected);
                b.out[id].is_optional = field(parameter, "default_value").is_some();
                b.out[id].indirection = unwrapped.indirection;
                b.out[id].is_variadic = parameter.kind().starts_with("variadic");
            }
        }
        let trailing = head.and_then(|head| child(head, "trailing_return_type"));
        trailing.map_or(result, |ty| b.optional(first(ty)))
    };
    b.function(id, expected, lower_head, |b, _| {
        b.optional(child(whole, "field_initializer_list"));
        b.body(whole)
    })
}
