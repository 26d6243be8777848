//! Reads the places that traces, diagnostics and links name. Whether they exist is for the search
//! to say.

mod function;
mod location;

use std::fmt;
use std::sync::LazyLock;

use percent_encoding::percent_decode_str;
use regex::Regex;

use super::wrappers::{self, is_numbered};
use crate::syntax::Language;
use location::{Location, is_file_name};

/// Of a deeper trace, only the first frames are looked up.
pub const MAX_FRAMES: usize = 500;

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

#[derive(Default)]
pub struct Trace {
    /// In order. A recursion's repeated frame stands once.
    pub frames: Vec<Frame>,
    /// How many lines are there only to name a place, as opposed to mentioning one.
    pub frame_lines: usize,
}

/// What the lines above say about the next.
#[derive(Default)]
struct FrameReader<'a> {
    above: &'a str,
    /// The path that stood alone above a linter's list of problems.
    heading: Option<&'a str>,
    is_in_backtrace: bool,
}

pub fn of(lines: &[&str]) -> Trace {
    let lines = wrappers::printed(lines);
    let mut trace = Trace::default();
    let mut reader = FrameReader::default();
    for line in lines.iter().filter(|line| line.len() <= MAX_FRAME_BYTES) {
        match reader.read(line) {
            Some((frame, true)) => {
                trace.frames.pop_if(|last| frame.repeats(last));
                trace.frames.push(frame);
                trace.frame_lines += 1;
            }
            Some((frame, false)) if !trace.frames.iter().any(|known| known.is_at(&frame)) => {
                trace.frames.push(frame);
            }
            _ => {}
        }
        if trace.frames.len() == MAX_FRAMES {
            break;
        }
        reader.pass(line);
    }
    trace
}

/// The first `file.ext:line` anywhere in the text.
pub fn mentioned(text: &str) -> Option<Frame> {
    let frame = location::find(text)?.frame;
    frame.path.as_ref()?.contains('.').then_some(frame)
}

impl Frame {
    fn of_function(name: &str) -> Frame {
        Frame {
            function: Some(name.into()),
            ..Frame::default()
        }
    }

    fn is_at(&self, other: &Frame) -> bool {
        (&self.path, self.line) == (&other.path, other.line)
    }

    /// Whether it says all that the frame before it does.
    fn repeats(&self, last: &Frame) -> bool {
        let is_same_place =
            self.is_at(last) && (last.column.zip(self.column)).is_none_or(|(a, b)| a == b);
        let is_same_function = last.function == self.function;
        is_same_place && (is_same_function || last.function.is_none())
            || is_same_function && last.path.is_none()
    }
}

impl fmt::Display for Frame {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let place = self.path.as_ref().map(|path| match self.line {
            Some(line) => format!("{path}:{line}"),
            None => path.clone(),
        });
        f.write_str(
            &place
                .into_iter()
                .chain(self.function.clone())
                .collect::<Vec<_>>()
                .join(" "),
        )
    }
}

impl<'a> FrameReader<'a> {
    /// The line's frame, and whether the line is there only to name it.
    fn read(&self, line: &str) -> Option<(Frame, bool)> {
        let special = link(line).or_else(|| jvm(line)).or_else(|| test_id(line));
        match (
            special.or_else(|| self.under_heading(line)),
            location::find(line),
        ) {
            (Some(frame), _) => Some((frame, true)),
            (None, Some(location)) => self.located(line, location),
            (None, None) => Some((self.without_place(line)?, true)),
        }
    }

    fn pass(&mut self, line: &'a str) {
        let is_path =
            line.contains(['/', '\\']) || Language::of_path(line.as_bytes()) != Language::PLAIN;
        if is_path && is_file_name(line) && !line.starts_with(|c: char| c.is_ascii_digit()) {
            self.heading = Some(line);
        }
        self.is_in_backtrace |= line.ends_with("backtrace:");
        self.above = line;
    }

    fn located(&self, line: &str, location: Location) -> Option<(Frame, bool)> {
        let Location {
            mut frame,
            before,
            after,
            is_clear,
        } = location;
        let is_bare = !before.contains(char::is_alphanumeric)
            && !before.contains("//")
            && !before.contains('*');
        let has_folder = frame.path.as_ref()?.contains('/');
        let ends_line = !after
            .trim_end_matches(" [inline]")
            .contains(char::is_alphanumeric);
        let announcements = [
            "panicked at",
            "BUG at",
            "WARNING: ",
            "included from",
            "[ERROR] ",
            "[WARNING] ",
        ];
        let is_frame = match is_clear {
            false => is_bare && !after.starts_with(')') || before == "(",
            true => {
                is_bare
                    || function::after_marker(line).is_some()
                    || announcements.iter().any(|words| before.contains(words))
                    || has_folder && ends_line && !before.contains("// ")
            }
        };
        let function = match (before, function::of_backtrace(self.above)) {
            _ if !is_frame => None,
            ("at ", Some(name)) => Some(name),
            ("", _) if line.contains(".go:") || line.contains(".s:") => {
                function::named_above(self.above)
            }
            _ => function::of_oops(line)
                .or_else(|| function::named_after(after))
                .or_else(|| {
                    // Any word may stand before a place, so something must show that it is a function.
                    let is_call = function::after_marker(line).is_some()
                        || before.ends_with(['(', '@'])
                        || after.ends_with("[inline]");
                    function::named_before(before).filter(|_| is_call)
                }),
        };
        frame.function = function.map(String::from);
        (is_frame || is_clear).then_some((frame, is_frame))
    }

