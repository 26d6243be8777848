//! How many threads a job that reads files is worth.

use std::sync::LazyLock;

/// The cores that this process may use. Finding out reads several files, so it is done once.
pub fn cores() -> usize {
    static CORES: LazyLock<usize> =
        LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    *CORES
}
