//! The change in the roots, what each part of it affects, and a definition's past.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, bail};
use foldhash::HashMap;
use itertools::Itertools;

use super::{Change, ChangeKind, Comparison, Error, Review};
use crate::engine::navigation::{self, Site, Subject};
use crate::engine::{Engine, Place};
use crate::git::{self, Hunk};
use crate::history::ReviewOptions;
use crate::query::{self, Expr};
use crate::resolve;
use crate::syntax::{DefinitionKind, Document, Language, OutlineEntry};
use crate::text::{Cancel, Cancelled};

/// Tests are looked for this many calls away, and past the first call in at most this many files.
const TEST_DEPTH: usize = 3;
const MAX_CLIMBED_FILES: usize = 100;

#[derive(Clone, Default)]
pub struct Impact {
    /// For what is no function its uses, and for what was removed the uses that are left.
    pub callers: Vec<Reached>,
    /// The calls by which tests reach it.
    pub tests: Vec<Reached>,
    /// A limit or a failure left some out.
    pub is_partial: bool,
}

#[derive(Clone)]
pub struct Reached {
    pub site: Site,
    /// Whether the change touches the function around it.
    pub is_changed: bool,
}

impl Engine {
    /// Has `is:changed` and a review compare with this, in place of the default branch.
    pub fn with_base(mut self, base: Option<String>) -> Result<Engine, Error> {
        let is_chosen = base.is_some();
        self.history.history.base = base;
        for root in self.roots.iter().filter(|_| is_chosen) {
            self.history().base(&root.absolute, &Cancel::default())?;
        }
        Ok(self)
    }

    /// A draft is for showing until the review itself is ready.
    pub fn review(
        &self,
        base: Option<&str>,
        is_draft: bool,
        cancel: &Cancel,
    ) -> Result<Review, Error> {
        let mut review = Review::default();
        let mut failures = Vec::new();
        for root in &self.roots {
            let options = ReviewOptions {
                base,
                is_draft,
                takes_hidden: !self.is_confined,
                place_of: &|path| root.place_of(path),
            };
            match self
                .history()
                .review(&root.absolute, &options, &mut review, cancel)
            {
                // Roots of both kinds are often searched together.
                Err(error @ Error::Git(git::Error::NoRepository(_))) => failures.push(error),
                outcome => outcome?,
            }
        }
        if failures.len() == self.roots.len() {
            return Err(failures
                .pop()
                .unwrap_or(Error::NoAnswer("history is of folders, and not of servers")));
        }
        review.notes.extend(failures.iter().map(Error::to_string));
        review.join_moves();
        Ok(review)
    }

    /// `None` for a row that names nothing to look for.
    pub fn impact(
        self: &Arc<Self>,
        review: &Review,
        change: &Change,
        cancel: &Cancel,
    ) -> Result<Option<Impact>, Cancelled> {
        let named = change
            .definition
            .as_ref()
            .filter(|named| named.kind != DefinitionKind::Member && change.fold.is_none());
        let Some((named, place)) = named.zip(review.place_of(change)) else {
            return Ok(None);
        };
        let mut impact = Impact::default();
        let mut sites_of = |answer: Result<navigation::Answer, navigation::Error>| {
            let is_cut = |answer: &navigation::Answer| {
                answer.is_incomplete || (!answer.sites.is_empty() && !answer.notes.is_empty())
            };
            impact.is_partial |= answer.as_ref().ok().is_none_or(is_cut);
            cancel
                .check()
                .map(|()| answer.map(|answer| answer.sites).unwrap_or_default())
        };
        let subject = Subject::At {
            path: place.absolute.clone(),
            line: named.line,
            column: named.column,
        };
        let callers = sites_of(match named.kind {
            _ if change.kind == ChangeKind::Removed => {
                let language = Language::of_path(&git::bytes(&place.relative));
                self.navigate(cancel, |workspace| {
                    resolve::dangling(workspace, &named.name, language)
                })
            }
            DefinitionKind::Function | DefinitionKind::Declaration => {
                self.callers(&subject, cancel)
            }
            _ => self.uses(&subject, false, cancel, &mut |_| {}),
        })?;

        let mut level = callers.clone();
        let mut tests = Vec::new();
        let mut climbed = HashSet::from([subject]);
        let mut room = MAX_CLIMBED_FILES;
        let mut is_cut = false;
        for depth in 1..=TEST_DEPTH {
            let (in_tests, others): (Vec<_>, Vec<_>) = std::mem::take(&mut level)
                .into_iter()
                .partition(|site| site.is_test);
            tests.extend(in_tests);
            for site in others.into_iter().filter(|_| depth < TEST_DEPTH) {
                let Some(function) = site
                    .function
                    .filter(|function| climbed.insert(function.clone()))
                else {
                    continue;
                };
                let name = site
                    .within
                    .iter()
                    .find_map(|within| within.rsplit('.').next())
                    .unwrap_or_default();
                // What calls a mere namesake's caller says nothing of this definition.
                let cost = site.is_certain.then(|| {
                    self.navigate(cancel, |workspace| Ok(workspace.count_files_with(name)))
                        .ok()
                });
                match cost.flatten().and_then(|cost| room.checked_sub(cost)) {
                    Some(rest) => room = rest,
                    None => {
                        is_cut = true;
                        continue;
                    }
                }
                level.extend(sites_of(self.callers(&function, cancel))?);
            }
        }
        impact.is_partial |= is_cut;
        let reached = |site: Site| Reached {
            is_changed: review.touches(&site.place.absolute, site.line),
            site,
        };
        impact.callers = callers.into_iter().map(reached).collect();
        impact.tests = tests
            .into_iter()
            .unique_by(Site::subject)
            .map(reached)
            .collect();
        Ok(Some(impact))
    }

