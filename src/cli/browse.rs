use super::Outcome;

#[derive(clap::Args)]
pub struct Arguments {}

pub(super) fn run(_arguments: Arguments) -> anyhow::Result<Outcome> {
    todo!()
}
