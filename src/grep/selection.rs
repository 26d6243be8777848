//! Where to search.

use std::path::PathBuf;

use super::{Filter, Order};
use crate::walk::cores;

/// The path that stands for standard input.
pub const STDIN: &str = "-";

/// Past this, threads mostly wait for each other.
const MAX_DEFAULT_THREADS: usize = 12;

#[derive(Default)]
pub struct Selection {
    /// If empty, the current folder, whose files are then printed without `./`.
    pub paths: Vec<PathBuf>,
    pub filter: Filter,
    pub order: Option<Order>,
    /// Zero leaves the number to forage.
    pub threads: usize,
    /// Whether an index is believed without a look for changes.
    pub trusts_index: bool,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Purpose {
    /// A file without a match is of no interest.
    #[default]
    Matches,
    /// Such a file is only counted, with its size.
    Totals,
    /// Something is said of every file, match or none.
    EveryFile,
    /// The files are listed and not searched.
    Names,
}

impl Selection {
    pub fn is_one_file(&self) -> bool {
        matches!(&self.paths[..], [path] if path == STDIN || !path.is_dir())
    }

    /// With one thread there is one visitor, which sees everything in order.
    pub fn thread_count(&self) -> usize {
        match self.threads {
            _ if self.order.is_some() || self.is_one_file() => 1,
            0 => cores().min(MAX_DEFAULT_THREADS),
            threads => threads,
        }
    }
}
