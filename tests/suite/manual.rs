//! The help, the manual page and the completions, and the docs' agreement with them.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::sandbox::Sandbox;

fn pages() -> Vec<(PathBuf, String)> {
    let top = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(top.join("docs")).unwrap();
    let paths = docs.map(|entry| entry.unwrap().path());
    paths
        .chain(["README.md", "ARCHITECTURE.md", "CONTRIBUTING.md"].map(|name| top.join(name)))
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .map(|path| (path.clone(), fs::read_to_string(path).unwrap()))
        .collect()
}

fn captures(pattern: &str, text: &str) -> Vec<String> {
    let pattern = Regex::new(pattern).unwrap();
    let all = pattern.captures_iter(text);
    all.map(|found| found[1].to_owned()).collect()
}

/// Each command's name and help.
fn commands(sandbox: &Sandbox) -> Vec<(String, String)> {
    let help = sandbox.run(&["--help"]).text();
    let list = captures(r"(?s)Commands:\n(.*?)\n\n", &help).remove(0);
    let with_help = |name: String| {
        let help = sandbox.run(&[&name, "--help"]).text();
        (name, help)
    };
    let names = captures(r"(?m)^  (\w+)", &list);
    names.into_iter().map(with_help).collect()
}

#[test]
fn the_help_fits_a_screen_and_has_examples() {
    let help = Sandbox::new().run(&["--help"]).text();
    assert!(help.lines().count() <= 50, "{help}");
    assert!(help.lines().all(|line| line.len() <= 80), "{help}");
    assert!(help.contains("Examples:\n  forage "), "{help}");
}

#[test]
fn completions_and_the_manual_know_every_command() {
    let sandbox = Sandbox::new();
    let shells = ["bash", "zsh", "fish"].map(|shell| sandbox.run(&["completions", shell]));
    let manual = sandbox.run(&["man"]).text();
    assert!(manual.contains(".TH forage 1"), "{manual}");
    for (name, _) in commands(&sandbox) {
        assert!(shells.iter().all(|script| script.text().contains(&name)));
        assert!(manual.contains(&name), "{name}");
        assert!(sandbox.run(&["man", &name]).text().contains(".SH SYNOPSIS"));
    }
    assert_eq!(sandbox.run(&["man", "nothing"]).status, Some(2));
    assert_eq!(sandbox.run(&["completions", "nothing"]).status, Some(2));
}

#[test]
fn the_docs_show_every_command_and_only_flags_that_it_has() {
    let (sandbox, pages) = (Sandbox::new(), pages());
    for (name, help) in commands(&sandbox) {
        let usage = format!(r"forage {name}\b([^\n`#|]*)");
        let usages = pages.iter().flat_map(|(_, text)| captures(&usage, text));
        let usages: Vec<_> = usages.collect();
        assert!(!usages.is_empty(), "the docs never show `forage {name}`");
        for flag in captures(r"[ \[](--[a-z-]+)", &usages.join("\n")) {
            assert!(help.contains(&flag), "`forage {name}` has no {flag}");
        }
    }
}

#[test]
fn the_docs_name_every_flag_of_search() {
    let docs: String = pages().into_iter().map(|(_, text)| text).collect();
    let help = Sandbox::new().run(&["search", "--help"]).text();
    for flag in captures(r"(--[a-z-]+)", &help) {
        assert!(docs.contains(&flag), "{flag}");
    }
}

#[test]
fn links_in_the_docs_lead_to_files() {
    for (path, text) in pages() {
        for link in captures(r"\]\(([\w./-]+)[#)]", &text) {
            assert!(path.with_file_name(&link).exists(), "{path:?}: {link}");
        }
    }
}

#[test]
fn links_in_the_docs_lead_to_headings() {
    let anchor = |heading: String| {
        let kept = heading.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "");
        kept.to_lowercase().replace(' ', "-")
    };
    for (path, text) in pages() {
        for link in captures(r"\]\(([\w./-]*#[\w-]+)\)", &text) {
            let (page, wanted) = link.split_once('#').unwrap();
            let page = if page.is_empty() {
                path.clone()
            } else {
                path.with_file_name(page)
            };
            let headings = captures(r"(?m)^#+ (.*)", &fs::read_to_string(page).unwrap());
            assert!(
                headings
                    .into_iter()
                    .any(|heading| anchor(heading) == wanted),
                "{path:?}: {link}"
            );
        }
    }
}
