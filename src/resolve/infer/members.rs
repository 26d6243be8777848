//! Names after a receiver: its own members, those added from outside it, and inherited ones.

use super::assignments::reaching;
use super::{Argument, Binding, Environment, Frame, Outside, Resolution, Resolver, Type};
use crate::resolve::imports;
use crate::resolve::rules::Family;
use crate::resolve::symbols::{
    Declaration, EXPORTS, FILE, Kind, Namespace, ScopeId, ScopeKind, UNKNOWN, WHOLE_EXPORT,
};
use crate::resolve::unit::Symbol;
use crate::sort::MergeSort;

impl Resolver<'_> {
    pub fn member(&mut self, receiver: &Type, name: &str, namespace: Namespace) -> Resolution {
        self.step(|this| match receiver {
            Type::Meta(ty) => this.member(ty, name, namespace),
            Type::Package(package) => {
                imports::package_member(this, &this.focus.clone(), package, name, namespace)
            }
            Type::Outside(outside) => this.outside_member(outside, name, namespace),
            Type::Instance(instance) if is_module(instance) => {
                this.module_member(instance, name, namespace)
            }
            Type::Instance(instance) => this.instance_member(instance, name, namespace),
            Type::Union(arms) => this.union_member(arms, name, namespace),
            Type::Unknown | Type::Function(_) | Type::Tuple(_) => Resolution::Unknown,
        })
    }

    fn union_member(&mut self, arms: &[Type], name: &str, namespace: Namespace) -> Resolution {
        let mut found = Vec::<Binding>::new();
        let mut other = Resolution::Unknown;
        let mut is_open = false;
        for arm in arms {
            match self.member(arm, name, namespace) {
                Resolution::Found(mut all) => {
                    all.retain(|new| found.iter().all(|known| known.symbol != new.symbol));
                    found.extend(all);
                }
                Resolution::Unknown => is_open = true,
                resolution => other = other.or_else(|| resolution),
            }
        }
        found.merge_sort_by_key(|member| member.symbol.unit.is_prelude());
        Resolution::of(found).or_else(|| if is_open { Resolution::Unknown } else { other })
    }

    pub fn outside_member(
        &mut self,
        outside: &Outside,
        name: &str,
        namespace: Namespace,
    ) -> Resolution {
        let family = self.focus.family;
        let rules = family.rules();
        if outside.module.is_empty()
            && rules
                .global_objects
                .iter()
                .any(|object| **object == *outside.name)
        {
            return Resolution::Unknown;
        }
        let top = outside.module.split(['.', '/']).next();
        if !outside.is_value
            && rules
                .standard_modules
                .iter()
                .any(|module| Some(&**module) == top)
        {
            let known = self.in_prelude(family, name, namespace);
            if known.is_found() {
                return known;
            }
        }
        let added = match family {
            Family::Rust => {
                Resolution::of(self.added_to(&Type::Outside(outside.clone()), name, namespace))
            }
            _ => Resolution::Unknown,
        };
        // A wrapper or a mapped type has the members of its argument.
        let is_wrapper = outside.is_generic && !rules.nominal_generics;
        added.or_else(|| match is_wrapper {
            true => Resolution::Unknown,
            false => Resolution::Outside(Outside {
                name: name.into(),
                depth: match name {
                    "default" | WHOLE_EXPORT => outside.depth,
                    // What has no module is a built-in name, and so one step in already.
                    _ => outside
                        .depth
                        .max(outside.module.is_empty().into())
                        .saturating_add(1),
                },
                ..outside.clone()
            }),
        })
    }

    fn module_member(&mut self, module: &Binding, name: &str, namespace: Namespace) -> Resolution {
        let unit = &module.symbol.unit;
        let nothing = Environment::default();
        let scopes = [
            Some(EXPORTS).filter(|_| module.symbol.id == FILE),
            module.symbol.members,
        ];
        let mut best = Resolution::Unknown;
        for scope in scopes.into_iter().flatten() {
            let all = unit.named_in(scope, name);
            let mut ids = match unit.family {
                Family::Python => reaching(unit, all, usize::MAX, false),
                _ => all.to_vec(),
            };
            ids.retain(|&id| !unit[id].is_unexported);
            ids.merge_sort_by_key(|&id| unit[id].is_prototype);
            best = best.or_else(|| {
                let found = self.bind(unit, &ids, namespace, &nothing);
                self.after_stars(unit, scope, name, &ids, found, usize::MAX)
            });
        }
        let is_declared = |&scope: &ScopeId| !unit.named_in(scope, name).is_empty();
        if best.is_found()
            || (matches!(best, Resolution::Outside(_)) && scopes.iter().flatten().any(is_declared))
        {
            return best;
        }
        best = best.or_else(|| imports::submodule(self, &module.symbol, name));
        for scope in scopes.into_iter().flatten() {
            best = best.or_else(|| self.globbed(unit, scope, name, namespace));
        }
        best
    }

    fn instance_member(
        &mut self,
        instance: &Binding,
        name: &str,
        namespace: Namespace,
    ) -> Resolution {
        let receiver = Type::Instance(instance.clone());
        let unit = &instance.symbol.unit;
        let mut found = self.own_members(instance, &receiver, name, namespace);
        let is_settled = |found: &[Binding]| {
            found.first().is_some_and(|first| {
                !unit.rules().inherited_overloads || first.symbol.kind != Kind::Function
            })
        };
        if is_settled(&found) {
            return Resolution::Found(found);
        }
        // The prelude has only those members of the standard types that carry other types.
        let left_out = || {
            Resolution::Outside(Outside {
                name: name.into(),
                depth: 2,
                is_value: unit.rules().dynamic_members,
                ..Outside::default()
            })
        };
        let mut outside = unit.is_prelude().then(left_out);
        // A parameter of the prelude that has no argument may be any type.
        let is_free = |binding: &Binding| {
            binding.symbol.unit.is_prelude() && binding.symbol.kind == Kind::TypeParameter
        };
        let mut is_open = is_free(instance);
        for base in self.supertypes(instance) {
            match &base {
                Type::Instance(instance) if !is_module(instance) => {
                    let mut more = self.own_members(instance, &receiver, name, namespace);
                    more.retain(|new| {
                        found.iter().all(|known| {
                            new.symbol.kind == Kind::Function && !known.has_parameters_of(new)
                        })
                    });
                    found.extend(more);
                    is_open |= is_free(instance);
                    if instance.symbol.unit.is_prelude()
                        && unit.rules().root_type.as_deref() != Some(&instance.symbol.name)
                    {
                        outside.get_or_insert_with(left_out);
                    }
                }
                _ => match self.member(&base, name, namespace) {
                    Resolution::Found(all) => found.extend(all),
                    Resolution::Unknown => is_open = true,
                    other => drop(outside.get_or_insert(other)),
                },
            }
            if is_settled(&found) {
                break;
            }
        }
        Resolution::of(found)
            .or_else(|| self.dereferenced(instance, name, namespace))
            .or_else(|| outside.filter(|_| !is_open).unwrap_or_default())
    }

    /// The members that a type declares itself, or is given by an `impl`.
    pub(super) fn own_members(
        &mut self,
        owner: &Binding,
        receiver: &Type,
        name: &str,
        namespace: Namespace,
    ) -> Vec<Binding> {
        let unit = &owner.symbol.unit;
        let ids = owner
            .symbol
            .members
            .map_or(&[][..], |scope| unit.named_in(scope, name));
        let mut found = Vec::new();
        if !ids.is_empty() {
            let frame = Frame::Bound(owner.symbol.clone(), Argument::Known(receiver.clone()));
            let resolution = self.bind(unit, ids, namespace, &owner.environment.with(frame));
            found = resolution.bindings().to_vec();
            // An annotation says more than an assignment, and a body more than an overload.
            let is_bare = |declaration: &Declaration| {
                declaration.kind == Kind::Field && declaration.ty == UNKNOWN
            };
            found.merge_sort_by_key(|member| {
                (
                    member.symbol.is_inactive(),
                    member.symbol.is_prototype,
                    is_bare(&member.symbol),
                )
            });
        }
        let may_have_more = found.first().is_none_or(|first| {
            first.symbol.open_path().is_some()
                || (unit.rules().overloads && first.symbol.kind.is_callable())
        });
        if let Some(path) = owner.symbol.open_path().filter(|_| may_have_more) {
            let frame = |part: Symbol| Frame::Bound(part, Argument::Known(receiver.clone()));
            let all = imports::in_parts(self, unit, path, name, namespace);
            let in_part = |member: &Binding| Binding {
                symbol: member.symbol.clone(),
                environment: member
                    .symbol
                    .owner()
                    .map_or(owner.environment.clone(), |part| {
                        owner.environment.with(frame(part))
                    }),
            };
            found = all.bindings().iter().map(in_part).collect();
        }
        if found.is_empty()
            || (unit.is_cpp && found.iter().any(|member| member.symbol.is_prototype))
        {
            let added = self.added_to(&Type::Instance(owner.clone()), name, namespace);
            found.splice(..0, added);
        }
        found
    }

    /// The member of what a smart pointer points to.
    fn dereferenced(&mut self, pointer: &Binding, name: &str, namespace: Namespace) -> Resolution {
        let symbol = &pointer.symbol;
        let deref = symbol.unit.rules().deref_member.as_deref();
        let Some(deref) = deref.filter(|deref| *deref != name && namespace != Namespace::Type)
        else {
            return Resolution::Unknown;
        };
        self.guarded((symbol.unit.id, symbol.at, deref), 1, |this| {
            let target = this.own_members(
                pointer,
                &Type::Instance(pointer.clone()),
                deref,
                Namespace::Any,
            );
            let target = target.first().map(|member| this.yielded(member));
            this.member(&target.unwrap_or_default(), name, namespace)
        })
    }
}

fn is_module(binding: &Binding) -> bool {
    let members = binding.symbol.members;
    members.is_some_and(|scope| binding.symbol.unit[scope].kind == ScopeKind::Module)
}
