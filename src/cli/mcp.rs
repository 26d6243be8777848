//! `forage mcp`: serves search on standard input and output.

use super::roots::Roots;
use super::{Outcome, warn};
use crate::mcp::serve;

#[derive(clap::Args)]
pub struct Arguments {
    /// Let jumps and `read` reach the source of installed dependencies
    #[arg(long)]
    dependencies: bool,
    #[command(flatten)]
    roots: Roots,
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let engine = arguments
        .roots
        .open()?
        .serving_installed(arguments.dependencies);
    serve(engine, warn)?;
    Ok(Outcome::Found)
}
