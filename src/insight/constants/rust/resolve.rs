//! Follows a path to the constant or variant that it names in the same file.

use super::scan::{File, Meaning, Scope};
use crate::insight::constants::brackets::Bracketed;
use crate::insight::constants::budget::Budget;

#[derive(Clone, Copy)]
pub struct Resolver<'a> {
    pub file: &'a File<'a>,
    pub tokens: &'a Bracketed<'a>,
    pub budget: &'a Budget,
}

impl<'a> Resolver<'a> {
    /// The item that a path means at this token. Twins under different `cfg`s mean nothing.
    pub fn item(self, at: usize, path: &[String]) -> Option<usize> {
        let (name, qualifiers) = path.split_last()?;
        if let Some((_, Meaning::Constant(index))) = self.path(at, path) {
            return Some(index);
        }
        let (scope, owner) = match qualifiers {
            [only] if only == "Self" => self.enclosing(at).find_map(|scope| {
                Some((self.tokens.parent(scope?), *self.file.owners.get(&scope?)?))
            })?,
            _ => (self.path(at, qualifiers)?.0, qualifiers.last()?.as_str()),
        };
        only(self.file.members.get(&(scope, owner, name.as_str()))?).filter(|_| !owner.is_empty())
    }

    /// The name of the type that this one stands for, through any aliases.
    pub fn type_name<'n>(self, at: usize, name: &'n str) -> Option<&'n str>
    where
        'a: 'n,
    {
        match self.lexical(at, name) {
            Some((_, Meaning::Alias(target))) => self
                .budget
                .descend(|| self.type_name(target, self.tokens[target].text)),
            _ => Some(name),
        }
    }

    /// The same for a path. Outside the file, only the standard and C types are known.
    pub fn type_path<'n>(self, at: usize, path: &'n [String]) -> Option<&'n str>
    where
        'a: 'n,
    {
        let (last, qualifiers) = path.split_last()?;
        match (qualifiers.first(), self.path(at, path)) {
            (None, _) => self.type_name(at, last),
            (_, Some((_, Meaning::Alias(target)))) => {
                self.type_name(target, self.tokens[target].text)
            }
            (Some(first), None)
                if matches!(first.as_str(), "" | "std" | "core") || last.starts_with("c_") =>
            {
                Some(last)
            }
            _ => None,
        }
    }

    /// What the path means, and the scope that declares it.
    fn path(self, at: usize, path: &[String]) -> Option<(Scope, Meaning)> {
        let (last, qualifiers) = path.split_last()?;
        let Some((first, rest)) = qualifiers.split_first() else {
            return self.lexical(at, last);
        };
        let mut module = match first.as_str() {
            "self" => self.module_around(at),
            "super" => self.module_around(self.module_around(at)?),
            _ => as_module(self.lexical(at, first)?.1)?,
        };
        for name in rest {
            module = as_module(self.declared_in(module, name)?)?;
        }
        Some((module, self.declared_in(module, last)?))
    }

    /// Looks outwards as far as the module, and beyond it only by `use super::*`.
    fn lexical(self, at: usize, name: &str) -> Option<(Scope, Meaning)> {
        for (depth, scope) in self.enclosing(at).enumerate() {
            if let Some(meaning) = self.declared_in(scope, name) {
                let may_be_hidden = depth > 0 && self.file.from_macros.contains(name);
                return Some((scope, meaning)).filter(|_| !may_be_hidden);
            }
            match self.file.globs.get(&scope).map(Vec::as_slice) {
                Some([glob]) if *glob == ["super"] && self.is_module(scope) => {}
                None if !self.is_module(scope) => {}
                _ => break,
            }
        }
        None
    }

    fn declared_in(self, scope: Scope, name: &str) -> Option<Meaning> {
        let meanings = self.file.names.get(&(scope, name))?;
        // Where a `cfg` removes it, a glob or an outer scope may supply the name.
        let may_give_way = self.file.conditional.contains(&(scope, name))
            && (self.file.globs.contains_key(&scope) || !self.is_module(scope));
        Some(
            only(meanings)
                .filter(|_| !may_give_way)
                .unwrap_or(Meaning::Other),
        )
    }

    fn module_around(self, at: usize) -> Scope {
        self.enclosing(at).find(|&scope| self.is_module(scope))?
    }

    fn is_module(self, scope: Scope) -> bool {
        scope.is_none_or(|brace| self.tokens.before(brace, 2).text == "mod")
    }

    fn enclosing(self, at: usize) -> impl Iterator<Item = Scope> {
        std::iter::successors(Some(self.tokens.parent(at)), move |&scope| {
            self.budget.spend(1)?;
            Some(self.tokens.parent(scope?))
        })
    }
}

fn as_module(meaning: Meaning) -> Option<Scope> {
    match meaning {
        Meaning::Module(brace) => Some(Some(brace)),
        _ => None,
    }
}

fn only<T: Copy>(candidates: &[T]) -> Option<T> {
    candidates
        .first()
        .copied()
        .filter(|_| candidates.len() == 1)
}
