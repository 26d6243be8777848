//! The lines of C's preprocessor.

use bstr::ByteSlice;

use super::{Context, Document};
use crate::text::Span;

pub struct Directive {
    /// With its continuation lines.
    pub span: Span,
    pub keyword: Keyword,
    /// What follows the keyword and its spaces.
    pub rest: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keyword {
    If(Test),
    ElseIf(Test),
    Else,
    EndIf,
    Define,
    Undefine,
    Include,
    Pragma,
    Other,
}

/// What follows the keyword of a conditional.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Test {
    Expression,
    Defined,
    Undefined,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Include {
    pub path: String,
    pub is_quoted: bool,
}

/// Those that stand in code.
pub fn directives(document: &Document) -> Vec<Directive> {
    let is_code =
        |directive: &Directive| document.markup().context_at(directive.span.start) == Context::Code;
    scan(&document.text).filter(is_code).collect()
}

/// Every `#include`, whatever conditions or comments it stands in. It needs no lexer.
pub fn includes(text: &[u8]) -> Vec<Include> {
    scan(text)
        .filter_map(|directive| directive.include(text))
        .collect()
}

/// The position of a file's first `#if`, if it tests a name that is defined straight away, has no
/// `#else`, and ends with the last directive. Only a name that is defined as nothing may end earlier.
pub fn include_guard(text: &[u8], all: &[Directive]) -> Option<usize> {
    let first = all
        .iter()
        .position(|directive| matches!(directive.keyword, Keyword::If(_)))?;
    let (name, false) = all[first].defined_test(text)? else {
        return None;
    };
    let define = all
        .get(first + 1)
        .filter(|next| next.keyword == Keyword::Define)?;
    let mut defined = define.pieces(text);
    let has_body = defined
        .next()
        .filter(|own| *own == name)
        .map(|_| defined.next().is_some())?;
    let mut depth = 0;
    for (index, directive) in all.iter().enumerate().skip(first + 1) {
        match directive.keyword {
            Keyword::If(_) => depth += 1,
            Keyword::EndIf if depth == 0 => {
                return (!has_body || index + 1 == all.len()).then_some(first);
            }
            Keyword::EndIf => depth -= 1,
            Keyword::Else | Keyword::ElseIf(_) if depth == 0 => break,
            _ => {}
        }
    }
    None
}

fn scan(text: &[u8]) -> impl Iterator<Item = Directive> {
    let mut done = 0;
    memchr::memchr_iter(b'#', text).filter_map(move |start| {
        let before = text[..start].iter().rfind(|byte| !b" \t".contains(byte));
        if start < done || before.is_some_and(|&byte| byte != b'\n') {
            return None;
        }
        done = end_of_lines(text, start);
        Some(Directive::at(text, start..done))
    })
}

/// Where the `#define` ends whose name starts at this offset, if one does.
pub fn end_of_define(text: &[u8], name: usize) -> Option<usize> {
    let before = text[..name].trim_ascii_end().strip_suffix(b"define")?;
    (before.trim_ascii_end().ends_with(b"#")).then(|| end_of_lines(text, name))
}

/// Of the line at this offset, and its continuations.
fn end_of_lines(text: &[u8], from: usize) -> usize {
    let mut ends = memchr::memchr_iter(b'\n', &text[from..]).map(|at| from + at);
    let is_continued = |end: usize| text[..end].ends_with(b"\\") || text[..end].ends_with(b"\\\r");
    ends.find(|&end| !is_continued(end)).unwrap_or(text.len())
}

impl Keyword {
    #[inline]
    pub fn of(word: &[u8]) -> Keyword {
        match word {
            b"if" => Keyword::If(Test::Expression),
            b"ifdef" => Keyword::If(Test::Defined),
            b"ifndef" => Keyword::If(Test::Undefined),
            // The second is Swift's.
            b"elif" | b"elseif" => Keyword::ElseIf(Test::Expression),
            b"elifdef" => Keyword::ElseIf(Test::Defined),
            b"elifndef" => Keyword::ElseIf(Test::Undefined),
            b"else" => Keyword::Else,
            b"endif" => Keyword::EndIf,
            b"define" => Keyword::Define,
            b"undef" => Keyword::Undefine,
            b"include" => Keyword::Include,
            b"pragma" => Keyword::Pragma,
            _ => Keyword::Other,
        }
    }

