//! From a specifier to files. `oxc_resolver` knows the rules of Node and TypeScript, and this adds
//! what a checkout lacks: the output of builds, and packages that nothing links.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use oxc_resolver::{ResolveContext, ResolveError, ResolverGeneric, TsConfig};

use super::build::Build;
use super::package::{NodePackage, Provenance, package_name, read_json, types_package};
use super::view::{SharedView, View};
use crate::resolve::Workspace;
use crate::resolve::imports::located::Located;
use crate::resolve::memo::Memo;
use crate::resolve::unit::Unit;

/// Where builds usually put their output, and where they take it from.
const OUTPUT_FOLDERS: [&str; 9] = [
    "dist", "lib", "build", "out", "esm", "cjs", "es", "types", "umd",
];
const SOURCE_FOLDERS: [&str; 3] = ["src", "source", "lib"];

const OUTPUT_EXTENSIONS: [&str; 6] = [".d.ts", ".d.mts", ".d.cts", ".js", ".mjs", ".cjs"];

/// What other runtimes put before a module of their own or one that they fetch.
const OUTSIDE_SCHEMES: [&str; 5] = ["bun:", "npm:", "jsr:", "http:", "https:"];

type Oxc = ResolverGeneric<SharedView>;

pub struct Locator {
    view: Arc<View>,
    /// Has the default options. The resolvers in `by_build` share its cache.
    plain: Oxc,
    by_build: Memo<Build, Arc<Oxc>>,
}

/// One import, as seen from a folder.
#[derive(Clone, Copy)]
struct Import<'a> {
    from: &'a Unit,
    folder: &'a Path,
    specifier: &'a str,
    tsconfig: Option<&'a TsConfig>,
}

impl Locator {
    pub fn new(workspace: &Workspace) -> Locator {
        let view = Arc::new(View::new(workspace.corpus.clone(), workspace.reach.clone()));
        Locator {
            plain: Oxc::new_with_file_system(SharedView(view.clone()), Build::default().options()),
            by_build: Memo::default(),
            view,
        }
    }

    pub fn locate(&self, workspace: &Workspace, from: &Unit, specifier: &str) -> Located {
        let tsconfig = self.plain.find_tsconfig(&from.path).ok().flatten();
        // `..` is a folder, even if a file beside it has its name.
        let is_folder = matches!(specifier.rsplit('/').next(), Some("." | ".."));
        let import = Import {
            from,
            folder: from.folder(),
            specifier: &format!("{specifier}{}", if is_folder { "/" } else { "" }),
            tsconfig: tsconfig.as_deref(),
        };
        let Some(paths) = self.in_every_build(import) else {
            return Located::Outside;
        };
        let Some(name) = package_name(specifier) else {
            return Located::among(paths, false);
        };
        let mut around = self.view.around(from.folder());
        let declarer = around.find(|package| package.dependency(name).is_some());
        let source = declarer
            .as_ref()
            .and_then(|package| package.dependency(name));
        let is_wanted = |package: &NodePackage| match source {
            Some(Provenance::Range(range)) => package.may_satisfy(range),
            Some(Provenance::Remote) => false,
            _ => true,
        };
        if let Some(first) = paths.first() {
            let linked = self.linked(from.folder(), name);
            let linked = linked.filter(|package| first.starts_with(&package.folder));
            return Located::among(paths, linked.is_some_and(|package| !is_wanted(&package)));
        }

        let is_published = matches!(source, Some(Provenance::Range(_) | Provenance::Remote));
        let mut paths = Vec::new();
        let mut is_guess = false;
        let mut has_namesake = false;
        for package in self.view.named(name) {
            let file = workspace
                .corpus
                .locate(&package.folder.join("package.json"));
            let is_beside = workspace.is_opened_beside(&package.folder, &from.path);
            let found = self.in_every_build(Import {
                folder: &package.folder,
                tsconfig: None,
                ..import
            });
            paths.extend(found.unwrap_or_default());
            has_namesake = true;
            is_guess |= file.is_some_and(|file| workspace.is_auxiliary(file))
                || (is_published && !is_beside);
        }
        let types = types_package(name);
        let mut around = self.view.around(from.folder());
        let is_outside = is_published
            || around.any(|package| package.dependency(&types).is_some())
            || OUTSIDE_SCHEMES
                .iter()
                .any(|scheme| name.starts_with(scheme));
        match is_outside && !has_namesake {
            true => Located::Outside,
            false => Located::among(paths, is_guess),
        }
    }

