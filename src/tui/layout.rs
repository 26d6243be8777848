//! Where each pane goes. It depends on the window, the focus and the kind of list, so nothing
//! that arrives later from a worker can shift the text on screen.

use ratatui::layout::{Margin, Rect, Size};

use super::listing::Listing;
use crate::engine::Hit;

/// Below this, two columns of code would each be too narrow to read.
const SIDE_BY_SIDE_WIDTH: u16 = 110;
/// Below this, there is room for one pane only.
const STACKED_HEIGHT: u16 = 16;
/// Below this, the preview has no rows to spare for the Insight pane.
const INSIGHT_FROM_HEIGHT: u16 = 14;
/// From this width up, the suggestions have room beside the map.
const WIDE_START_WIDTH: u16 = 170;
/// A border, the line of welcome and the blank rows around it and between the groups.
const SUGGESTIONS_MARGIN: u16 = 6;
/// The most of a jump's targets that are listed above the code on a narrow screen.
const STRIP_ROWS: usize = 3;

const PALETTE_SIZE: Size = Size::new(80, 18);
/// The columns that one of a result's signals takes.
pub const SIGNAL_WIDTH: usize = 24;

/// The part of the screen that keys go to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Focus {
    /// The input line and the results together.
    #[default]
    Query,
    /// The results alone, so that letters are commands.
    List,
    Preview,
    /// Another list, in place of the results.
    Side,
    /// Another list, in place of the preview.
    Cover,
    Insight,
}

/// A pane with no room is empty.
#[derive(Clone, Copy, Debug, Default)]
pub struct Layout {
    pub input: Rect,
    /// Everything between the input and the status line.
    pub body: Rect,
    pub suggestions: Rect,
    /// The results, or another list in their place.
    pub list: Rect,
    /// The preview, or the narrowing pane in its place.
    pub detail: Rect,
    /// Its first row is the preview's last, so that they share a border.
    pub insight: Rect,
    pub status: Rect,
}

impl Layout {
    pub fn new(size: Size, focus: Focus, is_zoomed: bool, listing: Listing) -> Layout {
        let (input, rest) = split_rows(size.into(), 1);
        let (body, status) = split_rows(rest, rest.height - u16::from(size.height >= 5));
        let mut layout = Layout {
            input,
            body,
            status,
            ..Layout::default()
        };
        if is_zoomed && focus == Focus::Preview {
            return Layout {
                detail: body,
                ..layout
            };
        }
        let is_reading = matches!(focus, Focus::Preview | Focus::Insight);
        let needs_all_rows =
            listing == Listing::Lines && matches!(focus, Focus::Query | Focus::List);
        if is_zoomed && focus == Focus::Insight {
            layout.detail = body;
        } else if size.width >= SIDE_BY_SIDE_WIDTH {
            let width = match focus {
                _ if is_reading => (body.width / 4).clamp(30, 70),
                Focus::Side => (body.width / 3).min(80),
                _ if listing.is_folders() => (body.width / 3).min(60),
                _ => (body.width / 2 - body.width / 25).min(110),
            };
            (layout.list, layout.detail) = split_columns(body, width);
        } else if is_reading || (focus == Focus::Cover && body.height < STACKED_HEIGHT) {
            layout.detail = body;
        } else if body.height >= STACKED_HEIGHT && !needs_all_rows {
            let height = if focus == Focus::Cover {
                body.height / 4
            } else {
                body.height / 2 + 1
            };
            (layout.list, layout.detail) = split_rows(body, height);
        } else {
            layout.list = body;
        }
        if focus != Focus::Cover {
            layout.make_room_for_insight(focus == Focus::Insight);
        }
        layout
    }

    /// With no query: the suggestions, and where they leave room the folders and the map.
    pub fn at_start(self, suggestions: usize) -> Layout {
        let Layout {
            input,
            body,
            status,
            ..
        } = self;
        let rows = suggestions as u16;
        let mut layout = Layout {
            input,
            body,
            status,
            ..Layout::default()
        };
        let is_spacious = body.height >= rows + SUGGESTIONS_MARGIN + 10;
        let height = rows + if is_spacious { SUGGESTIONS_MARGIN } else { 2 };
        if body.height < height + 6 || body.width < 60 {
            layout.suggestions = body;
        } else if body.width >= WIDE_START_WIDTH {
            let left;
            (left, layout.detail) = split_columns(body, 84);
            (layout.suggestions, layout.list) = split_rows(left, height);
        } else {
            let below;
            (layout.suggestions, below) = split_rows(body, height);
            (layout.list, layout.detail) = split_columns(below, body.width / 3);
        }
        layout
    }

