//! Reads the places that traces, diagnostics and links name.

use std::sync::OnceLock;

use percent_encoding::percent_decode_str;
use regex::{Captures, Regex};

use super::log::without_stamps;

/// Of a deeper trace, only the first frames are looked up.
const MAX_FRAMES: usize = 500;

/// No frame is this long, even with a C++ template's arguments.
const MAX_FRAME_BYTES: usize = 4 << 10;

/// A place in a program. It has a path, a function or both.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Frame {
    /// As the machine that printed it knew it, with `/` between folders.
    pub path: Option<String>,
    pub line: Option<usize>,
    /// The last line of a range.
    pub end_line: Option<usize>,
    pub column: Option<usize>,
    /// With its qualifiers.
    pub function: Option<String>,
}

struct Format {
    /// Spares most lines, and most queries, the cost of compiling the pattern.
    may_match: fn(&str) -> bool,
    /// With groups named as the fields of a [`Frame`]. `PLACE` stands for `path:line:column`.
    pattern: &'static str,
    regex: OnceLock<Option<Regex>>,
}

const PLACE: &str =
    r#"(?<path>(?:[A-Za-z]:|file:|node:)?[^ \t:()"'<>=,]+):(?<line>[0-9]+)(?::(?<column>[0-9]+))?"#;

const fn format(may_match: fn(&str) -> bool, pattern: &'static str) -> Format {
    Format {
        may_match,
        pattern,
        regex: OnceLock::new(),
    }
}

/// The first that matches a line reads it.
static FORMATS: [Format; 13] = [
    // A file on GitHub or GitLab.
    format(
        |line| line.starts_with("http") && line.contains("/bl"),
        r"^https?://[^/ ]+/(?<repo>[^ ]+?)/(?:-/)?(?:blob|blame)/[^/ ]+/(?<url>[^ ?#]+)[^ #]*(?:#L(?<line>[0-9]+)(?:C[0-9]+)?(?:-L?(?<end_line>[0-9]+))?)?[^ ]*$",
    ),
    // Python.
    format(
        |line| line.contains("File \""),
        r#"^[|+ ]*File "(?<path>[^"]+)", line (?<line>[0-9]+)(?:,? in (?<function>[^ ]+))?"#,
    ),
    // The JVM.
    format(
        |line| line.starts_with("at "),
        r"^at (?:[^ (]*/)?(?<function>(?<class>[^ (/]+)\.[^ (.]+)\((?:(?<source>[^ :)]+)(?::(?<line>[0-9]+))?|Native Method|Unknown Source)\)",
    ),
    // Node, and Rust's backtraces.
    format(
        |line| line.starts_with("at "),
        r"^at (?:async )?(?:(?<function>[^(]+) \()?(?<path>[^()]+?):(?<line>[0-9]+)(?::(?<column>[0-9]+))?\)?(?: \{)?$",
    ),
    // gdb.
    format(
        is_numbered,
        r"^#[0-9]+ +(?:0x[0-9a-f]+ in )?(?<function>.+?) \(.*\) at (?<path>.+):(?<line>[0-9]+)$",
    ),
    // The sanitizers.
    format(
        is_numbered,
        r"^#[0-9]+ +(?:0x[0-9a-f]+ +)?(?:in )?(?<function>.+?) PLACE(?: \(.*\))?$",
    ),
    // Either, without debugging information.
    format(
        is_numbered,
        r"^#[0-9]+ +(?:0x[0-9a-f]+ in )?(?<function>[^ (]+).*(?:\)|\) from [^ ]+)$",
    ),
    // A panic of Rust's, a kernel's warning, and the chain of includes before a diagnostic.
    format(
        |line| has_place(line) && (line.contains(" at ") || line.contains("from ")),
        r"(?:panicked at|BUG at|^WARNING: .* at|^In file included from|^from) PLACE(?: (?<function>[^ +]+)\+0x)?",
    ),
    // A kernel's oops, which a script may have given places.
    format(
        |line| line.contains("+0x") && line.contains("/0x"),
        r"(?:^|[ :(])(?<function>[A-Za-z_][A-Za-z0-9_]*)[.a-z0-9]*\+0x[0-9a-f]+/0x[0-9a-f]+(?: PLACE)?",
    ),
    // Maven.
    format(
        |line| line.contains(":["),
        r"^(?:\[[A-Z]+\] )?(?<path>[^ ]+\.[a-z]+):\[(?<line>[0-9]+),(?<column>[0-9]+)\]",
    ),
    // Microsoft's compilers and TypeScript's.
    format(
        |line| line.contains("): error") || line.contains("): warning"),
        r"^(?<path>[^()]+\.[A-Za-z]+)\((?<line>[0-9]+)(?:,(?<column>[0-9]+))?\): ",
    ),
    // A path from the top, in which a space does not end anything.
    format(
        |line| has_place(line) && line.contains(' ') && is_absolute(line),
        r"^(?<path>(?:[A-Za-z]:)?(?:[/\\][^ :/\\]+(?: [^ :/\\]+){0,3})+[/\\][^ :/\\]+):(?<line>[0-9]+)(?::(?<column>[0-9]+))?(?:$|[: ])",
    ),
    // A bare location, a compiler's diagnostic, a line of grep's, and a frame of Go's.
    format(
        has_place,
        r"^(?:--> |::: |[(`'])?PLACE(?:-(?<end_line>[0-9]+))?(?:$|[:)`',. \t])",
    ),
];

