//! The real binary on a pseudo-terminal, timed until a result is on its screen.

use std::fs;
use std::io::Read;
use std::path::PathBuf;
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use crossbeam_channel::{Receiver, unbounded};
use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::{COLUMNS, FORAGE, ROWS};

const PATIENCE: Duration = Duration::from_secs(120);

/// Long enough for the work behind one result to end before the next save.
const BETWEEN_SAVES: Duration = Duration::from_millis(400);

/// From the start of the process to the first result. Queries with none are passed over.
pub fn launches<'a>(
    roots: &[PathBuf],
    queries: impl Iterator<Item = &'a String>,
    prepare: impl Fn() -> Result<()>,
) -> Result<Vec<Duration>> {
    let mut times = Vec::new();
    for query in queries {
        let mut search = Command::new(FORAGE);
        search.args(["search", "--json", "--no-refresh", "--limit=1", "--", query]);
        let printed = search.args(roots).output()?.stdout;
        let Ok(first) = serde_json::from_slice::<serde_json::Value>(&printed) else {
            continue;
        };
        prepare()?;
        let start = Instant::now();
        let mut browser = Browser::start(roots, query)?;
        browser.wait_for(&format!(":{}", first["line"]))?;
        times.push(start.elapsed());
    }
    ensure!(!times.is_empty(), "no query has a result");
    Ok(times)
}

/// From the start of a write to the screen that shows it.
pub fn saves(roots: &[PathBuf], rounds: usize) -> Result<Vec<Duration>> {
    let mut name = tempfile::Builder::new();
    let file = name.prefix("bench").suffix(".c").tempfile_in(&roots[0])?;
    let mut browser = Browser::start(roots, "freshlySavedProbe")?;
    let mut save = |round: usize| {
        thread::sleep(BETWEEN_SAVES);
        let start = Instant::now();
        let mark = format!("round_{round};");
        fs::write(&file, format!("int freshlySavedProbe = {mark}\n"))?;
        browser.wait_for(&mark)?;
        Ok(start.elapsed())
    };
    // The first ones wait for the check that follows a launch.
    let mut times = (0..rounds + 2).map(&mut save).collect::<Result<Vec<_>>>()?;
    Ok(times.split_off(2))
}

/// Drops the contents of the roots and the indexes from the page cache. Folders stay in it.
#[cfg(target_os = "linux")]
pub fn evict(roots: &[PathBuf]) -> Result<()> {
    let mut status = Command::new(FORAGE);
    let status = status.args(["status", "--json"]).args(roots).output()?;
    let mut folders = roots.to_vec();
    for index in serde_json::Deserializer::from_slice(&status.stdout).into_iter() {
        let index: serde_json::Value = index?;
        folders.extend(index["index"].as_str().map(PathBuf::from));
    }
    rustix::fs::sync();
    for entry in folders.iter().flat_map(ignore::Walk::new).flatten() {
        if entry.file_type().is_some_and(|kind| kind.is_file()) {
            let advice = rustix::fs::Advice::DontNeed;
            rustix::fs::fadvise(fs::File::open(entry.path())?, 0, None, advice)?;
        }
    }
    Ok(())
}

#[cfg(not(target_os = "linux"))]
pub fn evict(_: &[PathBuf]) -> Result<()> {
    anyhow::bail!("a cold launch can be timed only on Linux")
}

struct Browser {
    child: Box<dyn Child + Send + Sync>,
    output: Receiver<Vec<u8>>,
    screen: vt100::Parser,
    _master: Box<dyn MasterPty + Send>,
}

impl Browser {
    fn start(roots: &[PathBuf], query: &str) -> Result<Browser> {
        let pair = native_pty_system().openpty(PtySize {
            rows: ROWS,
            cols: COLUMNS,
            ..PtySize::default()
        })?;
        let mut command = CommandBuilder::new(FORAGE);
        command.args(["--query", query]);
        command.args(roots);
        command.cwd(std::env::current_dir()?);
        let mut reader = pair.master.try_clone_reader()?;
        let (sender, output) = unbounded();
        thread::spawn(move || {
            let mut bytes = [0; 1 << 16];
            while let Ok(length @ 1..) = reader.read(&mut bytes)
                && sender.send(bytes[..length].to_vec()).is_ok()
            {}
        });
        Ok(Browser {
            child: pair.slave.spawn_command(command)?,
            output,
            screen: vt100::Parser::new(ROWS.try_into()?, COLUMNS.try_into()?, 0),
            _master: pair.master,
        })
    }

    fn wait_for(&mut self, text: &str) -> Result<()> {
        let deadline = Instant::now() + PATIENCE;
        while !self.screen.screen().contents().contains(text) {
            let bytes = self.output.recv_deadline(deadline);
            self.screen
                .process(&bytes.with_context(|| format!("{text:?} never came"))?);
        }
        Ok(())
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
