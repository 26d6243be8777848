//! What the mouse does to the thing under it.

use ratatui::layout::Position;

use super::Update;
use super::actions::SCROLL_LINES;
use crate::tui::cells::glyphs;
use crate::tui::event::Gesture;
use crate::tui::keymap::{Action, Direction, Motion};
use crate::tui::layout::Focus;
use crate::tui::listing::{Listing, Relation};
use crate::tui::panes::{InsightPane, Trail};
use crate::tui::state::{ClickTarget, Cursor, ListItem};

impl Update<'_> {
    pub fn point(&mut self, gesture: Gesture, at: Position) {
        if let Gesture::Wheel(direction) = gesture {
            return self.turn_wheel(direction, at);
        }
        let state = &mut *self.state;
        let is_right = gesture == Gesture::RightClick;
        let mut targets = state.targets.iter().copied();
        let Some((area, target)) = targets.rfind(|(area, _)| area.contains(at)) else {
            return;
        };
        match target {
            ClickTarget::Action(action) => self.act(action),
            ClickTarget::Result(index) => {
                let steps = index as isize - state.results.menu.selected as isize;
                if state.is_start() {
                    state.list.listing = Listing::Folders;
                    self.focus_list();
                    self.restart_search(true);
                }
                self.leave_preview();
                self.select(steps);
                let results = &self.state.results;
                let is_folder = results.selected_item().is_some_and(ListItem::is_folder);
                if is_right {
                    self.act(Action::Mark(Direction::Forward));
                } else if is_folder || (steps == 0 && results.listing.is_tree()) {
                    self.toggle_fold();
                }
            }
            ClickTarget::Row(index) => (state.modes.top().choose)(self, index, is_right),
            ClickTarget::Stop(steps) => Trail::walk(self, steps),
            ClickTarget::Suggestion(index) => {
                state.suggestion_menu.selected = index;
                self.act(Action::Accept);
            }
            ClickTarget::Finding(index) => {
                if !state.modes.has::<InsightPane>() {
                    InsightPane::toggle(self);
                }
                (self.state.modes.top().choose)(self, index, is_right);
            }
            ClickTarget::Code { start, column } => {
                self.click_code(start, column, usize::from(at.x - area.x), is_right);
            }
        }
    }

    /// A click puts the cursor on a word, and a second goes to its definition.
    fn click_code(&mut self, start: Cursor, column: usize, cells_in: usize, is_right: bool) {
        let was_reading = self.state.is_reading();
        self.focus_preview();
        let preview_pane = &mut self.state.preview_pane;
        let Some(line) = preview_pane
            .preview()
            .map(|shown| shown.document.line(start.line))
        else {
            return;
        };
        let shown = line.get(start.byte..).unwrap_or_default();
        let clicked = glyphs(shown, column)
            .find(|glyph| glyph.column + glyph.width > column + cells_in)
            .map_or(line.len(), |glyph| start.byte + glyph.offset);
        let before = preview_pane.word();
        preview_pane.position.cursor = Cursor {
            byte: clicked,
            ..start
        };
        let word = preview_pane
            .word()
            .filter(|word| word.contains(&preview_pane.offset()));
        if word.is_some() && is_right {
            self.act(Action::Ask(Relation::Uses));
        } else if word.is_some() && word == before && was_reading {
            self.act(Action::Ask(Relation::Definition));
        }
    }

    fn turn_wheel(&mut self, direction: Direction, at: Position) {
        let state = &mut *self.state;
        let is_over_detail = state.drawn_layout().detail.contains(at);
        let is_over_insight = state.drawn_layout().insight.contains(at);
        match (state.focus(), is_over_detail) {
            _ if state.modes.has_overlay() => self.act(Action::Move(Motion::Row(direction))),
            (Focus::Insight, _) if is_over_insight => self.act(Action::Select(direction)),
            _ if is_over_insight => InsightPane::toggle(self),
            (Focus::Cover, true) | (Focus::Side, false) => self.act(Action::Select(direction)),
            (_, true) => state.preview_pane.scroll(direction.steps(SCROLL_LINES)),
            (_, false) => self.select(direction.steps(1)),
        }
    }
}