    /// Whether it ends a branch of a conditional.
    pub fn ends_branch(self) -> bool {
        matches!(self, Keyword::ElseIf(_) | Keyword::Else | Keyword::EndIf)
    }
}

impl Directive {
    /// The span starts with its `#`.
    pub fn at(text: &[u8], span: Span) -> Directive {
        let line = without_blanks(&text[span.start + 1..span.end]);
        let (keyword, rest) = line.split_at(word_length(line));
        Directive {
            keyword: Keyword::of(keyword),
            rest: span.end - without_blanks(rest).len()..span.end,
            span,
        }
    }

    pub fn include(&self, text: &[u8]) -> Option<Include> {
        let (&open, rest) = text[self.rest.clone()].split_first()?;
        let is_literal = self.keyword == Keyword::Include && b"\"<".contains(&open);
        let path = &rest[..is_literal.then(|| rest.find_byteset(b"\">"))??];
        Some(Include {
            path: path.to_str_lossy().into(),
            is_quoted: open == b'"',
        })
    }

    /// The name in `#ifdef NAME` or `#if !defined(NAME)`, and whether it is to be defined.
    pub fn defined_test<'a>(&self, text: &'a [u8]) -> Option<(&'a [u8], bool)> {
        let pieces = self
            .pieces(text)
            .filter(|piece| !matches!(*piece, b"(" | b")"));
        match (self.keyword, &pieces.take(4).collect::<Vec<_>>()[..]) {
            (Keyword::If(Test::Defined), [name])
            | (Keyword::If(Test::Expression), [b"defined", name]) => Some((name, true)),
            (Keyword::If(Test::Undefined), [name])
            | (Keyword::If(Test::Expression), [b"!", b"defined", name]) => Some((name, false)),
            _ => None,
        }
    }

    /// The words and single signs after the keyword.
    fn pieces<'a>(&self, text: &'a [u8]) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let mut rest = &text[self.rest.clone()];
        std::iter::from_fn(move || {
            rest = without_blanks(rest);
            rest.split_off(..word_length(rest).max(1))
        })
    }
}

fn word_length(text: &[u8]) -> usize {
    let is_in_word =
        |byte: &&u8| byte.is_ascii_alphanumeric() || b"_$".contains(byte) || !byte.is_ascii();
    text.iter().take_while(is_in_word).count()
}

/// Without the spaces, continuations and comments at its start.
fn without_blanks(mut text: &[u8]) -> &[u8] {
    loop {
        text = match text.trim_ascii_start() {
            [b'\\', rest @ ..] if rest.first().is_some_and(u8::is_ascii_whitespace) => rest,
            [b'/', b'*', rest @ ..] => rest.split_once_str("*/").unwrap_or_default().1,
            [b'/', b'/', ..] => return &[],
            rest => return rest,
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_guard_covers_its_whole_file_however_it_is_spelt() {
        for (text, guard) in [
            (
                "#ifndef A\n#define A\n#if B\n#else\n#endif\n#endif\n",
                Some(0),
            ),
            (
                "#pragma x\n# /* a */ if !defined \\\n(A) // b\n#define A 1\n#endif\n",
                Some(1),
            ),
            ("#ifndef A\n#define A 1\n#endif\n#define B\n", None),
            ("#ifndef A\n#define A\n#else\n#endif\n", None),
            ("#ifndef A\n#define AB\n#endif\n", None),
            ("#if !defined(A) && B\n#define A\n#endif\n", None),
        ] {
            let all: Vec<_> = scan(text.as_bytes()).collect();
            assert_eq!(include_guard(text.as_bytes(), &all), guard, "{text}");
        }
    }
}
