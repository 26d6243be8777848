//! `ref:` with a qualified name. Only the engine can tell what that stands for, and it puts the
//! places back into the query.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use super::{Expr, Form, Lookup, Query, Role};

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Uses {
    /// By absolute path, and within a file in order.
    pub by_file: BTreeMap<PathBuf, Vec<Use>>,
    /// What the list lacks.
    pub notes: Vec<String>,
    pub is_incomplete: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Use {
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    pub name: String,
    pub is_certain: bool,
    pub note: String,
}

impl Query {
    /// The first such name that is neither negated nor one of several choices.
    pub fn qualified_use(&self) -> Option<&str> {
        let first = self.conjuncts().iter().find_map(qualified_name);
        first.filter(|_| self.settings.lookup.is_none() && !self.searches_history())
    }

    pub fn with_uses(&self, uses: Arc<Uses>) -> Query {
        let name = self.qualified_use();
        let others = self
            .conjuncts()
            .iter()
            .filter(|it| qualified_name(it) != name);
        let others = Vec::from_iter(others.cloned());
        let mut query = self.clone();
        query.expr = (!others.is_empty()).then_some(Expr::And(others));
        query.settings.lookup = Some(Lookup::Uses(uses));
        query
    }
}

fn qualified_name(clause: &Expr) -> Option<&str> {
    let Expr::Term(term) = clause else {
        return None;
    };
    let is_name = term.role == Role::Use && matches!(term.form, Form::Literal);
    (is_name && term.text.contains(['.', ':', '#'])).then_some(&term.text)
}
