//! The one way from bytes to screen cells. Nothing that passes through here can drive the terminal.

use std::borrow::Cow;

use bstr::ByteSlice;
use unicode_width::UnicodeWidthStr;

use crate::text::{Span, stand_in};

const TAB_STOP: usize = 4;
const SPACES: &str = "    ";
const PRINTABLE: &str = r##" !"#$%&'()*+,-./0123456789:;<=>?@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\]^_`abcdefghijklmnopqrstuvwxyz{|}~"##;

/// Asks for an emoji's wide form. Terminals disagree on whether to grant it, so it is left out.
const EMOJI_SELECTOR: char = '\u{fe0f}';

/// What one character, as a reader counts them, looks like.
#[derive(Debug)]
pub struct Glyph<'a> {
    /// Where its bytes start.
    pub offset: usize,
    /// Where its cells start.
    pub column: usize,
    pub width: usize,
    pub symbol: Cow<'a, str>,
    pub kind: GlyphKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GlyphKind {
    /// One symbol, however wide.
    Itself,
    /// Spaces up to the next stop.
    Tab,
    /// A visible substitute, one character to a cell.
    StandIn,
}

/// The glyphs of a text whose first byte stands at `column`.
pub fn glyphs(text: &[u8], mut column: usize) -> impl Iterator<Item = Glyph<'_>> {
    let mut offset = 0;
    std::iter::from_fn(move || {
        let (length, (symbol, kind)) = match text[offset..] {
            // Nearly all source text is plain ASCII, which needs no segmenting.
            [byte @ b' '..=b'~'] | [byte @ b' '..=b'~', ..0x80, ..] => {
                let at = usize::from(byte - b' ');
                (1, (PRINTABLE[at..=at].into(), GlyphKind::Itself))
            }
            _ => {
                let (length, cluster) = first_cluster(&text[offset..])?;
                (length, appearance(cluster, column))
            }
        };
        let glyph = Glyph {
            offset,
            column,
            width: if symbol.len() == 1 { 1 } else { symbol.width() },
            symbol,
            kind,
        };
        offset += length;
        column += glyph.width;
        Some(glyph)
    })
}

pub fn width(text: impl AsRef<[u8]>) -> usize {
    glyphs(text.as_ref(), 0).map(|glyph| glyph.width).sum()
}

/// The text in rows of at most `columns`, broken after a space where one is in a row's second half.
pub fn wrapped(text: &[u8], columns: usize) -> Vec<Span> {
    let mut rows = Vec::new();
    let mut start = 0;
    let length = text.trim_ascii_end().len();
    loop {
        let mut after_space = None;
        let excess = glyphs(&text[start..length], 0).find(|glyph| {
            if glyph.column > columns / 2 && text[start + glyph.offset - 1] == b' ' {
                after_space = Some(glyph.offset);
            }
            glyph.offset > 0 && glyph.column + glyph.width > columns
        });
        let Some(excess) = excess else {
            rows.push(start..text.len());
            return rows;
        };
        let end = start + after_space.unwrap_or(excess.offset);
        rows.push(start..end);
        start = end;
    }
}

fn first_cluster(text: &[u8]) -> Option<(usize, &str)> {
    // A CR and an LF are two stand-ins, and not one cluster.
    if text.first()?.is_ascii() && text.get(1).is_none_or(u8::is_ascii) {
        return Some((1, str::from_utf8(&text[..1]).ok()?));
    }
    let (_, end, cluster) = text.grapheme_indices().next()?;
    Some((end, cluster))
}

fn appearance(cluster: &str, column: usize) -> (Cow<'_, str>, GlyphKind) {
    if cluster == "\t" {
        return (SPACES[column % TAB_STOP..].into(), GlyphKind::Tab);
    }
    if let Some(stand_in) = cluster.chars().find_map(stand_in) {
        return (stand_in.into(), GlyphKind::StandIn);
    }
    if cluster.len() == 1 {
        return (cluster.into(), GlyphKind::Itself);
    }
    let symbol = cluster.replace(EMOJI_SELECTOR, "");
    match symbol.width() {
        // A mark with nothing to sit on would join the cell before it.
        0 => (format!("◌{symbol}").into(), GlyphKind::Itself),
        _ => (symbol.into(), GlyphKind::Itself),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(text: impl AsRef<[u8]>, shown: &str, columns: usize) {
        let symbols: String = glyphs(text.as_ref(), 0).map(|glyph| glyph.symbol).collect();
        assert_eq!((symbols.as_str(), width(text)), (shown, columns));
    }

    #[test]
    fn rows_break_at_spaces_and_never_inside_a_character() {
        let rows = |text: &'static str, columns| {
            wrapped(text.as_bytes(), columns)
                .into_iter()
                .map(|row| &text[row])
                .collect::<Vec<_>>()
        };
        assert_eq!(rows("one two three", 9), ["one two ", "three"]);
        assert_eq!(rows("a 設定設定", 7), ["a 設定", "設定"]);
        assert_eq!(rows("設定", 0), ["設", "定"]);
        assert_eq!(rows("", 5), [""]);
    }

    #[test]
    fn every_byte_has_a_safe_form_of_known_width() {
        check("\ta\tb", "    a   b", 9);
        check("\x1b[2J\x07\r\n", "␛[2J␇␍␊", 7);
        check("a\u{202e}\u{9b}", "a<U+202E><U+009B>", 17);
        check("設定 ⚠\u{fe0f} e\u{301}", "設定 ⚠ e\u{301}", 8);
        check("\u{301}x", "◌\u{301}x", 2);
        check(b"caf\xe9!", "caf�!", 5);
    }
}
