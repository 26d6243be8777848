//! What each flag does.

use std::fs;

use super::Tree;
use crate::sandbox::Sandbox;

fn poem() -> Tree {
    Tree::with(&[
        ("a.txt", "one fish\nTwo Fish\nred fishes, blue fish\nend\n"),
        ("b.txt", "none here\n"),
        (".patterns", "^one\nend\n"),
    ])
}

#[test]
fn flags_choose_what_matches() {
    let tree = poem();
    for (arguments, expected) in [
        ("-e Two -e here", "a.txt:Two Fish\nb.txt:none here\n"),
        ("-f .patterns", "a.txt:one fish\na.txt:end\n"),
        ("-ci fish", "a.txt:3\n"),
        ("-c -i -s fish", "a.txt:2\n"),
        ("-cS fish", "a.txt:3\n"),
        ("-c --smart-case Fish", "a.txt:1\n"),
        ("-w one", "a.txt:one fish\n"),
        ("-x end|fish", "a.txt:end\n"),
        ("-vi fish", "a.txt:end\nb.txt:none here\n"),
        ("-m1 fish", "a.txt:one fish\n"),
        ("-m0 fish", ""),
    ] {
        tree.check(arguments, expected);
    }
}

#[test]
fn flags_shape_the_output() {
    let tree = poem();
    for (arguments, expected) in [
        ("-n Two", "a.txt:2:Two Fish\n"),
        ("-n -N -I Two", "Two Fish\n"),
        ("Two a.txt", "Two Fish\n"),
        ("-H Two a.txt", "a.txt:Two Fish\n"),
        ("Two .", "./a.txt:Two Fish\n"),
        ("-ob Fish", "a.txt:13:Fish\n"),
        ("-r '<$1>' (T)wo", "a.txt:<T> Fish\n"),
        ("-r '' Two", "a.txt: Fish\n"),
        ("--count-matches fish", "a.txt:3\n"),
        ("-c --include-zero fish", "a.txt:2\nb.txt:0\n"),
        ("-l fish", "a.txt\n"),
        ("--files-without-match fish", "b.txt\n"),
        ("-A1 Two", "a.txt:Two Fish\na.txt-red fishes, blue fish\n"),
        (
            "-B1 Two|here",
            "a.txt-one fish\na.txt:Two Fish\n--\nb.txt:none here\n",
        ),
        ("-IC1 Two", "one fish\nTwo Fish\nred fishes, blue fish\n"),
        ("-M10 blue", "a.txt:[Omitted long matching line]\n"),
        ("-0 Two", "a.txt\0Two Fish\n"),
        ("--vimgrep -o red|blue", "a.txt:3:1:red\na.txt:3:13:blue\n"),
        ("--heading one", "a.txt\none fish\n\nb.txt\nnone here\n"),
        ("--heading --no-heading Two", "a.txt:Two Fish\n"),
        ("--sortr path -l one", "b.txt\na.txt\n"),
        (
            "--color always Two",
            "\x1b[0m\x1b[35ma.txt\x1b[0m:\x1b[0m\x1b[1m\x1b[31mTwo\x1b[0m Fish\n",
        ),
    ] {
        tree.check(arguments, expected);
    }
}

#[test]
fn flags_and_paths_reach_files_that_the_index_leaves_out() {
    let names = [".hidden.c", "a.c", "b.PY", "built/c.c", "deep/d.go"];
    let sandbox = Sandbox::with(&names.map(|name| (name, "marker\n")));
    fs::write(sandbox.tree().join("../.ignore"), "built\n").unwrap();
    sandbox.write("large.txt", "marker\n".repeat(200));
    let tree = Tree::indexed(sandbox);
    for (arguments, expected) in [
        ("", "a.c b.PY deep/d.go large.txt"),
        ("--hidden", ".hidden.c a.c b.PY deep/d.go large.txt"),
        ("--no-ignore", "a.c b.PY built/c.c deep/d.go large.txt"),
        ("-uu", ".hidden.c a.c b.PY built/c.c deep/d.go large.txt"),
        ("-g *.c", ".hidden.c a.c"),
        ("-g !*.c -T go", "b.PY large.txt"),
        ("--iglob *.py", "b.PY"),
        ("-t go", "deep/d.go"),
        ("-d1 --max-filesize 1K", "a.c b.PY"),
        ("deep built .hidden.c", "deep/d.go built/c.c .hidden.c"),
    ] {
        let expected = expected.replace(' ', "\n") + "\n";
        tree.check(&format!("-l marker {arguments}"), &expected);
        tree.check(&format!("--files {arguments}"), &expected);
    }
}

#[test]
fn the_exit_status_tells_a_match_from_none_and_from_an_error() {
    let tree = poem();
    tree.check_in("", "-q fish", 0, "");
    tree.check_in("", "-q whale", 1, "");
    tree.check_in("", "Two missing a.txt", 2, "a.txt:Two Fish\n");
    tree.check_in("", "-g *.none fish", 2, "");
    tree.check_in("", "-t nonsense fish", 2, "");
    tree.check_in("", "-m many fish", 2, "");
    tree.check_in("", "", 2, "");
}

