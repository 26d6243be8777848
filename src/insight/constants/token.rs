//! One tokenizer for Go, C and Rust. It never fails: what it does not know is a symbol.

use std::borrow::Cow;

use memchr::{memchr, memchr_iter, memchr2, memmem};

use crate::text::may_be_in_word;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Go,
    /// C++ as well.
    C,
    Rust,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name or a keyword.
    Word,
    Number,
    Char,
    String,
    Symbol,
    /// The `;` that Go puts at the end of a line.
    LineEnd,
    /// A whole line for the C preprocessor.
    Directive,
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub start: usize,
}

impl Token<'_> {
    pub fn is_word(&self) -> bool {
        self.kind == Kind::Word
    }

    pub fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// The text with a NUL for each byte that is not UTF-8, which keeps every offset.
pub fn source_text(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Cow::Borrowed(text);
    }
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(|_| '\0'));
    }
    Cow::Owned(text)
}

/// Text that gives these tokens again, without their comments and line breaks.
pub fn spaced(tokens: &[Token]) -> String {
    let texts: Vec<_> = tokens.iter().map(|token| token.text).collect();
    texts.join(" ")
}

pub fn tokenize(dialect: Dialect, source: &str) -> Tokenizer<'_> {
    Tokenizer {
        dialect,
        source,
        at: 0,
        previous: None,
    }
}

pub struct Tokenizer<'a> {
    dialect: Dialect,
    source: &'a str,
    at: usize,
    /// The token before this one on its line.
    previous: Option<Token<'a>>,
}

impl<'a> Iterator for Tokenizer<'a> {
    type Item = Token<'a>;

    fn next(&mut self) -> Option<Token<'a>> {
        while self.skip_to_token_or_line_end() {
            let start = self.at;
            self.at += 1;
            if self
                .previous
                .take()
                .is_some_and(|last| self.ends_statement(last))
            {
                return Some(Token {
                    kind: Kind::LineEnd,
                    text: ";",
                    start,
                });
            }
        }
        let start = self.at;
        let first = *self.rest().first()?;
        let kind = if first == b'#' && self.dialect == Dialect::C && self.previous.is_none() {
            self.directive()
        } else {
            self.token(first)
        };
        let text = &self.source[start..self.at];
        self.previous = Some(Token { kind, text, start });
        self.previous
    }
}

