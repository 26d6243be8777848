//! An upper bound on nucleo's score for a path. nucleo fills a table for all of the path, where this
//! looks only at the letters of its name that the needle has.

use super::last_folder::LastFolder;

/// Few paths have all the letters of a longer needle, so it needs no bound.
const MAX_CHARS: usize = 16;

// nucleo's points, which it keeps private. A test holds the bound against its scores.
const MATCH: i32 = 16;
const AFTER_SLASH: i32 = 9;
const AT_BOUNDARY: i32 = 8;
const AT_HUMP: i32 = 5;
const IN_RUN: i32 = 4;

pub struct Ceiling {
    /// For each byte, where the needle has it, in either case.
    positions: Box<[u16; 256]>,
    last: usize,
    folder: LastFolder<[Ends; MAX_CHARS]>,
}

/// The alignments so far that end with one character of the needle.
#[derive(Clone, Copy, Default)]
struct Ends {
    best: i32,
    /// The best sum of a score and its offset, since a gap loses a point for each byte.
    reach: i32,
    /// Of the latest: the offset after it, its score, and the bonus that a run from it keeps.
    next: i32,
    score: i32,
    bonus: i32,
}

impl Ceiling {
    pub fn of(needle: &[u8]) -> Option<Ceiling> {
        (1..=MAX_CHARS).contains(&needle.len()).then(|| {
            let mut positions = Box::new([0; 256]);
            for (position, byte) in needle.iter().enumerate() {
                positions[usize::from(byte.to_ascii_lowercase())] |= 1 << position;
                positions[usize::from(byte.to_ascii_uppercase())] |= 1 << position;
            }
            Ceiling {
                positions,
                last: needle.len() - 1,
                folder: LastFolder::new(Default::default()),
            }
        })
    }

    /// For an ASCII path, whose name starts at `name`.
    pub fn for_path(&mut self, path: &[u8], name: usize) -> i32 {
        let mut ends = self.folder.state(&path[..name], |mut ends, folder| {
            extend(&self.positions, &mut ends, folder, 0);
            ends
        });
        extend(&self.positions, &mut ends, path, name);
        ends[self.last].best
    }
}

fn extend(positions: &[u16; 256], ends: &mut [Ends; MAX_CHARS], text: &[u8], from: usize) {
    for (at, &byte) in text.iter().enumerate().skip(from) {
        let mut matching = positions[usize::from(byte)];
        if matching == 0 {
            continue;
        }
        let own_bonus = bonus(text[..at].last().copied().unwrap_or(b'/'), byte);
        let offset = at as i32;
        // From the needle's end, so that one byte does not follow itself.
        while let Some(position) = matching.checked_ilog2() {
            matching ^= 1 << position;
            let position = position as usize;
            let (points, bonus) = match ends[..position].last() {
                None => (2 * own_bonus, own_bonus),
                Some(before) => {
                    let after_gap = (before.reach - offset - 1).max(0) + own_bonus;
                    let run_bonus = before.bonus.max(own_bonus).max(IN_RUN);
                    match before.next == offset {
                        true => (after_gap.max(before.score + run_bonus), run_bonus),
                        false => (after_gap, own_bonus),
                    }
                }
            };
            let score = points + MATCH;
            let earlier = ends[position];
            ends[position] = Ends {
                best: earlier.best.max(score),
                reach: earlier.reach.max(score + offset),
                next: offset + 1,
                score,
                bonus,
            };
        }
    }
}

fn bonus(before: u8, byte: u8) -> i32 {
    let is_hump = (before.is_ascii_lowercase() && byte.is_ascii_uppercase())
        || (!before.is_ascii_digit() && byte.is_ascii_digit());
    match before {
        b'/' | b'\\' => AFTER_SLASH,
        _ if !before.is_ascii_alphanumeric() || !byte.is_ascii_alphanumeric() => AT_BOUNDARY,
        _ => AT_HUMP * i32::from(is_hump),
    }
}

#[cfg(test)]
mod tests {
    use nucleo_matcher::{Config, Matcher, Utf32Str};

    use super::*;
    use crate::walk::file_name;

    #[test]
    fn no_score_is_above_its_ceiling_and_most_are_close_below() {
        let mut random = fastrand::Rng::with_seed(8);
        let mut nucleo = Matcher::new(Config::DEFAULT.match_paths());
        let mut draw = |bytes: &[u8], limit| -> Vec<u8> {
            let length = random.usize(1..limit);
            (0..length)
                .map(|_| bytes[random.usize(..bytes.len())])
                .collect()
        };
        let mut excesses = Vec::new();
        for _ in 0..4000 {
            let needle = draw(b"aabbccdd1/_.", 7);
            let mut ceiling = Ceiling::of(&needle).unwrap();
            let folder = draw(b"abcdxxxxAB1/_-. ", 60);
            for _ in 0..4 {
                let path = [&folder[..], b"/", &draw(b"abcdxxxxAB1_-. :", 30)].concat();
                let bound = ceiling.for_path(&path, path.len() - file_name(&path).len());
                let score = nucleo.fuzzy_match(Utf32Str::Ascii(&path), Utf32Str::Ascii(&needle));
                excesses.extend(score.map(|score| bound - i32::from(score)));
            }
        }
        excesses.sort_unstable();
        assert!(excesses[0] >= 0);
        assert!(excesses[excesses.len() / 2] <= 2);
    }
}
