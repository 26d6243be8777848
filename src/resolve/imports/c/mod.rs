//! The names of C and C++ outside functions: in the file, in what it includes, and in the sources
//! that the linker would add.

mod closure;
mod includes;

use std::sync::Arc;

use foldhash::HashSet;

pub use closure::{Headers, IncludeClosure};
pub use includes::SearchPath;

use crate::corpus::FileRef;
use crate::resolve::Workspace;
use crate::resolve::infer::{Outside, Package, Resolution, Resolver};
use crate::resolve::symbols::*;
use crate::resolve::unit::{Symbol, Unit};
use crate::syntax::DefinitionKind;

/// How many files that define a name are parsed in search of the right one.
const MAX_CANDIDATES: usize = 12;

pub fn namespace_of(unit: &Unit, scope: ScopeId) -> Package {
    Package::Named(path_of(unit, scope))
}

fn path_of(unit: &Unit, scope: ScopeId) -> String {
    let owners = unit
        .outwards(scope)
        .filter_map(|it| unit[it].owner.filter(|&it| it != FILE));
    let mut names = Vec::from_iter(owners.map(|it| &*unit[it].name));
    names.reverse();
    names.join("::")
}

fn is_header(workspace: &Workspace, file: FileRef) -> bool {
    let file = workspace.corpus.file(file);
    let is_source = [".c", ".cc", ".cpp", ".cxx", ".cu", ".C", ".c++"]
        .iter()
        .any(|it| file.path.ends_with(it.as_bytes()));
    !is_source && file.language.name() == "cpp"
}

/// A name to be found in one namespace.
struct Wanted<'a> {
    path: &'a str,
    name: &'a str,
    namespace: Namespace,
}

impl Wanted<'_> {
    fn declared_in(&self, unit: &Arc<Unit>) -> Vec<Symbol> {
        let is_wanted = |it: &Symbol| match (unit[it.scope].kind, it.owner()) {
            (ScopeKind::Module, _) => {
                it.kind == Kind::Macro && self.path.is_empty()
                    || path_of(unit, it.scope) == self.path
            }
            // As in `void ns::f() {}`.
            (_, Some(owner)) => {
                owner.kind == Kind::Impl
                    && self.path.rsplit("::").next() == Some(unit.label(owner.id))
            }
            _ => false,
        };
        let named = unit.named(self.name).iter().map(|&id| unit.symbol(id));
        named
            .filter(|it| self.namespace.accepts(it) && is_wanted(it))
            .collect()
    }

    /// The headers and the sources that may declare it.
    fn candidates(&self, resolver: &Resolver) -> (Vec<FileRef>, Vec<FileRef>) {
        let (workspace, focus) = (resolver.workspace, &resolver.focus);
        let mut all = workspace.defining(self.name, focus.family);
        all.retain(|&(file, kind)| match (self.namespace, kind) {
            _ if !is_header(workspace, file) => {
                matches!(
                    kind,
                    DefinitionKind::Function | DefinitionKind::Variable | DefinitionKind::Constant
                ) && self.namespace != Namespace::Tag
            }
            (Namespace::Tag, _) => kind == DefinitionKind::Type,
            (_, DefinitionKind::Member) => self.namespace == Namespace::Type,
            _ => true,
        });
        all.into_iter()
            .map(|it| it.0)
            .partition(|&file| is_header(workspace, file))
    }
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
    let is_settled =
        |found: &[Symbol]| found.iter().any(|it| !it.is_prototype && !it.is_inactive());
    if !is_settled(&found) && !from.is_prelude() {
        let (headers, sources) = wanted.candidates(resolver);
        if found.is_empty() {
            found = included(resolver, &wanted, &headers);
        }
        // A header may also have a stub for builds that leave the real thing out.
        if found.iter().any(|it| it.is_prototype) {
            let bodies = linked(resolver, &wanted, sources);
            let is_static = found.iter().any(|it| it.is_private && it.is_prototype);
            found.splice(..0, bodies.into_iter().filter(|_| !is_static));
        }
    }
    found.sort_by_key(|it| (it.is_prototype, it.is_inactive()));
    match found.first() {
        Some(it) if it.kind == Kind::Module => {
            Resolution::Package(namespace_of(&it.unit, it.members.unwrap_or_default()))
        }
        Some(it) if it.kind == Kind::Import => resolver.follow(it),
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
    if !all.iter().any(|it| it.is_private) {
        let (headers, sources) = wanted.candidates(resolver);
        match declared.is_prototype {
            true => all.extend(linked(resolver, &wanted, sources)),
            false => all.extend(
                included(resolver, &wanted, &headers)
                    .into_iter()
                    .filter(|it| it.is_prototype),
            ),
        }
    }
    all.retain(|it| it.kind == declared.kind);
    all
}

