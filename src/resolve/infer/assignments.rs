//! Where assignments declare, as in Python, a variable has the type of whichever ran last. Where
//! several may have, each type is a guess.

use std::sync::Arc;

use itertools::Itertools;

use super::{Binding, Resolution, Resolver, Type};
use crate::resolve::rules::Family;
use crate::resolve::symbols::{DeclarationId, Kind, Reference, UNKNOWN};
use crate::resolve::unit::{Symbol, Unit};

/// How many of the nearest assignments are followed. More would rarely agree on a type.
const MAX_REACHING: usize = 24;

/// Whether a declaration is one of perhaps several that give a variable its value.
pub(super) fn is_assigned(symbol: &Symbol) -> bool {
    symbol.unit.rules().assignment_declares && symbol.kind.is_variable()
}

/// Those of one variable's assignments, in the file's order, that may be the last to run before
/// an offset. The nearest comes first. Code in an inner function may run after any of them.
pub(super) fn reaching(
    unit: &Unit,
    all: &[DeclarationId],
    at: usize,
    is_deferred: bool,
) -> Vec<DeclarationId> {
    let mut started = all.partition_point(|&id| unit[id].at <= at);
    while started > 0 && unit[all[started - 1]].visible_from > at {
        started -= 1;
    }
    let (earlier, later) = all.split_at(started);
    let mut found = Vec::new();
    let mut settled_at = None;
    for &id in earlier.iter().rev().take(MAX_REACHING) {
        // The overloads that are declared before a body belong to it.
        if settled_at.is_some() && !unit[id].is_prototype {
            break;
        }
        found.push(id);
        let has_run = unit[id].branch_end.is_none_or(|end| at < end);
        if has_run && !is_deferred && !unit[id].is_prototype {
            settled_at = Some(unit[id].at);
        }
    }
    let since = unit
        .loops
        .partition_point(|span| Some(span.start) <= settled_at);
    let mut begun = unit.loops[since..]
        .iter()
        .take_while(|span| span.start <= at);
    let end = match is_deferred || found.is_empty() {
        true => usize::MAX,
        false => begun.find(|span| at < span.end).map_or(0, |span| span.end),
    };
    let repeated = later.iter().take_while(|&&id| unit[id].at < end);
    found.extend(repeated.take(MAX_REACHING));
    found
}

