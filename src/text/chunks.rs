//! Reads a file through one small buffer. Fresh memory for all of a large file costs more than a search of it.

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs_io::DecodeReaderBytes;

use super::{Span, WINDOW_BYTES, Window, decoded, open_regular};

/// It stays in the processor's cache between being read and being searched.
const CHUNK_BYTES: u64 = 128 << 10;

pub struct ChunkReader {
    source: DecodeReaderBytes<File, Vec<u8>>,
    /// The offsets ahead at which a chunk may end, if a line starts there.
    cuts: VecDeque<u64>,
    text: Vec<u8>,
    offset: u64,
    first_line: usize,
}

/// Whole lines of a file's text.
pub struct Chunk<'a> {
    pub text: &'a [u8],
    /// Where it starts in the file.
    pub offset: u64,
    first_line: usize,
    /// Those in `text` that start a line, from 0 to its end.
    cuts: Vec<usize>,
}

impl ChunkReader {
    /// `cuts` are sorted offsets in the decoded text.
    pub fn open(path: &Path, cuts: VecDeque<u64>) -> io::Result<ChunkReader> {
        Ok(ChunkReader {
            source: decoded(open_regular(path)?.0),
            cuts,
            text: Vec::new(),
            offset: 0,
            first_line: 1,
        })
    }

    /// Fails where no cut comes within a window.
    pub fn next_chunk(&mut self) -> io::Result<Option<Chunk<'_>>> {
        self.first_line += newlines(&self.text);
        self.offset += self.text.len() as u64;
        self.text.clear();
        while self.read_on()? && !self.text.ends_with(b"\n") {}

        let end = self.offset + self.text.len() as u64;
        let inner = self
            .cuts
            .drain(..self.cuts.partition_point(|&cut| cut < end));
        let inner = inner.map(|cut| (cut - self.offset) as usize);
        let inner = inner.filter(|&cut| self.text[..cut].ends_with(b"\n"));
        let cuts = [0]
            .into_iter()
            .chain(inner)
            .chain([self.text.len()])
            .collect();
        Ok((!self.text.is_empty()).then(|| Chunk {
            text: &self.text,
            offset: self.offset,
            first_line: self.first_line,
            cuts,
        }))
    }

    /// Reads up to a cut some way ahead, and says whether it got there.
    fn read_on(&mut self) -> io::Result<bool> {
        let start = self.offset + self.text.len() as u64;
        let next = self.cuts.partition_point(|&cut| cut < start + CHUNK_BYTES);
        let wanted = self.cuts.get(next).map_or(u64::MAX, |cut| cut - start);
        let room = (WINDOW_BYTES - self.text.len()) as u64;
        let mut part = (&mut self.source).take(wanted.min(room));
        let read = part.read_to_end(&mut self.text)? as u64;
        match read == room {
            true => Err(io::Error::other("nowhere to cut")),
            false => Ok(read == wanted),
        }
    }
}

impl Chunk<'_> {
    /// From the cut before an offset in the text to the one after it.
    pub fn between_cuts(&self, at: usize) -> Span {
        let next = self.cuts.partition_point(|&cut| cut <= at);
        self.cuts[next - 1]..self.cuts[next]
    }

    pub fn window(&self, span: Span) -> Window {
        Window {
            own: 0..span.len(),
            first_line: self.first_line + newlines(&self.text[..span.start]),
            offset: self.offset + span.start as u64,
            text: self.text[span].into(),
        }
    }
}

fn newlines(text: &[u8]) -> usize {
    memchr::memchr_iter(b'\n', text).count()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_stretches_between_cuts_are_whole_lines_that_make_up_the_file() {
        let mut random = fastrand::Rng::with_seed(8);
        let lines = (1..9000).map(|line| format!("{line} {}\n", "x".repeat(random.usize(..200))));
        let text = lines.collect::<String>() + "9000 unfinished";
        let cuts = (0..text.len()).filter(|&at| match text[..at].ends_with('\n') {
            true => random.u8(..20) == 0,
            false => random.u16(..2000) == 0,
        });
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, format!("\u{feff}{text}")).unwrap();
        let mut reader =
            ChunkReader::open(file.path(), cuts.map(|at| at as u64).collect()).unwrap();
        let mut joined = Vec::new();
        let mut count = 0;
        while let Some(chunk) = reader.next_chunk().unwrap() {
            let mut at = 0;
            while at < chunk.text.len() {
                let window = chunk.window(chunk.between_cuts(at));
                assert_eq!(window.offset, joined.len() as u64);
                assert!(
                    window
                        .text
                        .starts_with(format!("{} ", window.first_line).as_bytes())
                );
                at += window.text.len();
                joined.extend(window.text);
                count += 1;
            }
        }
        assert_eq!(joined, text.as_bytes());
        assert!(count > 300, "{count}");
    }
}
