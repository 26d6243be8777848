//! The type of an expression, and of a declaration.

use std::sync::Arc;

use super::{Argument, Binding, Environment, Frame, Resolution, Resolver, Type};
use crate::resolve::imports;
use crate::resolve::rules::Family;
use crate::resolve::symbols::*;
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
            Expression::Super(owner) => {
                let mut bases = self.bases(&here(*owner));
                // Python's goes on to the next base, and the others' have just the one.
                bases.truncate(if unit.family == Family::Python {
                    usize::MAX
                } else {
                    1
                });
                Type::union(bases)
            }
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
            Expression::Tuple(all) => Type::Tuple(all.iter().map(|it| of(self, it)).collect()),
            Expression::Element(tuple, position) => {
                let tuple = of(self, tuple);
                Type::union(tuple.arms().iter().map(|arm| self.element(arm, *position)))
            }
            Expression::Union(all) => Type::union(all.iter().map(|it| of(self, it))),
            Expression::Argument(call, position) => {
                self.expected_argument(unit, *call, *position, environment)
            }
            Expression::Parameter(function, position) => {
                let function = of(self, function);
                let function = self.callable(&function);
                function.map_or(Type::Unknown, |it| self.parameter_type(&it, *position))
            }
            Expression::Downcast { value, to } => self.downcast(unit, *value, *to, environment),
            Expression::Matched {
                subject,
                pattern,
                result,
            } => {
                let subject = Argument::lazy(unit, *subject, environment, true);
                self.evaluate(
                    unit,
                    *result,
                    &environment.with(Frame::Inferred(unit.clone(), vec![(*pattern, subject)])),
                )
            }
        }
    }

    /// The type of what a reference names, under any type arguments.
    fn referenced(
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
            .find(|it| it.field() == &*reference.name)
        {
            let operand = receiver(self);
            return self.operate(operator, &operand);
        }
        if let Some(narrowing) = narrowing(unit, reference) {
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
                self.type_of_any(Resolution::Found(all))
            }
            Resolution::Package(package) => Type::Package(package),
            resolution => match (
                reference.receiver.map(|_| receiver(self)),
                reference.name.parse(),
            ) {
                (Some(tuple @ Type::Tuple(_)), Ok(position)) => self.element(&tuple, position),
                (Some(Type::Instance(it)), _) if it.symbol.kind == Kind::Module => {
                    self.type_of_any(resolution)
                }
                (Some(object @ Type::Instance(_)), _) if unit.family == Family::Script => {
                    self.operate(Operator::Index, &object)
                }
                // What a prelude leaves out may still yield one of the project's types.
                (Some(Type::Instance(it)), _)
                    if !it.symbol.type_parameters.is_empty() || !is_closed(unit.family) =>
                {
                    Type::Unknown
                }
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
            Resolution::Found(all) => {
                // Those of one scope are one thing, declared more than once.
                let mut types: Vec<(&Binding, Type)> = Vec::new();
                for binding in &all {
                    let place = |it: &Binding| (it.symbol.unit.id, it.symbol.scope);
                    let merges =
                        binding.symbol.kind == Kind::Interface || binding.symbol.owner().is_some();
                    let is_repeat = |known: &Binding| {
                        !merges
                            || (place(known) == place(binding)
                                && binding.symbol.kind != Kind::Interface)
                    };
                    if !types.iter().any(|(known, _)| is_repeat(known)) {
                        types.extend(
                            Some((binding, self.type_of(binding))).filter(|it| !it.1.is_unknown()),
                        );
                    }
                }
                Type::union(types.into_iter().map(|(_, ty)| ty))
            }
            Resolution::Package(package) => Type::Package(package),
            Resolution::Outside(it)
                if it.is_value && (it.is_generic || !is_closed(self.focus.family)) =>
            {
                Type::Unknown
            }
            Resolution::Outside(outside) => Type::Outside(outside),
            Resolution::Unknown => Type::Unknown,
        }
    }

    pub fn type_of(&mut self, binding: &Binding) -> Type {
        let Binding {
            symbol,
            environment,
        } = binding;
        let (unit, key) = (&symbol.unit, (symbol.unit.id, symbol.at, &*symbol.name));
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
            Kind::Variant if symbol.parameters.is_empty() => unit
                .owner(symbol.id)
                .map_or(Type::Unknown, |it| Type::Instance(binding.sibling(it))),
            Kind::Function | Kind::Constructor | Kind::Variant => Type::Function(binding.clone()),
            _ => match self.evaluate(unit, symbol.ty, environment).instance() {
                Type::Unknown => self.guarded(key, 0, |this| {
                    this.evaluate(unit, symbol.value, environment)
                }),
                declared => declared,
            },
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
            match self
                .guarded(key, 0, |this| {
                    this.evaluate(unit, own.symbol.ty, environment)
                })
                .instance()
            {
                Type::Instance(it) if it.symbol.kind.is_type() && !it.symbol.unit.is_prelude() => {
                    return Type::Instance(it);
                }
                namespace @ Type::Package(_) => return namespace,
                _ => {}
            }
        }
        Type::Instance(own)
    }

    pub fn builtin(&mut self, family: Family, name: &str) -> Type {
        let found = self.in_prelude(family, name, Namespace::Any);
        let found = found.or_else(|| self.in_prelude(family, &format!("_{name}"), Namespace::Any));
        self.type_of_any(found)
    }

    fn element(&mut self, tuple: &Type, position: usize) -> Type {
        match tuple {
            Type::Tuple(all) => all.get(position).cloned().unwrap_or_default(),
            Type::Outside(_) if is_closed(self.focus.family) => tuple.clone(),
            // As in `value, ok := table[key]`.
            _ if self.focus.family == Family::Go => Some(tuple.clone())
                .filter(|_| position == 0)
                .unwrap_or_default(),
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
            .map(|it| self.resolve(unit, it, environment));
        let variant = named.as_ref().and_then(|it| it.bindings().first());
        let target = match variant.filter(|it| it.symbol.kind == Kind::Variant) {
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
            Some(Type::Instance(it)) => {
                // The prelude's `Option` and `Result` stand in for each other.
                let mut seen = Binding {
                    symbol: target.symbol,
                    environment: it.environment.clone(),
                };
                let pair = declared
                    .type_parameters
                    .first()
                    .zip(it.symbol.type_parameters.first());
                if let Some((&own, &other)) =
                    pair.filter(|_| declared != it.symbol && it.symbol.unit.is_prelude())
                {
                    let argument =
                        self.argument_for(&it.symbol.unit.symbol(other), &it.environment);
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

/// Whether code from outside, type arguments aside, can only yield types from outside.
pub(super) fn is_closed(family: Family) -> bool {
    matches!(family, Family::Go | Family::C | Family::Java)
}

/// What the innermost condition around a variable's use has proved of it.
fn narrowing<'u>(unit: &'u Unit, reference: &Reference) -> Option<&'u Declaration> {
    let at = reference
        .at
        .filter(|_| reference.receiver.is_none() && unit.rules().assignment_declares)?;
    let named = unit.named(&reference.name).iter().map(|&id| &unit[id]);
    let around = named.filter(|it| it.kind == Kind::Narrowing && it.extent.contains(&at));
    around.min_by_key(|it| it.extent.len())
}
