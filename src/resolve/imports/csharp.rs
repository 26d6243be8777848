//! What C# sees without a `using` in the file: inner namespaces, and its project's global usings.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::namespaces;
use crate::corpus::FileRef;
use crate::resolve::Workspace;
use crate::resolve::infer::{Binding, Package, Resolution, Resolver};
use crate::resolve::rules::Family;
use crate::resolve::symbols::Namespace;
use crate::resolve::unit::Unit;
use crate::text::is_ascii_word;

/// How many files are searched for the declaration of a namespace.
const MAX_SKIMMED_FILES: usize = 200;

/// In a source file, a project file, and Razor's imports.
static SHARED_USING: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?-u)(?:\bglobal\s+using\s+|<Using\s+Include="|@using\s+|@namespace\s+)([\w.]+)\s*(?:[;"\n]|$)"#).expect("a pattern")
});

pub fn global(
    resolver: &mut Resolver,
    from: &Arc<Unit>,
    name: &str,
    namespace: Namespace,
) -> Resolution {
    let mut found = in_code_behind(resolver, from, name, namespace);
    if found.is_empty() && !resolver.workspace.defining(name, Family::CSharp).is_empty() {
        for path in shared_usings(resolver.workspace, &from.path) {
            found.extend_from_slice(
                namespaces::declared(resolver, from, &path, name, namespace).bindings(),
            );
        }
    }
    Resolution::of(found).or_else(|| namespaces::undefined(resolver, from, "", name))
}

/// A Razor page or component sees the classes of the file beside it, and their members.
fn in_code_behind(
    resolver: &mut Resolver,
    from: &Unit,
    name: &str,
    namespace: Namespace,
) -> Vec<Binding> {
    let file = from.document.language.host().and_then(|_| {
        resolver
            .workspace
            .locate(&from.path.with_added_extension("cs"))
    });
    let Some(unit) = file.and_then(|file| resolver.unit(file)) else {
        return Vec::new();
    };
    unit.symbols_named(name)
        .filter(|symbol| !symbol.is_local() && namespace.accepts(symbol))
        .map(Binding::of)
        .collect()
}

fn shared_usings(workspace: &Workspace, from: &Path) -> Vec<String> {
    let projects = workspace.ending_with_extension("csproj");
    let folder_of = |file: FileRef| {
        workspace
            .path(file)
            .parent()
            .map(Path::to_path_buf)
            .unwrap_or_default()
    };
    let folders = projects.iter().map(|&file| folder_of(file));
    let project = folders
        .filter(|folder| from.starts_with(folder))
        .max()
        .unwrap_or_default();
    let mut files = workspace.files_mentioning("global");
    files.retain(|&file| workspace.corpus.file(file).language.name() == "csharp");
    files.extend(projects.iter());
    files.retain(|&file| workspace.path(file).starts_with(&project));
    if from.extension().is_some_and(|extension| extension != "cs") {
        let imports =
            ["_ViewImports.cshtml", "_Imports.razor"].map(|name| workspace.ending_with(name));
        files.extend(
            imports
                .iter()
                .flat_map(|all| all.iter())
                .filter(|&&file| from.starts_with(folder_of(file))),
        );
    }
    let mut paths = Vec::new();
    for document in files
        .into_iter()
        .filter_map(|file| workspace.document(file))
    {
        let all = SHARED_USING.captures_iter(&document.text);
        paths.extend(all.map(|found| found[1].to_str_lossy().into_owned()));
    }
    paths.sort_unstable();
    paths.dedup();
    paths
}

pub fn inner_namespace(
    resolver: &mut Resolver,
    outer: &str,
    name: &str,
    namespace: Namespace,
) -> Resolution {
    if !matches!(
        namespace,
        Namespace::Any | Namespace::Type | Namespace::Field
    ) {
        return Resolution::Unknown;
    }
    let workspace = resolver.workspace;
    let path = if outer.is_empty() {
        name.into()
    } else {
        format!("{outer}.{name}")
    };
    let header = format!("namespace {path}");
    let declares = |file| {
        workspace.document(file).is_some_and(|document| {
            let mut ends = document.text.find_iter(&header).map(|at| at + header.len());
            ends.any(|end| !document.text.get(end).copied().is_some_and(is_ascii_word))
        })
    };
    let key = (resolver.focus.id, header.as_str().into(), Namespace::Any);
    resolver.remembered(key, |_| {
        let defining = workspace.files_defining(name, Family::CSharp).into_iter();
        match defining.take(MAX_SKIMMED_FILES).any(declares) {
            true => Resolution::Package(Package::Named(path)),
            false => Resolution::Unknown,
        }
    })
}
