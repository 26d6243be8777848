//! The results pane: for each result, its place and scope, then the key lines of its passage.

use indicatif::HumanCount;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::canvas::{BOLD, Canvas, PLAIN, take_left, take_right};
use super::values::ValueColumn;
use super::{absent, code, progress, scope};
use crate::engine::{AbsentFrame, Hit, MatchKind, Signal};
use crate::syntax::Excerpt;
use crate::text::counted;
use crate::tui::cells::width;
use crate::tui::layout::{Focus, ListLayout, SIGNAL_WIDTH};
use crate::tui::state::{ClickTarget, ListItem, State};

pub fn draw(canvas: &mut Canvas, state: &State, area: Rect) {
    let mut pane = canvas.pane(area, matches!(state.focus(), Focus::Query | Focus::List));
    draw_title(canvas, state, &mut pane.title);
    let results = &state.results;
    let shape = state.list_layout();
    let last_lines = results
        .visible(shape)
        .map(|(_, item)| item.location().end_line);
    let digits = code::digits(last_lines.max().unwrap_or(0)).max(4);
    let mut rows = pane.body.rows();
    for (index, item) in results.visible(shape) {
        let [above, below] = results.absent_around(index);
        draw_absent(canvas, shape, above, &mut rows);
        let height = item.hit().map_or(1, |hit| shape.height(hit) - shape.gap);
        let mut own_rows: Vec<_> = rows.by_ref().take(height).collect();
        rows.by_ref().take(shape.gap).for_each(drop);
        for row in &mut own_rows {
            canvas.target(*row, ClickTarget::Result(index));
            canvas.start_row(row, index == results.menu.selected);
            take_right(row, 1);
        }
        if let Some((header, below)) = own_rows.split_first() {
            draw_header(canvas, state, *header, index, item);
            if let Some(hit) = item.hit() {
                draw_body(canvas, state, below, hit, digits);
            }
        }
        draw_absent(canvas, shape, below, &mut rows);
    }
    if is_stale(state) {
        canvas.buffer.set_style(pane.body, Style::new().dim());
    }
}

fn draw_absent(
    canvas: &mut Canvas,
    shape: ListLayout,
    frames: &[AbsentFrame],
    rows: &mut impl Iterator<Item = Rect>,
) {
    let height = shape.absent_rows(frames.len());
    let mut own_rows: Vec<_> = rows.take(height).collect();
    own_rows.truncate(height.saturating_sub(shape.gap));
    absent::draw(canvas, frames, &own_rows);
}

/// Whether the results are those of an earlier query, and have been for long enough to mislead.
pub fn is_stale(state: &State) -> bool {
    state.search.is_slow() && state.search.is_behind()
}

/// Says whether the title may go on to count the results.
pub fn draw_progress(canvas: &mut Canvas, state: &State, row: &mut Rect) -> bool {
    if state.search.is_slow() {
        progress::draw(canvas, state, row);
    }
    if is_stale(state) {
        canvas.title(row, "Searching", BOLD);
    }
    !is_stale(state)
}

fn draw_title(canvas: &mut Canvas, state: &State, row: &mut Rect) {
    if !draw_progress(canvas, state, row) {
        return;
    }
    let noun = state.searched_noun();
    let count = match state.counts() {
        // Nearly every file has some word of a question.
        _ if state.results.is_question() => {
            state
                .results
                .read_as
                .offer()
                .description
                .replacen("read as a", "A", 1)
        }
        Some(counts) if counts.is_complete && state.servers.have_sent_all() => {
            counted(counts.files, noun)
        }
        counts => {
            let mut places: Vec<_> = state
                .results
                .hits()
                .map(|hit| &hit.location.place.absolute)
                .collect();
            places.sort_unstable();
            places.dedup();
            let so_far = counts.map_or(0, |counts| counts.files);
            format!("at least {}", counted(so_far.max(places.len()), noun))
        }
    };
    canvas.title(row, &count, BOLD);
    draw_caveats(canvas, state, row);
}

