//! The frames of a pasted trace that are not in the roots, dimmed.

use ratatui::layout::Rect;

use super::canvas::{Canvas, take_left, take_right};
use crate::engine::AbsentFrame;
use crate::text::counted;
use crate::tui::cells::width;

/// One frame in each row. If they are too many, the last row counts the rest.
pub fn draw(canvas: &mut Canvas, frames: &[AbsentFrame], rows: &[Rect]) {
    let style = canvas.theme.faint.dim();
    for (index, (AbsentFrame { frame, .. }, mut row)) in
        frames.iter().zip(rows.iter().copied()).enumerate()
    {
        take_left(&mut row, 2);
        take_right(&mut row, 1);
        if index + 1 == rows.len() && frames.len() > rows.len() {
            let rest = counted(frames.len() - index, "frame");
            return canvas.write(&mut row, format!("⋮ {rest} not here"), style);
        }
        let line = frame.line.map(|line| format!(":{line}"));
        let function = frame.function.as_deref().unwrap_or_default();
        if let Some(path) = &frame.path {
            let place = format!("{path}{}", line.unwrap_or_default());
            let room = usize::from(row.width);
            let room = room.saturating_sub((width(function) + 2).min(room / 2));
            canvas.write_tail(&mut row, place.as_bytes(), room, style);
            take_left(&mut row, 2);
        }
        canvas.write_tail(&mut row, function.as_bytes(), usize::MAX, style.italic());
    }
}
