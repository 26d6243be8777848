//! `forage clean`: removes indexes.

use std::io::{self, Write};

use indicatif::HumanBytes;

use super::roots::Folders;
use super::{Outcome, warn};
use crate::engine::{Options, inventory};
use crate::present;

#[derive(clap::Args)]
#[command(mut_arg("roots", |roots| roots.help("Folders whose indexes to remove [default: all]")))]
#[command(mut_arg("workspace", |name| name.help("Remove the indexes of a named set of roots")))]
pub struct Arguments {
    #[command(flatten)]
    roots: Folders,
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let roots = arguments.roots.paths()?;
    let options = Options::from_environment();
    let stores = inventory::stores(&roots, &options)?;
    let mut outcome = Outcome::Found;
    // Printed at the end, so that a closed pipe can't stop the work halfway.
    let mut report = String::from(if stores.is_empty() {
        "Nothing is indexed.\n"
    } else {
        ""
    });
    for store in &stores {
        let name = present::path(store.root().as_deref().unwrap_or(store.folder()));
        if !store.exists() {
            report += &match inventory::served_by(store) {
                Some(top) => format!(
                    "{name}: kept, as part of the index of {}\n",
                    present::path(&top)
                ),
                None => format!("{name}: not indexed\n"),
            };
            continue;
        }
        match store.remove() {
            Ok(bytes) => report += &format!("{name}: removed {}\n", HumanBytes(bytes)),
            Err(error) => {
                warn(format_args!("the index of {name} was not removed: {error}"));
                outcome = Outcome::Incomplete;
            }
        }
    }
    let copies = roots.is_empty().then(|| inventory::remove_copies(&options));
    let histories = inventory::histories(&roots, &options)?;
    let history: io::Result<u64> = histories.iter().map(|stored| stored.remove()).sum();
    let history = history.map(|bytes| (!histories.is_empty()).then_some(bytes));
    for (what, removed) in [
        ("copies of servers' files", copies.unwrap_or(Ok(None))),
        ("history", history),
    ] {
        match removed {
            Ok(None) => {}
            Ok(Some(bytes)) => report += &format!("{what}: removed {}\n", HumanBytes(bytes)),
            Err(error) => {
                warn(format_args!("{what}: not removed: {error}"));
                outcome = Outcome::Incomplete;
            }
        }
    }
    io::stdout().write_all(report.as_bytes())?;
    Ok(outcome)
}
