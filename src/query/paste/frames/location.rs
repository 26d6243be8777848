//! Finds a path with a number after it, whatever stands around and between them.

use percent_encoding::percent_decode_str;

use super::Frame;
use crate::syntax::Language;
use crate::text::is_word_char;

/// The most punctuation between a path and its line's number, as in `"},{line,3`.
const MAX_MARKS: usize = 4;

pub struct Location<'a> {
    pub frame: Frame,
    /// The rest of the line, on either side.
    pub before: &'a str,
    pub after: &'a str,
    /// Whether it can hardly be anything else, as `res.json(3)` and `example.com:80` can.
    pub is_clear: bool,
}

/// The first in the line, or the first clear one.
pub fn find(line: &str) -> Option<Location<'_>> {
    let is_name = |c: char| is_word_char(c) || "-.+".contains(c);
    let ends = line
        .char_indices()
        .filter(|&(at, c)| !is_name(c) && line[..at].ends_with(is_word_char));
    let mut all = ends.filter_map(|(end, _)| ending_at(line, end));
    let first = all.next()?;
    match first.is_clear {
        true => Some(first),
        false => all.find(|later| later.is_clear).or(Some(first)),
    }
}

fn ending_at(line: &str, end: usize) -> Option<Location<'_>> {
    let rest = without_url_query(&line[end..]);
    let (between, number, after) = number_after(rest)?;
    let start = start_of_path(&line[..end]);
    let path = normalised(&line[start..end]);
    let is_source = Language::of_path(path.as_bytes()) != Language::PLAIN;
    let has_folder = path.contains('/');
    let is_usual = between == ":" || between.contains("line");
    if !is_file_name(&path) || !(is_usual || is_source) {
        return None;
    }
    let next = |text: &'_ str, marks: &[char]| {
        leading_number(text.strip_prefix(marks)?).map(|number| number.0)
    };
    let column = next(after, &[':', ',']);
    let end_line = next(after, &['-']);
    let after = match column.or(end_line) {
        Some(_) => leading_number(&after[1..])?.1,
        None => after,
    };
    // A space parts too many things, such as a page and its status.
    if between.starts_with(' ') && !is_usual && column.is_none() {
        return None;
    }
    let is_diagnostic = after.trim_start_matches([')', ']']).starts_with(": ");
    Some(Location {
        frame: Frame {
            path: Some(path),
            line: Some(number),
            end_line,
            column,
            function: None,
        },
        before: &line[..start],
        after,
        is_clear: has_folder || is_source && (is_usual || is_diagnostic || between == ":["),
    })
}

/// What a dev server adds to a file's address: `?t=1`.
fn without_url_query(rest: &str) -> &str {
    match rest.strip_prefix('?') {
        Some(query) => query.trim_start_matches(|c: char| c != ':' && !c.is_whitespace()),
        None => rest,
    }
}

/// What parts the number from the path, the number, and what follows it.
fn number_after(rest: &str) -> Option<(&str, usize, &str)> {
    let marks = |text: &str| {
        let is_mark = |byte: &u8| b" \t:,()[]{}\"'`#=".contains(byte);
        text.bytes().take(MAX_MARKS).take_while(is_mark).count()
    };
    let mut at = marks(rest);
    for word in ["on ", "at ", "lineno", "line_number", "line", "Line", "L"] {
        if at > 0 && rest[at..].starts_with(word) {
            at += word.len();
            at += marks(&rest[at..]);
        }
    }
    let (number, after) = leading_number(&rest[at..])?;
    let goes_on = after.starts_with(is_word_char) || after.starts_with('/');
    (at > 0 && !goes_on).then_some((&rest[..at], number, after))
}

fn leading_number(text: &str) -> Option<(usize, &str)> {
    let after = text.trim_start_matches(|c: char| c.is_ascii_digit());
    Some((text[..text.len() - after.len()].parse().ok()?, after))
}

/// Brackets that pair up belong to the path, as in `app/(shop)/[id]/page.js`.
fn start_of_path(text: &str) -> usize {
    let mut depth = 0;
    let stop = text.char_indices().rev().find(|&(at, c)| {
        depth += i32::from(")]".contains(c)) - i32::from("([".contains(c));
        // Firefox and Safari put an `@` between the function and its address.
        let is_at_sign = c == '@' && !text[..at].contains('/') && text[at..].contains("://");
        depth < 0 || c.is_whitespace() || "\"'`<>=,|".contains(c) || is_at_sign
    });
    let start = stop.map_or(0, |(at, c)| at + c.len_utf8());
    start_of_spaced_path(text, start).unwrap_or(start)
}

/// A path from the top, or one in quotes, may have spaces in it.
fn start_of_spaced_path(text: &str, start: usize) -> Option<usize> {
    if !text[..start].ends_with(' ') || is_absolute(&text[start..]) || text[start..].contains(':') {
        return None;
    }
    let leads = ["(", "\"", "'", "at ", "in ", "from "];
    let after_leads = leads
        .iter()
        .filter_map(|lead| Some(text[..start].rfind(lead)? + lead.len()));
    let from = after_leads
        .chain([0])
        .filter(|&from| from < start)
        .find(|&from| is_absolute(&text[from..]) || text[..from].ends_with("File \""))?;
    let mut names = text[from..].split(['/', '\\']).skip(1);
    let is_name = |name: &str| {
        name.split(' ').count() <= 4 && !name.contains([':', '"']) && !name.contains(" (")
    };
    names.all(is_name).then_some(from)
}

fn is_absolute(path: &str) -> bool {
    matches!(
        path.as_bytes(),
        [b'/', b'!'..=b'~', ..] | [_, b':', b'\\' | b'/', ..]
    ) && !path.starts_with("//")
}

/// With `/` between folders, and without an address's scheme and host.
fn normalised(path: &str) -> String {
    match path.split_once("://") {
        Some((_, rest)) => {
            let path = &rest[rest.find('/').unwrap_or(rest.len())..];
            percent_decode_str(path).decode_utf8_lossy().into_owned()
        }
        None => path.replace('\\', "/"),
    }
}

/// Leaves out what is more likely an address, a time or a filter: `10.0.0.1:80`, `value:17`.
pub fn is_file_name(path: &str) -> bool {
    let name = path.rsplit(['/', '\\']).next().unwrap_or(path);
    match name.rsplit_once('.') {
        _ if name.contains(':') => false,
        Some((_, extension)) => {
            extension.starts_with(|c: char| c.is_ascii_alphabetic()) && !extension.contains(' ')
        }
        None if name.len() < path.len() => {
            name.starts_with(char::is_alphabetic) && !name.contains(' ')
        }
        None => name.ends_with("file") && name.starts_with(char::is_uppercase) || name == "Kconfig",
    }
}
