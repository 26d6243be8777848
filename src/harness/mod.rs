//! Ways into the crate for its benchmarks and fuzz targets. No part of its interface.

pub use crate::index::fuzz::Specimen;
pub use crate::query::fuzz::check_query;
pub use crate::tui::Headless;
