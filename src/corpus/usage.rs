//! How much the rest of its root uses a file, or a name that the file defines.

use std::ops::RangeInclusive;

use fixedbitset::FixedBitSet;

use super::{Corpus, FileRef};
use crate::index::{Corruption, ImportKey};

/// Counts of files.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// Those that import the file or its package.
    pub importers: usize,
    /// Those that take the name from it, as `fmt.Errorf` and `from os import stat` do.
    pub qualified: usize,
}

impl Corpus {
    /// `name` comes with the files of each segment that mention it, and only those then count.
    pub fn usage(
        &self,
        at: FileRef,
        name: Option<(&[u8], &[&FixedBitSet])>,
    ) -> Result<Usage, Corruption> {
        let (own, file) = (&self.segments[at.segment as usize], self.file(at));
        let mut names = file.path.rsplit(|&byte| byte == b'/');
        let [base, folder, outer] = [(); 3].map(|()| names.next());
        let stem = base
            .and_then(|base| base.split(|&byte| byte == b'.').next())
            .unwrap_or_default();
        let package = folder.unwrap_or(file.origin.name.as_bytes());
        let is_package = file.language.name() == "go" || stands_for_folder(stem);
        let (mut imported, mut taken) = (Vec::new(), Vec::new());
        if is_package {
            imported = keys(outer, package, None);
        } else {
            imported.extend(keys(folder, stem, None));
            taken.extend(
                name.into_iter()
                    .flat_map(|(name, _)| keys(folder, stem, Some(name))),
            );
        }
        // A package often passes on the names of its files.
        taken.extend(
            name.into_iter()
                .flat_map(|(name, _)| keys(outer, package, Some(name))),
        );

        let mut usage = Usage::default();
        for (index, view) in self
            .segments
            .iter()
            .enumerate()
            .filter(|(_, it)| it.root == own.root)
        {
            let counted = name.map_or(&view.files, |(_, mentioning)| mentioning[index]);
            let count = |keys: &[RangeInclusive<ImportKey>]| {
                let each = keys.iter().map(|key| {
                    Ok(view
                        .segment
                        .importers(key)?
                        .filter(|&file| counted.contains(file))
                        .count())
                });
                each.sum::<Result<usize, Corruption>>()
            };
            usage.importers += count(&imported)?;
            usage.qualified += count(&taken)?;
        }
        Ok(usage)
    }
}

/// Whether a file with this name, less its extension, is imported by the name of its folder.
pub fn stands_for_folder(stem: &[u8]) -> bool {
    matches!(stem, b"index" | b"mod" | b"__init__" | b"init")
}

/// The ways to import a module. At the top of a root, what comes before its name is not known.
fn keys(outer: Option<&[u8]>, last: &[u8], name: Option<&[u8]>) -> Vec<RangeInclusive<ImportKey>> {
    let alone = ImportKey::of([b"", last], name);
    match outer.map(|outer| ImportKey::of([outer, last], name)) {
        Some(nested) => vec![alone..=alone, nested..=nested],
        None => vec![alone.with_any_outer()],
    }
}
