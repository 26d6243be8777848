//! A line's last commit and its link, as `forage explain` gives them.

use serde_json::json;

use super::kitchen;
use crate::sandbox::Sandbox;

#[test]
fn a_line_has_its_last_commit_across_a_rename() {
    let (sandbox, [first, second, _]) = kitchen();
    let expected = json!({
        "id": first,
        "author": "Ada",
        "date": "2020-03-01T23:30:00-05:00",
        "subject": "Add a kettle",
    });
    assert_eq!(sandbox.explained("kettle.go:13")["commit"], expected);
    assert_eq!(sandbox.explained("kettle.go:12")["commit"]["id"], second);
    let text = sandbox.run(&["explain", "kettle.go:12"]).text();
    assert!(
        text.contains("Grace") && text.contains("ago  Stop short of boiling"),
        "{text}"
    );
}

#[test]
fn an_uncommitted_line_has_no_commit() {
    let (sandbox, [.., third]) = kitchen();
    sandbox.write("docs/tea.md", "Warm the pot.\nSteep it well.\n");
    sandbox.write("new.txt", "untracked\n");
    for place in ["docs/tea.md:1", "new.txt:1"] {
        assert_eq!(sandbox.explained(place).get("commit"), None);
        assert!(
            sandbox
                .run(&["explain", place])
                .text()
                .contains("not committed")
        );
    }
    assert_eq!(sandbox.explained("docs/tea.md:2")["commit"]["id"], third);
}

#[test]
fn listed_commits_are_passed_over_however_the_list_is_saved() {
    let sandbox = Sandbox::repository();
    let first = sandbox.commit("Write", &[("a.c", "int  a=1;\n")]);
    let second = sandbox.commit("Format", &[("a.c", "int a = 1;\n")]);
    sandbox.git(&["config", "blame.ignoreRevsFile", "absent"]);
    assert_eq!(sandbox.explained("a.c:1")["commit"]["id"], second);
    let unknown = "1".repeat(40);
    for list in [
        format!("{second}\n"),
        format!("\u{feff}{second} # why\r\nabc\r\n{unknown}\r\n"),
    ] {
        sandbox.write(".git-blame-ignore-revs", list);
        assert_eq!(sandbox.explained("a.c:1")["commit"]["id"], first);
    }
}

#[test]
fn a_link_is_to_the_newest_pushed_commit_that_has_the_line() {
    let sandbox = Sandbox::repository();
    let pushed = sandbox.commit("Push", &[("a b.txt", "old\n")]);
    assert_eq!(sandbox.explained("a b.txt:1").get("url"), None);
    sandbox.git(&[
        "remote",
        "add",
        "origin",
        "https://me:secret@github.com/o/r.git",
    ]);
    sandbox.git(&["update-ref", "refs/remotes/origin/main", &pushed]);
    let local = sandbox.commit("Keep", &[("a b.txt", "local\nold\n")]);
    sandbox.write("a b.txt", "unsaved\nlocal\nold\n");
    let url = |line| {
        sandbox
            .explained(&format!("a b.txt:{line}"))
            .get("url")
            .cloned()
    };
    let at = |id| {
        Some(json!(format!(
            "https://github.com/o/r/blob/{id}/a%20b.txt#L1"
        )))
    };
    assert_eq!([url(1), url(2), url(3)], [None, at(&local), at(&pushed)]);
    let warns = |place| {
        sandbox
            .run(&["explain", place])
            .text()
            .contains("not pushed")
    };
    assert!(warns("a b.txt:2") && !warns("a b.txt:3"));
}

#[test]
fn a_template_gives_the_link_on_any_host() {
    let (sandbox, [.., third]) = kitchen();
    sandbox.git(&["remote", "add", "origin", "me@code.example:team/tea.git"]);
    assert_eq!(sandbox.explained("kettle.go:2").get("url"), None);
    let config = "../home/.config/forage/config.toml";
    sandbox.write(
        config,
        "link = 'https://{host}/{repo}/+/{commit}/{path}#{line}'",
    );
    let expected = format!("https://code.example/team/tea/+/{third}/kettle.go#2");
    assert_eq!(sandbox.explained("kettle.go:2")["url"], expected);
    sandbox.write(config, "link = 'https://x/{file}'");
    assert!(
        sandbox
            .refusal(&["tea"])
            .contains("config.toml:1: a link's fields are")
    );
}
