//! A file-system call that fails is never remembered as an answer.

use std::collections::BTreeSet;
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

use fastrand::Rng;

use crate::sandbox::{Run, Sandbox};

/// What strace watches: every call that takes a path or a descriptor, short of mapping and closing.
const CALLS: &str = "%file,%stat,%fstat,getdents64,read,write,flock";

const ERRORS: [&str; 5] = ["EIO", "EMFILE", "ENOMEM", "ESTALE", "EACCES"];

/// Each kind of ignore file hides a file or brings one back.
const FILES: [(&str, &str); 11] = [
    ("../.ignore", "above.txt\n"),
    (".git/info/exclude", "*.log\n"),
    (".gitignore", "built/\n"),
    ("a.txt", "needle\n"),
    ("above.txt", "needle\n"),
    ("built/b.txt", "needle\n"),
    ("c.log", "needle\n"),
    ("d/.ignore", "!kept.log\n"),
    ("d/kept.log", "needle\n"),
    ("e/edited.txt", "straw\n"),
    ("f/same.txt", "needle\n"),
];

/// strace counts calls for each thread, so the walk is given only one.
fn traced_index(sandbox: &Sandbox, filters: &[&str]) -> (Run, String) {
    let log = sandbox.home().join("trace");
    let mut strace = Command::new("strace");
    strace.args(["-f", "-qq", "-y", "-e", &format!("trace={CALLS}"), "-o"]);
    strace.arg(&log).args(filters);
    strace.args([env!("CARGO_BIN_EXE_forage"), "index"]);
    strace.env_clear().envs(sandbox.environment());
    strace.env("RAYON_NUM_THREADS", "1");
    let output = strace.current_dir(sandbox.tree()).output().unwrap();
    (output.into(), fs::read_to_string(log).unwrap())
}

/// The name of a call, and the path in the sandbox that it is about.
fn call_of(line: &str, top: &str) -> Option<(String, String)> {
    let (name, rest) = line.split_once(' ')?.1.trim_start().split_once('(')?;
    let arguments = rest.split(") = ").next()?;
    let arguments = match arguments.strip_prefix("AT_FDCWD<") {
        Some(rest) => rest.split_once('>')?.1,
        None => arguments,
    };
    let path = arguments[arguments.find(top)?..].split(['"', '>']).next()?;
    Some((name.into(), path.into()))
}

/// Fails each call of an `index` in turn, starting each time from the cache as it is now.
fn fail_each_call(sandbox: &Sandbox, seed: u64) {
    let saved: Vec<_> = sandbox
        .cached_files()
        .into_iter()
        .map(|path| {
            let bytes = fs::read(&path).unwrap();
            (path, bytes)
        })
        .collect();
    let restore = || {
        let _ = fs::remove_dir_all(sandbox.cache());
        for (path, bytes) in &saved {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, bytes).unwrap();
        }
    };
    let needles = ["grep", "-l", "--sort=path", "needle"];
    let mut scan = sandbox.command(&needles);
    let scan = scan.env("FORAGE_CACHE_DIR", sandbox.home().join("none"));
    let expected = Run::from(scan.output().unwrap()).text();
    assert!(expected.contains("d/kept.log") && !expected.contains("above"));

    let top = sandbox.tree().parent().unwrap().canonicalize().unwrap();
    let (_, trace) = traced_index(sandbox, &[]);
    let calls = trace
        .lines()
        .filter_map(|line| call_of(line, top.to_str()?));
    // New files in the cache have random names, so those calls are picked by number alone.
    let is_random = |path: &str| path.ends_with(".unfinished") || !Path::new(path).exists();
    let calls: BTreeSet<_> = calls
        .map(|(name, path)| {
            let is_new_segment =
                path.ends_with(".segment") && saved.iter().all(|file| file.0 != path);
            let is_unnamed = path.contains("/cache/") && (is_random(&path) || is_new_segment);
            (name, (!is_unnamed).then_some(path))
        })
        .collect();

    let (mut rng, mut failures) = (Rng::with_seed(seed), 0);
    for (name, path) in calls {
        if path.is_none() && !name.starts_with("rename") && name != "write" {
            continue;
        }
        for nth in 1.. {
            restore();
            let inject = format!(
                "inject={name}:error={}:when={nth}",
                rng.choice(ERRORS).unwrap()
            );
            let mut filters = vec!["-e", &inject];
            filters.extend(path.iter().flat_map(|path| ["-P", path]));
            let (run, trace) = traced_index(sandbox, &filters);
            if !trace.contains("(INJECTED)") {
                break;
            }
            failures += 1;
            let context = format!("{filters:?}: {run:?}");
            assert!(matches!(run.status, Some(0 | 2)), "{context}");
            let trusted = || {
                sandbox
                    .run(&[&needles[..], &["--no-refresh"]].concat())
                    .text()
            };
            if !run.stderr.contains("forage: ") {
                assert_eq!(trusted(), expected, "with no warning: {context}");
            }
            assert_eq!(sandbox.run(&needles).text(), expected, "{context}");
            let next = sandbox.run(&["index"]);
            let count = format!("{} files indexed", expected.lines().count());
            assert!(next.text().starts_with(&count), "{next:?} after {context}");
            assert_eq!(
                (next.stderr.as_str(), trusted()),
                ("", expected.clone()),
                "{context}"
            );
        }
    }
    assert!(failures > 50, "only {failures} calls were failed");
}

/// Until stats can be trusted, everything is read again whether or not it failed.
fn let_stats_settle() {
    std::thread::sleep(std::time::Duration::from_millis(50));
}

