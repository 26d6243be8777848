//! The preview pane: the selected result's file, under the header of the enclosing function.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::canvas::{BOLD, Canvas, PLAIN, take_left};
use super::values::ValueColumn;
use super::{code, fillings};
use crate::engine::Preview;
use crate::engine::insight::Loop;
use crate::syntax::DefinitionKind;
use crate::tui::state::{Cursor, Focus, State, Target};

/// A function that is further out than this says little about the line.
const MAX_SCOPES_TO_FUNCTION: usize = 32;

pub fn draw(canvas: &mut Canvas, state: &State, area: Rect) {
    let preview_pane = &state.preview_pane;
    let mut pane = canvas.pane(area, state.focus == Focus::Preview);
    draw_title(canvas, state, &mut pane.title);
    if let Some(reason) = preview_pane.failure() {
        canvas.diagnostic(
            pane.body,
            &format!("cannot be read: {reason}"),
            canvas.theme.warning,
        );
    }
    let Some((preview @ Preview { document, .. }, location)) =
        preview_pane.preview().zip(preview_pane.location())
    else {
        return;
    };
    let (lines, top) = (document.lines(), preview_pane.position.top);
    let mut values = ValueColumn::of(state, &location.place);
    let pinned = pinned_line(state).filter(|_| pane.body.height > 4);
    let mut rows = pane.body.rows();
    // Values take rows of their own, but never push the cursor out of the pane.
    let mut spare =
        (top + usize::from(pane.body.height)).saturating_sub(preview_pane.position.cursor.line + 1);
    for line in top..=*lines.end() {
        let Some(row) = rows.next() else { break };
        match pinned.filter(|_| line == top) {
            Some(header) => {
                draw_line(canvas, state, row, header, &[], &mut values);
                canvas.buffer.set_style(row, Style::new().underlined());
            }
            None => {
                let mut wanted = fillings::of_line(preview, line).len();
                if line < preview_pane.position.cursor.line {
                    wanted = wanted.min(spare);
                    spare -= wanted;
                }
                let below = Vec::from_iter(rows.by_ref().take(wanted));
                draw_line(canvas, state, row, line, &below, &mut values);
            }
        }
    }
    values.draw(canvas);
    let above = top.saturating_sub(*lines.start());
    canvas.scrollbar(area, above, pane.body.height.into(), lines.count());
}

/// The width of the line numbers.
pub fn digits(state: &State) -> usize {
    let preview = state.preview_pane.preview();
    code::digits(preview.map_or(0, |preview| *preview.document.lines().end())).max(3)
}

fn draw_title(canvas: &mut Canvas, state: &State, row: &mut Rect) {
    let preview_pane = &state.preview_pane;
    if let Some(preview @ Preview { matches, .. }) =
        preview_pane.preview().filter(|_| row.width > 40)
    {
        let passed = matches.partition_point(|found| found.start <= preview_pane.offset());
        if !matches.is_empty() {
            let count = match preview.has_all_matches() {
                true => format!(" match {}/{} ", passed.max(1), matches.len()),
                false => format!(" {}+ matches ", matches.len()),
            };
            canvas.write_right(row, count, canvas.theme.faint);
        }
    }
    if let Some(location) = preview_pane.location() {
        canvas.write(row, " ", PLAIN);
        let room = usize::from(row.width).saturating_sub(2);
        canvas.write_place(row, &location.place, state.has_one_repo(), room, BOLD);
        canvas.write(row, " ", PLAIN);
    }
}

/// The header of the function, or failing that the innermost scope, that runs on from above the
/// pane. It covers the first row rather than pushing the text down.
fn pinned_line(state: &State) -> Option<usize> {
    let top = state.preview_pane.position.top;
    let open = || {
        Some(
            state
                .outline()?
                .enclosing(top + 1)
                .filter(|entry| entry.line < top),
        )
    };
    let function = open()?
        .take(MAX_SCOPES_TO_FUNCTION)
        .find(|entry| entry.kind == DefinitionKind::Function);
    let header = function.or(open()?.next())?;
    (state.preview_pane.position.cursor.line != top).then_some(header.line)
}

fn draw_line(
    canvas: &mut Canvas,
    state: &State,
    mut row: Rect,
    line: usize,
    rows_below: &[Rect],
    values: &mut ValueColumn,
) {
    let (theme, preview_pane) = (canvas.theme, &state.preview_pane);
    let (Some(excerpt), Some(preview)) = (preview_pane.excerpt(line), preview_pane.preview())
    else {
        return;
    };
    let has_cursor = line == preview_pane.position.cursor.line;
    canvas.start_row(&mut row, has_cursor);
    if row.width > 20 {
        let style = if has_cursor {
            theme.accent.bold()
        } else {
            theme.faint
        };
        canvas.write(&mut row, format!("{line:>0$} ", digits(state)), style);
        let mut rail = take_left(&mut row, 2);
        let loops = state
            .line_insight()
            .map_or(&[][..], |line_insight| &line_insight.loops);
        if let Some((sign, is_innermost)) = loop_sign(loops, line) {
            let style = if is_innermost {
                theme.accent
            } else {
                theme.faint
            };
            canvas.write(&mut rail, sign, style);
        }
    }
    // Outside the preview the cursor still says what a jump would look for, but quietly.
    let style = match state.focus {
        Focus::Preview | Focus::Outline | Focus::Insight => theme.cursor,
        _ => Style::new().underlined(),
    };
    let local = |offset: usize| offset.saturating_sub(excerpt.start);
    let word = has_cursor.then(|| preview_pane.word()).flatten();
    let anchor = match word {
        Some(word) => code::Anchor::Cursor(local(word.start)..local(word.end), style),
        None if has_cursor => code::Anchor::FirstMatch,
        None => code::Anchor::Start,
    };
    let shown = code::draw(canvas, row, &excerpt, 0, anchor);
    let byte = excerpt.start + shown.offset - preview.document.span_of(line).start;
    let target = Target::Code {
        start: Cursor { line, byte },
        column: shown.column,
    };
    canvas.target(shown.area, target);
    fillings::draw(canvas, preview, &excerpt, shown, rows_below);
    values.add(&excerpt, shown);
}

/// The gutter's sign for a line within the loops around the cursor, and whether the line is in the
/// innermost of them.
fn loop_sign(loops: &[Loop], line: usize) -> Option<(&'static str, bool)> {
    let holds_line = |around: &Loop| (around.line..=around.end_line).contains(&line);
    let nearest = loops.iter().rposition(holds_line)?;
    let goes_up = loops
        .iter()
        .any(|around| holds_line(around) && around.line < line);
    let goes_down = loops
        .iter()
        .any(|around| holds_line(around) && around.end_line > line);
    let around = &loops[nearest];
    let sign = match (goes_up, goes_down) {
        (false, false) => "○",
        (false, true) => "╭",
        (true, false) => "╰",
        _ if line == around.line || line == around.end_line => "├",
        _ if around
            .exits
            .binary_search_by_key(&line, |exit| exit.line)
            .is_ok() =>
        {
            "┤"
        }
        _ => "│",
    };
    Some((sign, nearest + 1 == loops.len()))
}
