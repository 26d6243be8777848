//! What implements an interface, extends a class, overrides a method or is assigned to a pointer.

use foldhash::HashSet;
use rayon::prelude::*;

use super::cursor::Cursor;
use super::guess::guesses;
use super::hierarchy::{JudgedSymbol, Lineage, by_headers, subtypes};
use super::lexical::are_kin;
use super::meaning::Meaning;
use super::scan::{MAX_PARSED_FILES, Scanned, occurrences, scan};
use super::sites::{Sites, is_function, lexed_definitions, site_of};
use super::target::{Verdict, as_member};
use super::use_search::UseSearch;
use super::visibility::with_code;
use crate::resolve::infer::{Binding, Resolver, Type};
use crate::resolve::rules::Family;
use crate::resolve::symbols::{Kind, Namespace, Role};
use crate::resolve::unit::Symbol;
use crate::resolve::{Answer, Error, Kinship, Site, Subject, Workspace};
use crate::sort::MergeSort;
use crate::syntax::DefinitionKind;

/// How many of a method's nearest bases have their other implementations looked for.
const MAX_BASES: usize = 4;

pub fn implementations(workspace: &Workspace, subject: &Subject) -> Result<Answer, Error> {
    let cursors = Cursor::all(workspace, subject)?;
    let meaning = Meaning::of_all(workspace, &cursors);
    if let Some(refusal) = meaning.refusal(&cursors, subject) {
        return workspace.finish(refusal);
    }
    let cursor = &cursors[0];
    let mut answer = Answer::about(&cursor.name);
    let Some(target) = meaning
        .symbols
        .iter()
        .find(|symbol| symbol.kind != Kind::Constructor)
    else {
        by_name(workspace, cursor, &mut answer)?;
        return workspace.finish(answer);
    };
    let mut search = ImplementationSearch {
        workspace,
        unresolved: Vec::new(),
    };
    let is_member = target.owner().is_some();
    let mut found = match target.kind {
        Kind::Interface if target.unit.family == Family::Go => search.satisfying(target)?,
        kind if kind.is_type() => search.subtypes(std::slice::from_ref(target))?,
        kind if is_member && (kind.is_callable() || target.unit.rules().virtual_fields) => {
            search.overriders(target)?
        }
        _ => Vec::new(),
    };
    if target.kind.is_variable() || (target.unit.family == Family::Script && is_member) {
        found.extend(search.assigned(cursor, &meaning)?);
    }
    let mut seen = HashSet::default();
    found.retain(|(symbol, _)| seen.insert(symbol.key()));
    let sites = found
        .iter()
        .map(|(symbol, is_certain)| site(workspace, symbol, *is_certain && meaning.is_certain));
    answer.sites = sites.chain(search.unresolved).collect();
    answer.sites.merge_sort_by_key(|site| !site.is_certain);
    let none = format!("nothing in the roots implements `{}`", answer.name);
    workspace.finish_list(answer, none)
}

/// For a method: the declarations that it implements or overrides and, with `takes_fellows`, their
/// other implementations.
pub fn relatives(
    workspace: &Workspace,
    subject: &Subject,
    takes_fellows: bool,
) -> Result<Vec<Site>, Error> {
    let meaning = Meaning::of_all(workspace, &Cursor::all(workspace, subject)?);
    let Some(method) = meaning
        .symbols
        .first()
        .filter(|symbol| symbol.kind == Kind::Function && symbol.owner().is_some())
    else {
        return Ok(Vec::new());
    };
    let mut search = ImplementationSearch {
        workspace,
        unresolved: Vec::new(),
    };
    let bases = search.namesakes(method, |resolver, other| {
        match as_member(resolver, method, &other) {
            Verdict::Use {
                is_certain,
                through: Some(_),
            } => Some((other, is_certain)),
            _ => None,
        }
    })?;
    let mut found: Vec<_> = bases
        .iter()
        .map(|base| (base.clone(), Kinship::Base))
        .collect();
    for (base, is_certain) in bases.iter().filter(|_| takes_fellows).take(MAX_BASES) {
        let fellows = search
            .overriders(base)?
            .into_iter()
            .filter(|(fellow, _)| fellow != method);
        found.extend(fellows.map(|(fellow, is_own_certain)| {
            ((fellow, is_own_certain && *is_certain), Kinship::Fellow)
        }));
    }
    let mut seen = HashSet::default();
    found.retain(|((symbol, _), _)| seen.insert(symbol.key()));
    let row = |((symbol, is_certain), kinship): (JudgedSymbol, _)| Site {
        kinship: Some(kinship),
        ..site(workspace, &symbol, is_certain)
    };
    Ok(found.into_iter().map(row).collect())
}

