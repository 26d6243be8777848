//! `forage index`.

use std::io::{self, Write};
use std::time::Instant;

use super::Outcome;
use super::progress::IndexProgress;
use super::roots::Roots;
use crate::engine::{Engine, Options};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    roots: Roots,
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let started = Instant::now();
    let engine = Engine::open(&arguments.roots.paths()?, Options::from_environment())?;
    engine.verify();
    let progress = IndexProgress::default();
    let files_read = engine.refresh(&|event| progress.show(event));
    drop(progress);

    let totals = engine.totals();
    let mut summary = format!("{} files indexed, {files_read} read", totals.files);
    if totals.unreadable > 0 {
        summary += &format!(", {} unreadable", totals.unreadable);
    }
    writeln!(
        io::stdout(),
        "{summary}, in {:.2} s",
        started.elapsed().as_secs_f32()
    )?;
    Ok(Outcome::Found)
}
