//! Which of the functions of one name a call means, by the number and types of its arguments.

use std::sync::Arc;

use super::{Binding, Environment, Resolver, Type};
use crate::resolve::rules::Family;
use crate::resolve::symbols::*;
use crate::resolve::unit::Unit;

/// How well an argument suits a parameter. A cost is the distance to a supertype.
#[derive(Clone, Copy, PartialEq)]
enum Fit {
    Cost(usize),
    Unknown,
    Never,
}

/// Further than any supertype, in this order.
const UNKNOWN_COST: usize = 200;
const TYPE_PARAMETER_COST: usize = 300;
const ROOT_COST: usize = 400;
const VARIADIC_COST: usize = 5000;

impl Resolver<'_> {
    /// The candidates that the call suits best, if the reference is called.
    pub fn overloaded(
        &mut self,
        mut all: Vec<Binding>,
        unit: &Arc<Unit>,
        reference: &Reference,
        environment: &Environment,
    ) -> Vec<Binding> {
        let has_rivals = |all: &[Binding]| all.iter().any(|it| !it.has_parameters_of(&all[0]));
        if !all.iter().all(|it| it.symbol.kind.is_callable()) || !has_rivals(&all) {
            return all;
        }
        if reference.role != Role::Call || reference.operand == UNKNOWN {
            self.is_guess |= reference.role != Role::Import;
            return all;
        }
        // TypeScript and Python declare the overloads, and then one body that no call sees.
        if !unit.rules().overloads && all.iter().any(|it| it.symbol.is_prototype) {
            all.retain(|it| it.symbol.is_prototype);
        }
        let arguments = unit.arguments(reference.operand);
        let mut fitting =
            Vec::from_iter(all.iter().filter(|it| it.takes(arguments.len())).cloned());
        if has_rivals(&fitting) {
            let types = self.apart(|this| {
                Vec::from_iter(
                    arguments
                        .iter()
                        .map(|&it| this.evaluate(unit, it, environment)),
                )
            });
            let mut scored = Vec::from_iter(
                fitting
                    .into_iter()
                    .filter_map(|it| Some((self.apart(|this| this.cost(&it, &types.0)).0?, it))),
            );
            scored.sort_by_key(|((cost, _), _)| *cost);
            let best = scored.first().map(|it| it.0);
            let possible = Vec::from_iter(scored.iter().map(|it| it.1.clone()));
            fitting = Vec::from_iter(
                scored
                    .into_iter()
                    .filter(|it| Some(it.0) == best)
                    .map(|it| it.1),
            );
            // The winner is proved if nothing else could be meant, or nothing about it is unknown.
            let is_proved = best.is_some_and(|(cost, is_known)| is_known && cost < UNKNOWN_COST)
                || !has_rivals(&possible);
            if !is_proved || has_rivals(&fitting) {
                self.is_guess = true;
                fitting = possible;
            }
        }
        self.is_guess |= fitting.is_empty();
        if fitting.is_empty() { all } else { fitting }
    }

    /// With whether every argument's fit is known. `None` if one can't fit.
    fn cost(&mut self, function: &Binding, arguments: &[Type]) -> Option<(usize, bool)> {
        let (mut total, mut is_known) = (0, true);
        if function.parameter(usize::MAX).is_some() {
            total += VARIADIC_COST;
        }
        for (position, argument) in arguments.iter().enumerate() {
            let parameter = self.parameter_type(function, position);
            let is_variadic = function
                .parameter(position)
                .is_some_and(|it| it.symbol.is_variadic);
            match self.fit(&argument.arms()[0], &parameter) {
                Fit::Cost(cost) => total += cost,
                // C++ has conversions that no declaration here shows.
                Fit::Never if function.symbol.unit.is_cpp => {
                    (total, is_known) = (total + VARIADIC_COST, false)
                }
                Fit::Never if !is_variadic => return None,
                _ => (total, is_known) = (total + UNKNOWN_COST, false),
            }
        }
        Some((total, is_known))
    }

    fn fit(&mut self, argument: &Type, parameter: &Type) -> Fit {
        let family = self.focus.family;
        let wanted = parameter.symbol();
        let is_primitive =
            wanted.is_some_and(|it| it.unit.is_prelude() && it.name.starts_with('_'));
        // No type from outside extends one of the project's, or a final one.
        let is_sealed = wanted.is_some_and(|it| it.is_final || !it.unit.is_prelude());
        let never_if = |is_sure| if is_sure { Fit::Never } else { Fit::Unknown };
        match (argument, parameter) {
            (_, Type::Instance(it)) if it.symbol.kind == Kind::TypeParameter => {
                Fit::Cost(TYPE_PARAMETER_COST)
            }
            (_, Type::Instance(it))
                if Some(&*it.symbol.name) == family.rules().root_type.as_deref() =>
            {
                Fit::Cost(ROOT_COST)
            }
            (Type::Instance(it), _) if &*it.symbol.name == "_null" => never_if(is_primitive),
            (Type::Instance(it), _) if Some(&it.symbol) == wanted => Fit::Cost(0),
            (Type::Instance(it), Type::Instance(_) | Type::Outside(_))
                if family != Family::Script =>
            {
                let all = self.supertypes(it);
                let is_wanted = |it: &Type| match (it, parameter) {
                    (Type::Outside(one), Type::Outside(other)) => one.name == other.name,
                    _ => it.symbol().is_some_and(|it| Some(it) == wanted),
                };
                // The prelude leaves out most of what its types extend.
                let is_partial = |it: &Type| {
                    it.symbol().is_none_or(|it| {
                        it.unit.is_prelude()
                            && !it.is_final
                            && Some(&*it.name) != family.rules().root_type.as_deref()
                    })
                };
                match all.iter().position(is_wanted) {
                    Some(distance) => Fit::Cost(distance + 1),
                    None if all.iter().any(Type::is_unknown) => Fit::Unknown,
                    None => never_if(
                        is_sealed
                            || it.symbol.is_final
                            || !(is_partial(argument) || all.iter().any(is_partial)),
                    ),
                }
            }
            (Type::Outside(one), Type::Outside(other)) if one.name == other.name => Fit::Cost(0),
            // What a call from outside gives is known only to be from outside.
            (Type::Outside(it), _) => never_if(
                is_sealed
                    && (it.name.starts_with(char::is_uppercase)
                        || wanted.is_some_and(|it| !it.unit.is_prelude())),
            ),
            (Type::Function(_), Type::Instance(it)) => {
                never_if(it.symbol.kind == Kind::Type && family == Family::Java)
            }
            _ => Fit::Unknown,
        }
    }
}

