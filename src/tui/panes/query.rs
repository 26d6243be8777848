//! The input line and the results together.

use super::ConfirmQuit;
use crate::tui::keymap::{Action, Direction};
use crate::tui::layout::Focus;
use crate::tui::listing::{Listing, Relation};
use crate::tui::modes::{Hint, Pane, offered};
use crate::tui::state::{Fold, State};
use crate::tui::update::Update;

pub struct QueryPane;

impl Pane for QueryPane {
    fn focus(&self) -> Option<Focus> {
        Some(Focus::Query)
    }

    fn act(update: &mut Update, action: Action) -> bool {
        let state = &mut *update.state;
        match action {
            Action::Cancel if !state.marks.is_empty() && !state.marks.are_sent => {
                state.modes.push(ConfirmQuit)
            }
            Action::Cancel => update.quit(Vec::new()),
            Action::Accept
                if let Some(suggestion) = state
                    .suggestions()
                    .into_iter()
                    .nth(state.suggestion_menu.selected) =>
            {
                match suggestion.place {
                    Some(location) => update.take_detour(location),
                    None => update.go_to_query(&suggestion.query),
                }
            }
            _ => return update.act_in_results(action),
        }
        true
    }

    fn hints(&self, state: &State) -> Vec<Hint> {
        let listing = state.list.listing;
        let selected = state.results.selected_item();
        let has_marks = !state.marks.is_empty();
        let is_replaced = matches!(listing, Listing::Lines | Listing::Files | Listing::Folders);
        let leave = (is_replaced, Action::List(listing), "results");
        let back = (
            state.jump_list.has_entry(Direction::Back),
            Action::JumpHistory(Direction::Back),
            "back",
        );
        let plain = (state.is_pasted(), Action::Plain, "plain text");
        let files = (
            listing != Listing::Files,
            Action::List(Listing::Files),
            "files",
        );
        let folders = (
            listing != Listing::Folders,
            Action::List(Listing::Folders),
            "folders",
        );
        let quit = (true, Action::Cancel, "quit");
        let Some(selected) = selected.filter(|_| !state.is_start()) else {
            return offered([
                plain,
                leave,
                back,
                (!state.suggestions().is_empty(), Action::Accept, "choose"),
                folders,
                files,
                (selected.is_some(), Action::Read, "read"),
                (!state.recent.all().is_empty(), Action::Recall, "history"),
                quit,
            ]);
        };
        let is_folder = selected.is_folder();
        let is_code = !listing.is_of_files();
        offered([
            (
                is_folder,
                Action::Accept,
                if selected.fold == Fold::Open {
                    "fold"
                } else {
                    "unfold"
                },
            ),
            (has_marks, Action::Quickfix, "to the editor"),
            (has_marks, Action::CopyLocations, "copy places"),
            (!is_folder, Action::Read, "read"),
            plain,
            (!is_folder, Action::Accept, state.preferences.accept_label()),
            leave,
            back,
            (is_code, Action::Ask(Relation::Definition), "definition"),
            (is_code, Action::Ask(Relation::Uses), "uses"),
            (
                true,
                Action::Narrow,
                if is_code { "narrow" } else { "search here" },
            ),
            (
                selected.hit().is_some_and(|hit| !hit.copies.is_empty()),
                Action::Unfold,
                "copies",
            ),
            (!is_folder, Action::Mark(Direction::Forward), "mark"),
            quit,
        ])
    }
}
