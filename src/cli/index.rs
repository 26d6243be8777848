//! `forage index`.

use std::io::{self, Write};
use std::time::Instant;

use anyhow::ensure;

use super::Outcome;
use super::progress::{IndexProgress, warn_of_unreadable};
use super::roots::Roots;
use crate::engine::Options;

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    roots: Roots,
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let started = Instant::now();
    Options::from_environment().required_cache()?;
    let engine = arguments.roots.open()?;
    engine.verify();
    let progress = IndexProgress::default();
    let refreshed = engine.refresh(&|event| progress.show(event));
    drop(progress);
    ensure!(!refreshed.is_unstored, "the index was not stored");

    let totals = engine.totals();
    let mut summary = format!(
        "{} files indexed, {} read",
        totals.files, refreshed.files_read
    );
    if totals.unreadable > 0 {
        summary += &format!(", {} unreadable", totals.unreadable);
        warn_of_unreadable(totals.unreadable);
    }
    writeln!(
        io::stdout(),
        "{summary}, in {:.2} s",
        started.elapsed().as_secs_f32()
    )?;
    Ok(Outcome::Found)
}
