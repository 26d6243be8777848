//! Members that are used under another name than their own: between Java's accessors and Kotlin's
//! properties, and Laravel's relations and scopes.

use crate::resolve::infer::{Resolution, Resolver, Type};
use crate::resolve::rules::Family;
use crate::resolve::symbols::{Namespace, Reference, Role};
use crate::resolve::unit::Unit;
use crate::text::{capitalised, uncapitalised};

pub fn by_accessor(
    resolver: &mut Resolver,
    from: &Unit,
    receiver: &Type,
    reference: &Reference,
) -> Resolution {
    let name = &*reference.name;
    let (other_name, namespace) = match (from.family, reference.namespace) {
        (Family::Kotlin, Namespace::Field) => {
            let verb = if reference.role == Role::Write {
                "set"
            } else {
                "get"
            };
            let is_predicate = name.starts_with("is") && verb == "get";
            (
                if is_predicate {
                    name.into()
                } else {
                    format!("{verb}{}", capitalised(name))
                },
                Namespace::Method,
            )
        }
        (Family::Java, Namespace::Method) => {
            let property = name.strip_prefix("get").or(name.strip_prefix("set"));
            (
                property.map_or(name.into(), uncapitalised),
                Namespace::Field,
            )
        }
        (Family::Php, Namespace::Field) => (name.into(), Namespace::Method),
        (Family::Php, Namespace::Method) => {
            (format!("scope{}", capitalised(name)), Namespace::Method)
        }
        _ => return Resolution::Unknown,
    };
    let found = resolver.member(receiver, &other_name, namespace);
    if from.family == Family::Php {
        resolver.is_guess |= found.is_found();
        return found;
    }
    let foreign = found
        .bindings()
        .iter()
        .filter(|member| member.symbol.unit.family != from.family);
    Resolution::of(foreign.cloned().collect())
}
