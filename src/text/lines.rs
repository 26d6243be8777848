//! The lines of a text.

use wide::u8x16;

use super::Span;

/// Where each line of a text starts. A *row* counts from 0 within that text; a *line* is a file's
/// line number and counts from 1.
#[derive(Debug, Default)]
pub struct Lines {
    /// A text is at most one window, far below 4 GiB.
    starts: Vec<u32>,
}

impl Lines {
    pub fn of(text: &[u8]) -> Lines {
        let mut starts = Vec::with_capacity(text.len() / 32 + 1);
        for_each_line_start(text, |start| starts.push(start as u32));
        starts.extend(text.is_empty().then_some(0));
        Lines { starts }
    }

    /// At least 1: an empty text has one empty row.
    pub fn count(&self) -> usize {
        self.starts.len()
    }

    pub fn starts(&self) -> &[u32] {
        &self.starts
    }

    pub fn row_of(&self, offset: usize) -> usize {
        self.starts
            .partition_point(|&start| start as usize <= offset)
            - 1
    }

    /// The row without its `\n` or `\r\n`. Empty past the last row.
    pub fn span(&self, text: &[u8], row: usize) -> Span {
        let start_of = |row: usize| {
            self.starts
                .get(row)
                .map_or(text.len(), |&start| start as usize)
        };
        let start = start_of(row);
        let line = &text[start..start_of(row.saturating_add(1))];
        let line = line.strip_suffix(b"\n").unwrap_or(line);
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        start..start + line.len()
    }
}

/// Calls `visit` with the offset of each line. A final newline ends the last; it does not open another.
/// Lines are too short for a call of `memchr` to pay.
#[inline(always)]
pub fn for_each_line_start(text: &[u8], mut visit: impl FnMut(usize)) {
    const STRIDE: usize = u64::BITS as usize;
    let (whole, rest) = text.as_chunks::<STRIDE>();
    let mut last = [0; STRIDE];
    last[..rest.len()].copy_from_slice(rest);
    let mut carried = 1;
    for (index, chunk) in whole.iter().chain([&last]).enumerate() {
        let lanes = chunk.as_chunks().0.iter().rev();
        let newlines = lanes.fold(0, |bits, &lanes| {
            let found = u8x16::from_array(lanes).simd_eq(u8x16::splat(b'\n'));
            bits << 16 | u64::from(found.to_bitmask())
        });
        let mut starts = newlines << 1 | carried;
        carried = newlines >> (STRIDE - 1);
        while starts != 0 {
            let start = index * STRIDE + starts.trailing_zeros() as usize;
            if start < text.len() {
                visit(start);
            }
            starts &= starts - 1;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows(text: &str) -> Vec<&str> {
        let lines = Lines::of(text.as_bytes());
        (0..lines.count())
            .map(|row| &text[lines.span(text.as_bytes(), row)])
            .collect()
    }

    #[test]
    fn line_endings_do_not_change_the_rows() {
        for text in ["a\n\nb\n", "a\n\nb", "a\r\n\r\nb\r\n"] {
            assert_eq!(rows(text), ["a", "", "b"]);
        }
        assert_eq!(rows(""), [""]);
    }

    #[test]
    fn the_rows_are_those_of_a_plain_split() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..500 {
            let pieces = (0..random.usize(1..200)).map(|_| ["a", "é", "\n"][random.usize(..3)]);
            let text: String = pieces.collect();
            assert_eq!(rows(&text), text.lines().collect::<Vec<_>>());
        }
    }
}
