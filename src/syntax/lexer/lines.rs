//! Finds definitions by trying a table's rules at the start of each line, and of each item of a list.
//!
//! A line stands in the scope that its parent opened, the parent being the nearest line above
//! with less indentation. That tells a field from a local variable without counting brackets, so
//! broken code costs only the lines that are broken.

use foldhash::HashSet;

use super::code::Code;
use super::matcher::{Matcher, REACH};
use super::names::Spelling;
use super::rules::{BODY, Rule, Rules, ScopeId, TOP};
use crate::syntax::Definition;
use crate::text::for_each_line_start;

/// How deep lists may lie within one line. Each level reads the line again.
const MAX_LIST_DEPTH: usize = 3;

pub fn definitions(rules: &Rules, spelling: &Spelling, mut code: Code) -> Vec<Definition> {
    let mut reader = LineReader {
        rules,
        matcher: Matcher {
            names: Vec::new(),
            indent: 0,
            is_modified: false,
            spelling,
            ignore_case: rules.ignore_case,
        },
        found: Vec::new(),
        seen: HashSet::default(),
    };
    // The indentation of each line that may yet be a parent, and the scope that it opens.
    let mut parents: Vec<(usize, ScopeId)> = Vec::new();
    let bodies_are_idle = rules.scopes[BODY].candidates == [0; 256];
    for_each_line_start(code.text, |start| {
        let indent = rules.layout.indent(&code.text[start..]);
        let is_in_body = parents
            .last()
            .is_some_and(|parent| parent.1 == BODY && parent.0 < indent);
        if start < code.at() || bodies_are_idle && is_in_body {
            return;
        }
        code.seek(start + indent);
        if let Some(region) = code.region().filter(|region| region.span.start < code.at()) {
            return code.seek(region.span.end);
        }
        code.skip_blanks();
        // A closing bracket at the start of a line carries on the heading above it.
        if let [] | [b'\n' | b')' | b'>' | b']', ..] | [b'}', b')' | b'>', ..] = code.rest() {
            return;
        }
        let outer = parents.partition_point(|parent| parent.0 < indent);
        let scope = parents[..outer].last().map_or(TOP, |parent| parent.1);
        let is_brace = code.peek() == Some(b'{');
        // So does an opening one, alone below a heading.
        if is_brace && parents.get(outer).is_some_and(|parent| parent.0 == indent) && is_alone(code)
        {
            return;
        }
        reader.matcher.indent = indent;
        let opened = reader.line(scope, code);
        if opened.is_none() && is_brace || rules.layout.is_directive(code.rest()) {
            return;
        }
        parents.truncate(outer);
        let opened = opened.unwrap_or(BODY);
        if (scope, opened) != (BODY, BODY) {
            parents.push((indent, opened));
        }
    });
    reader.found
}

struct LineReader<'a> {
    rules: &'a Rules,
    matcher: Matcher<'a>,
    found: Vec<Definition>,
    /// The names that `once` rules have defined since a definition or a rule last opened a scope.
    seen: HashSet<&'a [u8]>,
}

impl<'a> LineReader<'a> {
    /// Records what the line at `code` defines. If a rule matches, returns the scope that it opens.
    #[inline]
    fn line(&mut self, scope: ScopeId, code: Code<'a>) -> Option<ScopeId> {
        let opened = self.apply(scope, code, 0);
        if self.rules.scopes[scope].list.is_some() {
            let mut rest = code.until(code.at() + REACH);
            if let Some(b',' | b';') = pass_item(&mut rest) {
                self.items(scope, rest, 0);
            }
        }
        opened
    }

    #[inline]
    fn apply(&mut self, scope: ScopeId, mut code: Code<'a>, depth: usize) -> Option<ScopeId> {
        let rules = self.rules;
        let first = |code: &Code| usize::from(code.peek().unwrap_or(b'\n'));
        self.matcher.is_modified = false;
        while rules.may_start_modifier[first(&code)]
            && let Some(end) = rules
                .modifiers
                .iter()
                .find_map(|modifier| self.matcher.find(modifier, code))
        {
            code.seek(end);
            code.skip_blanks();
            self.matcher.is_modified = true;
        }
        let mut candidates = rules.scopes[scope].candidates[first(&code)];
        let mut opened = None;
        while candidates != 0 {
            let rule = &rules.rules[candidates.trailing_zeros() as usize];
            candidates &= candidates - 1;
            let Some(end) = self.matcher.find(&rule.pattern, code) else {
                continue;
            };
            self.record(rule, code.text);
            if let Some(scope) = rule
                .opens
                .filter(|&scope| self.stays_open(scope, code, end, depth))
            {
                return Some(scope);
            }
            // What a line defines and what it opens may be told by different rules.
            candidates &= rules.openers;
            opened = Some(BODY);
        }
        opened
    }

    fn record(&mut self, rule: &Rule, text: &'a [u8]) {
        if rule.opens.is_some() && !self.seen.is_empty() {
            self.seen = HashSet::default();
        }
        let Some(kind) = rule.kind else { return };
        for name in self.matcher.names.drain(..) {
            // A match that ran over several lines or items may have taken this name already.
            let is_new = self
                .found
                .last()
                .is_none_or(|last| last.name.end <= name.start);
            if is_new && (!rule.once || self.seen.insert(&text[name.clone()])) {
                self.found.push(Definition { name, kind });
            }
        }
    }

    /// Reads any items of the scope that follow a match on its line. False if the scope ends there.
    fn stays_open(&mut self, scope: ScopeId, code: Code<'a>, end: usize, depth: usize) -> bool {
        let list = self.rules.scopes[scope].list.as_ref();
        let Some(brackets) = list.filter(|_| depth < MAX_LIST_DEPTH) else {
            return true;
        };
        let mut code = code.until(code.at() + REACH);
        code.seek(end);
        let is_inside =
            (code.text[..end].last()).is_some_and(|byte| brackets.as_bytes().contains(byte));
        if is_inside || brackets.is_empty() {
            return !self.items(scope, code, depth + 1);
        }
        let mut level = 0;
        while let Some(byte) = code.pass_next(*b"()[]{}\n").filter(|&byte| byte != b'\n') {
            if level == 0 && brackets.as_bytes().contains(&byte) {
                self.items(scope, code, depth + 1);
            }
            level += if b"([{".contains(&byte) { 1 } else { -1 };
        }
        true
    }

    /// Applies the rules to each item from here on. Says whether the list ends on this line.
    fn items(&mut self, scope: ScopeId, mut code: Code<'a>, depth: usize) -> bool {
        loop {
            code.skip_blanks();
            let item = code;
            match pass_item(&mut code) {
                Some(b',' | b';') => self.apply(scope, item.until(code.at()), depth),
                Some(b'\n') | None => {
                    self.apply(scope, item, depth);
                    return false;
                }
                Some(_) => {
                    self.apply(scope, item.until(code.at() - 1), depth);
                    return true;
                }
            };
        }
    }
}

/// Passes an item of a list and returns what ends it: a separator, a closing bracket or the line's end.
fn pass_item(code: &mut Code) -> Option<u8> {
    let mut level = 0;
    loop {
        match code.pass_next(*b",;()[]{}\n")? {
            b'(' | b'[' | b'{' => level += 1,
            b')' | b']' | b'}' if level > 0 => level -= 1,
            b',' | b';' if level > 0 => {}
            end => return Some(end),
        }
    }
}

fn is_alone(mut code: Code) -> bool {
    code.advance(1);
    code.skip_blanks();
    matches!(code.peek(), None | Some(b'\n'))
}