impl<'a> Tokenizer<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.source.as_bytes()[self.at..]
    }

    fn ends_statement(&self, last: Token) -> bool {
        self.dialect == Dialect::Go
            && match last.kind {
                Kind::Word => !matches!(last.text, "const" | "var" | "type" | "import" | "case"),
                Kind::Symbol => matches!(last.text, ")" | "]" | "}" | "++" | "--"),
                _ => true,
            }
    }

    /// Skips blanks and comments. True if it stopped on the last byte of a line break.
    fn skip_to_token_or_line_end(&mut self) -> bool {
        loop {
            let rest = self.rest();
            self.at += match rest {
                [b'\n', ..] => return true,
                [b' ' | b'\t' | b'\r' | b'\x0b' | b'\x0c', ..] => 1,
                [b'/', b'/', ..] => self.line_comment_length(),
                [b'/', b'*', ..] => {
                    let length = self.block_comment_length();
                    // To Go, a comment with a line break in it is a line break.
                    if self.dialect == Dialect::Go && rest[..length - 1].contains(&b'\n') {
                        self.at += length - 1;
                        return true;
                    }
                    length
                }
                [b'\\', after @ ..] => match memchr(b'\n', &after[..after.len().min(80)]) {
                    Some(end) if after[..end].trim_ascii().is_empty() => end + 2,
                    _ => return false,
                },
                _ => return false,
            };
        }
    }

    fn line_comment_length(&self) -> usize {
        let rest = self.rest();
        let continues = |end: usize| {
            self.dialect == Dialect::C && rest[..end].trim_ascii_end().ends_with(b"\\")
        };
        let mut line_start = 0;
        for end in memchr_iter(b'\n', rest) {
            if rest[line_start..end].trim_ascii().is_empty() || !continues(end) {
                return end;
            }
            line_start = end;
        }
        rest.len()
    }

    fn block_comment_length(&self) -> usize {
        let rest = self.rest();
        let mut at = 2;
        let mut depth = 1;
        while let Some(found) = memchr2(b'*', b'/', &rest[at..]) {
            at += found;
            match rest[at..] {
                [b'*', b'/', ..] if depth == 1 => return at + 2,
                [b'*', b'/', ..] => {
                    at += 2;
                    depth -= 1;
                }
                [b'/', b'*', ..] if self.dialect == Dialect::Rust => {
                    at += 2;
                    depth += 1;
                }
                _ => at += 1,
            }
        }
        rest.len()
    }

    fn directive(&mut self) -> Kind {
        while !self.skip_to_token_or_line_end()
            && let Some(&first) = self.rest().first()
        {
            self.token(first);
        }
        Kind::Directive
    }

    fn token(&mut self, first: u8) -> Kind {
        match first {
            b'0'..=b'9' => self.number(),
            b'.' if self.dialect != Dialect::Rust
                && self.rest().get(1).is_some_and(u8::is_ascii_digit) =>
            {
                self.number()
            }
            b'\'' if self.dialect == Dialect::Rust && self.is_lifetime() => {
                self.at += 1 + word_length(&self.rest()[1..]);
                Kind::Symbol
            }
            b'"' | b'\'' => self.quoted(first),
            b'`' if self.dialect == Dialect::Go => self.raw_string(1, b"`"),
            _ if may_be_in_word(first) => self.word_or_prefixed_literal(),
            _ => {
                self.at += self.symbol_length();
                Kind::Symbol
            }
        }
    }

    fn is_lifetime(&self) -> bool {
        let length = word_length(&self.rest()[1..]);
        length > 0 && self.rest().get(1 + length) != Some(&b'\'')
    }

    fn word_or_prefixed_literal(&mut self) -> Kind {
        let (word, rest) = self.rest().split_at(word_length(self.rest()));
        self.at += word.len();
        let Some(&next @ (b'"' | b'\'' | b'#')) = rest.first() else {
            return Kind::Word;
        };
        match (self.dialect, word, next) {
            (Dialect::C, b"L" | b"u" | b"U" | b"u8", b'"' | b'\'')
            | (Dialect::Rust, b"b" | b"c", b'"' | b'\'') => self.quoted(next),
            (Dialect::C, b"R" | b"LR" | b"uR" | b"UR" | b"u8R", b'"') => {
                match rest.iter().take(18).position(|&byte| byte == b'(') {
                    Some(open) => self.raw_string(open, &[b")", &rest[1..open], b"\""].concat()),
                    None => Kind::Word,
                }
            }
            (Dialect::Rust, b"r" | b"br" | b"cr", b'"' | b'#') => {
                let hashes = rest.iter().take_while(|&&byte| byte == b'#').count();
                if rest.get(hashes) == Some(&b'"') {
                    return self.raw_string(hashes + 1, &[b"\"", &rest[..hashes]].concat());
                }
                self.at += hashes + word_length(&rest[hashes..]);
                Kind::Word
            }
            _ => Kind::Word,
        }
    }

    fn number(&mut self) -> Kind {
        let rest = self.rest();
        let is_hex = matches!(rest, [b'0', b'x' | b'X', ..]);
        let exponent = if is_hex { b'p' } else { b'e' };
        let mut length = 1;
        while let Some(&byte) = rest.get(length) {
            let next = rest.get(length + 1).copied().unwrap_or(b' ');
            let belongs = match byte {
                b'.' => {
                    self.dialect != Dialect::Rust || next != b'.' && !next.is_ascii_alphabetic()
                }
                b'+' | b'-' => {
                    rest[length - 1].to_ascii_lowercase() == exponent && rest[length - 2] != b'z'
                }
                b'\'' => self.dialect == Dialect::C && next.is_ascii_hexdigit(),
                _ => may_be_in_word(byte),
            };
            if !belongs {
                break;
            }
            length += 1;
        }
        self.at += length;
        Kind::Number
    }

    /// An unclosed quote ends with its line, so that a stray one spoils little.
    fn quoted(&mut self, quote: u8) -> Kind {
        let rest = self.rest();
        let spans_lines = self.dialect == Dialect::Rust && quote == b'"';
        let mut length = 1;
        loop {
            length += match rest[length..] {
                [b'\\', b'\r', b'\n', ..] => 3,
                [b'\\', _, ..] => 2,
                [b'\n', ..] if !spans_lines => break,
                [] => break,
                [byte, ..] if byte == quote => {
                    length += 1;
                    break;
                }
                _ => 1,
            };
        }
        self.at += length;
        if quote == b'"' {
            Kind::String
        } else {
            Kind::Char
        }
    }

    fn raw_string(&mut self, opening: usize, closing: &[u8]) -> Kind {
        let body = &self.rest()[opening..];
        self.at +=
            opening + memmem::find(body, closing).map_or(body.len(), |end| end + closing.len());
        Kind::String
    }

    fn symbol_length(&self) -> usize {
        match (self.dialect, self.rest()) {
            (_, [b'.', b'.', b'.', ..]) => 3,
            (Dialect::Go, [b'&', b'^', ..] | [b':', b'=', ..])
            | (Dialect::C, [b'#', b'#', ..])
            | (Dialect::Rust, [b'=', b'>', ..] | [b'.', b'.', ..])
            | (Dialect::C | Dialect::Rust, [b':', b':', ..] | [b'-', b'>', ..])
            | (Dialect::Go | Dialect::C, [b'+', b'+', ..] | [b'-', b'-', ..])
            | (_, [b'<', b'<', ..] | [b'>', b'>', ..] | [b'&', b'&', ..] | [b'|', b'|', ..])
            | (_, [b'<' | b'>' | b'=' | b'!', b'=', ..]) => 2,
            _ => 1,
        }
    }
}

