//! How well a term matches, in the terms that both stages share.

use super::MatchKind;
use crate::index::{PathRole, Standing};

/// The ways to match, best first. A search tries the next only when it has run out of results.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// The whole word, in any style or order of parts.
    Whole,
    /// The start of a word. It ranks with [`Level::Part`], but is far cheaper to look up.
    Start,
    Part,
    Typo,
    Substring,
    /// Nothing in the file or its name, only in the folders above it.
    Folder,
}

impl Level {
    pub(super) const ALL: [Level; 6] = [
        Level::Whole,
        Level::Start,
        Level::Part,
        Level::Typo,
        Level::Substring,
        Level::Folder,
    ];

    pub(super) const LAST: Level = Level::Folder;

    /// The last level that ranks with this one.
    pub(super) fn tier(self) -> Level {
        match self {
            Level::Start => Level::Part,
            other => other,
        }
    }

    pub(super) fn next(self) -> Option<Level> {
        Level::ALL.get(self as usize + 1).copied()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fit {
    pub level: Level,
    pub kind: MatchKind,
    /// How it compares with others of its level.
    pub points: i8,
}

/// A term's best match in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sighting {
    pub fit: Fit,
    pub standing: Standing,
    /// About how often it occurs.
    pub count: u8,
    /// A hash that tells apart the words that one term may match.
    pub spelling: u8,
}

/// Where a term is in a path, from the least to the most telling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Naming {
    Word(PathRole),
    /// It is the file's name, with or without the folders before it.
    File,
}

/// What is known of one term in one file.
#[derive(Clone, Copy, Debug, Default)]
pub struct Presence {
    pub text: Option<Sighting>,
    pub path: Option<(Fit, Naming)>,
}

impl Presence {
    #[inline]
    pub fn see_in_text(&mut self, sighting: Sighting) {
        if self.text.is_none_or(|best| sighting.merit() > best.merit()) {
            self.text = Some(sighting);
        }
    }

    pub fn see_in_path(&mut self, fit: Fit, naming: Naming) {
        let merit = |fit: Fit, naming| (std::cmp::Reverse(fit.level), naming, fit.points);
        if self
            .path
            .is_none_or(|best| merit(fit, naming) > merit(best.0, best.1))
        {
            self.path = Some((fit, naming));
        }
    }

    /// The better of its matches in the text and the path.
    pub fn fit(&self) -> Option<Fit> {
        let (text, path) = (
            self.text.map(|seen| seen.fit),
            self.path.map(|(fit, _)| fit),
        );
        text.into_iter().chain(path).min_by_key(|fit| fit.level)
    }

    /// The best level at which it is in the file itself, rather than in a folder's name.
    #[inline]
    pub fn own_level(&self) -> Level {
        let name = self
            .path
            .filter(|(_, naming)| *naming >= Naming::Word(PathRole::InName));
        let in_text = self.text.map_or(Level::Folder, |seen| seen.fit.level);
        in_text.min(name.map_or(Level::Folder, |(fit, _)| fit.level))
    }
}

impl Sighting {
    pub fn once(fit: Fit, standing: Standing) -> Sighting {
        Sighting {
            fit,
            standing,
            count: 1,
            spelling: 0,
        }
    }

    /// A total order, so that the best does not depend on which was seen first.
    #[inline]
    pub fn merit(&self) -> u32 {
        let points =
            super::rank::standing_points(self.standing) as i32 + i32::from(self.fit.points);
        let tier = Level::LAST as u32 - self.fit.level.tier() as u32;
        let points = (points + 128) as u32;
        tier << 26 | points << 16 | u32::from(self.count) << 8 | u32::from(self.spelling)
    }
}
