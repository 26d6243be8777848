//! The text being looked for in the previewed file.

use std::sync::Arc;

use regex::bytes::{Regex, RegexBuilder};

use crate::syntax::Document;
use crate::text::Span;

/// Finding this many takes a few milliseconds. Of more, those around the cursor are kept.
const MAX_MATCHES: usize = 65_536;

#[derive(Default)]
pub struct Find {
    pub text: String,
    /// It was taken from under the cursor, and matches only as that very word.
    pub is_word: bool,
    found: Option<KnownMatches>,
}

struct KnownMatches {
    text: String,
    document: Arc<Document>,
    matches: Vec<Span>,
    /// The stretch of the document in which `matches` is complete.
    covered: Span,
}

impl Find {
    pub fn of_word(word: &str) -> Find {
        Find {
            text: word.into(),
            is_word: true,
            found: None,
        }
    }

    pub fn matches(&self) -> Option<&[Span]> {
        Some(&self.found.as_ref()?.matches)
    }

    pub fn has_all_matches(&self) -> bool {
        self.found.as_ref().is_some_and(|found| {
            let document = &found.document;
            let covered = &found.covered;
            *covered == (0..usize::MAX)
                && document.offset == 0
                && document.own.end == document.text.len()
        })
    }

    /// Searches again if the text or the file has changed, or the cursor has left what is known.
    pub fn refresh(&mut self, document: Option<&Arc<Document>>, cursor: usize) {
        let text = self.text.as_str();
        let Some(document) = document.filter(|_| !text.is_empty()) else {
            self.found = None;
            return;
        };
        let is_current = |found: &KnownMatches| {
            found.text == text
                && Arc::ptr_eq(&found.document, document)
                && found.covered.contains(&cursor)
        };
        if self.found.as_ref().is_some_and(is_current) {
            return;
        }
        let pattern = self.pattern();
        let from = |start: usize| {
            let all = pattern
                .iter()
                .flat_map(|pattern| pattern.find_iter(&document.text[start..]));
            let all = all.map(|found| start + found.start()..start + found.end());
            let mut matches: Vec<_> = all.take(MAX_MATCHES + 1).collect();
            let next = (matches.len() > MAX_MATCHES).then(|| matches.pop());
            (
                matches,
                start..next.flatten().map_or(usize::MAX, |next| next.start),
            )
        };
        let (mut matches, mut covered) = from(0);
        if !covered.contains(&cursor) {
            // Every match takes a byte, so a search from here reaches the cursor.
            (matches, covered) = from(cursor.saturating_sub(MAX_MATCHES / 2));
        }
        self.found = Some(KnownMatches {
            text: text.into(),
            document: document.clone(),
            matches,
            covered,
        });
    }

    /// The text as it stands, in any case unless it has a capital.
    fn pattern(&self) -> Option<Regex> {
        let text = self.text.as_str();
        let pattern = match self.is_word {
            true => format!(r"\b{{start-half}}{}\b{{end-half}}", regex::escape(text)),
            false => regex::escape(text),
        };
        let ignores_case = !self.is_word && !text.contains(char::is_uppercase);
        let mut builder = RegexBuilder::new(&pattern);
        builder.case_insensitive(ignores_case).build().ok()
    }
}
