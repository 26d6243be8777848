//! Keeps the engine fresh while it is open.
//!
//! Events are only hints of where to look: stats decide what has changed. A folder is always
//! looked at after its watch is set, so nothing can fall between the two.

mod flush;
mod refs;
mod router;
#[cfg(test)]
mod tests;
mod watch_set;
mod watches;

use std::convert::Infallible;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use crossbeam_channel::{
    Receiver, RecvTimeoutError, Sender, at, bounded, never, select, unbounded,
};
use foldhash::HashSet;
use parking_lot::Mutex;

use super::maintenance::{OnEvent, Refreshed};
use super::priority::background_pool;
use super::root::Root;
use super::{Activity, Engine, IndexEvent};
use crate::index::RefreshMode;
use crate::system::{self, tells_changes_in_order};
use crate::text::Cancel;
use crate::walk::{Focus, SETTLING_TIME};
pub use refs::RefWatch;
use router::Router;
use watches::{PollReason, Watches};

/// Merging waits for a pause this long, and gives way to the next change.
const QUIET_BEFORE_MERGE: Duration = Duration::from_secs(1);

/// Files that never stop changing are looked at less often, but still within half a second.
const MAX_PAUSE: Duration = Duration::from_millis(200);

const MIN_POLL_INTERVAL: Duration = Duration::from_millis(300);

/// Polling pauses this many times as long as it has worked.
const POLL_PAUSE_FACTOR: u32 = 10;
const MAX_POLL_INTERVAL: Duration = Duration::from_secs(10);

/// Keeps the engine fresh until dropped. Dropping waits for nothing: an index is sound at any moment.
pub struct Watch {
    cancel: Cancel,
    _alive: Sender<Infallible>,
    requests: Sender<Waiter>,
    activity: Arc<Mutex<Option<Activity>>>,
}

/// Told once the indexes have caught up, and dropped if that can't be known.
type Waiter = Sender<()>;

impl Watch {
    /// Waits until the indexes hold every change that the system has told of, or is about to.
    /// `false` if that can't be known soon, which leaves [`Engine::refresh`].
    pub fn catch_up(&self) -> bool {
        let (waiter, done) = bounded(1);
        let is_watching = *self.activity.lock() == Some(Activity::Watching);
        is_watching
            && self.requests.send(waiter).is_ok()
            && done.recv_timeout(flush::PATIENCE).is_ok()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

impl Engine {
    /// Refreshes on threads of its own, and again whenever files change. Polls where that would
    /// take more watches than the system or `$FORAGE_MAX_WATCHES` allows.
    pub fn watch(self: &Arc<Self>, on_event: impl Fn(IndexEvent) + Send + Sync + 'static) -> Watch {
        let limit = std::env::var("FORAGE_MAX_WATCHES").unwrap_or_default();
        let max_watches = limit.parse().unwrap_or_else(|_| {
            if !limit.is_empty() {
                on_event(IndexEvent::Warning(
                    "FORAGE_MAX_WATCHES is not a number".into(),
                ));
            }
            usize::MAX
        });
        system::raise_open_file_limit();
        self.watch_within(max_watches, system::WATCHES_WHOLE_TREES, on_event)
    }

    fn watch_within(
        self: &Arc<Self>,
        max_watches: usize,
        watches_whole_trees: bool,
        on_event: impl Fn(IndexEvent) + Send + Sync + 'static,
    ) -> Watch {
        let (_alive, stop) = bounded(0);
        let (asker, requests) = unbounded();
        let watch = Watch {
            cancel: Cancel::default(),
            _alive,
            requests: asker,
            activity: Arc::default(),
        };
        let activity = watch.activity.clone();
        let engine = self.clone();
        let cancel = watch.cancel.clone();
        thread::spawn(move || {
            let watch_loop = WatchLoop {
                roots: &engine.roots,
                max_watches,
                watches_whole_trees,
                cancel,
                stop,
                on_event: &on_event,
                activity,
                requests,
                waiters: Mutex::default(),
                warnings: Mutex::default(),
            };
            // Not the engine's pool, where a long count could get ahead of a change.
            let work = || {
                engine.sweep(true);
                watch_loop.run();
            };
            match background_pool() {
                Some(pool) => pool.install(work),
                None => work(),
            }
        });
        watch
    }
}

struct WatchLoop<'a> {
    roots: &'a [Root],
    max_watches: usize,
    watches_whole_trees: bool,
    cancel: Cancel,
    stop: Receiver<Infallible>,
    on_event: OnEvent<'a>,
    requests: Receiver<Waiter>,
    /// Callers of `catch_up` whose events have arrived, and who wait for the refresh.
    waiters: Mutex<Vec<Waiter>>,
    /// The last one announced.
    activity: Arc<Mutex<Option<Activity>>>,
    /// The warnings given since polling last ended, so that a retry does not repeat them.
    warnings: Mutex<HashSet<String>>,
}

impl WatchLoop<'_> {
    fn run(&self) {
        self.announce(Activity::Checking);
        while let Err(reason) = self.watch() {
            self.waiters.lock().clear();
            self.poll(&reason);
            self.warnings.lock().clear();
        }
    }

