//! Go's declarations.

use super::Builder;
use super::nodes::*;
use crate::resolve::symbols::*;
use crate::syntax::Node;

pub fn node(b: &mut Builder, node: Node, expected: ExpressionId) -> Option<ExpressionId> {
    match node.kind() {
        "package_clause" => {
            let name = first(node)?;
            (b.out.package, b.out[FILE].at) = (b.text(name), b.span(name).start);
        }
        "import_spec" => import(b, node)?,
        "function_declaration" | "method_elem" | "func_literal" | "function_type" => {
            return Some(function(b, node, None));
        }
        "method_declaration" => method(b, node)?,
        "type_spec" | "type_alias" => named_type(b, node),
        "struct_type" | "interface_type" => {
            let id = b.declare(None, Kind::Type, node);
            members(b, id, node);
            return Some(b.add(Expression::Declared(id)));
        }
        "const_declaration" => {
            // A constant with no value repeats the one before it.
            let mut last = UNKNOWN;
            for spec in parts(node) {
                let id = variables(b, spec)?;
                match field(spec, "value") {
                    Some(_) => last = b.add(Expression::Declared(id)),
                    None => b.out[id].value = last,
                }
            }
        }
        "var_spec" => drop(variables(b, node)),
        "short_var_declaration" | "assignment_statement" | "receive_statement" => {
            let values = match field(node, "right")? {
                list if list.kind() == "expression_list" => b.children(list),
                value => vec![b.lower(value)],
            };
            assign(b, node, values);
        }
        "range_clause" => {
            let range = b.field(node, "right");
            let values = [Operator::Key, Operator::Item].map(|it| b.operator(it, range));
            assign(b, node, values.into());
        }
        "type_switch_statement" => b.block(node, |b| type_switch(b, node)),
        "composite_literal" => {
            let ty = b.field(node, "type");
            let value = b.instance(ty);
            b.expect_field(node, "body", value);
            return Some(value);
        }
        "literal_value" => literal(b, node, expected),
        "unary_expression" => {
            let operand = b.field(node, "operand");
            return Some(match child(node, "<-") {
                Some(_) => b.operator(Operator::Key, operand),
                None => operand,
            });
        }
        "index_expression" | "type_instantiation_expression" => {
            let all = b.children(node);
            return Some(b.apply(*all.first()?, all[1..].into()));
        }
        "call_expression" => {
            let (callee, arguments) = (field(node, "function")?, parts_of(node, "arguments"));
            let returns_argument = matches!(&*b.text(callee), "new" | "make" | "append");
            let callee = b.lower(callee);
            let types = b.all(parts_of(node, "type_arguments"));
            let callee = b.apply(callee, types);
            let call = b.call(callee, arguments);
            return Some(match &b.out[call] {
                Expression::Call(_, all) if returns_argument && !all.is_empty() => {
                    b.instance(all[0])
                }
                _ => call,
            });
        }
        _ => return None,
    }
    Some(UNKNOWN)
}

fn import(b: &mut Builder, node: Node) -> Option<()> {
    let path = b.unquoted(field(node, "path")?);
    let module = b.module(&path);
    match field(node, "name") {
        Some(dot) if dot.kind() == "dot" => b.out[FILE_SCOPE].globs.push(module),
        Some(name) => drop(b.import(name, node, module)),
        None => {
            // The usual name. Where the package says otherwise, the lookup finds that out.
            let is_version = |it: &str| {
                it.strip_prefix('v')
                    .is_some_and(|it| it.parse::<u32>().is_ok_and(|n| n > 1))
            };
            let last = path.rsplit('/').find(|part| !is_version(part))?;
            let name = last.trim_start_matches("go-").split(['.', '-']).next()?;
            let id = b.declare_named(name.into(), b.span(node).start, Kind::Import, b.span(node));
            b.out[id].value = module;
        }
    }
    Some(())
}

fn function(b: &mut Builder, node: Node, receiver: Option<(Node, ExpressionId)>) -> ExpressionId {
    let id = b.declare(field(node, "name"), Kind::Function, node);
    b.out[id].is_prototype = field(node, "body").is_none();
    let head = |b: &mut Builder| {
        type_parameters(b, node);
        // A parameter may take the name of a type or a package that the head goes on to use.
        let body = field(node, "body").map_or(b.span(node).end, |body| b.span(body).start);
        let mut locals =
            Vec::from_iter(receiver.map(|(name, ty)| b.variable(name, name, ty, UNKNOWN)));
        for group in parts_of(node, "parameters") {
            let mut ty = b.field(group, "type");
            let is_variadic = group.kind() == "variadic_parameter_declaration";
            if is_variadic {
                ty = b.builtin("slice", vec![ty]);
            }
            for name in names_or_none(group) {
                locals.push(b.parameter(name, group, ty, UNKNOWN));
                b.out[locals[locals.len() - 1]].is_variadic = is_variadic;
            }
        }
        let mut results = Vec::new();
        match field(node, "result") {
            Some(list) if list.kind() == "parameter_list" => {
                for group in parts(list) {
                    let ty = b.field(group, "type");
                    for name in names_or_none(group) {
                        locals.extend(name.map(|name| b.variable(name, group, ty, UNKNOWN)));
                        results.push(ty);
                    }
                }
            }
            result => results.push(b.optional(result)),
        }
        locals.into_iter().for_each(|id| b.visible_from(id, body));
        match results[..] {
            [only] => only,
            _ => b.add(Expression::Tuple(results.into())),
        }
    };
    b.function(id, UNKNOWN, head, |b, _| b.body(node))
}

