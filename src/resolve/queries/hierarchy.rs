//! Which types descend from which: downwards by the files that name a base, and upwards by bases.

use std::sync::Arc;

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use parking_lot::Mutex;

use super::lexical::are_kin;
use super::scan::{MAX_PARSED_FILES, Scanned, occurrences, scan};
use super::sites::Sites;
use super::visibility::with_code;
use crate::corpus::FileRef;
use crate::resolve::infer::{Binding, Environment, Resolver, Type};
use crate::resolve::lower::Extent;
use crate::resolve::rules::Family;
use crate::resolve::symbols::{DeclarationId, ExpressionId, Kind, Name, Namespace};
use crate::resolve::unit::{Symbol, SymbolKey, Unit};
use crate::resolve::{Error, Site, Workspace};
use crate::sort::MergeSort;
use crate::syntax::{Context, DefinitionKind, Document};
use crate::text::{for_each_word, is_ascii_word};

/// A type's header is shorter than this.
const MAX_HEADER_BYTES: usize = 1000;

/// One of these stands between the start of a statement and a base, or an alias for one.
const HEADER_WORDS: [&[u8]; 19] = [
    b"interface",
    b"record",
    b"object",
    b"typealias",
    b"use",
    b"include",
    b"extend",
    b"class",
    b"struct",
    b"extends",
    b"implements",
    b"new",
    b"impl",
    b"trait",
    b"as",
    b"type",
    b"typedef",
    b"using",
    b"import",
];

/// A symbol, and whether it is certain to belong in the answer.
pub type JudgedSymbol = (Symbol, bool);

#[derive(Default)]
pub struct Subtypes {
    pub symbols: Vec<JudgedSymbol>,
    /// Types that name one in their headers, in files that no parser reads.
    pub guesses: Vec<Site>,
}

/// All that extend, implement or embed these types, however indirectly. Rust's `impl`s count too.
pub fn subtypes(workspace: &Workspace, bases: &[Symbol]) -> Result<Subtypes, Error> {
    let mut all = Subtypes::default();
    let Some(home) = bases.first().map(|base| base.unit.clone()) else {
        return Ok(all);
    };
    let mut known: HashMap<SymbolKey, bool> = bases.iter().map(|base| (base.key(), true)).collect();
    let mut newest = bases.to_vec();
    while !newest.is_empty() {
        let mut names_by_file: HashMap<FileRef, Vec<Name>> = HashMap::default();
        let names: HashSet<_> = newest
            .drain(..)
            .map(|base| base.name.clone())
            .filter(|name| !name.is_empty())
            .collect();
        for name in names {
            for file in with_code(workspace, &name) {
                if are_kin(workspace.corpus.file(file).language, home.document.language) {
                    names_by_file.entry(file).or_default().push(name.clone());
                }
            }
        }
        let mut files: Vec<_> = names_by_file.keys().copied().collect();
        workspace.rank(&mut files, &home.path);
        let visit = |scanned: Scanned| match scanned.file {
            Some(file) => in_file(
                workspace,
                file,
                scanned.document,
                &names_by_file[&file],
                &known,
            ),
            None => Subtypes::default(),
        };
        let mut level = Vec::new();
        scan(workspace, &files, visit, |batch| {
            level.extend(batch);
            true
        })?;
        for found in level {
            all.guesses.extend(found.guesses);
            for (symbol, is_certain) in found.symbols {
                if known.insert(symbol.key(), is_certain).is_none() {
                    newest.push(symbol.clone());
                    all.symbols.push((symbol, is_certain));
                }
            }
        }
        if all.symbols.len() > 10 * MAX_PARSED_FILES {
            workspace
                .report_limit(|| format!("the list is cut after {} subtypes", all.symbols.len()));
            break;
        }
    }
    Ok(all)
}

fn in_file(
    workspace: &Workspace,
    file: FileRef,
    document: Arc<Document>,
    names: &[Name],
    known: &HashMap<SymbolKey, bool>,
) -> Subtypes {
    let family = Family::of(document.language);
    let mut in_headers = (names.iter()).flat_map(|name| {
        let all = occurrences(&document, name).into_iter();
        all.filter(|&at| match family {
            Some(Family::Go) => may_be_embedded(&document.text, at, name),
            _ => may_be_base(&document, at),
        })
    });
    let Some(first) = in_headers.next() else {
        return Subtypes::default();
    };
    let (focus, extent): (Vec<_>, _) = match family {
        Some(Family::Go) => (in_headers.chain([first]).sorted().collect(), Extent::Name),
        _ => {
            let signs = family.and_then(Family::nested_types).into_iter();
            let signs = signs.flat_map(|signs| signs.find_iter(&document.text));
            (signs.map(|sign| sign.start()).collect(), Extent::Function)
        }
    };
    match workspace.lowered(
        Some(file),
        workspace.path(file),
        document.clone(),
        &focus,
        extent,
    ) {
        Some(unit) => Subtypes {
            symbols: declared_in(&mut Resolver::new(workspace, unit), names, known),
            guesses: Vec::new(),
        },
        None => {
            let sites = Sites::of_file(workspace, file, document);
            Subtypes {
                symbols: Vec::new(),
                guesses: names
                    .iter()
                    .flat_map(|name| by_headers(&sites, name))
                    .collect(),
            }
        }
    }
}

