//! Which of a folder's files are searched.

use std::path::{Path, PathBuf};

use ignore::WalkBuilder;
use ignore::overrides::OverrideBuilder;
use ignore::types::{Types, TypesBuilder};

use super::Error;
use crate::walk::RGIGNORE;

/// The default is what an index holds, but for the hidden files that git tracks.
#[derive(Default, PartialEq)]
pub struct Filter {
    pub globs: Vec<String>,
    pub caseless_globs: Vec<String>,
    pub are_all_globs_caseless: bool,
    pub type_changes: Vec<TypeChange>,
    pub takes_hidden: bool,
    pub follows_links: bool,
    pub stays_on_file_system: bool,
    pub max_depth: Option<usize>,
    pub max_bytes: Option<u64>,
    pub disregarded: Disregarded,
    pub obeys_git_anywhere: bool,
    pub ignore_files: Vec<PathBuf>,
    pub are_rules_caseless: bool,
}

/// The sources of ignore rules that don't count.
#[derive(Default, PartialEq)]
pub struct Disregarded {
    /// `.ignore` and `.rgignore`.
    pub dot: bool,
    /// All of git's.
    pub git: bool,
    pub git_exclude: bool,
    pub git_global: bool,
    pub parents: bool,
    /// Those of [`Filter::ignore_files`].
    pub named: bool,
}

#[derive(PartialEq)]
pub enum TypeChange {
    Select(String),
    Negate(String),
    Define(String),
    Clear(String),
}

/// A filter made ready to walk with.
pub(super) struct Walker<'a> {
    filter: &'a Filter,
    current_folder: PathBuf,
    /// Has every setting and no path. A named ignore file may be a pipe, so it is read only once.
    template: WalkBuilder,
    /// What is wrong with the named ignore files.
    pub bad_rules: Vec<String>,
}

impl Filter {
    pub fn disregard_all(&mut self, yes: bool) {
        self.disregarded = Disregarded {
            dot: yes,
            git: yes,
            git_exclude: yes,
            git_global: yes,
            parents: yes,
            named: self.disregarded.named,
        };
    }

    pub fn types(&self) -> Result<Types, Error> {
        let mut builder = TypesBuilder::new();
        builder.add_defaults();
        for change in &self.type_changes {
            match change {
                TypeChange::Select(name) => _ = builder.select(name),
                TypeChange::Negate(name) => _ = builder.negate(name),
                TypeChange::Clear(name) => _ = builder.clear(name),
                TypeChange::Define(definition) => builder.add_def(definition)?,
            }
        }
        Ok(builder.build()?)
    }

    pub(super) fn walker(&self) -> Result<Walker<'_>, Error> {
        let current_folder = std::env::current_dir().map_err(Error::CurrentFolder)?;
        let mut globs = OverrideBuilder::new(&current_folder);
        for (list, is_caseless) in [
            (&self.globs, self.are_all_globs_caseless),
            (&self.caseless_globs, true),
        ] {
            globs.case_insensitive(is_caseless)?;
            for glob in list {
                globs.add(glob)?;
            }
        }
        let types = match self.type_changes.is_empty() {
            true => Types::empty(),
            false => self.types()?,
        };
        let disregarded = &self.disregarded;
        let mut template = WalkBuilder::empty();
        template
            .current_dir(&current_folder)
            .overrides(globs.build()?)
            .types(types)
            .hidden(!self.takes_hidden)
            .follow_links(self.follows_links)
            .same_file_system(self.stays_on_file_system)
            .max_depth(self.max_depth)
            .max_filesize(self.max_bytes)
            .require_git(!self.obeys_git_anywhere)
            .ignore_case_insensitive(self.are_rules_caseless)
            .parents(!disregarded.parents)
            .ignore(!disregarded.dot)
            .git_ignore(!disregarded.git)
            .git_exclude(!disregarded.git && !disregarded.git_exclude)
            .git_global(!disregarded.git && !disregarded.git_global);
        if !disregarded.dot {
            template.add_custom_ignore_filename(RGIGNORE);
        }
        let named = self.ignore_files.iter().filter(|_| !disregarded.named);
        let bad_rules = named
            .filter_map(|path| Some(template.add_ignore(path)?.to_string()))
            .collect();
        Ok(Walker {
            filter: self,
            current_folder,
            template,
            bad_rules,
        })
    }
}

impl Walker<'_> {
    pub fn walk(&self, folder: &Path) -> WalkBuilder {
        let mut builder = self.template.clone();
        builder.add(folder);
        builder
    }

    /// Whether a walk of `folder` would find just the files that an index of `top` holds there.
    pub fn agrees_with_index(&self, folder: &Path, top: &Path) -> bool {
        let starts_as_index_did = folder == Path::new(".") && self.current_folder == top;
        *self.filter == Filter::default()
            && !has_redundant_components(folder)
            && (starts_as_index_did || !has_global_path_rules())
    }

    /// False if a rule at or above the folder is faulty, which only a walk reports.
    pub fn starts_cleanly(&self, folder: &Path) -> bool {
        let mut start = self.walk(folder).max_depth(Some(0)).build();
        start.all(|entry| entry.is_ok_and(|entry| entry.error().is_none()))
    }
}

/// Whether the path is like `././a` or `a//b`, below which a walk may not match anchored rules.
fn has_redundant_components(path: &Path) -> bool {
    let bytes = path.as_os_str().as_encoded_bytes();
    let bytes = bytes.strip_suffix(b"/").unwrap_or(bytes);
    let mut later_steps = bytes.split(|&byte| byte == b'/').skip(1);
    later_steps.any(|step| matches!(step, b"" | b"."))
}

/// Git's global rules are matched against paths as typed, so one that spans folders means
/// something else wherever the command starts.
fn has_global_path_rules() -> bool {
    let spans_folders = |rule: &str| {
        rule.trim_start_matches("**/")
            .trim_end_matches('/')
            .contains('/')
    };
    ignore::gitignore::gitconfig_excludes_path()
        .and_then(|path| std::fs::read(path).ok())
        .is_some_and(|rules| {
            let rules = String::from_utf8_lossy(&rules);
            rules
                .lines()
                .any(|line| !line.starts_with('#') && spans_folders(line))
        })
}
