//! What one Go file declares, and where each name is in scope.

use std::sync::Arc;

use foldhash::HashMap;

use crate::insight::constants::Declared;
use crate::insight::constants::budget::Budget;
use crate::insight::constants::expression::Expression;
use crate::resolve::imports::Constraint;
use crate::syntax::{Analysis, Document};
use crate::text::Span;

#[derive(Debug, Default)]
pub struct File {
    pub package: String,
    pub constraint: Constraint,
    pub imports: Vec<Import>,
    /// In order, without `_`.
    pub constants: Vec<ConstantSpec>,
    pub types: Vec<TypeSpec>,
    pub top_level: HashMap<String, Meaning>,
    /// For each name, its scopes in the order in which they begin.
    pub locals: HashMap<String, Vec<(Span, Meaning)>>,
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

    /// The innermost of this file's declarations of the name that is in scope at the offset.
    pub fn meaning(&self, name: &str, offset: usize, budget: &Budget) -> Option<Meaning> {
        let locals = self.locals.get(name).map_or(&[][..], Vec::as_slice);
        let begun = locals.partition_point(|(scope, _)| scope.start <= offset);
        for (scope, meaning) in locals[..begun].iter().rev() {
            if budget.spend(1).is_none() {
                return Some(Meaning::Other);
            }
            if offset < scope.end {
                return Some(*meaning);
            }
        }
        self.top_level.get(name).copied()
    }
}
