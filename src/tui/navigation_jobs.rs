//! The jobs that ask the resolver, and turn its sites into rows.

use std::slice;
use std::sync::Arc;
use std::time::Instant;

use bstr::ByteSlice;

use super::list_jobs::REPORT_EVERY;
use super::state::{Fold, Item, Relation, Row, SiteDetail, SiteList, bare_hit};
use crate::engine::Engine;
use crate::engine::insight::Explainer;
use crate::engine::navigation::{Error, Site, Subject};
use crate::syntax::Document;
use crate::text::Cancel;

/// More of a line than a row is wide.
const LINE_BYTES: usize = 240;
/// Until a list is longer than a screen, every batch is shown as it comes.
const SCREEN_ROWS: usize = 100;

/// `report` is given the uses so far, now and then.
pub fn sites(
    engine: &Arc<Engine>,
    relation: Relation,
    subject: &Subject,
    cancel: &Cancel,
    report: &dyn Fn(SiteList),
) -> Result<SiteList, Error> {
    let engine = engine.for_jumps();
    let explainer = engine.explainer();
    let (mut items, mut reported) = (Arc::new(Vec::new()), Instant::now());
    let add = |items: &mut Arc<Vec<Item>>, sites: &[Site]| {
        let by_file = sites.chunk_by(|a, b| a.place == b.place);
        for sites in by_file.take_while(|_| !cancel.is_cancelled()) {
            Arc::make_mut(items).extend(rows(&explainer, relation, sites));
        }
    };
    let answer = match relation {
        Relation::Definition => engine.definition(subject, cancel),
        Relation::Callers => engine.callers(subject, cancel),
        Relation::Implementations => engine.implementations(subject, cancel),
        Relation::Uses => engine.uses(subject, false, cancel, &mut |batch| {
            let is_due = items.len() < SCREEN_ROWS || reported.elapsed() > REPORT_EVERY;
            add(&mut items, batch);
            if is_due {
                reported = Instant::now();
                report(SiteList {
                    items: items.clone(),
                    is_partial: true,
                    ..SiteList::default()
                });
            }
        }),
    }?;
    let rest = answer.sites.get(items.len()..).unwrap_or_default();
    add(&mut items, rest);
    let left_out = Some(answer.left_out).filter(|left_out| !left_out.is_empty());
    let left_out = left_out.map(|left_out| left_out.to_string());
    Ok(SiteList {
        name: answer.name,
        items,
        notes: answer.notes.into_iter().chain(left_out).collect(),
        is_outside: answer.is_outside,
        is_partial: false,
    })
}

/// For sites in one file. Should that have gone since, each still has its line's text.
fn rows(explainer: &Explainer, relation: Relation, sites: &[Site]) -> Vec<Item> {
    let document = explainer.read(&sites[0].place.absolute).ok();
    let row = |site: &Site| {
        let mut hit = bare_hit(site.place.clone(), site.line);
        let mut excerpt = match &document {
            Some(document) => {
                let (line, column) = (document.span_of(site.line), site.column - 1);
                let text = document.line(site.line);
                let start = match text.get(..column) {
                    Some(before) if before.is_ascii() => Some(column),
                    _ => text.char_indices().nth(column).map(|(start, ..)| start),
                };
                let start = start.unwrap_or(0);
                let is_spelt = text[start..].starts_with(site.name.as_bytes());
                let length = if is_spelt { site.name.len() } else { 0 };
                let name = line.start + start..line.start + start + length;
                hit.location.offset = name.start as u64;
                document.excerpt(site.line, slice::from_ref(&name), LINE_BYTES)
            }
            None => Document::of_text(hit.language, &*site.text).excerpt(1, &[], LINE_BYTES),
        };
        excerpt.line = site.line;
        hit.lines = vec![excerpt];
        let function = site
            .function
            .clone()
            .filter(|_| relation == Relation::Callers);
        let fold = if function.is_some() {
            Fold::Closed
        } else {
            Fold::Leaf
        };
        let detail = SiteDetail {
            is_certain: site.is_certain,
            role: site.role,
            within: site.within.clone(),
            through: site.through.clone(),
            function,
        };
        Item {
            fold,
            ..Item::new(hit, Row::Site(Arc::new(detail)))
        }
    };
    sites.iter().map(row).collect()
}
