//! Shows an index being built, on a terminal only.

use indicatif::{ProgressBar, ProgressStyle};
use parking_lot::Mutex;

use crate::engine::history::IndexingProgress;
use crate::engine::{Activity, IndexEvent};

#[derive(Default)]
pub(super) struct IndexProgress {
    bar: Mutex<Option<ProgressBar>>,
}

impl IndexProgress {
    pub fn show(&self, event: IndexEvent) {
        let mut bar = self.bar.lock();
        match event {
            IndexEvent::Activity(Activity::Indexing {
                done_bytes,
                total_bytes,
            }) => {
                let bar = bar
                    .get_or_insert_with(|| new_bar("indexing {wide_bar} {bytes} of {total_bytes}"));
                bar.set_length(total_bytes);
                bar.set_position(done_bytes);
            }
            IndexEvent::Warning(message) => {
                // Dropping the bar clears its line for the message.
                *bar = None;
                super::warn(message);
            }
            IndexEvent::Activity(_) | IndexEvent::Changed => {}
        }
    }
}

/// Shows how many commits have been read.
pub(super) fn of_commits() -> impl Fn(IndexingProgress) + Send + Sync {
    let bar = Mutex::new(None);
    move |reading| {
        let mut bar = bar.lock();
        if reading.has_ended {
            *bar = None;
            return;
        }
        let bar = bar.get_or_insert_with(|| {
            new_bar("reading commits {wide_bar} {human_pos} of {human_len}")
        });
        bar.set_length(reading.total as u64);
        bar.set_position(reading.done as u64);
    }
}

fn new_bar(template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template);
    ProgressBar::no_length()
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_finish(indicatif::ProgressFinish::AndClear)
}

pub(super) fn warn_of_unreadable(count: usize) {
    super::warn(format_args!(
        "{count} unreadable, and passed over; `forage status` tells which"
    ));
}
