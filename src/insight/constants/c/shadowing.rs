//! Whether C++ could find a name somewhere nearer than the enclosing scopes alone suggest.
//!
//! Base classes, `using` and aliases are not followed to a value. They only make a name unknown
//! where they could lead to another declaration of it.

use std::sync::Arc;

use foldhash::HashSet;

use super::braces::MAX_BASES;
use super::file::{BaseClass, Class};
use super::lookup::{Candidate, Names};
use super::unit::Site;

/// Some classes, and all that they derive from.
#[derive(Default)]
struct Ancestors<'a> {
    names: HashSet<&'a str>,
    /// One of them is defined in no file that was found.
    has_unseen: bool,
}

impl Names<'_> {
    pub fn may_be_shadowed(&self, site: Site, path: &[String], candidate: &Candidate) -> bool {
        self.unit.may_be_cpp() && self.is_shadowed(site, path, candidate).unwrap_or(true)
    }

    /// `None` once the budget is spent.
    fn is_shadowed(&self, site: Site, path: &[String], candidate: &Candidate) -> Option<bool> {
        let (name, qualifiers) = path.split_last()?;
        let (scope, bases) = site.source.file.scope_at(site.offset);
        // What a class itself declares hides what it inherits.
        let is_nearer = |base: &&BaseClass| candidate.start.is_none_or(|start| start < base.start);
        let ancestors = self.ancestors(bases.iter().filter(is_nearer))?;
        let is_bare_enumerator = qualifiers.is_empty() && candidate.of_enum.is_some();
        if bases.len() >= MAX_BASES || ancestors.has_unseen && is_bare_enumerator {
            return Some(true);
        }
        // Only the innermost scope can be settled without opening the headers.
        let is_innermost = candidate.depth == scope.len()
            && ancestors.names.is_empty()
            && site.source.file.opened.is_empty();
        let files: Vec<_> = match is_innermost {
            true => vec![&site.source.file],
            false => self
                .unit
                .headers()
                .iter()
                .map(|header| &header.source.file)
                .collect(),
        };
        self.budget.spend(files.len() / 8)?;
        let is_opened = |name: &String| files.iter().any(|file| file.opened.contains(name));
        let is_in_the_way = |other: &[String]| {
            let shared = std::iter::zip(other, scope)
                .take_while(|(a, b)| a == b)
                .count();
            match other[shared..].first() {
                None => shared > candidate.depth,
                Some(_) => other
                    .last()
                    .is_some_and(|last| ancestors.names.contains(last.as_str()) || is_opened(last)),
            }
        };
        let first = &path[0];
        for file in &files {
            let is_own = Arc::ptr_eq(file, &site.source.file);
            for variable in file.variables.get(first).into_iter().flatten() {
                self.budget.spend(1)?;
                let is_visible = is_own && variable.span.contains(&site.offset)
                    || variable.member_of.as_deref().is_some_and(is_in_the_way);
                if is_visible && (qualifiers.is_empty() || variable.is_alias) {
                    return Some(true);
                }
            }
            let classes = file.classes.get(first).filter(|_| !qualifiers.is_empty());
            for class in classes.into_iter().flatten() {
                self.budget.spend(1)?;
                if class.scope[..] != scope[..candidate.depth] && is_in_the_way(&class.scope) {
                    return Some(true);
                }
            }
            for &index in file.enumerators_by_name.get(name).into_iter().flatten() {
                self.budget.spend(1)?;
                let other = &file.enums[file.enumerators[index].of_enum];
                let is_named = match qualifiers {
                    [] => !other.is_scoped,
                    [only] => other.name.as_ref() == Some(only),
                    _ => false,
                };
                let is_rival = is_named && is_in_the_way(&other.scope)
                    || qualifiers.is_empty() && other.name.as_ref().is_some_and(is_opened);
                if is_rival
                    && !candidate
                        .of_enum
                        .is_some_and(|own| std::ptr::eq(own, other))
                {
                    return Some(true);
                }
            }
        }
        Some(false)
    }

    /// Classes are told apart by their last names alone, which can only add to the set.
    fn ancestors<'s>(
        &'s self,
        bases: impl Iterator<Item = &'s BaseClass>,
    ) -> Option<Ancestors<'s>> {
        let mut ancestors = Ancestors::default();
        let mut waiting: Vec<_> = bases.map(|base| base.name.as_str()).collect();
        while let Some(name) = waiting.pop() {
            if !ancestors.names.insert(name) {
                continue;
            }
            let headers = self.unit.headers();
            let classes: Vec<&Class> = headers
                .iter()
                .filter_map(|header| header.source.file.classes.get(name))
                .flatten()
                .collect();
            self.budget.spend(1 + headers.len() / 8 + classes.len())?;
            ancestors.has_unseen |= classes.is_empty();
            waiting.extend(
                classes
                    .iter()
                    .flat_map(|class| &class.bases)
                    .map(String::as_str),
            );
        }
        Some(ancestors)
    }
}
