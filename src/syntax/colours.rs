//! Colours for the few lines on screen, worked out on demand.

use super::{Colour, Context, Language, Markup};
use crate::text::{Span, for_each_word};

/// The colours within `span`, in order and apart, as offsets into `text`.
pub fn colours(
    language: Language,
    text: &[u8],
    markup: &Markup,
    span: Span,
) -> Vec<(Span, Colour)> {
    let colour_code = |code: Span, found: &mut Vec<(Span, Colour)>| {
        for_each_word(&text[code.clone()], |word| {
            let word = code.start + word.start..code.start + word.end;
            let words = &markup
                .language_at(word.start)
                .unwrap_or(language)
                .table()
                .words;
            // `#if` and `.globl` are listed with their first character.
            let marked = word.start.saturating_sub(1).max(code.start)..word.end;
            if let Some(colour) = words.listed(&text[marked.clone()]) {
                found.push((marked, colour));
            } else if let Some(colour) = words.colour_of(text, markup, &word) {
                found.push((word, colour));
            }
        });
    };
    let mut found = Vec::new();
    let mut at = span.start;
    let first = markup
        .regions
        .partition_point(|region| region.span.end <= span.start);
    for region in &markup.regions[first..] {
        let shown = region.span.start.max(at)..region.span.end.min(span.end);
        if shown.is_empty() {
            break;
        }
        colour_code(at..shown.start, &mut found);
        at = shown.end;
        found.push(match region.context {
            Context::Comment => (shown, Colour::Comment),
            _ => (shown, Colour::String),
        });
    }
    colour_code(at..span.end, &mut found);
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::lex;

    fn coloured<'a>(language: &str, text: &'a str, span: Span) -> Vec<(&'a str, Colour)> {
        let language = Language::named(language).unwrap();
        let markup = lex(language, text.as_bytes());
        colours(language, text.as_bytes(), &markup, span)
            .into_iter()
            .map(|(span, colour)| (&text[span], colour))
            .collect()
    }

    #[test]
    fn each_kind_of_word_has_its_colour() {
        let text = "#if WIDE\nint f(void) { return g(0x1f, \"if\", x); } // if";
        assert_eq!(
            coloured("c", text, 0..text.len()),
            [
                ("#if", Colour::Keyword),
                ("WIDE", Colour::Constant),
                ("int", Colour::Type),
                ("f", Colour::Function),
                ("void", Colour::Type),
                ("return", Colour::Keyword),
                ("g", Colour::Function),
                ("0x1f", Colour::Number),
                ("\"if\"", Colour::String),
                ("// if", Colour::Comment),
            ]
        );
    }

    #[test]
    fn a_span_inside_a_comment_is_clipped_to_itself() {
        let text = "/* one\ntwo\nthree */";
        assert_eq!(coloured("go", text, 7..10), [("two", Colour::Comment)]);
    }

    #[test]
    fn prose_has_no_colours() {
        assert_eq!(coloured("text", "IF f(1)", 0..7), []);
    }
}
