//! Finds definitions by trying a table's rules at the start of each line.
//!
//! A line stands in the scope that its parent opened, the parent being the nearest line above
//! with less indentation. That tells a field from a local variable without counting brackets, so
//! broken code costs only the lines that are broken.

use serde::Deserialize;

use super::code::Code;
use super::pattern::{Matcher, Pattern};
use crate::syntax::{Definition, DefinitionKind};

/// The `[definitions.lines]` section of a table.
#[derive(Deserialize)]
#[serde(from = "Section")]
pub struct Rules {
    section: Section,
    scopes: Vec<Scope>,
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

struct Scope {
    /// Indexes of the rules that hold here, each with that of the scope that it opens.
    rules: Vec<(usize, usize)>,
    /// Dismisses most lines on their first byte.
    may_start: [bool; 256],
}

/// The scope of a line with no parent.
const TOP: usize = 0;
/// The scope under a line that opens no other.
const BODY: usize = 1;

impl From<Section> for Rules {
    fn from(section: Section) -> Rules {
        let mut names = vec!["top", "body"];
        let mut opened = Vec::new();
        for rule in &section.rules {
            let name = rule.opens.as_deref().unwrap_or("body");
            let known = names.iter().position(|known| *known == name);
            opened.push(known.unwrap_or(names.len()));
            names.extend(known.is_none().then_some(name));
        }
        let scope = |name: &&str| {
            let holds = |index: &usize| {
                let scopes = section.rules[*index].scopes.as_ref();
                scopes.is_none_or(|scopes| scopes.split(' ').any(|scope| scope == *name))
            };
            let rules: Vec<usize> = (0..section.rules.len()).filter(holds).collect();
            let may_start = std::array::from_fn(|byte| {
                let patterns = rules.iter().map(|&index| &section.rules[index].pattern);
                let mut patterns = patterns.chain(&section.modifiers);
                patterns.any(|pattern| pattern.may_start_with(byte as u8))
            });
            Scope {
                rules: rules.iter().map(|&index| (index, opened[index])).collect(),
                may_start,
            }
        };
        let scopes = names.iter().map(scope).collect();
        Rules { section, scopes }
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
        let line_ends = memchr::memchr_iter(b'\n', code.text).map(|at| at + 1);
        for start in [0].into_iter().chain(line_ends) {
            if start < code.at() {
                continue;
            }
            code.seek(start);
            let indent = code.indent();
            code.advance(indent);
            if let Some(region) = code.region().filter(|it| it.span.start < code.at()) {
                code.seek(region.span.end);
                continue;
            }
            code.skip_blanks();
            // A bracket at the start of a line carries on the heading above it.
            let Some(first) = code
                .peek()
                .filter(|byte| !matches!(byte, b'\n' | b')' | b'{'))
            else {
                continue;
            };
            while parents.pop_if(|parent| parent.0 >= indent).is_some() {}
            let scope = parents.last().map_or(TOP, |parent| parent.1);
            let mut opened = BODY;
            if self.scopes[scope].may_start[usize::from(first)] {
                matcher.indent = indent;
                opened = self.apply(scope, &mut matcher, code, &mut found);
            }
            if (scope, opened) != (BODY, BODY) {
                parents.push((indent, opened));
            }
        }
        found
    }

    /// Records what the line at `code` defines, and returns the scope that it opens.
    fn apply(
        &self,
        scope: usize,
        matcher: &mut Matcher,
        mut code: Code,
        found: &mut Vec<Definition>,
    ) -> usize {
        let modifiers = &self.section.modifiers;
        while let Some(end) = modifiers.iter().find_map(|it| matcher.find(it, code)) {
            code.seek(end);
        }
        for &(index, opened) in &self.scopes[scope].rules {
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
            return opened;
        }
        BODY
    }
}