    /// For each row, whether it passes a query: by a match in its lines, or by its name and path.
    pub fn narrowed(
        self: &Arc<Self>,
        review: &Review,
        text: &str,
        cancel: &Cancel,
    ) -> Result<Vec<bool>, Cancelled> {
        let query = query::parse(text);
        let is_filter = |clause: &&Expr| match clause {
            Expr::Not(inner) => matches!(**inner, Expr::Filter(_)),
            clause => matches!(clause, Expr::Filter(_)),
        };
        let (filters, terms): (Vec<_>, Vec<_>) = query.conjuncts().iter().partition(is_filter);
        let mut matches: HashMap<_, Vec<_>> = HashMap::default();
        if !terms.is_empty() {
            self.each_line(
                &query::parse(&format!("({text}) is:changed")),
                cancel,
                &mut |hit| {
                    matches
                        .entry(hit.location.place.absolute)
                        .or_default()
                        .push(hit.location.line);
                    ControlFlow::Continue(())
                },
            )?;
        }
        let (corpus, _) = self.corpus_for(&query, cancel)?;
        let passes = |change: &Change| {
            let place = &review.files[change.file].place;
            // No filter can judge a file that is gone, and a review hides no change.
            let file = corpus.locate(&place.absolute).map(|at| corpus.file(at));
            let lines = matches
                .get(&place.absolute)
                .filter(|_| change.kind != ChangeKind::Removed);
            let about = format!("{} {}", place.relative.display(), change.label()).to_lowercase();
            let is_named = |clause: &&Expr| matches!(clause, Expr::Term(term) if about.contains(&term.text.to_lowercase()));
            file.is_none_or(|file| filters.iter().all(|filter| file.passes_clause(filter)))
                && (terms.iter().all(is_named)
                    || lines
                        .into_iter()
                        .flatten()
                        .any(|line| change.lines.contains(line)))
        };
        Ok(review.changes.iter().map(passes).collect())
    }

    /// `other` is `None` for a file that was added or deleted.
    pub fn comparison(
        &self,
        own: &Document,
        other: Option<&Place>,
        hunks: &[Hunk],
        is_old: bool,
    ) -> std::io::Result<Comparison> {
        let other = match other {
            Some(other) => self.preview(other, 0, &Default::default())?.document,
            None => Arc::new(Document::of_text(own.language, "")),
        };
        // Both are lazy, and must not be left for the thread that draws.
        other.markup();
        other.lines();
        Ok(Comparison::of(own, other, hunks, is_old))
    }

    /// The definition that a place names, or else the one around it.
    pub fn definition_at(
        self: &Arc<Self>,
        subject: &Subject,
        cancel: &Cancel,
    ) -> anyhow::Result<(Place, OutlineEntry)> {
        let answer = self.definition(subject, cancel)?;
        let is_sure = |site: &&Site| {
            !site.is_installed && (site.is_certain || matches!(subject, Subject::Named(_)))
        };
        if let Some(site) = answer.sites.first().filter(is_sure) {
            let outline = self.explainer().outline(&site.place.absolute, cancel)?;
            let is_meant = |entry: &&OutlineEntry| {
                entry.line == site.line
                    && entry.name == site.name
                    && entry.kind != DefinitionKind::Member
            };
            if let Some(entry) = outline.entries.iter().find(is_meant) {
                return Ok((site.place.clone(), entry.clone()));
            }
        }
        let Subject::At { path, line, .. } = subject else {
            bail!(
                answer
                    .notes
                    .into_iter()
                    .next()
                    .unwrap_or("no function or type has that name".into())
            );
        };
        let outline = self.explainer().outline(path, cancel)?;
        let around: Vec<_> = outline.around(*line).collect();
        let function = around
            .iter()
            .rfind(|entry| entry.kind == DefinitionKind::Function);
        let entry = function
            .or(around.last())
            .context("the line is in no definition")?;
        Ok((self.place_or_own(path)?, (*entry).clone()))
    }

    fn place_or_own(&self, path: &Path) -> std::io::Result<Place> {
        let absolute = path.canonicalize()?;
        Ok(self.place_of(&absolute).unwrap_or(Place {
            repo: "".into(),
            relative: path.into(),
            shown: path.into(),
            absolute,
        }))
    }
}
