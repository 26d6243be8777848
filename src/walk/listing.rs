//! The one walk of a tree: ignore files as ripgrep has them, the hidden files that git tracks, and
//! no links.
//!
//! A stat is always taken before what it vouches for is read, and is kept only if the read worked.

use std::fs::{DirEntry, FileType, Metadata};
use std::io;
use std::path::Path;

use parking_lot::Mutex;
use rayon::Scope;

use super::judge::{Judge, Verdict};
use super::matcher::is_hidden;
use super::rules::RuleFiles;
use super::{FileStat, Folder, Folders, ReadError, Rules, Timestamp, Tree, file_name, is_absent};

#[derive(Clone, Debug)]
pub struct Entry {
    pub path: Vec<u8>,
    pub stat: FileStat,
}

/// Why a walk leaves out a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Omission {
    Hidden,
    Ignored,
    Link,
    /// A FIFO, a socket or a device.
    Special,
    Unreadable,
}

#[derive(Default)]
pub(super) struct Listing {
    pub files: Vec<Entry>,
    pub entered: Vec<Folder>,
    /// Folders that were seen and left unopened.
    pub passed: Vec<Vec<u8>>,
    /// The path of a folder ends in `/`.
    pub omitted: Vec<(Vec<u8>, Omission)>,
    pub rules_above: Rules,
    pub errors: Vec<ReadError>,
}

/// It always starts from the top, so that a partial walk meets just the rules that a whole one would.
pub(super) struct Walk<'a> {
    pub tree: &'a Tree,
    pub started: Timestamp,
    /// Below a folder whose rules are no longer these, every folder is entered.
    pub known: &'a Folders,
    /// Chooses among the other folders.
    pub enters: &'a (dyn Fn(&[u8], &FileStat) -> bool + Sync),
}

/// What a folder takes from those above it.
#[derive(Clone)]
struct Inherited {
    judge: Judge,
    has_new_rules: bool,
}

impl Walk<'_> {
    pub fn run(&self, mut above: Vec<RuleFiles>) -> Listing {
        let start = self.tree.start();
        if self.tree.only_file.is_some() {
            return list_file(self.tree, &start);
        }
        let judge = Judge::above(self.tree, &mut above);
        let rules_above = Rules::of(&above, self.started);
        let inherited = Inherited {
            judge,
            has_new_rules: !self.known.all().is_empty()
                && !self.known.rules_above.is_valid_for(rules_above),
        };
        let shared = Mutex::new(Listing::default());
        rayon::scope(|scope| self.visit(scope, &shared, Vec::new(), inherited));

        let mut listing = shared.into_inner();
        listing.rules_above = rules_above;
        for error in above.into_iter().flat_map(|rules| rules.errors) {
            listing.errors.push(error);
            if let Some(top) = listing
                .entered
                .iter_mut()
                .find(|folder| folder.path.is_empty())
            {
                *top = Folder {
                    tracking: top.tracking.take(),
                    ..Folder::unreadable(Vec::new(), top.rules)
                };
            }
        }
        listing
    }

    fn visit<'s>(
        &'s self,
        scope: &Scope<'s>,
        shared: &'s Mutex<Listing>,
        path: Vec<u8>,
        mut inherited: Inherited,
    ) {
        let mut listing = Listing::default();
        match self.list(&path, &mut inherited, &mut listing) {
            Ok(subfolders) => {
                for (path, is_hidden) in subfolders {
                    let mut inherited = inherited.clone();
                    inherited.judge.is_hidden = is_hidden;
                    scope.spawn(move |scope| self.visit(scope, shared, path, inherited));
                }
            }
            Err(error) => {
                let is_gone = is_absent(&error);
                // Only the top has no folder above it whose stat will tell when it is back.
                if !is_gone || path.is_empty() {
                    let absolute = self.tree.absolute(&path);
                    listing.errors.push(ReadError::new(absolute, error));
                }
                let unreadable = (!is_gone).then(|| Folder::unreadable(path, Rules::Unknown));
                listing = Listing {
                    entered: unreadable.into_iter().collect(),
                    errors: listing.errors,
                    ..Listing::default()
                };
            }
        }
        shared.lock().append(listing);
    }

    /// Lists one folder. Returns its subfolders and whether each is hidden, and leaves in `inherited`
    /// what they take from it.
    fn list(
        &self,
        path: &[u8],
        inherited: &mut Inherited,
        listing: &mut Listing,
    ) -> io::Result<Vec<(Vec<u8>, bool)>> {
        let absolute = self.tree.absolute(path);
        let stat = FileStat::of(&absolute.metadata()?);
        if !inherited.has_new_rules && !path.is_empty() && !(self.enters)(path, &stat) {
            listing.passed.push(path.into());
            return Ok(Vec::new());
        }
        let entries: Vec<DirEntry> = absolute.read_dir()?.collect::<io::Result<_>>()?;

        let mut rules = Rules::Absent;
        if entries
            .iter()
            .any(|entry| RuleFiles::is_rule_name(&entry.file_name()))
        {
            let mut files = RuleFiles::within(&absolute);
            inherited.judge.add(&mut files);
            rules = Rules::of(std::slice::from_ref(&files), self.started);
            listing.errors = files.errors;
        }
        let known = self.known.get(path);
        inherited.has_new_rules |= known.is_some_and(|known| !known.rules.is_valid_for(rules));
        let mut folder = match listing.errors.is_empty() {
            true => Folder {
                path: path.into(),
                stat: stat.as_of(self.started),
                rules,
                is_readable: true,
                tracking: None,
            },
            false => Folder::unreadable(path.into(), rules),
        };

        let mut judged = Vec::with_capacity(entries.len());
        for entry in entries {
            let absolute = entry.path();
            let kind = entry.file_type()?;
            let is_regular = kind.is_dir() || kind.is_file();
            let verdict = is_regular.then(|| inherited.judge.verdict(&absolute, kind.is_dir()));
            judged.push((verdict, entry, absolute, kind));
        }
        let mut hidden = judged
            .iter()
            .filter(|(verdict, ..)| *verdict == Some(Verdict::IfTracked))
            .peekable();
        if let Some(tracker) = inherited
            .judge
            .tracker
            .as_ref()
            .filter(|_| self.tree.has_tracked && hidden.peek().is_some())
        {
            let (tracking, failure) =
                tracker.tracking(hidden.map(|(_, _, absolute, _)| absolute.clone()));
            folder.tracking = Some(tracking.into());
            listing.errors.extend(failure);
        }

        let mut subfolders = Vec::new();
        for (verdict, entry, absolute, kind) in judged {
            let path = child(path, &entry);
            let is_tracked = folder
                .tracking
                .as_ref()
                .is_some_and(|tracking| tracking.has(file_name(&path)));
            if verdict != Some(Verdict::In) && !is_tracked {
                let is_hidden = verdict == Some(Verdict::IfTracked)
                    || (is_hidden(&path) && !self.tree.inclusion.hidden);
                listing.omitted.push(Omission::of(path, kind, is_hidden));
            } else if kind.is_dir() {
                subfolders.push((path, is_tracked));
            } else {
                listing.add_file(path, &absolute, entry.metadata());
            }
        }
        listing.entered.push(folder);
        Ok(subfolders)
    }
}

