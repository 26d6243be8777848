//! What a regex needs of a file's words, so that the index can rule files out.
//!
//! An index query may be met by a file with no match, but never missed by a file with one.

use std::cmp::Reverse;
use std::fmt;

use bstr::ByteSlice;
use itertools::Itertools;
use regex_syntax::hir::{Class, Hir, HirKind, Look};

use super::{Corruption, MAX_LOOKUP_BYTES, OccurrenceKind, Segment, TermQuery};
use crate::sort::MergeSort;
use crate::text::{Cancel, Needle, continues_word, fold_into, is_word_char, key};

/// However it is cased, a fragment of this many characters fits in one piece of a long word.
const MAX_FRAGMENT_CHARS: usize = MAX_LOOKUP_BYTES / 4;

/// Most shorter fragments are in so many words that looking them up costs more than it saves.
const MIN_LOOSE_FRAGMENT_BYTES: usize = 3;

/// The longest few fragments rule out nearly all that the rest would.
const MAX_CONJUNCTS: usize = 6;

/// Past this many lookups, reading the files is no slower.
const MAX_ALTERNATIVES: usize = 1024;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum IndexQuery {
    /// Any file may match.
    Nothing,
    /// Some word's key holds this one.
    Fragment {
        key: Vec<u8>,
        edges: Edges,
    },
    /// Some word holds this text, with the same case and underscores.
    Spelling {
        text: Vec<u8>,
        edges: Edges,
    },
    All(Vec<IndexQuery>),
    Any(Vec<IndexQuery>),
}

/// Which ends of a stretch of text are known to be ends of words.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Edges {
    pub start: bool,
    pub end: bool,
}

impl IndexQuery {
    /// For the matches of `pattern` that have these `edges`.
    pub fn of(pattern: &Hir, edges: Edges) -> IndexQuery {
        let mut planner = Planner {
            after_break: edges.start,
            ..Planner::default()
        };
        planner.add(pattern);
        planner.finish_fragment(edges.end);
        let mut needs = planner.needs;
        if needs.is_empty() {
            needs.extend(planner.last_resort);
        }
        needs.merge_sort_by_key(|need| Reverse(need.strength()));
        needs.truncate(MAX_CONJUNCTS);
        match needs.len() {
            0 | 1 => needs.pop().unwrap_or(IndexQuery::Nothing),
            _ => IndexQuery::All(needs),
        }
    }

    pub fn any(choices: Vec<IndexQuery>) -> IndexQuery {
        if choices.len() > MAX_ALTERNATIVES || choices.contains(&IndexQuery::Nothing) {
            IndexQuery::Nothing
        } else {
            IndexQuery::Any(choices)
        }
    }

    /// For each file of the segment: `None` if its postings rule it out, and otherwise the best
    /// occurrence of the words that let it in. Meaningless once cancelled.
    pub fn admitted(
        &self,
        segment: &Segment,
        cancel: &Cancel,
    ) -> Result<Vec<Option<OccurrenceKind>>, Corruption> {
        let is_open = matches!(self, IndexQuery::Nothing | IndexQuery::All(_));
        let mut files = vec![is_open.then_some(OccurrenceKind::Comment); segment.files().len()];
        match self {
            IndexQuery::Nothing => {}
            IndexQuery::Fragment { key, edges } => {
                let mut folded = Vec::new();
                let holds = |word: &[u8]| {
                    folded.clear();
                    fold_into(word, &mut folded);
                    edges.find(key, &folded)
                };
                admit_words(segment, key, *edges, holds, cancel, &mut files)?
            }
            IndexQuery::Spelling { text, edges } => {
                let holds = |word: &[u8]| edges.find(text, word);
                admit_words(segment, &key(text), *edges, holds, cancel, &mut files)?
            }
            IndexQuery::All(needs) => {
                for need in needs {
                    for (file, found) in files.iter_mut().zip(need.admitted(segment, cancel)?) {
                        *file = file.zip(found).map(|(a, b)| a.max(b));
                    }
                    if files.iter().all(Option::is_none) {
                        break;
                    }
                }
            }
            IndexQuery::Any(choices) => {
                for choice in choices {
                    for (file, found) in files.iter_mut().zip(choice.admitted(segment, cancel)?) {
                        *file = found.max(*file);
                    }
                }
            }
        }
        Ok(files)
    }

