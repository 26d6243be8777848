//! Commits as a corpus: each message, and each side of each change to a file, stands for a file.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use bstr::ByteSlice;
use fixedbitset::FixedBitSet;

use super::{Corpus, Origin, SegmentView};
use crate::git::{Commit, Part};
use crate::index::{FileId, LivePack, Segment};
use crate::query::CommitFilter;
use crate::syntax::{Document, Language};
use crate::walk::{FileFlags, KindRules, below, depth, file_name};

/// What a message goes by in place of a path.
const MESSAGE_NAME: &str = "COMMIT_MSG";

/// A root, and the commits behind it.
pub struct CommitSource {
    pub origin: Origin,
    pub packs: Vec<LivePack>,
    /// The root's path in its repository.
    pub scope: Vec<u8>,
    /// Where whole copies of the files go.
    pub copies: Arc<Path>,
}

/// The commits that a segment's files are parts of.
pub struct CommitView {
    live: LivePack,
    first_document: usize,
    scope: Vec<u8>,
    copies: Arc<Path>,
    kinds: KindRules,
}

/// The part of a commit that a file stands for.
#[derive(Clone, Copy)]
pub struct CommitPart<'a> {
    pub(super) commits: &'a CommitView,
    segment: &'a Segment,
    file: FileId,
}

impl Corpus {
    pub fn of_commits(sources: Vec<CommitSource>, kinds: &KindRules) -> Corpus {
        let mut corpus = Corpus::new(Vec::new());
        for (root, source) in sources.into_iter().enumerate() {
            let origin = Arc::new(source.origin);
            for live in &source.packs {
                for (first_document, segment) in &live.pack.segments {
                    let commits = CommitView {
                        live: live.clone(),
                        first_document: *first_document,
                        scope: source.scope.clone(),
                        copies: source.copies.clone(),
                        kinds: kinds.clone(),
                    };
                    let view = commits.into_view(segment, &origin, root);
                    corpus.file_count += view.files.count_ones(..);
                    corpus.segments.push(view);
                }
            }
            corpus.origins.push(origin);
        }
        corpus
    }
}

impl CommitView {
    fn into_view(self, segment: &Arc<Segment>, origin: &Arc<Origin>, root: usize) -> SegmentView {
        let count = segment.files().len();
        let pack = &self.live.pack;
        let is_in_scope =
            |segment: &Segment, file| below(segment.path(file), &self.scope).is_some();
        let mut files = FixedBitSet::with_capacity(count);
        let mut unindexed = files.clone();
        for (file, document) in (0..count).zip(self.first_document..) {
            let is_wanted = match pack.part(document) {
                _ if self.scope.is_empty() => true,
                Part::Message => pack
                    .siblings(document)
                    .any(|(segment, file)| is_in_scope(segment, file)),
                _ => is_in_scope(segment, file),
            };
            files.set(file, is_wanted && self.live.age(document).is_some());
            unindexed.set(
                file,
                files[file] && segment.files()[file].coverage().has_unindexed_text(),
            );
        }
        let is_as_stored = self.scope.is_empty() && self.kinds.is_empty();
        let described = (0..count).take_while(|_| !is_as_stored).map(|file| {
            let path = self.path(segment, file);
            (self.flags(segment.files()[file].flags, path), depth(path))
        });
        SegmentView {
            below_root: described.collect(),
            segment: segment.clone(),
            origin: origin.clone(),
            root,
            files,
            unindexed,
            scope_bytes: 0,
            commits: Some(Arc::new(self)),
        }
    }

    /// How many of the branch's commits are newer than the file's.
    pub(super) fn age(&self, file: FileId) -> u32 {
        self.live
            .age(self.first_document + file)
            .unwrap_or(u32::MAX)
    }

    /// The file's path below the root.
    pub(super) fn path<'a>(&self, segment: &'a Segment, file: FileId) -> &'a [u8] {
        let path = segment.path(file);
        match below(path, &self.scope) {
            _ if path.is_empty() => MESSAGE_NAME.as_bytes(),
            // The root is this file.
            Some([]) => file_name(path),
            rest => rest.unwrap_or(path),
        }
    }

    /// The stored flags, corrected for this path below the root and for the user's rules.
    pub(super) fn flags(&self, stored: FileFlags, path: &[u8]) -> FileFlags {
        self.kinds.apply(stored.with_path(path), path)
    }

    pub(super) fn change<'a>(&'a self, segment: &'a Segment, file: FileId) -> CommitPart<'a> {
        CommitPart {
            commits: self,
            segment,
            file,
        }
    }
}

impl<'a> CommitPart<'a> {
    fn document(self) -> usize {
        self.commits.first_document + self.file
    }

    pub fn commit(self) -> &'a Commit {
        self.commits.live.commit(self.document())
    }

    pub fn part(self) -> Part {
        self.commits.live.pack.part(self.document())
    }

    /// How many of the branch's commits are newer.
    pub fn age(self) -> u32 {
        self.commits.age(self.file)
    }

    pub fn read(self, language: Language) -> io::Result<Document> {
        let hunks = self.commits.live.pack.read(self.document())?;
        Ok(hunks.document(language, usize::MAX))
    }

    /// Where its copy goes, which is only written on demand.
    pub(super) fn copy_path(self) -> PathBuf {
        let path = self.segment.path(self.file).to_path_lossy();
        self.part()
            .copy_path(&self.commits.copies, &self.commit().id, &path)
    }

    pub(super) fn passes(self, filter: &CommitFilter) -> bool {
        filter.admits(self.commit(), self.part())
    }

    /// The files below the root that its commit changed.
    pub(super) fn siblings(self) -> impl Iterator<Item = (&'a Segment, FileId)> {
        let CommitView { live, scope, .. } = self.commits;
        let siblings = live.pack.siblings(self.document());
        siblings.filter(|(segment, file)| below(segment.path(*file), scope).is_some())
    }
}
