//! Namespaces and classes that many files add to. The index tells which files define a name, so
//! neither the layout of folders nor an autoloader's settings matter.

use std::cmp::Reverse;
use std::path::Path;
use std::sync::Arc;

use bstr::ByteSlice;

use crate::corpus::FileRef;
use crate::resolve::Workspace;
use crate::resolve::candidates::shared_depth;
use crate::resolve::infer::{Binding, Outside, Resolution, Resolver};
use crate::resolve::rules::Family;
use crate::resolve::symbols::{Kind, Namespace, UNKNOWN};
use crate::resolve::unit::{Symbol, Unit};
use crate::sort::MergeSort;
use crate::syntax::DefinitionKind;

/// How many files are parsed for one name.
const MAX_FILES: usize = 60;

/// A module that wraps a whole library is reopened in every file. The likeliest few serve.
const MAX_PARTS: usize = 8;

/// The declarations of a name at the top of a namespace.
pub fn declared(
    resolver: &mut Resolver,
    from: &Arc<Unit>,
    path: &str,
    name: &str,
    namespace: Namespace,
) -> Resolution {
    let workspace = resolver.workspace;
    among(
        resolver,
        from,
        (path, name),
        namespace,
        "top",
        |file, kind| may_be_at_top(workspace, file, kind, (path, name), namespace),
    )
}

/// The same, where the path may be that of a partial or reopened class.
pub fn in_parts(
    resolver: &mut Resolver,
    from: &Arc<Unit>,
    path: &str,
    name: &str,
    namespace: Namespace,
) -> Resolution {
    among(
        resolver,
        from,
        (path, name),
        namespace,
        "parts",
        |_, kind| namespace != Namespace::Type || kind == DefinitionKind::Type,
    )
}

/// `test_name` keeps what was found with one `may_declare` from serving another.
fn among(
    resolver: &mut Resolver,
    from: &Arc<Unit>,
    (path, name): (&str, &str),
    namespace: Namespace,
    test_name: &str,
    may_declare: impl Fn(FileRef, DefinitionKind) -> bool,
) -> Resolution {
    let key = (
        from.id,
        format!("{test_name} {path}.{name}").into(),
        namespace,
    );
    resolver.remembered(key, |resolver| {
        let declared_in = |unit: &Arc<Unit>| {
            let named = unit.symbols_named(name);
            let is_wanted = |symbol: &Symbol| {
                unit[symbol.scope].path.as_deref() == Some(path)
                    && symbol.kind != Kind::Import
                    && namespace.accepts(symbol)
                    && (!symbol.is_private || symbol.owner().is_some() || unit.id == from.id)
            };
            named.filter(is_wanted).collect::<Vec<_>>()
        };
        let mut found = declared_in(from);
        let candidates = candidate_files(resolver.workspace, from, path, name);
        let mut files = candidates
            .into_iter()
            .filter(|&(file, kind)| may_declare(file, kind));
        for (file, _) in files.by_ref().take(MAX_FILES) {
            found.extend(resolver.unit(file).iter().flat_map(declared_in));
            if found.len() >= MAX_PARTS && found[0].open_path().is_some() {
                return Resolution::of_symbols(nearest(found, from));
            }
        }
        resolver.is_guess |= !found.is_empty() && files.next().is_some();
        Resolution::of_symbols(nearest(found, from))
    })
}

/// The other files that define the name: those named after it first, and then the nearest.
fn candidate_files(
    workspace: &Workspace,
    from: &Unit,
    path: &str,
    name: &str,
) -> Vec<(FileRef, DefinitionKind)> {
    let mut files = workspace.defining(name, from.family);
    files.retain(|&(file, _)| Some(file) != from.file());
    for part in path.rsplit('.').take(2).filter(|part| !part.is_empty()) {
        if !files.is_empty() {
            let has_part = workspace.has_word(part);
            files.retain(|&(file, _)| has_part(file));
        }
    }
    files.sort_by_cached_key(|&(file, _)| {
        let path = workspace.path(file);
        (
            !is_named_after(&path, name),
            workspace.is_auxiliary(file),
            Reverse(shared_depth(&path, &from.path)),
            path,
        )
    });
    files
}

fn is_named_after(path: &Path, name: &str) -> bool {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    stem.replace('_', "").eq_ignore_ascii_case(name)
}

