//! Each fixture marks the line to explain with `HERE`.

use std::path::Path;

use super::{Explanation, Insight};
use crate::syntax::{Document, Language, parse};
use crate::text::Cancel;

fn explain(path: &str, text: &str) -> Explanation {
    let document = Document::of_text(Language::of_path(path.as_bytes()), text);
    let line = document.line_of(text.find("HERE").unwrap());
    let cancel = Cancel::default();
    let tree = parse(&document, &cancel);
    Insight::default().explain(
        &Path::new("/project").join(path),
        &document,
        tree.as_ref(),
        line,
        &cancel,
    )
}

/// Statements become the body of a function, with `HERE` on a line of its own.
fn in_function(path: &str, statements: &str) -> Explanation {
    let statements = statements.replace("HERE;", "\nHERE();\n");
    let text = match path.rsplit('.').next().unwrap() {
        "go" => format!("package p\nfunc f() {{\n{statements}\n}}\n"),
        "rs" => format!("fn f() {{\n{statements}\n}}\n"),
        "js" | "ts" => format!("function f() {{\n{statements}\n}}\n"),
        "java" => format!("class A {{ void f() {{\n{statements}\n}} }}\n"),
        _ => format!("void f(void) {{\n{statements}\n}}\n"),
    };
    explain(path, &text)
}

fn guards(explanation: &Explanation) -> String {
    let guards = explanation
        .guards
        .iter()
        .map(|guard| format!("{}{}", if guard.holds { "" } else { "not " }, guard.text));
    guards.collect::<Vec<_>>().join("; ")
}

fn loops(explanation: &Explanation) -> Vec<String> {
    let describe = |found: &super::Loop| {
        let exits: Vec<_> = found.exits.iter().map(|exit| &*exit.text).collect();
        format!("{} [{}]", found.text, exits.join("; "))
    };
    explanation.loops.iter().map(describe).collect()
}

