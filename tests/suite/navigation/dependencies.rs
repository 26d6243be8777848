//! Jumps into installed packages, each laid out as its installer leaves it.

use crate::sandbox::Sandbox;

/// The first target, as `path:line`.
fn target(sandbox: &Sandbox, place: &str) -> String {
    let run = sandbox.run(&["definition", "--json", place]);
    let first = run.json().into_iter().next();
    first.map_or(run.stderr, |row| {
        format!("{}:{}", row["path"].as_str().unwrap(), row["line"])
    })
}

#[track_caller]
fn assert_leads(sandbox: &Sandbox, place: &str, end: &str) {
    let target = target(sandbox, place);
    assert!(
        target.trim_end().ends_with(end),
        "{place} leads to {target}"
    );
}

#[test]
fn go_takes_the_required_version_and_the_standard_library() {
    let main = "package main\n\nimport (\n\t\"fmt\"\n\t\"example.com/Pot\"\n\t\"example.com/lid\"\n)\n\nfunc main() {\n\tPot.Boil()\n\tfmt.Println()\n\tlid.Lift()\n}\n";
    let sandbox = Sandbox::with(&[
        (
            "go.mod",
            "module app\n\nrequire example.com/Pot v1.2.0\nrequire example.com/lid v1.0.0\n",
        ),
        ("main.go", main),
    ]);
    for version in ["v1.2.0", "v1.3.0"] {
        let file = format!("go/pkg/mod/example.com/!pot@{version}/pot.go");
        sandbox.write(sandbox.home().join(file), "package Pot\n\nfunc Boil() {}\n");
    }
    sandbox.write(
        sandbox.home().join("src/fmt/print.go"),
        "package fmt\nfunc Println() {}\n",
    );
    assert_leads(&sandbox, "main.go:10:6", "!pot@v1.2.0/pot.go:3");
    assert_leads(&sandbox, "main.go:11:6", "src/fmt/print.go:2");
    assert_leads(
        &sandbox,
        "main.go:12:6",
        "`example.com/lid` was not found installed",
    );
    let calls = sandbox.run(&["callees", "--json", "main.go:9:6"]).json();
    let lines: Vec<_> = calls
        .iter()
        .map(|call| call["target"]["line"].as_u64())
        .collect();
    assert_eq!(lines, [Some(3), Some(2), None]);
}

#[test]
fn cargo_takes_the_locked_version() {
    let sandbox = Sandbox::with(&[
        (
            "Cargo.toml",
            "[package]\nname = \"app\"\n[dependencies]\ntea-pot = \"1\"\n",
        ),
        (
            "Cargo.lock",
            "[[package]]\nname = \"tea-pot\"\nversion = \"1.0.2\"\n",
        ),
        ("src/main.rs", "fn main() { tea_pot::boil(); }\n"),
    ]);
    for version in ["1.0.2", "1.0.9"] {
        let file = format!(".cargo/registry/src/index/tea-pot-{version}/src/lib.rs");
        sandbox.write(sandbox.home().join(file), "pub fn boil() {}\n");
    }
    assert_leads(&sandbox, "src/main.rs:1:22", "tea-pot-1.0.2/src/lib.rs:1");
}

#[test]
fn the_projects_own_packages_are_opened_but_not_searched() {
    let sandbox = Sandbox::with(&[
        (".ignore", "node_modules\n"),
        ("package.json", r#"{"dependencies": {"pot": "1"}}"#),
        ("a.js", "import { boil } from 'pot';\nboil();\n"),
        ("node_modules/pot/package.json", "{\"main\": \"index.js\"}"),
        (
            "node_modules/pot/index.js",
            "import { heat } from './fire.js';\nexport function boil() { heat(); }\n",
        ),
        ("node_modules/pot/fire.js", "export function heat() {}\n"),
        ("a.py", "from pot import boil\nboil().pour()\n"),
        (".venv/pyvenv.cfg", ""),
        (
            ".venv/lib/python3.12/site-packages/pot/__init__.py",
            "from .core import boil\n",
        ),
        (
            ".venv/lib/python3.12/site-packages/pot/core.py",
            "\ndef boil():\n    pass\nclass Pot:\n    def pour(self): ...\n",
        ),
    ]);
    assert_leads(&sandbox, "a.js:2:1", "node_modules/pot/index.js:2");
    assert_leads(
        &sandbox,
        "node_modules/pot/index.js:2:26",
        "node_modules/pot/fire.js:1",
    );
    assert_leads(&sandbox, "a.py:2:1", "site-packages/pot/core.py:2");
    assert_leads(&sandbox, "a.py:2:8", "site-packages/pot/core.py:5");
    assert_eq!(sandbox.run(&["search", "--strict", "heat"]).status, Some(1));
}

#[test]
fn c_takes_a_system_header_that_is_included() {
    let sandbox = Sandbox::with(&[(
        "a.c",
        "#include <pot.h>\nint main(void) { return boil(); }\n",
    )]);
    let headers = sandbox.home().join("usr/include");
    sandbox.write(headers.join("pot.h"), "#include <fire.h>\n");
    sandbox.write(headers.join("fire.h"), "\nextern int boil(void);\n");
    sandbox.write(headers.join("other.h"), "extern int boil(void);\n");
    assert_leads(&sandbox, "a.c:2:25", "usr/include/fire.h:2");
}
