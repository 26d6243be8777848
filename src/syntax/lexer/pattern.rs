//! The patterns of a table's rules, such as `func (..)? $name .. {`.

use serde::Deserialize;

use super::code::Code;
use super::scan::{is_ascii_word, starts_with, word_length};
use crate::text::Span;

/// How far a pattern looks: past any real signature, and short enough to keep the lexer linear.
const REACH: usize = 4096;

#[derive(Deserialize)]
#[serde(try_from = "String")]
pub struct Pattern(Vec<Step>);

enum Step {
    /// `a|b`
    OneOf(Vec<Atom>),
    /// `a|b?`
    Optional(Vec<Atom>),
    /// `!a|b`
    NoneOf(Vec<Atom>),
    /// `..`: as little of the line as it takes, with brackets passed whole.
    Skip,
}

enum Atom {
    Literal(Box<[u8]>),
    /// `(..)`, `[..]`, `<..>`
    Group(u8, u8),
    /// The name being defined.
    Name,
    /// One or more of them, with commas between.
    Names,
    /// A string that holds the name.
    Quoted,
    /// The rest of the line as the name.
    Title,
    Word,
    String,
    /// The start of a line that is not indented.
    Margin,
    End,
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(source: String) -> Result<Pattern, String> {
        let atoms = |choices: &str| {
            choices
                .split('|')
                .map(Atom::parse)
                .collect::<Result<_, _>>()
        };
        let step = |step: &str| match (step.strip_prefix('!'), step.strip_suffix('?')) {
            _ if step == ".." => Ok(Step::Skip),
            (Some(choices), _) if !choices.is_empty() => atoms(choices).map(Step::NoneOf),
            (_, Some(choices)) if !choices.is_empty() => atoms(choices).map(Step::Optional),
            _ => atoms(step).map(Step::OneOf),
        };
        let steps = source.split_whitespace().map(step);
        steps.collect::<Result<_, _>>().map(Pattern)
    }
}

impl Atom {
    fn parse(source: &str) -> Result<Atom, String> {
        Ok(match source.as_bytes() {
            b"$name" => Atom::Name,
            b"$names" => Atom::Names,
            b"$quoted" => Atom::Quoted,
            b"$title" => Atom::Title,
            b"$word" => Atom::Word,
            b"$string" => Atom::String,
            b"$margin" => Atom::Margin,
            b"$end" => Atom::End,
            [] | [b'$', _, ..] => return Err(format!("`{source}` is no part of a pattern")),
            &[open, b'.', b'.', close] => Atom::Group(open, close),
            literal => Atom::Literal(literal.into()),
        })
    }
}

impl Pattern {
    /// For each byte, false only where no match can start with it.
    pub fn first_bytes(&self) -> [bool; 256] {
        let mut possible = [false; 256];
        for step in &self.0 {
            let (Step::OneOf(atoms) | Step::Optional(atoms)) = step else {
                break;
            };
            for atom in atoms {
                let Atom::Literal(literal) = atom else {
                    return [true; 256];
                };
                possible[usize::from(literal[0].to_ascii_lowercase())] = true;
                possible[usize::from(literal[0].to_ascii_uppercase())] = true;
            }
            if matches!(step, Step::OneOf(_)) {
                return possible;
            }
        }
        [true; 256]
    }
}

/// Tries patterns on one line after another.
pub struct Matcher<'a> {
    /// What the last match captured.
    pub names: Vec<Span>,
    /// The indentation of the line.
    pub indent: usize,
    /// Punctuation that may stand inside a name.
    pub joiners: &'a [u8],
    pub ignore_case: bool,
}

