//! Why a walk leaves out a name.

use std::fs::FileType;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Omission {
    Hidden,
    Ignored,
    Link,
    /// A FIFO, a socket or a device.
    Special,
    Unreadable,
}

impl Omission {
    /// For a name that is left out. The path of a folder gains a `/`.
    pub(super) fn of(mut path: Vec<u8>, kind: FileType, is_hidden: bool) -> (Vec<u8>, Omission) {
        let omission = if is_hidden {
            Omission::Hidden
        } else if kind.is_symlink() {
            Omission::Link
        } else if kind.is_dir() || kind.is_file() {
            Omission::Ignored
        } else {
            Omission::Special
        };
        path.extend(kind.is_dir().then_some(b'/'));
        (path, omission)
    }
}
