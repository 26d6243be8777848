//! Divides a document into passages that each do one thing: a definition with its comment, or a
//! stretch of what lies between definitions. The index and a question's results share them.

use memchr::{memchr, memchr_iter};

use super::heading::{heading_start, licence_end, line_start_of};
use super::{layout, owner};
use crate::syntax::{Context, Definition, DefinitionKind, Document};
use crate::text::Span;

/// What lies between definitions is taken this many lines at a time.
const STRETCH_LINES: usize = 48;

/// A larger text is generated, and has long stretches and no passages for lesser definitions.
const HAND_WRITTEN_BYTES: usize = 1 << 20;
const GENERATED_STRETCH_LINES: usize = 240;

/// A shorter stretch, such as a closing bracket, joins the passage before it.
const MIN_STRETCH_BYTES: usize = 24;

/// The functions within a longer one are passages of their own.
const MAX_WHOLE_BYTES: usize = 8 << 10;

/// A signature may take this much before its docstring.
const MAX_SIGNATURE_BYTES: usize = 1 << 10;

/// Nested keys of data are divided no further than this.
const MAX_KEY_DEPTH: usize = 2;

/// They follow one another with no gap, from the end of any licence on. So a type's passage ends
/// where that of its first method starts.
#[derive(Clone, Debug)]
pub struct Passage {
    pub span: Span,
    pub definition: Option<Definition>,
    /// Where its comment, its first line and any docstring end.
    pub heading_end: usize,
    /// The name of the type that it lies in, or is a method of.
    pub owner: Option<Span>,
    /// Whether it lies in a module of tests, which Rust keeps in the file that they test.
    pub is_test: bool,
}

struct Divider<'a> {
    document: &'a Document,
    is_generated: bool,
    passages: Vec<Passage>,
    /// The definitions around the current offset, each with the end of its last line.
    open: Vec<(&'a Definition, usize)>,
    /// Where the last passage's definition ends.
    covered: usize,
    /// The latest module of tests.
    tests: Span,
}

pub fn passages(document: &Document) -> Vec<Passage> {
    let mut divider = Divider {
        document,
        is_generated: document.offset > 0 || document.text.len() > HAND_WRITTEN_BYTES,
        passages: Vec::new(),
        open: Vec::new(),
        covered: licence_end(document).max(document.own.start),
        tests: 0..0,
    };
    let has_main = document
        .markup()
        .definitions
        .iter()
        .any(|definition| definition.kind >= DefinitionKind::Function);
    if divider.is_generated && !has_main {
        divider.close(document.own.end);
        return divider.passages;
    }
    let ends = layout::ends(document);
    let definitions = document
        .markup()
        .definitions
        .iter()
        .zip(ends.0.iter().copied());
    for (definition, end) in
        definitions.filter(|(found, _)| document.own.contains(&found.name.start))
    {
        divider.add(definition, end);
    }
    divider.close(document.own.end);
    divider.passages
}

impl<'a> Divider<'a> {
    fn add(&mut self, definition: &'a Definition, end: usize) {
        let text = &self.document.text;
        let Definition { name, kind } = definition;
        if text[..name.end].ends_with(b"mod tests") {
            self.tests = line_start_of(text, name.start)..end;
        }
        let free_from = self
            .passages
            .last()
            .map_or(self.covered, |last| last.heading_end);
        // Checked first, or each name of a minified file would be measured against its one line.
        if name.start < free_from || (self.is_generated && *kind < DefinitionKind::Function) {
            return;
        }
        while self.open.pop_if(|(_, end)| *end <= name.start).is_some() {}
        let is_whole = |(outer, end): &(&Definition, usize)| {
            outer.kind == DefinitionKind::Function && end - outer.name.start <= MAX_WHOLE_BYTES
        };
        if self.open.last().is_some_and(is_whole) {
            return;
        }
        let is_block = memchr(b'\n', &text[name.start..end]).is_some();
        let is_main = *kind >= DefinitionKind::Function;
        let is_in_type = self
            .open
            .last()
            .is_some_and(|(outer, _)| outer.kind == DefinitionKind::Type);
        let may_stand_alone = match kind {
            DefinitionKind::Member => {
                is_block
                    && self.document.language.is_prose_or_data()
                    && (self.open.len() < MAX_KEY_DEPTH
                        || self.document.language.name() == "markdown")
            }
            DefinitionKind::Variable | DefinitionKind::Constant => !is_in_type,
            DefinitionKind::Macro => is_block,
            _ => true,
        };
        if !may_stand_alone || !(is_main || is_block || self.follows_comment(name.start)) {
            return;
        }
        let line_start = line_start_of(text, name.start);
        let start = heading_start(self.document, line_start, *kind).max(free_from);
        if !is_main && !is_block && start >= line_start {
            return;
        }
        self.close(start);
        let end = self.line_end(end);
        let is_callable = matches!(kind, DefinitionKind::Function | DefinitionKind::Declaration);
        let named_owner = is_callable
            .then(|| owner::named_at_end(&text[..name.start]))
            .flatten();
        self.passages.push(Passage {
            span: start..end,
            definition: Some(definition.clone()),
            heading_end: self.heading_end(name, end),
            owner: named_owner.or_else(|| self.type_around(start)),
            is_test: self.tests.contains(&name.start),
        });
        self.covered = end;
        self.open.push((definition, end));
    }

