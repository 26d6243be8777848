//! Files whose calls of a function the index and the lexer settle, so that they need not be parsed.

use std::path::Path;
use std::sync::Arc;

use bstr::ByteSlice;

use super::scan::occurrences;
use crate::corpus::FileRef;
use crate::resolve::Workspace;
use crate::resolve::imports;
use crate::resolve::infer::{Package, Resolution, Resolver};
use crate::resolve::rules::Family;
use crate::resolve::symbols::{FILE_SCOPE, Kind, Symbols};
use crate::resolve::unit::{Symbol, Unit, UnitId};
use crate::syntax::{Context, DefinitionKind, Document};

/// The function, if it is one whose calls can be settled so.
pub fn settled_function<'a>(workspace: &Workspace, all: &'a [Symbol]) -> Option<&'a Symbol> {
    let target = all.first().filter(|target| {
        target.scope == FILE_SCOPE && matches!(target.kind, Kind::Function | Kind::Macro)
    })?;
    let unit = &target.unit;
    let own = unit.file()?;
    let is_settled = match unit.family {
        Family::Go => true,
        // The product has one definition, and every file of it can see that.
        Family::C => {
            let is_rival = |&(file, kind): &(FileRef, DefinitionKind)| {
                file != own && kind > DefinitionKind::Declaration && !workspace.is_auxiliary(file)
            };
            let is_shared = !target.is_private
                || unit
                    .path
                    .extension()
                    .is_some_and(|extension| extension == "h");
            is_shared
                && !unit.is_cpp
                && !workspace.is_auxiliary(own)
                && !workspace
                    .defining(&target.name, Family::C)
                    .iter()
                    .any(is_rival)
        }
        _ => false,
    };
    is_settled.then_some(target)
}

/// Whether each of these occurrences in code is surely a call of the target, from within a function.
pub fn are_plain_calls(
    workspace: &Workspace,
    target: &Symbol,
    file: FileRef,
    document: &Arc<Document>,
    offsets: &[usize],
) -> bool {
    let text = &document.text;
    let path = workspace.path(file);
    let is_call = |at: usize| {
        let line = document.line_of(at);
        let is_in_macro = [line - 1, line]
            .iter()
            .any(|&line| document.line(line).ends_with(b"\\"));
        text.get(at + target.name.len()) == Some(&b'(')
            && document.line(line).starts_with(b"\t")
            && !is_in_macro
            && document.markup().definition_at(at).is_none()
    };
    if Family::of(document.language) != Some(target.unit.family)
        || !offsets.iter().all(|&at| is_call(at))
    {
        return false;
    }
    match target.unit.family {
        Family::Go => {
            let qualifier = format!("{}.", target.unit.package);
            let is_qualified = |at: usize| {
                text[..at]
                    .strip_suffix(qualifier.as_bytes())
                    .is_some_and(|before| before.last().is_some_and(|byte| b" \t(!".contains(byte)))
            };
            offsets.iter().all(|&at| is_qualified(at))
                && names_only_package(workspace, target, file, &path, document)
        }
        _ => {
            let is_member =
                |at: usize| matches!(text[..at].trim_ascii_end(), [.., b'.'] | [.., b'-', b'>']);
            path.extension().is_some_and(|extension| extension == "c")
                && !workspace.is_auxiliary(file)
                && !offsets.iter().any(|&at| is_member(at))
        }
    }
}

/// Whether a Go file imports the target's package under its own name, and has nothing else of that name.
fn names_only_package(
    workspace: &Workspace,
    target: &Symbol,
    file: FileRef,
    path: &Path,
    document: &Arc<Document>,
) -> bool {
    let package = &*target.unit.package;
    let is_unqualifying = |&at: &usize| {
        document.markup().context_at(at) == Context::Code
            && document.text.get(at + package.len()) != Some(&b'.')
    };
    if occurrences(document, package).iter().any(is_unqualifying) {
        return false;
    }
    let unit = Arc::new(Unit {
        id: UnitId::File(file),
        path: path.into(),
        family: Family::Go,
        document: document.clone(),
        symbols: Arc::new(Symbols::empty(document.text.len())),
    });
    let head = document.text.lines().take_while(|line| {
        !["func ", "type ", "var ", "const "]
            .iter()
            .any(|start| line.starts_with_str(start))
    });
    let paths = head.filter_map(|line| {
        let line = line.trim_ascii();
        let quoted = line.strip_prefix(b"import ").unwrap_or(line);
        quoted
            .strip_prefix(b"\"")?
            .strip_suffix(b"\"")?
            .to_str()
            .ok()
    });
    paths.filter(|path| path.contains(package)).any(|path| {
        let mut resolver = Resolver::new(workspace, unit.clone());
        match imports::module(&mut resolver, &unit, path, FILE_SCOPE) {
            Resolution::Package(Package::Folder(folder)) => {
                !resolver.is_guess && folder == target.unit.folder()
            }
            _ => false,
        }
    })
}
