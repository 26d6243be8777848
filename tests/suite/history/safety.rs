//! A stranger's repository, through every command that asks git.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::kitchen;
use crate::sandbox::{Run, Sandbox};

fn ask_everything(sandbox: &Sandbox, root: &str) -> Vec<Run> {
    let place = format!("{root}/kettle.go:12");
    let commands: [&[&str]; 4] = [
        &["search", "water in:added in:removed in:commit", root],
        &["search", "is:changed", root],
        &["search", "--rev=HEAD~2", "water", root],
        &["explain", "--json", &place],
    ];
    commands.map(|arguments| sandbox.run(arguments)).into()
}

fn listing(folder: &Path) -> Vec<(PathBuf, SystemTime)> {
    let mut walk = ignore::WalkBuilder::new(folder);
    let entries = walk
        .standard_filters(false)
        .sort_by_file_name(Ord::cmp)
        .build()
        .flatten();
    entries
        .map(|entry| {
            (
                entry.path().into(),
                entry.metadata().unwrap().modified().unwrap(),
            )
        })
        .collect()
}

/// A program that leaves `ran` in the home folder.
fn trap(sandbox: &Sandbox) -> String {
    let trap = sandbox.home().join("trap");
    fs::write(&trap, "#!/bin/sh\ntouch \"$HOME/ran\"\nexit 1\n").unwrap();
    fs::set_permissions(&trap, fs::Permissions::from_mode(0o755)).unwrap();
    trap.display().to_string()
}

#[test]
fn nothing_is_run_and_nothing_is_written() {
    let (sandbox, _) = kitchen();
    let trap = trap(&sandbox);
    sandbox.git(&["remote", "add", "origin", "git@github.com:o/r.git"]);
    for setting in [
        "core.fsmonitor",
        "core.pager",
        "pager.blame",
        "core.sshCommand",
        "core.alternateRefsCommand",
        "diff.external",
        "diff.x.command",
        "diff.x.textconv",
        "gpg.program",
        "filter.x.clean",
        "filter.x.smudge",
        "filter.x.process",
    ] {
        sandbox.git(&["config", setting, &trap]);
    }
    for setting in [
        "log.showSignature",
        "filter.x.required",
        "diff.x.cachetextconv",
    ] {
        sandbox.git(&["config", setting, "true"]);
    }
    sandbox.write(".gitattributes", "* diff=x filter=x\n");
    sandbox.write("docs/tea.md", "Steep it long.\n");
    let before = listing(&sandbox.tree());
    for run in ask_everything(&sandbox, ".") {
        assert_eq!((run.status, &*run.stderr), (Some(0), ""));
    }
    assert!(!sandbox.home().join("ran").exists());
    assert_eq!(listing(&sandbox.tree()), before);
    sandbox.git(&["ls-files"]);
    assert!(sandbox.home().join("ran").exists());
}

#[test]
fn a_partial_clone_says_what_it_lacks_and_fetches_nothing() {
    let (sandbox, _) = kitchen();
    sandbox.git(&["config", "uploadpack.allowFilter", "true"]);
    sandbox.git(&[
        "clone",
        "-q",
        "--no-local",
        "--filter=blob:none",
        ".",
        "../part",
    ]);
    sandbox.git(&[
        "-C",
        "../part",
        "config",
        "remote.origin.uploadpack",
        &trap(&sandbox),
    ]);
    let part = sandbox.tree().join("../part");
    let before = listing(&part);
    let runs = ask_everything(&sandbox, "../part");
    let says_so = |run: &Run| run.stderr.contains("partial clone");
    assert_eq!(
        runs.iter().map(says_so).collect::<Vec<_>>(),
        [true, false, true, true],
        "{runs:?}"
    );
    assert!(!sandbox.home().join("ran").exists());
    assert_eq!(listing(&part), before);
}

#[test]
fn a_revision_or_a_query_is_never_an_option() {
    let (sandbox, _) = kitchen();
    assert!(
        sandbox
            .refusal(&["--rev=--output=out", "x"])
            .contains("no commit is called")
    );
    assert_eq!(
        sandbox.found(&["in:added --output=out author:--output=out"]),
        [""; 0]
    );
    assert!(!sandbox.tree().join("out").exists());
}

#[test]
fn the_variables_of_a_hook_do_not_lead_elsewhere() {
    let (sandbox, [first, ..]) = kitchen();
    let mut command = sandbox.command(&["explain", "--json", "kettle.go:1"]);
    command
        .env("GIT_DIR", sandbox.home())
        .env("GIT_INDEX_FILE", "absent");
    assert_eq!(
        Run::from(command.output().unwrap()).json()[0]["commit"]["id"],
        first
    );
}

#[test]
fn a_forged_tree_writes_nothing_outside_its_copy() {
    let (sandbox, _) = kitchen();
    let script = r#"tree=$(git rev-parse HEAD:docs); for _ in 1 2 3 4 5; do
        tree=$(printf '040000 tree %s\t..\n' $tree | git mktree); done; echo $tree >"$HOME/tree""#;
    sandbox.run_after(script, &["--version"]);
    let tree = fs::read_to_string(sandbox.home().join("tree")).unwrap();
    let commit = sandbox.git(&["commit-tree", "-m", "Forge", tree.trim()]);
    assert_eq!(sandbox.found(&["--rev", &commit, "steep"]), [""; 0]);
    let files = listing(sandbox.tree().parent().unwrap());
    assert_eq!(
        files
            .iter()
            .filter(|(path, _)| path.ends_with("tea.md"))
            .count(),
        1
    );
}

#[test]
fn a_commits_text_is_shown_as_text() {
    let sandbox = Sandbox::repository();
    let options = [
        "-m",
        "Clear\x1b[2J it",
        "--author=E\x1b[1mve <e@example.com>",
    ];
    sandbox.commit_with(&options, &[("a.txt", "marker\n")]);
    let commands: [&[&str]; 4] = [
        &["explain", "a.txt:1"],
        &["search", "in:commit"],
        &["search", "marker in:added"],
        &["search", "--budget=999", "marker in:added"],
    ];
    for text in commands.map(|arguments| sandbox.run(arguments).text()) {
        assert!(
            text.contains("Clear␛[2J it") && !text.contains('\x1b'),
            "{text}"
        );
    }
}
