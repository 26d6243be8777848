//! Makes sure that the system has told of every change so far.
//!
//! Linux puts the events of all of a watcher's folders in one queue. So once the creation of a
//! marker file has been heard of, so has everything that happened before it.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::router::Router;
use super::watches::{PollReason, Watches};

/// Events come within microseconds. Past this, looking at every file is the quicker way.
pub const PATIENCE: Duration = Duration::from_millis(250);

/// Takes in every event up to this moment. `false` if that can't be made certain.
pub fn flush(watches: &mut Watches, router: &mut Router) -> Result<bool, PollReason> {
    let store = router.stores().find(|store| watches.has(store));
    let Some(marker) = store.and_then(mark) else {
        return Ok(false);
    };
    let deadline = Instant::now() + PATIENCE;
    while let Ok(event) = watches.events().recv_deadline(deadline) {
        let event = event?;
        watches.note(&event);
        router.note(&event);
        if event.paths.contains(&marker) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Makes a file with a new name, and removes it.
fn mark(folder: &Path) -> Option<PathBuf> {
    let file = tempfile::NamedTempFile::with_suffix_in(".marker", folder).ok()?;
    Some(file.path().into())
}
