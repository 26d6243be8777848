//! Sends the terminal what changed since the last frame, in one write.

use std::io::{self, Write};
use std::mem;

use crossterm::terminal::{BeginSynchronizedUpdate, Clear, ClearType, EndSynchronizedUpdate};
use crossterm::{cursor, queue};
use ratatui::backend::{Backend, CrosstermBackend};
use ratatui::buffer::Buffer;

use super::state::State;
use super::view;

#[derive(Default)]
pub struct Screen {
    shown: Buffer,
    next: Buffer,
    bytes: Vec<u8>,
}

impl Screen {
    /// Draws the state, and tells it what the mouse would now hit.
    pub fn draw(&mut self, state: &mut State, terminal: &mut impl Write) -> io::Result<()> {
        let area = state.size.into();
        self.bytes.clear();
        queue!(self.bytes, BeginSynchronizedUpdate, cursor::Hide)?;
        if self.shown.area != area {
            self.shown = Buffer::empty(area);
            self.next = Buffer::empty(area);
            queue!(self.bytes, Clear(ClearType::All))?;
        }
        self.next.reset();
        let drawn = view::draw(state, &mut self.next);
        state.targets = drawn.targets;
        CrosstermBackend::new(&mut self.bytes).draw(self.shown.diff_iter(&self.next))?;
        if let Some(caret) = drawn.caret {
            queue!(self.bytes, cursor::MoveTo(caret.x, caret.y), cursor::Show)?;
        }
        queue!(self.bytes, EndSynchronizedUpdate)?;
        mem::swap(&mut self.shown, &mut self.next);
        terminal.write_all(&self.bytes)
    }

    /// Makes the next frame a whole one, for when the terminal's contents are unknown.
    pub fn invalidate(&mut self) {
        self.shown = Buffer::default();
    }
}