/// With no symbol to go by: the types that name a type in their headers, or else its namesakes.
fn by_name(workspace: &Workspace, cursor: &Cursor, answer: &mut Answer) -> Result<(), Error> {
    let is_type = workspace
        .files_with(&cursor.name)
        .iter()
        .any(|mention| mention.definition == Some(DefinitionKind::Type));
    if !is_type {
        guesses(workspace, cursor, answer);
        return Ok(());
    }
    let mut files = with_code(workspace, &cursor.name);
    files.retain(|&file| {
        are_kin(
            workspace.corpus.file(file).language,
            cursor.document.language,
        )
    });
    workspace.rank(&mut files, &cursor.path);
    let visit = |scanned: Scanned| {
        let sites = scanned
            .file
            .map(|file| Sites::of_file(workspace, file, scanned.document));
        sites.map_or(Vec::new(), |sites| by_headers(&sites, &cursor.name))
    };
    scan(workspace, &files, visit, |batch| {
        answer.sites.extend(batch.into_iter().flatten());
        true
    })?;
    if answer.sites.is_empty() {
        answer.notes.push(format!(
            "no type names `{}` on the line that declares it",
            cursor.name
        ));
    }
    Ok(())
}

/// An `impl` is shown at the name of its type, and a class with no name at its body.
fn site(workspace: &Workspace, symbol: &Symbol, is_certain: bool) -> Site {
    let mut site = site_of(workspace, symbol, is_certain);
    if symbol.name.is_empty() {
        let named = if symbol.kind == Kind::Impl {
            symbol.ty
        } else {
            symbol.bases.first().copied().unwrap_or_default()
        };
        site.name = symbol.unit.head(named).into();
    }
    site
}

struct ImplementationSearch<'a> {
    workspace: &'a Workspace<'a>,
    /// Rows that stand for no symbol: guesses by the lexer, and assignments of unnamed functions.
    unresolved: Vec<Site>,
}

