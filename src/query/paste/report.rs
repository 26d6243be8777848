//! Tells a report that a person wrote from a bare log, trace or piece of code, and finds its parts.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::Regex;

use super::{Frame, Message, frames, is_plain_word};

/// Later paths and frames are left out.
const MAX_PATHS: usize = 64;
const MAX_FRAMES: usize = 24;

/// Only so much of a text is looked at to tell what it is.
const MAX_JUDGED_LINES: usize = 400;

/// People write these of a fault, and programs seldom print them.
const PERSONAL_WORDS: [&str; 22] = [
    "i",
    "i'm",
    "i've",
    "i'd",
    "me",
    "my",
    "we",
    "we've",
    "our",
    "seems",
    "thanks",
    "would",
    "should",
    "think",
    "but",
    "however",
    "reproduce",
    "problem",
    "bug",
    "issue",
    "works",
    "behavior",
];

/// Sentences have these, and what a tool says on its way to a trace seldom does.
const JOINING_WORDS: [&str; 8] = ["the", "a", "an", "it", "this", "that", "when", "is"];

/// With a personal word, this many words of prose are a report whatever else the text holds.
const MIN_PERSONAL_PROSE: usize = 12;

/// How a program opens a complaint, a comment or a line of a diff.
static PRINTED: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        r"[\w.$:]*(?:Error|Exception|Warning)\b[!-~]*:",
        r"(?:[A-Z]+ )?(?i:error|fatal|panic|warning|warn|info|debug|note|help|hint)\b[!-~]*(?: error)?:",
        r"Traceback |Caused by|Exception in |During handling|The above exception|thread '|goroutine ",
        r"[A-Z]{3,}:|//|/\*|\* |# |--|[-+>@=\[{$]",
    ];
    Regex::new(&format!("^(?-u:{})", forms.join("|"))).expect("a pattern")
});

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineKind {
    Title,
    Prose,
    /// Code, a log or a trace.
    Quoted,
}

/// How much of a text a person wrote as prose.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Authorship {
    #[default]
    Printed,
    /// Its sentences may be a report's, or messages that have no time stamps.
    Unclear,
    Report,
}

pub fn authorship(text: &str) -> Authorship {
    let lines: Vec<_> = lines(text).take(MAX_JUDGED_LINES).collect();
    let Some(&(title, _)) = lines
        .first()
        .filter(|_| lines.len() > 1 && !text.contains("\n@@ -"))
    else {
        return Authorship::Printed;
    };
    let has_title = is_prose(title);
    let prose = lines
        .iter()
        .filter(|(_, kind)| *kind == LineKind::Prose || (*kind == LineKind::Title && has_title));
    let words: Vec<_> = prose
        .clone()
        .flat_map(|(line, _)| line.split_whitespace())
        .collect();
    let has_any_of = |list: &[&str]| {
        let mut bare = words
            .iter()
            .map(|word| word.trim_end_matches(|c: char| c.is_ascii_punctuation()));
        bare.any(|word| list.iter().any(|known| known.eq_ignore_ascii_case(word)))
    };
    let is_marked_up = text.contains("\n```") || text.contains("\n### ");
    // An exception's message stands right above its first frame.
    let heads_trace = has_frame(lines[1].0);
    let quotes_output = || {
        lines
            .iter()
            .any(|(line, _)| Message::of(line).is_logged || has_frame(line))
    };
    let may_be_report = has_title && !heads_trace;
    let is_report = (is_marked_up && !title.starts_with("```"))
        || (words.len() >= MIN_PERSONAL_PROSE && has_any_of(&PERSONAL_WORDS))
        || (may_be_report && prose.count() > 1 && has_any_of(&JOINING_WORDS) && quotes_output());
    if is_report {
        Authorship::Report
    } else if may_be_report {
        Authorship::Unclear
    } else {
        Authorship::Printed
    }
}

fn has_frame(line: &str) -> bool {
    !frames::of(&[line]).frames.is_empty()
}

/// The lines that are not blank, each with its kind.
pub fn lines(text: &str) -> impl Iterator<Item = (&str, LineKind)> {
    let mut fence: Option<&str> = None;
    let lines = text.lines().filter(|line| !line.trim().is_empty());
    lines.enumerate().map(move |(position, line)| {
        let was_fenced = fence.is_some();
        for mark in ["```", "\"\"\""] {
            if line.matches(mark).count() % 2 == 1 && fence.is_none_or(|open| open == mark) {
                fence = fence.xor(Some(mark));
            }
        }
        let kind = match position {
            0 => LineKind::Title,
            _ if !was_fenced && fence.is_none() && is_prose(line) => LineKind::Prose,
            _ => LineKind::Quoted,
        };
        (line, kind)
    })
}

fn is_prose(line: &str) -> bool {
    let chunks = line.split_whitespace().count();
    let plain = line
        .split_whitespace()
        .filter(|chunk| is_plain_word(chunk))
        .count();
    plain >= 3
        && 2 * plain >= chunks
        && !is_code(line)
        && !PRINTED.is_match(line.trim_start())
        && !Message::of(line).is_logged
}

fn is_code(line: &str) -> bool {
    line.starts_with("    ")
        || line.starts_with('\t')
        || line.trim_end().ends_with(['{', '}', ';'])
        || line.contains(" = ")
}

/// Whether it is nothing but code, which is looked for as it stands and is no question.
pub fn is_bare_code(text: &str) -> bool {
    lines(text)
        .take(MAX_JUDGED_LINES)
        .all(|(line, _)| is_code(line))
}

/// The innermost first.
pub fn frames(text: &str) -> Vec<Frame> {
    let lines: Vec<_> = text.lines().collect();
    let mut frames = frames::of(&lines).frames;
    if text.contains("most recent call last") {
        frames.reverse();
    }
    frames.into_iter().unique().take(MAX_FRAMES).collect()
}

/// What may be a file's path or a module's, as `pots/tea.py` and `pots.tea.brew` may.
pub fn paths(text: &str) -> Vec<String> {
    let is_apart = |c: char| !(c.is_alphanumeric() || "_-./\\".contains(c));
    let tokens = text
        .split(is_apart)
        .map(|token| token.trim_matches(['.', '-', '/']));
    let is_path = |token: &&str| {
        let mut names = token.rsplit(['.', '/', '\\']);
        let is_word = |name: &str| name.starts_with(|c: char| c.is_alphabetic() || c == '_');
        names.next().is_some_and(is_word)
            && names
                .next()
                .is_some_and(|name| name.len() > 1 && is_word(name))
    };
    let paths = tokens.filter(is_path).unique().take(MAX_PATHS);
    paths.map(|path| path.replace('\\', "/")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_is_told_from_what_a_program_printed() {
        let trace = "Traceback (most recent call last):\n  File \"pot.py\", line 3, in boil\nValueError: the pot is not full";
        for (text, expected) in [
            (trace.to_owned(), Authorship::Printed),
            (format!("Boiling an empty pot crashes\nIt fails like this every time:\n{trace}"), Authorship::Report),
            ("Pot.boil() hangs\n```\npot.boil()\n```".into(), Authorship::Report),
            ("BUG: tea\nI poured it twice, and the second cup came out colder than the first one.".into(), Authorship::Report),
            ("could not open the lid\nretrying in a second".into(), Authorship::Unclear),
            ("// I think that we should wait for the water to boil here, but not for long.\nwait();".into(), Authorship::Printed),
            ("the lid is stuck again\n    at open (pot.js:3:1)\n    at main (a.js:1:1)".into(), Authorship::Printed),
        ] {
            assert_eq!(authorship(&text), expected, "{text}");
        }
    }
}
