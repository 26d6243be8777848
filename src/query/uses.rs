//! `ref:` with a qualified name. Only the engine can tell what that stands for, and it puts the
//! places back into the query.

use std::sync::Arc;

use super::{Expr, Form, Lookup, Query, Role, Uses};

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
            .filter(|clause| qualified_name(clause) != name);
        let others: Vec<_> = others.cloned().collect();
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
