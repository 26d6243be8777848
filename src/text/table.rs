//! The tables in `assets/` that are compiled in.

use std::error::Error;

use serde::de::DeserializeOwned;
use serde_json::Value;

/// The tests load each, so a fault in one is a bug.
#[track_caller]
pub fn built_in_table<T: DeserializeOwned>(source: &str) -> T {
    merged_tables(&[source]).expect("a built-in table is valid")
}

/// A later table's keys replace an earlier one's.
pub fn merged_tables<T: DeserializeOwned>(sources: &[&str]) -> Result<T, Box<dyn Error>> {
    // TOML's own reader compiles to several times as much for each type.
    Ok(T::deserialize(&merged(sources)?)?)
}

fn merged(sources: &[&str]) -> Result<Value, toml::de::Error> {
    let mut all = serde_json::Map::new();
    for source in sources {
        all.append(&mut toml::from_str(source)?);
    }
    Ok(all.into())
}
