//! What the stack of modes means for a key.

use super::State;
use crate::tui::key::Key;
use crate::tui::keymap::Action;
use crate::tui::layout::Focus;
use crate::tui::listing::{Listing, Relation};

impl State {
    pub fn focus(&self) -> Focus {
        self.modes.focus()
    }

    /// Whether a key that types a character goes to an input line.
    pub fn is_typing(&self) -> bool {
        let top = &self.modes.top().pane;
        top.focus() == Some(Focus::Query) || top.field().is_some()
    }

    /// Whether keys go to the preview's cursor.
    pub fn is_reading(&self) -> bool {
        self.focus() == Focus::Preview && !self.modes.has_passing()
    }

    /// `None` for a key that types a character here.
    pub fn action(&self, key: Key) -> Option<Action> {
        let is_text = key.text().is_some() && self.is_typing();
        let action = self.preferences.keymap.action(key, self.is_reading());
        action.filter(|_| !is_text)
    }

    /// Whether the suggestions have the focus, and the folders are only on show.
    pub fn is_start(&self) -> bool {
        self.results.listing == Listing::Overview && self.focus() == Focus::Query
    }

    /// Whether the list has nothing to add to what is being read, and gives its room to the trail.
    pub fn shows_trail(&self) -> bool {
        let is_only_target = self.results.listing == Listing::Sites(Relation::Definition)
            && matches!(&self.results.items[..], [only] if only.site().is_some_and(|site| site.is_certain));
        matches!(self.focus(), Focus::Preview | Focus::Insight)
            && (self.detour.is_some() || is_only_target)
    }
}
