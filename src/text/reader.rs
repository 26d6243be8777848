//! The one way from a file to its text, shared by the index, the search and the preview.
//!
//! Files are read, never mapped: a mapping that another program truncates kills the process.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use super::Span;
use crate::system::{advise_huge_pages, open_without_waiting};

/// Nearly every source file fits in one window; a larger one costs no more memory than this.
pub const WINDOW_BYTES: usize = 8 << 20;

/// How far a window reads on into the next, so that the cut hides no match shorter than this.
const LOOKAHEAD_BYTES: usize = 64 << 10;

/// What a window keeps of the one before when a line is cut, so that no word seems to start there.
const LOOKBEHIND_BYTES: usize = 1 << 10;

/// ripgrep's buffer size: it prints nothing from a file with a NUL this early.
const BINARY_PROBE_BYTES: usize = 64 << 10;

/// ripgrep first reads the bytes that could be a byte-order mark, and those alone.
const FIRST_READ_BYTES: usize = 3;

/// ripgrep gets decoded text in pieces of at least this size.
const DECODED_PIECE_BYTES: usize = 2 << 10;

/// A stretch of a file's text.
#[derive(Debug, Default)]
pub struct Window {
    pub text: Vec<u8>,
    /// The file's line number, from 1, of the first byte.
    pub first_line: usize,
    /// The offset of the first byte in the file's decoded text.
    pub offset: u64,
    /// The part of `text` that no other window answers for. The rest is only context.
    pub own: Span,
}

/// Yields a file's text window by window. Byte-order marks are honoured as ripgrep honours them,
/// and the text ends at the first NUL, unless it is told to keep stray ones.
pub struct WindowReader {
    source: DecodeReaderBytes<File, Vec<u8>>,
    size_hint: usize,
    /// What has been read and not yet yielded; `None` at the end.
    next: Option<Window>,
    first_nul: Option<u64>,
    may_yield_early_lines: bool,
    keeps_stray_nuls: bool,
    has_kept_nul: bool,
}

/// Drops a byte-order mark, and turns what it marks as UTF-16 into UTF-8.
pub fn decoded<R: Read>(source: R) -> DecodeReaderBytes<R, Vec<u8>> {
    DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(source)
}

impl WindowReader {
    pub fn open(path: &Path) -> io::Result<WindowReader> {
        let (file, size) = open_regular(path)?;
        Ok(WindowReader {
            source: decoded(file),
            size_hint: size.min(WINDOW_BYTES as u64) as usize,
            next: Some(Window {
                first_line: 1,
                ..Window::default()
            }),
            first_nul: None,
            may_yield_early_lines: false,
            keeps_stray_nuls: false,
            has_kept_nul: false,
        })
    }

    /// For a source file, which may have a NUL in a string and still be text.
    pub fn keeping_stray_nuls(self, keeps_stray_nuls: bool) -> WindowReader {
        WindowReader {
            keeps_stray_nuls,
            ..self
        }
    }

    pub fn has_kept_nul(&self) -> bool {
        self.has_kept_nul
    }

    /// Where the next window will start in the file, if there is one.
    pub fn next_offset(&self) -> Option<u64> {
        self.next.as_ref().map(|next| next.offset)
    }

    /// Whether the text read so far was ended by a NUL.
    pub fn met_nul(&self) -> bool {
        self.first_nul.is_some()
    }

    /// Whether the file has turned out to hold no text at all.
    pub fn is_binary(&self) -> bool {
        self.first_nul
            .is_some_and(|at| at < BINARY_PROBE_BYTES as u64)
    }

    /// Whether ripgrep may be handed a whole line of this binary file before the read that has the NUL.
    pub fn may_yield_early_lines(&self) -> bool {
        self.may_yield_early_lines
    }

