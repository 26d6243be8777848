//! The help screen: the keymap's own table, and the query language.

use crate::query::SYNTAX;
use crate::sort::MergeSort;
use crate::tui::cells::width;
use crate::tui::key::Key;
use crate::tui::keymap::{Action, Direction, Motion, SECTIONS};
use crate::tui::layout::{Focus, Layout, inside};
use crate::tui::modes::{Hint, Pane, offered};
use crate::tui::state::{State, steps};
use crate::tui::update::Update;
use crate::tui::view::{BOLD, Canvas, PLAIN, take_left};

/// The narrowest that a column can be, and how much of that its terms take.
const KEY_COLUMN: (usize, usize) = (52, 18);
const SYNTAX_COLUMN: (usize, usize) = (66, 29);

#[derive(Default)]
pub struct Help {
    top: usize,
}

#[derive(Clone)]
enum HelpLine {
    Blank,
    Heading(&'static str),
    Term {
        term: String,
        room: usize,
        meaning: &'static str,
    },
}

impl Pane for Help {
    fn focus(&self) -> Option<Focus> {
        None
    }

    fn act(update: &mut Update, action: Action) -> bool {
        let page = inside(update.state.layout().body).height.into();
        let last_top = rows(update.state).len().saturating_sub(page);
        match (action, update.state.modes.get_mut::<Help>()) {
            (Action::Move(motion), Some(help)) => {
                help.top = help
                    .top
                    .saturating_add_signed(steps(motion, page))
                    .min(last_top)
            }
            (Action::Help | Action::Cancel | Action::Accept, _) => update.close(),
            _ => return false,
        }
        true
    }

    fn hints(&self, state: &State) -> Vec<Hint> {
        let scrolls = rows(state).len() > inside(state.layout().body).height.into();
        offered([
            (
                scrolls,
                Action::Move(Motion::Row(Direction::Forward)),
                "scroll",
            ),
            (
                scrolls,
                Action::Move(Motion::End(Direction::Forward)),
                "query syntax",
            ),
            (true, Action::Cancel, "close"),
        ])
    }

    fn draw(&self, canvas: &mut Canvas, state: &State, layout: &Layout) {
        let theme = canvas.theme;
        let mut pane = canvas.overlay(layout.body, usize::MAX);
        canvas.title(&mut pane.title, "Help", BOLD);
        canvas.write_right(
            &mut pane.title,
            " single letters act outside the input line ",
            theme.faint,
        );
        let rows = rows(state);
        for (lines, mut row) in rows.iter().skip(self.top).zip(pane.body.rows()) {
            let column_width = usize::from(row.width) / lines.len();
            for line in lines {
                let mut cell = take_left(&mut row, column_width);
                take_left(&mut cell, 1);
                match line {
                    HelpLine::Blank => {}
                    HelpLine::Heading(heading) => canvas.write(&mut cell, heading, BOLD),
                    HelpLine::Term {
                        term,
                        room,
                        meaning,
                    } => {
                        canvas.write(&mut take_left(&mut cell, room + 1), term, theme.accent);
                        canvas.write(&mut cell, meaning, PLAIN);
                    }
                }
            }
        }
        canvas.scrollbar(pane.area, self.top, pane.body.height.into(), rows.len());
    }
}

fn rows(state: &State) -> Vec<Vec<HelpLine>> {
    let screen = usize::from(inside(state.layout().body).width);
    let mut keys = Vec::new();
    for (heading, bindings) in SECTIONS {
        keys.push(HelpLine::Heading(heading));
        keys.extend(bindings.iter().map(|binding| HelpLine::Term {
            term: first_keys(state, binding.action),
            room: KEY_COLUMN.1,
            meaning: binding.meaning,
        }));
    }
    let forms = SYNTAX.iter().map(|&(form, meaning)| HelpLine::Term {
        term: form.into(),
        room: SYNTAX_COLUMN.1,
        meaning,
    });
    let mut rows = in_columns(&keys, screen / KEY_COLUMN.0);
    rows.push(vec![HelpLine::Heading("Queries")]);
    rows.extend(in_columns(
        &forms.collect::<Vec<_>>(),
        screen / SYNTAX_COLUMN.0,
    ));
    rows
}

/// As many as fit, those without Alt first. The palette lists them all.
fn first_keys(state: &State, action: Action) -> String {
    let mut labels: Vec<_> = state
        .preferences
        .keymap
        .keys(action)
        .map(Key::label)
        .collect();
    labels.merge_sort_by_key(|label| label.starts_with("alt-"));
    while labels.len() > 1 && width(labels.join(" ")) > KEY_COLUMN.1 {
        labels.pop();
    }
    labels.join(" ")
}

fn in_columns(lines: &[HelpLine], columns: usize) -> Vec<Vec<HelpLine>> {
    let columns = columns.clamp(1, 3);
    let height = lines.len().div_ceil(columns);
    let across = |row| {
        (0..columns)
            .map(|column| {
                lines
                    .get(column * height + row)
                    .cloned()
                    .unwrap_or(HelpLine::Blank)
            })
            .collect()
    };
    (0..height).map(across).collect()
}
