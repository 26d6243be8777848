//! What implements an interface, extends a class, overrides a method or is assigned to a pointer.

use super::cursor::Cursor;
use super::guess::guesses;
use super::meaning::Meaning;
use super::scan::{MAX_PARSED_FILES, Occurrences, candidates, scan};
use super::sites::{is_function, site_of};
use super::use_search::UseSearch;
use crate::resolve::infer::{Environment, Resolver};
use crate::resolve::rules::Family;
use crate::resolve::symbols::{DeclarationId, Kind, Role};
use crate::resolve::unit::Symbol;
use crate::resolve::{Answer, Error, Subject, Workspace};

/// How many subtypes have their own subtypes looked for.
const MAX_SUBTYPES: usize = 300;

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
        .find(|it| it.kind != Kind::Constructor)
    else {
        guesses(workspace, cursor, &mut answer);
        return workspace.finish(answer);
    };
    let mut search = ImplementationSearch {
        workspace,
        notes: Vec::new(),
    };
    let mut found = match target.kind {
        kind if kind.is_type() => search.subtypes(target)?,
        _ if target.owner().is_some()
            && (target.kind.is_callable() || target.unit.rules().assignment_declares) =>
        {
            search.overriders(target)?
        }
        _ => Vec::new(),
    };
    let mut written = Vec::new();
    if target.kind.is_variable() || target.unit.family == Family::Script && target.owner().is_some()
    {
        let uses = UseSearch {
            workspace,
            cursor,
            meaning: &meaning,
            follows_calls: true,
        };
        for used in uses
            .run(&mut search.notes, &mut |_| {})?
            .into_iter()
            .filter(|it| it.site.role == Some(Role::Write))
        {
            match used
                .assigned
                .first()
                .filter(|it| is_function(&it.unit, it.id))
            {
                Some(function) if used.site.is_certain => found.push((function.clone(), true)),
                // What has no name of its own is shown where it is assigned.
                _ => written.push(crate::resolve::Site {
                    role: None,
                    ..used.site
                }),
            }
        }
    }
    let mut seen = foldhash::HashSet::default();
    found.retain(|it| seen.insert((it.0.unit.id, it.0.at)));
    answer.sites = found
        .iter()
        .map(|it| site(workspace, &it.0, it.1 && meaning.is_certain))
        .chain(written)
        .collect();
    answer.sites.sort_by_key(|it| !it.is_certain);
    answer.notes = search.notes;
    if answer.sites.is_empty() {
        answer
            .notes
            .push(format!("nothing in the roots implements `{}`", answer.name));
    }
    workspace.finish(answer)
}

/// An `impl` is shown at the name of its type, and a class with no name at its body.
fn site(workspace: &Workspace, symbol: &Symbol, is_certain: bool) -> crate::resolve::Site {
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

/// With whether it is certain.
type Found = (Symbol, bool);

struct ImplementationSearch<'a> {
    workspace: &'a Workspace<'a>,
    notes: Vec<String>,
}

