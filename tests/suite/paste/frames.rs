//! The traces are what the programs in `tests/fixtures/traces` printed.

use std::fs;
use std::path::Path;

use super::{hits, places};
use crate::sandbox::Sandbox;

/// The trace must lead to these lines of its program.
#[track_caller]
fn check(trace: &str, expected: &[(&str, &[usize])]) {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/traces");
    let sandbox = Sandbox::new();
    for (path, _) in expected {
        sandbox.write(
            path,
            fs::read(fixtures.join("programs").join(path)).unwrap(),
        );
    }
    let text = fs::read_to_string(fixtures.join(format!("printed/{trace}.txt"))).unwrap();
    let each = |&(path, lines): &(&str, &[usize])| {
        lines
            .iter()
            .map(|line| format!("{path}:{line}"))
            .collect::<Vec<_>>()
    };
    let expected: Vec<_> = expected.iter().flat_map(each).collect();
    let logged = text
        .lines()
        .map(|line| format!("2031-01-02T15:04:05Z {line}\r\n"));
    let composed = text.lines().map(|line| format!("web-1  | {line}\n"));
    let in_json = serde_json::json!({"level": "error", "stack": text}).to_string();
    for text in [&logged.collect(), &composed.collect(), &in_json, &text] {
        assert_eq!(places(&sandbox, "location", text), expected, "{text}");
        assert_eq!(hits(&sandbox, text).len(), expected.len());
    }
}

#[test]
fn go() {
    check("go", &[("go/main.go", &[8, 13, 12, 18])]);
    check("go-trimpath", &[("trimpath/main.go", &[4, 8])]);
}

#[test]
fn rust() {
    check("rust", &[("rust/kettle.rs", &[5, 5, 10, 14])]);
    check("rust-stripped", &[("rust/kettle.rs", &[5, 4, 9, 13])]);
}

/// The standard library's `decoder.py` is not taken for the program's.
#[test]
fn python() {
    check(
        "python",
        &[
            ("python/serve.py", &[8, 5]),
            ("python/kettle/decoder.py", &[5]),
        ],
    );
}

#[test]
fn java() {
    check("java", &[("java/org/kettle/Kettle.java", &[16, 8, 14, 14])]);
}

#[test]
fn node() {
    check("node", &[("node/kettle.js", &[3, 8, 8, 11])]);
    check("json-log", &[("node/logger.js", &[2, 6])]);
}

/// Each frame leads to its function, or failing one to the same line.
#[test]
fn compiled_typescript() {
    check("tsc", &[("typescript/src/kettle.ts", &[7, 11, 7])]);
}

#[test]
fn php() {
    check("php", &[("php/Kettle.php", &[6, 12, 15, 6])]);
}

#[test]
fn ruby() {
    check("ruby", &[("ruby/kettle.rb", &[3, 8, 8, 8, 11])]);
}

#[test]
fn csharp() {
    check("mono", &[("csharp/Kettle.cs", &[5, 10, 5, 10])]);
}

#[test]
fn test_runners_and_linters() {
    check("pytest", &[("pytest/test_kettle.py", &[2, 6])]);
    check("vitest", &[("node/kettle.test.mjs", &[2, 6])]);
    check(
        "eslint",
        &[("node/kettle.test.mjs", &[5]), ("node/logger.js", &[8])],
    );
}

#[test]
fn the_frames_that_are_not_here_are_listed() {
    let sandbox = Sandbox::with(&[("pot.js", "pour();\nfunction map() {}\n")]);
    let trace = "at pour (pot.js:1:1)\nat Array.map (<anonymous>)\nat tilt (/lib/jug.js:7:1)";
    let run = super::pipe(&sandbox, &[], trace);
    assert_eq!((run.status, run.json().len()), (Some(0), 1));
    let listed = "2 frames are not here: <anonymous> Array.map, /lib/jug.js:7 tilt";
    assert!(run.stderr.contains(listed), "{}", run.stderr);
}

#[test]
fn gdb() {
    check("gdb", &[("c/kettle.c", &[5, 11, 16])]);
    check("gdb-wrapped", &[("c/kettle.c", &[5, 11, 16])]);
}

#[test]
fn sanitizers() {
    check("asan", &[("c/kettle.c", &[5, 11, 16, 10, 16, 16])]);
    check("ubsan", &[("c/kettle.c", &[5, 11, 16])]);
}

#[test]
fn compilers() {
    check("gcc", &[("c/kettle.c", &[14])]);
    check("rustc", &[("rust/kettle.rs", &[1])]);
}

