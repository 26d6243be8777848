//! Java's packages: the files with one `package` clause, in whatever folders.

use std::sync::Arc;

use crate::resolve::infer::{Outside, Package, Resolution, Resolver};
use crate::resolve::symbols::{FILE_SCOPE, Kind, Namespace};
use crate::resolve::unit::Unit;
use crate::syntax::DefinitionKind;

pub fn global(
    resolver: &mut Resolver,
    from: &Arc<Unit>,
    name: &str,
    namespace: Namespace,
) -> Resolution {
    if namespace == Namespace::Method {
        return Resolution::Unknown;
    }
    match member(resolver, from, &from.package, name) {
        // It starts a qualified name only if some file's package starts so too.
        Resolution::Package(_)
            if name == "java"
                || from.package.split('.').next() == Some(name)
                || is_folder(resolver, name) =>
        {
            Resolution::Package(Package::Named(name.into()))
        }
        Resolution::Package(_) => Resolution::Unknown,
        Resolution::Found(all) => Resolution::Found(all),
        _ => Resolution::outside("", name),
    }
}

fn is_folder(resolver: &Resolver, name: &str) -> bool {
    let all = resolver.workspace.files_with(name);
    let has = |file| {
        resolver
            .workspace
            .corpus
            .file(file)
            .path
            .split(|&it| it == b'/')
            .any(|it| it == name.as_bytes())
    };
    all.iter().any(|it| has(it.file))
}

pub fn member(resolver: &mut Resolver, from: &Arc<Unit>, package: &str, name: &str) -> Resolution {
    let workspace = resolver.workspace;
    let mut files = workspace.defining(name, from.family);
    let (folder, file_name) = (package.replace('.', "/"), format!("{name}.java"));
    let has_package = workspace.has_word(package.rsplit('.').next().unwrap_or_default());
    files.retain(|&(file, kind)| {
        let path = workspace.path(file);
        let is_placed = path
            .parent()
            .is_some_and(|it| it.ends_with(&folder) || it == from.folder());
        kind == DefinitionKind::Type
            && (is_placed || (path.ends_with(&file_name) && has_package(file)))
    });
    let mut files = Vec::from_iter(files.into_iter().map(|it| it.0));
    workspace.rank(&mut files, &from.path);
    files.sort_by_key(|&file| !workspace.path(file).ends_with(&file_name));
    for file in files {
        if let Some(unit) = resolver.unit(file).filter(|unit| *unit.package == *package) {
            let declared = unit
                .named_in(FILE_SCOPE, name)
                .iter()
                .filter(|&&id| unit[id].kind != Kind::Import);
            let found = Resolution::of_symbols(declared.map(|&id| unit.symbol(id)));
            if found.is_found() {
                return found;
            }
        }
    }
    // By convention, only a package's name starts with a small letter.
    if name.starts_with(char::is_lowercase) {
        let dot = if package.is_empty() { "" } else { "." };
        return Resolution::Package(Package::Named(format!("{package}{dot}{name}")));
    }
    resolver.outside_member(
        &Outside {
            module: package.into(),
            ..Outside::default()
        },
        name,
        Namespace::Any,
    )
}
