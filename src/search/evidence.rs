//! What the postings have said of one term in the files of one shelf.

use fixedbitset::FixedBitSet;

use super::corpus::Shelf;
use super::fit::Presence;
use crate::index::FileId;

/// Most terms are in few files, so room is made for this many at a time.
const PAGE_FILES: usize = 64;

#[derive(Clone, Default)]
pub struct Evidence {
    pub found: FixedBitSet,
    /// Empty until something is found.
    pages: Vec<Option<Box<[Presence; PAGE_FILES]>>>,
}

impl Evidence {
    #[inline]
    pub fn of(&self, file: FileId) -> Presence {
        match self.pages.get(file / PAGE_FILES) {
            Some(Some(page)) => page[file % PAGE_FILES],
            _ => Presence::default(),
        }
    }

    #[inline]
    pub fn entry(&mut self, shelf: &Shelf, file: FileId) -> &mut Presence {
        if self.pages.is_empty() {
            self.pages = vec![None; shelf.files.len().div_ceil(PAGE_FILES)];
            self.found = shelf.no_files();
        }
        self.found.insert(file);
        let blank = || Box::new([Presence::default(); PAGE_FILES]);
        &mut self.pages[file / PAGE_FILES].get_or_insert_with(blank)[file % PAGE_FILES]
    }
}
