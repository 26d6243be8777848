//! Work for another thread. A [`Request`] remembers the latest job of one kind and takes only its answers.

use std::any::{Any, TypeId};
use std::sync::Arc;

use crossbeam_channel::Sender;

use super::event::{Effect, Event};
use super::generation::Generation;
use super::state::State;
use super::update::Update;
use crate::engine::{self, Engine, RefWatch, Search};
use crate::text::{Cancel, Cancelled};

/// A new job cancels the last of its type.
pub trait Job: Clone + Send + 'static {
    type Answer: Send + 'static;
    const POLICY: Policy;

    fn run(self, worker: &mut Worker<Self>) -> Result<Self::Answer, Cancelled>;

    /// `None` once the pane that asked has closed.
    fn request(state: &mut State) -> Option<&mut Request<Self>>;

    /// By default the request keeps the answer.
    fn take(update: &mut Update, answer: Self::Answer) {
        if let Some(request) = Self::request(update.state) {
            request.answer = Some(answer);
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Policy {
    /// The user waits for it, and a new query cancels it.
    Search,
    /// It adds to what is on screen, at a low priority, and a new query cancels it.
    Detail,
    /// A detail that takes a parse, and so waits until the query has stood still for a moment.
    Insight,
    /// The user waits for it, whatever becomes of the query.
    Awaited,
    /// It has a low priority, and outlives the query.
    Background,
    /// It stores what the user wrote, so it is done before the next key, which may be the last.
    Write,
}

pub struct Request<J: Job> {
    job: Option<J>,
    generation: Generation,
    is_pending: bool,
    /// It stays on screen until the next.
    pub answer: Option<J::Answer>,
}

/// What a thread keeps between its jobs.
pub struct Tools {
    pub engine: Arc<Engine>,
    pub refs: Arc<RefWatch>,
    pub events: Sender<Event>,
    /// The latest search, which a job for further results continues.
    pub search: Option<(Generation, Search)>,
    /// Dropping it stops the servers' work.
    pub server_request: Option<engine::ServerRequest>,
}

/// What a running job has at hand.
pub struct Worker<'a, J: Job> {
    pub tools: &'a mut Tools,
    pub engine: Arc<Engine>,
    pub cancel: &'a Cancel,
    /// Takes an answer that is not the last.
    pub report: Arc<dyn Fn(J::Answer) + Send + Sync>,
}

/// A job of any type, on its way to a thread.
pub struct Work {
    pub kind: TypeId,
    pub policy: Policy,
    pub generation: Generation,
    pub job: Box<dyn Any + Send>,
    run: fn(Work, &mut Tools, &Cancel),
}

/// An answer of any type, on its way back.
pub type Reply = Box<dyn FnOnce(&mut Update) + Send>;

impl<J: Job> Default for Request<J> {
    fn default() -> Request<J> {
        Request {
            job: None,
            generation: Generation::default(),
            is_pending: false,
            answer: None,
        }
    }
}

impl<J: Job> Request<J> {
    pub fn job(&self) -> Option<&J> {
        self.job.as_ref()
    }

    pub fn generation(&self) -> Generation {
        self.generation
    }

    pub fn is_pending(&self) -> bool {
        self.is_pending
    }

    /// Disowns the job, so that it is asked for again if it is still wanted.
    pub fn forget(&mut self) {
        *self = Request {
            answer: self.answer.take(),
            ..Request::default()
        };
    }
}

impl Update<'_> {
    pub fn start<J: Job>(&mut self, job: J) {
        let Some(request) = J::request(self.state) else {
            return;
        };
        request.job = Some(job.clone());
        request.generation = Generation::new();
        request.is_pending = true;
        self.effects.push(Effect::Work(Work {
            kind: TypeId::of::<J>(),
            policy: J::POLICY,
            generation: request.generation,
            job: Box::new(job),
            run: run::<J>,
        }));
    }

    /// Starts the job unless it is the one last asked for.
    pub fn keep_on<J: Job + PartialEq>(&mut self, job: J) {
        if J::request(self.state).is_some_and(|request| request.job() != Some(&job)) {
            self.start(job);
        }
    }

    pub fn stop<J: Job>(&mut self) {
        if let Some(request) = J::request(self.state) {
            if request.is_pending {
                self.effects.push(Effect::CancelJob(TypeId::of::<J>()));
            }
            request.forget();
        }
    }
}

impl Work {
    pub fn run(self, tools: &mut Tools, cancel: &Cancel) {
        (self.run)(self, tools, cancel);
    }
}

fn run<J: Job>(work: Work, tools: &mut Tools, cancel: &Cancel) {
    let generation = work.generation;
    let job = work
        .job
        .downcast::<J>()
        .expect("it was made with this function");
    let events = tools.events.clone();
    let own_cancel = cancel.clone();
    let send = move |answer, is_last| {
        // Nobody is waiting for cancelled work.
        if !own_cancel.is_cancelled() {
            let _ = events.send(reply::<J>(generation, answer, is_last));
        }
    };
    let send_early = send.clone();
    let mut worker = Worker {
        engine: tools.engine.clone(),
        tools,
        cancel,
        report: Arc::new(move |answer| send_early(answer, false)),
    };
    if let Ok(answer) = job.run(&mut worker) {
        send(answer, true);
    }
}

pub fn reply<J: Job>(generation: Generation, answer: J::Answer, is_last: bool) -> Event {
    Event::Reply(Box::new(move |update| {
        let request = J::request(update.state).filter(|request| request.generation == generation);
        if let Some(request) = request {
            request.is_pending &= !is_last;
            J::take(update, answer);
        }
    }))
}
