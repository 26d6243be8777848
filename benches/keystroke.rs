//! Types queries one key at a time into the real browser at 160×50, and times each key until the
//! frame with its final first page.
//!
//!     cargo bench --bench keystroke -- CORPUS [ROOT]... [--queries FILE]

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use fastrand::Rng;
use forage::harness::Headless;

#[derive(Parser)]
struct Arguments {
    /// A folder of repositories
    corpus: PathBuf,
    /// The repositories to search [default: every subfolder]
    roots: Vec<PathBuf>,
    /// Type this file's lines instead of queries drawn from the corpus
    #[arg(long)]
    queries: Option<PathBuf>,
    /// How many queries to draw
    #[arg(long, default_value_t = 200)]
    count: usize,
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Milliseconds between keys, in which counts and scopes get under way
    #[arg(long, default_value_t = 10)]
    pause: u64,
    /// How many of the slowest keys to list
    #[arg(long, default_value_t = 15)]
    slowest: usize,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

struct Keystroke {
    typed: String,
    to_page: Duration,
    to_preview: Duration,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let roots = roots(&arguments)?;
    let queries = match &arguments.queries {
        Some(file) => fs::read_to_string(file)?
            .lines()
            .map(String::from)
            .collect(),
        None => draw_queries(&roots, arguments.count, &mut Rng::with_seed(arguments.seed))?,
    };
    // In a process of its own, so that the memory of a build is not counted below.
    let mut index = Command::new(env!("CARGO_BIN_EXE_forage"));
    ensure!(
        index.arg("index").args(&roots).status()?.success(),
        "indexing failed"
    );
    let scan = scan_time(&roots)?;

    let start = Instant::now();
    let mut browser = Headless::open(&roots, 160, 50)?;
    browser.type_char('m')?;
    let launch = start.elapsed();

    let mut keys = Vec::new();
    for query in &queries {
        browser.clear()?;
        for (at, c) in query.char_indices() {
            browser.pause(Duration::from_millis(arguments.pause))?;
            let start = Instant::now();
            browser.type_char(c)?;
            let to_page = start.elapsed();
            browser.await_preview()?;
            keys.push(Keystroke {
                typed: query[..at + c.len_utf8()].into(),
                to_page,
                to_preview: start.elapsed(),
            });
        }
    }
    ensure!(!keys.is_empty(), "there is nothing to type");

    println!(
        "{} queries, {} keys; one scan is {scan:.0?}",
        queries.len(),
        keys.len()
    );
    println!(
        "{:16}{:>24}{:>24}{:>24}",
        "key to", "median", "90th", "99th"
    );
    print_percentiles("first page", keys.iter().map(|key| key.to_page), scan);
    print_percentiles("preview", keys.iter().map(|key| key.to_preview), scan);
    println!("launch to first results: {launch:.1?}");
    print_memory();
    println!("slowest keys:");
    keys.sort_by_key(|key| std::cmp::Reverse(key.to_page));
    for key in keys.iter().take(arguments.slowest) {
        println!("{:>10.1?}  {:?}", key.to_page, key.typed);
    }
    Ok(())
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

/// Of every ten queries, four are identifiers, two are misspelt, two have several words, one is a
/// very common word and one is a letter.
fn draw_queries(roots: &[PathBuf], count: usize, rng: &mut Rng) -> Result<Vec<String>> {
    let lines = sample_lines(roots, count, rng)?;
    ensure!(!lines.is_empty(), "the corpus has too few words");
    let common = commonest_words(&lines);
    let query = |n: usize| {
        let words = &lines[rng.usize(..lines.len())];
        let longest = words
            .iter()
            .max_by_key(|word| word.len())
            .expect("lines have words");
        match n % 10 {
            0 | 1 => longest.clone(),
            2 | 3 => words[rng.usize(..words.len())].clone(),
            4 | 5 => misspell(longest, rng),
            6 | 7 => words[..rng.usize(2..=words.len().min(3))].join(" "),
            8 => common[n / 10 % common.len()].to_owned(),
            _ => rng.lowercase().into(),
        }
    };
    Ok((0..count).map(query).collect())
}

/// The words of some lines, two or more to a line, from `files` files taken at random.
fn sample_lines(roots: &[PathBuf], files: usize, rng: &mut Rng) -> Result<Vec<Vec<String>>> {
    let word = regex::Regex::new(r"(?-u)\b[A-Za-z_]\w{2,29}\b")?;
    let mut paths: Vec<_> = roots
        .iter()
        .flat_map(ignore::Walk::new)
        .flatten()
        .filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()))
        .map(ignore::DirEntry::into_path)
        .collect();
    paths.sort();
    rng.shuffle(&mut paths);
    let mut sample = Vec::new();
    for text in paths.iter().flat_map(fs::read_to_string).take(files) {
        let words = |line| {
            word.find_iter(line)
                .map(|found| found.as_str().into())
                .collect()
        };
        let lines = text
            .lines()
            .map(words)
            .filter(|words: &Vec<String>| words.len() >= 2);
        sample.extend(rng.choose_multiple(lines, 20));
    }
    Ok(sample)
}

fn commonest_words(lines: &[Vec<String>]) -> Vec<&str> {
    let mut words: Vec<_> = lines.iter().flatten().map(String::as_str).collect();
    words.sort_unstable();
    let mut runs: Vec<_> = words.chunk_by(|a, b| a == b).collect();
    runs.sort_by_key(|run| std::cmp::Reverse(run.len()));
    runs.iter().map(|run| run[0]).collect()
}

fn misspell(word: &str, rng: &mut Rng) -> String {
    let mut letters: Vec<_> = word.chars().collect();
    let at = rng.usize(1..letters.len());
    match rng.u8(..3) {
        0 => letters.swap(at - 1, at),
        1 => letters[at] = rng.lowercase(),
        _ => _ = letters.remove(at),
    }
    letters.into_iter().collect()
}

fn print_percentiles(label: &str, times: impl Iterator<Item = Duration>, scan: Duration) {
    let mut times: Vec<_> = times.collect();
    times.sort();
    print!("{label:16}");
    for percent in [50, 90, 99] {
        let time = times[(times.len() * percent).div_ceil(100) - 1];
        let (milliseconds, scans) = (time.as_secs_f64() * 1e3, time.div_duration_f64(scan));
        print!("{milliseconds:8.2} ms {scans:6.4} scans");
    }
    println!();
}

/// Linux only. Mapped index pages are resident too, but the system can take them back at will.
fn print_memory() {
    let status = fs::read_to_string("/proc/self/status").unwrap_or_default();
    let megabytes = |field: &str| {
        let value = status.lines().find_map(|line| line.strip_prefix(field))?;
        Some(value.split_whitespace().next()?.parse::<u64>().ok()? / 1024)
    };
    if let [Some(own), Some(mapped), Some(peak)] = ["RssAnon:", "RssFile:", "VmHWM:"].map(megabytes)
    {
        println!(
            "resident: {own} MiB of its own, {mapped} MiB mapped, {peak} MiB in all at the peak"
        );
    }
}
