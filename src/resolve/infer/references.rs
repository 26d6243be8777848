//! The type of a name, and of the declaration that it stands for.

use std::sync::Arc;

use super::assignments::is_assigned;
use super::{Binding, Environment, Resolution, Resolver, Type};
use crate::resolve::rules::Family;
use crate::resolve::symbols::{Declaration, ExpressionId, Kind, Operator, Reference, Role};
use crate::resolve::unit::{Symbol, Unit};

impl Resolver<'_> {
    /// The type of what a reference names, under any type arguments.
    pub(super) fn referenced(
        &mut self,
        unit: &Arc<Unit>,
        reference: &Reference,
        arguments: &[ExpressionId],
        environment: &Environment,
    ) -> Type {
        let receiver = |this: &mut Self| {
            this.evaluate(unit, reference.receiver.unwrap_or_default(), environment)
        };
        if let Some(operator) = [Operator::Await, Operator::Result]
            .into_iter()
            .find(|operator| operator.field() == &*reference.name)
        {
            let operand = receiver(self);
            return self.operate(operator, &operand);
        }
        if reference.receiver.is_none()
            && let Some(narrowing) = narrowing(unit, &reference.name, reference)
        {
            return self.evaluate(unit, narrowing.ty, environment).instance();
        }
        let ty = match self.resolve(unit, reference, environment) {
            Resolution::Found(all) => {
                let all = match unit.rules().overloads {
                    true => all,
                    false => {
                        self.apart(|this| this.overloaded(all, unit, reference, environment))
                            .0
                    }
                };
                // An alias takes its arguments before it is expanded.
                if all[0].symbol.kind == Kind::Alias {
                    let alias = self.with_arguments(&all[0], unit, arguments, environment);
                    return self.type_of(&alias);
                }
                let ty = self.type_at(unit, reference, all);
                // A `TypeVar` is a global variable, whose meaning still depends on the place.
                let is_variable = |symbol: &&Symbol| {
                    symbol.kind == Kind::TypeParameter && unit.family == Family::Python
                };
                let variable = matches!(ty, Type::Meta(_)).then(|| ty.instance());
                let variable = variable.as_ref().and_then(Type::symbol).filter(is_variable);
                variable
                    .and_then(|symbol| self.argument_for(symbol, environment))
                    .map_or(ty, Type::meta)
            }
            Resolution::Package(package) => Type::Package(package),
            resolution => match (
                reference.receiver.map(|_| receiver(self)),
                reference.name.parse(),
            ) {
                (Some(tuple @ Type::Tuple(_)), Ok(position)) => self.element(&tuple, position),
                (Some(Type::Instance(instance)), _) if instance.symbol.kind == Kind::Module => {
                    self.type_of_any(resolution)
                }
                (Some(object @ Type::Instance(_)), _) if unit.family == Family::Script => {
                    self.operate(Operator::Index, &object)
                }
                // What a prelude or a base from outside gives may be one of the project's types.
                (Some(Type::Instance(_)), _) if reference.role != Role::Type => Type::Unknown,
                _ => self.type_of_any(resolution),
            },
        };
        match arguments {
            [] => ty,
            _ => self.apply(ty, unit, arguments, environment),
        }
    }

    pub fn type_of_any(&mut self, resolution: Resolution) -> Type {
        match resolution {
            Resolution::Found(all) if is_assigned(&all[0].symbol) => self.assigned_type(&all),
            Resolution::Found(all) => {
                // The declarations of one scope are one thing, declared more than once.
                let mut types: Vec<(&Binding, Type)> = Vec::new();
                for binding in &all {
                    let place = |member: &Binding| (member.symbol.unit.id, member.symbol.scope);
                    let merges = matches!(binding.symbol.kind, Kind::Interface | Kind::Module)
                        || (binding.symbol.kind == Kind::Type
                            && binding.symbol.unit.family == Family::Java)
                        || binding.symbol.owner().is_some();
                    let is_repeat = |known: &Binding| {
                        !merges
                            || (place(known) == place(binding)
                                && binding.symbol.kind != Kind::Interface)
                    };
                    if !types.iter().any(|(known, _)| is_repeat(known)) {
                        let ty = self.type_of(binding);
                        if !ty.is_unknown() {
                            types.push((binding, ty));
                        }
                    }
                }
                Type::union(types.into_iter().map(|(_, ty)| ty))
            }
            Resolution::Package(package) => Type::Package(package),
            Resolution::Outside(outside) if outside.is_value => Type::Unknown,
            Resolution::Outside(outside) => Type::Outside(outside),
            Resolution::Unknown => Type::Unknown,
        }
    }

    pub fn type_of(&mut self, binding: &Binding) -> Type {
        let Binding {
            symbol,
            environment,
        } = binding;
        let unit = &symbol.unit;
        let key = (symbol.unit.id, symbol.at, &*symbol.name);
        match symbol.kind {
            Kind::Module => Type::Instance(binding.clone()),
            Kind::Type | Kind::Interface | Kind::Impl => Type::Instance(binding.clone()).meta(),
            Kind::Macro if symbol.members.is_some() => Type::Instance(binding.clone()).meta(),
            Kind::Alias => self.guarded(key, 1, |this| this.evaluate(unit, symbol.ty, environment)),
            Kind::TypeParameter => self
                .argument_for(symbol, environment)
                .unwrap_or_else(|| Type::Instance(Binding::of(symbol.clone())))
                .meta(),
            Kind::Function if symbol.is_property => self.result(binding),
            Kind::Variant if symbol.parameters.is_empty() => {
                unit.owner(symbol.id).map_or(Type::Unknown, |owner| {
                    Type::Instance(binding.sibling(owner))
                })
            }
            Kind::Function | Kind::Constructor | Kind::Variant => Type::Function(binding.clone()),
            _ => match self.evaluate(unit, symbol.ty, environment).instance() {
                Type::Unknown => self.guarded(key, 0, |this| {
                    this.evaluate(unit, symbol.value, environment)
                }),
                declared => declared,
            },
        }
    }
}

/// What the innermost condition around a reference has proved of the variable with this name.
pub(super) fn narrowing<'u>(
    unit: &'u Unit,
    name: &str,
    reference: &Reference,
) -> Option<&'u Declaration> {
    let at = reference.at?;
    let all = unit.narrowings().iter().map(|&id| &unit[id]);
    let around = all.filter(|narrowing| narrowing.extent.contains(&at) && *narrowing.name == *name);
    around.min_by_key(|narrowing| narrowing.extent.len())
}
