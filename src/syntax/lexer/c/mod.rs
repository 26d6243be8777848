//! Finds the definitions of C and C++ by reading declarations and skipping function bodies.

mod head;
mod tokens;

use head::{Function, Head};
use tokens::{Kind, Token, Tokens};

use super::Code;
use crate::syntax::{Definition, DefinitionKind};
use crate::text::Span;

pub fn definitions(code: Code) -> Vec<Definition> {
    let mut parser = DeclarationParser {
        tokens: Tokens::new(code),
        head: Head::new(code.text),
        scopes: Vec::new(),
        conditionals: Vec::new(),
    };
    while let Some(token) = parser.tokens.next() {
        parser.read(token);
    }
    let mut found = parser.tokens.found;
    // A macro is met before the declaration around it is understood.
    found.sort_by_key(|definition| definition.name.start);
    found.dedup_by(|later, earlier| later.name.start < earlier.name.end);
    found
}

struct DeclarationParser<'a> {
    tokens: Tokens<'a>,
    /// The declaration so far.
    head: Head<'a>,
    scopes: Vec<Scope>,
    /// How many scopes were open at each `#if` that is still open.
    conditionals: Vec<usize>,
}

enum Scope {
    /// A namespace or `extern "C"`.
    Open,
    Record {
        name: Option<Span>,
        in_typedef: bool,
    },
}

