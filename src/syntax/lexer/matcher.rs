//! Matches patterns against code.

use super::code::Code;
use super::names::Spelling;
use super::pattern::{Atom, Pattern, PatternStep};
use super::scan::starts_with;
use crate::text::{Span, is_ascii_word};

/// How far a pattern looks: past any real signature, and short enough to keep the lexer linear.
pub const REACH: usize = 4096;

const OPERATOR_MARKS: &[u8] = b"!#$%&*+-./:<=>?@\\^|~";

/// Tries patterns on one line after another.
pub struct Matcher<'a> {
    /// What the last match captured.
    pub names: Vec<Span>,
    /// The indentation of the line.
    pub indent: usize,
    /// Whether a modifier has been passed.
    pub is_modified: bool,
    pub spelling: &'a Spelling,
    pub ignore_case: bool,
}

impl Matcher<'_> {
    /// Where the match ends, if the pattern matches at `code`.
    pub fn find(&mut self, pattern: &Pattern, code: Code) -> Option<usize> {
        self.names.clear();
        self.steps(&pattern.0, code.until(code.at() + REACH))
    }

    fn steps(&mut self, mut steps: &[PatternStep], mut code: Code) -> Option<usize> {
        while let [step, later @ ..] = steps {
            code.skip_blanks();
            let captured = self.names.len();
            match step {
                PatternStep::OneOf(atoms) => code = self.one_of(atoms, code)?,
                PatternStep::NoneOf(atoms) if self.one_of(atoms, code).is_some() => return None,
                PatternStep::Ahead(atoms) if self.one_of(atoms, code).is_none() => return None,
                PatternStep::NoneOf(_) | PatternStep::Ahead(_) => {}
                PatternStep::Optional(atoms) => {
                    let after = self.one_of(atoms, code);
                    if let Some(end) = after.and_then(|after| self.steps(later, after)) {
                        return Some(end);
                    }
                    self.names.truncate(captured);
                }
                PatternStep::Skip {
                    enters_brackets,
                    stops,
                } => loop {
                    if code.peek().is_none_or(|byte| stops[usize::from(byte)])
                        && let Some(end) = self.steps(later, code)
                    {
                        return Some(end);
                    }
                    self.names.truncate(captured);
                    self.pass_token(&mut code, *enters_brackets)?;
                },
            }
            steps = later;
        }
        Some(code.at())
    }

    #[inline(always)]
    fn one_of<'a>(&mut self, atoms: &[Atom], code: Code<'a>) -> Option<Code<'a>> {
        let captured = self.names.len();
        atoms.iter().find_map(|atom| {
            let mut after = code;
            self.names.truncate(captured);
            self.pass(atom, &mut after).map(|()| after)
        })
    }

    fn pass(&mut self, atom: &Atom, code: &mut Code) -> Option<()> {
        match (atom, code.region()) {
            (Atom::Margin, _) => (self.indent == 0).then_some(()),
            (Atom::Modified, _) => self.is_modified.then_some(()),
            (Atom::Gap, _) => {
                let follows_blank = matches!(code.text[..code.at()], [.., b' ' | b'\t']);
                (follows_blank || is_at_end(code)).then_some(())
            }
            (Atom::Path, _) => {
                while let Some(after) = self.after_qualifier(*code) {
                    *code = after;
                }
                Some(())
            }
            (Atom::Part(choices), _) => {
                let captured = self.names.len();
                let end = choices.iter().find_map(|choice| {
                    self.names.truncate(captured);
                    self.steps(&choice.0, *code)
                });
                end.map(|end| code.seek(end))
            }
            (Atom::String, string) => string.map(|string| code.seek(string.span.end)),
            (Atom::Quoted, string) => {
                let span = &string?.span;
                code.seek(span.end);
                self.capture(code, span.start + 1..span.end - 1)
            }
            (_, Some(_)) => None,
            (Atom::Literal(literal), _) => self.pass_literal(literal, code),
            (Atom::Group(open, close), _) => self.pass_group(*open, *close, code),
            (Atom::Name, _) => self.pass_name(code),
            (Atom::Names, _) => loop {
                self.pass_name(code)?;
                code.skip_blanks();
                if self.pass_literal(b",", code).is_none() {
                    return Some(());
                }
                code.skip_blanks();
                if is_at_end(code) {
                    return Some(());
                }
            },
            (Atom::Dotted, _) => {
                let start = code.at();
                self.pass(&Atom::Path, code)?;
                let last = self.spelling.pass(code)?;
                self.capture(code, start..last.end)
            }
            (Atom::Operator, _) => {
                let rest = code.rest();
                let index = if rest.starts_with(b"[]") { 2 } else { 0 };
                let marks = rest[index..].iter();
                let length = index
                    + marks
                        .take_while(|byte| OPERATOR_MARKS.contains(byte))
                        .count();
                code.advance(length);
                self.capture(code, code.at() - length..code.at())
            }
            (Atom::Title, _) => {
                let title = code.rest().split(|&byte| byte == b'\n').next()?;
                self.capture(code, code.at()..code.at() + title.trim_ascii_end().len())
            }
            (Atom::Word, _) => self.spelling.pass(code).map(drop),
            (Atom::Type, _) => self.pass_type(code),
            (Atom::Break, _) => self.pass_literal(b"\n", code),
            (Atom::End, _) => is_at_end(code).then_some(()),
        }
    }

    fn pass_literal(&self, literal: &[u8], code: &mut Code) -> Option<()> {
        let (here, after) = code.rest().split_at_checked(literal.len())?;
        let is_same =
            starts_with(here, literal) || self.ignore_case && here.eq_ignore_ascii_case(literal);
        let splits_word =
            || is_ascii_word(literal[literal.len() - 1]) && self.spelling.word_length(after) > 0;
        (is_same && !splits_word()).then(|| code.advance(literal.len()))
    }

    fn pass_name(&mut self, code: &mut Code) -> Option<()> {
        let name = self.spelling.pass(code)?;
        match &code.text[name.clone()] {
            [b'0'..=b'9', ..] => None,
            b"_" => Some(()),
            _ => self.capture(code, name),
        }
    }

    fn capture(&mut self, code: &Code, name: Span) -> Option<()> {
        let text = code.text.get(name.clone())?;
        let is_name =
            !text.is_empty() && !text.contains(&b'\n') && !self.spelling.is_reserved(text);
        is_name.then(|| self.names.push(name))
    }

    /// After one name, its arguments, and the `.`, `:` or `::` that joins it to the next.
    fn after_qualifier<'a>(&self, mut code: Code<'a>) -> Option<Code<'a>> {
        match code.region() {
            Some(string) => code.seek(string.span.end),
            None => self.spelling.pass(&mut code).map(drop)?,
        }
        if code.peek() == Some(b'<') {
            self.pass_group(b'<', b'>', &mut code)?;
        }
        let length = match code.rest() {
            [b':', b':', ..] | [b'?', b'.', ..] => 2,
            [b'.', ..] => 1,
            _ => return None,
        };
        code.advance(length);
        Some(code)
    }

    fn pass_type(&mut self, code: &mut Code) -> Option<()> {
        self.pass(&Atom::Path, code)?;
        if code.peek() == Some(b'(') {
            self.pass_group(b'(', b')', code)?;
        } else {
            let word = self.spelling.pass(code)?;
            (!self.spelling.is_reserved(&code.text[word])).then_some(())?;
        }
        loop {
            code.skip_blanks();
            match code.peek() {
                Some(b'<') => self.pass_group(b'<', b'>', code)?,
                Some(b'[') => self.pass_group(b'[', b']', code)?,
                Some(b'?' | b'*') => code.advance(1),
                _ => return Some(()),
            }
        }
    }

    fn pass_token(&self, code: &mut Code, enters_brackets: bool) -> Option<()> {
        match (code.peek()?, code.region()) {
            (_, Some(region)) => code.seek(region.span.end),
            (b'\n', _) => return None,
            _ if self.spelling.pass(code).is_some() => {}
            (b'(', _) if !enters_brackets => self.pass_group(b'(', b')', code)?,
            (b'[', _) if !enters_brackets => self.pass_group(b'[', b']', code)?,
            _ => code.advance(1),
        }
        code.skip_blanks();
        Some(())
    }

    /// A group goes on over the lines that are indented further, start by closing it, or are
    /// directives.
    fn pass_group(&self, open: u8, close: u8, code: &mut Code) -> Option<()> {
        self.pass_literal(&[open], code)?;
        let mut depth = 1;
        while depth > 0 {
            match code.pass_next([open, close, b'\n'])? {
                b'\n' => {
                    let indent = code.indent();
                    let first = *code.rest().get(indent)?;
                    if indent <= self.indent && !b")]}>#\r\n".contains(&first) {
                        return None;
                    }
                }
                byte if byte == open => depth += 1,
                // The head of an arrow closes nothing.
                _ if matches!(code.text[..code.at()], [.., b'-' | b'=', b'>']) => {}
                _ => depth -= 1,
            }
        }
        Some(())
    }
}

fn is_at_end(code: &Code) -> bool {
    matches!(code.peek(), None | Some(b'\n'))
}
