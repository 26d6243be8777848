//! The `grep` tool: matching lines, in order, until the budget is spent.

use std::io;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use bstr::ByteSlice;
use grep_matcher::Matcher;
use grep_regex::RegexMatcher;
use grep_searcher::{Searcher, Sink, SinkContext, SinkMatch};

use super::arguments::Grep;
use super::glob::Glob;
use super::listing::Listing;
use crate::engine::Engine;
use crate::engine::grep::FilesToGrep;
use crate::grep::{Case, Haystack, Pattern, ReadOptions, Scanner};
use crate::syntax::{Document, Language};
use crate::text::Cancel;

const LINE_BYTES: usize = 240;
const MORE: &str = "More lines match. Narrow the search, or raise the budget.";
const MORE_FILES: &str = "More files match. Narrow the search, or raise the budget.";

/// Takes one file's lines.
struct Printer<'a> {
    listing: &'a mut Listing,
    matcher: &'a RegexMatcher,
    path: &'a Path,
    /// With `Some`, matching lines are only counted.
    count: Option<usize>,
    /// Whether the next line starts a group, which `--` sets apart from the one before.
    is_apart: bool,
}

impl Grep {
    /// `None` if nothing matches.
    pub fn run(self, engine: &Arc<Engine>, cancel: &Cancel) -> Result<Option<String>> {
        let roots = &engine.roots();
        let glob = Glob::new(self.glob.as_deref().unwrap_or_default(), roots)?;
        let place = self
            .path
            .as_deref()
            .map(|path| engine.served(path))
            .transpose()?;
        let pattern = Pattern {
            alternatives: vec![self.pattern],
            is_literal: self.literal.unwrap_or_default(),
            case: match self.ignore_case.unwrap_or_default() {
                true => Case::Insensitive,
                false => Case::Sensitive,
            },
            ..Pattern::default()
        };
        let files_only = self.files_only.unwrap_or_default();
        let context = self.context.filter(|_| !files_only).unwrap_or_default();
        let reading = ReadOptions {
            counts_lines: true,
            is_crlf: true,
            lines_before: context,
            lines_after: context,
            ..ReadOptions::default()
        };
        let matcher = &pattern.matcher(&reading)?;
        let mut listing = Listing::new(self.budget.chars());
        let FilesToGrep { files, unreadable } =
            engine.haystacks(place.as_ref(), &pattern, &reading, cancel)?;
        for folder in unreadable {
            listing.push(&format!("could not read {}", folder.display()));
        }
        let mut scanner = Scanner::new(&reading);
        for file in files.into_iter().filter(|file| glob.admits(&file.shown)) {
            cancel.check()?;
            if listing.is_cut() {
                break;
            }
            let printer = Printer {
                is_apart: context > 0,
                count: files_only.then_some(0),
                path: &file.shown,
                listing: &mut listing,
                matcher,
            };
            // By its absolute path, since the current folder may have been moved away.
            printer.print(&Haystack::listed(file.absolute), &mut scanner);
        }
        let text = listing.finish(|_| if files_only { MORE_FILES } else { MORE }.into());
        Ok(Some(text).filter(|text| !text.is_empty()))
    }
}

impl Printer<'_> {
    fn print(mut self, haystack: &Haystack, scanner: &mut Scanner) {
        let path = self.path.display();
        match (scanner.scan(haystack, self.matcher, &mut self), self.count) {
            (Err(error), _) => _ = self.listing.push(&format!("{path}: {error}")),
            (Ok(_), Some(count @ 1..)) => _ = self.listing.push(&format!("{path}:{count}")),
            (Ok(_), _) => {}
        }
    }

    /// Whether there is room for more.
    fn line(&mut self, number: Option<u64>, separator: char, line: &[u8]) -> bool {
        if std::mem::take(&mut self.is_apart) && !self.listing.is_empty() {
            self.listing.push("--");
        }
        let path = self.path.display();
        let number = number.unwrap_or_default();
        let text = clipped(line, self.matcher);
        self.listing
            .push(&format!("{path}{separator}{number}{separator}{text}"))
    }
}

impl Sink for Printer<'_> {
    type Error = io::Error;

    fn matched(&mut self, _: &Searcher, found: &SinkMatch) -> io::Result<bool> {
        if let Some(count) = &mut self.count {
            *count += 1;
            return Ok(true);
        }
        Ok(self.line(found.line_number(), ':', found.bytes()))
    }

    fn context(&mut self, _: &Searcher, near: &SinkContext) -> io::Result<bool> {
        Ok(self.line(near.line_number(), '-', near.bytes()))
    }

    fn context_break(&mut self, _: &Searcher) -> io::Result<bool> {
        self.is_apart = true;
        Ok(true)
    }
}

/// Without its ending, and cut around its first match as a passage's lines are.
fn clipped(line: &[u8], matcher: &RegexMatcher) -> String {
    let found = matcher.find(line).ok().flatten();
    let matches: Vec<_> = found
        .map(|found| found.start()..found.end())
        .into_iter()
        .collect();
    let excerpt = Document::of_text(Language::PLAIN, line).excerpt(1, &matches, LINE_BYTES);
    excerpt.with_ellipses().to_str_lossy().into()
}
