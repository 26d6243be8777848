//! The files to grep. `forage grep` needs no [`Engine`]: it reads the indexes that there are, and
//! neither builds nor writes one.

use std::path::Path;
use std::sync::Arc;

use super::root::{Root, View};
use super::{Engine, Inclusion, Options, Place};

use crate::grep::{Error, Finding, Haystack, Haystacks, Pattern, Purpose, Reading, Selection};
use crate::index::{Coverage, IndexQuery};
use crate::search::Interrupt;
use crate::text::Cancel;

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
    let find_index = move |folder: &_| {
        Some(View::stored(folder, options.cache.as_deref()?, &Inclusion::default())?.index)
    };
    Haystacks::new(selection, index_query, reading, Box::new(find_index))
}

impl Engine {
    /// Those of the engine's own files in which `pattern` may be found, by root and then by path.
    /// `None` for a place of which it does not have all, such as a hidden or an ignored folder.
    pub fn haystacks(
        self: &Arc<Self>,
        below: Option<&Place>,
        pattern: &Pattern,
        reading: &Reading,
        cancel: &Cancel,
    ) -> Result<Option<Vec<Finding>>, Interrupt> {
        if below.is_some_and(|place| {
            !self
                .roots
                .iter()
                .any(|root| root.has_folder(&place.absolute))
        }) {
            return Ok(None);
        }
        let index_query = pattern.index_query(reading);
        let is_wanted = |path: &Path| below.is_none_or(|folder| path.starts_with(&folder.absolute));
        self.with_repairs(cancel, |corpus| {
            let mut found = Vec::new();
            for view in &corpus.segments {
                let (admitted, records) = (
                    index_query.admitted(&view.segment, cancel)?,
                    view.segment.files(),
                );
                let may_match = |&file: &usize| {
                    admitted[file].is_some() || records[file].coverage() != Coverage::Whole
                };
                let places = view
                    .files
                    .ones()
                    .filter(may_match)
                    .map(|file| view.file(file).place());
                let places = places.filter(|it| is_wanted(&it.absolute));
                found.extend(places.map(|place| (view.root, place.shown)));
            }
            cancel.check()?;
            found.sort_unstable();
            let files = found
                .into_iter()
                .map(|(_, path)| Finding::Haystack(Haystack::listed(path)));
            let unreadable = self
                .roots
                .iter()
                .flat_map(Root::unreadable_folders)
                .filter(|it| is_wanted(it));
            let failures =
                unreadable.map(|it| Finding::Failure(format!("could not read {}", it.display())));
            Ok(Some(failures.chain(files).collect()))
        })
    }
}
