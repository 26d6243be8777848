//! The jumps that led here, and those that were undone.

use ratatui::layout::Rect;

use crate::tui::keymap::{Action, Direction, Motion};
use crate::tui::layout::{Focus, Layout};
use crate::tui::modes::{Hint, Pane};
use crate::tui::state::{ClickTarget, State, steps};
use crate::tui::update::Update;
use crate::tui::view::{BOLD, Canvas, PLAIN, take_left, take_right};

pub struct Trail;

impl Trail {
    pub fn toggle(update: &mut Update) {
        let jumps = &update.state.jump_list;
        match jumps.has_entry(Direction::Back) || jumps.has_entry(Direction::Forward) {
            true => update.toggle(|_| Trail),
            false => update.show_error("there has been no jump yet"),
        }
    }

    /// Moves so many stops along the trail, or to its end.
    pub fn walk(update: &mut Update, steps: isize) {
        let direction = if steps < 0 {
            Direction::Back
        } else {
            Direction::Forward
        };
        let was_open = update.state.modes.has::<Trail>();
        update.close_passing();
        for _ in 0..steps
            .unsigned_abs()
            .min(update.state.jump_list.stops(direction).len())
        {
            update.follow_jump_list(direction);
        }
        if was_open {
            update.state.modes.push(Trail);
        }
    }

    /// Each stop takes two rows: its name, and its place.
    pub fn draw_in(canvas: &mut Canvas, state: &State, area: Rect) {
        let theme = canvas.theme;
        let mut pane = canvas.pane(area, state.modes.has::<Trail>());
        canvas.title(&mut pane.title, "Trail", BOLD);
        let here = state.stop_at(state.preview_pane.position);
        let earlier = state.jump_list.stops(Direction::Back);
        let later = state.jump_list.stops(Direction::Forward);
        let fitting = usize::from(pane.body.height / 2).max(1);
        let hidden = (earlier.len() + 1 + later.len().min(fitting / 3)).saturating_sub(fitting);
        let stops =
            (-(earlier.len() as isize)..).zip(earlier.into_iter().chain([&here]).chain(later));
        let mut rows = pane.body.rows();
        for (steps, stop) in stops.skip(hidden) {
            for is_name in [true, false] {
                let Some(mut row) = rows.next() else { return };
                canvas.target(row, ClickTarget::Stop(steps));
                canvas.start_row(&mut row, steps == 0);
                take_left(&mut row, if is_name { 1 } else { 3 });
                take_right(&mut row, 1);
                let style = match steps {
                    0 => theme.accent.bold(),
                    1.. => theme.faint,
                    _ => PLAIN,
                };
                match &stop.line {
                    _ if is_name => canvas.write(&mut row, &stop.label, style),
                    Some((place, line)) => canvas.write_short_place(&mut row, place, *line),
                    None => {}
                }
            }
        }
    }
}

impl Pane for Trail {
    fn focus(&self) -> Option<Focus> {
        Some(Focus::Side)
    }

    fn act(update: &mut Update, action: Action) -> bool {
        match action {
            Action::Move(motion) => {
                Trail::walk(update, steps(motion, update.state.side_rows() / 2))
            }
            Action::Select(direction) | Action::JumpHistory(direction) => {
                Trail::walk(update, direction.steps(1))
            }
            Action::Accept => update.close(),
            _ => return false,
        }
        true
    }

    fn hints(&self, _: &State) -> Vec<Hint> {
        vec![
            (Action::Move(Motion::Row(Direction::Back)), "earlier"),
            (Action::Move(Motion::Row(Direction::Forward)), "later"),
            (Action::Accept, "stay here"),
        ]
    }

    fn draw(&self, canvas: &mut Canvas, state: &State, layout: &Layout) {
        Trail::draw_in(canvas, state, layout.list);
    }
}
