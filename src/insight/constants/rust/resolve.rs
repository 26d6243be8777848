//! Follows a path to the constant or variant that it names in the same file, through the resolver's
//! symbols. The file is parsed only once a path may name one.

use std::cell::OnceCell;

use itertools::Itertools;

use super::attributes;
use super::scan::File;
use crate::insight::constants::brackets::Bracketed;
use crate::insight::constants::budget::Budget;
use crate::insight::constants::{Request, Selection};
use crate::resolve::symbols::{DeclarationId, Expression, Kind, ScopeId, ScopeKind, Symbols};
use crate::resolve::{Extent, lower};

pub struct Resolver<'a> {
    pub file: &'a File<'a>,
    pub tokens: &'a Bracketed<'a>,
    pub budget: &'a Budget,
    request: &'a Request<'a>,
    symbols: OnceCell<Option<Symbols>>,
}

/// The place from which a path is followed.
#[derive(Clone, Copy)]
struct Site<'a> {
    resolver: &'a Resolver<'a>,
    symbols: &'a Symbols,
    token: usize,
    scope: ScopeId,
}

/// A name that a scope declares.
#[derive(Clone, Copy)]
struct Binding {
    scope: ScopeId,
    /// `None` if it may mean one thing or another, as twins under different `cfg`s do.
    declaration: Option<DeclarationId>,
}

impl<'a> Resolver<'a> {
    pub fn new(request: &'a Request, file: &'a File, tokens: &'a Bracketed) -> Resolver<'a> {
        Resolver {
            file,
            tokens,
            budget: &request.budget,
            request,
            symbols: OnceCell::new(),
        }
    }

    /// The item that a path means at this token.
    pub fn item(&self, at: usize, path: &[String]) -> Option<usize> {
        let (name, qualifiers) = path.split_last()?;
        let only = *self.file.names.get(name.as_str())?;
        let offset =
            match only.filter(|&only| qualifiers.is_empty() && self.is_beyond_doubt(at, only)) {
                Some(only) => self.tokens[only].start,
                None => {
                    let site = self.site(at)?;
                    let found = match site.path(path) {
                        Some(binding) => binding.declaration,
                        None => site.member(qualifiers, name),
                    };
                    site.symbols[found?].at
                }
            };
        self.file
            .items
            .binary_search_by_key(&offset, |item| item.declared.start)
            .ok()
    }

    /// The name of the type that this one stands for, through any aliases.
    pub fn type_name<'n>(&self, at: usize, name: &'n str) -> Option<&'n str>
    where
        'a: 'n,
    {
        match self.file.aliases.get(name) {
            None => return Some(name),
            Some(&Some(only)) if self.is_beyond_doubt(at, only) && self.is_of_one_word(only) => {
                return self.behind_alias(only);
            }
            Some(_) => {}
        }
        let site = self.site(at)?;
        match site.lexical(name).and_then(|binding| site.alias(binding)) {
            Some(alias) => self.behind_alias(alias),
            None => Some(name),
        }
    }