/// The declarations in the nearest header that has any.
fn included(resolver: &mut Resolver, wanted: &Wanted, headers: &[FileRef]) -> Vec<Symbol> {
    let mut unseen = HashSet::from_iter(headers.iter().copied());
    let (mut found, mut parsed) = (Vec::<Symbol>::new(), 0);
    for position in 0.. {
        let is_found = found.iter().any(|it| !it.is_inactive());
        if is_found || unseen.is_empty() || parsed == MAX_CANDIDATES {
            break;
        }
        let Some(file) = resolver
            .included
            .get(position, resolver.workspace, &resolver.focus)
        else {
            break;
        };
        if let Some(unit) = unseen.remove(&file).then(|| resolver.unit(file)).flatten() {
            found.extend(wanted.declared_in(&unit));
            parsed += 1;
        }
    }
    found
}

/// The definition that other files can link to. Any others are taken for copies of it.
fn linked(resolver: &mut Resolver, wanted: &Wanted, mut sources: Vec<FileRef>) -> Vec<Symbol> {
    let workspace = resolver.workspace;
    workspace.rank(&mut sources, &resolver.focus.path);
    for (position, &file) in sources.iter().enumerate().take(MAX_CANDIDATES) {
        let mut found = resolver
            .unit(file)
            .map_or(Vec::new(), |unit| wanted.declared_in(&unit));
        found.retain(|it| !it.is_private && !it.is_prototype && it.kind != Kind::Macro);
        if !found.is_empty() {
            let is_product = |&other: &FileRef| {
                !workspace
                    .corpus
                    .file(other)
                    .flags
                    .has(crate::walk::FileFlags::TEST)
                    && !workspace
                        .corpus
                        .file(other)
                        .flags
                        .has(crate::walk::FileFlags::AUXILIARY)
            };
            let others = sources[position + 1..].iter().copied().filter(is_product);
            resolver.copies = (
                wanted.name.into(),
                others.filter(|_| !found[0].unit.is_cpp).collect(),
            );
            return found;
        }
    }
    Vec::new()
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
    let (workspace, wanted) = (
        resolver.workspace,
        Wanted {
            path: "",
            name,
            namespace,
        },
    );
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
            found = resolver
                .unit(file)
                .map_or(Vec::new(), |unit| wanted.declared_in(&unit));
        }
    }
    // A header's includer has to supply the name, and there is only one that it can supply.
    let is_supplied = headers.len() == 1
        && resolver
            .focus
            .file()
            .is_some_and(|it| is_header(workspace, it));
    resolver.is_guess |= found
        .first()
        .is_some_and(|it| !is_supplied || it.unit.file() != Some(headers[0]));
    match found.first() {
        Some(it) if it.kind == Kind::Module => Resolution::Package(Package::Named(name.into())),
        Some(_) => Resolution::of_symbols(found),
        // It may be a member of a class or a namespace that could not be followed.
        None if from.is_cpp && !workspace.defining(name, from.family).is_empty() => {
            Resolution::Unknown
        }
        None => Resolution::outside("", name),
    }
}
