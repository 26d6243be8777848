//! Writes a parsed regex in Go's syntax. The two dialects differ quietly, as in what `\w` and `\b`
//! take for a letter, so the text that was typed is never passed on.

use regex_syntax::hir::{Class, ClassUnicode, ClassUnicodeRange, Hir, HirKind, Look, Repetition};

use super::condition::Side;

/// Go refuses counts that multiply to more.
const MAX_REPEATS: u32 = 1000;

/// `\w` alone has hundreds.
const MAX_RANGES: usize = 24;

const NOT_ASCII: &str = r"\x{80}-\x{10ffff}";

/// What Zoekt reads where forage reads no character: a byte-order mark, and a byte that is not UTF-8.
const ZOEKT_ONLY_CHARS: [char; 2] = ['\u{feff}', char::REPLACEMENT_CHARACTER];

#[derive(Clone, Copy)]
pub struct RegexWriter {
    pub side: Side,
    /// Zoekt has one such setting for all the parts of a query.
    pub matches_case: bool,
    /// Whether it is for a file's text, in which Zoekt keeps a byte-order mark.
    pub is_for_content: bool,
}

pub fn escape(text: &str) -> String {
    let escaped = |c: char| match c {
        _ if c.is_control() => format!(r"\x{{{:x}}}", u32::from(c)),
        _ if r"\.+*?()|[]{}^$-".contains(c) => format!(r"\{c}"),
        _ => c.into(),
    };
    text.chars().map(escaped).collect()
}

impl RegexWriter {
    /// `None` if the nearest regex on its side would match every text (wide) or none (narrow).
    pub fn write(self, hir: &Hir) -> Option<String> {
        self.node(hir, MAX_REPEATS)
    }

    fn node(self, hir: &Hir, repeats: u32) -> Option<String> {
        match hir.kind() {
            HirKind::Empty => Some(String::new()),
            HirKind::Literal(literal) => self.literal(str::from_utf8(&literal.0).ok()?),
            HirKind::Class(Class::Unicode(class)) => self.class(class),
            HirKind::Class(Class::Bytes(class)) => {
                let ranges = class
                    .iter()
                    .map(|range| (range.start().into(), range.end().into()));
                let ranges = ranges.map(|(start, end)| ClassUnicodeRange::new(start, end));
                let chars = ClassUnicode::new(ranges);
                match (class.is_ascii(), self.side) {
                    (true, _) => self.class(&chars),
                    (false, Side::Narrow) => self.by_ascii(&self.portable(&chars)),
                    // Several bytes may be one character.
                    (false, Side::Wide) => {
                        Some(format!("(?:{}?)", self.by_ascii(&self.portable(&chars))?))
                    }
                }
            }
            HirKind::Look(look) => self.look(*look, None, None),
            HirKind::Capture(capture) => self.node(&capture.sub, repeats),
            HirKind::Repetition(repetition) => self.repetition(repetition, repeats),
            HirKind::Concat(all) => {
                let part = |(at, part): (usize, &Hir)| match part.kind() {
                    HirKind::Look(look) => self.look(*look, all[..at].last(), all.get(at + 1)),
                    _ => self.node(part, repeats),
                };
                all.iter().enumerate().map(part).collect()
            }
            HirKind::Alternation(all) => {
                let all = all.iter().map(|choice| self.node(choice, repeats));
                let choices: Vec<_> = match self.side {
                    Side::Wide => all.collect::<Option<_>>()?,
                    Side::Narrow => all.flatten().collect(),
                };
                (!choices.is_empty()).then(|| format!("(?:{})", choices.join("|")))
            }
        }
    }

    /// A letter that must be in one case can't be said to a server that ignores case.
    fn literal(self, text: &str) -> Option<String> {
        let is_inexact = |c: char| {
            ZOEKT_ONLY_CHARS.contains(&c)
                || !self.matches_case && folded(class_of([c])) != class_of([c])
        };
        (self.side == Side::Wide || !text.contains(is_inexact)).then(|| escape(text))
    }

    /// The nearest class on its side that means the same to Zoekt as it does here.
    fn portable(self, class: &ClassUnicode) -> ClassUnicode {
        let in_any_case = |class| {
            if self.matches_case {
                class
            } else {
                folded(class)
            }
        };
        if self.side == Side::Wide {
            return in_any_case(class.clone());
        }
        let mut others = class.clone();
        others.negate();
        others.union(&class_of(ZOEKT_ONLY_CHARS));
        let mut narrowed = in_any_case(others);
        narrowed.negate();
        narrowed
    }

