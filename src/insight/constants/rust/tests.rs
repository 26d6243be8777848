use crate::insight::constants::fixture::{check, check_line};

#[track_caller]
fn check_source(source: &str, expected: &str) {
    check(&[("a.rs", source)], expected);
}

#[test]
fn variants_count_on_unless_a_cfg_intervenes() {
    check_source(
        "#[repr(u8)]\npub enum E { A, #[doc = \"b\"] B = !0 - 9, C, #[cfg(unix)] D, F, G = Self::B as u8 / 2 }\nenum Data { H(u8), I }",
        "A:E=0 B:E=246 C:E=247 D:E=248 F:E=? G:E=123",
    );
}

#[test]
fn a_repr_that_is_not_certain_leaves_the_values_that_need_none() {
    check_source(
        "#[cfg_attr(all(), repr(u8))]\nenum Q { A = 1, B, C = !0 }",
        "A:Q=1 B:Q=2 C:Q=?",
    );
    check_source(
        "numbered! { enum Q { A, B = 4, C = !0 } }",
        "A:Q=? B:Q=4 C:Q=?",
    );
    let docs = "#[doc = \"\"]".repeat(100);
    check_source(
        &format!("#[repr(u8)] {docs} pub(crate) enum Q {{ A = !0 }}"),
        "A:Q=255",
    );
}

#[test]
fn a_name_means_what_the_compiler_takes_it_to_or_nothing() {
    for (source, expected) in [
        (
            "const A: u8 = 1; fn f() { #[cfg(a)] const A: u8 = 2; const B: u8 = A; }",
            "A:u8=1 A:u8=2 B:u8=?",
        ),
        (
            "use m::*; #[cfg(a)] const A: u8 = 2; const B: u8 = A;",
            "A:u8=2 B:u8=?",
        ),
        (
            "#[cfg(a)] const A: u8 = 2; const B: u8 = A;",
            "A:u8=2 B:u8=2",
        ),
        (
            "macro_rules! m { () => { const A: u8 = 2; } } const A: u8 = 1; fn f() { m!(); const B: u8 = A; }",
            "A:u8=1 B:u8=?",
        ),
        (
            "type T = u8; mod m { pub type T = u16; } const A: u16 = 300u32 as m::T; const B: u16 = m::T::MAX; const C: u16 = n::T::MAX;",
            "A:u16=300 B:u16=65535 C:u16=?",
        ),
        (
            "mod u8 { pub const MAX: u8 = 3; } const A: u8 = u8::MAX; const B: u8 = std::u8::MAX;",
            "MAX:u8=3 A:u8=3 B:u8=255",
        ),
    ] {
        check_source(source, expected);
    }
}

#[test]
fn arithmetic_follows_the_inferred_types() {
    for (of_type, expression, expected) in [
        ("u32", "!0 >> 4 & 0xff_00u32 | 010", "65290"),
        ("i8", "1 << 7", "-128"),
        ("i8", "-128", "-128"),
        ("u64", "(1 << 31) as u64", "18446744071562067968"),
        ("u64", "(1u8 << 7 << 1) as u64 + b'a' as u64", "97"),
        ("u128", "u128::MAX >> (u64::BITS + 60)", "15"),
        ("usize", "1 << 40", "1099511627776"),
        ("usize", "usize::MAX", "?"),
        ("u8", "255 + 1", "?"),
        ("u8", "1 << 8", "?"),
        ("u8", "f(1)", "?"),
        ("&str", "r#\"a\"b\"#", "\"a\\\"b\""),
        ("f64", "2.5e-1", "0.25"),
        ("bool", "true", "true"),
    ] {
        check_source(
            &format!("const A: {of_type} = {expression};"),
            &format!("A:{of_type}={expected}"),
        );
    }
}

#[test]
fn a_type_from_elsewhere_gives_the_values_on_which_all_integer_types_agree() {
    check_source(
        "const A: mode_t = 0o7 << 3; const B: sys::Flags = A | 0x100; const C: mode_t = !0;
        const D: mode_t = 1 << 31; const E: u64 = (A << 28) as u64; const F: u64 = A as u64;
        const G: core::ffi::c_int = 1 << 31; const H: [u8; 1] = [1];",
        "A:mode_t=56 B=312 C:mode_t=? D:mode_t=? E:u64=? F:u64=56 G:c_int=-2147483648 H=?",
    );
}

#[test]
fn names_follow_modules_blocks_and_impls() {
    check_source(
        "type N = u8; const A: N = 1; struct S;
        impl S { const A: u8 = A + 1; const B: u8 = Self::A * 2; }
        mod m { pub const C: u8 = super::A + super::S::B; const D: u8 = A; }
        mod n { use super::*; const E: u8 = m::C + A; }
        fn f<const G: u8>() { use other::A; const H: u8 = A; }",
        "A:N=1 A:u8=2 B:u8=4 C:u8=5 D:u8=? E:u8=6 H:u8=?",
    );
}

#[test]
fn twins_under_cfg_and_cycles_are_unknown_to_their_users() {
    check_source(
        "#[cfg(a)] const A: u8 = 1; #[cfg(not(a))] const A: u8 = 2; const B: u8 = A; const C: u8 = C; type T = T; const D: T = !1;",
        "A:u8=1 A:u8=2 B:u8=? C:u8=? D:T=?",
    );
}

#[test]
fn a_long_chain_of_references_does_not_overflow_the_stack() {
    let chain: String = (0..500)
        .map(|n| format!("const A{}: u8 = A{n};\n", n + 1))
        .collect();
    check_line(
        &[(
            "a.rs",
            &format!("const A0: u8 = 1;\n{chain}fn f() {{ A500 }} // here"),
        )],
        "A500:u8=?",
    );
}

#[test]
fn only_real_uses_are_reported() {
    let source = "const K: u8 = 1; const J: u8 = 2; enum E { V }\nfn f() { g(s.J, S { J: K }, E::V, other::J) } // here";
    check_line(&[("a.rs", source)], "K:u8=1 V:E=0");
}