    /// `3:5  error  …`, below the file's path.
    fn under_heading(&self, line: &str) -> Option<Frame> {
        let path = self.heading?.replace('\\', "/");
        let (place, _problem) = line.trim_start_matches("Line ").split_once(' ')?;
        let (line, column) = place.trim_end_matches(':').split_once(':')?;
        Some(Frame {
            line: Some(line.parse().ok()?),
            column: Some(column.parse().ok()?),
            path: Some(path),
            ..Frame::default()
        })
    }

    /// A frame of a program that has no debugging information, or of the runtime itself.
    fn without_place(&self, line: &str) -> Option<Frame> {
        let in_backtrace = function::of_backtrace(line).filter(|name| {
            self.is_in_backtrace || name.contains("::") && !name.ends_with([')', ';'])
        });
        if let Some(name) = function::of_oops(line).or(in_backtrace) {
            return Some(Frame::of_function(name));
        }
        let rest = function::after_marker(line)
            .filter(|_| line.starts_with("at ") || is_numbered(line))?;
        let (call, _library) = rest
            .split_once(") from ")
            .unwrap_or((rest.strip_suffix(')').unwrap_or(""), ""));
        let (name, arguments) = call.split_once('(')?;
        let mut frame = Frame::of_function(function::named_before(name).unwrap_or("??"));
        // Node says in brackets where a built-in function is.
        if line.starts_with("at ") && name.ends_with(' ') {
            frame.path = Some(arguments.into());
        }
        Some(frame)
    }
}

/// A file on GitHub or GitLab.
fn link(line: &str) -> Option<Frame> {
    static LINK: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r"^https?://[^/ ]+/([^ ]+?)/(?:-/)?(?:blob|blame)/[^/ ]+/([^ ?#]+)[^ #]*(?:#L([0-9]+)(?:C[0-9]+)?(?:-L?([0-9]+))?)?[^ ]*$").ok()
    });
    let may_match = line.starts_with("http") && line.contains("/bl");
    let groups = may_match.then(|| LINK.as_ref()?.captures(line))??;
    let number = |group| groups.get(group)?.as_str().parse().ok();
    let path = format!("{}/{}", &groups[1], &groups[2]);
    Some(Frame {
        path: Some(percent_decode_str(&path).decode_utf8_lossy().into_owned()),
        line: number(3),
        end_line: number(4),
        ..Frame::default()
    })
}

/// `at a.b.Pot.pour(Pot.java:3)`, whose folders are those of the package.
fn jvm(line: &str) -> Option<Frame> {
    let (function, rest) = line.strip_prefix("at ")?.split_once('(')?;
    let function = function.rsplit('/').next()?;
    let source = rest.split_once(')')?.0;
    let class = function
        .rsplit_once('.')
        .filter(|_| !function.contains(' '))?
        .0;
    let (package, class) = class.rsplit_once('.').unwrap_or(("", class));
    let (name, line) = source.split_once(':').unwrap_or((source, ""));
    let name = match name {
        "Native Method" | "Unknown Source" => &format!("{}.java", class.split('$').next()?),
        name if is_file_name(name) && !name.contains(['/', ' ']) => name,
        _ => return None,
    };
    let path = format!("{}/{name}", package.replace('.', "/"));
    Some(Frame {
        path: Some(path.trim_start_matches('/').into()),
        line: line.parse().ok(),
        ..Frame::of_function(function)
    })
}

/// pytest's `tests/test_pay.py::TestPay::test_pay[1]`.
fn test_id(line: &str) -> Option<Frame> {
    let mut ids = line
        .split_whitespace()
        .take(3)
        .filter_map(|word| word.split_once("::"));
    let (path, name) = ids.find(|(path, _)| {
        !path.contains('(')
            && Language::of_path(path.as_bytes()) != Language::PLAIN
            && path.contains('.')
    })?;
    Some(Frame {
        path: Some(path.replace('\\', "/")),
        ..Frame::of_function(name.split('[').next()?)
    })
}
