//! What git adds to the panes: the blame gutter, changed lines, a diff's colours, the last commit.

use indicatif::HumanCount;
use ratatui::layout::Rect;
use ratatui::style::Color;

use super::canvas::{BOLD, Canvas, PLAIN, take_left};
use crate::engine::history::{LineChange, Version};
use crate::git::Part;
use crate::tui::keymap::{Action, GitAction};
use crate::tui::state::{BlameState, ClickTarget, State};

/// Takes the gutter off the left of a row of the preview. A commit is named on the first row of
/// each run of its lines.
pub fn draw_blame(canvas: &mut Canvas, state: &State, row: &mut Rect, line: usize) {
    let theme = canvas.theme;
    let file = state.file_history();
    let widths = state.blame_widths();
    if widths.is_empty() {
        return;
    }
    let mut gutter = take_left(row, widths.iter().sum());
    let blamed = |line| file?.blamed(line).map(|run| run.map(|run| &run.commit));
    let position = state.preview_pane.position;
    let is_first = line <= position.top || blamed(line - 1) != blamed(line);
    let is_current = blamed(line) == blamed(position.cursor.line);
    let style = if is_current {
        theme.accent
    } else {
        theme.faint
    };
    match blamed(line) {
        None if line == position.top => canvas.write(&mut gutter, "asking git…", theme.faint),
        None => {}
        Some(_) if !is_first => canvas.write(&mut gutter, "┆", style),
        Some(None) => canvas.write(&mut gutter, "uncommitted", theme.warning),
        Some(Some(commit)) => {
            let day = commit.date.day().to_string();
            let texts = [&commit.author, &day, commit.id.short(), &commit.subject];
            for (text, width) in texts.into_iter().zip(widths) {
                canvas.write(&mut take_left(&mut gutter, width - 1), text, style);
                take_left(&mut gutter, 1);
            }
        }
    }
}

pub fn draw_change(canvas: &mut Canvas, state: &State, mut cell: Rect, line: usize) {
    let theme = canvas.theme;
    let (sign, style) = match state
        .file_history()
        .and_then(|history| history.change_at(line))
    {
        None => return,
        Some(LineChange::Added(_)) => ("+", theme.added),
        Some(LineChange::Modified(_)) => ("~", theme.warning),
        Some(LineChange::Removed(_)) => ("-", theme.removed),
        Some(LineChange::Gap(_)) => ("‾", theme.removed),
    };
    canvas.write(&mut cell, sign, style);
}

/// Colours a line of a commit's view that has been drawn, but for its matches and the cursor.
pub fn colour_diff(canvas: &mut Canvas, state: &State, area: Rect, text: &[u8]) {
    let theme = canvas.theme;
    let style = match text {
        _ if !state.shows_commit() => return,
        [b'+', ..] => theme.added,
        [b'-', ..] => theme.removed,
        [b'@', ..] => theme.accent,
        [b' ', ..] => return,
        _ => BOLD,
    };
    for at in area.positions() {
        if let Some(cell) = canvas
            .buffer
            .cell_mut(at)
            .filter(|cell| cell.fg == Color::Reset)
        {
            cell.set_style(style);
        }
    }
}

/// Says in the preview's title that it is not of a file as it is now.
pub fn draw_version(canvas: &mut Canvas, state: &State, row: &mut Rect) {
    let label = match state.preview_pane.preview().map(|preview| &preview.version) {
        None | Some(Version::Working) => return,
        Some(Version::Tree(id)) => format!(
            " at {} ",
            state.git.revision.as_deref().unwrap_or(id.short())
        ),
        Some(Version::Of(id, Part::Added)) => format!(" at {} ", id.short()),
        Some(Version::Of(id, Part::Removed)) => format!(" before {} ", id.short()),
        Some(Version::Of(id, Part::Message)) => format!(" commit {} ", id.short()),
    };
    canvas.write_right(row, label, canvas.theme.warning);
}

/// On the lower border of a pane, where its late arrival moves nothing.
pub fn draw_last_commit(canvas: &mut Canvas, state: &State, pane: Rect, line: usize) {
    let theme = canvas.theme;
    let Some(file) = state.file_history() else {
        return;
    };
    if pane.height < 2 || pane.width < 10 {
        return;
    }
    let mut row = Rect::new(pane.x + 2, pane.bottom() - 1, pane.width - 4, 1);
    if let Some(commit) = state.removing_commit() {
        canvas.target(row, ClickTarget::Action(Action::Git(GitAction::Commit)));
        canvas.title(&mut row, &format!("removed by {}", commit.author), BOLD);
        canvas.write(
            &mut row,
            format!("· {} ago ·", commit.date.age()),
            theme.faint,
        );
        return canvas.title(&mut row, &commit.subject, PLAIN);
    }
    match file.blamed(line) {
        Some(Some(run)) => {
            canvas.target(row, ClickTarget::Action(Action::Git(GitAction::Commit)));
            let caveat = if run.may_be_older { " or earlier" } else { "" };
            let age = format!("· {} ago{caveat} ·", run.commit.date.age());
            canvas.title(&mut row, &run.commit.author, BOLD);
            canvas.write(&mut row, age, theme.faint);
            canvas.title(&mut row, &run.commit.subject, PLAIN);
        }
        Some(None) => canvas.title(&mut row, "not committed yet", theme.warning),
        None if matches!(file.blame, BlameState::OfLine(..)) => {
            canvas.title(&mut row, "asking git…", theme.faint);
        }
        None => {}
    }
}

/// At the right end of the status line.
pub fn draw_indexing(canvas: &mut Canvas, state: &State, row: &mut Rect) {
    if let Some(progress) = state.git.indexing {
        let [done, total] = [progress.done, progress.total].map(|count| HumanCount(count as u64));
        canvas.write_right(
            row,
            format!("commit {done} of {total} · "),
            canvas.theme.accent,
        );
    }
}
