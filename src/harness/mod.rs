//! Ways into the crate for its benchmarks. No part of its interface.

pub use crate::tui::Headless;
