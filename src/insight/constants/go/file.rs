//! What one Go file declares.

use std::sync::Arc;

use foldhash::HashMap;

use crate::insight::constants::Declared;
use crate::insight::constants::expression::Expression;
use crate::resolve::imports::Constraint;
use crate::syntax::{Analysis, Document};

#[derive(Debug, Default)]
pub struct File {
    pub package: String,
    pub constraint: Constraint,
    pub imports: Vec<Import>,
    /// In order, without `_`.
    pub constants: Vec<ConstantSpec>,
    pub types: Vec<TypeSpec>,
    pub top_level: HashMap<String, Meaning>,
}

#[derive(Debug)]
pub struct Import {
    pub alias: Option<String>,
    pub path: String,
}

#[derive(Debug)]
pub struct ConstantSpec {
    pub declared: Declared,
    pub iota: usize,
    /// The type and the expression are shared with the lines that repeat them.
    pub type_path: Option<Arc<[String]>>,
    pub expression: Option<Arc<Expression>>,
}

#[derive(Debug)]
pub struct TypeSpec {
    pub name: String,
    pub start: usize,
    pub is_alias: bool,
    /// The type that it is defined as, if that is a plain name.
    pub definition: Option<Vec<String>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    Constant(usize),
    Type(usize),
    /// A variable, a function or a type parameter.
    Other,
}

impl Analysis for File {
    fn memory(&self, document: &Document) -> usize {
        document.text.len() / 4
    }
}

impl File {
    pub fn constant_declared_at(&self, offset: usize) -> Option<usize> {
        self.constants
            .binary_search_by_key(&offset, |spec| spec.declared.start)
            .ok()
    }

    /// That of the name which is declared at this offset.
    pub fn meaning_at(&self, offset: usize) -> Meaning {
        let as_type = || {
            self.types
                .binary_search_by_key(&offset, |spec| spec.start)
                .ok()
        };
        (self.constant_declared_at(offset).map(Meaning::Constant))
            .or_else(|| as_type().map(Meaning::Type))
            .unwrap_or(Meaning::Other)
    }
}
