//! What the name at a cursor stands for.

use std::path::PathBuf;

use super::cursor::{Cursor, qualifiers};
use crate::corpus::FileRef;
use crate::resolve::imports;
use crate::resolve::infer::{Binding, Environment, Outside, Package, Resolution, Resolver};
use crate::resolve::rules::Family;
use crate::resolve::symbols::{Expression, Kind, Namespace, Reference, Role, UNKNOWN};
use crate::resolve::unit::Symbol;
use crate::resolve::{Answer, Subject, Workspace};
use crate::sort::MergeSort;
use crate::syntax::Context;

#[derive(Default)]
pub struct Meaning {
    /// All of them are the one thing, or the arms of a union. The best comes first.
    pub symbols: Vec<Symbol>,
    /// Files with a copy of it for another platform.
    pub copies: Vec<FileRef>,
    pub is_certain: bool,
    /// The module outside the roots that it comes from, which may be unknown and so empty.
    pub outside: Option<String>,
    /// What is outside is a member of a type, which a type of the roots may override.
    pub is_outside_member: bool,
    /// For a call of a class, the constructors that it may run.
    pub constructors: Vec<Symbol>,
    pub is_constructor_certain: bool,
    /// For a package, its folder.
    pub folder: Option<PathBuf>,
}

/// A name may declare one thing and refer to another, as an embedded field does.
#[derive(Clone, Copy, PartialEq)]
pub enum Prefer {
    Reference,
    Declaration,
}

impl Meaning {
    pub fn at(workspace: &Workspace, cursor: &Cursor, prefer: Prefer) -> Meaning {
        let Some(unit) = cursor.unit.as_ref().filter(|_| !cursor.name.is_empty()) else {
            return Meaning::default();
        };
        let mut resolver = Resolver::new(workspace, unit.clone());
        let declared = unit
            .declared_at(&cursor.name, cursor.at)
            .map(|id| unit.symbol(id));
        let mut references = unit.references_at(cursor.at).peekable();
        if references.peek().is_none() && declared.is_none() {
            let imported = Meaning::of_path(&mut resolver, cursor.at);
            return imported
                .unwrap_or_else(|| Meaning::of_text(&mut resolver, cursor.at, &cursor.name));
        }
        let is_own = |symbol: &Symbol| {
            prefer == Prefer::Declaration && symbol.kind != Kind::Import && !is_literal_key(symbol)
        };
        let mut best = Meaning::default();
        for reference in references.filter(|_| !declared.as_ref().is_some_and(is_own)) {
            if best.symbols.is_empty() {
                best = Meaning::of_reference(&mut resolver, reference);
            }
        }
        match declared {
            Some(declared)
                if best.symbols.is_empty() && best.outside.is_none() && best.folder.is_none() =>
            {
                Meaning::of_declaration(&mut resolver, declared)
            }
            _ => best,
        }
    }

    /// That of all the definitions that a qualified name fits.
    pub fn of_all(workspace: &Workspace, cursors: &[Cursor]) -> Meaning {
        let mut all = cursors
            .iter()
            .map(|cursor| Meaning::at(workspace, cursor, Prefer::Declaration));
        let mut first = all.next().unwrap_or_default();
        first
            .symbols
            .extend(all.flat_map(|meaning| meaning.symbols));
        first
    }

    pub fn of_reference(resolver: &mut Resolver, reference: &Reference) -> Meaning {
        let resolution = resolver.answer(reference);
        let (constructors, is_guess) = resolver.apart(|resolver| match may_construct(reference) {
            true => resolver.constructors_called(&resolution, reference),
            false => Vec::new(),
        });
        Meaning {
            constructors: constructors.into_iter().map(|found| found.symbol).collect(),
            is_constructor_certain: !is_guess,
            ..Meaning::of_resolution(resolver, resolution)
        }
    }

    /// The module or the package, if the offset is in the string that names it in an import.
    pub fn of_path(resolver: &mut Resolver, at: usize) -> Option<Meaning> {
        let unit = resolver.focus.clone();
        let Expression::Import(path, scope) = &unit[unit.path_at(at)?.1] else {
            return None;
        };
        resolver.start(at);
        let resolution = imports::module(resolver, &unit, path, *scope);
        Some(Meaning::of_resolution(resolver, resolution))
    }

    pub fn of_declaration(resolver: &mut Resolver, declared: Symbol) -> Meaning {
        resolver.start(declared.at);
        let unit = &declared.unit;
        if declared.kind == Kind::Import {
            let resolution = resolver.follow(&declared);
            return Meaning::of_resolution(resolver, resolution);
        }
        let own = Binding::of(declared.clone());
        let mut all = match (unit.family, declared.owner()) {
            _ if unit.rules().assignment_declares => {
                let same = unit
                    .named_in(declared.scope, &declared.name)
                    .iter()
                    .map(|&id| own.sibling(id));
                same.filter(|other| other.symbol.is_same_variable(&declared))
                    .collect()
            }
            (Family::C, Some(owner)) if declared.kind.is_callable() => {
                let class = resolver.this(unit, owner.id, &Environment::default());
                let found = resolver.member(&class, &declared.name, Namespace::Any);
                found.bindings().to_vec()
            }
            (Family::C, None)
                if matches!(declared.kind, Kind::Function | Kind::Variable)
                    && !declared.is_local() =>
            {
                imports::redeclarations(resolver, &declared)
                    .into_iter()
                    .map(Binding::of)
                    .collect()
            }
            _ => Vec::new(),
        };
        all.retain(|binding| {
            binding.symbol != declared && (!unit.is_cpp || binding.has_parameters_of(&own))
        });
        all.insert(0, own);
        all.merge_sort_by_key(|binding| binding.symbol.is_prototype);
        resolver.is_guess = false;
        Meaning::of_resolution(resolver, Resolution::Found(all))
    }

