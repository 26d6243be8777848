//! Moving between the panes.

use super::Update;
use crate::tui::state::{Find, Focus, Listing, Menu, OutlinePicker, PeekOrigin};

impl Update<'_> {
    pub(super) fn cancel(&mut self) {
        if self.stop_asking() {
            return;
        }
        let state = &*self.state;
        match state.focus {
            Focus::Query => self.quit(Vec::new()),
            Focus::List if state.list.listing == Listing::Folders => self.leave_listing(),
            Focus::List => self.focus(Focus::Query),
            pane => self.toggle(pane),
        }
    }

    pub(super) fn toggle(&mut self, pane: Focus) {
        self.focus(match self.state.focus {
            open if open != pane => pane,
            open if open.is_peeking() => self.state.origin.focus,
            _ => self.state.list_focus,
        });
    }

    pub(super) fn focus(&mut self, pane: Focus) {
        let state = &mut *self.state;
        let is_blank = state.prompt.is_empty() && state.results.items.is_empty();
        if state.focus == pane || (pane != Focus::Query && is_blank) {
            return;
        }
        if state.focus == Focus::Find {
            state.preview_pane.find = Find::default();
        }
        if state.focus.is_peeking() {
            state.preview_pane.position = state.origin.position;
        } else {
            state.origin = PeekOrigin {
                position: state.preview_pane.position,
                focus: state.focus,
            };
        }
        state.focus = pane;
        state.is_zoomed &= pane == Focus::Preview || pane.is_peeking();
        state.prompt.dismiss_completions();
        state.insight.menu = Menu::default();
        match pane {
            Focus::Outline => {
                state.picker = OutlinePicker {
                    generation: state.picker.generation.advance(),
                    ..OutlinePicker::default()
                };
            }
            Focus::Insight => self.step_entries(0),
            _ => {}
        }
    }
}