/// Whether a name stands alone, as an embedded field does, or ends the declaration of a type.
fn may_be_embedded(text: &[u8], at: usize, name: &str) -> bool {
    let after = text[at + name.len()..].trim_start_with(|c| c == ' ' || c == '\t');
    let before = &text[at.saturating_sub(MAX_HEADER_BYTES)..at];
    let statement = before
        .rsplit(|byte| b"\n{;".contains(byte))
        .next()
        .unwrap_or_default()
        .trim_ascii_start();
    let is_qualifier = |byte: &u8| is_ascii_word(*byte) || b"*.".contains(byte);
    after
        .first()
        .is_none_or(|byte| b"\r\n}`\"/;[".contains(byte))
        && (statement.iter().all(is_qualifier) || statement.starts_with(b"type "))
}

fn may_be_base(document: &Document, at: usize) -> bool {
    let before = &document.text[at.saturating_sub(MAX_HEADER_BYTES)..at];
    let statement = before
        .rsplit(|byte| b";}".contains(byte))
        .next()
        .unwrap_or_default();
    let mut found = false;
    for_each_word(statement, |word| {
        found |= HEADER_WORDS.contains(&&statement[word])
    });
    found || Family::of(document.language).is_none()
}

/// The types that have this name after their own, on the line that declares them.
pub fn by_headers(sites: &Sites, name: &str) -> Vec<Site> {
    let document = &sites.document;
    let markup = document.markup();
    let subtype = |at: usize| {
        let earlier = &markup.definitions[..markup
            .definitions
            .partition_point(|found| found.name.end <= at)];
        let ty = earlier
            .last()
            .filter(|found| found.kind == DefinitionKind::Type)?;
        let is_in_header = document.line_of(ty.name.start) == document.line_of(at)
            && markup.context_at(at) == Context::Code;
        is_in_header.then(|| {
            sites.at(
                ty.name.start,
                &document.text[ty.name.clone()].to_str_lossy(),
                false,
            )
        })
    };
    occurrences(document, name)
        .into_iter()
        .filter_map(subtype)
        .collect()
}

/// The subtypes in one file, with those that descend from each other there.
fn declared_in(
    resolver: &mut Resolver,
    names: &[Name],
    known: &HashMap<SymbolKey, bool>,
) -> Vec<JudgedSymbol> {
    let unit = resolver.focus.clone();
    let mut by_base: HashMap<&str, Vec<(DeclarationId, ExpressionId)>> = HashMap::default();
    let mut pending: Vec<&str> = names.iter().map(|name| &**name).collect();
    for (id, base) in unit
        .ids()
        .flat_map(|id| written_bases(&unit, id).map(move |base| (id, base)))
    {
        let head = unit.head(base);
        by_base.entry(head).or_default().push((id, base));
        let is_renamed = |&id: &DeclarationId| {
            unit[id].kind == Kind::Alias
                || (unit[id].kind == Kind::Import && unit.head(unit[id].value) != head)
        };
        pending.extend(unit.named(head).iter().any(is_renamed).then_some(head));
    }
    let mut found: Vec<JudgedSymbol> = Vec::new();
    let mut own: HashMap<SymbolKey, bool> = HashMap::default();
    while let Some(name) = pending.pop() {
        for (id, base) in by_base.remove(name).unwrap_or_default() {
            let symbol = unit.symbol(id);
            if known.contains_key(&symbol.key()) || own.contains_key(&symbol.key()) {
                continue;
            }
            resolver.start(symbol.at);
            let base = resolver
                .evaluate(&unit, base, &Environment::default())
                .instance();
            let is_certain = match base
                .arms()
                .iter()
                .filter_map(Type::symbol)
                .map(Symbol::key)
                .find_map(|key| known.get(&key).or(own.get(&key)))
            {
                Some(&is_certain) => is_certain && !resolver.is_guess,
                None if base.is_unknown() && names.iter().any(|sought| **sought == *name) => false,
                None => continue,
            };
            own.insert(symbol.key(), is_certain);
            pending.push(&unit[id].name);
            found.push((symbol, is_certain));
        }
    }
    found.merge_sort_by_key(|(symbol, _)| symbol.at);
    found
}

