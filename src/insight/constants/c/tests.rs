use crate::insight::constants::fixture::{ask, check, check_line};

#[track_caller]
fn check_c(source: &str, expected: &str) {
    check(&[("a.c", source)], expected);
}

#[test]
fn enumerators_count_on_from_the_last_initializer() {
    check_c(
        "enum tag { A, B = A + 5, C,\n#define C C\nD = 'a', E __attribute__((unused)), };\ntypedef enum { F = -C } Alias;\nenum tag f(void) { return A; }",
        "A:tag=0 B:tag=5 C:tag=6 D:tag=97 E:tag=98 F:Alias=-6",
    );
}

#[test]
fn arithmetic_follows_the_types_of_c() {
    for (expression, expected) in [
        ("1 << 2 + 1 | 010", "8"),
        ("1 << 31", "-2147483648"),
        ("~0U", "4294967295"),
        ("-1 < 0u", "0"),
        ("-0x80000000", "2147483648"),
        ("-2147483648", "-2147483648"),
        ("-7 / 2", "-3"),
        ("(unsigned char)-1 + 1", "256"),
        ("(uint16_t)~0 << 4", "1048560"),
        ("1 ? -1 : 0u", "4294967295"),
        ("0xffffffffffffffffULL * 0xffffffffffffffffULL", "1"),
        ("1UL << 40", "1099511627776"),
        ("sizeof(short) + '\\x10'", "18"),
        ("~0UL", "?"),
        ("sizeof(long)", "?"),
        ("'\\xff'", "?"),
        ("INT_MAX + 1", "?"),
        ("1 << 32", "?"),
        ("1 / 0", "?"),
        ("(mystery)-1", "?"),
    ] {
        check_c(&format!("#define A {expression}"), &format!("A={expected}"));
    }
}

#[test]
fn a_header_has_a_value_only_if_c_and_cpp_agree() {
    let source = "enum { A = 1u, B = ~A };";
    check(&[("a.c", source)], "A=1 B=-2");
    check(&[("a.cpp", source)], "A=1 B=4294967294");
    check(&[("a.h", source)], "A=1 B=?");
}

#[test]
fn macros_expand_as_text() {
    check_c(
        "#define SUM 1 + \\\n 2 /* three */\n#define A SUM * LATER\n#define LATER 3\n#define U(n) n##U
        #define BIT(n) (U(1) << (n))\n#define B BIT(BIT(2) + 27)\n#define TEXT \"a\"\n#define EMPTY\n#define T unsigned",
        "SUM=3 A=7 LATER=3 B=2147483648",
    );
    check_c(
        "#define N 1\nenum { A = N };\n#undef N\n#define N 2\nenum { B = N };\n#define C N",
        "N=1 A=1 N=2 B=2 C=?",
    );
}

#[test]
fn what_depends_on_an_if_is_unknown() {
    check_c(
        "#ifndef GUARD\n#define GUARD\nenum { A,\n#ifdef X\nB,\n#endif\nC, D = 7, E };\n#endif",
        "A=0 B=1 C=? D=7 E=8",
    );
    check_c(
        "#if X\n#define A 1\n#else\n#define A 2\n#endif\n#define B A",
        "A=? A=? B=?",
    );
    check_c(
        "#if X\n#define A 1\n#define B A\n#endif\n#define C A",
        "A=1 B=1 C=?",
    );
    check_c("#ifndef A\n#define A 1\n#endif\nenum { B = A };", "A=? B=?");
    check_c("enum { A = 1\n#if X\n| 2\n#endif\n, B };", "A=? B=?");
}

#[test]
fn members_after_a_macro_or_an_include_are_unknown() {
    check_c(
        "enum { A, LIST(X), B, C = 1,\n#include \"more.def\"\nD };",
        "A=0 B=? C=1 D=?",
    );
    check(
        &[
            ("a.c", "#include \"b.h\"\nenum { TWO, A };"),
            ("b.h", "#define TWO X, Y"),
        ],
        "TWO=? A=?",
    );
}

