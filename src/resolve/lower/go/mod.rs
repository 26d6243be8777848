//! Go's statements and expressions.

mod declarations;

use declarations::{function, members, method, named_type};

use super::Builder;
use super::nodes::{child, field, fields, first, parts, parts_of};
use crate::resolve::symbols::{
    DeclarationId, Expression, ExpressionId, FILE, FILE_SCOPE, Kind, Namespace, Operator, Role,
    UNKNOWN,
};
use crate::syntax::Node;

pub fn node(b: &mut Builder, node: Node, expected: ExpressionId) -> Option<ExpressionId> {
    match node.kind() {
        "package_clause" => {
            let name = first(node)?;
            b.out.package = b.text(name);
            b.out[FILE].at = b.span(name).start;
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
            let values =
                [Operator::Key, Operator::Item].map(|operator| b.operator(operator, range));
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
            let callee = field(node, "function")?;
            let arguments = parts_of(node, "arguments");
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
    let module = b.module_at(field(node, "path")?);
    match field(node, "name") {
        Some(dot) if dot.kind() == "dot" => b.out[FILE_SCOPE].globs.push(module),
        Some(name) => drop(b.import(name, node, module)),
        None => {
            // The usual name. Where the package says otherwise, the lookup finds that out.
            let is_version = |part: &str| {
                part.strip_prefix('v')
                    .is_some_and(|digits| digits.parse::<u32>().is_ok_and(|major| major > 1))
            };
            let last = path.rsplit('/').find(|part| !is_version(part))?;
            let name = last.trim_start_matches("go-").split(['.', '-']).next()?;
            let id = b.declare_named(name.into(), b.span(node).start, Kind::Import, b.span(node));
            b.out[id].value = module;
        }
    }
    Some(())
}

/// One value for each of `count` names. A single value for several names is a tuple of them.
fn spread(b: &mut Builder, values: Vec<ExpressionId>, count: usize) -> Vec<ExpressionId> {
    let value = |position: usize| match values[..] {
        [only] if count > 1 => b.element(only, position),
        _ => values.get(position).copied().unwrap_or_default(),
    };
    (0..count).map(value).collect()
}

fn variables(b: &mut Builder, spec: Node) -> Option<DeclarationId> {
    let ty = b.field(spec, "type");
    let names = fields(spec, "name");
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
    let targets = parts_of(node, "left");
    let declares = child(node, ":=").is_some();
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
    let value = b.field(node, "value");
    let alias = field(node, "alias").and_then(first);
    for case in parts(node)
        .into_iter()
        .filter(|case| case.kind().ends_with("_case"))
    {
        let types = b.all(fields(case, "type"));
        b.block(case, |b| {
            let ty = if types.len() == 1 { types[0] } else { UNKNOWN };
            if let Some(alias) = alias {
                b.variable(alias, alias, ty, value);
            }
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