    /// Reads until the window is full, and says whether text remains.
    fn fill(&mut self, window: &mut Window) -> io::Result<bool> {
        // The probe comes first so that a large binary file costs one small read.
        for limit in [BINARY_PROBE_BYTES, WINDOW_BYTES] {
            let start = window.text.len();
            let wanted = limit.saturating_sub(start);
            window
                .text
                .reserve((self.size_hint + 64).saturating_sub(start).min(wanted));
            advise_huge_pages(window.text.spare_capacity_mut());
            let read = (&mut self.source)
                .take(wanted as u64)
                .read_to_end(&mut window.text)?;
            let nul = memchr::memchr(0, &window.text[start..]);
            if nul.is_some() && self.keeps_stray_nuls && is_text_despite_nuls(&window.text) {
                self.has_kept_nul = true;
            } else if let Some(at) = nul {
                window.text.truncate(start + at);
                self.first_nul = Some(window.offset + window.text.len() as u64);
                self.may_yield_early_lines =
                    memchr::memchr(b'\n', &window.text).is_some_and(|end| {
                        end < FIRST_READ_BYTES || window.text.len() >= DECODED_PIECE_BYTES
                    });
                return Ok(false);
            }
            if read < wanted {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

impl Iterator for WindowReader {
    type Item = io::Result<Window>;

    fn next(&mut self) -> Option<io::Result<Window>> {
        let mut window = self.next.take()?;
        match self.fill(&mut window) {
            Err(error) => return Some(Err(error)),
            Ok(true) => self.next = Some(split_off_tail(&mut window)),
            Ok(false) => window.own.end = window.text.len(),
        }
        (!self.is_binary()).then_some(Ok(window))
    }
}

/// Video shares `.ts` with TypeScript, and half of UTF-16's bytes are NULs.
fn is_text_despite_nuls(text: &[u8]) -> bool {
    let is_utf8 = str::from_utf8(text)
        .err()
        .is_none_or(|cut| cut.error_len().is_none());
    is_utf8 && 8 * memchr::memchr_iter(0, text).count() < text.len()
}

/// The whole text of a file, for work that needs all of it at once. Refuses one past a window.
pub fn read_whole(path: &Path) -> io::Result<Vec<u8>> {
    let mut reader = WindowReader::open(path)?;
    let window = reader.next().transpose()?;
    match (window, reader.next) {
        (Some(window), None) => Ok(window.text),
        (None, _) => Err(io::Error::other("binary file")),
        _ => Err(io::Error::other(format!(
            "larger than {} MiB",
            WINDOW_BYTES >> 20
        ))),
    }
}

/// Cuts a full window after a whole line, or in mid-line if it has none.
fn split_off_tail(window: &mut Window) -> Window {
    let text = &window.text;
    let line_end = |within: Span| Some(within.start + memchr::memrchr(b'\n', &text[within])? + 1);
    let latest = text.len() - LOOKAHEAD_BYTES;
    let (tail_start, cut) = match line_end(window.own.start..latest) {
        Some(cut) => (cut, cut),
        None => (latest - LOOKBEHIND_BYTES, latest),
    };
    let tail = Window {
        text: text[tail_start..].to_vec(),
        first_line: window.first_line + memchr::memchr_iter(b'\n', &text[..tail_start]).count(),
        offset: window.offset + tail_start as u64,
        own: cut - tail_start..cut - tail_start,
    };
    let ahead = cut..cut + LOOKAHEAD_BYTES;
    let end = line_end(ahead.clone()).unwrap_or(ahead.end);
    window.text.truncate(end);
    window.own.end = cut;
    tail
}

/// The file and its size. Refuses a FIFO or a device.
pub fn open_regular(path: &Path) -> io::Result<(File, u64)> {
    let file = open_without_waiting(path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::new(
            io::ErrorKind::InvalidInput,
            "not a regular file",
        ));
    }
    Ok((file, metadata.len()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn windows(bytes: &[u8]) -> Vec<Window> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, bytes).unwrap();
        WindowReader::open(file.path())
            .unwrap()
            .map(Result::unwrap)
            .collect()
    }

    #[test]
    fn byte_order_marks_give_the_same_text() {
        for bytes in [
            &b"hi\n"[..],
            b"\xef\xbb\xbfhi\n",
            b"\xff\xfeh\0i\0\n\0",
            b"\xfe\xff\0h\0i\0\n",
        ] {
            assert_eq!(windows(bytes)[0].text, b"hi\n");
        }
    }

    #[test]
    fn a_binary_file_has_no_text() {
        assert!(windows(b"ELF\0marker").is_empty());
    }

    #[test]
    fn every_byte_of_a_large_file_is_in_just_one_windows_own_part() {
        let bytes = [&b"one\ntwo\n"[..], &vec![b'x'; WINDOW_BYTES + 10]].concat();
        let own = |window: &Window| {
            let offset = window.offset as usize;
            let Span { start, end } = window.own.clone();
            (window.first_line, offset + start..offset + end)
        };
        let cut = 8 + WINDOW_BYTES - LOOKAHEAD_BYTES;
        assert_eq!(
            windows(&bytes).iter().map(own).collect::<Vec<_>>(),
            [(1, 0..8), (3, 8..cut), (3, cut..bytes.len())]
        );
    }
}
