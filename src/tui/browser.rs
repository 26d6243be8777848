//! The event loop, and the effects that need the terminal or the user's files.

use std::fs::File;
use std::io;
use std::ops::ControlFlow;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Context;
use indicatif::DecimalBytes;
use itertools::Itertools;

use super::Preferences;
use super::event::{Effect, Event, ExportTo};
use super::history::UserHistory;
use super::input::Input;
use super::session::Session;
use super::state::Quote;
use super::terminal::{self, StopScope, Terminal};
use super::watchdog::Watchdog;
use crate::engine::{Engine, Location, Place};
use crate::text::visible;

/// A flood of events still gets a frame this often.
const EVENTS_PER_FRAME: usize = 256;
const TICK: Duration = Duration::from_millis(100);
/// tmux drops a sequence of over 1 MiB, and base64 adds a third.
const RELIABLE_COPY_BYTES: usize = 750_000;

pub enum Ending {
    /// The user left, with these locations chosen.
    Chose {
        locations: Vec<Location>,
        /// Why they are not all that were asked for.
        omission: Option<String>,
    },
    Signal(i32),
}

/// Runs the browser until the user leaves, starting at any `place` and column. The terminal is as it was when this returns.
pub fn browse(
    engine: Engine,
    preferences: Preferences,
    query: &str,
    place: Option<(Location, usize)>,
) -> anyhow::Result<Ending> {
    let mut terminal = Terminal::find(preferences.wants_mouse)
        .context("the browser needs a terminal; in a script, use `forage search QUERY`")?;
    let watchdog = Watchdog::new(&preferences, terminal::restore_without_blocking);
    let history = UserHistory::of_user(root_names(&engine));
    let last_place = history.as_ref().and_then(|history| history.last_place());
    let last_place =
        last_place.and_then(|(path, line)| Some(Location::of_line(engine.place_of(&path)?, line)));
    let mut session = Session::new(Arc::new(engine), preferences, terminal::size()?);
    session.state.last_place = last_place;
    session.handle(Event::Start(query.into(), place));
    // Searching matters more than an unreadable history; saving to it will say what is wrong.
    let recent = history.as_ref().and_then(|history| history.recent().ok());
    session.state.recent = recent.unwrap_or_default();

    terminal.restore_on_panic()?;
    let input = Input::start(terminal.handle()?, &session.sender, &watchdog)?;
    terminal.enter()?;
    let _watch = session.watch();
    Browser {
        output: terminal.handle()?,
        terminal,
        input,
        watchdog,
        session,
        history,
    }
    .run()
}

/// The roots as the user named them, which `--rev` leaves the same, and the servers.
fn root_names(engine: &Engine) -> Vec<String> {
    let name = |root: Place| {
        let path = Path::new(".").join(root.shown).canonicalize();
        path.unwrap_or(root.absolute).to_string_lossy().into_owned()
    };
    let folders = engine.roots().into_iter().map(name);
    folders.chain(engine.servers()).collect()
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
    watchdog: Watchdog,
    session: Session,
    history: Option<UserHistory>,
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
            let mut first = Some(first);
            for _ in 0..EVENTS_PER_FRAME {
                let Some(event) = first.take().or_else(|| self.session.event_before_frame()) else {
                    break;
                };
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
            Effect::Quit(locations) => {
                let omission = self
                    .session
                    .state
                    .marks
                    .omission
                    .take_if(|_| !locations.is_empty());
                return Ok(ControlFlow::Break(Ending::Chose {
                    locations,
                    omission,
                }));
            }
            Effect::Terminate(signal) => return Ok(ControlFlow::Break(Ending::Signal(signal))),
            Effect::Edit(location) => self.run_editor(editor.open([&location])?)?,
            Effect::Export(ExportTo::Editor, quotes) => {
                let list = editor.open_list(&quotes)?;
                self.run_editor(list.command)?;
                if let Some(caveat) = list.caveat {
                    anyhow::bail!(caveat);
                }
            }
            Effect::CopyLocations(locations) => {
                // The clipboard may be pasted into a terminal, so names are made safe.
                let line = |location| visible(&location_bytes(location));
                let lines: Vec<_> = locations.iter().map(line).collect();
                self.copy(&lines.join("\n"))?;
            }
            Effect::CopyText(text) => self.copy(&text)?,
            Effect::Export(ExportTo::Clipboard, quotes) => {
                self.copy(&quotes.iter().map(Quote::page).join("\n"))?;
            }
            Effect::RememberPlace(location) => {
                if let Some(history) = &self.history {
                    history
                        .set_last_place(&location.place.absolute, location.line)
                        .context("the place was not saved")?;
                }
            }
            Effect::Remember(search) => {
                if let Some(history) = &self.history {
                    history.add(&search).context("the history was not saved")?;
                }
            }
            Effect::Suspend => self.suspend(StopScope::Job)?,
            Effect::Stop => self.suspend(StopScope::Process)?,
            Effect::Redraw => self.take_terminal()?,
            Effect::Work(_) | Effect::CancelJob(_) | Effect::CancelQuery => {
                unreachable!("the session runs jobs itself")
            }
        }
        Ok(ControlFlow::Continue(()))
    }

    fn copy(&mut self, text: &str) -> anyhow::Result<()> {
        self.terminal.copy(text)?;
        let size = DecimalBytes(text.len() as u64);
        anyhow::ensure!(
            text.len() <= RELIABLE_COPY_BYTES,
            "sent {size} to the clipboard, which is more than many terminals take"
        );
        Ok(())
    }

    fn suspend(&mut self, scope: StopScope) -> io::Result<()> {
        self.input.paused(|| self.terminal.suspend(scope))??;
        self.take_terminal()
    }

    fn run_editor(&mut self, mut command: Command) -> anyhow::Result<()> {
        let run = || self.terminal.run(&mut command, &self.watchdog);
        let status = self.input.paused(run)?;
        self.take_terminal()?;
        let program = &self.session.state.preferences.editor.program;
        let status = status.with_context(|| format!("cannot start `{program}` (set $EDITOR)"))?;
        anyhow::ensure!(status.success(), "`{program}` ended with {status}");
        Ok(())
    }

    fn take_terminal(&mut self) -> io::Result<()> {
        self.terminal.enter()?;
        self.session.screen.invalidate();
        self.session.handle(Event::Resize(terminal::size()?));
        Ok(())
    }
}
