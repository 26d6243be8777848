//! The `[definitions.lines]` section of a table, made ready to apply.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::pattern::{Parts, Pattern};
use super::scan::indent;
use crate::syntax::DefinitionKind;

#[derive(Deserialize)]
#[serde(try_from = "Section")]
pub struct Rules {
    /// The first that matches is taken.
    pub(super) rules: Vec<Rule>,
    pub(super) scopes: Vec<Scope>,
    /// The rules that define nothing and open a scope.
    pub(super) openers: RuleSet,
    /// Passed over before the rules are tried.
    pub(super) modifiers: Vec<Pattern>,
    pub(super) may_start_modifier: [bool; 256],
    pub(super) ignore_case: bool,
    pub layout: Layout,
}

/// What a language's indentation means.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Layout {
    /// A definition runs to the next one, whatever the indentation.
    pub flat: bool,
    /// A function goes on over the lines that start with its name.
    pub clauses: bool,
    /// A line that starts with `#` and a letter stands apart, however it is indented.
    directives: bool,
    /// A `- ` counts as indentation.
    bullets: bool,
}

pub(super) struct Rule {
    pub pattern: Pattern,
    pub kind: Option<DefinitionKind>,
    pub opens: Option<ScopeId>,
    pub once: bool,
}

pub(super) struct Scope {
    /// For each byte, the rules that may match a line which starts with it.
    pub candidates: [RuleSet; 256],
    /// If the scope is a list: the brackets that may hold it on the line that opens it.
    pub list: Option<String>,
}

/// A bit for each rule.
pub(super) type RuleSet = u64;
pub(super) type ScopeId = usize;

/// The scope of a line with no parent.
pub(super) const TOP: ScopeId = 0;
/// The scope under a line that opens no other.
pub(super) const BODY: ScopeId = 1;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Section {
    rules: Vec<RuleSource>,
    modifiers: Vec<String>,
    parts: BTreeMap<String, Vec<String>>,
    lists: BTreeMap<String, String>,
    ignore_case: bool,
    layout: Layout,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RuleSource {
    #[serde(rename = "match")]
    pattern: String,
    kind: Option<DefinitionKind>,
    /// The scopes in which the rule holds; by default, all.
    #[serde(rename = "in")]
    scopes: Option<String>,
    opens: Option<String>,
    #[serde(default)]
    once: bool,
}

impl TryFrom<Section> for Rules {
    type Error = String;

    fn try_from(section: Section) -> Result<Rules, String> {
        if section.rules.len() > RuleSet::BITS as usize {
            return Err("too many rules".into());
        }
        let parse_all = |sources: &[String], parts: &Parts| {
            let patterns = sources.iter().map(|source| Pattern::parse(source, parts));
            patterns.collect::<Result<Vec<_>, _>>()
        };
        let mut parts = Parts::new();
        for (name, choices) in &section.parts {
            parts.insert(name.clone(), parse_all(choices, &Parts::new())?.into());
        }
        let mut names = vec!["top", "body"];
        for name in section
            .rules
            .iter()
            .filter_map(|rule| rule.opens.as_deref())
        {
            names.extend((!names.contains(&name)).then_some(name));
        }
        let id = |name: &str| {
            let id = names.iter().position(|known| *known == name);
            id.ok_or_else(|| format!("no rule opens `{name}`"))
        };
        let mut scopes: Vec<_> = names
            .iter()
            .map(|&name| Scope {
                candidates: [0; 256],
                list: section.lists.get(name).cloned(),
            })
            .collect();
        let mut rules = Vec::new();
        let mut openers = 0;
        for (index, source) in section.rules.iter().enumerate() {
            let pattern = Pattern::parse(&source.pattern, &parts)?;
            let first_bytes = pattern.first_bytes();
            let listed = source
                .scopes
                .as_ref()
                .map(|scopes| scopes.split(' ').collect());
            for name in listed.as_ref().unwrap_or(&names) {
                for (set, may_start) in scopes[id(name)?].candidates.iter_mut().zip(first_bytes) {
                    *set |= RuleSet::from(may_start) << index;
                }
            }
            openers |= RuleSet::from(source.kind.is_none() && source.opens.is_some()) << index;
            rules.push(Rule {
                pattern,
                kind: source.kind,
                opens: source.opens.as_deref().map(id).transpose()?,
                once: source.once,
            });
        }
        let modifiers = parse_all(&section.modifiers, &parts)?;
        let first_bytes: Vec<_> = modifiers.iter().map(Pattern::first_bytes).collect();
        Ok(Rules {
            rules,
            scopes,
            openers,
            modifiers,
            may_start_modifier: std::array::from_fn(|byte| {
                first_bytes.iter().any(|bytes| bytes[byte])
            }),
            ignore_case: section.ignore_case,
            layout: section.layout,
        })
    }
}

impl Layout {
    /// How far the line that starts here is indented.
    #[inline(always)]
    pub fn indent(self, line: &[u8]) -> usize {
        let mut width = indent(line);
        if self.bullets && line[width..].starts_with(b"- ") {
            width += 1 + indent(&line[width + 1..]);
        }
        width
    }

    /// Whether a line is a directive, given its text after the indentation.
    #[inline(always)]
    pub fn is_directive(self, code: &[u8]) -> bool {
        self.directives && matches!(code, [b'#', b'a'..=b'z' | b' ', ..])
    }
}
