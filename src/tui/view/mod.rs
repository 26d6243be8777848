//! Draws the state, one file for each pane. Only the rows on screen are ever built.

mod absent;
mod canvas;
mod code;
mod git;
mod help;
mod hints;
mod input;
mod insight;
mod list;
mod narrow;
mod outline;
mod palette;
mod preview;
mod progress;
mod results;
mod rows;
mod scope;
mod status;
mod substitutions;
mod suggestions;
mod values;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

use self::canvas::Canvas;
pub use self::help::length as help_length;
use super::state::{Focus, Listing, State, Target};

/// What a frame holds besides its cells.
#[derive(Default)]
pub struct Drawn {
    pub caret: Option<Position>,
    pub targets: Vec<(Rect, Target)>,
}

pub fn draw(state: &State, buffer: &mut Buffer) -> Drawn {
    let layout = state.drawn_layout();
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
        suggestions::draw(canvas, state, layout.suggestions);
        match state.focus {
            Focus::Outline => outline::draw(canvas, state, layout.list),
            _ if state.results.listing == Listing::Passages => {
                results::draw(canvas, state, layout.list)
            }
            _ => list::draw(canvas, state, layout.list),
        }
        narrow::draw_summary(canvas, state, layout.summary);
        match state.focus {
            Focus::Narrow => narrow::draw(canvas, state, layout.detail),
            _ => preview::draw(canvas, state, layout.detail),
        }
        insight::draw(canvas, state, layout.insight);
    }
    if let Some(palette) = &state.palette {
        palette::draw(canvas, state, palette, layout.palette());
    }
    std::mem::take(&mut canvas.drawn)
}
