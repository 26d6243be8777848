//! Fills a review from a repository and its submodules, a batch of files at a time.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use rayon::prelude::*;

use super::files::Content;
use super::load::LoadedFile;
use super::{ChangedFile, Review, seen};
use crate::corpus::Place;
use crate::git::{self, ObjectId, Part};
use crate::history::objects::Blobs;
use crate::history::version::{FILES, is_plain};
use crate::history::{Base, Error, History, Located, Version};
use crate::text::Cancel;
use crate::walk::LeftOut;

/// How many files' texts are in memory at once.
const BATCH_FILES: usize = 64;

pub struct ReviewOptions<'a> {
    /// The revision to compare with, in place of the default branch.
    pub base: Option<&'a str>,
    /// Takes the lexer's definitions and only tracked files. Parsing and listing every folder are most of the time.
    pub is_draft: bool,
    /// Whether to show the text of hidden files that git does not track, or no longer does.
    pub takes_hidden: bool,
    pub place_of: &'a (dyn Fn(&Path) -> Place + Sync),
}

impl History {
    /// Adds what has changed at or below a root.
    pub fn review(
        &self,
        root: &Path,
        options: &ReviewOptions,
        review: &mut Review,
        cancel: &Cancel,
    ) -> Result<(), Error> {
        let located = self.locate(root, cancel)?;
        let base = located.base(options.base.or(self.base.as_deref()), cancel)?;
        review.notes.extend(base.caveat().map(String::from));
        self.review_repository(
            &located,
            located.top_above(root),
            &base,
            options,
            review,
            cancel,
        )
    }

    /// `top` is where the repository's top lies among the roots' own paths.
    fn review_repository(
        &self,
        located: &Located,
        top: &Path,
        base: &Base,
        options: &ReviewOptions,
        review: &mut Review,
        cancel: &Cancel,
    ) -> Result<(), Error> {
        let cached = self.cached(located, cancel)?;
        let sieve = cached.rule.sieve();
        let mut pairs = match options.is_draft {
            true => located.tracked_pairs(base, cancel)?,
            false => located.pairs_since(base, cancel)?,
        };
        for pair in &mut pairs {
            let refusal = |path: &PathBuf| match sieve.check(&git::bytes(path)) {
                _ if !is_plain(path) => Some("its name leads out of the repository".into()),
                Err(Some(LeftOut::Hidden)) if options.takes_hidden => None,
                Err(reason) => {
                    Some(reason.map_or("outside the root".into(), |reason| reason.to_string()))
                }
                Ok(()) => None,
            };
            if let Some(reason) = refusal(&pair.path).or_else(|| refusal(&pair.old_path)) {
                pair.withhold(format!("not shown: {reason}"));
            }
        }
        let contents = pairs.iter().flat_map(|pair| [&pair.old, &pair.new]);
        let ids = contents.filter_map(Content::blob);
        let mut blobs = Blobs::of(&located.repository, ids, cancel)?;

        let copy = |commit: Option<&ObjectId>, path: &Path| {
            let absolute = Part::Added.copy_path(&cached.folder.join(FILES), commit?, path);
            self.reviewed.lock().insert(absolute.clone());
            Some(Place {
                absolute,
                ..(options.place_of)(&top.join(path))
            })
        };
        let seen = seen::digests(&cached.folder);
        for batch in &pairs.into_iter().chunks(BATCH_FILES) {
            let mut loaded = Vec::new();
            for pair in batch {
                let place = (options.place_of)(&top.join(&pair.path));
                let new = match located.version {
                    _ if pair.new == Content::None => None,
                    Version::Working => Some(place.clone()),
                    _ if place.absolute.exists() => Some(place.clone()),
                    _ => copy(located.version.id(), &pair.path),
                };
                let old = copy(
                    base.commit.as_ref().filter(|_| pair.old != Content::None),
                    &pair.old_path,
                );
                let file = ChangedFile {
                    place,
                    new,
                    old,
                    hunks: Vec::new(),
                };
                loaded.push(LoadedFile::of(pair, file, &mut blobs)?);
            }
            let described: Vec<_> = loaded
                .into_par_iter()
                .map(|loaded| loaded.describe(!options.is_draft, cancel))
                .collect();
            cancel.check().map_err(git::Error::from)?;
            for (file, mut changes) in described {
                for change in &mut changes {
                    change.is_seen = seen.contains(&change.digest);
                }
                if !changes.is_empty() {
                    review.add(file, changes);
                }
            }
        }
        for (path, inner, base) in located.submodules(base, cancel)? {
            self.review_repository(&inner, &top.join(path), &base, options, review, cancel)?;
        }
        Ok(())
    }
}
