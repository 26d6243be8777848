//! Rules out most paths in one pass, before either of the costly alignments.

use super::last_folder::LastFolder;

pub struct Letters {
    key: Key,
    unmatched: LastFolder<u64>,
    distances: LastFolder<Distances>,
}

/// Where each ASCII letter and digit stands among the first 64 of a key, in either case.
struct Key {
    positions: Box<[u64; 256]>,
    all: u64,
}

/// A column of edit distances, as the steps between them, in Hyyrö's bit-parallel search.
#[derive(Clone, Copy)]
struct Distances {
    rises: u64,
    falls: u64,
    level: u64,
    /// Where the key has the last letter of the text.
    before: u64,
    /// Of all the key: from the best stretch that ends here, and from the best so far.
    here: u32,
    least: u32,
}

impl Letters {
    pub fn of(key: &[u8]) -> Letters {
        let key = Key::of(key);
        Letters {
            unmatched: LastFolder::new(u64::MAX),
            distances: LastFolder::new(key.first_distances()),
            key,
        }
    }

    /// A lower bound on the letters that the text lacks, in order. A slip accounts for one at most.
    /// The text's last name starts at `name`.
    #[inline]
    pub fn missing_from(&mut self, text: &[u8], name: usize) -> u32 {
        let key = &self.key;
        let (folder, name) = text.split_at(name);
        let unmatched = (self.unmatched).state(folder, |all, text| key.unmatched(all, text));
        (key.unmatched(unmatched, name) & key.all).count_ones()
    }

    /// Whether some stretch of the text's letters and digits may be within so many slips.
    pub fn may_be_near_part_of(&mut self, text: &[u8], name: usize, slips: u32) -> bool {
        let key = &self.key;
        if key.all.count_ones() <= slips {
            return true;
        }
        let (folder, name) = text.split_at(name);
        let distances = (self.distances).state(folder, |first, text| key.distances(first, text));
        key.distances(distances, name).least <= slips
    }
}

impl Key {
    fn of(key: &[u8]) -> Key {
        let mut positions = Box::new([0; 256]);
        let mut all = 0;
        let plain = key.iter().filter(|byte| byte.is_ascii_alphanumeric());
        for (position, byte) in plain.take(64).enumerate() {
            positions[usize::from(byte.to_ascii_lowercase())] |= 1 << position;
            positions[usize::from(byte.to_ascii_uppercase())] |= 1 << position;
            all |= 1 << position;
        }
        // An accented letter may stand for any plain one.
        positions[0x80..].fill(all);
        Key { positions, all }
    }

    /// The bit-parallel longest common subsequence of Crochemore and others.
    #[inline]
    fn unmatched(&self, so_far: u64, text: &[u8]) -> u64 {
        text.iter().fold(so_far, |unmatched, &byte| {
            let matched = unmatched & self.positions[usize::from(byte)];
            unmatched.wrapping_add(matched) | (unmatched - matched)
        })
    }

    fn first_distances(&self) -> Distances {
        Distances {
            rises: u64::MAX,
            falls: 0,
            level: 0,
            before: 0,
            here: self.all.count_ones(),
            least: self.all.count_ones(),
        }
    }

    fn distances(&self, so_far: Distances, text: &[u8]) -> Distances {
        if !text.is_ascii() {
            return Distances { least: 0, ..so_far };
        }
        let last = self.all ^ self.all >> 1;
        let plain = text.iter().filter(|byte| byte.is_ascii_alphanumeric());
        plain.fold(so_far, |column, &byte| {
            let Distances { rises, falls, .. } = column;
            let equal = self.positions[usize::from(byte)];
            let swapped = (!column.level & equal) << 1 & column.before;
            let level = swapped | (equal & rises).wrapping_add(rises) ^ rises | equal | falls;
            let grows = falls | !(level | rises);
            let shrinks = level & rises;
            let here = column.here + u32::from(grows & last != 0) - u32::from(shrinks & last != 0);
            Distances {
                rises: shrinks << 1 | !(level | grows << 1),
                falls: level & grows << 1,
                level,
                before: equal,
                here,
                least: column.least.min(here),
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_word(random: &mut fastrand::Rng, limit: usize) -> String {
        (0..random.usize(1..limit))
            .map(|_| random.char('a'..='d'))
            .collect()
    }

    #[test]
    fn no_more_letters_are_missing_than_there_are_slips() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..5000 {
            let key = random_word(&mut random, 8);
            let text = random_word(&mut random, 8);
            let missing =
                Letters::of(key.as_bytes()).missing_from(text.to_uppercase().as_bytes(), 0);
            assert!(missing as usize <= strsim::osa_distance(&key, &text));
            let in_path = Letters::of(key.as_bytes()).missing_from(text.as_bytes(), text.len() / 2);
            assert_eq!(in_path, missing);
            let mut rest = text.chars();
            assert_eq!(missing == 0, key.chars().all(|c| rest.any(|own| own == c)));
        }
    }

    #[test]
    fn a_key_is_near_part_of_a_text_as_its_nearest_stretch_is() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..2000 {
            let key = random_word(&mut random, 8);
            let text = random_word(&mut random, 12);
            let stretches =
                (0..text.len()).flat_map(|start| (start..=text.len()).map(move |end| start..end));
            let distances = stretches.map(|span| strsim::osa_distance(&key, &text[span]));
            let nearest = distances.min().unwrap() as u32;
            let path = text.replace('a', "/A").replace('b', "b_");
            for slips in 0..3 {
                let is_near = Letters::of(key.as_bytes()).may_be_near_part_of(
                    path.as_bytes(),
                    path.len() / 2,
                    slips,
                );
                assert_eq!(is_near, nearest <= slips, "{key} in {path}");
            }
        }
    }
}