#[test]
fn headers_are_followed_where_they_are_certain() {
    let files = [
        (
            "src/a.c",
            "#include <lib/bits.h>\n#if X\n#include \"maybe.h\"\n#endif\nenum { A = BIT(TOP), B = MAYBE, C = (byte)-1 };",
        ),
        (
            "include/lib/bits.h",
            "#include \"../lib/top.h\"\n#ifdef __ASSEMBLY__\n#define BIT(n) 0\n#else\n#define BIT(n) (1 << n)\n#endif",
        ),
        (
            "include/lib/top.h",
            "#include <lib/bits.h>\nenum { TOP = 4 };\ntypedef unsigned char byte;",
        ),
        ("src/maybe.h", "#define MAYBE 1"),
    ];
    check(&files, "A=16 B=? C=255");
}

#[test]
fn cpp_names_are_scoped() {
    let source = "namespace n { enum class E : std::uint8_t { A = 1, B = A << 1 }; struct S { enum F { A = 7 }; }; }
        enum G : Far { C = static_cast<int>(n::E::B) + n::S::A, D = ~C, H = T<1, X, 2>::v, I };
        template <int C> struct U { enum { J = C }; };";
    check(
        &[("a.cpp", source)],
        "A:E=1 B:E=2 A:F=7 C:G=9 D:G=? H:G=? I:G=? J=?",
    );
}

/// The value of `X`, where `W` is 100 unless something hides it.
#[track_caller]
fn check_shadowing(header: &str, source: &str, expected: &str) {
    let source = format!("#include \"b.h\"\nenum {{ W = 100 }};\n{source}");
    let constants = ask(&[("a.cc", &source), ("b.h", header)], None);
    let x = constants.iter().find(|constant| constant.name == "X");
    let value = x.unwrap().value.as_ref().map(ToString::to_string);
    assert_eq!(value.as_deref().unwrap_or("?"), expected, "{source}");
}

#[test]
fn a_name_that_something_nearer_may_hide_is_unknown() {
    let header =
        "struct P { enum { W = 1 }; enum E : int; void f(); typedef int T; }; struct Q : P {};
        struct V { static const int W = 1; }; namespace o { enum { W = 1 }; constexpr int K = 1; }
        enum class S { W = 1 }; struct A { enum { W = 2 }; }; typedef unsigned char T;";
    for source in [
        "struct D : P { enum { X = W }; };",
        "struct alignas(8) D final : public virtual Q { enum { X = W }; };",
        "struct D : V { struct I { enum { X = W }; }; };",
        "struct D : Unseen<sizeof(int), 1> { enum { X = W }; };",
        "struct D : P { enum { X = (T)-1 }; };",
        "void P::f() { enum { X = W }; }",
        "enum P::E : int { X = W };",
        "namespace u { using o::W; enum { X = W }; }",
        "namespace u { using o::W; } namespace u { enum { X = W }; }",
        "namespace u { namespace i { enum { W = 1 }; } using namespace i; enum { X = W }; }",
        "namespace u { inline namespace i { enum { W = 1 }; } enum { X = W }; }",
        "namespace u { constexpr int W(1); } namespace u { enum { X = W }; }",
        "namespace o { enum { X = W }; }",
        "enum { K = 5 }; namespace o { enum { X = K }; }",
        "void f() { using enum S; enum { X = (int)W }; }",
        "struct D { void f() { enum { X = W }; } enum { W = 1 }; };",
        "namespace u { struct A : P {}; enum { X = A::W }; }",
        "namespace u { using A = P; enum { X = A::W }; }",
        "namespace u { typedef P A; enum { X = A::W }; }",
        "namespace u { namespace A = o; enum { X = A::W }; }",
        "template <class A> struct D { enum { X = A::W }; };",
    ] {
        check_shadowing(header, source, "?");
    }
    for source in [
        "struct B {}; struct D : B { enum { X = W }; };",
        "struct D : Unseen { enum { Y = 100 }; enum { X = Y }; };",
        "struct D { void f(); }; void D::f() { enum { X = W }; }",
        "void P::f() {} struct P g() { enum { X = W }; }",
        "namespace u { using o::K; enum { X = W }; }",
        "namespace u { enum { X = A::W + 98 }; }",
        "namespace u { enum { X = (T)356 }; }",
    ] {
        check_shadowing(header, source, "100");
    }
}

