//! A program on a pseudo-terminal, and the screen that it draws.

use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::BorrowedFd;
use std::time::{Duration, Instant};

use portable_pty::{Child, CommandBuilder, ExitStatus, MasterPty, PtySize, native_pty_system};
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process};

use crate::sandbox::Sandbox;

/// Only a failing test waits this long.
const PATIENCE: Duration = Duration::from_secs(30);

const END_OF_FRAME: &[u8] = b"\x1b[?2026l";

pub struct Pty {
    /// `None` once it has been hung up.
    master: Option<(Box<dyn MasterPty + Send>, File)>,
    child: Box<dyn Child + Send + Sync>,
    parser: vt100::Parser,
    /// Every byte that the program has written.
    pub output: Vec<u8>,
}

impl Pty {
    /// Runs a shell script at 120×30 in the sandbox's tree, with the binary as `$FORAGE`.
    pub fn run(sandbox: &Sandbox, script: &str) -> Pty {
        let pair = native_pty_system().openpty(size(120, 30)).unwrap();
        let mut command = CommandBuilder::new("/bin/sh");
        command.args(["-c", script]);
        command.cwd(sandbox.tree());
        command.env_clear();
        for (name, value) in sandbox.environment() {
            command.env(name, value);
        }
        command.env("TERM", "xterm-256color");
        command.env("FORAGE", env!("CARGO_BIN_EXE_forage"));
        // SAFETY: the master owns this descriptor, and is alive while it is copied.
        let descriptor = unsafe { BorrowedFd::borrow_raw(pair.master.as_raw_fd().unwrap()) };
        let file = descriptor.try_clone_to_owned().unwrap().into();
        Pty {
            child: pair.slave.spawn_command(command).unwrap(),
            master: Some((pair.master, file)),
            parser: vt100::Parser::new(30.try_into().unwrap(), 120.try_into().unwrap(), 0),
            output: Vec::new(),
        }
    }

    pub fn screen(&self) -> &vt100::Screen {
        self.parser.screen()
    }

    pub fn send(&mut self, keys: &str) -> &mut Pty {
        let (_, file) = self.master.as_mut().unwrap();
        file.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn expect(&mut self, text: &str) -> &mut Pty {
        self.until(text, |pty| pty.screen().contents().contains(text))
    }

    /// Waits for a whole frame of the browser that shows no work on the index.
    pub fn settled(&mut self) -> &mut Pty {
        self.until("an index that is up to date", |pty| {
            let screen = pty.screen().contents();
            let status = screen.lines().last().unwrap_or_default();
            let is_busy = ["checking", "indexing", "polling"].map(|word| status.contains(word));
            pty.output.ends_with(END_OF_FRAME) && !is_busy.contains(&true)
        })
    }

    pub fn until(&mut self, what: &str, mut is_done: impl FnMut(&mut Pty) -> bool) -> &mut Pty {
        let start = Instant::now();
        while !is_done(self) {
            let screen = self.screen().contents();
            assert!(
                start.elapsed() < PATIENCE,
                "waited in vain for {what}:\n{screen}"
            );
            if !self.read() {
                std::thread::sleep(Duration::from_millis(5));
            }
        }
        self
    }

    /// Waits for the program to end, and takes in its last output.
    pub fn finish(&mut self) -> ExitStatus {
        self.until("the end", |pty| pty.child.try_wait().unwrap().is_some());
        while self.read() {}
        self.child.wait().unwrap()
    }

    pub fn resize(&mut self, columns: u16, rows: u16) {
        let (master, _) = self.master.as_ref().unwrap();
        master.resize(size(columns, rows)).unwrap();
    }

    pub fn signal(&self, signal: Signal) {
        let pid = Pid::from_raw(self.child.process_id().unwrap() as i32);
        kill_process(pid.unwrap(), signal).unwrap();
    }

    /// Makes every write to the terminal block, as on a link that has stalled.
    pub fn stall(&self) {
        use rustix::fs::{Mode, OFlags, open};
        let (master, _) = self.master.as_ref().unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY;
        let tty = open(master.tty_name().unwrap(), flags, Mode::empty()).unwrap();
        rustix::termios::tcflow(tty, rustix::termios::Action::OOff).unwrap();
    }

    pub fn hang_up(&mut self) {
        self.master = None;
    }

    /// Whether the terminal is as a shell expects to find it.
    pub fn is_restored(&self) -> bool {
        use rustix::termios::{LocalModes, tcgetattr};
        let (screen, (_, file)) = (self.screen(), self.master.as_ref().unwrap());
        let cooked = LocalModes::ICANON | LocalModes::ECHO | LocalModes::ISIG;
        tcgetattr(file).unwrap().local_modes.contains(cooked)
            && !screen.alternate_screen()
            && !screen.hide_cursor()
            && !screen.bracketed_paste()
            && screen.mouse_protocol_mode() == vt100::MouseProtocolMode::None
    }

    /// Takes in what is waiting, and says whether there was anything.
    fn read(&mut self) -> bool {
        let Some((_, file)) = &mut self.master else {
            return false;
        };
        let ready = poll(
            &mut [PollFd::new(file, PollFlags::IN)],
            Some(&Timespec::default()),
        );
        let mut bytes = [0; 1 << 16];
        let length = if ready == Ok(1) {
            file.read(&mut bytes).unwrap_or(0)
        } else {
            0
        };
        self.parser.process(&bytes[..length]);
        self.output.extend_from_slice(&bytes[..length]);
        length > 0
    }
}

impl Drop for Pty {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            let _ = self.child.kill();
        }
    }
}

fn size(cols: u16, rows: u16) -> PtySize {
    PtySize {
        rows,
        cols,
        ..PtySize::default()
    }
}
