//! The Insight pane, which hangs under the preview and shares its lower border.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::canvas::{BOLD, Canvas, take_left};
use super::{code, git};
use crate::syntax::Colour;
use crate::tui::keymap::Action;
use crate::tui::state::{Entry, EntryKind, Focus, State, Target};
use crate::tui::theme::Theme;

const LABEL_WIDTH: usize = 6;

pub fn draw(canvas: &mut Canvas, state: &State, area: Rect) {
    let theme = canvas.theme;
    let has_focus = state.focus == Focus::Insight;
    let mut pane = canvas.bordered_pane(area, has_focus);
    if !pane.title.is_empty() && !state.layout().detail.is_empty() {
        canvas.join_above(area, has_focus || state.focus == Focus::Preview);
    }
    canvas.title(&mut pane.title, "Insight", BOLD);
    if !has_focus {
        canvas.target(area, Target::Action(Action::Insight));
        let keymap = &state.preferences.keymap;
        if let Some(key) = keymap.hint(Action::Insight, state.is_typing()) {
            canvas.write_right(&mut pane.title, format!(" {key} follow "), theme.faint);
        }
    }
    git::draw_last_commit(canvas, state, area, state.preview_pane.position.cursor.line);
    let Some(line_insight) = state.line_insight() else {
        return;
    };
    canvas.write(&mut pane.title, &line_insight.summary, theme.faint);
    let entries = state.insight_entries();
    if entries.is_empty() {
        let diagnostic = "no constants, conditions, loops or opcodes here";
        return canvas.diagnostic(pane.body, diagnostic, theme.faint);
    }
    let (menu, digits) = (state.insight.menu, state.line_digits());
    let from_top = entries.iter().enumerate().skip(menu.top);
    for ((index, entry), mut row) in from_top.zip(pane.body.rows()) {
        canvas.target(row, Target::InsightEntry(index));
        canvas.start_row(&mut row, has_focus && index == menu.selected);
        draw_entry(canvas, row, entry, digits);
    }
    let rows = pane.body.height.into();
    canvas.scrollbar(area, menu.top, rows, entries.len());
}

fn draw_entry(canvas: &mut Canvas, mut row: Rect, entry: &Entry, digits: usize) {
    let theme = canvas.theme;
    if row.width > 30 {
        let mut cell = take_left(&mut row, digits + 1);
        if let Some(line) = entry
            .line
            .filter(|_| entry.file.is_none() && entry.kind != EntryKind::Summary)
        {
            canvas.write(&mut cell, format!("{line:>digits$}"), theme.faint);
        }
    }
    let (label, style) = label(entry.kind, theme);
    canvas.write(&mut take_left(&mut row, LABEL_WIDTH), label, style);
    if !entry.code.text.is_empty() {
        row = code::draw(canvas, row, &entry.code, 0, code::Anchor::Start).rest;
        take_left(&mut row, 1);
    }
    if !entry.value.is_empty() {
        canvas.write(&mut row, &entry.value, theme.value);
        take_left(&mut row, 1);
    }
    take_left(
        &mut row,
        usize::from(!matches!(entry.kind, EntryKind::Note | EntryKind::Summary)),
    );
    canvas.write(&mut row, &entry.diagnostic, theme.faint);
}

fn label(kind: EntryKind, theme: &Theme) -> (&'static str, Style) {
    match kind {
        EntryKind::Signature { is_certain: true } => ("def", theme.faint),
        EntryKind::Signature { is_certain: false } => ("def?", theme.warning),
        EntryKind::Summary => ("doc", theme.faint),
        EntryKind::Constant => ("const", theme.faint),
        EntryKind::Instruction => ("op", theme.faint),
        EntryKind::Guard { holds: true } => ("true", theme.syntax(Colour::String).bold()),
        EntryKind::Guard { holds: false } => ("false", theme.warning),
        EntryKind::Loop => ("loop", theme.accent.bold()),
        EntryKind::Exit => (" exit", theme.accent),
        EntryKind::Link => (" uses", theme.accent),
        EntryKind::Scope => ("in", theme.faint),
        EntryKind::Note => ("note", theme.warning),
    }
}
