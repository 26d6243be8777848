//! The input line: the query in colour, and beside it completions, a problem or the repositories.

use ratatui::layout::Rect;
use ratatui::style::Style;
use tui_input::Input;

use super::canvas::{BOLD, Canvas, PLAIN, take_left};
use crate::query::TokenKind;
use crate::syntax::Colour;
use crate::tui::cells::{glyphs, width};
use crate::tui::keymap::{Action, Direction};
use crate::tui::listing::Listing;
use crate::tui::modes::Field;
use crate::tui::state::{ClickTarget, PASTE_SIGN, Prompt, State, caret_offset};
use crate::tui::theme::Theme;

pub fn draw(canvas: &mut Canvas, state: &State, mut row: Rect) {
    let theme = canvas.theme;
    let prompt = &state.prompt;
    let sign_style = if state.is_typing() {
        theme.accent.bold()
    } else {
        theme.faint
    };
    if let Some(Field {
        label,
        input,
        placeholder,
    }) = other_field(state)
    {
        canvas.write(&mut row, format!(" {label} ❯ "), sign_style);
        draw_field(canvas, state, &mut row, input, |_| BOLD);
        if input.value().is_empty() {
            canvas.write(&mut row, placeholder, theme.faint);
        }
        return;
    }
    canvas.target(row, ClickTarget::Action(Action::Search));
    let (sign, placeholder) = match state.list.listing {
        Listing::Lines => (" lines ❯ ", "a name, some words or a /regex/"),
        Listing::Files => (" files ❯ ", "some letters of a name or a path"),
        Listing::Folders => (" folders ❯ ", "a query, to count its matches"),
        _ => (" ❯ ", "a name, a question or a /regex/"),
    };
    if usize::from(row.width) > 2 * width(sign) {
        canvas.write(&mut row, sign, sign_style);
    }
    draw_field(canvas, state, &mut row, &prompt.input, |at| {
        match prompt.input.value().get(at..) {
            Some(rest) if prompt.item.is_some() && rest.starts_with(PASTE_SIGN) => {
                theme.accent.reversed()
            }
            _ if state.is_pasted() => BOLD,
            _ => style_at(prompt, theme, prompt.offset_in_text(at)),
        }
    });
    if prompt.text().is_empty() {
        canvas.write(&mut row, placeholder, theme.faint);
    }
    take_left(&mut row, 3);
    if !prompt.completions.choices.is_empty() {
        draw_completions(canvas, state, row);
    } else if let Some(problem) = prompt.query.problems.first() {
        canvas.write(&mut row, format!("! {}", problem.message), theme.warning);
    } else if let Some(name) = prompt
        .near
        .as_ref()
        .filter(|_| state.list.listing == Listing::Passages)
        .and_then(|near| near.relative.file_name())
    {
        let note = [b"nearest to ", name.as_encoded_bytes(), b" first "].concat();
        canvas.write_right(&mut row, note, theme.faint);
    } else if !state.has_one_repo() {
        let repos = state.index.roots.iter().map(|root| &*root.repo);
        let servers = state.servers.names.iter().map(String::as_str);
        canvas.write_right(
            &mut row,
            repos.chain(servers).collect::<Vec<_>>().join("  ") + " ",
            theme.repository,
        );
    }
}

fn other_field(state: &State) -> Option<Field<'_>> {
    state.modes.iter().rev().find_map(|mode| mode.pane.field())
}

/// Draws the text, scrolled so that the caret is in view. Tabs and line breaks get a symbol each.
fn draw_field(
    canvas: &mut Canvas,
    state: &State,
    row: &mut Rect,
    input: &Input,
    style_at: impl Fn(usize) -> Style,
) {
    let value = input.value();
    let item = state
        .prompt
        .item
        .as_ref()
        .filter(|_| other_field(state).is_none());
    let label = item
        .zip(value.find(PASTE_SIGN))
        .map(|(item, sign_at)| (sign_at, item.label.as_str()));
    let spell = |text: &str| {
        let text = label.map_or(text.into(), |(_, label)| {
            text.replacen(PASTE_SIGN, label, 1)
        });
        // A vertical tab takes the same one byte, so offsets hold, and it has a stand-in.
        text.replace('\t', "\x0b")
    };
    let in_value = |offset: usize| match label {
        Some((sign_at, label)) if offset >= sign_at + label.len() => {
            offset + PASTE_SIGN.len_utf8() - label.len()
        }
        Some((sign_at, _)) => offset.min(sign_at),
        None => offset,
    };
    let text = spell(value);
    let caret = width(spell(&value[..caret_offset(input)]));
    let room = usize::from(row.width).saturating_sub(2);
    let mut shown = glyphs(text.as_bytes(), 0)
        .skip_while(|glyph| glyph.column + room < caret)
        .map(|mut glyph| {
            if value.as_bytes()[in_value(glyph.offset)] == b'\t' {
                glyph.symbol = "␉".into();
            }
            glyph
        })
        .peekable();
    let skipped = shown.peek().map_or(caret, |glyph| glyph.column);
    if state.is_typing() && !row.is_empty() {
        let mut after_caret = *row;
        take_left(&mut after_caret, caret.saturating_sub(skipped));
        canvas.drawn.caret = Some(after_caret.as_position());
    }
    canvas.write_glyphs(row, shown, |at| style_at(in_value(at)));
}

fn style_at(prompt: &Prompt, theme: &Theme, at: usize) -> Style {
    let query = &prompt.query;
    if query
        .problems
        .iter()
        .any(|problem| problem.span.contains(&at))
    {
        return theme.warning.underlined();
    }
    let token = query.tokens.iter().find(|token| token.span.contains(&at));
    match token.map_or(TokenKind::Text, |token| token.kind) {
        TokenKind::Text => BOLD,
        TokenKind::Phrase => theme.syntax(Colour::String),
        TokenKind::Regex => theme.syntax(Colour::Constant),
        TokenKind::Operator => theme.syntax(Colour::Keyword).bold(),
        TokenKind::FilterName => theme.syntax(Colour::Keyword),
        TokenKind::FilterValue => theme.syntax(Colour::Type),
    }
}

fn draw_completions(canvas: &mut Canvas, state: &State, mut row: Rect) {
    let theme = canvas.theme;
    let prompt = &state.prompt;
    if let Some(key) = state
        .preferences
        .keymap
        .hint(Action::Mark(Direction::Forward), true)
    {
        canvas.write(&mut row, format!("{key} "), theme.accent.bold());
    }
    let first = prompt.completed.unwrap_or(0).saturating_sub(1);
    for (index, choice) in prompt.completions.choices.iter().enumerate().skip(first) {
        let style = if prompt.completed == Some(index) {
            theme.cursor
        } else {
            theme.faint
        };
        canvas.write(&mut row, " ", PLAIN);
        canvas.write(&mut row, choice, style);
        canvas.write(&mut row, " ", PLAIN);
    }
}
