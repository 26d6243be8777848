//! `forage grep`: ripgrep's flags, output and exit status.

mod arguments;
mod flags;
mod output;
mod printer;
mod settings;
mod stats;
mod values;

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::ops::ControlFlow;
use std::time::Instant;

use anyhow::Result;
pub use arguments::Arguments;
use grep_printer::Stats;
use grep_regex::RegexMatcher;
use parking_lot::Mutex;

use super::{Outcome, warn};
use crate::engine::Options;
use crate::engine::grep::haystacks;
use crate::grep::{Finding, Haystack, Scanner, Visitor};
use output::SharedOutput;
use printer::Printer;
use settings::{Mode, Settings};

pub(super) fn run(arguments: Arguments) -> Result<Outcome> {
    let started = Instant::now();
    let settings = arguments.settings()?;
    let Settings {
        pattern,
        reading,
        selection,
        mode,
        ..
    } = &settings;
    if *mode == Mode::Types {
        return list_types(&settings);
    }
    let haystacks = haystacks(selection, pattern, reading, Options::from_environment())?;
    if *mode != Mode::Files && !settings.can_match() {
        return Ok(Outcome::NothingFound);
    }
    let matcher = match pattern.matcher(reading) {
        Ok(matcher) => matcher,
        Err(error) => return Ok(refuse_pattern(&error)),
    };

    let is_single_threaded = selection.thread_count() == 1;
    let is_line_buffered = settings.style.is_line_buffered;
    let output = SharedOutput::new(
        settings.style.colour,
        settings.file_separator().filter(|_| !is_single_threaded),
        is_single_threaded && is_line_buffered.unwrap_or_else(|| io::stdout().is_terminal()),
    );
    let tally = Mutex::new(Tally::default());
    let counts = haystacks.visit(&|| -> Visitor {
        let mut worker = Worker {
            settings: &settings,
            tally: &tally,
            matcher: matcher.clone(),
            scanner: Scanner::new(reading),
            printer: Printer::new(&settings, output.share()),
        };
        Box::new(move |finding| worker.visit(finding))
    });

    let mut tally = tally.into_inner();
    if let Some(error) = tally.output_error {
        return Err(error.into());
    }
    if *mode != Mode::Files && selection.paths.is_empty() && !counts.has_files {
        tally.has_failed = true;
        report(
            &settings,
            "no files were searched: the folder is empty, or a filter or an ignore file left them all out",
        );
    }
    if settings.shows_stats {
        // Files that an index ruled out count as searched.
        tally.stats.add_searches(counts.unvisited_files);
        tally.stats.add_bytes_searched(counts.unopened_bytes);
        let write = match mode {
            Mode::Json => stats::write_json,
            _ => stats::write_text,
        };
        write(io::stdout(), &tally.stats, started.elapsed())?;
    }
    Ok(
        match tally.has_failed && !(tally.is_found && settings.is_quiet) {
            true => Outcome::Incomplete,
            false => Outcome::found(tally.is_found),
        },
    )
}

/// The combined results of all the threads.
#[derive(Default)]
struct Tally {
    is_found: bool,
    has_failed: bool,
    stats: Stats,
    output_error: Option<io::Error>,
}

/// One thread's part in the search.
struct Worker<'a> {
    settings: &'a Settings,
    tally: &'a Mutex<Tally>,
    /// A clone has its own scratch space, so threads don't contend for it.
    matcher: RegexMatcher,
    scanner: Scanner,
    printer: Printer<'a>,
}

impl Worker<'_> {
    fn visit(&mut self, finding: Finding) -> ControlFlow<()> {
        match finding {
            Finding::Haystack(haystack) => return self.search(&haystack),
            Finding::Failure(message) => self.fail(&message),
            Finding::BadRule(_) if self.settings.hides_rule_messages => {}
            Finding::BadRule(message) => report(self.settings, &message),
        }
        ControlFlow::Continue(())
    }

    fn search(&mut self, haystack: &Haystack) -> ControlFlow<()> {
        let searched = self
            .printer
            .print(haystack, &self.matcher, &mut self.scanner);
        let written = self.printer.output().end_file();
        match (searched, written) {
            (_, Err(error)) => return self.give_up(error),
            (Err(error), _) if error.kind() == ErrorKind::BrokenPipe => return self.give_up(error),
            (Err(error), _) => self.fail(&format!("{}: {error}", haystack.path.display())),
            (Ok(result), _) => {
                let mut tally = self.tally.lock();
                tally.is_found |= result.is_found;
                match result.stats {
                    Some(stats) => tally.stats += stats,
                    None if self.settings.is_quiet && tally.is_found => {
                        return ControlFlow::Break(());
                    }
                    None => {}
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn fail(&self, message: &str) {
        self.tally.lock().has_failed = true;
        report(self.settings, message);
    }

    fn give_up(&self, output_error: io::Error) -> ControlFlow<()> {
        self.tally.lock().output_error = Some(output_error);
        ControlFlow::Break(())
    }
}

fn report(settings: &Settings, message: &str) {
    if !settings.hides_messages {
        warn(message);
    }
}

/// A regex error takes several lines, to point at its place in the pattern.
fn refuse_pattern(error: &grep_regex::Error) -> Outcome {
    error.to_string().lines().for_each(warn);
    match error.kind() {
        grep_regex::ErrorKind::NotAllowed(_) => warn("a match can span lines only with -U"),
        grep_regex::ErrorKind::Banned(_) => warn("a NUL can be matched only with -a"),
        _ => {}
    }
    Outcome::Incomplete
}

fn list_types(settings: &Settings) -> Result<Outcome> {
    let types = settings.selection.filter.types()?;
    let mut stdout = io::stdout().lock();
    for kind in types.definitions() {
        writeln!(stdout, "{}: {}", kind.name(), kind.globs().join(", "))?;
    }
    Ok(Outcome::found(!types.definitions().is_empty()))
}
