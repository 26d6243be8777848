//! `forage definition`, `uses`, `callers`, `callees`, `implementations` and `history`.

use std::borrow::Cow;
use std::ffi::OsString;
use std::io::{self, Write};
use std::sync::Arc;

use anyhow::Context;
use serde::Serialize;

use super::roots::{Roots, refresh, until_exit};
use super::{Outcome, json, warn, write_row};
use crate::engine::navigation::{Answer, Calls, Role, Site, SiteFilter, Subject};
use crate::engine::{Engine, history};
use crate::present;
use crate::text::Cancel;

#[derive(clap::Args)]
#[command(mut_arg("roots", |roots| roots.help("Folders to search [default: the repository around the current one]")))]
pub struct Arguments {
    /// Print one JSON object a line
    #[arg(long)]
    json: bool,
    /// Trust the index as it stands
    #[arg(long)]
    no_refresh: bool,
    /// FILE:LINE:COLUMN, or a qualified name such as http.Server.Serve
    place: OsString,
    #[command(flatten)]
    roots: Roots,
}

// For the commands that print a list.
#[derive(clap::Args)]
pub struct Filtered {
    /// Print only the rows that pass file:, repo:, lang:, is: and role:
    #[arg(long, value_name = "FILTERS", allow_hyphen_values = true)]
    filter: Option<String>,
    #[command(flatten)]
    arguments: Arguments,
}

#[derive(clap::Args)]
pub struct Uses {
    /// Also print the word where it is text, or is proved to mean something else
    #[arg(long)]
    all: bool,
    #[command(flatten)]
    list: Filtered,
}

#[derive(clap::Args)]
pub struct Callers {
    /// Print only the shortest chains of calls from this function
    #[arg(long, value_name = "PLACE", conflicts_with = "depth")]
    from: Option<OsString>,
    #[command(flatten)]
    tree: CallTree,
}

#[derive(clap::Args)]
pub struct CallTree {
    /// Print this many levels
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u8).range(1..=32))]
    depth: u8,
    #[command(flatten)]
    list: Filtered,
}

#[derive(Serialize)]
struct SiteRecord<'a> {
    path: &'a str,
    line: usize,
    column: usize,
    name: &'a str,
    text: &'a str,
    within: Option<&'a str>,
    certain: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    role: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    depth: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    through: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<Option<TargetRecord<'a>>>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    installed: bool,
}

#[derive(Serialize)]
struct TargetRecord<'a> {
    path: Cow<'a, str>,
    line: usize,
}

fn subject(argument: &OsString) -> anyhow::Result<Subject> {
    let subject = Subject::of_place(argument.as_encoded_bytes())
        .or_else(|| Subject::of_name(argument.to_str()?));
    subject.with_context(|| {
        format!(
            "{}: expected FILE:LINE:COLUMN or a qualified name",
            argument.display()
        )
    })
}

pub(super) fn definition(arguments: Arguments) -> anyhow::Result<Outcome> {
    let (engine, subject) = arguments.open()?;
    arguments.finish(&engine.definition(&subject, &Cancel::default())?, 0)
}

pub(super) fn history(arguments: Arguments) -> anyhow::Result<Outcome> {
    let (engine, subject) = arguments.open()?;
    let cancel = Cancel::default();
    let (place, entry) = engine.definition_at(&subject, &cancel)?;
    let revisions = match engine
        .history()
        .revisions(&place.absolute, entry.extent, &cancel, None)
    {
        Err(history::Error::NoAnswer(why)) => {
            warn(why);
            Vec::new()
        }
        revisions => revisions?,
    };
    let mut out = io::stdout().lock();
    for revision in &revisions {
        let record = serde_json::json!({
            "path": revision.path.to_string_lossy(),
            "line": revision.line,
            "name": entry.name,
            "commit": json::commit(&revision.commit),
        });
        match arguments.json {
            true => json::write_line(&mut out, &record)?,
            false => write_row(&mut out, &present::revision_row(revision))?,
        }
    }
    Ok(Outcome::found(!revisions.is_empty()))
}

pub(super) fn implementations(list: Filtered) -> anyhow::Result<Outcome> {
    let (engine, subject, filter) = list.open()?;
    let answer = engine.implementations(&subject, &Cancel::default())?;
    list.arguments.finish(&filter.apply(answer), 0)
}