    fn class(self, class: &ClassUnicode) -> Option<String> {
        let class = &self.portable(class);
        let first = class.ranges().first()?.start();

        // Zoekt's index helps only with runs of plain characters.
        if !self.matches_case && folded(class_of([first])) == *class {
            return Some(escape(&first.to_string()).to_ascii_lowercase());
        }
        match class.ranges().len() {
            ..=MAX_RANGES => Some(format!("[{}]", ranges(class))),
            _ => self.by_ascii(class),
        }
    }

    /// The class's ASCII characters, with all others or none.
    fn by_ascii(self, class: &ClassUnicode) -> Option<String> {
        let mut ascii = ClassUnicode::new([ClassUnicodeRange::new('\0', '\x7f')]);
        ascii.intersect(class);
        match (ranges(&ascii), self.side) {
            (ascii, Side::Wide) => Some(format!("[{ascii}{NOT_ASCII}]")),
            (ascii, Side::Narrow) => (!ascii.is_empty()).then(|| format!("[{ascii}]")),
        }
    }

    fn look(self, look: Look, before: Option<&Hir>, after: Option<&Hir>) -> Option<String> {
        let borders_ascii = before.is_some_and(|hir| is_ascii_word(hir, <[u8]>::last))
            || after.is_some_and(|hir| is_ascii_word(hir, <[u8]>::first));
        let written = match (look, self.side) {
            (Look::Start | Look::StartLF | Look::StartCRLF, Side::Wide) => {
                match self.is_for_content {
                    true => r"^\x{feff}?",
                    false => "^",
                }
            }
            (Look::End | Look::EndLF, Side::Wide) => "$",
            (Look::EndCRLF, Side::Wide) if after.is_none() => r"\r?$",
            (Look::Start, Side::Narrow) => r"\A",
            (Look::End, Side::Narrow) => r"\z",
            (Look::StartLF | Look::StartCRLF, Side::Narrow) => "^",
            (Look::WordAscii, _) => r"\b",
            (Look::WordUnicode, Side::Wide) if borders_ascii => r"\b",
            (_, Side::Wide) => "",
            (_, Side::Narrow) => return None,
        };
        Some(written.into())
    }

    fn repetition(self, repetition: &Repetition, repeats: u32) -> Option<String> {
        let Repetition { min, max, sub, .. } = repetition;
        let count = max.unwrap_or(*min).max(1);
        let (operator, count) = match (min, max) {
            (0, None) => ("*".into(), 1),
            (1, None) => ("+".into(), 1),
            (0, Some(1)) => ("?".into(), 1),
            _ if count > repeats && self.side == Side::Narrow => return None,
            _ if count > repeats => (if *min == 0 { "*" } else { "+" }.into(), 1),
            (_, None) => (format!("{{{min},}}"), count),
            (_, Some(max)) => (format!("{{{min},{max}}}"), count),
        };
        Some(format!(
            "(?:{}){operator}",
            self.node(sub, repeats / count)?
        ))
    }
}

fn class_of<const N: usize>(chars: [char; N]) -> ClassUnicode {
    ClassUnicode::new(chars.map(|c| ClassUnicodeRange::new(c, c)))
}

fn folded(mut class: ClassUnicode) -> ClassUnicode {
    class.case_fold_simple();
    class
}

fn ranges(class: &ClassUnicode) -> String {
    let end = |c: char| match c {
        _ if c.is_ascii_alphanumeric() => c.into(),
        _ => format!(r"\x{{{:x}}}", u32::from(c)),
    };
    let range = |range: &ClassUnicodeRange| match range.len() {
        1 => end(range.start()),
        _ => format!("{}-{}", end(range.start()), end(range.end())),
    };
    class.iter().map(range).collect()
}

/// Whether the regex has an ASCII letter or digit at this end.
fn is_ascii_word(hir: &Hir, end: fn(&[u8]) -> Option<&u8>) -> bool {
    let is_word = |range: &ClassUnicodeRange| {
        (range.start()..=range.end()).all(|c| c.is_ascii_alphanumeric())
    };
    match hir.kind() {
        HirKind::Literal(literal) => end(&literal.0).is_some_and(u8::is_ascii_alphanumeric),
        HirKind::Class(Class::Unicode(class)) => class.iter().all(is_word),
        _ => false,
    }
}
