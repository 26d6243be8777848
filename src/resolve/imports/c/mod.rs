//! The names of C and C++ outside functions: in the file, in what it includes, and in the sources
//! that the linker would add.

mod closure;
mod database;
mod headers;
mod namesakes;
mod search_path;
mod wanted;

use std::sync::Arc;

pub use closure::IncludeClosure;
pub use headers::Headers;
use namesakes::is_header;
pub use search_path::SearchPath;
use wanted::{MAX_CANDIDATES, Wanted, in_fragments, included, linked, path_of};

use super::standard::STANDARD;
use crate::corpus::FileRef;
use crate::resolve::infer::{Outside, Package, Resolution, Resolver};
use crate::resolve::symbols::{Kind, Namespace, ScopeId};
use crate::resolve::unit::{Symbol, Unit};
use crate::sort::MergeSort;

pub fn namespace_of(unit: &Unit, scope: ScopeId) -> Package {
    Package::Named(path_of(unit, scope))
}

pub fn member(
    resolver: &mut Resolver,
    from: &Arc<Unit>,
    path: &str,
    name: &str,
    namespace: Namespace,
) -> Resolution {
    let wanted = Wanted {
        path,
        name,
        namespace,
    };
    let mut found = wanted.declared_in(from);
    if from.id != resolver.focus.id && !from.is_prelude() && found.is_empty() {
        found = wanted.declared_in(&resolver.focus);
    }
    let is_settled = |found: &[Symbol]| {
        found
            .iter()
            .any(|symbol| !symbol.is_prototype && !symbol.is_inactive())
    };
    if !is_settled(&found) && !from.is_prelude() {
        let (headers, sources) = wanted.candidates(resolver);
        if found.is_empty() {
            found = included(resolver, &wanted, &headers);
        }
        if found
            .iter()
            .all(|symbol| symbol.is_prototype && symbol.is_private)
        {
            found.extend(in_fragments(resolver, &wanted));
        }
        // A header may also have a stub for builds that leave the real thing out.
        if found.iter().any(|symbol| symbol.is_prototype) {
            let mut bodies = linked(resolver, &wanted, sources);
            if bodies.is_empty() && from.is_cpp {
                // A library that is all headers keeps its bodies in one of them.
                bodies = linked(resolver, &wanted, headers);
            }
            let is_static = found
                .iter()
                .any(|symbol| symbol.is_private && symbol.is_prototype);
            found.splice(..0, bodies.into_iter().filter(|_| !is_static));
        }
    }
    found.merge_sort_by_key(|symbol| (symbol.is_prototype, symbol.is_inactive()));
    match found.first() {
        Some(found) if found.kind == Kind::Module => {
            Resolution::Package(namespace_of(&found.unit, found.members.unwrap_or_default()))
        }
        Some(found) if found.kind == Kind::Import => resolver.follow(found),
        Some(_) => Resolution::of_symbols(found),
        None => Resolution::Unknown,
    }
}

/// The prototypes and the definition of a function or a variable that one of them declares.
pub fn redeclarations(resolver: &mut Resolver, declared: &Symbol) -> Vec<Symbol> {
    let path = path_of(&declared.unit, declared.scope);
    let wanted = Wanted {
        path: &path,
        name: &declared.name,
        namespace: Namespace::Ordinary,
    };
    let mut all = wanted.declared_in(&declared.unit);
    if !all.iter().any(|symbol| symbol.is_private) {
        let (headers, sources) = wanted.candidates(resolver);
        match declared.is_prototype {
            true => all.extend(linked(resolver, &wanted, sources)),
            false => all.extend(
                included(resolver, &wanted, &headers)
                    .into_iter()
                    .filter(|symbol| symbol.is_prototype),
            ),
        }
    }
    all.retain(|symbol| symbol.kind == declared.kind);
    all
}

/// A name that no header in sight declares. A header may rely on its includer, and a build may add
/// folders to search, so the product's own definition is a fair guess.
pub fn unincluded(
    resolver: &mut Resolver,
    from: &Arc<Unit>,
    name: &str,
    namespace: Namespace,
) -> Resolution {
    if name == "std" {
        return Resolution::Outside(Outside {
            module: name.into(),
            ..Outside::default()
        });
    }
    let workspace = resolver.workspace;
    let wanted = Wanted {
        path: "",
        name,
        namespace,
    };
    let (mut headers, mut sources) = wanted.candidates(resolver);
    let is_product = |&file: &FileRef| {
        !workspace.is_auxiliary(file) || workspace.path(file).parent() == from.path.parent()
    };
    headers.retain(is_product);
    sources.retain(is_product);
    workspace.rank(&mut headers, &from.path);
    let mut found = linked(resolver, &wanted, sources);
    for &file in headers.iter().take(MAX_CANDIDATES / 4) {
        if found.is_empty() {
            found = wanted.declared_in_file(resolver, file);
        }
    }
    // A header's includer has to supply the name, and there is only one that it can supply.
    let is_supplied = headers.len() == 1
        && resolver
            .focus
            .file()
            .is_some_and(|file| is_header(workspace, file));
    resolver.is_guess |= found
        .first()
        .is_some_and(|symbol| !is_supplied || symbol.unit.file() != Some(headers[0]));
    match found.first() {
        Some(found) if found.kind == Kind::Module => {
            Resolution::Package(Package::Named(name.into()))
        }
        Some(_) => Resolution::of_symbols(found),
        // It may be a member of a class or a namespace that could not be followed.
        None if from.is_cpp && !workspace.defining(name, from.family).is_empty() => {
            Resolution::Unknown
        }
        None => STANDARD.c_globals.global(name),
    }
}
