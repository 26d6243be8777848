//! The lines of a text.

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
        starts.push(0);
        starts.extend(memchr::memchr_iter(b'\n', text).map(|at| at as u32 + 1));
        // A final newline ends the last row; it does not open another.
        if starts.len() > 1 && starts.last() == Some(&(text.len() as u32)) {
            starts.pop();
        }
        Lines { starts }
    }

    /// At least 1: an empty text has one empty row.
    pub fn count(&self) -> usize {
        self.starts.len()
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
}
