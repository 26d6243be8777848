//! No use is dropped without proof, and no guess is called certain.

use std::collections::BTreeSet;
use std::path::Path;

use itertools::Itertools;

use crate::sandbox::{Run, Sandbox};

fn lines(run: &Run) -> BTreeSet<String> {
    let line =
        |row: &serde_json::Value| format!("{}:{}", row["path"].as_str().unwrap(), row["line"]);
    run.json().iter().map(line).collect()
}

#[track_caller]
fn check(files: &[(&str, &str)], command: &str, place: &str, wanted: &str) {
    let found = lines(&Sandbox::with(files).run(&[command, "--json", place]));
    assert_eq!(found.iter().join(" "), wanted, "{command} {place}");
}

#[test]
fn a_use_in_another_language_or_a_template_is_listed() {
    let script = "<script setup>\nimport { whisk } from './egg'\nwhisk()\n</script>\n";
    let files = [
        ("egg.ts", "export function whisk() {}\n"),
        ("Bowl.vue", script),
        (
            "Tin.java",
            "public class Tin {\n  public static void open() {}\n}\n",
        ),
        ("Cook.kt", "fun cook() {\n  Tin.open()\n}\n"),
        ("jar.rb", "class Jar\n  def label\n  end\nend\n"),
        ("jar.html.erb", "<b><%= @jar.label %></b>\n"),
        ("jar.md", "Each jar has a label.\n"),
    ];
    check(&files, "uses", "egg.ts:1:17", "Bowl.vue:2 Bowl.vue:3");
    check(&files, "callers", "Tin.java:2:22", "Cook.kt:2");
    check(&files, "uses", "jar.rb:2:7", "jar.html.erb:1");
}

#[test]
fn a_use_behind_an_unknown_import_or_value_is_listed() {
    let files = [
        ("egg.ts", "export function whisk() {}\n"),
        ("bowl.ts", "import { whisk } from '~/egg'\nwhisk()\n"),
        ("conf.py", "OVEN = 200\n"),
        (
            "bake.py",
            "from framework import settings\nprint(settings.OVEN)\n",
        ),
    ];
    check(&files, "uses", "egg.ts:1:17", "bowl.ts:1 bowl.ts:2");
    check(&files, "uses", "conf.py:1:1", "bake.py:2");
}

#[test]
fn a_use_in_a_macro_a_table_or_a_format_is_listed() {
    let files = [
        (
            "a.c",
            "void ring(void) {}\nstatic DECLARE_TIMER(bell, ring);\nvoid (*all[])(void) = {\n#include \"all.def\"\n};\nEXPORT_SYMBOL(ring);\n",
        ),
        ("all.def", "ring,\n"),
        (
            "lib.rs",
            "const CUPS: u8 = 2;\nfn tell() { println!(\"{CUPS}\"); }\n",
        ),
    ];
    check(&files, "callers", "a.c:1:6", "a.c:2 all.def:1");
    check(&files, "uses", "lib.rs:1:7", "lib.rs:2");
}

#[test]
fn a_method_is_used_through_its_interface_but_not_through_super() {
    let files = [
        ("go.mod", "module m\n"),
        (
            "a.go",
            "package m\ntype Tap interface{ Run() }\ntype Hot struct{}\nfunc (Hot) Run() {}\nfunc fill(t Tap) func() { return t.Run }\n",
        ),
        (
            "a.py",
            "class A:\n    def go(self): ...\nclass B(A):\n    def go(self):\n        super().go()\ndef f(a: A):\n    a.go()\n",
        ),
    ];
    check(&files, "callers", "a.go:4:12", "a.go:5");
    check(&files, "uses", "a.py:4:9", "a.py:7");
}

