//! `forage mcp`: serves search on standard input and output.

use super::roots::Roots;
use super::{Outcome, warn};
use crate::engine::{Engine, Options};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    roots: Roots,
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let engine = Engine::open(&arguments.roots.paths()?, Options::from_environment())?;
    crate::mcp::serve(engine, warn)?;
    Ok(Outcome::Found)
}
