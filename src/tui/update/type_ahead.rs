//! Keys that come faster than the results and the preview that they are meant for. A slow link
//! delivers keys in bursts, and they should do the same as when they come one by one.

use super::Update;
use crate::tui::key::Key;
use crate::tui::keymap::{Action, Motion};
use crate::tui::layout::Focus;
use crate::tui::listing::Listing;
use crate::tui::state::State;

impl Update<'_> {
    pub fn hold(&mut self, key: Key) {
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
    pub fn release(&mut self) -> Option<Key> {
        let state = &*self.state;
        let held = &self.state.type_ahead;
        let ready = held.keys.iter().position(|&key| !is_early(state, key));
        // Typing is never kept waiting for long: it overtakes.
        let ready = ready.filter(|&position| position == 0 || held.is_overdue())?;
        self.state.type_ahead.keys.drain(..=ready).next_back()
    }
}

/// Whether the key would act on something that is about to be replaced.
fn is_early(state: &State, key: Key) -> bool {
    let awaits_answer = state.navigation.is_pending() && !state.navigation.is_overtaken;
    let pane = &state.modes.top().pane;
    match state.action(key) {
        None => {
            (awaits_answer || pane.is_unready_for(state, None))
                && !(state.is_typing() && state.type_ahead.is_overdue())
        }
        Some(Action::Quit) => false,
        Some(action) if awaits_answer || pane.is_unready_for(state, Some(action)) => true,
        Some(action) if state.modes.has_overlay() && action != Action::Accept => false,
        Some(action) => lacks_what_it_needs(state, action),
    }
}

fn lacks_what_it_needs(state: &State, action: Action) -> bool {
    // A tree gets new rows from every fold. The suggestions need none.
    let is_unfolding = state.search.is_awaited && state.list.listing == Listing::Folders;
    let is_suggesting = state.is_start() && state.wanted_listing() == Listing::Overview;
    let results = state.search.is_behind() || is_unfolding;
    let may_find_more = !state.has_first_page() || !state.index.has_settled;
    let preview = results || state.preview_pane.is_loading();
    let marks = state.marks.is_loading();
    let git = state.git.question.is_pending() || state.git.links.is_pending();
    let is_reading = state.is_reading();
    let is_in_list = state.focus() == Focus::List;
    match action {
        Action::Accept | Action::Move(_) | Action::Select(_) if is_suggesting => false,
        Action::Accept if state.previewed().is_none() && may_find_more => true,
        Action::Accept => preview || (marks && state.preferences.prints_choice),
        Action::Move(_) if is_reading => preview || git,
        Action::Move(Motion::Row(_) | Motion::Page(_)) | Action::Select(_) => results,
        Action::Move(_) | Action::Exclude => results && is_in_list,
        Action::Mark(_) => marks || (results && state.prompt.completions.choices.is_empty()),
        Action::CopyLocations => marks || preview,
        Action::CopyPassages | Action::Quickfix => marks || results,
        Action::MarkAll | Action::Unfold => results,
        Action::Git(_) | Action::Revisions | Action::Review(_) | Action::Note | Action::GoTo(_) => {
            preview || git
        }
        Action::JumpHistory(_) | Action::Trail => git,
        Action::Edit(_) => preview && is_reading,
        Action::Narrow => results && state.list.listing.is_of_files(),
        Action::Read => results && state.prompt.is_empty(),
        Action::Ask(_)
        | Action::List(Listing::Folders)
        | Action::Find
        | Action::FindWord(_)
        | Action::ScrollHalfPage(_)
        | Action::ScrollSideways(_)
        | Action::StepMatch(_)
        | Action::Scroll(_)
        | Action::Outline
        | Action::Insight => preview,
        Action::Cancel
        | Action::Quit
        | Action::Help
        | Action::Palette
        | Action::Suspend
        | Action::Redraw
        | Action::Wrap
        | Action::Search
        | Action::Zoom
        | Action::List(_)
        | Action::Notes
        | Action::Explain
        | Action::Recall
        | Action::Plain => false,
    }
}
