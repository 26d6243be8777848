//! What the postings have said of one term in the files of one segment.

use fixedbitset::FixedBitSet;

use crate::corpus::SegmentView;
use crate::index::FileId;
use crate::search::plan::{BestMatch, MatchQuality, MatchTier, PathMatch, TermStats};

/// The position of one of a term's [`TermPostings::matches`]. Most files share a few.
#[derive(Clone, Copy, Default)]
pub struct MatchId(u32);

/// It takes no room until something is found.
#[derive(Clone, Default)]
pub struct TermPostings {
    pub found: FixedBitSet,
    pub in_path: FixedBitSet,
    /// The files that have it in their text, other than in the licence at their top.
    pub beyond_licence: FixedBitSet,
    pub read_up_to: Option<MatchTier>,
    /// Whether the lookup of parts has shown that no word has the term in the middle of a part.
    pub has_no_substrings: bool,
    /// Each with its order key. The first stands for no match.
    matches: Vec<(u32, Option<BestMatch>)>,
    /// For each file.
    texts: Vec<MatchId>,
    paths: Vec<Option<(MatchQuality, PathMatch)>>,
    /// For each large file, the word that is its best match.
    words: Vec<Vec<u8>>,
}

impl MatchId {
    #[inline]
    pub fn position(self) -> usize {
        self.0 as usize
    }
}

impl TermPostings {
    #[inline]
    pub fn of(&self, file: FileId) -> TermStats {
        TermStats {
            text: self.in_text(file),
            path: self.paths.get(file).copied().flatten(),
        }
    }

    #[inline]
    pub fn in_text(&self, file: FileId) -> Option<BestMatch> {
        self.matches[self.texts.get(file)?.position()].1
    }

    #[inline]
    pub fn is_only_in_licence(&self, file: FileId) -> bool {
        !self.beyond_licence.contains(file) && self.in_text(file).is_some()
    }

    /// The ways in which it matches in text, and which of them is each file's best.
    pub fn matches(&self) -> (impl Iterator<Item = Option<BestMatch>>, &[MatchId]) {
        (self.matches.iter().map(|(_, found)| *found), &self.texts)
    }

    pub fn add_match(&mut self, view: &SegmentView, found: BestMatch) -> MatchId {
        self.make_room(view);
        if self
            .matches
            .last()
            .is_none_or(|(_, last)| *last != Some(found))
        {
            self.matches.push((found.order_key(), Some(found)));
        }
        MatchId(self.matches.len() as u32 - 1)
    }

    /// Says whether it is the file's best so far.
    #[inline(always)]
    pub fn record(&mut self, file: FileId, found: MatchId, is_in_licence: bool) -> bool {
        self.found.insert(file);
        if !is_in_licence {
            self.beyond_licence.insert(file);
        }
        let best = &mut self.texts[file];
        let is_better = self.matches[found.position()].0 > self.matches[best.position()].0;
        *best = std::hint::select_unpredictable(is_better, found, *best);
        is_better
    }

    #[cold]
    pub fn record_best_word(&mut self, file: FileId, word: &[u8]) {
        self.words.resize(self.texts.len(), Vec::new());
        word.clone_into(&mut self.words[file]);
    }

    pub fn best_word(&self, file: FileId) -> Option<&[u8]> {
        let word = self.words.get(file)?;
        (!word.is_empty()).then_some(word)
    }

    pub fn record_in_text(&mut self, view: &SegmentView, file: FileId, found: BestMatch) {
        let found = self.add_match(view, found);
        self.record(file, found, false);
    }

    pub fn record_in_path(
        &mut self,
        view: &SegmentView,
        file: FileId,
        (quality, path_match): (MatchQuality, PathMatch),
    ) {
        self.make_room(view);
        self.found.insert(file);
        self.in_path.insert(file);
        self.paths.resize(view.files.len(), None);
        let mut stats = self.of(file);
        stats.record_in_path(quality, path_match);
        self.paths[file] = stats.path;
    }

    fn make_room(&mut self, view: &SegmentView) {
        if self.matches.is_empty() {
            self.matches.push((0, None));
            self.texts = vec![MatchId::default(); view.files.len()];
            for files in [&mut self.found, &mut self.in_path, &mut self.beyond_licence] {
                *files = view.no_files();
            }
        }
    }
}
