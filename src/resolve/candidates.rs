//! Which files are worth reading for a name, going by the index and by paths alone.

use std::path::Path;
use std::sync::Arc;

use bstr::ByteVec;
use foldhash::HashSet;

use super::Workspace;
use super::imports::platform;
use super::rules::Family;
use crate::corpus::FileRef;
use crate::index::{OccurrenceKind, Posting};
use crate::syntax::{Context, DefinitionKind};
use crate::text::for_each_word;
use crate::walk::{FileFlags, parent};

/// A file that has some word outside its comments.
#[derive(Clone, Copy)]
pub(super) struct FileWithWord {
    pub file: FileRef,
    /// The strongest definition of the word that the lexer found there.
    pub definition: Option<DefinitionKind>,
    is_quoted: bool,
}

/// The files that have one word, in the order of segments and files.
#[derive(Clone)]
pub(super) struct Mentions {
    outside_comments: Arc<[FileWithWord]>,
    only_in_comments: Arc<[FileRef]>,
}

impl<'a> Workspace<'a> {
    pub(super) fn files_with(&self, name: &str) -> Arc<[FileWithWord]> {
        self.mentions(name).outside_comments
    }

    pub(super) fn files_with_comment(&self, name: &str) -> Arc<[FileRef]> {
        self.mentions(name).only_in_comments
    }

    /// What a search for its uses would have to read.
    pub fn count_files_with(&self, name: &str) -> usize {
        self.files_with(name).len()
    }

    /// The files that have each word of this text in some string.
    pub(super) fn files_quoting(&self, text: &str) -> Vec<FileRef> {
        let mut lists = Vec::new();
        for_each_word(text.as_bytes(), |word| {
            let all = self.files_with(&text[word]);
            let quoting = all.iter().filter(|found| found.is_quoted);
            lists.push(quoting.map(|found| found.file).collect::<HashSet<_>>());
        });
        let common = lists.into_iter().reduce(|one, other| &one & &other);
        common.into_iter().flatten().collect()
    }

    /// A name such as `$el` or `#size` goes by its longest word.
    fn mentions(&self, name: &str) -> Mentions {
        self.learnt.mentions.get(name.into(), || {
            let mut longest = 0..0;
            for_each_word(name.as_bytes(), |word| {
                if word.len() > longest.len() {
                    longest = word;
                }
            });
            let mut outside_comments = Vec::new();
            let mut only_in_comments = Vec::new();
            let add = |file, posting: Posting| match posting.occurrence(|_| true) {
                Some(OccurrenceKind::Comment) => only_in_comments.push(file),
                Some(best) => outside_comments.push(FileWithWord {
                    file,
                    definition: best.definition(),
                    is_quoted: posting
                        .occurrence(|context| context == Context::String)
                        .is_some(),
                }),
                None => {}
            };
            if let Err(corruption) =
                self.corpus
                    .postings(name[longest].as_bytes(), self.cancel, add)
            {
                self.corruption.get_or_init(|| corruption);
            }
            outside_comments.sort_by_key(|found| (found.file.segment, found.file.file));
            Mentions {
                outside_comments: outside_comments.into(),
                only_in_comments: only_in_comments.into(),
            }
        })
    }

    /// Tells whether a file has this word.
    pub(super) fn has_word(&self, name: &str) -> impl Fn(FileRef) -> bool + use<> {
        let all = self.files_with(name);
        let key = |file: FileRef| (file.segment, file.file);
        move |file| {
            all.binary_search_by_key(&key(file), |mention| key(mention.file))
                .is_ok()
        }
    }

    pub(super) fn family(&self, file: FileRef) -> Option<Family> {
        Family::of(self.corpus.file(file).language)
    }

    /// The files of a family in which the lexer found a definition of this name.
    pub(super) fn defining(&self, name: &str, family: Family) -> Vec<(FileRef, DefinitionKind)> {
        let all = self.files_with(name);
        let defining = all
            .iter()
            .filter_map(|mention| Some((mention.file, mention.definition?)));
        defining
            .filter(|definer| {
                self.family(definer.0)
                    .is_some_and(|other| other.is_with(family))
            })
            .collect()
    }

    /// Tells whether a file is directly in this folder.
    pub(super) fn in_folder(&self, folder: &Path) -> impl Fn(FileRef) -> bool + use<'a> {
        let below =
            |root: &Path| Some(Vec::from_path_lossy(folder.strip_prefix(root).ok()?).into_owned());
        let corpus = self.corpus;
        let wanted: Vec<_> = corpus
            .segments
            .iter()
            .map(|view| below(&view.origin.absolute))
            .collect();
        move |file| wanted[file.segment as usize].as_deref() == Some(parent(corpus.file(file).path))
    }

    /// The files whose paths end in these whole names.
    pub(super) fn ending_with(&self, suffix: &str) -> Arc<[FileRef]> {
        self.learnt.suffixes.get(suffix.into(), || {
            let matches = |&file: &FileRef| {
                let path = self.corpus.segments[file.segment as usize]
                    .segment
                    .path(file.file as usize);
                (path.strip_suffix(suffix.as_bytes()))
                    .is_some_and(|rest| rest.is_empty() || rest.ends_with(b"/"))
            };
            self.corpus.files().filter(matches).collect()
        })
    }

    pub(super) fn ending_with_extension(&self, extension: &str) -> Arc<[FileRef]> {
        let suffix = format!(".{extension}");
        self.learnt.suffixes.get(format!("*{suffix}"), || {
            let matches =
                |&file: &FileRef| self.corpus.file(file).path.ends_with(suffix.as_bytes());
            self.corpus.files().filter(matches).collect()
        })
    }

    /// Whether a file is a test, a tool or for another platform, so that the product does without it.
    pub(super) fn is_auxiliary(&self, file: FileRef) -> bool {
        let file = self.corpus.file(file);
        file.flags.has(FileFlags::TEST)
            || file.flags.has(FileFlags::AUXILIARY)
            || platform::is_foreign(file.path)
    }

    /// Puts first the files that code at `from` most likely means: those for this platform, tests
    /// last, and then the nearest.
    pub(super) fn rank(&self, files: &mut [FileRef], from: &Path) {
        files.sort_by_cached_key(|&file| {
            let path = self.path(file);
            let is_test = self.corpus.file(file).flags.has(FileFlags::TEST);
            let shared = shared_depth(&path, from);
            let is_beside = path.parent() == from.parent() && !is_test;
            let is_auxiliary = self.is_auxiliary(file) && !is_beside;
            (
                is_test && path != from,
                is_auxiliary && path != from,
                std::cmp::Reverse(shared),
                path.iter().count(),
                path,
            )
        });
    }
}

/// How many names two paths start with in common.
pub(super) fn shared_depth(one: &Path, other: &Path) -> usize {
    one.iter()
        .zip(other)
        .take_while(|(one, other)| one == other)
        .count()
}
