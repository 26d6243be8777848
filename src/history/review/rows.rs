//! The rows of one file. Each changed line goes to exactly one: that of the innermost definition
//! around it, or else that of its run of lines.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use bstr::ByteSlice;
use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::definitions::FileSide;
use super::{Change, ChangeKind, Fold};
use crate::git::Hunk;
use crate::sort::MergeSort;
use crate::syntax::DefinitionKind;

const MAX_SUMMARY_CHARS: usize = 120;

/// What one row has on one side.
struct Share {
    definition: Option<usize>,
    lines: RangeInclusive<usize>,
    changed: Vec<usize>,
}

/// One side's changed lines, shared out.
struct Shares {
    by_definition: BTreeMap<usize, Vec<usize>>,
    /// For each hunk, its runs of lines outside any definition.
    outside: Vec<Vec<Vec<usize>>>,
    /// The comments and blank lines that came or went with a definition.
    margins: HashSet<usize>,
}

pub fn rows(old: &FileSide, new: &FileSide, hunks: &[Hunk]) -> Vec<Change> {
    let mut before = Shares::of(old, hunks.iter().map(|hunk| hunk.old.clone()));
    let mut after = Shares::of(new, hunks.iter().map(|hunk| hunk.new.clone()));
    let mut pairs = Vec::new();
    for (was, is) in paired(old, new) {
        pairs.push((
            was.map(|was| before.take(old, was)),
            is.map(|is| after.take(new, is)),
        ));
    }
    for (was, is) in before.outside.drain(..).zip(after.outside.drain(..)) {
        let runs = was
            .into_iter()
            .map(Share::of_run)
            .zip_longest(is.into_iter().map(Share::of_run));
        pairs.extend(runs.map(|run| run.left_and_right()));
    }

    let mut rows = Vec::new();
    for (was, is) in pairs {
        let [removed, added] =
            [&was, &is].map(|share| share.as_ref().map_or(&[][..], |share| &share.changed));
        if removed.is_empty() && added.is_empty() {
            continue;
        }
        let is_margin = removed.iter().all(|line| before.margins.contains(line))
            && added.iter().all(|line| after.margins.contains(line));
        let first_changed = match (added.first(), removed.first()) {
            (Some(line), _) => *line,
            (None, line) => line_after(hunks, line.copied().unwrap_or(1)),
        };
        rows.extend(
            row(old, was.as_ref(), new, is.as_ref(), first_changed).map(|mut row| {
                row.fold = is_margin.then_some(Fold::Margin).or(row.fold);
                (first_changed, row)
            }),
        );
    }
    rows.merge_sort_by_key(|(position, row)| {
        (
            *position,
            row.origin
                .as_ref()
                .map_or(usize::MAX, |(_, lines)| *lines.start()),
        )
    });
    rows.into_iter().map(|(_, row)| row).collect()
}

fn row(
    old: &FileSide,
    was: Option<&Share>,
    new: &FileSide,
    is: Option<&Share>,
    first_changed: usize,
) -> Option<Change> {
    let (side, share) = is.map(|is| (new, is)).or(was.map(|was| (old, was)))?;
    let definition = share.definition.map(|definition| side.named(definition));
    let mut texts = share
        .changed
        .iter()
        .map(|line| side.document.line(*line).trim());
    let first_text = texts.find(|text| !text.is_empty());
    let is_same = was.zip(is).map_or(first_text.is_none(), |(was, is)| {
        old.reads_as(&was.lines, new, &is.lines)
    });
    let has_new_name_line = definition
        .as_ref()
        .is_some_and(|named| share.changed.contains(&named.line));
    let is_identical = was.zip(is).is_some_and(|(was, is)| {
        old.document.text[old.span(&was.lines)] == new.document.text[new.span(&is.lines)]
    });
    let kind = match (was, is) {
        (None, _) => ChangeKind::Added,
        (_, None) => ChangeKind::Removed,
        _ if is_identical && has_new_name_line => ChangeKind::Moved,
        _ => ChangeKind::Modified,
    };
    let has_signature = definition
        .as_ref()
        .is_some_and(|named| !matches!(named.kind, DefinitionKind::Member | DefinitionKind::Macro));
    let both = was
        .and_then(|was| was.definition)
        .zip(is.and_then(|is| is.definition));
    let sides = [(old, was), (new, is)]
        .into_iter()
        .filter_map(|(side, share)| Some((side, share?)));
    let changed_texts =
        sides.flat_map(|(side, share)| share.changed.iter().map(|line| side.document.line(*line)));
    let seed = definition.as_ref().map_or(0, |named| {
        xxh3_64_with_seed(named.qualified.as_bytes(), named.fingerprint)
    });
    Some(Change {
        file: 0,
        kind,
        lines: share.lines.clone(),
        first_changed: match kind {
            ChangeKind::Removed => *share.changed.first()?,
            _ => first_changed.clamp(*share.lines.start(), *share.lines.end()),
        },
        origin: was.map(|was| (0, was.lines.clone())),
        is_signature_changed: has_signature
            && both.is_some_and(|(was, is)| old.signature(was) != new.signature(is)),
        added: is.map_or(0, |is| is.changed.len()),
        removed: was.map_or(0, |was| was.changed.len()),
        summary: first_text
            .filter(|_| definition.is_none())
            .unwrap_or_default()
            .chars()
            .take(MAX_SUMMARY_CHARS)
            .collect(),
        fold: (is_same && kind != ChangeKind::Moved).then_some(Fold::WhiteSpace),
        digest: changed_texts.fold(seed, |digest, text| xxh3_64_with_seed(text, digest)),
        is_seen: false,
        definition,
    })
}

