//! The tables in `assets/resolve/`: how each language binds names, and what its nodes mean.

use std::sync::OnceLock;

use foldhash::{HashMap, HashSet};
use regex::bytes::{Regex, RegexBuilder};
use serde::Deserialize;

use super::symbols::{Namespace, Operator};
use crate::syntax::Language;
use crate::text::built_in_table;

/// Languages that share a front end and a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Family {
    C,
    CSharp,
    Go,
    Java,
    Kotlin,
    Php,
    Python,
    Ruby,
    Rust,
    Script,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    /// Where a plain name is looked up.
    pub namespace: Namespace,
    /// A body says nothing about its function's type, so it need not be parsed.
    pub skips_bodies: bool,
    /// A method can name the members of its type without a receiver.
    pub implicit_receiver: bool,
    /// Each assignment is a declaration, and those of one scope are one variable.
    pub assignment_declares: bool,
    /// Functions of one name are different functions, told apart by their arguments.
    pub overloads: bool,
    /// All files declare their top-level names in one namespace, unless they name another.
    pub open_top_level: bool,
    /// Although assignments declare, a value is sure to have the type that is written for it.
    pub checked_types: bool,
    /// The prelude's types gain members at run time, as a model does its table's columns.
    pub dynamic_members: bool,
    /// A variable belongs to its whole function, and means the assignments that reach it.
    pub flow_sensitive: bool,
    /// A type's methods compete with the inherited ones of their name.
    pub inherited_overloads: bool,
    /// Types and functions of one name also differ by how many type parameters they have.
    pub generic_overloads: bool,
    /// A function may extend another type. A lookup passes over whatever does not suit the use.
    pub extensions: bool,
    /// A local variable hides the members of every receiver, however near.
    pub locals_first: bool,
    /// What several globs bring in competes, and none of it is a package.
    pub competing_globs: bool,
    /// A subtype may override a field or a property.
    pub virtual_fields: bool,
    /// A class and its instances may each have a method of one name.
    pub singleton_methods: bool,
    /// `super` goes on to the next base, if the first lacks the member.
    pub super_is_every_base: bool,
    /// An interface with one abstract method can be called.
    pub functional_interfaces: bool,
    /// The members that run when a value is called.
    pub call_members: Vec<String>,
    /// Types from outside keep their own members, whatever their arguments.
    pub nominal_generics: bool,
    /// The calls that declare the names that they are given.
    pub declarers: HashMap<String, Declarer>,
    /// The methods whose block is given each item of their receiver.
    pub iterators: HashSet<String>,
    /// Members can be added to a type from outside it.
    pub impls: bool,
    /// Of inherited members the shallowest wins, not that of the first base.
    pub shallowest_member_wins: bool,
    /// The modules of the standard library, whose types the prelude describes.
    pub standard_modules: Vec<String>,
    /// Names whose members are the global names.
    pub global_objects: Vec<String>,
    /// A type implements an interface by having its members, without naming it.
    pub structural: bool,
    /// The words that call a constructor in place of its class's name.
    pub constructor_words: Vec<String>,
    /// The prefixes of macros that export their argument without using it.
    pub exporting_macros: Vec<String>,
    /// A regex for the signs of a type with a base inside a function's body.
    pub nested_types: Option<String>,
    /// The prelude's types of arithmetic, the narrowest first. The last takes in any operand.
    pub promotions: Vec<String>,
    /// The kinds of node that may not run.
    pub branches: HashSet<String>,
    /// The kinds of node that may run again.
    pub loops: HashSet<String>,
    /// The prelude's type that every other extends.
    pub root_type: Option<String>,
    /// The member whose type lends its own members, as behind a smart pointer.
    pub deref_member: Option<String>,
    /// The members through which a type of the project gives an operator's result.
    pub operators: HashMap<Operator, Vec<String>>,
    /// Words of a declaration that say nothing about names, and that the grammar does not know.
    pub annotations: HashSet<String>,
    /// The suffixes, before any digits, of macros that define a function. Each takes the function's
    /// name, and then the type and the name of each parameter.
    pub function_macros: Vec<String>,
    pub nodes: HashMap<String, NodeShape>,
}

/// A call such as Ruby's `attr_reader :name`, by what it declares.
#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Declarer {
    /// For each name, a method that gives the instance variable.
    Attributes,
    /// For each name, a method.
    Methods,
    /// A method that gives the value of the call's block.
    Block,
    /// A method that gives an instance of the class that it is named after.
    One,
    /// A method that gives a query for those, which has the methods of their class.
    Many,
    /// A method of the class that gives a query for its instances.
    Query,
    /// No name: the arguments are modules that lend their methods.
    Mixins,
}

