//! `forage completions` and `forage man`, both made from the definitions of the arguments.

use std::io::{self, Write};

use clap::Command;
use clap_complete::Shell;
use clap_mangen::Man;

use super::Outcome;

#[derive(clap::Args)]
pub struct Completions {
    shell: Shell,
}

#[derive(clap::Args)]
pub struct ManPage {
    /// Print this command's page instead of the main one
    command: Option<String>,
}

pub(super) fn completions(arguments: Completions, mut forage: Command) -> anyhow::Result<Outcome> {
    // Into memory, since the generator panics if it can't write.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut forage, "forage", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Outcome::Found)
}

pub(super) fn page(arguments: ManPage, mut forage: Command) -> anyhow::Result<Outcome> {
    forage.build();
    let subject = match &arguments.command {
        Some(name) => forage
            .find_subcommand(name)
            .ok_or_else(|| anyhow::anyhow!("there is no command `{name}`"))?,
        None => &forage,
    };
    Man::new(subject.clone()).render(&mut io::stdout())?;
    Ok(Outcome::Found)
}
