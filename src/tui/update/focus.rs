//! Moving between the panes.

use super::Update;
use crate::tui::listing::Listing;
use crate::tui::modes::{Pane, Standing};
use crate::tui::panes::ReadingPane;

impl Update<'_> {
    /// Closes the top pane, and undoes its peeking.
    pub fn close(&mut self) {
        let closed = self.state.modes.pop();
        if let Some(origin) = closed.and_then(|mode| mode.pane.origin()) {
            self.state.preview_pane.position = origin;
        }
    }

    pub fn close_passing(&mut self) {
        while self.state.modes.has_passing() {
            self.close();
        }
        self.state.prompt.dismiss_completions();
    }

    /// Opens the pane in place of any other that is open for a moment, or closes it if it is open.
    pub fn toggle<P: Pane>(&mut self, make: impl FnOnce(&mut Self) -> P) {
        let was_open = self.state.modes.has::<P>();
        self.close_passing();
        if !was_open {
            let pane = make(self);
            self.state.modes.push(pane);
        }
    }

    pub fn focus_query(&mut self) {
        self.stand_at(Standing::default());
    }

    pub fn focus_list(&mut self) {
        self.stand_at(Standing {
            has_list: true,
            reading: None,
        });
    }

    pub fn focus_preview(&mut self) {
        if self.state.previewed().is_some() || !self.state.prompt.is_empty() {
            let standing = self.state.modes.standing();
            self.stand_at(Standing {
                reading: standing.reading.or(Some(ReadingPane::default())),
                ..standing
            });
        }
    }

    /// Back to the list, or to the query if that is where the user came from.
    pub fn leave_preview(&mut self) {
        self.stand_at(Standing {
            reading: None,
            ..self.state.modes.standing()
        });
    }

    fn stand_at(&mut self, standing: Standing) {
        self.close_passing();
        let state = &mut *self.state;
        state.modes.stand_at(standing);
        // The start screen has no preview, so the place is kept for going back to.
        if standing.reading.is_none()
            && state.results.listing == Listing::Overview
            && state.detour.is_some()
        {
            state.last_place = state.location_in_view();
            state.detour = None;
        }
    }
}
