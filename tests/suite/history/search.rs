//! `in:added`, `in:removed` and `in:commit`.

use std::fs;
use std::path::PathBuf;

use super::kitchen;
use crate::sandbox::Sandbox;

fn packs(sandbox: &Sandbox) -> Vec<PathBuf> {
    let files = ignore::Walk::new(sandbox.cache())
        .flatten()
        .map(|entry| entry.into_path());
    files
        .filter(|path| {
            path.extension()
                .is_some_and(|extension| extension == "pack")
        })
        .collect()
}

#[test]
fn a_result_is_a_hunk_with_its_commit() {
    let (sandbox, [_, second, _]) = kitchen();
    let hits = sandbox
        .run(&["search", "--json", "boilWater in:removed"])
        .json();
    let [hit] = &hits[..] else { panic!("{hits:?}") };
    assert_eq!(
        (&hit["commit"]["id"], &hit["commit"]["author"]),
        (&second.clone().into(), &"Grace".into())
    );
    assert_eq!(
        [&hit["start_line"], &hit["line"], &hit["end_line"]],
        [9, 12, 14]
    );
    let old = sandbox.git(&["show", "HEAD~2:pot.go"]);
    assert_eq!(
        hit["text"],
        old.lines().skip(8).collect::<Vec<_>>().join("\n")
    );
    let text = sandbox.run(&["search", "boilWater in:removed"]).text();
    let summary = format!("{} 2022-06-01 Grace: Stop short of boiling", &second[..8]);
    assert!(
        text.contains(&summary) && text.contains("12:-func boilWater"),
        "{text}"
    );
}

#[test]
fn filters_and_tolerance_work_as_elsewhere() {
    let (sandbox, _) = kitchen();
    let (added, removed) = ("pot.go:12 Add a kettle", "pot.go:12 Stop short of boiling");
    let [first, second, third] = ["Add a kettle", "Stop short of boiling", "Call it a kettle"];
    let messages = |all: &[&str]| {
        all.iter()
            .map(|message| format!("COMMIT_MSG:5 {message}"))
            .collect::<Vec<_>>()
    };
    for (query, expected) in [
        ("boilWater in:added", vec![added.into()]),
        ("water_boil in:added", vec![added.into()]),
        ("boilWtaer in:removed", vec![removed.into()]),
        (
            "/boil.ater/ in:added in:removed",
            vec![removed.into(), added.into()],
        ),
        ("def:boilWater in:removed lang:go", vec![removed.into()]),
        ("boilWater in:removed file:docs/", vec![]),
        // Neither a line around a change nor a file's name is a change.
        ("pour in:removed", vec![]),
        ("pot in:added", vec![]),
        ("in:commit", messages(&[third, second, first])),
        ("in:commit kettle", messages(&[third, first])),
        ("in:commit file:*.md", messages(&[third, first])),
        ("in:commit author:grace", messages(&[second])),
        ("in:commit -author:navy.example", messages(&[third, first])),
        ("in:commit until:2020-03-01", messages(&[first])),
        ("in:commit since:2020-03-02 until:2022", messages(&[second])),
        ("in:commit since:1w", messages(&[third])),
        (
            "in:commit \"hot water\"",
            vec![format!("COMMIT_MSG:7 {first}")],
        ),
    ] {
        assert_eq!(sandbox.found(&[query]), expected, "{query}");
    }
    assert_eq!(sandbox.found(&["in:commit", "docs"]).len(), 2);
    assert_eq!(
        sandbox.found(&["well in:added", "docs"]),
        [format!("docs/tea.md:1 {third}")]
    );
}

#[test]
fn the_same_line_in_many_commits_is_found_in_each() {
    let sandbox = Sandbox::repository();
    let text = "one two three four five six seven marker\n";
    for round in 0..3 {
        sandbox.commit(&format!("Add {round}"), &[("a.txt", text)]);
        sandbox.commit("Drop", &[("a.txt", "")]);
    }
    let expected = ["a.txt:1 Add 2", "a.txt:1 Add 1", "a.txt:1 Add 0"];
    assert_eq!(sandbox.found(&["marker in:added"]), expected);
    let all = sandbox
        .run(&["search", "--all", "--json", "marker in:added"])
        .json();
    let subjects: Vec<_> = all
        .iter()
        .map(|hit| hit["commit"]["subject"].clone())
        .collect();
    assert_eq!(subjects, ["Add 2", "Add 1", "Add 0"]);
}

#[test]
fn the_index_is_only_extended_and_never_stale() {
    let (sandbox, _) = kitchen();
    let marked = || sandbox.found(&["marker in:added"]);
    assert_eq!(marked(), [""; 0]);
    let built = packs(&sandbox);
    sandbox.git(&["checkout", "-qb", "topic"]);
    sandbox.commit("Try", &[("a.txt", "marker\n")]);
    assert_eq!(marked(), ["a.txt:1 Try"]);
    sandbox.commit_with(&["--amend", "-m", "Try again"], &[("a.txt", "\nmarker\n")]);
    assert_eq!(marked(), ["a.txt:2 Try again"]);
    sandbox.git(&["checkout", "-q", "main"]);
    assert_eq!(marked(), [""; 0]);
    sandbox.git(&["merge", "-q", "--no-ff", "-m", "Merge", "topic"]);
    assert_eq!(marked(), ["a.txt:2 Try again"]);
    assert_eq!(sandbox.found(&["merge in:commit"]), ["COMMIT_MSG:5 Merge"]);
    assert!(built.len() == 1 && built[0].exists());
    assert_eq!(packs(&sandbox).len(), 3, "the amended commit has gone");
}

#[test]
fn small_packs_do_not_pile_up() {
    let sandbox = Sandbox::repository();
    for count in 1..=11 {
        sandbox.commit("Again", &[]);
        assert_eq!(sandbox.found(&["again in:commit"]).len(), count);
    }
    assert_eq!(packs(&sandbox).len(), 2);
}

#[test]
fn a_damaged_index_is_never_taken_for_no_match() {
    let (sandbox, _) = kitchen();
    let query = ["search", "--json", "in:added in:removed in:commit"];
    let sound = sandbox.run(&query).stdout;
    for tenth in [0, 1, 3, 5, 7, 9] {
        let pack = packs(&sandbox).remove(0);
        let mut bytes = fs::read(&pack).unwrap();
        let at = bytes.len() * tenth / 10;
        bytes[at] ^= 0xff;
        fs::write(pack, bytes).unwrap();
        let first = sandbox.run(&query);
        assert!(
            first.stdout == sound || first.stderr.contains("damaged"),
            "{first:?}"
        );
        assert_eq!(sandbox.run(&query).stdout, sound);
    }
    assert!(sandbox.run(&["clean"]).text().contains("history: removed"));
    assert_eq!(fs::read_dir(sandbox.cache()).unwrap().count(), 0);
}

#[test]
fn a_name_that_has_gone_gets_an_offer() {
    let (sandbox, _) = kitchen();
    let run = sandbox.run(&["search", "def:boilWater"]);
    assert_eq!(run.status, Some(1));
    assert!(
        run.stderr.contains("try: def:boilWater in:removed"),
        "{run:?}"
    );
    assert_eq!(packs(&sandbox).len(), 0);
}
