//! What a query asks for.

use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use super::{CommitFilter, LinePattern, PathPattern};
use crate::git::Part;
use crate::syntax::{Context, Language};
use crate::walk::FileFlags;

/// A condition on a file.
#[derive(Clone, Debug)]
pub enum Expr {
    Term(Term),
    Filter(Filter),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    Not(Box<Expr>),
}

/// Something to find in a file.
#[derive(Clone, Debug)]
pub struct Term {
    /// Without its quotes or slashes.
    pub text: String,
    pub form: Form,
    pub role: Role,
}

#[derive(Clone, Debug)]
pub enum Form {
    /// One word, which may be reworded, unfinished or misspelt.
    Word,
    /// One whole word, in this very case.
    Spelling,
    /// Text with punctuation, which may also be a file's name or a qualified name.
    Literal,
    Phrase,
    Regex(Arc<LinePattern>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Any,
    Definition,
    /// In code, and not the definition.
    Use,
}

#[derive(Clone, Debug)]
pub enum Filter {
    Repo(PathPattern),
    File(PathPattern),
    Language(Language),
    Is(FileFlags),
    Commit(CommitFilter),
}

/// What holds for the whole query, wherever in it it was written.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub matches_case: bool,
    /// Each `in:`, and whether it is wanted or negated.
    pub zones: Vec<(Zone, bool)>,
    pub lookup: Option<Lookup>,
    /// With any, it is history that is searched, and not the files.
    pub parts: Vec<Part>,
}

/// Where in a file a match may stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Zone {
    Lexical(Context),
    Loop,
    Condition,
}

/// A search by meaning rather than by text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lookup {
    Value(num_bigint::BigInt),
    /// The argument of `op:`, which only the decoder can judge.
    Opcode(String),
    /// What a qualified name after `ref:` has come to.
    Uses(Arc<Uses>),
}

/// The places that `ref:` with a qualified name stands for.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Uses {
    /// By absolute path, and within a file in order.
    pub by_file: BTreeMap<PathBuf, Vec<Use>>,
    /// What the list lacks.
    pub notes: Vec<String>,
    pub is_incomplete: bool,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Use {
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    pub name: String,
    pub is_certain: bool,
    pub note: String,
}

impl Zone {
    /// Each zone under the name that `in:` takes.
    pub const NAMED: [(&str, Zone); 5] = [
        ("code", Zone::Lexical(Context::Code)),
        ("comment", Zone::Lexical(Context::Comment)),
        ("string", Zone::Lexical(Context::String)),
        ("loop", Zone::Loop),
        ("cond", Zone::Condition),
    ];
}

impl Settings {
    /// Whether a word may match in a file's path. It is in no zone, and no commit changes it.
    pub fn takes_paths(&self) -> bool {
        self.zones.is_empty() && self.parts.is_empty()
    }

    /// Several wanted contexts are alternatives, since a match has only one.
    pub fn allows(&self, context: Context) -> bool {
        let has = |is_wanted| self.zones.contains(&(Zone::Lexical(context), is_wanted));
        let wants_any = self
            .zones
            .iter()
            .any(|zone| matches!(zone, (Zone::Lexical(_), true)));
        !has(false) && (has(true) || !wants_any)
    }
}

impl Expr {
    /// Calls `visit` with each term and filter, and whether it is wanted rather than negated.
    pub fn for_each_leaf<'a>(&'a self, is_wanted: bool, visit: &mut impl FnMut(&'a Expr, bool)) {
        match self {
            Expr::Term(_) | Expr::Filter(_) => visit(self, is_wanted),
            Expr::Not(inner) => inner.for_each_leaf(!is_wanted, visit),
            Expr::And(all) | Expr::Or(all) => all
                .iter()
                .for_each(|inner| inner.for_each_leaf(is_wanted, visit)),
        }
    }
}

/// A compact form that shows how a query was read.
impl fmt::Display for Expr {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let list = |all: &[Expr]| all.iter().map(Expr::to_string).collect::<Vec<_>>();
        match self {
            Expr::And(all) => write!(out, "({})", list(all).join(" & ")),
            Expr::Or(all) => write!(out, "({})", list(all).join(" | ")),
            Expr::Not(inner) => write!(out, "!{inner}"),
            Expr::Filter(Filter::Repo(pattern)) => write!(out, "repo={}", pattern.typed),
            Expr::Filter(Filter::File(pattern)) => write!(out, "file={}", pattern.typed),
            Expr::Filter(Filter::Language(language)) => write!(out, "lang={}", language.name()),
            Expr::Filter(Filter::Commit(filter)) => write!(out, "{filter}"),
            Expr::Filter(Filter::Is(flags)) => {
                let mut names = FileFlags::NAMED.iter().filter(|(_, one)| flags.has(*one));
                names.try_for_each(|(name, _)| write!(out, "is={name}"))
            }
            Expr::Term(Term { text, form, role }) => {
                out.write_str(match role {
                    Role::Any => "",
                    Role::Definition => "defined ",
                    Role::Use => "used ",
                })?;
                match form {
                    Form::Word => write!(out, "{text}"),
                    Form::Spelling => write!(out, "={text}"),
                    Form::Literal => write!(out, "`{text}`"),
                    Form::Phrase => write!(out, "\"{text}\""),
                    Form::Regex(_) => write!(out, "/{text}/"),
                }
            }
        }
    }
}
