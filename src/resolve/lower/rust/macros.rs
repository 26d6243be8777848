//! Macros are not expanded. What they are given is read as code, which it nearly always is.

use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::path;
use crate::resolve::lower::Builder;
use crate::resolve::lower::nodes::{child, field, first, of_kind, parts};
use crate::resolve::lower::source::{ParserInput, touches};
use crate::resolve::symbols::{
    ExpressionId, FILE_SCOPE, Kind, Namespace, Operator, Role, ScopeKind, UNKNOWN,
};
use crate::syntax::{Context, Node};
use crate::text::Span;

pub fn invocation(b: &mut Builder, node: Node) -> Option<ExpressionId> {
    let name = path(b, field(node, "macro")?, Namespace::Macro);
    b.mark(name, Role::Call, UNKNOWN);
    let tokens = child(node, "token_tree")?;
    let span = inside(b, tokens);
    let has_braces = child(tokens, "{").is_some();
    captured_names(b, &span);
    let is_item = !b.out[b.scope].kind.is_local();
    if has_braces || is_item {
        // Those that wrap items, as conditional compilation does, declare them right here.
        let words = [
            "fn", "struct", "enum", "mod", "use", "impl", "trait", "type", "const", "static",
        ];
        if is_item && (words.iter().any(|word| child(tokens, word).is_some()) || has_braces) {
            items(b, span);
        }
        return Some(UNKNOWN);
    }
    let source = ParserInput::new(b.document, span, &b.cuts, ["(", ",);"]);
    let arguments = b.parse(source, |b, root| {
        let list = first(root).and_then(first).filter(|_| !root.has_error());
        b.children(list.unwrap_or(root))
    });
    let argument = arguments.first().copied().unwrap_or_default();
    Some(match b.out.head(name) {
        "vec" => b.collection("Vec", argument),
        "format" => b.collection("String", UNKNOWN),
        "try" | "tri" | "ready" => b.operator(Operator::Try, argument),
        _ => UNKNOWN,
    })
}

/// A format string names variables and constants, as in `{name}` and `{:width$}`.
fn captured_names(b: &mut Builder, arguments: &Span) {
    static CAPTURE: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?-u)\{\{|\{([A-Za-z_]\w*)?(?::[^{}]*?([A-Za-z_]\w*)\$[^{}]*|:[^{}]*)?\}";
        Regex::new(pattern).expect("a fixed pattern")
    });
    let document = b.document;
    let regions = &document.markup().regions;
    let first = regions.partition_point(|region| region.span.start < arguments.start);
    let inside = regions[first..]
        .iter()
        .take_while(|region| region.span.end <= arguments.end);
    for string in inside.filter(|region| region.context == Context::String) {
        let text = &document.text[string.span.clone()];
        if !text.contains(&b'{') || !touches(b.focus, &string.span) {
            continue;
        }
        for capture in CAPTURE.captures_iter(text) {
            for name in capture.iter().skip(1).flatten() {
                // An argument such as `name = 1` takes the place of the variable.
                let named_argument = [name.as_bytes(), b" = "].concat();
                if document.text[string.span.end..arguments.end].contains_str(named_argument) {
                    continue;
                }
                let at = string.span.start + name.start();
                b.respelt(None, &name.as_bytes().to_str_lossy(), at, Namespace::Value);
            }
        }
    }
}

pub fn definition(b: &mut Builder, node: Node) {
    b.declare(field(node, "name"), Kind::MacroRules, node);
    for rule in of_kind(node, "macro_rule") {
        let Some((pattern, body)) = field(rule, "left").zip(field(rule, "right")) else {
            continue;
        };
        let span = inside(b, body);
        if pattern.named_child_count() == 0 && b.scope == FILE_SCOPE && child(body, "mod").is_some()
        {
            // With no parameters it can only be a way to share a crate's layout.
            items(b, span);
        } else if touches(b.focus, &span) {
            b.block(body, |b| items(b, span));
        }
    }
}

fn inside(b: &Builder, tokens: Node) -> Span {
    let span = b.span(tokens);
    span.start + 1..(span.start + 1).max(span.end - 1)
}

fn items(b: &mut Builder, span: Span) {
    let mut source = ParserInput::new(b.document, span, &b.cuts, ["", "\n"]);
    // `$name` becomes an ordinary name that nothing declares.
    for at in 1..source.text.len() {
        if source.text[at - 1] == b'$' && source.text[at].is_ascii_alphabetic() {
            source.text[at - 1] = b'_';
        }
    }
    b.parse(source, |b, root| {
        // `cfg_if!` puts items in the branches of an `if`.
        let wrappers = [
            "source_file",
            "expression_statement",
            "if_expression",
            "else_clause",
            "block",
        ];
        let mut pending = vec![root];
        while let Some(node) = pending.pop() {
            match wrappers.contains(&node.kind()) && b.out[b.scope].kind == ScopeKind::Module {
                true => pending.extend(parts(node).into_iter().rev()),
                false => drop(b.lower(node)),
            }
        }
    });
}
