//! A pager's moves in the preview: pages, lines by number, sideways, and finding text.

use super::Update;
use crate::tui::cells::{glyphs, width};
use crate::tui::keymap::{Direction, Landmark, Motion};
use crate::tui::state::{Cursor, Find};

/// Further along a line, step by words or matches.
const MAX_LEFT: usize = 4000;

impl Update<'_> {
    pub fn move_in_preview(&mut self, motion: Motion, count: Option<usize>) {
        let rows = self.state.detail_rows();
        let pane = &mut self.state.preview_pane;
        match (motion, count) {
            (Motion::End(_), Some(line)) => self.go_to_line(line),
            (Motion::End(direction), None) => {
                let before = pane.position;
                pane.step_lines(direction.steps(usize::MAX));
                let line = pane.position.cursor.line;
                pane.go_to(Cursor { line, byte: 0 }, rows);
                self.record_long_move(before);
            }
            (Motion::Row(direction), _) => pane.step_lines(direction.steps(count.unwrap_or(1))),
            (Motion::Sideways(direction), _) => pane.step_word(direction),
            (Motion::Page(direction), _) => self.scroll_rows(rows.saturating_sub(1), direction),
        }
    }

    pub fn scroll_rows(&mut self, rows: usize, direction: Direction) {
        let state = &mut *self.state;
        let top = state.preview_pane.position.top;
        let from = top.saturating_sub(usize::from(direction == Direction::Back));
        let lines = state.lines_filling(rows.max(1), from, direction);
        state.preview_pane.scroll(direction.steps(lines));
    }

    pub fn go_to_line(&mut self, line: usize) {
        if self.state.preview_pane.preview().is_none() {
            return self.show_error("there is no file in the preview");
        }
        self.focus_preview();
        let rows = self.state.detail_rows();
        let pane = &mut self.state.preview_pane;
        let before = pane.position;
        pane.go_to_line(line, rows);
        self.record_long_move(before);
    }

    /// By half the pane, and no further than the longest line on screen. The cursor comes along.
    pub fn scroll_sideways(&mut self, direction: Direction) {
        let state = &mut *self.state;
        if state.reader.wraps {
            return self.show_error("long lines are wrapped");
        }
        let columns = state.code_columns();
        let rows = state.detail_rows();
        let pane = &mut state.preview_pane;
        let Some(document) = pane.preview().map(|preview| preview.document.clone()) else {
            return;
        };
        let shown = |line| {
            let text = document.line(line);
            &text[..text.len().min(MAX_LEFT * char::MAX.len_utf8())]
        };
        let position = &mut pane.position;
        let lines = position.top..position.top + rows;
        let longest = lines.map(|line| width(shown(line))).max().unwrap_or(0);
        if direction == Direction::Forward && position.left + columns >= longest {
            return;
        }
        let left = position
            .left
            .saturating_add_signed(direction.steps(columns / 2));
        position.left = left.min(MAX_LEFT);
        let text = shown(position.cursor.line);
        let first = glyphs(text, 0).find(|glyph| glyph.column >= position.left);
        position.cursor.byte = first.map_or(position.left.max(text.len()), |glyph| glyph.offset);
    }

    pub fn toggle_wrap(&mut self) {
        self.state.reader.wraps ^= true;
        self.state.preview_pane.position.left = 0;
    }

    pub fn go_to_landmark(&mut self, landmark: Landmark) {
        self.focus_preview();
        let rows = self.state.detail_rows();
        let before = self.state.preview_pane.position;
        if !self.state.preview_pane.go_to_landmark(landmark, rows) {
            return self.show_error("no bracket here has a partner");
        }
        if landmark == Landmark::OtherBracket {
            self.record_long_move(before);
        }
    }

    pub fn find_word(&mut self, direction: Direction) {
        self.focus_preview();
        let rows = self.state.detail_rows();
        let pane = &mut self.state.preview_pane;
        let before = pane.position;
        let Some(word) = pane.word_text() else {
            return self.show_error("there is no word under the preview's cursor");
        };
        pane.find = Find::of_word(word);
        pane.go_to_word();
        pane.refresh_find();
        pane.step_match(direction, rows);
        self.record_long_move(before);
    }
}
