//! Definitions, uses and implementations in each language, from marked-up trees.
//!
//! In a fixture, `=== path` starts a file, and a mark stands before a name:
//!
//! | Mark | The name |
//! |---|---|
//! | `‹a›` | is the definition `a` |
//! | `‹a:b›` | is that, and one of all the implementations of `b` |
//! | `«a,b»` | leads to just these, with certainty, and is a certain use of `a` |
//! | `«?a,b»` | leads to these first, as guesses |
//! | `«~a»` | leads to this first, certain or not |
//! | `«!»` | is defined outside the roots |

pub mod calls;
mod commands;
mod dependencies;
mod modules;
mod occurrences;

use std::collections::{BTreeMap, BTreeSet};

use regex::Regex;

use crate::sandbox::Sandbox;

macro_rules! fixtures {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            let fixture = include_str!(concat!("../../fixtures/navigation/", stringify!($name), ".txt"));
            check(fixture);
            check_half_edited(fixture);
        }
    )*};
}

fixtures!(
    c, cpp, csharp, go, guesses, java, javascript, kotlin, php, python, ruby, rust, templates,
    typescript
);

#[derive(Default)]
struct Marks {
    /// The place of each label.
    definitions: BTreeMap<String, String>,
    implementations: BTreeMap<String, BTreeSet<String>>,
    /// Each place with its mark.
    uses: Vec<(String, String)>,
}

fn unpack(fixture: &str, sandbox: &Sandbox) -> Marks {
    let (mark, mut marks) = (Regex::new("([‹«])(.*?)[›»]").unwrap(), Marks::default());
    for file in fixture.split("=== ").skip(1) {
        let (path, text) = file.split_once('\n').unwrap();
        sandbox.write(path, &*mark.replace_all(text, ""));
        for (line, text) in (1..).zip(text.lines()) {
            for found in mark.captures_iter(text) {
                let before = mark.replace_all(&text[..found.get_match().start()], "");
                let place = format!("{path}:{line}:{}", before.chars().count() + 1);
                let (label, base) = found[2].split_once(':').unwrap_or((&found[2], ""));
                if &found[1] == "«" {
                    marks.uses.push((place, label.into()));
                    continue;
                } else if !base.is_empty() {
                    marks
                        .implementations
                        .entry(base.into())
                        .or_default()
                        .insert(place.clone());
                }
                marks.definitions.insert(label.into(), place);
            }
        }
    }
    marks
}

/// Each direct row's place and whether it is certain, and what was said on standard error.
fn ask(sandbox: &Sandbox, command: &str, place: &str) -> (Vec<(String, bool)>, String) {
    let run = sandbox.run(&[command, "--json", "--no-refresh", place]);
    let row = |row: &serde_json::Value| {
        let place = format!(
            "{}:{}:{}",
            row["path"].as_str().unwrap(),
            row["line"],
            row["column"]
        );
        (place, row["certain"] == true)
    };
    let all = run.json();
    assert_eq!(
        run.status,
        Some(i32::from(all.is_empty())),
        "{place}: {run:?}"
    );
    let direct = all.iter().filter(|row| row["through"].is_null());
    (direct.map(row).collect(), run.stderr)
}

fn check(fixture: &str) {
    let (sandbox, mut faults) = (Sandbox::new(), Vec::new());
    let marks = unpack(fixture, &sandbox);
    let mut uses = BTreeMap::<&String, BTreeSet<String>>::new();
    for (place, mark) in &marks.uses {
        let (rows, message) = ask(&sandbox, "definition", place);
        let labels = mark.trim_start_matches(['?', '~']).split(',');
        let wanted: Vec<_> = labels
            .filter_map(|label| marks.definitions.get(label))
            .collect();
        let found: Vec<_> = rows.iter().map(|row| &row.0).collect();
        let is_right = match &mark[..1] {
            "!" => rows.is_empty() && message.contains("outside the roots"),
            "?" => found.starts_with(&wanted) && rows.iter().all(|row| !row.1),
            "~" => found.starts_with(&wanted),
            _ => {
                uses.entry(wanted[0]).or_default().insert(place.clone());
                found == wanted && rows.iter().all(|row| row.1)
            }
        };
        if !is_right || (wanted.is_empty() && mark != "!") {
            faults.push(format!("{place} «{mark}»: {rows:?} {message}"));
        }
    }
    for (definition, wanted) in uses {
        let (rows, _) = ask(&sandbox, "uses", definition);
        let certain: BTreeSet<_> = rows
            .into_iter()
            .filter(|row| row.1)
            .map(|row| row.0)
            .collect();
        if certain != wanted {
            let wrong: Vec<_> = certain.symmetric_difference(&wanted).collect();
            faults.push(format!("uses of {definition} differ at {wrong:?}"));
        }
    }
    for (label, wanted) in &marks.implementations {
        let (rows, _) = ask(&sandbox, "implementations", &marks.definitions[label]);
        if rows
            .iter()
            .filter(|row| row.1)
            .map(|row| row.0.clone())
            .collect::<BTreeSet<_>>()
            != *wanted
        {
            faults.push(format!("implementations of {label}: {rows:?}"));
        }
    }
    assert!(
        !marks.uses.is_empty() && faults.is_empty(),
        "{}",
        faults.join("\n")
    );
}

/// With a few bytes of each file overwritten, every command still ends with an answer or without.
fn check_half_edited(fixture: &str) {
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(1));
    let marks = unpack(fixture, &sandbox);
    for path in marks
        .uses
        .iter()
        .filter_map(|used| used.0.split(':').next())
        .collect::<BTreeSet<_>>()
    {
        let mut text = std::fs::read(sandbox.tree().join(path)).unwrap();
        for byte in text.iter_mut().filter(|byte| **byte != b'\n') {
            if random.u8(..25) == 0 {
                *byte = *random.choice(b"(){}[]<>\"#.,; ").unwrap();
            }
        }
        sandbox.write(path, text);
    }
    let commands = ["definition", "uses", "callers", "implementations"];
    for ((place, _), command) in marks.uses.iter().zip(commands.iter().cycle()) {
        ask(&sandbox, command, place);
    }
}
