//! The jobs that ask the resolver, and read the lines of its sites.

use std::slice;
use std::sync::Arc;
use std::time::Instant;

use bstr::ByteSlice;

use super::lists::REPORT_EVERY;
use crate::engine::insight::Explainer;
use crate::engine::navigation::{Answer, Error, Site, Subject};
use crate::engine::{Engine, Location};
use crate::syntax::{BuildConditions, Document, Excerpt, Language};
use crate::text::{Cancel, Cancelled, Span};
use crate::tui::listing::Relation;
use crate::tui::request::{Job, Policy, Request, Worker};
use crate::tui::state::{Inquiry, SiteList, State, Use};
use crate::tui::update::Update;

/// More of a line than a row is wide.
const LINE_BYTES: usize = 240;

/// Until a list is longer than a screen, every batch is shown as it comes.
const SCREEN_ROWS: usize = 100;

#[derive(Clone)]
pub struct Navigate(pub Arc<Inquiry>);

/// Finds the children of this row of a tree.
#[derive(Clone)]
pub struct Unfold {
    pub relation: Relation,
    pub row: Arc<Use>,
}

impl Job for Navigate {
    type Answer = Result<SiteList, String>;
    const POLICY: Policy = Policy::Awaited;

    fn run(self, worker: &mut Worker<Self>) -> Result<Self::Answer, Cancelled> {
        let so_far = |list| (worker.report)(Ok(list));
        let list = match &self.0.from {
            Some((from, _)) => chains(
                &worker.engine,
                from,
                &self.0.subject,
                worker.cancel,
                &so_far,
            ),
            None => sites(
                &worker.engine,
                self.0.relation,
                &self.0.subject,
                worker.cancel,
                &so_far,
            ),
        };
        Ok(list.map_err(|error| error.to_string()))
    }

    fn request(state: &mut State) -> Option<&mut Request<Self>> {
        Some(&mut state.navigation.request)
    }

    fn take(update: &mut Update, list: Self::Answer) {
        update.take_sites(list);
    }
}

impl Job for Unfold {
    type Answer = Result<SiteList, String>;
    const POLICY: Policy = Policy::Awaited;

    fn run(self, worker: &mut Worker<Self>) -> Result<Self::Answer, Cancelled> {
        let Some(function) = &self.row.site.function else {
            return Ok(Ok(SiteList::default()));
        };
        let list = sites(
            &worker.engine,
            self.relation,
            function,
            worker.cancel,
            &drop,
        );
        Ok(list.map_err(|error| error.to_string()))
    }

    fn request(state: &mut State) -> Option<&mut Request<Self>> {
        Some(&mut state.navigation.unfolding)
    }

    fn take(update: &mut Update, list: Self::Answer) {
        update.take_branch(list);
    }
}

/// `report` is given the uses so far, now and then.
fn sites(
    engine: &Arc<Engine>,
    relation: Relation,
    subject: &Subject,
    cancel: &Cancel,
    report: &dyn Fn(SiteList),
) -> Result<SiteList, Error> {
    let engine = engine.for_jumps();
    let explainer = engine.explainer();
    let mut uses = Arc::new(Vec::new());
    let mut reported = Instant::now();
    let add = |uses: &mut Arc<Vec<Arc<Use>>>, sites: &[Site]| {
        let by_file = sites.chunk_by(|a, b| a.place == b.place);
        for sites in by_file.take_while(|_| !cancel.is_cancelled()) {
            Arc::make_mut(uses).extend(read(&explainer, relation, sites).into_iter().map(Arc::new));
        }
    };
    let answer = match relation {
        Relation::Definition => engine.definition(subject, cancel),
        Relation::Callers | Relation::Chains => engine.callers(subject, cancel),
        Relation::Callees => engine.callees(subject, cancel).map(|answer| Answer {
            sites: answer
                .sites
                .into_iter()
                .map(|site| engine.with_condition(site, cancel))
                .collect(),
            ..answer
        }),
        Relation::Implementations => engine.implementations(subject, cancel),
        Relation::Uses => engine.uses(subject, false, cancel, &mut |batch| {
            let is_due = uses.len() < SCREEN_ROWS || reported.elapsed() > REPORT_EVERY;
            add(&mut uses, batch);
            if is_due {
                reported = Instant::now();
                report(SiteList {
                    uses: uses.clone(),
                    is_partial: true,
                    ..SiteList::default()
                });
            }
        }),
    }?;
    let rest = answer.sites.get(uses.len()..).unwrap_or_default();
    add(&mut uses, rest);
    if matches!(relation, Relation::Uses | Relation::Implementations) {
        if relation == Relation::Uses && !uses.is_empty() {
            report(SiteList {
                uses: uses.clone(),
                is_partial: true,
                ..SiteList::default()
            });
        }
        add(
            &mut uses,
            &engine.relatives(subject, relation == Relation::Uses, cancel)?,
        );
    }
    let left_out = (!answer.left_out.is_empty()).then(|| answer.left_out.to_string());
    Ok(SiteList {
        name: answer.name,
        uses,
        notes: answer.notes.into_iter().chain(left_out).collect(),
        is_outside: answer.is_outside,
        ..SiteList::default()
    })
}

