//! A running git, read as a stream that can be cancelled.

use std::io::{self, BufRead, Cursor, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use bstr::ByteSlice;
use crossbeam_channel::{Receiver, RecvTimeoutError};

use super::Error;
use crate::text::{Cancel, visible};

const CHUNK_BYTES: usize = 64 << 10;
/// How far git may run ahead of its reader.
const CHUNKS_AHEAD: usize = 256;
const CANCEL_POLL: Duration = Duration::from_millis(10);
const MAX_MESSAGE_BYTES: u64 = 16 << 10;

/// What git prints. If git fails, the stream ends with an error. Dropping it ends git.
pub struct Output {
    child: Child,
    chunks: Receiver<io::Result<Vec<u8>>>,
    chunk: Cursor<Vec<u8>>,
    messages: Option<JoinHandle<Vec<u8>>>,
    folder: PathBuf,
    patience: Option<Duration>,
    cancel: Cancel,
}

impl Output {
    pub(super) fn of(
        mut git: Command,
        input: Vec<u8>,
        folder: &Path,
        patience: Option<Duration>,
        cancel: &Cancel,
    ) -> Result<Output, Error> {
        cancel.check()?;
        git.stdin(Stdio::piped());
        git.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = git.spawn().map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => Error::NotInstalled,
            _ => error.into(),
        })?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(mut stdin), Some(mut stdout), Some(mut stderr)) = pipes else {
            unreachable!("all three are piped");
        };
        if !input.is_empty() {
            // If git stops reading, its exit status says why.
            thread::spawn(move || stdin.write_all(&input));
        }
        let messages = thread::spawn(move || {
            let mut messages = Vec::new();
            _ = stderr
                .by_ref()
                .take(MAX_MESSAGE_BYTES)
                .read_to_end(&mut messages);
            _ = io::copy(&mut stderr, &mut io::sink());
            messages
        });
        let (sender, chunks) = crossbeam_channel::bounded(CHUNKS_AHEAD);
        thread::spawn(move || {
            let mut buffer = vec![0; CHUNK_BYTES];
            loop {
                let chunk = stdout.read(&mut buffer).map(|read| buffer[..read].to_vec());
                if chunk.as_ref().is_ok_and(Vec::is_empty) || sender.send(chunk).is_err() {
                    break;
                }
            }
        });
        Ok(Output {
            child,
            chunks,
            chunk: Cursor::default(),
            messages: Some(messages),
            folder: folder.to_owned(),
            patience,
            cancel: cancel.clone(),
        })
    }

    /// Empty at the end.
    fn next_chunk(&mut self) -> Result<Vec<u8>, Error> {
        let started = Instant::now();
        loop {
            self.cancel.check()?;
            match self.chunks.recv_timeout(CANCEL_POLL) {
                Ok(Err(error)) if error.kind() == io::ErrorKind::Interrupted => {}
                Ok(chunk) => return Ok(chunk?),
                Err(RecvTimeoutError::Disconnected) => return self.finish().map(|()| Vec::new()),
                Err(RecvTimeoutError::Timeout) => {
                    if let Some(limit) = self.patience.filter(|&limit| started.elapsed() > limit) {
                        return Err(Error::Failed(format!("no answer in {limit:?}")));
                    }
                }
            }
        }
    }

    fn finish(&mut self) -> Result<(), Error> {
        let status = self.child.wait()?;
        let messages = self.messages.take().and_then(|thread| thread.join().ok());
        let messages = messages.unwrap_or_default();
        if status.success() || (status.code() == Some(1) && messages.is_empty()) {
            return Ok(());
        }
        if messages.contains_str("promisor remote") || messages.contains_str("lazy fetching") {
            return Err(Error::NotFetched);
        }
        let lines = || ByteSlice::lines(&messages[..]);
        let fatal = lines().find_map(|line| line.strip_prefix(b"fatal: "));
        Err(match fatal.or(lines().next()) {
            Some(line) if line.starts_with(b"not a git repository (or any") => {
                Error::NoRepository(visible(self.folder.as_os_str().as_encoded_bytes()))
            }
            Some(line) => Error::Failed(visible(line)),
            None => Error::Failed(status.to_string()),
        })
    }
}

impl BufRead for Output {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.chunk.fill_buf()?.is_empty() {
            self.chunk = Cursor::new(self.next_chunk().map_err(io::Error::other)?);
        }
        self.chunk.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.chunk.consume(amount);
    }
}

impl Read for Output {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.chunk.read(buffer)
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        // Git holds no lock and writes nothing, so there is nothing for it to tidy.
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
