//! Frees pasted code from what a diff, a mail or a listing put around it.

/// Of a longer diff, only the first hunks are looked up.
const MAX_HUNKS: usize = 20;

const DIFF_HEADERS: [&str; 4] = ["diff ", "index ", "--- ", "+++ "];

/// One piece of code for each hunk. Both sides of a change stay, since the tree may hold either.
/// Also returns how many hunks are left over.
pub fn of(text: &str) -> (Vec<String>, usize) {
    let is_content = |line: &&str| !line.trim().is_empty() && !line.trim().starts_with("```");
    let mut lines: Vec<_> = text.lines().filter(is_content).collect();
    if lines.iter().all(|line| line.starts_with('>')) {
        lines = lines.iter().map(|line| &line[1..]).collect();
    }
    let numbered: Vec<_> = lines
        .iter()
        .filter_map(|line| after_line_number(line))
        .collect();
    if numbered.len() == lines.len() && numbered.is_sorted_by(|a, b| a.0 < b.0) {
        lines = numbered.into_iter().map(|(_, rest)| rest).collect();
    }
    let first_hunk = lines.iter().position(|line| line.starts_with("@@ "));
    let hunks = lines[first_hunk.unwrap_or(0)..].split(|line| line.starts_with("@@ "));
    let code = |hunk: &[&str]| {
        let is_header = |line: &&&str| DIFF_HEADERS.iter().any(|start| line.starts_with(start));
        let body = hunk
            .iter()
            .filter(|line| first_hunk.is_none() || !is_header(line));
        let unmarked = body.map(|line| line.strip_prefix(['+', '-']).unwrap_or(line));
        unmarked.collect::<Vec<_>>().join("\n")
    };
    let mut pieces = hunks.map(code).filter(|code| !code.trim().is_empty());
    (pieces.by_ref().take(MAX_HUNKS).collect(), pieces.count())
}

/// `12: code`, `12 | code` or `12 code`.
fn after_line_number(line: &str) -> Option<(usize, &str)> {
    let line = line.trim_start();
    let rest = line.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = line[..line.len() - rest.len()].parse().ok()?;
    let after_rule = rest
        .trim_start_matches(' ')
        .strip_prefix([':', '-', '|', '│']);
    let is_apart = rest.chars().next().is_none_or(char::is_whitespace);
    Some((number, after_rule.or(is_apart.then_some(rest))?))
}
