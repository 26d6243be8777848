//! What each action does, unless the pane that has the focus takes it.

use tui_input::InputRequest;

use super::Update;
use crate::tui::event::Effect;
use crate::tui::keymap::{Action, Direction, Motion};
use crate::tui::panes::{
    Finder, Help, InsightPane, Narrow, NoteInput, NoteList, OutlinePane, Palette, ReadingPane,
    Revisions, Trail,
};
use crate::tui::state::{Author, ListItem, steps};

/// The lines that one turn of the wheel, or one press of a scroll key, moves.
pub const SCROLL_LINES: usize = 3;

impl Update<'_> {
    pub fn act(&mut self, action: Action) {
        if action == Action::Cancel && !self.state.modes.has_overlay() && self.stop_asking() {
            return;
        }
        while !(self.state.modes.top().act)(self, action) {
            if !self.state.modes.has_overlay() {
                return self.act_anywhere(action);
            }
            self.close();
        }
    }

    fn act_anywhere(&mut self, action: Action) {
        let state = &mut *self.state;
        let rows = state.detail_rows();
        match action {
            Action::Accept => self.open(),
            Action::Cancel => self.close(),
            Action::Search => self.focus_query(),
            Action::Quit => self.quit(Vec::new()),
            Action::Help => state.modes.push(Help::default()),
            Action::Palette => state.modes.push(Palette::default()),
            Action::Suspend => self.effects.push(Effect::Suspend),
            Action::Redraw => self.effects.push(Effect::Redraw),
            Action::Move(motion) => self.move_caret(motion),
            Action::Select(direction) => self.select(direction.steps(1)),
            Action::Scroll(direction) => state.preview_pane.scroll(direction.steps(SCROLL_LINES)),
            Action::StepMatch(direction) => state.preview_pane.step_match(direction, rows),
            Action::ScrollHalfPage(direction) => self.scroll_rows(rows.div_ceil(2), direction),
            Action::ScrollSideways(direction) => self.scroll_sideways(direction),
            Action::GoTo(landmark) => self.go_to_landmark(landmark),
            Action::Find => Finder::open(self),
            Action::FindWord(direction) => self.find_word(direction),
            Action::Wrap => self.toggle_wrap(),
            Action::Read if state.is_reading() => self.leave_preview(),
            Action::Read => self.focus_preview(),
            Action::Zoom => ReadingPane::toggle_zoom(self),
            Action::Outline => OutlinePane::toggle(self),
            Action::Insight => InsightPane::toggle(self),
            Action::Ask(relation) => self.ask(relation, None),
            Action::Git(action) => self.act_on_git(action),
            Action::Revisions => Revisions::open(self),
            Action::Review(action) => self.act_on_review(action),
            Action::List(listing) => self.toggle_listing(listing),
            Action::JumpHistory(direction) => self.follow_jump_list(direction),
            Action::Trail => Trail::toggle(self),
            Action::Note => NoteInput::open(self),
            Action::Notes => NoteList::toggle(self),
            Action::Narrow if state.results.listing.is_of_files() && !state.is_start() => {
                self.narrow_to_row("")
            }
            Action::Narrow => Narrow::toggle(self),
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

    /// The actions that the query and the list share. Says whether it took the action.
    pub fn act_in_results(&mut self, action: Action) -> bool {
        let state = &*self.state;
        match action {
            Action::Move(motion @ (Motion::Row(_) | Motion::Page(_))) => {
                let page = state.results.visible(state.list_layout()).count();
                self.select(steps(motion, page));
            }
            Action::Accept
                if !state.is_start()
                    && state
                        .results
                        .selected_item()
                        .is_some_and(ListItem::is_folder) =>
            {
                self.toggle_fold()
            }
            _ => return false,
        }
        true
    }

    pub fn move_caret(&mut self, motion: Motion) {
        self.edit_by(match motion {
            Motion::Sideways(Direction::Back) => InputRequest::GoToPrevChar,
            Motion::Sideways(Direction::Forward) => InputRequest::GoToNextChar,
            Motion::End(Direction::Back) => InputRequest::GoToStart,
            Motion::End(Direction::Forward) => InputRequest::GoToEnd,
            Motion::Row(_) | Motion::Page(_) => return,
        });
    }

    /// Moves among the results, or among the suggestions that stand in for them.
    pub fn select(&mut self, steps: isize) {
        self.close_passing();
        let state = &mut *self.state;
        state.preview_pane.resume = None;
        if !state.is_start() {
            state.detour = None;
            state.results.menu.step(steps, state.results.items.len());
        }
        state.suggestion_menu.step(steps, state.suggestions().len());
    }

    pub fn edit_by(&mut self, request: InputRequest) {
        self.edit(|input| {
            input.handle(request);
        });
        // What was cut may have been pasted.
        if request == InputRequest::Yank && !self.state.prompt.is_empty() {
            self.state.prompt.author = Author::Paste;
        }
    }

    fn recall(&mut self) {
        self.focus_query();
        if self.state.prompt.recall(&self.state.recent.all()) {
            self.start_search();
        } else {
            self.show_error("no earlier search holds this text");
        }
    }
}