#[track_caller]
fn check_guards(path: &str, cases: &[(&str, &str)]) {
    let found: Vec<_> = cases
        .iter()
        .map(|(statements, _)| (*statements, guards(&in_function(path, statements))))
        .collect();
    let wrong: Vec<_> = found
        .iter()
        .zip(cases)
        .filter(|(found, case)| found.1 != case.1)
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn go_guards() {
    check_guards(
        "a.go",
        &[
            (
                "if a { return }; if b { g() }; if c { if d { HERE; } }",
                "not a; c; d",
            ),
            ("if a { if b { return }; throw(\"x\") }; HERE;", "not a"),
            ("if a { if b { return } }; HERE;", ""),
            (
                "if a { defer panic(1) }; if b { go func() { return }() }; HERE;",
                "",
            ),
            ("if a { g() } else if b { return }; HERE;", ""),
            (
                "if a { return } else if b { os.Exit(1) }; HERE;",
                "not a; not b",
            ),
            (
                "if a { if b { return } } else { return }; HERE;",
                "a; not b",
            ),
            (
                "if v, ok := m[k]; ok { g() } else if b { g() } else { HERE; }",
                "not v, ok := m[k]; ok; not b",
            ),
            (
                "switch { case a: g(); default: HERE; case b: g() }",
                "not a; not b",
            ),
            (
                "switch { case a: g(); case b: fallthrough; case c: HERE; }",
                "not a; b or c",
            ),
            ("switch { default: fallthrough; case c: HERE; }", ""),
            (
                "switch x { case 1: g(); case 2, 3: HERE; }",
                "switch x › case 2, 3",
            ),
            (
                "switch x { case 1: return; case 2: break }; HERE;",
                "not switch x › case 1",
            ),
            (
                "switch v := x.(type) { case int: HERE; }",
                "switch v := x.(type) › case int",
            ),
            (
                "select { case <-done: return; default: }; HERE;",
                "select › default",
            ),
            (
                "if a { switch b { case 1: break; default: return } }; HERE;",
                "",
            ),
            (
                "for { if a { continue }; if b { break }; HERE; }",
                "not a; not b",
            ),
            ("for { if a { break } }; HERE;", ""),
            (
                "if a { return }; g(func() { if b { return }; HERE; })",
                "not a; not b",
            ),
            ("if a && // why\n b { HERE; }", "a && b"),
        ],
    );
}

#[test]
fn a_label_forgets_the_guards_that_a_goto_can_pass() {
    check_guards(
        "a.c",
        &[
            (
                "if (a) return; if (b) goto out; if (c) return; out: HERE;",
                "not a",
            ),
            ("if (a) goto out; HERE; out: g();", "not a"),
            ("if (a) goto in; if (b) { in: HERE; }", ""),
            (
                "if (a) goto in; if (b) return; while (c) { HERE; in: g(); }",
                "",
            ),
            (
                "if (a) goto late; if (b) return; back: HERE; return; late: goto back;",
                "",
            ),
            ("while (c) { if (a) goto next; HERE; next: g(); }", "not a"),
            (
                "if (a) return; again: if (b) goto again; HERE;",
                "not a; not b",
            ),
            ("TRY(fail); if (a) return; fail: HERE;", ""),
            ("if (a) { goto end; end: g(); } HERE;", ""),
        ],
    );
}

#[test]
fn c_guards() {
    check_guards(
        "a.c",
        &[
            (
                "switch (x) { case 1: g(); break; case 2: g(); case 3: HERE; }",
                "switch (x) › case 2 or case 3",
            ),
            (
                "switch (x) { case 1: { return; } default: if (a) break; HERE; }",
                "switch (x) › default; not a",
            ),
            (
                "switch (x) { case 1: if (a) return; case 2: HERE; }",
                "switch (x) › case 1 or case 2",
            ),
            ("switch (x) { case 1: if (a) { case 2: HERE; } }", ""),
            (
                "switch (x) { case 1: g();\n#ifdef A\ng();\n#endif\nbreak; case 2: HERE; }",
                "switch (x) › case 2",
            ),
            ("#ifdef A\nif (a) return;\n#endif\nHERE;", ""),
            (
                "#ifdef A\nif (a) return;\n#else\nif (b) return; HERE;\n#endif",
                "not b",
            ),
            ("for_each_item(p, list) if (a) return; HERE;", ""),
            (
                "if (a) abort(); q = owner_of(p, struct item, link); HERE;",
                "not a",
            ),
        ],
    );
    check_guards(
        "a.cpp",
        &[
            (
                "if (auto p = g(); !p) throw 1; HERE;",
                "not auto p = g(); !p",
            ),
            ("try { if (a) throw 1; } catch (...) {} HERE;", ""),
        ],
    );
}

#[test]
fn code_that_does_not_parse_is_noted() {
    let explanation = in_function("a.c", "#if A\nif (a) {\n#else\nif (b) {\n#endif\nHERE; }");
    assert_eq!(guards(&explanation), "");
    assert_eq!(
        explanation.notes,
        ["conditions and loops are unknown: the code around this line does not parse"]
    );
}

#[test]
fn rust_javascript_and_java_guards() {
    check_guards(
        "a.rs",
        &[
            (
                "let Some(a) = b else { stop() }; if c { panic!(\"x\"); } HERE;",
                "let Some(a) = b; not c",
            ),
            (
                "match x { A => g(), B(y) if y > 1 => { HERE; } }",
                "match x › B(y) if y > 1",
            ),
            (
                "let v = match x { Ok(v) => v, Err(_) => return }; HERE;",
                "match x › Ok(v)",
            ),
            ("#[cfg(test)] if a { return; } HERE;", ""),
            ("'a: { if a { break 'a; } } HERE;", ""),
            ("if a { return; } fn inner() { HERE; }", ""),
        ],
    );
    check_guards(
        "a.ts",
        &[
            (
                "if (a) throw e; switch (x) { case 1: case 2: HERE; }",
                "not a; switch (x) › case 1 or case 2",
            ),
            ("done: { if (a) break done; } HERE;", ""),
            ("if (a) return; function hoisted() { HERE; }", ""),
            ("x = a ? g() : HERE;", "not a"),
        ],
    );
    check_guards(
        "A.java",
        &[
            ("if (a) System.exit(1); else if (b) { HERE; }", "not a; b"),
            (
                "switch (x) { case 1 -> g(); case 2 -> { HERE; } }",
                "switch (x) › case 2",
            ),
            (
                "switch (x) { case 1: g(); case 2: HERE; }",
                "switch (x) › case 1 or case 2",
            ),
        ],
    );
}

#[test]
fn python_guards() {
    let cases = [
        (
            "def f():\n  if a:\n    raise E\n  if b:\n    pass\n  elif c:\n    pass\n  else:\n    HERE\n",
            "not a; not b; not c",
        ),
        (
            "if a:\n  sys.exit(1)\nmatch x:\n  case [y] if y:\n    HERE\n",
            "not a; match x › case [y] if y",
        ),
        ("def f():\n  HERE() if a else g()\n", ""),
        ("def f():\n  if a:\n    # HERE\n    g()\n", "a"),
    ];
    for (text, expected) in cases {
        assert_eq!(guards(&explain("a.py", text)), expected, "{text}");
    }
}

#[test]
fn an_else_line_is_not_in_the_arm_that_it_closes() {
    let explanation = explain(
        "a.go",
        "package p\r\nfunc f() {\r\n\tif a {\r\n\t} else if HERE {\r\n\t}\r\n}",
    );
    assert_eq!(guards(&explanation), "not a");
    assert_eq!(explanation.guards[0].line, 3);
}

#[test]
fn a_comment_is_not_inside_what_follows_it() {
    let cases = [
        ("a.py", "def f():\n  if a:\n    return\n    # HERE\n  g()\n"),
        ("a.py", "# HERE\nfor a in b:\n  g()\n"),
        (
            "a.go",
            "package p\nfunc f() {\nswitch x {\ncase 1:\n// HERE\ncase 2:\n}\n}",
        ),
    ];
    for (path, text) in cases {
        let explanation = explain(path, text);
        assert_eq!(
            (explanation.guards, explanation.loops),
            (vec![], vec![]),
            "{text}"
        );
    }
}

#[test]
fn loops_list_the_jumps_that_leave_them() {
    let cases: [(&str, &str, &[&str]); 7] = [
        (
            "a.c",
            "for_each_slot(i) slots[i] = HERE;",
            &["for_each_slot(i) []"],
        ),
        ("a.c", "bus_for_each(b); HERE;", &[]),
        (
            "a.go",
            "outer: for k := range all() { for { switch { case a: break; case b: break outer }; if c { continue outer }; g(func() { return }); HERE; } }",
            &[
                "for k := range all() [break outer]",
                "for [break outer; continue outer]",
            ],
        ),
        (
            "a.c",
            "do { if (a) goto in; if (b) goto out; in: HERE; } while (c); out: ;",
            &["do … while (c) [goto out]"],
        ),
        (
            "a.c",
            "while (a) { list_for_each(p, q) { if (b) break; HERE; } }",
            &["while (a) []", "list_for_each(p, q) [break]"],
        ),
        (
            "a.rs",
            "'a: loop { for x in y { if x { break 'a; } HERE; } }",
            &["'a: loop [break 'a]", "for x in y [break 'a]"],
        ),
        (
            "a.js",
            "for (const a of b) { try { throw e; } catch {} if (c) throw f; HERE; }",
            &["for (const a of b) [throw f]"],
        ),
    ];
    for (path, statements, expected) in cases {
        assert_eq!(
            loops(&in_function(path, statements)),
            expected,
            "{statements}"
        );
    }
}

#[test]
fn mlir_regions_are_conditions_and_loops() {
    let text = "func.func @f(%c: i1) {
  %n = arith.constant 4 : index
  scf.for %i = %n to %n step %n {
    %r = scf.while (%a = %n) : (index) -> index {
      scf.condition(%c) %a : index
    } do {
    ^bb0(%b: index):
      %s = scf.if %c -> (index) {
        scf.yield %b : index
      } else {
        scf.yield %n : index // HERE
      }
      scf.yield %s : index
    }
  }
  return
}";
    let explanation = explain("a.mlir", text);
    assert_eq!(guards(&explanation), "not %c");
    assert_eq!(
        loops(&explanation),
        [
            "scf.for %i = %n to %n step %n []",
            "scf.while (%a = %n) : (index) -> index [scf.condition(%c) %a : index]"
        ]
    );
    let extents: Vec<_> = explanation
        .loops
        .iter()
        .map(|found| (found.depth, found.line, found.end_line))
        .collect();
    assert_eq!(extents, [(1, 3, 15), (2, 4, 14)]);
}

