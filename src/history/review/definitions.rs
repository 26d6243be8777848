//! One side of a changed file: its definitions, and which of them each line belongs to.

use std::ops::{Range, RangeInclusive};

use bstr::ByteSlice;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::change::ChangedDefinition;
use crate::syntax::{
    Context, DefinitionKind, Document, Outline, OutlineEntry, header_start, heading_start,
};
use crate::text::{Cancel, Span};

pub struct FileSide {
    pub document: Document,
    pub definitions: Vec<Definition>,
    /// By line: the innermost definition around it.
    owners: Vec<Option<usize>>,
}

pub struct Definition {
    pub entry: OutlineEntry,
    pub qualified: String,
}

impl FileSide {
    /// What a function holds is part of it, and so are a type's fields.
    pub fn of(document: Document, parses: bool, cancel: &Cancel) -> FileSide {
        let tree = parses.then(|| document.tree(cancel)).flatten();
        let mut definitions = Vec::<Definition>::new();
        let mut owners = vec![None; document.lines().end() + 1];
        let mut open = Vec::<usize>::new();
        for entry in Outline::of(&document, tree.as_ref()).entries {
            open.retain(|outer| definitions[*outer].entry.depth < entry.depth);
            let outer = open.last().map(|outer| &definitions[*outer]);
            let is_part = match outer.map(|outer| outer.entry.kind) {
                None | Some(DefinitionKind::Member) => false,
                Some(DefinitionKind::Type) => entry.kind == DefinitionKind::Member,
                Some(DefinitionKind::Variable | DefinitionKind::Constant) => {
                    entry.kind != DefinitionKind::Function
                }
                Some(_) => true,
            };
            if is_part {
                continue;
            }
            let outer_name = outer
                .filter(|outer| outer.entry.kind != DefinitionKind::Member)
                .map(|outer| &outer.qualified);
            let qualified = match entry.owner.as_ref().or(outer_name) {
                Some(owner) => format!("{owner}.{}", entry.name),
                None => entry.name.clone(),
            };
            let lines = owners
                .iter_mut()
                .take(entry.extent.end() + 1)
                .skip(*entry.extent.start());
            lines.for_each(|owner| *owner = Some(definitions.len()));
            open.push(definitions.len());
            definitions.push(Definition { entry, qualified });
        }
        FileSide {
            document,
            definitions,
            owners,
        }
    }

    pub fn owner(&self, line: usize) -> Option<usize> {
        *self.owners.get(line)?
    }

    pub fn named(&self, definition: usize) -> ChangedDefinition {
        let Definition { entry, qualified } = &self.definitions[definition];
        let start = self.document.span_of(entry.line).start;
        let line = self.document.line(entry.line);
        let mut places = line.find_iter(&entry.name);
        let is_defined = |at: &usize| {
            self.document
                .markup()
                .definition_at(start + at)
                .is_some_and(|found| found.name.start == start + at)
        };
        let at = places.find(is_defined).or_else(|| line.find(&entry.name));
        ChangedDefinition {
            name: entry.name.clone(),
            qualified: qualified.clone(),
            kind: entry.kind,
            line: entry.line,
            column: line[..at.unwrap_or(0)].chars().count() + 1,
            fingerprint: xxh3_64_with_seed(&self.squeezed(self.span(&entry.extent), false), 0),
        }
    }

    pub fn span(&self, lines: &RangeInclusive<usize>) -> Span {
        let last = *self.document.lines().end();
        let [start, end] =
            [lines.start(), lines.end()].map(|line| self.document.span_of((*line).min(last)));
        start.start..end.end.max(start.start)
    }

    /// The lines of its comment and attributes.
    pub fn heading(&self, definition: usize) -> Range<usize> {
        let entry = &self.definitions[definition].entry;
        let start = heading_start(
            &self.document,
            self.document.span_of(entry.line).start,
            entry.kind,
        );
        self.document.line_of(start)..*entry.extent.start()
    }

    /// Whether the two have the same text in these lines, but for white space that means nothing.
    pub fn reads_as(
        &self,
        lines: &RangeInclusive<usize>,
        other: &FileSide,
        other_lines: &RangeInclusive<usize>,
    ) -> bool {
        let keeps_indentation =
            ["python", "yaml", "make", "haskell"].contains(&self.document.language.name());
        self.squeezed(self.span(lines), keeps_indentation)
            == other.squeezed(other.span(other_lines), keeps_indentation)
    }

    /// What precedes the body, without comments and white space.
    pub fn signature(&self, definition: usize) -> Vec<u8> {
        let document = &self.document;
        let entry = &self.definitions[definition].entry;
        let name_line = document.span_of(entry.line);
        let start = header_start(document, name_line.start, entry.kind);
        let is_function = entry.kind == DefinitionKind::Function;
        let mut signature = Vec::new();
        let mut depth = 0;
        for at in start..self.span(&entry.extent).end {
            let byte = document.text[at];
            let context = document.markup().context_at(at);
            let may_end = depth <= 0 && at >= name_line.start && context == Context::Code;
            match byte {
                b'{' if may_end && !(is_function && signature.ends_with(b"interface")) => break,
                b'\n' if may_end && !signature.ends_with(b",") => break,
                b'=' if may_end && !is_function => break,
                b'(' | b'[' if context == Context::Code => depth += 1,
                b')' | b']' if context == Context::Code => {
                    depth -= 1;
                    signature.pop_if(|last| *last == b',');
                }
                _ => {}
            }
            signature.extend(
                (context != Context::Comment && !byte.is_ascii_whitespace()).then_some(byte),
            );
        }
        signature
    }

    /// Without the white space outside strings, but for one space between two words.
    fn squeezed(&self, span: Span, keeps_indentation: bool) -> Vec<u8> {
        let text = &self.document.text;
        let mut squeezed = Vec::with_capacity(span.len());
        let mut gap_start = span.start;
        let is_kept = |at: &usize| {
            !text[*at].is_ascii_whitespace()
                || self.document.markup().context_at(*at) == Context::String
        };
        for at in span.clone().filter(is_kept) {
            let gap = &text[gap_start..at];
            let line_start = gap
                .rfind_byte(b'\n')
                .or((gap_start == span.start).then_some(0));
            match line_start {
                Some(start) if keeps_indentation => squeezed.extend(&gap[start..]),
                _ if !gap.is_empty()
                    && text[at].is_ascii_alphanumeric()
                    && squeezed.last().is_some_and(u8::is_ascii_alphanumeric) =>
                {
                    squeezed.push(b' ')
                }
                _ => {}
            }
            squeezed.push(text[at]);
            gap_start = at + 1;
        }
        squeezed
    }
}
