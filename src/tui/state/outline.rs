//! A file's outline, indexed on a worker so that drawing never has to go through all of it.

use std::iter::successors;
use std::sync::Arc;

use crate::syntax::{BuildConditions, Outline, OutlineEntry};

/// More nested definitions on one line than a row has room to name.
const MAX_NESTED_IN_A_LINE: usize = 16;

pub struct IndexedOutline {
    outline: Arc<Outline>,
    pub conditions: Arc<BuildConditions>,
    /// For each entry, the one that encloses it.
    parents: Vec<Option<u32>>,
}

impl IndexedOutline {
    pub fn new(outline: Arc<Outline>) -> IndexedOutline {
        let mut open = Vec::new();
        let parents = (0..).zip(&outline.entries).map(|(index, entry)| {
            open.truncate(entry.depth);
            let parent = open.last().copied();
            open.push(index);
            parent
        });
        IndexedOutline {
            parents: parents.collect(),
            conditions: Arc::default(),
            outline,
        }
    }

    pub fn entries(&self) -> &[OutlineEntry] {
        &self.outline.entries
    }

    /// The entries around a line, innermost first. Of those side by side on it, only the first.
    pub fn enclosing(&self, line: usize) -> impl Iterator<Item = &OutlineEntry> {
        let entries = self.entries();
        let holds_line = move |entry: &OutlineEntry| entry.extent.contains(&line);
        let next = entries.partition_point(|entry| entry.line < line);
        let nested = (next..entries.len())
            .take(MAX_NESTED_IN_A_LINE)
            .take_while(|&index| {
                let is_deeper = index == next || entries[index].depth > entries[index - 1].depth;
                is_deeper && holds_line(&entries[index])
            });
        let innermost = nested.last().or(next.checked_sub(1));
        successors(innermost, |&index| Some(self.parents[index]? as usize))
            .map(|index| &entries[index])
            .filter(move |entry| holds_line(entry))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::{Document, Language};

    #[test]
    fn it_finds_the_same_entries_as_a_scan_of_the_outline() {
        let source = "mod a {\n    struct B { c: u8, d: u8 }\n\n    fn e() {\n        fn f() {\n        }\n        g();\n    }\n}\n\nfn h() {}\n";
        let document = Document::of_text(Language::of_path(b"a.rs"), source);
        let outline = Arc::new(Outline::of(&document, None));
        let indexed = IndexedOutline::new(outline.clone());
        assert!(indexed.enclosing(6).count() >= 2);
        for line in document.lines() {
            let mut found: Vec<_> = indexed.enclosing(line).collect();
            found.reverse();
            let scanned: Vec<_> = outline.around(line).collect();
            assert_eq!(found, scanned, "line {line}");
        }
    }
}
