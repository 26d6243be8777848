//! The builds in which an import may lead to different files, as `oxc_resolver`'s options.

use bstr::ByteSlice;
use itertools::Itertools;
use oxc_resolver::{ResolveOptions, TsconfigDiscovery};

use super::package::NodePackage;
use crate::resolve::unit::Unit;

/// No real package has this many sets of conditions.
const MAX_BUILDS: usize = 64;

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Build {
    is_typescript: bool,
    /// As in `exports`. `types`, `module`, `browser` and `react-native` also choose a main field.
    conditions: Vec<String>,
}

impl Build {
    /// Those in which this file may import from a package, the likeliest first.
    pub fn all(from: &Unit, specifier: &str, package: Option<&NodePackage>) -> Vec<Build> {
        let is_typescript = from.document.language.name() != "javascript";
        let mut sets = vec![vec!["node".to_owned()]];
        if is_typescript {
            sets.insert(0, vec!["node".into(), "types".into()]);
        }
        if let Some(package) = package {
            let is_field = |field: &&str| !package.json[field].is_null();
            let fields = ["module", "browser", "react-native"].into_iter();
            sets.extend(fields.filter(is_field).map(|field| vec![field.into()]));
            match specifier.chars().next() {
                Some('.') => {}
                Some('#') => sets.extend(package.conditions("imports")),
                _ => sets.extend(package.conditions("exports")),
            }
        }
        sets.retain(|set| is_typescript || !set.iter().any(|name| name.starts_with("types")));
        let build = |(mode, set): (&str, &Vec<String>)| {
            let others = set.iter().map(String::as_str);
            let others = others.filter(|name| !["import", "require"].contains(name));
            Build {
                is_typescript,
                conditions: others.chain([mode]).sorted().map(String::from).collect(),
            }
        };
        let modes = modes(from, specifier, is_typescript).iter().copied();
        let all = modes.cartesian_product(&sets).map(build);
        all.unique().take(MAX_BUILDS).collect()
    }

    pub fn options(&self) -> ResolveOptions {
        let has = |condition: &str| self.conditions.iter().any(|own| own == condition);
        // Each kind of module, as its source, its declarations and its compiled form.
        let in_order = |source, declarations, compiled| {
            let order: [&str; 3] = match self.is_typescript {
                true if has("types") => [source, declarations, compiled],
                true => [source, compiled, declarations],
                false => [compiled, source, declarations],
            };
            words(&order.join(" "))
        };
        let plain = in_order(".ts .tsx", ".d.ts", ".js .jsx");
        let module = in_order(".mts", ".d.mts", ".mjs");
        let common = in_order(".cts", ".d.cts", ".cjs");
        let jsx = in_order(".tsx", ".d.ts", ".jsx");
        let chosen = ["types", "react-native", "browser", "module"].map(String::from);
        let mut main_fields: Vec<_> = chosen.into_iter().filter(|field| has(field)).collect();
        main_fields.extend(has("types").then(|| "typings".into()));
        main_fields.extend(words("main module source types typings"));
        ResolveOptions {
            tsconfig: Some(TsconfigDiscovery::Auto),
            condition_names: self.conditions.clone(),
            extensions: [&plain[..], &words(".json"), &module, &common].concat(),
            extension_alias: vec![
                (".js".into(), plain),
                (".jsx".into(), jsx),
                (".mjs".into(), module),
                (".cjs".into(), common),
            ],
            main_fields,
            alias_fields: has("browser")
                .then(|| words("browser"))
                .into_iter()
                .collect(),
            builtin_modules: true,
            // The answer must not depend on the environment.
            node_path: false,
            ..ResolveOptions::default()
        }
    }
}

/// Whether a module is loaded by `import` or by `require`. TypeScript may compile to either.
fn modes(from: &Unit, specifier: &str, is_typescript: bool) -> &'static [&'static str] {
    let is_required = ['"', '\''].iter().any(|quote| {
        let call = format!("require({quote}{specifier}{quote}");
        from.document.text.contains_str(call)
    });
    match from
        .path
        .extension()
        .and_then(|extension| extension.to_str())
    {
        _ if is_required => &["require"],
        Some("cts") => &["require"],
        Some("mts") => &["import"],
        _ if is_typescript => &["import", "require"],
        _ => &["import"],
    }
}

fn words(text: &str) -> Vec<String> {
    text.split(' ').map(String::from).collect()
}
