//! What a user stored with a released forage still opens. Each folder of `fixtures/released` has a
//! configuration that the release of its name accepted, and the history and index that it wrote.

use std::fs;
use std::path::{Path, PathBuf};

use crate::pty::Pty;
use crate::sandbox::Sandbox;

fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).unwrap();
    let paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    assert!(!paths.is_empty(), "{} is empty", folder.display());
    paths
}

fn releases() -> Vec<PathBuf> {
    entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/released"))
}

fn sandbox() -> Sandbox {
    Sandbox::with(&[("kettle.go", "package kettle\n\nfunc BoilWater() {}\n")])
}

fn copy_into(folder: &Path, file: &Path) -> PathBuf {
    fs::create_dir_all(folder).unwrap();
    let copy = folder.join(file.file_name().unwrap());
    fs::copy(file, &copy).unwrap();
    copy
}

#[test]
fn an_old_configuration_and_history_open_whole() {
    for release in releases() {
        let sandbox = sandbox();
        let home = sandbox.home();
        copy_into(&home.join(".config/forage"), &release.join("config.toml"));
        let history = copy_into(&home.join(".local/state/forage"), &release.join("history"));
        let stored = fs::read_to_string(&history).unwrap();

        let mut pty = Pty::run(&sandbox, "cd && exec \"$FORAGE\" -w work");
        pty.expect("Type to search").send("\x12");
        pty.expect("\"func BoilWater\"").expect("kettle.go:3");
        // Each older search is one more Ctrl-R away.
        for line in stored.lines().rev().skip(1) {
            let query: String = serde_json::from_str(line).unwrap();
            pty.send("\x12").expect(&query);
        }
        pty.send("\x03").finish();
        assert!(fs::read_to_string(history).unwrap().starts_with(&stored));
    }
}

#[test]
fn an_old_index_is_replaced_without_a_word() {
    for release in releases() {
        let sandbox = sandbox();
        sandbox.run(&["index"]);
        let files = sandbox.cached_files();
        for file in &files {
            fs::remove_file(file).unwrap();
        }
        for file in entries(&release.join("index")) {
            copy_into(files[0].parent().unwrap(), &file);
        }

        let run = sandbox.run(&["search", "--json", "BoilWater"]);
        assert_eq!((run.status, &*run.stderr), (Some(0), ""));
        assert_eq!(run.json()[0]["path"], "kettle.go");
        let status = sandbox.run(&["status", "--json", "."]).json();
        assert_eq!(status[0]["state"], "current");
        assert_eq!(sandbox.cached_files().len(), files.len());
    }
}
