//! Which of the declarations of one name suit the way that it is used.

use std::sync::Arc;

use super::generics::is_inferable;
use super::{Binding, Environment, Resolution, Resolver, Type};
use crate::resolve::symbols::{Kind, Reference, Role, ScopeKind, UNKNOWN};
use crate::resolve::unit::Unit;

impl Resolver<'_> {
    /// In a language with extensions, drops the candidates that don't suit the use, so that the
    /// lookup goes on outwards.
    pub(super) fn applicable(
        &mut self,
        found: Resolution,
        unit: &Arc<Unit>,
        reference: &Reference,
        environment: &Environment,
    ) -> Resolution {
        let mut all = match found {
            Resolution::Found(all) if unit.rules().extensions && reference.role != Role::Import => {
                all
            }
            other => return other,
        };
        let is_call = reference.role == Role::Call && reference.operand != UNKNOWN;
        all.retain(|candidate| has_type_parameters_for(candidate, unit, reference));
        if is_call {
            let arguments = unit.arguments(reference.operand);
            all.retain(|candidate| match candidate.symbol.kind {
                // The prelude's functions have only the parameters that carry types.
                Kind::Function => {
                    candidate.symbol.unit.is_prelude() || candidate.accepts(unit, arguments)
                }
                kind if kind.is_variable() => self.may_be_called(candidate),
                _ => true,
            });
        }
        all = self.extending(all, unit, reference, environment);
        prefer(&mut all, |candidate| {
            candidate.symbol.kind.is_callable() == is_call
        });
        Resolution::of(all)
    }

    fn may_be_called(&mut self, variable: &Binding) -> bool {
        let (ty, _) = self.apart(|this| this.type_of(variable));
        ty.symbol().is_none_or(|ty| ty.kind == Kind::TypeParameter) || self.callable(&ty).is_some()
    }

    /// Chooses between a class's method and an instance's, and between a getter and a setter.
    pub(super) fn by_side(
        &mut self,
        found: Resolution,
        receiver: &Type,
        unit: &Unit,
        reference: &Reference,
    ) -> Resolution {
        let Resolution::Found(mut all) = found else {
            return found;
        };
        let is_on_its_side = |member: &Binding| {
            member.symbol.kind != Kind::Function || member.symbol.is_static == receiver.is_type()
        };
        prefer(&mut all, is_on_its_side);
        prefer(&mut all, |member| {
            member.symbol.is_property == (reference.role == Role::Write)
        });
        // Of a variable's assignments, the last one above in the same method comes first.
        let at = reference.at.unwrap_or_default();
        let method = unit
            .outwards(reference.scope)
            .map(|id| &unit[id])
            .find(|scope| scope.kind == ScopeKind::Function);
        let is_above = |member: &Binding| {
            member.symbol.unit.id == unit.id
                && method.is_some_and(|method| (method.span.start..at).contains(&member.symbol.at))
        };
        if let Some(last) = all.iter().rposition(is_above) {
            all[..=last].rotate_right(1);
        }
        self.is_guess |= !is_on_its_side(&all[0]);
        Resolution::Found(all)
    }
}

/// Keeps those that pass a test, if any does.
pub(super) fn prefer(all: &mut Vec<Binding>, test: impl Fn(&Binding) -> bool) {
    if all.iter().any(&test) {
        all.retain(test);
    }
}

fn has_type_parameters_for(candidate: &Binding, unit: &Unit, reference: &Reference) -> bool {
    let symbol = &candidate.symbol;
    let count = symbol.type_parameters.len();
    match (usize::from(reference.type_arguments), symbol.kind) {
        (_, Kind::Function) if symbol.unit.is_prelude() => true,
        (0, _) if !unit.rules().generic_overloads => true,
        (0, Kind::Function) => reference.role != Role::Call || is_inferable(symbol),
        (written, _) => written == count,
    }
}
