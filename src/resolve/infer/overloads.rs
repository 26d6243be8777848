//! Which of the functions of one name a call means, by the number and types of its arguments.

use std::sync::Arc;

use super::applicable::prefer;
use super::{Binding, Environment, Resolver, Type};
use crate::resolve::rules::Family;
use crate::resolve::symbols::{ExpressionId, Kind, Reference, Role, UNKNOWN};
use crate::resolve::unit::{Symbol, Unit};
use crate::sort::MergeSort;

/// How well an argument suits a parameter. A cost is the distance to a supertype.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Fit {
    Cost(usize),
    #[default]
    Unknown,
    Never,
}

/// How well a call suits a function.
#[derive(Clone, Copy, PartialEq)]
struct CallCost {
    total: usize,
    /// No argument's fit is in doubt.
    is_known: bool,
}

/// Further than any supertype, in this order.
const UNKNOWN_COST: usize = 200;
const TYPE_PARAMETER_COST: usize = 300;
const ROOT_COST: usize = 400;
const VARIADIC_COST: usize = 5000;

impl Resolver<'_> {
    /// The candidates that the call suits best, if the reference is called.
    pub(super) fn overloaded(
        &mut self,
        mut all: Vec<Binding>,
        unit: &Arc<Unit>,
        reference: &Reference,
        environment: &Environment,
    ) -> Vec<Binding> {
        let has_rivals = |all: &[Binding]| all.iter().any(|function| function.is_rival_of(&all[0]));
        if !all
            .iter()
            .all(|function| function.symbol.kind.is_callable())
            || !has_rivals(&all)
        {
            return all;
        }
        if reference.role != Role::Call || reference.operand == UNKNOWN {
            self.is_guess |= reference.role != Role::Import;
            return all;
        }
        // TypeScript and Python declare the overloads, and then one body that no call sees.
        if !unit.rules().overloads && all.iter().any(|function| function.symbol.is_prototype) {
            all.retain(|function| function.symbol.is_prototype);
        }
        if reference.type_arguments > 0 {
            prefer(&mut all, |function| {
                !function.symbol.type_parameters.is_empty()
            });
        }
        let arguments = unit.arguments(reference.operand);
        let mut fitting: Vec<_> = all
            .iter()
            .filter(|function| function.accepts(unit, arguments))
            .cloned()
            .collect();
        if has_rivals(&fitting) {
            let (types, is_guess) = self.apart(|this| {
                arguments
                    .iter()
                    .map(|&argument| this.evaluate(unit, argument, environment))
                    .collect::<Vec<_>>()
            });
            let mut scored = Vec::new();
            for function in fitting {
                let (cost, _) = self.apart(|this| this.cost(&function, unit, arguments, &types));
                scored.extend(cost.map(|cost| (cost, function)));
            }
            scored.merge_sort_by_key(|(cost, _)| cost.total);
            let best = scored.first().map(|(cost, _)| *cost);
            // A rival that can't be judged may suit the call better than anything but an exact fit.
            let is_exact = best.is_some_and(|cost| cost.total == 0 && cost.is_known);
            let is_beyond_doubt = is_exact || scored.iter().all(|(cost, _)| cost.is_known);
            let possible: Vec<_> = scored
                .iter()
                .map(|(_, function)| function.clone())
                .collect();
            scored.retain(|(cost, _)| Some(*cost) == best);
            fitting = scored.into_iter().map(|(_, function)| function).collect();
            // The winner is proved if nothing else could be meant, or nothing about it is unknown.
            let is_proved = is_beyond_doubt || !has_rivals(&possible);
            self.is_guess |= is_guess;
            if !is_proved || has_rivals(&fitting) {
                self.is_guess = true;
                fitting = possible;
            }
        }
        self.is_guess |= fitting.is_empty();
        if fitting.is_empty() { all } else { fitting }
    }

    /// `None` if an argument can't fit.
    fn cost(
        &mut self,
        function: &Binding,
        caller: &Unit,
        arguments: &[ExpressionId],
        types: &[Type],
    ) -> Option<CallCost> {
        let mut total = 0;
        let mut is_known = true;
        if function.parameter(usize::MAX).is_some() {
            total += VARIADIC_COST;
        }
        for (position, argument) in types.iter().enumerate() {
            let position = function.position_for(&caller[arguments[position]], position);
            let parameter = self.parameter_type(function, position);
            let declared = function.parameter(position);
            let is_variadic = declared
                .as_ref()
                .is_some_and(|parameter| parameter.symbol.is_variadic);
            let fits: Vec<_> = argument
                .arms()
                .iter()
                .map(|arm| self.fit(arm, &parameter))
                .collect();
            is_known &= fits.iter().all(|fit| *fit == fits[0]);
            match fits[0] {
                Fit::Cost(cost) => total += cost,
                // C++ has conversions that no declaration here shows.
                Fit::Never if function.symbol.unit.is_cpp => {
                    total += VARIADIC_COST;
                    is_known = false;
                }
                Fit::Never if !is_variadic => return None,
                _ => {
                    total += UNKNOWN_COST;
                    is_known = false;
                }
            }
        }
        Some(CallCost { total, is_known })
    }

    /// For two uses of one generic type. Java's arrays and C++'s templates differ by their arguments.
    fn fit_arguments(&mut self, given: &Binding, taken: &Binding) -> Fit {
        let generic = &given.symbol;
        let is_array = generic.unit.is_prelude() && &*generic.name == "Array";
        let parameter = generic.type_parameters.first();
        let Some(&parameter) = parameter
            .filter(|_| is_array || generic.unit.is_cpp || generic.unit.rules().extensions)
        else {
            return Fit::Cost(0);
        };
        let parameter = generic.unit.symbol(parameter);
        let [given, taken] = [given, taken].map(|binding| {
            self.argument_for(&parameter, &binding.environment)
                .unwrap_or_default()
        });
        let is_primitive = |ty: &Type| ty.symbol().is_some_and(is_primitive);
        let is_known = !given.is_unknown() && !taken.is_unknown();
        // An `int` converts to a `long`, but an array of them does not.
        match is_known && !given.is_like(&taken) && (is_primitive(&given) || is_primitive(&taken)) {
            true if is_array => Fit::Never,
            true if taken
                .symbol()
                .is_none_or(|ty| ty.kind != Kind::TypeParameter) =>
            {
                Fit::Never
            }
            _ => self.step(|this| this.fit(&given, &taken)),
        }
    }

    pub(super) fn fit(&mut self, argument: &Type, parameter: &Type) -> Fit {
        let family = self.focus.family;
        let wanted = parameter.symbol();
        // No type from outside extends one of the project's, or a final one.
        let is_sealed = wanted.is_some_and(|symbol| symbol.is_final || !symbol.unit.is_prelude());
        let never_if = |is_sure| if is_sure { Fit::Never } else { Fit::Unknown };
        match (argument, parameter) {
            (_, Type::Instance(instance)) if instance.symbol.kind == Kind::TypeParameter => {
                Fit::Cost(TYPE_PARAMETER_COST)
            }
            (_, Type::Instance(instance))
                if Some(&*instance.symbol.name)
                    == instance.symbol.unit.rules().root_type.as_deref() =>
            {
                Fit::Cost(ROOT_COST)
            }
            (Type::Instance(instance), _) if &*instance.symbol.name == "_null" => {
                never_if(wanted.is_some_and(is_primitive))
            }
            (Type::Instance(given), Type::Instance(taken)) if given.symbol == taken.symbol => {
                self.fit_arguments(given, taken)
            }
            // Java and Kotlin each have their own name for a standard type.
            (Type::Instance(given), Type::Instance(taken))
                if given.symbol.unit.is_prelude()
                    && taken.symbol.unit.is_prelude()
                    && given.symbol.unit.family != taken.symbol.unit.family =>
            {
                let plain = |ty: &Symbol| ty.name.trim_start_matches('_').to_lowercase();
                match plain(&given.symbol) == plain(&taken.symbol) {
                    true => Fit::Cost(0),
                    false => Fit::Unknown,
                }
            }
            (Type::Instance(instance), Type::Instance(_) | Type::Outside(_))
                if family != Family::Script =>
            {
                let all = self.supertypes(instance);
                let is_wanted = |base: &Type| match (base, parameter) {
                    (Type::Outside(one), Type::Outside(other)) => one.name == other.name,
                    _ => base.symbol().is_some_and(|symbol| Some(symbol) == wanted),
                };
                // The prelude leaves out most of what its types extend.
                let is_partial = |ty: &Type| {
                    ty.symbol().is_none_or(|symbol| {
                        symbol.unit.is_prelude()
                            && !symbol.is_final
                            && Some(&*symbol.name) != family.rules().root_type.as_deref()
                    })
                };
                match all.iter().position(is_wanted) {
                    Some(distance) => Fit::Cost(distance + 1),
                    None if all.iter().any(Type::is_unknown) => Fit::Unknown,
                    None => never_if(
                        is_sealed
                            || instance.symbol.is_final
                            || !(is_partial(argument) || all.iter().any(is_partial)),
                    ),
                }
            }
            (Type::Outside(one), Type::Outside(other)) if one.name == other.name => Fit::Cost(0),
            (Type::Outside(_), _) => never_if(is_sealed),
            (Type::Function(given), _) if family.rules().inherited_overloads => {
                match self.callable(parameter) {
                    Some(taken) if given.takes(taken.symbol.parameters.len()) => Fit::Cost(0),
                    Some(_) => Fit::Unknown,
                    None => never_if(wanted.is_some_and(|ty| ty.kind == Kind::Type)),
                }
            }
            (Type::Instance(given), Type::Function(_)) if family.rules().inherited_overloads => {
                never_if(
                    given.symbol.kind != Kind::TypeParameter && self.callable(argument).is_none(),
                )
            }
            _ => Fit::Unknown,
        }
    }
}

fn is_primitive(ty: &Symbol) -> bool {
    ty.unit.is_prelude() && ty.name.starts_with('_')
}