    /// The same for a path. Outside the file, only the standard and C types are known.
    pub fn type_path<'n>(&self, at: usize, path: &'n [String]) -> Option<&'n str>
    where
        'a: 'n,
    {
        let (last, qualifiers) = path.split_last()?;
        let Some(first) = qualifiers.first() else {
            return self.type_name(at, last);
        };
        if self.file.aliases.contains_key(last.as_str()) {
            let site = self.site(at)?;
            if let Some(binding) = site.path(path) {
                return self.behind_alias(site.alias(binding)?);
            }
        }
        (matches!(first.as_str(), "" | "std" | "core") || last.starts_with("c_")).then_some(last)
    }

    /// Whether a use and the only declaration of its name are both at the top, where a rival would not
    /// compile. Generated bindings have thousands of these, and so need no parse.
    fn is_beyond_doubt(&self, at: usize, declared: usize) -> bool {
        [at, declared]
            .iter()
            .all(|&token| self.tokens.parent(token).is_none())
            && !attributes::is_conditional(self.tokens, declared - 1)
    }

    fn is_of_one_word(&self, alias: usize) -> bool {
        self.tokens[alias + 1].text == "=" && self.tokens[alias + 3].text == ";"
    }

    /// For the token of `A` in `type A = B;`.
    fn behind_alias(&self, alias: usize) -> Option<&'a str> {
        self.budget
            .descend(|| self.type_name(alias, self.tokens[alias + 2].text))
    }

    /// `None` where the parser made nothing sure of the token.
    fn site(&self, token: usize) -> Option<Site<'_>> {
        let symbols = self.symbols.get_or_init(|| self.parse()).as_ref()?;
        let word = self.tokens[token];
        let declared = symbols
            .declared_at(word.text, word.start)
            .map(|id| symbols[id].scope);
        let scope = declared.or_else(|| Some(symbols.references_at(word.start).next()?.scope))?;
        (!symbols.is_doubtful(word.start)).then_some(Site {
            resolver: self,
            symbols,
            token,
            scope,
        })
    }

    fn parse(&self) -> Option<Symbols> {
        let Request {
            document,
            path,
            cancel,
            selection,
            ..
        } = self.request;
        let mut tokens: Vec<_> = self.file.items.iter().map(|item| item.at).collect();
        if let Selection::NamedIn(span) = selection {
            tokens.extend(self.tokens.words_in(span));
        }
        let focus: Vec<_> = tokens
            .into_iter()
            .map(|at| self.tokens[at].start)
            .sorted()
            .collect();
        lower(document, path, &focus, Extent::Function, cancel).ok()
    }
}

