//! Names without a receiver: outwards through the scopes, then other files, then the prelude.

use std::cmp::Reverse;
use std::sync::Arc;

use super::assignments::{is_redirection, reaching};
use super::references::narrowing;
use super::{Binding, Environment, Resolution, Resolver};
use crate::resolve::imports;
use crate::resolve::rules::Family;
use crate::resolve::symbols::{
    DeclarationId, Expression, FILE_SCOPE, Kind, Name, Namespace, Reference, Role, ScopeId,
    ScopeKind, UNKNOWN,
};
use crate::resolve::unit::{Symbol, Unit};
use crate::sort::MergeSort;

impl Resolver<'_> {
    pub(super) fn lookup(
        &mut self,
        unit: &Arc<Unit>,
        reference: &Reference,
        environment: &Environment,
    ) -> Resolution {
        let name = &*reference.name;
        let namespace = reference.namespace;
        // A base or a glob from outside may have any name, which must not hide one that we do know.
        let mut fallback = Resolution::Unknown;
        if let Some(narrowed) = narrowing(unit, "this", reference)
            .filter(|_| namespace != Namespace::Type && reference.receiver.is_none())
        {
            let receiver = self.evaluate(unit, narrowed.ty, environment).instance();
            let member = self.member(&receiver, name, namespace);
            let found = self.applicable(member, unit, reference, environment);
            if found.is_found()
                && unit.outwards(reference.scope).all(|scope| {
                    unit[scope].kind == ScopeKind::Module || unit.named_in(scope, name).is_empty()
                })
            {
                return found;
            }
        }
        let is_local = |scope: ScopeId| {
            unit[scope].kind.is_local() && !visible(unit, scope, reference).is_empty()
        };
        let skips_members = unit.rules().locals_first
            && reference.role != Role::Call
            && unit.outwards(reference.scope).any(is_local);
        for id in unit.outwards(reference.scope) {
            let scope = &unit[id];
            let found = match (scope.kind, scope.owner) {
                (ScopeKind::Members, _) if skips_members => continue,
                (ScopeKind::Members, Some(owner)) if unit.rules().implicit_receiver => {
                    let this = self.this(unit, owner, environment);
                    self.member(&this, name, namespace)
                }
                // Python's class body sees its own names, and its methods don't.
                (ScopeKind::Members, _)
                    if unit.family != Family::Python || id != reference.scope =>
                {
                    continue;
                }
                (ScopeKind::Module, _) if unit.family == Family::C => {
                    let package = imports::namespace_of(unit, id);
                    imports::package_member(self, unit, &package, name, namespace)
                }
                (ScopeKind::Module, _) if is_shared(unit, id, reference) => {
                    let path = scope.path.as_deref().unwrap_or_default();
                    imports::in_namespace(self, unit, path, name, namespace)
                }
                _ => {
                    let environment = if id == FILE_SCOPE {
                        &Environment::default()
                    } else {
                        environment
                    };
                    let ids = visible(unit, id, reference);
                    let found = self.bind(unit, &ids, namespace, environment);
                    let at = reference
                        .at
                        .filter(|_| !unit.is_deferred(reference.scope, id));
                    self.after_stars(unit, id, name, &ids, found, at.unwrap_or(usize::MAX))
                }
            };
            let mut found = self.applicable(found, unit, reference, environment);
            if !found.is_found() && scope.receiver != UNKNOWN && !skips_members {
                let receiver = self.receiver_of(unit, id);
                let member = self.member(&receiver, name, namespace);
                found = self.applicable(member, unit, reference, environment);
            }
            let is_import = !unit.named_in(id, name).is_empty() && scope.kind != ScopeKind::Members;
            if found.is_found()
                || (is_import
                    && matches!(found, Resolution::Outside(_))
                    && unit.family != Family::C)
            {
                return found;
            }
            // Java's own package comes before its imports on demand.
            if id == FILE_SCOPE && unit.family == Family::Java {
                let found = self.global(unit, name, namespace);
                if found.is_found() {
                    return found;
                }
            }
            fallback = fallback.or_else(|| found).or_else(|| {
                let found = self.globbed(unit, id, name, namespace);
                self.applicable(found, unit, reference, environment)
            });
            if fallback.is_found() {
                return fallback;
            }
            if scope.kind == ScopeKind::Module
                && unit.family == Family::Rust
                && namespace != Namespace::Macro
            {
                break;
            }
        }
        // An import that leads nowhere, or text that did not parse, may still be what it means.
        let is_declared = unit
            .named_in(FILE_SCOPE, name)
            .iter()
            .any(|&id| unit[id].kind == Kind::Import && unit.family != Family::Rust);
        if is_declared {
            return fallback;
        }
        let found = self.global(unit, name, namespace);
        let found = self.applicable(found, unit, reference, environment);
        let found = if found.is_found() {
            found
        } else {
            let standard = self.in_prelude(unit.family, name, namespace);
            self.applicable(standard, unit, reference, environment)
                .or_else(|| found)
        };
        match found {
            // A header that looks like C may be C++, which names a struct without its keyword.
            _ if !found.is_found()
                && namespace == Namespace::Ordinary
                && reference.role == Role::Type =>
            {
                let tag = Reference {
                    namespace: Namespace::Tag,
                    ..reference.clone()
                };
                found
                    .or_else(|| fallback)
                    .or_else(|| self.lookup(unit, &tag, environment))
            }
            Resolution::Outside(_) if is_unparsed(unit, name) => Resolution::Unknown,
            _ if found.is_found() => found,
            _ => fallback.or_else(|| found),
        }
    }

    fn global(&mut self, unit: &Arc<Unit>, name: &str, namespace: Namespace) -> Resolution {
        if unit.is_prelude() {
            return Resolution::Unknown;
        }
        let key = (unit.id, Name::from(name), namespace);
        self.remembered(key, |this| imports::global(this, unit, name, namespace))
    }

    pub(super) fn in_prelude(
        &mut self,
        family: Family,
        name: &str,
        namespace: Namespace,
    ) -> Resolution {
        let prelude = Unit::prelude(family);
        self.bind(
            &prelude,
            prelude.named_in(FILE_SCOPE, name),
            namespace,
            &Environment::default(),
        )
    }

    /// What these declarations of one name stand for. Imports are followed.
    pub fn bind(
        &mut self,
        unit: &Arc<Unit>,
        ids: &[DeclarationId],
        namespace: Namespace,
        environment: &Environment,
    ) -> Resolution {
        let mut own = Vec::new();
        let mut followed = Vec::new();
        for symbol in ids.iter().map(|&id| unit.symbol(id)) {
            if symbol.kind == Kind::Import {
                followed.push(self.follow(&symbol));
            } else if namespace.accepts(&symbol) {
                own.push(Binding {
                    symbol,
                    environment: environment.clone(),
                });
            }
        }
        if unit.family == Family::Python && !followed.is_empty() {
            // After `except ImportError`, `name = None` is all that the roots have of an outside module.
            if !own.is_empty() && !followed.iter().any(Resolution::is_found) {
                self.is_guess = true;
                return Resolution::Found(own);
            }
            // But it is no rival to one of their own.
            own.retain(|binding| {
                binding.symbol.kind != Kind::Variable || binding.symbol.value != UNKNOWN
            });
            followed.extend((!own.is_empty()).then_some(Resolution::Found(own)));
            return self.one_of(followed);
        }
        // A module that is imported whole is a value, except in Rust.
        let is_module =
            |symbol: &Symbol| symbol.kind == Kind::Module && unit.family != Family::Rust;
        let mut other = Resolution::Unknown;
        for resolution in followed {
            match resolution {
                Resolution::Found(mut all) => {
                    all.retain(|binding| {
                        namespace.accepts(&binding.symbol) || is_module(&binding.symbol)
                    });
                    own.extend(all);
                }
                _ => other = other.or_else(|| resolution),
            }
        }
        own.merge_sort_by_key(|binding| binding.symbol.is_inactive());
        Resolution::of(own).or_else(|| other)
    }

    /// What an import leads to.
    pub fn follow(&mut self, import: &Symbol) -> Resolution {
        let unit = &import.unit;
        self.guarded((unit.id, import.at, &import.name), 0, |this| {
            match &unit[import.value] {
                Expression::Reference(reference) => {
                    this.resolve(unit, reference, &Environment::default())
                }
                Expression::Import(path, scope) => imports::module(this, unit, path, *scope),
                Expression::Declared(id) => Resolution::of_symbols([unit.symbol(*id)]),
                _ => Resolution::Unknown,
            }
        })
    }
}

