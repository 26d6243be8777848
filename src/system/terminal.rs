//! The controlling terminal, and job control.

use std::ffi::OsStr;
use std::fs::File;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::time::Duration;
use std::{io, mem, ptr};

use filedescriptor::{POLLIN, poll, pollfd};
use rustix::fs::{Mode, OFlags};
use rustix::termios::{tcgetpgrp, ttyname};

const CONTROLLING: &str = "/dev/tty";

pub fn open() -> io::Result<File> {
    open_as(CONTROLLING.as_ref(), OFlags::RDWR)
}

/// For a thread that cannot wait for the terminal to take more output.
pub fn open_without_blocking() -> io::Result<File> {
    open_as(CONTROLLING.as_ref(), OFlags::WRONLY | OFlags::NONBLOCK)
}

/// For another program, by the device's own name if one of the streams has it. On macOS `poll` and `kqueue`
/// refuse `/dev/tty`, and editors wait for keys with them.
pub fn open_for_child(streams: [BorrowedFd; 2]) -> io::Result<File> {
    let by_name = |stream: BorrowedFd| {
        // It fails on any terminal but the controlling one.
        tcgetpgrp(stream).ok()?;
        let name = ttyname(stream, Vec::new()).ok()?;
        open_as(OsStr::from_bytes(name.as_bytes()), OFlags::RDWR).ok()
    };
    streams.into_iter().find_map(by_name).map_or_else(open, Ok)
}

fn open_as(path: &OsStr, access: OFlags) -> io::Result<File> {
    let flags = access | OFlags::NOCTTY | OFlags::CLOEXEC;
    Ok(rustix::fs::open(path, flags, Mode::empty())?.into())
}

/// Which of the sources can be read, or have ended. All are false if the time ran out.
pub fn wait_for_input<const N: usize>(
    sources: [BorrowedFd; N],
    timeout: Option<Duration>,
) -> io::Result<[bool; N]> {
    let mut sources = sources.map(|source| pollfd {
        fd: source.as_raw_fd(),
        events: POLLIN,
        revents: 0,
    });
    // On macOS this one calls `select`, which does accept `/dev/tty`.
    match poll(&mut sources, timeout) {
        Ok(_) => Ok(sources.map(|source| source.revents != 0)),
        Err(filedescriptor::Error::Poll(error) | filedescriptor::Error::Io(error)) => Err(error),
        Err(error) => Err(io::Error::other(error)),
    }
}

/// Runs `work` while SIGTSTP is not caught. SIGSTOP would not do in its place: it also stops a
/// process that has no shell to continue it.
pub fn with_default_stop<T>(work: impl FnOnce() -> T) -> T {
    // SAFETY: all zeros is a valid `sigaction`, which asks for the default action.
    let (default, mut caught) = unsafe { (mem::zeroed(), mem::zeroed()) };
    // SAFETY: both pointers are to live values.
    unsafe { libc::sigaction(libc::SIGTSTP, &default, &mut caught) };
    let outcome = work();
    // SAFETY: this is the action that the first call took away.
    unsafe { libc::sigaction(libc::SIGTSTP, &caught, ptr::null_mut()) };
    outcome
}
