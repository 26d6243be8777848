//! A change as a list of the definitions that it adds, modifies, removes or moves.

mod comparison;
mod definitions;
mod files;
mod rows;
mod seen;

use std::io::Read;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use itertools::Itertools;
use rayon::prelude::*;

pub use comparison::Comparison;

use self::definitions::Side;
use self::files::{Content, FilePair};
use super::diff::line_diff;
use super::tree::Blobs;
use super::version::{FILES, is_plain};
use super::{Base, Error, History, Located, Version};
use crate::corpus::Place;
use crate::git::{self, Hunk, ObjectId, Part};
use crate::syntax::{DefinitionKind, Document, Language};
use crate::text::{Cancel, WINDOW_BYTES, decoded, open_regular};
use crate::walk::{FileFlags, LeftOut};

/// How many files' texts are in memory at once.
const BATCH_FILES: usize = 64;

#[derive(Default)]
pub struct Review {
    /// By path.
    pub files: Vec<ChangedFile>,
    /// By file, and then by line.
    pub changes: Vec<Change>,
    /// What the list may lack.
    pub notes: Vec<String>,
}

pub struct ChangedFile {
    /// By its name in the roots, whether it is there or not.
    pub place: Place,
    /// Where its text can be read. `None` if there is none, or none that may be shown.
    pub new: Option<Place>,
    pub old: Option<Place>,
    pub hunks: Vec<Hunk>,
}

#[derive(Clone)]
pub struct Change {
    /// Its position among the review's files.
    pub file: usize,
    /// `None` for lines outside any definition, and for the file itself.
    pub definition: Option<Named>,
    pub kind: ChangeKind,
    /// All of the definition, or else the lines that changed. Those of a removal are the base's.
    pub lines: RangeInclusive<usize>,
    /// The first line that changed, on the same side.
    pub first_changed: usize,
    /// Where it was in the base: a file of the review, and lines.
    pub origin: Option<(usize, RangeInclusive<usize>)>,
    pub is_signature_changed: bool,
    /// How many lines.
    pub added: usize,
    pub removed: usize,
    /// Without a definition: the first line that changed, or what happened to the file.
    pub summary: String,
    pub fold: Option<Fold>,
    /// It differs once the text does, on either side.
    pub digest: u64,
    pub is_seen: bool,
}

#[derive(Clone)]
pub struct Named {
    pub name: String,
    /// With the types around it, such as `Server.Serve`.
    pub qualified: String,
    pub kind: DefinitionKind,
    /// Of the name. The column is in characters.
    pub line: usize,
    pub column: usize,
    /// Of its name and text, without white space.
    fingerprint: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ChangeKind {
    Added,
    Modified,
    Removed,
    Moved,
}

/// Why a reviewer can pass over a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    Generated,
    WhiteSpace,
    /// The comment and the blank lines around a definition that has a row of its own.
    Margin,
}

pub struct ReviewOptions<'a> {
    /// In place of the default branch.
    pub base: Option<&'a str>,
    /// Takes the lexer's definitions and only tracked files. Parsing and listing every folder are most of the time.
    pub is_draft: bool,
    /// Whether to show the text of hidden files that git does not track, or no longer does.
    pub takes_hidden: bool,
    pub place_of: &'a (dyn Fn(&Path) -> Place + Sync),
}

/// A file on its way to its rows.
struct Loaded {
    file: ChangedFile,
    kind: ChangeKind,
    remarks: Vec<String>,
    /// Before and after.
    texts: Option<[Vec<u8>; 2]>,
}

impl ChangeKind {
    pub fn name(self) -> &'static str {
        match self {
            ChangeKind::Added => "added",
            ChangeKind::Modified => "modified",
            ChangeKind::Removed => "removed",
            ChangeKind::Moved => "moved",
        }
    }
}

impl Fold {
    pub fn name(self) -> &'static str {
        match self {
            Fold::Generated => "generated",
            Fold::WhiteSpace => "white space",
            Fold::Margin => "margin",
        }
    }
}

impl Change {
    pub fn line(&self) -> usize {
        self.definition
            .as_ref()
            .map_or(self.first_changed, |named| named.line)
    }

    pub fn label(&self) -> &str {
        self.definition
            .as_ref()
            .map_or(&self.summary, |named| &named.qualified)
    }

