//! The results alone, where letters are commands.

use crate::tui::keymap::{Action, Direction, Motion};
use crate::tui::layout::Focus;
use crate::tui::listing::{Listing, Relation};
use crate::tui::modes::{Hint, Pane, offered};
use crate::tui::state::{Fold, State, steps};
use crate::tui::update::Update;

pub struct ListPane;

impl Pane for ListPane {
    fn focus(&self) -> Option<Focus> {
        Some(Focus::List)
    }

    fn act(update: &mut Update, action: Action) -> bool {
        match action {
            Action::Cancel if update.state.list.listing == Listing::Folders => {
                update.leave_listing()
            }
            Action::Move(Motion::Sideways(direction)) => update.step_in_tree(direction),
            Action::Move(motion @ Motion::End(_)) => update.select(steps(motion, 0)),
            Action::Exclude if update.state.results.listing.is_of_files() => {
                update.narrow_to_row("-")
            }
            _ => return update.act_in_results(action),
        }
        true
    }

    fn hints(&self, state: &State) -> Vec<Hint> {
        let Some(selected) = state.results.selected_item() else {
            return vec![(Action::Cancel, "query")];
        };
        let listing = state.list.listing;
        let is_folders = listing == Listing::Folders;
        let has_marks = !state.marks.is_empty();
        offered([
            (has_marks, Action::Quickfix, "to the editor"),
            (has_marks, Action::CopyLocations, "copy places"),
            (
                selected.fold == Fold::Closed,
                Action::Move(Motion::Sideways(Direction::Forward)),
                "unfold",
            ),
            (
                selected.fold == Fold::Open,
                Action::Move(Motion::Sideways(Direction::Back)),
                "fold",
            ),
            (!selected.is_folder(), Action::Read, "read"),
            (is_folders, Action::Narrow, "search here"),
            (is_folders, Action::Cancel, "close"),
            (is_folders, Action::Exclude, "exclude"),
            (listing.is_sites(), Action::Narrow, "filter"),
            (listing == Listing::Lines, Action::List(listing), "results"),
            (
                state.jump_list.has_entry(Direction::Back),
                Action::JumpHistory(Direction::Back),
                "back",
            ),
            (
                !selected.is_folder(),
                Action::Accept,
                state.preferences.accept_label(),
            ),
            (!has_marks && !is_folders, Action::MarkAll, "mark all"),
            (!is_folders, Action::Ask(Relation::Callers), "callers"),
            (true, Action::Search, "query"),
        ])
    }
}
