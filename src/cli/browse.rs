//! `forage [ROOT]...`: the browser.

use super::Outcome;
use super::roots::Sources;

#[derive(clap::Args)]
#[group(id = "browse")]
pub struct Arguments {
    /// Start with this query
    #[arg(short, long, allow_hyphen_values = true)]
    query: Option<String>,
    /// End each chosen location with NUL, not a newline
    #[arg(short = '0', long)]
    null: bool,
    #[command(flatten)]
    sources: Sources,
}

#[cfg(not(unix))]
pub(super) fn run(_: Arguments) -> anyhow::Result<Outcome> {
    anyhow::bail!("the browser needs a Unix terminal; use `forage search QUERY`")
}

#[cfg(unix)]
pub(super) fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    use std::io::{self, IsTerminal, Write};

    use super::warn;
    use crate::config::Config;
    use crate::text::visible;
    use crate::tui::{self, Ending, Preferences};

    let is_piped = !io::stdout().is_terminal();
    let mut preferences = Preferences::new(&Config::load()?)?;
    preferences.prints_choice = is_piped;
    let (engine, place) = match arguments.sources.open_at_place()? {
        Some((engine, location, column)) => (engine, Some((location, column))),
        None => (arguments.sources.open_for_browsing()?, None),
    };
    match tui::browse(
        engine,
        preferences,
        &arguments.query.unwrap_or_default(),
        place,
    )? {
        Ending::Chose {
            locations,
            omission,
        } => {
            let mut out = io::stdout().lock();
            let mut outcome = Outcome::found(!is_piped || !locations.is_empty());
            for text in locations.iter().map(tui::location_bytes) {
                if !arguments.null && text.contains(&b'\n') {
                    let name = visible(&text);
                    warn(format!(
                        "{name} was left out: a name with a line break needs --null"
                    ));
                    outcome = Outcome::Incomplete;
                    continue;
                }
                out.write_all(&text)?;
                out.write_all(if arguments.null { b"\0" } else { b"\n" })?;
            }
            out.flush()?;
            if let Some(omission) = omission {
                warn(format!("the list is incomplete: {omission}"));
                outcome = Outcome::Incomplete;
            }
            Ok(outcome)
        }
        Ending::Signal(signal) => {
            // The terminal has been restored, so the signal can now have its usual effect.
            signal_hook::low_level::emulate_default_handler(signal)?;
            Ok(Outcome::Incomplete)
        }
    }
}
