//! Functions that extend another type, and the receivers that a closure or an extension lends to its body.

use std::sync::Arc;

use super::overloads::Fit;
use super::{Argument, Binding, Environment, Frame, Resolution, Resolver, Type};
use crate::resolve::imports;
use crate::resolve::symbols::{
    DeclarationId, Expression, Kind, Namespace, Reference, Role, ScopeId, ScopeKind, UNKNOWN,
};
use crate::resolve::unit::Unit;

impl Resolver<'_> {
    /// What a name after a receiver means.
    pub(super) fn member_or_extension(
        &mut self,
        unit: &Arc<Unit>,
        reference: &Reference,
        receiver: &Type,
        environment: &Environment,
    ) -> Resolution {
        let mut own = self.member(receiver, &reference.name, reference.namespace);
        if !own.is_found() || is_hidden(&own, unit) {
            let renamed = imports::by_accessor(self, unit, receiver, reference);
            if renamed.is_found() {
                own = renamed;
            }
        }
        if unit.rules().singleton_methods {
            return self.by_side(own, receiver, unit, reference);
        }
        if !unit.rules().extensions || matches!(receiver, Type::Package(_)) {
            return own;
        }
        let own = self.applicable(own, unit, reference, environment);
        let is_standard = own
            .bindings()
            .iter()
            .any(|found| found.symbol.unit.is_prelude());
        if (own.is_found() && !is_standard) || matches!(reference.role, Role::Import | Role::Type) {
            return own;
        }
        let extension = Reference {
            namespace: Namespace::Extension,
            ..reference.clone()
        };
        let (added, is_guess) = self.apart(|this| this.lookup(unit, &extension, environment));
        let is_doubted =
            is_guess && (is_standard || (receiver.is_unknown() && self.has_rivals(&added)));
        if added.bindings().is_empty() || is_doubted {
            return own.or_else(|| self.closure_with_receiver(unit, reference, environment));
        }
        self.is_guess |= is_guess;
        added
    }

    /// A variable whose type is a function with a receiver is called as an extension is.
    fn closure_with_receiver(
        &mut self,
        unit: &Arc<Unit>,
        reference: &Reference,
        environment: &Environment,
    ) -> Resolution {
        if reference.role != Role::Call || !unit.rules().locals_first {
            return Resolution::Unknown;
        }
        let (found, _) = self.apart(|this| this.lookup(unit, reference, environment));
        let takes_receiver = |variable: &&Binding| {
            let own = &variable.symbol.unit;
            let Expression::Declared(function) = own[variable.symbol.ty] else {
                return false;
            };
            variable.symbol.kind.is_variable() && own[function].receiver != UNKNOWN
        };
        let variables = found.bindings().iter().filter(takes_receiver);
        Resolution::of(variables.cloned().collect())
    }

    /// Whether the roots define the name elsewhere too, perhaps as a member of the unknown receiver.
    fn has_rivals(&self, extensions: &Resolution) -> bool {
        let all = extensions.bindings();
        all.first().is_some_and(|first| {
            let defining = self
                .workspace
                .defining(&first.symbol.name, self.focus.family);
            first.symbol.unit.id != self.focus.id
                && defining.iter().any(|(file, _)| {
                    all.iter()
                        .all(|known| known.symbol.unit.file() != Some(*file))
                })
        })
    }

    /// Turns `Outside` into `Unknown` if the roots define the name, since an implicit receiver of
    /// unknown type may be what supplies it.
    pub(super) fn unless_lent(
        &self,
        found: Resolution,
        unit: &Unit,
        reference: &Reference,
    ) -> Resolution {
        let is_imported = |&id: &DeclarationId| unit[id].kind == Kind::Import;
        let is_open = matches!(found, Resolution::Outside(_))
            && unit.rules().extensions
            && !unit.named(&reference.name).iter().any(is_imported)
            && !self
                .workspace
                .defining(&reference.name, unit.family)
                .is_empty();
        if is_open { Resolution::Unknown } else { found }
    }

    /// Of the extensions among these, keeps those that suit the nearest receiver best.
    pub(super) fn extending(
        &mut self,
        all: Vec<Binding>,
        unit: &Arc<Unit>,
        reference: &Reference,
        environment: &Environment,
    ) -> Vec<Binding> {
        let (extensions, plain): (Vec<_>, Vec<_>) = all
            .into_iter()
            .partition(|found| found.symbol.receiver != UNKNOWN);
        if extensions.is_empty() {
            return plain;
        }
        let receivers = match reference.receiver {
            Some(receiver) => vec![self.evaluate(unit, receiver, environment)],
            None => self.implicit_receivers(unit, reference.scope, environment),
        };
        let mut possible = Vec::new();
        for receiver in receivers {
            let mut fitting = Vec::new();
            for extension in &extensions {
                let pairs = vec![(extension.symbol.receiver, Argument::Known(receiver.clone()))];
                let applied = extension.with(Frame::Inferred(extension.symbol.unit.clone(), pairs));
                let wanted = self.extended_type(extension);
                match self.fit(&receiver.arms()[0].instance(), &wanted) {
                    Fit::Cost(cost) => fitting.push((cost, applied)),
                    Fit::Unknown => possible.push(applied),
                    Fit::Never => {}
                }
            }
            if let Some(best) = fitting.iter().map(|(cost, _)| *cost).min() {
                fitting.retain(|(cost, _)| *cost == best);
                // An unknown receiver suits a type parameter, and may have the member itself.
                self.is_guess |= receiver.is_unknown() && !fitting[0].1.symbol.unit.is_prelude();
                return fitting.into_iter().map(|(_, found)| found).collect();
            }
        }
        if !plain.is_empty() {
            return plain;
        }
        self.is_guess |= !possible.is_empty();
        possible
    }

    pub(super) fn extended_type(&mut self, function: &Binding) -> Type {
        let symbol = &function.symbol;
        self.evaluate(&symbol.unit, symbol.receiver, &function.environment)
            .instance()
    }

    /// The values whose members need no receiver in a scope, the nearest first.
    pub(super) fn implicit_receivers(
        &mut self,
        unit: &Arc<Unit>,
        scope: ScopeId,
        environment: &Environment,
    ) -> Vec<Type> {
        let mut all = Vec::new();
        for id in unit.outwards(scope) {
            all.push(match (unit[id].kind, unit[id].owner) {
                (ScopeKind::Members, Some(owner)) => self.this(unit, owner, environment),
                _ => self.receiver_of(unit, id),
            });
        }
        all.retain(|receiver| !receiver.is_unknown());
        all
    }

    pub(super) fn receiver_of(&mut self, unit: &Arc<Unit>, scope: ScopeId) -> Type {
        if unit[scope].receiver == UNKNOWN {
            return Type::Unknown;
        }
        let known = self.receivers.get(&(unit.id, scope)).cloned();
        let (ty, is_guess) = known.unwrap_or_else(|| {
            self.apart(|this| this.evaluate(unit, unit[scope].receiver, &Environment::default()))
        });
        self.receivers
            .insert((unit.id, scope), (ty.clone(), is_guess));
        // Most names are not its members, so a guess about it counts only if it has several types.
        self.is_guess |= is_guess && ty.arms().len() > 1;
        ty
    }
}

/// Whether a member is private to a file in another language, which offers it by an accessor.
fn is_hidden(found: &Resolution, from: &Unit) -> bool {
    let first = found.bindings().first();
    first.is_some_and(|first| first.symbol.is_private && first.symbol.unit.family != from.family)
}
