//! Names that come in with all the members of a module: `use a::*`, `export *`, `from a import *`.

use std::sync::Arc;

use super::{Environment, Resolution, Resolver, Type};
use crate::resolve::rules::Family;
use crate::resolve::symbols::{DeclarationId, FILE, Namespace, STAR, ScopeId};
use crate::resolve::unit::{Unit, UnitId};

impl Resolver<'_> {
    /// What the globs of a scope bring in under this name.
    pub(super) fn globbed(
        &mut self,
        unit: &Arc<Unit>,
        scope: ScopeId,
        name: &str,
        namespace: Namespace,
    ) -> Resolution {
        if unit[scope].globs.is_empty() || (unit.family == Family::Script && name == "default") {
            return Resolution::Unknown;
        }
        self.guarded(guard_key(unit, scope, name), 0, |this| {
            let mut best = Resolution::Unknown;
            let mut is_open = false;
            let mut competing = Vec::new();
            for &glob in &unit[scope].globs {
                // To find one glob's module, the others may be tried, but not in every order.
                let module = this.guarded(guard_key(unit, scope, "*"), 1, |this| {
                    this.evaluate(unit, glob, &Environment::default())
                });
                let found = this.member(&module, name, namespace);
                let is_standard = found
                    .bindings()
                    .iter()
                    .any(|binding| binding.symbol.unit.is_prelude());
                if found.is_found() && !is_standard {
                    if !unit.rules().competing_globs {
                        return found;
                    }
                    competing.extend_from_slice(found.bindings());
                    continue;
                }
                is_open |= module.is_unknown();
                best = best.or_else(|| found);
            }
            // The name may as well come from a module that could not be found.
            match best {
                _ if !competing.is_empty() => Resolution::Found(competing),
                Resolution::Outside(_) if is_open => Resolution::Unknown,
                best => best,
            }
        })
    }

    /// What a name means in Python, given the assignments that reach it and what those stand for.
    /// A later `from a import *` overrides them, and any such import before it.
    pub(super) fn after_stars(
        &mut self,
        unit: &Arc<Unit>,
        scope: ScopeId,
        name: &str,
        assignments: &[DeclarationId],
        assigned: Resolution,
        until: usize,
    ) -> Resolution {
        let stars = unit.named_in(scope, STAR);
        if stars.is_empty() {
            return assigned;
        }
        let since = assignments.first().map_or(0, |&id| unit[id].at);
        let stars = stars.iter().rev().map(|&id| &unit[id]);
        let later = stars.filter(|star| (since..until).contains(&star.at));
        self.guarded(guard_key(unit, scope, name), 0, |this| {
            let mut possible = Vec::new();
            for star in later {
                let module = this.evaluate(unit, star.value, &Environment::default());
                let found = match &module {
                    Type::Instance(module) if !is_starred(&module.symbol.unit, name) => continue,
                    _ => this.member(&module, name, Namespace::Any),
                };
                let is_read = module.symbol().is_some_and(|module| module.id == FILE);
                if found.is_found() && star.branch_end.is_none() {
                    possible.push(found);
                    return this.likeliest(possible);
                } else if found.is_found() || !is_read || matches!(found, Resolution::Outside(_)) {
                    possible.push(found);
                }
            }
            possible.extend((!assignments.is_empty()).then_some(assigned));
            this.likeliest(possible)
        })
    }

    /// As [`Resolver::one_of`], but a miss is no guess: the lookup goes on elsewhere.
    fn likeliest(&mut self, possible: Vec<Resolution>) -> Resolution {
        match self.apart(|this| this.one_of(possible)) {
            (Resolution::Outside(_), true) => Resolution::Unknown,
            (found, is_guess) => {
                self.is_guess |= is_guess && found.is_found();
                found
            }
        }
    }
}

/// No offset is this large, so a scope's key can't be mistaken for a declaration's.
fn guard_key<'n>(unit: &Unit, scope: ScopeId, name: &'n str) -> (UnitId, usize, &'n str) {
    (unit.id, usize::MAX - scope.0 as usize, name)
}

/// Whether `import *` takes a name from a module.
fn is_starred(module: &Unit, name: &str) -> bool {
    match &module.listed_exports {
        Some(listed) => listed.iter().any(|export| **export == *name),
        None => !name.starts_with('_'),
    }
}
