//! Ways into a node of a parse tree.

use crate::syntax::{Node, field_id};

/// A node's named children, without comments.
pub fn parts(node: Node) -> Vec<Node> {
    let mut cursor = node.walk();
    let children = node.named_children(&mut cursor);
    children
        .filter(|child| !child.is_extra() || child.is_error())
        .collect()
}

pub fn first(node: Node) -> Option<Node> {
    parts(node).first().copied()
}

pub fn field<'t>(node: Node<'t>, name: &str) -> Option<Node<'t>> {
    node.child_by_field_id(field_id(node, name)?.get())
}

pub fn fields<'t>(node: Node<'t>, name: &str) -> Vec<Node<'t>> {
    let Some(id) = field_id(node, name) else {
        return Vec::new();
    };
    let mut cursor = node.walk();
    let children = node.children_by_field_id(id, &mut cursor);
    children.filter(Node::is_named).collect()
}

/// The named children of a field, if it is there.
pub fn parts_of<'t>(node: Node<'t>, name: &str) -> Vec<Node<'t>> {
    field(node, name).map(parts).unwrap_or_default()
}

/// The first child of this kind, which may be a keyword.
pub fn child<'t>(node: Node<'t>, kind: &str) -> Option<Node<'t>> {
    let mut cursor = node.walk();
    node.children(&mut cursor)
        .find(|child| child.kind() == kind)
}

pub fn of_kind<'t>(node: Node<'t>, kind: &str) -> Vec<Node<'t>> {
    parts(node)
        .into_iter()
        .filter(|part| part.kind() == kind)
        .collect()
}

/// The named children of the first child of this kind, if it is there.
pub fn parts_of_child<'t>(node: Node<'t>, kind: &str) -> Vec<Node<'t>> {
    child(node, kind).map(parts).unwrap_or_default()
}
