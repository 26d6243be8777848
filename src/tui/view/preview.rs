//! The preview pane: the selected result's file, under the header of the enclosing function.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::canvas::{Canvas, take_left};
use super::comparison::{self, DiffStyle};
use super::values::ValueColumn;
use super::{code, git, substitutions};
use crate::engine::Preview;
use crate::engine::insight::Loop;
use crate::syntax::DefinitionKind;
use crate::tui::layout::Focus;
use crate::tui::state::{ClickTarget, Cursor, State};

/// A function that is further out than this says little about the line.
const MAX_SCOPES_TO_FUNCTION: usize = 32;

pub fn draw(canvas: &mut Canvas, state: &State, area: Rect) {
    let preview_pane = &state.preview_pane;
    let mut pane = canvas.pane(area, state.focus() == Focus::Preview);
    draw_title(canvas, state, &mut pane.title);
    if let Some(reason) = preview_pane.failure() {
        canvas.message(
            pane.body,
            &format!("cannot be read: {reason}"),
            canvas.theme.warning,
        );
    }
    let Some((Preview { document, .. }, location)) =
        preview_pane.preview().zip(preview_pane.location())
    else {
        return;
    };
    let lines = document.lines();
    let top = preview_pane.position.top;
    let mut values = ValueColumn::of(state, &location.place);
    let pinned = pinned_line(state).filter(|_| pane.body.height > 4);
    let mut rows = pane.body.rows();
    // Values and wrapped lines take further rows, but never push the cursor out of the pane.
    let mut spare =
        (top + usize::from(pane.body.height)).saturating_sub(preview_pane.position.cursor.line + 1);
    let other_rows: usize = (top..=preview_pane.position.cursor.line)
        .map(|line| state.other_rows_above(line))
        .sum();
    spare = spare.saturating_sub(other_rows);
    for line in top..=*lines.end() {
        comparison::draw_above(canvas, state, &mut rows, line);
        let Some(mut row) = rows.next() else { break };
        comparison::draw_beside(
            canvas,
            state,
            &mut row,
            pinned.filter(|_| line == top).unwrap_or(line),
        );
        match pinned.filter(|_| line == top) {
            Some(header) => {
                draw_line(canvas, state, row, header, &mut |_| Vec::new(), &mut values);
                canvas.buffer.set_style(row, Style::new().underlined());
            }
            None => {
                let mut rows_below = |mut wanted: usize| {
                    if line < preview_pane.position.cursor.line {
                        wanted = wanted.min(spare);
                        spare -= wanted;
                    }
                    rows.by_ref().take(wanted).collect::<Vec<_>>()
                };
                draw_line(canvas, state, row, line, &mut rows_below, &mut values);
            }
        }
    }
    comparison::draw_above(canvas, state, &mut rows, lines.end() + 1);
    values.draw(canvas);
    let above = top.saturating_sub(*lines.start());
    canvas.scrollbar(area, above, pane.body.height.into(), lines.count());
}

