//! A search by meaning, such as for a constant's value. The engine supplies the meaning.

use std::path::Path;

use super::quality::MatchTier;
use crate::search::hit::MatchKind;
use crate::syntax::{Document, Language};
use crate::text::{Cancel, Span};

pub trait Lookup: Send + Sync {
    fn kind(&self) -> MatchKind;

    /// Whether any file in this language may have findings, whatever its words.
    fn covers(&self, language: Language) -> bool;

    /// Words that other files need for findings, in any case or style.
    fn terms(&self) -> Vec<&str> {
        Vec::new()
    }

    /// What one of the terms, so spelt, is likely to be worth in the file at this path.
    fn estimate(&self, _term: usize, _word: &[u8], _path: &Path) -> Option<i8> {
        None
    }

    /// In the order of the text.
    fn find(&self, path: &Path, document: &Document, cancel: &Cancel) -> Vec<Finding>;
}

pub struct Finding {
    pub span: Span,
    pub tier: MatchTier,
    pub points: i8,
    pub note: String,
}
