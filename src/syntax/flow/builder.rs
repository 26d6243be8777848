//! Reads a syntax tree into [`Step`]s.

use bstr::ByteSlice;

use super::table::{FlowTable, Role};
use super::{Jump, Kind, Step};
use crate::syntax::Node;
use crate::text::{Cancel, Span};

/// Far beyond code that people write, and shallow enough for any thread's stack.
pub(super) const MAX_DEPTH: usize = 250;

/// No call that never returns has a longer name.
const MAX_CALLEE_BYTES: usize = 64;

pub(super) struct StepBuilder<'a> {
    pub text: &'a [u8],
    pub table: &'a FlowTable,
    /// Functions that do not cover this offset are passed over.
    focus: Option<usize>,
    cancel: &'a Cancel,
    /// What a `break` or `continue` could mean here, outermost first.
    targets: Vec<BreakTarget<'a>>,
    depth: usize,
    in_function: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BreakTarget<'a> {
    Loop(usize),
    Switch(usize),
    Named(&'a [u8], usize),
}

impl<'a> StepBuilder<'a> {
    pub fn new(
        text: &'a [u8],
        table: &'a FlowTable,
        focus: Option<usize>,
        cancel: &'a Cancel,
    ) -> Self {
        StepBuilder {
            text,
            table,
            focus,
            cancel,
            targets: Vec::new(),
            depth: 0,
            in_function: false,
        }
    }

    /// `None` where nothing in the node bears on control flow.
    pub fn read(&mut self, node: Node) -> Option<Step> {
        if node.child_count() == 0 && self.role(node).is_none() || self.cancel.is_cancelled() {
            return None;
        }
        if self.depth == MAX_DEPTH {
            return Some(Step::new(node.byte_range(), Kind::TooDeep, Vec::new()));
        }
        self.depth += 1;
        let step = self.read_by_role(node);
        self.depth -= 1;
        step
    }

    fn read_by_role(&mut self, node: Node) -> Option<Step> {
        let Some(role) = self.role(node) else {
            return self.group(node, Kind::Uncertain);
        };
        match role {
            Role::Function | Role::Closure => self.function(node, role),
            Role::Block
                if children(node)
                    .iter()
                    .any(|&part| self.role(part) == Some(Role::Handler)) =>
            {
                Some(self.handled(node))
            }
            Role::Block | Role::Else => self.block(node),
            Role::Unless => self.unless(node),
            Role::Call if self.repeats_block(node) => self.repetition(node),
            Role::ConditionalText => Some(self.conditional_text(node)),
            Role::If => self.if_chain(node),
            Role::ValueFirstIf => self.value_first_if(node),
            Role::LetElse => self.let_else(node),
            Role::Switch | Role::ExhaustiveSwitch => Some(self.switch(node, role)),
            Role::Case => Some(self.buried_case(node)),
            Role::Test => Some(self.test(node)),
            Role::Loop => self.repetition(node),
            Role::Comprehension => self.comprehension(node),
            Role::Try => self.group(node, Kind::Try),
            Role::MayReturn => {
                let exit = self.whole(node, Kind::Jump(Jump::Return));
                Some(Step::new(node.byte_range(), Kind::Uncertain, vec![exit]))
            }
            Role::GotoLabel | Role::BreakLabel => self.labelled(node, role),
            Role::Return | Role::Throw | Role::Break | Role::Continue | Role::Goto | Role::Call => {
                match self.jump(node, role) {
                    Some(jump) => Some(self.whole(node, Kind::Jump(jump))),
                    None => self.group(node, Kind::Uncertain),
                }
            }
            Role::Attribute
            | Role::Handler
            | Role::KeywordJump
            | Role::LoopClause
            | Role::LinkedLoop
            | Role::OwnLabel
            | Role::Fallthrough => self.group(node, Kind::Uncertain),
        }
    }

    pub fn role(&self, node: Node) -> Option<Role> {
        let role = self.table.role(node.kind()).filter(|_| node.is_named())?;
        if role != Role::KeywordJump {
            return Some(role);
        }
        Some(match node.child(0)?.kind().trim_end_matches('@') {
            "throw" => Role::Throw,
            "break" => Role::Break,
            "continue" => Role::Continue,
            _ => Role::Return,
        })
    }

    pub fn read_all(&mut self, nodes: &[Node]) -> Vec<Step> {
        nodes.iter().filter_map(|&node| self.read(node)).collect()
    }

