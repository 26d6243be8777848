//! Reads what one segment's postings say of one term.

use std::sync::OnceLock;

use bstr::ByteSlice;

use super::recent_postings::ByTier;
use super::term_postings::TermPostings;
use crate::corpus::SegmentView;
use crate::index::{
    Corruption, Edges, FileId, IndexQuery, OccurrenceKind, Posting, Postings, for_each_path_word,
};
use crate::query::Role;
use crate::search::plan::{
    BestMatch, CopiedName, Literal, Lookup, MatchQuality, MatchTier, Matcher, PathMatch, Plan,
    REGEX_QUALITY, Term, Tolerance, WordMatcher,
};
use crate::syntax::DefinitionKind;
use crate::text::Cancel;

pub struct PostingsReader<'a> {
    pub plan: &'a Plan,
    pub term: &'a Term,
    pub view: &'a SegmentView,
    pub cancel: &'a Cancel,
}

impl PostingsReader<'_> {
    /// Adds the matches of the tiers that it lacks. A cancelled tier is redone, which does no harm.
    pub fn read_up_to(
        &self,
        last: MatchTier,
        found: &mut TermPostings,
        recent: Option<&ByTier>,
    ) -> Result<(), Corruption> {
        for tier in MatchTier::ALL.into_iter().filter(|&tier| tier <= last) {
            if Some(tier) <= found.read_up_to {
                continue;
            }
            // The other tiers are read about as soon as they are copied.
            let is_slow = (MatchTier::Part..=MatchTier::Substring).contains(&tier);
            let kept = recent.filter(|_| is_slow).map(|all| &all[tier as usize]);
            if let Some(kept) = kept.and_then(OnceLock::get) {
                found.clone_from(kept);
                continue;
            }
            self.read(tier, found)?;
            if self.cancel.is_cancelled() {
                break;
            }
            found.read_up_to = Some(tier);
            if let Some(kept) = kept {
                let _ = kept.set(found.clone());
            }
        }
        Ok(())
    }

    fn read(&self, tier: MatchTier, found: &mut TermPostings) -> Result<(), Corruption> {
        match &self.term.matcher {
            Matcher::Word(matcher) => self.words(matcher, tier, found),
            Matcher::Literal(literal) => self.literal(literal, tier, found),
            _ if tier > MatchTier::Whole => Ok(()),
            Matcher::Regex(pattern) => {
                let index_query = IndexQuery::of(&pattern.hir, Edges::default());
                self.admit(&index_query, |file, occurrence| {
                    found.record_in_text(
                        self.view,
                        file,
                        BestMatch::once(REGEX_QUALITY, occurrence),
                    );
                })
            }
            Matcher::Lookup(lookup) => self.lookup(lookup.as_ref(), found),
        }
    }

    /// Calls `visit` with each posting of each word that matches at just this tier.
    pub fn postings(
        &self,
        matcher: &WordMatcher,
        tier: MatchTier,
        mut visit: impl FnMut(&[u8], MatchQuality, FileId, Posting),
    ) -> Result<(), Corruption> {
        let on_word = |word: &[u8], quality, postings: Postings| {
            postings.for_each(|file, posting| {
                if self.view.files.contains(file) {
                    visit(word, quality, file, posting);
                }
            })
        };
        self.each_word(matcher, tier, on_word).map(drop)
    }

    /// Visits each word that matches at just this tier. Says whether it met one that holds the term
    /// and is of a later tier.
    fn each_word(
        &self,
        matcher: &WordMatcher,
        tier: MatchTier,
        mut visit: impl FnMut(&[u8], MatchQuality, Postings) -> Result<(), Corruption>,
    ) -> Result<bool, Corruption> {
        let mut key = Vec::new();
        let mut met_looser = false;
        let mut on_word =
            |word: &[u8], postings: Postings| match matcher.quality_likely(word, tier, &mut key) {
                Some((quality, _)) if quality.tier == tier => visit(word, quality, postings),
                Some(_) => Ok(()),
                None => {
                    met_looser = met_looser || matcher.is_within(&key);
                    Ok(())
                }
            };
        for query in matcher.queries(tier) {
            self.view.segment.scan(query, self.cancel, &mut on_word)?;
        }
        Ok(met_looser)
    }

    /// The best occurrence of a posting in the text that the query allows.
    #[inline]
    pub fn occurrence(&self, posting: Posting) -> Option<OccurrenceKind> {
        let settings = &self.plan.settings;
        let occurrence =
            posting.occurrence(|context| settings.zones.is_empty() || settings.allows(context))?;
        // A file that defines a word may well use it too.
        let may_be_used = self.term.role == Role::Use && occurrence.definition().is_some();
        let occurrence = if may_be_used {
            OccurrenceKind::Use
        } else {
            occurrence
        };
        self.term.accepts(occurrence).then_some(occurrence)
    }

    fn words(
        &self,
        matcher: &WordMatcher,
        tier: MatchTier,
        found: &mut TermPostings,
    ) -> Result<(), Corruption> {
        if tier == MatchTier::Substring && found.has_no_substrings {
            return Ok(());
        }
        let view = self.view;
        let has_large_files = view.segment.has_large_files();
        // For each posting, what it came to in the latest word that had it.
        let mut latest = [None; 256];
        let met_looser = self.each_word(matcher, tier, |word, quality, postings| {
            let spelling = match tier {
                MatchTier::Typo => spelling_of(word),
                _ => 0,
            };
            postings.for_each(|file, posting| {
                if !view.files.contains(file) {
                    return;
                }
                let latest = &mut latest[posting.number()];
                let id = match *latest {
                    Some((like, id)) if like == (quality, spelling) => id,
                    _ => {
                        let Some(occurrence) = self.occurrence(posting) else {
                            return self.in_path(word, quality, file, posting, found);
                        };
                        let best_match = BestMatch {
                            quality,
                            occurrence,
                            count: posting.count(),
                            spelling,
                        };
                        let id = found.add_match(view, best_match);
                        *latest = Some(((quality, spelling), id));
                        id
                    }
                };
                if found.record(file, id, posting.is_in_licence()) & has_large_files {
                    found.record_best_word(file, word);
                }
            })
        })?;
        if tier == MatchTier::Part {
            found.has_no_substrings = !met_looser && !self.cancel.is_cancelled();
        }
        Ok(())
    }

    #[inline(never)]
    fn in_path(
        &self,
        word: &[u8],
        quality: MatchQuality,
        file: FileId,
        posting: Posting,
        found: &mut TermPostings,
    ) {
        let view = self.view;
        // The folders above the root are no part of a file's path.
        let is_below_root = || {
            let mut is_there = false;
            for_each_path_word(view.file(file).path, |own, _| is_there |= own == word);
            is_there
        };
        if let Some(role) = posting.path_role()
            && self.term.counts_in_path
            && (view.scope_bytes == 0 || is_below_root())
        {
            found.record_in_path(view, file, (quality, PathMatch::Word(role)));
        }
    }

    fn literal(
        &self,
        literal: &Literal,
        tier: MatchTier,
        found: &mut TermPostings,
    ) -> Result<(), Corruption> {
        let Some(index_query) = literal.index_query(tier) else {
            return Ok(());
        };
        self.admit(&index_query, |file, occurrence| {
            // That one of its words is defined somewhere in the file says little of the whole.
            let is_one_word = !matches!(index_query, IndexQuery::All(_));
            let occurrence = if is_one_word {
                occurrence
            } else {
                occurrence.min(OccurrenceKind::Use)
            };
            found.record_in_text(
                self.view,
                file,
                BestMatch::once(literal.best_quality(tier), occurrence),
            );
            if self.term.counts_in_path
                && let Some(path) = literal.in_path(self.view.file(file).path)
            {
                found.record_in_path(self.view, file, path);
            }
        })?;
        match &literal.name {
            Some(name) if tier == MatchTier::Whole => self.copied_name(name, found),
            _ => Ok(()),
        }
    }

    /// All tiers at once, since they come from the same two lookups.
    fn copied_name(&self, copied: &CopiedName, found: &mut TermPostings) -> Result<(), Corruption> {
        let defines = |posting: Posting| posting.occurrence(|_| true)?.definition();
        let mut mentioning = self.view.no_files();
        let mut owning = self.view.no_files();
        if let Some(owner) = &copied.owner {
            self.postings(owner, MatchTier::Whole, |_, _, file, posting| {
                mentioning.insert(file);
                if defines(posting) == Some(DefinitionKind::Type) || posting.path_role().is_some() {
                    owning.insert(file);
                }
            })?;
        }
        // A key with dashes is several words in the index, of which any will do.
        for (name, is_piece) in [(&copied.name, false)]
            .into_iter()
            .chain(copied.last_piece.iter().map(|piece| (piece, true)))
        {
            self.postings(name, MatchTier::Whole, |_, _, file, posting| {
                let may_be_key = copied.may_be_key_in(self.view.file(file).language);
                let quality = match defines(posting) {
                    _ if may_be_key => Some(CopiedName::KEY),
                    _ if is_piece => None,
                    Some(_) if owning.contains(file) => Some(CopiedName::OWNED),
                    Some(_) if mentioning.contains(file) => Some(MatchQuality {
                        points: -CopiedName::OWNED.points,
                        ..CopiedName::OWNED
                    }),
                    defines => copied.alone(defines),
                };
                if let Some((quality, occurrence)) = quality.zip(posting.occurrence(|_| true)) {
                    found.record_in_text(self.view, file, BestMatch::once(quality, occurrence));
                }
            })?;
        }
        Ok(())
    }

    fn lookup(&self, lookup: &dyn Lookup, found: &mut TermPostings) -> Result<(), Corruption> {
        let view = self.view;
        let tier = MatchTier::Whole;
        let kind = lookup.kind();
        let mut see = |file, points, occurrence| {
            let best_match = BestMatch::once(MatchQuality { tier, kind, points }, occurrence);
            found.record_in_text(view, file, best_match);
        };
        for file in view
            .files
            .ones()
            .filter(|&file| lookup.covers(view.file(file).language))
        {
            see(file, 0, OccurrenceKind::Defined(DefinitionKind::Constant));
        }
        lookup
            .terms()
            .into_iter()
            .enumerate()
            .try_for_each(|(term, word)| {
                let matcher = WordMatcher::new(word, Tolerance::Whole, false);
                self.postings(&matcher, tier, |word, _, file, posting| {
                    let estimate = lookup.estimate(term, word, &view.file(file).absolute());
                    if let Some((points, occurrence)) = estimate.zip(posting.occurrence(|_| true)) {
                        see(file, points, occurrence);
                    }
                })
            })
    }

    fn admit(
        &self,
        index_query: &IndexQuery,
        mut visit: impl FnMut(FileId, OccurrenceKind),
    ) -> Result<(), Corruption> {
        let admitted = index_query.admitted(&self.view.segment, self.cancel)?;
        if !self.cancel.is_cancelled() {
            for file in self.view.files.ones() {
                admitted[file]
                    .into_iter()
                    .for_each(|occurrence| visit(file, occurrence));
            }
        }
        Ok(())
    }
}

/// The same for a word in any case or style.
fn spelling_of(word: &[u8]) -> u8 {
    let letters = word.bytes().filter(|&byte| byte != b'_');
    letters.fold(0, |hash: u8, byte| {
        hash.wrapping_mul(31)
            .wrapping_add(byte.to_ascii_lowercase())
    })
}
