//! Finding a file by a half-remembered name.

use crate::sandbox::Sandbox;

const MANAGER: &str = "pkg/kubelet/eviction/eviction_manager.go";

fn tree() -> Sandbox {
    Sandbox::with(&[
        (MANAGER, "package one\n\nfunc reclaim() {}\n"),
        (
            "pkg/kubelet/eviction/eviction_manager_test.go",
            "package one\n\nfunc check() {}\n",
        ),
        ("pkg/kubelet/eviction/helpers.go", "package one\n"),
        (
            "pkg/kubelet/kubelet_pods.go",
            "package two\n\nfunc reclaim() {}\n",
        ),
        ("docs/Grüße_aus_Köln.md", ""),
    ])
}

/// The exit status, and each result's path and line.
fn search(sandbox: &Sandbox, arguments: &[&str]) -> (i32, Vec<String>) {
    let run = sandbox.run(&[&["search", "--json"], arguments].concat());
    let place =
        |hit: &serde_json::Value| format!("{}:{}", hit["path"].as_str().unwrap(), hit["line"]);
    (run.status.unwrap(), run.json().iter().map(place).collect())
}

#[test]
fn a_misspelt_or_abbreviated_path_finds_its_file() {
    let sandbox = tree();
    for (query, path) in [
        ("eviction_manger.go", MANAGER),
        ("evcition_manager.go", MANAGER),
        ("kubeletpods.go", "pkg/kubelet/kubelet_pods.go"),
        ("pkg/kub/evi/help", "pkg/kubelet/eviction/helpers.go"),
        ("tree/pkg/kub/evi/help", "pkg/kubelet/eviction/helpers.go"),
        (
            "kubleet/eviction/helpers.go",
            "pkg/kubelet/eviction/helpers.go",
        ),
        ("grüßeköln.md", "docs/Grüße_aus_Köln.md"),
    ] {
        let (status, places) = search(&sandbox, &[query]);
        assert_eq!(
            (status, places.first()),
            (0, Some(&format!("{path}:1"))),
            "{query}"
        );
    }
}

#[test]
fn a_file_filter_is_loosened_only_when_no_path_holds_it() {
    let sandbox = tree();
    let run = sandbox.run(&["search", "--json", "file:evictmgr"]);
    assert_eq!(run.status, Some(0));
    assert_eq!(
        (&run.json()[0]["path"], &run.json()[0]["match"]),
        (&MANAGER.into(), &"path".into())
    );
    assert!(run.stderr.contains("paths like evictmgr"), "{}", run.stderr);

    assert_eq!(
        search(&sandbox, &["reclaim file:evictmgr"]),
        (0, vec![format!("{MANAGER}:3")])
    );
    assert_eq!(
        search(&sandbox, &["file:evictmgr -is:test"]),
        (0, vec![format!("{MANAGER}:1")])
    );
    // `helpers` is in a path, though not in one that has the word.
    assert_eq!(search(&sandbox, &["reclaim file:helpers"]), (1, vec![]));
    assert_eq!(search(&sandbox, &["file:evict*mgr"]), (1, vec![]));
}

#[test]
fn guesses_never_pass_for_matches() {
    let sandbox = tree();
    let (status, places) = search(&sandbox, &["evictmgr"]);
    assert_eq!((status, &places[0]), (0, &format!("{MANAGER}:1")));
    for arguments in [
        &["--strict", "eviction_manger.go"][..],
        &["--all", "file:evictmgr"],
        &["def:evictmgr"],
        &["gbtcn"],
    ] {
        assert_eq!(search(&sandbox, arguments), (1, vec![]), "{arguments:?}");
    }
}

#[test]
fn a_path_from_outside_the_root_finds_its_file() {
    let sandbox = tree();
    sandbox.write("my notes/to do.md", "milk\n");
    let top = sandbox.tree().display().to_string();
    for (query, path) in [
        (format!("{top}/{MANAGER}"), MANAGER),
        (format!("file:{top}/{MANAGER}"), MANAGER),
        (format!("file:{top}/pkg/kubelet/eviction/ reclaim"), MANAGER),
        (format!("/ci/build/{MANAGER}"), MANAGER),
        (format!("~/tree/{MANAGER}"), MANAGER),
        (format!("../tree/{MANAGER}"), MANAGER),
        (format!(r"C:\work\{}", MANAGER.replace('/', r"\")), MANAGER),
        (format!("{top}/my notes/to do.md"), "my notes/to do.md"),
        (
            format!("file://{top}/my%20notes/to%20do.md"),
            "my notes/to do.md",
        ),
    ] {
        let (status, places) = search(&sandbox, &["--strict", &query]);
        assert_eq!(status, 0, "{query}");
        assert!(places[0].starts_with(path), "{query}: {places:?}");
    }
    assert_eq!(
        search(&sandbox, &["--strict", "/opt/other/helpers.go"]),
        (1, vec![])
    );
    let (_, in_folder) = search(&sandbox, &[&format!("{top}/pkg/kubelet/eviction")]);
    assert_eq!(in_folder.len(), 3);
}
