//! Which macro or enumerator a name stands for at some place, and whether that is certain.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;

use super::branches::Presence;
use super::file::{Enum, Macro, MacroKind};
use super::unit::{Header, Site, Source, Unit};
use crate::insight::constants::budget::Budget;

/// A declaration: among its file's enumerators, or among its file's macros of that name.
#[derive(Clone)]
pub struct Found {
    pub source: Rc<Source>,
    pub index: usize,
    /// False if an `#if` or a rival declaration could make the name mean something else.
    pub is_certain: bool,
}

pub struct Names<'a> {
    unit: &'a Unit<'a>,
    budget: &'a Budget,
    /// The headers that declare each name that has been looked for.
    declaring: RefCell<HashMap<String, Rc<[Header]>>>,
}

impl Found {
    pub fn as_macro(&self, name: &str) -> &Macro {
        &self.source.file.macros[name][self.index]
    }
}

impl<'a> Names<'a> {
    pub fn new(unit: &'a Unit, budget: &'a Budget) -> Names<'a> {
        Names {
            unit,
            budget,
            declaring: RefCell::default(),
        }
    }

    pub fn find_macro(&self, site: Site, name: &str) -> Option<Found> {
        let is_own_enumerator = site.source.file.enumerators_by_name.contains_key(name);
        let found = match self.own_macro(site, name) {
            None if !is_own_enumerator => self.included_macro(site, name),
            own => own,
        }?;
        let definition = found.as_macro(name);
        let is_void = definition.is_echo()
            || definition.kind == MacroKind::Undefined && found.is_certain
            || definition.kind == MacroKind::Typedef && self.is_variable(site, name);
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

    pub fn find_enumerator(&self, site: Site, path: &[String]) -> Option<Found> {
        let (name, qualifiers) = path.split_last()?;
        let own = Header {
            source: site.source.clone(),
            presence: Presence::Always,
        };
        let mut candidates = self.enumerators(site, &own, name, qualifiers);
        if candidates.is_empty() {
            for header in self.headers_declaring(name).iter() {
                if !Rc::ptr_eq(&header.source, site.source) {
                    candidates.extend(self.enumerators(site, header, name, qualifiers));
                }
            }
        }
        candidates.sort_by_key(|(distance, _)| *distance);
        let (distance, found) = candidates.first()?;
        if *distance > 0 && qualifiers.is_empty() && self.is_variable(site, name) {
            return None;
        }
        // Beyond the enum itself, a base class or a `using` could make a farther one the nearer.
        let has_rival = candidates
            .get(1)
            .is_some_and(|(next, _)| *next == 0 || *distance > 0);
        Some(Found {
            is_certain: found.is_certain && !has_rival,
            ..found.clone()
        })
    }

    fn own_macro(&self, site: Site, name: &str) -> Option<Found> {
        let file = &site.source.file;
        let namesakes = file.macros.get(name)?;
        let is_affordable = self.budget.spend(namesakes.len()).is_some();
        let mut relevant: Vec<_> = namesakes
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
        relevant.sort_by_key(|(_, definition, _)| definition.declared.start);
        let &(index, last, presence) = relevant.last()?;
        let is_settled =
            !site.sees_ahead || relevant.iter().all(|(_, other, _)| is_same(other, last));
        Some(Found {
            source: site.source.clone(),
            index,
            is_certain: presence == Presence::Always && is_settled && !last.is_default,
        })
    }

    /// The order of headers is not followed, so all their definitions must be the same.
    fn included_macro(&self, site: Site, name: &str) -> Option<Found> {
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
                        Found {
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
            return source.file.macros.contains_key(name).then_some(Found {
                source,
                index: 0,
                is_certain: true,
            });
        };
        let agree = candidates.iter().all(|(other, _)| is_same(other, best));
        Some(Found {
            is_certain: found.is_certain && agree,
            ..found.clone()
        })
    }

    /// A file's enumerators that the path could name, each with how many scopes away it is.
    fn enumerators(
        &self,
        site: Site,
        header: &Header,
        name: &str,
        qualifiers: &[String],
    ) -> Vec<(usize, Found)> {
        let file = &header.source.file;
        let is_own = Rc::ptr_eq(&header.source, site.source);
        let offset = if is_own { site.offset } else { usize::MAX };
        let scope = site.source.file.scope_at(site.offset);
        let indexes = file.enumerators_by_name.get(name).into_iter().flatten();
        indexes
            .map_while(|&index| self.budget.spend(1).and(Some(index)))
            .filter_map(|index| {
                let enumerator = &file.enumerators[index];
                let of_enum = &file.enums[enumerator.of_enum];
                let presence = file
                    .branches
                    .presence(enumerator.arm, offset)
                    .min(header.presence);
                let is_visible = (of_enum.block.start == 0 || of_enum.block.contains(&offset))
                    && (site.sees_ahead || enumerator.declared.start < offset)
                    && presence != Presence::Never;
                let distance = match qualifiers.is_empty() && of_enum.body.contains(&offset) {
                    true => 0,
                    false => 1 + self.distance(of_enum, scope, qualifiers)?,
                };
                let found = Found {
                    source: header.source.clone(),
                    index,
                    is_certain: presence == Presence::Always,
                };
                is_visible.then_some((distance, found))
            })
            .collect()
    }

    /// How many scopes must be left before the qualifiers lead to this enum's members.
    fn distance(&self, of_enum: &Enum, scope: &[String], qualifiers: &[String]) -> Option<usize> {
        let qualifiers = match qualifiers.split_last() {
            Some((last, rest)) if Some(last) == of_enum.name.as_ref() => rest,
            _ if of_enum.is_scoped => return None,
            // In C, an enum within a struct is in scope outside it too.
            None if !self.unit.may_be_cpp() => return Some(0),
            _ => qualifiers,
        };
        let outer = of_enum.scope.strip_suffix(qualifiers)?;
        scope.strip_prefix(outer).map(<[String]>::len)
    }

    fn is_variable(&self, site: Site, name: &str) -> bool {
        let mut scopes = site.source.file.variables.get(name).into_iter().flatten();
        scopes.any(|scope| self.budget.spend(1).is_none() || scope.contains(&site.offset))
    }

    fn headers_declaring(&self, name: &str) -> Rc<[Header]> {
        if let Some(known) = self.declaring.borrow().get(name) {
            return known.clone();
        }
        let declares = |header: &&Header| {
            let file = &header.source.file;
            file.macros.contains_key(name) || file.enumerators_by_name.contains_key(name)
        };
        let all = self.unit.headers();
        let all = self.budget.spend(all.len() / 8).map_or(&[][..], |()| all);
        let headers: Rc<[_]> = all.iter().filter(declares).cloned().collect();
        self.declaring
            .borrow_mut()
            .insert(name.to_owned(), headers.clone());
        headers
    }
}

fn is_same(one: &Macro, other: &Macro) -> bool {
    one.kind == other.kind && one.body == other.body
}