#[test]
fn a_constructor_is_used_by_the_calls_that_run_it() {
    let files = [
        (
            "a.py",
            "class Cup:\n    def __init__(self): ...\nclass Mug(Cup): ...\nCup()\nMug()\n",
        ),
        (
            "Wok.java",
            "class Wok {\n  Wok(int cm) {}\n}\nclass Big extends Wok {\n  Big() { super(40); }\n}\n",
        ),
        (
            "a.cc",
            "struct Lid {\n  Lid(int);\n};\nvoid cover() { Lid lid(2); }\n",
        ),
    ];
    check(&files, "callers", "a.py:2:9", "a.py:4 a.py:5");
    check(&files, "callers", "Wok.java:2:3", "Wok.java:5");
    check(&files, "callers", "a.cc:2:3", "a.cc:4");
}

#[test]
fn a_function_is_followed_under_other_names() {
    let files = [
        ("a.py", "def chop(): ...\n"),
        ("b.py", "from a import chop as dice\n"),
        ("c.py", "from b import dice\ndice()\n"),
    ];
    check(&files, "callers", "a.py:1:5", "c.py:2");
}

#[test]
fn only_the_overload_that_fits_is_certain_and_two_assignments_leave_guesses() {
    let sandbox = Sandbox::with(&[
        (
            "A.java",
            "class A {\n  void sum(int[] a) {}\n  void sum(long[] a) {}\n  void f(long[] a) { sum(a); }\n}\n",
        ),
        (
            "a.py",
            "class A:\n    def go(self): ...\nclass B:\n    def go(self): ...\nx = A()\nif y:\n    x = B()\nx.go()\n",
        ),
    ]);
    let rows = |command, place| {
        let rows = sandbox.run(&[command, "--json", place]).json().into_iter();
        rows.map(|row| (row["line"].as_u64().unwrap(), row["certain"] == true))
            .collect::<BTreeSet<_>>()
    };
    assert_eq!(rows("definition", "A.java:4:22"), [(3, true)].into());
    assert_eq!(rows("uses", "A.java:2:8"), [].into());
    assert_eq!(
        rows("definition", "a.py:8:3"),
        [(2, false), (4, false)].into()
    );
}

#[test]
fn what_is_left_out_is_counted_listed_and_filtered() {
    let sandbox = Sandbox::with(&[
        ("a.py", "def fry(): ...\n# fry it\nfry()\ndef f(fry): ...\n"),
        ("test_a.py", "from a import fry\n"),
    ]);
    let run = |flags: &[&str]| sandbox.run(&[&["uses", "--json", "a.py:1:5"], flags].concat());
    assert!(
        run(&[])
            .stderr
            .contains("left out: 1 that is something else, 1 in text")
    );
    let roles: Vec<_> = run(&["--all"])
        .json()
        .iter()
        .map(|row| row["role"].clone())
        .collect();
    assert_eq!(roles, ["call", "import", "text", "other"]);
    assert_eq!(
        lines(&run(&["--filter", "-is:test"])),
        ["a.py:3".into()].into()
    );
    assert_eq!(
        lines(&run(&["--filter=role:import"])),
        ["test_a.py:1".into()].into()
    );
    assert_eq!(run(&["--filter=fry"]).status, Some(2));
}

#[test]
fn with_no_root_the_enclosing_repository_is_covered_unless_it_is_the_home_folder() {
    let sandbox = Sandbox::repository();
    sandbox.write("lib/tea/a.py", "def steep(): ...\nsteep()\n");
    sandbox.write("lib/b.py", "from tea.a import steep\n");
    let uses = |home: &Path, roots: &[&str]| {
        let mut command = sandbox.command(&[&["uses", "--json", "a.py:1:5"], roots].concat());
        command
            .current_dir(sandbox.tree().join("lib/tea"))
            .env("HOME", home);
        lines(&command.output().unwrap().into()).iter().join(" ")
    };
    assert_eq!(uses(&sandbox.home(), &[]), "../b.py:1 a.py:2");
    assert_eq!(uses(&sandbox.home(), &["."]), "./a.py:2");
    assert_eq!(uses(&sandbox.tree(), &[]), "a.py:2");
}

