//! Keys that come faster than the results and the preview that they are meant for. A slow link
//! delivers keys in bursts, and they should do the same as when they come one by one.

use super::Update;
use crate::tui::key::Key;
use crate::tui::keymap::{Action, Motion};
use crate::tui::state::{Focus, State};

impl Update<'_> {
    pub(super) fn hold(&mut self, key: Key) {
        let quits = action(self.state, key) == Some(Action::Quit);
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

/// `None` for a key that types a character here.
fn action(state: &State, key: Key) -> Option<Action> {
    let is_text = key.text().is_some() && state.is_typing();
    state.preferences.keymap.action(key).filter(|_| !is_text)
}

/// Whether the key would act on something that is about to be replaced.
fn is_early(state: &State, key: Key) -> bool {
    use Action::*;
    let Some(action) = action(state, key).filter(|_| state.help.is_none()) else {
        return false;
    };
    let awaits_results = state.search.is_behind();
    let awaits_preview = awaits_results || state.preview_pane.is_loading;
    match (action, state.focus) {
        (
            Accept | Definition | Uses | Move(Motion::Row(_) | Motion::Page(_)) | Select(_),
            Focus::Outline,
        ) => state.picker.shown.is_none() || state.picker.is_loading,
        (Mark(_) | CopyLocations | CopyPassages | Quickfix, _) if state.marks.is_loading => true,
        (Accept, _) if state.marks.is_loading && state.preferences.prints_choice => true,
        (Edit(_), Focus::Preview) => awaits_preview,
        (Move(_), Focus::Preview) => awaits_preview,
        (Move(Motion::Row(_) | Motion::Page(_)) | Select(_), _) => awaits_results,
        (Mark(_), _) => awaits_results && state.prompt.completions.choices.is_empty(),
        (MarkAll | CopyPassages | Quickfix | Unfold, _) => awaits_results,
        (Accept | Definition | Uses | CopyLocations, _) => awaits_preview,
        (StepMatch(_) | Scroll(_) | Outline | Insight, _) => awaits_preview,
        _ => false,
    }
}
