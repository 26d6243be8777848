//! Times the browser beside ripgrep, and prints rows of a Markdown table. It types queries one key
//! at a time through the real update, search and draw path at 160×50, and starts the real binary on
//! a pseudo-terminal.
//!
//!     cargo bench --bench keystroke -- CORPUS [ROOT]...

mod queries;
mod terminal;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};
use fastrand::Rng;
use forage::allocator;
use forage::harness::Headless;

/// As in the program.
#[global_allocator]
static ALLOCATOR: allocator::Allocator = allocator::Allocator;

const FORAGE: &str = env!("CARGO_BIN_EXE_forage");
const COLUMNS: u16 = 160;
const ROWS: u16 = 50;

/// How many launches and saves are timed.
const ROUNDS: usize = 15;

#[derive(Parser)]
struct Arguments {
    /// A folder of repositories
    corpus: PathBuf,
    /// The repositories to search [default: every subfolder]
    roots: Vec<PathBuf>,
    /// What to time. `save` puts a file in the first root for a while
    #[arg(long, value_delimiter = ',', default_value = "keys,launch,save")]
    work: Vec<Work>,
    /// Type this file's lines instead of queries drawn from the corpus
    #[arg(long)]
    queries: Option<PathBuf>,
    /// How many queries to draw
    #[arg(long, default_value_t = 1000)]
    count: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Milliseconds between keys, in which counts and scopes get under way
    #[arg(long, default_value_t = 10)]
    pause: u64,
    /// List this many of the slowest keys on standard error
    #[arg(long, default_value_t = 0)]
    slowest: usize,
    /// Print the queries, and time nothing
    #[arg(long)]
    list: bool,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum Work {
    Keys,
    Launch,
    Save,
    /// A launch after the index and the files have been dropped from the page cache
    Cold,
}

/// Prints times as shares of one scan.
struct TimingTable {
    scan: Duration,
}

fn main() -> Result<()> {
    // SAFETY: nothing has run yet.
    unsafe { allocator::set_up() };
    let arguments = Arguments::parse();
    let roots = roots(&arguments)?;
    let queries = match &arguments.queries {
        Some(file) => fs::read_to_string(file)?
            .lines()
            .map(String::from)
            .collect::<Vec<_>>(),
        None => queries::draw(&roots, arguments.count, &mut Rng::with_seed(arguments.seed))?,
    };
    ensure!(queries.iter().any(|query| !query.is_empty()), "no queries");
    if arguments.list {
        println!("{}", queries.join("\n"));
        return Ok(());
    }
    // In a process of its own, so that the memory of a build is not counted below.
    let built = Command::new(FORAGE).arg("index").args(&roots).output()?;
    ensure!(built.status.success(), "indexing failed");

    let table = TimingTable {
        scan: scan_time(&roots)?,
    };
    println!("| Work | forage | Scans of {:.0?} |", table.scan);
    println!("|---|--:|--:|");
    let launches = queries.iter().take(ROUNDS);
    for work in &arguments.work {
        match work {
            Work::Keys => type_all(&roots, &queries, &arguments, &table)?,
            Work::Launch => {
                let times = terminal::launches(&roots, launches.clone(), || Ok(()))?;
                table.row("Launch to first results", &times, 50);
            }
            Work::Save => {
                let times = terminal::saves(&roots, ROUNDS)?;
                table.row("A saved file to updated results", &times, 50);
            }
            Work::Cold => {
                let evict = || terminal::evict(&roots);
                let times = terminal::launches(&roots, launches.clone().take(3), evict)?;
                table.row("Launch to first results, cold", &times, 50);
            }
        }
    }
    Ok(())
}

fn type_all(
    roots: &[PathBuf],
    queries: &[String],
    arguments: &Arguments,
    table: &TimingTable,
) -> Result<()> {
    let mut browser = Headless::open(roots, COLUMNS, ROWS)?;
    let mut typed = Vec::new();
    let mut to_page = Vec::new();
    let mut to_preview = Vec::new();
    let mut memory = Vec::new();
    for half in queries.chunks(queries.len().div_ceil(2)) {
        for query in half {
            browser.clear()?;
            for (at, c) in query.char_indices() {
                browser.pause(Duration::from_millis(arguments.pause))?;
                let start = Instant::now();
                browser.type_char(c)?;
                to_page.push(start.elapsed());
                browser.await_preview()?;
                to_preview.push(start.elapsed());
                typed.push(&query[..at + c.len_utf8()]);
            }
        }
        memory.extend(own_megabytes().map(|megabytes| (typed.len(), megabytes)));
    }
    table.row("Key to the final first page, median", &to_page, 50);
    table.row("The same, 99th percentile", &to_page, 99);
    table.row("Key to the preview as well, median", &to_preview, 50);
    for (keys, megabytes) in memory {
        println!("| The browser's own memory after {keys} keys | {megabytes} MB | |");
    }
    let mut slowest: Vec<_> = to_page.into_iter().zip(typed).collect();
    slowest.sort();
    for (time, typed) in slowest.iter().rev().take(arguments.slowest) {
        eprintln!("{time:>10.1?}  {typed:?}");
    }
    Ok(())
}

impl TimingTable {
    fn row(&self, work: &str, times: &[Duration], percentile: usize) {
        let mut times = times.to_vec();
        times.sort();
        let time = times[(times.len() * percentile).div_ceil(100) - 1];
        let scans = time.div_duration_f64(self.scan);
        println!("| {work} | {time:.1?} | {scans:.4} |");
    }
}

fn roots(arguments: &Arguments) -> Result<Vec<PathBuf>> {
    let mut roots: Vec<_> = arguments
        .roots
        .iter()
        .map(|root| arguments.corpus.join(root))
        .collect();
    if roots.is_empty() {
        let entries = fs::read_dir(&arguments.corpus)?
            .flatten()
            .map(|entry| entry.path());
        roots = entries.filter(|path| path.is_dir()).collect();
        roots.sort();
    }
    Ok(roots)
}

/// The median of five warm runs of ripgrep over the same trees.
fn scan_time(roots: &[PathBuf]) -> Result<Duration> {
    let mut times = Vec::new();
    for _ in 0..6 {
        let start = Instant::now();
        let mut scan = Command::new("rg");
        scan.args(["-n", "PM_RESUME"])
            .args(roots)
            .stdout(Stdio::piped());
        scan.output().context("cannot run rg")?;
        times.push(start.elapsed());
    }
    times[1..].sort();
    Ok(times[3])
}

/// Linux only. Mapped index pages don't count, since the system can take them back at will.
fn own_megabytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let (_, rest) = status.split_once("RssAnon:")?;
    let kibibytes: u64 = rest.split_whitespace().next()?.parse().ok()?;
    Some(kibibytes * 1024 / 1_000_000)
}
