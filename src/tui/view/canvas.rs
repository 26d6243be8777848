//! The drawing operations that panes share. A row is a one-line `Rect` that shrinks as it is
//! written on, from either end, so nothing can spill out of its pane.

use ratatui::buffer::Buffer;
use ratatui::layout::{Margin, Position, Rect};
use ratatui::style::Style;
use ratatui::symbols::line::ROUNDED;
use ratatui::widgets::{Clear, Widget};

use crate::config::is_url;
use crate::engine::Place;
use crate::tui::cells::{Glyph, GlyphKind, glyphs, width};
use crate::tui::keymap::Action;
use crate::tui::layout::inside;
use crate::tui::state::ClickTarget;
use crate::tui::theme::Theme;

pub const PLAIN: Style = Style::new();
pub const BOLD: Style = Style::new().bold();

pub struct Canvas<'a> {
    pub buffer: &'a mut Buffer,
    pub theme: &'a Theme,
    pub matched: Style,
    pub drawn: Drawn,
}

/// What a frame holds besides its cells.
#[derive(Default)]
pub struct Drawn {
    pub caret: Option<Position>,
    pub targets: Vec<(Rect, ClickTarget)>,
}

/// A bordered pane's parts. The title's row is empty where there is no room for a border.
pub struct PaneParts {
    pub area: Rect,
    pub title: Rect,
    pub body: Rect,
}

