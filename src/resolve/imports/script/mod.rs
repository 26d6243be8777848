//! The modules of TypeScript and JavaScript, and the globals of scripts.

mod build;
mod locate;
mod package;
mod view;

use std::sync::{Arc, OnceLock};

use bstr::ByteSlice;

use locate::Locator;
pub(super) use package::{package_name, types_package};

use super::located::{Located, module_at};
use super::standard::STANDARD;
use crate::resolve::infer::{Resolution, Resolver};
use crate::resolve::memo::Memo;
use crate::resolve::symbols::Namespace;
use crate::resolve::unit::{Unit, UnitId};

/// How many files are parsed for a global that needs no import.
const MAX_GLOBAL_FILES: usize = 4;

#[derive(Default)]
pub struct Packages {
    locator: OnceLock<Locator>,
    /// By the importer, since two files of one folder may belong to different projects.
    modules: Memo<(UnitId, String), Located>,
}

pub fn module(resolver: &mut Resolver, from: &Arc<Unit>, specifier: &str) -> Resolution {
    let workspace = resolver.workspace;
    let packages = &workspace.learnt.projects.script;
    let located = packages.modules.get((from.id, specifier.into()), || {
        let locator = packages.locator.get_or_init(|| Locator::new(workspace));
        locator.locate(workspace, from, specifier)
    });
    located.resolve(resolver, specifier, module_at)
}

/// A name that a script or an ambient declaration gives to every file.
pub fn global(
    resolver: &mut Resolver,
    from: &Arc<Unit>,
    name: &str,
    namespace: Namespace,
) -> Resolution {
    let workspace = resolver.workspace;
    let is_module = |text: &[u8]| {
        ["export", "import ", "require("]
            .iter()
            .any(|sign| text.contains_str(sign))
    };
    let mut files = workspace.files_defining(name, from.family);
    files.retain(|&file| {
        !workspace.is_auxiliary(file)
            && (!is_module(&from.document.text)
                || workspace.corpus.file(file).path.ends_with(b".d.ts"))
    });
    workspace.rank(&mut files, &from.path);
    let mut found = Vec::new();
    for file in files.into_iter().take(MAX_GLOBAL_FILES) {
        if let Some(unit) = resolver
            .unit(file)
            .filter(|unit| !is_module(&unit.document.text))
        {
            found.extend(
                unit.top_level(name)
                    .filter(|symbol| namespace.accepts(symbol)),
            );
        }
    }
    resolver.is_guess |= !found.is_empty();
    Resolution::of_symbols(found).or_else(|| STANDARD.script_globals.global(name))
}