/// In order. A recursion's repeated frame stands once.
pub fn of(lines: &[&str]) -> Vec<Frame> {
    let (mut frames, mut above) = (Vec::new(), "");
    for line in lines.iter().filter(|line| line.len() <= MAX_FRAME_BYTES) {
        let line = without_stamps(line).trim_end();
        if let Some(mut frame) = FORMATS.iter().find_map(|format| format.read(line)) {
            frame.function = frame.function.or_else(|| function_above(above, line));
            frames.pop_if(|last: &mut Frame| {
                (&last.path, last.line) == (&frame.path, frame.line)
                    && (last.function.is_none() || last.function == frame.function)
                    && (last.column.zip(frame.column)).is_none_or(|(last, own)| last == own)
            });
            frames.push(frame);
        }
        if frames.len() == MAX_FRAMES {
            break;
        }
        above = line;
    }
    frames
}

/// The first `file.ext:line` anywhere in the text.
pub fn mentioned(text: &str) -> Option<Frame> {
    let mut chunks = text.split(|c: char| c.is_whitespace() || "\"'=,[]()".contains(c));
    chunks.find_map(|chunk| {
        let (path, rest) = chunk.split_once(':')?;
        let line = rest.split(':').next()?.parse().ok()?;
        (path.contains('.') && is_file_name(path)).then(|| Frame {
            path: Some(path.into()),
            line: Some(line),
            ..Frame::default()
        })
    })
}

impl Format {
    fn read(&self, line: &str) -> Option<Frame> {
        let compile = || Regex::new(&self.pattern.replace("PLACE", PLACE)).ok();
        let regex = (self.may_match)(line).then(|| self.regex.get_or_init(compile))?;
        let groups = regex.as_ref()?.captures(line)?;
        let number = |name| groups.name(name)?.as_str().parse().ok();
        let function = groups.name("function").map(|name| name.as_str());
        let frame = Frame {
            path: path(&groups),
            line: number("line"),
            end_line: number("end_line"),
            column: number("column"),
            function: function.map(String::from),
        };
        (function.is_some() || frame.path.as_deref().is_some_and(is_file_name)).then_some(frame)
    }
}

fn path(groups: &Captures) -> Option<String> {
    let group = |name| groups.name(name).map(|found| found.as_str());
    let decoded = |url: &str| percent_decode_str(url).decode_utf8_lossy().into_owned();
    if let Some((repo, url)) = group("repo").zip(group("url")) {
        return Some(decoded(&format!("{repo}/{url}")));
    }
    if let Some(class) = group("class") {
        let (package, class) = class.rsplit_once('.').unwrap_or(("", class));
        let own_file = format!("{}.java", class.split('$').next()?);
        let name = group("source").unwrap_or(&own_file);
        let path = format!("{}/{name}", package.replace('.', "/"));
        return Some(path.trim_start_matches('/').into());
    }
    let path = group("path")?;
    let url = path.strip_prefix("file://");
    Some(url.map_or_else(|| path.replace('\\', "/"), decoded))
}

/// Go and Rust name the function on the line before its place.
fn function_above(above: &str, line: &str) -> Option<String> {
    let name = match above.split_once(": ") {
        Some((number, name)) if line.starts_with("at ") && number.parse::<u32>().is_ok() => {
            name.split_once(" - ").map_or(name, |(_address, name)| name)
        }
        _ if !line.contains(".go:") && !line.contains(".s:") => return None,
        _ => match above.strip_prefix("created by ") {
            Some(creator) => creator.split(' ').next()?,
            None => Some(above.strip_suffix(')')?.rsplit_once('(')?.0)
                .filter(|name| !name.contains(' '))?,
        },
    };
    Some(name.into())
}

fn is_numbered(line: &str) -> bool {
    matches!(line.as_bytes(), [b'#', b'0'..=b'9', ..])
}

fn is_absolute(line: &str) -> bool {
    matches!(line.as_bytes(), [b'/', ..] | [_, b':', b'\\' | b'/', ..])
}

/// Whether a colon and a digit follow something that could name a file.
fn has_place(line: &str) -> bool {
    line.split_whitespace().any(|chunk| {
        let mut colons = chunk.match_indices(':').take(3);
        colons.any(|(at, _)| {
            chunk[at + 1..].starts_with(|c: char| c.is_ascii_digit()) && is_file_name(&chunk[..at])
        })
    })
}

/// Leaves out what is more likely an address, a time or a filter: `10.0.0.1:80`, `value:17`.
fn is_file_name(path: &str) -> bool {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    match name.rsplit_once('.') {
        Some((_, extension)) => extension.starts_with(|c: char| c.is_ascii_alphabetic()),
        None if name.len() < path.len() => name.starts_with(char::is_alphabetic),
        None => name.ends_with("file") && name.starts_with(char::is_uppercase) || name == "Kconfig",
    }
}
