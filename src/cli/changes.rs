//! `forage changes`: the definitions that a branch has changed, and what each affects.

use std::io;
use std::sync::Arc;

use serde_json::{Value, json};

use super::roots::{Revisions, Roots, refresh};
use super::{Outcome, json, warn, write_row};
use crate::engine::history::{Change, Fold, Impact, Reached, Review};
use crate::present;
use crate::text::Cancel;

/// Each takes several searches for callers.
const MAX_IMPACTS: usize = 1000;

#[derive(clap::Args)]
pub struct Arguments {
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Trust the index as it stands
    #[arg(long)]
    no_refresh: bool,
    #[command(flatten)]
    revisions: Revisions,
    #[command(flatten)]
    roots: Roots,
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let engine = Arc::new(
        arguments
            .revisions
            .apply(arguments.roots.open_for_jumps()?)?,
    );
    let review = engine.review(None, false, &Cancel::default())?;
    if review
        .changes
        .iter()
        .any(|change| change.definition.is_some())
    {
        refresh(&engine, arguments.no_refresh);
    }
    let impacts =
        engine.with_impacts(&review, |impacts| print(&review, impacts, arguments.json))?;
    review.notes.iter().for_each(warn);
    if impacts == MAX_IMPACTS {
        warn(format_args!(
            "callers and tests were looked for only for the first {MAX_IMPACTS} definitions"
        ));
    } else if review.changes.is_empty() {
        warn("nothing has changed; --base names what to compare with");
    }
    Ok(Outcome::found(!review.changes.is_empty()))
}

/// Returns how many changes had an impact to look for.
fn print(
    review: &Review,
    impacts: &mut dyn Iterator<Item = Option<Impact>>,
    as_json: bool,
) -> io::Result<usize> {
    let mut out = io::stdout().lock();
    let mut count = 0;
    for change in &review.changes {
        let impact = (count < MAX_IMPACTS).then(|| impacts.next()?).flatten();
        count += usize::from(impact.is_some());
        if as_json {
            json::write_line(&mut out, &record(review, change, impact.as_ref()))?;
        } else if change.fold != Some(Fold::Margin) {
            write_row(&mut out, &present::change_row(review, change))?;
            for line in impact
                .iter()
                .flat_map(|impact| present::impact_lines(change, impact))
            {
                write_row(&mut out, &format!("  {line}"))?;
            }
        }
    }
    Ok(count)
}

fn record(review: &Review, change: &Change, impact: Option<&Impact>) -> Value {
    let callers = impact.iter().flat_map(|impact| &impact.callers);
    let tests = impact.iter().flat_map(|impact| &impact.tests);
    let origin = change.origin.as_ref().map(|(file, lines)| {
        let file = &review.files[*file];
        let path = file
            .old
            .as_ref()
            .unwrap_or(&file.place)
            .shown
            .to_string_lossy();
        json!({"path": path, "start_line": lines.start(), "end_line": lines.end()})
    });
    let named = change.definition.as_ref();
    json!({
        "path": review.shown_path(change).to_string_lossy(),
        "line": change.line(),
        "start_line": change.lines.start(),
        "end_line": change.lines.end(),
        "name": named.map(|named| &named.name),
        "kind": named.map(|named| named.kind.name()),
        "change": change.kind.name(),
        "signature_changed": change.is_signature_changed,
        "label": change.label(),
        "added": change.added,
        "removed": change.removed,
        "base": origin,
        "folded": change.fold.map(Fold::name),
        "callers": callers.map(reached_record).collect::<Value>(),
        "tests": tests.map(reached_record).collect::<Value>(),
        "complete": impact.is_some_and(|impact| !impact.is_partial),
    })
}

fn reached_record(Reached { site, is_changed }: &Reached) -> Value {
    json!({
        "path": site.place.shown.to_string_lossy(),
        "line": site.line,
        "changed": is_changed,
        "certain": site.is_certain,
    })
}
