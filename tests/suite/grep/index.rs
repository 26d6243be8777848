//! When an index is used, and what becomes of one that is stale or damaged.

use std::fs;

use super::Tree;
use crate::sandbox::Sandbox;

/// The lines in order, from a search on several threads.
fn sorted(sandbox: &Sandbox, arguments: &[&str]) -> Vec<String> {
    let run = sandbox.run(&[&["grep", "-j2"], arguments].concat());
    assert_eq!(run.stderr, "");
    let mut lines: Vec<String> = run.text().lines().map(String::from).collect();
    lines.sort();
    lines
}

#[test]
fn no_index_is_built() {
    let sandbox = Sandbox::with(&[("a.txt", "marker\n")]);
    assert_eq!(sorted(&sandbox, &["marker"]), ["a.txt:marker"]);
    assert!(!sandbox.cache().exists());
}

#[test]
fn a_subfolder_uses_the_index_of_its_root() {
    let tree = Tree::with(&[
        (".ignore", "/sub/left-out.txt\n"),
        ("sub/a.txt", "marker\n"),
        ("sub/left-out.txt", "marker\n"),
        ("sub-too/b.txt", "marker\n"),
    ]);
    tree.check_in("sub", "marker", 0, "a.txt:marker\n");
    tree.check_in("sub-too", "marker ../sub", 0, "../sub/a.txt:marker\n");

    // Only a search that takes the index on trust can miss a new file.
    tree.0.write("sub/new.txt", "marker\n");
    let found = tree.runs_in("sub", &["-l", "marker"]).map(|run| run.text());
    assert_eq!(found, ["a.txt\nnew.txt\n", "a.txt\nnew.txt\n", "a.txt\n"]);
}

#[test]
fn a_stale_index_gives_the_answer_for_the_files_as_they_are() {
    let Tree(sandbox) = Tree::with(&[
        ("edited.txt", "before\n"),
        ("gone.txt", "marker\n"),
        ("old/moved.txt", "marker\n"),
        ("ignored.txt", "marker\n"),
    ]);
    let edited = sandbox.tree().join("edited.txt");
    let modified = edited.metadata().unwrap().modified().unwrap();
    sandbox.write("edited.txt", "marker\n");
    let edited = fs::File::options().write(true).open(edited).unwrap();
    edited.set_modified(modified).unwrap();
    sandbox.write("p/q/deep.txt", "marker\n");
    sandbox.write(".ignore", "ignored.txt\n");
    fs::remove_file(sandbox.tree().join("gone.txt")).unwrap();
    fs::rename(sandbox.tree().join("old"), sandbox.tree().join("new")).unwrap();

    let expected = ["edited.txt", "new/moved.txt", "p/q/deep.txt"];
    assert_eq!(sorted(&sandbox, &["-l", "marker"]), expected);
    assert_eq!(sorted(&sandbox, &["-l", "marker", "-T", "c"]), expected);
    assert_eq!(sorted(&sandbox, &["--files"]), expected);
    assert_eq!(
        sorted(&sandbox, &["-l", "--no-refresh", "marker"]),
        ["ignored.txt"]
    );
}

#[test]
fn a_damaged_index_gives_the_right_answer() {
    // Enough words that some pages are read only by the lookup.
    let words: String = (0..4000).map(|n| format!("word{n}\n")).collect();
    let tree = Tree::with(&[("a.txt", "marker\n"), ("b.txt", &words)]);
    let store = fs::read_dir(tree.0.cache())
        .unwrap()
        .next()
        .unwrap()
        .unwrap();
    for file in fs::read_dir(store.path()).unwrap() {
        let path = file.unwrap().path();
        let sound = fs::read(&path).unwrap();
        for at in (0..sound.len()).step_by(4096) {
            let mut damaged = sound.clone();
            damaged[at..sound.len().min(at + 4096)].fill(0);
            fs::write(&path, damaged).unwrap();
            tree.check("marker|word3999", "a.txt:marker\nb.txt:word3999\n");
        }
        fs::write(&path, &sound[..sound.len() / 2]).unwrap();
        tree.check("marker", "a.txt:marker\n");
        fs::write(&path, sound).unwrap();
    }
}

#[test]
fn a_roundabout_path_gives_what_a_scan_gives() {
    let tree = Tree::with(&[
        ("a/.ignore", "deep/*.c\n"),
        ("a/deep/er.c", "marker\n"),
        ("a/deep/er.txt", "marker\n"),
    ]);
    for path in ["././", "./.", ".//", "././a", "a/./deep", "a//deep"] {
        let [scanned, indexed, trusted] = tree.runs_in("", &["-l", "marker", path]);
        assert!(scanned.text().contains("er.txt"), "{path}");
        assert_eq!(indexed.text(), scanned.text(), "{path}");
        assert_eq!(trusted.text(), scanned.text(), "{path}");
    }
}
