//! The list, where each item is one row: lines, sites, files, folders and callers.

use indicatif::HumanCount;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::canvas::{BOLD, Canvas, PLAIN, take_left, take_right};
use super::{code, results, rows};
use crate::engine::navigation::Kinship;
use crate::text::counted;
use crate::tui::layout::Focus;
use crate::tui::listing::{Listing, Relation};
use crate::tui::state::{Answered, ClickTarget, Divider, MatchCount, State, Total};

pub fn draw(canvas: &mut Canvas, state: &State, area: Rect) {
    let results = &state.results;
    let shape = state.list_layout();
    let is_start = state.is_start();
    let has_focus = matches!(state.focus(), Focus::Query | Focus::List) && !is_start;
    let mut pane = canvas.pane(area, has_focus);
    if !pane.title.is_empty() {
        let y = area.bottom() - 1;
        draw_footer(canvas, state, Rect { y, ..pane.title });
    }
    draw_title(canvas, state, &mut pane.title);
    let top = if is_start { 0 } else { results.menu.top };
    let shown = || {
        results
            .items
            .iter()
            .enumerate()
            .skip(top)
            .take(pane.body.height.into())
    };
    let last_line = shown().map(|(_, item)| item.location().line).max();
    let digits = code::digits(last_line.unwrap_or(0)).max(4);
    let mut body = pane.body.rows();
    for (index, item) in shown() {
        if let Some(divider) = results.divider(index)
            && let Some(row) = body.next()
        {
            draw_divider(canvas, results.listing, divider, row);
        }
        let starts_file = index == top || results.starts_file(index);
        let has_headings = results.has_headings(shape);
        if starts_file
            && has_headings
            && let Some(mut row) = body.next()
        {
            take_left(&mut row, 2);
            let room = usize::from(row.width).saturating_sub(1);
            canvas.write_place(&mut row, item.place(), state.has_one_repo(), room, BOLD);
            if let Some(hunk) = item.hit().and_then(|hit| hit.hunk.as_ref()) {
                take_left(&mut row, 2);
                canvas.write(&mut row, hunk.commit.summary(), canvas.theme.value);
            }
        }
        let Some(mut row) = body.next() else { break };
        canvas.target(row, ClickTarget::Result(index));
        let is_selected = index == results.menu.selected && !is_start;
        canvas.start_row(&mut row, is_selected);
        take_right(&mut row, 1);
        canvas.mark(&mut row, state.marks.contains(item.location()));
        let context = rows::RowContext {
            state,
            is_selected,
            digits,
            names_file: (!has_headings).then_some(starts_file),
        };
        rows::draw(canvas, &context, row, item);
    }
    canvas.scrollbar(area, top, pane.body.height.into(), results.items.len());
    if results::is_stale(state) {
        canvas.buffer.set_style(pane.body, Style::new().dim());
    }
}

fn draw_divider(canvas: &mut Canvas, listing: Listing, divider: Divider, mut row: Rect) {
    let theme = canvas.theme;
    let (text, style) = match (divider, listing) {
        (Divider::Tests, _) => (" tests ", theme.faint),
        (Divider::Kin(Kinship::Base), _) => (" it implements ", theme.accent),
        (Divider::Kin(Kinship::Fellow), _) => (" also implemented by ", theme.accent),
        (Divider::Guesses, Listing::Sites(Relation::Uses)) => (
            " ? undecided: the same name, but perhaps something else ",
            theme.warning,
        ),
        (Divider::Guesses, _) => (" ? guesses, by name ", theme.warning),
    };
    take_left(&mut row, 1);
    canvas.write(&mut row, text, style);
    let rule = "┄".repeat(usize::from(row.width).saturating_sub(1));
    canvas.write(&mut row, rule, theme.faint);
}

/// What the answer lacks, or the path that a row has no room for while no preview names it.
fn draw_footer(canvas: &mut Canvas, state: &State, mut row: Rect) {
    let results = &state.results;
    if let Some(note) = results
        .answer
        .as_ref()
        .map(|answer| answer.notes.join("; "))
        .filter(|notes| !notes.is_empty())
    {
        canvas.title(&mut row, &note, canvas.theme.warning);
    } else if let Some(item) = results.selected_item()
        && state.layout().detail.is_empty()
    {
        canvas.title_place(&mut row, item.place(), state.has_one_repo());
    }
}

fn draw_title(canvas: &mut Canvas, state: &State, row: &mut Rect) {
    let theme = canvas.theme;
    let results = &state.results;
    if !results::draw_progress(canvas, state, row) {
        return;
    }
    match (&results.answer, results.total) {
        (Some(answer), _) => draw_answer(canvas, state, row, answer),
        (
            _,
            Some(Total {
                matches,
                files,
                is_exact,
            }),
        ) if results.listing == Listing::Lines => {
            let matches = MatchCount { matches, is_exact };
            canvas.title(
                row,
                &format!("{matches} in {}", counted(files, state.searched_noun())),
                BOLD,
            );
        }
        (_, Some(total)) if results.listing.is_folders() => {
            canvas.title(row, "Folders", BOLD);
            if !state.prompt.is_empty() {
                canvas.write(
                    row,
                    format!("· matches in {} ", counted(total.files, "file")),
                    theme.faint,
                );
            }
        }
        (_, total) => canvas.title(
            row,
            &counted(total.map_or(0, |total| total.files), state.searched_noun()),
            BOLD,
        ),
    }
    results::draw_caveats(canvas, state, row);
}

fn draw_answer(canvas: &mut Canvas, state: &State, row: &mut Rect, answer: &Answered) {
    let theme = canvas.theme;
    let relation = answer.question.relation;
    if let Some((_, from)) = &answer.question.from {
        return canvas.title(
            row,
            &format!("Paths up from {} to {from}", answer.name),
            BOLD,
        );
    }
    canvas.title(
        row,
        &format!("{} of {}", relation.heading(), answer.name),
        BOLD,
    );
    for (group, is_wanted) in &answer.filter {
        canvas.write(row, format!("· {} ", group.label(*is_wanted)), theme.accent);
    }
    let (mut certain, guesses) = state.results.certain_and_guessed();
    // A narrow title keeps its room for what may be amiss.
    if row.width < 30 && (answer.is_partial || state.has_outdated_answer()) {
        certain = 0;
    }
    if certain > 1 || (certain == 1 && (guesses > 0 || relation != Relation::Definition)) {
        let more = if answer.is_partial { "+" } else { "" };
        canvas.write(
            row,
            format!("· {}{more} certain ", HumanCount(certain as u64)),
            PLAIN,
        );
    }
    if guesses > 0 {
        let noun = match relation {
            Relation::Uses => "undecided",
            _ if guesses == 1 => "guess",
            _ => "guesses",
        };
        canvas.write(
            row,
            format!("· {} {noun} ", HumanCount(guesses as u64)),
            theme.warning,
        );
    }
    if answer.is_partial {
        canvas.write(row, "· looking… ", theme.accent);
    } else if state.has_outdated_answer() {
        canvas.write(
            row,
            if row.width < 22 {
                "· outdated "
            } else {
                "· files changed since "
            },
            theme.warning,
        );
    }
}
