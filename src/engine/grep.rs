//! `forage grep` needs no [`Engine`](super::Engine): it reads the indexes that there are, and
//! neither builds nor writes one.

use super::Options;
use super::root::View;
use crate::grep::{Error, Haystacks, Pattern, Purpose, Reading, Selection};
use crate::index::IndexQuery;

/// The files in which `pattern` may be found.
pub fn haystacks<'a>(
    selection: &'a Selection,
    pattern: &Pattern,
    reading: &Reading,
    options: Options,
) -> Result<Haystacks<'a>, Error> {
    let index_query = match selection.purpose {
        Purpose::Names => IndexQuery::Nothing,
        Purpose::Matches | Purpose::Totals | Purpose::EveryFile => pattern.index_query(reading),
    };
    let find_index = move |folder: &_| Some(View::stored(folder, options.cache.as_deref()?)?.index);
    Haystacks::new(selection, index_query, Box::new(find_index))
}