impl Site<'_> {
    fn path(self, path: &[String]) -> Option<Binding> {
        let (last, qualifiers) = path.split_last()?;
        let Some((first, rest)) = qualifiers.split_first() else {
            return self.lexical(last);
        };
        let mut module = match first.as_str() {
            "self" => self.module_around(self.scope)?,
            "super" => self.module_around(self.symbols[self.module_around(self.scope)?].parent?)?,
            _ => self.as_module(self.lexical(first)?)?,
        };
        for name in rest {
            module = self.as_module(self.declared_in(module, name)?)?;
        }
        self.declared_in(module, last)
    }

    /// A variant, or a constant of a plain `impl` beside the type. A trait's may be overridden, and a
    /// generic type's may differ by argument.
    fn member(self, of_type: &[String], name: &str) -> Option<DeclarationId> {
        let symbols = self.symbols;
        let binding = self.path(of_type)?;
        let (scope, type_name) = match of_type {
            [only] if only == "Self" => {
                let owner = symbols[binding.scope]
                    .owner
                    .filter(|&owner| self.is_plain(owner))?;
                (symbols[owner].scope, symbols.label(owner))
            }
            _ => (binding.scope, of_type.last()?.as_str()),
        };
        let enums = symbols
            .named_in(scope, type_name)
            .iter()
            .filter_map(|&id| symbols[id].members);
        let variants = enums.flat_map(|members| symbols.named_in(members, name));
        let is_beside = |&&id: &&DeclarationId| {
            symbols
                .owner(id)
                .is_some_and(|owner| symbols[owner].scope == scope && self.is_plain(owner))
        };
        let constants = symbols.added_to(type_name, name).iter().filter(is_beside);
        let all = variants.chain(constants).copied();
        all.filter(|&id| self.is_reachable(id)).exactly_one().ok()
    }

    fn is_plain(self, owner: DeclarationId) -> bool {
        let owner = &self.symbols[owner];
        let is_bare = || {
            self.symbols
                .reference(owner.ty)
                .is_some_and(|name| name.receiver.is_none())
        };
        owner.kind == Kind::Type
            || (owner.kind == Kind::Impl && owner.bases.is_empty() && is_bare())
    }

    /// Looks outwards as far as the module, and beyond it only by `use super::*`.
    fn lexical(self, name: &str) -> Option<Binding> {
        let symbols = self.symbols;
        for scope in symbols.outwards(self.scope) {
            self.resolver.budget.spend(1)?;
            let kind = symbols[scope].kind;
            if let Some(binding) = self
                .declared_in(scope, name)
                .filter(|_| kind != ScopeKind::Members)
            {
                let may_be_hidden =
                    scope != self.scope && self.resolver.file.from_macros.contains(name);
                return Some(binding).filter(|_| !may_be_hidden);
            }
            let is_super =
                |glob| matches!(&symbols[glob], Expression::Import(path, _) if &**path == "super");
            match (&symbols[scope].globs[..], kind == ScopeKind::Module) {
                (&[glob], true) if is_super(glob) => {}
                ([], false) => {}
                _ => break,
            }
        }
        None
    }

    fn declared_in(self, scope: ScopeId, name: &str) -> Option<Binding> {
        let symbols = self.symbols;
        let all = symbols.named_in(scope, name);
        self.resolver.budget.spend(all.len())?;
        let may_be_meant = |&id: &DeclarationId| {
            !matches!(
                symbols[id].kind,
                Kind::Function | Kind::Label | Kind::MacroRules
            )
        };
        let all: Vec<_> = all.iter().copied().filter(may_be_meant).collect();
        // Where a `cfg` removes it, a glob or an outer scope may supply the name.
        let has_rivals =
            !symbols[scope].globs.is_empty() || symbols[scope].kind != ScopeKind::Module;
        let is_sure = |&id: &DeclarationId| {
            let keyword = self.token_of(id).map(|name| name.saturating_sub(1));
            !has_rivals
                || keyword.is_some_and(|keyword| {
                    !attributes::is_conditional(self.resolver.tokens, keyword)
                })
        };
        let only = all
            .iter()
            .copied()
            .filter(|&id| self.is_reachable(id))
            .exactly_one();
        (!all.is_empty()).then(|| Binding {
            scope,
            declaration: only.ok().filter(is_sure),
        })
    }

    /// A macro may rename or drop the items that it is given, so those are known only to each other.
    fn is_reachable(self, id: DeclarationId) -> bool {
        let tokens = self.resolver.tokens;
        let brackets =
            |token| std::iter::successors(tokens.parent(token), |&inner| tokens.parent(inner));
        let owner = self
            .symbols
            .owner(id)
            .map(|owner| self.symbols[owner].extent.start);
        let Some(token) = owner.map_or(self.token_of(id), |start| {
            tokens.words_in(&(start..start + 1)).next()
        }) else {
            return false;
        };
        let is_macro_input = brackets(token).any(|opening| tokens.before(opening, 1).text == "!");
        !is_macro_input
            || tokens
                .parent(token)
                .is_some_and(|opening| tokens.inside(opening).contains(&self.token))
    }

    /// The token of its name, if it is an alias of one word.
    fn alias(self, binding: Binding) -> Option<usize> {
        let id = binding
            .declaration
            .filter(|&id| self.symbols[id].kind == Kind::Alias)?;
        self.token_of(id)
            .filter(|&name| self.resolver.is_of_one_word(name))
    }

    fn as_module(self, binding: Binding) -> Option<ScopeId> {
        let declaration = &self.symbols[binding.declaration?];
        declaration
            .members
            .filter(|_| declaration.kind == Kind::Module)
    }

    fn module_around(self, scope: ScopeId) -> Option<ScopeId> {
        (self.symbols.outwards(scope)).find(|&scope| self.symbols[scope].kind == ScopeKind::Module)
    }

    fn token_of(self, id: DeclarationId) -> Option<usize> {
        let offset = self.symbols[id].at;
        self.resolver.tokens.words_in(&(offset..offset + 1)).next()
    }
}
