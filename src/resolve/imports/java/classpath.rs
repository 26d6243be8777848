//! Which of several classes of one name a file is compiled against, in Maven's and Gradle's layout.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use crate::corpus::FileRef;
use crate::resolve::Workspace;
use crate::resolve::imports::manifest;
use crate::resolve::unit::Unit;

const BUILD_FILES: [&str; 3] = ["pom.xml", "build.gradle", "build.gradle.kts"];

/// How a build file names another module: by its artifact, its path, or Gradle's accessor.
static DEPENDENCY: LazyLock<Regex> = LazyLock::new(|| {
    let forms = [
        // Comments are passed over.
        r"(?u:<!--(?s:.*?)-->|/\*(?s:.*?)\*/|(?m:^)[ \t]*//.*)",
        r"<artifactId>\s*([\w.-]+)",
        r#"project\s*\([\w\s:=]*['"](?:[\w.-]*:)*([\w.-]+)"#,
        r"\bprojects\.(?:\w+\.)*(\w+)",
    ];
    Regex::new(&format!("(?-u){}", forms.join("|"))).expect("a pattern")
});

/// The nearest shadows the others.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Distance {
    SourceSet,
    Module,
    Dependency,
    Unrelated,
    UnrelatedTest,
}

pub fn distance(workspace: &Workspace, from: &Unit, file: FileRef, package: &str) -> Distance {
    let path = workspace.path(file);
    let own_set = source_set(&from.path, &from.package);
    let other_set = source_set(&path, package);
    if own_set == other_set {
        return Distance::SourceSet;
    }
    let own = module_of(own_set);
    let other = module_of(other_set);
    let is_test = workspace.is_test(file);
    match (own, other) {
        _ if is_test => Distance::UnrelatedTest,
        (Some(own), Some(other)) if own == other => Distance::Module,
        (Some(own), Some(other)) if depends(workspace, own, other) => Distance::Dependency,
        _ => Distance::Unrelated,
    }
}

/// The folder that a file's package starts in.
fn source_set<'a>(path: &'a Path, package: &str) -> &'a Path {
    let folder = path.parent().unwrap_or(path);
    let packages: PathBuf = package.split('.').collect();
    let top = folder.ancestors().nth(packages.iter().count());
    top.filter(|_| folder.ends_with(&packages))
        .unwrap_or(folder)
}

fn module_of(source_set: &Path) -> Option<&Path> {
    let is_module = |folder: &&Path| {
        source_set.starts_with(folder.join("src"))
            || BUILD_FILES.iter().any(|name| folder.join(name).exists())
    };
    source_set.ancestors().find(is_module)
}

fn depends(workspace: &Workspace, module: &Path, other: &Path) -> bool {
    let read = |path: PathBuf| manifest::read(workspace.reach, &path);
    let plain = |name: &str| name.replace(['-', '_'], "").to_lowercase();
    // A module's own artifact is the first after its parent's.
    let pom = read(other.join("pom.xml")).unwrap_or_default();
    let artifact = named(pom.rsplit("</parent>").next().unwrap_or_default()).next();
    let Some(name) = artifact.or(other.file_name().and_then(|name| name.to_str())) else {
        return false;
    };
    let mut texts = BUILD_FILES
        .iter()
        .filter_map(|name| read(module.join(name)));
    texts.any(|text| named(&text).any(|dependency| plain(dependency) == plain(name)))
}

fn named(text: &str) -> impl Iterator<Item = &str> {
    let all = DEPENDENCY.captures_iter(text);
    all.filter_map(|found| Some(found.iter().skip(1).flatten().next()?.as_str()))
}
