//! A file's lines as the tools print them: numbered, below their place.

use std::ops::RangeInclusive;
use std::sync::Arc;

use bstr::ByteSlice;

use super::listing::Listing;
use crate::engine::Place;
use crate::present;
use crate::syntax::Document;
use crate::text::visible;

/// Room for a heading's numbers and for the longest notice.
const NOTICE_CHARS: usize = 130;

/// One part in this many of the budget is kept for listing the definitions that do not fit.
const INDEX_SHARE: usize = 5;

/// The part of a line that stands for its definition in that list.
const INDEX_LINE_BYTES: usize = 100;

pub struct SourceLines {
    pub place: Place,
    pub document: Arc<Document>,
    pub lines: RangeInclusive<usize>,
    /// The line that says most, such as the one with a definition's name.
    pub line: usize,
    pub is_guess: bool,
}

impl SourceLines {
    /// As many of its lines as fit, and which are left.
    pub fn print(&self, budget: usize) -> String {
        let first = *self.lines.start();
        let last = *self.lines.end();
        let heading = self.heading();
        let mut listing = Listing::new(budget);
        let row = |line, text: &[u8]| format!("{line}:{}", text.to_str_lossy());
        let rows = self
            .lines
            .clone()
            .map(|line| row(line, self.document.line(line)));
        let is_cut = !std::iter::once(heading.clone())
            .chain(rows)
            .all(|row| listing.push(&row));
        let text = listing.finish(|kept| {
            let next = first + kept.saturating_sub(1);
            format!("(Cut: lines {next}-{last} are left. `read` them with start_line {next}.)")
        });
        if !is_cut || text.lines().count() > 2 {
            return text;
        }
        // Not even one line fits, so going on from it would get nowhere.
        let room = budget.saturating_sub(heading.chars().count() + NOTICE_CHARS);
        let start: String = visible(self.document.line(first))
            .chars()
            .take(room)
            .collect();
        let rest = if first < last {
            format!(" `read` on with start_line {}.", first + 1)
        } else {
            String::new()
        };
        format!(
            "{heading}\n{first}:{start}…\n(Cut within line {first}: raise the budget, or `grep` for a piece.{rest})\n"
        )
    }

    fn heading(&self) -> String {
        let guess = if self.is_guess {
            "  (a guess by name)"
        } else {
            ""
        };
        present::path_with_lines(&self.place.shown, &self.lines) + guess
    }

    fn index_row(&self) -> String {
        let text = self
            .document
            .excerpt(self.line, &[], INDEX_LINE_BYTES)
            .with_ellipses();
        format!("{}  {}", self.heading(), text.trim().to_str_lossy())
    }

    /// `None` unless all of it fits.
    fn print_whole(&self, budget: usize) -> Option<String> {
        let bytes = self.document.span_of(*self.lines.end()).end
            - self.document.span_of(*self.lines.start()).start;
        let text = (bytes <= budget * char::MAX.len_utf8()).then(|| self.print(usize::MAX))?;
        (text.chars().count() <= budget).then_some(text)
    }
}

/// The first as far as it fits, then whole ones, and a line for each of the rest. `has_more` tells
/// that there are others beyond these.
pub fn print_definitions(all: &[SourceLines], has_more: bool, budget: usize) -> String {
    const INDEX: &str = "\nNot shown; `read` their lines:\n";
    const MORE: &str = "(There are more definitions: qualify the name, or give `near`.)";
    let Some((first, others)) = all.split_first() else {
        return String::new();
    };
    let reserved = match others.is_empty() && !has_more {
        true => 0,
        false => (budget / INDEX_SHARE).max(MORE.len() + 2),
    };
    let mut text = first.print(budget - reserved);
    let left = |text: &str| budget.saturating_sub(text.chars().count());
    let mut others = others.iter().peekable();
    while let Some(whole) = others.peek().and_then(|next| {
        let is_last = all.last().is_some_and(|last| std::ptr::eq(last, *next)) && !has_more;
        next.print_whole(left(&text).checked_sub(if is_last { 1 } else { reserved + 1 })?)
    }) {
        text = format!("{text}\n{whole}");
        others.next();
    }
    let total = others.len() + usize::from(has_more);
    if total == 0 {
        return text;
    }
    let room = left(&text).saturating_sub(INDEX.len());
    let index = Listing::of_rows(others.map(SourceLines::index_row), total, room, |_| {
        MORE.into()
    });
    let has_rows = index.trim_end() != MORE;
    text + if has_rows { INDEX } else { "\n" } + &index
}