/// Whether a name is to be sought in every file that adds to a namespace, and not in this one alone.
fn is_shared(unit: &Unit, scope: ScopeId, reference: &Reference) -> bool {
    let is_own = |&id: &DeclarationId| {
        unit[id].kind == Kind::Import
            || (unit[id].kind == Kind::Variable
                && unit.rules().flow_sensitive
                && reference.namespace.accepts(&unit[id]))
    };
    unit[scope].path.is_some()
        && !unit.is_prelude()
        && !unit.named_in(scope, &reference.name).iter().any(is_own)
}

/// The declarations of a scope that a reference can mean, the likeliest first.
fn visible(unit: &Unit, scope: ScopeId, reference: &Reference) -> Vec<DeclarationId> {
    let at = reference.at.unwrap_or(usize::MAX);
    let all = unit.named_in(scope, &reference.name);
    if unit.rules().flow_sensitive && unit[scope].kind != ScopeKind::Members {
        let mut ids = match all.first() {
            Some(&first) if is_redirection(unit, first) => vec![first],
            _ => reaching(unit, all, at, unit.is_deferred(reference.scope, scope)),
        };
        ids.merge_sort_by_key(|&id| unit[id].is_prototype);
        return ids;
    }
    let mut ids = all.to_vec();
    ids.retain(|&id| reference.namespace.accepts(&unit[id]));
    let is_before = |&id: &DeclarationId| unit[id].visible_from <= at;
    if unit.rules().assignment_declares {
        // In a class body, a name that is not yet assigned is the global one.
        if unit[scope].kind == ScopeKind::Members
            && !ids.iter().any(|id| is_before(id) || unit[*id].at == at)
        {
            return Vec::new();
        }
        ids.merge_sort_by_key(|id| {
            (
                unit[*id].is_prototype,
                Reverse(is_before(id).then_some(unit[*id].visible_from)),
            )
        });
    } else if ids.iter().any(|&id| unit.is_local(id)) {
        // The latest shadows the others. The alternatives of a pattern are all as late.
        ids.retain(is_before);
        let latest = ids.iter().map(|&id| unit[id].visible_from).max();
        ids.retain(|&id| Some(unit[id].visible_from) == latest);
    }
    ids
}

/// Whether the lexer sees a definition of the name where the parser saw nothing.
fn is_unparsed(unit: &Unit, name: &str) -> bool {
    let definitions = unit.document.markup().definitions.iter();
    let mut named = definitions
        .filter(|definition| &unit.document.text[definition.name.clone()] == name.as_bytes());
    named.any(|definition| unit.declared_at(name, definition.name.start).is_none())
}
