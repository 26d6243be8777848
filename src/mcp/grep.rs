//! The `grep` tool: matching lines, in order, until the budget is spent.

use std::ops::ControlFlow;
use std::path::Path;

use anyhow::Result;
use bstr::ByteSlice;
use grep_matcher::Matcher;
use grep_regex::RegexMatcher;
use grep_searcher::sinks::Bytes;
use parking_lot::Mutex;

use super::arguments::Grep;
use super::glob::Glob;
use super::paths;
use crate::engine::grep::haystacks;
use crate::engine::{Options, Place};
use crate::grep::{Case, Finding, Order, Pattern, Reading, Scanner, Selection};

use crate::syntax::{Document, Language};
use crate::text::{Cancel, visible};

const LINE_BYTES: usize = 240;
const MORE: &str = "More lines match. Narrow the search, or raise the budget.\n";

struct Listing {
    text: String,
    /// In characters; `None` once a line has not fitted.
    room: Option<usize>,
}

impl Grep {
    /// `None` if nothing matches.
    pub fn run(self, roots: &[Place], cancel: &Cancel) -> Result<Option<String>> {
        let glob = Glob::new(self.glob.as_deref().unwrap_or_default(), roots)?;
        let glob = &glob;
        let selection = self.selection(roots)?;
        let pattern = Pattern {
            alternatives: vec![self.pattern],
            is_literal: self.literal.unwrap_or_default(),
            case: match self.ignore_case.unwrap_or_default() {
                true => Case::Insensitive,
                false => Case::Sensitive,
            },
            ..Pattern::default()
        };
        let reading = Reading {
            counts_lines: true,
            is_crlf: true,
            ..Reading::default()
        };
        let matcher = &pattern.matcher(&reading)?;
        let listing = &Mutex::new(Listing {
            text: String::new(),
            room: Some(self.budget.chars() - MORE.len()),
        });

        haystacks(&selection, &pattern, &reading, Options::from_environment())?.visit(&|| {
            let mut scanner = Scanner::new(&reading);
            Box::new(move |finding| {
                let mut listing = listing.lock();
                if !matches!(&finding, Finding::Haystack(file) if !glob.admits(&file.path)) {
                    listing.visit(finding, matcher, &mut scanner);
                }
                match listing.room.is_none() || cancel.is_cancelled() {
                    true => ControlFlow::Break(()),
                    false => ControlFlow::Continue(()),
                }
            })
        });
        let Listing { text, room } = &*listing.lock();
        let ending = if room.is_none() { MORE } else { "" };
        Ok(Some(format!("{text}{ending}")).filter(|all| !all.is_empty()))
    }

    fn selection(&self, roots: &[Place]) -> Result<Selection> {
        let places = match &self.path {
            Some(path) => &[paths::locate(path, roots)?],
            None => roots,
        };
        let paths = places.iter().filter_map(|place| match &place.shown {
            current if current.as_os_str().is_empty() => None,
            // Standard input carries the protocol.
            path if path.as_path() == crate::grep::STDIN => Some(Path::new(".").join(path)),
            path => Some(path.clone()),
        });
        Ok(Selection {
            paths: paths.collect(),
            order: Some(Order::OF_WALK),
            ..Selection::default()
        })
    }
}

impl Listing {
    fn visit(&mut self, finding: Finding, matcher: &RegexMatcher, scanner: &mut Scanner) {
        let haystack = match finding {
            Finding::Haystack(haystack) => haystack,
            Finding::Failure(message) => return self.add(&message),
            Finding::BadRule(_) => return,
        };
        let path = haystack.path.display();
        let sink = Bytes(|number, line| {
            self.add(&format!("{path}:{number}:{}", clipped(line, matcher)));
            Ok(self.room.is_some())
        });
        if let Err(error) = scanner.scan(&haystack, matcher, sink) {
            self.add(&format!("{path}: {error}"));
        }
    }

    fn add(&mut self, line: &str) {
        let line = visible(line.as_bytes()) + "\n";
        let chars = line.chars().count();
        self.room = self.room.and_then(|room| room.checked_sub(chars));
        self.text.extend(self.room.map(|_| line));
    }
}

/// Without its ending, and cut around its first match as a passage's lines are.
fn clipped(line: &[u8], matcher: &RegexMatcher) -> String {
    let found = matcher.find(line).ok().flatten();
    let matches = Vec::from_iter(found.map(|found| found.start()..found.end()));
    let excerpt = Document::of_text(Language::PLAIN, line).excerpt(1, &matches, LINE_BYTES);
    excerpt.with_ellipses().to_str_lossy().into()
}
