//! The program that a `#!` line names.

use bstr::ByteSlice;

/// Without its folder and version: `python` for `#!/usr/bin/env -S python3.12 -u`.
pub fn interpreter(text: &[u8]) -> Option<&[u8]> {
    /// The kernel reads no further.
    const MAX_LINE_BYTES: usize = 256;
    let text = text.strip_prefix(b"#!")?;
    let line = text[..text.len().min(MAX_LINE_BYTES)].lines().next()?;
    let words = line
        .fields()
        .filter(|word| !word.starts_with(b"-") && !word.contains(&b'='));
    let mut programs = words.filter_map(|word| word.rsplit_str("/").next());
    let program = programs.find(|&program| program != b"env")?;
    Some(program.trim_end_with(|c| c.is_ascii_digit() || c == '.'))
}
