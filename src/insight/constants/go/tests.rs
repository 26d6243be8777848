use crate::insight::constants::fixture::{ask, check, check_line};

#[track_caller]
fn check_source(source: &str, expected: &str) {
    check(&[("a.go", &format!("package p\n{source}"))], expected);
}

#[test]
fn iota_counts_specs_and_expressions_repeat() {
    check_source(
        "type Size uint\nconst (\n_ Size = 1 << (10 * iota)\nKB\n\n// gap\nMB\na, b = iota, -iota; c, _\n)\nconst z = iota",
        "KB:Size=1024 MB:Size=1048576 a=3 b=-3 c=4 z=0",
    );
}

#[test]
fn arithmetic_is_exact_and_follows_go_precedence() {
    check_source(
        "const (a = 1 << 100 >> 98; b = 1 + 2<<3 | 4&^5; c = -7 / 2; d = -7 % 2; e = 7 / 2.0; f = 0x1p-2 * 0o10 * 010; g = 1_0e1 << 1; h = -5 >> 1)",
        "a=4 b=17 c=-3 d=-1 e=3.5 f=16 g=200 h=-3",
    );
}

#[test]
fn types_decide_complement_division_and_rounding() {
    check_source(
        "type (M = N; N uint8; F float32)\nconst (a = ^M(1); b = ^int8(1); c = N(7) / 2.0; d F = 1; e = d / 2; f = F(16777217); g N = 256)",
        "a:N=254 b:int8=-2 c:N=3 d:F=1 e:F=0.5 f:F=16777216 g:N=?",
    );
}

#[test]
fn strings_runes_and_built_ins() {
    check_source(
        r#"const (a = "\u00e9\101" + `\n`; b = len(a); c = 'a' + '\n'; d = string('é'); e = max(1, 2.5) / min(4, 5); f = a < "b" || !true; g = imag(2.5); h = 2i)"#,
        r#"a="éA\\n" b:int=5 c=107 d:string="é" e=0.625 f=false g=? h=?"#,
    );
}

#[test]
fn the_word_size_comes_only_from_build_constraints() {
    let source = "package p\nconst (a = 32 << (^uint(0) >> 63); b = unsafe.Sizeof(uintptr(0)))";
    check(&[("a.go", source)], "a=? b=?");
    check(&[("a_arm64.go", source)], "a=64 b:uintptr=8");
    check(&[("a_386.go", source)], "a=32 b:uintptr=4");
}

#[test]
fn local_constants_shadow_from_the_end_of_their_spec() {
    check_source(
        "const a = 1\nfunc f() {\nconst a = a + 1\n{ const a = a * 5 }\nconst b = a\nconst (iota = iota + 7; c)\n}\nconst d = a",
        "a=1 a=2 a=10 b=2 iota=7 c=14 d=1",
    );
}

#[test]
fn an_unreachable_type_allows_only_what_holds_for_any_type() {
    check_source(
        "import \"x\"\nconst (a x.T = 6; b = a + 1; c = a / 4; d = ^a; e = x.T(65); f = x.T(\"s\"))",
        "a:T=6 b:T=7 c=? d=? e=? f:T=\"s\"",
    );
}

#[test]
fn variants_in_other_files_must_agree_unless_constraints_choose() {
    let with_asker = |name| {
        [
            (
                name,
                "package p\nconst (a = same; b = differs; c = testOnly)",
            ),
            ("v_linux.go", "package p\nconst (same = 1; differs = 2)"),
            (
                "v.go",
                "//go:build !linux\n\npackage p\nconst (same = 1; differs = 3)",
            ),
            ("gen.go", "package main\nconst same = 9"),
            ("v_test.go", "package p\nconst testOnly = 4"),
        ]
    };
    check(&with_asker("a.go"), "a=1 b=? c=?");
    check(&with_asker("a_linux.go"), "a=1 b=2 c=?");
    check(&with_asker("a_plan9_test.go"), "a=1 b=3 c=4");
}

