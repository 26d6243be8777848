//! Functions' parameters: how many there are, and whether two functions have the same.

use super::Binding;
use crate::resolve::rules::Family;
use crate::resolve::symbols::{DeclarationId, Expression, ExpressionId, Kind};
use crate::resolve::unit::{Symbol, Unit};

impl Binding {
    /// The parameter that takes the argument at this position.
    pub(super) fn parameter(&self, position: usize) -> Option<Binding> {
        let all = &self.symbol.parameters;
        let unit = &self.symbol.unit;
        let rest = || all.iter().find(|&&id| unit[id].is_variadic);
        all.get(position).or_else(rest).map(|&id| self.sibling(id))
    }

    /// The position of the parameter that takes an argument, which may name it.
    pub(super) fn position_for(&self, argument: &Expression, position: usize) -> usize {
        let all = &self.symbol.parameters;
        let unit = &self.symbol.unit;
        match argument {
            Expression::Named(name, _) if name.is_empty() => all.len().saturating_sub(1),
            Expression::Named(name, _) => all
                .iter()
                .position(|&id| unit[id].name == *name)
                .unwrap_or(usize::MAX),
            _ => position,
        }
    }

    /// Whether each argument has a parameter, and each parameter that needs one has an argument.
    pub(super) fn accepts(&self, caller: &Unit, arguments: &[ExpressionId]) -> bool {
        let is_named = |&argument: &ExpressionId| matches!(caller[argument], Expression::Named(..));
        if !arguments.iter().any(is_named) {
            return self.takes(arguments.len());
        }
        let positions: Vec<_> = (arguments.iter().enumerate())
            .map(|(position, &argument)| self.position_for(&caller[argument], position))
            .collect();
        let is_served = |(position, &id): (usize, &DeclarationId)| {
            let parameter = &self.symbol.unit[id];
            parameter.is_optional || parameter.is_variadic || positions.contains(&position)
        };
        self.takes(arguments.len())
            && !positions.contains(&usize::MAX)
            && self.symbol.parameters.iter().enumerate().all(is_served)
    }

    pub fn takes(&self, count: usize) -> bool {
        let all = &self.symbol.parameters;
        let unit = &self.symbol.unit;
        let required = all
            .iter()
            .filter(|&&id| !unit[id].is_optional && !unit[id].is_variadic);
        // A C++ definition does not repeat the defaults of its declaration.
        let is_definition = unit.is_cpp
            && self
                .symbol
                .owner()
                .is_some_and(|owner| owner.kind == Kind::Impl);
        (required.count() <= count || is_definition)
            && (count == 0 || self.parameter(count - 1).is_some())
    }

    /// Whether two functions' parameters are of the same types, going by the names of those.
    pub fn has_parameters_of(&self, other: &Binding) -> bool {
        let one = &self.symbol;
        let other = &other.symbol;
        let mut parameters = one.parameters.iter().zip(&other.parameters);
        let own_types = one.signature();
        let other_types = other.signature();
        one.parameters.len() == other.parameters.len()
            && own_types.len() == other_types.len()
            && parameters
                .all(|(&own, &theirs)| one.unit[own].indirection == other.unit[theirs].indirection)
            && (own_types.iter().zip(other_types))
                .all(|(&own, theirs)| is_written_alike((one, own), (other, theirs)))
    }

    /// Whether a call has to choose between two functions of one name.
    pub(super) fn is_rival_of(&self, other: &Binding) -> bool {
        let one = &self.symbol;
        let another = &other.symbol;
        // Two bodies side by side differ in something that types leave out, such as `const`.
        let has_body = |symbol: &Symbol| !symbol.is_prototype && !symbol.is_inactive();
        let are_two = one.unit.rules().overloads
            && one != another
            && (one.unit.id, one.scope) == (another.unit.id, another.scope)
            && has_body(one)
            && has_body(another);
        are_two || !self.has_parameters_of(other)
    }
}

impl Symbol {
    /// The types of a function's parameters, and in Go of its results too.
    pub(super) fn signature(&self) -> Vec<ExpressionId> {
        let results = match &self.unit[self.ty] {
            _ if self.unit.family != Family::Go => &[][..],
            Expression::Tuple(all) => all,
            _ => std::slice::from_ref(&self.ty),
        };
        let parameters = self.parameters.iter().map(|&id| self.unit[id].ty);
        parameters.chain(results.iter().copied()).collect()
    }
}

/// Each type comes with the function that it is written in.
fn is_written_alike(
    (one, own_type): (&Symbol, ExpressionId),
    (other, other_type): (&Symbol, ExpressionId),
) -> bool {
    let own_name = one.unit.head(own_type);
    let other_name = other.unit.head(other_type);
    if own_name == other_name {
        // Java forgets all type arguments but an array's.
        let keeps_arguments = one.unit.is_cpp
            || one.unit.rules().generic_overloads
            || (one.unit.family == Family::Java && own_name == "Array");
        let mut arguments = one
            .unit
            .arguments(own_type)
            .iter()
            .zip(other.unit.arguments(other_type));
        return !keeps_arguments
            || arguments.all(|(&own, &theirs)| is_written_alike((one, own), (other, theirs)));
    }
    let is_parameter = |unit: &Unit, name| {
        unit.named(name)
            .iter()
            .any(|&id| unit[id].kind == Kind::TypeParameter)
    };
    let is_synonym = |alias, name| {
        matches!(
            (alias, name),
            ("", "any") | ("byte", "uint8") | ("rune", "int32")
        )
    };
    is_synonym(own_name, other_name)
        || is_synonym(other_name, own_name)
        || (one.owner() != other.owner()
            && (is_parameter(&one.unit, own_name) || is_parameter(&other.unit, other_name)))
}
