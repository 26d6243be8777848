//! The other names that imports give to a definition.

use super::meaning::Meaning;
use crate::corpus::FileRef;
use crate::resolve::Workspace;
use crate::resolve::infer::Resolver;
use crate::resolve::symbols::*;
use crate::resolve::unit::{Symbol, Unit};

/// How many files that name a module are parsed for what they call its default export.
const MAX_IMPORTERS: usize = 300;

const DEFAULTS: [&str; 2] = ["default", WHOLE_EXPORT];

/// A name, and the only file that can use it unless it is exported again.
pub type Alias = (Name, Option<FileRef>);

/// The other name under which this reference is imported or exported.
pub fn alias(resolver: &Resolver, reference: &Reference) -> Option<Alias> {
    let unit = &resolver.focus;
    let is_of_it = |it: &&Declaration| {
        it.kind == Kind::Import
            && it.name != reference.name
            && unit
                .reference(it.value)
                .is_some_and(|it| it.at == reference.at)
    };
    let import =
        (reference.role == Role::Import).then(|| unit.declarations.iter().find(is_of_it))??;
    (!DEFAULTS.contains(&&*import.name) && &*import.name != "_").then(|| alias_of(unit, import))
}

fn alias_of(unit: &Unit, import: &Declaration) -> Alias {
    let is_shared = import.scope == EXPORTS
        || unit.document.text[import.extent.clone()].starts_with(b"pub")
        || unit.path.ends_with("__init__.py");
    (import.name.clone(), unit.file().filter(|_| !is_shared))
}

/// A default export is imported under any name, so its importers are found by its file's.
pub fn default_imports(workspace: &Workspace, target: &Symbol) -> Vec<Alias> {
    let stands_for_it = |import: &Symbol| {
        let mut resolver = Resolver::new(workspace, import.unit.clone());
        import.kind == Kind::Import
            && Meaning::of_declaration(&mut resolver, import.clone())
                .symbols
                .contains(target)
    };
    let unit = &target.unit;
    let mut exports = DEFAULTS
        .iter()
        .flat_map(|name| unit.named_in(EXPORTS, name));
    if !exports.any(|&id| stands_for_it(&unit.symbol(id))) {
        return Vec::new();
    }
    let stem = unit
        .path
        .file_stem()
        .filter(|it| *it != "index")
        .or(unit.folder().file_name());
    let with_word = workspace.files_with(&stem.unwrap_or_default().to_string_lossy());
    let mut files = Vec::from_iter(
        with_word
            .iter()
            .map(|it| it.file)
            .filter(|&it| workspace.family(it) == Some(unit.family)),
    );
    workspace.rank(&mut files, &unit.path);
    let mut found = Vec::new();
    for importer in files
        .into_iter()
        .take(MAX_IMPORTERS)
        .filter_map(|file| workspace.unit(file))
    {
        let is_renamed = |it: &Symbol| {
            it.name != target.name
                && !DEFAULTS.contains(&&*it.name)
                && DEFAULTS.contains(&importer.head(it.value))
        };
        let imports = importer
            .ids()
            .map(|id| importer.symbol(id))
            .filter(is_renamed);
        found.extend(
            imports
                .filter(stands_for_it)
                .map(|it| alias_of(&importer, &it)),
        );
    }
    found
}
