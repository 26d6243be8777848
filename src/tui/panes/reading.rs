//! The preview, with its cursor.

use super::ReviewPane;
use crate::engine::history::Version;
use crate::tui::keymap::{Action, Direction, GitAction, Motion, ReviewAction};
use crate::tui::layout::Focus;
use crate::tui::listing::{Listing, Relation};
use crate::tui::modes::{Hint, Pane, offered};
use crate::tui::state::{BlameState, State};
use crate::tui::update::Update;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct ReadingPane {
    pub is_zoomed: bool,
}

impl ReadingPane {
    pub fn toggle_zoom(update: &mut Update) {
        let was_reading = update.state.is_reading();
        update.focus_preview();
        if let Some(pane) = update.state.modes.get_mut::<ReadingPane>() {
            pane.is_zoomed = !(pane.is_zoomed && was_reading);
        }
    }
}

impl Pane for ReadingPane {
    fn focus(&self) -> Option<Focus> {
        Some(Focus::Preview)
    }

    fn act(update: &mut Update, action: Action) -> bool {
        match action {
            Action::Cancel if update.state.reads_review() => ReviewPane::open(update),
            Action::Select(direction) if update.state.reads_review() => {
                update.step_review(direction.steps(1))
            }
            Action::Cancel => update.leave_preview(),
            Action::Move(motion) => update.move_in_preview(motion, None),
            _ => return false,
        }
        true
    }

    fn hints(&self, state: &State) -> Vec<Hint> {
        if state.reader.count.is_some() {
            return vec![
                (
                    Action::Move(Motion::End(Direction::Forward)),
                    "go to that line",
                ),
                (
                    Action::Move(Motion::Row(Direction::Forward)),
                    "that many down",
                ),
            ];
        }
        if state.reads_review() {
            return vec![
                (
                    Action::Review(ReviewAction::StepChange(Direction::Forward)),
                    "next change",
                ),
                (
                    Action::Review(ReviewAction::StepFile(Direction::Forward)),
                    "next file",
                ),
                (Action::Review(ReviewAction::Tick), "seen"),
                (Action::Git(GitAction::Before), "other side"),
                (Action::Cancel, "list"),
                (Action::Ask(Relation::Definition), "definition"),
                (Action::Ask(Relation::Callers), "callers"),
                (Action::Note, "note"),
                (Action::Revisions, "history"),
            ];
        }
        let pane = &state.preview_pane;
        let has_history = state
            .file_history()
            .is_some_and(|file| !matches!(file.blame, BlameState::Failed(_)));
        let is_in_past = state.git.shows_blame
            || pane
                .preview()
                .is_some_and(|preview| matches!(preview.version, Version::Of(..)));
        let has_jumped = state.jump_list.has_entry(Direction::Back);
        let has_targets =
            state.results.listing == Listing::Sites(Relation::Definition) && !state.shows_trail();
        offered([
            (
                pane.find.matches().is_some(),
                Action::StepMatch(Direction::Forward),
                "next",
            ),
            (
                state.shows_commit() && !pane.matches().is_empty(),
                Action::StepMatch(Direction::Forward),
                "to the line",
            ),
            (
                state.navigation.chain_start.is_some(),
                Action::Ask(Relation::Chains),
                "paths to here",
            ),
            (
                has_targets,
                Action::Select(Direction::Forward),
                "next target",
            ),
            (
                is_in_past && !state.shows_commit(),
                Action::Git(GitAction::Commit),
                "commit",
            ),
            (is_in_past, Action::Git(GitAction::Before), "before it"),
            (
                !has_jumped,
                Action::Move(Motion::Sideways(Direction::Forward)),
                "word",
            ),
            (true, Action::Ask(Relation::Definition), "definition"),
            (true, Action::Ask(Relation::Uses), "uses"),
            (has_jumped, Action::JumpHistory(Direction::Back), "back"),
            (true, Action::Ask(Relation::Callers), "callers"),
            (true, Action::Ask(Relation::Callees), "callees"),
            (true, Action::Cancel, "results"),
            (true, Action::Find, "find"),
            (has_jumped, Action::Trail, "trail"),
            (true, Action::Note, "note"),
            (has_history, Action::Git(GitAction::Blame), "blame"),
            (has_history, Action::Revisions, "history"),
            (true, Action::Outline, "outline"),
            (true, Action::Accept, state.preferences.accept_label()),
        ])
    }
}
