//! Passages as one page of plain text, each below its place.

use super::Hit;
use crate::syntax::Excerpt;
use crate::text::visible;

/// The hits in order, in at most `budget` characters. The last may lose its outer lines to fit.
pub fn page(hits: &[Hit], budget: Option<usize>) -> String {
    let mut left = budget.unwrap_or(usize::MAX);
    let mut page = String::new();
    for hit in hits {
        let gap = if page.is_empty() { "" } else { "\n" };
        let mut lines = &hit.lines[..];
        let entry = loop {
            let entry = format!("{gap}{}", entry(hit, lines));
            if entry.chars().count() <= left {
                break entry;
            }
            let distance = |excerpt: &Excerpt| excerpt.line.abs_diff(hit.location.line);
            lines = match lines {
                [first, .., last] if distance(first) > distance(last) => &lines[1..],
                [_, .., _] => &lines[..lines.len() - 1],
                _ => return page,
            };
        };
        left -= entry.chars().count();
        page += &entry;
    }
    page
}

fn entry(hit: &Hit, lines: &[Excerpt]) -> String {
    let path = visible(hit.location.place.shown.as_os_str().as_encoded_bytes());
    let mut entry = match lines {
        [first, .., last] => format!("{path}:{}-{}\n", first.line, last.line),
        _ => format!("{path}:{}\n", hit.location.line),
    };
    for excerpt in lines {
        entry += &visible(&excerpt.with_ellipses());
        entry.push('\n');
    }
    entry
}
