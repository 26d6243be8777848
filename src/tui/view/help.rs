//! The help screen: the keymap's own table, and the query language.

use ratatui::layout::Rect;

use super::canvas::{BOLD, Canvas, PLAIN, take_left};
use crate::query::SYNTAX;
use crate::tui::cells::width;
use crate::tui::keymap::SECTIONS;
use crate::tui::layout::inside;
use crate::tui::state::State;

/// The narrowest that a column of keys can be.
const COLUMN_WIDTH: usize = 52;
const KEYS_WIDTH: usize = 18;

#[derive(Clone)]
enum Line {
    Blank,
    Heading(&'static str),
    Entry {
        term: String,
        term_width: usize,
        meaning: &'static str,
    },
}

pub fn draw(canvas: &mut Canvas, state: &State, area: Rect, top: usize) {
    let theme = canvas.theme;
    let mut pane = canvas.pane(area, true);
    canvas.title(&mut pane.title, "Help", BOLD);
    let note = " single letters act outside the input line ";
    canvas.write_right(&mut pane.title, note, theme.faint);
    let rows = rows(state);
    for (lines, mut row) in rows.iter().skip(top).zip(pane.body.rows()) {
        let column_width = usize::from(row.width) / lines.len();
        for line in lines {
            let mut cell = take_left(&mut row, column_width);
            take_left(&mut cell, 1);
            match line {
                Line::Blank => {}
                Line::Heading(heading) => canvas.write(&mut cell, heading, BOLD),
                Line::Entry {
                    term,
                    term_width,
                    meaning,
                } => {
                    canvas.write(&mut cell, term, theme.accent);
                    take_left(&mut cell, term_width.saturating_sub(width(term)) + 1);
                    canvas.write(&mut cell, meaning, PLAIN);
                }
            }
        }
    }
    canvas.scrollbar(area, top, pane.body.height.into(), rows.len());
}

pub fn length(state: &State) -> usize {
    rows(state).len()
}

/// The sections of keys side by side, as many as fit, and the query language below them.
fn rows(state: &State) -> Vec<Vec<Line>> {
    let keymap = &state.preferences.keymap;
    let count = usize::from(inside(state.layout().body).width) / COLUMN_WIDTH;
    let mut columns = vec![Vec::new(); count.clamp(1, 3)];
    for (heading, bindings) in SECTIONS {
        let shortest = columns.iter_mut().min_by_key(|column| column.len());
        let column = shortest.expect("there is at least one column");
        column.push(Line::Heading(heading));
        column.extend(bindings.iter().map(|binding| Line::Entry {
            term: keymap.labels(binding.action),
            term_width: KEYS_WIDTH,
            meaning: binding.meaning,
        }));
        column.push(Line::Blank);
    }
    let height = columns.iter().map(Vec::len).max().unwrap_or(0);
    let across = |row| {
        let line = |column: &Vec<Line>| column.get(row).cloned().unwrap_or(Line::Blank);
        columns.iter().map(line).collect()
    };
    let term_width = SYNTAX
        .iter()
        .map(|(form, _)| width(form) + 1)
        .max()
        .unwrap_or(0);
    let syntax = SYNTAX.iter().map(|&(form, meaning)| Line::Entry {
        term: form.into(),
        term_width,
        meaning,
    });
    let syntax = [Line::Heading("Queries")].into_iter().chain(syntax);
    (0..height)
        .map(across)
        .chain(syntax.map(|line| vec![line]))
        .collect()
}
