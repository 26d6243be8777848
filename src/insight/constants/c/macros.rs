//! Which macro a name stands for at some place, and whether that is certain.

use std::rc::Rc;

use super::branches::Presence;
use super::file::{Macro, MacroKind};
use super::lookup::{Candidate, Declaration, Names};
use super::unit::{Header, Site};
use crate::sort::MergeSort;

impl Names<'_> {
    pub fn find_macro(&self, site: Site, name: &str) -> Option<Declaration> {
        let file = &site.source.file;
        let end = if site.sees_ahead {
            usize::MAX
        } else {
            site.offset
        };
        // A header can change what this file declares only if it is included afterwards.
        let is_final = |start: usize| !file.includes_within(start..end);
        let is_own_enumerator = (file.enumerators_by_name.get(name))
            .is_some_and(|all| is_final(file.enumerators[all[0]].declared.start));
        let found = match self.own_macro(site, name) {
            None if !is_own_enumerator => self.included_macro(site, name),
            own => own.map(|mut own| {
                let definition = own.as_macro(name);
                own.is_certain &=
                    is_final(definition.declared.start) || !self.is_redefined(site, definition);
                own
            }),
        }?;
        let definition = found.as_macro(name);
        let is_void = definition.is_echo()
            || definition.kind == MacroKind::Undefined && found.is_certain
            || definition.kind == MacroKind::Typedef && self.hides_typedef(site, name);
        (!is_void).then_some(found)
    }

    /// Whether what looks like a member of an enum may be a macro, standing for several or none.
    pub fn may_be_macro(&self, site: Site, name: &str) -> bool {
        let is_real =
            |definition: &Macro| definition.kind == MacroKind::Object && !definition.is_echo();
        let mut others = self
            .unit
            .direct_headers()
            .iter()
            .filter(|header| !Rc::ptr_eq(header, site.source));
        self.own_macro(site, name)
            .is_some_and(|found| is_real(found.as_macro(name)))
            || others.any(|header| {
                header
                    .file
                    .macros
                    .get(name)
                    .is_some_and(|all| all.iter().any(is_real))
            })
    }

    fn own_macro(&self, site: Site, name: &str) -> Option<Declaration> {
        let file = &site.source.file;
        let same_name = file.macros.get(name)?;
        let is_affordable = self.budget.spend(same_name.len()).is_some();
        let mut relevant: Vec<_> = same_name
            .iter()
            .enumerate()
            .take_while(|_| is_affordable)
            .map(|(index, definition)| {
                (
                    index,
                    definition,
                    file.branches.presence(definition.arm, site.offset),
                )
            })
            .filter(|&(_, definition, presence)| {
                presence != Presence::Never
                    && match site.sees_ahead {
                        true => definition.kind != MacroKind::Undefined,
                        false => definition.declared.start < site.offset,
                    }
            })
            .collect();
        relevant.merge_sort_by_key(|(_, definition, _)| definition.declared.start);
        let &(index, last, presence) = relevant.last()?;
        let is_settled = relevant.iter().all(|(_, other, _)| {
            other.kind != MacroKind::Restored(None) && (!site.sees_ahead || is_same(other, last))
        });
        let is_certain = presence == Presence::Always && is_settled && !last.is_default;
        if let (MacroKind::Restored(Some(push)), true) = (&last.kind, is_certain) {
            let at_push = Site::new(site.source, *push, false);
            if let Some(pushed) = self.budget.descend(|| self.own_macro(at_push, name)) {
                return Some(pushed);
            }
        }
        Some(Declaration {
            source: site.source.clone(),
            index,
            is_certain: is_certain && !matches!(last.kind, MacroKind::Restored(_)),
        })
    }

    /// Whether some header gives the name of this macro another meaning.
    fn is_redefined(&self, site: Site, own: &Macro) -> bool {
        let name = &own.declared.name;
        let headers = self.headers_declaring(name);
        let mut others = headers
            .iter()
            .filter(|header| !Rc::ptr_eq(&header.source, site.source))
            .filter_map(|header| header.source.file.macros.get(name))
            .flatten();
        others.any(|other| {
            let gives_way = other.is_default
                && other.kind != MacroKind::Undefined
                && own.kind != MacroKind::Undefined;
            self.budget.spend(1).is_none() || !gives_way && !is_same(other, own)
        })
    }

    fn hides_typedef(&self, site: Site, name: &str) -> bool {
        let typedef = Candidate {
            depth: 0,
            start: None,
            of_enum: None,
        };
        self.is_variable(site, name) || self.may_be_shadowed(site, &[name.to_owned()], &typedef)
    }

    /// The order of headers is not followed, so all their definitions must be the same.
    fn included_macro(&self, site: Site, name: &str) -> Option<Declaration> {
        let headers = self.headers_declaring(name);
        let mut candidates = Vec::new();
        for Header { source, presence } in headers
            .iter()
            .filter(|header| !Rc::ptr_eq(&header.source, site.source))
        {
            for (index, definition) in source
                .file
                .macros
                .get(name)
                .into_iter()
                .flatten()
                .enumerate()
            {
                self.budget.spend(1)?;
                let presence = source.file.branches.overall(definition.arm).min(*presence);
                let is_certain = presence == Presence::Always && !definition.is_default;
                if presence != Presence::Never {
                    candidates.push((
                        definition,
                        Declaration {
                            source: source.clone(),
                            index,
                            is_certain,
                        },
                    ));
                }
            }
        }
        let Some((best, found)) = candidates.iter().min_by_key(|(_, found)| !found.is_certain)
        else {
            let source = self.unit.standard().clone();
            return source
                .file
                .macros
                .contains_key(name)
                .then_some(Declaration {
                    source,
                    index: 0,
                    is_certain: true,
                });
        };
        let agree = candidates.iter().all(|(other, _)| is_same(other, best));
        Some(Declaration {
            is_certain: found.is_certain && agree && !matches!(best.kind, MacroKind::Restored(_)),
            ..found.clone()
        })
    }
}

fn is_same(one: &Macro, other: &Macro) -> bool {
    one.kind == other.kind && one.body == other.body
}
