//! A file's definitions with their extents.

mod heading;
mod layout;
mod nodes;
mod owner;
mod passages;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

pub use heading::{header_start, heading_start, is_annotation, licence_end};
pub use passages::{Passage, passages};

use super::{Analysis, Definition, DefinitionKind, Document, Tree};
use crate::text::{Cancel, Cancelled, Span};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outline {
    /// In the order of the file, so an entry follows those that enclose it.
    pub entries: Vec<OutlineEntry>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutlineEntry {
    pub name: String,
    /// The type that a method belongs to, where the source names it instead of enclosing it.
    pub owner: Option<String>,
    pub kind: DefinitionKind,
    /// The line with the name.
    pub line: usize,
    pub extent: RangeInclusive<usize>,
    /// How many entries enclose this one.
    pub depth: usize,
}

impl Analysis for Outline {
    fn memory(&self, _: &Document) -> usize {
        let entry = |entry: &OutlineEntry| size_of_val(entry) + 2 * entry.name.len();
        self.entries.iter().map(entry).sum()
    }
}

impl Outline {
    /// From the document's parse tree, if it has one. The document keeps it.
    pub fn parsed(document: &Document, cancel: &Cancel) -> Result<Arc<Outline>, Cancelled> {
        document.analysis(|| {
            let tree = document.tree(cancel);
            cancel.check()?;
            Ok(Outline::of(document, tree.as_ref()))
        })
    }

    /// From the tree where it parsed cleanly, and from the lexer's definitions everywhere else.
    pub fn of(document: &Document, tree: Option<&Tree>) -> Outline {
        let ends = layout::ends(document);
        let lexed = document
            .markup()
            .definitions
            .iter()
            .zip(ends.0.iter().copied());
        let mut by_offset: BTreeMap<usize, OutlineEntry> = lexed
            .map(|(definition, end)| {
                let extent = document.line_of(definition.name.start)..=document.line_of(end);
                let entry = OutlineEntry::new(document, &definition.name, definition.kind, extent);
                (definition.name.start, entry)
            })
            .collect();
        by_offset.extend(
            tree.into_iter()
                .flat_map(|tree| nodes::entries(document, tree)),
        );
        for (name, definition) in document.implied_names() {
            if let Some(entry) = by_offset.get(&definition.name.start).cloned() {
                by_offset.insert(definition.name.end, OutlineEntry { name, ..entry });
            }
        }
        for cell in &document.cells {
            let line = document.line_of(cell.span.start);
            let last = document.line_of(cell.span.end);
            for (_, entry) in by_offset.range_mut(cell.span.clone()) {
                entry.extent = *entry.extent.start()..=last.min(*entry.extent.end());
            }
            let mut entry =
                OutlineEntry::new(document, &(0..0), DefinitionKind::Member, line..=last);
            entry.name = cell.name();
            entry.line = line;
            by_offset.insert(cell.span.start, entry);
        }
        let mut entries: Vec<OutlineEntry> = by_offset.into_values().collect();
        nest(&mut entries);
        Outline { entries }
    }

    /// The entries around a line, outermost first. Of those side by side on it, only the first.
    pub fn around(&self, line: usize) -> impl Iterator<Item = &OutlineEntry> {
        let mut depth = 0;
        self.entries.iter().filter(move |entry| {
            let is_around = entry.depth >= depth && entry.extent.contains(&line);
            if is_around {
                depth = entry.depth + 1;
            }
            is_around
        })
    }
}

/// The name that is defined at this offset, or else that of the innermost definition around its line.
/// A comment is part of the definition below it.
pub fn name_around(document: &Document, offset: usize) -> Option<Span> {
    let markup = document.markup();
    if let Some(definition) = markup.definition_at(offset) {
        return Some(definition.name.clone());
    }
    let line_start =
        |offset: usize| heading::line_start_of(&document.text, offset.min(document.text.len()));
    let after = markup
        .definitions
        .partition_point(|definition| definition.name.start < offset);
    let is_headed = |next: &&Definition| {
        heading_start(document, line_start(next.name.start), next.kind) <= offset
    };
    let next = markup.definitions.get(after).filter(is_headed);
    let around = || {
        let start = line_start(offset);
        let ends = layout::ends(document);
        let mut earlier = markup.definitions[..after].iter().zip(&ends.0);
        earlier
            .rfind(|(_, end)| **end >= start)
            .map(|(definition, _)| definition)
    };
    next.or_else(around)
        .map(|definition| definition.name.clone())
}

/// Whether the definition whose name starts here stands at the margin, and names no receiver or class.
pub fn is_top_level(document: &Document, name_start: usize) -> bool {
    let line = document.line(document.line_of(name_start));
    // Go indents what a `const (` or a `var (` holds.
    let is_grouped = document.language.name() == "go";
    (is_grouped || !line.first().is_some_and(u8::is_ascii_whitespace))
        && owner::named_at_end(&document.text[..name_start]).is_none()
}

impl OutlineEntry {
    fn new(
        document: &Document,
        name: &Span,
        kind: DefinitionKind,
        extent: RangeInclusive<usize>,
    ) -> OutlineEntry {
        let text = |span: Span| String::from_utf8_lossy(&document.text[span]).into_owned();
        let is_callable = matches!(kind, DefinitionKind::Function | DefinitionKind::Declaration);
        let before = &document.text[..name.start];
        let tilde = usize::from(is_callable && before.ends_with(b"~"));
        let owner = is_callable.then(|| owner::named_at_end(&before[..before.len() - tilde]));
        OutlineEntry {
            name: text(name.start - tilde..name.end),
            owner: owner.flatten().map(text),
            kind,
            line: document.line_of(name.start),
            extent,
            depth: 0,
        }
    }

    fn encloses(&self, later: &OutlineEntry) -> bool {
        let is_type = |entry: &OutlineEntry| entry.kind == DefinitionKind::Type;
        // Lines cannot tell what holds what within one of them, so the kinds do.
        if self.line == later.line && self.line == *self.extent.end() {
            return is_type(self) && !is_type(later);
        }
        let is_other_name = [self.kind, later.kind] == [DefinitionKind::Function; 2]
            && (self.line, &self.extent) == (later.line, &later.extent);
        self.extent.contains(&later.line) && !is_other_name
    }
}

fn nest(entries: &mut [OutlineEntry]) {
    let mut open: Vec<usize> = Vec::new();
    for index in 0..entries.len() {
        while open
            .pop_if(|outer| !entries[*outer].encloses(&entries[index]))
            .is_some()
        {}
        entries[index].depth = open.len();
        open.push(index);
    }
}
