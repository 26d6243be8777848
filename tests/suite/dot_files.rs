//! Hidden files that git tracks, `--hidden`, `--no-ignore` and `exclude`.

use crate::sandbox::Sandbox;

const USUAL: &str = ".env.example .github/workflows/ci.yml src/.lint src/a.txt";

/// Every file has the word `marker`, and so has git's configuration.
pub fn repository() -> Sandbox {
    let sandbox = Sandbox::with(&[(".gitignore", "built\n.forced\n")]);
    let write = |paths: &str| {
        paths
            .split(' ')
            .for_each(|path| sandbox.write(path, "marker\n"))
    };
    write(USUAL);
    write(".forced");
    sandbox.git_in("", &["init"]);
    sandbox.git_in("", &["config", "some.marker", "marker"]);
    sandbox.git_in("", &["add", "--force", "."]);
    write(".env .github/draft.yml built/b.txt");
    sandbox
}

/// The files that a command lists, sorted.
fn paths(sandbox: &Sandbox, arguments: &[&str]) -> String {
    let run = sandbox.run(arguments);
    assert_eq!(run.stderr, "", "{arguments:?}");
    let mut paths = match arguments[0] {
        "search" => run
            .json()
            .iter()
            .map(|hit| hit["path"].as_str().unwrap().to_owned())
            .collect::<Vec<_>>(),
        _ => run.text().lines().map(String::from).collect::<Vec<_>>(),
    };
    paths.sort();
    paths.join(" ")
}

fn search(sandbox: &Sandbox, more: &[&str]) -> String {
    paths(
        sandbox,
        &[&["search", "--json", "--all", "marker"], more].concat(),
    )
}

#[test]
fn what_git_tracks_is_searched_as_that_changes() {
    let sandbox = repository();
    assert_eq!(search(&sandbox, &[]), USUAL);
    assert_eq!(search(&sandbox, &["src"]), "src/.lint src/a.txt");
    assert_eq!(
        search(&sandbox, &[".github"]),
        ".github/draft.yml .github/workflows/ci.yml"
    );
    sandbox.git_in("", &["add", ".github/draft.yml"]);
    sandbox.git_in(
        "",
        &["rm", "--force", "--cached", "src/.lint", ".env.example"],
    );
    assert_eq!(
        search(&sandbox, &[]),
        ".github/draft.yml .github/workflows/ci.yml src/a.txt"
    );
}

#[test]
fn a_worktree_and_an_inner_repository_have_their_own_tracked_files() {
    let sandbox = repository();
    sandbox.git_in("", &["commit", "-m", "all"]);
    sandbox.git_in("", &["worktree", "add", "built/copy"]);
    sandbox.git_in("built/copy", &["rm", "--cached", ".env.example"]);
    let expected = "built/copy/.github/workflows/ci.yml built/copy/src/.lint built/copy/src/a.txt";
    assert_eq!(search(&sandbox, &["built/copy"]), expected);

    sandbox.git_in("src", &["init"]);
    sandbox.write("src/.own", "marker\n");
    sandbox.git_in("src", &["add", ".own"]);
    assert_eq!(search(&sandbox, &[]), USUAL.replace(".lint", ".own"));
}

#[test]
fn grep_stays_ripgrep_whatever_is_indexed() {
    let sandbox = repository();
    for flags in [&[][..], &["--hidden", "--no-ignore"]] {
        assert_eq!(sandbox.run(&[&["index"], flags].concat()).status, Some(0));
        let grep = |more: &[&str]| paths(&sandbox, &[&["grep", "-l", "marker"], more].concat());
        assert_eq!(grep(&["."]), "./src/a.txt");
        assert_eq!(grep(&["--no-refresh", "src"]), "src/a.txt");
        assert_eq!(
            grep(&["--no-refresh", ".github"]),
            ".github/draft.yml .github/workflows/ci.yml"
        );
        assert_eq!(paths(&sandbox, &["grep", "--files"]), "src/a.txt");
    }
    sandbox.write(".ignore", "!.github\n!.lint\n");
    let expected = "./.github/draft.yml ./.github/workflows/ci.yml ./src/.lint ./src/a.txt";
    assert_eq!(paths(&sandbox, &["grep", "-l", "marker", "."]), expected);
    sandbox.run(&["index"]);
    assert_eq!(paths(&sandbox, &["grep", "-l", "marker", "."]), expected);
}

#[test]
fn each_set_of_options_has_its_own_files_and_index() {
    let sandbox = repository();
    for trust in [&[][..], &["--no-refresh"]] {
        let search = |flags: &[&str]| search(&sandbox, &[flags, trust].concat());
        assert_eq!(
            search(&["--hidden"]),
            ".env .env.example .github/draft.yml .github/workflows/ci.yml src/.lint src/a.txt"
        );
        assert_eq!(
            search(&["--no-ignore"]),
            ".env.example .forced .github/workflows/ci.yml built/b.txt src/.lint src/a.txt"
        );
        assert_eq!(search(&["--hidden", "--no-ignore"]).split(' ').count(), 8);
        assert_eq!(search(&[]), USUAL);
    }
    let states = sandbox.run(&["status", "--json", "."]).json();
    assert_eq!(
        states
            .iter()
            .map(|state| &state["state"])
            .collect::<Vec<_>>(),
        ["current"; 4]
    );
    sandbox.run(&["clean", "."]);
    assert!(sandbox.cached_files().is_empty());
}

#[test]
fn exclude_outranks_every_rule_and_starts_at_the_root() {
    let sandbox = repository();
    let config = sandbox.home().join(".config/forage/config.toml");
    assert_eq!(search(&sandbox, &[]), USUAL);
    sandbox.write(&config, "exclude = ['.*', '!.lint', '/a.txt']");
    assert_eq!(
        search(&sandbox, &["--hidden", "--no-ignore"]),
        "built/b.txt src/.lint src/a.txt"
    );
    assert_eq!(search(&sandbox, &["--no-refresh"]), "src/.lint src/a.txt");
    assert_eq!(search(&sandbox, &["src"]), "src/.lint");
    sandbox.write(&config, "exclude = [\n'a',\n'[b']");
    let run = sandbox.run(&["index"]);
    assert!(
        run.status == Some(2) && run.stderr.contains("config.toml:3:"),
        "{run:?}"
    );
}

#[test]
fn a_failure_of_git_is_told_and_not_kept() {
    let sandbox = repository();
    let run = sandbox.run_after("PATH=/nowhere", &["search", "marker"]);
    assert!(
        run.status == Some(0) && run.stderr.contains("tracked dot files are left out"),
        "{run:?}"
    );
    assert_eq!(search(&sandbox, &[]), USUAL);
}