impl Resolver<'_> {
    /// The type of a value that may be any of these.
    pub(super) fn any_of(&mut self, types: Vec<Type>) -> Type {
        let differ = |(one, other): (&Type, &Type)| {
            let mut pairs = one.arms().iter().zip(other.arms());
            one.arms().len() != other.arms().len() || !pairs.all(|(one, other)| one.is_like(other))
        };
        self.is_guess |= types.iter().tuple_windows().any(differ);
        Type::union(types.into_iter().filter(|ty| !ty.is_unknown()))
    }

    /// The type of what a reference has been found to name, where it stands.
    pub(super) fn type_at(
        &mut self,
        unit: &Arc<Unit>,
        reference: &Reference,
        found: Vec<Binding>,
    ) -> Type {
        let variable = found[0].clone();
        let symbol = &variable.symbol;
        if !is_assigned(symbol) || symbol.owner().is_some() {
            return self.type_of_any(Resolution::Found(found));
        }
        let own = &symbol.unit;
        if own.family == Family::Script {
            let at = reference.at.filter(|_| own.id == unit.id);
            let is_deferred = at.is_none() || unit.is_deferred(reference.scope, symbol.scope);
            return self.reassigned_type(&variable, at.unwrap_or(usize::MAX), is_deferred);
        }
        let (ty, is_guess) = self.apart(|this| this.assigned_type(&found));
        // An annotation holds for every later value.
        let first = own.named_in(symbol.scope, &symbol.name).first();
        match first.filter(|&&id| own[id].ty != UNKNOWN && own[id].kind.is_variable()) {
            Some(&annotated) if ty.is_unknown() => {
                self.assigned_type(&[variable.sibling(annotated)])
            }
            _ => {
                self.is_guess |= is_guess || is_set_elsewhere(symbol);
                ty
            }
        }
    }

    /// The type that these assignments give, or that an annotation among them promises.
    pub(super) fn assigned_type(&mut self, all: &[Binding]) -> Type {
        // A member of each arm of a union has assignments of its own.
        let variables = all.chunk_by(|one, other| {
            let place = |symbol: &Symbol| (symbol.unit.id, symbol.scope);
            place(&one.symbol) == place(&other.symbol)
        });
        let types: Vec<_> = variables.map(|same| self.type_of_variable(same)).collect();
        Type::union(types.into_iter().filter(|ty| !ty.is_unknown()))
    }

    fn type_of_variable(&mut self, assignments: &[Binding]) -> Type {
        for annotated in assignments
            .iter()
            .filter(|binding| binding.symbol.ty != UNKNOWN)
        {
            let ty = self.type_of(annotated);
            if !ty.is_unknown() {
                return ty;
            }
        }
        // `None` has no members, so it is no rival.
        let has_value = |binding: &&Binding| {
            let symbol = &binding.symbol;
            symbol.value != UNKNOWN
                || !matches!(symbol.kind, Kind::Variable | Kind::Field | Kind::Assignment)
        };
        let valued = assignments.iter().filter(has_value).take(MAX_REACHING);
        let types = valued
            .map(|binding| self.type_of_assignment(binding))
            .collect();
        self.is_guess |= assignments.len() >= MAX_REACHING;
        self.any_of(types)
    }

    fn type_of_assignment(&mut self, binding: &Binding) -> Type {
        let symbol = &binding.symbol;
        if !symbol.is_local() || !binding.environment.is_empty() {
            return self.type_of(binding);
        }
        let key = (symbol.unit.id, symbol.at);
        let (ty, is_guess) = self.assigned.get(&key).cloned().unwrap_or_else(|| {
            let cutoffs = self.cutoffs;
            let found = self.apart(|this| this.type_of(binding));
            if self.cutoffs == cutoffs && !self.is_exhausted() {
                self.assigned.insert(key, found.clone());
            }
            found
        });
        self.is_guess |= is_guess;
        ty
    }

    fn reassigned_type(&mut self, variable: &Binding, at: usize, is_deferred: bool) -> Type {
        let symbol = &variable.symbol;
        let unit = &symbol.unit;
        let assignments = unit.assignments_to(symbol.id);
        let is_checked = unit.document.language.name() != "javascript";
        if assignments.is_empty() || (is_checked && symbol.ty != UNKNOWN) {
            return self.type_of(variable);
        }
        let mut ids = reaching(unit, assignments, at, is_deferred);
        let is_replaced = |&id: &DeclarationId| {
            let assignment = &unit[id];
            let has_run =
                assignment.visible_from <= at && assignment.branch_end.is_none_or(|end| at < end);
            has_run && !is_deferred && !assignment.is_optional
        };
        ids.retain(|&id| {
            unit[id].visible_from <= at || is_deferred || in_one_loop(unit, at, unit[id].at)
        });
        if is_checked {
            // The compiler goes by the first value.
            ids.insert(0, symbol.id);
        } else if !ids.iter().any(is_replaced) {
            ids.push(symbol.id);
        }
        let in_functions = assignments
            .iter()
            .take(MAX_REACHING)
            .filter(|&&id| unit[id].is_optional);
        let all = ids.iter().chain(in_functions).unique();
        let all: Vec<_> = all.map(|&id| variable.sibling(id)).collect();
        self.type_of_variable(&all)
    }
}

fn in_one_loop(unit: &Unit, one: usize, other: usize) -> bool {
    let mut begun = unit.loops.iter().take_while(|span| span.start <= one);
    begun.any(|span| span.contains(&one) && span.contains(&other))
}

/// Whether a function says `global` or `nonlocal` of a variable's name, and so may assign to it.
fn is_set_elsewhere(variable: &Symbol) -> bool {
    let unit = &variable.unit;
    let all = unit.named(&variable.name);
    let inner = &all[all.partition_point(|&id| unit[id].scope <= variable.scope)..];
    inner.iter().any(|&id| is_redirection(unit, id))
}

/// Whether a declaration is Python's `global` or `nonlocal`.
pub(super) fn is_redirection(unit: &Unit, id: DeclarationId) -> bool {
    let target = unit.reference(unit[id].value);
    unit[id].kind == Kind::Import && target.is_some_and(|target| target.receiver.is_none())
}
