//! Files whose calls of a function the index and the lexer settle, so that they need not be parsed.

use std::sync::Arc;

use bstr::ByteSlice;

use super::meaning::Meaning;
use super::scan::occurrences;
use super::target::{UseTarget, Verdict};
use crate::corpus::FileRef;
use crate::resolve::Workspace;
use crate::resolve::imports;
use crate::resolve::infer::{Package, Resolution, Resolver};
use crate::resolve::rules::Family;
use crate::resolve::symbols::{FILE_SCOPE, Kind, Namespace, Reference, Role, Symbols};
use crate::resolve::unit::{Symbol, Unit, UnitId};
use crate::syntax::{Context, DefinitionKind, Document};

/// The calls of one function of Go or C.
#[derive(Clone, Copy)]
pub struct PlainCalls<'a> {
    workspace: &'a Workspace<'a>,
    target: &'a UseTarget<'a>,
    function: &'a Symbol,
    /// In C, whether the product has one definition, and every file of it can see that.
    is_unrivalled: bool,
}

impl<'a> PlainCalls<'a> {
    /// `None` unless the target is a function whose calls can be settled so.
    pub fn of(workspace: &'a Workspace, target: &'a UseTarget) -> Option<PlainCalls<'a>> {
        let function = target.meaning.symbols.first().filter(|function| {
            function.scope == FILE_SCOPE && matches!(function.kind, Kind::Function | Kind::Macro)
        })?;
        let unit = &function.unit;
        let own = unit.file()?;
        let is_unrivalled = match unit.family {
            Family::Go => false,
            Family::C if !unit.is_cpp => is_unrivalled(workspace, function, own),
            _ => return None,
        };
        Some(PlainCalls {
            workspace,
            target,
            function,
            is_unrivalled,
        })
    }

    /// The verdict on all of these occurrences in code, if each is surely a call from within a function.
    pub fn judge(
        &self,
        file: FileRef,
        document: &Arc<Document>,
        offsets: &[usize],
    ) -> Option<Verdict> {
        let PlainCalls {
            workspace,
            function,
            ..
        } = *self;
        let text = &document.text;
        let is_call = |at: usize| {
            let line = document.line_of(at);
            let is_in_macro = [line - 1, line]
                .iter()
                .any(|&line| document.line(line).ends_with(b"\\"));
            text.get(at + function.name.len()) == Some(&b'(')
                && document.line(line).starts_with(b"\t")
                && !is_in_macro
                && document.markup().definition_at(at).is_none()
        };
        let family = Family::of(document.language).filter(|&own| own == function.unit.family)?;
        let first = *offsets.first()?;
        offsets.iter().all(|&at| is_call(at)).then_some(())?;
        let unit = unparsed_unit(workspace, file, family, document);
        if family == Family::Go {
            let qualifier = format!("{}.", function.unit.package);
            let is_qualified = |at: usize| {
                text[..at]
                    .strip_suffix(qualifier.as_bytes())
                    .is_some_and(|before| before.last().is_some_and(|byte| b" \t(!".contains(byte)))
            };
            let is_direct = offsets.iter().all(|&at| is_qualified(at))
                && names_only_package(workspace, function, &unit);
            return is_direct.then(|| Verdict::direct(true));
        }
        let is_member =
            |at: usize| matches!(text[..at].trim_ascii_end(), [.., b'.'] | [.., b'-', b'>']);
        if unit.path.extension()? != "c" || offsets.iter().any(|&at| is_member(at)) {
            return None;
        }
        if self.is_unrivalled && !workspace.is_auxiliary(file) {
            return Some(Verdict::direct(true));
        }
        // The file has no declaration of the name, so its headers decide.
        let call = Reference {
            name: function.name.clone(),
            at: Some(first),
            scope: FILE_SCOPE,
            namespace: Namespace::Ordinary,
            role: Role::Call,
            ..Reference::default()
        };
        let mut resolver = Resolver::new(workspace, unit);
        let found = Meaning::of_reference(&mut resolver, &call);
        Some(self.target.judge(&mut resolver, &found))
    }
}

fn is_unrivalled(workspace: &Workspace, function: &Symbol, own: FileRef) -> bool {
    let is_rival = |&(file, kind): &(FileRef, DefinitionKind)| {
        file != own && kind > DefinitionKind::Declaration && !workspace.is_auxiliary(file)
    };
    let extension = function.unit.path.extension();
    let is_shared = !function.is_private || extension.is_some_and(|extension| extension == "h");
    let defining = workspace.defining(&function.name, Family::C);
    is_shared && !workspace.is_auxiliary(own) && !defining.iter().any(is_rival)
}

/// A file as if it declared nothing.
fn unparsed_unit(
    workspace: &Workspace,
    file: FileRef,
    family: Family,
    document: &Arc<Document>,
) -> Arc<Unit> {
    let mut symbols = Symbols::empty(document.text.len());
    symbols[FILE_SCOPE].path = family.rules().open_top_level.then(|| "".into());
    Arc::new(Unit {
        id: UnitId::File(file),
        path: workspace.path(file),
        family,
        document: document.clone(),
        symbols: Arc::new(symbols),
    })
}

/// Whether a Go file imports the target's package under its own name, and has nothing else of that name.
fn names_only_package(workspace: &Workspace, target: &Symbol, unit: &Arc<Unit>) -> bool {
    let document = &unit.document;
    let package = &*target.unit.package;
    let is_unqualifying = |&at: &usize| {
        document.markup().context_at(at) == Context::Code
            && document.text.get(at + package.len()) != Some(&b'.')
    };
    if occurrences(document, package).iter().any(is_unqualifying) {
        return false;
    }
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
        match imports::module(&mut resolver, unit, path, FILE_SCOPE) {
            Resolution::Package(Package::Folder(folder)) => {
                !resolver.is_guess && folder == target.unit.folder()
            }
            _ => false,
        }
    })
}
