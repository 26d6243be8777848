//! The files to grep. `forage grep` needs no [`Engine`]: it reads the indexes that there are, and
//! neither builds nor writes one.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::root::{Root, View};
use super::{Engine, Inclusion, Options, Place};
use crate::grep::{Error, Haystacks, Pattern, Purpose, ReadOptions, Selection};
use crate::index::{Coverage, IndexQuery};
use crate::search::Interrupt;
use crate::text::Cancel;

/// The files in which `pattern` may be found. The indexes that it opens are never closed.
pub fn haystacks<'a>(
    selection: &'a Selection,
    pattern: &Pattern,
    reading: &ReadOptions,
    options: Options,
) -> Result<Haystacks<'a>, Error> {
    let index_query = match selection.purpose {
        Purpose::Names => IndexQuery::Nothing,
        Purpose::Matches | Purpose::Totals | Purpose::EveryFile => pattern.index_query(reading),
    };
    let find_index = move |folder: &_| {
        let index = View::stored(folder, options.cache.as_deref()?, &Inclusion::default())?.index;
        // The process ends with the search, and unmapping each segment first would add a sixth to it.
        std::mem::forget(index.clone());
        Some(index)
    };
    Haystacks::new(selection, index_query, reading, Box::new(find_index))
}

pub struct FilesToGrep {
    /// By root and then by path.
    pub files: Vec<Place>,
    pub unreadable: Vec<PathBuf>,
}

impl Engine {
    /// Those of the engine's own files in which `pattern` may be found.
    pub fn haystacks(
        self: &Arc<Self>,
        below: Option<&Place>,
        pattern: &Pattern,
        reading: &ReadOptions,
        cancel: &Cancel,
    ) -> Result<FilesToGrep, Interrupt> {
        let index_query = pattern.index_query(reading);
        let is_wanted = |path: &Path| below.is_none_or(|folder| path.starts_with(&folder.absolute));
        self.with_repairs(cancel, |corpus| {
            let mut found = Vec::new();
            for view in &corpus.segments {
                let admitted = index_query.admitted(&view.segment, cancel)?;
                let records = view.segment.files();
                let may_match = |&file: &usize| {
                    admitted[file].is_some() || records[file].coverage() != Coverage::Whole
                };
                let places = view
                    .files
                    .ones()
                    .filter(may_match)
                    .map(|file| view.file(file).place());
                let places = places.filter(|place| is_wanted(&place.absolute));
                found.extend(places.map(|place| (view.root, place)));
            }
            cancel.check()?;
            found.sort_unstable_by(|a, b| (a.0, &a.1.shown).cmp(&(b.0, &b.1.shown)));
            let unreadable = self.roots.iter().flat_map(Root::unreadable_folders);
            Ok(FilesToGrep {
                files: found.into_iter().map(|(_, place)| place).collect(),
                unreadable: unreadable.filter(|folder| is_wanted(folder)).collect(),
            })
        })
    }
}
