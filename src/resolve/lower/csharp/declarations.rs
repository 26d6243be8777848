//! C#'s namespaces, types and members.

use super::{bind, ty};
use crate::resolve::lower::Builder;
use crate::resolve::lower::nodes::{child, field, first, of_kind, parts, parts_of, parts_of_child};
use crate::resolve::symbols::{
    Declaration, DeclarationId, Expression, ExpressionId, Kind, Operator, ScopeKind, UNKNOWN,
};
use crate::syntax::Node;

pub fn node(b: &mut Builder, node: Node, expected: ExpressionId) -> Option<ExpressionId> {
    match node.kind() {
        "using_directive" => using(b, node)?,
        "namespace_declaration" | "file_scoped_namespace_declaration" => namespace(b, node)?,
        "class_declaration" | "struct_declaration" | "record_declaration" | "enum_declaration" => {
            class(b, node, Kind::Type)
        }
        "interface_declaration" => class(b, node, Kind::Interface),
        "delegate_declaration" => delegate(b, node),
        "method_declaration" | "local_function_statement" => {
            let id = function(b, node, field(node, "name"), Kind::Function, UNKNOWN);
            let receiver = parts_of(node, "parameters").first().copied();
            if receiver.is_some_and(|receiver| has_modifier(b, receiver, "this"))
                && let [receiver, rest @ ..] = &b.out[id].parameters[..]
            {
                let extended = b.out[*receiver].ty;
                let parameters = rest.to_vec();
                extension(b, id, extended, parameters);
            }
        }
        "extension_declaration" => extension_block(b, node)?,
        "constructor_declaration" => {
            function(b, node, field(node, "name"), Kind::Constructor, UNKNOWN);
        }
        "destructor_declaration" | "operator_declaration" | "conversion_operator_declaration" => {
            function(b, node, None, Kind::Function, UNKNOWN);
        }
        "lambda_expression" | "anonymous_method_expression" => {
            let id = function(b, node, None, Kind::Function, expected);
            return Some(b.add(Expression::Declared(id)));
        }
        "constructor_initializer" => b.delegation(node, "base", "argument_list")?,
        "property_declaration" | "event_declaration" | "indexer_declaration" => property(b, node),
        "enum_member_declaration" => {
            let own = b.own_type();
            b.variable(field(node, "name")?, node, own, UNKNOWN);
            b.field(node, "value");
        }
        "variable_declaration" => variables(b, node),
        _ => return None,
    }
    Some(UNKNOWN)
}

fn has_modifier(b: &Builder, node: Node, word: &str) -> bool {
    parts(node)
        .into_iter()
        .any(|part| part.kind() == "modifier" && &*b.text(part) == word)
}

fn attributes(b: &mut Builder, node: Node) {
    b.all(of_kind(node, "attribute_list"));
}

/// The `IList` of `void IList.Add()`.
fn explicit_interface(b: &mut Builder, member: Node) {
    let specifier = child(member, "explicit_interface_specifier");
    ty(b, specifier.and_then(first));
}

fn using(b: &mut Builder, node: Node) -> Option<()> {
    let path = parts(node).pop()?;
    let target = match field(node, "name").or(child(node, "static")) {
        Some(_) => {
            // The usings of a scope don't see each other.
            let outer = b.path_to("");
            let scope = b.namespace(outer.trim_end_matches('.').into(), b.span(node));
            b.out[scope].parent = b.out[b.scope].parent;
            b.within(scope, |b| ty(b, Some(path)))
        }
        None => b.module(&b.text(path).replace("global::", "")),
    };
    match field(node, "name") {
        Some(alias) if b.out.reference(target).is_some() => drop(b.import(alias, node, target)),
        Some(alias) => {
            let id = b.declare(Some(alias), Kind::Alias, node);
            b.out[id].ty = target;
            b.out[id].is_private = true;
        }
        None => b.here().globs.push(target),
    }
    Some(())
}

fn namespace(b: &mut Builder, node: Node) -> Option<()> {
    let name = field(node, "name")?;
    let outer = b.scope;
    for part in b.text(name).split('.') {
        b.scope = b.namespace(b.path_to(part.trim()), b.span(node));
    }
    b.children_except(node, Some(name));
    b.scope = outer;
    Some(())
}

