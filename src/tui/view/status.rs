//! The status line: the keys worth knowing here, and what the index is doing.

use ratatui::layout::Rect;

use super::canvas::{Canvas, take_left};
use super::{git, hints};
use crate::engine::{Activity, Diagnostic};
use crate::text::counted;
use crate::tui::cells::width;
use crate::tui::state::{Notice, State};

const PROGRESS_WIDTH: u64 = 10;
/// From this width up, the state of the index is spelt out.
const WIDE_FROM: u16 = 110;

pub fn draw(canvas: &mut Canvas, state: &State, mut row: Rect) {
    let theme = canvas.theme;
    take_left(&mut row, 1);
    match &state.notice {
        Some(Notice::Problem(problem)) => {
            canvas.write(&mut row, format!("{problem}   "), theme.warning)
        }
        Some(Notice::Done(done)) => canvas.write(&mut row, format!("{done}   "), theme.accent),
        None => {
            draw_index(canvas, state, &mut row);
            git::draw_indexing(canvas, state, &mut row);
            draw_diagnostics(canvas, state, &mut row);
            if let Some(question) = state
                .navigation
                .awaited
                .as_ref()
                .filter(|_| state.navigation.is_slow())
            {
                let relation = question.relation.heading().to_lowercase();
                canvas.write(
                    &mut row,
                    match state.navigation.progress {
                        0 => format!("finding the {relation}…   "),
                        functions => format!(
                            "finding the {relation}… {}   ",
                            counted(functions, "function")
                        ),
                    },
                    theme.accent,
                );
            } else if let Some(count) = state.reader.count {
                canvas.write(&mut row, format!("{count}   "), theme.accent);
            }
        }
    }
    hints::draw(canvas, state, row);
}

fn draw_diagnostics(canvas: &mut Canvas, state: &State, row: &mut Rect) {
    let awaited: Vec<_> = state.servers.awaited().collect();
    let waiting = (!awaited.is_empty())
        .then(|| Diagnostic::Reading(format!("asking {}…", awaited.join(", "))));
    let diagnostics = state.servers.diagnostics().into_iter();
    // An error in the query stands in the empty pane instead.
    let own = state.results.diagnostics.iter();
    let own = own.filter(|_| state.query_error().is_none());
    // So does the reading of a question, in the results' title.
    let own = own.filter(|own| {
        !(matches!(own, Diagnostic::Reading(_))
            && state.results.is_question()
            && !state.results.items.is_empty())
    });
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
    let theme = canvas.theme;
    let is_wide = state.size.width >= WIDE_FROM;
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
        Activity::Watching => (String::new(), theme.faint),
        Activity::Polling(why) if is_wide && width(why) < 50 => {
            (format!("polling: {why}"), theme.warning)
        }
        Activity::Polling(_) => ("polling".into(), theme.warning),
    };
    canvas.write_right(row, format!("{text} "), style);
    if let unreadable @ 1.. = state.index.totals.unreadable {
        canvas.write_right(row, format!("{unreadable} unreadable "), theme.warning);
    }
}
