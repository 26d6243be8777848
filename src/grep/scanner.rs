//! Runs the matcher over one haystack, feeding a sink.

use std::fs::File;
use std::io::ErrorKind::{NotADirectory, NotFound};
use std::io::{self, Read};
use std::path::Path;

use grep_matcher::LineTerminator;
use grep_regex::RegexMatcher;
use grep_searcher::{BinaryDetection, Encoding, Searcher, SearcherBuilder, Sink};
use same_file::Handle;

use super::Haystack;
use super::haystack::Origin;
use crate::system::open_without_waiting;

/// A larger file is streamed, as `rg --no-mmap` streams it.
const MAX_WHOLE_BYTES: u64 = 64 << 20;

/// How a file becomes lines, and which of them are reported.
#[derive(Default)]
pub struct ReadOptions {
    pub is_inverted: bool,
    pub is_multiline: bool,
    pub is_crlf: bool,
    /// Whether lines end in a NUL.
    pub is_null_data: bool,
    pub stops_on_nonmatch: bool,
    /// Whether files are searched in one piece. With `None`, only a few named ones are.
    pub reads_whole: Option<bool>,
    pub decoding: Decoding,
    pub binary: Binary,
    pub max_count: Option<u64>,
    pub lines_before: usize,
    pub lines_after: usize,
    pub reports_every_line: bool,
    pub counts_lines: bool,
}

#[derive(Clone, Default, PartialEq)]
pub enum Decoding {
    /// UTF-8, unless a byte-order mark says otherwise.
    #[default]
    Marked,
    As(Encoding),
    Raw,
}

/// What a NUL does to the search of a file.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Binary {
    /// Ends it, unless the file was named.
    #[default]
    Skipped,
    /// Turns the matches into a note that there are some.
    Noted,
    AsText,
}

impl ReadOptions {
    pub(super) fn binary(&self) -> Binary {
        if self.is_null_data {
            Binary::AsText
        } else {
            self.binary
        }
    }

    /// Whether a file that is found in a folder yields only matches in the text before its first NUL.
    /// One that is searched in a single piece is probed for a NUL only at its start.
    pub(super) fn stops_at_nul(&self) -> bool {
        self.binary() == Binary::Skipped
            && self.reports_only_indexed_matches()
            && !self.is_multiline
            && self.reads_whole != Some(true)
    }

    /// Whether a file yields nothing unless its text, as the index decodes it, has a match.
    pub(super) fn reports_only_indexed_matches(&self) -> bool {
        !self.is_inverted && !self.reports_every_line && self.decoding == Decoding::Marked
    }
}

/// Holds buffers, so each thread has its own.
pub struct Scanner {
    searcher: Searcher,
    binary: Binary,
    reads_whole: Option<bool>,
    /// Standard output, if it is a file that a search could come upon.
    output: Option<Handle>,
}

impl Scanner {
    pub fn new(reading: &ReadOptions) -> Scanner {
        let mut builder = SearcherBuilder::new();
        builder
            .invert_match(reading.is_inverted)
            .multi_line(reading.is_multiline)
            .max_matches(reading.max_count)
            .before_context(reading.lines_before)
            .after_context(reading.lines_after)
            .stop_on_nonmatch(reading.stops_on_nonmatch)
            .passthru(reading.reports_every_line)
            .line_number(reading.counts_lines)
            .bom_sniffing(reading.decoding != Decoding::Raw);
        if reading.is_crlf {
            builder.line_terminator(LineTerminator::crlf());
        } else if reading.is_null_data {
            builder.line_terminator(LineTerminator::byte(0));
        }
        if let Decoding::As(encoding) = &reading.decoding {
            builder.encoding(Some(encoding.clone()));
        }
        let is_file = |handle: &Handle| {
            handle
                .as_file()
                .metadata()
                .is_ok_and(|metadata| metadata.is_file())
        };
        Scanner {
            output: Handle::stdout().ok().filter(is_file),
            searcher: builder.build(),
            binary: reading.binary(),
            reads_whole: reading.reads_whole,
        }
    }

    pub fn scan(
        &mut self,
        haystack: &Haystack,
        matcher: &RegexMatcher,
        sink: impl Sink<Error = io::Error>,
    ) -> io::Result<()> {
        let searcher = &mut self.searcher;
        searcher.set_binary_detection(match self.binary {
            Binary::AsText => BinaryDetection::none(),
            Binary::Skipped if !haystack.is_named() => BinaryDetection::quit(0),
            Binary::Skipped | Binary::Noted => BinaryDetection::convert(0),
        });
        let path = &haystack.path;
        let file = match haystack.origin {
            Origin::Stdin => return searcher.search_reader(matcher, io::stdin().lock(), sink),
            Origin::RuledOut => return searcher.search_slice(matcher, b"", sink),
            Origin::Named | Origin::NamedAmongFew | Origin::Walked => File::open(path)?,
            Origin::Listed => match open_listed(path)? {
                Some(file) if !is_same_file(&file, self.output.as_ref())? => file,
                _ => return Ok(()),
            },
        };
        let is_whole = self
            .reads_whole
            .unwrap_or(haystack.origin == Origin::NamedAmongFew);
        if !is_whole || !(1..=MAX_WHOLE_BYTES).contains(&file.metadata()?.len()) {
            return searcher.search_file(matcher, &file, sink);
        }
        let mut bytes = Vec::new();
        (&file).read_to_end(&mut bytes)?;
        searcher.search_slice(matcher, &bytes, sink)
    }
}

fn is_same_file(file: &File, other: Option<&Handle>) -> io::Result<bool> {
    other.map_or(Ok(false), |other| {
        Ok(Handle::from_file(file.try_clone()?)? == *other)
    })
}

/// `None` if the file is gone.
fn open_listed(path: &Path) -> io::Result<Option<File>> {
    // A FIFO may have taken the file's place.
    match open_without_waiting(path) {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(None),
        opened => opened.map(Some),
    }
}
