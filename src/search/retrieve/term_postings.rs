//! What the postings have said of one term in the files of one segment.

use fixedbitset::FixedBitSet;

use crate::corpus::SegmentView;
use crate::index::FileId;
use crate::search::plan::{MatchTier, TermStats};

/// Most terms are in few files, so room is made for this many at a time.
const PAGE_FILES: usize = 64;

#[derive(Clone, Default)]
pub struct TermPostings {
    pub found: FixedBitSet,
    pub read_up_to: Option<MatchTier>,
    /// Whether the lookup of parts has shown that no word has the term in the middle of a part.
    pub has_no_substrings: bool,
    /// Empty until something is found.
    pages: Vec<Option<Box<[TermStats; PAGE_FILES]>>>,
}

impl TermPostings {
    #[inline]
    pub fn of(&self, file: FileId) -> TermStats {
        match self.pages.get(file / PAGE_FILES) {
            Some(Some(page)) => page[file % PAGE_FILES],
            _ => TermStats::default(),
        }
    }

    #[inline]
    pub fn entry(&mut self, view: &SegmentView, file: FileId) -> &mut TermStats {
        if self.pages.is_empty() {
            self.pages = vec![None; view.files.len().div_ceil(PAGE_FILES)];
            self.found = view.no_files();
        }
        self.found.insert(file);
        let blank = || Box::new([TermStats::default(); PAGE_FILES]);
        &mut self.pages[file / PAGE_FILES].get_or_insert_with(blank)[file % PAGE_FILES]
    }
}
