//! BM25, which every first stage uses with its own two constants.

#[derive(Clone, Copy)]
pub struct Bm25 {
    pub saturation: f32,
    pub length_share: f32,
}

impl Bm25 {
    /// The worth of a word that occurs `count` times in a text of this length, from 0 to 1.
    #[inline(always)]
    pub fn of(self, count: f32, relative_length: f32) -> f32 {
        count
            / (count
                + self.saturation * (1.0 - self.length_share + self.length_share * relative_length))
    }
}

/// The inverse document frequency of a word that is in `with` of `all` texts.
pub fn rarity(with: usize, all: usize) -> f32 {
    (1.0 + (all.saturating_sub(with) as f32 + 0.5) / (with as f32 + 0.5)).ln()
}