fn type_parameters(b: &mut Builder, node: Node) {
    let clauses = of_kind(node, "type_parameter_constraints_clause");
    for parameter in parts_of_child(node, "type_parameter_list") {
        let id = b.type_parameter(field(parameter, "name").unwrap_or(parameter));
        for &clause in &clauses {
            if first(clause).is_some_and(|name| b.text(name) == b.out[id].name) {
                ty(b, first(clause));
                let bounds = parts(clause)
                    .into_iter()
                    .skip(1)
                    .map(|bound| ty(b, field(bound, "type")));
                b.out[id].bases = bounds.collect();
            }
        }
    }
}

fn class(b: &mut Builder, node: Node, kind: Kind) {
    attributes(b, node);
    let id = b.declare(field(node, "name"), kind, node);
    b.out[id].is_final = has_modifier(b, node, "sealed")
        || matches!(node.kind(), "struct_declaration" | "enum_declaration");
    b.out[id].is_private = has_modifier(b, node, "file");
    let path = has_modifier(b, node, "partial").then(|| b.path_to(&b.out[id].name));
    b.generic(id, |b| {
        type_parameters(b, node);
        let listed = parts_of_child(node, "base_list");
        let written = listed.iter().filter(|base| base.kind() != "argument_list");
        let bases = written.map(|&base| match base.kind() {
            "primary_constructor_base_type" => ty(b, field(base, "type")),
            _ => ty(b, Some(base)),
        });
        b.out[id].bases = bases.collect();
        b.members(id, |b| {
            b.here().path = path;
            if child(node, "parameter_list").is_some() {
                primary_constructor(b, node, id, &listed);
            }
            b.body(node)
        });
    });
}

/// Every member can read its parameters, so each is a field too.
fn primary_constructor(b: &mut Builder, node: Node, class: DeclarationId, bases: &[Node]) {
    let id = b.declare(
        field(node, "name"),
        Kind::Constructor,
        child(node, "parameter_list").unwrap_or(node),
    );
    let head = |b: &mut Builder| {
        parameters(b, child(node, "parameter_list"), UNKNOWN);
        for parameter in b.out[id].parameters.clone() {
            b.promote(parameter);
            b.out[parameter].visible_from = usize::MAX;
        }
        UNKNOWN
    };
    b.function(id, UNKNOWN, head, |b, _| {
        let mut lists = bases.iter().filter_map(|&base| {
            child(base, "argument_list").or((base.kind() == "argument_list").then_some(base))
        });
        match (lists.next(), b.out[class].bases.first()) {
            (Some(list), Some(&base)) => b.call(base, parts(list)),
            _ => UNKNOWN,
        }
    });
}

fn delegate(b: &mut Builder, node: Node) {
    let id = b.declare(field(node, "name"), Kind::Type, node);
    b.out[id].is_final = true;
    b.generic(id, |b| {
        type_parameters(b, node);
        b.members(id, |b| {
            let call = b.declare_named("Invoke".into(), b.out[id].at, Kind::Function, b.span(node));
            let head = |b: &mut Builder| {
                parameters(b, field(node, "parameters"), UNKNOWN);
                ty(b, field(node, "type"))
            };
            b.function(call, UNKNOWN, head, |_, _| UNKNOWN)
        });
    });
}

fn parameters(b: &mut Builder, list: Option<Node>, expected: ExpressionId) {
    let Some(list) = list else { return };
    if list.kind() == "implicit_parameter" {
        b.parameter(Some(list), list, UNKNOWN, expected);
    }
    for parameter in of_kind(list, "parameter") {
        attributes(b, parameter);
        let written = ty(b, field(parameter, "type"));
        let id = b.parameter(field(parameter, "name"), parameter, written, expected);
        if child(parameter, "=").is_some() {
            b.out[id].is_optional = true;
            b.optional(parts(parameter).pop());
        }
    }
    // The grammar gives `params` no node of its own.
    if let Some(name) = field(list, "name") {
        let written = ty(b, field(list, "type"));
        let id = b.parameter(Some(name), name, written, UNKNOWN);
        b.out[id].is_variadic = true;
    }
}

