//! Where keys go.

use super::{Listing, Position, State};
use crate::tui::key::Key;
use crate::tui::keymap::Action;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Focus {
    /// The input line and the results together.
    #[default]
    Query,
    /// The results alone, so that letters are commands.
    List,
    Preview,
    /// The input line, while it holds the text to find in the preview.
    Find,
    Narrow,
    Outline,
    Insight,
}

impl Focus {
    /// Whether the preview follows a list's selection, for as long as nothing is chosen.
    pub fn is_peeking(self) -> bool {
        matches!(self, Focus::Outline | Focus::Insight | Focus::Find)
    }
}

/// Where the user was before peeking, and goes back to if nothing is chosen.
#[derive(Clone, Copy, Default)]
pub struct PeekOrigin {
    pub position: Position,
    pub focus: Focus,
}

impl State {
    /// Whether a key that types a character goes to an input line.
    pub fn is_typing(&self) -> bool {
        let has_field = matches!(self.focus, Focus::Query | Focus::Outline | Focus::Find);
        self.help.is_none() && (has_field || self.palette.is_some())
    }

    /// Whether keys go to the preview's cursor.
    pub fn is_reading(&self) -> bool {
        self.focus == Focus::Preview && self.help.is_none() && self.palette.is_none()
    }

    /// `None` for a key that types a character here.
    pub fn action(&self, key: Key) -> Option<Action> {
        let is_text = key.text().is_some() && self.is_typing();
        let action = self.preferences.keymap.action(key, self.is_reading());
        action.filter(|_| !is_text)
    }

    /// Whether the suggestions have the focus, and the folders are only on show.
    pub fn is_start(&self) -> bool {
        self.results.listing == Listing::Overview && self.focus == Focus::Query
    }
}
