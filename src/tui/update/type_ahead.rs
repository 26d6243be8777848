//! Keys that come faster than the results and the preview that they are meant for. A slow link
//! delivers keys in bursts, and they should do the same as when they come one by one.

use super::Update;
use crate::tui::key::Key;
use crate::tui::keymap::{Action, Motion};
use crate::tui::state::{Focus, Listing, State};

impl Update<'_> {
    pub(super) fn hold(&mut self, key: Key) {
        let quits = self.state.action(key) == Some(Action::Quit);
        self.state.navigation.is_overtaken |= self.state.navigation.is_slow();
        let held = &mut self.state.type_ahead;
        // Whoever quits, or presses another key after a long wait, has given up on the earlier ones.
        if quits || held.keys.is_empty() || held.is_overdue() {
            *held = Default::default();
        }
        held.keys.push_back(key);
    }

    /// The next key that can act now.
    pub(super) fn release(&mut self) -> Option<Key> {
        let (state, held) = (&*self.state, &self.state.type_ahead);
        let ready = held.keys.iter().position(|&key| !is_early(state, key));
        // Typing is never kept waiting for long: it overtakes.
        let ready = ready.filter(|&position| position == 0 || held.is_overdue())?;
        self.state.type_ahead.keys.drain(..=ready).next_back()
    }
}

/// Whether the key would act on something that is about to be replaced.
fn is_early(state: &State, key: Key) -> bool {
    use Action::*;
    let awaits_answer = state.navigation.is_pending() && !state.navigation.is_overtaken;
    let Some(action) = state.action(key) else {
        return awaits_answer && !(state.is_typing() && state.type_ahead.is_overdue());
    };
    if awaits_answer && action != Quit {
        return true;
    }
    if state.help.is_some() || (state.palette.is_some() && action != Accept) {
        return false;
    }
    // A tree gets new rows from every fold. The suggestions need none.
    let is_unfolding = state.search.is_awaited && state.list.listing == Listing::Folders;
    let is_suggesting = state.is_start() && state.wanted_listing() == Listing::Overview;
    if is_suggesting && matches!(action, Accept | Move(_) | Select(_)) {
        return false;
    }
    let awaits_results = state.search.is_behind() || is_unfolding;
    let awaits_preview = awaits_results || state.preview_pane.is_loading;
    match (action, state.focus) {
        (Accept | Ask(_) | Move(Motion::Row(_) | Motion::Page(_)) | Select(_), Focus::Outline) => {
            state.picker.shown.is_none() || state.picker.is_loading
        }
        (Mark(_) | CopyLocations | CopyPassages | Quickfix, _) if state.marks.is_loading => true,
        (Accept, _) if state.marks.is_loading && state.preferences.prints_choice => true,
        (Git(_) | JumpHistory(_), _) | (Move(_), Focus::Preview) if state.git.is_asking => true,
        (Git(_), _) => awaits_preview,
        (Edit(_), Focus::Preview) => awaits_preview,
        (Move(_), Focus::Preview) => awaits_preview,
        (Move(Motion::Row(_) | Motion::Page(_)) | Select(_), _) => awaits_results,
        (Mark(_), _) => awaits_results && state.prompt.completions.choices.is_empty(),
        (MarkAll | CopyPassages | Quickfix | Unfold, _) => awaits_results,
        (Accept | Ask(_) | CopyLocations | List(Listing::Folders), _) => awaits_preview,
        (Find | FindWord(_) | ScrollHalfPage(_) | ScrollSideways(_), _) => awaits_preview,
        (Move(_) | Exclude, Focus::List) => awaits_results,
        (Narrow, _) if state.list.listing.is_of_files() => awaits_results,
        (Read, _) if state.prompt.is_empty() => awaits_results,
        (StepMatch(_) | Scroll(_) | Outline | Insight, _) => awaits_preview,
        _ => false,
    }
}
