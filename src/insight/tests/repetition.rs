use super::{explain, guards, in_function, loops};

#[test]
fn loops_list_the_jumps_that_leave_them() {
    let cases: [(&str, &str, &[&str]); 8] = [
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
        ("a.rs", "loop { step()?; HERE; }", &["loop [step()?]"]),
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
fn a_question_mark_is_no_guard_since_it_may_go_on() {
    let explanation = in_function("a.rs", "if a { step()?; } if b { last()?; return; } HERE;");
    assert_eq!(guards(&explanation), "not b");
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
fn loops_of_application_languages_have_their_exits() {
    for (path, statements, wanted) in [
        (
            "a.cs",
            "foreach (var a in b) { if (c) break; HERE; }",
            &["foreach (var a in b) [break]"][..],
        ),
        (
            "a.kt",
            "out@ for (a in b) { while (c) { if (d) break@out\nHERE; } }",
            &["for (a in b) [break@out]", "while (c) [break@out]"],
        ),
        (
            "a.php",
            "foreach ($a as $b) { while ($c) { if ($d) break 2; HERE; } }",
            &["foreach ($a as $b) [break 2]", "while ($c) [break 2]"],
        ),
        (
            "a.rb",
            "all.each do |a|\nbreak if a\nHERE; end",
            &["all.each do |a| [break]"],
        ),
    ] {
        assert_eq!(loops(&in_function(path, statements)), wanted, "{path}");
    }
}