#[test]
fn an_mlir_loop_leads_to_the_functions_of_its_own_program() {
    let text = "func.func private @more()
// -----
func.func @main(%x: i32) {
  %c = arith.constant 4 : i32
  %0 = \"tf.While\"(%x) {body = @step, cond = @more} : (i32) -> i32 // HERE
  return
}
func.func private @more()";
    let links = &explain("a.mlir", text).loops[0].links;
    let links: Vec<_> = links.iter().map(|link| (&*link.text, link.line)).collect();
    assert_eq!(links, [("body = @step", None), ("cond = @more", Some(8))]);
}

#[test]
fn an_assembly_loop_is_a_label_and_a_branch_back() {
    let cases: [(&str, &[&str]); 5] = [
        (
            "TEXT a(SB)\ntop:\n\tRET\nTEXT b(SB)\ntop:\n\tBEQ R1, R2, out\n\tNOOP // HERE\n\tBNE R3, top\nout:\tRET\n",
            &["top: … BNE R3, top [BEQ R1, R2, out; BNE R3, top]"],
        ),
        (
            "1:\tnop\n1:\tjz 1f /* jmp 1b */\n\tnop # HERE\n\tjmp 1b\n1:\tret\n",
            &["1: … jmp 1b [jz 1f]"],
        ),
        ("out:\n\tRET\nslow:\n\tNOOP // HERE\n\tJMP out\n", &[]),
        ("again:\n\tnop // HERE\n\tbl again\n", &[]),
        (
            "\tLDAXR (R0), R1 // HERE\n\tCBNZ R1, -1(PC)\n",
            &["LDAXR (R0), R1 … CBNZ R1, -1(PC) [CBNZ R1, -1(PC)]"],
        ),
    ];
    for (text, expected) in cases {
        assert_eq!(loops(&explain("a.s", text)), expected, "{text}");
    }
}

