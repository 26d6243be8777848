//! The other names that imports and exports give to a definition.

use foldhash::HashMap;

use super::meaning::Meaning;
use crate::corpus::FileRef;
use crate::resolve::Workspace;
use crate::resolve::infer::Resolver;
use crate::resolve::rules::Family;
use crate::resolve::symbols::{
    Declaration, DeclarationId, EXPORTS, Kind, Name, Reference, STAR, WHOLE_EXPORT,
};
use crate::resolve::unit::{Symbol, Unit};

/// How many files that name a module are parsed for what they call its default export.
const MAX_IMPORTERS: usize = 3000;

const DEFAULTS: [&str; 2] = ["default", WHOLE_EXPORT];

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Alias {
    pub name: Name,
    /// The one file that can use it, unless it is exported again.
    pub only: Option<FileRef>,
    /// A word such as `super`, which means the thing only where that is proved.
    pub is_keyword: bool,
}

impl Alias {
    pub fn everywhere(name: &str) -> Alias {
        Alias {
            name: name.into(),
            only: None,
            is_keyword: false,
        }
    }

    pub fn keyword(word: &str, unit: &Unit) -> Alias {
        Alias {
            name: word.into(),
            only: unit.file(),
            is_keyword: true,
        }
    }

    fn of_import(unit: &Unit, import: &Declaration) -> Alias {
        let is_shared = match unit.family {
            Family::Script => import.scope == EXPORTS || !import.is_unexported,
            Family::CSharp
            | Family::Go
            | Family::Java
            | Family::Kotlin
            | Family::Php
            | Family::Ruby => false,
            Family::C | Family::Python | Family::Rust => unit[import.scope]
                .owner
                .is_some_and(|owner| unit[owner].kind == Kind::Module),
        };
        Alias {
            only: unit.file().filter(|_| !is_shared),
            ..Alias::everywhere(&import.name)
        }
    }
}

/// A file's imports and exports, by where the name that each passes on is written.
#[derive(Default)]
pub struct Renames(HashMap<usize, DeclarationId>);

impl Renames {
    pub fn of(unit: &Unit) -> Renames {
        let imports = unit.ids().filter(|&id| unit[id].kind == Kind::Import);
        Renames(
            imports
                .filter_map(|id| Some((unit.reference(unit[id].value)?.at?, id)))
                .collect(),
        )
    }

    /// The names under which a reference is imported or exported.
    pub fn aliases(&self, unit: &Unit, reference: &Reference) -> Vec<Alias> {
        let import = reference
            .at
            .and_then(|at| self.0.get(&at))
            .map(|&id| &unit[id]);
        let is_new = |import: &&Declaration| {
            (import.name != reference.name || import.scope == EXPORTS)
                && !DEFAULTS.contains(&&*import.name)
                && !["_", STAR].contains(&&*import.name)
        };
        import
            .filter(is_new)
            .map(|import| Alias::of_import(unit, import))
            .into_iter()
            .collect()
    }
}

/// A default export is imported under any name, so importers are found by its file's name.
pub fn default_imports(workspace: &Workspace, target: &Symbol) -> Vec<Alias> {
    let stands_for_it = |import: &Symbol| {
        let mut resolver = Resolver::new(workspace, import.unit.clone());
        Meaning::of_declaration(&mut resolver, import.clone())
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
        .filter(|stem| *stem != "index")
        .or(unit.folder().file_name());
    let mut files = workspace.files_mentioning(&stem.unwrap_or_default().to_string_lossy());
    files.retain(|&file| workspace.family(file) == Some(unit.family));
    workspace.rank(&mut files, &unit.path);
    if files.len() > MAX_IMPORTERS {
        workspace.report_limit(|| {
            format!(
                "the list is cut: only {MAX_IMPORTERS} files were read for other names of `{}`",
                target.name
            )
        });
    }
    let mut found = Vec::new();
    for importer in files
        .into_iter()
        .take(MAX_IMPORTERS)
        .filter_map(|file| workspace.unit(file))
    {
        let is_renamed = |import: &Symbol| {
            import.kind == Kind::Import
                && import.name != target.name
                && !DEFAULTS.contains(&&*import.name)
                && DEFAULTS.contains(&importer.head(import.value))
        };
        let imports = importer
            .ids()
            .map(|id| importer.symbol(id))
            .filter(is_renamed);
        found.extend(
            imports
                .filter(stands_for_it)
                .map(|import| Alias::of_import(&importer, &import)),
        );
    }
    found
}
