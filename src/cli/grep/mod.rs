//! `forage grep`: ripgrep's flags, output and exit status.

mod arguments;
mod flags;
mod output;
mod printer;
mod settings;
mod values;

use std::io::{self, ErrorKind, IsTerminal, Write};
use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use anyhow::Result;
pub use arguments::Arguments;
use grep_printer::Stats;
use grep_regex::RegexMatcher;

use super::{Outcome, warn};
use crate::engine::Options;
use crate::engine::grep::haystacks;
use crate::grep::{Finding, Haystack, Scanner, Visitor};
use output::SharedOutput;
use printer::{Printer, json_summary};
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

    let is_alone = selection.thread_count() == 1;
    let output = SharedOutput::new(
        settings.style.colour,
        settings.file_separator().filter(|_| !is_alone),
        is_alone && (settings.style.is_line_buffered || io::stdout().is_terminal()),
    );
    let progress = Mutex::new(Progress::default());
    let tally = haystacks.visit(&|| -> Visitor {
        let mut worker = Worker {
            settings: &settings,
            progress: &progress,
            matcher: matcher.clone(),
            scanner: Scanner::new(reading),
            printer: Printer::new(&settings, output.share()),
        };
        Box::new(move |finding| worker.visit(finding))
    });

    let mut progress = progress
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner);
    if let Some(error) = progress.output_error {
        return Err(error.into());
    }
    if *mode != Mode::Files && selection.paths.is_empty() && tally.files == 0 {
        progress.has_failed = true;
        report(
            &settings,
            "no files were searched: the folder is empty, or a filter or an ignore file left them all out",
        );
    }
    if *mode == Mode::Json {
        let summary = json_summary(progress.stats, &tally, started.elapsed());
        writeln!(io::stdout(), "{summary}")?;
    }
    Ok(
        match progress.has_failed && !(progress.is_found && settings.is_quiet) {
            true => Outcome::Incomplete,
            false => Outcome::found(progress.is_found),
        },
    )
}

/// What the threads have come to between them.
#[derive(Default)]
struct Progress {
    is_found: bool,
    has_failed: bool,
    stats: Stats,
    output_error: Option<io::Error>,
}

/// One thread's part in the search.
struct Worker<'a> {
    settings: &'a Settings,
    progress: &'a Mutex<Progress>,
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
            (Ok(verdict), _) => {
                let mut progress = self.progress();
                progress.is_found |= verdict.is_found;
                match verdict.stats {
                    Some(stats) => progress.stats += stats,
                    None if self.settings.is_quiet && progress.is_found => {
                        return ControlFlow::Break(());
                    }
                    None => {}
                }
            }
        }
        ControlFlow::Continue(())
    }

    fn fail(&self, message: &str) {
        self.progress().has_failed = true;
        report(self.settings, message);
    }

    fn give_up(&self, output_error: io::Error) -> ControlFlow<()> {
        self.progress().output_error = Some(output_error);
        ControlFlow::Break(())
    }

    fn progress(&self) -> MutexGuard<'_, Progress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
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