fn written_bases(unit: &Unit, id: DeclarationId) -> impl Iterator<Item = ExpressionId> {
    let declared = &unit[id];
    let is_literal = declared.name.is_empty() && unit.family == Family::Script;
    let is_type = matches!(declared.kind, Kind::Type | Kind::Interface | Kind::Impl) && !is_literal;
    let implementer =
        (declared.kind == Kind::Impl && unit.family == Family::Rust).then_some(declared.ty);
    declared
        .bases
        .iter()
        .copied()
        .chain(implementer)
        .filter(move |_| is_type)
}

/// The `members` of interfaces that some subtype implements by inheriting `method`.
pub fn implemented_by_subtypes(
    workspace: &Workspace,
    method: &Symbol,
    mut members: Vec<Symbol>,
) -> Result<Vec<Symbol>, Error> {
    let Some(ty) = Resolver::new(workspace, method.unit.clone()).type_with(method) else {
        return Ok(members);
    };
    let mut implemented = Vec::new();
    for (subtype, _) in subtypes(workspace, &[ty.symbol])?.symbols {
        let mut resolver = Resolver::new(workspace, subtype.unit.clone());
        let subtype = Binding::of(subtype);
        let own = resolver.member(
            &Type::Instance(subtype.clone()),
            &method.name,
            Namespace::Any,
        );
        if own
            .bindings()
            .iter()
            .any(|found| found.symbol.is_declaration_of(method))
        {
            implemented.extend(members.extract_if(.., |member| {
                resolver.start(subtype.symbol.at);
                member
                    .owner()
                    .is_some_and(|interface| resolver.implements(&subtype, &interface))
            }));
        }
    }
    Ok(implemented)
}

/// Tells which types descend from one, and remembers each type on the way.
pub struct Lineage<'a> {
    workspace: &'a Workspace<'a>,
    base_name: Name,
    /// `Some` for a descendant, with whether that is certain.
    known: Mutex<HashMap<SymbolKey, Option<bool>>>,
}

impl<'a> Lineage<'a> {
    pub fn of(workspace: &'a Workspace<'a>, base: &Symbol) -> Lineage<'a> {
        Lineage {
            workspace,
            base_name: base.name.clone(),
            known: Mutex::new([(base.key(), Some(true))].into_iter().collect()),
        }
    }

    /// `Some` for the base or a descendant, with whether that is certain.
    pub fn has(&self, ty: &Symbol) -> Option<bool> {
        let mut path = vec![(ty.clone(), None)];
        let mut entered = HashSet::default();
        while let Some((ty, parents)) = path.pop() {
            let Some(parents) = parents else {
                if !self.known.lock().contains_key(&ty.key()) && entered.insert(ty.key()) {
                    let parents = self.parents(&ty);
                    let above: Vec<_> = parents
                        .iter()
                        .filter_map(|(parent, _)| Some((parent.clone()?, None)))
                        .collect();
                    path.push((ty, Some(parents)));
                    path.extend(above);
                }
                continue;
            };
            let mut known = self.known.lock();
            let by_way_of = |(parent, is_certain): &(Option<Symbol>, bool)| match parent {
                Some(parent) => Some((*known.get(&parent.key())?)? && *is_certain),
                None => Some(false),
            };
            let verdict = parents.iter().filter_map(by_way_of).max();
            known.insert(ty.key(), verdict);
        }
        *self.known.lock().get(&ty.key())?
    }

    /// Each with whether it is certain. `None` is a base that has the right name, and was not found.
    fn parents(&self, ty: &Symbol) -> Vec<(Option<Symbol>, bool)> {
        let mut resolver = Resolver::new(self.workspace, ty.unit.clone());
        let mut parents = Vec::new();
        for &base in &ty.bases {
            resolver.start(ty.at);
            let found = resolver
                .evaluate(&ty.unit, base, &Environment::default())
                .instance();
            let symbols = found.arms().iter().filter_map(Type::symbol);
            parents.extend(symbols.map(|parent| (Some(parent.clone()), !resolver.is_guess)));
            parents.extend(
                (found.is_unknown() && *ty.unit.head(base) == *self.base_name)
                    .then_some((None, false)),
            );
        }
        parents
    }
}
