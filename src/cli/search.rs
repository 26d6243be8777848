//! `forage search`: the browser's results, for scripts.

use std::io::{self, IsTerminal, Read, Write};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use termcolor::{BufferedStandardStream, ColorChoice};

use super::progress::{self, warn_of_unreadable};
use super::roots::{Sources, refresh, until_exit};
use super::{Outcome, passages, warn};
use crate::engine::{Diagnostic, Engine, Hit, Namer, Summary};
use crate::present;
use crate::query::{self, Query, paste::MAX_PASTE_BYTES};
use crate::sort::MergeSort;
use crate::text::{Cancel, decoded};

const DEFAULT_LIMIT: usize = 10;
const USUAL_PASSAGE_CHARS: usize = 400;

#[derive(clap::Args)]
pub struct Arguments {
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Print at most this many passages [default: 10, or as many as fit the budget]
    #[arg(short = 'n', long, value_name = "N")]
    limit: Option<usize>,
    /// Print a page of passages in at most this many characters
    #[arg(long, value_name = "CHARS")]
    budget: Option<usize>,
    /// Print one result for every matching line, with no limit and no folding
    #[arg(long, conflicts_with_all = ["limit", "budget"])]
    all: bool,
    /// Print only files that have every word: never read the query as a question
    #[arg(long)]
    strict: bool,
    /// Show the signals behind each score
    #[arg(long)]
    explain: bool,
    /// Search for just this text, not as a query, a message, a trace or code
    #[arg(long)]
    plain: bool,
    /// Trust the index as it stands
    #[arg(long)]
    no_refresh: bool,
    /// What to search for, or - to read that from standard input
    query: String,
    #[command(flatten)]
    sources: Sources,
}

impl Arguments {
    fn most_hits(&self) -> usize {
        if self.all {
            return usize::MAX;
        }
        let fitting = self.budget.map(|chars| chars / USUAL_PASSAGE_CHARS);
        self.limit.or(fitting).unwrap_or(DEFAULT_LIMIT).max(1)
    }
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let query = read_query(&arguments.query, arguments.plain)?;
    let engine = until_exit(arguments.sources.open()?);
    let query = Arc::new(if arguments.strict || arguments.all {
        query.strict()
    } else {
        query
    });
    let (sender, answers) = crossbeam_channel::unbounded();
    let request = engine.ask_servers(
        &query,
        arguments.most_hits(),
        Duration::ZERO,
        move |answer| {
            let _ = sender.send(answer);
        },
    );
    // Commits have an index of their own.
    if query.reads_files() {
        refresh(&engine, arguments.no_refresh);
    }
    engine.follow_history(false, progress::of_commits());
    request.wait();

    let print = if arguments.all { print_all } else { print_best };
    let own = print(&engine, &query, &arguments, &mut output())?;
    let mut outcome = Outcome::found(own.has_match);
    // The search itself names the files that it tried.
    let unreadable = engine.totals().unreadable;
    if let unreadable @ 1.. = unreadable.saturating_sub(own.files_unreadable) {
        warn_of_unreadable(unreadable);
        if outcome == Outcome::NothingFound {
            outcome = Outcome::Incomplete;
        }
    }
    let mut answers: Vec<_> = answers.try_iter().collect();
    answers.merge_sort_by_key(|answer| answer.server);
    if arguments.all
        && answers
            .iter()
            .any(|answer| answer.is_final && answer.has_more)
    {
        warn("partial results: a server has more files than can be fetched; narrow the query");
        outcome = Outcome::Incomplete;
    }
    let mut diagnostics: Vec<_> = answers
        .into_iter()
        .filter_map(|answer| answer.diagnostic)
        .collect();
    diagnostics.dedup();
    for diagnostic in &mut diagnostics {
        if let Diagnostic::Problem(problem) = diagnostic {
            problem.insert_str(0, "partial results: ");
        }
    }
    for diagnostic in own.diagnostics.iter().chain(&diagnostics) {
        match diagnostic {
            Diagnostic::Reading(reading) if io::stderr().is_terminal() => warn(reading),
            Diagnostic::Reading(_) => {}
            Diagnostic::Warning(warning) => warn(warning),
            Diagnostic::Problem(problem) => {
                warn(problem);
                outcome = Outcome::Incomplete;
            }
        }
    }
    Ok(outcome)
}

fn read_query(argument: &str, is_plain: bool) -> anyhow::Result<Query> {
    let mut bytes = Vec::from(argument);
    if argument == "-" {
        bytes.clear();
        decoded(io::stdin())
            .take(MAX_PASTE_BYTES as u64 + 3)
            .read_to_end(&mut bytes)?;
    }
    let text = String::from_utf8_lossy(&bytes);
    let text = text.strip_suffix('\n').unwrap_or(&text);
    let text = text.strip_suffix('\r').unwrap_or(text);
    let plain = is_plain.then(|| query::paste::plain(text));
    query::parse_strictly(plain.as_deref().unwrap_or(text)).map_err(anyhow::Error::msg)
}

fn print_best(
    engine: &Arc<Engine>,
    query: &Query,
    arguments: &Arguments,
    out: &mut BufferedStandardStream,
) -> anyhow::Result<Summary> {
    let mut search = engine.search(query, None);
    let cancel = Cancel::default();
    let unlimited = arguments.budget.map(|_| usize::MAX);
    let limit = arguments.limit.or(unlimited).unwrap_or(DEFAULT_LIMIT);
    // Even with no room for a passage, the exit status tells whether there is one.
    search.advance(1, &cancel, &mut |_| {})?;
    let hits = match arguments.budget {
        Some(budget) => present::fitting(&mut search, limit, budget, &cancel)?,
        None => search.first(limit, &cancel)?,
    };
    if arguments.budget.is_some() && !arguments.json {
        out.write_all(present::page(&hits).as_bytes())?;
    } else {
        let mut namer = engine.namer();
        for (position, hit) in hits.iter().enumerate() {
            print(out, hit, &mut namer, position, arguments)?;
        }
    }
    out.flush()?;
    Ok(search.summary())
}

fn print_all(
    engine: &Arc<Engine>,
    query: &Query,
    arguments: &Arguments,
    out: &mut BufferedStandardStream,
) -> anyhow::Result<Summary> {
    let mut namer = engine.namer();
    let mut position = 0;
    let mut printed = Ok(());
    let summary = engine.each_line(query, &Cancel::default(), &mut |hit| {
        printed = print(out, &hit, &mut namer, position, arguments);
        position += 1;
        if printed.is_ok() {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    })?;
    printed.and_then(|()| out.flush())?;
    Ok(summary)
}

fn print(
    out: &mut BufferedStandardStream,
    hit: &Hit,
    namer: &mut Namer,
    position: usize,
    arguments: &Arguments,
) -> io::Result<()> {
    if arguments.json {
        return passages::write_json(out, hit, namer.name_of(hit), arguments.explain);
    }
    out.write_all(if position > 0 { b"\n" } else { b"" })?;
    present::write_passage(out, hit, arguments.explain)
}

fn output() -> BufferedStandardStream {
    BufferedStandardStream::stdout(match io::stdout().is_terminal() {
        true => ColorChoice::Auto,
        false => ColorChoice::Never,
    })
}
