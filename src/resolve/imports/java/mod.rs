//! Java's and Kotlin's packages: the files with one `package` clause, in whatever folders.

mod classpath;

use std::sync::Arc;

use itertools::Itertools;

use super::namespaces;
use super::standard::{STANDARD, is_standard};
use crate::corpus::FileRef;
use crate::resolve::Workspace;
use crate::resolve::infer::{Outside, Package, Resolution, Resolver};
use crate::resolve::rules::Family;
use crate::resolve::symbols::Namespace;
use crate::resolve::unit::Unit;
use crate::syntax::DefinitionKind;
use crate::walk::parent;

/// Their classes share Java's packages.
const JVM_LANGUAGES: [&str; 4] = ["java", "kotlin", "scala", "groovy"];

pub fn global(
    resolver: &mut Resolver,
    from: &Arc<Unit>,
    name: &str,
    namespace: Namespace,
) -> Resolution {
    if namespace == Namespace::Method {
        return Resolution::Unknown;
    }
    match member(resolver, from, &from.package, name, namespace) {
        // It starts a qualified name only if some file's package starts so too.
        Resolution::Package(_)
            if is_standard(from.family, name)
                || from.package.split('.').next() == Some(name)
                || is_folder(resolver.workspace, name) =>
        {
            Resolution::Package(Package::Named(name.into()))
        }
        Resolution::Package(_) => Resolution::Unknown,
        Resolution::Found(all) => Resolution::Found(all),
        _ => STANDARD.java_globals.global(name),
    }
}

/// The file's own package is one of its scopes in Kotlin, so it has been searched already.
pub fn kotlin_global(
    resolver: &mut Resolver,
    from: &Arc<Unit>,
    name: &str,
    namespace: Namespace,
) -> Resolution {
    let is_top_package =
        is_standard(from.family, name) || from.package.split('.').next() == Some(name);
    match namespace {
        Namespace::Field | Namespace::Type if is_top_package => {
            Resolution::Package(Package::Named(name.into()))
        }
        Namespace::Extension => Resolution::Unknown,
        _ => STANDARD
            .kotlin_globals
            .global(name)
            .or_else(|| namespaces::undefined(resolver, from, "", name)),
    }
}

fn is_folder(workspace: &Workspace, name: &str) -> bool {
    workspace.files_with(name).iter().any(|mention| {
        let path = workspace.corpus.file(mention.file).path;
        path.split(|&byte| byte == b'/')
            .any(|part| part == name.as_bytes())
    })
}

pub fn member(
    resolver: &mut Resolver,
    from: &Arc<Unit>,
    package: &str,
    name: &str,
    namespace: Namespace,
) -> Resolution {
    let in_kotlin = namespaces::declared(resolver, from, package, name, namespace);
    if in_kotlin.is_found() || namespace == Namespace::Extension {
        return in_kotlin;
    }
    let workspace = resolver.workspace;
    let mut files = workspace.defining(name, from.family);
    files.retain(|&(file, _)| workspace.family(file) == Some(Family::Java));
    let folder = package.replace('.', "/");
    let file_name = format!("{name}.java");
    let has_package = workspace.has_word(package.rsplit('.').next().unwrap_or_default());
    files.retain(|&(file, kind)| {
        let path = workspace.path(file);
        let is_placed = path
            .parent()
            .is_some_and(|parent| parent.ends_with(&folder) || parent == from.folder());
        kind == DefinitionKind::Type
            && (is_placed || (path.ends_with(&file_name) && has_package(file)))
    });
    let mut files: Vec<_> = files.into_iter().map(|(file, _)| file).collect();
    workspace.rank(&mut files, &from.path);
    let distance = |&file: &FileRef| classpath::distance(workspace, from, file, package);
    let tiers = match files.len() {
        0 | 1 => vec![files],
        _ => {
            let by_distance = files.into_iter().into_group_map_by(distance).into_iter();
            let sorted = by_distance.sorted_by_key(|(distance, _)| *distance);
            sorted.map(|(_, files)| files).collect()
        }
    };
    for files in tiers {
        // Most other files that define the name have it as a nested class.
        let (named, others): (Vec<_>, _) = files
            .into_iter()
            .partition(|&file| workspace.path(file).ends_with(&file_name));
        let mut declared = |file| declared_in(resolver, file, package, name);
        let mut found: Vec<_> = named.into_iter().filter_map(&mut declared).collect();
        if found.is_empty() {
            found.extend(others.into_iter().find_map(declared));
        }
        if !found.is_empty() {
            return resolver.one_of(found);
        }
    }
    // By convention, only a package's name starts with a small letter.
    if name.starts_with(char::is_lowercase) && namespace != Namespace::Ordinary {
        let dot = if package.is_empty() { "" } else { "." };
        return Resolution::Package(Package::Named(format!("{package}{dot}{name}")));
    }
    if name.ends_with("Kt") && from.family == Family::Java {
        // The class that Kotlin makes of a file has that file's top-level names.
        return Resolution::Package(Package::Named(package.into()));
    }
    if may_be_in_roots(workspace, from, package, name) {
        return Resolution::Unknown;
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

fn declared_in(
    resolver: &mut Resolver,
    file: FileRef,
    package: &str,
    name: &str,
) -> Option<Resolution> {
    let unit = resolver
        .unit(file)
        .filter(|unit| *unit.package == *package)?;
    Some(Resolution::of_symbols(unit.top_level(name))).filter(Resolution::is_found)
}

/// A package that the roots declare may have classes that are generated, or in another language.
fn may_be_in_roots(workspace: &Workspace, from: &Unit, package: &str, name: &str) -> bool {
    let is_jvm = |file| JVM_LANGUAGES.contains(&workspace.corpus.file(file).language.name());
    let last_part = package.rsplit('.').next().unwrap_or_default();
    let has_package = workspace.has_word(last_part);
    let is_foreign_namesake = |file| workspace.family(file).is_none() && is_jvm(file);
    let namesakes = workspace.files_with(name);
    let mut defining = namesakes
        .iter()
        .filter(|namesake| namesake.definition.is_some());
    let folder = package.replace('.', "/");
    let is_placed = |file| parent(workspace.corpus.file(file).path).ends_with(folder.as_bytes());
    let has_files = || {
        let mentions = workspace.files_with(last_part);
        mentions
            .iter()
            .any(|mention| is_placed(mention.file) && is_jvm(mention.file))
    };
    *from.package == *package
        || (!is_standard(from.family, package)
            && (defining
                .any(|namesake| is_foreign_namesake(namesake.file) && has_package(namesake.file))
                || has_files()))
}
