//! The status line: the keys worth knowing here, and what the index is doing.

use ratatui::layout::Rect;

use super::canvas::{Canvas, PLAIN, take_left};
use crate::engine::{Activity, Diagnostic};
use crate::tui::cells::width;
use crate::tui::keymap::{Action, Direction, Motion};
use crate::tui::state::{Focus, Notice, State, Target};

const PROGRESS_WIDTH: u64 = 10;
/// From this width up, the state of the index is spelt out.
const WIDE_FROM: u16 = 110;

pub fn draw(canvas: &mut Canvas, state: &State, mut row: Rect) {
    let theme = canvas.theme;
    take_left(&mut row, 1);
    match &state.notice {
        Some(Notice::Problem(problem)) => canvas.write(&mut row, problem, theme.warning),
        Some(Notice::Done(done)) => canvas.write(&mut row, done, theme.accent),
        None => {
            draw_index(canvas, state, &mut row);
            draw_diagnostics(canvas, state, &mut row);
            draw_hints(canvas, state, row);
        }
    }
}

fn draw_diagnostics(canvas: &mut Canvas, state: &State, row: &mut Rect) {
    let awaited = Vec::from_iter(state.servers.awaited());
    let waiting = (!awaited.is_empty())
        .then(|| Diagnostic::Reading(format!("asking {}…", awaited.join(", "))));
    let diagnostics = state.servers.diagnostics().into_iter();
    // An error in the query stands in the empty pane instead.
    let own = state.results.diagnostics.iter();
    let own = own.filter(|_| state.query_error().is_none());
    for diagnostic in diagnostics.chain(&waiting).chain(own) {
        let (text, style) = match diagnostic {
            Diagnostic::Reading(text) => (text, canvas.theme.accent),
            Diagnostic::Warning(text) | Diagnostic::Problem(text) => (text, canvas.theme.warning),
        };
        canvas.write(row, text, style);
        take_left(row, 3);
    }
}

fn draw_index(canvas: &mut Canvas, state: &State, row: &mut Rect) {
    let (theme, is_wide) = (canvas.theme, state.size.width >= WIDE_FROM);
    let (text, style) = match &state.index.activity {
        Activity::Checking => ("checking…".into(), theme.accent),
        Activity::Indexing {
            done_bytes,
            total_bytes,
        } => {
            let share = |of: u64| (done_bytes * of / total_bytes.max(&1)).min(of) as usize;
            let done = share(PROGRESS_WIDTH);
            let bar = "━".repeat(done) + &"┄".repeat(PROGRESS_WIDTH as usize - done) + " ";
            let bar = if is_wide { bar.as_str() } else { "" };
            (format!("indexing {bar}{:>2}%", share(100)), theme.accent)
        }
        Activity::Watching if is_wide => ("up to date · watching".into(), theme.faint),
        Activity::Watching => ("watching".into(), theme.faint),
        Activity::Polling(why) if is_wide && width(why) < 50 => {
            (format!("polling: {why}"), theme.warning)
        }
        Activity::Polling(_) => ("polling".into(), theme.warning),
    };
    canvas.write_right(row, format!("{text} "), style);
    if let unreadable @ 1.. = state.index.totals.unreadable {
        canvas.write_right(row, format!("{unreadable} unreadable · "), theme.warning);
    }
}

/// As many hints as fit, and always the one for help.
fn draw_hints(canvas: &mut Canvas, state: &State, mut row: Rect) {
    let keyed = |(action, label): (Action, &'static str)| {
        let keymap = &state.preferences.keymap;
        // Those who have not met `q` and `?` still know these two.
        let is_typing = state.is_typing() || matches!(action, Action::Cancel | Action::Help);
        let key = keymap.hint(action, is_typing)?;
        let columns = width(&key) + label.len() + 3;
        Some((action, key, label, columns))
    };
    let help = keyed((Action::Help, "help")).filter(|_| state.help.is_none());
    let mut room = usize::from(row.width).saturating_sub(help.as_ref().map_or(0, |help| help.3));
    let fitting = hints(state)
        .into_iter()
        .filter_map(keyed)
        .take_while(|(.., columns)| {
            room.checked_sub(*columns)
                .inspect(|rest| room = *rest)
                .is_some()
        });
    for (action, key, label, columns) in fitting.chain(help) {
        let mut cell = take_left(&mut row, columns);
        canvas.target(cell, Target::Action(action));
        canvas.write(&mut cell, key, canvas.theme.accent.bold());
        canvas.write(&mut cell, format!(" {label}"), PLAIN);
    }
}

/// The most useful first.
fn hints(state: &State) -> Vec<(Action, &'static str)> {
    use Action::*;
    use Direction::{Back, Forward};
    let open = if state.preferences.prints_choice {
        "print"
    } else {
        "edit"
    };
    let has_marks = !state.marks.is_empty();
    let has_copies = state
        .results
        .selected()
        .is_some_and(|hit| !hit.copies.is_empty());
    let back = (state.jump_list.has_entry(Back), JumpHistory(Back), "back");
    let forward = (
        state.jump_list.has_entry(Forward),
        JumpHistory(Forward),
        "forward",
    );
    let plain = (state.is_pasted(), Plain, "plain text");
    let hints = match state.focus {
        _ if state.help.is_some() => vec![
            (true, Move(Motion::Row(Forward)), "scroll"),
            (true, Move(Motion::End(Forward)), "query syntax"),
            (true, Cancel, "close"),
        ],
        Focus::Query if state.results.items.is_empty() => vec![
            plain,
            back,
            (!state.suggestions().is_empty(), Accept, "use this search"),
            (!state.recent.is_empty(), Recall, "history"),
            (true, Cancel, "quit"),
        ],
        Focus::Query => vec![
            plain,
            (has_marks, CopyLocations, "copy places"),
            (has_marks, CopyPassages, "copy text"),
            (has_marks, Quickfix, "quickfix"),
            back,
            (true, Accept, open),
            (true, Read, "read"),
            (true, Definition, "definition"),
            (true, Uses, "uses"),
            (true, Narrow, "narrow"),
            (has_copies, Unfold, "copies"),
            forward,
            (true, Mark(Forward), "mark"),
            (has_marks, MarkAll, "unmark all"),
            (true, Outline, "outline"),
            (true, Explain, "why"),
            (true, Cancel, "quit"),
        ],
        Focus::Preview => vec![
            (true, Move(Motion::Sideways(Forward)), "word"),
            (true, Definition, "definition"),
            (true, Uses, "uses"),
            back,
            (true, Cancel, "results"),
            (true, StepMatch(Forward), "match"),
            (true, Insight, "insight"),
            forward,
            (true, Outline, "outline"),
            (true, Zoom, "zoom"),
            (true, Select(Forward), "next result"),
            (true, Accept, open),
        ],
        Focus::Narrow => vec![
            (true, Accept, "only these"),
            (true, Exclude, "exclude"),
            (true, Move(Motion::Sideways(Forward)), "next group"),
            (true, Cancel, "results"),
        ],
        Focus::Outline | Focus::Insight => vec![
            (true, Move(Motion::Row(Forward)), "look"),
            (true, Accept, "go there"),
            (true, Cancel, "cancel"),
        ],
    };
    let applying = hints.into_iter().filter(|(applies, ..)| *applies);
    applying.map(|(_, action, label)| (action, label)).collect()
}
