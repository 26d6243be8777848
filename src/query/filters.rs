//! What the filters' values mean.

use std::sync::Arc;

use num_bigint::BigInt;

use super::atom::{Delimiter, quoted};
use super::filter_name::{FilterName, HISTORY_NAMES, NAMES};
use super::pattern::PatternError;
use super::{
    CommitFilter, Expr, Filter, Form, LinePattern, Lookup, PathPattern, Role, Term, Zone, dates,
};
use crate::git::Part;
use crate::syntax::Language;
use crate::text::is_word_char;
use crate::walk::FileFlags;

pub(super) const CASES: [(&str, bool); 2] = [("yes", true), ("no", false)];

/// What one atom of a query comes to.
pub(super) enum Meaning {
    Expr(Expr),
    /// A valid `case:`, which the parser has read in advance.
    Case,
    Zone(Zone),
    Part(Part),
    Lookup(Lookup),
}

/// An atom's value, and how it was written.
pub(super) struct Value {
    pub content: String,
    pub delimiter: Delimiter,
    pub matches_case: bool,
    /// The most memory that it may take as a regex.
    pub regex_bytes: usize,
}

/// `filter:value`, quoted so that the value stays text.
pub fn filter_text(filter: &str, value: &str) -> String {
    let is_plain = |c: char| is_word_char(c) || "./-+^$#@".contains(c);
    if value.chars().all(is_plain) && !value.starts_with('/') {
        return format!("{filter}:{value}");
    }
    format!("{filter}:{}", quoted(value))
}

impl FilterName {
    /// All the values that it takes, where they are known in advance.
    pub fn values(self) -> Vec<&'static str> {
        match self {
            FilterName::Lang => Language::all().map(Language::name).collect(),
            FilterName::Case => CASES.map(|(name, _)| name).into(),
            FilterName::In => [
                &Zone::NAMED.map(|(name, _)| name)[..],
                &Part::NAMED.map(|(name, _)| name),
            ]
            .concat(),
            FilterName::Is => FileFlags::NAMED.map(|(name, _)| name).into(),
            _ => Vec::new(),
        }
    }

    pub(super) fn read(self, value: &Value) -> Result<Meaning, PatternError> {
        let text = value.content.as_str();
        let filter = |filter| Meaning::Expr(Expr::Filter(filter));
        let of_commit = |test| filter(Filter::Commit(test));
        let meaning = match self {
            FilterName::Repo => Some(filter(Filter::Repo(value.path_pattern()?))),
            FilterName::File => Some(filter(Filter::File(value.path_pattern()?))),
            FilterName::Lang => {
                Language::named(text).map(|language| filter(Filter::Language(language)))
            }
            FilterName::Is => named(&FileFlags::NAMED, text).map(|flags| filter(Filter::Is(flags))),
            FilterName::In => {
                named(&Zone::NAMED, text)
                    .map(Meaning::Zone)
                    .or(named(&Part::NAMED, text).map(Meaning::Part))
            }
            FilterName::Case => named(&CASES, text).map(|_| Meaning::Case),
            FilterName::Sym => Some(value.term(Form::Word, Role::Definition)?),
            FilterName::Def => Some(value.term(Form::Spelling, Role::Definition)?),
            FilterName::Ref => Some(value.term(Form::Spelling, Role::Use)?),
            FilterName::Word => Some(value.term(Form::Spelling, Role::Any)?),
            FilterName::Value => integer(text).map(|number| Meaning::Lookup(Lookup::Value(number))),
            FilterName::Op => Some(Meaning::Lookup(Lookup::Opcode(text.into()))),
            FilterName::Author => Some(of_commit(CommitFilter::Author(text.to_lowercase()))),
            FilterName::Since => {
                dates::days(text).map(|[first, _]| of_commit(CommitFilter::Since(first)))
            }
            FilterName::Until => {
                dates::days(text).map(|[_, last]| of_commit(CommitFilter::Until(last)))
            }
        };
        meaning.ok_or_else(|| PatternError {
            span: 0..text.len(),
            message: self.complaint(text),
        })
    }

    fn complaint(self, value: &str) -> String {
        let name = NAMES
            .iter()
            .chain(&HISTORY_NAMES)
            .find(|(_, filter)| *filter == self);
        let name = name.map_or("", |(name, _)| name);
        let typed = value.to_lowercase();
        let distance = |known: &&str| {
            let edits = strsim::osa_distance(known, &typed[..typed.floor_char_boundary(64)]);
            // Two letters are more often swapped than one is added.
            let growth = known.len().abs_diff(typed.len());
            (!known.starts_with(&typed), edits, growth)
        };
        match self.values().into_iter().min_by_key(distance) {
            Some(nearest) => format!("unknown {name}{value}; did you mean {name}{nearest}?"),
            None if self != FilterName::Value => {
                format!("{name} takes a date, such as 2024-03-15 or 2024, or an age, such as 2w")
            }
            None => format!("{name} takes a whole number, such as 17, -1, 0xe2 or 0b101"),
        }
    }
}

impl Value {
    /// `word` is the form that it has if it is one bare word.
    pub fn term(&self, word: Form, role: Role) -> Result<Meaning, PatternError> {
        let form = match self.delimiter {
            Delimiter::Slashes => Form::Regex(Arc::new(LinePattern::within(
                &self.content,
                self.matches_case,
                self.regex_bytes,
            )?)),
            Delimiter::Quotes | Delimiter::OpenQuote => Form::Phrase,
            Delimiter::None if self.content.chars().all(is_word_char) => word,
            Delimiter::None => Form::Literal,
        };
        let text = self.content.clone();
        Ok(Meaning::Expr(Expr::Term(Term { text, form, role })))
    }

    fn path_pattern(&self) -> Result<PathPattern, PatternError> {
        let typed = self.content.as_str();
        let matches_case = self.matches_case;
        match self.delimiter {
            Delimiter::Slashes => PathPattern::regex(typed, matches_case, self.regex_bytes),
            // Brackets alone make no glob: `[id].tsx` is a file's name.
            Delimiter::None if typed.contains(['*', '?', '{']) => {
                PathPattern::glob(typed, matches_case)
            }
            _ => PathPattern::piece(typed, matches_case),
        }
    }
}

pub(super) fn named<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    let mut rows = table.iter();
    Some(rows.find(|(known, _)| known.eq_ignore_ascii_case(name))?.1)
}

fn integer(text: &str) -> Option<BigInt> {
    let text = text.to_ascii_lowercase();
    let (sign, unsigned) = text
        .strip_prefix('-')
        .map_or((1, &*text), |rest| (-1, rest));
    let (digits, radix) = [("0x", 16), ("0o", 8), ("0b", 2)]
        .into_iter()
        .find_map(|(prefix, radix)| Some((unsigned.strip_prefix(prefix)?, radix)))
        .unwrap_or((unsigned, 10));
    let magnitude = num_bigint::BigUint::parse_bytes(digits.as_bytes(), radix)?;
    Some(BigInt::from(magnitude) * sign)
}