impl DeclarationParser<'_> {
    #[inline]
    fn read(&mut self, token: Token) {
        match token.kind {
            Kind::Mark(b';') => self.end_declaration(),
            Kind::Mark(b'{') => self.open_block(token),
            Kind::Mark(b'}') => match self.scopes.pop() {
                Some(Scope::Record { in_typedef, .. }) => {
                    self.head.restart_after_type(token.span, in_typedef)
                }
                _ => self.head.clear(),
            },
            Kind::Mark(b'=') if !self.head.is_in_template() => self.initialiser(),
            Kind::Mark(b':') if self.head.last_kind() == Some(Kind::Access) => self.head.clear(),
            Kind::Operator => self.operator(token),
            Kind::If => self.conditionals.push(self.scopes.len()),
            Kind::Else => {
                let open = self.conditionals.last().copied();
                self.scopes.truncate(open.unwrap_or(usize::MAX));
            }
            Kind::Endif => drop(self.conditionals.pop()),
            _ => self.head.push(token),
        }
    }

    fn end_declaration(&mut self) {
        self.declare(false);
        self.head.clear();
    }

    /// Records what a head without a body declares.
    fn declare(&mut self, has_value: bool) {
        if self.head.has(Kind::Using) || self.head.has(Kind::Friend) {
            return;
        }
        let is_typedef = self.head.has(Kind::Typedef);
        let is_member = matches!(self.scopes.last(), Some(Scope::Record { .. }));
        let variable = if is_typedef {
            DefinitionKind::Type
        } else if has_value && self.head.is_constant() {
            DefinitionKind::Constant
        } else if is_member {
            DefinitionKind::Member
        } else if !has_value && self.head.has_word(b"extern") {
            DefinitionKind::Declaration
        } else {
            DefinitionKind::Variable
        };
        match self.head.function(self.class_name()) {
            Some(Function::Named(name)) if is_typedef => self.tokens.define(name, variable),
            Some(Function::Named(name) | Function::Constructor(name)) => {
                self.tokens.define(name, DefinitionKind::Declaration);
            }
            Some(Function::Object(name) | Function::ByMacro(name)) => {
                self.tokens.define(name, variable)
            }
            None => match self.head.forward_declaration() {
                Some(name) => self.tokens.define(name, DefinitionKind::Declaration),
                None => self
                    .head
                    .variables(|name| self.tokens.define(name, variable)),
            },
        }
    }

    fn open_block(&mut self, brace: Token) {
        if self.head.is_in_initialiser_list()
            || self.head.is_in_template() && self.tokens.code.peek() == Some(b'}')
        {
            self.tokens.skip_block();
            return self.head.push(Token {
                kind: Kind::Brackets,
                span: brace.span,
            });
        }
        if let Some(record) = self.head.record() {
            let in_typedef = self.head.has(Kind::Typedef);
            if let Some(name) = record.name.clone() {
                self.tokens.define(name, DefinitionKind::Type);
            }
            if record.is_enum {
                self.enumerators();
                return self.head.restart_after_type(brace.span, in_typedef);
            }
            self.scopes.push(Scope::Record {
                name: record.name,
                in_typedef,
            });
        } else if let Some(names) = self.head.namespace() {
            for name in names {
                self.tokens.define(name, DefinitionKind::Member);
            }
            self.scopes.push(Scope::Open);
        } else if self.head.is_linkage() {
            self.scopes.push(Scope::Open);
        } else {
            match self.head.function(self.class_name()) {
                Some(Function::Named(name) | Function::Object(name) | Function::ByMacro(name)) => {
                    self.tokens.define(name, DefinitionKind::Function);
                }
                Some(Function::Constructor(name)) => {
                    self.tokens.define(name, DefinitionKind::Declaration);
                }
                None if self.head.has(Kind::Parentheses) => {
                    if let Some(name) = self.head.parenthesised_name() {
                        self.tokens.define(name, DefinitionKind::Function);
                    }
                }
                None => self.declare(true),
            }
            self.tokens.skip_block();
        }
        self.head.clear();
    }

    fn enumerators(&mut self) {
        let mut expects_name = true;
        while let Some(token) = self.tokens.next() {
            match token.kind {
                Kind::Mark(b'}' | b';') => return,
                Kind::Mark(b'{') => self.tokens.skip_block(),
                Kind::Mark(b',') | Kind::Else => expects_name = true,
                Kind::If | Kind::Endif => {}
                Kind::Name if expects_name && self.tokens.code.peek() != Some(b'(') => {
                    self.tokens.define(token.span, DefinitionKind::Constant);
                    expects_name = false;
                }
                _ => expects_name = false,
            }
        }
    }

    /// Records the name before an `=`, and passes the value.
    fn initialiser(&mut self) {
        match self.head.alias() {
            Some(name) => self.tokens.define(name, DefinitionKind::Type),
            None => self.declare(true),
        }
        self.head.clear();
        // After a `<`, a comma may be between template arguments.
        let mut commas_separate = true;
        while let Some(token) = self.tokens.next() {
            match token.kind {
                Kind::Mark(b';') => return,
                Kind::Mark(b'}') => return self.read(token),
                Kind::Mark(b'{') => self.tokens.skip_block(),
                Kind::Mark(b'<') => commas_separate = false,
                Kind::Mark(b',') if commas_separate => {
                    return self.head.restart_after_type(token.span, false);
                }
                Kind::If | Kind::Else | Kind::Endif => self.read(token),
                _ => {}
            }
        }
    }

    /// Makes one name of `operator` and its symbol, and drops the type of a conversion.
    fn operator(&mut self, mut token: Token) {
        const LONGEST_TYPE: usize = 200;
        let rest = self.tokens.code.rest();
        let mut near = rest.iter().take(LONGEST_TYPE);
        let stop = near.position(|byte| b"(;{}".contains(byte));
        // In C it is a name like any other.
        if let Some(mut length) = stop.filter(|&stop| rest[stop] == b'(') {
            if rest[length..].starts_with(b"()") && rest[..length].trim_ascii().is_empty() {
                length += 2;
            }
            let symbol = rest[..length].trim_ascii_end();
            if symbol
                .trim_ascii_start()
                .iter()
                .all(u8::is_ascii_punctuation)
            {
                token.span.end += symbol.len();
            }
            self.tokens.code.advance(length);
            self.head.push(Token {
                kind: Kind::Type,
                span: token.span.clone(),
            });
        }
        token.kind = Kind::Name;
        self.head.push(token);
    }

    fn class_name(&self) -> Option<Span> {
        match self.scopes.last()? {
            Scope::Record { name, .. } => name.clone(),
            Scope::Open => None,
        }
    }
}