    /// Returns when stopped, or with the reason why events can no longer be relied on.
    fn watch(&self) -> Result<(), PollReason> {
        if self.cancel.is_cancelled() {
            return Ok(());
        }
        let trees = self
            .roots
            .iter()
            .filter(|root| self.watches_whole_trees && !root.is_file);
        let trees = trees.map(|root| root.absolute.clone()).collect();
        let mut watches = Watches::start(self.max_watches, trees)?;
        let mut router = Router::new(self.roots);
        let mut paused_until = Instant::now();
        while !self.cancel.is_cancelled() {
            if let Some(folders) = router.take_wanted() {
                watches.want(folders);
            }
            for folder in watches.renew()? {
                router.mark_changed(&folder);
            }
            if !router.has_due() {
                self.announce(Activity::Watching);
                for waiter in self.waiters.lock().drain(..) {
                    let _ = waiter.send(());
                }
                self.idle(&mut watches, &mut router)?;
            }
            // One save is several events, and its stats can be trusted only after a moment.
            let settled = paused_until.max(Instant::now() + SETTLING_TIME);
            while !router.is_urgent()
                && !self.is_awaited()
                && self.listen(&mut watches, &mut router, Some(settled))?
            {}
            let started = Instant::now();
            let mut results = Vec::new();
            router.run_due(|root, focus| results.push(self.refresh(root, focus)));
            if let Some(cause) = results.into_iter().collect::<Refreshed>().retry_because {
                return Err(PollReason::ReadError(cause));
            }
            paused_until = Instant::now() + MAX_PAUSE.min(2 * started.elapsed());
        }
        Ok(())
    }

    /// Sleeps until there is something to do, merging segments once things are quiet.
    fn idle(&self, watches: &mut Watches, router: &mut Router) -> Result<(), PollReason> {
        let mut wait = |until| {
            while !router.has_due() && !watches.has_lost_any() && !self.is_awaited() {
                if !self.listen(watches, router, until)? {
                    return Ok(false);
                }
            }
            Ok(true)
        };
        if wait(Some(Instant::now() + QUIET_BEFORE_MERGE))? {
            return Ok(());
        }
        let interruption = Cancel::default();
        thread::scope(|scope| {
            if !self.cancel.is_cancelled() {
                scope.spawn(|| self.merge(&interruption));
            }
            let outcome = wait(None);
            interruption.cancel();
            outcome.map(drop)
        })
    }

    fn is_awaited(&self) -> bool {
        !self.waiters.lock().is_empty()
    }

    /// Takes in one event or request. `false` if the time is up or the watch has been dropped.
    fn listen(
        &self,
        watches: &mut Watches,
        router: &mut Router,
        until: Option<Instant>,
    ) -> Result<bool, PollReason> {
        if until.is_some_and(|until| until <= Instant::now()) {
            return Ok(false);
        }
        let event = select! {
            recv(watches.events()) -> event => event.unwrap_or(Err(PollReason::Overflow))?,
            recv(self.requests) -> waiter => {
                let Ok(waiter) = waiter else { return Ok(false) };
                let is_reliable = self.roots.iter().all(|root| tells_changes_in_order(&root.absolute));
                if is_reliable && flush::flush(watches, router)? {
                    self.waiters.lock().push(waiter);
                }
                return Ok(true);
            }
            recv(self.stop) -> _ => return Ok(false),
            recv(until.map_or(never(), at)) -> _ => return Ok(false),
        };
        if watches.is_wanted(&event) {
            watches.note(&event);
            router.note(&event);
        }
        Ok(true)
    }

    /// Returns when stopped, or once the reason has passed.
    fn poll(&self, reason: &PollReason) {
        self.announce(Activity::Checking);
        loop {
            let started = Instant::now();
            let Refreshed {
                files_read,
                retry_because,
                ..
            } = self
                .roots
                .iter()
                .map(|root| self.refresh(root, None))
                .collect();
            if retry_because.is_none() && matches!(reason, PollReason::ReadError(_)) {
                return self.announce(Activity::Checking);
            }
            self.announce(Activity::Polling(
                retry_because.unwrap_or_else(|| reason.to_string()),
            ));
            // Only a look that found nothing tells what looking costs.
            let pause = match files_read {
                0 => (started.elapsed() * POLL_PAUSE_FACTOR)
                    .clamp(MIN_POLL_INTERVAL, MAX_POLL_INTERVAL),
                _ => MIN_POLL_INTERVAL,
            };
            if files_read == 0 {
                self.merge(&self.cancel);
            }
            let is_stopped = self.stop.recv_timeout(pause) == Err(RecvTimeoutError::Disconnected);
            if is_stopped || (files_read == 0 && matches!(reason, PollReason::Overflow)) {
                return;
            }
        }
    }

    fn refresh(&self, root: &Root, focus: Option<&Focus>) -> Refreshed {
        if self.cancel.is_cancelled() {
            return Refreshed::default();
        }
        root.refresh(
            focus,
            RefreshMode::Interactive,
            &self.cancel,
            &|event| match event {
                IndexEvent::Activity(activity) => self.announce(activity),
                IndexEvent::Warning(text) if !self.warnings.lock().insert(text.clone()) => {}
                other => (self.on_event)(other),
            },
        )
    }

    fn merge(&self, cancel: &Cancel) {
        for root in self.roots {
            root.merge(cancel, self.on_event);
        }
    }

    fn announce(&self, activity: Activity) {
        let mut last = self.activity.lock();
        if last.as_ref() != Some(&activity) && !self.cancel.is_cancelled() {
            *last = Some(activity.clone());
            (self.on_event)(IndexEvent::Activity(activity));
        }
    }
}