fn names_or_none(group: Node) -> Vec<Option<Node>> {
    match fields(group, "name") {
        names if names.is_empty() => vec![None],
        names => names.into_iter().map(Some).collect(),
    }
}

fn method(b: &mut Builder, node: Node) -> Option<()> {
    let receiver = first(field(node, "receiver")?)?;
    let mut ty = field(receiver, "type")?;
    while matches!(ty.kind(), "pointer_type" | "parenthesized_type") {
        ty = first(ty)?;
    }
    let id = b.declare(None, Kind::Impl, node);
    b.generic(id, |b| {
        for argument in parts_of(ty, "type_arguments") {
            b.type_parameter(argument);
        }
        b.out[id].ty = b.lower(ty);
        let receiver = field(receiver, "name").map(|name| (name, b.out[id].ty));
        b.members(id, |b| function(b, node, receiver));
    });
    Some(())
}

fn type_parameters(b: &mut Builder, node: Node) {
    for group in parts_of(node, "type_parameters") {
        let bound = b.field(group, "type");
        for name in fields(group, "name") {
            let id = b.type_parameter(name);
            b.out[id].bases.push(bound);
        }
    }
}

fn named_type(b: &mut Builder, node: Node) {
    let is_alias = node.kind() == "type_alias";
    let kind = if is_alias { Kind::Alias } else { Kind::Type };
    let id = b.declare(field(node, "name"), kind, node);
    b.generic(id, |b| {
        type_parameters(b, node);
        match field(node, "type") {
            ty if is_alias => b.out[id].ty = b.optional(ty),
            Some(ty) if matches!(ty.kind(), "struct_type" | "interface_type") => members(b, id, ty),
            ty => b.out[id].bases = vec![b.optional(ty)],
        }
    });
}

fn members(b: &mut Builder, id: DeclarationId, node: Node) {
    if node.kind() == "interface_type" {
        b.out[id].kind = Kind::Interface;
        return b.members(id, |b| {
            for element in parts(node) {
                let lowered = b.lower(element);
                if element.kind() == "type_elem" {
                    b.out[id].bases.push(lowered);
                }
            }
        });
    }
    b.members(id, |b| {
        for group in first(node).map(parts).unwrap_or_default() {
            let (ty, mut names) = (b.field(group, "type"), fields(group, "name"));
            if names.is_empty() {
                b.out[id].bases.push(ty);
                let inner = |it: &Node<'_>| it.kind() != "type_identifier";
                let mut name = field(group, "type");
                while let Some(outer) = name.filter(inner) {
                    name = field(outer, "name").or(field(outer, "type"));
                }
                names.extend(name);
            }
            for name in names {
                b.variable(name, group, ty, UNKNOWN);
            }
        }
    });
}

/// One value for each of so many names, where a single one may be a call with several results.
fn spread(b: &mut Builder, values: Vec<ExpressionId>, count: usize) -> Vec<ExpressionId> {
    let value = |position: usize| match values[..] {
        [only] if count > 1 => b.element(only, position),
        _ => values.get(position).copied().unwrap_or_default(),
    };
    (0..count).map(value).collect()
}

fn variables(b: &mut Builder, spec: Node) -> Option<DeclarationId> {
    let (ty, names) = (b.field(spec, "type"), fields(spec, "name"));
    let values = b.all(parts_of(spec, "value"));
    let values = spread(b, values, names.len());
    let mut last = None;
    for (name, value) in names.into_iter().zip(values) {
        let id = b.variable(name, spec, ty, value);
        b.visible_from(id, b.span(spec).end);
        last = Some(id);
    }
    last
}

fn assign(b: &mut Builder, node: Node, values: Vec<ExpressionId>) {
    let (targets, declares) = (parts_of(node, "left"), child(node, ":=").is_some());
    let values = spread(b, values, targets.len());
    for (target, value) in targets.into_iter().zip(values) {
        // `:=` declares only the names that are new to its scope.
        if declares && !b.is_declared_here(&b.text(target)) {
            let id = b.variable(target, node, UNKNOWN, value);
            b.visible_from(id, b.span(node).end);
        } else {
            let target = b.lower(target);
            b.mark(target, Role::Write, value);
        }
    }
}

/// The variable is declared anew in each case, with that case's type.
fn type_switch(b: &mut Builder, node: Node) {
    b.field(node, "initializer");
    let (value, alias) = (b.field(node, "value"), field(node, "alias").and_then(first));
    for case in parts(node)
        .into_iter()
        .filter(|it| it.kind().ends_with("_case"))
    {
        let types = b.all(fields(case, "type"));
        b.block(case, |b| {
            let ty = if types.len() == 1 { types[0] } else { UNKNOWN };
            alias.map(|alias| b.variable(alias, alias, ty, value));
            b.optional(child(case, "statement_list"));
        });
    }
}

fn literal(b: &mut Builder, node: Node, literal: ExpressionId) {
    let item = b.operator(Operator::Index, literal);
    for element in parts(node) {
        let Some(key) = field(element, "key").and_then(first) else {
            b.expect(element, item);
            continue;
        };
        if key.kind() == "identifier" {
            // Only the literal's type can tell a field's name from a constant.
            let member = b.reference(Some(literal), key, Namespace::Key);
            let value = b.expect_field(element, "value", item);
            b.mark(member, Role::Write, value);
        } else {
            let expected = b.operator(Operator::Key, literal);
            b.expect(key, expected);
            b.expect_field(element, "value", item);
        }
    }
}
