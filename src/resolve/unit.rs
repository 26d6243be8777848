//! A file with its symbols, and a declaration in one.

use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use super::lower::{Extent, lower};
use super::rules::{Family, Rules};
use super::symbols::{Declaration, DeclarationId, FILE, FILE_SCOPE, Kind, Symbols};
use crate::corpus::FileRef;
use crate::syntax::Document;
use crate::text::Cancel;

pub struct Unit {
    pub id: UnitId,
    pub path: PathBuf,
    pub family: Family,
    pub document: Arc<Document>,
    pub symbols: Arc<Symbols>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum UnitId {
    File(FileRef),
    /// The file that was asked about, where the roots don't have it.
    Unindexed,
    Prelude,
}

/// The same declaration in two readings of a file, with and without bodies, is the same symbol.
#[derive(Clone)]
pub struct Symbol {
    pub unit: Arc<Unit>,
    pub id: DeclarationId,
}

/// Tells symbols apart without keeping their files in memory.
pub type SymbolKey = (UnitId, usize, Kind);

impl Unit {
    pub fn prelude(family: Family) -> Arc<Unit> {
        static ALL: [OnceLock<Arc<Unit>>; Family::COUNT] =
            [const { OnceLock::new() }; Family::COUNT];
        let load = || {
            let (language, text) = family.prelude();
            let document = Arc::new(Document::of_text(language, text));
            let symbols = lower(
                &document,
                "".as_ref(),
                &[],
                Extent::Function,
                &Cancel::default(),
            );
            Arc::new(Unit {
                id: UnitId::Prelude,
                path: PathBuf::new(),
                family,
                symbols: Arc::new(symbols.unwrap_or_else(|_| Symbols::empty(0))),
                document,
            })
        };
        ALL[family as usize].get_or_init(load).clone()
    }

    pub fn rules(&self) -> &'static Rules {
        self.family.rules()
    }

    pub fn is_prelude(&self) -> bool {
        self.id == UnitId::Prelude
    }

    pub fn file(&self) -> Option<FileRef> {
        match self.id {
            UnitId::File(file) => Some(file),
            UnitId::Unindexed | UnitId::Prelude => None,
        }
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    pub fn symbol(self: &Arc<Self>, id: DeclarationId) -> Symbol {
        Symbol {
            unit: self.clone(),
            id,
        }
    }

    /// The declarations of a name, in any scope.
    pub fn symbols_named(self: &Arc<Self>, name: &str) -> impl Iterator<Item = Symbol> {
        self.named(name).iter().map(|&id| self.symbol(id))
    }

    /// The declarations of a name at the top of the file, other than imports.
    pub fn top_level(self: &Arc<Self>, name: &str) -> impl Iterator<Item = Symbol> {
        let named = self.named_in(FILE_SCOPE, name).iter();
        let declared = named.filter(|&&id| self[id].kind != Kind::Import);
        declared.map(|&id| self.symbol(id))
    }

    pub fn as_module(self: &Arc<Self>) -> Symbol {
        self.symbol(FILE)
    }
}

impl Deref for Unit {
    type Target = Symbols;

    fn deref(&self) -> &Symbols {
        &self.symbols
    }
}

impl Symbol {
    /// The type or `impl` that it is a member of.
    pub fn owner(&self) -> Option<Symbol> {
        self.unit.owner(self.id).map(|id| self.unit.symbol(id))
    }

    pub fn key(&self) -> SymbolKey {
        (self.unit.id, self.at, self.kind)
    }

    /// Whether two are assignments to one variable, in a language where each is a declaration.
    pub fn is_same_variable(&self, other: &Symbol) -> bool {
        let is_type = |symbol: &Symbol| matches!(symbol.kind, Kind::Interface | Kind::Alias);
        self.unit.rules().assignment_declares
            && (self.unit.id, self.scope, &self.name) == (other.unit.id, other.scope, &other.name)
            && is_type(self) == is_type(other)
            && self.is_static == other.is_static
    }

    /// Whether it is the other symbol or, in C++, its prototype.
    pub fn is_declaration_of(&self, other: &Symbol) -> bool {
        let shape = |symbol: &Symbol| (symbol.qualified_name(), symbol.parameters.len());
        self == other || (self.unit.is_cpp && self.is_prototype && shape(self) == shape(other))
    }

    /// The dotted name of a type that may be declared in several parts.
    pub fn open_path(&self) -> Option<&str> {
        let path = self.unit[self.members?].path.as_deref();
        path.filter(|_| !self.unit.is_prelude())
    }

    /// Whether both are parts of one partial or reopened class.
    pub fn is_part_of(&self, other: &Symbol) -> bool {
        self.open_path()
            .is_some_and(|path| Some(path) == other.open_path())
    }

    pub fn is_local(&self) -> bool {
        self.unit.is_local(self.id)
    }

    /// Whether only another platform compiles it.
    pub fn is_inactive(&self) -> bool {
        self.unit
            .inactive
            .iter()
            .any(|span| span.contains(&self.at))
    }

    /// With its type's name, if it is a member: `Handler.ServeHTTP`.
    pub fn qualified_name(&self) -> String {
        match self.unit.owner(self.id).map(|owner| self.unit.label(owner)) {
            None | Some("") => self.name.to_string(),
            Some(owner) => format!("{owner}.{}", self.name),
        }
    }
}

impl Deref for Symbol {
    type Target = Declaration;

    fn deref(&self) -> &Declaration {
        &self.unit[self.id]
    }
}

impl PartialEq for Symbol {
    fn eq(&self, other: &Symbol) -> bool {
        let is_same_place = self.unit.id == other.unit.id && self.at == other.at;
        self.name == other.name && (is_same_place || self.is_part_of(other))
    }
}
