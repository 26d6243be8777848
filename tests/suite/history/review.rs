//! `forage changes`, `forage history`, and both in the browser.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::{Value, json};

use crate::pty::Pty;
use crate::sandbox::Sandbox;

const POT: &str = "package pot

import \"fmt\"

func Boil(heat int) {
\tfmt.Println(heat, \"bubbles\")
}

func Pour() {
\tBoil(1)
\tRinse()
}

func Rinse() {}

func Stir() {
\tfmt.Println(1+2)
}

func Serve() {
\tfmt.Println(\"tea\")
}
";
const TEST: &str = "package pot\n\nfunc TestPour() { Pour() }\n";

/// A branch that changes a signature, removes a function that is still used, and moves another.
fn branch() -> Sandbox {
    let sandbox = Sandbox::repository();
    sandbox.commit("Make a pot", &[("pot.go", POT), ("pot_test.go", TEST)]);
    sandbox.git(&["checkout", "-qb", "work"]);
    let serve = "func Serve() {\n\tfmt.Println(\"tea\")\n}\n";
    let pot = POT
        .replace("heat int", "heat, time int")
        .replace("func Rinse() {}\n\n", "")
        .replace("1+2", "1 + 2")
        .replace(&format!("\n{serve}"), "");
    sandbox.commit("Boil for a time", &[("pot.go", &pot)]);
    sandbox.write("cup.go", format!("package pot\n\n{serve}"));
    sandbox
}

fn changes(sandbox: &Sandbox, arguments: &[&str]) -> Vec<Value> {
    let mut rows = sandbox
        .run(&[&["changes", "--json"], arguments].concat())
        .json();
    rows.retain(|row| row["folded"] != "margin");
    rows
}

fn briefly(rows: &[Value]) -> Vec<String> {
    let cells = |row: &Value| {
        ["path", "change", "label"]
            .map(|field| row[field].as_str().unwrap().to_owned())
            .join(" ")
    };
    rows.iter().map(cells).collect()
}

#[test]
fn a_change_is_listed_by_its_definitions_with_what_they_affect() {
    let sandbox = branch();
    let rows = changes(&sandbox, &[]);
    assert_eq!(
        briefly(&rows),
        [
            "cup.go added pot",
            "cup.go moved Serve",
            "pot.go modified Boil",
            "pot.go removed Rinse",
            "pot.go modified Stir"
        ]
    );
    let place = |path, line, changed| json!([{"path": path, "line": line, "changed": changed, "certain": true}]);
    assert_eq!(
        rows[1]["base"],
        json!({"path": "pot.go", "start_line": 20, "end_line": 22})
    );
    assert_eq!(rows[2]["signature_changed"], true);
    assert_eq!(rows[2]["callers"], place("pot.go", 10, false));
    assert_eq!(rows[2]["tests"], place("pot_test.go", 3, false));
    assert_eq!(
        (&rows[3]["line"], &rows[3]["callers"]),
        (&json!(14), &place("pot.go", 11, false))
    );
    assert_eq!(
        (&rows[4]["folded"], &rows[4]["signature_changed"]),
        (&json!("white space"), &json!(false))
    );
    assert!(
        sandbox
            .run(&["changes"])
            .text()
            .contains("  still used: pot.go:11\n")
    );
    assert!(sandbox.found(&["is:changed"]).contains(&"pot.go:5".into()));
}

#[test]
fn any_range_is_shown_with_no_checkout() {
    let sandbox = branch();
    assert_eq!(
        briefly(&changes(&sandbox, &["--base", "HEAD"])),
        ["cup.go added pot", "cup.go added Serve"]
    );
    assert_eq!(
        sandbox.found(&["--base", "HEAD", "is:changed"]),
        ["cup.go:1"]
    );
    sandbox.git(&["checkout", "-q", "main"]);
    let rows = changes(&sandbox, &["--base", "main", "--rev", "work"]);
    assert_eq!(
        briefly(&rows),
        [
            "pot.go modified Boil",
            "pot.go removed Rinse",
            "pot.go modified Stir",
            "pot.go removed Serve"
        ]
    );
    let unknown = sandbox.run(&["changes", "--base", "nowhere"]);
    assert_eq!(
        (unknown.status, unknown.stderr.contains("nowhere")),
        (Some(2), true)
    );
}

#[test]
fn every_kind_of_change_to_a_file_has_a_row() {
    let sandbox = Sandbox::repository();
    let files = [
        ("old.txt", POT),
        ("run", "go\n"),
        ("blob", "\0a"),
        (".gone", "hidden\n"),
        ("secret/key", "a\n"),
        ("same", "same\n"),
    ];
    sandbox.commit("Start", &files);
    sandbox.write(
        sandbox.home().join(".config/forage/config.toml"),
        "exclude = [\"secret/\"]\n",
    );
    sandbox.git(&["mv", "old.txt", "new name.txt"]);
    sandbox.git(&["rm", "-q", ".gone"]);
    fs::set_permissions(
        sandbox.tree().join("run"),
        fs::Permissions::from_mode(0o755),
    )
    .unwrap();
    symlink("secret/key", sandbox.tree().join("link")).unwrap();
    for (path, text) in [
        ("blob", "\0b"),
        ("secret/key", "hunter2\n"),
        ("same", "same\n"),
        ("empty", ""),
    ] {
        sandbox.write(path, text);
    }
    assert_eq!(
        briefly(&changes(&sandbox, &[])),
        [
            ".gone removed hidden",
            "blob modified a binary file",
            "empty added an empty file",
            "link added a symbolic link",
            "new name.txt moved renamed from old.txt",
            "run modified mode 100644 → 100755",
            "secret/key modified not shown: left out by `exclude` in the configuration",
        ]
    );
}

#[test]
fn a_conflict_is_named() {
    let sandbox = Sandbox::repository();
    sandbox.commit("Start", &[("a.txt", "one\n")]);
    sandbox.git(&["checkout", "-qb", "work"]);
    sandbox.commit("Two", &[("a.txt", "two\n")]);
    sandbox.git(&["checkout", "-q", "main"]);
    sandbox.commit("Three", &[("a.txt", "three\n")]);
    sandbox.git(&["read-tree", "-m", "-u", "main~", "main", "work"]);
    assert_eq!(
        briefly(&changes(&sandbox, &[]))[0],
        "a.txt modified has conflicts that are not resolved"
    );
}

#[test]
fn a_definitions_history_goes_through_a_rename_and_past_its_neighbours() {
    let sandbox = branch();
    sandbox.git(&["mv", "pot.go", "kettle.go"]);
    sandbox.commit("Rename", &[]);
    let kettle = fs::read_to_string(sandbox.tree().join("kettle.go")).unwrap();
    sandbox.write(
        "kettle.go",
        format!("// One.\n// Two.\n// Three.\n// Four.\n{kettle}\nfunc New() {{}}\n"),
    );
    // Nothing that the repository names is run.
    let trap = sandbox.home().join("ran");
    sandbox.git(&[
        "config",
        "diff.external",
        &format!("touch {}", trap.display()),
    ]);
    let subjects = |place| {
        sandbox
            .run(&["history", "--json", place])
            .json()
            .iter()
            .map(|row| row["commit"]["subject"].clone())
            .collect::<Value>()
    };
    assert_eq!(subjects("Boil"), json!(["Boil for a time", "Make a pot"]));
    assert_eq!(subjects("kettle.go:15:1"), json!(["Make a pot"]));
    assert_eq!(sandbox.run(&["history", "New"]).status, Some(1));
    assert!(!trap.exists());
}

#[test]
fn the_browser_reads_a_review_and_keeps_its_ticks() {
    let sandbox = branch();
    let start = || Pty::run(&sandbox, "exec \"$FORAGE\" -q is:changed");
    let mut pty = start();
    pty.expect("4 changes")
        .expect("still used")
        .expect("1 generated or white space");
    pty.send("boil")
        .expect("1 change ")
        .expect("-func Boil(heat int)")
        .expect("+func Boil(heat, time int)");
    pty.send("\r")
        .expect("next change")
        .send("P")
        .expect("─ at ");
    pty.send("v").expect("1 seen").send("\x03").finish();

    let mut pty = start();
    pty.expect("1 seen");
    let pot = fs::read_to_string(sandbox.tree().join("pot.go")).unwrap();
    sandbox.write("pot.go", pot.replace("bubbles", "steam"));
    pty.until("the tick to go", |pty| {
        !pty.screen().contents().contains("1 seen")
    });
}

#[test]
fn the_browser_lists_a_definitions_commits() {
    let sandbox = branch();
    let mut pty = Pty::run(&sandbox, "exec \"$FORAGE\" pot.go:5:6");
    pty.expect("func Boil")
        .send("H")
        .expect("History of Boil · 2 commits");
    pty.expect("    Boil for a time")
        .expect("5   +func Boil(heat, time int)");
    assert!(!pty.screen().contents().contains("Rinse"));
    pty.send("\x1b").expect("func Pour");
}

#[test]
fn a_note_on_a_removed_line_of_another_branch_is_kept_with_the_repository() {
    let sandbox = branch();
    sandbox.git(&["checkout", "-q", "main"]);
    let mut pty = Pty::run(
        &sandbox,
        "exec \"$FORAGE\" --base main --rev work -q is:changed",
    );
    pty.expect("+func Boil").send("rinse");
    pty.expect("1 change ")
        .send("\rmstill needed\r")
        .expect("╰ still needed");
    let notes = sandbox.run(&["notes", "--json"]).json();
    assert_eq!(
        json!([notes[0]["path"], notes[0]["line"], notes[0]["note"]]),
        json!(["pot.go", 14, "still needed"])
    );
}

#[test]
fn a_submodule_has_a_row_and_so_do_its_changes_but_its_filter_is_not_run() {
    let sandbox = Sandbox::repository();
    sandbox.commit("Start", &[("a.py", "def old(): pass\n")]);
    sandbox.git(&["clone", "-q", ".", "inner"]);
    let modules = "[submodule \"inner\"]\npath = inner\nurl = .\n";
    sandbox.commit("Add a submodule", &[(".gitmodules", modules)]);
    sandbox.git(&[
        "-C",
        "inner",
        "commit",
        "-q",
        "--allow-empty",
        "-m",
        "Move on",
    ]);
    let trap = sandbox.home().join("ran");
    sandbox.git(&[
        "-C",
        "inner",
        "config",
        "filter.x.clean",
        &format!("touch {}; cat", trap.display()),
    ]);
    sandbox.write("inner/.git/info/attributes", "* filter=x\n");
    sandbox.write("inner/a.py", "def new(): pass\n");

    let rows = briefly(&changes(&sandbox, &[]));
    assert!(
        rows[0].starts_with("inner modified a submodule, from "),
        "{rows:?}"
    );
    assert_eq!(
        rows[1..],
        ["inner/a.py removed old", "inner/a.py added new"]
    );
    assert!(!trap.exists());
}