#[test]
fn raw_encodings_are_decoded_and_data_is_not() {
    let cases: [(&str, &str, &[&str]); 17] = [
        (
            "arch/arm/a.S",
            ".align 2\ninfo:\n\t.long 0xe1a00000 @ HERE\n\tfill 3\n\t.long 0\n",
            &[],
        ),
        (
            "arch/x86/a.S",
            ".text\nf:\n\t.byte 0x0f, 0x31 # HERE\n\tnop\n\tret\n",
            &["0f31 rdtsc"],
        ),
        (
            "arch/arm64/a.S",
            "/* HERE */ .inst 0xd503201f \\\n\t| (1 << 5)\n",
            &[],
        ),
        ("a_arm64.s", "\tWORD $0xd503201f // HERE", &["1f2003d5 nop"]),
        (
            "a_s390x.s",
            "\tWORD $0xffffffff; WORD $0xffff0700\n\tWORD $0xb9040012 // HERE",
            &["b9040012 lgr %r1, %r2"],
        ),
        (
            "a_amd64.s",
            "\tBYTE $0x90; BYTE $0x0f\n\tBYTE $0x05 // HERE\n\tBYTE $0x90",
            &["0f05 syscall"],
        ),
        (
            "arch/x86/a.S",
            "\tnop\n\t.byte 0x0f, 0xa2 # HERE\n",
            &["0fa2 cpuid"],
        ),
        (
            "arch/x86/a.S",
            "\tret\ntable:\n\t.byte 0x0f, 0xa2 # HERE\n",
            &[],
        ),
        (
            "arch/x86/a.S",
            ".section .rodata\n\t.long 0x90909090 # HERE\n",
            &[],
        ),
        (
            "arch/arm64/a.S",
            "\t.inst 0xd503201f | (1 << 5) // HERE\n",
            &[],
        ),
        (
            "arch/x86/a.c",
            "asm(\".byte 0x0f, 0x31\"); // HERE",
            &["0f31 rdtsc"],
        ),
        (
            "x86/a.go",
            "{ALOOP, y, Px, opBytes{0xe2}}, // HERE",
            &["e2 loop …"],
        ),
        (
            "x86/a.go",
            "{ALODSL, y, Px, opBytes{0xad}}, // HERE",
            &["ad lodsd eax, dword ptr [rsi]"],
        ),
        (
            "x86/a.go",
            "{ARDTSC, y, Pm, opBytes{0x31}}, // HERE",
            &["0f31 rdtsc"],
        ),
        (
            "x86/a.go",
            "{ASUBL, y, Px, opBytes{0x83, 05, 0x29, 0x2b}}, // HERE",
            &["83 sub … (/5)", "29 sub …", "2b sub …"],
        ),
        (
            "x86/a.go",
            "{AFABS, y, Px, opBytes{0xd9, 0xe1}}, // HERE",
            &["d9e1 fabs"],
        ),
        (
            "x86/a.go",
            "{ARDTSC, y, Punheard, opBytes{0x90}}, // HERE",
            &[],
        ),
    ];
    for (path, text, expected) in cases {
        let instructions = explain(path, text).instructions;
        let found: Vec<_> = instructions
            .iter()
            .map(|found| format!("{} {}", found.hex(), found.text))
            .collect();
        assert_eq!(found, expected, "{text}");
    }
}

#[test]
fn an_unsupported_architecture_is_noted() {
    let notes = explain("a_loong64.s", "\tWORD $0x03400000 // HERE").notes;
    assert_eq!(
        notes,
        ["loong64 is not supported: forage has no decoder for it"]
    );
}