fn draw_title(canvas: &mut Canvas, state: &State, row: &mut Rect) {
    let preview_pane = &state.preview_pane;
    if let Some(preview) = preview_pane.preview().filter(|_| row.width > 40) {
        git::draw_version(canvas, state, row);
        if state.shows_installed() {
            canvas.write_right(row, " outside · read-only ", canvas.theme.warning);
        }
        let matches = preview_pane.matches();
        let find = &preview_pane.find;
        let passed = matches.partition_point(|found| found.start <= preview_pane.offset());
        let (noun, has_all, style) = match find.matches() {
            Some(_) => ("found", find.has_all_matches(), canvas.theme.accent),
            None => ("match", preview.has_all_matches(), canvas.theme.faint),
        };
        // A question's words are everywhere, and nobody steps through them.
        let is_worth_counting = find.matches().is_some() || !state.results.is_question();
        if !matches.is_empty() && is_worth_counting {
            let count = match has_all {
                true => format!(" {noun} {}/{} ", passed.max(1), matches.len()),
                false => format!(" {}+ matches ", matches.len()),
            };
            canvas.write_right(row, count, style);
        } else if find.matches().is_some() {
            let part = if has_all { "" } else { " in this part" };
            canvas.write_right(row, format!(" not found{part} "), canvas.theme.warning);
        }
        if let left @ 1.. = preview_pane.position.left {
            canvas.write_right(
                row,
                format!(" from column {} ", left + 1),
                canvas.theme.faint,
            );
        }
    }
    if let Some(location) = preview_pane.location() {
        canvas.title_place(row, &location.place, state.has_one_repo());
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
    let is_changed = state
        .comparison()
        .and_then(|comparison| comparison.block_from(top))
        .is_some_and(|block| top <= block.own.end);
    (state.preview_pane.position.cursor.line != top && !is_changed).then_some(header.line)
}

fn draw_line(
    canvas: &mut Canvas,
    state: &State,
    mut row: Rect,
    line: usize,
    rows_below: &mut dyn FnMut(usize) -> Vec<Rect>,
    values: &mut ValueColumn,
) {
    let theme = canvas.theme;
    let preview_pane = &state.preview_pane;
    let (Some(mut excerpt), Some(preview)) = (state.excerpt(line), preview_pane.preview()) else {
        return;
    };
    let has_cursor = line == preview_pane.position.cursor.line && !state.is_start();
    let notes: Vec<_> = preview_pane
        .location()
        .into_iter()
        .flat_map(|location| state.notes_on(&location.place, line))
        .collect();
    let changed = state.comparison().filter(|comparison| {
        comparison
            .block_from(line)
            .is_some_and(|block| block.own.contains(&line))
    });
    let look = changed.map(|comparison| DiffStyle::of(theme, comparison.is_old));
    let matched = canvas.matched;
    if let Some((comparison, look)) = changed.zip(look.as_ref()) {
        canvas.buffer.set_style(row, look.line);
        if preview_pane.find.matches().is_none() {
            comparison::mark_words(&mut excerpt, &comparison.own_words);
            canvas.matched = look.word;
        }
    }
    canvas.start_row(&mut row, has_cursor);
    git::draw_blame(canvas, state, &mut row, line);
    if row.width > 20 {
        let style = if has_cursor {
            theme.accent.bold()
        } else {
            theme.faint
        };
        let number = preview.numbers.get(line - 1).copied().unwrap_or(Some(line));
        let number = number.map(|number| number.to_string()).unwrap_or_default();
        canvas.write(
            &mut row,
            format!("{number:>0$}", state.line_digits()),
            style,
        );
        canvas.write(
            &mut row,
            if notes.is_empty() { " " } else { "◆" },
            theme.mark,
        );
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
            canvas.write(&mut take_left(&mut rail, 1), sign, style);
        } else {
            take_left(&mut rail, 1);
        }
        match look {
            Some(look) => canvas.write(&mut rail, look.sign, look.text),
            None if state.comparison().is_none() => git::draw_change(canvas, state, rail, line),
            None => {}
        }
    }
    // Outside the preview the cursor still says what a jump would look for, but quietly.
    let style = match state.focus() {
        Focus::Preview | Focus::Side | Focus::Insight => theme.cursor,
        _ => Style::new().underlined(),
    };
    let landmark = preview_pane
        .landmark
        .filter(|at| *at == preview_pane.offset() && state.is_reading());
    let word = has_cursor
        .then(|| {
            landmark
                .map(|at| at..at + 1)
                .or_else(|| preview_pane.word())
        })
        .flatten();
    let mut pieces = state.rows_of(&excerpt, row.width.into());
    let below = rows_below(pieces.len() - 1);
    // Of a line that is taller than its room, the rows up to the cursor are shown.
    let cursor = word
        .as_ref()
        .map_or(0, |word| word.start.saturating_sub(excerpt.start));
    let last = pieces
        .partition_point(|piece| piece.end <= cursor)
        .min(pieces.len() - 1);
    pieces.drain(..last.saturating_sub(below.len()));
    pieces.truncate(1 + below.len());
    let rows = [row]
        .into_iter()
        .chain(below.iter().map(|line| Rect { y: line.y, ..row }));
    for (index, (piece, row)) in pieces.iter().zip(rows).enumerate() {
        let is_first = index == 0;
        let is_last = index + 1 == pieces.len();
        let mut part = code::part_of(&excerpt, piece);
        part.clipped_before &= is_first;
        part.clipped_after &= is_last;
        let local = |offset: usize| offset.saturating_sub(part.start).min(part.text.len());
        let anchor = match word.as_ref().map(|word| local(word.start)..local(word.end)) {
            Some(word) if !word.is_empty() => code::Anchor::Cursor(word, style),
            _ if has_cursor => code::Anchor::FirstMatch,
            _ => code::Anchor::Start,
        };
        let left = if part.clipped_before {
            0
        } else {
            preview_pane.position.left
        };
        let shown = code::draw(canvas, row, &part, left, anchor);
        git::colour_diff(canvas, state, row, preview.document.line(line));
        let byte = part.start + shown.offset - preview.document.span_of(line).start;
        let target = ClickTarget::Code {
            start: Cursor { line, byte },
            column: shown.column,
        };
        canvas.target(shown.area, target);
        if is_last {
            let below = rows_below(substitutions::of_line(preview, line).len());
            substitutions::draw(canvas, preview, &part, shown, &below);
            values.add(&excerpt, shown);
            for (note, below) in notes.iter().zip(rows_below(notes.len())) {
                canvas.write(
                    &mut Rect { y: below.y, ..row },
                    format!("╰ {}", note.text),
                    theme.mark.not_bold(),
                );
            }
        }
    }
    canvas.matched = matched;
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