/// Each definition with itself on the other side. Of overloads, those with the same signature go first.
fn paired(old: &FileSide, new: &FileSide) -> Vec<(Option<usize>, Option<usize>)> {
    let mut namesakes: HashMap<_, [Vec<usize>; 2]> = HashMap::default();
    for (which, side) in [old, new].into_iter().enumerate() {
        for (position, definition) in side.definitions.iter().enumerate() {
            namesakes
                .entry((&definition.qualified, definition.entry.kind))
                .or_default()[which]
                .push(position);
        }
    }
    let mut pairs = Vec::new();
    for [mut earlier, mut later] in namesakes.into_values() {
        if earlier.len() > 1 || later.len() > 1 {
            let mut by_signature = earlier
                .drain(..)
                .rev()
                .into_group_map_by(|was| old.signature(*was));
            later.retain(|is| {
                let was = by_signature.get_mut(&new.signature(*is)).and_then(Vec::pop);
                pairs.extend(was.map(|was| (Some(was), Some(*is))));
                was.is_none()
            });
            earlier = by_signature.into_values().flatten().sorted().collect();
        }
        pairs.extend(
            earlier
                .into_iter()
                .zip_longest(later)
                .map(|pair| pair.left_and_right()),
        );
    }
    pairs.sort_unstable();
    pairs
}

/// Where a removed line would stand today.
fn line_after(hunks: &[Hunk], removed: usize) -> usize {
    let hunk = hunks.partition_point(|hunk| hunk.old.end <= removed);
    hunks.get(hunk).map_or(1, |hunk| hunk.new.start.max(1))
}

impl Share {
    fn of_run(changed: Vec<usize>) -> Share {
        Share {
            definition: None,
            lines: changed[0]..=changed[changed.len() - 1],
            changed,
        }
    }
}

impl Shares {
    fn of(side: &FileSide, hunks: impl Iterator<Item = Range<usize>>) -> Shares {
        let mut shares = Shares {
            by_definition: BTreeMap::new(),
            outside: Vec::new(),
            margins: HashSet::default(),
        };
        let is_blank = |line: &usize| side.document.line(*line).trim().is_empty();
        for lines in hunks {
            // The file may have been edited since git read it.
            let lines = lines.start..lines.end.min(side.document.lines().end() + 1);
            let mut runs = Vec::new();
            for (owner, run) in &lines.clone().chunk_by(|line| side.owner(*line)) {
                match owner {
                    Some(owner) => shares.by_definition.entry(owner).or_default().extend(run),
                    None => runs.push(run.collect()),
                }
            }
            shares.outside.push(runs);
            if !lines.clone().all(|line| is_blank(&line)) {
                shares.margins.extend(lines.filter(is_blank));
            }
        }
        shares.margins.extend(
            shares
                .by_definition
                .keys()
                .flat_map(|definition| side.heading(*definition)),
        );
        shares
    }

    fn take(&mut self, side: &FileSide, definition: usize) -> Share {
        Share {
            definition: Some(definition),
            lines: side.definitions[definition].entry.extent.clone(),
            changed: self.by_definition.remove(&definition).unwrap_or_default(),
        }
    }
}
