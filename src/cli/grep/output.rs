//! Standard output, shared by threads so that each file's lines stay together.

use std::io::{self, IsTerminal, Write};

use bstr::{ByteSlice, ByteVec};
use crossbeam_channel::{Receiver, Sender};
use termcolor::{Ansi, ColorChoice, ColorSpec, HyperlinkSpec, StandardStream, WriteColor};

use crate::text::stand_in;

/// A thread with more output than this for one file takes its turn early, and keeps it to the end
/// of the file. So memory is bounded however much is printed.
const MAX_PENDING_BYTES: usize = 256 << 10;

pub struct SharedOutput {
    /// Holds one turn. Unlike a lock's guard, a turn may move between threads with its holder.
    turns: (Sender<Turn>, Receiver<Turn>),
    file_separator: Option<Vec<u8>>,
    is_terminal: bool,
    is_coloured: bool,
    is_line_buffered: bool,
}

/// The right to write.
struct Turn {
    follows_a_file: bool,
}

/// One thread's end of the output.
pub struct ThreadOutput<'a> {
    shared: &'a SharedOutput,
    pending: Vec<u8>,
    turn: Option<Turn>,
    /// A CR is held back until it is clear whether it belongs to a line end.
    holds_return: bool,
}

impl SharedOutput {
    pub fn new(
        colour: ColorChoice,
        file_separator: Option<Vec<u8>>,
        is_line_buffered: bool,
    ) -> SharedOutput {
        let is_terminal = io::stdout().is_terminal();
        let turns = crossbeam_channel::bounded(1);
        let _ = turns.0.send(Turn {
            follows_a_file: false,
        });
        SharedOutput {
            turns,
            file_separator,
            is_terminal,
            is_coloured: (is_terminal || colour != ColorChoice::Auto)
                && StandardStream::stdout(colour).supports_color(),
            is_line_buffered,
        }
    }

    pub fn share(&self) -> ThreadOutput<'_> {
        ThreadOutput {
            shared: self,
            pending: Vec::new(),
            turn: None,
            holds_return: false,
        }
    }
}

impl ThreadOutput<'_> {
    /// Writes what is left of a file's output, and lets other threads write.
    pub fn end_file(&mut self) -> io::Result<()> {
        let written = self.flush();
        self.give_up_turn();
        written
    }

    /// Writes what is pending, and then `more`.
    fn send(&mut self, more: &[u8]) -> io::Result<()> {
        let mut separator = None;
        if self.turn.is_none() {
            let turn = self.shared.turns.1.recv().map_err(io::Error::other)?;
            separator = self
                .shared
                .file_separator
                .as_ref()
                .filter(|_| turn.follows_a_file);
            self.turn = Some(Turn {
                follows_a_file: true,
            });
        }
        if let Some(separator) = separator {
            self.pending
                .splice(..0, separator.iter().copied().chain(*b"\n"));
        }
        let mut stdout = io::stdout().lock();
        let written = stdout.write_all(&self.pending);
        self.pending.clear();
        written
            .and_then(|()| stdout.write_all(more))
            .and_then(|()| stdout.flush())
    }

    fn give_up_turn(&mut self) {
        if let Some(turn) = self.turn.take() {
            // The channel outlives every share, and has room for its one turn.
            let _ = self.shared.turns.0.send(turn);
        }
    }

    /// Keeps line ends, and turns whatever else would drive a terminal into something to see.
    fn push_visibly(&mut self, bytes: &[u8]) -> io::Result<()> {
        for c in bytes.chars() {
            if std::mem::take(&mut self.holds_return) && c != '\n' {
                self.push_char('\r');
            }
            match c {
                '\r' => self.holds_return = true,
                '\n' => self.pending.push(b'\n'),
                c => self.push_char(c),
            }
            if self.pending.len() >= MAX_PENDING_BYTES {
                self.flush()?;
            }
        }
        Ok(())
    }

    fn push_char(&mut self, c: char) {
        match stand_in(c) {
            Some(stand_in) => self.pending.push_str(stand_in),
            None => self.pending.push_char(c),
        }
    }
}

impl Write for ThreadOutput<'_> {
    #[inline]
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.shared.is_terminal {
            self.push_visibly(bytes)?;
        } else if bytes.len() < MAX_PENDING_BYTES {
            self.pending.extend_from_slice(bytes);
        } else {
            self.send(bytes)?;
        }
        if self.pending.len() >= MAX_PENDING_BYTES
            || (self.shared.is_line_buffered && bytes.ends_with(b"\n"))
        {
            self.flush()?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        if self.pending.is_empty() {
            Ok(())
        } else {
            self.send(b"")
        }
    }
}

/// Colours and links are forage's own escapes, so they go around `write`.
impl WriteColor for ThreadOutput<'_> {
    fn supports_color(&self) -> bool {
        self.shared.is_coloured
    }

    fn set_color(&mut self, spec: &ColorSpec) -> io::Result<()> {
        match self.shared.is_coloured {
            true => Ansi::new(&mut self.pending).set_color(spec),
            false => Ok(()),
        }
    }

    fn supports_hyperlinks(&self) -> bool {
        self.shared.is_coloured
    }

    /// The printer leaves bytes outside ASCII as they are, and to a terminal some are controls.
    fn set_hyperlink(&mut self, link: &HyperlinkSpec) -> io::Result<()> {
        let Some(address) = link.uri().filter(|_| self.shared.is_terminal) else {
            return Ansi::new(&mut self.pending).set_hyperlink(link);
        };
        let mut encoded = Vec::with_capacity(address.len());
        for &byte in address {
            match byte.is_ascii_graphic() {
                true => encoded.push(byte),
                false => write!(encoded, "%{byte:02X}")?,
            }
        }
        Ansi::new(&mut self.pending).set_hyperlink(&HyperlinkSpec::open(&encoded))
    }

    fn reset(&mut self) -> io::Result<()> {
        match self.shared.is_coloured {
            true => Ansi::new(&mut self.pending).reset(),
            false => Ok(()),
        }
    }
}

/// So that a panic on one thread does not leave the others waiting.
impl Drop for ThreadOutput<'_> {
    fn drop(&mut self) {
        self.give_up_turn();
    }
}
