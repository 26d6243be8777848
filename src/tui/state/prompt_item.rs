//! A long paste, which the input line holds as a single character so that it moves and goes as one.

use crate::query::paste;
use crate::text::counted;

pub const PASTE_SIGN: char = '\u{fffc}';

/// Up to this much can still be read and edited where it stands.
const MAX_OPEN_LINES: usize = 2;
const MAX_OPEN_CHARS: usize = 400;

pub struct PromptItem {
    text: String,
    pub label: String,
}

impl PromptItem {
    /// What the input line is to hold for a query, and the item in it if there is one.
    pub fn fold(query: &str) -> (String, Option<PromptItem>) {
        let body = paste::body(query);
        let text = query[body.clone()].trim_end();
        let label = match (text.lines().count(), text.chars().count()) {
            (..=MAX_OPEN_LINES, ..=MAX_OPEN_CHARS) => return (query.into(), None),
            (..=MAX_OPEN_LINES, chars) => counted(chars, "character"),
            (lines, _) => counted(lines, "line"),
        };
        let item = PromptItem {
            text: text.into(),
            label: format!("[pasted {label}]"),
        };
        // The space keeps a filter that is typed next out of the paste's last line.
        let before = &query[..body.start];
        let after = query[body.end..].trim_start();
        (format!("{before}{PASTE_SIGN} {after}"), Some(item))
    }

    pub fn unfold(&self, input: &str) -> String {
        input.replacen(PASTE_SIGN, &self.text, 1)
    }
}
