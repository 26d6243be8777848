//! What to look for, once as a matcher and once as what it needs of a file's words.

use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use regex_syntax::ParserBuilder;
use regex_syntax::hir::HirKind;

use super::{Binary, ReadOptions};
use crate::index::{Edges, IndexQuery};

#[derive(Default)]
pub struct Pattern {
    /// A line matches if any of these does.
    pub alternatives: Vec<String>,
    pub is_literal: bool,
    pub case: Case,
    pub boundary: Option<Boundary>,
    pub dot_matches_newline: bool,
    /// Whether it matches bytes, with only ASCII's classes, words and cases.
    pub is_ascii: bool,
    pub max_compiled_bytes: Option<u64>,
    pub max_cache_bytes: Option<u64>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Case {
    #[default]
    Sensitive,
    Insensitive,
    /// Insensitive unless the pattern has a capital.
    Smart,
}

/// What a match must be the whole of.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Boundary {
    Word,
    Line,
}

impl Pattern {
    pub fn matcher(&self, reading: &ReadOptions) -> Result<RegexMatcher, grep_regex::Error> {
        let line_end = if reading.is_null_data { 0 } else { b'\n' };
        let mut builder = RegexMatcherBuilder::new();
        builder
            .multi_line(true)
            .unicode(!self.is_ascii)
            .fixed_strings(self.is_literal)
            .case_insensitive(self.case == Case::Insensitive)
            .case_smart(self.case == Case::Smart)
            .word(self.boundary == Some(Boundary::Word))
            .whole_line(self.boundary == Some(Boundary::Line))
            .dot_matches_new_line(reading.is_multiline && self.dot_matches_newline)
            .ban_byte((reading.binary() != Binary::AsText).then_some(0))
            .crlf(reading.is_crlf)
            .line_terminator((!reading.is_multiline).then_some(line_end));
        if reading.is_crlf && !reading.is_multiline {
            // Setting it again makes the pair of bytes the terminator.
            builder.crlf(true);
        }
        let capped = |bytes: u64| usize::try_from(bytes).unwrap_or(usize::MAX);
        if let Some(bytes) = self.max_compiled_bytes {
            builder.size_limit(capped(bytes));
        }
        if let Some(bytes) = self.max_cache_bytes {
            builder.dfa_size_limit(capped(bytes));
        }
        builder.build_many(&self.alternatives)
    }

    /// What a file must hold for `reading` to find anything in it.
    pub fn index_query(&self, reading: &ReadOptions) -> IndexQuery {
        if !reading.reports_only_indexed_matches() {
            return IndexQuery::Nothing;
        }
        // The matcher keeps its choice under smart case to itself, so both are allowed for.
        let plans = match self.case {
            Case::Sensitive => vec![self.plan(false)],
            Case::Insensitive => vec![self.plan(true)],
            Case::Smart => vec![self.plan(false), self.plan(true)],
        };
        IndexQuery::any(plans)
    }

    /// The alternatives are joined just as the matcher joins them, since one may close a group
    /// that another opens. What line ends do to `.`, `^` and `$` can't change a plan.
    fn plan(&self, ignores_case: bool) -> IndexQuery {
        let group = |text: &String| match self.is_literal {
            true => format!("(?:{})", regex_syntax::escape(text)),
            false => format!("(?:{text})"),
        };
        let groups: Vec<String> = self.alternatives.iter().map(group).collect();
        let parsed = ParserBuilder::new()
            .utf8(false)
            .unicode(!self.is_ascii)
            .multi_line(true)
            .dot_matches_new_line(true)
            .case_insensitive(ignores_case)
            .build()
            .parse(&groups.join("|"));
        let Ok(whole) = parsed else {
            return IndexQuery::Nothing;
        };
        // To ASCII a word ends at `é`, and to the index it does not.
        let is_whole = self.boundary.is_some() && !self.is_ascii;
        let edges = Edges {
            start: is_whole,
            end: is_whole,
        };
        let choices = match whole.kind() {
            HirKind::Alternation(choices) => choices.as_slice(),
            _ => return IndexQuery::of(&whole, edges),
        };
        let plan = |choice| IndexQuery::of(choice, edges);
        IndexQuery::any(choices.iter().map(plan).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plan(alternatives: &[&str], change: impl Fn(&mut Pattern, &mut ReadOptions)) -> String {
        let mut pattern = Pattern {
            alternatives: alternatives.iter().map(ToString::to_string).collect(),
            ..Pattern::default()
        };
        let mut reading = ReadOptions::default();
        change(&mut pattern, &mut reading);
        pattern.index_query(&reading).to_string()
    }

    #[test]
    fn flags_shape_the_plan() {
        let word =
            |pattern: &mut Pattern, _: &mut ReadOptions| pattern.boundary = Some(Boundary::Word);
        assert_eq!(plan(&["if", "else"], word), "((if|else))");
        assert_eq!(plan(&["abc)|(?:def"], |_, _| ()), "((*abc*|*def*))");
        assert_eq!(plan(&["abc?"], |_, _| ()), "*");
        assert_eq!(
            plan(&["abc?"], |pattern, _| pattern.is_literal = true),
            "(*abc)"
        );
        assert_eq!(
            plan(&["mask"], |pattern, _| pattern.case = Case::Smart),
            "(*mask*|~*mask*)"
        );
        assert_eq!(
            plan(&["mask"], |_, reading| reading.is_inverted = true),
            "*"
        );
    }
}
