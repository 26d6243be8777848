//! Repositories of every kind, and none.

use std::fs;

use super::kitchen;
use crate::sandbox::{Run, Sandbox};

#[test]
fn without_a_repository_or_git_only_history_is_refused() {
    let outside = Sandbox::with(&[("a.txt", "marker\n")]);
    let (inside, _) = kitchen();
    let without_git = |arguments: &[&str]| -> Run {
        let mut command = inside.command(arguments);
        command.env("PATH", inside.home()).output().unwrap().into()
    };
    for arguments in [&["x in:added"][..], &["is:changed"], &["--rev=HEAD", "x"]] {
        assert!(
            outside
                .refusal(arguments)
                .contains("is not in a git repository")
        );
        let run = without_git(&[&["search"], arguments].concat());
        let line = "forage: history needs git, which is not on the PATH\n";
        assert_eq!((run.status, &*run.stderr), (Some(2), line));
    }
    assert_eq!(outside.explained("a.txt:1").get("commit"), None);
    let run = without_git(&["explain", "--json", "kettle.go:1"]);
    assert!(run.stderr.is_empty() && run.json()[0].get("commit").is_none());
    assert_eq!(without_git(&["search", "steep"]).status, Some(0));
}

#[test]
fn before_the_first_commit_everything_is_changed() {
    let sandbox = Sandbox::repository();
    sandbox.write("staged", "a\n");
    sandbox.git(&["add", "."]);
    sandbox.write("untracked", "b\n");
    assert_eq!(sandbox.found(&["is:changed"]), ["staged:1", "untracked:1"]);
    assert!(sandbox.refusal(&["a in:added"]).contains("no commits yet"));
    assert_eq!(sandbox.explained("staged:1").get("commit"), None);
}

#[test]
fn a_worktree_has_its_own_branch() {
    let (sandbox, [first, ..]) = kitchen();
    sandbox.git(&["worktree", "add", "-q", "../old", &first]);
    assert_eq!(sandbox.found(&["in:commit", "../old"]).len(), 1);
    assert_eq!(sandbox.explained("../old/pot.go:12")["commit"]["id"], first);
    assert_eq!(sandbox.found(&["is:changed", "../old"]), [""; 0]);
}

#[test]
fn a_shallow_clone_says_so_until_it_is_deepened() {
    let (sandbox, _) = kitchen();
    sandbox.git(&["clone", "-q", "--no-local", "--depth=1", ".", "../shallow"]);
    let query = ["heatWater in:added", "../shallow"];
    let run = sandbox.run(&["search", "boilWater in:removed", "../shallow"]);
    assert!(run.stderr.contains("shallow clone"), "{run:?}");
    assert_eq!(
        sandbox.found(&query),
        ["../shallow/kettle.go:12 Call it a kettle"]
    );
    assert!(
        sandbox
            .run(&["explain", "../shallow/kettle.go:1"])
            .text()
            .contains("or earlier")
    );
    sandbox.git(&["-C", "../shallow", "fetch", "-q", "--unshallow"]);
    assert_eq!(
        sandbox.found(&query),
        ["../shallow/pot.go:12 Stop short of boiling"]
    );
}

#[test]
fn a_missing_object_is_a_failure_until_it_is_back() {
    let (sandbox, [first, ..]) = kitchen();
    let blob = sandbox.git(&["rev-parse", &format!("{first}:pot.go")]);
    let object = (sandbox.tree().join(".git/objects").join(&blob[..2])).join(&blob[2..]);
    let aside = sandbox.home().join("object");
    fs::rename(&object, &aside).unwrap();
    assert!(
        sandbox
            .refusal(&["boilWater in:removed"])
            .contains("of 3 commits were searched")
    );
    assert!(sandbox.refusal(&["--rev", &first, "x"]).contains(&blob));
    let run = sandbox.run(&["explain", "--json", "kettle.go:1"]);
    assert!(
        run.stderr.contains(&blob) && run.json()[0].get("commit").is_none(),
        "{run:?}"
    );
    fs::rename(&aside, &object).unwrap();
    assert_eq!(sandbox.found(&["boilWater in:removed"]).len(), 1);
}

#[test]
fn sha256_and_odd_names_work() {
    let sandbox = Sandbox::new();
    sandbox.git(&["init", "-q", "--object-format=sha256"]);
    let names = ["-n", "*", ":(top)x", "a b", "né\"w\nli\\ne\t"];
    let id = sandbox.commit("Start", &names.map(|name| (name, "\u{feff}marker\r\n")));
    assert_eq!(id.len(), 64);
    let mut expected = names.map(|name| format!("{name}:1 Start"));
    expected.sort();
    assert_eq!(sandbox.found(&["/^marker$/ in:added"]), expected);
    assert_eq!(
        sandbox.found(&["--rev", &id, "file:/./"]).len(),
        names.len()
    );
    for name in names {
        assert_eq!(
            sandbox.explained(&format!("./{name}:1"))["commit"]["id"],
            id
        );
        sandbox.write(name, "other\n");
    }
    assert_eq!(sandbox.found(&["is:changed"]).len(), names.len());
}
