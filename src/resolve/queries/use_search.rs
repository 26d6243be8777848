//! Finds the uses of one thing, for the questions about its uses, callers and implementations.

use bstr::ByteSlice;

use super::aliases::{Alias, alias, default_imports};
use super::cursor::Cursor;
use super::meaning::Meaning;
use super::scan::{MAX_PARSED_FILES, Occurrences, candidates, offsets, scan};
use super::verdict::Verdict;
use crate::corpus::FileRef;
use crate::resolve::infer::Resolver;
use crate::resolve::rules::Family;
use crate::resolve::symbols::*;
use crate::resolve::unit::Symbol;
use crate::resolve::{Error, Site, Workspace};
use crate::syntax::{Context, Document};

/// The list is cut after the batch of files that takes it past this.
const MAX_USES: usize = 50_000;

/// How many other names that imports give to the thing are followed.
const MAX_ALIASES: usize = 200;

pub struct UseSearch<'a> {
    pub workspace: &'a Workspace<'a>,
    pub cursor: &'a Cursor,
    pub meaning: &'a Meaning,
    /// Also finds the calls of methods that it overrides, and fills in `assigned`.
    pub follows_calls: bool,
}

pub struct Use {
    pub site: Site,
    /// The other side, if it is one side of an assignment and that is a name too.
    pub assigned: Vec<Symbol>,
    alias: Option<Alias>,
}

