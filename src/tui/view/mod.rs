//! Draws the state: what is always on screen, and then each open pane. Only the rows on screen are ever built.

mod absent;
mod canvas;
pub mod code;
mod comparison;
mod git;
mod hints;
mod input;
mod list;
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

pub use self::canvas::{BOLD, Canvas, Drawn, PLAIN, take_left, take_right};
use super::layout::Focus;
use super::listing::Listing;
use super::panes::{InsightPane, MapFolder, ReviewPane, Trail};
use super::state::State;

pub fn draw(state: &State, buffer: &mut Buffer) -> Drawn {
    let layout = state.drawn_layout();
    let theme = &state.preferences.theme;
    let canvas = &mut Canvas {
        buffer,
        theme,
        matched: if state.results.is_question() && state.preview_pane.find.matches().is_none() {
            theme.word
        } else {
            theme.matched
        },
        drawn: Drawn::default(),
    };
    input::draw(canvas, state, layout.input);
    status::draw(canvas, state, layout.status);
    let focus = state.focus();
    if state.previewed().is_none() && focus != Focus::Side {
        suggestions::draw(canvas, state, layout.body);
    } else {
        suggestions::draw(canvas, state, layout.suggestions);
        match state.results.listing {
            _ if focus == Focus::Side => {}
            _ if state.shows_trail() && state.reads_review() => {
                ReviewPane::draw_in(canvas, state, layout.list)
            }
            _ if state.shows_trail() => Trail::draw_in(canvas, state, layout.list),
            Listing::Passages => results::draw(canvas, state, layout.list),
            _ => list::draw(canvas, state, layout.list),
        }
        if state.mapped_folder().is_some() {
            MapFolder::draw_in(canvas, state, layout.detail);
        } else if focus != Focus::Cover {
            preview::draw(canvas, state, layout.detail);
            InsightPane::draw_in(canvas, state, layout.insight);
            let lowest = if layout.insight.is_empty() {
                layout.detail
            } else {
                layout.insight
            };
            git::draw_last_commit(
                canvas,
                state,
                lowest,
                state.preview_pane.position.cursor.line,
            );
        }
    }
    for mode in state.modes.iter() {
        mode.pane.draw(canvas, state, &layout);
    }
    std::mem::take(&mut canvas.drawn)
}