    fn linked(&self, folder: &Path, name: &str) -> Option<Arc<NodePackage>> {
        let mut above = folder.ancestors();
        let target = above.find_map(|folder| self.view.link(folder, name))?;
        self.view.package(&target)
    }

    /// `None` for a module that is built into Node.
    fn in_every_build(&self, import: Import) -> Option<Vec<PathBuf>> {
        let package = match package_name(import.specifier) {
            Some(name) => self.linked(import.folder, name),
            None => self.view.around(import.folder).next(),
        };
        let mut found = Vec::new();
        for build in Build::all(import.from, import.specifier, package.as_deref()) {
            let make = || Arc::new(self.plain.clone_with_options(build.options()));
            let oxc = self.by_build.get(build.clone(), make);
            let mut context = ResolveContext::default();
            let resolved = oxc.resolve_with_context(
                import.folder,
                import.specifier,
                import.tsconfig,
                &mut context,
            );
            match (resolved, &package) {
                (Ok(resolution), _) => found.push(resolution.into_path_buf()),
                (Err(ResolveError::Builtin { .. }), _) => return None,
                (Err(ResolveError::NotFound(_)), Some(package)) => {
                    found.extend(self.source(&oxc, package, import.specifier, context));
                }
                (Err(_), _) => {}
            }
        }
        Some(found.into_iter().unique().collect())
    }

    /// The source from which a build would make one of the files that were looked for in vain.
    fn source(
        &self,
        oxc: &Oxc,
        package: &NodePackage,
        specifier: &str,
        context: ResolveContext,
    ) -> Option<PathBuf> {
        let configs =
            ["tsconfig.build.json", "tsconfig.json"].map(|name| package.folder.join(name));
        let configured = |option: &str| {
            let mut all = configs
                .iter()
                .filter_map(|path| read_json(&self.view.reach, path));
            all.find_map(|json| {
                Some(
                    package
                        .folder
                        .join(json["compilerOptions"][option].as_str()?),
                )
            })
        };
        let output_folder = configured("outDir");
        let below_output = |missing: &PathBuf| {
            let real = self.view.real(missing);
            let mut extensions = OUTPUT_EXTENSIONS.iter();
            let stem = extensions.find_map(|extension| real.to_str()?.strip_suffix(extension))?;
            let stem = Path::new(stem);
            let below = stem.strip_prefix(output_folder.as_ref().unwrap_or(&package.folder));
            let below = below.or(stem.strip_prefix(&package.folder)).ok()?;
            let is_output = |part: &&OsStr| OUTPUT_FOLDERS.iter().any(|name| part == name);
            let skipped = below.parent()?.iter().take_while(is_output).count();
            let rest: PathBuf = below.iter().skip(skipped).collect();
            (package.folder.join(&rest) != stem).then_some(rest)
        };
        let missing = context.missing_dependencies.iter();
        let mut wanted: Vec<_> = missing.filter_map(below_output).sorted().dedup().collect();
        // A bundle need not be named after its entry.
        let subpath = package_name(specifier).map(|name| &specifier[name.len()..]);
        wanted.extend(subpath.map(|subpath| subpath.trim_start_matches('/').into()));

        let usual = SOURCE_FOLDERS.map(|name| package.folder.join(name));
        let sources = configured("rootDir").into_iter().chain(usual);
        let sources: Vec<_> = sources.chain([package.folder.clone()]).collect();
        let mut pairs = wanted.iter().cartesian_product(&sources);
        pairs.find_map(|(rest, folder)| {
            let relative = format!("./{}", rest.to_str()?);
            Some(oxc.resolve(folder, &relative).ok()?.into_path_buf())
        })
    }
}