/// What a kind of node means, where no code is needed to say it. Strings name the node's fields.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NodeShape {
    Name,
    TypeName,
    Label,
    /// Declares the label in this field.
    Labelled(String),
    Block,
    /// Has the value of its last child.
    Transparent,
    Skipped,
    Return,
    Tuple,
    /// Has the value of any of its children.
    Union,
    /// Has the value of any of these fields.
    Either(Vec<String>),
    /// The receiver and the name.
    Member(String, String),
    TypeMember(String, String),
    /// The callee and the arguments.
    Call(String, String),
    /// The generic type and its arguments.
    Apply(String, String),
    /// A value of the type in this field.
    Cast(String),
    /// The target and the value.
    Assignment(String, String),
    /// Writes to its first child.
    Update,
    /// Applies to its first child.
    Operator(Operator),
    /// A value of this type of the prelude.
    Literal(String),
    /// A value of the prelude's type that its digits and its suffix call for.
    Number,
    /// This type of the prelude, with these fields as its arguments.
    Builtin(String, Vec<String>),
    /// The type of the prelude that its text names.
    Primitive,
}

macro_rules! assets {
    ($table:literal, $prelude:literal) => {
        (
            include_str!(concat!("../../assets/resolve/", $table)),
            include_str!(concat!("../../assets/resolve/", $prelude)),
        )
    };
}

impl Family {
    pub const COUNT: usize = Family::Script as usize + 1;

    pub fn of(language: Language) -> Option<Family> {
        Some(match language.name() {
            "c" | "cpp" => Family::C,
            "csharp" | "razor" => Family::CSharp,
            "go" => Family::Go,
            "java" => Family::Java,
            "kotlin" => Family::Kotlin,
            "php" | "blade" => Family::Php,
            "ruby" | "erb" => Family::Ruby,
            "python" => Family::Python,
            "rust" => Family::Rust,
            "javascript" | "typescript" | "tsx" | "vue" | "svelte" => Family::Script,
            _ => return None,
        })
    }

    /// Whether the two name each other's definitions as they do their own.
    pub fn is_with(self, other: Family) -> bool {
        let is_jvm = |family| matches!(family, Family::Java | Family::Kotlin);
        self == other || (is_jvm(self) && is_jvm(other))
    }

    pub fn rules(self) -> &'static Rules {
        static RULES: [OnceLock<Rules>; Family::COUNT] = [const { OnceLock::new() }; Family::COUNT];
        // The tables are compiled in and the tests load each, so a fault in one is a bug.
        let load = || built_in_table(self.assets().0);
        RULES[self as usize].get_or_init(load)
    }

    /// The signs of a type with a base inside a function's body, where bodies may be skipped.
    pub fn nested_types(self) -> Option<&'static Regex> {
        static SIGNS: [OnceLock<Regex>; Family::COUNT] = [const { OnceLock::new() }; Family::COUNT];
        let pattern = self.rules().nested_types.as_ref()?;
        let compile = || {
            RegexBuilder::new(pattern)
                .unicode(false)
                .build()
                .expect("a pattern in assets/resolve")
        };
        Some(SIGNS[self as usize].get_or_init(compile))
    }

    /// Source text that declares the built-in and standard types which carry other types, and the
    /// language that it is written in.
    pub fn prelude(self) -> (Language, &'static str) {
        let name = match self {
            Family::C => "cpp",
            Family::CSharp => "csharp",
            Family::Kotlin => "kotlin",
            Family::Php => "php",
            Family::Ruby => "ruby",
            Family::Go => "go",
            Family::Java => "java",
            Family::Python => "python",
            Family::Rust => "rust",
            Family::Script => "typescript",
        };
        let language = Language::named(name).unwrap_or(Language::PLAIN);
        (language, self.assets().1)
    }

    fn assets(self) -> (&'static str, &'static str) {
        match self {
            Family::C => assets!("c.toml", "c.prelude"),
            Family::CSharp => assets!("csharp.toml", "csharp.prelude"),
            Family::Kotlin => assets!("kotlin.toml", "kotlin.prelude"),
            Family::Php => assets!("php.toml", "php.prelude"),
            Family::Ruby => assets!("ruby.toml", "ruby.prelude"),
            Family::Go => assets!("go.toml", "go.prelude"),
            Family::Java => assets!("java.toml", "java.prelude"),
            Family::Python => assets!("python.toml", "python.prelude"),
            Family::Rust => assets!("rust.toml", "rust.prelude"),
            Family::Script => assets!("script.toml", "script.prelude"),
        }
    }
}
