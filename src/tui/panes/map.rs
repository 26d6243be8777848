//! What a folder is, for a newcomer: its map, and its README as prose.

use ratatui::layout::Rect;
use ratatui::style::Style;

use crate::engine::Place;
use crate::engine::map::{FolderMap, Paragraph, Readme};
use crate::present;
use crate::text::{Cancelled, counted};
use crate::tui::cells::{width, wrapped};
use crate::tui::generation::Generation;
use crate::tui::layout::Focus;
use crate::tui::request::{Job, Policy, Request, Worker};
use crate::tui::state::State;
use crate::tui::update::Update;
use crate::tui::view::{BOLD, Canvas, PLAIN, take_left, take_right};

const LABEL_WIDTH: usize = 14;
const BAR_WIDTH: usize = 16;

/// Longer lines are hard to read.
const MAX_PROSE_WIDTH: u16 = 100;

#[derive(Clone, PartialEq)]
pub struct MapFolder {
    /// A folder, or a README.
    place: Place,
    changes: Generation,
}

pub struct Mapped {
    place: Place,
    map: Option<FolderMap>,
    readme: Vec<Paragraph>,
}

impl State {
    /// The folder or the README that stands in for the preview.
    pub fn mapped_folder(&self) -> Option<&Place> {
        let is_shown = self.results.listing.is_folders()
            && self.prompt.is_empty()
            && matches!(self.focus(), Focus::Query | Focus::List);
        let selected = self
            .results
            .selected_item()
            .filter(|_| is_shown && self.detour.is_none())?;
        match self.is_start() {
            true => self
                .index
                .roots
                .first()
                .filter(|root| root.absolute != selected.place().absolute),
            false => Some(selected.place())
                .filter(|place| selected.is_folder() || Readme::is_named(&place.relative)),
        }
    }
}

impl Update<'_> {
    pub fn request_map(&mut self) {
        if let Some(place) = self.state.mapped_folder().cloned() {
            self.keep_on(MapFolder {
                place,
                changes: self.state.index.changes,
            });
        }
    }
}

impl Job for MapFolder {
    type Answer = Mapped;
    const POLICY: Policy = Policy::Awaited;

    fn run(self, worker: &mut Worker<Self>) -> Result<Self::Answer, Cancelled> {
        let is_folder = self.place.absolute.is_dir();
        // An index that is beyond repair is reported by the list of folders.
        let Worker { engine, cancel, .. } = &*worker;
        let map_of_folder = || engine.in_background(|| engine.map(&self.place, cancel).ok());
        let map = is_folder.then(map_of_folder).flatten();
        let readme = if is_folder {
            map.as_ref().and_then(|map| map.readme.as_ref())
        } else {
            Some(&self.place)
        };
        let readme = readme
            .map(|place| worker.engine.readme(place).paragraphs)
            .unwrap_or_default();
        Ok(Mapped {
            place: self.place,
            map,
            readme,
        })
    }

    fn request(state: &mut State) -> Option<&mut Request<Self>> {
        Some(&mut state.map)
    }
}

impl MapFolder {
    pub fn draw_in(canvas: &mut Canvas, state: &State, area: Rect) {
        let mut pane = canvas.pane(area, false);
        let Some(Mapped { place, map, readme }) = &state.map.answer else {
            return;
        };
        let name = if place.relative.as_os_str().is_empty() {
            place.repo.as_ref().into()
        } else {
            place.relative.to_string_lossy()
        };
        canvas.title(&mut pane.title, &name, BOLD);
        take_left(&mut pane.body, 1);
        take_right(&mut pane.body, 1);
        pane.body.width = pane.body.width.min(MAX_PROSE_WIDTH);
        let mut rows = pane.body.rows();
        if let Some(map) = map {
            canvas.write(
                &mut pane.title,
                format!("· {} ", counted(map.files, "file")),
                canvas.theme.faint,
            );
            draw_map(canvas, map, &mut rows, pane.body);
        }
        for paragraph in readme {
            let (text, style) = match paragraph {
                Paragraph::Heading(text) => (text, canvas.theme.accent.bold()),
                Paragraph::Prose(text) => (text, PLAIN),
                Paragraph::Code(text) => (text, canvas.theme.faint),
            };
            for line in text.lines() {
                draw_wrapped(canvas, line, style, &mut rows, pane.body);
            }
            if rows.next().is_none() {
                return;
            }
        }
    }
}

fn draw_map(
    canvas: &mut Canvas,
    map: &FolderMap,
    rows: &mut impl Iterator<Item = Rect>,
    body: Rect,
) {
    let theme = canvas.theme;
    let is_tall = body.height >= 24;
    if let Some(description) = &map.description {
        draw_wrapped(canvas, description, PLAIN, rows, body);
        rows.next();
    }
    let shown = &map.parts[..map.parts.len().min(usize::from(body.height / 4))];
    let names: Vec<_> = shown.iter().map(present::part_name).collect();
    let name_width = names
        .iter()
        .map(width)
        .max()
        .unwrap_or(0)
        .clamp(LABEL_WIDTH - 2, 30)
        + 2;
    for ((part, name), mut row) in shown.iter().zip(names).zip(&mut *rows) {
        canvas.write(&mut take_left(&mut row, name_width), name, BOLD);
        canvas.bar(take_left(&mut row, BAR_WIDTH), part.words, shown[0].words);
        if part.is_folder {
            canvas.write(
                &mut row,
                format!(" {}", counted(part.files, "file")),
                theme.faint,
            );
        }
    }
    if shown.len() < map.parts.len()
        && let Some(mut row) = rows.next()
    {
        canvas.write(
            &mut row,
            format!("and {} more", map.parts.len() - shown.len()),
            theme.faint,
        );
    }
    rows.next();
    for (label, entries) in present::map_sections(map) {
        let text = entries.join(", ");
        let lines = wrapped(
            text.as_bytes(),
            usize::from(body.width).saturating_sub(LABEL_WIDTH + 1),
        );
        let count = lines.len().min(if is_tall { 2 } else { 1 });
        for ((index, line), mut row) in lines.iter().enumerate().take(count).zip(&mut *rows) {
            canvas.write(
                &mut take_left(&mut row, LABEL_WIDTH),
                if index == 0 { label } else { "" },
                theme.faint,
            );
            let end = if index + 1 == count {
                text.len()
            } else {
                line.end
            };
            canvas.write(
                &mut row,
                text.as_bytes()[line.start..end].trim_ascii_start(),
                PLAIN,
            );
        }
    }
    rows.next();
}

fn draw_wrapped(
    canvas: &mut Canvas,
    text: &str,
    style: Style,
    rows: &mut impl Iterator<Item = Rect>,
    body: Rect,
) {
    for (line, mut row) in wrapped(text.as_bytes(), usize::from(body.width).saturating_sub(1))
        .into_iter()
        .zip(rows)
    {
        canvas.write(&mut row, &text.as_bytes()[line], style);
    }
}
