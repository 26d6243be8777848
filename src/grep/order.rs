//! The order in which files are searched.

use std::cmp::Ordering;
use std::time::SystemTime;

use super::Finding;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Order {
    pub key: SortKey,
    pub is_descending: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SortKey {
    Path,
    Modified,
    Accessed,
    Created,
}

impl Order {
    /// The one order that a walk can keep as it goes. The paths that were named stay as given.
    pub const OF_WALK: Order = Order {
        key: SortKey::Path,
        is_descending: false,
    };

    /// Ties stay as they were found.
    pub(super) fn sort(self, findings: Vec<Finding>) -> Vec<Finding> {
        let mut timed: Vec<_> = findings
            .into_iter()
            .map(|finding| (self.time_of(&finding), finding))
            .collect();
        timed.sort_by(|(a_time, a), (b_time, b)| {
            let ascending = match (self.key, a_time, b_time) {
                (SortKey::Path, ..) => a.path().cmp(&b.path()),
                (_, Some(a), Some(b)) => a.cmp(b),
                _ => a_time.is_none().cmp(&b_time.is_none()),
            };
            self.directed(ascending)
        });
        timed.into_iter().map(|(_, finding)| finding).collect()
    }

    fn directed(self, ascending: Ordering) -> Ordering {
        match self.is_descending {
            true => ascending.reverse(),
            false => ascending,
        }
    }

    fn time_of(self, finding: &Finding) -> Option<SystemTime> {
        let metadata = || finding.path()?.metadata().ok();
        match self.key {
            SortKey::Path => None,
            SortKey::Modified => metadata()?.modified().ok(),
            SortKey::Accessed => metadata()?.accessed().ok(),
            SortKey::Created => metadata()?.created().ok(),
        }
    }
}