fn function(
    b: &mut Builder,
    node: Node,
    name: Option<Node>,
    kind: Kind,
    expected: ExpressionId,
) -> DeclarationId {
    attributes(b, node);
    let id = b.declare(name, kind, node);
    let body = field(node, "body").or(child(node, "block"));
    b.out[id].is_prototype = body.is_none();
    b.out[id].is_private = has_modifier(b, node, "private");
    let head = |b: &mut Builder| {
        type_parameters(b, node);
        explicit_interface(b, node);
        parameters(b, field(node, "parameters"), expected);
        ty(b, field(node, "returns").or(field(node, "type")))
    };
    b.function(id, expected, head, |b, result| {
        b.optional(child(node, "constructor_initializer"));
        body.map_or(UNKNOWN, |body| b.expect(body, result))
    });
    id
}

/// Declares an extension member a second time, in its namespace and with a receiver.
fn extension(
    b: &mut Builder,
    member: DeclarationId,
    extended: ExpressionId,
    parameters: Vec<DeclarationId>,
) {
    let class = b.out[b.scope].owner;
    let module = b
        .out
        .outwards(b.scope)
        .find(|&scope| b.out[scope].kind == ScopeKind::Module);
    let namespace = module.and_then(|scope| b.out[scope].path.clone());
    let scope = b.new_scope(ScopeKind::Members, class, 0..0);
    b.out[scope].path = namespace;
    let own = &b.out[member];
    let twin = Declaration {
        name: own.name.clone(),
        extent: own.extent.clone(),
        bases: Vec::new(),
        type_parameters: own.type_parameters.clone(),
        receiver: extended,
        parameters,
        scope,
        ..*own
    };
    b.push(twin);
}

fn extension_block(b: &mut Builder, node: Node) -> Option<()> {
    let receiver = child(node, "receiver_parameter")?;
    let members = b.scope;
    b.block(node, |b| {
        type_parameters(b, node);
        let extended = ty(b, field(receiver, "type"));
        if let Some(name) = field(receiver, "name") {
            bind(b, name, extended, UNKNOWN);
        }
        for member in parts(child(node, "extension_body")?) {
            let first_new = b.out.declarations.len();
            b.lower(member);
            let declared = b
                .out
                .ids()
                .skip(first_new)
                .find(|&id| b.out[id].scope == b.scope);
            if let Some(id) = declared {
                b.out[id].scope = members;
                b.within(members, |b| {
                    extension(b, id, extended, b.out[id].parameters.clone())
                });
            }
        }
        Some(())
    })
}

fn property(b: &mut Builder, node: Node) {
    attributes(b, node);
    explicit_interface(b, node);
    let written = ty(b, field(node, "type"));
    let id = match field(node, "name") {
        Some(name) => b.declare(Some(name), Kind::Field, node),
        None => b.declare_named(
            Operator::Index.field().into(),
            b.span(node).start,
            Kind::Field,
            b.span(node),
        ),
    };
    b.out[id].ty = written;
    b.out[id].is_private = has_modifier(b, node, "private");
    let accessors = b.declare(None, Kind::Function, node);
    let head = |b: &mut Builder| {
        parameters(b, field(node, "parameters"), UNKNOWN);
        written
    };
    b.function(accessors, UNKNOWN, head, |b, result| {
        for accessor in parts_of(node, "accessors") {
            b.block(accessor, |b| {
                let word = field(accessor, "name").filter(|word| word.kind() != "get");
                if let Some(word) = word {
                    let value = b.declare_named(
                        "value".into(),
                        b.span(word).start,
                        Kind::Parameter,
                        b.span(word),
                    );
                    b.out[value].ty = written;
                }
                b.expect_field(accessor, "body", result)
            });
        }
        b.expect_field(node, "value", result)
    });
}

fn variables(b: &mut Builder, node: Node) {
    let written = ty(b, field(node, "type"));
    let expected = b.instance(written);
    let is_member = b.out[b.scope].kind == ScopeKind::Members;
    let statement = node.parent().filter(|_| is_member).unwrap_or(node);
    for declarator in of_kind(node, "variable_declarator") {
        let given = parts(declarator)
            .pop()
            .filter(|_| child(declarator, "=").is_some());
        let value = given.map_or(UNKNOWN, |given| match is_member {
            true => b.block(given, |b| b.expect(given, expected)),
            false => b.expect(given, expected),
        });
        match field(declarator, "name") {
            Some(name) => {
                let id = b.variable(name, statement, written, value);
                b.out[id].is_private = has_modifier(b, statement, "private");
                b.visible_from(id, b.span(name).start);
            }
            None => {
                if let Some(names) = first(declarator) {
                    bind(b, names, UNKNOWN, value);
                }
            }
        }
    }
}
