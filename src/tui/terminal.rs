//! Takes the terminal over, and gives it back as it was on every way out.

use std::fs::File;
use std::io::{self, IsTerminal, Write};
use std::process::{Command, ExitStatus};
use std::{env, panic, process};

use crossterm::clipboard::CopyToClipboard;
use crossterm::event::{DisableBracketedPaste, EnableBracketedPaste};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, style};
use ratatui::layout::Size;
use rustix::process::{Signal, kill_current_process_group};

/// Clicks and the wheel only. crossterm's own command also reports every movement, each of which
/// would wake the loop.
const MOUSE_ON: &str = "\x1b[?1000h\x1b[?1006h";
const MOUSE_OFF: &str = "\x1b[?1006l\x1b[?1000l";

/// The controlling terminal, which is there even when standard output is a pipe.
pub struct Terminal {
    tty: File,
    wants_mouse: bool,
}

impl Terminal {
    /// `None` where there is no terminal to draw on.
    pub fn find(wants_mouse: bool) -> Option<Terminal> {
        let is_attended =
            io::stdin().is_terminal() || io::stdout().is_terminal() || io::stderr().is_terminal();
        if !is_attended || env::var_os("TERM").is_some_and(|name| name == "dumb") {
            return None;
        }
        let tty = File::options().read(true).write(true).open("/dev/tty");
        Some(Terminal {
            tty: tty.ok()?,
            wants_mouse,
        })
    }

    pub fn handle(&self) -> io::Result<File> {
        self.tty.try_clone()
    }

    pub fn size(&self) -> io::Result<Size> {
        Ok(match terminal::size()? {
            // A serial line or a fresh pseudo-terminal does not know its size.
            (0, 0) => Size::new(80, 24),
            (width, height) => Size::new(width, height),
        })
    }

    pub fn enter(&mut self) -> io::Result<()> {
        // After a stop the shell may have reset the modes, which crossterm still believes are raw.
        terminal::disable_raw_mode()?;
        terminal::enable_raw_mode()?;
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

    /// Lends the terminal to a program until it ends. Call [`Terminal::enter`] afterwards.
    pub fn lend(&mut self, command: &mut Command) -> io::Result<ExitStatus> {
        leave(&self.tty);
        if !io::stdin().is_terminal() {
            command.stdin(self.handle()?);
        }
        if !io::stdout().is_terminal() {
            command.stdout(self.handle()?);
        }
        command.status()
    }

    /// Stops the job until the shell continues it. Call [`Terminal::enter`] afterwards.
    pub fn suspend(&mut self) -> io::Result<()> {
        leave(&self.tty);
        Ok(kill_current_process_group(Signal::TSTP)?)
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

/// Failures are ignored: they mean that the terminal is gone.
fn leave(mut tty: impl Write) {
    if terminal::is_raw_mode_enabled().unwrap_or(true) {
        let _ = execute!(
            tty,
            style::Print(MOUSE_OFF),
            DisableBracketedPaste,
            LeaveAlternateScreen,
            cursor::Show
        );
        let _ = terminal::disable_raw_mode();
    }
}
