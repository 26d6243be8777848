//! `value:`, `op:` and a qualified `ref:`, where searching meets insight and the resolver.

mod opcode;
mod uses;
mod value;

pub use uses::ResolvedName;

use crate::insight::Constants;
use crate::query::{self, Query};
use crate::search::Lookup;

/// A lookup, and how it was understood if that is worth saying.
type LookupWithNote = (Box<dyn Lookup>, Option<String>);

/// The query's lookup, or what is wrong with it.
pub fn of(query: &Query, constants: &Constants) -> Result<Option<LookupWithNote>, String> {
    Ok(match &query.settings.lookup {
        None => None,
        Some(query::Lookup::Uses(uses)) if uses.is_incomplete && uses.by_file.is_empty() => {
            return Err(uses.notes.join("; "));
        }
        Some(query::Lookup::Uses(uses)) => Some((Box::new(uses::ByUse(uses.clone())), None)),
        Some(query::Lookup::Value(number)) => Some((
            Box::new(value::ByValue::new(number, query, constants)),
            None,
        )),
        Some(query::Lookup::Opcode(argument)) => {
            let lookup =
                opcode::ByEncoding::new(argument).map_err(|error| format!("op: {error}"))?;
            let reading = lookup.reading();
            Some((Box::new(lookup), Some(reading)))
        }
    })
}