fn word_length(text: &[u8]) -> usize {
    text.iter()
        .take_while(|&&byte| may_be_in_word(byte))
        .count()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn split(dialect: Dialect, source: &str) -> String {
        let texts: Vec<_> = tokenize(dialect, source).map(|token| token.text).collect();
        texts.join("|")
    }

    #[test]
    fn go_ends_statements_at_line_breaks() {
        assert_eq!(
            split(Dialect::Go, "a +\r\n0xe+1 // c\nb /*\n*/ `\n`"),
            "a|+|0xe|+|1|;|b|;|`\n`"
        );
    }

    #[test]
    fn a_directive_is_one_token() {
        let source = "#define A \\\n 1 /*\n*/\n#error don't\nR\"x()\")x\" 1'0";
        let expected = "#define A \\\n 1 /*\n*/|#error don't|R\"x()\")x\"|1'0";
        assert_eq!(split(Dialect::C, source), expected);
    }

    #[test]
    fn rust_has_lifetimes_ranges_and_nested_comments() {
        let source = "&'a 'b' /* /* */ */ 0..1usize+2 r#\"\"\"#";
        assert_eq!(
            split(Dialect::Rust, source),
            "&|'a|'b'|0|..|1usize|+|2|r#\"\"\"#"
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..ProptestConfig::default()
        })]

        #[test]
        fn tokens_of_any_text_are_in_order(source in "[ré1eR#'\"`\\\\/*.+(\n\r ]{0,24}") {
            for dialect in [Dialect::Go, Dialect::C, Dialect::Rust] {
                let starts: Vec<_> = tokenize(dialect, &source).map(|token| token.start).collect();
                prop_assert!(starts.is_sorted_by(|a, b| a < b));
            }
        }
    }
}
