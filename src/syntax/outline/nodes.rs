//! The definitions in a syntax tree. A table of node kinds stands in for tree-sitter's queries,
//! which take longer to compile than most files take to parse.

use super::OutlineEntry;
use crate::syntax::DefinitionKind::{self, Declaration, Function, Member, Type};
use crate::syntax::{Document, Node, Tree};
use crate::text::Span;

/// The entries for the nodes that parsed without error, each with the offset of its name.
pub fn entries(document: &Document, tree: &Tree) -> Vec<(usize, OutlineEntry)> {
    let mut found = Vec::new();
    let mut cursor = tree.walk();
    // Each node to visit, with the type whose `impl` block it stands directly in.
    let mut pending = vec![(tree.root_node(), None)];
    while let Some((node, implemented)) = pending.pop() {
        if let Some((name, kind)) = defined(document, node) {
            let lines = document.line_of(node.start_byte())..=document.line_of(node.end_byte() - 1);
            let mut entry = OutlineEntry::new(document, &name, kind, lines);
            if let Some(owner) = implemented.map(|owner: Node| &document.text[owner.byte_range()]) {
                entry.owner = Some(String::from_utf8_lossy(owner).into_owned());
            }
            found.push((name.start, entry));
        }
        let implemented = match node.kind() {
            // In a C function, what looks like a definition is a macro that loops.
            "compound_statement" => continue,
            "impl_item" => node
                .child_by_field_name("type")
                .map(|owner| innermost(owner, &["type", "name"])),
            "declaration_list" => implemented,
            _ => None,
        };
        pending.extend(
            node.named_children(&mut cursor)
                .map(|child| (child, implemented)),
        );
    }
    found
}

fn defined(document: &Document, node: Node) -> Option<(Span, DefinitionKind)> {
    let kind = kind_of(node).filter(|_| !node.has_error())?;
    let name = match (node.kind(), node.child_by_field_name("name")) {
        ("func_operation" | "module_operation", _) => symbol_name(node)?,
        (_, Some(name)) => innermost(name, &["name"]).byte_range(),
        ("function_definition", None) => declared_name(document, node)?,
        _ => return None,
    };
    (!name.is_empty()).then_some((name, kind))
}

/// The grammars agree wherever they share the name of a node, so one table serves them all.
fn kind_of(node: Node) -> Option<DefinitionKind> {
    let has = |field| node.child_by_field_name(field).is_some();
    let is_function =
        |value: Node| matches!(value.kind(), "arrow_function" | "function_expression");
    Some(match node.kind() {
        "function_definition"
        | "function_item"
        | "method_definition"
        | "constructor_declaration"
        | "generator_function_declaration" => Function,
        "function_declaration" | "method_declaration" if has("body") => Function,
        "variable_declarator" if node.child_by_field_name("value").is_some_and(is_function) => {
            Function
        }
        "function_declaration"
        | "method_declaration"
        | "function_signature"
        | "method_signature"
        | "function_signature_item"
        | "abstract_method_signature"
        | "method_elem" => Declaration,
        "class_specifier" | "struct_specifier" | "union_specifier" | "enum_specifier"
            if has("body") =>
        {
            Type
        }
        "type_spec"
        | "type_alias"
        | "alias_declaration"
        | "class_definition"
        | "struct_item"
        | "enum_item"
        | "union_item"
        | "trait_item"
        | "type_item"
        | "class_declaration"
        | "abstract_class_declaration"
        | "interface_declaration"
        | "enum_declaration"
        | "record_declaration"
        | "annotation_type_declaration"
        | "type_alias_declaration" => Type,
        "mod_item" | "internal_module" => Member,
        "func_operation" => Function,
        "module_operation" => Member,
        _ => return None,
    })
}

/// The name of a C or C++ function. A macro with a body goes by its whole call: `TEST(Shed, Lends)`.
fn declared_name(document: &Document, definition: Node) -> Option<Span> {
    let mut function = definition.child_by_field_name("declarator")?;
    while function.kind() != "function_declarator" {
        let inner = function.child_by_field_name("declarator");
        function = inner.or_else(|| function.named_child(0))?;
    }
    let name = innermost(function.child_by_field_name("declarator")?, &["name"]);
    let name = match name.kind() {
        "destructor_name" => name.named_child(0)?.byte_range(),
        "identifier" | "field_identifier" | "operator_name" => name.byte_range(),
        _ => return None,
    };
    if document.markup().definition_at(name.start).is_some() {
        return Some(name);
    }
    // With a type before it, this is a stray macro that the parser took for the name.
    let is_macro = definition.child_by_field_name("type").is_none();
    let is_one_line = function.start_position().row == function.end_position().row;
    is_macro.then(|| {
        if is_one_line {
            function.byte_range()
        } else {
            name
        }
    })
}

/// The `@name` of an MLIR operation, without its `@`.
fn symbol_name(operation: Node) -> Option<Span> {
    let symbol = operation.child_by_field_name("sym_name")?;
    Some(symbol.start_byte() + 1..symbol.end_byte())
}

/// Follows these fields down as far as they go: from `a::B<T>` to `B`.
fn innermost<'a>(mut node: Node<'a>, fields: &[&str]) -> Node<'a> {
    while let Some(inner) = fields
        .iter()
        .find_map(|field| node.child_by_field_name(field))
    {
        node = inner;
    }
    node
}