/// What is missing or approximate, and what is marked.
pub fn draw_caveats(canvas: &mut Canvas, state: &State, row: &mut Rect) {
    let theme = canvas.theme;
    if state.servers.have_failed() || state.servers.are_awaited() {
        canvas.write(row, "· partial ", theme.warning);
    }
    if state.marks.is_loading() {
        canvas.write(row, "· marking… ", theme.mark);
    } else if !state.marks.is_empty() {
        let count = HumanCount(state.marks.len() as u64);
        let caveat = if state.marks.omission.is_some() {
            ", not all"
        } else {
            ""
        };
        canvas.write(row, format!("· {count} marked{caveat} "), theme.mark);
    }
}

/// The scope gets the room that is left over, so that its late arrival moves nothing.
fn draw_header(canvas: &mut Canvas, state: &State, mut row: Rect, index: usize, item: &ListItem) {
    let theme = canvas.theme;
    let location = item.location();
    canvas.mark(&mut row, state.marks.contains(location));
    match item.hit() {
        Some(hit) => draw_badges(canvas, state, &mut row, index, hit),
        None => canvas.write(&mut row, "  ↳ ", theme.faint),
    }
    let line = format!(":{}", location.line);
    let for_scope = usize::from(row.width).saturating_sub(36).min(18);
    let room = usize::from(row.width).saturating_sub(line.len() + for_scope);
    let is_selected = index == state.results.menu.selected;
    let name_style = if is_selected {
        theme.accent.bold()
    } else {
        BOLD
    };
    canvas.write_place(
        &mut row,
        &location.place,
        state.has_one_repo(),
        room,
        name_style,
    );
    canvas.write(&mut row, line, theme.faint);
    take_left(&mut row, 2);
    if let Some(outline) = state
        .outlines
        .get(&location.place.absolute)
        .filter(|_| row.width > 5)
    {
        let condition = outline.conditions.around(location.line).next_back();
        if let Some(condition) =
            condition.filter(|_| item.hit().is_some_and(|hit| hit.defines.is_some()))
        {
            canvas.write(&mut row, &condition.text, theme.value.not_bold());
            take_left(&mut row, 2);
        }
        let scope = scope::label(outline, location.line, row.width.into());
        let mut end = take_right(&mut row, width(&scope));
        canvas.write_tail(&mut end, scope.as_bytes(), usize::MAX, theme.faint.italic());
    }
}

fn draw_badges(canvas: &mut Canvas, state: &State, row: &mut Rect, index: usize, hit: &Hit) {
    let theme = canvas.theme;
    let is_wide = row.width >= 50;
    if state.shows_signals {
        canvas.write_right(row, format!("  {:.2}", hit.score), BOLD);
    }
    if !hit.copies.is_empty() {
        let sign = if state.results.is_unfolded(index) {
            '−'
        } else {
            '+'
        };
        let noun = match hit.copies.len() {
            _ if !is_wide => "",
            1 => " copy",
            _ => " copies",
        };
        canvas.write_right(
            row,
            format!("  {sign}{}{noun}", hit.copies.len()),
            theme.accent,
        );
    }
    if hit.is_approximate() {
        let lacking = format!("  ≈ no {}", hit.missing.join(", "));
        let label = match hit.kind {
            MatchKind::Question if width(&lacking) <= usize::from(row.width) / 2 => lacking,
            MatchKind::Question => format!(" ≈ −{}", hit.missing.len()),
            _ if !is_wide => " ≈".into(),
            MatchKind::Typo | MatchKind::LoosePath => "  ≈ spelling".into(),
            _ => "  ≈ mid-word".into(),
        };
        canvas.write_right(row, label, theme.warning);
    }
}

