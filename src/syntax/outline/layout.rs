//! How far each of the lexer's definitions extends, judged from brackets and indentation.

use std::convert::Infallible;
use std::sync::Arc;

use crate::syntax::directives::end_of_define;
use crate::syntax::lexer::{Code, Layout};
use crate::syntax::{Analysis, Definition, DefinitionKind, Document};
use crate::text::Span;

/// For each definition in the document's markup, an offset in its last line.
pub struct Ends(pub Vec<usize>);

impl Analysis for Ends {
    fn memory(&self, _: &Document) -> usize {
        size_of_val(&*self.0)
    }
}

pub fn ends(document: &Document) -> Arc<Ends> {
    let Ok(ends) = document.analysis(|| Ok::<_, Infallible>(Ends(find_ends(document))));
    ends
}

fn find_ends(document: &Document) -> Vec<usize> {
    let markup = document.markup();
    let definitions = &markup.definitions;
    if definitions.is_empty() {
        return Vec::new();
    }
    let layout = document.language.table().definitions.layout();
    let mut ends: Vec<usize> = definitions
        .iter()
        .map(|definition| definition.name.start)
        .collect();
    let mut open: Vec<Heading> = Vec::new();
    let mut next = 0;
    let mut last_end = 0;
    let mut code = Code::new(&document.text, &markup.regions);
    let mut depth = 0;
    while let Some(line) = Line::read(&mut code, &mut depth, layout) {
        // Of several definitions on a line, the lines below belong to the first.
        let first = definitions
            .get(next)
            .filter(|definition| definition.name.start < line.end);
        let has_ended = |heading: &mut Heading| match first {
            None if layout.clauses && heading.has_clause(&line, &document.text) => false,
            _ if !layout.flat => heading.ends_before(&line, first),
            Some(first) => heading.gives_way_to(&line, first),
            None => false,
        };
        while let Some(heading) = open.pop_if(has_ended) {
            ends[heading.index] = last_end;
        }
        last_end = line.end - 1;
        open.extend(first.map(|definition| Heading {
            index: next,
            kind: definition.kind,
            name: definition.name.clone(),
            line,
        }));
        let later = definitions[next..].iter();
        next += later
            .take_while(|found| found.name.start < line.end)
            .count();
    }
    for heading in open {
        ends[heading.index] = last_end;
    }
    for (index, pair) in definitions.windows(2).enumerate() {
        // `namespace a::b` opens both.
        if &document.text[pair[0].name.end..pair[1].name.start] == b"::" {
            ends[index + 1] = ends[index];
        }
    }
    for (definition, end) in definitions.iter().zip(&mut ends) {
        // The indented lines below a `#define` are those of the function that it stands in.
        if definition.kind == DefinitionKind::Macro
            && let Some(directive_end) = end_of_define(&document.text, definition.name.start)
        {
            *end = directive_end.min(*end);
        }
        *end = definition.name.start.max(*end);
    }
    ends
}

/// A line with code on it, and the further lines of any string or comment that starts there.
#[derive(Clone, Copy)]
struct Line {
    start: usize,
    end: usize,
    indent: usize,
    /// How many brackets are open at its start.
    depth: isize,
    /// Whether it carries on a definition that is indented just as far.
    carries_on: bool,
    starts_by_closing: bool,
}

impl Line {
    fn read(code: &mut Code, depth: &mut isize, layout: Layout) -> Option<Line> {
        let (start, indent) = loop {
            let start = code.at();
            let indent = layout.indent(code.rest());
            code.skip_blanks();
            match code.peek()? {
                b'\n' => code.advance(1),
                _ if layout.is_directive(code.rest()) => {
                    code.pass_next([b'\n'])?;
                }
                _ => break (start, indent),
            }
        };
        let depth_before = *depth;
        let starts_by_closing = code.peek() == Some(b'}');
        let carries_on =
            matches!(code.peek(), Some(b'{' | b'>')) || { *code }.word().is_some_and(|word| {
                matches!(
                    &code.text[word],
                    b"where"
                        | b"rescue"
                        | b"ensure"
                        | b"end"
                        | b"endef"
                        | b"endfunction"
                        | b"endmacro"
                )
            });
        while let Some(byte) = code.pass_next(*b"\n([{)]}") {
            match byte {
                b'\n' => break,
                b'(' | b'[' | b'{' => *depth += 1,
                b')' | b']' | b'}' => *depth -= 1,
                _ => {}
            }
        }
        Some(Line {
            start,
            end: code.at(),
            indent,
            depth: depth_before,
            carries_on,
            starts_by_closing,
        })
    }
}

/// A definition whose end has not been met yet.
struct Heading {
    index: usize,
    kind: DefinitionKind,
    name: Span,
    line: Line,
}

impl Heading {
    fn ends_before(&self, line: &Line, defined: Option<&Definition>) -> bool {
        if line.indent > self.line.indent || line.indent == self.line.indent && line.carries_on {
            return false;
        }
        // A neighbour ends it even if its brackets never closed. But a namespace's contents are
        // often not indented, and a macro stands at the margin wherever it is.
        let is_neighbour = defined.is_some_and(|definition| match (self.kind, definition.kind) {
            (DefinitionKind::Member, _) => false,
            (outer, DefinitionKind::Macro) => outer == DefinitionKind::Macro,
            _ => true,
        });
        is_neighbour && !line.starts_by_closing || line.depth <= self.line.depth
    }

    fn has_clause(&self, line: &Line, text: &[u8]) -> bool {
        line.indent == self.line.indent
            && text[line.start + line.indent..].starts_with(&text[self.name.clone()])
    }

    /// In assembly and prose, functions hold labels and headings hold those with more `#`.
    fn gives_way_to(&self, line: &Line, definition: &Definition) -> bool {
        match (self.kind, definition.kind) {
            (DefinitionKind::Member, DefinitionKind::Member) => {
                definition.name.start.saturating_sub(line.start)
                    <= self.name.start.saturating_sub(self.line.start)
            }
            (DefinitionKind::Function, next) => {
                matches!(next, DefinitionKind::Function | DefinitionKind::Variable)
            }
            _ => true,
        }
    }
}