impl ImplementationSearch<'_> {
    /// What `visit` finds in each file that has a name, or only in those that define it.
    fn each(
        &mut self,
        name: &str,
        near: &Symbol,
        only_defining: bool,
        visit: impl Fn(&mut Resolver) -> Vec<Found> + Sync,
    ) -> Result<Vec<Found>, Error> {
        let (workspace, unit) = (self.workspace, &near.unit);
        let mut files = candidates(workspace, name, unit.document.language, &unit.path);
        if only_defining && !unit.rules().assignment_declares && unit.family != Family::Java {
            let defining = foldhash::HashSet::from_iter(
                workspace
                    .defining(name, unit.family)
                    .into_iter()
                    .map(|it| it.0),
            );
            files.retain(|file| defining.contains(file));
        }
        if files.len() > MAX_PARSED_FILES {
            self.notes.push(format!(
                "{} files have `{name}`, and only the nearest {MAX_PARSED_FILES} were read",
                files.len()
            ));
            files.truncate(MAX_PARSED_FILES);
        }
        let mut found = Vec::new();
        let in_file = |file: Occurrences| file.resolver.map_or(Vec::new(), |mut it| visit(&mut it));
        scan(workspace, &files, name, &|_, _| true, in_file, |batch| {
            found.extend(batch);
            true
        })?;
        Ok(found)
    }

    fn overriders(&mut self, method: &Symbol) -> Result<Vec<Found>, Error> {
        self.each(&method.name, method, true, |resolver| {
            let unit = resolver.focus.clone();
            let overrider = |&id: &DeclarationId| {
                let own = unit.symbol(id);
                resolver.start(own.at);
                let is_abstract = own.owner().is_some_and(|it| it.kind == Kind::Interface)
                    && unit.family == Family::Go;
                (!is_abstract && resolver.overrides(&own, method))
                    .then_some((own, !resolver.is_guess))
            };
            unit.named(&method.name)
                .iter()
                .filter_map(overrider)
                .collect()
        })
    }

    fn subtypes(&mut self, ty: &Symbol) -> Result<Vec<Found>, Error> {
        let is_go = ty.unit.family == Family::Go;
        if is_go && ty.kind == Kind::Interface {
            return self.satisfying(ty);
        }
        let mut found = vec![(ty.clone(), true)];
        for position in 0.. {
            let Some((base, _)) = found.get(position).cloned() else {
                break;
            };
            if position == MAX_SUBTYPES {
                self.notes.push(format!(
                    "only the first {MAX_SUBTYPES} subtypes were searched for their own"
                ));
                break;
            } else if base.name.is_empty() {
                continue;
            }
            let direct = self.each(&base.name, &base, false, |resolver| {
                direct_subtypes(resolver, &base)
            })?;
            let new = Vec::from_iter(direct.into_iter().filter(|it| !found.contains(it)));
            found.extend(new);
        }
        Ok(found.split_off(1))
    }

    /// The Go types that have all of an interface's methods, found by way of its rarest.
    fn satisfying(&mut self, interface: &Symbol) -> Result<Vec<Found>, Error> {
        let workspace = self.workspace;
        let methods = Resolver::new(workspace, interface.unit.clone()).methods_of(interface);
        let Some(rarest) = methods
            .iter()
            .min_by_key(|it| workspace.defining(&it.name, Family::Go).len())
        else {
            self.notes
                .push("every type implements an interface with no methods".into());
            return Ok(Vec::new());
        };
        self.each(&rarest.name, interface, true, |resolver| {
            let unit = resolver.focus.clone();
            let implementer = |&id: &DeclarationId| {
                resolver.start(unit[id].at);
                let ty = resolver
                    .type_with(&unit.symbol(id))
                    .filter(|it| it.symbol.kind == Kind::Type)?;
                resolver
                    .satisfies(&ty, interface)
                    .then_some((ty.symbol, !resolver.is_guess))
            };
            unit.named(&rarest.name)
                .iter()
                .filter_map(implementer)
                .collect()
        })
    }
}

/// The types of one file that name this one as a base, and the `impl`s of it or for it.
fn direct_subtypes(resolver: &mut Resolver, base: &Symbol) -> Vec<Found> {
    let unit = resolver.focus.clone();
    let mut is_subtype = |it: &Symbol| {
        resolver.start(it.at);
        let mut named = it.bases.clone();
        named.extend((it.kind == Kind::Impl && unit.family == Family::Rust).then_some(it.ty));
        let is_base = |ty| {
            resolver
                .evaluate(&unit, ty, &Environment::default())
                .instance()
                .symbol()
                == Some(base)
        };
        named.into_iter().any(is_base)
    };
    let types = unit.ids().map(|id| unit.symbol(id));
    let is_literal = |it: &Symbol| it.name.is_empty() && unit.family == Family::Script;

    types
        .filter(|it| {
            matches!(it.kind, Kind::Type | Kind::Interface | Kind::Impl)
                && !is_literal(it)
                && is_subtype(it)
        })
        .map(|it| (it, true))
        .collect()
}
