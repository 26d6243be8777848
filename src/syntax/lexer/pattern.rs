//! The patterns of a table's rules, such as `func (..)? $name .. {`.

use std::collections::BTreeMap;
use std::sync::Arc;

pub struct Pattern(pub(super) Vec<PatternStep>);

/// A table's named sub-patterns, each a list of alternatives.
pub type Parts = BTreeMap<String, Arc<[Pattern]>>;

pub(super) enum PatternStep {
    /// `a|b`
    OneOf(Vec<Atom>),
    /// `a|b?`
    Optional(Vec<Atom>),
    /// `!a|b`
    NoneOf(Vec<Atom>),
    /// `?=a|b`
    Ahead(Vec<Atom>),
    /// As little of the line as it takes: `..` passes brackets whole, and `..*` enters them.
    Skip {
        enters_brackets: bool,
        /// What the rest of the pattern may start with.
        stops: Box<[bool; 256]>,
    },
}

pub(super) enum Atom {
    Literal(Box<[u8]>),
    /// `(..)`, `[..]`, `{..}`, `<..>`
    Group(u8, u8),
    /// The name being defined.
    Name,
    /// One or more of them, with commas between.
    Names,
    /// A name with dots in it.
    Dotted,
    /// Punctuation as the name.
    Operator,
    /// A string that holds the name.
    Quoted,
    /// The rest of the line as the name.
    Title,
    Word,
    String,
    /// Any qualifiers before a name: `a.B<T>::`.
    Path,
    /// A type as Java and its kin write it: `a.B<T>[]?`.
    Type,
    /// The start of a line that is not indented.
    Margin,
    /// Nothing, if a modifier came before.
    Modified,
    /// Nothing, after white space or at the end of the line.
    Gap,
    /// The end of the line, which it passes.
    Break,
    End,
    Part(Arc<[Pattern]>),
}

impl Pattern {
    pub fn parse(source: &str, parts: &Parts) -> Result<Pattern, String> {
        let atoms = |choices: &str| {
            let atoms = choices.split('|').map(|atom| Atom::parse(atom, parts));
            atoms.collect::<Result<_, _>>()
        };
        let step = |step: &str| {
            let before = |mark| step.strip_prefix(mark).filter(|rest| !rest.is_empty());
            let optional = step.strip_suffix('?').filter(|rest| !rest.is_empty());
            match (before("!"), before("?="), optional) {
                _ if step == ".." || step == "..*" => Ok(PatternStep::Skip {
                    enters_brackets: step == "..*",
                    stops: Box::new([true; 256]),
                }),
                (Some(choices), ..) => atoms(choices).map(PatternStep::NoneOf),
                (_, Some(choices), _) => atoms(choices).map(PatternStep::Ahead),
                (.., Some(choices)) => atoms(choices).map(PatternStep::Optional),
                _ => atoms(step).map(PatternStep::OneOf),
            }
        };
        let mut steps: Vec<_> = source
            .split_whitespace()
            .map(step)
            .collect::<Result<_, _>>()?;
        for at in 0..steps.len() {
            if let [PatternStep::Skip { stops, .. }, later @ ..] = &mut steps[at..] {
                **stops = first_bytes(later);
            }
        }
        Ok(Pattern(steps))
    }

    /// For each byte, false only where no match can start with it.
    pub fn first_bytes(&self) -> [bool; 256] {
        first_bytes(&self.0)
    }
}

fn first_bytes(steps: &[PatternStep]) -> [bool; 256] {
    let mut possible = [false; 256];
    for step in steps {
        let (PatternStep::OneOf(atoms) | PatternStep::Optional(atoms) | PatternStep::Ahead(atoms)) =
            step
        else {
            break;
        };
        for atom in atoms {
            let first = match atom {
                Atom::Literal(literal) => literal[0],
                Atom::Group(open, _) => *open,
                _ => return [true; 256],
            };
            possible[usize::from(first.to_ascii_lowercase())] = true;
            possible[usize::from(first.to_ascii_uppercase())] = true;
        }
        if !matches!(step, PatternStep::Optional(_)) {
            return possible;
        }
    }
    [true; 256]
}

impl Atom {
    fn parse(source: &str, parts: &Parts) -> Result<Atom, String> {
        if let Some(part) = source.strip_prefix('$').and_then(|name| parts.get(name)) {
            return Ok(Atom::Part(part.clone()));
        }
        Ok(match source.as_bytes() {
            b"$name" => Atom::Name,
            b"$names" => Atom::Names,
            b"$dotted" => Atom::Dotted,
            b"$operator" => Atom::Operator,
            b"$quoted" => Atom::Quoted,
            b"$title" => Atom::Title,
            b"$word" => Atom::Word,
            b"$string" => Atom::String,
            b"$path" => Atom::Path,
            b"$type" => Atom::Type,
            b"$margin" => Atom::Margin,
            b"$modified" => Atom::Modified,
            b"$gap" => Atom::Gap,
            b"$break" => Atom::Break,
            b"$end" => Atom::End,
            b"$bar" => Atom::Literal([b'|'].into()),
            [] | [b'$', _, ..] => return Err(format!("`{source}` is no part of a pattern")),
            &[open, b'.', b'.', close] => Atom::Group(open, close),
            literal => Atom::Literal(literal.into()),
        })
    }
}
