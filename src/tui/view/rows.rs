//! One row of the list, for each kind of item.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::canvas::{BOLD, Canvas, PLAIN, take_left, take_right};
use super::code;
use crate::engine::Place;
use crate::syntax::Excerpt;
use crate::text::{Span, counted};
use crate::tui::cells::{glyphs, width};
use crate::tui::state::{Fold, ListItem, MatchCount, Row, State, Use};

/// The longest role is `import`.
const ROLE_WIDTH: usize = 7;

/// A narrower row has room only for the place and the code.
const NARROW_WIDTH: usize = 50;

pub struct RowContext<'a> {
    pub state: &'a State,
    pub is_selected: bool,
    /// The width of the line numbers.
    pub digits: usize,
    /// Where files are named in a column and not in headings: whether this row names its own.
    pub names_file: Option<bool>,
}

impl RowContext<'_> {
    pub fn name_style(&self) -> Style {
        let accent = self.state.preferences.theme.accent;
        if self.is_selected {
            accent.bold()
        } else {
            BOLD
        }
    }
}

pub fn draw(canvas: &mut Canvas, context: &RowContext, mut row: Rect, item: &ListItem) {
    if item.is_approximate() {
        canvas.write_right(&mut row, " ≈", canvas.theme.warning);
    }
    match &item.row {
        Row::File(file) | Row::Folder(file) if context.state.results.listing.is_folders() => {
            draw_entry(canvas, context, row, item, file.files, file.matching)
        }
        Row::File(file) | Row::Folder(file) => {
            draw_file(canvas, context, row, item.place(), &file.spans)
        }
        Row::Use(first, _) if context.state.results.listing.is_tree() => {
            draw_branch_of_calls(canvas, context, row, item, first)
        }
        Row::Use(first, _) => draw_use(canvas, context, row, item, first),
        Row::Passage(_) | Row::Copy(_) | Row::Line(_) => {
            if let Some(names_file) = context.names_file {
                let room = usize::from(row.width) / 3;
                let cell = take_left(&mut row, room);
                if names_file {
                    draw_file(canvas, context, cell, item.place(), &[]);
                }
            }
            canvas.write(
                &mut row,
                format!(" {:>1$}  ", item.location().line, context.digits),
                canvas.theme.faint,
            );
            if let Some(excerpt) = item.hit().and_then(|hit| hit.lines.first()) {
                draw_code(canvas, row, excerpt);
            }
        }
    }
}

/// The file and the line come first, and the rest has the room that they leave.
fn draw_use(
    canvas: &mut Canvas,
    context: &RowContext,
    mut row: Rect,
    item: &ListItem,
    found: &Use,
) {
    let theme = canvas.theme;
    let whole = usize::from(row.width);
    let site = &found.site;
    if context.names_file.is_some() {
        let room = if whole < NARROW_WIDTH {
            whole * 2 / 3
        } else {
            whole / 4
        };
        draw_file(
            canvas,
            context,
            take_left(&mut row, room),
            item.place(),
            &[],
        );
    }
    canvas.write(
        &mut row,
        format!(" {:>1$}", site.line, context.digits),
        theme.faint,
    );
    canvas.write(
        &mut row,
        if site.is_certain { "  " } else { "? " },
        theme.warning,
    );
    draw_repeats(canvas, &mut row, item);
    if let Some(role) = site.role.filter(|_| whole >= NARROW_WIDTH) {
        canvas.write(
            &mut take_left(&mut row, ROLE_WIDTH),
            role.name(),
            theme.faint,
        );
    }
    let room = usize::from(row.width)
        .saturating_sub(width(found.line.text.trim_ascii()) + 2)
        .max(whole / 4);
    if let Some(condition) = &found.condition {
        let room = room.max(usize::from(row.width) * 2 / 3);
        canvas.write(
            &mut take_right(&mut row, width(condition).min(room)),
            condition,
            theme.value.not_bold(),
        );
    } else if let Some(within) = site.within.as_deref().filter(|_| whole >= NARROW_WIDTH) {
        let within = match within.rsplit_once('.') {
            Some((_, name)) if width(within) > room && !name.is_empty() => name,
            _ => within,
        };
        canvas.write(
            &mut take_right(&mut row, width(within).min(room)),
            within,
            theme.faint.italic(),
        );
    }
    take_right(&mut row, 1);
    draw_code(canvas, row, &found.line);
}

fn draw_repeats(canvas: &mut Canvas, row: &mut Rect, item: &ListItem) {
    if let calls @ 2.. = item.uses().count() {
        canvas.write_right(row, format!(" ×{calls}"), canvas.theme.accent);
    }
}

fn draw_code(canvas: &mut Canvas, row: Rect, excerpt: &Excerpt) {
    let indent = code::indentation(excerpt).filter(|_| !excerpt.clipped_before);
    code::draw(
        canvas,
        row,
        excerpt,
        indent.unwrap_or(0),
        code::Anchor::FirstMatch,
    );
}