impl Listing {
    /// A file with no stat is still read, and read again at the next check.
    fn add_file(&mut self, path: Vec<u8>, absolute: &Path, metadata: io::Result<Metadata>) {
        let stat = match metadata {
            Ok(metadata) => FileStat::of(&metadata),
            Err(error) if is_absent(&error) => return,
            Err(error) => {
                self.errors.push(ReadError::new(absolute, error));
                FileStat::unknown()
            }
        };
        self.files.push(Entry { path, stat });
    }

    fn append(&mut self, more: Listing) {
        self.files.extend(more.files);
        self.entered.extend(more.entered);
        self.passed.extend(more.passed);
        self.omitted.extend(more.omitted);
        self.errors.extend(more.errors);
    }
}

impl Omission {
    /// For a name that is left out. The path of a folder gains a `/`.
    fn of(mut path: Vec<u8>, kind: FileType, is_hidden: bool) -> (Vec<u8>, Omission) {
        let omission = if is_hidden {
            Omission::Hidden
        } else if kind.is_symlink() {
            Omission::Link
        } else if kind.is_dir() || kind.is_file() {
            Omission::Ignored
        } else {
            Omission::Special
        };
        path.extend(kind.is_dir().then_some(b'/'));
        (path, omission)
    }
}

/// A file that was named is subject to no rule.
fn list_file(tree: &Tree, absolute: &Path) -> Listing {
    let mut listing = Listing::default();
    match absolute.metadata() {
        Err(error) if is_absent(&error) => listing.errors.push(ReadError::new(absolute, error)),
        Ok(other) if !other.is_file() => {}
        metadata => {
            let path = tree.relative(absolute).unwrap_or_default();
            listing.add_file(path, absolute, metadata);
        }
    }
    listing
}

fn child(folder: &[u8], entry: &DirEntry) -> Vec<u8> {
    let slash: &[u8] = if folder.is_empty() { b"" } else { b"/" };
    [folder, slash, entry.file_name().as_encoded_bytes()].concat()
}
