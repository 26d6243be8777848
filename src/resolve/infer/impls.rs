//! Members and traits that are given to a type from outside its declaration.

use std::sync::Arc;

use super::{Argument, Binding, Environment, Frame, Resolver, Type};
use crate::corpus::FileRef;
use crate::resolve::imports;
use crate::resolve::rules::Family;
use crate::resolve::symbols::{Kind, Namespace};
use crate::resolve::unit::{Symbol, Unit};
use crate::sort::MergeSort;
use crate::syntax::DefinitionKind;

/// How many files that name a type are read for its `impl`s, the nearest first.
const MAX_FILES: usize = 12;

/// How many files are searched for the text `for Name`, to choose those.
const MAX_SKIMMED_FILES: usize = 200;

impl Resolver<'_> {
    /// The members of this name in the `impl`s of a type.
    pub(super) fn added_to(&mut self, ty: &Type, name: &str, namespace: Namespace) -> Vec<Binding> {
        let own = ty.symbol();
        if own
            .is_some_and(|symbol| !symbol.kind.is_type() || symbol.name.is_empty() || symbol.is_tag)
        {
            return Vec::new();
        }
        let family = own.map_or(self.focus.family, |symbol| symbol.unit.family);
        let nearest = self.nearest_units(ty).into_iter();
        let nearest = nearest.map(|unit| self.workspace.with_name(unit, name));
        let mut found = self.added_in(nearest.collect(), ty, name, namespace);
        // A trait's method in this file must not hide an inherent one in another.
        let is_settled = |member: &Binding| {
            member
                .symbol
                .owner()
                .is_some_and(|block| block.bases.is_empty())
                && !member.symbol.unit.is_cpp
        };
        if family.rules().impls && !found.iter().any(is_settled) && !name.starts_with("__") {
            let mut files = self.workspace.defining(name, family);
            files.retain(|(_, kind)| {
                *kind != DefinitionKind::Member
                    && (family != Family::Rust || *kind != DefinitionKind::Declaration)
            });
            let files = self.naming(ty, files.into_iter().map(|(file, _)| file).collect());
            for file in files.into_iter().take(MAX_FILES) {
                let units = self.unit(file).into_iter().collect();
                found.extend(self.added_in(units, ty, name, namespace));
                if found.iter().any(is_settled) {
                    break;
                }
            }
        }
        // Of several traits' methods, the one in the same `impl` is the likeliest.
        let distance = |member: &Symbol| match member.owner() {
            Some(block) if member.unit.id == self.focus.id => (
                !block.extent.contains(&self.at),
                member.at.abs_diff(self.at),
            ),
            _ => (true, usize::MAX),
        };
        if family == Family::Rust {
            found.merge_sort_by_key(|member| {
                (
                    !is_settled(member),
                    member.symbol.is_inactive(),
                    distance(&member.symbol),
                )
            });
            let active = found.iter().filter(|member| !member.symbol.is_inactive());
            self.is_guess |=
                active.count() > 1 && !is_settled(&found[0]) && distance(&found[0].symbol).0;
            found.truncate(1);
        }
        found
    }

    /// The traits that `impl`s give to a type.
    pub(super) fn traits_of(&mut self, instance: &Binding) -> Vec<Type> {
        let ty = Type::Instance(instance.clone());
        let symbol = &instance.symbol;
        let mut units = self.nearest_units(&ty);
        if !symbol.unit.is_prelude() {
            let files: Vec<_> = self
                .workspace
                .files_with(&symbol.name)
                .iter()
                .map(|mention| mention.file)
                .collect();
            let workspace = self.workspace;
            let has_impl = |&file: &FileRef| {
                workspace
                    .document(file)
                    .is_some_and(|document| follows_for(&document.text, &symbol.name))
            };
            let files = self
                .naming(&ty, files)
                .into_iter()
                .take(MAX_SKIMMED_FILES)
                .filter(has_impl);
            units.extend(files.take(MAX_FILES).filter_map(|file| self.unit(file)));
        }
        let mut traits = Vec::new();
        for unit in units {
            for id in unit
                .ids()
                .filter(|&id| unit[id].kind == Kind::Impl && !unit[id].bases.is_empty())
            {
                if let Some(environment) = self.applied(&unit.symbol(id), &ty) {
                    traits.push(
                        self.evaluate(&unit, unit[id].bases[0], &environment)
                            .instance(),
                    );
                }
            }
        }
        traits
    }

    /// The type's own file, and the one being read.
    fn nearest_units(&self, ty: &Type) -> Vec<Arc<Unit>> {
        let own = ty.symbol().map(|symbol| symbol.unit.clone());
        let own = own.filter(|unit| unit.id != self.focus.id);
        own.into_iter().chain([self.focus.clone()]).collect()
    }

    /// Those of the files, other than the nearest, that may add to a type. The likeliest come first.
    fn naming(&mut self, ty: &Type, mut files: Vec<FileRef>) -> Vec<FileRef> {
        let nearest = self.nearest_units(ty);
        files.retain(|&file| nearest.iter().all(|unit| unit.file() != Some(file)));
        if nearest[0].family == Family::Go {
            let is_beside = self.workspace.in_folder(nearest[0].folder());
            files.retain(|&file| is_beside(file));
        }
        if files.is_empty() {
            return files;
        }
        let has_name = self.workspace.has_word(name_of(ty));
        files.retain(|&file| {
            has_name(file) && self.workspace.family(file) == Some(nearest[0].family)
        });
        match nearest[0].family {
            Family::Go => files = imports::buildable(self, files),
            _ => self.workspace.rank(&mut files, &nearest[0].path),
        }
        files
    }

    fn added_in(
        &mut self,
        units: Vec<Arc<Unit>>,
        ty: &Type,
        name: &str,
        namespace: Namespace,
    ) -> Vec<Binding> {
        let mut found = Vec::new();
        for symbol in units.iter().flat_map(|unit| {
            unit.added_to(name_of(ty), name)
                .iter()
                .map(|&id| unit.symbol(id))
        }) {
            let block = symbol
                .owner()
                .filter(|owner| owner.kind == Kind::Impl && namespace.accepts(&symbol));
            if let Some(environment) = block.and_then(|block| self.applied(&block, ty)) {
                found.push(Binding {
                    symbol,
                    environment,
                });
            }
        }
        found
    }

    /// What an `impl`'s parameters stand for, if it is one for this type.
    fn applied(&mut self, block: &Symbol, ty: &Type) -> Option<Environment> {
        let unit = &block.unit;
        if unit.head(block.ty) != name_of(ty) {
            return None;
        }
        let target = self.guarded((unit.id, block.at, "impl"), 0, |this| {
            this.evaluate(unit, block.ty, &Environment::default())
        });
        // A Go type may have a copy for each platform, and methods that they share.
        let is_copy = |symbol: &Symbol| {
            unit.family == Family::Go
                && symbol.unit.folder() == unit.folder()
                && symbol.unit.package == unit.package
        };
        let is_same = match (target.instance(), ty) {
            (Type::Instance(one), Type::Instance(other)) => {
                one.symbol == other.symbol || is_copy(&other.symbol)
            }
            (Type::Outside(_), Type::Outside(_)) => true,
            _ => false,
        };
        let known = || Argument::Known(ty.clone());
        let inferred =
            Environment::default().with(Frame::Inferred(unit.clone(), vec![(block.ty, known())]));
        is_same.then(|| inferred.with(Frame::Bound(block.clone(), known())))
    }
}

fn name_of(ty: &Type) -> &str {
    match ty {
        Type::Instance(instance) if instance.symbol.unit.is_prelude() => {
            instance.symbol.name.trim_start_matches('_')
        }
        Type::Instance(instance) => &instance.symbol.name,
        Type::Outside(outside) => &outside.name,
        _ => "",
    }
}

/// Whether the text has `for` and then a path that ends in this name.
fn follows_for(text: &[u8], name: &str) -> bool {
    let is_path = |byte: &u8| byte.is_ascii_alphanumeric() || b"_:".contains(byte);
    memchr::memmem::find_iter(text, b"for ").any(|at| {
        let rest = &text[at + 4..];
        rest[..rest.iter().take_while(|byte| is_path(byte)).count()].ends_with(name.as_bytes())
    })
}
