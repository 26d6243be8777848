//! The names that each language and its standard library define.

use std::sync::LazyLock;

use serde::Deserialize;

use crate::resolve::infer::Resolution;
use crate::resolve::rules::Family;
use crate::text::built_in_table;

pub static STANDARD: LazyLock<Standard> = LazyLock::new(|| {
    // The table is compiled in and the tests load it, so a fault in it is a bug.
    built_in_table(include_str!("../../../assets/resolve/standard.toml"))
});

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Standard {
    pub c_globals: NameList,
    pub go_modules: NameList,
    pub java_globals: NameList,
    pub java_modules: NameList,
    pub kotlin_globals: NameList,
    pub python_globals: NameList,
    pub python_modules: NameList,
    pub python_distributions: foldhash::HashMap<String, NameList>,
    pub rust_globals: NameList,
    pub rust_macros: NameList,
    pub rust_modules: NameList,
    pub script_globals: NameList,
}

/// Names between spaces. One that ends in `*` stands for all that start so.
#[derive(Deserialize)]
pub struct NameList(String);

impl NameList {
    pub fn has(&self, name: &str) -> bool {
        let mut all = self.0.split_ascii_whitespace();
        all.any(|known| match known.strip_suffix('*') {
            Some(start) => name.starts_with(start),
            None => known == name,
        })
    }

    /// A global that the roots lack is outside them only if it is standard. A macro, a generator
    /// or an assignment at run time may make any other.
    pub fn global(&self, name: &str) -> Resolution {
        match self.has(name) {
            true => Resolution::outside("", name),
            false => Resolution::Unknown,
        }
    }
}

/// Whether a module, as an import names it, is part of the language's standard library.
pub(in crate::resolve) fn is_standard(family: Family, module: &str) -> bool {
    let top = |separator| module.split(separator).next().unwrap_or_default();
    match family {
        Family::C => module == "std",
        Family::Go => STANDARD.go_modules.has(top('/')),
        Family::Java | Family::Kotlin => STANDARD.java_modules.has(top('.')),
        Family::CSharp => top('.') == "System",
        Family::Php | Family::Ruby => false,
        Family::Python => STANDARD.python_modules.has(top('.')),
        Family::Rust => STANDARD.rust_modules.has(top(':')),
        Family::Script => nodejs_built_in_modules::is_nodejs_builtin_module(module),
    }
}