    /// Gives the preview the rows that the Insight pane does not need. Scrolling goes by the layout
    /// before this, so the cursor stays in view however many come.
    pub fn with_insight_of(mut self, entries: usize) -> Layout {
        if !self.detail.is_empty() {
            let spare = usize::from(self.insight.height)
                .saturating_sub(entries + 1 + entries.min(1)) as u16;
            self.detail.height += spare;
            (_, self.insight) = split_rows(self.insight, spare + u16::from(entries == 0));
        }
        self
    }

    /// Gives the preview the rows that a list above it does not need.
    pub fn with_list_of(mut self, rows: usize) -> Layout {
        if !self.detail.is_empty() && self.detail.y > self.list.y && !self.list.is_empty() {
            let spare = usize::from(self.list.height).saturating_sub(rows + 2) as u16;
            self.list.height -= spare;
            self.detail.y -= spare;
            self.detail.height += spare;
        }
        self
    }

    /// Where the list has no room, gives it a strip above the preview for so many rows.
    pub fn with_strip_of(mut self, rows: usize) -> Layout {
        if self.list.is_empty() && self.detail.height >= INSIGHT_FROM_HEIGHT {
            (self.list, self.detail) = split_rows(self.detail, rows.min(STRIP_ROWS) as u16 + 2);
        }
        self
    }

    pub fn palette(&self) -> Rect {
        Rect::from((self.body.as_position(), PALETTE_SIZE)).intersection(self.body)
    }

    fn make_room_for_insight(&mut self, has_focus: bool) {
        let height = self.detail.height;
        if height >= INSIGHT_FROM_HEIGHT {
            let rows = if has_focus {
                height / 2 - 1
            } else {
                (height / 6).min(8)
            };
            (self.detail, self.insight) = split_rows(self.detail, height - rows - 2);
            self.detail.height += 1;
        } else if has_focus {
            self.insight = std::mem::take(&mut self.detail);
        }
    }
}

/// A pane without its border. One too small for a border has none.
pub fn inside(pane: Rect) -> Rect {
    if pane.height < 4 || pane.width < 8 {
        pane
    } else {
        pane.inner(Margin::new(1, 1))
    }
}

fn split_rows(area: Rect, height: u16) -> (Rect, Rect) {
    let height = height.min(area.height);
    let rest = Rect::new(area.x, area.y + height, area.width, area.height - height);
    (Rect { height, ..area }, rest)
}

fn split_columns(area: Rect, width: u16) -> (Rect, Rect) {
    let rest = Rect::new(area.x + width, area.y, area.width - width, area.height);
    (Rect { width, ..area }, rest)
}

/// How results fill their pane.
#[derive(Clone, Copy, Debug)]
pub struct ListLayout {
    pub rows: usize,
    /// The most lines shown of one passage.
    pub passage_rows: usize,
    /// Blank rows after each result.
    pub gap: usize,
    /// `None` while signals are hidden.
    pub signals_per_row: Option<usize>,
}

impl ListLayout {
    pub fn new(list: Rect, shows_signals: bool) -> ListLayout {
        let area = inside(list);
        let rows = usize::from(area.height);
        let per_row = usize::from(area.width).saturating_sub(4) / SIGNAL_WIDTH;
        ListLayout {
            rows,
            passage_rows: (rows / 6 + 1).min(7),
            gap: usize::from(rows >= 16),
            signals_per_row: shows_signals.then_some(per_row.max(1)),
        }
    }

    pub fn height(&self, hit: &Hit) -> usize {
        let signals = self
            .signals_per_row
            .map(|per_row| hit.signals.len().div_ceil(per_row));
        let passage = hit.lines.len().min(self.passage_rows);
        1 + passage + usize::from(hit.note.is_some()) + signals.unwrap_or(0) + self.gap
    }

    /// The rows for a run of frames that are not in the roots, with the gap after them.
    pub fn absent_rows(&self, frames: usize) -> usize {
        match frames.min(self.rows / 4) {
            0 => 0,
            shown => shown + self.gap,
        }
    }

    /// The fewest further hits that could fill the pane.
    pub fn shortfall<'a>(&self, hits: impl IntoIterator<Item = &'a Hit>) -> usize {
        let heights = hits.into_iter().take(self.rows).map(|hit| self.height(hit));
        let empty_rows = self.rows.saturating_sub(heights.sum());
        empty_rows.div_ceil(1 + self.passage_rows + self.gap)
    }
}
