use std::collections::BTreeMap;
use std::fs;

use bstr::ByteSlice;

use super::*;
use crate::syntax::{Context, Document, colours};

/// A fixture is a sample, this line, and then the sample's definitions: a line for each kind.
const DIVIDER: &str = "=== definitions\n";

fn fixture(language: Language) -> (String, String) {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/languages");
    let path = format!("{folder}/{}.txt", language.name());
    let text = fs::read_to_string(&path).unwrap_or_else(|error| panic!("{path}: {error}"));
    let (sample, expected) = text.split_once(DIVIDER).expect("a divider");
    (sample.to_owned(), expected.to_owned())
}

fn listing(language: Language, text: &str) -> String {
    let mut by_kind = BTreeMap::<_, Vec<_>>::new();
    for definition in lex(language, text.as_bytes()).definitions {
        let names = by_kind.entry(definition.kind).or_default();
        names.push(&text[definition.name]);
    }
    let kinds = by_kind.iter().rev();
    kinds
        .map(|(kind, names)| format!("{}: {}\n", kind.name(), names.join(" ")))
        .collect()
}

#[test]
fn each_language_finds_the_definitions_of_its_fixture() {
    let mut faults = String::new();
    for language in Language::all() {
        let (sample, expected) = fixture(language);
        let untidy = sample.replace('\n', " \r\n").replace("\\ \r", "\\\r");
        for text in [&sample, untidy.trim_end()] {
            let found = listing(language, text);
            if found != expected {
                faults += &format!(
                    "{}\nfound:\n{found}expected:\n{expected}\n",
                    language.name()
                );
                break;
            }
        }
    }
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn the_marker_words_of_each_fixture_stand_where_they_say() {
    for language in Language::all() {
        let (sample, _) = fixture(language);
        let markup = lex(language, sample.as_bytes());
        for (marker, context) in [
            ("in_code", Context::Code),
            ("in_comment", Context::Comment),
            ("in_string", Context::String),
        ] {
            for (at, _) in sample.match_indices(marker) {
                let line = sample[..at].lines().count();
                assert_eq!(markup.context_at(at), context, "{}:{line}", language.name());
            }
        }
    }
}

#[test]
fn any_bytes_give_spans_in_order_and_apart() {
    let mut random = fastrand::Rng::with_seed(7);
    for language in Language::all() {
        let (sample, _) = fixture(language);
        let sample = sample.as_bytes();
        for _ in 0..150 {
            let mut text = Vec::new();
            for _ in 0..random.usize(..30) {
                let piece = sample[random.usize(..sample.len())..].iter();
                text.extend(piece.take(random.usize(..40)));
                text.extend(random.bool().then(|| random.u8(..)));
            }
            let markup = lex(language, &text);
            let painted = colours(language, &text, &markup, 0..text.len());
            for spans in [
                markup
                    .regions
                    .iter()
                    .map(|region| &region.span)
                    .collect::<Vec<_>>(),
                markup
                    .definitions
                    .iter()
                    .map(|found| &found.name)
                    .collect::<Vec<_>>(),
                painted.iter().map(|(span, _)| span).collect::<Vec<_>>(),
            ] {
                let is_sound = spans
                    .iter()
                    .all(|span| !span.is_empty() && span.end <= text.len())
                    && spans.is_sorted_by(|a, b| a.end <= b.start);
                assert!(is_sound, "{}: {:?}", language.name(), text.as_bstr());
            }
        }
    }
}

/// Each of these would take minutes if some part of the line were searched again for every piece.
#[test]
fn a_huge_line_of_nonsense_costs_only_itself() {
    let pieces = [
        "(", "{", "a<", "a() ", "__a ", "int __a,", "\"\\", "func f(",
    ];
    for (language, after) in [("cpp", ";\nint last() {}"), ("go", "func last() {}")] {
        let language = Language::named(language).unwrap();
        for piece in pieces {
            let text = format!("{} \n}}\n{after}", piece.repeat(30_000));
            let last = lex(language, text.as_bytes()).definitions.pop();
            assert_eq!(last.map(|found| &text[found.name]), Some("last"), "{piece}");
        }
    }
}

#[test]
fn a_name_is_whole_around_any_of_its_words() {
    for (language, text, word, expected) in [
        ("ruby", "a.valid? && b", "valid", "valid?"),
        ("ruby", "a!=b", "a", "a"),
        ("css", ".btn-primary {}", "primary", "btn-primary"),
        (
            "tsx",
            "<a className=\"big btn-primary\">",
            "btn",
            "btn-primary",
        ),
        ("typescript", "this.#tally(user$)", "tally", "#tally"),
        ("typescript", "this.#tally(user$)", "user", "user$"),
        ("vue", "<script>high-low</script>", "low", "low"),
    ] {
        let document = Document::of_text(Language::named(language).unwrap(), text);
        let start = text.find(word).unwrap();
        assert_eq!(
            &text[document.name_around(start..start + word.len())],
            expected
        );
    }
}

#[test]
fn a_bundled_page_has_its_scripts_comments_but_not_their_definitions() {
    let html = Language::named("html").unwrap();
    let page = |blank_lines| {
        "<script>\n// note\nfunction grow() {}\n</script>".to_owned() + &"\n".repeat(blank_lines)
    };
    assert_eq!(listing(html, &page(1)), "function: grow\n");
    assert_eq!(listing(html, &page(1 << 20)), "");
    let [small, large] = [1, 1 << 20].map(|lines| lex(html, page(lines).as_bytes()).regions);
    assert_eq!((small.len(), large.len()), (1, 1));
}
