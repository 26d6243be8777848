//! The Insight pane, which hangs under the preview and shares its lower border.

use ratatui::layout::Rect;
use ratatui::style::Style;

use crate::query;
use crate::syntax::Colour;
use crate::tui::keymap::{Action, Direction, Motion};
use crate::tui::layout::{Focus, inside};
use crate::tui::listing::Relation;
use crate::tui::modes::{Hint, Pane};
use crate::tui::state::{ClickTarget, Finding, FindingKind, Menu, Position, State};
use crate::tui::theme::Theme;
use crate::tui::update::Update;
use crate::tui::view::{BOLD, Canvas, code, take_left};

const LABEL_WIDTH: usize = 6;

pub struct InsightPane {
    menu: Menu,
    origin: Position,
}

impl InsightPane {
    pub fn toggle(update: &mut Update) {
        if update.state.previewed().is_some() {
            update.toggle(|update| InsightPane {
                menu: Menu::default(),
                origin: update.state.preview_pane.position,
            });
            peek(update.state);
        }
    }

    /// It is on screen whenever it has something to say, with the focus or without.
    pub fn draw_in(canvas: &mut Canvas, state: &State, area: Rect) {
        let theme = canvas.theme;
        let own = state.modes.get::<InsightPane>();
        let mut pane = canvas.bordered_pane(area, own.is_some());
        if !pane.title.is_empty() && !state.layout().detail.is_empty() {
            canvas.join_above(area, own.is_some() || state.focus() == Focus::Preview);
        }
        canvas.title(&mut pane.title, "Insight", BOLD);
        if own.is_none() {
            canvas.target(area, ClickTarget::Action(Action::Insight));
        }
        let Some(line_insight) = state.line_insight() else {
            return;
        };
        canvas.write(&mut pane.title, &line_insight.summary, theme.faint);
        let entries = state.insight_entries();
        if entries.is_empty() {
            return canvas.message(
                pane.body,
                "no constants, conditions, loops or opcodes here",
                theme.faint,
            );
        }
        let top = own.map_or(0, |own| own.menu.top);
        for ((index, entry), mut row) in entries.iter().enumerate().skip(top).zip(pane.body.rows())
        {
            canvas.target(row, ClickTarget::Finding(index));
            canvas.start_row(&mut row, own.is_some_and(|own| own.menu.selected == index));
            draw_entry(canvas, row, entry, state.line_digits());
        }
        canvas.scrollbar(area, top, pane.body.height.into(), entries.len());
    }
}

impl Pane for InsightPane {
    fn focus(&self) -> Option<Focus> {
        Some(Focus::Insight)
    }

    fn act(update: &mut Update, action: Action) -> bool {
        let state = &mut *update.state;
        let elsewhere =
            |entry: &&Finding| entry.file.is_some() && entry.kind == FindingKind::Constant;
        match action {
            Action::Accept => follow(update),
            Action::Ask(relation) => {
                let named = selected(state)
                    .filter(elsewhere)
                    .map(|entry| entry.name.clone());
                update.ask(relation, named);
            }
            Action::Move(Motion::Sideways(_)) => {}
            _ => {
                let length = state.insight_entries().len();
                let page = inside(state.layout().insight).height.into();
                if !state
                    .modes
                    .get_mut::<InsightPane>()
                    .is_some_and(|pane| pane.menu.follow(action, length, page))
                {
                    return false;
                }
                peek(state);
            }
        }
        true
    }

    fn settle(update: &mut Update) {
        let length = update.state.insight_entries().len();
        let rows = inside(update.state.layout().insight).height.into();
        if let Some(pane) = update.state.modes.get_mut::<InsightPane>() {
            pane.menu.reveal_row(length, rows);
        }
    }

    fn choose(update: &mut Update, row: usize, _: bool) {
        if let Some(pane) = update.state.modes.get_mut::<InsightPane>() {
            pane.menu.selected = row;
        }
        follow(update);
    }

    fn hints(&self, _: &State) -> Vec<Hint> {
        vec![
            (Action::Move(Motion::Row(Direction::Forward)), "look"),
            (Action::Accept, "go there"),
            (Action::Cancel, "cancel"),
        ]
    }

    fn origin(&self) -> Option<Position> {
        Some(self.origin)
    }
}

fn selected(state: &State) -> Option<&Finding> {
    state
        .insight_entries()
        .get(state.modes.get::<InsightPane>()?.menu.selected)
        .copied()
}

/// The preview follows the entries that are in its file.
fn peek(state: &mut State) {
    let entry = selected(state).filter(|entry| entry.file.is_none());
    match entry.and_then(|entry| Some((entry.line?, entry.name.clone()))) {
        Some((line, name)) => state
            .preview_pane
            .go_to_name(line, &name, state.detail_rows()),
        None => {
            state.preview_pane.position =
                state.modes.origin().unwrap_or(state.preview_pane.position)
        }
    }
}

fn follow(update: &mut Update) {
    peek(update.state);
    let state = &*update.state;
    let Some((entry, line_insight)) = selected(state)
        .filter(|entry| entry.line.is_some())
        .zip(state.line_insight())
    else {
        return update.show_error("this leads to no line");
    };
    match &entry.file {
        None => update.stay_at_choice(),
        Some(_) if entry.kind != FindingKind::Constant => update.ask(Relation::Definition, None),
        Some(file) => {
            let near = line_insight
                .place
                .beside(file)
                .unwrap_or_else(|| line_insight.place.clone());
            update.go_near(&query::filter_text("def", &entry.name), near);
        }
    }
}

fn draw_entry(canvas: &mut Canvas, mut row: Rect, entry: &Finding, digits: usize) {
    let theme = canvas.theme;
    if row.width > 30 {
        let mut cell = take_left(&mut row, digits + 1);
        if let Some(line) = entry
            .line
            .filter(|_| entry.file.is_none() && entry.kind != FindingKind::Summary)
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
        usize::from(!matches!(
            entry.kind,
            FindingKind::Caveat | FindingKind::Summary
        )),
    );
    canvas.write(&mut row, &entry.remark, theme.faint);
}

fn label(kind: FindingKind, theme: &Theme) -> (&'static str, Style) {
    match kind {
        FindingKind::Signature { is_certain: true } => ("def", theme.faint),
        FindingKind::Signature { is_certain: false } => ("def?", theme.warning),
        FindingKind::Summary => ("doc", theme.faint),
        FindingKind::Constant => ("const", theme.faint),
        FindingKind::Instruction => ("op", theme.faint),
        FindingKind::Guard { holds: true } => ("true", theme.syntax(Colour::String).bold()),
        FindingKind::Guard { holds: false } => ("false", theme.warning),
        FindingKind::Loop => ("loop", theme.accent.bold()),
        FindingKind::Exit => (" exit", theme.accent),
        FindingKind::Link => (" uses", theme.accent),
        FindingKind::Scope => ("in", theme.faint),
        FindingKind::Build => ("built", theme.faint),
        FindingKind::Caveat => ("!", theme.warning),
    }
}