    pub fn noun_for_users(&self) -> &'static str {
        match self.definition.as_ref().map(|named| named.kind) {
            Some(DefinitionKind::Function | DefinitionKind::Declaration) => "call",
            _ => "use",
        }
    }

    /// A row about the file itself.
    fn of_file(kind: ChangeKind, summary: String) -> Change {
        Change {
            file: 0,
            definition: None,
            kind,
            lines: 1..=1,
            first_changed: 1,
            origin: None,
            is_signature_changed: false,
            added: 0,
            removed: 0,
            summary,
            fold: None,
            digest: 0,
            is_seen: false,
        }
    }
}

impl Review {
    /// The side that has the row's lines, if that can be shown.
    pub fn place_of(&self, change: &Change) -> Option<&Place> {
        let file = &self.files[change.file];
        match change.kind {
            ChangeKind::Removed => file.old.as_ref(),
            _ => file.new.as_ref(),
        }
    }

    /// The name that the row's file has on that side.
    pub fn shown_path(&self, change: &Change) -> &Path {
        &self
            .place_of(change)
            .unwrap_or(&self.files[change.file].place)
            .shown
    }

    pub fn changes_in(&self, file: usize) -> &[Change] {
        let start = self.changes.partition_point(|change| change.file < file);
        let end = self.changes.partition_point(|change| change.file <= file);
        &self.changes[start..end]
    }

    /// Whether a line of today's text changed, or lies in a function that did.
    pub fn touches(&self, path: &Path, line: usize) -> bool {
        let Some(file) = self
            .files
            .iter()
            .position(|file| file.place.absolute == path)
        else {
            return false;
        };
        let is_around = |change: &Change| {
            let is_function = |named: &Named| named.kind == DefinitionKind::Function;
            change.kind != ChangeKind::Removed
                && change.lines.contains(&line)
                && change.definition.as_ref().is_some_and(is_function)
        };
        self.files[file]
            .hunks
            .iter()
            .any(|hunk| hunk.new.contains(&line))
            || self.changes_in(file).iter().any(is_around)
    }

    fn add(&mut self, file: ChangedFile, changes: Vec<Change>) {
        let position = self.files.len();
        self.changes
            .extend(changes.into_iter().map(|change| Change {
                file: position,
                origin: change.origin.map(|(_, lines)| (position, lines)),
                ..change
            }));
        self.files.push(file);
    }

    /// Makes one row of a removal and an addition of the same text.
    pub fn join_moves(&mut self) {
        let fingerprint = |change: &Change, kind| {
            Some(
                change
                    .definition
                    .as_ref()
                    .filter(|_| change.kind == kind)?
                    .fingerprint,
            )
        };
        let removals = self.changes.iter().enumerate();
        let mut removals: HashMap<_, _> = removals
            .filter_map(|(row, change)| Some((fingerprint(change, ChangeKind::Removed)?, row)))
            .collect();
        let mut is_joined = vec![false; self.changes.len()];
        for row in 0..self.changes.len() {
            if let Some(removal) = fingerprint(&self.changes[row], ChangeKind::Added)
                .and_then(|key| removals.remove(&key))
            {
                is_joined[removal] = true;
                let Change {
                    origin, removed, ..
                } = self.changes[removal].clone();
                let addition = &mut self.changes[row];
                (addition.kind, addition.origin, addition.removed) =
                    (ChangeKind::Moved, origin, removed);
            }
        }
        let mut is_joined = is_joined.into_iter();
        self.changes.retain(|_| is_joined.next() != Some(true));
    }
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
        let mut entries = match options.is_draft {
            true => located.tracked_entries(base, cancel)?,
            false => located.entries_since(base, cancel)?,
        };
        for entry in &mut entries {
            let refusal = |path: &PathBuf| match sieve.check(&git::bytes(path)) {
                _ if !is_plain(path) => Some("its name leads out of the repository".into()),
                Err(Some(LeftOut::Hidden)) if options.takes_hidden => None,
                Err(reason) => {
                    Some(reason.map_or("outside the root".into(), |reason| reason.to_string()))
                }
                Ok(()) => None,
            };
            if let Some(reason) = refusal(&entry.path).or_else(|| refusal(&entry.old_path)) {
                entry.withhold(format!("not shown: {reason}"));
            }
        }
        let contents = entries.iter().flat_map(|entry| [&entry.old, &entry.new]);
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
        for batch in &entries.into_iter().chunks(BATCH_FILES) {
            let mut loaded = Vec::new();
            for entry in batch {
                let place = (options.place_of)(&top.join(&entry.path));
                let new = match located.version {
                    _ if entry.new == Content::None => None,
                    Version::Working => Some(place.clone()),
                    _ if place.absolute.exists() => Some(place.clone()),
                    _ => copy(located.version.id(), &entry.path),
                };
                let old = copy(
                    base.commit.as_ref().filter(|_| entry.old != Content::None),
                    &entry.old_path,
                );
                let file = ChangedFile {
                    place,
                    new,
                    old,
                    hunks: Vec::new(),
                };
                loaded.push(Loaded::of(entry, file, &mut blobs)?);
            }
            let described: Vec<_> = loaded
                .into_par_iter()
                .map(|loaded| loaded.describe(!options.is_draft, cancel))
                .collect();
            cancel.check().map_err(git::Error::from)?;
            for (file, mut changes) in described
                .into_iter()
                .filter(|(_, changes)| !changes.is_empty())
            {
                changes
                    .iter_mut()
                    .for_each(|change| change.is_seen = seen.contains(&change.digest));
                review.add(file, changes);
            }
        }
        for (path, inner, base) in located.submodules(base, cancel)? {
            self.review_repository(&inner, &top.join(path), &base, options, review, cancel)?;
        }
        Ok(())
    }
}

