//! A browser with no terminal, for the keystroke benchmark.

use std::io;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use ratatui::layout::Size;

use super::Preferences;
use super::event::Event;
use super::key::Key;
use super::session::Session;
use crate::config::Config;
use crate::engine::{Engine, Options};

/// The real update, workers, search and drawing, with each frame's bytes thrown away.
pub struct Headless(Session);

impl Headless {
    /// Opens the roots' indexes as they stand.
    pub fn open(roots: &[PathBuf], width: u16, height: u16) -> anyhow::Result<Headless> {
        let engine = Arc::new(Engine::open(roots, Options::from_environment())?);
        let preferences = Preferences::new(&Config::default())?;
        Ok(Headless(Session::new(
            engine,
            preferences,
            Size::new(width, height),
        )))
    }

    /// Types a character, and returns once the frame with its final first page is drawn.
    pub fn type_char(&mut self, c: char) -> anyhow::Result<()> {
        self.take(Event::Key(Key::of_char(c)))?;
        while !self.0.state.has_first_page() {
            self.take(self.0.events.recv()?)?;
        }
        Ok(())
    }

    /// Returns once the frame with the selected result's preview is drawn.
    pub fn await_preview(&mut self) -> anyhow::Result<()> {
        while self.0.state.preview_pane.is_loading() {
            self.take(self.0.events.recv()?)?;
        }
        Ok(())
    }

    /// Lets the work behind the first page go on, as it does between a typist's keys.
    pub fn pause(&mut self, length: Duration) -> anyhow::Result<()> {
        let end = Instant::now() + length;
        while let Ok(event) = self.0.events.recv_deadline(end) {
            self.take(event)?;
        }
        Ok(())
    }

    /// Empties the input line.
    pub fn clear(&mut self) -> anyhow::Result<()> {
        self.take(Event::Key("ctrl-u".parse().map_err(anyhow::Error::msg)?))
    }

    /// One turn of the loop: this event, any others that are waiting, and a frame.
    fn take(&mut self, event: Event) -> anyhow::Result<()> {
        self.0.handle(event);
        while let Some(event) = self.0.event_before_frame() {
            self.0.handle(event);
        }
        Ok(self.0.draw(&mut io::sink())?)
    }
}
