use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::syntax::Context;

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let query = parse(text);
        assert_eq!(query.problems, [], "{text}");
        let read = query.expr.map(|expr| expr.to_string());
        assert_eq!(read.unwrap_or_default(), *expected, "{text}");
    }
}

fn problem(text: &str) -> (&str, String) {
    let problem = parse(text).problems.remove(0);
    (&text[problem.span], problem.message)
}

#[test]
fn operators_combine_terms() {
    check(&[
        ("loop rotate", "(loop & rotate)"),
        ("a b OR c", "((a & b) | c)"),
        ("a (b OR c)", "(a & (b | c))"),
        ("a ( b OR c )", "(a & (b | c))"),
        ("a -b NOT c", "(a & !b & !c)"),
        ("a -(b OR \"c d\")", "(a & !(b | \"c d\"))"),
        ("NOT NOT a", "a"),
        ("(f() OR /x(y)/)", "(`f()` | /x(y)/)"),
        ("((a))", "a"),
    ]);
}

#[test]
fn what_is_not_syntax_is_text() {
    check(&[
        ("std::fmt", "`std::fmt`"),
        ("path::Path", "`path::Path`"),
        ("https://a.b/c", "`https://a.b/c`"),
        ("file:///tmp", "`file:///tmp`"),
        ("file: handle", "(`file:` & handle)"),
        ("p ->next --force -1", "(p & `->next` & `--force` & `-1`)"),
        ("-Wall", "`-Wall`"),
        ("-Wall lang:make", "(`-Wall` & lang=make)"),
        ("--", "`--`"),
        ("run(", "`run(`"),
        ("f(a, b)", "(`f(a,` & `b)`)"),
        ("(*T).Run", "`(*T).Run`"),
        ("()", "`()`"),
        ("(a", "`(a`"),
        ("join(\", \")", "`join(\", \")`"),
        ("\"a\":", "`\"a\":`"),
        ("\"\"", "`\"\"`"),
        ("/* note */", "(`/*` & note & `*/`)"),
        ("a / b /", "(a & `/` & b & `/`)"),
        ("/usr/bin", "`/usr/bin`"),
        ("OR", "OR"),
        ("OR a NOT", "(OR & a & NOT)"),
    ]);
}

#[test]
fn half_typed_queries_still_run() {
    check(&[
        ("", ""),
        ("\"out of mem", "\"out of mem\""),
        ("x (a OR b", "(x & (a | b))"),
        ("a lang:", "a"),
        ("file:", "`file:`"),
    ]);
}

#[test]
fn filters_are_read() {
    check(&[
        ("lang:golang", "lang=go"),
        ("-is:test path:\"a b\"", "(!is=test & file=a b)"),
        ("repo:/^g.$/", "repo=^g.$"),
        (
            "sym:run def:Run ref:Run",
            "(defined run & defined =Run & used =Run)",
        ),
        (r#""a \"b\" \n""#, r#""a "b" \n""#),
    ]);
    let settings = parse("a in:comment in:string case:yes value:-0xE2").settings;
    assert!(settings.matches_case && !settings.allows(Context::Code));
    assert!(settings.allows(Context::Comment) && settings.allows(Context::String));
    assert_eq!(settings.lookup, Some(Lookup::Value((-226).into())));
    assert!(!parse("a -in:string").settings.allows(Context::String));
}

#[test]
fn case_holds_for_an_earlier_pattern_however_it_is_written() {
    for (case, matches_case) in [
        ("case:yes", true),
        ("case:YES", true),
        ("-case:no", true),
        ("NOT case:no", true),
        ("NOT case:yes", false),
    ] {
        let query = parse_language(&format!("file:pot {case}"));
        let Some(Expr::Filter(Filter::File(pattern))) = query.expr else {
            panic!("{case}");
        };
        assert_eq!(query.settings.matches_case, matches_case, "{case}");
        assert_eq!(pattern.matches_below(&[], b"POT"), !matches_case, "{case}");
    }
}

#[test]
fn a_path_pattern_is_a_piece_a_glob_or_a_regex() {
    let matches = |filter: &str| match parse(filter).expr {
        Some(Expr::Filter(Filter::File(pattern))) => {
            pattern.matches_below(&[b"tests/".to_vec()], b"src/net/[id].go")
        }
        other => panic!("{other:?}"),
    };
    let taking = "NET/ *.go net/*.go src/** n?t *.{c,go} [id] ^src ./src .go$ /t.\\[/ tests/src";
    for value in taking.split(' ') {
        assert!(matches(&format!("file:{value}")), "{value}");
    }
    for value in "test tests/ *.g src/*.go ^net /net/*.go".split(' ') {
        assert!(!matches(&format!("file:{value}")), "{value}");
    }
}

#[test]
fn a_problem_names_its_place_and_the_nearest_good_value() {
    let rust = "unknown lang:rsut; did you mean lang:rust?";
    assert_eq!(problem("a lang:rsut"), ("rsut", rust.into()));
    assert!(problem("in:comme").1.ends_with("in:comment?"));
    assert_eq!(
        problem("x /ab(c/"),
        ("(", "bad regex: unclosed group".into())
    );
    assert!(problem("value:x").1.contains("whole number"));
    assert_eq!(parse("a lang:rsut").expr.unwrap().to_string(), "a");
}

#[test]
fn input_past_the_limits_is_refused() {
    let nested = format!("{}a{}", "(".repeat(40), ")".repeat(40));
    assert!(problem(&nested).1.contains("nests"));
    assert!(problem(&"a ".repeat(300)).1.contains("parts"));
    assert!(problem(&"a".repeat(20_000)).1.contains("longer"));
    assert!(problem("/((a{99}){99}){999}/").1.contains("too large"));
}

#[test]
fn a_query_loosens_by_one_part_at_a_time() {
    let looser: Vec<_> = parse("a (b OR c) NOT d").loosenings().collect();
    assert_eq!(looser, ["(b OR c) NOT d", "a NOT d", "a (b OR c)"]);
    assert_eq!(parse("a").loosenings().count(), 0);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn tokens_cover_all_but_the_spaces(text in r#"([-()"/\\ aé*:]|OR |NOT |file:|in:){0,14}"#) {
        let query = parse(&text);
        let mut end = 0;
        for token in &query.tokens {
            prop_assert!(text[end..token.span.start].trim().is_empty());
            end = token.span.end;
        }
        prop_assert!(text[end..].trim().is_empty());
        prop_assert!(query.problems.iter().all(|found| text.get(found.span.clone()).is_some()));
    }

    #[test]
    fn a_filter_value_stays_text(value in r#"[-()"/\\ aé*:{]{1,8}"#) {
        let read = parse(&filter_text("file", &value)).expr.unwrap().to_string();
        prop_assert_eq!(read, format!("file={value}"));
    }
}
