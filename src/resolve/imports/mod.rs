//! Where the other files are: each language's modules, packages and includes.

mod accessors;
mod c;
mod csharp;
mod go;
mod installed;
mod java;
mod located;
mod manifest;
mod namespaces;
pub mod platform;
mod python;
mod ruby;
mod rust;
mod script;
mod standard;

use std::sync::Arc;

pub(super) use accessors::by_accessor;
pub use c::SearchPath;
pub(super) use c::{IncludeClosure, namespace_of, redeclarations};
pub(super) use go::buildable;
pub use go::{Constraint, Module};
pub(super) use installed::{InstalledSources, installed_sources};
pub(super) use namespaces::in_parts;
use standard::STANDARD;
pub(super) use standard::is_standard;

use super::infer::{Binding, Package, Resolution, Resolver, Type};
use super::rules::Family;
use super::symbols::{Namespace, ScopeId, WHOLE_EXPORT};
use super::unit::{Symbol, Unit};

/// What has been read of manifests and folders.
#[derive(Default)]
pub(super) struct Projects {
    c: c::Headers,
    go: go::Modules,
    python: python::Paths,
    rust: rust::Crates,
    script: script::Packages,
}

/// The module that an import's path names.
pub(super) fn module(
    resolver: &mut Resolver,
    from: &Arc<Unit>,
    path: &str,
    scope: ScopeId,
) -> Resolution {
    match from.family {
        Family::C | Family::CSharp | Family::Java | Family::Kotlin | Family::Php | Family::Ruby => {
            Resolution::Package(Package::Named(path.into()))
        }
        Family::Go => go::package(resolver, from, path),
        Family::Python => python::module(resolver, from, path),
        Family::Rust => rust::module(resolver, from, path, scope),
        Family::Script => script::module(resolver, from, path),
    }
}

/// A name that no scope of its file declares.
pub(super) fn global(
    resolver: &mut Resolver,
    from: &Arc<Unit>,
    name: &str,
    namespace: Namespace,
) -> Resolution {
    match from.family {
        Family::C => c::unincluded(resolver, from, name, namespace),
        Family::Go => go::global(resolver, from, name),
        Family::CSharp => csharp::global(resolver, from, name, namespace),
        Family::Java => java::global(resolver, from, name, namespace),
        Family::Kotlin => java::kotlin_global(resolver, from, name, namespace),
        // A plain call can mean nothing but a function, and all of the roots' have been searched.
        Family::Php if namespace == Namespace::Method => Resolution::outside("", name),
        Family::Php => namespaces::undefined(resolver, from, "", name),
        Family::Ruby => ruby::global(resolver, from, name),
        Family::Python => STANDARD.python_globals.global(name),
        Family::Rust => rust::global(resolver, from, name, namespace),
        Family::Script => script::global(resolver, from, name, namespace),
    }
}

/// What the roots declare under this name in a namespace that many files share.
pub(super) fn in_namespace(
    resolver: &mut Resolver,
    from: &Arc<Unit>,
    path: &str,
    name: &str,
    namespace: Namespace,
) -> Resolution {
    match from.family {
        Family::Kotlin => match java::member(resolver, from, path, name, namespace) {
            found @ Resolution::Found(_) => found,
            _ => Resolution::Unknown,
        },
        Family::CSharp => namespaces::declared(resolver, from, path, name, namespace)
            .or_else(|| csharp::inner_namespace(resolver, path, name, namespace)),
        _ => namespaces::declared(resolver, from, path, name, namespace),
    }
}

pub(super) fn package_member(
    resolver: &mut Resolver,
    from: &Arc<Unit>,
    package: &Package,
    name: &str,
    namespace: Namespace,
) -> Resolution {
    match (from.family, package) {
        (Family::C, Package::Named(path)) => c::member(resolver, from, path, name, namespace),
        (Family::Go, Package::Folder(folder)) => go::member(resolver, folder, name, None),
        (Family::Java | Family::Kotlin, Package::Named(path)) => {
            java::member(resolver, from, path, name, namespace)
        }
        (Family::CSharp, Package::Named(path)) => {
            in_namespace(resolver, from, path, name, namespace).or_else(|| {
                match is_standard(from.family, path) {
                    true => namespaces::missing(resolver, from, path, name, namespace),
                    false => namespaces::undefined(resolver, from, "", name),
                }
            })
        }
        (Family::Php | Family::Ruby, Package::Named(path)) => {
            in_namespace(resolver, from, path, name, namespace)
                .or_else(|| namespaces::missing(resolver, from, path, name, namespace))
        }
        (Family::Python, Package::Folder(folder)) => python::in_namespace(resolver, folder, name),
        (Family::Python, Package::Named(_)) => python::top_level(resolver, from, name),
        _ => Resolution::Unknown,
    }
}

/// A member of a module that the module's own file does not declare.
pub(super) fn submodule(resolver: &mut Resolver, module: &Symbol, name: &str) -> Resolution {
    match module.unit.family {
        Family::Python if module.unit.path.file_stem() == Some("__init__".as_ref()) => {
            python::submodule(resolver, &module.unit, name)
        }
        Family::Rust => rust::submodule(resolver, module, name),
        // What CommonJS exports as a whole is the default.
        Family::Script if name == "default" => resolver.member(
            &Type::Instance(Binding::of(module.clone())),
            WHOLE_EXPORT,
            Namespace::Any,
        ),
        Family::Script if name == WHOLE_EXPORT => Resolution::of_symbols([module.clone()]),
        _ => Resolution::Unknown,
    }
}
