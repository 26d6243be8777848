//! The types that PHPDoc gives, which say what an array holds and what a model's columns are.

use std::sync::LazyLock;

use regex::{Captures, Regex};

use super::{qualifier, relative_class};
use crate::resolve::lower::Builder;
use crate::resolve::symbols::{
    DeclarationId, Expression, ExpressionId, Kind, Name, Namespace, Role, UNKNOWN,
};
use crate::syntax::Node;

/// A tag, a type, and perhaps a variable.
static TAG: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)@([a-z-]+)[ \t]+((?:[\w\\|?$\[\]]|<[\w\\|?$\[\]<>, ]*>)+)(?:[ \t]+\$(\w+))?")
        .expect("a pattern")
});

const SCALARS: [&str; 12] = [
    "null", "false", "true", "bool", "int", "float", "string", "mixed", "void", "object",
    "callable", "array",
];

/// The comment before a node, and where it starts.
fn comment(b: &Builder, node: Node) -> Option<(Name, usize)> {
    let before = node
        .prev_sibling()
        .filter(|before| before.kind() == "comment")?;
    Some((b.text(before), b.span(before).start))
}

/// The type that a tag gives to a node, or to one of its variables.
pub fn tagged(b: &mut Builder, node: Node, tag: &str, variable: Option<&str>) -> ExpressionId {
    let Some((text, _)) = comment(b, node) else {
        return UNKNOWN;
    };
    let is_wanted = |found: &Captures| {
        &found[1] == tag
            && found
                .get(3)
                .zip(variable)
                .is_none_or(|(named, wanted)| named.as_str() == wanted)
    };
    let found = TAG.captures_iter(&text).find(is_wanted);
    found.map_or(UNKNOWN, |found| ty(b, &found[2]))
}

pub fn type_parameters(b: &mut Builder, node: Node, class: DeclarationId) {
    let Some((text, start)) = comment(b, node) else {
        return;
    };
    for found in TAG
        .captures_iter(&text)
        .filter(|found| &found[1] == "template")
    {
        let at = start + found.get_match().end() - found[2].len();
        let id = b.declare_named(found[2].into(), at, Kind::TypeParameter, at..at);
        b.out[class].type_parameters.push(id);
    }
}

pub fn properties(b: &mut Builder, class: Node) {
    let Some((text, start)) = comment(b, class) else {
        return;
    };
    for found in TAG
        .captures_iter(&text)
        .filter(|found| found[1].starts_with("property"))
    {
        if let Some(name) = found.get(3) {
            let at = start + name.start();
            let written = ty(b, &found[2]);
            let id = b.declare_named(
                name.as_str().into(),
                at,
                Kind::Field,
                at..start + name.end(),
            );
            b.out[id].ty = written;
        }
    }
}

fn ty(b: &mut Builder, text: &str) -> ExpressionId {
    b.nested(|b| {
        let text = text.trim().trim_start_matches('?');
        if let Some((generic, rest)) = text.split_once('<') {
            let arguments = rest.rsplit_once('>').map_or(rest, |(inside, _)| inside);
            // The last argument of a collection is its item.
            let item = ty(b, arguments.rsplit(',').next().unwrap_or_default());
            let generic = match generic {
                "array" | "list" | "iterable" => b.builtin("array", Vec::new()),
                _ => ty(b, generic),
            };
            return b.apply(generic, vec![item]);
        }
        if text.contains('|') {
            let arms = text.split('|').map(|arm| ty(b, arm)).collect();
            return b.union(arms);
        }
        if let Some(item) = text.strip_suffix("[]") {
            let item = ty(b, item);
            return b.builtin("array", vec![item]);
        }
        if SCALARS.contains(&text) {
            return UNKNOWN;
        }
        relative_class(b, text).unwrap_or_else(|| {
            let receiver = qualifier(b, text);
            let name = b.implied(receiver, text.rsplit('\\').next().unwrap_or(text));
            if let Expression::Reference(reference) = &mut b.out[name] {
                reference.namespace = Namespace::Type;
                reference.role = Role::Type;
            }
            name
        })
    })
}
