//! Reads a frame's function from the words around its place.

use crate::query::paste::wrappers::is_numbered;

/// What follows the mark that opens a frame, if the line has one: `at`, `#2 0x7f in`, `❯`.
pub fn after_marker(line: &str) -> Option<&str> {
    let (first, rest) = line.split_once(' ').unwrap_or((line, ""));
    let is_marker =
        is_numbered(first) || ["at", "from", "File", "❯", "#", "-->", ":::"].contains(&first);
    let mut rest = is_marker.then_some(rest.trim_start())?;
    if rest.starts_with("0x") {
        rest = rest
            .split_once(' ')
            .map_or("", |(_, rest)| rest.trim_start());
    }
    Some(
        ["in ", "async ", "new "]
            .iter()
            .fold(rest, |rest, word| rest.strip_prefix(word).unwrap_or(rest)),
    )
}

/// The name that stands before a place, or alone, without its arguments.
pub fn named_before(before: &str) -> Option<&str> {
    let name = after_marker(before)
        .unwrap_or(before)
        .trim_end_matches([' ', '(', '@']);
    let name = [" at", " in"]
        .iter()
        .find_map(|word| name.strip_suffix(word))
        .unwrap_or(name);
    let name = [" (", " [as "]
        .iter()
        .fold(name, |name, mark| name.split(mark).next().unwrap_or(name));
    is_name(name).then_some(name)
}

/// The name that follows a place: Python's `, in pay`, Ruby's ``:in `pay'``, a warning's `pay+0x1`.
pub fn named_after(after: &str) -> Option<&str> {
    let rest = after.trim_start_matches([':', ',', ' ']);
    let name = match rest.strip_prefix("in ") {
        Some(name) => match name.strip_prefix(['`', '\'']) {
            Some(quoted) => quoted.split('\'').next()?.rsplit(" in ").next()?,
            None => name,
        },
        None => rest.split_once("+0x").filter(|_| !rest.starts_with('('))?.0,
    };
    is_name(name).then_some(name)
}

/// Go names the function on the line before its place.
pub fn named_above(above: &str) -> Option<&str> {
    match above.strip_prefix("created by ") {
        Some(creator) => creator.split(' ').next(),
        None => {
            Some(above.strip_suffix(')')?.rsplit_once('(')?.0).filter(|name| !name.contains(' '))
        }
    }
}

/// A line of Rust's backtrace: `4: 0x55d - tea::pour`.
pub fn of_backtrace(line: &str) -> Option<&str> {
    let (number, name) = line.split_once(": ")?;
    let name = name
        .split_once(" - ")
        .map_or(name, |(_address, name)| name)
        .trim();
    (number.parse::<u32>().is_ok() && is_name(name)).then_some(name)
}

/// The kernel's `pour.isra.0+0x1a/0x30`.
pub fn of_oops(line: &str) -> Option<&str> {
    let (before, after) = line.split_once("+0x")?;
    let name = before.rsplit([' ', ':', '(']).next()?.split('.').next()?;
    let is_sized = after
        .trim_start_matches(|c: char| c.is_ascii_hexdigit())
        .starts_with("/0x");
    (is_sized && is_name(name)).then_some(name)
}

/// One name, which may have spaces only within brackets.
fn is_name(text: &str) -> bool {
    let mut depth = 0;
    let is_whole = text.trim_end_matches(" const").chars().all(|c| {
        depth += i32::from("(<[{".contains(c)) - i32::from(")>]}".contains(c));
        depth > 0 || !c.is_whitespace()
    });
    is_whole
        && text.starts_with(|c: char| c.is_alphabetic() || "_<$(".contains(c))
        && !text.ends_with([':', ','])
}
