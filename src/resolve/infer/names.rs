//! What a reference means. One with no receiver goes to `scopes`, and any other to `members`.

use std::sync::Arc;

use super::{Environment, Outside, Package, Resolution, Resolver, Type};
use crate::resolve::rules::Family;
use crate::resolve::symbols::{Namespace, Reference, Role};
use crate::resolve::unit::Unit;

impl Resolver<'_> {
    pub fn resolve(
        &mut self,
        unit: &Arc<Unit>,
        reference: &Reference,
        environment: &Environment,
    ) -> Resolution {
        let resolution = self.step(|this| match reference.receiver {
            None => {
                let found = this.lookup(unit, reference, environment);
                this.unless_lent(found, unit, reference)
            }
            Some(receiver) => {
                let receiver = this.evaluate(unit, receiver, environment);
                match reference.namespace {
                    Namespace::Parameter => this.keyword(&receiver, &reference.name),
                    Namespace::Constructor => class_of(&receiver),
                    Namespace::Key => this.key(unit, reference, &receiver, environment),
                    Namespace::Ordinary | Namespace::Type if unit.is_cpp => {
                        this.qualified_member(unit, reference, &receiver)
                    }
                    _ => this.member_or_extension(unit, reference, &receiver, environment),
                }
            }
        });
        match resolution {
            Resolution::Found(all)
                if unit.rules().overloads && (unit.family != Family::C || unit.is_cpp) =>
            {
                Resolution::of(self.overloaded(all, unit, reference, environment))
            }
            // An import or a type is never a value's member, however long its path.
            Resolution::Outside(outside) if matches!(reference.role, Role::Import | Role::Type) => {
                Resolution::Outside(Outside {
                    depth: outside.depth.min(1),
                    ..outside
                })
            }
            _ => resolution,
        }
    }

    /// A macro may open a C++ namespace, so that what is in it seems to be in none.
    fn qualified_member(
        &mut self,
        unit: &Arc<Unit>,
        reference: &Reference,
        receiver: &Type,
    ) -> Resolution {
        let found = self.member(receiver, &reference.name, reference.namespace);
        let qualifier = unit.reference(reference.receiver.unwrap_or_default());
        let may_be_namespace = matches!(receiver, Type::Unknown | Type::Package(_))
            && qualifier.is_some_and(|name| {
                name.namespace == Namespace::Type
                    && name.receiver.is_none()
                    && name.type_arguments == 0
            });
        if !may_be_namespace || !matches!(found, Resolution::Unknown) {
            return found;
        }
        let found = self.member(
            &Type::Package(Package::Named(String::new())),
            &reference.name,
            reference.namespace,
        );
        self.is_guess |= found.is_found();
        found
    }

    fn key(
        &mut self,
        unit: &Arc<Unit>,
        key: &Reference,
        literal: &Type,
        environment: &Environment,
    ) -> Resolution {
        // Only a field that starts with a capital can be named from another package.
        let may_be_field = key.name.starts_with(char::is_uppercase);
        match (self.member(literal, &key.name, Namespace::Field), literal) {
            (found @ Resolution::Found(_), _) | (found, Type::Unknown) => found,
            (outside, Type::Outside(_)) if may_be_field => outside,
            _ => self.lookup(unit, key, environment),
        }
    }
}

/// The class of a value, or a class itself.
fn class_of(ty: &Type) -> Resolution {
    match ty.instance() {
        Type::Instance(class) => Resolution::Found(vec![class]),
        Type::Outside(outside) => Resolution::outside(&outside.module, &outside.name),
        _ => Resolution::Unknown,
    }
}
