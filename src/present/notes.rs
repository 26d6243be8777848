//! Notes as Markdown, for a colleague or an agent.

use crate::engine::notes::Note;
use crate::text::visible;

/// A heading for each file, and below it each note with its line.
pub fn notes(notes: &[Note]) -> String {
    let mut text = String::new();
    for own in notes.chunk_by(|a, b| a.place == b.place) {
        text += &format!("## {}\n\n", code(&own[0].place.shown.to_string_lossy()));
        for note in own {
            let gone = if note.is_gone {
                " (the line is gone)"
            } else {
                ""
            };
            text += &format!(
                "- Line {}{gone}: {}\n",
                note.line,
                visible(note.text.as_bytes())
            );
            if !note.line_text.trim().is_empty() {
                text += &format!("\n  {}\n", code(note.line_text.trim()));
            }
            text.push('\n');
        }
    }
    text
}

/// Inline code, with a fence that is longer than any run of backticks in it.
fn code(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest + 1);
    let space = if longest > 0 { " " } else { "" };
    format!("{fence}{space}{}{space}{fence}", visible(text.as_bytes()))
}
