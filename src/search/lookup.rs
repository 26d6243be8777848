//! A search by meaning, such as for a constant's value. The engine supplies the meaning.

use std::path::Path;

use super::{Level, MatchKind};
use crate::syntax::{Document, Language};
use crate::text::{Cancel, Span};

pub trait Lookup: Send + Sync {
    fn kind(&self) -> MatchKind;

    /// Words of which a file must hold one, each with the points that it promises. With none,
    /// any file may have findings.
    fn words(&self) -> &[(String, i8)];

    /// The points that a file's path promises; `None` if it can have no findings.
    fn promise(&self, path: &[u8], language: Language) -> Option<i8>;

    /// In the order of the text.
    fn find(&self, path: &Path, document: &Document, cancel: &Cancel) -> Vec<Finding>;
}

pub struct Finding {
    pub span: Span,
    pub level: Level,
    pub points: i8,
    pub note: String,
}
