//! A file's other version in the preview: its lines among those being read, or beside them.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::canvas::{Canvas, take_left, take_right};
use super::code;
use crate::engine::history::Comparison;
use crate::syntax::Excerpt;
use crate::text::{Span, counted};
use crate::tui::keymap::{Action, GitAction};
use crate::tui::state::State;
use crate::tui::theme::Theme;

/// More than any screen is wide.
const LINE_BYTES: usize = 1000;

/// How one version's changed lines look.
pub struct DiffStyle {
    pub sign: &'static str,
    pub text: Style,
    pub line: Style,
    pub word: Style,
}

impl DiffStyle {
    pub fn of(theme: &Theme, is_old: bool) -> DiffStyle {
        match is_old {
            true => DiffStyle {
                sign: "-",
                text: theme.removed,
                line: theme.removed_line,
                word: theme.removed_word,
            },
            false => DiffStyle {
                sign: "+",
                text: theme.added,
                line: theme.added_line,
                word: theme.added_word,
            },
        }
    }
}

/// Draws the other version's lines that stand above this one, and takes their rows.
pub fn draw_above(
    canvas: &mut Canvas,
    state: &State,
    rows: &mut impl Iterator<Item = Rect>,
    line: usize,
) {
    let Some(comparison) = state.comparison() else {
        return;
    };
    let lines = state.other_lines_above(line);
    let count = state.other_rows_above(line);
    for (index, mut row) in rows.take(count).enumerate() {
        if state.is_side_by_side() {
            row = take_other_half(&mut row, comparison);
        }
        if index + 1 < count || count == lines.len() {
            draw_other(canvas, state, comparison, row, lines.start + index, true);
            continue;
        }
        let key = state
            .preferences
            .keymap
            .hint(Action::Git(GitAction::Before), state.is_typing())
            .unwrap_or_default();
        take_left(&mut row, state.line_digits() + 4);
        let rest = format!(
            "… {}; {key} shows that side",
            counted(lines.len() - index, "more line")
        );
        canvas.write(
            &mut row,
            rest,
            DiffStyle::of(canvas.theme, !comparison.is_old).text,
        );
    }
}

/// Draws what stands beside a line, and takes that half off the row.
pub fn draw_beside(canvas: &mut Canvas, state: &State, row: &mut Rect, line: usize) {
    let Some(comparison) = state.comparison().filter(|_| state.is_side_by_side()) else {
        return;
    };
    let half = take_other_half(row, comparison);
    let block = comparison
        .block_from(line)
        .filter(|block| block.own.contains(&line));
    if block.is_none_or(|block| line - block.own.start < block.other.len()) {
        draw_other(
            canvas,
            state,
            comparison,
            half,
            comparison.counterpart(line),
            block.is_some(),
        );
    }
}

/// Lets the changed words stand in for an excerpt's matches.
pub fn mark_words(excerpt: &mut Excerpt, words: &[Span]) {
    let start = excerpt.start;
    let end = excerpt.start + excerpt.text.len();
    let within = words[words.partition_point(|word| word.end <= start)..]
        .iter()
        .take_while(|word| word.start < end);
    // A run of words that goes on from the line above does not take in the indentation.
    let indent = excerpt.text.len() - excerpt.text.trim_ascii_start().len();
    let local =
        within.map(|word| word.start.saturating_sub(start).max(indent)..word.end.min(end) - start);
    excerpt.matches = local.filter(|word| !word.is_empty()).collect();
}

/// The earlier version is on the left.
fn take_other_half(row: &mut Rect, comparison: &Comparison) -> Rect {
    let half = usize::from(row.width / 2);
    if comparison.is_old {
        take_right(row, half)
    } else {
        take_left(row, half)
    }
}

fn draw_other(
    canvas: &mut Canvas,
    state: &State,
    comparison: &Comparison,
    mut row: Rect,
    line: usize,
    is_changed: bool,
) {
    if !comparison.other.lines().contains(&line) {
        return;
    }
    let look = DiffStyle::of(canvas.theme, !comparison.is_old);
    let (sign, style) = if is_changed {
        (look.sign, look.text)
    } else {
        (" ", canvas.theme.faint)
    };
    if is_changed {
        canvas.buffer.set_style(row, look.line);
    }
    canvas.write(
        &mut row,
        format!(" {line:>0$}  {sign}", state.line_digits()),
        style,
    );
    let mut excerpt =
        comparison
            .other
            .excerpt(line, &[], LINE_BYTES + state.preview_pane.position.left);
    mark_words(&mut excerpt, &comparison.other_words);
    let matched = std::mem::replace(&mut canvas.matched, look.word);
    code::draw(
        canvas,
        row,
        &excerpt,
        state.preview_pane.position.left,
        code::Anchor::Start,
    );
    canvas.matched = matched;
}
