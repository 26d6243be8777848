//! `forage grep` needs no [`Engine`](super::Engine): it reads the indexes that there are, and
//! neither builds nor writes one.

use super::Options;
use super::root::View;
use crate::index::Requirement;
pub use crate::search::grep::*;

/// The files in which `pattern` may be found.
pub fn haystacks<'a>(
    selection: &'a Selection,
    pattern: &Pattern,
    reading: &Reading,
    options: Options,
) -> Result<Haystacks<'a>, Error> {
    let requirement = match selection.purpose {
        Purpose::Names => Requirement::Nothing,
        Purpose::Matches | Purpose::Totals | Purpose::Verdicts => pattern.requirement(reading),
    };
    let find_index = move |folder: &_| Some(View::stored(folder, options.cache.as_deref()?)?.index);
    Haystacks::new(selection, requirement, Box::new(find_index))
}