    /// A guess at how much it rules out.
    fn strength(&self) -> usize {
        match self {
            IndexQuery::Nothing => 0,
            IndexQuery::Fragment { key: text, edges } | IndexQuery::Spelling { text, edges } => {
                text.len() + usize::from(edges.start) + usize::from(edges.end)
            }
            IndexQuery::All(needs) => needs.iter().map(IndexQuery::strength).max().unwrap_or(0),
            IndexQuery::Any(choices) => choices.iter().map(IndexQuery::strength).min().unwrap_or(0),
        }
    }
}

impl Edges {
    /// Whether `word` holds `piece`, with these edges at its own ends.
    fn find(self, piece: &[u8], word: &[u8]) -> bool {
        match (self.start, self.end) {
            (true, true) => word == piece,
            (true, false) => word.starts_with(piece),
            (false, true) => word.ends_with(piece),
            (false, false) => memchr::memmem::find(word, piece).is_some(),
        }
    }
}

/// Admits the files of each word that has `fragment` in its key, and that `holds` accepts.
fn admit_words(
    segment: &Segment,
    fragment: &[u8],
    edges: Edges,
    mut holds: impl FnMut(&[u8]) -> bool,
    cancel: &Cancel,
    files: &mut [Option<OccurrenceKind>],
) -> Result<(), Corruption> {
    let pieces = [fragment.to_vec()];
    let query = match (edges.start, edges.end) {
        (true, true) => TermQuery::Key(fragment),
        (true, false) => TermQuery::Prefix(fragment),
        (false, _) => TermQuery::Containing(&pieces),
    };
    segment.scan(query, cancel, &mut |word, postings| {
        if !holds(word) {
            return Ok(());
        }
        postings.for_each(|file, posting| {
            let occurrence = posting
                .occurrence(|_| true)
                .unwrap_or(OccurrenceKind::Comment);
            files[file] = files[file].max(Some(occurrence));
        })
    })
}

/// Reads a pattern from left to right, gathering runs of known word characters.
#[derive(Default)]
struct Planner {
    needs: Vec<IndexQuery>,
    /// Two rare characters. Without a trigram the lookup is slow, but it beats reading every file.
    last_resort: Option<IndexQuery>,
    fragment: String,
    /// Whether a character of the fragment may come in another case.
    is_loose: bool,
    after_break: bool,
}

/// What is known of one character of every match.
#[derive(Clone, Copy)]
enum KnownChar {
    /// It is this word character.
    Letter(char),
    /// It is this word character, in some case.
    Caseless(char),
    /// No word continues here.
    Break,
    Unknown,
}

impl Planner {
    fn add(&mut self, pattern: &Hir) {
        match pattern.kind() {
            HirKind::Empty => {}
            HirKind::Literal(literal) => {
                literal.0.chars().for_each(|c| self.push(KnownChar::of(c)))
            }
            HirKind::Class(class) => self.push(KnownChar::of_class(class)),
            HirKind::Look(look) if breaks_words(*look) => self.push(KnownChar::Break),
            HirKind::Look(_) => {}
            HirKind::Capture(group) => self.add(&group.sub),
            HirKind::Concat(pieces) => pieces.iter().for_each(|piece| self.add(piece)),
            HirKind::Repetition(repeat) if repeat.min == 0 => self.push(KnownChar::Unknown),
            HirKind::Repetition(repeat) => {
                self.add(&repeat.sub);
                // Further rounds come between this one and what follows, and end as it does.
                if !self.fragment.is_empty() {
                    self.push(KnownChar::Unknown);
                }
            }
            HirKind::Alternation(choices) => {
                let edges = Edges {
                    start: self.after_break && self.fragment.is_empty(),
                    end: false,
                };
                self.push(KnownChar::Unknown);
                self.need(IndexQuery::any(
                    choices
                        .iter()
                        .map(|choice| IndexQuery::of(choice, edges))
                        .collect(),
                ));
            }
        }
    }

    fn push(&mut self, known: KnownChar) {
        match known {
            KnownChar::Letter(c) | KnownChar::Caseless(c) => {
                if (self.fragment.chars().next_back()).is_some_and(|last| !continues_word(last, c))
                {
                    self.finish_fragment(true);
                } else if self.fragment.chars().count() == MAX_FRAGMENT_CHARS {
                    self.finish_fragment(false);
                }
                self.fragment.push(c);
                self.is_loose |= matches!(known, KnownChar::Caseless(_));
            }
            KnownChar::Break => self.finish_fragment(true),
            KnownChar::Unknown => self.finish_fragment(false),
        }
    }

