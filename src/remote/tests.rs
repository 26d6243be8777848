use std::fs::{self, File};
use std::time::{Duration, UNIX_EPOCH};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::condition::Side;
use super::regex::RegexWriter;
use super::{Address, BadSetting, Copies, Plan, copies, spelling};
use crate::query::{LinePattern, parse};

/// The widest of the usual queries, without what they all have.
fn widest(query: &str) -> String {
    let text = Plan::of(&parse(query)).unwrap().usual.pop().unwrap();
    let text = text.strip_prefix("case:no ( ").unwrap();
    let (text, _) = text.rsplit_once(" -file:").unwrap();
    text.into()
}

#[test]
fn queries_become_quoted_regexes() {
    for (query, expected) in [
        (
            "loopRotate",
            r#"( regex:"loopRotate" or regex:"loop_Rotate" or regex:"Rotateloop" or regex:"Rotate_loop" )"#,
        ),
        ("or", r#"regex:"or""#),
        ("branch:x", r#"regex:"branch:x""#),
        (r#""a\" or \\(""#, r#"content:"a\" or \\\\\\(""#),
        (
            r#"a OR "b" -"c""#,
            r#"( regex:"a" or ( content:"b" -content:"c" ) )"#,
        ),
        (r"/Foo\.x$/", r#"content:"foo\\.x\\r?$""#),
        ("def:Run x", r#"( sym:"\\bRun\\b" regex:"x" )"#),
        ("repo:a.b", r#"repo:"(?i)a\\.b""#),
        (
            "file:^go/os",
            r#"( file:"^go/os" or ( repo:"(?i)^go$" file:"^os" ) )"#,
        ),
        // These are left to the test of the copies.
        ("a in:comment -b is:generated", r#"regex:"a""#),
    ] {
        assert_eq!(widest(query), expected);
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        cases: 128,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_regex_errs_only_on_its_side(
        source in r"(\(\?-i\))?((a|K|é|\.|\\w|\\W|\\d|\[\^a\]|\[A-Z\]|\(a\|é\))(|\*|\+|\{2\})|\\b|\\B|\^|\$){1,4}",
        texts in prop::collection::vec("\u{feff}?[aAkKéÉ٣1 .]{0,5}", 30),
        matches_case: bool,
    ) {
        let original = LinePattern::new(&source, matches_case).unwrap();
        for side in [Side::Wide, Side::Narrow] {
            let Some(written) = RegexWriter { side, matches_case, is_for_content: true }.write(&original.hir) else {
                continue;
            };
            // That is how Go reads it.
            let mut builder = ::regex::RegexBuilder::new(&written.replace(r"\b", r"(?-u:\b)"));
            let remote = builder.case_insensitive(!matches_case).build().unwrap();
            for text in &texts {
                let is_found = original.find_at(text.trim_start_matches('\u{feff}').as_bytes(), 0).is_some();
                let is_sound = remote.is_match(text) == is_found || is_found == (side == Side::Narrow);
                prop_assert!(is_sound, "{source} as {written} on {text}");
            }
        }
    }
}

#[test]
fn one_typo_is_found_anywhere_in_a_long_word() {
    let name = "parse_header";
    for at in 0..name.len() - 1 {
        let (before, after) = name.split_at(at);
        let swapped = [before, &after[1..2], &after[..1], &after[2..]].concat();
        let others = [["x", after], ["x", &after[1..]], ["", &after[1..]]];
        for typed in others
            .map(|rest| before.to_owned() + &rest.concat())
            .iter()
            .chain([&swapped])
        {
            let regex = ::regex::Regex::new(&spelling::misspelt(typed).join("|")).unwrap();
            assert!(regex.is_match(name), "{typed}");
        }
    }
}

#[test]
fn a_token_is_for_one_host_and_port_and_never_travels_in_clear() {
    let token = |url| Address::parse(url)?.token("a.invalid=one A.invalid:8443=two [::1]:80=three");
    assert_eq!(token("https://A.invalid/zoekt/"), Ok(Some("one".into())));
    assert_eq!(token("https://a.invalid:8443"), Ok(Some("two".into())));
    assert_eq!(token("http://[::1]:80"), Ok(Some("three".into())));
    assert_eq!(token("https://b.a.invalid"), Ok(None));
    assert_eq!(
        token("http://a.invalid"),
        Err(BadSetting::TokenInClear("a.invalid".into()))
    );
    assert_eq!(token("https://a.invalid:port"), Err(BadSetting::NotUrl));
    assert_eq!(
        token("https://a.invalid/?key=1"),
        Err(BadSetting::SecretInUrl)
    );
}

#[test]
fn the_least_recently_used_copies_make_room() {
    let cache = tempfile::tempdir().unwrap();
    let mut copies = Copies::in_cache(cache.path());
    copies.capacity = 80 << 10;
    let content = [b'x'; 8 << 10];
    let path = |number| {
        copies
            .folder_of("url", "repository")
            .join(format!("{number}/file"))
    };
    for number in 0..30 {
        copies.keep(&path(number), &content).unwrap();
        let file = File::open(path(number)).unwrap();
        let time = UNIX_EPOCH + Duration::from_secs(number);
        file.set_modified(time).unwrap();
        assert!(
            copies
                .reuse(&path(0), &copies::checksum(&content))
                .is_some()
        );
    }
    assert!(path(29).exists() && !path(1).parent().unwrap().exists());
    assert!(copies.remove_all().unwrap().unwrap() <= copies.capacity);
}

#[test]
fn a_copy_may_take_the_place_of_a_folder_and_the_reverse() {
    let cache = tempfile::tempdir().unwrap();
    let copies = Copies::in_cache(cache.path());
    for path in ["a", "a/b/c", "a"] {
        let copy = copies.folder_of("url", "repository").join(path);
        copies.keep(&copy, path.as_bytes()).unwrap();
        assert_eq!(fs::read_to_string(copy).unwrap(), path);
    }
}