#[test]
#[ignore = "needs strace"]
fn any_call_of_a_build_may_fail() {
    let sandbox = Sandbox::with(&FILES);
    sandbox.write("e/edited.txt", "needle\n");
    let_stats_settle();
    fail_each_call(&sandbox, 1);
}

#[test]
#[ignore = "needs strace"]
fn any_call_of_a_refresh_may_fail() {
    let sandbox = Sandbox::with(&FILES);
    sandbox.write("d/gone.txt", "needle\n");
    let_stats_settle();
    assert_eq!(sandbox.run(&["index"]).status, Some(0));
    sandbox.write("e/edited.txt", "needle\n");
    sandbox.write("d/new/new.txt", "needle\n");
    fs::remove_file(sandbox.tree().join("d/gone.txt")).unwrap();
    let_stats_settle();
    fail_each_call(&sandbox, 2);
}

#[test]
fn what_could_not_be_read_is_reported_and_tried_again() {
    for (locked, shown) in [("a.txt", "a.txt"), ("f", "f/"), ("d/.ignore", "d/.ignore")] {
        let sandbox = Sandbox::with(&FILES);
        let permit = |mode| {
            fs::set_permissions(sandbox.tree().join(locked), PermissionsExt::from_mode(mode))
                .unwrap()
        };
        permit(0);
        let_stats_settle();
        let first = sandbox.run_unprivileged(&["index"]);
        let written = || {
            sandbox
                .cached_files()
                .iter()
                .map(|path| fs::read(path).ok())
                .collect::<Vec<_>>()
        };
        let before = written();
        let search = sandbox.run_unprivileged(&["search", "absent"]);
        let status = sandbox.run_unprivileged(&["status", "--json"]).json();
        let after = written();
        // Root reads it with no change to its stat. Anyone else has to open it up.
        if !rustix::process::geteuid().is_root() {
            permit(0o700);
        }
        assert!(first.stderr.contains("1 unreadable"), "{first:?}");
        assert_eq!(search.status, Some(2), "{search:?}");
        assert!(before == after, "a lasting failure is no change");
        let skipped = serde_json::json!({"path": shown, "reason": "unreadable"});
        assert_eq!(status[0]["skipped"][0], skipped);
        let next = sandbox.run(&["index"]);
        assert!(next.text().starts_with("4 files indexed"), "{next:?}");
        assert_eq!(next.stderr, "");
    }
}

/// The walk that indexes is not the one that `grep` scans with.
#[test]
fn an_index_holds_the_files_that_ripgreps_walker_finds() {
    const FOLDERS: [&str; 6] = ["..", ".", "a", "a/b", "a/b/c", ".h"];
    const NAMES: [&str; 5] = ["x", "y.log", ".z", ".dot.", "b.txt"];
    const RULES: [&str; 12] = [
        "x", "!x", "*.log", "!*.log", "/x", "b/", "!b", "a/x", "!.z", "!.h", "**/c/*", "[",
    ];
    const RULE_FILES: [&str; 6] = [
        ".rgignore",
        ".ignore",
        ".gitignore",
        ".gitignore",
        ".git/info/exclude",
        ".jj/repo",
    ];
    let mut rng = Rng::with_seed(3);
    for round in 0..25 {
        let sandbox = Sandbox::new();
        for (folder, name) in FOLDERS[1..]
            .iter()
            .flat_map(|call| NAMES.map(|name| (call, name)))
        {
            sandbox.write(format!("{folder}/{name}"), "needle\n");
        }
        let mut paths = vec!["../home/.config/git/ignore".to_string()];
        paths.extend((0..8).map(|_| {
            format!(
                "{}/{}",
                rng.choice(FOLDERS).unwrap(),
                rng.choice(RULE_FILES).unwrap()
            )
        }));
        for path in paths {
            sandbox.write(
                path,
                [(); 2].map(|()| rng.choice(RULES).unwrap()).join("\r\n"),
            );
        }
        let scanned = sandbox.run(&["grep", "--files", "--sort=path"]).text();
        let hits = sandbox.run(&["search", "--json", "-n99", "needle"]).json();
        let places = hits
            .iter()
            .flat_map(|hit| std::iter::once(hit).chain(hit["copies"].as_array().unwrap()));
        let indexed: BTreeSet<_> = places
            .map(|place| place["path"].as_str().unwrap())
            .collect();
        assert_eq!(indexed, scanned.lines().collect(), "round {round}");
    }
}

#[test]
fn an_odd_thing_in_the_cache_is_replaced() {
    let odd_things: [fn(&Path); 5] = [
        |path| assert!(Command::new("mkfifo").arg(path).status().unwrap().success()),
        |path| fs::create_dir(path).unwrap(),
        |path| symlink("/dev/zero", path).unwrap(),
        |path| symlink("../../tree/made", path).unwrap(),
        |path| fs::File::create(path).unwrap().set_len(1 << 36).unwrap(),
    ];
    let sandbox = Sandbox::with(&[("a.txt", "needle\n")]);
    sandbox.run(&["index"]);
    for name in ["manifest", "segment", "lock"] {
        for make in odd_things {
            let mut files = sandbox.cached_files().into_iter();
            let path = files
                .find(|path| path.to_str().unwrap().ends_with(name))
                .unwrap();
            fs::remove_file(&path).unwrap();
            make(&path);
            sandbox.write("b.txt", name);
            sandbox.run(&["status"]);
            for command in ["grep", "search"] {
                let run = sandbox.run(&[command, "needle"]);
                assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""), "{name}");
            }
            assert_eq!(
                sandbox.run(&["status", "--json"]).json()[0]["state"],
                "current"
            );
            assert!(!sandbox.tree().join("made").exists());
        }
    }
}
