//! Rules out blocks of the vocabulary by the trigrams of their keys, 64 blocks at a time.

use std::ops::Range;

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

    /// The blocks that may have a key within so many edits. Outside the blocks `with_initial`, which
    /// hold the keys with the same first byte, one edit is spent on the first two.
    pub(super) fn blocks_near(
        &self,
        key: &[u8],
        edits: u32,
        with_initial: Range<usize>,
    ) -> Result<impl Iterator<Item = usize> + use<>, Corruption> {
        let mut passing = self.all_blocks();
        // Trigrams are of bytes, so an edit to a longer character spoils more of them.
        if key.is_ascii() {
            let rest = key.get(2..).unwrap_or_default();
            let bits = u64::BITS as usize;
            self.set_near(rest, edits.saturating_sub(1), 0, &mut passing)?;
            let columns = with_initial.start / bits..with_initial.end.div_ceil(bits);
            self.set_near(key, edits, columns.start, &mut passing[columns])?;
        }
        Ok(self.listed(passing))
    }

    /// Sets the columns from `first` on to the blocks that lack no trigram of the key but those that
    /// so many edits could spoil.
    fn set_near(
        &self,
        key: &[u8],
        edits: u32,
        first: usize,
        passing: &mut [u64],
    ) -> Result<(), Corruption> {
        let rows = signature_rows(key);
        let rows: Vec<&[u64]> = rows.map(|row| self.row(row)).collect::<Result<_, _>>()?;
        // For each count of trigrams, the blocks that account for them with the edits so far.
        let mut fewer = vec![0; rows.len() + 1];
        let mut these = vec![0; rows.len() + 1];
        for (column, passing) in (first..).zip(passing) {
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
        Ok(())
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
