//! Commands and the open browser follow the files as they change.

use std::fs;
use std::process::Command;

use crate::pty::Pty;
use crate::sandbox::Sandbox;

/// A browser that is searching for `marker`, and the commands beside it.
struct Follower<'a> {
    sandbox: &'a Sandbox,
    browser: Pty,
}

impl<'a> Follower<'a> {
    /// `setting` is shell text to run first.
    fn start(sandbox: &'a Sandbox, setting: &str) -> Follower<'a> {
        let script = format!("{setting}\nexec \"$FORAGE\" -q marker");
        let browser = Pty::run(sandbox, &script);
        Follower { sandbox, browser }
    }

    /// The browser goes first, so that it gets no help from a command's update of the index.
    #[track_caller]
    fn finds(&mut self, paths: &[&str]) {
        self.browser.until(&format!("{paths:?}"), |pty| {
            let screen = pty.screen().contents();
            screen.matches(".txt:").count() == paths.len()
                && paths
                    .iter()
                    .all(|path| screen.contains(&format!(" {path}:")))
        });
        let grep = self.sandbox.run(&["grep", "-l", "--sort=path", "marker"]);
        assert_eq!(grep.text().lines().collect::<Vec<_>>(), paths);
        let hits = self.sandbox.run(&["search", "--json", "marker"]).json();
        let mut found: Vec<_> = hits
            .iter()
            .map(|hit| hit["path"].as_str().unwrap())
            .collect();
        found.sort();
        assert_eq!(found, paths);
    }
}

#[test]
fn an_ignore_file_takes_effect_and_an_ignored_folder_takes_no_watches() {
    let sandbox = Sandbox::with(&[
        (".git/HEAD", ""),
        (".gitignore", "vendor/\n"),
        ("gen/a.txt", "made marker\n"),
        ("b.txt", "marker\n"),
    ]);
    (0..300).for_each(|n| sandbox.write(format!("vendor/d{n}/v.txt"), "marker\n"));
    let mut follower = Follower::start(&sandbox, "export FORAGE_MAX_WATCHES=100");
    follower.finds(&["b.txt", "gen/a.txt"]);
    sandbox.write(".ignore", "gen/\n");
    follower.finds(&["b.txt"]);
    fs::remove_file(sandbox.tree().join(".ignore")).unwrap();
    follower.finds(&["b.txt", "gen/a.txt"]);
    follower.browser.settled();
}

#[test]
fn new_and_renamed_folders_are_followed_by_events_or_by_polling() {
    for (setting, status) in [
        ("", "No matches ─"),
        ("export FORAGE_MAX_WATCHES=0", "polling"),
    ] {
        let sandbox = Sandbox::with(&[("a.txt", "x\n")]);
        fs::create_dir(sandbox.tree().join("empty")).unwrap();
        let mut follower = Follower::start(&sandbox, setting);
        follower.browser.expect(status);
        sandbox.write("empty/new.txt", "new marker\n");
        sandbox.write("p/q/r/deep.txt", "deep marker\n");
        follower.finds(&["empty/new.txt", "p/q/r/deep.txt"]);
        fs::rename(sandbox.tree().join("p"), sandbox.tree().join("s")).unwrap();
        follower.finds(&["empty/new.txt", "s/q/r/deep.txt"]);
    }
}

#[test]
fn a_switch_of_branch_is_followed() {
    let sandbox = Sandbox::with(&[("a.txt", "marker one\n"), ("b.txt", "planet two\n")]);
    let git = |arguments: &str| {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=t", "-c", "user.email=t@example.invalid"]);
        git.args(arguments.split(' ')).current_dir(sandbox.tree());
        let output = git.env_clear().envs(sandbox.environment()).output();
        assert!(output.unwrap().status.success(), "{arguments}");
    };
    git("init -q -b one");
    git("add .");
    git("commit -qm 1");
    git("checkout -qb two");
    sandbox.write("a.txt", "planet one\n");
    sandbox.write("b.txt", "marker two\n");
    git("commit -qam 2");
    let mut follower = Follower::start(&sandbox, "");
    follower.finds(&["b.txt"]);
    git("checkout -q one");
    follower.finds(&["a.txt"]);
}

#[test]
fn a_subfolder_is_served_by_the_index_of_its_root() {
    let sandbox = Sandbox::with(&[("sub/a.txt", "a marker\n"), ("b.txt", "marker\n")]);
    assert_eq!(sandbox.run(&["index"]).status, Some(0));
    sandbox.write("sub/new.txt", "new marker\n");
    let search = |flags: &[&str]| {
        let mut command = sandbox.command(&[&["search", "--json", "marker"], flags].concat());
        let output = command.current_dir(sandbox.tree().join("sub")).output();
        let hits = crate::sandbox::Run::from(output.unwrap()).json();
        let mut paths: Vec<_> = hits.iter().map(|hit| hit["path"].to_string()).collect();
        paths.sort();
        paths.join(" ")
    };
    // An index of its own would have the new file.
    assert_eq!(search(&["--no-refresh"]), r#""a.txt""#);
    assert_eq!(search(&[]), r#""a.txt" "new.txt""#);

    let mut browser = Follower::start(&sandbox, "cd sub").browser;
    browser.expect(" new.txt:1").settled();
    sandbox.write("sub/later.txt", "later marker\n");
    browser.expect(" later.txt:1");
    assert!(!browser.screen().contents().contains("b.txt"));
    assert_eq!(fs::read_dir(sandbox.cache()).unwrap().count(), 1);
}

#[test]
fn the_selection_stays_when_a_better_result_arrives() {
    let sandbox = Sandbox::with(&[("a.txt", "the marker\n"), ("b.txt", "two markers\n")]);
    let mut browser = Follower::start(&sandbox, "").browser;
    browser.settled().expect("b.txt:1");
    browser.send("\x1b[B").expect("▌ b.txt:1");
    sandbox.write("marker.txt", "marker\n");
    browser.expect("marker.txt:1").expect("▌ b.txt:1");
}
