//! Draws the state, one file for each pane. Only the rows on screen are ever built.

mod absent;
mod canvas;
mod code;
mod fillings;
mod help;
mod input;
mod insight;
mod narrow;
mod outline;
mod preview;
mod progress;
mod results;
mod scope;
mod status;
mod suggestions;
mod values;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

use self::canvas::Canvas;
pub use self::help::length as help_length;
use super::state::{Focus, State, Target};

/// What a frame holds besides its cells.
#[derive(Default)]
pub struct Drawn {
    pub caret: Option<Position>,
    pub targets: Vec<(Rect, Target)>,
}

pub fn draw(state: &State, buffer: &mut Buffer) -> Drawn {
    let layout = state.layout();
    let canvas = &mut Canvas {
        buffer,
        theme: &state.preferences.theme,
        drawn: Drawn::default(),
    };
    input::draw(canvas, state, layout.input);
    status::draw(canvas, state, layout.status);
    if let Some(top) = state.help {
        help::draw(canvas, state, layout.body, top);
    } else if state.results.items.is_empty() {
        suggestions::draw(canvas, state, layout.body);
    } else {
        match state.focus {
            Focus::Outline => outline::draw(canvas, state, layout.list),
            _ => results::draw(canvas, state, layout.list),
        }
        narrow::draw_summary(canvas, state, layout.summary);
        match state.focus {
            Focus::Narrow => narrow::draw(canvas, state, layout.detail),
            _ => preview::draw(canvas, state, layout.detail),
        }
        insight::draw(canvas, state, layout.insight);
    }
    std::mem::take(&mut canvas.drawn)
}
