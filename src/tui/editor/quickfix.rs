//! A quickfix list as a Vim script. A list in a text file would pass through 'errorformat', which
//! finds other places in a line's text, and through the expansion of `$NAME` in file names.

use std::io::{self, BufWriter, Write};
use std::path;

use tempfile::NamedTempFile;

use crate::text::visible;
use crate::tui::state::Quote;

/// The script's file, and the command that runs it.
pub fn script(quotes: &[Quote]) -> io::Result<(NamedTempFile, String)> {
    let file = NamedTempFile::with_prefix("forage-quickfix-")?;
    let mut out = BufWriter::new(file.as_file());
    writeln!(out, "let s:list = []")?;
    for quote in quotes {
        let line = quote.location.line;
        let best = quote.lines().iter().find(|excerpt| excerpt.line == line);
        let column = best
            .filter(|excerpt| !excerpt.clipped_before)
            .and_then(|excerpt| excerpt.matches.first())
            .map_or(1, |found| found.start + 1);
        let text = best.map(|excerpt| visible(excerpt.text.trim_ascii()));
        let text = literal(text.unwrap_or_default().as_bytes());
        let name = path::absolute(&quote.location.place.absolute)?;
        let name = literal(name.as_os_str().as_encoded_bytes());
        let entry = format!("'filename': {name}, 'lnum': {line}, 'col': {column}, 'text': {text}");
        writeln!(out, "call add(s:list, {{{entry}}})")?;
    }
    writeln!(out, "call setqflist(s:list)\nunlet s:list\ncfirst")?;
    out.flush()?;
    drop(out);
    let name = literal(file.path().as_os_str().as_encoded_bytes());
    Ok((file, format!("execute 'source' fnameescape({name})")))
}

/// Vim's double-quoted strings have all of Rust's escapes for bytes.
fn literal(bytes: &[u8]) -> String {
    format!("\"{}\"", bytes.escape_ascii())
}
