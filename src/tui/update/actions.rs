//! What each action does.

use tui_input::InputRequest;

use super::Update;
use crate::tui::event::Effect;
use crate::tui::keymap::{Action, Direction, Motion};
use crate::tui::layout::inside;
use crate::tui::state::{Cursor, Focus, Menu, OutlinePicker, PeekOrigin};
use crate::tui::view;

/// The lines that one turn of the wheel, or one press of a scroll key, moves.
pub const SCROLL_LINES: usize = 3;

impl Update<'_> {
    pub(super) fn act(&mut self, action: Action) {
        if self.state.help.is_some() && self.act_in_help(action) {
            return;
        }
        let state = &mut *self.state;
        let rows = state.detail_rows();
        match action {
            Action::Accept => self.accept(),
            Action::Cancel if state.focus == Focus::Query => self.quit(Vec::new()),
            Action::Cancel if state.focus.is_peeking() => self.toggle(self.state.focus),
            Action::Cancel | Action::Search => self.focus(Focus::Query),
            Action::Quit => self.quit(Vec::new()),
            Action::Help => state.help = Some(0),
            Action::Suspend => self.effects.push(Effect::Suspend),
            Action::Redraw => self.effects.push(Effect::Redraw),
            Action::Move(motion) => self.move_in_focus(motion),
            Action::Select(direction) if state.focus == Focus::Preview => {
                self.select(direction.steps(1));
            }
            Action::Select(direction) => self.move_in_focus(Motion::Row(direction)),
            Action::Scroll(direction) => state.preview_pane.scroll(direction.steps(SCROLL_LINES)),
            Action::StepMatch(direction) => state.preview_pane.step_match(direction, rows),
            Action::Read => self.toggle(Focus::Preview),
            Action::Zoom if state.is_zoomed && state.focus == Focus::Preview => {
                state.is_zoomed = false;
            }
            Action::Zoom => {
                self.focus(Focus::Preview);
                self.state.is_zoomed = true;
            }
            Action::Outline => self.toggle(Focus::Outline),
            Action::Insight => self.toggle(Focus::Insight),
            Action::Definition => self.jump("def"),
            Action::Uses => self.jump("ref"),
            Action::JumpHistory(direction) => self.follow_jump_list(direction),
            Action::Narrow => self.toggle(Focus::Narrow),
            Action::Exclude if state.focus == Focus::Narrow => self.narrow("-"),
            Action::Exclude => {}
            Action::Explain => state.shows_signals ^= true,
            Action::Unfold => state.results.toggle_copies(),
            Action::Mark(direction) if !state.prompt.completions.choices.is_empty() => {
                state.prompt.complete(direction.steps(1));
                self.start_search();
            }
            Action::Mark(direction) => self.mark(direction),
            Action::MarkAll => self.mark_all(),
            Action::CopyLocations => self.copy_locations(),
            Action::CopyPassages => self.copy_passages(),
            Action::Quickfix => self.send_list(),
            Action::Plain => self.toggle_plain(),
            Action::Recall => self.recall(),
            Action::Edit(request) => self.edit_by(request),
        }
    }

    /// Says whether the help took the action. Any other closes the help and goes ahead.
    fn act_in_help(&mut self, action: Action) -> bool {
        let state = &mut *self.state;
        let top = state.help.take().unwrap_or(0);
        if let Action::Move(motion) = action {
            let rows = inside(state.layout().body).height.into();
            let top = top.saturating_add_signed(steps(motion, rows));
            state.help = Some(top.min(view::help_length(state).saturating_sub(rows)));
        }
        matches!(
            action,
            Action::Move(_) | Action::Help | Action::Cancel | Action::Accept
        )
    }

    fn accept(&mut self) {
        let state = &mut *self.state;
        match state.focus {
            Focus::Narrow => self.narrow(""),
            Focus::Outline => self.finish_picking(),
            Focus::Insight => self.follow_entry(),
            _ => match state.suggestions().get(state.suggestion_menu.selected) {
                Some(suggestion) => self.go_to_query(&suggestion.query),
                None => self.open(),
            },
        }
    }

    fn toggle(&mut self, pane: Focus) {
        self.focus(match self.state.focus {
            open if open != pane => pane,
            open if open.is_peeking() => self.state.origin.focus,
            _ => Focus::Query,
        });
    }

    pub(super) fn focus(&mut self, pane: Focus) {
        let state = &mut *self.state;
        if state.focus == pane || (pane != Focus::Query && state.prompt.is_empty()) {
            return;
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

    fn move_in_focus(&mut self, motion: Motion) {
        let state = &mut *self.state;
        let (rows, shape) = (state.detail_rows(), state.list_layout());
        match (state.focus, motion) {
            (Focus::Preview, Motion::Row(direction)) => {
                state.preview_pane.step_lines(direction.steps(1))
            }
            (Focus::Preview, Motion::Page(_)) => state.preview_pane.scroll(steps(motion, rows)),
            (Focus::Preview, Motion::Sideways(direction)) => {
                state.preview_pane.step_word(direction)
            }
            (Focus::Preview, Motion::End(_)) => {
                state.preview_pane.step_lines(steps(motion, rows));
                let line = state.preview_pane.position.cursor.line;
                state.preview_pane.go_to(Cursor { line, byte: 0 }, rows);
            }
            (Focus::Narrow, Motion::Sideways(direction)) => self.step_facet_group(direction),
            (Focus::Narrow, _) => state
                .facet_menu
                .step(steps(motion, rows), state.facets().len()),
            (Focus::Insight, _) => {
                let page = inside(state.layout().insight).height.into();
                self.step_entries(steps(motion, page));
            }
            (_, Motion::Sideways(Direction::Back)) => self.edit_by(InputRequest::GoToPrevChar),
            (_, Motion::Sideways(Direction::Forward)) => self.edit_by(InputRequest::GoToNextChar),
            (_, Motion::End(Direction::Back)) => self.edit_by(InputRequest::GoToStart),
            (_, Motion::End(Direction::Forward)) => self.edit_by(InputRequest::GoToEnd),
            (Focus::Outline, _) => self.pick(steps(motion, shape.rows)),
            (Focus::Query, _) => {
                let page = state.results.visible(shape).count();
                self.select(steps(motion, page));
            }
        }
    }

    pub(super) fn scroll_half_page(&mut self, direction: Direction) {
        let lines = self.state.detail_rows().div_ceil(2);
        self.state.preview_pane.scroll(direction.steps(lines));
    }

    /// Moves among the results, or among the suggestions that stand in for them.
    pub(super) fn select(&mut self, steps: isize) {
        if self.state.focus.is_peeking() {
            self.focus(Focus::Query);
        }
        let state = &mut *self.state;
        state.prompt.dismiss_completions();
        state.preview_pane.resume = None;
        state.results.menu.step(steps, state.results.items.len());
        state.suggestion_menu.step(steps, state.suggestions().len());
    }

    /// Moves to the first count of the next group that way.
    fn step_facet_group(&mut self, direction: Direction) {
        let (facets, here) = (self.state.facets(), self.state.facet_menu.selected);
        let mut firsts =
            (0..facets.len()).filter(|&n| n == 0 || facets[n - 1].group != facets[n].group);
        let found = match direction {
            Direction::Forward => firsts.find(|&first| first > here),
            Direction::Back => firsts.rfind(|&first| first < here),
        };
        self.state.facet_menu.selected = found.unwrap_or(here);
    }

    fn edit_by(&mut self, request: InputRequest) {
        self.edit(|input| {
            input.handle(request);
        });
    }

    fn recall(&mut self) {
        self.focus(Focus::Query);
        if self.state.prompt.recall(&self.state.recent) {
            self.start_search();
        } else {
            self.show_error("no earlier search holds this text");
        }
    }
}

/// How far a motion goes in a list that shows `page` entries.
fn steps(motion: Motion, page: usize) -> isize {
    match motion {
        Motion::Row(direction) => direction.steps(1),
        Motion::Page(direction) => direction.steps(page.saturating_sub(1).max(1)),
        Motion::End(direction) => direction.steps(usize::MAX),
        Motion::Sideways(_) => 0,
    }
}
