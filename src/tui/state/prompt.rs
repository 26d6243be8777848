//! The query being typed.

use std::mem;
use std::sync::Arc;

use tui_input::Input;

use super::prompt_item::{PASTE_SIGN, PromptItem};
use crate::engine::{Completions, Place};
use crate::query::paste::{self, MAX_PASTE_BYTES};
use crate::query::{self, MAX_QUERY_BYTES, Query, TokenKind};

#[derive(Default)]
pub struct Prompt {
    pub input: Input,
    /// What the [`PASTE_SIGN`] in `input` stands for.
    pub item: Option<PromptItem>,
    /// `input` with the item spelt out.
    text: String,
    pub query: Arc<Query>,
    /// After a jump, the file that it started from.
    pub near: Option<Place>,
    pub source: ChangeSource,
    pub author: Author,
    pub completions: Completions,
    /// Which completion is in the query now.
    pub completed: Option<usize>,
    /// While stepping through past searches: what was typed, and the search shown.
    recall: Option<(String, usize)>,
}

/// Why the query last changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ChangeSource {
    Typed,
    /// It was put there whole, so it wants no completing.
    #[default]
    Given,
}

/// Where the query's text came from. Only what the user wrote is stored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Author {
    #[default]
    User,
    /// Some of it was pasted, and may hold a secret.
    Paste,
    Jump,
}

impl Prompt {
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where a byte offset of `input` lies in the text.
    pub fn offset_in_text(&self, offset: usize) -> usize {
        let input = self.input.value();
        match input.find(PASTE_SIGN) {
            Some(sign) if sign < offset => self.text.len() - (input.len() - offset),
            _ => offset,
        }
    }

    pub fn caret(&self) -> usize {
        self.offset_in_text(caret_offset(&self.input))
    }

    /// Inserts text at the caret, as one item if it is long.
    pub fn paste(&mut self, pasted: &str) -> Result<(), String> {
        if self.text.len() + pasted.len() > MAX_PASTE_BYTES {
            return Err(paste::too_long());
        }
        let (before, after) = self.text.split_at(self.caret());
        let text = [before, pasted, after].concat();
        let after = after.chars().count();
        self.set(&text);
        self.author = Author::Paste;
        if self.item.is_none() {
            self.put_caret_before(after);
            self.source = ChangeSource::Typed;
        }
        Ok(())
    }

    fn put_caret_before(&mut self, last_chars: usize) {
        let caret = self
            .input
            .value()
            .chars()
            .count()
            .saturating_sub(last_chars);
        self.input = mem::take(&mut self.input).with_cursor(caret);
    }

    pub fn is_empty(&self) -> bool {
        self.text().trim().is_empty()
    }

    pub fn set(&mut self, text: &str) {
        let (value, item) = PromptItem::fold(text);
        self.input = mem::take(&mut self.input).with_value(value);
        self.item = item;
        self.reread(ChangeSource::Given);
    }

    /// Replaces the query by one that owes nothing to it.
    pub fn replace(&mut self, text: &str, author: Author) {
        self.author = author;
        self.set(text);
    }

    /// Takes in a change to `input`.
    pub fn reread(&mut self, source: ChangeSource) {
        let input = self.input.value();
        self.text = self
            .item
            .as_ref()
            .map_or_else(|| input.into(), |item| item.unfold(input));
        self.query = Arc::new(query::parse(self.text()));
        self.source = source;
        self.recall = None;
        self.completions = Completions::default();
        self.completed = None;
        // Not every terminal tells a paste from typing.
        let looks_pasted = self
            .query
            .paste
            .as_ref()
            .is_some_and(|paste| paste.is_certain);
        if self.is_empty() {
            self.near = None;
            self.author = Author::User;
        } else if looks_pasted {
            self.author = Author::Paste;
        } else if source == ChangeSource::Typed && self.author == Author::Jump {
            self.author = Author::User;
        }
    }

    /// Whether the last key left the caret at the end of a filter.
    pub fn wants_completions(&self) -> bool {
        let caret = self.caret();
        self.source == ChangeSource::Typed
            && self.query.tokens.iter().any(|token| {
                matches!(token.kind, TokenKind::FilterName | TokenKind::FilterValue)
                    && token.span.end == caret
            })
    }

    /// A value that is already whole needs no completing, which leaves its key free for marking.
    pub fn offer(&mut self, completions: Completions) {
        let typed = self.text().get(completions.span.clone());
        let is_open =
            typed.is_some_and(|typed| completions.choices.iter().all(|choice| choice != typed));
        if is_open && self.source == ChangeSource::Typed {
            self.completions = completions;
        }
    }

    pub fn dismiss_completions(&mut self) {
        self.source = ChangeSource::Given;
        self.completions = Completions::default();
    }

    /// Puts the next or an earlier completion in the query. There must be one on offer.
    pub fn complete(&mut self, steps: isize) {
        let Completions { span, choices } = mem::take(&mut self.completions);
        let chosen = self.completed.map_or(0, |last| {
            (last + choices.len()).saturating_add_signed(steps) % choices.len()
        });
        let mut text = self.text().to_owned();
        text.replace_range(span.clone(), &choices[chosen]);
        let span = span.start..span.start + choices[chosen].len();
        self.set(&text);
        self.put_caret_before(text[span.end..].chars().count());
        if choices.len() > 1 {
            self.completions = Completions { span, choices };
            self.completed = Some(chosen);
        }
    }

    /// Shows the next older search that holds what was typed, and says whether there was one.
    pub fn recall(&mut self, recent: &[&str]) -> bool {
        let start = || (self.text().to_owned(), recent.len());
        let (typed, shown) = self.recall.clone().unwrap_or_else(start);
        let mut older = recent.iter().take(shown);
        let Some(found) = older.rposition(|old| old.contains(&typed) && *old != self.text()) else {
            return false;
        };
        self.replace(recent[found], Author::User);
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
    *input = mem::take(input).with_value(value).with_cursor(caret);
    Ok(())
}
