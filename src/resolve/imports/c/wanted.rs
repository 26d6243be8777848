//! The search for one name's declarations in headers, included fragments and linked sources.

use std::sync::Arc;

use foldhash::HashSet;

use super::namesakes::{is_header, is_table};
use crate::corpus::FileRef;
use crate::resolve::infer::Resolver;
use crate::resolve::symbols::{FILE, Kind, Namespace, ScopeId, ScopeKind};
use crate::resolve::unit::{Symbol, Unit};
use crate::syntax::{DefinitionKind, Document};

/// How many files that define a name are parsed in search of the right one.
pub const MAX_CANDIDATES: usize = 12;

/// An included source or table is looked for among this many of the nearest included files.
const MAX_FRAGMENT_POSITION: usize = 100;

/// A name to be found in one namespace.
pub struct Wanted<'a> {
    pub path: &'a str,
    pub name: &'a str,
    pub namespace: Namespace,
}

impl Wanted<'_> {
    pub fn declared_in(&self, unit: &Arc<Unit>) -> Vec<Symbol> {
        let is_wanted = |symbol: &Symbol| match (unit[symbol.scope].kind, symbol.owner()) {
            (ScopeKind::Module, _) => {
                symbol.kind == Kind::Macro && self.path.is_empty()
                    || path_of(unit, symbol.scope) == self.path
            }
            // As in `void ns::f() {}`.
            (_, Some(owner)) => {
                owner.kind == Kind::Impl
                    && self.path.rsplit("::").next() == Some(unit.label(owner.id))
            }
            _ => false,
        };
        let named = unit.named(self.name).iter().map(|&id| unit.symbol(id));
        named
            .filter(|symbol| self.namespace.accepts(symbol) && is_wanted(symbol))
            .collect()
    }

    pub fn declared_in_file(&self, resolver: &mut Resolver, file: FileRef) -> Vec<Symbol> {
        let unit = resolver.unit(file);
        unit.map_or(Vec::new(), |unit| self.declared_in(&unit))
    }

    /// The headers and the sources that may declare it.
    pub fn candidates(&self, resolver: &Resolver) -> (Vec<FileRef>, Vec<FileRef>) {
        let workspace = resolver.workspace;
        let focus = &resolver.focus;
        let mut all = workspace.defining(self.name, focus.family);
        all.retain(|&(file, kind)| match (self.namespace, kind) {
            _ if !is_header(workspace, file) => {
                matches!(
                    kind,
                    DefinitionKind::Function | DefinitionKind::Variable | DefinitionKind::Constant
                ) && self.namespace != Namespace::Tag
            }
            (Namespace::Tag, _) => kind == DefinitionKind::Type,
            (_, DefinitionKind::Member) => self.namespace == Namespace::Type,
            _ => true,
        });
        all.into_iter()
            .map(|(file, _)| file)
            .partition(|&file| is_header(workspace, file))
    }
}

pub fn path_of(unit: &Unit, scope: ScopeId) -> String {
    let owners = unit
        .outwards(scope)
        .filter_map(|outer| unit[outer].owner.filter(|&owner| owner != FILE));
    let mut names: Vec<_> = owners.map(|owner| &*unit[owner].name).collect();
    names.reverse();
    names.join("::")
}

/// The declarations in the nearest header that has any, and in those that may stand in its place.
pub fn included(resolver: &mut Resolver, wanted: &Wanted, headers: &[FileRef]) -> Vec<Symbol> {
    let workspace = resolver.workspace;
    let mut unseen: HashSet<_> = headers.iter().copied().collect();
    let mut found = Vec::<Symbol>::new();
    let mut parsed = 0;
    let mut is_found = false;
    for position in 0.. {
        if unseen.is_empty() || parsed == MAX_CANDIDATES {
            break;
        }
        let Some(file) = resolver.included.get(position, workspace, &resolver.focus) else {
            break;
        };
        let is_doubtful = resolver.included.is_doubtful(file);
        if !unseen.remove(&file) || (is_found && !is_doubtful) {
            continue;
        }
        let declared = wanted.declared_in_file(resolver, file);
        let is_active = declared.iter().any(|symbol| !symbol.is_inactive());
        // Prototypes in several headers still lead to one definition.
        resolver.is_guess |= is_found && declared.iter().any(|symbol| !symbol.is_prototype);
        found.extend(declared);
        parsed += 1;
        if is_active && !is_doubtful {
            break;
        } else if is_active && !is_found {
            is_found = true;
            unseen.retain(|&other| !workspace.is_auxiliary(other));
        }
    }
    found
}

/// The declarations in an included file that is no header: another source, or a table.
pub fn in_fragments(resolver: &mut Resolver, wanted: &Wanted) -> Vec<Symbol> {
    let workspace = resolver.workspace;
    let focus = resolver.focus.clone();
    let mentions = workspace.files_with(wanted.name);
    let fragments = mentions.iter().filter(|mention| {
        let is_source = workspace.family(mention.file) == Some(focus.family)
            && !is_header(workspace, mention.file);
        (is_source && mention.definition.is_some()) || is_table(workspace, mention.file)
    });
    let fragments = fragments.map(|mention| mention.file);
    let fragments: HashSet<_> = fragments
        .filter(|&file| Some(file) != focus.file())
        .collect();
    for position in (0..MAX_FRAGMENT_POSITION).take_while(|_| !fragments.is_empty()) {
        let Some(file) = resolver.included.get(position, workspace, &focus) else {
            break;
        };
        let as_table = || {
            let text = workspace.document(file)?.text.to_vec();
            let document = Document::of_text(focus.document.language, text);
            workspace.focused(Some(file), workspace.path(file), document.into(), &[])
        };
        let unit = match is_table(workspace, file) {
            _ if !fragments.contains(&file) => continue,
            true => workspace.learnt.projects.c.tables.get(file, as_table),
            false => resolver.unit(file),
        };
        let mut declared = unit.map_or(Vec::new(), |unit| wanted.declared_in(&unit));
        declared.retain(|symbol| !symbol.is_prototype);
        if !declared.is_empty() {
            resolver.is_guess |= resolver.included.is_doubtful(file);
            return declared;
        }
    }
    Vec::new()
}

/// The definition that other files can link to. Any others are taken for copies of it.
pub fn linked(resolver: &mut Resolver, wanted: &Wanted, mut sources: Vec<FileRef>) -> Vec<Symbol> {
    let workspace = resolver.workspace;
    workspace.rank(&mut sources, &resolver.focus.path);
    for (position, &file) in sources.iter().enumerate().take(MAX_CANDIDATES) {
        let mut found = wanted.declared_in_file(resolver, file);
        found.retain(|symbol| {
            !symbol.is_private && !symbol.is_prototype && symbol.kind != Kind::Macro
        });
        if !found.is_empty() {
            let others = sources[position + 1..].iter().copied();
            let copies =
                others.filter(|&other| !found[0].unit.is_cpp && !workspace.is_test_or_tool(other));
            resolver.copies = (wanted.name.into(), copies.collect());
            return found;
        }
    }
    Vec::new()
}
