//! A review's rows and a definition's commits, as text.

use itertools::Itertools;

use crate::engine::history::{Change, ChangeKind, Impact, Reached, Review, Revision};
use crate::text::counted;

/// How many places a row names of each kind.
const MOST_NAMED: usize = 3;

/// Such as `pot.go:10: modified function Pot.Boil, signature changed (+2 -1)`.
pub fn change_row(review: &Review, change: &Change) -> String {
    let mut row = format!(
        "{}:{}: {} ",
        review.shown_path(change).display(),
        change.line(),
        change.kind.name()
    );
    row += &match &change.definition {
        Some(named) => format!("{} {}", named.kind.name(), named.qualified),
        None if change.added + change.removed == 0 => format!("file: {}", change.summary),
        None => format!("lines: {}", change.summary),
    };
    if let Some((file, lines)) = change
        .origin
        .as_ref()
        .filter(|_| change.kind == ChangeKind::Moved)
    {
        let file = &review.files[*file];
        row += &format!(
            ", from {}:{}",
            file.old.as_ref().unwrap_or(&file.place).shown.display(),
            lines.start()
        );
    }
    row.extend(change.is_signature_changed.then_some(", signature changed"));
    row.extend(
        (change.added + change.removed > 0)
            .then(|| format!(" (+{} -{})", change.added, change.removed)),
    );
    row.extend(change.fold.map(|fold| format!(" [{}]", fold.name())));
    row
}

/// Who uses it and which tests reach it, each in a line.
pub fn impact_lines(change: &Change, impact: &Impact) -> Vec<String> {
    let more = if impact.is_partial { "+" } else { "" };
    if change.kind == ChangeKind::Removed {
        let adverb = if impact.callers.iter().any(|used| used.site.is_certain) {
            "still"
        } else {
            "perhaps still"
        };
        let left = (!impact.callers.is_empty())
            .then(|| format!("{adverb} used: {}", places(impact.callers.iter())));
        return left.into_iter().collect();
    }
    let untouched = impact.callers.iter().filter(|caller| !caller.is_changed);
    let all = counted(impact.callers.len(), change.noun_for_users());
    let callers = match untouched.clone().count() {
        0 if impact.callers.is_empty() => format!("no {} found", change.noun_for_users()),
        0 => format!("{all}, in changed code"),
        count => format!("{all}, {count} untouched: {}", places(untouched)),
    };
    let tests = match impact.tests.len() {
        0 if impact.is_partial => "no test found before a limit".into(),
        0 => "no test found within three calls".into(),
        count => format!("{count}{more} in tests: {}", places(impact.tests.iter())),
    };
    vec![callers, tests]
}

/// Such as `3f2a91c0 2022-06-01 Grace: Stop short of boiling (pot.go:12)`.
pub fn revision_row(revision: &Revision) -> String {
    format!(
        "{} ({}:{})",
        revision.commit.summary(),
        revision.path.display(),
        revision.line
    )
}

fn places<'a>(reached: impl Iterator<Item = &'a Reached>) -> String {
    let place = |Reached { site, .. }: &Reached| {
        let mark = if site.is_certain { "" } else { "?" };
        format!("{}:{}{mark}", site.place.shown.display(), site.line)
    };
    let mut places = reached.map(place).dedup();
    let named = places.by_ref().take(MOST_NAMED).join(", ");
    named + if places.next().is_some() { ", …" } else { "" }
}
