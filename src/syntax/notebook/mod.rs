//! A Jupyter notebook as the text of its cells. Each piece stays on the line that it has in the
//! file, so that a line number means the same to forage and to an editor.

mod json;

use std::io::{self, Read};
use std::path::Path;

use bstr::ByteSlice;

use super::cells::{Cell, LEXED_BREAK, SHOWN_BREAK};
use super::lexer::embed;
use super::{Context, Document, Language, Markup, Region};
use crate::text::{Span, decoded, open_regular, word_at};
use json::CellPiece;

/// A notebook is read whole, images and all. A larger one is read as JSON.
const MAX_BYTES: u64 = 64 << 20;

const OUTPUT_MARK: &str = "⇒ ";

/// `None` if the file is no notebook.
pub fn read(path: &Path) -> io::Result<Option<Document>> {
    if !path
        .extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case("ipynb"))
    {
        return Ok(None);
    }
    let (file, size) = open_regular(path)?;
    if size > MAX_BYTES {
        return Ok(None);
    }
    let mut json = Vec::new();
    decoded(file.take(MAX_BYTES)).read_to_end(&mut json)?;
    Ok(render(&json))
}

fn render(json: &[u8]) -> Option<Document> {
    let strings = Language::named("json")?.table().regions.find(json);
    let language = json::language(json, &strings)?;
    let mut text = Vec::new();
    let mut cells = Vec::<Cell>::new();
    let mut read = 0;
    for (at, piece) in json::pieces(json, &strings) {
        let line_breaks = memchr::memchr_iter(b'\n', &json[read..at]).count();
        text.extend(std::iter::repeat_n(b'\n', line_breaks));
        read = at;
        let number = cells.len() + 1;
        match (piece, cells.last_mut()) {
            (CellPiece::Start, _) => {
                let span = append(&mut text, &format!("── {number} ──"));
                cells.push(Cell {
                    number,
                    heading: span.clone(),
                    span,
                    ..Cell::default()
                });
            }
            (CellPiece::CellType(name), Some(cell)) => cell.cell_type = name,
            (CellPiece::Source(source), Some(cell)) => {
                let span = append(&mut text, &source);
                cell.span.end = span.end;
                widen(&mut cell.source, span);
            }
            (CellPiece::Output(output), Some(cell)) => {
                let output = anstream::adapter::strip_str(&output);
                let span = append(&mut text, &format!("{OUTPUT_MARK}{output}"));
                cell.span.end = span.end;
                widen(&mut cell.output, span);
            }
            (_, None) => {}
        }
    }
    text.push(b'\n');
    let markup = markup(language, &text, &cells);
    Some(Document::of_cells(language, text, markup, cells))
}

/// Adds a piece to the last line, without the data of any image in it.
fn append(text: &mut Vec<u8>, piece: &str) -> Span {
    const IMAGE_DATA: &str = ";base64,";
    if text.last().is_some_and(|&last| last != b'\n') {
        text.extend(SHOWN_BREAK.as_bytes());
    }
    let start = text.len();
    let piece = piece.lines().collect::<Vec<_>>().join(SHOWN_BREAK);
    let mut parts = piece.split(IMAGE_DATA);
    text.extend(parts.next().unwrap_or_default().as_bytes());
    for part in parts {
        let rest =
            part.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "+/=".contains(c));
        text.extend([IMAGE_DATA, "…", rest].concat().as_bytes());
    }
    start..text.len()
}

fn widen(span: &mut Span, later: Span) {
    *span = if span.end == 0 {
        later
    } else {
        span.start..later.end
    };
}

/// Headings and outputs count as comments.
fn markup(kernel: Language, text: &[u8], cells: &[Cell]) -> Markup {
    let text = text.replace(SHOWN_BREAK, LEXED_BREAK);
    let mut markup = Markup::default();
    for cell in cells {
        let source = &cell.source;
        let comment = |span: &Span| Region {
            span: span.clone(),
            context: Context::Comment,
        };
        // Jupyter writes the output first, but other programs may not.
        let output = Some(&cell.output)
            .filter(|output| output.end <= source.start || source.end <= output.start);
        let output = output.filter(|output| !output.is_empty());
        markup.regions.push(comment(&cell.heading));
        markup.regions.extend(
            output
                .filter(|output| output.start < source.start)
                .map(comment),
        );
        let language = match cell.cell_type.as_str() {
            "code" => magic(&text[source.clone()]).or(Some(kernel)),
            other => Language::named(other),
        };
        if !source.is_empty() {
            embed(
                &mut markup,
                language.unwrap_or(Language::PLAIN),
                &text,
                source.clone(),
            );
        }
        markup.regions.extend(
            output
                .filter(|output| output.start >= source.start)
                .map(comment),
        );
    }
    markup
}

/// The language that a first line such as `%%bash` names.
fn magic(source: &[u8]) -> Option<Language> {
    let name = source.strip_prefix(b"%%")?.fields().next()?;
    Language::named(name.to_str().ok()?)
}

/// The rendered column of the word that starts at a column of the file's own line, as grep counts.
pub fn rendered_column(
    path: &Path,
    document: &Document,
    line: usize,
    column: usize,
) -> Option<usize> {
    let mut json = Vec::new();
    decoded(open_regular(path).ok()?.0.take(MAX_BYTES))
        .read_to_end(&mut json)
        .ok()?;
    // An escape's letter is no part of the word that follows it.
    let raw = json
        .lines()
        .nth(line - 1)?
        .replace("\\n", "  ")
        .replace("\\t", "  ");
    let word = word_at(&raw, column - 1).filter(|word| word.start == column - 1)?;
    let starts = |text: &[u8]| {
        let all = text.find_iter(&raw[word.clone()]);
        let whole = all.filter(|&at| word_at(text, at) == Some(at..at + word.len()));
        whole.collect::<Vec<_>>()
    };
    // From the end, since a key such as `source` may stand before it.
    let later = starts(&raw).iter().filter(|&&at| at > word.start).count();
    let rendered = document.line(line);
    let start = starts(rendered).into_iter().nth_back(later)?;
    Some(rendered[..start].chars().count() + 1)
}
