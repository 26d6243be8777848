//! History and `--rev` show and keep only what a search would cover, and only while it exists.

use std::fs;
use std::path::PathBuf;

use bstr::ByteSlice;

use crate::sandbox::Sandbox;

const NONE: [&str; 0] = [];

impl Sandbox {
    fn cached_with(&self, word: &str) -> Vec<PathBuf> {
        let all = ignore::WalkBuilder::new(self.cache())
            .standard_filters(false)
            .build();
        let paths = all.flatten().map(ignore::DirEntry::into_path);
        paths
            .filter(|path| fs::read(path).is_ok_and(|bytes| bytes.contains_str(word)))
            .collect()
    }

    fn exclude(&self, glob: &str) {
        let folder = self.home().join(".config/forage");
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("config.toml"), format!("exclude = [{glob:?}]")).unwrap();
    }

    fn stores(&self) -> usize {
        self.run(&["status", "--json"]).json().len()
    }
}

#[test]
fn what_a_search_leaves_out_is_neither_shown_nor_stored() {
    let sandbox = Sandbox::repository();
    let files = [
        (".token", "key okapi"),
        ("vault/a", "key ibex"),
        ("old.log", "key yak"),
        (".ci/run", "key plain"),
    ];
    sandbox.commit("Add", &files);
    sandbox.git(&["rm", "-q", ".token"]);
    sandbox.commit("Drop", &[(".gitignore", "*.log\n")]);
    sandbox.exclude("vault/");
    assert_eq!(sandbox.found(&["key in:added"]), [".ci/run:1 Add"]);
    assert_eq!(sandbox.found(&["--rev=HEAD~", "key"]), [".ci/run:1"]);
    for word in ["okapi", "ibex", "yak"] {
        assert_eq!(sandbox.cached_with(word), [] as [PathBuf; 0]);
    }
    assert_eq!(
        sandbox.found(&["--hidden", "okapi in:removed"]),
        [".token:1 Drop"]
    );
}

#[test]
fn a_new_rule_purges_what_was_stored_and_a_dropped_one_brings_it_back() {
    let sandbox = Sandbox::repository();
    sandbox.commit("Add", &[("sub/vault/a", "ibex"), ("sub/b", "plain")]);
    assert_eq!(sandbox.found(&["ibex in:added"]), ["sub/vault/a:1 Add"]);
    sandbox.write(".ignore", "vault\n");
    assert_eq!(sandbox.found(&["ibex in:added"]), NONE);
    assert_eq!(sandbox.cached_with("ibex"), [] as [PathBuf; 0]);
    sandbox.write(".ignore", "");
    assert_eq!(sandbox.found(&["ibex in:added"]).len(), 1);
    sandbox.exclude("/vault");
    assert_eq!(sandbox.found(&["ibex in:added", "sub"]), NONE);
}

#[test]
fn a_purged_commit_leaves_the_cache_and_clean_leaves_nothing() {
    let sandbox = Sandbox::repository();
    sandbox.commit("One", &[("a", "plain")]);
    sandbox.commit("Two", &[("b", "okapi")]);
    assert_eq!(sandbox.found(&["okapi in:added"]).len(), 1);
    assert_eq!(sandbox.found(&["--rev=HEAD", "okapi"]).len(), 1);
    sandbox.git(&["reset", "-q", "--hard", "HEAD~"]);
    sandbox.git(&["reflog", "expire", "--expire=now", "--all"]);
    sandbox.git(&["gc", "-q", "--prune=now"]);
    assert_eq!(sandbox.found(&["plain in:added"]).len(), 1);
    assert_eq!(sandbox.cached_with("okapi"), [] as [PathBuf; 0]);
    assert_eq!(sandbox.found(&["--rev=HEAD", "plain"]).len(), 1);
    assert!(
        sandbox
            .run(&["status", "."])
            .text()
            .contains("The history of")
    );
    sandbox.run(&["clean", "."]);
    assert_eq!(sandbox.cached_with("plain"), [] as [PathBuf; 0]);
}

#[test]
fn a_damaged_copy_of_a_revision_is_mended() {
    let sandbox = Sandbox::repository();
    sandbox.commit("One", &[("a/b.txt", "okapi here\n")]);
    assert_eq!(sandbox.found(&["--rev=HEAD", "okapi"]), ["a/b.txt:1"]);
    let copy = sandbox.cached_with("okapi here").remove(0);
    fs::remove_dir_all(copy.parent().unwrap()).unwrap();
    assert_eq!(sandbox.found(&["--rev=HEAD", "okapi"]), ["a/b.txt:1"]);
}

#[test]
fn working_trees_share_their_commits_and_a_removed_one_is_dropped() {
    let sandbox = Sandbox::repository();
    sandbox.commit("One", &[("a", "okapi")]);
    sandbox.git(&["worktree", "add", "-q", "../other"]);
    for root in [".", "../other"] {
        assert_eq!(sandbox.found(&["okapi in:added", root]).len(), 1);
    }
    assert_eq!(sandbox.cached_with("okapi").len(), 1);
    sandbox.run(&["index", "../other"]);
    sandbox.git(&["worktree", "remove", "../other"]);
    sandbox.run(&["index"]);
    assert_eq!(sandbox.stores(), 1);
}

#[test]
fn a_nested_repository_is_searched_too() {
    let sandbox = Sandbox::repository();
    sandbox.commit("Outer", &[("a", "okapi")]);
    sandbox.write("inner/b", "okapi");
    for arguments in [
        &["init", "-q"][..],
        &["add", "."],
        &["commit", "-qm", "Inner"],
    ] {
        sandbox.git_in("inner", arguments);
    }
    let mut found = sandbox.found(&["okapi in:added"]);
    found.sort();
    assert_eq!(found, ["a:1 Outer", "inner/b:1 Inner"]);
    sandbox.write("inner/c", "new");
    assert_eq!(sandbox.found(&["is:changed"]), ["inner/c:1"]);
}

#[test]
fn attributes_the_mailmap_and_settings_do_not_bend_an_answer() {
    let sandbox = Sandbox::repository();
    sandbox.git(&["remote", "add", "origin", "git@github.com:o/r.git"]);
    sandbox.git(&["remote", "add", "fork", "git@github.com:me/r.git"]);
    let first = sandbox.commit(
        "One",
        &[(".gitattributes", "*.md -diff\n"), ("a.md", "okapi\n")],
    );
    assert_eq!(sandbox.found(&["okapi in:added"]), ["a.md:1 One"]);
    let second = sandbox.commit("Indent", &[("a.md", " okapi\n")]);
    sandbox.git(&["update-ref", "refs/remotes/origin/main", &first]);
    sandbox.git(&["update-ref", "refs/remotes/fork/topic", &second]);
    sandbox.write(".mailmap", "Countess <c@example.com> <ada@example.com>\n");
    assert_eq!(
        sandbox.found(&["okapi in:removed author:countess"]).len(),
        1
    );

    sandbox.write("skipped", &second);
    sandbox.git(&["config", "blame.ignoreRevsFile", "skipped"]);
    sandbox.git(&["update-index", "--assume-unchanged", "a.md"]);
    sandbox.write("a.md", "new\n okapi\n");
    let line = sandbox.explained("a.md:2");
    assert_eq!(line["commit"]["subject"], "One");
    assert_eq!(
        line["url"],
        format!("https://github.com/me/r/blob/{second}/a.md?plain=1#L1")
    );
}
