//! Finds definitions by trying a table's rules at the start of each line.
//!
//! A line stands in the scope that its parent opened, the parent being the nearest line above
//! with less indentation. That tells a field from a local variable without counting brackets, so
//! broken code costs only the lines that are broken.

use serde::Deserialize;

use super::code::Code;
use super::pattern::{Matcher, Pattern};
use super::scan::{for_each_line_start, indent};
use crate::syntax::{Definition, DefinitionKind};

/// The `[definitions.lines]` section of a table.
#[derive(Deserialize)]
#[serde(from = "Section")]
pub struct Rules {
    section: Section,
    scopes: Vec<Candidates>,
    /// The scope that each rule opens.
    opened: Vec<usize>,
    may_start_modifier: [bool; 256],
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Section {
    /// The first that matches is taken.
    rules: Vec<Rule>,
    /// Passed over before the rules are tried.
    #[serde(default)]
    modifiers: Vec<Pattern>,
    #[serde(default)]
    joiners: String,
    #[serde(default)]
    ignore_case: bool,
    #[serde(default)]
    flat: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule {
    #[serde(rename = "match")]
    pattern: Pattern,
    kind: Option<DefinitionKind>,
    /// The scopes in which the rule holds; by default, all.
    #[serde(rename = "in")]
    scopes: Option<String>,
    opens: Option<String>,
}

/// For each byte, the rules of a scope that may match a line which starts with it: a bit each.
type Candidates = [u64; 256];

/// The scope of a line with no parent.
const TOP: usize = 0;
/// The scope under a line that opens no other.
const BODY: usize = 1;

impl From<Section> for Rules {
    fn from(section: Section) -> Rules {
        assert!(section.rules.len() <= u64::BITS as usize, "too many rules");
        let mut names = vec!["top", "body"];
        let mut opened = Vec::new();
        for rule in &section.rules {
            let name = rule.opens.as_deref().unwrap_or("body");
            let known = names.iter().position(|known| *known == name);
            opened.push(known.unwrap_or(names.len()));
            names.extend(known.is_none().then_some(name));
        }
        let mut scopes = vec![[0; 256]; names.len()];
        for (index, rule) in section.rules.iter().enumerate() {
            let first_bytes = rule.pattern.first_bytes();
            let holding = scopes
                .iter_mut()
                .zip(&names)
                .filter(|(_, name)| rule.holds_in(name));
            for (candidates, _) in holding {
                for (rules, may_start) in candidates.iter_mut().zip(first_bytes) {
                    *rules |= u64::from(may_start) << index;
                }
            }
        }
        let modifiers = Vec::from_iter(section.modifiers.iter().map(Pattern::first_bytes));
        Rules {
            section,
            scopes,
            opened,
            may_start_modifier: std::array::from_fn(|byte| modifiers.iter().any(|it| it[byte])),
        }
    }
}

impl Rule {
    fn holds_in(&self, scope: &str) -> bool {
        let scopes = self.scopes.as_ref();
        scopes.is_none_or(|scopes| scopes.split(' ').any(|known| known == scope))
    }
}

impl Rules {
    pub fn is_flat(&self) -> bool {
        self.section.flat
    }

    pub fn definitions(&self, mut code: Code) -> Vec<Definition> {
        let mut found = Vec::new();
        let mut matcher = Matcher {
            names: Vec::new(),
            indent: 0,
            joiners: self.section.joiners.as_bytes(),
            ignore_case: self.section.ignore_case,
        };
        // The indentation of each line that may yet be a parent, and the scope that it opens.
        let mut parents: Vec<(usize, usize)> = Vec::new();
        let bodies_are_idle = self.scopes[BODY] == [0; 256];
        for_each_line_start(code.text, |start| {
            let indent = indent(&code.text[start..]);
            let is_in_body = parents
                .last()
                .is_some_and(|parent| parent.1 == BODY && parent.0 < indent);
            if start < code.at() || bodies_are_idle && is_in_body {
                return;
            }
            code.seek(start + indent);
            if let Some(region) = code.region().filter(|it| it.span.start < code.at()) {
                return code.seek(region.span.end);
            }
            code.skip_blanks();
            // A bracket at the start of a line carries on the heading above it.
            if matches!(code.peek(), None | Some(b'\n' | b')' | b'>' | b'{')) {
                return;
            }
            while parents.pop_if(|parent| parent.0 >= indent).is_some() {}
            let scope = parents.last().map_or(TOP, |parent| parent.1);
            matcher.indent = indent;
            let opened = self.apply(scope, &mut matcher, code, &mut found);
            if (scope, opened) != (BODY, BODY) {
                parents.push((indent, opened));
            }
        });
        found
    }

    /// Records what the line at `code` defines, and returns the scope that it opens.
    #[inline]
    fn apply(
        &self,
        scope: usize,
        matcher: &mut Matcher,
        mut code: Code,
        found: &mut Vec<Definition>,
    ) -> usize {
        let first = |code: &Code| usize::from(code.peek().unwrap_or(b'\n'));
        while self.may_start_modifier[first(&code)]
            && let Some(end) = self
                .section
                .modifiers
                .iter()
                .find_map(|it| matcher.find(it, code))
        {
            code.seek(end);
            code.skip_blanks();
        }
        let mut candidates = self.scopes[scope][first(&code)];
        while candidates != 0 {
            let index = candidates.trailing_zeros() as usize;
            candidates &= candidates - 1;
            let rule = &self.section.rules[index];
            if matcher.find(&rule.pattern, code).is_none() {
                continue;
            }
            for name in matcher.names.drain(..) {
                // A match that ran over several lines may have taken this name already.
                let is_new = found.last().is_none_or(|last| last.name.end <= name.start);
                found.extend(
                    rule.kind
                        .filter(|_| is_new)
                        .map(|kind| Definition { name, kind }),
                );
            }
            return self.opened[index];
        }
        BODY
    }
}
