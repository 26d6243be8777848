//! Sorted views of a file's symbols, so that no lookup has to pass over all of them.

use std::cmp::Reverse;
use std::sync::OnceLock;

use super::{DeclarationId, ExpressionId, FILE, Kind, Reference, ScopeId, Symbols};
use crate::text::{Span, merged};

#[derive(Debug, Default)]
pub(super) struct Tables {
    /// By name, then by scope, and then as in the file.
    by_name: Vec<DeclarationId>,
    /// In the same order.
    assignments: Vec<DeclarationId>,
    narrowings: Vec<DeclarationId>,
    /// The references that are written in the file, sorted by where.
    references: Vec<(usize, ExpressionId)>,
    // Most files are opened for one name, and never need the rest.
    by_scope: OnceLock<Vec<DeclarationId>>,
    by_offset: OnceLock<Vec<DeclarationId>>,
    /// The members of `impl`s, by the name of the type and then by their own.
    added: OnceLock<Vec<DeclarationId>>,
    /// By the start of the extent, each with the position of the last one that is still open there.
    nesting: OnceLock<Vec<(DeclarationId, Option<usize>)>>,
}

/// The items of a sorted list that have this key.
fn with_key<T, K: Ord>(sorted: &[T], wanted: K, key: impl Fn(&T) -> K) -> &[T] {
    let rest = &sorted[sorted.partition_point(|item| key(item) < wanted)..];
    &rest[..rest.partition_point(|item| key(item) == wanted)]
}

fn sorted<K: Ord>(
    ids: impl Iterator<Item = DeclarationId>,
    key: impl Fn(DeclarationId) -> K,
) -> Vec<DeclarationId> {
    let mut ids: Vec<_> = ids.collect();
    ids.sort_by_key(|&id| key(id));
    ids
}

impl Symbols {
    /// Makes the tables that lookups need, once everything has been added.
    pub fn finished(mut self) -> Symbols {
        self.tables.by_name = self.sorted_by_name(self.ids().filter(|&id| self.binds_name(id)));
        self.tables.narrowings = self.of_kind(Kind::Narrowing).collect();
        let assignments: Vec<_> = self.of_kind(Kind::Assignment).collect();
        for &assignment in &assignments {
            self.join_variable(assignment);
        }
        self.tables.assignments = self.sorted_by_name(assignments.into_iter());
        let all = (0..self.expressions.len() as u32).map(ExpressionId);
        let written = all.filter_map(|id| Some((self.reference(id)?.at?, id)));
        self.tables.references = written.collect();
        self.tables.references.sort_unstable();
        self.doubtful = merged(std::mem::take(&mut self.doubtful));
        self.loops.sort_by_key(|span| span.start);
        self.declarations.shrink_to_fit();
        self.expressions.shrink_to_fit();
        self
    }

    fn binds_name(&self, id: DeclarationId) -> bool {
        !self[id].name.is_empty() && !matches!(self[id].kind, Kind::Narrowing | Kind::Assignment)
    }

    fn of_kind(&self, kind: Kind) -> impl Iterator<Item = DeclarationId> {
        self.ids().filter(move |&id| self[id].kind == kind)
    }

    fn sorted_by_name(&self, ids: impl Iterator<Item = DeclarationId>) -> Vec<DeclarationId> {
        sorted(ids, |id| (&self[id].name, self[id].scope, self[id].at))
    }

    /// Moves an assignment to the scope of its variable. One in an inner function may run at any time.
    fn join_variable(&mut self, assignment: DeclarationId) {
        let own = self[assignment].scope;
        let declares = |&scope: &ScopeId| !self.named_in(scope, &self[assignment].name).is_empty();
        let scope = self.outwards(own).find(declares).unwrap_or(own);
        self[assignment].is_optional = self.is_deferred(own, scope);
        self[assignment].scope = scope;
    }

    /// The declarations of a name, in any scope.
    pub fn named(&self, name: &str) -> &[DeclarationId] {
        with_key(&self.tables.by_name, name, |&id| &*self[id].name)
    }

    pub fn named_in(&self, scope: ScopeId, name: &str) -> &[DeclarationId] {
        with_key(self.named(name), scope, |&id| self[id].scope)
    }

    pub fn assignments_to(&self, variable: DeclarationId) -> &[DeclarationId] {
        let key = |&id: &DeclarationId| (&self[id].name, self[id].scope);
        with_key(&self.tables.assignments, key(&variable), key)
    }

    pub fn narrowings(&self) -> &[DeclarationId] {
        &self.tables.narrowings
    }

    pub fn members(&self, owner: DeclarationId) -> impl Iterator<Item = DeclarationId> {
        let sort = || sorted(self.ids().filter(|&id| id != FILE), |id| self[id].scope);
        let by_scope = self.tables.by_scope.get_or_init(sort);
        let members = with_key(by_scope, self[owner].members, |&id| Some(self[id].scope));
        members.iter().copied()
    }

    /// The members of this name in the `impl`s for types of that name.
    pub fn added_to(&self, ty: &str, name: &str) -> &[DeclarationId] {
        let block = |id| {
            self.owner(id)
                .filter(|&owner| self[owner].kind == Kind::Impl)
        };
        let key = |id| (block(id).map(|owner| self.label(owner)), &*self[id].name);
        let sort = || sorted(self.ids().filter(|&id| block(id).is_some()), key);
        with_key(
            self.tables.added.get_or_init(sort),
            (Some(ty), name),
            |&id| key(id),
        )
    }

    pub fn declared_at(&self, name: &str, offset: usize) -> Option<DeclarationId> {
        let sort = || sorted(self.tables.by_name.iter().copied(), |id| self[id].at);
        let here = with_key(self.tables.by_offset.get_or_init(sort), offset, |&id| {
            self[id].at
        });
        here.iter().copied().find(|&id| &*self[id].name == name)
    }

    /// More than one where a name does two jobs, as in JavaScript's `{ name }`.
    pub fn references_at(&self, offset: usize) -> impl Iterator<Item = &Reference> {
        let here = with_key(&self.tables.references, offset, |(at, _)| *at);
        here.iter().filter_map(|(_, id)| self.reference(*id))
    }

    /// In the order of the file.
    pub fn references_in(&self, span: &Span) -> impl Iterator<Item = &Reference> {
        let all = &self.tables.references;
        let before = |offset| all.partition_point(|(at, _)| *at < offset);
        all[before(span.start)..before(span.end)]
            .iter()
            .filter_map(|(_, id)| self.reference(*id))
    }

    /// The declarations whose extents hold an offset.
    pub fn covering(&self, offset: usize) -> impl Iterator<Item = DeclarationId> {
        let nesting = self.tables.nesting.get_or_init(|| self.nesting());
        let started = nesting.partition_point(|(id, _)| self[*id].extent.start <= offset);
        std::iter::successors(started.checked_sub(1), |&position| nesting[position].1)
            .map(|position| nesting[position].0)
            .filter(move |&id| self[id].extent.contains(&offset))
    }

    fn nesting(&self) -> Vec<(DeclarationId, Option<usize>)> {
        let extent = |id: DeclarationId| &self[id].extent;
        let mut nesting: Vec<(DeclarationId, Option<usize>)> = Vec::new();
        for id in sorted(self.ids(), |id| (extent(id).start, Reverse(extent(id).end))) {
            let mut earlier =
                std::iter::successors(nesting.len().checked_sub(1), |&last| nesting[last].1);
            let open = earlier.find(|&last| extent(nesting[last].0).end > extent(id).start);
            nesting.push((id, open));
        }
        nesting
    }
}
