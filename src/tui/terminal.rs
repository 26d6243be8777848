//! Takes the terminal over, and gives it back as it was on every way out.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::os::fd::AsFd;
use std::process::{Command, ExitStatus};
use std::{env, panic, process, thread};

use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, style};
use ratatui::layout::Size;
use rustix::process::{Signal, getpgrp, getpid, kill_current_process_group, kill_process};
use rustix::termios::tcgetpgrp;

use super::watchdog::{GRACE, Watchdog};
use crate::system::terminal::{open, open_for_child, open_without_blocking, with_default_stop};

/// Clicks and the wheel only. crossterm's own command also reports every movement, each of which
/// would wake the loop.
const MOUSE_ON: &str = "\x1b[?1000h\x1b[?1006h";
const MOUSE_OFF: &str = "\x1b[?1006l\x1b[?1000l";

/// The controlling terminal, which is there even when standard output is a pipe.
pub struct Terminal {
    tty: File,
    wants_mouse: bool,
}

#[derive(Clone, Copy)]
pub enum StopScope {
    /// With the rest of a pipeline, as Ctrl-Z does.
    Job,
    Process,
}

impl Terminal {
    /// `None` where there is no terminal to draw on.
    pub fn find(wants_mouse: bool) -> Option<Terminal> {
        let is_attended =
            io::stdin().is_terminal() || io::stdout().is_terminal() || io::stderr().is_terminal();
        if !is_attended || env::var_os("TERM").is_some_and(|name| name == "dumb") {
            return None;
        }
        Some(Terminal {
            tty: open().ok()?,
            wants_mouse,
        })
    }

    pub fn handle(&self) -> io::Result<File> {
        self.tty.try_clone()
    }

    pub fn enter(&mut self) -> io::Result<()> {
        // After a stop the shell may have reset the modes, which crossterm still believes are raw.
        terminal::disable_raw_mode()?;
        terminal::enable_raw_mode()?;
        // The theme has taken `NO_COLOR` into account, and may overrule it.
        style::force_color_output(true);
        let mouse = style::Print(if self.wants_mouse { MOUSE_ON } else { "" });
        execute!(self.tty, EnterAlternateScreen, EnableBracketedPaste, mouse)
    }

    /// A panic on any thread ends the process, since the browser cannot work with a part missing.
    pub fn restore_on_panic(&self) -> io::Result<()> {
        let tty = self.handle()?;
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            leave(&tty);
            report(panic);
            process::exit(101);
        }));
        Ok(())
    }

    /// Gives the terminal to a program until it ends. Call [`Terminal::enter`] afterwards.
    pub fn run(&mut self, command: &mut Command, watchdog: &Watchdog) -> io::Result<ExitStatus> {
        leave(&self.tty);
        let tty = || open_for_child([io::stdin().as_fd(), io::stderr().as_fd()]);
        if !io::stdin().is_terminal() {
            command.stdin(tty()?);
        }
        if !io::stdout().is_terminal() {
            command.stdout(tty()?);
        }
        // An editor that suspends itself stops the whole job.
        with_default_stop(|| watchdog.run_child(command))
    }

    /// Stops until the shell continues the job. Call [`Terminal::enter`] afterwards.
    pub fn suspend(&mut self, scope: StopScope) -> io::Result<()> {
        leave(&self.tty);
        with_default_stop(|| match scope {
            StopScope::Job => kill_current_process_group(Signal::TSTP),
            StopScope::Process => kill_process(getpid(), Signal::TSTP),
        })?;
        // `kill %1` continues a job in the background, where taking the terminal would stop it again.
        if tcgetpgrp(&self.tty).is_ok_and(|group| group != getpgrp()) {
            thread::sleep(4 * GRACE);
        }
        Ok(())
    }

    /// Sets the clipboard through the terminal (OSC 52), which works over SSH.
    pub fn copy(&mut self, text: &str) -> io::Result<()> {
        execute!(self.tty, CopyToClipboard::to_clipboard_from(text))
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        leave(&self.tty);
    }
}

pub fn size() -> io::Result<Size> {
    Ok(match terminal::size()? {
        // A serial line or a fresh pseudo-terminal does not know its size.
        (0, 0) => Size::new(80, 24),
        (width, height) => Size::new(width, height),
    })
}

/// For a thread that cannot wait for the terminal to take more output.
pub fn restore_without_blocking() {
    if let Ok(tty) = open_without_blocking() {
        leave(tty);
    }
}

/// Failures are ignored: they mean that the terminal is gone.
fn leave(mut tty: impl Write) {
    if terminal::is_raw_mode_enabled().unwrap_or(true) {
        let _ = execute!(
            tty,
            terminal::EndSynchronizedUpdate,
            style::Print(MOUSE_OFF),
            DisableBracketedPaste,
            LeaveAlternateScreen,
            cursor::Show
        );
        let _ = terminal::disable_raw_mode();
    }
}
