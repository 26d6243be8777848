//! The threads that wait for keys and for signals. Neither wakes unless something happens.

use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::thread;
use std::time::Instant;

use crossbeam_channel::{Receiver, Sender, bounded};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP, SIGWINCH};
use signal_hook::iterator::Signals;

use super::decoder::Decoder;
use super::event::{Effect, Event};
use super::terminal;
use super::watchdog::Watchdog;
use crate::system::terminal::wait_for_input;

pub struct Input {
    /// A byte on this asks the reader to pause.
    waker: UnixStream,
    /// The reader sends twice on this to pause: once to say that it has, and once to go on.
    gate: Receiver<()>,
}

impl Input {
    pub fn start(tty: File, events: &Sender<Event>, watchdog: &Watchdog) -> io::Result<Input> {
        let (reader_gate, gate) = bounded(0);
        let (waker, woken) = UnixStream::pair()?;
        let signals = [SIGTERM, SIGHUP, SIGINT, SIGQUIT, SIGTSTP, SIGCONT, SIGWINCH];
        let signals = Signals::new(signals)?;
        let sender = events.clone();
        let guard = watchdog.clone();
        thread::spawn(move || forward_signals(signals, &sender, &guard));
        let sender = events.clone();
        let guard = watchdog.clone();
        thread::spawn(move || {
            let send = |event| {
                guard.observe(&event);
                let _ = sender.send(event);
            };
            // A hang-up does not always bring a signal, but it does end the input.
            if read_keys(tty, woken, &reader_gate, send).is_err() {
                send(Event::Perform(Effect::Terminate(SIGHUP)));
            }
        });
        Ok(Input { waker, gate })
    }

    /// Runs `work` while nothing reads the terminal, so that another program gets every key.
    pub fn paused<T>(&self, work: impl FnOnce() -> T) -> io::Result<T> {
        (&self.waker).write_all(&[0])?;
        let _ = self.gate.recv();
        let outcome = work();
        let _ = self.gate.recv();
        Ok(outcome)
    }
}

/// Returns once the [`Input`] is dropped, and fails once the terminal is gone.
fn read_keys(
    mut tty: File,
    mut woken: UnixStream,
    gate: &Sender<()>,
    send: impl Fn(Event),
) -> io::Result<()> {
    let mut decoder = Decoder::default();
    let mut bytes = [0; 4096];
    let mut deadline: Option<Instant> = None;
    loop {
        let timeout = deadline.map(|end| end.saturating_duration_since(Instant::now()));
        let events = match wait_for_input([woken.as_fd(), tty.as_fd()], timeout) {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            Err(error) => return Err(error),
            Ok([false, false]) => decoder.flush(),
            Ok([true, _]) => {
                if woken.read(&mut [0])? == 0 {
                    return Ok(());
                }
                let _ = gate.send(()).and_then(|()| gate.send(()));
                // The rest of a sequence has gone to the other program.
                decoder = Decoder::default();
                Vec::new()
            }
            Ok(_) => match tty.read(&mut bytes)? {
                0 => return Err(io::ErrorKind::UnexpectedEof.into()),
                length => decoder.feed(&bytes[..length]),
            },
        };
        deadline = decoder.timeout().map(|wait| Instant::now() + wait);
        events.into_iter().for_each(&send);
    }
}

fn forward_signals(mut signals: Signals, events: &Sender<Event>, watchdog: &Watchdog) {
    for signal in &mut signals {
        let event = match signal {
            // These were meant for the editor.
            SIGINT | SIGQUIT if watchdog.has_child() => continue,
            SIGWINCH => match terminal::size() {
                Ok(size) if size.width > 0 && size.height > 0 => Event::Resize(size),
                _ => continue,
            },
            SIGTSTP => Event::Perform(Effect::Stop),
            SIGCONT => Event::Perform(Effect::Redraw),
            _ => Event::Perform(Effect::Terminate(signal)),
        };
        watchdog.observe(&event);
        let _ = events.send(event);
    }
}
