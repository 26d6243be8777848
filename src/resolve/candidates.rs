//! Which files are worth reading for a name, going by the index and by paths alone.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteVec;
use foldhash::HashSet;

use super::Workspace;
use super::imports::platform;
use super::mentions::{Mention, Mentions};
use super::rules::Family;
use crate::corpus::FileRef;
use crate::syntax::DefinitionKind;
use crate::text::for_each_word;
use crate::walk::{FileFlags, parent};

impl<'a> Workspace<'a> {
    /// The files that have this word outside their comments.
    pub(super) fn files_with(&self, name: &str) -> Arc<[Mention]> {
        self.mentions(name).outside_comments
    }

    /// The same files, without what the index says of each.
    pub(super) fn files_mentioning(&self, name: &str) -> Vec<FileRef> {
        let mentions = self.files_with(name);
        mentions.iter().map(|mention| mention.file).collect()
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
            let quoting = all.iter().filter(|mention| mention.is_quoted);
            lists.push(quoting.map(|mention| mention.file).collect::<HashSet<_>>());
        });
        let common = lists.into_iter().reduce(|one, other| &one & &other);
        common.into_iter().flatten().collect()
    }

    fn mentions(&self, name: &str) -> Mentions {
        let find = || Mentions::of(self.corpus, name, self.cancel, &self.corruption);
        self.learnt.mentions.get(name.into(), find)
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
            .filter(|&(file, _)| self.family(file).is_some_and(|other| other.is_with(family)))
            .collect()
    }

    pub(super) fn files_defining(&self, name: &str, family: Family) -> Vec<FileRef> {
        let defining = self.defining(name, family);
        defining.into_iter().map(|(file, _)| file).collect()
    }

    /// Whether this kind is the strongest definition of the name in some file of a family.
    pub(super) fn defines(&self, name: &str, family: Family, kind: DefinitionKind) -> bool {
        let defining = self.defining(name, family);
        defining.iter().any(|&(_, strongest)| strongest == kind)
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
                path.strip_suffix(suffix.as_bytes())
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

    /// The folders in the roots that have a file of this name.
    pub(super) fn folders_with(&self, name: &str) -> Vec<PathBuf> {
        let folder = |&file| Some(self.path(file).parent()?.to_owned());
        self.ending_with(name).iter().filter_map(folder).collect()
    }

    pub(super) fn is_test(&self, file: FileRef) -> bool {
        self.corpus.file(file).flags.has(FileFlags::TEST)
    }

    pub(super) fn is_test_or_tool(&self, file: FileRef) -> bool {
        let flags = self.corpus.file(file).flags;
        flags.has(FileFlags::TEST) || flags.has(FileFlags::AUXILIARY)
    }

    /// Whether a file's path puts it on another platform.
    pub(super) fn is_foreign(&self, file: FileRef) -> bool {
        let work_out = || platform::is_foreign(self.corpus.file(file).path);
        self.learnt.foreign.get(file, work_out)
    }

    /// Whether the product does without a file: a test, a tool or one for another platform.
    pub(super) fn is_auxiliary(&self, file: FileRef) -> bool {
        self.is_test_or_tool(file) || self.is_foreign(file)
    }

    /// Puts first the files that code at `from` most likely means: those for this platform, tests
    /// last, and then the nearest.
    pub(super) fn rank(&self, files: &mut [FileRef], from: &Path) {
        files.sort_by_cached_key(|&file| {
            let path = self.path(file);
            let is_test = self.is_test(file);
            let shared = shared_depth(&path, from);
            let is_beside = path.parent() == from.parent() && !is_test;
            let is_auxiliary = self.is_auxiliary(file) && !is_beside;
            (
                is_test && path != from,
                is_auxiliary && path != from,
                Reverse(shared),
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
