//! Rules out most paths in one pass, before either of the costly alignments.

/// Where each ASCII letter and digit stands among the first 64 of a key, in either case.
pub struct Letters {
    positions: Box<[u64; 256]>,
    all: u64,
    /// The last folder that was seen, and what it left unmatched. Neighbouring paths share it.
    folder: (Vec<u8>, u64),
}

impl Letters {
    pub fn of(key: &[u8]) -> Letters {
        let mut positions = Box::new([0; 256]);
        let mut all = 0;
        let plain = key.iter().filter(|byte| byte.is_ascii_alphanumeric());
        for (position, byte) in plain.take(64).enumerate() {
            positions[usize::from(byte.to_ascii_lowercase())] |= 1 << position;
            positions[usize::from(byte.to_ascii_uppercase())] |= 1 << position;
            all |= 1 << position;
        }
        Letters {
            positions,
            all,
            folder: (Vec::new(), u64::MAX),
        }
    }

    /// A lower bound on the letters that the text lacks, in order. A slip accounts for one at most.
    /// This is the bit-parallel longest common subsequence of Crochemore and others.
    #[inline]
    pub fn missing_from(&self, text: &[u8]) -> u32 {
        // An accented letter may stand for a plain one.
        if !text.is_ascii() {
            return 0;
        }
        (self.unmatched(u64::MAX, text) & self.all).count_ones()
    }

    /// [`Letters::missing_from`] for a path, whose name starts at `name`.
    #[inline]
    pub fn missing_from_path(&mut self, path: &[u8], name: usize) -> u32 {
        if !path.is_ascii() {
            return 0;
        }
        let (folder, name) = path.split_at(name);
        if self.folder.0 != folder {
            folder.clone_into(&mut self.folder.0);
            self.folder.1 = self.unmatched(u64::MAX, folder);
        }
        (self.unmatched(self.folder.1, name) & self.all).count_ones()
    }

    /// Whether some stretch of the text's letters and digits may be within so many slips. This is
    /// Hyyrö's bit-parallel search, which keeps a column of edit distances as the steps between them.
    pub fn may_be_near_part_of(&self, text: &[u8], slips: u32) -> bool {
        let mut distance = self.all.count_ones();
        if distance <= slips || !text.is_ascii() {
            return true;
        }
        let last = 1 << (distance - 1);
        let mut rises = u64::MAX;
        let mut falls = 0;
        let mut level = 0;
        let mut before = 0;
        for &byte in text.iter().filter(|byte| byte.is_ascii_alphanumeric()) {
            let equal = self.positions[usize::from(byte)];
            let swapped = (!level & equal) << 1 & before;
            level = swapped | (equal & rises).wrapping_add(rises) ^ rises | equal | falls;
            let grows = falls | !(level | rises);
            let shrinks = level & rises;
            distance = distance + u32::from(grows & last != 0) - u32::from(shrinks & last != 0);
            if distance <= slips {
                return true;
            }
            rises = shrinks << 1 | !(level | grows << 1);
            falls = level & grows << 1;
            before = equal;
        }
        false
    }

    #[inline]
    fn unmatched(&self, so_far: u64, text: &[u8]) -> u64 {
        text.iter().fold(so_far, |unmatched, &byte| {
            let matched = unmatched & self.positions[usize::from(byte)];
            unmatched.wrapping_add(matched) | (unmatched - matched)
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
            let missing = Letters::of(key.as_bytes()).missing_from(text.to_uppercase().as_bytes());
            assert!(missing as usize <= strsim::osa_distance(&key, &text));
            let in_path =
                Letters::of(key.as_bytes()).missing_from_path(text.as_bytes(), text.len() / 2);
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
                let is_near =
                    Letters::of(key.as_bytes()).may_be_near_part_of(path.as_bytes(), slips);
                assert_eq!(is_near, nearest <= slips, "{key} in {path}");
            }
        }
    }
}
