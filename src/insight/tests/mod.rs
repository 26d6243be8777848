//! Each fixture marks the line to explain with `HERE`.

mod conditions;
mod encodings;
mod repetition;

use std::path::Path;

use super::{Constants, Explanation};
use crate::syntax::{Document, Language};
use crate::text::Cancel;

fn explain(path: &str, text: &str) -> Explanation {
    let document = Document::of_text(Language::of_path(path.as_bytes()), text);
    let line = document.line_of(text.find("HERE").unwrap());
    let path = Path::new("/project").join(path);
    let cancel = Cancel::default();
    super::explain(&Constants::default(), &path, &document, line, &cancel).unwrap()
}

/// Statements become the body of a function, with `HERE` on a line of its own.
fn in_function(path: &str, statements: &str) -> Explanation {
    let statements = statements.replace("HERE;", "\nHERE();\n");
    let text = match path.rsplit('.').next().unwrap() {
        "go" => format!("package p\nfunc f() {{\n{statements}\n}}\n"),
        "rs" => format!("fn f() {{\n{statements}\n}}\n"),
        "js" | "ts" => format!("function f() {{\n{statements}\n}}\n"),
        "kt" => format!("fun f() {{\n{statements}\n}}\n"),
        "php" => format!("<?php function f() {{\n{statements}\n}}\n"),
        "rb" => format!("def f\n{statements}\nend\n"),
        "cs" | "java" => format!("class A {{ void f() {{\n{statements}\n}} }}\n"),
        _ => format!("void f(void) {{\n{statements}\n}}\n"),
    };
    explain(path, &text)
}

fn guards(explanation: &Explanation) -> String {
    let guards = explanation
        .guards
        .iter()
        .map(|guard| format!("{}{}", if guard.holds { "" } else { "not " }, guard.text));
    guards.collect::<Vec<_>>().join("; ")
}

fn loops(explanation: &Explanation) -> Vec<String> {
    let describe = |found: &super::Loop| {
        let exits: Vec<_> = found.exits.iter().map(|exit| &*exit.text).collect();
        format!("{} [{}]", found.text, exits.join("; "))
    };
    explanation.loops.iter().map(describe).collect()
}
