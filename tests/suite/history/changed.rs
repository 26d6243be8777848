//! `is:changed`.

use super::kitchen;
use crate::sandbox::Sandbox;

fn files(sandbox: &Sandbox, arguments: &[&str]) -> Vec<String> {
    let path = |row: String| row.split(':').next().unwrap().to_owned();
    let mut files: Vec<_> = sandbox.found(arguments).into_iter().map(path).collect();
    files.sort();
    files
}

#[test]
fn it_is_what_the_branch_and_the_working_tree_changed() {
    let sandbox = Sandbox::repository();
    let names = [
        "same",
        "touched",
        "theirs",
        "sub/committed",
        "staged",
        "edited",
        "gone",
    ];
    sandbox.commit("Start", &names.map(|name| (name, "marker\n")));
    assert_eq!(files(&sandbox, &["is:changed"]), [""; 0]);
    sandbox.git(&["branch", "topic"]);
    sandbox.commit("Move on", &[("theirs", "marker 2\n")]);
    sandbox.git(&["checkout", "-q", "topic"]);
    sandbox.commit("Work", &[("sub/committed", "marker 3\n")]);
    sandbox.write("staged", "marker 4\n");
    sandbox.git(&["add", "staged"]);
    sandbox.git(&["rm", "-q", "gone"]);
    sandbox.write("touched", "marker\n");
    sandbox.write("edited", "other\n");
    sandbox.write("sub/untracked", "marker 5\n");
    let changed = ["edited", "staged", "sub/committed", "sub/untracked"];
    assert_eq!(files(&sandbox, &["is:changed"]), changed);
    assert_eq!(files(&sandbox, &["/marker/ is:changed"]), changed[1..]);
    assert_eq!(files(&sandbox, &["is:changed", "sub"]), changed[2..]);
    assert_eq!(files(&sandbox, &["is:changed", "edited"]), ["edited"]);
    assert_eq!(
        files(&sandbox, &["--", "-is:changed"]),
        ["same", "theirs", "touched"]
    );
}

#[test]
fn it_narrows_history_too() {
    let (sandbox, _) = kitchen();
    sandbox.write("docs/tea.md", "Drink it.\n");
    let found = sandbox.found(&["in:added is:changed"]);
    assert_eq!(
        found,
        [
            "docs/tea.md:1 Call it a kettle",
            "docs/tea.md:1 Add a kettle"
        ]
    );
}

#[test]
fn a_submodule_is_compared_with_the_commit_that_is_recorded() {
    let (sandbox, _) = kitchen();
    sandbox.git(&[
        "-c",
        "protocol.file.allow=always",
        "submodule",
        "-q",
        "add",
        "./",
        "inner",
    ]);
    sandbox.commit("Add a submodule", &[]);
    assert_eq!(files(&sandbox, &["is:changed"]), [""; 0]);
    sandbox.write("inner/docs/tea.md", "Add milk.\n");
    sandbox.git(&["-C", "inner", "commit", "-qam", "Add milk"]);
    assert_eq!(files(&sandbox, &["is:changed"]), ["inner/docs/tea.md"]);
    assert_eq!(
        sandbox.explained("inner/docs/tea.md:1")["commit"]["subject"],
        "Add milk"
    );
    assert_eq!(
        sandbox.found(&["milk in:added", "inner"]),
        ["inner/docs/tea.md:1 Add milk"]
    );
}