impl Matcher<'_> {
    /// Where the match ends, if the pattern matches at `code`.
    pub fn find(&mut self, pattern: &Pattern, code: Code) -> Option<usize> {
        self.names.clear();
        self.steps(&pattern.0, code.until(code.at() + REACH))
    }

    fn steps(&mut self, mut steps: &[Step], mut code: Code) -> Option<usize> {
        while let [step, later @ ..] = steps {
            code.skip_blanks();
            let captured = self.names.len();
            match step {
                Step::OneOf(atoms) => code = self.one_of(atoms, code)?,
                Step::NoneOf(atoms) if self.one_of(atoms, code).is_some() => return None,
                Step::NoneOf(_) => {}
                Step::Optional(atoms) => {
                    let after = self.one_of(atoms, code);
                    if let Some(end) = after.and_then(|after| self.steps(later, after)) {
                        return Some(end);
                    }
                    self.names.truncate(captured);
                }
                Step::Skip => loop {
                    if let Some(end) = self.steps(later, code) {
                        return Some(end);
                    }
                    self.names.truncate(captured);
                    self.pass_token(&mut code)?;
                },
            }
            steps = later;
        }
        Some(code.at())
    }

    #[inline(always)]
    fn one_of<'a>(&mut self, atoms: &[Atom], code: Code<'a>) -> Option<Code<'a>> {
        atoms.iter().find_map(|atom| {
            let mut after = code;
            self.pass(atom, &mut after).map(|()| after)
        })
    }

    fn pass(&mut self, atom: &Atom, code: &mut Code) -> Option<()> {
        if let Some(string) = code.region() {
            match atom {
                Atom::String => {}
                Atom::Margin => return (self.indent == 0).then_some(()),
                Atom::Quoted => self.capture(code, string.span.start + 1..string.span.end - 1)?,
                _ => return None,
            }
            code.seek(string.span.end);
            return Some(());
        }
        match atom {
            Atom::Literal(literal) => self.pass_literal(literal, code),
            Atom::Group(open, close) => self.pass_group(*open, *close, code),
            Atom::Name => self.pass_name(code),
            Atom::Names => loop {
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
            Atom::Title => {
                let title = code.rest().split(|&byte| byte == b'\n').next()?;
                self.capture(code, code.at()..code.at() + title.trim_ascii_end().len())
            }
            Atom::Word => self.joined_word(code).map(drop),
            Atom::Margin => (self.indent == 0).then_some(()),
            Atom::End => is_at_end(code).then_some(()),
            Atom::String | Atom::Quoted => None,
        }
    }

    fn pass_literal(&self, literal: &[u8], code: &mut Code) -> Option<()> {
        let (here, after) = code.rest().split_at_checked(literal.len())?;
        let is_same =
            starts_with(here, literal) || self.ignore_case && here.eq_ignore_ascii_case(literal);
        let splits_word = || is_ascii_word(literal[literal.len() - 1]) && word_length(after) > 0;
        (is_same && !splits_word()).then(|| code.advance(literal.len()))
    }

    fn pass_name(&mut self, code: &mut Code) -> Option<()> {
        let name = self.joined_word(code)?;
        match &code.text[name.clone()] {
            [b'0'..=b'9', ..] => None,
            b"_" => Some(()),
            _ => self.capture(code, name),
        }
    }

    fn capture(&mut self, code: &Code, name: Span) -> Option<()> {
        let text = code.text.get(name.clone())?;
        (!text.is_empty() && !text.contains(&b'\n')).then(|| self.names.push(name))
    }

    fn joined_word(&self, code: &mut Code) -> Option<Span> {
        let mut word = code.word()?;
        if self.joiners.is_empty() {
            return Some(word);
        }
        loop {
            let joiners = code
                .rest()
                .iter()
                .take_while(|byte| self.joiners.contains(byte));
            let mut after = *code;
            after.advance(joiners.count());
            match after.word() {
                Some(more) => (word.end, *code) = (more.end, after),
                None => return Some(word),
            }
        }
    }

    fn pass_token(&self, code: &mut Code) -> Option<()> {
        match (code.peek()?, code.region()) {
            (_, Some(region)) => code.seek(region.span.end),
            (b'\n', _) => return None,
            (b'(', _) => self.pass_group(b'(', b')', code)?,
            (b'[', _) => self.pass_group(b'[', b']', code)?,
            _ if self.joined_word(code).is_some() => {}
            _ => code.advance(1),
        }
        code.skip_blanks();
        Some(())
    }

    /// A group goes on over the lines that are indented further or start by closing it.
    fn pass_group(&self, open: u8, close: u8, code: &mut Code) -> Option<()> {
        self.pass_literal(&[open], code)?;
        let mut depth = 1;
        while depth > 0 {
            match code.pass_next([open, close, b'\n'])? {
                b'\n' => {
                    let indent = code.indent();
                    let first = *code.rest().get(indent)?;
                    if indent <= self.indent && !b")]}>\r\n".contains(&first) {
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