#[test]
fn all_uses_and_the_definition_cover_every_line_with_the_word() {
    let sandbox = Sandbox::new();
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders =
        ["src/history", "scripts", "docs"].map(|folder| project.join(folder).display().to_string());
    let run = |arguments: &[&str]| {
        sandbox.run(&[arguments, &folders.each_ref().map(String::as_str)].concat())
    };
    let words = run(&[
        "grep",
        "--vimgrep",
        "--sort=path",
        "-g*.{rs,py}",
        "-ow",
        "[A-Za-z_]{4,}",
    ])
    .text();
    let words: Vec<_> = words.lines().collect();
    let mut random = fastrand::Rng::with_seed(7);
    let mut checked = 0;
    while checked < 12 {
        let (place, word) = random.choice(&words).unwrap().rsplit_once(':').unwrap();
        let definition = run(&["definition", "--json", place]).json();
        let Some(first) = definition.first().filter(|row| row["name"] == word) else {
            continue;
        };
        let line = format!("{}:{}", first["path"].as_str().unwrap(), first["line"]);
        let place = format!("{line}:{}", first["column"]);
        let mut covered = lines(&run(&["uses", "--all", "--json", &place]));
        covered.insert(line);
        for row in run(&["grep", "-nw", word]).text().lines() {
            let line = row.splitn(3, ':').take(2).collect::<Vec<_>>().join(":");
            assert!(covered.contains(&line), "{place} lacks {row}");
        }
        checked += 1;
    }
}

#[test]
fn a_go_method_is_found_past_other_blocks_and_after_a_dot_on_an_earlier_line() {
    let pot = "package a\n\ntype Pot struct{}\n\nfunc (Pot) Boil() {}\n\ntype Pan struct{}\n\nfunc (Pan) Boil() {}\n";
    let cook = "package a\n\nfunc cook(wet bool) {\n\
        \trows := []struct{ pot Pot; pan Pan }{{pot: Pot{}}, {pan: Pan{}}}\n\
        \tif wet {\n\t\trows := 1\n\t\t_ = rows\n\t}\n\
        \trows[0].pot. // Now.\n\t\tBoil()\n\
        \trows[0].pan.Boil()\n\
        \tBoil := 1\n\t_ = Boil\n}\n";
    let files = [("pot.go", pot), ("cook.go", cook)];
    check(&files, "uses", "pot.go:5:12", "cook.go:10");
    check(&files, "uses", "pot.go:9:12", "cook.go:11");
}

#[test]
fn a_field_of_c_is_found_past_other_blocks_and_initialisers() {
    let header = "struct pot { int heat; };\nstruct pan { int heat; };\n";
    let cook = "#include \"pot.h\"\nstatic struct pot pots[] = { { 1 }, { 2 } };\n\
        void cook(int wet)\n{\n\tstruct { struct pan pan; } shelf = { { 3 } };\n\
        \tif (wet) {\n\t\tstruct pan *pots = 0;\n\t} else {\n\t\tshelf.pan.heat++;\n\t}\n\
        \tpots[0].heat++;\n}\n";
    let files = [("pot.h", header), ("cook.c", cook)];
    check(&files, "uses", "pot.h:1:18", "cook.c:11");
    check(&files, "uses", "pot.h:2:18", "cook.c:9");
}

#[test]
fn a_function_that_only_another_file_names_still_gives_its_type() {
    let pot = "package a\n\ntype Pot struct{}\n\nfunc (Pot) Boil() {}\n\ntype Pan struct{}\n\nfunc (Pan) Boil() {}\n\n\
        var pot = newPot()\nvar pan = Shelf{}.Take()\n";
    let cook = "package a\n\ntype Shelf struct{}\n\nfunc newPot() Pot { return Pot{} }\n\n\
        func (Shelf) Take() Pan { return Pan{} }\n\nfunc cook() {\n\tpot.Boil()\n\tpan.Boil()\n}\n";
    let files = [("pot.go", pot), ("cook.go", cook)];
    check(&files, "uses", "pot.go:5:12", "cook.go:10");
    check(&files, "uses", "pot.go:9:12", "cook.go:11");
}
