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
            (accessor_of(name, reference.role), Namespace::Method)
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

/// The Java method behind this use of a Kotlin property.
fn accessor_of(property: &str, role: Role) -> String {
    let after_is = property
        .strip_prefix("is")
        .filter(|rest| !rest.starts_with(char::is_lowercase));
    match (role, after_is) {
        (Role::Write, _) => format!("set{}", capitalised(after_is.unwrap_or(property))),
        (_, Some(_)) => property.into(),
        (_, None) => format!("get{}", capitalised(property)),
    }
}

#[cfg(test)]
mod tests {
    use super::{Role, accessor_of};

    #[test]
    fn only_the_whole_word_is_makes_a_predicate() {
        assert_eq!(accessor_of("isOpen", Role::Read), "isOpen");
        assert_eq!(accessor_of("isOpen", Role::Write), "setOpen");
        assert_eq!(accessor_of("issuer", Role::Read), "getIssuer");
        assert_eq!(accessor_of("issuer", Role::Write), "setIssuer");
    }
}
