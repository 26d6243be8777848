//! The flags, under ripgrep's names, and what each does to the settings.

use std::ffi::OsStr;

use anyhow::Result;
use termcolor::ColorChoice;

use super::settings::{Mode, PatternSource, Settings};
use super::values::{
    bytes, colour_choice, decoding, is_pcre2, number, order, path_separator, size, text, unescaped,
};
use crate::grep::{Binary, Boundary, Case, Decoding, Order, TypeChange};
use Effect::{Switch, Toggle, Value};

pub struct Flag {
    pub short: Option<char>,
    pub long: &'static str,
    /// Empty for a flag that the help leaves out.
    pub help: &'static str,
    pub effect: Effect,
}

pub enum Effect {
    Switch(fn(&mut Settings)),
    /// With the name of the flag that undoes it.
    Toggle(&'static str, fn(&mut Settings, bool)),
    /// With what the help calls the value.
    Value(&'static str, fn(&mut Settings, &OsStr) -> Result<()>),
}

pub const SECTIONS: [(&str, &[Flag]); 4] = [
    ("Matching", MATCHING),
    ("Files", FILES),
    ("Output", OUTPUT),
    ("Instead of lines", MODES),
];

#[rustfmt::skip]
const MATCHING: &[Flag] = &[
    flag('e', "regexp", "A pattern; may be repeated, and may start with a dash",
        Value("PATTERN", |s, v| text(v).map(|pattern| s.sources.push(PatternSource::Typed(pattern))))),
    flag('f', "file", "Read patterns from a file, one a line",
        Value("FILE", |s, v| { s.sources.push(PatternSource::File(v.into())); Ok(()) })),
    flag('F', "fixed-strings", "Take patterns as plain text",
        Toggle("no-fixed-strings", |s, on| s.pattern.is_literal = on)),
    flag('i', "ignore-case", "Match in any case",
        Switch(|s| s.pattern.case = Case::Insensitive)),
    flag('s', "case-sensitive", "Match case exactly (the default)",
        Switch(|s| s.pattern.case = Case::Sensitive)),
    flag('S', "smart-case", "Match in any case unless the pattern has a capital",
        Switch(|s| s.pattern.case = Case::Smart)),
    flag('w', "word-regexp", "Match whole words",
        Switch(|s| s.pattern.boundary = Some(Boundary::Word))),
    flag('x', "line-regexp", "Match whole lines",
        Switch(|s| s.pattern.boundary = Some(Boundary::Line))),
    flag('v', "invert-match", "Take the lines that don't match",
        Toggle("no-invert-match", |s, on| s.reading.is_inverted = on)),
    flag('U', "multiline", "Let a match span lines",
        Toggle("no-multiline", |s, on| {
            s.reading.is_multiline = on;
            s.reading.stops_on_nonmatch &= !on;
        })),
    long("multiline-dotall", "With -U, let . match a line end",
        Toggle("no-multiline-dotall", |s, on| s.pattern.dot_matches_newline = on)),
    long("crlf", "Take CR LF as a line end",
        Toggle("no-crlf", |s, on| {
            s.reading.is_crlf = on;
            s.reading.is_null_data &= !on;
        })),
    long("null-data", "Take a NUL, and nothing else, as a line end",
        Switch(|s| {
            s.reading.is_null_data = true;
            s.reading.is_crlf = false;
        })),
    long("no-unicode", "Match bytes, with ASCII's classes, words and cases",
        Toggle("unicode", |s, on| s.pattern.is_ascii = on)),
    long("no-pcre2-unicode", "",
        Toggle("pcre2-unicode", |s, on| s.pattern.is_ascii = on)),
    flag('E', "encoding", "Decode files from this encoding, or auto, or none",
        Value("NAME", |s, v| decoding(v).map(|decoding| s.reading.decoding = decoding))),
    long("no-encoding", "",
        Switch(|s| s.reading.decoding = Decoding::Marked)),
    flag('a', "text", "Search binary files as text",
        Toggle("no-text", |s, on| s.reading.binary = if on { Binary::AsText } else { Binary::Skipped })),
    long("binary", "Say which binary files match",
        Toggle("no-binary", |s, on| s.reading.binary = if on { Binary::Noted } else { Binary::Skipped })),
    flag('m', "max-count", "Leave each file after this many matching lines",
        Value("N", |s, v| number(v).map(|count| s.reading.max_count = Some(count)))),
    long("stop-on-nonmatch", "Leave each file at the first line that doesn't match after one that does",
        Switch(|s| {
            s.reading.stops_on_nonmatch = true;
            s.reading.is_multiline = false;
        })),
    long("regex-size-limit", "Allow a compiled pattern this size; takes K, M or G",
        Value("SIZE", |s, v| size(v).map(|bytes| s.pattern.max_compiled_bytes = Some(bytes)))),
    long("dfa-size-limit", "Allow each thread's cache of the pattern's states this size",
        Value("SIZE", |s, v| size(v).map(|bytes| s.pattern.max_cache_bytes = Some(bytes)))),
    // A later flag may take these back, so they are refused only at the end.
    flag('P', "pcre2", "",
        Toggle("no-pcre2", |s, on| s.unsupported.pcre2 = on)),
    long("engine", "",
        Value("NAME", |s, v| is_pcre2(v).map(|is_on| s.unsupported.pcre2 = is_on))),
    long("auto-hybrid-regex", "",
        Toggle("no-auto-hybrid-regex", |s, _| s.unsupported.pcre2 = false)),
    flag('z', "search-zip", "",
        Toggle("no-search-zip", |s, on| {
            s.unsupported.search_zip = on;
            s.unsupported.pre &= !on;
        })),
    long("pre", "",
        Value("COMMAND", |s, v| {
            s.unsupported.pre = !v.is_empty();
            s.unsupported.search_zip &= v.is_empty();
            Ok(())
        })),
    long("no-pre", "", Switch(|s| s.unsupported.pre = false)),
    long("pre-glob", "", Value("GLOB", |_, _| Ok(()))),
];

#[rustfmt::skip]
const FILES: &[Flag] = &[
    long("no-refresh", "Trust the index as it stands",
        Switch(|s| s.selection.trusts_index = true)),
    flag('g', "glob", "Take only paths that match, or with ! leave them out",
        Value("GLOB", |s, v| text(v).map(|glob| s.filter().globs.push(glob)))),
    long("iglob", "Like --glob, in any case",
        Value("GLOB", |s, v| text(v).map(|glob| s.filter().caseless_globs.push(glob)))),
    long("glob-case-insensitive", "Take every --glob as an --iglob",
        Toggle("no-glob-case-insensitive", |s, on| s.filter().are_all_globs_caseless = on)),
    flag('t', "type", "Take only files of this type",
        Value("TYPE", |s, v| text(v).map(|name| s.filter().type_changes.push(TypeChange::Select(name))))),
    flag('T', "type-not", "Leave out files of this type",
        Value("TYPE", |s, v| text(v).map(|name| s.filter().type_changes.push(TypeChange::Negate(name))))),
    long("type-add", "Add a glob to a type",
        Value("TYPE:GLOB", |s, v| text(v).map(|definition| s.filter().type_changes.push(TypeChange::Define(definition))))),
    long("type-clear", "Forget a type's globs",
        Value("TYPE", |s, v| text(v).map(|name| s.filter().type_changes.push(TypeChange::Clear(name))))),
    flag('.', "hidden", "Take hidden files and folders too",
        Toggle("no-hidden", |s, on| s.filter().takes_hidden = on)),
    flag('u', "unrestricted", "Once for --no-ignore, twice to add --hidden, three times to add --binary",
        Switch(Settings::lift_a_restriction)),
    long("no-ignore", "Disregard all ignore files",
        Toggle("ignore", |s, on| s.filter().disregard_all(on))),
    long("no-ignore-dot", "Disregard .ignore and .rgignore",
        Toggle("ignore-dot", |s, on| s.filter().disregarded.dot = on)),
    long("no-ignore-vcs", "Disregard git's ignore files",
        Toggle("ignore-vcs", |s, on| s.filter().disregarded.git = on)),
    long("no-ignore-exclude", "Disregard .git/info/exclude",
        Toggle("ignore-exclude", |s, on| s.filter().disregarded.git_exclude = on)),
    long("no-ignore-global", "Disregard git's global ignore file",
        Toggle("ignore-global", |s, on| s.filter().disregarded.git_global = on)),
    long("no-ignore-parent", "Disregard ignore files above the searched folder",
        Toggle("ignore-parent", |s, on| s.filter().disregarded.parents = on)),
    long("ignore-file", "Also obey this ignore file, after all others",
        Value("FILE", |s, v| { s.filter().ignore_files.push(v.into()); Ok(()) })),
    long("no-ignore-files", "Disregard every --ignore-file",
        Toggle("ignore-files", |s, on| s.filter().disregarded.named = on)),
    long("ignore-file-case-insensitive", "Match the rules of ignore files in any case",
        Toggle("no-ignore-file-case-insensitive", |s, on| s.filter().are_rules_caseless = on)),
    long("no-require-git", "Obey .gitignore outside repositories too",
        Toggle("require-git", |s, on| s.filter().obeys_git_anywhere = on)),
    flag('L', "follow", "Follow symbolic links",
        Toggle("no-follow", |s, on| s.filter().follows_links = on)),
    long("one-file-system", "Don't cross into other file systems",
        Toggle("no-one-file-system", |s, on| s.filter().stays_on_file_system = on)),
    flag('d', "max-depth", "Go at most this many levels down", MAX_DEPTH),
    long("maxdepth", "", MAX_DEPTH),
    long("max-filesize", "Leave out larger files; takes K, M or G",
        Value("SIZE", |s, v| size(v).map(|bytes| s.filter().max_bytes = Some(bytes)))),
    flag('j', "threads", "Search with this many threads",
        Value("N", |s, v| number(v).map(|count| s.selection.threads = count))),
    long("mmap", "Search each file in one piece, as ripgrep does one that it maps",
        Toggle("no-mmap", |s, on| s.reading.reads_whole = Some(on))),
    // No configuration file is ever read, and editors pass this to be sure of that.
    long("no-config", "", Switch(|_| ())),
];

const MAX_DEPTH: Effect = Value("N", |s, v| {
    number(v).map(|depth| s.filter().max_depth = Some(depth))
});

#[rustfmt::skip]
const OUTPUT: &[Flag] = &[
    flag('n', "line-number", "Show line numbers (the default on a terminal)",
        Switch(|s| s.style.line_numbers = Some(true))),
    flag('N', "no-line-number", "Hide line numbers",
        Switch(|s| s.style.line_numbers = Some(false))),
    flag('H', "with-filename", "Show paths (the default unless one file is named)",
        Switch(|s| s.style.paths = Some(true))),
    flag('I', "no-filename", "Hide paths",
        Switch(|s| s.style.paths = Some(false))),
    long("heading", "Show each path once, above its lines (the default on a terminal)",
        Toggle("no-heading", |s, on| s.style.headings = Some(on))),
    long("column", "Show the column of the first match, in bytes",
        Toggle("no-column", |s, on| s.style.columns = Some(on))),
    flag('b', "byte-offset", "Show offsets into the file",
        Toggle("no-byte-offset", |s, on| s.style.byte_offsets = on)),
    long("vimgrep", "Print a line for each match, with its path, line and column",
        Switch(|s| s.style.is_for_vim = true)),
    flag('o', "only-matching", "Print the matches without the rest of their lines",
        Switch(|s| s.style.only_matches = true)),
    flag('r', "replace", "Print this in place of each match; $1 is a group",
        Value("TEXT", |s, v| bytes(v).map(|replacement| s.style.replacement = Some(replacement)))),
    flag('A', "after-context", "Show this many lines after each match",
        Value("N", |s, v| number(v).map(|lines| s.context().after = Some(lines)))),
    flag('B', "before-context", "Show this many lines before each match",
        Value("N", |s, v| number(v).map(|lines| s.context().before = Some(lines)))),
    flag('C', "context", "Show this many lines on each side that -A or -B doesn't set",
        Value("N", |s, v| number(v).map(|lines| s.context().around = lines))),
    long("passthru", "Show every line", Switch(Settings::report_every_line)),
    long("passthrough", "", Switch(Settings::report_every_line)),
    long("context-separator", "Print this between stretches of context, instead of --",
        Value("TEXT", |s, v| unescaped(v).map(|separator| s.style.separators.context = Some(separator)))),
    long("no-context-separator", "Print nothing between stretches of context",
        Switch(|s| s.style.separators.context = None)),
    long("field-match-separator", "Print this after the fields of a matching line, instead of :",
        Value("TEXT", |s, v| unescaped(v).map(|separator| s.style.separators.match_field = separator))),
    long("field-context-separator", "Print this after the fields of a context line, instead of -",
        Value("TEXT", |s, v| unescaped(v).map(|separator| s.style.separators.context_field = separator))),
    long("path-separator", "Print this byte between the parts of a path",
        Value("BYTE", |s, v| path_separator(v).map(|separator| s.style.separators.in_path = separator))),
    flag('0', "null", "End each path with a NUL",
        Switch(|s| s.style.separators.after_path = Some(0))),
    flag('M', "max-columns", "Leave out the text of lines with more bytes than this",
        Value("N", |s, v| number(v).map(|columns| s.style.max_columns = (columns > 0).then_some(columns)))),
    long("max-columns-preview", "With -M, show the start of such lines",
        Toggle("no-max-columns-preview", |s, on| s.style.previews_long_lines = on)),
    long("trim", "Drop the indentation of each line",
        Toggle("no-trim", |s, on| s.style.trims = on)),
    long("color", "Use colour: never, auto, always or ansi",
        Value("WHEN", |s, v| colour_choice(v).map(|choice| s.style.colour = choice))),
    long("colors", "Change a colour, as in match:fg:blue",
        Value("SPEC", |s, v| { s.style.colours.push(text(v)?.parse()?); Ok(()) })),
    long("hyperlink-format", "Link locations to this address, or to file, vscode, none and so on",
        Value("FORMAT", |s, v| { s.style.links = Some(text(v)?.parse()?); Ok(()) })),
    flag('p', "pretty", "Short for --color=always --heading --line-number",
        Switch(|s| {
            s.style.colour = ColorChoice::Always;
            s.style.headings = Some(true);
            s.style.line_numbers = Some(true);
        })),
    long("sort", "Order files by path, modified, accessed, created or none",
        Value("KEY", |s, v| order(v, false).map(|key| s.selection.order = key))),
    long("sortr", "Like --sort, in reverse",
        Value("KEY", |s, v| order(v, true).map(|key| s.selection.order = key))),
    long("sort-files", "",
        Toggle("no-sort-files", |s, on| s.selection.order = on.then_some(Order::OF_WALK))),
    long("line-buffered", "Write each line as soon as it is found",
        Toggle("no-line-buffered", |s, on| s.style.is_line_buffered = on.then_some(true))),
    long("block-buffered", "Write in blocks, even to a terminal",
        Toggle("no-block-buffered", |s, on| s.style.is_line_buffered = on.then_some(false))),
    long("stats", "End with the numbers of matches, files and bytes, and the time taken",
        Toggle("no-stats", |s, on| s.shows_stats = on)),
    long("no-messages", "Don't report files that can't be read",
        Toggle("messages", |s, on| s.hides_messages = on)),
    long("no-ignore-messages", "Don't report faulty rules in ignore files",
        Toggle("ignore-messages", |s, on| s.hides_rule_messages = on)),
];

#[rustfmt::skip]
const MODES: &[Flag] = &[
    flag('c', "count", "Print each file's number of matching lines",
        Switch(|s| s.mode = Mode::CountLines)),
    long("count-matches", "Print each file's number of matches",
        Switch(|s| s.mode = Mode::CountMatches)),
    long("include-zero", "Print counts of zero too",
        Toggle("no-include-zero", |s, on| s.style.shows_zero = on)),
    flag('l', "files-with-matches", "Print the paths of files with a match",
        Switch(|s| s.mode = Mode::FilesWithMatch)),
    long("files-without-match", "Print the paths of files with no match",
        Switch(|s| s.mode = Mode::FilesWithoutMatch)),
    long("json", "Print ripgrep's JSON messages, one a line",
        Toggle("no-json", Settings::use_json)),
    flag('q', "quiet", "Print nothing, and stop at the first match",
        Switch(|s| s.is_quiet = true)),
    long("files", "Print the paths that would be searched",
        Switch(|s| s.mode = Mode::Files)),
    long("type-list", "Print the file types and their globs",
        Switch(|s| s.mode = Mode::Types)),
];

/// The rest of ripgrep's flags.
pub const REFUSED: &[&str] = &[
    "debug",
    "generate",
    "hostname-bin",
    "pcre2-version",
    "trace",
];

impl Flag {
    pub fn negation(&self) -> Option<&'static str> {
        match self.effect {
            Toggle(negation, _) => Some(negation),
            Switch(_) | Value(..) => None,
        }
    }
}

const fn flag(short: char, name: &'static str, help: &'static str, effect: Effect) -> Flag {
    Flag {
        short: Some(short),
        ..long(name, help, effect)
    }
}

const fn long(long: &'static str, help: &'static str, effect: Effect) -> Flag {
    Flag {
        short: None,
        long,
        help,
        effect,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listed<'a>(flags: impl Iterator<Item = (Option<char>, &'a str)>) -> String {
        let names = flags.map(|(short, long)| match short {
            Some(short) => format!("`-{short} --{long}`"),
            None => format!("`--{long}`"),
        });
        names.collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn the_manual_lists_these_flags() {
        let manual = include_str!("../../../docs/grep.md").replace("\n  ", " ");
        for (heading, flags) in SECTIONS {
            let shown = flags.iter().filter(|flag| !flag.help.is_empty());
            let names = listed(shown.map(|flag| (flag.short, flag.long)));
            let row = format!("| {heading} | {names} |");
            assert!(manual.contains(&row), "{row}");
        }
        let refused = format!(": {}.", listed(REFUSED.iter().map(|&long| (None, long))));
        assert!(manual.contains(&refused), "{refused}");
    }
}