#[test]
fn the_keys_of_a_json_summary_are_sorted() {
    let sandbox = Sandbox::with(&[("a.txt", "one\n")]);
    let printed = sandbox.run(&["grep", "--json", "two", "a.txt"]).text();
    assert!(
        printed.contains(r#""stats":{"bytes_printed":0,"bytes_searched":"#),
        "{printed}"
    );
}

#[test]
fn json_counts_the_files_that_an_index_rules_out() {
    for run in poem().runs_in("", &["--json", "Two"]) {
        let messages = run.json();
        let kinds: Vec<_> = messages.iter().map(|message| &message["type"]).collect();
        assert_eq!(kinds, ["begin", "match", "end", "summary"]);
        assert_eq!(messages[1]["data"]["line_number"], 2);
        let stats = &messages[3]["data"]["stats"];
        assert_eq!([&stats["searches"], &stats["bytes_searched"]], [2, 54]);
    }
}

#[test]
fn types_are_listed_with_their_globs() {
    let run = Sandbox::new().run(&["grep", "--type-list"]);
    assert!(run.text().contains("\nrust: *.rs\n"), "{run:?}");
}

#[test]
fn an_unsupported_flag_is_refused_by_name() {
    let sandbox = Sandbox::with(&[("a.txt", "marker\n")]);
    for (flag, name) in [
        ("-P", "--pcre2"),
        ("-nz", "--search-zip"),
        ("--pre=cat", "--pre"),
        ("--engine=pcre2", "--pcre2"),
        ("--debug", "--debug"),
    ] {
        let run = sandbox.run(&["grep", flag, "marker"]);
        assert_eq!((run.status, run.text().as_str()), (Some(2), ""));
        assert!(run.stderr.contains(name), "{run:?}");
    }
}

#[test]
fn negations_and_flags_that_only_tune_change_no_answer() {
    let tree = poem();
    for flags in [
        "--mmap --no-mmap --dfa-size-limit 1M --regex-size-limit 1M",
        "-P --no-pcre2 -z --no-search-zip --pre cat --no-pre --pre-glob x",
        "-P --engine auto --auto-hybrid-regex --no-auto-hybrid-regex",
        "--stats --no-stats --block-buffered --no-block-buffered --no-sort-files",
        "--no-unicode --unicode --no-pcre2-unicode --pcre2-unicode",
        "--ignore-files --ignore-messages --no-ignore-file-case-insensitive",
    ] {
        tree.check(&format!("{flags} Two"), "a.txt:Two Fish\n");
    }
    tree.check_in("", r"--regex-size-limit 1K '\w{20}'", 2, "");
    let version = format!("forage-grep {}\n", env!("CARGO_PKG_VERSION"));
    tree.check("--version", version);
}

#[test]
fn flags_change_what_a_line_and_a_word_are() {
    let tree = Tree::with(&[
        ("a.txt", "éclair\n"),
        ("b.bin", "one\ntwo\0three\0"),
        ("c.txt", "no\nrow 1\nrow 2\nno\nrow 3\n"),
    ]);
    for (arguments, expected) in [
        ("-w clair", ""),
        ("-w --no-unicode clair", "a.txt:éclair\n"),
        (r"--no-unicode '\xA9clair'", "a.txt:éclair\n"),
        ("-i --no-unicode ÉCLAIR", ""),
        ("--null-data two", "b.bin:one\ntwo\0"),
        (r"--null-data -c '1\nrow'", "c.txt:1\0"),
        ("--null-data --crlf two", ""),
        ("--stop-on-nonmatch -c row", "c.txt:2\n"),
        ("--stop-on-nonmatch -U -c row", "c.txt:3\n"),
    ] {
        tree.check(arguments, expected);
    }
}

#[test]
fn a_named_ignore_file_is_obeyed() {
    let tree = Tree::with(&[
        ("a.txt", "x"),
        ("b.txt", "x"),
        (".rules", "a.*"),
        (".ignore", "B.TXT"),
    ]);
    for (arguments, expected) in [
        ("--ignore-file .rules", "b.txt\n"),
        ("--ignore-file .rules --no-ignore", "b.txt\n"),
        ("--ignore-file .rules --no-ignore-files", "a.txt\nb.txt\n"),
        ("--ignore-file none --no-ignore-messages", "a.txt\nb.txt\n"),
        ("--ignore-file-case-insensitive", "a.txt\n"),
    ] {
        tree.check(&format!("-l x {arguments}"), expected);
    }
    let run = tree.0.run(&["grep", "--ignore-file=none", "x", ".", "."]);
    assert_eq!((run.status, run.stderr.lines().count()), (Some(0), 1));
}

#[test]
fn stats_count_the_files_that_an_index_rules_out() {
    let expected = "a.txt:Two Fish\n\n1 matches\n1 matched lines\n1 files contained matches\n\
                    2 files searched\n15 bytes printed\n54 bytes searched\n";
    for run in poem().runs_in("", &["--stats", "Two"]) {
        assert!(run.text().starts_with(expected), "{run:?}");
    }
    for run in poem().runs_in("", &["--stats", "--files-without-match", "Two"]) {
        assert!(run.text().contains("\n54 bytes searched\n"), "{run:?}");
    }
}
