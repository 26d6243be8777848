//! Which enumerator a name stands for at some place, and whether that is certain.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;

use super::branches::Presence;
use super::file::{Enum, Macro};
use super::unit::{Header, Site, SourceFile, TranslationUnit};
use crate::insight::constants::budget::Budget;
use crate::sort::MergeSort;

/// An enumerator or a macro. `index` counts among its file's enumerators, or among the file's
/// macros of that name.
#[derive(Clone)]
pub struct Declaration {
    pub source: Rc<SourceFile>,
    pub index: usize,
    /// False if an `#if` or a rival declaration could make the name mean something else.
    pub is_certain: bool,
}

pub struct Names<'a> {
    pub unit: &'a TranslationUnit<'a>,
    pub budget: &'a Budget,
    /// The headers that declare each name that has been looked for.
    declaring: RefCell<HashMap<String, Rc<[Header]>>>,
}

impl Declaration {
    pub fn as_macro(&self, name: &str) -> &Macro {
        &self.source.file.macros[name][self.index]
    }
}

impl<'a> Names<'a> {
    pub fn new(unit: &'a TranslationUnit, budget: &'a Budget) -> Names<'a> {
        Names {
            unit,
            budget,
            declaring: RefCell::default(),
        }
    }

    pub fn find_enumerator(&self, site: Site, path: &[String]) -> Option<Declaration> {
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
        candidates.merge_sort_by_key(|(distance, _)| *distance);
        let (distance, found) = candidates.first()?;
        if *distance > 0 && qualifiers.is_empty() && self.is_variable(site, name) {
            return None;
        }
        // Blocks and templates are not told apart, so beyond the enum itself any second one counts.
        let is_ambiguous = candidates
            .get(1)
            .is_some_and(|(next, _)| *next == 0 || *distance > 0);
        let file = &found.source.file;
        let enumerator = &file.enumerators[found.index];
        let candidate = Candidate {
            depth: (site.source.file.scope_at(site.offset).0.len() + 1).saturating_sub(*distance),
            start: Rc::ptr_eq(&found.source, site.source).then_some(enumerator.declared.start),
            of_enum: Some(&file.enums[enumerator.of_enum]),
        };
        let is_shadowed = || *distance > 0 && self.may_be_shadowed(site, path, &candidate);
        Some(Declaration {
            is_certain: found.is_certain && !is_ambiguous && !is_shadowed(),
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
    ) -> Vec<(usize, Declaration)> {
        let file = &header.source.file;
        let is_own = Rc::ptr_eq(&header.source, site.source);
        let offset = if is_own { site.offset } else { usize::MAX };
        let (scope, _) = site.source.file.scope_at(site.offset);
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
                let found = Declaration {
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

    pub fn is_variable(&self, site: Site, name: &str) -> bool {
        let mut same_name = site.source.file.variables.get(name).into_iter().flatten();
        same_name
            .any(|variable| self.budget.spend(1).is_none() || variable.span.contains(&site.offset))
    }

    pub fn headers_declaring(&self, name: &str) -> Rc<[Header]> {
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

/// The declaration that the enclosing scopes lead to.
pub struct Candidate<'a> {
    /// How many of the site's scopes enclose it.
    pub depth: usize,
    /// Where it is, if that is in the site's own file.
    pub start: Option<usize>,
    /// `None` for a typedef.
    pub of_enum: Option<&'a Enum>,
}
