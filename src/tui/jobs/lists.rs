//! The searches that fill the list with something other than passages.

use std::ops::ControlFlow;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use foldhash::HashSet;

use super::{Page, Progress};
use crate::engine::{Diagnostic, Engine, FolderEntry, Location};
use crate::query::Query;
use crate::text::{Cancel, Cancelled, counted};
use crate::tui::listing::Listing;
use crate::tui::state::{FileRow, Fold, ListItem, Row, Total};

/// Far more than anyone scrolls through, and some 20 MB.
const MAX_LISTED_LINES: usize = 20_000;
/// Counting this many takes seconds.
const MAX_COUNTED_LINES: usize = 500_000;
/// A list that is still growing is sent this often.
pub const REPORT_EVERY: Duration = Duration::from_millis(100);

/// The first page has `count` lines, or the `rows` of the pane if those are more.
pub fn lines(
    engine: &Arc<Engine>,
    query: &Query,
    count: usize,
    rows: usize,
    cancel: &Cancel,
    report: &dyn Fn(Page),
) -> Result<Page, Cancelled> {
    let mut items = Arc::new(Vec::new());
    let mut files = HashSet::default();
    let mut matches = 0;
    let mut reported = Instant::now();
    let first_page = count.max(rows).min(MAX_LISTED_LINES);
    let page = |items: &Arc<Vec<ListItem>>, matches, files, progress| Page {
        total: Some(Total {
            matches,
            files,
            is_exact: progress == Progress::Exhausted && matches < MAX_COUNTED_LINES,
        }),
        ..Page::new(items.clone(), progress)
    };
    let summary = engine.each_line(query, cancel, &mut |mut hit| {
        matches += 1;
        if !files.contains(&hit.location.place.absolute) {
            files.insert(hit.location.place.absolute.clone());
        }
        if matches <= MAX_LISTED_LINES {
            hit.signals = Vec::new();
            hit.lines.shrink_to_fit();
            Arc::make_mut(&mut items).push(ListItem::new(Row::Line(Arc::new(hit))));
        }
        // The next match may be far off, so each of the first is shown as it comes.
        if matches <= rows || matches == first_page || reported.elapsed() > REPORT_EVERY {
            let progress = match matches < first_page {
                true => Progress::Searching,
                false => Progress::Growing,
            };
            report(page(&items, matches, files.len(), progress));
            reported = Instant::now();
        }
        match matches < MAX_COUNTED_LINES {
            true => ControlFlow::Continue(()),
            false => ControlFlow::Break(()),
        }
    })?;
    let mut diagnostics = summary.diagnostics;
    if matches > MAX_LISTED_LINES {
        let listed = counted(MAX_LISTED_LINES, "line");
        diagnostics.push(Diagnostic::Warning(format!("the list stops at {listed}")));
    }
    Ok(Page {
        diagnostics,
        ..page(&items, matches, files.len(), Progress::Exhausted)
    })
}

pub fn files(
    engine: &Engine,
    query: &Query,
    count: usize,
    cancel: &Cancel,
) -> Result<Page, Cancelled> {
    let list = engine.find_files(&query.text, count, cancel)?;
    let progress = match list.files.len() < list.total {
        true => Progress::Paused,
        false => Progress::Exhausted,
    };
    let items = list.files.into_iter().map(|file| {
        ListItem::new(Row::File(Arc::new(FileRow {
            location: Location::of_line(file.place, 1),
            spans: file.spans,
            is_approximate: file.is_approximate,
            files: 1,
            matching: 1,
        })))
    });
    Ok(Page {
        total: Some(Total::of_files(list.total)),
        ..Page::new(Arc::new(items.collect()), progress)
    })
}

/// The tree as rows. A single root has no row of its own.
pub fn folders(
    engine: &Arc<Engine>,
    query: &Query,
    listing: Listing,
    unfolded: &HashSet<PathBuf>,
    cancel: &Cancel,
) -> Page {
    let children = |entry: Option<&FolderEntry>| {
        let children = engine.folder(entry.map(|entry| &entry.place), query, cancel);
        children.map_err(|error| error.to_string())
    };
    let walk = || -> Result<Page, String> {
        let mut top = children(None)?;
        let count = |folder: &FolderEntry| {
            if query.is_empty() {
                folder.files
            } else {
                folder.matching
            }
        };
        let total = Total::of_files(top.iter().map(count).sum());
        let mut unfolded = unfolded.clone();
        match &top[..] {
            [root] if root.is_folder => top = children(Some(root))?,
            // For its README.
            [first, ..] if listing == Listing::Overview => {
                unfolded.insert(first.place.absolute.clone());
            }
            _ => {}
        }
        let mut items = Vec::new();
        let mut stack: Vec<_> = top.into_iter().rev().map(|entry| (entry, 0)).collect();
        while let Some((entry, depth)) = stack.pop() {
            let fold = match entry.is_folder {
                false => Fold::Leaf,
                true if unfolded.contains(&entry.place.absolute) => Fold::Open,
                true => Fold::Closed,
            };
            if fold == Fold::Open {
                let inside = children(Some(&entry))?.into_iter().rev();
                stack.extend(inside.map(|child| (child, depth + 1)));
            }
            let file = Arc::new(FileRow {
                location: Location::of_line(entry.place, 1),
                spans: Vec::new(),
                is_approximate: false,
                files: entry.files,
                matching: entry.matching,
            });
            let row = if entry.is_folder {
                Row::Folder(file)
            } else {
                Row::File(file)
            };
            items.push(ListItem { row, depth, fold });
        }
        Ok(Page {
            total: Some(total),
            ..Page::new(Arc::new(items), Progress::Exhausted)
        })
    };
    walk().unwrap_or_else(|problem| Page {
        diagnostics: vec![Diagnostic::Problem(problem)],
        ..Page::new(Arc::default(), Progress::Exhausted)
    })
}