    /// A name in a comment, a string, or code that could not be parsed.
    pub fn of_text(resolver: &mut Resolver, at: usize, name: &str) -> Meaning {
        let unit = resolver.focus.clone();
        let mut names = qualifiers(&unit.document, at);
        names.push(name.into());
        let namespace = if unit.family == Family::C {
            Namespace::Ordinary
        } else {
            Namespace::Any
        };
        let is_tag = unit.document.text[..at].ends_with(b"struct ") && unit.family == Family::C;
        let mut resolution = resolver.answer(&Reference {
            name: names[0].as_str().into(),
            at: Some(at),
            scope: unit.scope_at(at),
            namespace: if is_tag { Namespace::Tag } else { namespace },
            ..Reference::default()
        });
        for name in &names[1..] {
            let receiver = resolver.type_of_any(resolution);
            resolution = resolver.member(&receiver, name, Namespace::Any);
        }
        let mut meaning = Meaning::of_resolution(resolver, resolution);
        // A macro is found by its name alone, wherever in code it stands.
        let is_code = unit.document.markup().context_at(at) == Context::Code;
        meaning.is_certain &= is_code
            && meaning
                .symbols
                .first()
                .is_some_and(|symbol| symbol.kind == Kind::Macro);
        Meaning {
            outside: None,
            ..meaning
        }
    }

    fn of_resolution(resolver: &Resolver, resolution: Resolution) -> Meaning {
        let mut meaning = Meaning {
            is_certain: !resolver.is_guess,
            ..Meaning::default()
        };
        match resolution {
            Resolution::Found(all) => {
                meaning.is_outside_member = all
                    .iter()
                    .any(|found| found.symbol.unit.is_prelude() && found.symbol.owner().is_some());
                let own = all
                    .into_iter()
                    .map(|binding| binding.symbol)
                    .filter(|symbol| !symbol.unit.is_prelude());
                meaning.symbols = own.collect();
                let (copied_name, copies) = &resolver.copies;
                match meaning.symbols.first() {
                    Some(found) if found.name == *copied_name => meaning.copies = copies.clone(),
                    Some(_) => {}
                    None => meaning.outside = Some(String::new()),
                }
            }
            Resolution::Package(Package::Folder(folder)) => meaning.folder = Some(folder),
            Resolution::Outside(outside) => {
                meaning.is_certain &= !may_lead_back(&outside, resolver.focus.family);
                meaning.is_outside_member = outside.is_value || outside.depth > 1;
                meaning.outside = Some(outside.module.to_string());
            }
            Resolution::Package(Package::Named(_)) | Resolution::Unknown => {
                meaning.is_certain = false
            }
        }
        // What only a guess puts outside may be inside after all.
        meaning.outside = meaning.outside.filter(|_| meaning.is_certain);
        meaning
    }

    /// An empty answer with the reason, if there is no name or it is not defined in the roots.
    pub fn refusal(&self, cursors: &[Cursor], subject: &Subject) -> Option<Answer> {
        let name = cursors.first().map_or("", |cursor| &cursor.name);
        let note = match (subject, self.outside.as_deref()) {
            (Subject::Named(name), _) if cursors.is_empty() => {
                format!("`{name}` is not defined in the roots")
            }
            _ if name.is_empty() => "there is no name at this place".into(),
            (_, Some(module)) if module.is_empty() || module == name => {
                format!("`{name}` is defined outside the roots")
            }
            (_, Some(module)) => format!("`{name}` is defined outside the roots, in `{module}`"),
            (_, None) => return None,
        };
        Some(Answer {
            name: name.into(),
            notes: vec![note],
            is_outside: self.outside.is_some(),
            ..Answer::default()
        })
    }
}

/// Whether a reference has a form that runs a constructor, if it names a class.
pub fn may_construct(reference: &Reference) -> bool {
    reference.role == Role::Call
        || reference.namespace == Namespace::Constructor
        || (reference.role == Role::Type && reference.operand != UNKNOWN)
}

/// Where types are not checked, a value from outside may be a proxy for anything in the roots.
fn may_lead_back(outside: &Outside, family: Family) -> bool {
    let is_standard = outside.module.is_empty() || imports::is_standard(family, &outside.module);
    family.rules().assignment_declares
        && !family.rules().checked_types
        && (outside.is_value || (outside.depth > 1 && !is_standard))
}

/// A key of an object literal stands first of all for the property of the type that is expected.
fn is_literal_key(symbol: &Symbol) -> bool {
    let is_shorthand = symbol
        .unit
        .reference(symbol.value)
        .is_some_and(|reference| reference.at == Some(symbol.at));
    symbol.unit.family == Family::Script
        && !is_shorthand
        && symbol.owner().is_some_and(|owner| owner.is_final)
}
