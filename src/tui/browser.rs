//! The event loop, and the effects that need the terminal or the user's files.

use std::fs::File;
use std::io;
use std::ops::ControlFlow;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Context;

use super::Preferences;
use super::event::{Effect, Event};
use super::history::History;
use super::input::Input;
use super::session::Session;
use super::terminal::Terminal;
use crate::engine::{self, Engine, Hit, Location};
use crate::text::visible;

/// A flood of events still gets a frame this often.
const EVENTS_PER_FRAME: usize = 256;
const TICK: Duration = Duration::from_millis(100);
/// The most of one line that is read for a folded copy's passage.
const COPY_LINE_BYTES: usize = 240;

pub enum Ending {
    /// The user left, with these locations chosen.
    Chose(Vec<Location>),
    Signal(i32),
}

/// Runs the browser until the user leaves. The terminal is as it was when this returns.
pub fn browse(engine: Engine, preferences: Preferences, query: &str) -> anyhow::Result<Ending> {
    let mut terminal = Terminal::find(preferences.wants_mouse)
        .context("the browser needs a terminal; in a script, use `forage search QUERY`")?;
    let mut session = Session::new(Arc::new(engine), preferences, terminal.size()?);
    session.handle(Event::Paste(query.into()));
    let history = History::of_user();
    // Searching matters more than an unreadable history; saving to it will say what is wrong.
    session.state.recent = history.iter().flat_map(History::load).flatten().collect();

    terminal.restore_on_panic()?;
    let input = Input::start(terminal.handle()?, &session.sender)?;
    terminal.enter()?;
    let _watch = session.watch();
    Browser {
        output: terminal.handle()?,
        terminal,
        input,
        session,
        history,
    }
    .run()
}

/// `path:line`, with the path as ripgrep would print it.
pub fn location_bytes(location: &Location) -> Vec<u8> {
    let path = location.place.shown.as_os_str().as_encoded_bytes();
    [path, format!(":{}", location.line).as_bytes()].concat()
}

struct Browser {
    terminal: Terminal,
    output: File,
    input: Input,
    session: Session,
    history: Option<History>,
}

impl Browser {
    fn run(mut self) -> anyhow::Result<Ending> {
        let events = self.session.events.clone();
        let mut next_tick = None;
        loop {
            self.session.draw(&mut self.output)?;
            // An idle browser never wakes.
            let wants_ticks = self.session.state.wants_ticks();
            next_tick = wants_ticks.then(|| next_tick.unwrap_or_else(|| Instant::now() + TICK));
            let first = match next_tick {
                None => events.recv()?,
                Some(deadline) => events.recv_deadline(deadline).unwrap_or_else(|_| {
                    next_tick = None;
                    Event::Tick
                }),
            };
            for event in [first]
                .into_iter()
                .chain(events.try_iter().take(EVENTS_PER_FRAME))
            {
                if matches!(event, Event::Resize(_)) {
                    // The window may have shrunk and grown again, losing some of its contents.
                    self.session.screen.invalidate();
                }
                for effect in self.session.handle(event) {
                    match self.perform(effect) {
                        Ok(ControlFlow::Break(ending)) => return Ok(ending),
                        Ok(ControlFlow::Continue(())) => {}
                        Err(error) => {
                            self.session.handle(Event::Failed(format!("{error:#}")));
                        }
                    }
                }
            }
        }
    }

    fn perform(&mut self, effect: Effect) -> anyhow::Result<ControlFlow<Ending>> {
        let editor = &self.session.state.preferences.editor;
        match effect {
            Effect::Quit(chosen) => return Ok(ControlFlow::Break(Ending::Chose(chosen))),
            Effect::Terminate(signal) => return Ok(ControlFlow::Break(Ending::Signal(signal))),
            Effect::Edit(location) => self.run_editor(editor.open([&location])?)?,
            Effect::EditList(hits) => {
                let (command, _list) = editor.open_list(&self.with_lines(hits)?)?;
                self.run_editor(command)?;
            }
            Effect::CopyLocations(locations) => {
                // The clipboard may be pasted into a terminal, so names are made safe.
                let line = |location| visible(&location_bytes(location));
                let lines: Vec<_> = locations.iter().map(line).collect();
                self.terminal.copy(&lines.join("\n"))?;
            }
            Effect::CopyPassages(hits) => {
                let page = engine::page(&self.with_lines(hits)?);
                self.terminal.copy(&page)?;
            }
            Effect::Remember(search) => {
                if let Some(history) = &self.history {
                    history.add(&search).context("the history was not saved")?;
                }
            }
            Effect::Suspend => {
                self.terminal.suspend()?;
                self.take_terminal()?;
            }
            Effect::Redraw => self.take_terminal()?,
            Effect::Work(_) => unreachable!("the session runs jobs itself"),
        }
        Ok(ControlFlow::Continue(()))
    }

    fn run_editor(&mut self, mut command: Command) -> anyhow::Result<()> {
        let status = self.input.paused(|| self.terminal.lend(&mut command))?;
        self.take_terminal()?;
        let program = &self.session.state.preferences.editor.program;
        let status = status.with_context(|| format!("cannot start `{program}` (set $EDITOR)"))?;
        anyhow::ensure!(status.success(), "`{program}` ended with {status}");
        Ok(())
    }

    fn take_terminal(&mut self) -> io::Result<()> {
        self.terminal.enter()?;
        self.session.screen.invalidate();
        self.session.handle(Event::Resize(self.terminal.size()?));
        Ok(())
    }

    /// Reads the passages of unfolded copies, which may differ a little from their original.
    fn with_lines(&self, mut hits: Vec<Hit>) -> io::Result<Vec<Hit>> {
        let (engine, query) = (&self.session.engine, &self.session.state.prompt.query);
        for Hit {
            location, lines, ..
        } in hits.iter_mut().filter(|hit| hit.lines.is_empty())
        {
            let file = engine.preview(&location.place, location.offset, query)?;
            *lines = (location.start_line..=location.end_line)
                .map(|line| file.document.excerpt(line, &file.matches, COPY_LINE_BYTES))
                .collect();
        }
        Ok(hits)
    }
}
