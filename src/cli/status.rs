//! `forage status`: what is indexed, and what was skipped and why.

use std::io::{self, BufWriter, Write};
use std::path::Path;

use indicatif::{HumanBytes, HumanCount, HumanDuration};
use serde_json::json;

use super::Outcome;
use super::roots::Folders;
use crate::engine::Options;
use crate::engine::inventory::{self, IndexState, IndexStatus, SkipReason, StoredHistory};
use crate::present;
use crate::text::{counted, visible};

/// How many paths are named for each reason; `--json` names them all.
const EXAMPLES: usize = 5;

#[derive(clap::Args)]
#[command(mut_arg("roots", |roots| roots.help("Folders to report on [default: all that are indexed]")))]
#[command(mut_arg("workspace", |name| name.help("Report on a named set of roots")))]
pub struct Arguments {
    /// Print one JSON object for each index, with every skipped path
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    roots: Folders,
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let roots = arguments.roots.paths()?;
    let options = Options::from_environment();
    let stores = inventory::stores(&roots, &options)?;
    let mut out = BufWriter::new(io::stdout().lock());
    let mut are_all_indexed = !stores.is_empty();
    for (position, store) in stores.iter().enumerate() {
        let status = inventory::status(store);
        if let Some(root) = roots
            .iter()
            .find(|root| status.state == IndexState::Missing && inventory::is_of(store, root))
        {
            anyhow::ensure!(root.exists(), "{}: no such folder", root.display());
        }
        are_all_indexed &= status.state != IndexState::Missing;
        if arguments.json {
            let root = status.root.as_slice();
            let histories = (!root.is_empty()).then(|| inventory::histories(root, &options));
            let histories = histories.transpose()?.unwrap_or_default();
            print_json(
                &mut out,
                &status,
                histories.iter().map(StoredHistory::size).sum(),
            )?;
        } else {
            write!(out, "{}", if position > 0 { "\n" } else { "" })?;
            print_text(&mut out, &status)?;
        }
        out.flush()?;
    }
    if stores.is_empty() && !arguments.json {
        writeln!(out, "Nothing is indexed.")?;
    }
    if !arguments.json {
        for stored in inventory::histories(&roots, &options)? {
            writeln!(
                out,
                "\nThe history of {}",
                present::path(&stored.repository)
            )?;
            writeln!(out, "  size     {}", HumanBytes(stored.size()))?;
        }
        if let (bytes @ 1.., true) = (inventory::copies_size(&options), roots.is_empty()) {
            writeln!(
                out,
                "\nCopies of servers' files\n  size     {}",
                HumanBytes(bytes)
            )?;
        }
    }
    out.flush()?;
    Ok(Outcome::found(are_all_indexed))
}

fn print_text(out: &mut impl Write, status: &IndexStatus) -> io::Result<()> {
    let IndexStatus {
        root,
        inclusion,
        state,
        stored,
        contents,
    } = status;
    writeln!(
        out,
        "{}",
        root.as_deref()
            .map_or("(unknown root)".into(), present::path)
    )?;
    let mut row = |label: &str, text: &str| writeln!(out, "  {label:<8} {text}");
    let changed = format!(
        "{} changed since; the next search reads them",
        counted(contents.changed_files, "file")
    );
    row(
        "state",
        match state {
            IndexState::Current => "up to date",
            IndexState::Outdated => &changed,
            IndexState::Damaged => {
                "damaged, unfinished or of another version; the next search rebuilds it"
            }
            IndexState::RootGone => "the folder is gone; its index will be dropped",
            IndexState::Missing => "not indexed",
        },
    )?;
    let Some(stored) = stored else {
        return Ok(());
    };
    row("index", &present::path(&stored.folder))?;
    let flags = [
        (inclusion.hidden, "--hidden"),
        (inclusion.no_ignore, "--no-ignore"),
    ];
    let flags = flags
        .into_iter()
        .filter(|(is_set, _)| *is_set)
        .map(|(_, name)| name.to_owned());
    let globs = inclusion
        .exclude()
        .iter()
        .map(|glob| format!("exclude {}", visible(glob.as_bytes())));
    let options: Vec<_> = flags.chain(globs).collect();
    if !options.is_empty() {
        row("with", &options.join(", "))?;
    }
    if let Some(top) = stored.top.as_ref().filter(|_| stored.top != *root) {
        row("part of", &present::path(top))?;
    }
    row("size", &HumanBytes(stored.bytes).to_string())?;
    if let Some(age) = stored.age {
        row("age", &HumanDuration(age).to_string())?;
    }
    if matches!(state, IndexState::Current | IndexState::Outdated) {
        row(
            "holds",
            &format!(
                "{}, {}",
                counted(contents.files, "file"),
                HumanBytes(contents.text_bytes)
            ),
        )?;
    }
    for (position, group) in contents.skipped.chunk_by(|a, b| a.0 == b.0).enumerate() {
        let heading = format!("{} {}", HumanCount(group.len() as u64), explain(group[0].0));
        row(if position == 0 { "skipped" } else { "" }, &heading)?;
        for (_, path) in group.iter().take(EXAMPLES) {
            row("", &format!("  {}", present::path(path)))?;
        }
        if group.len() > EXAMPLES {
            row(
                "",
                &format!("  and {} more", HumanCount((group.len() - EXAMPLES) as u64)),
            )?;
        }
    }
    Ok(())
}

fn print_json(out: &mut impl Write, status: &IndexStatus, history_bytes: u64) -> io::Result<()> {
    let stored = status.stored.as_ref();
    let contents = &status.contents;
    let skipped = contents.skipped.iter();
    let skipped =
        skipped.map(|(reason, path)| json!({"path": path.to_string_lossy(), "reason": reason}));
    let record = json!({
        "root": status.root.as_deref().map(Path::to_string_lossy),
        "state": status.state,
        "index": stored.map(|stored| stored.folder.to_string_lossy()),
        "index_root": stored.and_then(|stored| stored.top.as_deref()).map(Path::to_string_lossy),
        "hidden": status.inclusion.hidden,
        "no_ignore": status.inclusion.no_ignore,
        "exclude": status.inclusion.exclude(),
        "index_bytes": stored.map(|stored| stored.bytes),
        "history_bytes": history_bytes,
        "age_seconds": stored.and_then(|stored| stored.age).map(|age| age.as_secs()),
        "files": contents.files,
        "text_bytes": contents.text_bytes,
        "changed_files": contents.changed_files,
        "skipped": skipped.collect::<Vec<_>>(),
    });
    super::json::write_line(out, &record)
}

fn explain(reason: SkipReason) -> &'static str {
    match reason {
        SkipReason::Unreadable => "unreadable",
        SkipReason::TooManyWords => "with too many distinct words, scanned by each search instead",
        SkipReason::BinaryTail => "indexed only up to a NUL byte",
        SkipReason::Binary => "binary",
        SkipReason::Ignored => "ignored by a rule",
        SkipReason::Hidden => "hidden",
        SkipReason::Link => "behind a symbolic link",
        SkipReason::Special => "special (FIFO, socket or device)",
    }
}
