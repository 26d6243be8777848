//! `--rev`.

use super::kitchen;

#[test]
fn a_search_sees_the_tree_at_that_commit() {
    let (sandbox, [first, ..]) = kitchen();
    sandbox.git(&["tag", "-am", "First", "v1", &first]);
    sandbox.write("pot.go", "func boilWater() {}\n");
    assert_eq!(
        sandbox.found(&["--rev", "v1", "def:boilWater"]),
        ["pot.go:12"]
    );
    assert_eq!(sandbox.found(&["--rev", "v1", "def:heatWater"]), [""; 0]);
    assert_eq!(
        sandbox.found(&["--rev", "HEAD", "def:heatWater"]),
        ["kettle.go:12"]
    );
    assert_eq!(
        sandbox.found(&["--rev=v1", "steep", "docs"]),
        ["docs/tea.md:1"]
    );
    assert_eq!(
        sandbox.found(&["--rev=v1", "in:commit"]),
        ["COMMIT_MSG:5 Add a kettle"]
    );
    assert_eq!(sandbox.git(&["status", "--short"]), "?? pot.go");
}

#[test]
fn what_is_not_there_is_named() {
    let (sandbox, _) = kitchen();
    assert!(
        sandbox
            .refusal(&["--rev=v9", "x"])
            .contains("no commit is called `v9`")
    );
    let absent = sandbox.refusal(&["--rev=HEAD~", "x", "kettle.go"]);
    assert!(absent.contains("kettle.go: that commit does not have it"));
}

#[test]
fn only_the_latest_trees_are_kept() {
    let (sandbox, _) = kitchen();
    for _ in 0..6 {
        sandbox.commit("Again", &[]);
        assert_eq!(sandbox.found(&["--rev=HEAD", "steep"]), ["docs/tea.md:1"]);
    }
    let files = ignore::Walk::new(sandbox.cache()).flatten();
    assert_eq!(
        files.filter(|entry| entry.file_name() == "tea.md").count(),
        4
    );
    assert_eq!(sandbox.run(&["status", "--json"]).json().len(), 4);
}
