//! The tables in `assets/` that are compiled in.

use serde::de::DeserializeOwned;
use serde_json::Value;

/// The tests load each, so a fault in one is a bug.
#[track_caller]
pub fn built_in_table<T: DeserializeOwned>(source: &str) -> T {
    merged_tables(&[source])
}

/// A later table's keys replace an earlier one's.
#[track_caller]
pub fn merged_tables<T: DeserializeOwned>(sources: &[&str]) -> T {
    // TOML's own reader compiles to four times as much for each type.
    T::deserialize(&merged(sources)).expect("a built-in table has the wrong shape")
}

#[track_caller]
fn merged(sources: &[&str]) -> Value {
    let mut all = serde_json::Map::new();
    for source in sources {
        all.append(&mut toml::from_str(source).expect("a built-in table is not TOML"));
    }
    all.into()
}