impl Loaded {
    fn of(entry: FilePair, mut file: ChangedFile, blobs: &mut Blobs) -> Result<Loaded, Error> {
        let mut remarks = entry.remarks;
        let mut read = |content: &Content| -> Result<Result<Vec<u8>, String>, Error> {
            Ok(match content {
                Content::None => Ok(Vec::new()),
                Content::Blob(id) => blobs.next(id, text_of)?,
                Content::OnDisk => open_regular(&file.place.absolute)
                    .map_err(|error| format!("cannot be read: {error}"))
                    .and_then(|(mut opened, _)| text_of(&mut opened)),
            })
        };
        let texts = match (read(&entry.old)?, read(&entry.new)?) {
            (Ok(old), Ok(new)) => Some([old, new]),
            (Err(why), _) | (_, Err(why)) => {
                remarks.extend(entry.is_known_to_differ.then_some(why));
                (file.old, file.new) = (None, None);
                None
            }
        };
        file.hunks = match &texts {
            // Git has none for a file that it does not track, or is told to take for binary.
            Some([old, new]) if entry.hunks.is_empty() => line_diff(old, new),
            Some(_) => entry.hunks,
            None => Vec::new(),
        };
        if remarks.is_empty() && file.hunks.is_empty() && entry.kind != ChangeKind::Modified {
            remarks.push("an empty file".into());
        }
        Ok(Loaded {
            file,
            kind: entry.kind,
            remarks,
            texts,
        })
    }

    fn describe(self, parses: bool, cancel: &Cancel) -> (ChangedFile, Vec<Change>) {
        let path = git::bytes(&self.file.place.relative);
        let mut changes = Vec::from_iter(
            (!self.remarks.is_empty()).then(|| Change::of_file(self.kind, self.remarks.join("; "))),
        );
        let mut flags = FileFlags::of_path(&path);
        if let Some(texts) = self
            .texts
            .filter(|_| !self.file.hunks.is_empty() && !cancel.is_cancelled())
        {
            flags = texts
                .iter()
                .fold(flags, |flags, text| flags | FileFlags::of_header(text));
            let parses = parses && !flags.has(FileFlags::GENERATED);
            let [old, new] = texts.map(|text| {
                Side::of(
                    Document::of_text(Language::of_path(&path), text),
                    parses,
                    cancel,
                )
            });
            changes.extend(rows::rows(&old, &new, &self.file.hunks));
        }
        for change in &mut changes {
            let about = [&path, change.summary.as_bytes()].concat();
            change.digest = xxhash_rust::xxh3::xxh3_64_with_seed(&about, change.digest);
            change.fold = flags
                .has(FileFlags::GENERATED)
                .then_some(Fold::Generated)
                .or(change.fold);
        }
        (self.file, changes)
    }
}

/// Or else why it has no lines to compare.
fn text_of(source: &mut dyn Read) -> Result<Vec<u8>, String> {
    /// As far as git looks.
    const BINARY_PROBE_BYTES: usize = 8000;
    let mut text = Vec::new();
    let read = decoded(source)
        .take(WINDOW_BYTES as u64 + 1)
        .read_to_end(&mut text);
    match read.map_err(|error| format!("cannot be read: {error}"))? {
        _ if text[..text.len().min(BINARY_PROBE_BYTES)].contains(&0) => Err("a binary file".into()),
        size if size > WINDOW_BYTES => {
            Err(format!("not shown: larger than {} MiB", WINDOW_BYTES >> 20))
        }
        _ => Ok(text),
    }
}
