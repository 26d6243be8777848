//! `#define`. Macros are not expanded, but a body is read for its fields, its type or its names.

use bstr::ByteSlice;

use super::repair::repair;
use crate::resolve::lower::nodes::first;
use crate::resolve::lower::source::{comments, touches};
use crate::resolve::lower::{Builder, ParserInput};
use crate::resolve::symbols::{Expression, Kind, Namespace, Reference, ScopeKind};
use crate::syntax::directives::{Directive, Keyword};
use crate::text::{Span, for_each_word, word_at};

pub fn define_all(b: &mut Builder, directives: &[Directive]) {
    let comments: Vec<_> = comments(b.document).collect();
    for directive in directives {
        if directive.keyword == Keyword::Define {
            define(b, directive, &comments);
        }
    }
}

/// `comments` are all those of the file.
fn define(b: &mut Builder, directive: &Directive, comments: &[Span]) -> Option<()> {
    let text = &b.document.text;
    let name = word_at(text, directive.rest.start)?;
    let id = b.declare_named(
        text[name.clone()].to_str_lossy().into(),
        name.start,
        Kind::Macro,
        directive.span.clone(),
    );
    let rest = &text[name.end..directive.span.end];
    let list = if rest.starts_with(b"(") {
        rest.find_byte(b')')? + 1
    } else {
        0
    };
    let body = name.end + list..directive.span.end;
    let code = rest[list..].trim_ascii();
    let code = code.trim_start_with(|c| c == '\\' || c.is_whitespace());
    let is_statement = [&b"do"[..], b"{", b"(", b"if"]
        .iter()
        .any(|start| code.starts_with(start));
    if list == 0 && code.contains(&b';') && !is_statement {
        b.members(id, |b| fragment(b, body, comments, ["struct s {", "\n};"]));
    } else if touches(b.focus, &directive.span) {
        let scope = b.new_scope(ScopeKind::Function, Some(id), directive.span.clone());
        b.within(scope, |b| {
            for_each_word(&rest[..list], |word| {
                let span = name.end + word.start..name.end + word.end;
                b.declare_named(
                    rest[word].to_str_lossy().into(),
                    span.start,
                    Kind::Parameter,
                    span,
                );
            });
            fragment(b, body, comments, ["void f() {", ";}"]);
        });
    }
    // Another name for something, or for a call with no arguments, has that type.
    let other = code.strip_suffix(b"()").unwrap_or(code);
    if list == 0 && word_at(other, 0) == Some(0..other.len()) && !other[0].is_ascii_digit() {
        let value = b.implied(None, &other.to_str_lossy());
        b.out[id].value = if other == code {
            value
        } else {
            b.call(value, Vec::new())
        };
    }
    if let Some((namespace, name)) = cast(code) {
        let ty = b.add(Expression::Reference(Reference {
            name: name.to_str_lossy().into(),
            namespace,
            ..Reference::default()
        }));
        b.out[id].ty = ty;
    }
    Some(())
}

/// The namespace and name of the type in a body that starts like `((struct name *)`.
fn cast(body: &[u8]) -> Option<(Namespace, &[u8])> {
    let inside = body.strip_prefix(b"((")?;
    let ty = inside[..inside.find_byte(b')')?]
        .trim_ascii()
        .strip_suffix(b"*")?;
    let name = ty.fields().last()?;
    let namespace = match ty.contains_str("struct ") {
        true => Namespace::Tag,
        false => Namespace::Ordinary,
    };
    (word_at(name, 0) == Some(0..name.len())).then_some((namespace, name))
}

/// Lowers a macro's body as that of the struct or the function that is put `around` it.
fn fragment(b: &mut Builder, body: Span, comments: &[Span], around: [&str; 2]) {
    let mut source = ParserInput::new(b.document, body, comments, around);
    for at in 1..source.text.len() {
        match source.text[at - 1..=at] {
            [b'\\', b'\n' | b'\r'] => source.text[at - 1] = b' ',
            // Pasted tokens make one name, which is none of its parts.
            [b'#', b'#'] => source.text[at - 1..=at].fill(b'_'),
            [b'#', _] => source.text[at - 1] = b' ',
            _ => {}
        }
    }
    repair(&mut source.text, b.rules);
    b.parse(source, |b, root| first(root).map(|wrapper| b.body(wrapper)));
}
