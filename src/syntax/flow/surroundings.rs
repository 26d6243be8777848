//! Finds and reads the stretch of code that decides whether one line runs.

use bstr::ByteSlice;

use super::table::{FlowTable, Role};
use super::{Kind, Step, read_steps};
use crate::syntax::{Context, Document, Node, Tree};
use crate::text::{Cancel, Span};

/// A parse error that swallows one of these may have changed what is nested in what.
const STRUCTURAL_WORDS: [&[u8]; 16] = [
    b"if", b"elif", b"else", b"for", b"while", b"do", b"switch", b"match", b"case", b"default",
    b"goto", b"break", b"try", b"except", b"catch", b"def",
];

pub struct Surroundings {
    /// The function around the line, or the script that it is part of.
    pub scope: Step,
    /// From the line's first code to its end. A comment or blank line stands for the code after it.
    pub code: Span,
    /// Whether a label may be reached by a `goto` that a macro hides.
    pub hides_gotos: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unreadable {
    #[error("the file takes too long to parse")]
    Unparsed,
    #[error("the code around this line does not parse")]
    SyntaxError,
    #[error("the code around this line is nested too deeply")]
    TooDeep,
}

impl Surroundings {
    /// `None` where no control flow surrounds the line, or its language has no table.
    pub fn of(
        document: &Document,
        tree: Option<&Tree>,
        line: usize,
        cancel: &Cancel,
    ) -> Result<Option<Surroundings>, Unreadable> {
        let Some(table) = FlowTable::of(document.language) else {
            return Ok(None);
        };
        let tree = tree.ok_or(Unreadable::Unparsed)?;
        let text = &document.text[..];
        let start = first_code(document, line);
        let path = path_to(tree, start);
        if trails_its_block(document, line, start) {
            return Ok(None);
        }
        let scope = if document.language.name() == "mlir" {
            mlir_scope(&path)
        } else {
            scope(table, &path)
        };
        let Some(scope) = scope else {
            let is_lost = path
                .iter()
                .any(|node| node.is_error() && is_structural(text, *node));
            return if is_lost {
                Err(Unreadable::SyntaxError)
            } else {
                Ok(None)
            };
        };
        let is_fragment =
            table.role(scope.kind()) != Some(Role::Function) && path.iter().any(Node::is_error);
        if is_fragment || is_garbled(text, scope) {
            return Err(Unreadable::SyntaxError);
        }
        let Some(scope) = read_steps(document, table, scope, Some(start), cancel) else {
            return Ok(None);
        };
        if scope.around(start).any(|step| step.kind == Kind::TooDeep) {
            return Err(Unreadable::TooDeep);
        }
        let code = start..document.span_of(document.line_of(start)).end;
        Ok(Some(Surroundings {
            scope,
            code,
            hides_gotos: table.has_macros,
        }))
    }
}

/// The offset of the first code on or after a line.
fn first_code(document: &Document, line: usize) -> usize {
    let span = document.span_of(line);
    // `} else {` belongs with what it opens, not with what it closes.
    let closed = document.line(line).trim_ascii_start().strip_prefix(b"}");
    let opened =
        closed.filter(|rest| rest.contains(&b'{') || rest.trim_ascii_start().starts_with(b"else"));
    let mut offset = opened.map_or(span.start, |rest| span.end - rest.len());
    let regions = &document.markup().regions;
    let mut ahead = regions[regions.partition_point(|region| region.span.end <= offset)..].iter();
    loop {
        offset = document.text.len() - document.text[offset..].trim_ascii_start().len();
        match ahead.next() {
            Some(region) if region.context == Context::Comment && region.span.start <= offset => {
                offset = offset.max(region.span.end)
            }
            _ => return offset,
        }
    }
}

/// The nodes around an offset, outermost first.
fn path_to(tree: &Tree, offset: usize) -> Vec<Node<'_>> {
    let mut cursor = tree.walk();
    let mut path = vec![cursor.node()];
    while cursor.goto_first_child_for_byte(offset).is_some() && cursor.node().start_byte() <= offset
    {
        path.push(cursor.node());
    }
    path
}

/// Whether a line is a comment at the end of a block, and so says nothing about the code after it.
fn trails_its_block(document: &Document, line: usize, next_code: usize) -> bool {
    let indent = |line| document.line(line).find_not_byteset(b" \t").unwrap_or(0);
    indent(line) > indent(document.line_of(next_code))
        && document.text.get(next_code) != Some(&b'}')
}

fn scope<'t>(table: &FlowTable, path: &[Node<'t>]) -> Option<Node<'t>> {
    let role = |node: &Node| table.role(node.kind()).filter(|_| node.is_named());
    let mut functions = path
        .iter()
        .filter(|node| role(node) == Some(Role::Function));
    // With macros about, what looks like an inner function is a macro and its block.
    let function = if table.has_macros {
        functions.next()
    } else {
        functions.next_back()
    };
    let outermost = || {
        path.iter()
            .find(|node| role(node).is_some_and(|role| role != Role::ConditionalText))
    };
    function.or_else(outermost).copied()
}

fn mlir_scope<'t>(path: &[Node<'t>]) -> Option<Node<'t>> {
    let function = path.iter().rfind(|node| node.kind() == "func_operation");
    function.or(path.get(1)).copied()
}

/// Most parse errors are a macro with odd arguments, and leave the statements around them intact.
fn is_garbled(text: &[u8], scope: Node) -> bool {
    let mut waiting = vec![scope];
    while let Some(node) = waiting.pop() {
        if node.is_missing() && matches!(node.kind(), "}" | "#endif")
            || node.is_error() && is_structural(text, node)
        {
            return true;
        }
        if !node.is_error() {
            waiting.extend(node.children(&mut node.walk()).filter(Node::has_error));
        }
    }
    false
}

fn is_structural(text: &[u8], error: Node) -> bool {
    let text = &text[error.byte_range()];
    let count = |brace| memchr::memchr_iter(brace, text).count();
    let mut words = text.fields_with(|c| !c.is_alphanumeric() && c != '_');
    count(b'{') != count(b'}')
        || text.starts_with(b"#")
        || words.any(|word| STRUCTURAL_WORDS.contains(&word))
}