/// Written in the kernel's format, since no test can make a real one.
#[test]
fn an_oops_leads_to_the_definitions_of_its_functions() {
    let sandbox = Sandbox::with(&[
        ("pot.h", "int pot_pour(void);\n"),
        (
            "pot.c",
            "static int pot_tilt(void)\n{\n}\n\nint pot_pour(void)\n{\n\tpot_tilt();\n}\n",
        ),
    ]);
    let oops = "\
[   12.000001] BUG: kernel NULL pointer dereference, address: 0000000000000008
[   12.000002] RIP: 0010:pot_tilt.isra.0+0x1a/0x30 [pot]
[   12.000003] RSP: 0018:ffffb00000013e00 EFLAGS: 00010246
[   12.000004] Call Trace:
[   12.000005]  <TASK>
[   12.000006]  pot_pour+0x9/0x10 [pot]
[   12.000007]  ? do_one_initcall+0x56/0x220
[   12.000008]  </TASK>
";
    assert_eq!(places(&sandbox, "location", oops), ["pot.c:1", "pot.c:5"]);
}

fn namesakes() -> Sandbox {
    let text = "one\ntwo\nthree\n";
    Sandbox::with(&[
        ("a/tea/pot.go", text),
        ("b/tea/pot.go", text),
        ("b/pot.go", text),
        ("b/teapot.go", text),
    ])
}

#[test]
fn the_longest_suffix_wins_and_ties_are_all_offered() {
    let sandbox = namesakes();
    let found = |text| places(&sandbox, "location", text);
    assert_eq!(found("/ci/work/b/tea/pot.go:2:1"), ["b/tea/pot.go:2"]);
    assert_eq!(found(r"D:\ci\b\pot.go:3"), ["b/pot.go:3"]);
    assert_eq!(found("/mod/a@v1.2.0/tea/pot.go:2"), ["a/tea/pot.go:2"]);
    assert_eq!(
        found("/ci/tea/pot.go:2"),
        ["a/tea/pot.go:2", "b/tea/pot.go:2"]
    );
    assert_eq!(found("pot.go:1").len(), 3);
    assert_eq!(found("pot.go:1 file:^a/"), ["a/tea/pot.go:1"]);
    assert_eq!(found("jug.go:1").len(), 0);
}

#[test]
fn a_link_opens_its_lines() {
    let url = "https://example.invalid/own/repo/blob/topic/x/b/pot.go#L2-L3";
    let hit = &hits(&namesakes(), url)[0];
    assert_eq!(hit["path"], "b/pot.go");
    assert_eq!([&hit["start_line"], &hit["end_line"]], [2, 3]);
}

#[test]
fn a_line_past_the_end_says_so() {
    let hit = &hits(&namesakes(), "b/pot.go:99")[0];
    assert_eq!(hit["line"], 3);
    assert_eq!(hit["note"], "the file ends at line 3");
}

#[test]
fn what_only_looks_like_a_location_is_still_text() {
    let sandbox = Sandbox::with(&[("a.yaml", "host: example.invalid:8080\n")]);
    assert_eq!(
        places(&sandbox, "exact", "example.invalid:8080"),
        ["a.yaml:1"]
    );
}

#[test]
fn a_word_typed_after_a_location_is_not_ignored_silently() {
    let sandbox = Sandbox::with(&[("src/a.go", "one\ntwo\nboil\n")]);
    let said = |text| sandbox.run(&["search", text]).stderr;
    assert!(said("src/a.go:2 boil").contains("ignoring `boil`; try `file:a.go boil`"));
    for text in ["src/a.go:2", "src/a.go:2: undefined: x", "src/a.go:2 +0x1d"] {
        assert!(!said(text).contains("ignoring"), "{text}");
    }
}

#[test]
fn a_frame_of_an_installed_package_is_not_taken_for_a_namesake() {
    let text = "one\ntwo\nthree\n";
    let own = [
        "app/main.js",
        "lib/index.js",
        "web/Kernel.php",
        "src/kettle/pour.py",
    ];
    let sandbox = Sandbox::with(&own.map(|path| (path, text)));
    let after_main = |frame: &str| {
        let trace = format!("at /srv/app/main.js:1:1\nat {frame}");
        places(&sandbox, "location", &trace)[1..].join(" ")
    };
    for frame in [
        "/srv/node_modules/router/lib/index.js:2:1",
        "/srv/vendor/acme/http/src/Kernel.php:2",
        "/usr/lib/python3.12/tea/pour.py:2",
        "/opt/framework/Foundation/Kernel.php:2",
    ] {
        assert_eq!(after_main(frame), "", "{frame}");
    }
    let installed = "/venv/lib/python3.12/site-packages/kettle/pour.py:2";
    assert_eq!(after_main(installed), "src/kettle/pour.py:2");
    let alone = "/srv/node_modules/router/index.js:2:1";
    assert_eq!(places(&sandbox, "location", alone), [""; 0]);
}
