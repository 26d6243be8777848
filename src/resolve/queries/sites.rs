//! From an offset in a file to a row of an answer.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::path::PathBuf;
use std::sync::Arc;

use bstr::ByteSlice;

use crate::corpus::{FileRef, Place};
use crate::files::installed;
use crate::resolve::symbols::{DeclarationId, Expression, Kind};
use crate::resolve::unit::{Symbol, Unit};
use crate::resolve::{Site, Subject, Workspace};
use crate::sort::MergeSort;
use crate::syntax::{DefinitionKind, Document, Outline};

/// Of a longer line, only the part around the name is kept.
const MAX_TEXT_BYTES: usize = 400;

/// Makes the rows for one file. With no unit, only its lexer is asked.
pub struct Sites {
    pub document: Arc<Document>,
    unit: Option<Arc<Unit>>,
    place: Place,
    is_test: bool,
    is_installed: bool,
    outline: OnceCell<Outline>,
}

impl Sites {
    pub fn of_unit(workspace: &Workspace, unit: &Arc<Unit>) -> Sites {
        let lexed = Sites::new(
            workspace,
            unit.file(),
            unit.path.clone(),
            unit.document.clone(),
        );
        Sites {
            unit: Some(unit.clone()),
            ..lexed
        }
    }

    pub fn of_file(workspace: &Workspace, file: FileRef, document: Arc<Document>) -> Sites {
        Sites::new(workspace, Some(file), workspace.path(file), document)
    }

    pub fn new(
        workspace: &Workspace,
        file: Option<FileRef>,
        path: PathBuf,
        document: Arc<Document>,
    ) -> Sites {
        let loose = || Place {
            repo: "".into(),
            relative: path.clone(),
            shown: path.clone(),
            absolute: path.clone(),
        };
        Sites {
            place: file.map_or_else(loose, |file| workspace.corpus.file(file).place()),
            is_test: file.is_some_and(|file| workspace.is_test(file)),
            is_installed: file.is_none() && installed::holds(&path),
            document,
            unit: None,
            outline: OnceCell::new(),
        }
    }

    pub fn at(&self, offset: usize, name: &str, is_certain: bool) -> Site {
        let (line, column) = self.position(offset);
        let excerpt = self.document.excerpt(
            line,
            std::slice::from_ref(&(offset..offset + name.len())),
            MAX_TEXT_BYTES,
        );
        let names = self.scope_names(offset);
        Site {
            place: self.place.clone(),
            line,
            column,
            name: name.into(),
            text: excerpt.with_ellipses().to_str_lossy().into(),
            within: (!names.is_empty()).then(|| names.join(".")),
            function: self.function_around(offset).map(|at| self.subject(at)),
            is_certain,
            is_test: self.is_test,
            role: None,
            through: None,
            callee: None,
            kinship: None,
            is_installed: self.is_installed,
        }
    }

    pub fn subject(&self, offset: usize) -> Subject {
        let (line, column) = self.position(offset);
        Subject::At {
            path: self.place.absolute.clone(),
            line,
            column,
        }
    }

    fn position(&self, offset: usize) -> (usize, usize) {
        let line = self.document.line_of(offset);
        let before = &self.document.text[self.document.span_of(line).start..offset];
        let characters = match before.is_ascii() {
            true => before.len(),
            false => before.chars().count(),
        };
        (line, characters + 1)
    }

    fn outline(&self) -> &Outline {
        self.outline
            .get_or_init(|| Outline::of(&self.document, None))
    }

    /// The definitions around an offset, outermost first, without one whose name is there.
    pub fn scope_names(&self, offset: usize) -> Vec<&str> {
        if let Some(unit) = &self.unit {
            return unit
                .around(offset)
                .into_iter()
                .map(|id| unit.label(id))
                .collect();
        }
        let around = self.outline().around(self.document.line_of(offset));
        let mut names: Vec<_> = around
            .flat_map(|entry| entry.owner.as_deref().into_iter().chain([&*entry.name]))
            .collect();
        let own = self.document.markup().definition_at(offset);
        names.pop_if(|last| {
            own.is_some_and(|definition| {
                self.document.text[definition.name.clone()] == *last.as_bytes()
            })
        });
        names
    }

    /// Where the innermost named function around an offset has its name.
    pub fn function_around(&self, offset: usize) -> Option<usize> {
        if let Some(unit) = &self.unit {
            let around = unit.covering(offset).filter(|&id| is_function(unit, id));
            return around
                .map(|id| &unit[id])
                .min_by_key(|function| (function.extent.len(), function.at))
                .map(|function| function.at);
        }
        let around = self.outline().around(self.document.line_of(offset));
        let function = around
            .filter(|entry| entry.kind == DefinitionKind::Function)
            .last()?;
        let line = self.document.span_of(function.line);
        let mut definitions = self.document.markup().definitions.iter();
        definitions
            .find(|definition| line.contains(&definition.name.start))
            .map(|definition| definition.name.start)
    }
}

/// A named function or macro, or a variable or a field whose value is a function.
pub fn is_function(unit: &Unit, id: DeclarationId) -> bool {
    let declaration = &unit[id];
    let holds_function = match unit[declaration.value] {
        Expression::Declared(value) => unit[value].kind == Kind::Function,
        _ => false,
    };
    !declaration.name.is_empty()
        && declaration.kind != Kind::Assignment
        && (declaration.kind.is_callable()
            || holds_function
            || matches!(declaration.kind, Kind::Macro | Kind::MacroRules))
}

pub fn site_of(workspace: &Workspace, symbol: &Symbol, is_certain: bool) -> Site {
    let stem = symbol
        .unit
        .path
        .file_stem()
        .unwrap_or_default()
        .to_string_lossy();
    let name = if symbol.name.is_empty() {
        &*stem
    } else {
        &symbol.name
    };
    Sites::of_unit(workspace, &symbol.unit).at(symbol.at, name, is_certain)
}

/// The lexer's definitions of a name in a file, the strongest first.
pub fn lexed_definitions(document: &Document, name: &str) -> Vec<(usize, DefinitionKind)> {
    let all = document.markup().definitions.iter();
    let name = name.trim_start_matches('#').as_bytes();
    // The word at a cursor is `admin`, where Ruby defines `admin?`.
    let is_named = |defined: &[u8]| matches!(defined.strip_prefix(name), Some(b"" | b"?" | b"!"));
    let named = all.filter(|definition| {
        is_named(&document.text[definition.name.clone()])
            && document.own.contains(&definition.name.start)
    });
    let mut named: Vec<_> = named
        .map(|definition| (definition.name.start, definition.kind))
        .collect();
    named.merge_sort_by_key(|&(_, kind)| Reverse(kind));
    named
}
