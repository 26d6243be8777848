//! Hands the table of flags to clap, and gets the flags back in the order they were typed.

use std::ffi::OsString;

use anyhow::{Context, bail};
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};

use super::flags::{Effect, Flag, REFUSED, SECTIONS};
use super::settings::Settings;

const OPERANDS: &str = "operands";

const USAGE: &str = "forage grep [OPTIONS] PATTERN [PATH]...
       forage grep [OPTIONS] (-e PATTERN | -f FILE)... [PATH]...
       forage grep [OPTIONS] --files [PATH]...";

pub struct Arguments(ArgMatches);

impl Arguments {
    /// Applies the flags from left to right, so that the last one wins.
    pub(super) fn settings(&self) -> anyhow::Result<Settings> {
        if let Some(long) = REFUSED.iter().find(|long| self.0.contains_id(long)) {
            bail!("ripgrep's --{long} is not supported");
        }
        let mut uses = Vec::new();
        for flag in SECTIONS.iter().flat_map(|(_, flags)| *flags) {
            for name in std::iter::once(flag.long).chain(flag.negation()) {
                let places = self.0.indices_of(name).into_iter().flatten();
                uses.extend(
                    places
                        .zip(self.values(name))
                        .map(|(place, value)| (place, flag, name, value)),
                );
            }
        }
        uses.sort_unstable_by_key(|(place, ..)| *place);

        let mut settings = Settings::default();
        for (_, flag, name, value) in uses {
            match flag.effect {
                Effect::Switch(set) => set(&mut settings),
                Effect::Toggle(_, set) => set(&mut settings, name == flag.long),
                Effect::Value(_, set) => {
                    set(&mut settings, value).with_context(|| format!("--{name}"))?
                }
            }
        }
        settings.complete(self.values(OPERANDS))?;
        Ok(settings)
    }

    fn values(&self, name: &str) -> impl Iterator<Item = &OsString> + use<'_> {
        self.0.get_many(name).into_iter().flatten()
    }
}

impl clap::Args for Arguments {
    fn augment_args(command: Command) -> Command {
        let operands = repeatable(OPERANDS)
            .value_name("PATTERN|PATH")
            .help("A regex, then the files and folders to search; - is standard input");
        let supported = SECTIONS.iter().flat_map(|(heading, flags)| {
            flags
                .iter()
                .flat_map(options)
                .map(|option| option.help_heading(*heading))
        });
        let refused = REFUSED
            .iter()
            .map(|long| switch(long).num_args(0..=1).hide(true));
        command
            .override_usage(USAGE)
            .version(env!("CARGO_PKG_VERSION"))
            .arg(operands)
            .args(supported)
            .args(refused)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Arguments::augment_args(command)
    }
}

impl clap::FromArgMatches for Arguments {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Arguments, clap::Error> {
        Ok(Arguments(matches.clone()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        self.0.clone_from(matches);
        Ok(())
    }
}

fn options(flag: &Flag) -> impl Iterator<Item = Arg> {
    let option = match flag.effect {
        Effect::Switch(_) | Effect::Toggle(..) => switch(flag.long),
        Effect::Value(name, _) => repeatable(flag.long)
            .long(flag.long)
            .value_name(name)
            .allow_hyphen_values(true),
    };
    let option = option.short(flag.short).hide(flag.help.is_empty());
    let negation = flag.negation();
    let option = match negation {
        Some(negation) => option.help(format!("{} [undo: --{negation}]", flag.help)),
        None => option.help(flag.help),
    };
    std::iter::once(option).chain(negation.map(|long| switch(long).hide(true)))
}

/// clap notes where each value stood, but not each bare flag, so a switch is given an empty value.
fn switch(long: &'static str) -> Arg {
    repeatable(long)
        .long(long)
        .num_args(0)
        .default_missing_value("")
}

fn repeatable(name: &'static str) -> Arg {
    Arg::new(name)
        .action(ArgAction::Append)
        .value_parser(value_parser!(OsString))
}