fn chains(
    engine: &Arc<Engine>,
    from: &Subject,
    to: &Subject,
    cancel: &Cancel,
    report: &dyn Fn(SiteList),
) -> Result<SiteList, Error> {
    let engine = engine.for_jumps();
    let progress = |functions| {
        report(SiteList {
            progress: Some(functions),
            ..SiteList::default()
        })
    };
    let found = engine.chains(from, to, cancel, &progress)?;
    let rows = found
        .answer
        .sites
        .iter()
        .flat_map(|site| read(&engine.explainer(), Relation::Chains, slice::from_ref(site)));
    let uses = rows
        .zip(found.levels)
        .map(|(row, level)| {
            Arc::new(Use {
                depth: level - 1,
                ..row
            })
        })
        .collect();
    Ok(SiteList {
        name: found.answer.name,
        uses: Arc::new(uses),
        notes: found.answer.notes,
        ..SiteList::default()
    })
}

/// For sites in one file. Should that have gone since, each still has its line's text.
fn read(explainer: &Explainer, relation: Relation, sites: &[Site]) -> Vec<Use> {
    let document = explainer.read(&sites[0].place.absolute).ok();
    let is_definition = matches!(relation, Relation::Definition | Relation::Implementations);
    let conditions = document
        .as_deref()
        .filter(|_| is_definition)
        .map(BuildConditions::of);
    let read = |site: &Site| {
        let mut location = Location::of_line(site.place.clone(), site.line);
        let line = match &document {
            Some(document) => {
                let name = name_of(document, site);
                location.offset = name.start as u64;
                document.excerpt(site.line, slice::from_ref(&name), LINE_BYTES)
            }
            None => {
                let language =
                    Language::of_path(site.place.relative.as_os_str().as_encoded_bytes());
                Document::of_text(language, &*site.text).excerpt(1, &[], LINE_BYTES)
            }
        };
        let built_under = conditions
            .as_ref()
            .and_then(|conditions| Some(conditions.around(site.line).next_back()?.text.clone()));
        Use {
            site: site.clone(),
            location,
            line: Excerpt {
                line: site.line,
                ..line
            },
            depth: 0,
            condition: built_under.or_else(|| site.callee.as_ref()?.condition.clone()),
        }
    };
    sites.iter().map(read).collect()
}

/// Empty if the name is not spelt there.
fn name_of(document: &Document, site: &Site) -> Span {
    let text = document.line(site.line);
    let column = site.column - 1;
    let start = match text.get(..column) {
        Some(before) if before.is_ascii() => column,
        _ => text
            .char_indices()
            .nth(column)
            .map_or(0, |(start, ..)| start),
    };
    let length = if text[start..].starts_with(site.name.as_bytes()) {
        site.name.len()
    } else {
        0
    };
    let start = document.span_of(site.line).start + start;
    start..start + length
}
