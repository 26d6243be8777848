//! What calls and operators yield, and what a call expects of its arguments.

use std::sync::Arc;

use super::assignments::is_assigned;
use super::{Argument, Binding, Environment, Frame, Resolution, Resolver, Type};
use crate::resolve::rules::Family;
use crate::resolve::symbols::{
    Expression, ExpressionId, Kind, Namespace, Operator, Reference, Role, UNKNOWN,
};
use crate::resolve::unit::Unit;

impl Resolver<'_> {
    pub(super) fn call(
        &mut self,
        callee: &Type,
        unit: &Arc<Unit>,
        call: ExpressionId,
        environment: &Environment,
    ) -> Type {
        let inferred =
            |function: &Binding| inference(function, unit, unit.arguments(call), None, environment);
        match callee {
            Type::Meta(ty) => match &**ty {
                Type::Instance(instance) if !instance.symbol.type_parameters.is_empty() => {
                    let constructor = self.callable(callee);
                    Type::Instance(constructor.map_or(instance.clone(), |function| {
                        instance.with(inferred(&function))
                    }))
                }
                Type::Outside(_) => Type::Unknown,
                _ => callee.instance(),
            },
            // Code from outside may hand back anything that it was ever given.
            Type::Outside(_) => Type::Unknown,
            Type::Union(arms) => Type::union(
                arms.iter()
                    .map(|arm| self.step(|this| this.call(arm, unit, call, environment))),
            ),
            _ => match self.callable(callee) {
                Some(function) => self.result(&function.with(inferred(&function))),
                None => self.operate(Operator::Result, callee),
            },
        }
    }

    pub(super) fn result(&mut self, function: &Binding) -> Type {
        let Binding {
            symbol,
            environment,
        } = function;
        let unit = &symbol.unit;
        match (symbol.kind, unit.owner(symbol.id)) {
            (Kind::Variant, Some(owner)) => Type::Instance(function.sibling(owner)),
            _ if symbol.ty != UNKNOWN => self.evaluate(unit, symbol.ty, environment).instance(),
            _ => self.guarded((unit.id, symbol.at, "result"), 0, |this| {
                this.evaluate(unit, symbol.value, environment)
            }),
        }
    }

    /// The result of a method, or the type behind an associated type.
    pub(super) fn yielded(&mut self, member: &Binding) -> Type {
        match self.type_of(member) {
            Type::Function(function) => self.result(&function),
            ty => ty.instance(),
        }
    }

    /// The function that runs when a value of this type is called.
    pub(super) fn callable(&mut self, ty: &Type) -> Option<Binding> {
        self.step(|this| match ty {
            Type::Function(function) => Some(function.clone()),
            Type::Union(arms) => arms.iter().find_map(|arm| this.callable(arm)),
            Type::Meta(class) => match &**class {
                Type::Instance(instance) if !instance.symbol.parameters.is_empty() => {
                    Some(instance.clone())
                }
                _ => this.constructors(class).into_iter().next(),
            },
            Type::Instance(instance) => {
                let all = [vec![ty.clone()], this.supertypes(instance)].concat();
                all.iter().find_map(|ty| match ty {
                    Type::Function(function) => Some(function.clone()),
                    Type::Instance(instance) => call_operator(instance),
                    _ => None,
                })
            }
            _ => None,
        })
    }

    /// A class's constructors. Where they are inherited, those of the nearest class that has any.
    pub fn constructors(&mut self, class: &Type) -> Vec<Binding> {
        let Type::Instance(instance) = class else {
            return Vec::new();
        };
        let own = |class: &Binding| {
            let unit = &class.symbol.unit;
            let id = class.symbol.id;
            unit.members(id)
                .filter(|&id| unit[id].kind == Kind::Constructor)
                .map(|id| class.sibling(id))
                .collect::<Vec<_>>()
        };
        match own(instance) {
            none if none.is_empty() && instance.symbol.unit.rules().assignment_declares => {
                let bases = self.supertypes(instance);
                let mut inherited = bases.iter().filter_map(Type::binding).map(own);
                inherited.find(|all| !all.is_empty()).unwrap_or_default()
            }
            all => all,
        }
    }

    /// The constructors that a call may run, given what its callee names.
    pub fn constructors_called(
        &mut self,
        callee: &Resolution,
        reference: &Reference,
    ) -> Vec<Binding> {
        let may_be_class =
            |found: &Binding| found.symbol.kind.is_type() || is_assigned(&found.symbol);
        if !callee.bindings().first().is_some_and(may_be_class) {
            return Vec::new();
        }
        let ty = self.type_of_any(callee.clone());
        let classes = ty.arms().iter().filter(|arm| arm.is_type());
        let all: Vec<_> = classes
            .flat_map(|class| self.constructors(&class.instance()))
            .collect();
        let call = Reference {
            role: Role::Call,
            ..reference.clone()
        };
        match self.focus.rules().overloads {
            true => self.overloaded(all, &self.focus.clone(), &call, &Environment::default()),
            false => all,
        }
    }

    /// The parameter that a keyword argument names, or the field of a class with no constructor.
    pub(super) fn keyword(&mut self, callee: &Type, name: &str) -> Resolution {
        let Some(function) = self.callable(callee) else {
            return self.member(callee, name, Namespace::Field);
        };
        let unit = &function.symbol.unit;
        let named = function
            .symbol
            .parameters
            .iter()
            .filter(|&&id| &*unit[id].name == name);
        Resolution::of(named.map(|&id| function.sibling(id)).collect())
    }

    pub(super) fn expected_argument(
        &mut self,
        unit: &Arc<Unit>,
        call: ExpressionId,
        position: usize,
        environment: &Environment,
    ) -> Type {
        let Expression::Call(callee, arguments) = &unit[call] else {
            return Type::Unknown;
        };
        let callee = self.evaluate(unit, *callee, environment);
        let Some(function) = self.callable(&callee) else {
            return Type::Unknown;
        };
        let frame = inference(&function, unit, arguments, Some(position), environment);
        let position = function.position_for(&unit[arguments[position]], position);
        self.parameter_type(&function.with(frame), position)
    }

    pub(super) fn parameter_type(&mut self, function: &Binding, position: usize) -> Type {
        let Some(parameter) = function.parameter(position) else {
            return Type::Unknown;
        };
        match self.type_of(&parameter) {
            all if parameter.symbol.is_variadic => self.operate(Operator::Item, &all),
            ty => ty,
        }
    }

    pub(super) fn operate(&mut self, operator: Operator, operand: &Type) -> Type {
        self.step(|this| {
            let family = this.focus.family;
            match operand {
                Type::Union(arms) => {
                    return Type::union(arms.iter().map(|arm| this.operate(operator, arm)));
                }
                Type::Tuple(all) if matches!(operator, Operator::Item | Operator::Index) => {
                    return Type::union(all.iter().cloned());
                }
                Type::Outside(outside) if outside.is_generic => return Type::Unknown,
                _ => {}
            }
            if operator == Operator::Result
                && let Some(function) = this.callable(operand)
            {
                return this.result(&function);
            }
            let methods = family
                .rules()
                .operators
                .get(&operator)
                .into_iter()
                .flatten();
            for name in [operator.field()]
                .into_iter()
                .chain(methods.map(String::as_str))
            {
                let is_plain_c = family == Family::C && !this.focus.is_cpp;
                let found = if is_plain_c {
                    Resolution::Unknown
                } else {
                    this.member(operand, name, Namespace::Any)
                };
                match found.bindings().first() {
                    Some(field) if name == operator.field() => return this.type_of(field),
                    Some(method)
                        if operator == Operator::Item && method.symbol.kind == Kind::Function =>
                    {
                        let iterator = this.yielded(method);
                        return this.guarded(
                            (method.symbol.unit.id, method.symbol.at, "item"),
                            0,
                            |this| this.operate(operator, &iterator),
                        );
                    }
                    Some(method) => return this.yielded(method),
                    None => {}
                }
            }
            // Pointers, C's arrays and the results of async functions stand for what they hold.
            match operator == Operator::Await || family == Family::C {
                true => operand.clone(),
                false => Type::Unknown,
            }
        })
    }
}

