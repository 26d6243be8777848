//! What the postings have said of one term in the files of one segment.

use fixedbitset::FixedBitSet;

use crate::corpus::SegmentView;
use crate::index::FileId;
use crate::search::plan::{BestMatch, MatchQuality, MatchTier, PathMatch, TermStats};

/// Most terms are in few files, so room is made for this many at a time.
const PAGE_FILES: usize = 64;

/// The sets are empty, with no room, until something is found.
#[derive(Clone, Default)]
pub struct TermPostings {
    pub found: FixedBitSet,
    pub in_path: FixedBitSet,
    /// The files that have it in their text, other than in the licence at their top.
    pub beyond_licence: FixedBitSet,
    pub read_up_to: Option<MatchTier>,
    /// Whether the lookup of parts has shown that no word has the term in the middle of a part.
    pub has_no_substrings: bool,
    texts: Pages<BestMatch>,
    paths: Pages<(MatchQuality, PathMatch)>,
}

/// Something for a few of the files, or for most.
#[derive(Clone)]
struct Pages<T>(Vec<Option<Box<[Option<T>; PAGE_FILES]>>>);

impl TermPostings {
    #[inline]
    pub fn of(&self, file: FileId) -> TermStats {
        TermStats {
            text: self.in_text(file),
            path: self.paths.get(file),
        }
    }

    #[inline]
    pub fn in_text(&self, file: FileId) -> Option<BestMatch> {
        self.texts.get(file)
    }

    #[inline]
    pub fn record_in_text(&mut self, view: &SegmentView, file: FileId, found: BestMatch) {
        self.record_in_licence(view, file, found);
        self.beyond_licence.insert(file);
    }

    #[inline]
    pub fn record_in_licence(&mut self, view: &SegmentView, file: FileId, found: BestMatch) {
        self.insert(view, file);
        let best = self.texts.entry(view, file);
        *best = Some(found.or_better(*best));
    }

    pub fn record_in_path(
        &mut self,
        view: &SegmentView,
        file: FileId,
        (quality, path_match): (MatchQuality, PathMatch),
    ) {
        self.insert(view, file);
        self.in_path.insert(file);
        let path = self.paths.entry(view, file);
        let mut stats = TermStats {
            text: None,
            path: *path,
        };
        stats.record_in_path(quality, path_match);
        *path = stats.path;
    }

    #[inline]
    fn insert(&mut self, view: &SegmentView, file: FileId) {
        if self.found.is_empty() {
            self.make_room(view);
        }
        self.found.insert(file);
    }

    #[cold]
    fn make_room(&mut self, view: &SegmentView) {
        for files in [&mut self.found, &mut self.in_path, &mut self.beyond_licence] {
            *files = view.no_files();
        }
    }
}

impl<T> Default for Pages<T> {
    fn default() -> Pages<T> {
        Pages(Vec::new())
    }
}

impl<T: Copy> Pages<T> {
    #[inline]
    fn get(&self, file: FileId) -> Option<T> {
        self.0.get(file / PAGE_FILES)?.as_ref()?[file % PAGE_FILES]
    }

    #[inline]
    fn entry(&mut self, view: &SegmentView, file: FileId) -> &mut Option<T> {
        if self.0.is_empty() {
            self.0 = vec![None; view.files.len().div_ceil(PAGE_FILES)];
        }
        let page = self.0[file / PAGE_FILES].get_or_insert_with(|| Box::new([None; PAGE_FILES]));
        &mut page[file % PAGE_FILES]
    }
}