impl UseSearch<'_> {
    /// The certain uses come first. `report` sees each batch as it is found.
    pub fn run(
        &self,
        notes: &mut Vec<String>,
        report: &mut dyn FnMut(&[Use]),
    ) -> Result<Vec<Use>, Error> {
        let (workspace, target) = (self.workspace, self.meaning.symbols.first());
        let own = target.map(|it| it.name.clone()).filter(|it| !it.is_empty());
        let mut names = vec![(
            own.unwrap_or_else(|| self.cursor.name.as_str().into()),
            None,
        )];
        names.extend(
            target
                .into_iter()
                .flat_map(|it| default_imports(workspace, it)),
        );
        let mut all: Vec<Use> = Vec::new();
        for position in 0..=MAX_ALIASES {
            let Some((name, only)) = names.get(position).cloned() else {
                break;
            };
            let files = only.map_or_else(|| self.files(&name), |file| vec![file]);
            if files.len() > MAX_PARSED_FILES {
                notes.push(format!("{} files have `{name}`; past the nearest {MAX_PARSED_FILES}, its uses are undecided", files.len()));
            }
            let mut collect = |batch: Vec<Use>| {
                report(&batch);
                for alias in batch.iter().filter_map(|it| it.alias.clone()) {
                    if !names.contains(&alias) && !names.contains(&(alias.0.clone(), None)) {
                        names.push(alias);
                    }
                }
                all.extend(batch);
                all.len() <= MAX_USES
            };
            // No search of the roots finds a file that they don't have.
            if self.cursor.file.is_none() && position == 0 {
                collect(self.in_unindexed_file(&name));
            }
            let is_relevant = |file, document: &Document| self.can_reach(file, document);
            scan(
                workspace,
                &files,
                &name,
                &is_relevant,
                |it| self.in_file(it, &name, position > 0),
                collect,
            )?;
        }
        if all.len() > MAX_USES {
            notes.push(format!("the list is cut after {} uses", all.len()));
        }
        all.sort_by_key(|it| !it.site.is_certain);
        Ok(all)
    }

    fn files(&self, name: &str) -> Vec<FileRef> {
        let (workspace, cursor) = (self.workspace, self.cursor);
        let Some(target) = self
            .meaning
            .symbols
            .first()
            .filter(|_| self.meaning.is_certain)
        else {
            return candidates(workspace, name, cursor.document.language, &cursor.path);
        };
        let (unit, is_go) = (&target.unit, target.unit.family == Family::Go);
        let is_keyword = target.kind == Kind::Parameter && unit.family == Family::Python;
        let is_header = unit.document.language.name() == "cpp";
        let is_field_too = unit
            .named(name)
            .iter()
            .any(|&id| unit[id].at == target.at && !unit.is_local(id));
        if (target.is_local() && !is_keyword && !is_field_too) || (target.is_private && !is_header)
        {
            return Vec::from_iter(unit.file());
        }
        let mut files = candidates(workspace, name, unit.document.language, &unit.path);
        if is_go
            && !name.starts_with(char::is_uppercase)
            && self
                .meaning
                .symbols
                .iter()
                .all(|it| it.unit.folder() == unit.folder())
        {
            let is_beside = workspace.in_folder(unit.folder());
            files.retain(|&file| is_beside(file));
        }
        files
    }

    /// Outside its own folder, Go's top-level name needs an import that names that folder.
    fn can_reach(&self, file: FileRef, document: &Document) -> bool {
        self.meaning.symbols.is_empty()
            || self.meaning.symbols.iter().any(|target| {
                let (unit, folder) = (&target.unit, target.unit.folder());
                let import = [
                    folder.file_name().unwrap_or_default().as_encoded_bytes(),
                    b"\"",
                ]
                .concat();
                unit.family != Family::Go
                    || target.scope != FILE_SCOPE
                    || document.text.contains_str(import)
                    || self.workspace.path(file).parent() == Some(folder)
                    || folder.join("go.mod").exists()
            })
    }

    fn in_unindexed_file(&self, name: &str) -> Vec<Use> {
        let (workspace, cursor) = (self.workspace, self.cursor);
        let offsets = offsets(&cursor.document, name);
        let unit = workspace.focused(None, cursor.path.clone(), cursor.document.clone(), &offsets);
        let resolver = unit.map(|unit| Resolver::new(workspace, unit));
        self.in_file(
            Occurrences {
                offsets,
                sites: cursor.sites(workspace),
                resolver,
            },
            name,
            false,
        )
    }

    fn in_file(&self, mut file: Occurrences, name: &str, is_alias: bool) -> Vec<Use> {
        let (document, mut found) = (file.sites.document.clone(), Vec::new());
        let unit = file.resolver.as_ref().map(|it| it.focus.clone());
        for at in file.offsets {
            let declared = unit
                .as_ref()
                .and_then(|unit| Some(unit.symbol(unit.declared_at(name, at)?)));
            let mut references = Vec::from_iter(unit.iter().flat_map(|it| it.references_at(at)));
            let is_definition =
                declared.is_some() && self.meaning.definition() == declared.as_ref();
            let verdict = match &mut file.resolver {
                _ if is_definition => None,
                Some(resolver) if !references.is_empty() => {
                    references.retain(|it| self.meaning.can_be_named_by(&resolver.focus, it));
                    let verdicts = references.iter().filter_map(|it| {
                        Some((
                            self.meaning.judge(resolver, it, self.follows_calls)?,
                            Some(*it),
                        ))
                    });
                    verdicts.min_by_key(|(it, _)| !it.is_certain)
                }
                // An import that binds the name without spelling out what it imports.
                Some(resolver) if declared.is_some() => {
                    (declared.clone().filter(|it| it.kind == Kind::Import))
                        .and_then(|it| self.meaning.compare(&Meaning::of_declaration(resolver, it)))
                        .filter(|it| it.is_certain)
                        .map(|it| (it, None))
                }
                _ if document.markup().context_at(at) != Context::Code
                    || document.markup().definition_at(at).is_some() =>
                {
                    None
                }
                Some(resolver) => self
                    .meaning
                    .compare(&Meaning::of_text(resolver, at, name))
                    .map(|it| (it, None)),
                None => Some((Verdict::default(), None)),
            };
            let Some((verdict, reference)) = verdict.filter(|it| it.0.is_certain || !is_alias)
            else {
                continue;
            };
            let mut site = file
                .sites
                .at(at, name, verdict.is_certain && self.meaning.is_certain);
            let by_text = || {
                if declared.is_some() {
                    Role::Import
                } else {
                    role_by_text(&document.text[at + name.len()..])
                }
            };
            (site.role, site.through) = (
                Some(reference.map_or_else(by_text, |it| it.role)),
                verdict.through,
            );
            let mut used = Use {
                site,
                assigned: Vec::new(),
                alias: None,
            };
            if let Some((resolver, reference)) = file.resolver.as_mut().zip(reference) {
                used.alias = alias(resolver, reference).filter(|_| verdict.is_certain);
                if self.follows_calls {
                    used.assigned = assigned(resolver, reference);
                }
            }
            found.push(used);
        }
        found
    }
}

/// The role of a name, going by what follows it.
fn role_by_text(after: &[u8]) -> Role {
    match after.trim_ascii_start() {
        [b'(', ..] => Role::Call,
        [b'=', next, ..] if !b"=>~".contains(next) => Role::Write,
        _ => Role::Read,
    }
}

fn assigned(resolver: &mut Resolver, reference: &Reference) -> Vec<Symbol> {
    let unit = resolver.focus.clone();
    let other = match reference.role {
        Role::Write => unit.reference(reference.operand),
        Role::Read => unit.expressions.iter().find_map(|it| match it {
            Expression::Reference(it)
                if it.role == Role::Write && unit.reference(it.operand)?.at == reference.at =>
            {
                Some(it)
            }
            _ => None,
        }),
        _ => None,
    };
    other
        .map(|it| Meaning::of_reference(resolver, it))
        .filter(|it| it.is_certain)
        .unwrap_or_default()
        .symbols
}
