//! Makes a printed location clickable, on a terminal that has colours.

use std::io;
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};
use termcolor::{HyperlinkSpec, WriteColor};

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'/')
    .remove(b'.')
    .remove(b'-')
    .remove(b'_');

/// Links whatever `write` prints to the file at this absolute path.
pub fn around<W: WriteColor>(
    out: &mut W,
    path: &Path,
    write: impl FnOnce(&mut W) -> io::Result<()>,
) -> io::Result<()> {
    let address = format!(
        "file://{}",
        percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED)
    );
    out.set_hyperlink(&HyperlinkSpec::open(address.as_bytes()))?;
    write(out)?;
    out.set_hyperlink(&HyperlinkSpec::close())
}
