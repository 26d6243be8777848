//! What each action does.

use tui_input::InputRequest;

use super::Update;
use crate::tui::event::Effect;
use crate::tui::keymap::{Action, Direction, Motion};
use crate::tui::layout::inside;
use crate::tui::state::{Author, Focus, Item, Palette};
use crate::tui::view;

/// The lines that one turn of the wheel, or one press of a scroll key, moves.
pub const SCROLL_LINES: usize = 3;

impl Update<'_> {
    pub(super) fn act(&mut self, action: Action) {
        if self.act_in_palette(action) || (self.state.help.is_some() && self.act_in_help(action)) {
            return;
        }
        let state = &mut *self.state;
        let rows = state.detail_rows();
        match action {
            Action::Accept => self.accept(),
            Action::Cancel => self.cancel(),
            Action::Search => self.focus(Focus::Query),
            Action::Quit => self.quit(Vec::new()),
            Action::Help => state.help = Some(0),
            Action::Palette => state.palette = Some(Palette::default()),
            Action::Suspend => self.effects.push(Effect::Suspend),
            Action::Redraw => self.effects.push(Effect::Redraw),
            Action::Move(motion) => self.move_in_focus(motion),
            Action::Select(direction) if state.focus == Focus::Preview => {
                self.select(direction.steps(1));
            }
            Action::Select(direction) => self.move_in_focus(Motion::Row(direction)),
            Action::Scroll(direction) => state.preview_pane.scroll(direction.steps(SCROLL_LINES)),
            Action::StepMatch(direction) => state.preview_pane.step_match(direction, rows),
            Action::ScrollHalfPage(direction) => self.scroll_rows(rows.div_ceil(2), direction),
            Action::ScrollSideways(direction) => self.scroll_sideways(direction),
            Action::Find => self.start_finding(),
            Action::FindWord(direction) => self.find_word(direction),
            Action::Wrap => self.toggle_wrap(),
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
            Action::Ask(relation) => self.ask(relation),
            Action::Git(action) => self.act_on_git(action),
            Action::List(listing) => self.toggle_listing(listing),
            Action::JumpHistory(direction) => self.follow_jump_list(direction),
            Action::Narrow if state.is_start() => {}
            Action::Narrow if state.results.listing.is_of_files() => self.narrow_to_row(""),
            Action::Narrow if state.list.listing.is_sites() => {
                self.record_jump();
                self.show_passages();
                self.focus(Focus::Narrow);
                self.show_error("these counts are of the search by name");
            }
            Action::Narrow => self.toggle(Focus::Narrow),
            Action::Exclude if state.focus == Focus::Narrow => self.narrow("-"),
            Action::Exclude
                if state.focus == Focus::List && state.results.listing.is_of_files() =>
            {
                self.narrow_to_row("-")
            }
            Action::Exclude => {}
            Action::Explain => state.shows_signals ^= true,
            Action::Unfold => self.toggle_fold(),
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
            Focus::Find => self.finish_finding(),
            Focus::Query | Focus::List
                if !state.is_start()
                    && state.results.selected_item().is_some_and(Item::is_folder) =>
            {
                self.toggle_fold()
            }
            _ => match state.suggestions().get(state.suggestion_menu.selected) {
                Some(suggestion) => self.go_to_query(&suggestion.query),
                None => self.open(),
            },
        }
    }

    fn move_in_focus(&mut self, motion: Motion) {
        let state = &mut *self.state;
        let (rows, shape) = (state.detail_rows(), state.list_layout());
        match (state.focus, motion) {
            (Focus::Preview, _) => self.move_in_preview(motion, None),
            (Focus::List, Motion::Sideways(direction)) => self.step_in_tree(direction),

            (Focus::List, Motion::End(_)) => self.select(steps(motion, rows)),
            (Focus::Narrow, Motion::Sideways(direction)) => self.step_facet_group(direction),
            (Focus::Narrow, _) => state
                .facet_menu
                .step(steps(motion, rows), state.facets().len()),
            (Focus::Insight, _) => {
                let page = inside(state.layout().insight).height.into();
                self.step_entries(steps(motion, page));
            }
            (_, Motion::Sideways(_) | Motion::End(_)) => self.move_caret(motion),
            (Focus::Find, Motion::Row(direction) | Motion::Page(direction)) => {
                state.preview_pane.step_match(direction, rows)
            }
            (Focus::Outline, _) => self.pick(steps(motion, shape.rows)),
            (Focus::Query | Focus::List, _) => {
                let page = state.results.visible(shape).count();
                self.select(steps(motion, page));
            }
        }
    }

    pub(super) fn move_caret(&mut self, motion: Motion) {
        self.edit_by(match motion {
            Motion::Sideways(Direction::Back) => InputRequest::GoToPrevChar,
            Motion::Sideways(Direction::Forward) => InputRequest::GoToNextChar,
            Motion::End(Direction::Back) => InputRequest::GoToStart,
            _ => InputRequest::GoToEnd,
        });
    }

    /// Moves among the results, or among the suggestions that stand in for them.
    pub(super) fn select(&mut self, steps: isize) {
        if self.state.focus.is_peeking() {
            self.focus(self.state.list_focus);
        }
        let state = &mut *self.state;
        state.prompt.dismiss_completions();
        state.preview_pane.resume = None;
        if !state.is_start() {
            state.results.menu.step(steps, state.results.items.len());
        }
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

    pub(super) fn edit_by(&mut self, request: InputRequest) {
        self.edit(|input| {
            input.handle(request);
        });
        // What was cut may have been pasted.
        if request == InputRequest::Yank && !self.state.prompt.is_empty() {
            self.state.prompt.author = Author::Paste;
        }
    }

    fn recall(&mut self) {
        self.focus(Focus::Query);
        if self.state.prompt.recall(&self.state.recent.all()) {
            self.start_search();
        } else {
            self.show_error("no earlier search holds this text");
        }
    }
}

/// How far a motion goes in a list that shows `page` entries.
pub fn steps(motion: Motion, page: usize) -> isize {
    match motion {
        Motion::Row(direction) => direction.steps(1),
        Motion::Page(direction) => direction.steps(page.saturating_sub(1).max(1)),
        Motion::End(direction) => direction.steps(usize::MAX),
        Motion::Sideways(_) => 0,
    }
}
