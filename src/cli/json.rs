//! The one writer of `--json` lines.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use crate::git::Commit;
use crate::text::stand_in;

/// Writes one value and a line end. It parses as any JSON would, and is safe on a terminal.
pub(super) fn write_line(mut out: impl Write, value: &impl Serialize) -> io::Result<()> {
    value.serialize(&mut Serializer::with_formatter(&mut out, EscapeControls))?;
    out.write_all(b"\n")
}

pub(super) fn commit(commit: &Commit) -> serde_json::Value {
    serde_json::json!({
        "id": commit.id.to_string(),
        "author": commit.author,
        "date": commit.date.in_full(),
        "subject": commit.subject,
    })
}

/// JSON requires escapes only below U+0020, but terminals also obey DEL, C1 and direction marks.
struct EscapeControls;

impl Formatter for EscapeControls {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        fragment: &str,
    ) -> io::Result<()> {
        let mut written = 0;
        for (start, control) in fragment.match_indices(|c| stand_in(c).is_some()) {
            out.write_all(&fragment.as_bytes()[written..start])?;
            for unit in control.encode_utf16() {
                write!(out, "\\u{unit:04x}")?;
            }
            written = start + control.len();
        }
        out.write_all(&fragment.as_bytes()[written..])
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn controls_are_escaped_and_parse_back() {
        let text = "é\x1b\x7f\u{9b}2J\u{202e}\"z";
        let mut line = Vec::new();
        super::write_line(&mut line, &text).unwrap();
        let expected = "\"é\\u001b\\u007f\\u009b2J\\u202e\\\"z\"\n";
        assert_eq!(str::from_utf8(&line).unwrap(), expected);
        assert_eq!(serde_json::from_slice::<String>(&line).unwrap(), text);
    }
}
