//! Finds the uses of one thing, for the questions about its uses, callers and implementations.
//!
//! It starts from every whole-word occurrence of the name and of its aliases, in any language,
//! and leaves out only text and what is proved to be something else.

use foldhash::HashSet;

use super::aliases::{Alias, default_imports};
use super::classifier::{Classifier, Findings, Use, is_passed_by_name};
use super::constructors::first_aliases;
use super::cursor::Cursor;
use super::hierarchy::implemented_by_subtypes;
use super::meaning::Meaning;
use super::plain_calls::PlainCalls;
use super::scan::{MAX_PARSED_FILES, Scanned, scan};
use super::target::UseTarget;
use super::visibility::{Visibility, lacks_import};
use crate::corpus::FileRef;
use crate::resolve::infer::Resolver;
use crate::resolve::symbols::Role;
use crate::resolve::{Answer, Error, Workspace};
use crate::syntax::DefinitionKind;

/// The list is cut after the batch of files that takes it past this.
const MAX_USES: usize = 50_000;
const MAX_ROWS: usize = 250_000;

/// How many other names of the thing are followed.
const MAX_ALIASES: usize = 5000;

/// Files that can't hold a use are read only to count their occurrences, and only if they have no
/// more words than this, which takes about a millisecond. Otherwise they are counted as files.
const MAX_COUNTED_WORDS: u64 = 50_000;

pub struct UseSearch<'a> {
    pub workspace: &'a Workspace<'a>,
    pub cursor: &'a Cursor,
    pub meaning: &'a Meaning,
    /// Gives a row to text and to other things too.
    pub lists_all: bool,
    /// Fills in `assigned`.
    pub follows_assignments: bool,
}

