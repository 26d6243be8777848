//! The files that one question may look at, and what it has learnt of them. All threads share it.

use std::hash::Hash;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use bstr::ByteVec;
use foldhash::HashMap;
use parking_lot::Mutex;

use super::imports::{Projects, platform};
use super::lower::lower;
use super::rules::Family;
use super::unit::{Unit, UnitId};
use super::{Answer, Error};
use crate::corpus::{Corpus, FileRef};
use crate::files::{Files, Reach};
use crate::index::Corruption;
use crate::syntax::{Analysis, Context, DefinitionKind, Document};
use crate::text::{Cancel, for_each_word};
use crate::walk::{FileFlags, parent};

/// The files that are held for the next lookup, beyond what [`Files`] keeps.
const MAX_HELD_BYTES: usize = 24 << 20;

pub struct Workspace<'a> {
    pub(super) corpus: &'a Corpus,
    pub(super) files: &'a Files,
    pub(super) reach: &'a Reach,
    pub(super) cancel: &'a Cancel,
    pub(super) projects: Projects,
    units: Mutex<Held>,
    mentions: Memo<String, Arc<[Mention]>>,
    suffixes: Memo<String, Arc<[FileRef]>>,
    corruption: OnceLock<Corruption>,
    unreadable: OnceLock<String>,
}

#[derive(Default)]
struct Held {
    units: HashMap<FileRef, Option<Arc<Unit>>>,
    bytes: usize,
}

/// A file that has some word outside its comments.
#[derive(Clone, Copy)]
pub(super) struct Mention {
    pub file: FileRef,
    /// The strongest definition of the word that the lexer found there.
    pub definition: Option<DefinitionKind>,
    /// It is only in strings, where some languages can have code.
    pub is_quoted: bool,
}

