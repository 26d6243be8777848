//! What stands in for results: recent searches and examples, or what to loosen.

use ratatui::layout::Rect;

use super::canvas::{BOLD, Canvas, PLAIN, take_left};
use super::{absent, progress};
use crate::engine::Activity;
use crate::text::counted;
use crate::tui::cells::width;
use crate::tui::state::{ClickTarget, State};

const HEADING_WIDTH: usize = 12;

pub fn draw(canvas: &mut Canvas, state: &State, area: Rect) {
    let theme = canvas.theme;
    let mut pane = canvas.pane(area, true);
    let suggestions = state.suggestions();
    let (title, message) = match state.query_error().filter(|_| !state.search.is_slow()) {
        Some(problem) => ("No results", problem.into()),
        None => wording(state),
    };
    canvas.title(&mut pane.title, title, BOLD);
    if state.search.is_slow() {
        progress::draw(canvas, state, &mut pane.title);
    }
    let mut rows = pane.body.rows();
    let is_tall = usize::from(pane.body.height) >= suggestions.len() + 4;
    if is_tall {
        rows.next();
    }
    if let Some(mut row) = (is_tall || suggestions.is_empty())
        .then(|| rows.next())
        .flatten()
    {
        take_left(&mut row, 2);
        canvas.write(&mut row, message, PLAIN);
    }
    if !state.results.read_as.absent().is_empty() && suggestions.is_empty() {
        return absent::draw(
            canvas,
            state.results.read_as.absent(),
            &rows.skip(1).collect::<Vec<_>>(),
        );
    }
    let selected = state.suggestion_menu.selected;
    let top = (selected + 1).saturating_sub(pane.body.height.into());
    let noted = suggestions
        .iter()
        .filter(|suggestion| !suggestion.note.is_empty());
    let query_width = noted
        .map(|suggestion| width(&suggestion.query))
        .max()
        .unwrap_or(0);
    for (index, suggestion) in suggestions.iter().enumerate().skip(top) {
        let starts_group = index == top || suggestions[index - 1].heading != suggestion.heading;
        let Some(mut row) = rows.nth(usize::from(starts_group && is_tall)) else {
            break;
        };
        canvas.target(row, ClickTarget::Suggestion(index));
        canvas.start_row(&mut row, index == selected);
        take_left(&mut row, 1);
        if row.width > 40 {
            let heading = if starts_group { suggestion.heading } else { "" };
            canvas.write(
                &mut take_left(&mut row, HEADING_WIDTH),
                heading,
                theme.faint,
            );
        }
        let style = if index == selected {
            theme.accent.bold()
        } else {
            PLAIN
        };
        canvas.write(&mut row, &suggestion.query, style);
        take_left(
            &mut row,
            query_width.saturating_sub(width(&suggestion.query)) + 3,
        );
        canvas.write(&mut row, &suggestion.note, theme.faint);
    }
}

fn wording(state: &State) -> (&'static str, String) {
    let index = &state.index;
    let files = match (index.totals.files, state.servers.names.len()) {
        (files, 0) => counted(files, "file"),
        (0, servers) => counted(servers, "server"),
        (files, servers) => format!(
            "{} and {}",
            counted(files, "file"),
            counted(servers, "server")
        ),
    };
    let is_building = matches!(index.activity, Activity::Indexing { .. });
    match state.results.is_searched {
        _ if state.search.is_slow() => ("Searching", "Nothing so far.".into()),
        _ if state.has_nothing_to_search() => (
            "No files",
            "Nothing to search. Hidden, ignored and binary files are left out.".into(),
        ),
        false if !index.has_settled && (is_building || index.totals.files == 0) => (
            "forage",
            "Type to search. Results come while the index is being built.".into(),
        ),
        false => (
            "forage",
            format!("Type to search {files}. Near spellings count."),
        ),
        true if state.servers.are_awaited() => ("Searching", "Nothing so far.".into()),
        true if state.servers.have_failed() => (
            "No matches · partial",
            "Nothing in the files that could be searched.".into(),
        ),
        true if state.git.indexing.is_some() => (
            "No matches yet",
            "Nothing in the commits read so far.".into(),
        ),
        true if state.prompt.query.searches_history() => (
            "No matches",
            "Nothing in the commits that lead to this one.".into(),
        ),
        true if is_building || !index.has_settled => (
            "No matches yet",
            format!("Nothing in the {files} read so far."),
        ),
        true => (
            "No matches",
            format!("Nothing in {files}. Hidden, ignored and binary files are left out."),
        ),
    }
}
