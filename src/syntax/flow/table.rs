//! The tables in `assets/flow/`, which say what each kind of node does to control flow.

use std::sync::LazyLock;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Deserializer};

use crate::syntax::Language;
use crate::text::built_in_table;

const SOURCES: [&str; 11] = [
    include_str!("../../../assets/flow/csharp.toml"),
    include_str!("../../../assets/flow/kotlin.toml"),
    include_str!("../../../assets/flow/php.toml"),
    include_str!("../../../assets/flow/ruby.toml"),
    include_str!("../../../assets/flow/c.toml"),
    include_str!("../../../assets/flow/go.toml"),
    include_str!("../../../assets/flow/java.toml"),
    include_str!("../../../assets/flow/javascript.toml"),
    include_str!("../../../assets/flow/mlir.toml"),
    include_str!("../../../assets/flow/python.toml"),
    include_str!("../../../assets/flow/rust.toml"),
];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct FlowTable {
    languages: Vec<String>,
    #[serde(deserialize_with = "by_kind")]
    roles: HashMap<String, Role>,
    /// Callees, spelled as at the call.
    pub never_return: HashSet<String>,
    pub break_ends_switch: bool,
    pub cases_fall_through: bool,
    /// The kind of switch whose cases are conditions when it has no value.
    pub tagless_switch: Option<String>,
    /// A `continue` ends a switch too, and a number after it or after `break` counts the levels.
    pub switch_is_loop: bool,
    /// The methods that repeat the block that they are given.
    pub loop_methods: HashSet<String>,
    /// Whether a macro may head a statement or hide a `goto`.
    pub has_macros: bool,
    /// Pieces of the names of macros that head a loop, in lower case.
    pub loop_macros: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// Can be called without passing through the code around it.
    Function,
    /// Exists only once control has reached it.
    Closure,
    /// Runs its children in order.
    Block,
    /// `#if` and its branches.
    ConditionalText,
    Attribute,
    If,
    Unless,
    Else,
    /// `a if condition else b`.
    ValueFirstIf,
    LetElse,
    Switch,
    ExhaustiveSwitch,
    Case,
    Test,
    Loop,
    /// The part of a loop's header that is more than a condition.
    LoopClause,
    Comprehension,
    /// A loop that names functions as its condition and body.
    LinkedLoop,
    Try,
    /// Makes a `try` of the block that it is part of.
    Handler,
    /// A `return`, `throw`, `break` or `continue`, as its first word says.
    KeywordJump,
    /// A labelled statement, in a language with `goto`.
    GotoLabel,
    /// A labelled statement, in a language without.
    BreakLabel,
    /// A label that is the first child of its loop or block.
    OwnLabel,
    Return,
    /// Returns for some values, as Rust's `?` does.
    MayReturn,
    Throw,
    Break,
    Continue,
    Goto,
    Fallthrough,
    Call,
}

impl FlowTable {
    pub fn of(language: Language) -> Option<&'static FlowTable> {
        static TABLES: LazyLock<[FlowTable; SOURCES.len()]> =
            LazyLock::new(|| SOURCES.map(built_in_table));
        TABLES
            .iter()
            .find(|table| table.languages.iter().any(|name| name == language.name()))
    }

    pub fn role(&self, kind: &str) -> Option<Role> {
        self.roles.get(kind).copied()
    }
}

fn by_kind<'de, D: Deserializer<'de>>(source: D) -> Result<HashMap<String, Role>, D::Error> {
    Ok(HashMap::<Role, Vec<String>>::deserialize(source)?
        .into_iter()
        .flat_map(|(role, kinds)| kinds.into_iter().map(move |kind| (kind, role)))
        .collect())
}