/// Values that are worked out once. No lock is held meanwhile, since one may need another.
pub(super) struct Memo<K, V>(Mutex<HashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Memo(Mutex::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    pub fn get(&self, key: K, make: impl FnOnce() -> V) -> V {
        let known = self.0.lock().get(&key).cloned();
        known.unwrap_or_else(|| {
            let value = make();
            self.0.lock().insert(key, value.clone());
            value
        })
    }
}

impl<'a> Workspace<'a> {
    pub fn new(corpus: &'a Corpus, files: &'a Files, reach: &'a Reach, cancel: &'a Cancel) -> Self {
        Workspace {
            corpus,
            files,
            reach,
            cancel,
            projects: Projects::default(),
            units: Mutex::default(),
            mentions: Memo::default(),
            suffixes: Memo::default(),
            corruption: OnceLock::new(),
            unreadable: OnceLock::new(),
        }
    }

    /// Lookups carry on past a failure, so whatever was made of them must pass this check.
    pub(super) fn check(&self) -> Result<(), Error> {
        self.cancel.check()?;
        self.corruption.get().map_or(Ok(()), |it| Err((*it).into()))
    }

    pub(super) fn finish(&self, mut answer: Answer) -> Result<Answer, Error> {
        answer.is_incomplete = self.unreadable.get().is_some();
        answer.notes.extend(self.unreadable.get().cloned());
        self.check().map(|()| answer)
    }

    pub(super) fn path(&self, file: FileRef) -> PathBuf {
        self.corpus.file(file).absolute()
    }

    /// The file at this path, which may lead through links and `..`.
    pub(super) fn locate(&self, path: &Path) -> Option<FileRef> {
        (self.corpus.locate(path)).or_else(|| self.corpus.locate(&path.canonicalize().ok()?))
    }

    pub(super) fn covers(&self, path: &Path) -> bool {
        (self.corpus.origins.iter()).any(|root| path.starts_with(&root.absolute))
    }

    /// `None` if it has gone, is too large to be read whole, or can't be read.
    pub(super) fn document(&self, file: FileRef) -> Option<Arc<Document>> {
        (self.files.whole(&self.path(file)))
            .inspect_err(|error| self.report(file, error))
            .ok()
    }

    pub(super) fn report(&self, file: FileRef, error: &io::Error) {
        use io::ErrorKind::{NotADirectory, NotFound};
        if error.raw_os_error().is_some() && !matches!(error.kind(), NotFound | NotADirectory) {
            let shown = self.corpus.file(file).place().shown;
            (self.unreadable)
                .get_or_init(|| format!("could not read {} ({error})", shown.display()));
        }
    }

    /// A file's declarations, without the bodies that have no bearing on them.
    pub(super) fn unit(&self, file: FileRef) -> Option<Arc<Unit>> {
        if let Some(unit) = self.units.lock().units.get(&file) {
            return unit.clone();
        }
        let unit =
            (self.document(file)).and_then(|it| self.focused(Some(file), self.path(file), it, &[]));
        let bytes = unit
            .as_ref()
            .map_or(0, |it| it.document.text.len() + it.memory(&it.document));
        let mut held = self.units.lock();
        if held.bytes + bytes > MAX_HELD_BYTES {
            *held = Default::default();
        }
        held.units.insert(file, unit.clone());
        held.bytes += bytes;
        unit
    }

    /// The same, with the bodies around these sorted offsets.
    pub(super) fn focused(
        &self,
        file: Option<FileRef>,
        path: PathBuf,
        document: Arc<Document>,
        focus: &[usize],
    ) -> Option<Arc<Unit>> {
        let family = Family::of(document.language)?;
        let symbols = match focus.is_empty() || !family.rules().skips_bodies {
            true => document.analysis(|| lower(&document, &[], self.cancel)),
            false => lower(&document, focus, self.cancel).map(Arc::new),
        };
        Some(Arc::new(Unit {
            id: file.map_or(UnitId::Loose, UnitId::File),
            path,
            family,
            symbols: symbols.ok()?,
            document,
        }))
    }

    /// In the order of segments and files. A name such as `$el` or `#size` goes by its longest word.
    pub(super) fn mentions(&self, name: &str) -> Arc<[Mention]> {
        self.mentions.get(name.into(), || {
            let (mut longest, mut all) = (0..0, Vec::new());
            for_each_word(name.as_bytes(), |word| {
                if word.len() > longest.len() {
                    longest = word;
                }
            });
            let read =
                self.corpus
                    .postings(name[longest].as_bytes(), self.cancel, |file, posting| {
                        all.extend(posting.occurrence(|it| it != Context::Comment).map(|best| {
                            Mention {
                                file,
                                definition: best.definition(),
                                is_quoted: posting.occurrence(|it| it == Context::Code).is_none(),
                            }
                        }));
                    });
            if let Err(corruption) = read {
                self.corruption.get_or_init(|| corruption);
            }
            all.sort_by_key(|it| (it.file.segment, it.file.file));
            all.into()
        })
    }

    /// Tells whether a file has this word.
    pub(super) fn mentioning(&self, name: &str) -> impl Fn(FileRef) -> bool + use<> {
        let (all, key) = (self.mentions(name), |file: FileRef| {
            (file.segment, file.file)
        });
        move |file| {
            all.binary_search_by_key(&key(file), |it| key(it.file))
                .is_ok()
        }
    }

    pub(super) fn family(&self, file: FileRef) -> Option<Family> {
        Family::of(self.corpus.file(file).language)
    }

    /// The files of a family in which the lexer found a definition of this name.
    pub(super) fn defining(&self, name: &str, family: Family) -> Vec<(FileRef, DefinitionKind)> {
        let all = self.mentions(name);
        let defining = all.iter().filter_map(|it| Some((it.file, it.definition?)));
        defining
            .filter(|it| self.family(it.0) == Some(family))
            .collect()
    }

    /// Tells whether a file is directly in this folder.
    pub(super) fn in_folder(&self, folder: &Path) -> impl Fn(FileRef) -> bool + use<'a> {
        let below =
            |root: &Path| Some(Vec::from_path_lossy(folder.strip_prefix(root).ok()?).into_owned());
        let corpus = self.corpus;
        let wanted = Vec::from_iter(corpus.segments.iter().map(|it| below(&it.origin.absolute)));
        move |file| wanted[file.segment as usize].as_deref() == Some(parent(corpus.file(file).path))
    }

    /// The files whose paths end in these whole names.
    pub(super) fn ending_with(&self, suffix: &str) -> Arc<[FileRef]> {
        self.suffixes.get(suffix.into(), || {
            let matches = |&file: &FileRef| {
                let path = self.corpus.segments[file.segment as usize]
                    .segment
                    .path(file.file as usize);
                (path.strip_suffix(suffix.as_bytes()))
                    .is_some_and(|it| it.is_empty() || it.ends_with(b"/"))
            };
            self.corpus.files().filter(matches).collect()
        })
    }

    /// Whether a file is a test, a tool or for another platform, so that the product does without it.
    pub(super) fn is_aside(&self, file: FileRef) -> bool {
        let file = self.corpus.file(file);
        file.flags.has(FileFlags::TEST)
            || file.flags.has(FileFlags::AUXILIARY)
            || platform::is_foreign(file.path)
    }

    /// Puts first the files that code at `from` most likely means: those for this platform, tests
    /// last, and then the nearest.
    pub(super) fn rank(&self, files: &mut [FileRef], from: &Path) {
        files.sort_by_cached_key(|&file| {
            let (path, is_test) = (
                self.path(file),
                self.corpus.file(file).flags.has(FileFlags::TEST),
            );
            let shared = path
                .iter()
                .zip(from)
                .take_while(|(one, other)| one == other)
                .count();
            let is_beside = path.parent() == from.parent() && !is_test;
            let is_aside = self.is_aside(file) && !is_beside;
            (
                is_test && path != from,
                is_aside && path != from,
                std::cmp::Reverse(shared),
                path.iter().count(),
                path,
            )
        });
    }
}
