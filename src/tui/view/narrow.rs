//! The counts by repository, folder, language, kind and spelling: a summary under the results, and
//! a list to choose from.

use indicatif::HumanCount;
use ratatui::layout::Rect;

use super::canvas::{BOLD, Canvas, PLAIN, take_left, take_right};
use crate::engine::{Facet, FacetGroup};
use crate::tui::cells::width;
use crate::tui::keymap::Action;
use crate::tui::state::{State, Target};

const GROUP_WIDTH: usize = 10;
const BAR_WIDTH: usize = 12;

pub fn draw(canvas: &mut Canvas, state: &State, area: Rect) {
    let theme = canvas.theme;
    let mut pane = canvas.pane(area, true);
    canvas.title(&mut pane.title, "Narrow", BOLD);
    let (facets, menu) = (state.facets(), state.facet_menu);
    let is_counted = state
        .counts
        .as_ref()
        .is_some_and(|counts| counts.is_complete);
    match facets.get(menu.selected) {
        Some(facet) => canvas.write_right(
            &mut pane.title,
            format!(" adds {} ", facet.filter),
            theme.faint,
        ),
        None if is_counted => canvas.diagnostic(pane.body, "nothing to narrow by", theme.faint),
        None => canvas.diagnostic(pane.body, "counting…", theme.faint),
    }
    let most = facets
        .iter()
        .map(|facet| facet.files)
        .max()
        .unwrap_or(0)
        .max(1);
    for ((index, facet), mut row) in facets
        .iter()
        .enumerate()
        .skip(menu.top)
        .zip(pane.body.rows())
    {
        canvas.target(row, Target::Facet(index));
        let is_selected = index == menu.selected;
        canvas.start_row(&mut row, is_selected);
        take_right(&mut row, 1);
        if row.width > 30 {
            let mut cell = take_left(&mut row, GROUP_WIDTH);
            if index == menu.top || facets[index - 1].group != facet.group {
                canvas.write(&mut cell, group_name(facet.group), theme.faint);
            }
        }
        if row.width > 40 {
            let bar = "━".repeat((facet.files * BAR_WIDTH).div_ceil(most));
            canvas.write(&mut take_right(&mut row, BAR_WIDTH), bar, theme.accent);
        }
        canvas.write_right(&mut row, format!(" {} ", count(state, facet)), theme.faint);
        let style = if is_selected {
            theme.accent.bold()
        } else {
            PLAIN
        };
        canvas.write_tail(&mut row, facet.label.as_bytes(), usize::MAX, style);
    }
    canvas.scrollbar(area, menu.top, pane.body.height.into(), facets.len());
}

/// One row for each group, with as many of its largest counts as fit.
pub fn draw_summary(canvas: &mut Canvas, state: &State, area: Rect) {
    let theme = canvas.theme;
    let mut pane = canvas.pane(area, false);
    canvas.target(area, Target::Action(Action::Narrow));
    canvas.title(&mut pane.title, "Matches by", BOLD);
    if let Some(key) = state
        .preferences
        .keymap
        .hint(Action::Narrow, state.is_typing())
    {
        canvas.write_right(&mut pane.title, format!(" {key} narrow "), theme.faint);
    }
    if state.counts.is_none() && state.search.is_slow() {
        canvas.diagnostic(pane.body, "counted once the page is full", theme.faint);
    }
    let mut first = 0;
    let groups = state.facets().chunk_by(|a, b| a.group == b.group);
    for (facets, mut row) in groups.zip(pane.body.rows()) {
        take_left(&mut row, 1);
        canvas.write(
            &mut take_left(&mut row, GROUP_WIDTH),
            group_name(facets[0].group),
            theme.faint,
        );
        for (index, facet) in (first..).zip(facets) {
            let count = format!(" {}", count(state, facet));
            let columns = width(&facet.label) + count.len();
            if columns >= row.width.into() && index > first {
                break;
            }
            let mut cell = take_left(&mut row, columns);
            canvas.target(cell, Target::Facet(index));
            canvas.write_right(&mut cell, count, theme.faint);
            canvas.write_tail(&mut cell, facet.label.as_bytes(), usize::MAX, PLAIN);
            take_left(&mut row, 2);
        }
        first += facets.len();
    }
}

/// The count of files, with `+` while it is a lower bound.
fn count(state: &State, facet: &Facet) -> String {
    let is_exact = state
        .counts
        .as_ref()
        .is_some_and(|counts| counts.is_complete);
    format!(
        "{}{}",
        HumanCount(facet.files as u64),
        if is_exact { "" } else { "+" }
    )
}

fn group_name(group: FacetGroup) -> &'static str {
    match group {
        FacetGroup::Repository => "repo",
        FacetGroup::Folder => "folder",
        FacetGroup::Language => "language",
        FacetGroup::Kind => "kind",
        FacetGroup::Spelling => "spelling",
    }
}
