//! Which of several definitions is meant, and names as people copy them.

use super::{files, places};
use crate::sandbox::Sandbox;

#[test]
fn the_definition_that_is_used_comes_first_and_stays_fresh() {
    let sandbox = Sandbox::with(&[
        ("alpha/reader.go", "package alpha\ntype Reader struct{}\n"),
        (
            "deep/omega/all.go",
            "package omega\ntype Reader interface{}\n",
        ),
    ]);
    let use_in = |files: usize, folder: &str| {
        let package = folder.rsplit('/').next().unwrap();
        let source = format!("package app\nimport \"x/{folder}\"\nvar r {package}.Reader\n");
        (0..files).for_each(|file| sandbox.write(format!("app/{file}.go"), &source));
        places(&sandbox, "Reader").remove(0)
    };
    assert_eq!(use_in(4, "deep/omega"), "deep/omega/all.go:2");
    assert_eq!(use_in(3, "alpha"), "alpha/reader.go:2");
}

#[test]
fn a_header_counts_as_used_by_the_files_that_include_it() {
    let definition = "struct node { int a; };\n";
    let sandbox = Sandbox::with(&[
        ("copy.h", definition),
        ("include/core/types.h", &format!("{definition}int b;\n")),
    ]);
    for file in 0..20 {
        sandbox.write(
            format!("{file}.c"),
            "#include <core/types.h>\nint f(struct node *n);\n",
        );
    }
    assert_eq!(places(&sandbox, "node")[0], "include/core/types.h:1");
}

#[test]
fn calls_come_before_imports_and_code_before_docs() {
    let sandbox = Sandbox::with(&[
        ("a.md", "Call pour to pour.\n"),
        ("b.js", "const { pour } = require('./tea')\n"),
        ("c.js", "pour(1)\n"),
    ]);
    assert_eq!(places(&sandbox, "pour"), ["c.js:1", "b.js:1", "a.md:1"]);
}

#[test]
fn a_copied_name_leads_to_what_it_names() {
    let sandbox = Sandbox::with(&[
        ("a/basket.ts", "class Basket {\n  addItem() {}\n}\n"),
        (
            "b/shop.ts",
            "class Cart<T> {\n  addItem(item: T) {}\n}\nlet dryRun = env.STRIPE_KEY\n",
        ),
        ("c/x.php", "<?php\nnamespace App\\Models;\nclass Order {}\n"),
        ("a/y.php", "<?php\nnamespace App\\Views;\nclass Order { }\n"),
        (
            "app.yaml",
            "db:\n  port: 1\nserver:\n  port: 2\n  max-age: 3\n",
        ),
        ("app.json", "{\"log\": {\"level\": 1}, \"level\": 2}\n"),
    ]);
    for (query, first) in [
        ("this.addItem", "a/basket.ts:2"),
        ("$this->addItem", "a/basket.ts:2"),
        (":add_item", "a/basket.ts:2"),
        ("cart.addItem()", "b/shop.ts:2"),
        ("Cart#add_item", "b/shop.ts:2"),
        ("Cart<Item>", "b/shop.ts:1"),
        ("App\\Models\\Order", "c/x.php:3"),
        ("$STRIPE_KEY", "b/shop.ts:4"),
        ("--dry-run", "b/shop.ts:4"),
        ("server.port", "app.yaml:4"),
        ("server.max-age", "app.yaml:5"),
        ("log.level", "app.json:1"),
    ] {
        assert_eq!(
            places(&sandbox, query).first().map(|place| &**place),
            Some(first),
            "{query}"
        );
    }
    let guess = sandbox.run(&["search", "trolley.addItem(x)"]).text();
    assert!(guess.contains("a/basket.ts:2  ≈"), "{guess}");
    assert_eq!(files(&sandbox, "def:trolley.addItem"), [""; 0]);
}

#[test]
fn the_configuration_adds_to_the_kinds_of_file_and_overrides_them() {
    let sandbox = Sandbox::with(&[
        ("checks/a.go", "marker a\n"),
        ("e2e/b.go", "marker b\n"),
        ("c_test.go", "marker c\n"),
    ]);
    let config = sandbox.home().join(".config/forage/config.toml");
    std::fs::create_dir_all(config.parent().unwrap()).unwrap();
    assert_eq!(files(&sandbox, "marker is:test"), ["c_test.go", "e2e/b.go"]);
    std::fs::write(&config, "tests = ['checks/', '!e2e/']\n").unwrap();
    assert_eq!(
        files(&sandbox, "marker is:test"),
        ["c_test.go", "checks/a.go"]
    );
    std::fs::write(&config, "\ntools = ['a{']\n").unwrap();
    let run = sandbox.run(&["search", "marker"]);
    assert!(
        run.status == Some(2) && run.stderr.contains("config.toml:2:"),
        "{run:?}"
    );
}

#[test]
fn a_root_that_one_word_rules_out_at_first_is_searched_for_its_near_spellings() {
    let sandbox = Sandbox::with(&[
        ("a/pot.txt", "teakettles\n\nsimmerinq\n"),
        ("b/pot.txt", "kettles\n\nsimmerings\n"),
    ]);
    for query in ["kettle simmering", "simmering kettle"] {
        let run = sandbox.run(&["search", "--json", "--strict", "--limit=2", query, "a", "b"]);
        let found = run.json();
        let paths: Vec<_> = found.iter().map(|hit| &hit["path"]).collect();
        assert_eq!(paths, ["b/pot.txt", "a/pot.txt"], "{query}");
    }
}
