//! The query being typed.

use std::sync::Arc;

use tui_input::Input;

use crate::engine::{Completions, Place};
use crate::query::{self, MAX_QUERY_BYTES, Query, TokenKind};

#[derive(Default)]
pub struct Prompt {
    pub input: Input,
    pub query: Arc<Query>,
    /// After a jump, the file that it started from.
    pub near: Option<Place>,
    pub purpose: Purpose,
    pub completions: Completions,
    /// Which completion is in the query now.
    pub completed: Option<usize>,
    /// While stepping through past searches: what was typed, and the search shown.
    recall: Option<(String, usize)>,
}

/// Why the query last changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Purpose {
    Typed,
    /// It was put there whole, so it wants no completing.
    #[default]
    Given,
}

impl Prompt {
    pub fn text(&self) -> &str {
        self.input.value()
    }

    pub fn is_empty(&self) -> bool {
        self.text().trim().is_empty()
    }

    pub fn set(&mut self, text: &str) {
        self.input = std::mem::take(&mut self.input).with_value(text.into());
        self.reread(Purpose::Given);
    }

    /// Takes in a change to `input`.
    pub fn reread(&mut self, purpose: Purpose) {
        self.query = Arc::new(query::parse(self.text()));
        self.purpose = purpose;
        self.recall = None;
        self.completions = Completions::default();
        self.completed = None;
        if self.is_empty() {
            self.near = None;
        }
    }

    /// Whether the last key left the caret at the end of a filter.
    pub fn wants_completions(&self) -> bool {
        let caret = caret_offset(&self.input);
        self.purpose == Purpose::Typed
            && self.query.tokens.iter().any(|token| {
                matches!(token.kind, TokenKind::FilterName | TokenKind::FilterValue)
                    && token.span.end == caret
            })
    }

    /// A value that is already whole needs no completing, which leaves its key free for marking.
    pub fn offer(&mut self, completions: Completions) {
        let typed = self.text().get(completions.span.clone());
        let is_open = typed.is_some_and(|typed| completions.choices.iter().all(|c| c != typed));
        if is_open && self.purpose == Purpose::Typed {
            self.completions = completions;
        }
    }

    pub fn dismiss_completions(&mut self) {
        self.purpose = Purpose::Given;
        self.completions = Completions::default();
    }

    /// Puts the next or an earlier completion in the query. There must be one on offer.
    pub fn complete(&mut self, steps: isize) {
        let Completions { span, choices } = std::mem::take(&mut self.completions);
        let chosen = self.completed.map_or(0, |last| {
            (last + choices.len()).saturating_add_signed(steps) % choices.len()
        });
        let mut text = self.text().to_owned();
        text.replace_range(span.clone(), &choices[chosen]);
        let span = span.start..span.start + choices[chosen].len();
        self.set(&text);
        self.input = std::mem::take(&mut self.input).with_cursor(text[..span.end].chars().count());
        if choices.len() > 1 {
            self.completions = Completions { span, choices };
            self.completed = Some(chosen);
        }
    }

    /// Shows the next older search that holds what was typed, and says whether there was one.
    pub fn recall(&mut self, recent: &[String]) -> bool {
        let start = || (self.text().to_owned(), recent.len());
        let (typed, shown) = self.recall.clone().unwrap_or_else(start);
        let mut older = recent.iter().take(shown);
        let Some(found) = older.rposition(|old| old.contains(&typed) && old != self.text()) else {
            return false;
        };
        self.set(&recent[found]);
        self.recall = Some((typed, found));
        true
    }
}

/// The caret as a byte offset.
pub fn caret_offset(input: &Input) -> usize {
    let after = input.value().char_indices().nth(input.cursor());
    after.map_or(input.value().len(), |(offset, _)| offset)
}

/// Inserts text at the caret, unless the result would be too long to search for.
pub fn insert(input: &mut Input, text: &str) -> Result<(), String> {
    if input.value().len() + text.len() > MAX_QUERY_BYTES {
        return Err(format!(
            "a query holds at most {} KiB",
            MAX_QUERY_BYTES >> 10
        ));
    }
    let mut value = input.value().to_owned();
    value.insert_str(caret_offset(input), text);
    let caret = input.cursor() + text.chars().count();
    *input = std::mem::take(input).with_value(value).with_cursor(caret);
    Ok(())
}