#[test]
fn pop_macro_restores_what_was_pushed() {
    let pushed = "#define R 5\n#pragma push_macro(\"R\")\n#undef R\n#define R 6\nenum { A = R };\n";
    for (pop, expected) in [
        ("#pragma pop_macro(\"R\")", "5"),
        ("#if X\n#pragma pop_macro(\"R\")\n#endif", "?"),
        ("_Pragma(\"pop_macro(\\\"R\\\")\")", "?"),
        ("__pragma(pop_macro(\"R\"))", "?"),
    ] {
        check_c(
            &format!("{pushed}{pop}\nenum {{ B = R }};"),
            &format!("R=5 R=6 A=6 B={expected}"),
        );
    }
}

#[test]
fn a_later_header_may_redefine_a_name() {
    let source = "#define R 5\n#define S 5\nenum { E = 1, A = R };\n#include \"b.h\"\nenum { B = R, C = S, D = (E) };";
    let header = "#undef R\n#define R 6\n#ifndef S\n#define S 6\n#endif";
    check(
        &[("a.c", source), ("b.h", header)],
        "R=5 S=5 E=1 A=5 B=? C=5 D=1",
    );
    check(
        &[
            ("a.c", "enum { E = 1 };\n#include \"b.h\"\nenum { A = E };"),
            ("b.h", "#define E 2"),
        ],
        "E=1 A=2",
    );
}

#[test]
fn only_real_uses_are_reported() {
    for (code, expected) in [
        ("int f(int x) { return x & k | M; } // here", "k=1 M=2"),
        ("int f(int k) { return k; } // here", ""),
        (
            "int f(int k);\nint g(void) { return h(a * k, s.k); } // here",
            "k=1",
        ),
        ("void f(void) { int a, *k;\ng(k, p->k); // here\n}", ""),
        (
            "struct s { int k; };\nvoid f(void) { switch (x) {\ncase k: // here\n}}",
            "k=1",
        ),
        ("#define N (k + M) // here", "N=3 k=1 M=2"),
        ("#define F(k) (k + M) // here", "M=2"),
        ("#undef M\nint a = M; // here", ""),
    ] {
        check_line(
            &[("a.c", &format!("enum {{ k = 1 }};\n#define M 2\n{code}"))],
            expected,
        );
    }
}

#[test]
fn cycles_and_blow_ups_are_unknown_and_spoil_nothing_else() {
    check_c(
        "#define A B\n#define B (A + 1)\nenum { C = C };",
        "A=? B=? C=?",
    );
    let doubling: String = (0..40)
        .map(|n| format!("#define A{} (A{n} + A{n})\n", n + 1))
        .collect();
    let constants = ask(
        &[("a.c", &format!("#define A0 1\n{doubling}#define Z 1"))],
        None,
    );
    let known = [8, 40, 41].map(|index| constants[index].value.is_some());
    assert_eq!(known, [true, false, true]);
}

#[test]
fn long_chains_do_not_overflow_the_stack() {
    for link in [
        "#define A{next} A{n}\n",
        "enum { A{next} = A{n} };\n",
        "#define A{next} F(A{n})\n",
    ] {
        let chain: String = (0..500)
            .map(|n| {
                link.replace("{n}", &n.to_string())
                    .replace("{next}", &(n + 1).to_string())
            })
            .collect();
        check_line(
            &[(
                "a.c",
                &format!("#define F(x) x\n#define A0 1\n{chain}int a = A500; // here"),
            )],
            "A500=?",
        );
    }
}
