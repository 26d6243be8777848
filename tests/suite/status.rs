//! `forage status` and `forage clean`.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;

use crate::sandbox::Sandbox;

fn state(sandbox: &Sandbox, root: &str) -> serde_json::Value {
    sandbox.run(&["status", "--json", root]).json()[0]["state"].clone()
}

#[test]
fn status_tells_what_was_skipped_and_why() {
    let sandbox = Sandbox::with(&[
        ("a.txt", "text\n"),
        ("logo.png", "\0"),
        (".ignore", "build\n"),
        ("build/out.txt", ""),
        ("locked.txt", ""),
        ("vault/key.txt", ""),
    ]);
    sandbox.write("tail.log", "x\n".repeat(50_000) + "\0");
    symlink("a.txt", sandbox.tree().join("link")).unwrap();
    std::os::unix::net::UnixListener::bind(sandbox.tree().join("socket")).unwrap();
    let permit = |mode| {
        for path in ["locked.txt", "vault"] {
            fs::set_permissions(sandbox.tree().join(path), PermissionsExt::from_mode(mode))
                .unwrap();
        }
    };
    permit(0);
    let summary = sandbox.run_unprivileged(&["index"]).text();
    let status = &sandbox.run_unprivileged(&["status", "--json"]).json()[0];
    let text = sandbox.run_unprivileged(&["status"]).text();
    permit(0o700);

    assert!(
        summary.starts_with("2 files indexed, 4 read, 2 unreadable"),
        "{summary}"
    );
    let skipped = [
        ("locked.txt", "unreadable"),
        ("vault/", "unreadable"),
        ("tail.log", "binary_tail"),
        ("logo.png", "binary"),
        ("build/", "ignored"),
        (".ignore", "hidden"),
        ("link", "link"),
        ("socket", "special"),
    ];
    assert_eq!(
        status["skipped"],
        json!(skipped.map(|(path, reason)| json!({"path": path, "reason": reason})))
    );
    assert_eq!(
        (&status["files"], &status["text_bytes"]),
        (&json!(2), &json!(100_006))
    );
    let size: u64 = sandbox
        .cached_files()
        .iter()
        .map(|path| path.metadata().unwrap().len())
        .sum();
    assert_eq!(status["index_bytes"], size);
    assert!(
        text.contains("1 ignored by a rule\n             build/\n"),
        "{text}"
    );
}

#[test]
fn status_follows_the_life_of_an_index_and_writes_nothing() {
    let sandbox = Sandbox::with(&[
        ("one/a.txt", "a"),
        ("one/sub/b.txt", "b"),
        ("one/sub/c.txt", "c"),
    ]);
    assert_eq!(sandbox.run(&["status"]).status, Some(1));
    assert_eq!(sandbox.run(&["status", "one"]).status, Some(1));
    assert_eq!(sandbox.run(&["status", "mistyped"]).status, Some(2));
    assert_eq!(state(&sandbox, "one"), "missing");
    assert!(!sandbox.cache().exists());

    sandbox.run(&["index", "one"]);
    assert_eq!(sandbox.run(&["status", "one"]).status, Some(0));
    assert_eq!(state(&sandbox, "one"), "current");

    sandbox.write("one/sub/b.txt", "edited");
    sandbox.write("one/new.txt", "new");
    fs::remove_file(sandbox.tree().join("one/sub/c.txt")).unwrap();
    let both = sandbox.run(&["status", "--json", "one", "one/sub"]).json();
    assert_eq!(
        [&both[0]["changed_files"], &both[1]["changed_files"]],
        [3, 2]
    );
    assert_eq!(both[1]["index_root"], both[0]["root"]);
    assert_eq!(state(&sandbox, "one"), "outdated");

    fs::remove_dir_all(sandbox.tree().join("one")).unwrap();
    assert_eq!(state(&sandbox, "one"), "root_gone");
    sandbox.run(&["clean", "one"]);
    assert!(sandbox.cached_files().is_empty());
}

#[test]
fn names_stay_text() {
    let sandbox = Sandbox::with(&[("\x1b[2Jroot/\x1b[31m.bin", "\0")]);
    sandbox.run(&["index", "\x1b[2Jroot"]);
    for command in ["status", "clean"] {
        let text = sandbox.run(&[command]).text();
        assert!(
            text.contains("[2Jroot") && !text.contains('\x1b'),
            "{text:?}"
        );
    }
}

#[test]
fn clean_removes_the_named_indexes_or_all() {
    let sandbox = Sandbox::with(&[("one/sub/a.txt", "a"), ("two/b.txt", "b")]);
    sandbox.run(&["index", "one", "two"]);
    assert!(sandbox.run(&["clean", "one/sub"]).text().contains("kept"));
    assert_eq!(sandbox.run(&["clean", "two"]).status, Some(0));
    assert_eq!(
        [state(&sandbox, "one"), state(&sandbox, "two")],
        ["current", "missing"]
    );

    let files = sandbox.cached_files();
    files.iter().for_each(|path| fs::write(path, "").unwrap());
    assert_eq!(
        sandbox.run(&["status", "--json"]).json()[0]["state"],
        "damaged"
    );
    assert_eq!(sandbox.run(&["clean"]).status, Some(0));
    assert_eq!(fs::read_dir(sandbox.cache()).unwrap().count(), 0);
}

#[test]
fn clean_leaves_what_is_not_forages() {
    let sandbox = Sandbox::with(&[("a.txt", "a")]);
    sandbox.run(&["index"]);
    let store = sandbox.cached_files()[0].parent().unwrap().to_owned();
    let lookalike = sandbox.cache().join("backup-20240101");
    fs::create_dir(&lookalike).unwrap();
    symlink(sandbox.home(), sandbox.cache().join("link-0123abcd")).unwrap();
    let others = [
        store.join("notes.segment"),
        lookalike.join("manifest"),
        lookalike.join("0123456789abcdef.segment"),
        sandbox.cache().join("manifest"),
        sandbox.home().join("forage.lock"),
    ];
    others
        .iter()
        .for_each(|path| fs::write(path, "mine").unwrap());
    assert_eq!(sandbox.run(&["clean"]).status, Some(0));
    assert!(others.iter().all(|path| path.exists()));
    assert_eq!(fs::read_dir(store).unwrap().count(), 1);
}
