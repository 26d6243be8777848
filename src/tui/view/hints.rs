//! The keys that the status line offers.

use ratatui::layout::Rect;

use super::canvas::{Canvas, PLAIN, take_left};
use crate::engine::history::Version;
use crate::tui::cells::width;
use crate::tui::keymap::{Action, Direction, GitAction, Motion};
use crate::tui::state::{BlameState, Focus, Fold, Item, Listing, Relation, State, Target};

/// As many hints as fit, and always those for the palette and the help.
pub fn draw(canvas: &mut Canvas, state: &State, mut row: Rect) {
    let keyed = |(action, label): (Action, &'static str)| {
        let keymap = &state.preferences.keymap;
        // Those who have not met `q` and `?` still know these two.
        let is_typing = state.is_typing() || matches!(action, Action::Cancel | Action::Help);
        let key = keymap.hint(action, is_typing)?;
        let columns = width(&key) + label.len() + 3;
        Some((action, key, label, columns))
    };
    let last = [(Action::Palette, "more"), (Action::Help, "help")].into_iter();
    let is_covered = state.help.is_some() || state.palette.is_some();
    let last = Vec::from_iter(last.filter(|_| !is_covered).filter_map(keyed));
    let mut room = usize::from(row.width).saturating_sub(last.iter().map(|hint| hint.3).sum());
    let fitting = hints(state)
        .into_iter()
        .filter_map(keyed)
        .take_while(|(.., columns)| {
            room.checked_sub(*columns)
                .inspect(|rest| room = *rest)
                .is_some()
        });
    for (action, key, label, columns) in fitting.chain(last) {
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
    use Relation::*;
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
    let (listing, selected) = (state.list.listing, state.results.selected_item());
    let (is_folder, fold) = (
        selected.is_some_and(Item::is_folder),
        selected.map(|it| it.fold),
    );
    let is_start = state.is_start();
    let has_history =
        (state.file_history()).is_some_and(|it| !matches!(it.blame, BlameState::Failed(_)));
    let is_in_past = state.git.shows_blame
        || state
            .preview_pane
            .preview()
            .is_some_and(|it| matches!(it.version, Version::Of(..)));
    let [lines, files, folders] = [
        (Listing::Lines, "every hit"),
        (Listing::Files, "files"),
        (Listing::Folders, "folders"),
    ]
    .map(|(own, label)| (listing != own, List(own), label));
    let leave = (
        matches!(listing, Listing::Lines | Listing::Files | Listing::Folders),
        List(listing),
        "results",
    );
    let hints = match state.focus {
        _ if state.palette.is_some() => vec![
            (true, Accept, "do it"),
            (true, Move(Motion::Row(Forward)), "next"),
            (true, Cancel, "close"),
        ],
        _ if state.navigation.is_slow() => vec![(true, Cancel, "stop")],
        _ if state.reading.count.is_some() => vec![
            (true, Move(Motion::End(Forward)), "go to that line"),
            (true, Move(Motion::Row(Forward)), "that many down"),
        ],
        _ if state.help.is_some() => vec![
            (true, Move(Motion::Row(Forward)), "scroll"),
            (true, Move(Motion::End(Forward)), "query syntax"),
            (true, Cancel, "close"),
        ],
        Focus::Query if state.results.items.is_empty() || is_start => vec![
            plain,
            leave,
            back,
            (!state.suggestions().is_empty(), Accept, "use this search"),
            (is_start, folders.1, folders.2),
            files,
            (is_start && selected.is_some(), Read, "read"),
            (!state.recent.all().is_empty(), Recall, "history"),
            (true, Cancel, "quit"),
        ],
        Focus::Query | Focus::List if listing == Listing::Folders => vec![
            (fold == Some(Fold::Closed), Accept, "unfold"),
            (fold == Some(Fold::Open), Accept, "fold"),
            (!is_folder, Read, "read"),
            (true, Narrow, "search here"),
            (state.focus == Focus::List, Cancel, "close"),
            (state.focus == Focus::Query, leave.1, leave.2),
            (state.focus == Focus::List, Search, "query"),
            (
                state.focus == Focus::List,
                Move(Motion::Sideways(Back)),
                "up",
            ),
            (state.focus == Focus::List, Exclude, "exclude"),
            (!is_folder, Accept, open),
            files,
        ],
        Focus::Query if listing == Listing::Files => vec![
            (true, Read, "read"),
            (true, Accept, open),
            leave,
            folders,
            (true, Outline, "outline"),
            (true, Mark(Forward), "mark"),
            (true, Cancel, "quit"),
        ],
        Focus::List => vec![
            (has_marks, Quickfix, "quickfix"),
            (has_marks, CopyLocations, "copy places"),
            (
                fold == Some(Fold::Closed),
                Move(Motion::Sideways(Forward)),
                "its callers",
            ),
            (
                fold == Some(Fold::Open),
                Move(Motion::Sideways(Back)),
                "fold",
            ),
            (true, Read, "read"),
            leave,
            back,
            (true, Accept, open),
            (!has_marks, MarkAll, "mark all"),
            (true, Ask(Callers), "callers"),
            (true, Search, "query"),
            forward,
            (true, Mark(Forward), "mark"),
        ],
        Focus::Query => vec![
            plain,
            (has_marks, CopyLocations, "copy places"),
            (has_marks, CopyPassages, "copy text"),
            (has_marks, Quickfix, "quickfix"),
            back,
            (true, Accept, open),
            (true, Read, "read"),
            leave,
            (true, Ask(Definition), "definition"),
            (true, Ask(Uses), "uses"),
            (true, Narrow, "narrow"),
            lines,
            (has_copies, Unfold, "copies"),
            forward,
            (true, Mark(Forward), "mark"),
            (has_marks, MarkAll, "unmark all"),
            files,
            folders,
            (true, Outline, "outline"),
            (true, Explain, "why"),
            (true, Cancel, "quit"),
        ],
        Focus::Preview => vec![
            (
                state.preview_pane.find.matches().is_some(),
                StepMatch(Forward),
                "next",
            ),
            (
                is_in_past && !state.shows_commit(),
                Git(GitAction::Commit),
                "commit",
            ),
            (is_in_past, Git(GitAction::Before), "before it"),
            (
                !state.jump_list.has_entry(Back),
                Move(Motion::Sideways(Forward)),
                "word",
            ),
            (true, Ask(Definition), "definition"),
            (true, Ask(Uses), "uses"),
            back,
            (true, Find, "find"),
            (true, Cancel, "results"),
            (true, Ask(Callers), "callers"),
            (has_history, Git(GitAction::Blame), "blame"),
            (true, Ask(Implementations), "implementations"),
            (
                state.preview_pane.find.matches().is_none(),
                StepMatch(Forward),
                "match",
            ),
            folders,
            (true, Insight, "insight"),
            forward,
            (true, Outline, "outline"),
            (true, Zoom, "zoom"),
            (true, Select(Forward), "next result"),
            (true, Accept, open),
        ],
        Focus::Find => vec![
            (true, Accept, "stay here"),
            (true, Move(Motion::Row(Forward)), "next"),
            (true, Cancel, "cancel"),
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
