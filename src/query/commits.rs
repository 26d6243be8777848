//! The filters of a search in history. `author:`, `since:` and `until:` are filters only beside
//! `in:added`, `in:removed` or `in:commit`; anywhere else they are text that code may well hold.

use super::atom::Atom;
use super::filter_name::HISTORY_NAMES;
use super::filters::named;
use super::lexemes::Lexeme;
use super::{CommitFilter, Expr, Filter, FilterName, Query};
use crate::git::Part;
use crate::walk::FileFlags;

/// Makes filters of the atoms that are filters only in a search of history, if this is one.
pub(super) fn with_commit_filters(text: &str, mut lexemes: Vec<Lexeme>) -> Vec<Lexeme> {
    let names_part = |lexeme: &Lexeme| {
        matches!(lexeme, Lexeme::Atom(atom) if atom.filter == Some(FilterName::In)
            && named(&Part::NAMED, &atom.content(text)).is_some())
    };
    if !lexemes.iter().any(names_part) {
        return lexemes;
    }
    for lexeme in &mut lexemes {
        if let Lexeme::Atom(atom @ Atom { filter: None, .. }) = lexeme
            && let Some((name, filter)) = HISTORY_NAMES
                .iter()
                .find(|(name, _)| text[atom.value.clone()].starts_with(name))
        {
            atom.take_filter(text, *filter, name.len());
        }
    }
    lexemes
}

impl Query {
    pub fn searches_history(&self) -> bool {
        !self.settings.parts.is_empty()
    }

    pub fn has_changed_filter(&self) -> bool {
        let of_paste = self.paste.iter().flat_map(|paste| &paste.filters);
        let mut has_it = false;
        for expr in self.expr.iter().chain(of_paste) {
            expr.for_each_leaf(true, &mut |leaf, _| {
                has_it |= matches!(leaf, Expr::Filter(Filter::Is(FileFlags::CHANGED)));
            });
        }
        has_it
    }

    /// Whether the answer depends on the files as they are now.
    pub fn reads_files(&self) -> bool {
        !self.searches_history() || self.has_changed_filter()
    }

    pub fn needs_git(&self) -> bool {
        self.searches_history() || self.has_changed_filter()
    }

    /// Whether it has `is:changed`, and nothing but filters.
    pub fn lists_changed_files(&self) -> bool {
        let mut has_term = false;
        if let Some(expr) = &self.expr {
            expr.for_each_leaf(true, &mut |leaf, _| {
                has_term |= matches!(leaf, Expr::Term(_))
            });
        }
        self.has_changed_filter()
            && !has_term
            && !self.searches_history()
            && self.settings.lookup.is_none()
    }

    /// The search for the removal of what this looks for, if that is one name or phrase.
    pub fn removal(&self) -> Option<String> {
        let mut terms = Vec::new();
        self.expr
            .as_ref()?
            .for_each_leaf(true, &mut |leaf, is_wanted| {
                if let (Expr::Term(term), true) = (leaf, is_wanted) {
                    terms.push(term);
                }
            });
        let is_plain = !self.needs_git() && self.settings.lookup.is_none();
        let is_plain = is_plain && self.paste.iter().all(|paste| !paste.is_certain);
        (is_plain && terms.len() == 1).then(|| format!("{} in:removed", self.text.trim()))
    }

    /// `in:` holds for all of a query, wherever in it it was written.
    pub(super) fn restrict_to_parts(&mut self) {
        if self.searches_history() {
            let mut all = match self.expr.take() {
                Some(Expr::And(all)) => all,
                other => other.into_iter().collect(),
            };
            let parts = CommitFilter::In(self.settings.parts.clone());
            all.push(Expr::Filter(Filter::Commit(parts)));
            self.expr = Some(Expr::And(all));
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::query::{parse, parse_strictly};

    #[test]
    fn the_filters_of_history_are_text_elsewhere() {
        for (text, read) in [
            ("author:ada x", "(`author:ada` & x)"),
            ("in:added", "(in=added)"),
            ("x in:added in:removed", "(x & in=added,removed)"),
            ("a OR b in:commit", "((a | b) & in=commit)"),
            (
                r#"in:commit -author:"Ada L""#,
                "(!author=ada l & in=commit)",
            ),
            (
                "in:commit (author:a OR author:b)",
                "((author=a | author=b) & in=commit)",
            ),
            (
                "since:2024 until:2024-02 in:added",
                "(since=2024-01-01 & until=2024-02-29 & in=added)",
            ),
            ("in:added author: x", "(x & in=added)"),
        ] {
            assert_eq!(parse(text).expr.unwrap().to_string(), read, "{text}");
        }
    }

    #[test]
    fn mistakes_are_named() {
        for (text, start) in [
            ("in:added since:soon", "since: takes a date"),
            ("in:added until:2023-02-29", "until: takes a date"),
            ("in:added since:99999999999y", "since: takes a date"),
            ("x -in:added", "in:added can't be negated"),
            ("value:3 in:added", "value: and op: do not"),
        ] {
            assert!(
                parse_strictly(text).unwrap_err().starts_with(start),
                "{text}"
            );
        }
    }
}