    pub fn whole(&mut self, node: Node, kind: Kind) -> Step {
        Step::new(node.byte_range(), kind, self.read_all(&children(node)))
    }

    pub fn group(&mut self, node: Node, kind: Kind) -> Option<Step> {
        Some(self.whole(node, kind)).filter(|step| !step.parts.is_empty())
    }

    pub fn test(&mut self, node: Node) -> Step {
        let parts = match self.role(node) {
            Some(Role::Test) => self.read_all(&children(node)),
            _ => self.read_all(&[node]),
        };
        Step::new(node.byte_range(), Kind::Test, parts)
    }

    pub fn within<T>(
        &mut self,
        target: Option<BreakTarget<'a>>,
        read: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.targets.len();
        self.targets.extend(target);
        let result = read(self);
        self.targets.truncate(outer);
        result
    }

    /// Statements that run in order.
    pub fn sequence(&mut self, span: Span, statements: &[Node]) -> Step {
        let mut parts = Vec::new();
        for (index, &node) in statements.iter().enumerate() {
            let previous = statements[..index].last().copied();
            if let Some(head) = previous.and_then(|previous| self.macro_head(previous)) {
                parts.push(self.macro_statement(head.byte_range(), node));
            } else if let Some(header) = self.loop_parsed_as_declaration(node) {
                parts.push(self.macro_statement(header, node));
            } else if previous.is_some_and(|previous| self.role(previous) == Some(Role::Attribute))
            {
                parts.push(Step::new(
                    node.byte_range(),
                    Kind::Uncertain,
                    self.read_all(&[node]),
                ));
            } else {
                parts.extend(self.read(node));
            }
        }
        Step::new(span, Kind::Sequence, parts)
    }

    fn block(&mut self, node: Node) -> Option<Step> {
        let label = self.own_label(node);
        let body = self.within(label, |builder| {
            builder.sequence(node.byte_range(), &children(node))
        });
        match label {
            Some(_) => Some(Step::new(node.byte_range(), Kind::Uncertain, vec![body])),
            None => Some(body).filter(|body| !body.parts.is_empty()),
        }
    }

    /// A block that ends in its own handlers.
    fn handled(&mut self, node: Node) -> Step {
        let all = children(node);
        let count = all
            .iter()
            .take_while(|&&part| self.role(part) != Some(Role::Handler))
            .count();
        let mut parts =
            vec![self.sequence(node.start_byte()..all[count].start_byte(), &all[..count])];
        for &handler in &all[count..] {
            parts.push(self.sequence(handler.byte_range(), &children(handler)));
        }
        Step::new(node.byte_range(), Kind::Try, parts)
    }

    fn function(&mut self, node: Node, role: Role) -> Option<Step> {
        if role == Role::Function && self.in_function && self.table.has_macros {
            let body = node.child_by_field_name("body")?;
            return Some(self.macro_statement(node.start_byte()..body.start_byte(), body));
        }
        if self
            .focus
            .is_some_and(|focus| !node.byte_range().contains(&focus))
        {
            return None;
        }
        let targets = std::mem::take(&mut self.targets);
        let in_function = self.in_function;
        self.in_function |= role == Role::Function;
        let function = self.group(node, Kind::Function);
        self.targets = targets;
        self.in_function = in_function;
        function
    }

    fn conditional_text(&mut self, node: Node) -> Step {
        let mut statements = children(node);
        let alternative = node.child_by_field_name("alternative");
        statements.retain(|&statement| Some(statement) != alternative);
        let end = alternative.map_or(node.end_byte(), |other| other.start_byte());
        let mut parts = vec![self.sequence(node.start_byte()..end, &statements)];
        parts.extend(alternative.and_then(|other| self.read(other)));
        Step::new(node.byte_range(), Kind::Uncertain, parts)
    }

    /// A header without the comments and the colon between it and its body.
    pub fn before_body(&self, node: Node, header: Span) -> Span {
        let end = node
            .children(&mut node.walk())
            .take_while(|child| child.end_byte() <= header.end)
            .filter(|child| !child.is_extra() && child.kind() != ":")
            .last()
            .map_or(header.end, |last| last.end_byte());
        header.start..end
    }