    /// A cheap test, since most one-line definitions have no comment.
    fn follows_comment(&self, name_start: usize) -> bool {
        const NEAR_BYTES: usize = 200;
        let regions = &self.document.markup().regions;
        let before =
            regions[..regions.partition_point(|region| region.span.end <= name_start)].last();
        before.is_some_and(|region| {
            region.context == Context::Comment && name_start - region.span.end < NEAR_BYTES
        })
    }

    /// Ends the last passage, and fills what is left up to `until` with stretches.
    fn close(&mut self, until: usize) {
        let text = &self.document.text;
        let lines = if self.is_generated {
            GENERATED_STRETCH_LINES
        } else {
            STRETCH_LINES
        };
        let mut start = self.covered.min(until);
        if let Some(last) = self.passages.last_mut() {
            last.span.end = start;
        }
        while start < until {
            let last = memchr_iter(b'\n', &text[start..until]).nth(lines - 1);
            let mut end = last.map_or(until, |at| start + at + 1);
            if self.is_generated {
                end = self.next_line_of_code(end).min(until);
            }
            let length = text[start..end].trim_ascii().len();
            let owner = self.type_around(start);
            match self.passages.last_mut() {
                Some(last) if length < MIN_STRETCH_BYTES => last.span.end = end,
                None if length == 0 => {}
                _ => self.passages.push(Passage {
                    span: start..end,
                    definition: None,
                    heading_end: start,
                    owner,
                    is_test: self.tests.contains(&start),
                }),
            }
            start = end;
        }
    }

    /// The first line from this one on that starts in no comment or string. The lexer can start there.
    fn next_line_of_code(&self, mut line_start: usize) -> usize {
        let text = &self.document.text;
        let regions = &self.document.markup().regions;
        while let Some(region) =
            regions.get(regions.partition_point(|region| region.span.end <= line_start))
            && region.span.start < line_start
        {
            let last = region.span.end - 1;
            line_start = memchr(b'\n', &text[last..]).map_or(text.len(), |at| last + at + 1);
        }
        line_start
    }

    fn type_around(&self, offset: usize) -> Option<Span> {
        let mut around = self.open.iter().rev();
        let found = around.find(|(outer, end)| outer.kind == DefinitionKind::Type && offset < *end);
        found.map(|(outer, _)| outer.name.clone())
    }

    fn heading_end(&self, name: &Span, end: usize) -> usize {
        let regions = &self.document.markup().regions;
        let latest = end.min(name.end + MAX_SIGNATURE_BYTES);
        let after =
            regions[regions.partition_point(|region| region.span.start < name.end)..].iter();
        let docstring = after
            .take_while(|region| region.span.start < latest)
            .find(|region| {
                let is_first = || {
                    self.document.text[..region.span.start]
                        .trim_ascii_end()
                        .ends_with(b":")
                };
                self.document.text[region.span.clone()].ends_with(b"\"\"\"") && is_first()
            });
        // What follows a class's first line may be the docstring of its first method.
        let definitions = &self.document.markup().definitions;
        let next = definitions
            .get(definitions.partition_point(|definition| definition.name.start <= name.start));
        let own =
            docstring.filter(|region| next.is_none_or(|next| next.name.start > region.span.start));
        self.line_end(own.map_or(name.end, |region| region.span.end))
            .min(end)
    }

    fn line_end(&self, offset: usize) -> usize {
        let own = &self.document.text[..self.document.own.end];
        let rest = own.get(offset..).unwrap_or_default();
        memchr(b'\n', rest).map_or(own.len(), |at| offset + at + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Language;

    /// Each passage as `owner.name: its first line`.
    fn divided(path: &str, text: &str) -> Vec<String> {
        let document = Document::of_text(Language::of_path(path.as_bytes()), text);
        let all = passages(&document);
        assert!(
            all.windows(2)
                .all(|pair| pair[0].span.end == pair[1].span.start)
        );
        let row = |passage: Passage| {
            let owner = passage.owner.map_or("", |span| &text[span]);
            let name = passage
                .definition
                .map_or("", |definition| &text[definition.name]);
            format!(
                "{owner}.{name}: {}",
                text[passage.span].trim().lines().next().unwrap()
            )
        };
        all.into_iter().map(row).collect()
    }

    #[test]
    fn a_definition_takes_its_comment_and_a_licence_is_left_out() {
        let text = "// Copyright 2001.\n\n#include <pots/and/pans.h>\n#define CUPS 2\n\n\
            SYSCALL_DEFINE0(rest)\n{\n}\n\n/* Boils. */\n\nstatic int\nboil(void)\n{\n}\n";
        assert_eq!(
            divided("a.c", text),
            [
                ".: #include <pots/and/pans.h>",
                ".rest: SYSCALL_DEFINE0(rest)",
                ".boil: /* Boils. */"
            ]
        );
    }

    #[test]
    fn a_method_has_its_owner_and_keeps_its_inner_functions() {
        let text = "class Pot:\n    size = 1\n    @cached\n    def boil(self):\n        def stir(): ...\n\
            \x20   temperature_when_boiling = 100\n";
        assert_eq!(
            divided("a.py", text),
            [
                ".Pot: class Pot:",
                "Pot.boil: @cached",
                "Pot.: temperature_when_boiling = 100"
            ]
        );
    }
}
