//! The type of an expression.

use std::sync::Arc;

use super::{Argument, Binding, Environment, Frame, Resolver, Type};
use crate::resolve::imports;
use crate::resolve::rules::Family;
use crate::resolve::symbols::{
    DeclarationId, Expression, ExpressionId, Kind, Namespace, Operator, UNKNOWN,
};
use crate::resolve::unit::Unit;

impl Resolver<'_> {
    pub fn evaluate(
        &mut self,
        unit: &Arc<Unit>,
        id: ExpressionId,
        environment: &Environment,
    ) -> Type {
        if id == UNKNOWN {
            return Type::Unknown;
        }
        let known = environment
            .is_empty()
            .then(|| self.types.get(&(unit.id, id)).cloned());
        let (ty, is_guess) = known.flatten().unwrap_or_else(|| {
            self.apart(|this| this.step(|this| this.compute(unit, id, environment)))
        });
        // What is unknown may only have met a cycle, which the next way to it need not.
        if environment.is_empty() && !ty.is_unknown() {
            self.types.insert((unit.id, id), (ty.clone(), is_guess));
        }
        self.is_guess |= is_guess && !ty.is_unknown();
        ty
    }

    fn compute(&mut self, unit: &Arc<Unit>, id: ExpressionId, environment: &Environment) -> Type {
        let of = |this: &mut Self, id: &ExpressionId| this.evaluate(unit, *id, environment);
        let here = |id| Binding {
            symbol: unit.symbol(id),
            environment: environment.clone(),
        };
        match &unit[id] {
            Expression::Unknown => Type::Unknown,
            Expression::Reference(reference) => self.referenced(unit, reference, &[], environment),
            Expression::Builtin(name) => self.builtin(unit.family, name),
            Expression::Declared(id) => self.type_of(&here(*id)),
            Expression::Import(path, scope) => {
                let module = imports::module(self, unit, path, *scope);
                self.type_of_any(module)
            }
            Expression::This(owner) => self.this(unit, *owner, environment),
            Expression::Super(owner) if unit[*owner].ty != UNKNOWN => {
                of(self, &unit[*owner].ty).instance()
            }
            Expression::Super(owner) => {
                let mut bases = self.bases(&here(*owner));
                if !unit.rules().super_is_every_base {
                    bases.truncate(1);
                }
                Type::union(bases)
            }
            Expression::Receiver(scope) => self
                .implicit_receivers(unit, *scope, environment)
                .into_iter()
                .next()
                .unwrap_or_default(),
            Expression::ReceiverOf(function) => {
                let function = of(self, function);
                self.callable(&function)
                    .map_or(Type::Unknown, |function| self.extended_type(&function))
            }
            Expression::Named(_, value) => of(self, value),
            Expression::Instance(ty) => of(self, ty).instance(),
            Expression::TypeOf(value) => of(self, value).meta(),
            Expression::Call(callee, _) => {
                let callee = of(self, callee);
                self.call(&callee, unit, id, environment)
            }
            Expression::Apply(generic, arguments) => match &unit[*generic] {
                Expression::Reference(reference) => {
                    self.referenced(unit, reference, arguments, environment)
                }
                _ => {
                    let generic = of(self, generic);
                    self.apply(generic, unit, arguments, environment)
                }
            },
            Expression::Operator(operator, operand) => {
                let operand = of(self, operand);
                self.operate(*operator, &operand)
            }
            Expression::Tuple(all) => {
                Type::Tuple(all.iter().map(|element| of(self, element)).collect())
            }
            Expression::Element(tuple, position) => {
                let tuple = of(self, tuple);
                Type::union(tuple.arms().iter().map(|arm| self.element(arm, *position)))
            }
            Expression::Union(all) => {
                let arms: Vec<_> = all.iter().map(|arm| of(self, arm)).collect();
                let is_type = arms.iter().any(Type::is_type);
                match unit.rules().assignment_declares && !is_type {
                    true => self.any_of(arms),
                    false => Type::union(arms),
                }
            }
            Expression::Arithmetic(left, right) => {
                let operands = [of(self, left), of(self, right)];
                self.promoted(unit.family, operands)
            }
            Expression::Argument(call, position) => {
                self.expected_argument(unit, *call, *position, environment)
            }
            Expression::Parameter(function, position) => {
                let function = of(self, function);
                let function = self.callable(&function);
                function.map_or(Type::Unknown, |callee| {
                    self.parameter_type(&callee, *position)
                })
            }
            Expression::Downcast { value, to } => self.downcast(unit, *value, *to, environment),
            Expression::Matched {
                subject,
                pattern,
                result,
            } => {
                let subject = Argument::lazy(unit, *subject, environment, true);
                let frame = Frame::Inferred(unit.clone(), vec![(*pattern, subject)]);
                self.evaluate(unit, *result, &environment.with(frame))
            }
        }
    }

    /// The receiver inside a type or an `impl`.
    pub fn this(
        &mut self,
        unit: &Arc<Unit>,
        owner: DeclarationId,
        environment: &Environment,
    ) -> Type {
        let own = Binding {
            symbol: unit.symbol(owner),
            environment: environment.clone(),
        };
        if let Some(actual) = self.bound(&own.symbol, environment) {
            return actual;
        }
        if own.symbol.kind == Kind::Impl {
            let key = (unit.id, own.symbol.at, "this");
            let target = self.guarded(key, 0, |this| {
                this.evaluate(unit, own.symbol.ty, environment)
            });
            match target.instance() {
                Type::Instance(instance)
                    if instance.symbol.kind.is_type() && !instance.symbol.unit.is_prelude() =>
                {
                    return Type::Instance(instance);
                }
                namespace @ Type::Package(_) => return namespace,
                _ => {}
            }
        }
        Type::Instance(own)
    }

    pub(super) fn builtin(&mut self, family: Family, name: &str) -> Type {
        let found = self.in_prelude(family, name, Namespace::Any);
        let found = found.or_else(|| self.in_prelude(family, &format!("_{name}"), Namespace::Any));
        self.type_of_any(found)
    }

    fn promoted(&mut self, family: Family, operands: [Type; 2]) -> Type {
        let promotions = &family.rules().promotions;
        let rank = |operand: &Type| {
            let symbol = operand.symbol().filter(|symbol| symbol.unit.is_prelude())?;
            let is_narrow =
                ["_byte", "_short", "_char"].contains(&&*symbol.name) && !symbol.unit.is_cpp;
            let rank = promotions.iter().position(|name| **name == *symbol.name);
            rank.or(is_narrow.then_some(0))
        };
        let ranks = operands.each_ref().map(rank);
        let widest = ranks.iter().flatten().max().copied();
        let is_settled = ranks.iter().all(Option::is_some) || widest == Some(promotions.len() - 1);
        match widest {
            Some(widest) if is_settled => self.builtin(family, &promotions[widest]).instance(),
            _ if ranks[0].is_some() => Type::Unknown,
            // A pointer, or a class with an operator of its own.
            _ => operands[0].clone(),
        }
    }

    pub(super) fn element(&mut self, tuple: &Type, position: usize) -> Type {
        match tuple {
            Type::Tuple(all) => all.get(position).cloned().unwrap_or_default(),
            // As in `value, ok := table[key]`.
            _ if self.focus.family == Family::Go => match position {
                0 => tuple.clone(),
                _ => Type::Unknown,
            },
            Type::Outside(_) => Type::Unknown,
            _ => self.operate(Operator::Item, tuple),
        }
    }

    fn downcast(
        &mut self,
        unit: &Arc<Unit>,
        value: ExpressionId,
        to: ExpressionId,
        environment: &Environment,
    ) -> Type {
        let named = unit
            .reference(to)
            .map(|name| self.resolve(unit, name, environment));
        let variant = named
            .as_ref()
            .and_then(|resolution| resolution.bindings().first());
        let target = match variant.filter(|binding| binding.symbol.kind == Kind::Variant) {
            Some(variant) => Type::Instance(variant.clone()),
            None => self.evaluate(unit, to, environment).instance(),
        };
        let Type::Instance(target) = target else {
            return target;
        };
        // The value is needed only for its type arguments.
        let declared = target.symbol.owner().unwrap_or(target.symbol.clone());
        let value = if declared.type_parameters.is_empty() {
            UNKNOWN
        } else {
            value
        };
        match self.evaluate(unit, value, environment).arms().first() {
            Some(Type::Instance(instance)) => {
                // The prelude's `Option` and `Result` stand in for each other.
                let mut seen = Binding {
                    symbol: target.symbol,
                    environment: instance.environment.clone(),
                };
                let pair = declared
                    .type_parameters
                    .first()
                    .zip(instance.symbol.type_parameters.first());
                if let Some((&own, &other)) = pair
                    .filter(|_| declared != instance.symbol && instance.symbol.unit.is_prelude())
                {
                    let argument = self
                        .argument_for(&instance.symbol.unit.symbol(other), &instance.environment);
                    seen = seen.with(Frame::Bound(
                        declared.unit.symbol(own),
                        Argument::Known(argument.unwrap_or_default()),
                    ));
                }
                Type::Instance(seen)
            }
            _ if declared.unit.is_prelude() => Type::Unknown,
            _ => Type::Instance(target),
        }
    }
}
