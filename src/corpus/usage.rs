//! How much the rest of its root uses a file, or a name that the file defines.

use std::ops::RangeInclusive;

use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use super::{Corpus, FileRef, SegmentView};
use crate::index::{Corruption, ImportKey};
use crate::walk::stands_for_folder;

/// Counts of files.
#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    /// Those that import the file or its package.
    pub importers: usize,
    /// Those that take the name from it, as `fmt.Errorf` and `from os import stat` do.
    pub qualified: usize,
}

/// A root's position, and the first and last key of one way to import something in it.
pub(super) type Import = (usize, ImportKey, ImportKey);

/// What stands behind each count of a [`Usage`].
struct Imports {
    of_file: Vec<Import>,
    of_name: Vec<Import>,
}

impl Corpus {
    /// One for each file. `name` comes with the files of each segment that mention it, and only those
    /// then count.
    pub fn usages(
        &self,
        files: impl Iterator<Item = FileRef>,
        name: Option<(&[u8], &[&FixedBitSet])>,
    ) -> Result<Vec<Usage>, Corruption> {
        let by_file: Vec<_> = files
            .map(|at| self.imports(at, name.map(|(name, _)| name)))
            .collect();
        // Files share keys.
        let all = by_file
            .iter()
            .flat_map(|imports| imports.of_file.iter().chain(&imports.of_name));
        let mut distinct: Vec<_> = all.copied().collect();
        distinct.sort_unstable();
        distinct.dedup();
        let counts = self.count_importers(&distinct, name.map(|(_, mentioning)| mentioning))?;
        let total = |imports: &[Import]| {
            let count = |import| counts[distinct.partition_point(|other| other < import)];
            imports.iter().map(count).sum()
        };
        let usage = |imports: &Imports| Usage {
            importers: total(&imports.of_file),
            qualified: total(&imports.of_name),
        };
        Ok(by_file.iter().map(usage).collect())
    }

    /// The keys by which a file is imported. The first is that of its last name alone.
    pub(super) fn keys_of(&self, at: FileRef) -> Vec<Import> {
        self.imports(at, None).of_file
    }

    fn imports(&self, at: FileRef, name: Option<&[u8]>) -> Imports {
        let root = self.segments[at.segment as usize].root;
        let file = self.file(at);
        let mut names = file.path.rsplit(|&byte| byte == b'/');
        let [base, folder, outer] = [(); 3].map(|()| names.next());
        let stem = base
            .and_then(|base| base.split(|&byte| byte == b'.').next())
            .unwrap_or_default();
        let package = folder.unwrap_or(file.origin.name.as_bytes());
        let ways = |outer, last, name| {
            let keys = keys(outer, last, name).into_iter();
            keys.map(|keys| (root, *keys.start(), *keys.end()))
                .collect::<Vec<_>>()
        };
        let taken_from = |outer, last| name.map_or_else(Vec::new, |_| ways(outer, last, name));
        if file.language.name() == "go" || stands_for_folder(stem) {
            return Imports {
                of_file: ways(outer, package, None),
                of_name: taken_from(outer, package),
            };
        }
        Imports {
            of_file: ways(folder, stem, None),
            // A package often passes on the names of its files.
            of_name: [taken_from(folder, stem), taken_from(outer, package)].concat(),
        }
    }

    /// How many files have each of the sorted `imports`, out of those `counted` in each segment.
    fn count_importers(
        &self,
        imports: &[Import],
        counted: Option<&[&FixedBitSet]>,
    ) -> Result<Vec<usize>, Corruption> {
        let of_segment = |(index, view): (usize, &SegmentView)| {
            let counted = counted.map_or(&view.files, |counted| counted[index]);
            if counted.is_clear() {
                return Ok((0, Vec::new()));
            }
            let start = imports.partition_point(|(root, ..)| *root < view.root);
            let own = imports[start..].iter();
            let own = own.take_while(|(root, ..)| *root == view.root);
            let ranges = own.map(|&(_, first, last)| first..=last);
            Ok((start, view.segment.count_importers(ranges, counted)?))
        };
        let by_segment = self.segments.par_iter().enumerate().map(of_segment);
        let mut totals = vec![0; imports.len()];
        for (start, counts) in by_segment.collect::<Result<Vec<_>, Corruption>>()? {
            for (total, count) in totals[start..].iter_mut().zip(counts) {
                *total += count;
            }
        }
        Ok(totals)
    }
}

/// The ways to import a module. At the top of a root, what comes before its name is not known.
fn keys(outer: Option<&[u8]>, last: &[u8], name: Option<&[u8]>) -> Vec<RangeInclusive<ImportKey>> {
    let alone = ImportKey::of([b"", last], name);
    match outer.map(|outer| ImportKey::of([outer, last], name)) {
        Some(nested) => vec![alone..=alone, nested..=nested],
        None => vec![alone.with_any_outer()],
    }
}
