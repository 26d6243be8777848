//! One row of the list, for each kind of item.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::canvas::{BOLD, Canvas, PLAIN, take_left, take_right};
use super::code;
use crate::engine::Place;

use crate::text::{Span, counted};
use crate::tui::cells::{glyphs, width};
use crate::tui::state::{Fold, Item, MatchCount, Row, SiteDetail, State};

/// The longest is `import`.
const ROLE_WIDTH: usize = 7;

pub struct Context<'a> {
    pub state: &'a State,
    pub is_selected: bool,
    /// The width of the line numbers.
    pub digits: usize,
    /// Where files are named in a column and not in headings: whether this row names its own.
    pub names_file: Option<bool>,
}

impl Context<'_> {
    pub fn name_style(&self) -> Style {
        let accent = self.state.preferences.theme.accent;
        if self.is_selected {
            accent.bold()
        } else {
            BOLD
        }
    }
}

pub fn draw(canvas: &mut Canvas, context: &Context, mut row: Rect, item: &Item) {
    if item.hit.is_approximate() {
        canvas.write_right(&mut row, " ≈", canvas.theme.warning);
    }
    match &item.row {
        Row::File(spans) => draw_file(canvas, context, row, item.place(), spans),
        Row::Entry { files, matching } => draw_entry(canvas, context, row, item, *files, *matching),
        Row::Site(site) if context.state.results.listing.is_tree() => {
            draw_caller(canvas, context, row, item, site);
        }
        _ => draw_line(canvas, context, row, item),
    }
}

fn draw_line(canvas: &mut Canvas, context: &Context, mut row: Rect, item: &Item) {
    let (theme, whole) = (canvas.theme, usize::from(row.width));
    if let Some(names_file) = context.names_file {
        let room = if item.site().is_some() {
            whole / 4
        } else {
            whole / 3
        };
        let mut cell = take_left(&mut row, room);
        match names_file {
            true if context.state.has_one_repo() => {
                draw_file(canvas, context, cell, item.place(), &[])
            }
            true => canvas.write_place(&mut cell, item.place(), false, room, context.name_style()),
            false => {}
        }
    }
    let number = format!(" {:>1$}", item.hit.location.line, context.digits);
    canvas.write(&mut row, number, theme.faint);
    canvas.write(
        &mut row,
        if item.is_guess() { "? " } else { "  " },
        theme.warning,
    );
    if let Some(role) = item.site().and_then(|site| site.role) {
        canvas.write(
            &mut take_left(&mut row, ROLE_WIDTH),
            role.name(),
            theme.faint,
        );
    }
    if let Some(within) = item.site().and_then(|site| site.within.as_deref()) {
        let code = item
            .hit
            .lines
            .first()
            .map_or(0, |it| width(it.text.trim_ascii()));
        let room = usize::from(row.width)
            .saturating_sub(code + 2)
            .max(whole / 4);
        let within = match within.rsplit_once('.') {
            Some((_, name)) if width(within) > room && !name.is_empty() => name,
            _ => within,
        };
        let mut cell = take_right(&mut row, width(within).min(room));
        canvas.write(&mut cell, within, theme.faint.italic());
        take_right(&mut row, 1);
    }
    if let Some(excerpt) = item.hit.lines.first() {
        let indent = code::indentation(excerpt).filter(|_| !excerpt.clipped_before);
        code::draw(
            canvas,
            row,
            excerpt,
            indent.unwrap_or(0),
            code::Anchor::FirstMatch,
        );
    }
}

/// The start of a long path gives way.
fn draw_file(canvas: &mut Canvas, context: &Context, mut row: Rect, place: &Place, spans: &[Span]) {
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
    context: &Context,
    mut row: Rect,
    item: &Item,
    files: usize,
    matching: usize,
) {
    let (theme, place) = (canvas.theme, item.place());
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

fn draw_caller(
    canvas: &mut Canvas,
    context: &Context,
    mut row: Rect,
    item: &Item,
    site: &SiteDetail,
) {
    let (theme, whole) = (canvas.theme, usize::from(row.width));
    draw_branch(canvas, &mut row, item);
    if item.is_guess() {
        canvas.write(&mut row, "? ", theme.warning);
    }
    let name = site.within.as_deref().unwrap_or("(top level)");
    let style = if context.is_selected {
        context.name_style()
    } else {
        PLAIN
    };
    canvas.write_tail(&mut row, name.as_bytes(), whole * 2 / 3, style);
    take_left(&mut row, 2);
    let path = item.place().relative.as_os_str().as_encoded_bytes();
    let slashes = memchr::memrchr_iter(b'/', path).map(|slash| slash + 1);
    let line = format!(":{}", item.hit.location.line);
    let through = site.through.as_ref().map(|it| format!("via {it}  "));
    // The file's folder tells namesakes apart, where there is room for it.
    let room = usize::from(row.width).saturating_sub(through.as_ref().map_or(0, width));
    let tails = slashes
        .chain([0])
        .take(2)
        .map(|start| [&path[start..], line.as_bytes()].concat());
    let tails = Vec::from_iter(tails);
    let tail = tails
        .iter()
        .rfind(|it| width(it) <= room)
        .unwrap_or(&tails[0]);
    canvas.write_right(&mut row, tail, theme.faint);
    canvas.write(&mut row, through.unwrap_or_default(), theme.faint.italic());
}

/// The indentation, which never takes over half of the row, and the sign of what is below.
fn draw_branch(canvas: &mut Canvas, row: &mut Rect, item: &Item) {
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
