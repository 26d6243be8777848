//! Ends the process when the event loop is too slow to, as when a stalled terminal blocks a write.

use std::process::{self, Command, ExitStatus};
use std::sync::Arc;
use std::time::Duration;
use std::{io, thread};

use parking_lot::Mutex;
use rustix::process::{Pid, Signal, kill_process};

use super::Preferences;
use super::event::{Effect, Event};
use super::key::Key;
use super::keymap::Action;

/// How long the loop has to end by itself, which also saves the query to the history.
pub const GRACE: Duration = Duration::from_millis(70);

#[derive(Clone)]
pub struct Watchdog {
    /// The keys that quit whichever pane has the focus.
    quit_keys: Vec<Key>,
    quit_status: i32,
    restore_terminal: fn(),
    /// The editor, while it has the terminal.
    child: Arc<Mutex<Option<Pid>>>,
}

impl Watchdog {
    pub fn new(preferences: &Preferences, restore_terminal: fn()) -> Watchdog {
        let quit_keys = preferences.keymap.keys(Action::Quit);
        Watchdog {
            quit_keys: quit_keys.filter(|key| key.text().is_none()).collect(),
            quit_status: preferences.prints_choice.into(),
            restore_terminal,
            child: Arc::default(),
        }
    }

    /// Starts the clock if the event is one that ends the browser.
    pub fn observe(&self, event: &Event) {
        let signal = match event {
            Event::Key(key) if self.quit_keys.contains(key) => None,
            Event::Perform(Effect::Terminate(signal)) => Some(*signal),
            _ => return,
        };
        // Left running, the editor would fight the shell for the terminal.
        if let Some((child, signal)) = self
            .child
            .lock()
            .zip(signal.and_then(Signal::from_named_raw))
        {
            let _ = kill_process(child, signal);
        }
        let watchdog = self.clone();
        thread::spawn(move || {
            thread::sleep(GRACE);
            // A key that was typed ahead of the editor takes effect after it.
            if signal.is_none() && watchdog.has_child() {
                return;
            }
            (watchdog.restore_terminal)();
            if let Some(signal) = signal {
                let _ = signal_hook::low_level::emulate_default_handler(signal);
            }
            process::exit(watchdog.quit_status);
        });
    }

    pub fn has_child(&self) -> bool {
        self.child.lock().is_some()
    }

    /// Runs a program that is to end when the browser is told to.
    pub fn run_child(&self, command: &mut Command) -> io::Result<ExitStatus> {
        let mut slot = self.child.lock();
        let mut child = command.spawn()?;
        *slot = Some(Pid::from_child(&child));
        drop(slot);
        let status = child.wait();
        *self.child.lock() = None;
        status
    }
}