impl Canvas<'_> {
    pub fn pane(&mut self, area: Rect, has_focus: bool) -> PaneParts {
        self.pane_around(area, inside(area), has_focus)
    }

    /// For a pane that is only as tall as its rows, and so keeps its border around a single one.
    pub fn bordered_pane(&mut self, area: Rect, has_focus: bool) -> PaneParts {
        let has_room = area.height >= 3 && area.width >= 8;
        let body = if has_room {
            area.inner(Margin::new(1, 1))
        } else {
            area
        };
        self.pane_around(area, body, has_focus)
    }

    /// A pane of up to so many rows that lies over the others. A click beside it closes it.
    pub fn overlay(&mut self, mut area: Rect, rows: usize) -> PaneParts {
        area.height = usize::from(area.height).min(rows.max(1).saturating_add(2)) as u16;
        area.rows().for_each(|row| self.clear(row));
        Clear.render(area, self.buffer);
        self.drawn.targets.retain(|(target, _)| {
            target.y >= area.bottom() && target.bottom() == self.buffer.area.bottom()
        });
        self.drawn
            .targets
            .insert(0, (self.buffer.area, ClickTarget::Action(Action::Cancel)));
        self.bordered_pane(area, true)
    }

    /// As long a share of the cell as `size` is of `most`.
    pub fn bar(&mut self, mut cell: Rect, size: usize, most: usize) {
        let length = (size * usize::from(cell.width)).div_ceil(most.max(1));
        self.write(&mut cell, "━".repeat(length), self.theme.accent);
    }

    /// A file and a line, quietly, with as much of the path's end as fits.
    pub fn write_short_place(&mut self, row: &mut Rect, place: &Place, line: usize) {
        let text = [
            place.relative.as_os_str().as_encoded_bytes(),
            format!(":{line}").as_bytes(),
        ]
        .concat();
        self.write_tail(row, &text, usize::MAX, self.theme.faint);
    }

    fn pane_around(&mut self, area: Rect, body: Rect, has_focus: bool) -> PaneParts {
        let mut title = Rect::default();
        if body != area {
            let style = if has_focus {
                self.theme.accent
            } else {
                self.theme.border
            };
            self.border(area, style);
            title = Rect::new(area.x + 2, area.y, area.width - 4, 1);
        }
        PaneParts { area, title, body }
    }

    /// ratatui's `Block` also restyles every cell within, which takes a sixth of a frame.
    fn border(&mut self, area: Rect, style: Style) {
        let left = area.left();
        let right = area.right() - 1;
        let top = area.top();
        let bottom = area.bottom() - 1;
        let mut set = |x, y, symbol| _ = self.buffer[(x, y)].set_symbol(symbol).set_style(style);
        for x in left..right {
            set(x, top, ROUNDED.horizontal);
            set(x, bottom, ROUNDED.horizontal);
        }
        for y in top..bottom {
            set(left, y, ROUNDED.vertical);
            set(right, y, ROUNDED.vertical);
        }
        set(left, top, ROUNDED.top_left);
        set(right, top, ROUNDED.top_right);
        set(left, bottom, ROUNDED.bottom_left);
        set(right, bottom, ROUNDED.bottom_right);
    }

    /// Makes a pane's top border the lower border of the pane above it too.
    pub fn join_above(&mut self, area: Rect, has_focus: bool) {
        self.buffer[(area.left(), area.y)].set_symbol("├");
        self.buffer[(area.right() - 1, area.y)].set_symbol("┤");
        if has_focus {
            self.buffer
                .set_style(Rect { height: 1, ..area }, self.theme.accent);
        }
    }

    /// Blanks a row that has been written on, and a wide character that reaches into it.
    pub fn clear(&mut self, row: Rect) {
        let before = Rect::new(row.x.saturating_sub(1), row.y, 1, 1);
        if width(self.buffer[before.as_position()].symbol()) > 1 {
            self.put(before, " ", PLAIN);
        }
        for cell in row.columns() {
            self.put(cell, " ", PLAIN);
        }
    }

    pub fn title(&mut self, row: &mut Rect, text: &str, style: Style) {
        self.write(row, format!(" {text} "), style);
    }

    /// A file as the title of a pane.
    pub fn title_place(&mut self, row: &mut Rect, place: &Place, is_only_repo: bool) {
        self.write(row, " ", PLAIN);
        let room = usize::from(row.width).saturating_sub(2);
        self.write_place(row, place, is_only_repo, room, BOLD);
        self.write(row, " ", PLAIN);
    }

    /// The column that says whether a result is marked.
    pub fn mark(&mut self, row: &mut Rect, is_marked: bool) {
        self.write(row, if is_marked { "●" } else { " " }, self.theme.mark);
    }

    pub fn write(&mut self, row: &mut Rect, text: impl AsRef<[u8]>, style: Style) {
        self.write_glyphs(row, glyphs(text.as_ref(), 0), |_| style);
    }

    /// Writes at the row's right end, if all of the text fits.
    pub fn write_right(&mut self, row: &mut Rect, text: impl AsRef<[u8]>, style: Style) {
        let columns = width(&text);
        if columns <= row.width.into() {
            self.write(&mut take_right(row, columns), text, style);
        }
    }

    /// Writes as much of the text's end as fits in `room` columns.
    pub fn write_tail(&mut self, row: &mut Rect, text: &[u8], room: usize, style: Style) {
        let columns = width(text);
        let room = room.min(row.width.into());
        if columns <= room {
            self.write(row, text, style);
        } else if room > 0 {
            self.write(row, "…", style);
            let tail = glyphs(text, 0).skip_while(|glyph| glyph.column <= columns - room);
            self.write_glyphs(row, tail, |_| style);
        }
    }

    /// Writes glyphs in the style for each one's offset, and ends with `…` if they do not all fit.
    pub fn write_glyphs<'g>(
        &mut self,
        row: &mut Rect,
        glyphs: impl Iterator<Item = Glyph<'g>>,
        mut style_at: impl FnMut(usize) -> Style,
    ) {
        let mut glyphs = glyphs.peekable();
        while let Some(glyph) = glyphs.next().filter(|_| !row.is_empty()) {
            let mut style = style_at(glyph.offset);
            let room = usize::from(row.width) - usize::from(glyphs.peek().is_some());
            if glyph.width > room {
                self.put(take_left(row, usize::MAX), "…", self.theme.faint);
                return;
            }
            if glyph.kind == GlyphKind::Itself {
                self.put(take_left(row, glyph.width), &glyph.symbol, style);
                continue;
            }
            if glyph.kind == GlyphKind::StandIn {
                style = self.theme.warning.patch(Style { fg: None, ..style });
            }
            for c in glyph.symbol.chars() {
                self.put(take_left(row, 1), c.encode_utf8(&mut [0; 4]), style);
            }
        }
    }

    /// Replaces a cell, keeping only the background that lies under it.
    fn put(&mut self, at: Rect, symbol: &str, style: Style) {
        if let Some(cell) = self
            .buffer
            .cell_mut(at.as_position())
            .filter(|_| !at.is_empty())
        {
            let background = cell.bg;
            cell.reset();
            cell.set_symbol(symbol).set_bg(background).set_style(style);
        }
    }

    /// Writes a file's repository and path in `room` columns. The folders give way first. The only
    /// repository goes without saying.
    pub fn write_place(
        &mut self,
        row: &mut Rect,
        place: &Place,
        is_only_repo: bool,
        room: usize,
        name_style: Style,
    ) {
        let path = place.relative.as_os_str().as_encoded_bytes();
        let (folder, name) = path.split_at(memchr::memrchr(b'/', path).map_or(0, |at| at + 1));
        let sign = if is_url(&place.shown) { "⇣" } else { "" };
        let repo = format!("{sign}{} ", place.repo);
        let mut spare = room.saturating_sub(width(name));
        // A root that is one file has that file's name.
        let is_root = path == place.repo.as_bytes();
        if let Some(rest) = spare
            .checked_sub(width(&repo))
            .filter(|_| !is_root && !is_only_repo)
        {
            self.write(row, repo, self.theme.repository);
            spare = rest;
        }
        let mut tails = memchr::memchr_iter(b'/', folder).map(|slash| &folder[slash..]);
        match tails.find(|tail| width(tail) < spare) {
            Some(tail) if width(folder) > spare && tail.len() > 1 => {
                self.write(row, ["…".as_bytes(), tail].concat(), PLAIN);
            }
            _ => self.write_tail(row, folder, spare, PLAIN),
        }
        self.write_tail(row, name, room, name_style);
    }

    /// Starts a list's row: the bar and background if it is selected, and a space otherwise.
    pub fn start_row(&mut self, row: &mut Rect, is_selected: bool) {
        if is_selected {
            self.buffer.set_style(*row, self.theme.selection);
        }
        self.put(
            take_left(row, 1),
            if is_selected { "▌" } else { " " },
            self.theme.accent,
        );
    }

    /// A line of explanation in a pane that has nothing to list.
    pub fn message(&mut self, body: Rect, text: &str, style: Style) {
        if let Some(mut row) = body.rows().next() {
            take_left(&mut row, 1);
            self.write(&mut row, text, style);
        }
    }

    /// Marks on a pane's right border which part of `length` entries is on screen.
    pub fn scrollbar(&mut self, area: Rect, top: usize, shown: usize, length: usize) {
        let body = inside(area);
        let rows = usize::from(body.height);
        if body == area || shown >= length {
            return;
        }
        let size = (rows * shown / length).max(1);
        let start = (rows - size) * top.min(length - shown) / (length - shown);
        for row in body.rows().skip(start).take(size) {
            self.buffer[(body.right(), row.y)].set_symbol("┃");
        }
    }

    pub fn target(&mut self, area: Rect, target: ClickTarget) {
        self.drawn.targets.push((area, target));
    }
}

/// Cuts up to `columns` off the row's left end, and returns them.
pub fn take_left(row: &mut Rect, columns: usize) -> Rect {
    let width = row.width.min(columns.try_into().unwrap_or(u16::MAX));
    let taken = Rect { width, ..*row };
    row.x += width;
    row.width -= width;
    taken
}

pub fn take_right(row: &mut Rect, columns: usize) -> Rect {
    let kept = take_left(row, usize::from(row.width).saturating_sub(columns));
    std::mem::replace(row, kept)
}
