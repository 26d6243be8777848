//! `forage notes`: the notes on the roots' lines.

use std::io::{self, Write};

use serde_json::json;

use super::roots::Roots;
use super::{Outcome, warn};
use crate::present;

#[derive(clap::Args)]
pub struct Arguments {
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Has no effect, since notes need no index
    #[arg(long, hide = true)]
    no_refresh: bool,
    #[command(flatten)]
    roots: Roots,
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let notes = arguments.roots.open()?.notes();
    let mut out = io::stdout().lock();
    if !arguments.json {
        out.write_all(present::notes(&notes.all).as_bytes())?;
    }
    for note in notes.all.iter().filter(|_| arguments.json) {
        let record = json!({
            "path": note.place.shown.to_string_lossy(),
            "line": note.line,
            "text": note.line_text,
            "note": note.text,
            "gone": note.is_gone,
        });
        super::json::write_line(&mut out, &record)?;
    }
    notes.problems.iter().for_each(warn);
    Ok(if notes.problems.is_empty() {
        Outcome::found(!notes.all.is_empty())
    } else {
        Outcome::Incomplete
    })
}
