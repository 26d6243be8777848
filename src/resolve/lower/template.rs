//! The code in a template, which is lowered by the front end of its host language.

use super::{Builder, ParserInput};
use crate::resolve::symbols::{Expression, Kind, ScopeKind};
use crate::syntax::template::fragments;

pub fn lower(b: &mut Builder) {
    let document = b.document;
    let fragments = fragments(document);
    let first_new = b.out.expressions.len();
    let scope = b.new_scope(ScopeKind::Block, None, 0..0);
    b.is_fragment = fragments.len() > 1;
    for pieces in fragments.iter().filter(|pieces| !pieces.is_empty()) {
        let source = ParserInput::of_pieces(document, pieces);
        b.within(scope, |b| b.parse(source, |b, root| drop(b.children(root))));
    }
    // A class that the template declares is the template itself.
    let own: Vec<_> = b
        .out
        .ids()
        .filter(|&id| b.out[id].scope == scope && b.out[id].kind == Kind::Type)
        .collect();
    for class in own {
        let members = b.add(Expression::Declared(class));
        b.out[scope].globs.push(members);
    }
    // The words that were added to make statements are written nowhere.
    for added in b
        .out
        .declarations
        .iter_mut()
        .filter(|declared| declared.scope == scope)
    {
        if !document.text[added.at..].starts_with(added.name.as_bytes()) {
            added.at = added.extent.start;
        }
    }
    for expression in &mut b.out.expressions[first_new..] {
        if let Expression::Reference(reference) = expression {
            let name = reference.name.as_bytes();
            reference.at = reference
                .at
                .filter(|&at| document.text[at..].starts_with(name));
        }
    }
}
