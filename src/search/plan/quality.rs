//! How well a term matches, as both its postings and its text can tell it.

use std::cmp::Reverse;

use crate::index::{OccurrenceKind, PathRole};
use crate::search::hit::MatchKind;
use crate::syntax::DefinitionKind;

/// The ways to match, best first. A search tries the next only when it has run out of results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum MatchTier {
    /// The whole word, in any style or order of parts.
    Whole,
    /// The start of a word. It ranks with [`MatchTier::Part`], but is far cheaper to look up.
    Start,
    Part,
    Typo,
    Substring,
    /// Nothing in the file or its name, only in the folders above it.
    Folder,
}

impl MatchTier {
    pub const ALL: [MatchTier; 6] = [
        MatchTier::Whole,
        MatchTier::Start,
        MatchTier::Part,
        MatchTier::Typo,
        MatchTier::Substring,
        MatchTier::Folder,
    ];

    pub const LAST: MatchTier = MatchTier::Folder;

    /// The last tier that ranks with this one.
    pub fn ranks_as(self) -> MatchTier {
        match self {
            MatchTier::Start => MatchTier::Part,
            other => other,
        }
    }

    pub fn next(self) -> Option<MatchTier> {
        MatchTier::ALL.get(self as usize + 1).copied()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MatchQuality {
    pub tier: MatchTier,
    pub kind: MatchKind,
    /// How it compares with others of its tier.
    pub points: i8,
}

/// A term's best match in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct BestMatch {
    pub quality: MatchQuality,
    pub occurrence: OccurrenceKind,
    /// About how often it occurs.
    pub count: u8,
    /// A hash that tells apart the words that one term may match.
    pub spelling: u8,
}

/// Where a term is in a path, from the least to the most telling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PathMatch {
    Word(PathRole),
    /// It is the file's name, with or without the folders before it.
    File,
}

/// What is known of one term in one file.
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash)]
pub struct TermStats {
    pub text: Option<BestMatch>,
    pub path: Option<(MatchQuality, PathMatch)>,
}

impl TermStats {
    #[inline]
    pub fn record_in_text(&mut self, best_match: BestMatch) {
        if self
            .text
            .is_none_or(|best| best_match.order_key() > best.order_key())
        {
            self.text = Some(best_match);
        }
    }

    pub fn record_in_path(&mut self, quality: MatchQuality, path_match: PathMatch) {
        let order_key =
            |quality: MatchQuality, path_match| (Reverse(quality.tier), path_match, quality.points);
        if self
            .path
            .is_none_or(|best| order_key(quality, path_match) > order_key(best.0, best.1))
        {
            self.path = Some((quality, path_match));
        }
    }

    /// The better of its matches in the text and the path.
    pub fn quality(&self) -> Option<MatchQuality> {
        let text = self.text.map(|seen| seen.quality);
        let path = self.path.map(|(quality, _)| quality);
        text.into_iter()
            .chain(path)
            .min_by_key(|quality| quality.tier)
    }

    /// The best tier at which it is in the file itself, rather than in a folder's name.
    #[inline]
    pub fn own_tier(&self) -> MatchTier {
        let name = self
            .path
            .filter(|(_, path_match)| *path_match >= PathMatch::Word(PathRole::InName));
        let in_text = self
            .text
            .map_or(MatchTier::Folder, |seen| seen.quality.tier);
        in_text.min(name.map_or(MatchTier::Folder, |(quality, _)| quality.tier))
    }
}

impl BestMatch {
    pub fn once(quality: MatchQuality, occurrence: OccurrenceKind) -> BestMatch {
        BestMatch {
            quality,
            occurrence,
            count: 1,
            spelling: 0,
        }
    }

    /// A total order, so that the best does not depend on which was seen first.
    #[inline]
    pub fn order_key(&self) -> u32 {
        let points = occurrence_points(self.occurrence) as i32 + i32::from(self.quality.points);
        let closeness = MatchTier::LAST as u32 - self.quality.tier.ranks_as() as u32;
        let points = (points + 128) as u32;
        closeness << 26 | points << 16 | u32::from(self.count) << 8 | u32::from(self.spelling)
    }
}

/// Whoever types a name most likely wants its definition, and the bigger the thing the likelier.
#[inline]
pub fn occurrence_points(occurrence: OccurrenceKind) -> f32 {
    match occurrence {
        OccurrenceKind::Defined(DefinitionKind::Type) => 30.0,
        OccurrenceKind::Defined(DefinitionKind::Function) => 28.0,
        OccurrenceKind::Defined(DefinitionKind::Macro) => 24.0,
        OccurrenceKind::Defined(DefinitionKind::Constant) => 23.0,
        OccurrenceKind::Defined(DefinitionKind::Variable) => 19.0,
        OccurrenceKind::Defined(DefinitionKind::Declaration) => 15.0,
        OccurrenceKind::Defined(DefinitionKind::Member) => 11.0,
        OccurrenceKind::Use => 4.0,
        OccurrenceKind::String => 2.0,
        OccurrenceKind::Comment => 0.0,
    }
}