impl UseSearch<'_> {
    /// The certain uses come first, then the guesses, and then any other rows. `report` sees each
    /// batch as it is found. The answer is given the notes and the counts.
    pub fn run(
        &self,
        answer: &mut Answer,
        report: &mut dyn FnMut(&[Use]),
    ) -> Result<Vec<Use>, Error> {
        let cursor = self.cursor;
        let lexed = cursor
            .document
            .markup()
            .definition_at(cursor.at)
            .filter(|_| self.meaning.symbols.is_empty());
        let target = UseTarget::new(self.workspace, self.meaning, lexed.is_some());
        let definition = match target.definition() {
            Some(symbol) => Some((symbol.unit.path.clone(), symbol.at as u64)),
            None => lexed.map(|_| {
                (
                    cursor.path.clone(),
                    cursor.document.offset + cursor.at as u64,
                )
            }),
        };
        let mut aliases = self.first_aliases(&target);
        let mut known: HashSet<_> = aliases.iter().cloned().collect();
        let mut seen = HashSet::default();
        let mut rows: Vec<Use> = Vec::new();
        let mut use_count = 0;
        let mut position = 0;
        while let Some(alias) = aliases.get(position).cloned() {
            if position > MAX_ALIASES || use_count > MAX_USES || rows.len() > MAX_ROWS {
                break;
            }
            let classifier = Classifier {
                workspace: self.workspace,
                target: &target,
                alias: &alias,
                is_own_name: position == 0,
                plain_calls: PlainCalls::of(self.workspace, &target).filter(|_| position == 0),
                is_function: target.symbol().map_or_else(
                    || {
                        lexed.is_none_or(|definition| definition.kind == DefinitionKind::Function)
                            && cursor.unit.is_none()
                    },
                    is_passed_by_name,
                ),
                lists_all: self.lists_all,
                follows_assignments: self.follows_assignments,
                definition: definition.clone(),
            };
            self.search(&classifier, |mut findings| {
                // An alias may be sought in one file, and then in all.
                let place = |used: &Use| {
                    (
                        used.site.place.absolute.clone(),
                        used.site.line,
                        used.site.column,
                    )
                };
                findings
                    .uses
                    .retain(|used| position == 0 || seen.insert(place(used)));
                report(&findings.uses);
                answer.left_out += findings.left_out;
                findings.aliases.retain(|new| {
                    !known.contains(&Alias::everywhere(&new.name)) && known.insert(new.clone())
                });
                aliases.extend(findings.aliases);
                use_count += findings
                    .uses
                    .iter()
                    .filter(|used| used.site.is_use())
                    .count();
                rows.extend(findings.uses);
                use_count <= MAX_USES && rows.len() <= MAX_ROWS
            })?;
            position += 1;
        }
        if position < aliases.len() || use_count > MAX_USES || rows.len() > MAX_ROWS {
            self.workspace
                .report_limit(|| format!("the list is cut after {} rows", rows.len()));
        }
        self.settle(&target, &mut rows, answer)?;
        answer.may_be_used_outside = target.overrides_outside;
        rows.sort_by_key(|used| (!used.site.is_use(), !used.site.is_certain));
        Ok(rows)
    }

    /// The thing's own name comes first.
    fn first_aliases(&self, target: &UseTarget) -> Vec<Alias> {
        let own = target
            .symbol()
            .map(|symbol| &*symbol.name)
            .filter(|name| !name.is_empty());
        let mut aliases = vec![Alias::everywhere(own.unwrap_or(&self.cursor.name))];
        let mut exported = target.symbol().cloned();
        if let Some(constructor) = target.constructor() {
            aliases.extend(first_aliases(
                &mut Resolver::new(self.workspace, constructor.unit.clone()),
                constructor,
            ));
            exported = constructor.owner();
        }
        aliases.extend(
            exported
                .iter()
                .flat_map(|symbol| default_imports(self.workspace, symbol)),
        );
        let mut known = HashSet::default();
        aliases.retain(|alias| !alias.name.is_empty() && known.insert(alias.clone()));
        aliases
    }

    /// Gives `collect` the findings for one name, until it returns false.
    fn search(
        &self,
        classifier: &Classifier,
        mut collect: impl FnMut(Findings) -> bool,
    ) -> Result<(), Error> {
        let workspace = self.workspace;
        let cursor = self.cursor;
        let alias = classifier.alias;
        let (language, near) = match self.meaning.symbols.first() {
            Some(target) => (target.unit.document.language, &target.unit.path),
            None => (cursor.document.language, &cursor.path),
        };
        let unconfined = Meaning::default();
        let scope = if classifier.is_own_name {
            self.meaning
        } else {
            &unconfined
        };
        let candidates = match (alias.only, alias.is_keyword) {
            (None, false) => Visibility::of(workspace, &alias.name, scope, language, near),
            (only, _) => Visibility {
                visible: only.into_iter().collect(),
                hidden: Vec::new(),
            },
        };
        let parsed = candidates
            .visible
            .iter()
            .filter(|&&file| workspace.family(file).is_some());
        if parsed.count() > MAX_PARSED_FILES {
            workspace.report_limit(|| {
                format!(
                    "`{}` is in so many files that past the nearest {MAX_PARSED_FILES}, \
                     its uses may be guesses",
                    alias.name
                )
            });
        }
        let is_cheap = |files: &[FileRef]| {
            let words = files
                .iter()
                .map(|&file| u64::from(workspace.corpus.file(file).words));
            classifier.is_own_name && (self.lists_all || words.sum::<u64>() <= MAX_COUNTED_WORDS)
        };
        let counts_visible = is_cheap(&candidates.visible);
        let visit = |scanned: Scanned, can_see: bool| {
            let path = scanned
                .file
                .map_or_else(|| cursor.path.clone(), |file| workspace.path(file));
            let is_unreachable = can_see && lacks_import(scope, &path, &scanned.document);
            match is_unreachable && !counts_visible {
                true => Findings::of_unread(1),
                false => classifier.classify(scanned, path, can_see && !is_unreachable),
            }
        };
        // No search of the roots finds a file that they don't have.
        if cursor.file.is_none() && alias.only.is_none() {
            let own = Scanned {
                file: None,
                document: cursor.document.clone(),
                may_parse: true,
            };
            collect(visit(own, true));
        }
        let mut collect_batch = |batch: Vec<Findings>| collect(batch.into_iter().sum());
        scan(
            workspace,
            &candidates.visible,
            |scanned| visit(scanned, true),
            &mut collect_batch,
        )?;
        if is_cheap(&candidates.hidden) {
            scan(
                workspace,
                &candidates.hidden,
                |scanned| visit(scanned, false),
                &mut collect_batch,
            )?;
        } else if classifier.is_own_name {
            collect(Findings::of_unread(candidates.hidden.len()));
        }
        Ok(())
    }

    /// Decides the rows that depend on subtypes. Finding those is costly, so it is done once, last.
    fn settle(
        &self,
        target: &UseTarget,
        rows: &mut Vec<Use>,
        answer: &mut Answer,
    ) -> Result<(), Error> {
        let members = rows.iter().filter_map(|used| used.up_to_subtypes.as_ref());
        let mut keys = HashSet::default();
        let members: Vec<_> = members
            .filter(|member| keys.insert(member.key()))
            .cloned()
            .collect();
        let Some(method) = target.symbol().filter(|_| !members.is_empty()) else {
            return Ok(());
        };
        let implemented = implemented_by_subtypes(self.workspace, method, members)?;
        rows.retain_mut(|used| {
            if used
                .up_to_subtypes
                .take()
                .is_none_or(|member| implemented.contains(&member))
            {
                return true;
            }
            used.site.role = Some(Role::Other);
            used.site.is_certain = true;
            used.site.through = None;
            answer.left_out.other += usize::from(!self.lists_all);
            self.lists_all
        });
        Ok(())
    }
}
