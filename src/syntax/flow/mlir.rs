//! Reads MLIR into [`Step`]s.
//!
//! An operation's custom syntax is unknown to the grammar, which therefore often runs one operation
//! into the next. Names and regions are reliable, so a step is a name with the regions after it.

use bstr::ByteSlice;

use super::builder::{MAX_DEPTH, children};
use super::table::{FlowTable, Role};
use super::{Kind, Step};
use crate::syntax::Node;
use crate::text::{Cancel, Span};

pub(super) struct MlirStepBuilder<'a> {
    pub text: &'a [u8],
    pub table: &'a FlowTable,
    pub cancel: &'a Cancel,
}

impl MlirStepBuilder<'_> {
    pub fn read(&self, node: Node, depth: usize) -> Step {
        if depth == MAX_DEPTH {
            return Step::new(node.byte_range(), Kind::TooDeep, Vec::new());
        }
        let mut parts = Vec::new();
        let pieces = self.names_and_regions(node);
        let mut rest = &pieces[..];
        while let Some((&piece, after)) = rest.split_first() {
            let role = self.role(piece);
            let takes_regions = matches!(role, Some(Role::If | Role::Loop));
            let (regions, after) = after.split_at(if takes_regions {
                self.own_regions(after)
            } else {
                0
            });
            rest = after;
            let regions: Vec<_> = regions
                .iter()
                .map(|&region| self.read(region, depth + 1))
                .collect();
            parts.extend(match role {
                None => Some(self.read(piece, depth + 1)),
                Some(role) => self.operation(piece, role, regions),
            });
        }
        Step::new(node.byte_range(), Kind::Uncertain, parts)
    }

    /// The regions and the names of known operations in a node, leaving out those in its regions.
    fn names_and_regions<'t>(&self, node: Node<'t>) -> Vec<Node<'t>> {
        let mut found = Vec::new();
        let mut waiting = children(node);
        waiting.reverse();
        while let Some(node) = waiting.pop().filter(|_| !self.cancel.is_cancelled()) {
            if node.kind() == "region" || self.role(node).is_some() {
                found.push(node);
            } else if !matches!(node.kind(), "type" | "attribute") {
                waiting.extend(children(node).into_iter().rev());
            }
        }
        found
    }

    fn role(&self, node: Node) -> Option<Role> {
        let name = match node.kind() {
            "custom_op_name" | "bare_id" => &self.text[node.byte_range()],
            "string_literal"
                if self.text[node.end_byte()..]
                    .trim_ascii_start()
                    .starts_with(b"(") =>
            {
                self.text[node.byte_range()].trim_with(|c| c == '"')
            }
            _ => return None,
        };
        self.table.role(name.to_str().ok()?)
    }

    /// How many of the pieces after an operation's name are its regions.
    fn own_regions(&self, pieces: &[Node]) -> usize {
        let is_joined = |pair: &&[Node]| {
            let between = self.text[pair[0].end_byte()..pair[1].start_byte()].lines();
            let mut words =
                between.map(|line| line[..line.find("//").unwrap_or(line.len())].trim_ascii());
            pair[1].kind() == "region"
                && words.all(|word| matches!(word, b"" | b"," | b"else" | b"do"))
        };
        match pieces.first() {
            Some(first) if first.kind() == "region" => {
                1 + pieces.windows(2).take_while(is_joined).count()
            }
            _ => 0,
        }
    }

    fn operation(&self, name: Node, role: Role, regions: Vec<Step>) -> Option<Step> {
        let start = self.results_start(name.start_byte());
        if matches!(role, Role::Test | Role::LinkedLoop) {
            let span = start..self.end_of_operation(name.end_byte());
            let header = name.start_byte()..span.end;
            let kind = if role == Role::Test {
                Kind::ExitTest
            } else {
                Kind::Loop {
                    header,
                    trailer: None,
                }
            };
            return Some(Step::new(span, kind, Vec::new()));
        }
        let span = start..regions.last()?.span.end;
        let header = self.trimmed(name.start_byte()..regions[0].span.start);
        if role == Role::Loop {
            return Some(Step::new(
                span,
                Kind::Loop {
                    header,
                    trailer: None,
                },
                regions,
            ));
        }
        let operands = name.end_byte()..header.end.max(name.end_byte());
        let types = self.text[operands.clone()]
            .find("->")
            .unwrap_or(operands.len());
        let condition = self.trimmed(operands.start..operands.start + types);
        let mut regions = regions.into_iter();
        let then = regions.next()?;
        let otherwise = regions.next();
        let middle = then.span.end;
        let test = Step::new(condition.clone(), Kind::Test, Vec::new());
        let mut arms = vec![Step::arm(
            start..middle,
            start,
            Some(condition),
            vec![test, then],
        )];
        arms.extend(otherwise.map(|body| Step::arm(middle..span.end, middle, None, vec![body])));
        Some(Step::conditions(span, arms.len() == 2, arms))
    }

    /// Where `%0 = name` starts, given where the name does.
    fn results_start(&self, name: usize) -> usize {
        let is_result = |byte: &&u8| byte.is_ascii_alphanumeric() || b"%_:,=.$- \t".contains(byte);
        name - self.text[..name].iter().rev().take_while(is_result).count()
    }

    /// The end of the first line on which all the brackets opened since `from` are closed.
    fn end_of_operation(&self, from: usize) -> usize {
        let mut open = 0usize;
        let length = self.text[from..].iter().position(|byte| {
            match byte {
                b'(' | b'{' => open += 1,
                b')' | b'}' if open == 0 => return true,
                b')' | b'}' => open -= 1,
                _ => {}
            }
            open == 0 && *byte == b'\n'
        });
        length.map_or(self.text.len(), |length| from + length)
    }

    /// Without the blanks around it, or the parenthesis that opens a list of regions.
    fn trimmed(&self, span: Span) -> Span {
        let text = self.text[span.clone()].trim_ascii_start();
        let start = span.end - text.len();
        start..start + text.trim_end_with(|c| c == '(' || c.is_whitespace()).len()
    }
}