    fn finish_fragment(&mut self, at_break: bool) {
        let text = std::mem::take(&mut self.fragment).into_bytes();
        let key = key(&text);
        let is_loose = std::mem::take(&mut self.is_loose);
        let edges = Edges {
            start: std::mem::replace(&mut self.after_break, at_break),
            end: at_break,
        };
        let is_selective =
            key.len() >= MIN_LOOSE_FRAGMENT_BYTES || (edges.start && edges.end && !text.is_empty());
        let is_rare = Needle::rarest([&key[..]]).is_some_and(|needle| needle.is_rare());
        let need = match is_loose {
            true => IndexQuery::Fragment { key, edges },
            false => IndexQuery::Spelling { text, edges },
        };
        if is_selective {
            self.need(need);
        } else if is_rare {
            self.last_resort = Some(need);
        }
    }

    fn need(&mut self, need: IndexQuery) {
        if need != IndexQuery::Nothing && self.needs.last() != Some(&need) {
            self.needs.push(need);
        }
    }
}

impl KnownChar {
    fn of(c: char) -> KnownChar {
        match c {
            // A stray byte in the pattern may be part of any character in the text.
            char::REPLACEMENT_CHARACTER => KnownChar::Unknown,
            _ if is_word_char(c) => KnownChar::Letter(c),
            _ => KnownChar::Break,
        }
    }

    fn of_class(class: &Class) -> KnownChar {
        /// Enough for `\s` and for ASCII punctuation.
        const MAX_MEMBERS: usize = 64;
        let class = match class {
            Class::Unicode(class) => Some(class.clone()),
            Class::Bytes(class) => class.to_unicode_class(),
        };
        let ranges = class.iter().flat_map(|class| class.iter());
        let members: Vec<char> = ranges
            .flat_map(|range| range.start()..=range.end())
            .take(MAX_MEMBERS + 1)
            .collect();
        let key_of = |c: &char| key(c.to_string().as_bytes());
        match members.first() {
            _ if members.len() > MAX_MEMBERS => KnownChar::Unknown,
            Some(_) if !members.iter().copied().any(is_word_char) => KnownChar::Break,
            Some(first)
                if members
                    .iter()
                    .all(|c| is_word_char(*c) && key_of(c) == key_of(first)) =>
            {
                KnownChar::Caseless(*first)
            }
            _ => KnownChar::Unknown,
        }
    }
}

/// ASCII word boundaries don't count: they also fall inside words such as `café`.
fn breaks_words(look: Look) -> bool {
    matches!(
        look,
        Look::Start
            | Look::End
            | Look::StartLF
            | Look::EndLF
            | Look::StartCRLF
            | Look::EndCRLF
            | Look::WordUnicode
            | Look::WordStartUnicode
            | Look::WordEndUnicode
            | Look::WordStartHalfUnicode
            | Look::WordEndHalfUnicode
    )
}

/// `*` stands for the rest of a word, `~` for any style, a space for "and", `|` for "or".
impl fmt::Display for IndexQuery {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let open = |is_edge| if is_edge { "" } else { "*" };
        match self {
            IndexQuery::Nothing => write!(out, "*"),
            IndexQuery::Fragment { key, edges } => write!(
                out,
                "~{}{}{}",
                open(edges.start),
                key.as_bstr(),
                open(edges.end)
            ),
            IndexQuery::Spelling { text, edges } => write!(
                out,
                "{}{}{}",
                open(edges.start),
                text.as_bstr(),
                open(edges.end)
            ),
            IndexQuery::All(needs) => write!(out, "{}", needs.iter().format(" ")),
            IndexQuery::Any(choices) => write!(out, "({})", choices.iter().format("|")),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_are_planned_into_word_fragments() {
        for (pattern, plan) in [
            ("PM_RESUME", "*PM_RESUME*"),
            ("[Pp]m_resume", "~*pmresume*"),
            (r"(?i)\bKelvin\b", "~kelvin"),
            (r"struct\s+device \*", "device *struct"),
            (r"foo.*bar", "*foo* *bar*"),
            (r"^(alpha|bravo)s?$", "(alpha*|bravo*)"),
            (r"alpha|\d", "*"),
            (r"(abc)+def", "*abc* *def*"),
            (r"abc\s*def", "*abc* *def*"),
            (r"\(x\)", "x"),
            (r"(?-u:\b)caf(?-u:\b)", "*caf*"),
            (r"zq", "*zq*"),
            (r"in", "*"),
            (r"zq.*mask", "*mask*"),
            (r"設定", "*設定*"),
            (r"调用flush方法", "*调用 flush 方法*"),
        ] {
            let hir = regex_syntax::parse(pattern).unwrap();
            assert_eq!(
                IndexQuery::of(&hir, Edges::default()).to_string(),
                plan,
                "{pattern}"
            );
        }
    }
}
