//! The browser apart from its terminal: state, workers and frames. The event loop, the tests and
//! the benchmark all drive this.

use std::io::{self, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender, unbounded};
use ratatui::layout::Size;

use super::Preferences;
use super::event::{Effect, Event};
use super::screen::Screen;
use super::state::State;
use super::update::update;
use super::workers::Workers;
use crate::engine::{Engine, Watch};

/// How long a key's frame waits for its results, to spare a second one. Half a frame at 60 Hz.
const FRAME_PATIENCE: Duration = Duration::from_millis(8);

pub struct Session {
    pub state: State,
    pub screen: Screen,
    pub sender: Sender<Event>,
    pub events: Receiver<Event>,
    engine: Arc<Engine>,
    workers: Workers,
    frame_due: Option<Instant>,
}

impl Session {
    pub fn new(engine: Arc<Engine>, preferences: Preferences, size: Size) -> Session {
        let (sender, events) = unbounded();
        let mut state = State::new(preferences, engine.roots(), engine.totals());
        state.size = size;
        state.servers.names = engine.servers();
        state.git.revision = engine.revision().map(String::from);
        let progress_sender = sender.clone();
        engine.follow_history(true, move |progress| {
            drop(progress_sender.send(Event::CommitsRead(progress)))
        });
        Session {
            state,
            screen: Screen::default(),
            frame_due: None,
            workers: Workers::new(&engine, &sender),
            sender,
            events,
            engine,
        }
    }

    /// Keeps the results in step with the files until the watch is dropped.
    pub fn watch(&self) -> Watch {
        let engine = self.engine.clone();
        let sender = self.sender.clone();
        self.engine.watch(move |event| {
            let _ = sender.send(Event::Index(event, engine.totals()));
        })
    }

    /// Applies an event and starts its jobs. The effects that need a terminal are handed back.
    pub fn handle(&mut self, event: Event) -> Vec<Effect> {
        let mut others = Vec::new();
        for effect in update(&mut self.state, event) {
            match effect {
                Effect::Work(work) => self.workers.run(work),
                Effect::CancelJob(kind) => self.workers.cancel(kind),
                Effect::CancelQuery => self.workers.cancel_query(),
                other => others.push(other),
            }
        }
        others
    }

    /// An event that should be handled before the next frame is drawn.
    pub fn event_before_frame(&mut self) -> Option<Event> {
        if !self.state.search.is_behind() {
            return self.events.try_recv().ok();
        }
        let due = self
            .frame_due
            .get_or_insert_with(|| Instant::now() + FRAME_PATIENCE);
        self.events.recv_deadline(*due).ok()
    }

    pub fn draw(&mut self, terminal: &mut impl Write) -> io::Result<()> {
        self.frame_due = None;
        self.screen.draw(&mut self.state, terminal)
    }
}