/// Spares the parse of most files in which the name is only some class's member.
fn may_be_at_top(
    workspace: &Workspace,
    file: FileRef,
    kind: DefinitionKind,
    (path, name): (&str, &str),
    namespace: Namespace,
) -> bool {
    let has_text = |text: &str| {
        workspace
            .document(file)
            .is_some_and(|document| document.text.contains_str(text))
    };
    let is_unindented = || {
        workspace.document(file).is_some_and(|document| {
            let definitions = document.markup().definitions.iter();
            let mut named =
                definitions.filter(|found| &document.text[found.name.clone()] == name.as_bytes());
            named.any(|found| {
                !document
                    .line(document.line_of(found.name.start))
                    .starts_with(b"  ")
            })
        })
    };
    match workspace.family(file) {
        Some(Family::CSharp) if namespace == Namespace::Extension => {
            kind >= DefinitionKind::Function
                && (has_text("static class") || has_text("static partial class"))
        }
        Some(Family::CSharp) => kind == DefinitionKind::Type,
        Some(Family::Kotlin) => {
            (path.is_empty() || has_text(&format!("package {path}"))) && is_unindented()
        }
        Some(Family::Php) if path.is_empty() => {
            kind == DefinitionKind::Type || !has_text("\nclass ") || is_unindented()
        }
        Some(Family::Php) => has_text(&format!("namespace {}", path.replace('.', "\\"))),
        Some(Family::Ruby) => kind != DefinitionKind::Function || is_unindented(),
        _ => false,
    }
}

/// Projects and source sets may each have a copy of a declaration. The nearest hides the others, and
/// of those equally near, a prototype such as Kotlin's `expect` hides the rest.
fn nearest(mut all: Vec<Symbol>, from: &Unit) -> Vec<Symbol> {
    let rank = |symbol: &Symbol| {
        (
            shared_depth(&symbol.unit.path, &from.path),
            symbol.is_prototype,
        )
    };
    let is_hidden = |symbol: &Symbol| {
        let hides = |other: &Symbol| {
            other.unit.id != symbol.unit.id && is_copy(symbol, other) && rank(other) > rank(symbol)
        };
        symbol.owner().is_none() && all.iter().any(hides)
    };
    let hidden: Vec<_> = all.iter().map(is_hidden).collect();
    let mut hidden = hidden.into_iter();
    all.retain(|_| hidden.next() == Some(false));
    all.merge_sort_by_key(|symbol| {
        symbol.open_path().is_some() && !is_named_after(&symbol.unit.path, &symbol.name)
    });
    all
}

fn is_copy(one: &Symbol, other: &Symbol) -> bool {
    one.open_path().is_none()
        && (one.kind.is_type(), one.kind.is_callable())
            == (other.kind.is_type(), other.kind.is_callable())
        && (one.receiver == UNKNOWN) == (other.receiver == UNKNOWN)
        && one.unit.head(one.receiver) == other.unit.head(other.receiver)
        && one.type_parameters.len() == other.type_parameters.len()
        && Binding::of(one.clone()).has_parameters_of(&Binding::of(other.clone()))
}

/// A type's name that the roots define nowhere is outside them.
pub fn undefined(resolver: &mut Resolver, from: &Unit, module: &str, name: &str) -> Resolution {
    let is_standard = from
        .rules()
        .standard_modules
        .iter()
        .any(|known| known == name);
    let module = if module.is_empty() && is_standard {
        name
    } else {
        module
    };
    let is_type = resolver
        .workspace
        .defines(name, from.family, DefinitionKind::Type);
    match name.starts_with(char::is_uppercase) && !is_type {
        true => Resolution::outside(module, name),
        false => Resolution::Unknown,
    }
}

/// For a full name that no file declares. It is outside, unless the roots have its namespace.
pub fn missing(
    resolver: &mut Resolver,
    from: &Unit,
    path: &str,
    name: &str,
    namespace: Namespace,
) -> Resolution {
    let top = path.split('.').next().unwrap_or_default();
    let is_own = |unit: &Unit| {
        unit.scopes.iter().any(|scope| {
            scope
                .path
                .as_deref()
                .is_some_and(|own| own.split('.').next() == Some(top))
        })
    };
    if !path.is_empty() && is_own(from) {
        return undefined(resolver, from, path, name);
    }
    let module = Outside {
        module: path.into(),
        ..Outside::default()
    };
    resolver.outside_member(&module, name, namespace)
}
