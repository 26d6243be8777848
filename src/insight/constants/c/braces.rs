//! What holds within a pair of braces.

use std::sync::Arc;

use super::file::{BaseClass, Scope};
use crate::text::Span;

/// Within classes that have this many bases in all, no name from outside is certain.
pub const MAX_BASES: usize = 64;

#[derive(Clone)]
pub struct Enclosure {
    /// The token of the closing brace.
    pub end: usize,
    pub scope: Scope,
    pub bases: Arc<[BaseClass]>,
    /// The braces are not those of a namespace or class.
    pub is_block: bool,
    pub block: Span,
}

impl Enclosure {
    pub fn inherit(&mut self, names: &[String], start: usize) {
        let added = names.iter().map(|name| BaseClass {
            name: name.clone(),
            start,
        });
        if !names.is_empty() && self.bases.len() < MAX_BASES {
            self.bases = self.bases.iter().cloned().chain(added).collect();
        }
    }
}