impl Binding {
    /// The one that takes the argument at this position.
    pub(super) fn parameter(&self, position: usize) -> Option<Binding> {
        let (all, unit) = (&self.symbol.parameters, &self.symbol.unit);
        let rest = || all.iter().find(|&&id| unit[id].is_variadic);
        all.get(position).or_else(rest).map(|&id| self.sibling(id))
    }

    fn takes(&self, count: usize) -> bool {
        let (all, unit) = (&self.symbol.parameters, &self.symbol.unit);
        let required = all
            .iter()
            .filter(|&&id| !unit[id].is_optional && !unit[id].is_variadic);
        // A C++ definition does not repeat the defaults of its declaration.
        let is_definition =
            unit.is_cpp && self.symbol.owner().is_some_and(|it| it.kind == Kind::Impl);
        (required.count() <= count || is_definition)
            && (count == 0 || self.parameter(count - 1).is_some())
    }

    /// Whether two functions' parameters are of the same types, going by the names of those.
    pub fn has_parameters_of(&self, other: &Binding) -> bool {
        let (one, other) = (&self.symbol, &other.symbol);
        let same = |&a: &ExpressionId, &b: &ExpressionId| {
            let (a, b) = (one.unit.head(a), other.unit.head(b));
            let is_parameter = |unit: &Unit, name| {
                unit.named(name)
                    .iter()
                    .any(|&id| unit[id].kind == Kind::TypeParameter)
            };
            let is_synonym =
                |a, b| matches!((a, b), ("", "any") | ("byte", "uint8") | ("rune", "int32"));
            a == b
                || is_synonym(a, b)
                || is_synonym(b, a)
                || (one.owner() != other.owner()
                    && (is_parameter(&one.unit, a) || is_parameter(&other.unit, b)))
        };
        let types = |it: &crate::resolve::unit::Symbol| {
            let results = match &it.unit[it.ty] {
                _ if it.unit.family != Family::Go => &[][..],
                Expression::Tuple(all) => all,
                _ => std::slice::from_ref(&it.ty),
            };
            Vec::from_iter(
                it.parameters
                    .iter()
                    .map(|&id| it.unit[id].ty)
                    .chain(results.iter().copied()),
            )
        };
        let (a, b) = (types(one), types(other));
        one.parameters.len() == other.parameters.len()
            && a.len() == b.len()
            && a.iter().zip(&b).all(|(a, b)| same(a, b))
    }
}
