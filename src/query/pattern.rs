//! The regexes and globs in a query, compiled.

use globset::GlobBuilder;
use grep_matcher::Matcher;
use grep_regex::{RegexMatcher, RegexMatcherBuilder};
use regex::bytes::{Regex, RegexBuilder};
use regex_syntax::hir::Hir;

use crate::text::Span;

/// The most memory that one compiled regex may take.
const MAX_REGEX_BYTES: usize = 10 << 20;

/// The same for all those of a query, which get equal shares.
const MAX_QUERY_REGEX_BYTES: usize = 20 << 20;

/// The most memory for each of a query's `count` regexes.
pub fn size_limit(count: usize) -> usize {
    MAX_REGEX_BYTES.min(MAX_QUERY_REGEX_BYTES / count.max(1))
}

/// Why a pattern can't be used, and where in it.
#[derive(Debug)]
pub struct PatternError {
    pub span: Span,
    pub message: String,
}

/// A regex for text. It matches within a line, unless it spells out a line break.
#[derive(Debug)]
pub struct LinePattern {
    pub hir: Hir,
    matcher: RegexMatcher,
}

/// A piece of a path, a glob or a regex.
#[derive(Clone, Debug)]
pub struct PathPattern {
    pub typed: String,
    pub regex: Regex,
    /// Whether it is plain text, and no glob or regex.
    pub is_piece: bool,
}

impl LinePattern {
    pub fn new(source: &str, matches_case: bool) -> Result<LinePattern, PatternError> {
        LinePattern::within(source, matches_case, MAX_REGEX_BYTES)
    }

    pub fn within(
        source: &str,
        matches_case: bool,
        bytes: usize,
    ) -> Result<LinePattern, PatternError> {
        let hir = syntax_tree(source, matches_case)?;
        let mut builder = RegexMatcherBuilder::new();
        builder
            .case_insensitive(!matches_case)
            .multi_line(true)
            .crlf(true)
            .size_limit(bytes)
            .dfa_size_limit(bytes);
        let matcher = builder.build(source).or_else(|error| match error.kind() {
            grep_regex::ErrorKind::NotAllowed(_) => builder.line_terminator(None).build(source),
            _ => Err(error),
        });
        let matcher = matcher.map_err(|_| too_large(source, bytes))?;
        Ok(LinePattern { hir, matcher })
    }

    pub fn find_at(&self, text: &[u8], start: usize) -> Option<Span> {
        let found = self.matcher.find_at(text, start).ok()??;
        Some(found.start()..found.end())
    }
}

impl PathPattern {
    /// Any path that holds this text. `^` before it and `$` after it stand for the path's ends.
    pub fn piece(typed: &str, matches_case: bool) -> Result<PathPattern, PatternError> {
        let unprefixed = typed.strip_prefix("./").or(typed.strip_prefix('^'));
        let (start, rest) = unprefixed.map_or(("", typed), |rest| ("^", rest));
        let (end, rest) = rest
            .strip_suffix('$')
            .map_or(("", rest), |rest| ("$", rest));
        let source = format!("{start}{}{end}", regex::escape(rest));
        Ok(PathPattern {
            is_piece: true,
            ..PathPattern::compile(typed, &source, matches_case, MAX_REGEX_BYTES)?
        })
    }

    /// Any path with a run of folders and name that the glob matches.
    pub fn glob(typed: &str, matches_case: bool) -> Result<PathPattern, PatternError> {
        let glob = GlobBuilder::new(typed.trim_matches('/'))
            .literal_separator(true)
            .build()
            .map_err(|error| PatternError {
                span: 0..typed.len(),
                message: format!("bad glob: {}", error.kind()),
            })?;
        let body = glob.regex().trim_start_matches("(?-u)^");
        let body = body.strip_suffix('$').unwrap_or(body);
        let start = if typed.starts_with('/') { "^" } else { "(^|/)" };
        PathPattern::compile(
            typed,
            &format!("(?s-u){start}{body}(/|$)"),
            matches_case,
            MAX_REGEX_BYTES,
        )
    }

    pub fn regex(
        typed: &str,
        matches_case: bool,
        bytes: usize,
    ) -> Result<PathPattern, PatternError> {
        syntax_tree(typed, matches_case)?;
        PathPattern::compile(typed, typed, matches_case, bytes)
    }

    fn compile(
        typed: &str,
        source: &str,
        matches_case: bool,
        bytes: usize,
    ) -> Result<PathPattern, PatternError> {
        let regex = RegexBuilder::new(source)
            .case_insensitive(!matches_case)
            .size_limit(bytes)
            .dfa_size_limit(bytes)
            .build()
            .map_err(|_| too_large(typed, bytes))?;
        Ok(PathPattern {
            typed: typed.into(),
            regex,
            is_piece: false,
        })
    }

    /// How many of its match's two ends are those of a name in the path: 2 for `net` in `a/net.go`.
    pub fn name_edges(&self, path: &[u8]) -> usize {
        let is_edge = |at: usize| {
            let around = [at.checked_sub(1), Some(at)].map(|at| path.get(at?));
            around
                .iter()
                .any(|byte| byte.is_none_or(|byte| b"/.".contains(byte)))
        };
        let edges = |found: regex::bytes::Match| {
            usize::from(is_edge(found.start())) + usize::from(is_edge(found.end()))
        };
        self.regex.find_iter(path).map(edges).max().unwrap_or(2)
    }

    /// Whether it matches `path`, alone or after one of the names that its root goes by. A match
    /// must reach into `path`, or `file:test` would take in all of a root named `tests`.
    pub fn matches_below(&self, prefixes: &[Vec<u8>], path: &[u8]) -> bool {
        let matches_after = |prefix: &Vec<u8>| {
            let whole = [prefix, path].concat();
            let mut matches = self.regex.find_iter(&whole);
            matches.any(|found| found.start() < prefix.len() && found.end() > prefix.len())
        };
        self.regex.is_match(path)
            || (self.typed.contains('/') && prefixes.iter().any(matches_after))
    }
}

fn syntax_tree(source: &str, matches_case: bool) -> Result<Hir, PatternError> {
    let mut parser = regex_syntax::ParserBuilder::new();
    parser
        .utf8(false)
        .case_insensitive(!matches_case)
        .multi_line(true)
        .crlf(true);
    parser.build().parse(source).map_err(|error| {
        let (reason, span) = match &error {
            regex_syntax::Error::Parse(error) => (error.kind().to_string(), Some(error.span())),
            regex_syntax::Error::Translate(error) => (error.kind().to_string(), Some(error.span())),
            other => (other.to_string(), None),
        };
        PatternError {
            span: span.map_or(0..source.len(), |span| span.start.offset..span.end.offset),
            message: format!("bad regex: {reason}"),
        }
    })
}

fn too_large(source: &str, limit: usize) -> PatternError {
    let message = match limit {
        MAX_REGEX_BYTES => format!(
            "the regex is too large: it would take over {} MiB",
            limit >> 20
        ),
        _ => format!(
            "the regex is too large: a query's regexes share {} MiB equally",
            MAX_QUERY_REGEX_BYTES >> 20
        ),
    };
    PatternError {
        span: 0..source.len(),
        message,
    }
}
