//! The threads that wait for keys, signals and the end of the terminal. None of them wakes unless
//! something happens.

use std::fs::File;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use crossbeam_channel::{Receiver, Sender, bounded};
use crossterm::event::{self, KeyEventKind, MouseButton, MouseEventKind};
use ratatui::layout::{Position, Size};
use rustix::event::{PollFd, PollFlags, poll};
use rustix::io::retry_on_intr;
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGWINCH};
use signal_hook::iterator::Signals;

use super::event::{Effect, Event, Gesture};
use super::keymap::Direction;

pub struct Input {
    is_paused: Arc<AtomicBool>,
    /// The reader sends twice on this to pause: once to say that it has, and once to go on.
    gate: Receiver<()>,
}

impl Input {
    pub fn start(tty: File, events: &Sender<Event>) -> io::Result<Input> {
        let is_paused = Arc::new(AtomicBool::new(false));
        let (reader_gate, gate) = bounded(0);
        let signals = Signals::new([SIGTERM, SIGHUP, SIGINT, SIGQUIT, SIGCONT])?;
        let (sender, paused) = (events.clone(), is_paused.clone());
        thread::spawn(move || forward_signals(signals, &sender, &paused));
        let (sender, paused) = (events.clone(), is_paused.clone());
        thread::spawn(move || read_keys(&sender, &paused, &reader_gate));
        let sender = events.clone();
        thread::spawn(move || await_hang_up(&tty, &sender));
        Ok(Input { is_paused, gate })
    }

    /// Runs `work` while nothing reads the terminal, so that another program gets every key.
    pub fn paused<T>(&self, work: impl FnOnce() -> T) -> io::Result<T> {
        self.is_paused.store(true, Ordering::SeqCst);
        // A resize is the one thing besides a key that wakes crossterm's reader.
        signal_hook::low_level::raise(SIGWINCH)?;
        let _ = self.gate.recv();
        let outcome = work();
        self.is_paused.store(false, Ordering::SeqCst);
        let _ = self.gate.recv();
        Ok(outcome)
    }
}

fn read_keys(events: &Sender<Event>, is_paused: &AtomicBool, gate: &Sender<()>) {
    while let Ok(event) = event::read() {
        if translate(event).is_some_and(|event| events.send(event).is_err()) {
            return;
        }
        if is_paused.load(Ordering::SeqCst) {
            let _ = gate.send(()).and_then(|()| gate.send(()));
        }
    }
    let _ = events.send(Event::Perform(Effect::Terminate(SIGHUP)));
}

fn translate(event: event::Event) -> Option<Event> {
    Some(match event {
        event::Event::Key(key) if key.kind != KeyEventKind::Release => Event::Key(key.into()),
        event::Event::Paste(text) => Event::Paste(text),
        event::Event::Resize(width @ 1.., height @ 1..) => Event::Resize(Size::new(width, height)),
        event::Event::Mouse(mouse) => {
            let gesture = match mouse.kind {
                MouseEventKind::Down(MouseButton::Left) => Gesture::Click,
                MouseEventKind::Down(MouseButton::Right) => Gesture::RightClick,
                MouseEventKind::ScrollUp => Gesture::Wheel(Direction::Back),
                MouseEventKind::ScrollDown => Gesture::Wheel(Direction::Forward),
                _ => return None,
            };
            Event::Mouse(gesture, Position::new(mouse.column, mouse.row))
        }
        _ => return None,
    })
}

fn forward_signals(mut signals: Signals, events: &Sender<Event>, is_paused: &AtomicBool) {
    for signal in &mut signals {
        let effect = match signal {
            // These were meant for the program that has the terminal.
            SIGINT | SIGQUIT if is_paused.load(Ordering::SeqCst) => continue,
            SIGCONT => Effect::Redraw,
            _ => Effect::Terminate(signal),
        };
        let _ = events.send(Event::Perform(effect));
    }
}

/// A hang-up does not always bring a signal, and crossterm's reader does not report one.
fn await_hang_up(tty: &File, events: &Sender<Event>) {
    let mut watched = [PollFd::new(tty, PollFlags::empty())];
    let woke = retry_on_intr(|| poll(&mut watched, None)).is_ok();
    if woke
        && watched[0]
            .revents()
            .intersects(PollFlags::HUP | PollFlags::ERR)
    {
        let _ = events.send(Event::Perform(Effect::Terminate(SIGHUP)));
    }
}