pub(super) fn uses(Uses { all, list }: Uses) -> anyhow::Result<Outcome> {
    let (engine, subject, filter) = list.open()?;
    let cancel = Cancel::default();
    let mut printed = Ok(0);
    let mut print_early = |batch: &[Site]| {
        let wanted = batch.iter().filter(|site| filter.admits(site));
        match list.arguments.print(wanted.clone(), None) {
            Ok(()) => printed
                .iter_mut()
                .for_each(|count| *count += wanted.clone().count()),
            Err(error) => {
                printed = Err(error);
                cancel.cancel();
            }
        }
    };
    let answer = engine.uses(
        &subject,
        all || filter.needs_all(),
        &cancel,
        &mut print_early,
    );
    let printed = printed?;
    list.arguments.finish(&filter.apply(answer?), printed)
}

pub(super) fn callers(Callers { from, tree }: Callers) -> anyhow::Result<Outcome> {
    let Some(from) = from.as_ref().map(subject).transpose()? else {
        return print_tree(Calls::Callers, tree);
    };
    let (engine, to, filter) = tree.list.open()?;
    let chains = filter.apply_to_chains(engine.chains(&from, &to, &Cancel::default(), &drop)?);
    let answer = chains.answer;
    for (site, level) in answer.sites.iter().zip(chains.levels) {
        tree.list.arguments.print([site], Some(level))?;
    }
    tree.list.arguments.finish(&answer, answer.sites.len())
}

pub(super) fn callees(tree: CallTree) -> anyhow::Result<Outcome> {
    print_tree(Calls::Callees, tree)
}

fn print_tree(calls: Calls, CallTree { depth, list }: CallTree) -> anyhow::Result<Outcome> {
    let (engine, subject, filter) = list.open()?;
    let cancel = Cancel::default();
    let mut printed = Ok(());
    let top = engine.call_tree(
        calls,
        &subject,
        depth.into(),
        &filter,
        &cancel,
        &mut |site, level| {
            let site = if list.arguments.json {
                site.clone()
            } else {
                engine.with_condition(site.clone(), &cancel)
            };
            printed = list.arguments.print([&site], Some(level));
            printed.is_ok()
        },
    )?;
    printed?;
    list.arguments.finish(&top, top.sites.len())
}

impl Filtered {
    fn open(&self) -> anyhow::Result<(Arc<Engine>, Subject, SiteFilter)> {
        let (engine, subject) = self.arguments.open()?;
        let text = self.filter.as_deref().unwrap_or_default();
        let filter = engine
            .site_filter(text, &Cancel::default())
            .context("--filter")?;
        Ok((engine, subject, filter))
    }
}

impl Arguments {
    fn open(&self) -> anyhow::Result<(Arc<Engine>, Subject)> {
        let subject = subject(&self.place)?;
        let engine = self.roots.open_for_jumps()?;
        refresh(&engine, self.no_refresh);
        Ok((until_exit(engine), subject))
    }

    /// Prints the sites that have not been printed yet, and the notes.
    fn finish(&self, answer: &Answer, printed: usize) -> anyhow::Result<Outcome> {
        self.print(answer.sites.get(printed..).unwrap_or_default(), None)?;
        answer.notes.iter().for_each(warn);
        if !answer.left_out.is_empty() {
            warn(format_args!("{}; `uses --all` lists them", answer.left_out));
        }
        Ok(match answer.is_incomplete {
            true => Outcome::Incomplete,
            false => Outcome::found(!answer.sites.is_empty()),
        })
    }

    fn print<'a>(
        &self,
        sites: impl IntoIterator<Item = &'a Site>,
        depth: Option<usize>,
    ) -> io::Result<()> {
        let mut out = io::BufWriter::new(io::stdout().lock());
        for site in sites {
            let record = SiteRecord {
                path: &site.place.shown.to_string_lossy(),
                line: site.line,
                column: site.column,
                name: &site.name,
                text: &site.text,
                within: site.within.as_deref(),
                certain: site.is_certain,
                role: present::shown_role(site, depth).map(Role::name),
                depth,
                through: site.through.as_deref(),
                target: site.callee.as_ref().map(|callee| {
                    callee.target.as_ref().map(|target| TargetRecord {
                        path: target.place.shown.to_string_lossy(),
                        line: target.line,
                    })
                }),
                installed: site.is_installed,
            };
            match self.json {
                true => json::write_line(&mut out, &record)?,
                false => write_row(&mut out, &present::site_row(site, depth))?,
            }
        }
        out.flush()
    }
}
