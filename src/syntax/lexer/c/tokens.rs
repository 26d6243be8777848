//! C and C++ as the tokens that matter to a declaration, with the preprocessor dealt with.

use bstr::ByteSlice;

use crate::syntax::directives::Keyword;
use crate::syntax::lexer::Code;
use crate::syntax::{Definition, DefinitionKind};
use crate::text::Span;

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A word that is not reserved.
    Name,
    /// `int`, `unsigned`, and the body of a `struct`.
    Type,
    /// `static`, `const`: says nothing of which type.
    Specifier,
    /// `__attribute__`, `if`: followed by parentheses, but no function.
    Reserved,
    /// `struct`, `class`, `union`
    Record,
    Enum,
    Namespace,
    Typedef,
    Using,
    Friend,
    Access,
    Operator,
    Literal,
    /// `(…)` with all that is inside.
    Parentheses,
    /// `[…]` likewise.
    Brackets,
    /// `::`
    Scope,
    Arrow,
    /// `#if` and its kin.
    If,
    /// `#else` or `#elif`
    Else,
    Endif,
    Mark(u8),
}

pub struct Tokens<'a> {
    pub code: Code<'a>,
    /// Starts out with the macros, which are met here wherever they stand.
    pub found: Vec<Definition>,
    /// Set once a group has run off the end of the text: how far groups may go from then on.
    fence: Option<usize>,
    /// The depth of the current group at each `#if` that is open within it.
    depths: Vec<usize>,
}

impl<'a> Tokens<'a> {
    pub fn new(code: Code<'a>) -> Tokens<'a> {
        Tokens {
            code,
            found: Vec::new(),
            fence: None,
            depths: Vec::new(),
        }
    }

    #[inline]
    pub fn next(&mut self) -> Option<Token> {
        loop {
            self.code
                .skip_comments_and(|byte| byte <= b' ' || byte == b'\\');
            let start = self.code.at();
            let first = self.code.peek()?;
            let kind = if let Some(string) = self.code.region() {
                self.code.seek(string.span.end);
                Kind::Literal
            } else if let Some(word) = self.code.word() {
                kind_of(&self.code.text[word])
            } else {
                self.code.advance(1);
                match (first, self.code.peek()) {
                    (b'#', _) => match self.directive() {
                        Some(conditional) => conditional,
                        None => continue,
                    },
                    (b'(', _) => self.skip_group(b'(', b')', Kind::Parentheses),
                    (b'[', _) => self.skip_group(b'[', b']', Kind::Brackets),
                    (b':', Some(b':')) => self.pair(Kind::Scope),
                    (b'-', Some(b'>')) => self.pair(Kind::Arrow),
                    (b'<', Some(b'<' | b'=')) | (b'=' | b'!', Some(b'=')) => {
                        self.pair(Kind::Literal)
                    }
                    _ => Kind::Mark(first),
                }
            };
            let span = start..self.code.at();
            return Some(Token { kind, span });
        }
    }

    pub fn define(&mut self, name: Span, kind: DefinitionKind) {
        self.found.push(Definition { name, kind });
    }

    /// Passes the rest of a block whose `{` has been read.
    pub fn skip_block(&mut self) {
        self.skip_group(b'{', b'}', Kind::Type);
    }

    fn pair(&mut self, kind: Kind) -> Kind {
        self.code.advance(1);
        kind
    }

    /// Brackets are trusted until they fail to balance. From then on, a `}` at the margin ends
    /// any group, so that the mistake costs one function and the text is read at most twice.
    fn skip_group(&mut self, open: u8, close: u8, kind: Kind) -> Kind {
        let start = self.code;
        if self.fence.is_none() {
            let macros = self.found.len();
            if self.pass_closer(open, close) {
                return kind;
            }
            self.found.truncate(macros);
        }
        let fence = self
            .fence
            .filter(|&fence| fence >= start.at())
            .unwrap_or_else(|| {
                let distance = start.rest().find("\n}");
                distance.map_or(start.text.len(), |distance| start.at() + distance + 2)
            });
        self.fence = Some(fence);
        self.code = start.until(fence);
        self.pass_closer(open, close);
        self.code.text = start.text;
        kind
    }

    /// Each branch of an `#if` starts at the same depth, so that brackets opened in both count once.
    fn pass_closer(&mut self, open: u8, close: u8) -> bool {
        self.depths.clear();
        let mut depth = 1;
        while let Some(byte) = self.code.pass_next([open, close, b'#']) {
            if byte == open {
                depth += 1;
            } else if byte == close {
                depth -= 1;
            } else {
                match self.directive() {
                    Some(Kind::If) => self.depths.push(depth),
                    Some(Kind::Else) => depth = self.depths.last().copied().unwrap_or(0),
                    Some(_) => drop(self.depths.pop()),
                    None => {}
                }
            }
            if depth == 0 {
                return true;
            }
        }
        false
    }

    /// Passes the directive whose `#` has been read, and returns its kind if it is a conditional.
    fn directive(&mut self) -> Option<Kind> {
        self.code.skip_blanks();
        let word = self.code.word()?;
        let conditional = match Keyword::of(&self.code.text[word]) {
            Keyword::If(_) => Some(Kind::If),
            Keyword::Else | Keyword::ElseIf(_) => Some(Kind::Else),
            Keyword::EndIf => Some(Kind::Endif),
            Keyword::Define => {
                self.code.skip_blanks();
                let name = self.code.word()?;
                self.define(name, DefinitionKind::Macro);
                None
            }
            _ => None,
        };
        while self.code.pass_next([b'\n']).is_some() {
            let line = &self.code.text[..self.code.at() - 1];
            let last = line
                .iter()
                .rfind(|byte| !matches!(byte, b' ' | b'\t' | b'\r'));
            if last != Some(&b'\\') {
                break;
            }
        }
        conditional
    }
}

#[inline]
fn kind_of(word: &[u8]) -> Kind {
    match word {
        [b'0'..=b'9', ..] => Kind::Literal,
        b"void" | b"char" | b"short" | b"int" | b"long" | b"float" | b"double" | b"signed"
        | b"unsigned" | b"auto" => Kind::Type,
        b"static" | b"extern" | b"inline" | b"const" | b"volatile" | b"constexpr" | b"virtual"
        | b"explicit" | b"mutable" | b"typename" | b"template" | b"override" | b"final" => {
            Kind::Specifier
        }
        b"__attribute__" | b"__attribute" | b"__declspec" | b"alignas" | b"_Alignas"
        | b"decltype" | b"typeof" | b"__typeof__" | b"noexcept" | b"throw" | b"requires"
        | b"asm" | b"__asm" | b"__asm__" | b"static_assert" | b"_Static_assert" | b"_Pragma"
        | b"sizeof" | b"if" | b"else" | b"for" | b"while" | b"switch" | b"catch" | b"return"
        | b"goto" | b"case" => Kind::Reserved,
        b"struct" | b"class" | b"union" => Kind::Record,
        b"enum" => Kind::Enum,
        b"namespace" => Kind::Namespace,
        b"typedef" => Kind::Typedef,
        b"using" | b"concept" => Kind::Using,
        b"friend" => Kind::Friend,
        b"public" | b"protected" | b"private" => Kind::Access,
        b"operator" => Kind::Operator,
        _ => Kind::Name,
    }
}
