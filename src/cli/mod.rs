//! The command line: one file for each command.

mod browse;
mod changes;
mod clean;
mod constants;
mod decode;
mod documents;
mod explain;
mod grep;
mod index;
mod json;
mod manual;
mod map;
mod mcp;
mod navigate;
mod notes;
mod outline;
mod passages;
mod progress;
mod roots;
mod search;
mod status;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::text::visible;

const EXAMPLES: &str = "\
Examples:
  forage ~/src/go ~/src/linux          Browse them; F1 lists the keys
  forage search 'wait group lang:go'   Print the best passages
  forage grep -nw parse src            Print every matching line
  forage explain src/main.rs:2         Tell what holds at a line";

/// Search large codebases as you type, and read what you find.
#[derive(Parser)]
#[command(name = "forage", version, args_conflicts_with_subcommands = true)]
#[command(after_help = EXAMPLES, disable_help_subcommand = true)]
#[group(skip)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    browse: browse::Arguments,
}

// Deferred, since describing every command's flags is a tenth of a start. A doc comment on a struct of
// flags would then replace its command's.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Print the best passages for a query
    Search(search::Arguments),
    /// Print every matching line, as ripgrep does
    Grep(Box<grep::Arguments>),
    /// Print where the name at a place is defined
    Definition(navigate::Arguments),
    /// Print every use of the thing that is named at a place
    Uses(navigate::Uses),
    /// Print the tree of functions that call one
    Callers(navigate::Callers),
    /// Print the calls in a function, and where each leads
    Callees(navigate::CallTree),
    /// Print what implements, overrides or is assigned to a name
    Implementations(navigate::Filtered),
    /// Print the definitions that a branch changes
    Changes(changes::Arguments),
    /// Print the commits that changed a definition
    History(navigate::Arguments),
    /// Print your notes, as Markdown
    Notes(notes::Arguments),
    /// Build or update the index
    Index(index::Arguments),
    /// Show indexes: their size and age, and what was skipped
    Status(status::Arguments),
    /// Remove indexes
    Clean(clean::Arguments),
    /// Print the values of constants in Go, C, C++ and Rust files
    Constants(constants::Arguments),
    /// List the definitions in files, or map a folder
    Outline(outline::Arguments),
    /// Print a line's conditions, loops, constants and instructions
    Explain(explain::Arguments),
    /// Disassemble bytes given in memory order
    Decode(decode::Arguments),
    /// Serve search to editors and coding agents
    Mcp(mcp::Arguments),
    /// Print a shell's completion script
    Completions(manual::Completions),
    /// Print the manual page
    Man(manual::ManPage),
}

/// How a command ended, short of an error of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Outcome {
    Found = 0,
    NothingFound = 1,
    /// Some of the work failed, and has been reported.
    Incomplete = 2,
}

impl Outcome {
    fn found(anything: bool) -> Outcome {
        if anything {
            Outcome::Found
        } else {
            Outcome::NothingFound
        }
    }
}

/// Runs the `forage` command on this process's arguments, and returns its exit status.
pub fn run() -> ExitCode {
    let arguments = parse_arguments();
    let outcome = match arguments.command {
        None => browse::run(arguments.browse),
        Some(Command::Search(arguments)) => search::run(arguments),
        Some(Command::Grep(arguments)) => grep::run(*arguments),
        Some(Command::Definition(arguments)) => navigate::definition(arguments),
        Some(Command::Uses(arguments)) => navigate::uses(arguments),
        Some(Command::Callers(arguments)) => navigate::callers(arguments),
        Some(Command::Callees(arguments)) => navigate::callees(arguments),
        Some(Command::Implementations(arguments)) => navigate::implementations(arguments),
        Some(Command::Changes(arguments)) => changes::run(arguments),
        Some(Command::History(arguments)) => navigate::history(arguments),
        Some(Command::Notes(arguments)) => notes::run(arguments),
        Some(Command::Index(arguments)) => index::run(arguments),
        Some(Command::Status(arguments)) => status::run(arguments),
        Some(Command::Clean(arguments)) => clean::run(arguments),
        Some(Command::Constants(arguments)) => constants::run(arguments),
        Some(Command::Outline(arguments)) => outline::run(arguments),
        Some(Command::Explain(arguments)) => explain::run(arguments),
        Some(Command::Decode(arguments)) => decode::run(arguments),
        Some(Command::Mcp(arguments)) => mcp::run(arguments),
        Some(Command::Completions(shell)) => manual::completions(shell, Arguments::command()),
        Some(Command::Man(page)) => manual::page(page, Arguments::command()),
    };
    let outcome = outcome.unwrap_or_else(|error| {
        if is_broken_pipe(&error) {
            return Outcome::Found;
        }
        warn(with_causes(&error));
        Outcome::Incomplete
    });
    ExitCode::from(outcome as u8)
}

/// clap quotes arguments as they are, so its complaint is made from a copy that is safe to print.
fn parse_arguments() -> Arguments {
    let typed: Vec<_> = std::env::args_os().collect();
    Arguments::try_parse_from(&typed).unwrap_or_else(|error| {
        let printable = typed
            .iter()
            .map(|argument| visible(argument.as_encoded_bytes()));
        let complaint = Arguments::try_parse_from(printable).err();
        complaint.unwrap_or(error).exit()
    })
}

/// Some errors quote their cause and others don't. Each is told once.
fn with_causes(error: &anyhow::Error) -> String {
    let mut message = error.to_string();
    for cause in error.chain().skip(1).map(ToString::to_string) {
        if !message.contains(&cause) {
            message += &format!(": {cause}");
        }
    }
    message
}

/// Writes one line. It may quote a file, so it is made safe.
fn write_row(mut out: impl Write, row: &str) -> io::Result<()> {
    writeln!(out, "{}", visible(row.as_bytes()))
}

/// Prints one line on standard error. A message may quote a name or a query, so it is made safe.
fn warn(message: impl Display) {
    let message = visible(message.to_string().as_bytes());
    // With standard error closed there is nobody left to tell.
    let _ = writeln!(io::stderr(), "forage: {message}");
}

/// The reader has seen enough, as `head` does; that is no failure.
fn is_broken_pipe(error: &anyhow::Error) -> bool {
    error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|error| error.kind() == io::ErrorKind::BrokenPipe)
}
