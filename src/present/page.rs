//! Passages as one page of plain text, each below its place.

use super::path::path_with_lines;
use crate::engine::{Hit, Location, Search};
use crate::syntax::Excerpt;
use crate::text::{Cancel, Cancelled, visible};

/// No passage takes more than this share of a page, so that a page holds several.
const LARGEST_SHARE: usize = 4;

/// A passage this short is never cut to leave room for others.
const SHORT_CHARS: usize = 600;

pub fn page(hits: &[Hit]) -> String {
    hits.iter().map(entry).collect::<Vec<_>>().join("\n")
}

/// The first hits: at most `limit`, and as many as make a [`page`] of at most `budget` characters.
/// Some may lose their outer lines to fit.
pub fn fitting(
    search: &mut Search,
    limit: usize,
    budget: usize,
    cancel: &Cancel,
) -> Result<Vec<Hit>, Cancelled> {
    let mut hits = Vec::new();
    let mut left = budget;
    while hits.len() < limit {
        search.advance(hits.len() + 1, cancel, &mut |_| {})?;
        let room = left.min(SHORT_CHARS.max(budget / LARGEST_SHARE));
        let next = search.hits().get(hits.len());
        let Some(hit) = next.and_then(|hit| cut_to(hit, room).or_else(|| cut_to(hit, left))) else {
            break;
        };
        left = left.saturating_sub(entry(&hit).chars().count() + 1);
        hits.push(hit);
    }
    Ok(hits)
}

/// Some lines below their place, laid out like a passage of a [`page`].
pub fn lines(location: &Location, lines: &[Excerpt]) -> String {
    let rows = lines
        .iter()
        .map(|line| visible(&line.with_ellipses()) + "\n");
    format!("{}\n{}", heading(location), rows.collect::<String>())
}

fn heading(location: &Location) -> String {
    let lines = match location.start_line < location.end_line {
        true => location.start_line..=location.end_line,
        false => location.line..=location.line,
    };
    path_with_lines(&location.place.shown, &lines)
}

/// Drops the lines furthest from the best one until the hit fits. `None` if even that one is too long.
fn cut_to(hit: &Hit, chars: usize) -> Option<Hit> {
    let mut hit = hit.clone();
    while entry(&hit).chars().count() > chars {
        let distance = |excerpt: &Excerpt| excerpt.line.abs_diff(hit.location.line);
        match &hit.lines[..] {
            [first, .., last] if distance(first) > distance(last) => {
                hit.location.start_line += usize::from(hit.heading().is_none());
                hit.lines.remove(0);
            }
            [_, .., _] => {
                hit.lines.pop();
                hit.location.end_line -= 1;
            }
            _ => return None,
        }
    }
    Some(hit)
}

fn entry(hit: &Hit) -> String {
    let mut entry = heading(&hit.location);
    entry.extend(
        hit.note
            .iter()
            .map(|note| format!("  {}", visible(note.as_bytes()))),
    );
    if !hit.missing.is_empty() {
        entry += &format!("  (its file lacks: {})", hit.missing.join(", "));
    }
    for excerpt in &hit.lines {
        entry.push('\n');
        entry.extend(hit.diff_sign(excerpt.line));
        entry += &visible(&excerpt.with_ellipses());
        if hit.heading() == Some(excerpt) {
            entry += "\n…";
        }
    }
    entry + "\n"
}
