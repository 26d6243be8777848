//! Which parts of a document are in a loop, and which in a condition.

use super::table::FlowTable;
use super::{Assembly, Effect, Kind, read_steps};
use crate::syntax::Document;
use crate::text::{Cancel, Span, merged};

/// The loops with their headers, in order and apart. Parses the document; after a cancellation the
/// answer is incomplete.
pub fn loop_spans(document: &Document, cancel: &Cancel) -> Vec<Span> {
    merged(match Assembly::of(document) {
        Some(assembly) => assembly
            .loops()
            .into_iter()
            .map(|statements| assembly.span(statements))
            .collect(),
        None => spans_where(document, cancel, |kind| matches!(kind, Kind::Loop { .. })),
    })
}

/// The tested expressions and case labels, and in assembly the conditional branches. Otherwise
/// like [`loop_spans`].
pub fn condition_spans(document: &Document, cancel: &Cancel) -> Vec<Span> {
    merged(match Assembly::of(document) {
        Some(assembly) => assembly
            .statements
            .into_iter()
            .filter(|statement| matches!(statement.effect, Effect::Branch(_)))
            .map(|statement| statement.span)
            .collect(),
        None => spans_where(document, cancel, |kind| {
            matches!(kind, Kind::Test | Kind::ExitTest)
        }),
    })
}

/// Whether this text's loops and conditions can be found. `None` if no text's in its language can.
pub fn is_known(document: &Document, cancel: &Cancel) -> Option<bool> {
    if document.language.name() == "assembly" {
        return Some(true);
    }
    FlowTable::of(document.language).map(|_| document.tree(cancel).is_some())
}

fn spans_where(document: &Document, cancel: &Cancel, wanted: fn(&Kind) -> bool) -> Vec<Span> {
    let root = FlowTable::of(document.language).and_then(|table| {
        let tree = document.tree(cancel)?;
        read_steps(document, table, tree.root_node(), None, cancel)
    });
    root.iter()
        .flat_map(|root| root.all())
        .filter(|step| wanted(&step.kind))
        .map(|step| step.span.clone())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Language;

    fn pieces<'a>(
        find: fn(&Document, &Cancel) -> Vec<Span>,
        language: &str,
        text: &'a str,
    ) -> Vec<&'a str> {
        let document = Document::of_text(Language::named(language).unwrap(), text);
        find(&document, &Cancel::default())
            .into_iter()
            .map(|span| text[span].trim())
            .collect()
    }

    #[test]
    fn conditions_are_what_is_tested() {
        let cases: [(&str, &str, &[&str]); 8] = [
            (
                "go",
                "func f() { if a := g(); b {}; for c {}; for i := 0; d; i++ {}; for range e {}; switch h { case 1: k() } }",
                &["b", "c", "d", "h", "case 1"],
            ),
            (
                "c",
                "void f() { while (a) x = b ? c : d; for (i = 0; e; i++); for (i = 0;;); do g(); while (h); }",
                &["(a)", "b", "e", "(h)"],
            ),
            (
                "rust",
                "fn f() { 'a: loop {} for x in y {} while let A = b {} match c { D if e => g() } }",
                &["let A = b", "c", "D if e"],
            ),
            (
                "python",
                "if a: pass\nelif b: x = c if d else [e for e in f if g]\nfor h in i: pass\n",
                &["a", "b", "d", "if g"],
            ),
            (
                "typescript",
                "for (const a of b) c = d ? e : f; switch (g) { case h: i() }",
                &["d", "(g)", "case h"],
            ),
            (
                "java",
                "class A { void f() { for (B b : c) if (d) e(); } }",
                &["(d)"],
            ),
            ("mlir", "func.func @f() {\n scf.if %a {\n }\n}", &["%a"]),
            ("assembly", "top:\n\tjne top\n\tjmp top\n", &["jne top"]),
        ];
        for (language, text, expected) in cases {
            assert_eq!(
                pieces(condition_spans, language, text),
                expected,
                "{language}"
            );
        }
    }

    #[test]
    fn loops_include_their_headers_and_inner_loops() {
        let cases: [(&str, &str, &[&str]); 5] = [
            (
                "go",
                "func f() { a(); for b { for c {} }; d() }",
                &["for b { for c {} }"],
            ),
            (
                "c",
                "void f() { do { a(); } while (0); for_each_item(b, c) { d(); } }",
                &["for_each_item(b, c) { d(); }"],
            ),
            (
                "python",
                "while a:\n  b()\nelse:\n  c()\n",
                &["while a:\n  b()"],
            ),
            (
                "assembly",
                "\tnop\n1:\tdec %ecx\n\tjnz 1b\n\tret\n",
                &["1:\tdec %ecx\n\tjnz 1b"],
            ),
            ("text", "for a in b: c", &[]),
        ];
        for (language, text, expected) in cases {
            assert_eq!(pieces(loop_spans, language, text), expected, "{language}");
        }
    }

    #[test]
    fn deep_nesting_does_not_overflow_the_stack() {
        let text = format!("void f() {{ {} g(); }}", "while (a) if (b) ".repeat(5_000));
        assert_eq!(pieces(loop_spans, "c", &text).len(), 1);
    }
}
