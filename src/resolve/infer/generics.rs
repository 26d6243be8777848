//! Type arguments: those that are written, and those that are inferred by matching two types.

use std::sync::Arc;

use super::{Argument, Binding, Environment, Frame, Outside, Resolver, Type};
use crate::resolve::rules::Family;
use crate::resolve::symbols::{Expression, ExpressionId, Kind, Operator, UNKNOWN};
use crate::resolve::unit::{Symbol, Unit};

/// How deep inside a type a parameter is looked for.
const MAX_NESTING: usize = 4;

impl Resolver<'_> {
    /// Gives a generic its arguments. Anything else before brackets is being indexed.
    pub(super) fn apply(
        &mut self,
        generic: Type,
        unit: &Arc<Unit>,
        arguments: &[ExpressionId],
        environment: &Environment,
    ) -> Type {
        match &generic {
            Type::Meta(ty) => match &**ty {
                Type::Instance(instance) => {
                    Type::Instance(self.with_arguments(instance, unit, arguments, environment))
                        .meta()
                }
                _ => generic,
            },
            Type::Function(function) => {
                Type::Function(self.with_arguments(function, unit, arguments, environment))
            }
            Type::Outside(outside) if !outside.is_value => Type::Outside(Outside {
                is_generic: true,
                ..outside.clone()
            }),
            Type::Union(arms) => Type::union(
                arms.iter()
                    .map(|arm| self.apply(arm.clone(), unit, arguments, environment)),
            ),
            _ if matches!(unit.family, Family::Go | Family::Python) => {
                self.operate(Operator::Index, &generic)
            }
            _ => generic,
        }
    }

    pub(super) fn with_arguments(
        &mut self,
        generic: &Binding,
        unit: &Arc<Unit>,
        arguments: &[ExpressionId],
        environment: &Environment,
    ) -> Binding {
        if arguments.is_empty() {
            return generic.clone();
        }
        // Lifetimes are neither parameters nor arguments here.
        let written = arguments
            .iter()
            .filter(|&&argument| argument != UNKNOWN || unit.family != Family::Rust);
        let pairs = self
            .type_parameters(&generic.symbol)
            .into_iter()
            .zip(written);
        pairs.fold(generic.clone(), |generic, (parameter, &argument)| {
            generic.with(Frame::Bound(
                parameter,
                Argument::lazy(unit, argument, environment, true),
            ))
        })
    }

    fn type_parameters(&mut self, generic: &Symbol) -> Vec<Symbol> {
        let unit = &generic.unit;
        let mut all: Vec<_> = generic
            .type_parameters
            .iter()
            .map(|&id| unit.symbol(id))
            .collect();
        if all.is_empty() && unit.family == Family::Python {
            // Older Python declares them by using them in the bases.
            for &base in &generic.bases {
                for &argument in unit.arguments(base) {
                    let argument = self
                        .evaluate(unit, argument, &Environment::default())
                        .instance();
                    let new = argument.symbol().filter(|symbol| {
                        symbol.kind == Kind::TypeParameter && !all.contains(symbol)
                    });
                    all.extend(new.cloned());
                }
            }
        }
        all
    }

    pub(super) fn bound(&mut self, symbol: &Symbol, environment: &Environment) -> Option<Type> {
        environment.frames().find_map(|frame| match frame {
            Frame::Bound(bound, argument) if bound == symbol => Some(self.force(argument)),
            _ => None,
        })
    }

    /// What a type parameter stands for, if that is known.
    pub(super) fn argument_for(
        &mut self,
        parameter: &Symbol,
        environment: &Environment,
    ) -> Option<Type> {
        if let Some(bound) = self.bound(parameter, environment) {
            return Some(bound).filter(|ty| !ty.is_unknown());
        }
        // The receiver's frame is the older, and says more about a type's parameter than a call's.
        for frame in environment.frames().collect::<Vec<_>>().into_iter().rev() {
            let Frame::Inferred(unit, pairs) = frame else {
                continue;
            };
            for (pattern, actual) in pairs
                .iter()
                .filter(|(pattern, _)| mentions(unit, *pattern, &parameter.name, MAX_NESTING))
            {
                let pattern = self
                    .evaluate(unit, *pattern, &Environment::default())
                    .instance();
                let actual = self.force(actual);
                if let Some(found) = self.unify(parameter, &pattern, &actual, MAX_NESTING) {
                    return Some(found);
                }
            }
        }
        None
    }

    fn force(&mut self, argument: &Argument) -> Type {
        match argument {
            Argument::Known(ty) => ty.clone(),
            Argument::Lazy {
                unit,
                expression,
                environment,
                is_type,
                value,
            } => {
                let known = value.borrow().clone();
                known.unwrap_or_else(|| {
                    let ty = self.evaluate(unit, *expression, environment);
                    let ty = if *is_type { ty.instance() } else { ty };
                    value.replace(Some(ty.clone()));
                    ty
                })
            }
        }
    }

    /// The part of `actual` that stands where `pattern` has the parameter.
    fn unify(
        &mut self,
        parameter: &Symbol,
        pattern: &Type,
        actual: &Type,
        nesting: usize,
    ) -> Option<Type> {
        let nesting = nesting.checked_sub(1).filter(|_| !actual.is_unknown())?;
        let inner = |this: &mut Self, pattern: &Type, actual: &Type| {
            this.step(|this| this.unify(parameter, pattern, actual, nesting))
        };
        match (pattern, actual) {
            (Type::Instance(instance), _) if instance.symbol == *parameter => Some(actual.clone()),
            (Type::Union(arms), _) => arms.iter().rev().find_map(|arm| inner(self, arm, actual)),
            (_, Type::Union(arms)) => arms.iter().find_map(|arm| inner(self, pattern, arm)),
            (Type::Meta(pattern), Type::Meta(actual)) => inner(self, pattern, actual),
            (Type::Tuple(patterns), Type::Tuple(all)) => patterns
                .iter()
                .zip(all.iter())
                .find_map(|(one, other)| inner(self, one, other)),
            (Type::Function(wanted), _) => {
                let given = self.callable(actual)?;
                for position in 0..wanted.symbol.parameters.len() {
                    if given
                        .parameter(position)
                        .is_some_and(|declared| declared.symbol.ty != UNKNOWN)
                    {
                        let one = self.parameter_type(wanted, position);
                        let other = self.parameter_type(&given, position);
                        if let Some(found) = inner(self, &one, &other) {
                            return Some(found);
                        }
                    }
                }
                let one = self.result(wanted);
                let other = self.result(&given);
                inner(self, &one, &other)
            }
            (Type::Instance(wanted), Type::Instance(given)) => {
                let all = match wanted.symbol == given.symbol {
                    true => vec![actual.clone()],
                    false => self.supertypes(given),
                };
                let Some(Type::Instance(given)) = all
                    .iter()
                    .find(|base| base.symbol() == Some(&wanted.symbol))
                else {
                    // Any collection will do for one of the prelude's.
                    let one = self.operate(Operator::Item, pattern);
                    let other = self.operate(Operator::Item, actual);
                    return inner(self, &one, &other);
                };
                self.type_parameters(&wanted.symbol).iter().find_map(|own| {
                    let one = self.argument_for(own, &wanted.environment)?;
                    let other = self.argument_for(own, &given.environment)?;
                    inner(self, &one, &other)
                })
            }
            _ => None,
        }
    }
}

/// Whether a type is written with this name in it. It saves evaluating most arguments.
fn mentions(unit: &Unit, ty: ExpressionId, name: &str, nesting: usize) -> bool {
    let inner = |&id: &ExpressionId| nesting > 0 && mentions(unit, id, name, nesting - 1);
    match &unit[ty] {
        Expression::Reference(reference) => &*reference.name == name,
        Expression::Declared(id) => {
            let declaration = &unit[*id];
            &*declaration.name == name
                || inner(&declaration.ty)
                || declaration.parameters.iter().any(|&id| inner(&unit[id].ty))
        }
        Expression::Apply(_, all) | Expression::Tuple(all) | Expression::Union(all) => {
            all.iter().any(inner)
        }
        Expression::TypeOf(value) => inner(value),
        _ => false,
    }
}

/// Whether a call's arguments can tell each of a function's type arguments.
pub(super) fn is_inferable(function: &Symbol) -> bool {
    let unit = &function.unit;
    function.type_parameters.iter().all(|&wanted| {
        let taken = function.parameters.iter().map(|&id| unit[id].ty);
        taken
            .chain([function.receiver])
            .any(|ty| mentions(unit, ty, &unit[wanted].name, MAX_NESTING))
    })
}
