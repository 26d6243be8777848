//! Takes off what log collectors and terminals put around the lines that a program printed.

use super::stamps::{is_number, without_stamps};

/// A collector may put a program's JSON in JSON of its own.
const MAX_ESCAPINGS: usize = 2;

/// The width at which a terminal of the default size cuts a line.
const COLUMNS: usize = 80;

/// The lines as the program printed them, but for their indentation.
pub fn printed(lines: &[&str]) -> Vec<String> {
    let mut all = Vec::<String>::new();
    let mut is_cut = false;
    for line in lines.iter().flat_map(|line| unescaped(line, MAX_ESCAPINGS)) {
        let own = unwrapped(&line).trim_end();
        let line = line.trim_end();
        let is_indented = line[..line.len() - own.len()].ends_with("  ");
        match all
            .last_mut()
            .filter(|last| is_numbered(last) && !is_numbered(own))
        {
            _ if own.is_empty() => {}
            // gdb breaks a frame between its arguments, and before its place.
            Some(last) if is_indented && is_open_frame(last) => last.extend([" ", own]),
            Some(last) if is_cut && own == line => last.push_str(own),
            _ => all.push(own.into()),
        }
        is_cut = line.chars().count() == COLUMNS;
    }
    all
}

/// Whether a structured log's line has several lines in a string.
pub fn holds_lines(line: &str) -> bool {
    line.contains("\\n") && (line.contains("\":") || line.contains("=\""))
}

/// The line without its times, and without the names of its container, process or thread.
pub fn unwrapped(mut line: &str) -> &str {
    loop {
        line = without_stamps(line);
        match after_source(line) {
            Some(rest) => line = rest,
            None => return line,
        }
    }
}

fn after_source(line: &str) -> Option<&str> {
    let is_name = |name: &str| {
        name.starts_with(char::is_alphabetic)
            && name
                .chars()
                .all(|c| c.is_alphanumeric() || "-_./".contains(c))
    };
    if let Some((inside, rest)) = line.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
        // `[ T123]` is a kernel's thread, and `[pod/web/app]` kubectl's.
        let is_thread = inside
            .trim_start()
            .strip_prefix(['T', 'C'])
            .is_some_and(is_number);
        return (is_thread || inside.starts_with("pod/")).then_some(rest);
    }
    if let Some((level, rest)) = line.strip_prefix('<').and_then(|rest| rest.split_once('>')) {
        return is_number(level).then_some(rest);
    }
    let (first, rest) = line.split_once(char::is_whitespace)?;
    match first
        .strip_suffix("]:")
        .and_then(|rest| rest.split_once('['))
    {
        Some((program, _process)) => is_name(program).then_some(rest),
        None if matches!(first, "stdout" | "stderr") => {
            rest.strip_prefix(['F', 'P'])?.strip_prefix(' ')
        }
        // Compose and its kin: `web-1  | `.
        None => {
            let rest = rest.trim_start().strip_prefix('|')?;
            let is_numbered =
                first.ends_with(|c: char| c.is_ascii_digit()) && first.contains(['-', '_', '.']);
            (is_name(first) && is_numbered && !rest.starts_with(['|', '='])).then_some(rest)
        }
    }
}

/// The lines within the strings of a structured log's line, or else just the line.
fn unescaped(line: &str, escapings: usize) -> Vec<String> {
    if escapings == 0 || !holds_lines(line) {
        return vec![line.into()];
    }
    let mut text = String::new();
    let mut chars = line.chars();
    while let Some(c) = chars.next() {
        text.push(match c {
            '"' => '\n',
            '\\' => match chars.next() {
                Some('n' | 'r') => '\n',
                Some('t') => '\t',
                Some('u') => {
                    let digits: String = chars.by_ref().take(4).collect();
                    let code = u32::from_str_radix(&digits, 16).ok();
                    code.and_then(char::from_u32).unwrap_or(' ')
                }
                other => other.unwrap_or(' '),
            },
            c => c,
        });
    }
    text.lines()
        .flat_map(|line| unescaped(line, escapings - 1))
        .collect()
}

pub fn is_numbered(line: &str) -> bool {
    matches!(line.as_bytes(), [b'#', b'0'..=b'9', ..])
}

fn is_open_frame(line: &str) -> bool {
    (line.ends_with([',', ')', '(']) || line.ends_with(" at")) && !line.contains("): ")
}