fn draw_body(canvas: &mut Canvas, state: &State, rows: &[Rect], hit: &Hit, digits: usize) {
    let theme = canvas.theme;
    let shape = state.list_layout();
    let mut values = ValueColumn::of(state, &hit.location.place);
    let lines = key_lines(hit, shape.passage_rows);
    let whole_lines = lines.iter().filter(|line| !line.clipped_before);
    let indent = whole_lines.filter_map(|line| code::indentation(line)).min();
    let mut previous = None;
    for (excerpt, mut row) in lines.iter().zip(rows.iter().copied()) {
        let follows_a_gap = previous.is_some_and(|previous| previous + 1 < excerpt.line);
        previous = Some(excerpt.line);
        let is_best = excerpt.line == hit.location.line;
        let number = format!(" {:>digits$}", excerpt.line);
        if row.width > 20 {
            canvas.write(&mut row, number, if is_best { PLAIN } else { theme.faint });
            canvas.write(&mut row, if follows_a_gap { "┆" } else { " " }, theme.faint);
            let sign = hit.diff_sign(excerpt.line).unwrap_or(' ');
            let style = if sign == '+' {
                theme.added
            } else {
                theme.removed
            };
            canvas.write(
                &mut row,
                sign.to_string(),
                if sign == ' ' { theme.faint } else { style },
            );
        }
        let indent = indent.filter(|_| !excerpt.clipped_before).unwrap_or(0);
        values.add(
            excerpt,
            code::draw(canvas, row, excerpt, indent, code::Anchor::FirstMatch),
        );
    }
    values.draw(canvas);
    let mut rows = rows.iter().copied().skip(lines.len());
    if let Some(note) = &hit.note
        && let Some(mut row) = rows.next()
    {
        canvas.write(&mut row, format!(" {:>digits$}  ", "⇒"), theme.faint);
        canvas.write(&mut row, note, theme.value);
    }
    if let Some(per_row) = shape.signals_per_row {
        for (signals, row) in hit.signals.chunks(per_row).zip(rows) {
            draw_signals(canvas, row, signals);
        }
    }
}

fn draw_signals(canvas: &mut Canvas, mut row: Rect, signals: &[Signal]) {
    let theme = canvas.theme;
    for signal in signals {
        let mut cell = take_left(&mut row, SIGNAL_WIDTH);
        let style = if signal.points < 0.0 {
            theme.warning
        } else {
            theme.accent
        };
        canvas.write(&mut cell, format!("{:+6.2} ", signal.points), style);
        canvas.write(&mut cell, signal.name, theme.faint);
    }
}

/// The `rows` lines of a passage that say the most: those around the best one, or for a
/// definition under a long comment, the comment's opening and then the definition.
fn key_lines(hit: &Hit, rows: usize) -> Vec<&Excerpt> {
    let has_word = |line: &Excerpt| line.text.iter().any(u8::is_ascii_alphanumeric);
    let lines = &hit.lines;
    let best = lines
        .iter()
        .position(|line| line.line == hit.location.line)
        .unwrap_or(0);
    if let Some(heading) = hit.heading().filter(|_| rows > 1) {
        let start = best.min(lines.len().saturating_sub(rows - 1)).max(1);
        return [heading]
            .into_iter()
            .chain(&lines[start..])
            .take(rows)
            .collect();
    }
    if hit.defines.is_some() && rows > 2 {
        let from_best = (lines.len() - best).min((rows / 3).max(rows.saturating_sub(best)));
        let spare = best.saturating_sub(rows - from_best);
        let bare = lines[..spare].iter().take_while(|line| !has_word(line));
        let opening = lines[bare.count()..best].iter().take(rows - from_best);
        return opening.chain(&lines[best..best + from_best]).collect();
    }
    // Of an even number, the spare row goes below, unless it would hold a mere bracket.
    let spare_below = lines.get(best + rows / 2).is_some_and(has_word);
    let start = best
        .saturating_sub((rows - usize::from(spare_below)) / 2)
        .min(lines.len().saturating_sub(rows));
    lines[start..].iter().take(rows).collect()
}