    fn labelled(&mut self, node: Node, role: Role) -> Option<Step> {
        let children = children(node);
        let (label, statements) = children.split_first()?;
        let start = statements.first().unwrap_or(label).start_byte();
        let target = BreakTarget::Named(&self.text[label.byte_range()], start);
        let mut parts = self.within(Some(target), |builder| builder.read_all(statements));
        if role == Role::BreakLabel {
            return Some(Step::new(node.byte_range(), Kind::Uncertain, parts));
        }
        parts.insert(0, Step::new(label.byte_range(), Kind::Label, Vec::new()));
        Some(Step::new(node.byte_range(), Kind::Sequence, parts))
    }

    pub fn own_label(&self, node: Node) -> Option<BreakTarget<'a>> {
        // Kotlin's stands before its loop, and ends in `@`.
        let places = [
            node.child(0),
            node.prev_sibling()
                .filter(|before| self.text[before.byte_range()].ends_with(b"@")),
        ];
        let label = places
            .into_iter()
            .flatten()
            .find(|&label| self.role(label) == Some(Role::OwnLabel))?;
        Some(BreakTarget::Named(
            self.text[label.byte_range()].trim_end_with(|sign| sign == '@'),
            node.start_byte(),
        ))
    }

    fn buried_case(&mut self, node: Node) -> Step {
        let switch = self.targets.iter().rev().find_map(|target| match target {
            BreakTarget::Switch(start) => Some(*start),
            _ => None,
        });
        let (label, statements) = self.case_parts(node);
        let mut case = self.sequence(node.byte_range(), &statements);
        let kind = Kind::BuriedCase {
            switch: switch.unwrap_or_default(),
        };
        let test = Step::new(label.clone(), Kind::Test, Vec::new());
        case.parts.insert(0, Step::new(label, kind, vec![test]));
        case
    }

    fn jump(&self, node: Node, role: Role) -> Option<Jump> {
        let label = || children(node).first().map(Node::byte_range);
        Some(match role {
            Role::Return => Jump::Return,
            Role::Throw => Jump::Throw,
            Role::Break => Jump::Break {
                target: self.target(label(), true),
            },
            Role::Continue => Jump::Continue {
                target: self.target(label(), false),
            },
            Role::Goto => Jump::Goto { label: label()? },
            _ => {
                let bare = node
                    .child_by_field_name("method")
                    .filter(|name| name.start_byte() == node.start_byte());
                let callee = bare
                    .map_or(self.callee(node.byte_range()), |name| {
                        &self.text[name.byte_range()]
                    })
                    .to_str()
                    .ok()?;
                self.table
                    .never_return
                    .contains(callee)
                    .then_some(Jump::Halt)?
            }
        })
    }

    fn target(&self, label: Option<Span>, may_be_switch: bool) -> Option<usize> {
        let label = label.map(|label| &self.text[label]);
        if self.table.switch_is_loop {
            let levels = label
                .and_then(|digits| digits.to_str().ok()?.parse().ok())
                .unwrap_or(1_usize);
            let mut starts = self
                .targets
                .iter()
                .rev()
                .filter_map(|target| match *target {
                    BreakTarget::Loop(start) | BreakTarget::Switch(start) => Some(start),
                    BreakTarget::Named(..) => None,
                });
            return starts.nth(levels.saturating_sub(1));
        }
        let named = self.targets.iter().rev().find_map(|target| match *target {
            BreakTarget::Named(name, start) if Some(name) == label => Some(start),
            _ => None,
        });
        named.or_else(|| {
            self.targets.iter().rev().find_map(|target| match *target {
                BreakTarget::Loop(start) => Some(start),
                BreakTarget::Switch(start) if may_be_switch => Some(start),
                _ => None,
            })
        })
    }

    /// The text of a call up to its arguments.
    pub fn callee(&self, call: Span) -> &'a [u8] {
        let text = &self.text[call.start..call.end.min(call.start + MAX_CALLEE_BYTES)];
        text[..text.find_byteset(b"([{").unwrap_or(0)].trim_ascii()
    }
}

/// The named children, apart from comments.
pub(super) fn children(node: Node) -> Vec<Node> {
    if node.named_child_count() == 0 {
        return Vec::new();
    }
    node.named_children(&mut node.walk())
        .filter(|child| !is_comment(*child))
        .collect()
}

pub(super) fn is_comment(node: Node) -> bool {
    node.is_extra() && !node.is_error()
}