/// The start of a long path gives way.
fn draw_file(
    canvas: &mut Canvas,
    context: &RowContext,
    mut row: Rect,
    place: &Place,
    spans: &[Span],
) {
    let theme = canvas.theme;
    if !context.state.has_one_repo() {
        canvas.write(&mut row, format!("{} ", place.repo), theme.repository);
    }
    let path = place.relative.as_os_str().as_encoded_bytes();
    let name = memchr::memrchr(b'/', path).map_or(0, |slash| slash + 1);
    let mut hidden = width(path).saturating_sub(row.width.into());
    if hidden > 0 {
        canvas.write(&mut row, "…", theme.faint);
        hidden += 1;
    }
    let shown = glyphs(path, 0).skip_while(|glyph| glyph.column < hidden);
    canvas.write_glyphs(&mut row, shown, |at| {
        let style = if at >= name {
            context.name_style()
        } else {
            PLAIN
        };
        match spans.iter().any(|span| span.contains(&at)) {
            true => style.patch(theme.matched),
            false => style,
        }
    });
}

/// With a query, a folder counts its files that match and a file its matches. The rest are faint.
fn draw_entry(
    canvas: &mut Canvas,
    context: &RowContext,
    mut row: Rect,
    item: &ListItem,
    files: usize,
    matching: usize,
) {
    let theme = canvas.theme;
    let place = item.place();
    let has_query = !context.state.prompt.is_empty();
    let count = match item.is_folder() {
        true => Some(counted(if has_query { matching } else { files }, "file")),
        false => context
            .state
            .match_counts
            .get(&place.absolute)
            .map(MatchCount::to_string),
    };
    // On a narrow row, the name matters more than the size of a folder.
    let is_worth_it = matching > 0 || (!has_query && row.width > 30);
    if let Some(count) = count.filter(|_| is_worth_it) {
        let style = if has_query { theme.accent } else { theme.faint };
        canvas.write_right(&mut row, format!(" {count}"), style);
    }
    draw_branch(canvas, &mut row, item);
    let style = match item.is_folder() {
        _ if has_query && matching == 0 => theme.faint,
        true => context.name_style(),
        false => context.name_style().not_bold(),
    };
    let name = place
        .relative
        .file_name()
        .map(|name| name.as_encoded_bytes());
    let slash = if item.is_folder() { &b"/"[..] } else { b"" };
    canvas.write(
        &mut row,
        [name.unwrap_or(place.repo.as_bytes()), slash].concat(),
        style,
    );
}

/// The file's name and the line are never given up. Its folder tells namesakes apart, where there is room.
fn draw_branch_of_calls(
    canvas: &mut Canvas,
    context: &RowContext,
    mut row: Rect,
    item: &ListItem,
    found: &Use,
) {
    let theme = canvas.theme;
    let site = &found.site;
    let target = site.callee.as_ref().map(|callee| {
        callee
            .target
            .as_ref()
            .and_then(|target| target.within.as_ref())
    });
    let name = &*match target {
        Some(Some(owner)) => format!("{owner}.{}", site.name),
        Some(None) => site.name.clone(),
        None => site.within.clone().unwrap_or("(top level)".into()),
    };
    let path = site.place.relative.as_os_str().as_encoded_bytes();
    let line = format!(":{}", site.line);
    let starts = memchr::memrchr_iter(b'/', path)
        .map(|slash| slash + 1)
        .chain([0]);
    let tails: Vec<_> = starts
        .take(2)
        .map(|start| [&path[start..], line.as_bytes()].concat())
        .collect();
    let spare = usize::from(row.width).saturating_sub(2 * item.depth + width(name) + 8);
    let tail = tails
        .iter()
        .rfind(|tail| width(tail) <= spare)
        .unwrap_or(&tails[0]);
    let room = width(tail).min(usize::from(row.width) * 2 / 3);
    canvas.write_tail(&mut take_right(&mut row, room), tail, room, theme.faint);
    take_right(&mut row, 1);
    draw_branch(canvas, &mut row, item);
    if !site.is_certain {
        canvas.write(&mut row, "? ", theme.warning);
    }
    let style = if context.is_selected {
        context.name_style()
    } else {
        PLAIN
    };
    canvas.write_tail(&mut row, name.as_bytes(), usize::MAX, style);
    if let calls @ 2.. = item.uses().count() {
        canvas.write(&mut row, format!(" ×{calls}"), theme.accent);
    }
    if let Some(condition) = &found.condition {
        canvas.write(&mut row, format!("  {condition}"), theme.faint.italic());
    }
    if let Some(through) = site.through.as_ref().filter(|_| site.callee.is_none()) {
        canvas.write(&mut row, format!("  via {through}"), theme.faint.italic());
    }
}

/// The indentation, which never takes over half of the row, and the sign of what is below.
fn draw_branch(canvas: &mut Canvas, row: &mut Rect, item: &ListItem) {
    take_left(row, (2 * item.depth).min(usize::from(row.width) / 2));
    let sign = match item.fold {
        Fold::Leaf => "  ",
        Fold::Closed => "▸ ",
        Fold::Opening => "… ",
        Fold::Open => "▾ ",
        Fold::Recursive => "↻ ",
    };
    canvas.write(row, sign, canvas.theme.accent);
}