/// A type's own way to be called. In Java that is the one abstract method of an interface.
fn call_operator(instance: &Binding) -> Option<Binding> {
    let symbol = &instance.symbol;
    let unit = &symbol.unit;
    let is_functional = unit.rules().functional_interfaces && symbol.kind == Kind::Interface;
    let mut members = unit
        .members(symbol.id)
        .filter(|&id| unit[id].kind == Kind::Function);
    let found = members.find(|&id| {
        unit.rules()
            .call_members
            .iter()
            .any(|name| **name == *unit[id].name)
            || (is_functional && unit[id].is_prototype)
    });
    found.map(|id| instance.sibling(id))
}

/// Pairs each parameter's type with its argument, but for one that is being worked out.
fn inference(
    function: &Binding,
    unit: &Arc<Unit>,
    arguments: &[ExpressionId],
    without: Option<usize>,
    environment: &Environment,
) -> Frame {
    let pair = |(position, &argument): (usize, &ExpressionId)| {
        let parameter = function
            .parameter(function.position_for(&unit[argument], position))
            .filter(|_| Some(position) != without)?;
        Some((
            parameter.symbol.ty,
            Argument::lazy(unit, argument, environment, false),
        ))
    };
    Frame::Inferred(
        function.symbol.unit.clone(),
        arguments.iter().enumerate().filter_map(pair).collect(),
    )
}