impl ImplementationSearch<'_> {
    fn subtypes(&mut self, bases: &[Symbol]) -> Result<Vec<JudgedSymbol>, Error> {
        let found = subtypes(self.workspace, bases)?;
        self.unresolved.extend(found.guesses);
        Ok(found.symbols)
    }

    /// What `visit` makes of each member that has this one's name.
    fn namesakes<T: Send>(
        &mut self,
        member: &Symbol,
        visit: impl Fn(&mut Resolver, Symbol) -> Option<T> + Sync,
    ) -> Result<Vec<T>, Error> {
        let workspace = self.workspace;
        let unit = &member.unit;
        let name = &member.name;
        // The lexer misses attributes, and the methods of anonymous classes.
        let trusts_lexer = !unit.rules().assignment_declares && !unit.family.is_with(Family::Java);
        let mut files = match trusts_lexer {
            true => workspace.files_defining(name, unit.family),
            false => with_code(workspace, name),
        };
        files.retain(|&file| are_kin(workspace.corpus.file(file).language, unit.document.language));
        workspace.rank(&mut files, &unit.path);
        if files.len() > MAX_PARSED_FILES {
            workspace.report_limit(|| {
                format!(
                    "`{name}` is in so many files that past the nearest {MAX_PARSED_FILES}, \
                     each is a guess"
                )
            });
        }
        let in_file = |scanned: Scanned| {
            let file = scanned.file?;
            let document = scanned.document;
            let mut focus = occurrences(&document, name);
            focus.retain(|&at| !trusts_lexer || document.markup().definition_at(at).is_none());
            let parsed = scanned.may_parse.then(|| {
                workspace.focused(Some(file), workspace.path(file), document.clone(), &focus)
            });
            let Some(unit) = parsed.flatten() else {
                let sites = Sites::of_file(workspace, file, document);
                let mut lexed = lexed_definitions(&sites.document, name);
                lexed.retain(|(_, kind)| *kind == DefinitionKind::Function);
                return Some((
                    Vec::new(),
                    lexed
                        .iter()
                        .map(|(at, _)| sites.at(*at, name, false))
                        .collect(),
                ));
            };
            let mut resolver = Resolver::new(workspace, unit.clone());
            let found = unit
                .symbols_named(name)
                .filter(|own| own.owner().is_some() && own != member)
                .filter_map(|own| {
                    resolver.start(own.at);
                    visit(&mut resolver, own)
                });
            Some((found.collect(), Vec::new()))
        };
        let mut all = Vec::new();
        scan(workspace, &files, in_file, |batch| {
            for (found, guesses) in batch.into_iter().flatten() {
                all.extend(found);
                self.unresolved.extend(guesses);
            }
            true
        })?;
        Ok(all)
    }

    fn overriders(&mut self, method: &Symbol) -> Result<Vec<JudgedSymbol>, Error> {
        let workspace = self.workspace;
        let family = method.unit.family;
        let Some(base) = Resolver::new(workspace, method.unit.clone()).type_with(method) else {
            return Ok(Vec::new());
        };
        if family == Family::Go {
            let is_abstract = base.symbol.kind == Kind::Interface;
            let types = if is_abstract {
                self.satisfying(&base.symbol)?
            } else {
                Vec::new()
            };
            let own = |(ty, is_certain): JudgedSymbol| {
                let mut resolver = Resolver::new(workspace, ty.unit.clone());
                let found = resolver.member(
                    &Type::Instance(Binding::of(ty)),
                    &method.name,
                    Namespace::Method,
                );
                let own = found.bindings().first()?.symbol.clone();
                (own.owner()?.kind != Kind::Interface).then_some((own, is_certain))
            };
            return Ok(types.into_iter().filter_map(own).collect());
        }
        let lineage = Lineage::of(workspace, &base.symbol);
        self.namesakes(method, |resolver, own| {
            if family == Family::Rust {
                return resolver
                    .overrides(&own, method)
                    .then_some((own, !resolver.is_guess));
            }
            let ty = resolver
                .type_with(&own)
                .filter(|ty| ty.symbol != base.symbol)?;
            let is_certain = lineage.has(&ty.symbol)?;
            let is_alike = !method.unit.rules().overloads
                || resolver
                    .has_signature_of(&Binding::of(own.clone()), &Binding::of(method.clone()));
            is_alike.then_some((own, is_certain))
        })
    }

    /// The Go types that have all of an interface's methods. Each declares the rarest, or embeds
    /// a type that does.
    fn satisfying(&mut self, interface: &Symbol) -> Result<Vec<JudgedSymbol>, Error> {
        let workspace = self.workspace;
        let methods = Resolver::new(workspace, interface.unit.clone()).requirements(interface);
        let count = |method: &&Symbol| workspace.defining(&method.name, Family::Go).len();
        let Some(rarest) = methods.iter().min_by_key(count) else {
            workspace.report_limit(|| "every type implements an interface with no methods".into());
            return Ok(Vec::new());
        };
        let mut types = self.namesakes(rarest, |resolver, own| {
            let ty = resolver.type_with(&own)?;
            resolver
                .has_signature_of(&Binding::of(own), &Binding::of(rarest.clone()))
                .then_some(ty.symbol)
        })?;
        types.extend(rarest.owner());
        let embedders = self.subtypes(&types)?;
        types.extend(embedders.into_iter().map(|(ty, _)| ty));
        let satisfier = |ty: Symbol| {
            let mut resolver = Resolver::new(workspace, ty.unit.clone());
            let is_concrete = ty.kind == Kind::Type && !ty.name.is_empty();
            (is_concrete && resolver.satisfies(&Binding::of(ty.clone()), interface))
                .then_some((ty, !resolver.is_guess))
        };
        Ok(types.into_par_iter().filter_map(satisfier).collect())
    }

    /// The functions that are assigned to a field or a variable.
    fn assigned(&mut self, cursor: &Cursor, meaning: &Meaning) -> Result<Vec<JudgedSymbol>, Error> {
        let search = UseSearch {
            workspace: self.workspace,
            cursor,
            meaning,
            lists_all: false,
            follows_assignments: true,
        };
        let mut found = Vec::new();
        let mut uses = search.run(&mut Answer::default(), &mut |_| {})?;
        uses.retain(|used| used.site.role == Some(Role::Write) && used.site.through.is_none());
        for used in uses {
            match used
                .assigned
                .first()
                .filter(|value| is_function(&value.unit, value.id))
            {
                Some(function) if used.site.is_certain => found.push((function.clone(), true)),
                // What has no name of its own is shown where it is assigned.
                _ => self.unresolved.push(Site {
                    role: None,
                    ..used.site
                }),
            }
        }
        Ok(found)
    }
}
