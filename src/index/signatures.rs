//! Rules out blocks of the vocabulary by the trigrams of their keys, 64 blocks at a time.

use super::format::{Section, signature_rows};
use super::{Corruption, Segment};

/// Swapping two neighbours spoils this many trigrams in a row, and no other edit spoils more.
const TRIGRAMS_PER_EDIT: usize = 4;

/// One bit for each block.
type Blocks = Vec<u64>;

impl Segment {
    /// The blocks that have every trigram of every piece.
    pub(super) fn blocks_with(
        &self,
        pieces: &[Vec<u8>],
    ) -> Result<impl Iterator<Item = usize> + use<>, Corruption> {
        let mut passing = self.all_blocks();
        for row in pieces.iter().flat_map(|piece| signature_rows(piece)) {
            let both = passing.iter_mut().zip(self.row(row)?);
            both.for_each(|(passing, bits)| *passing &= bits);
        }
        Ok(self.listed(passing))
    }

    /// The blocks that lack no trigram of the key but those that so many edits could spoil.
    pub(super) fn blocks_near(
        &self,
        key: &[u8],
        edits: u32,
    ) -> Result<impl Iterator<Item = usize> + use<>, Corruption> {
        // Trigrams are of bytes, so an edit to a longer character spoils more of them.
        let rows = signature_rows(if key.is_ascii() { key } else { b"" });
        let rows: Vec<&[u64]> = rows.map(|row| self.row(row)).collect::<Result<_, _>>()?;
        let mut passing = self.all_blocks();
        // For each count of trigrams, the blocks that account for them with the edits so far.
        let (mut fewer, mut these) = (vec![0; rows.len() + 1], vec![0; rows.len() + 1]);
        for (column, passing) in passing.iter_mut().enumerate() {
            fewer.fill(0);
            for _ in 0..=edits {
                these[0] = u64::MAX;
                for (done, row) in rows.iter().enumerate() {
                    let by_an_edit = fewer[(done + 1).saturating_sub(TRIGRAMS_PER_EDIT)];
                    these[done + 1] = these[done] & row[column] | by_an_edit;
                }
                std::mem::swap(&mut fewer, &mut these);
            }
            *passing = fewer[rows.len()];
        }
        Ok(self.listed(passing))
    }

    fn all_blocks(&self) -> Blocks {
        vec![u64::MAX; self.row_length()]
    }

    fn row(&self, row: usize) -> Result<&[u64], Corruption> {
        let length = self.row_length();
        self.items(Section::Signatures, row * length..(row + 1) * length)
    }

    fn row_length(&self) -> usize {
        self.block_count().div_ceil(u64::BITS as usize)
    }

    fn listed(&self, blocks: Blocks) -> impl Iterator<Item = usize> + use<> {
        let count = self.block_count();
        let of_column = |(column, bits): (usize, u64)| {
            ones(bits).map(move |bit| column * u64::BITS as usize + bit)
        };
        let set = blocks.into_iter().enumerate().flat_map(of_column);
        set.take_while(move |&block| block < count)
    }
}

fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