#[test]
fn imports_are_found_through_the_module() {
    let main_file =
        "package p\nimport (\"m/own/v2\"; v \"x.org/v\"; . \"y.org/r\"; \"m/nested\"; \"time\")
        const (a = own.A; b = v.B; c = C; d = nested.D; e = time.Second)";
    let files = [
        ("m/p/a.go", main_file),
        (
            "m/go.mod",
            "module m // main\r\nreplace (\r\n\ty.org/r => ../r\r\n)",
        ),
        ("m/own/v2/o.go", "package own\ntype K int\nconst A K = 1"),
        ("m/vendor/x.org/v/v.go", "package other\nconst B = 2"),
        ("r/r.go", "package r\nconst C = 3"),
        ("m/nested/go.mod", "module m/nested"),
        ("m/nested/n.go", "package nested\nconst D = 4"),
    ];
    check(&files, "a:K=1 b=2 c=3 d=? e:Duration=1000000000");
}

#[test]
fn the_standard_library_is_found_in_its_own_tree() {
    let files = [
        (
            "src/cmd/t/a.go",
            "package t\nimport \"unit\"\nvar v = unit.One // here",
        ),
        ("src/cmd/go.mod", "module cmd"),
        ("src/go.mod", "module std"),
        ("src/unit/u.go", "package unit\n\nconst One = 1"),
    ];
    let [found] = &ask(&files, Some(3))[..] else {
        panic!("expected one constant");
    };
    assert!(found.path.ends_with("src/unit/u.go"));
    assert_eq!((found.line, found.span.clone()), (3, 20..23));
}

#[test]
fn the_fixed_parts_of_the_standard_library_are_known_anywhere() {
    let source = "package p\nimport (\"math\"; \"syscall\"; t \"time\")\n\
        const (a = 90 * t.Minute; b = math.MinInt16; c = math.MaxUint64; d = syscall.Errno(0xb); e = syscall.EAGAIN)";
    check(
        &[("a.go", source)],
        "a:Duration=5400000000000 b=-32768 c=18446744073709551615 d:Errno=11 e=?",
    );
}

#[test]
fn only_real_uses_are_reported() {
    for (body, expected) in [
        ("func f() { g(k + k, s.j) } // here", "k=1"),
        ("const z = j // here", "z=2 j=2"),
        ("func f(a, k int) { g(k, j) } // here", "j=2"),
        ("func (k T[j]) f() { g(k, j) } // here", ""),
        ("func f() (k int) {\nreturn k // here\n}", ""),
        ("func f() {\nfor _, k := range s {\ng(k) // here\n}\n}", ""),
        (
            "func f() {\nif k := 1; b {\n} else {\ng(k) // here\n}\n}",
            "",
        ),
        ("func f() {\nif k := 1; b {\n}\ng(k) // here\n}", "k=1"),
        (
            "func f() {\nswitch {\ncase b: var k int\ncase j, k: // here\n}\n}",
            "j=2 k=1",
        ),
        ("var v = T{k: 1, a: j} // here", "j=2"),
        ("var v = [...]string{k: \"j\"} // here", "k=1"),
        ("type T struct { k, a [j]int } // here", "j=2"),
        ("func f() { k: goto k } // here", ""),
    ] {
        check_line(
            &[("a.go", &format!("package p\nconst k, j = 1, 2\n{body}"))],
            expected,
        );
    }
}

#[test]
fn cycles_and_blow_ups_are_unknown() {
    check_source(
        "type T U\ntype U T\nconst (a = b; b = a; c = 1 << 1e12; d = 1e30000; e = 1 / 0; f = ^T(1); g = 1)",
        "a=? b=? c=? d=? e=? f=? g=1",
    );
    check_source(
        &format!("const a = {}1{}", "(".repeat(9999), ")".repeat(9999)),
        "a=?",
    );
    check_source(&format!("const a = 0{}", " + 1".repeat(9999)), "a=9999");
    for (seed, operator) in [("\"ab\"", '+'), ("3", '*')] {
        let doubling: String = (0..99)
            .map(|n| format!("const a{} = a{n} {operator} a{n}\n", n + 1))
            .collect();
        let constants = ask(
            &[("a.go", &format!("package p\nconst a0 = {seed}\n{doubling}"))],
            None,
        );
        assert!(constants[9].value.is_some() && constants[99].value.is_none());
    }
}

#[test]
fn a_long_chain_of_references_does_not_overflow_the_stack() {
    let chain: String = (0..2000)
        .map(|n| format!("const a{n} = a{}\n", n + 1))
        .collect();
    let constants = ask(
        &[("a.go", &format!("package p\n{chain}const a2000 = 1"))],
        None,
    );
    assert!(constants[0].value.is_none() && constants[2000].value.is_some());
}
