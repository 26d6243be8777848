//! `forage constants`: each file's constants with their values.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::PathBuf;

use serde::Serialize;

use super::documents::print_each;
use super::{Outcome, json, warn, write_row};
use crate::engine::insight::{Constant, Explainer};
use crate::text::Cancel;

#[derive(clap::Args)]
pub struct Arguments {
    /// Print one JSON object for each constant
    #[arg(long)]
    json: bool,
    /// Go, C, C++ or Rust source files
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
}

#[derive(Serialize)]
pub(super) struct ConstantRecord<'a> {
    path: Cow<'a, str>,
    line: usize,
    name: &'a str,
    #[serde(rename = "type")]
    type_name: Option<&'a str>,
    value: Option<String>,
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let explainer = Explainer::default();
    let print = if arguments.json {
        print_json
    } else {
        print_text
    };
    let outcome = print_each(&explainer, &arguments.files, |out, path, document| {
        let constants = explainer.constants(path, document, &Cancel::default());
        constants
            .iter()
            .try_for_each(|constant| print(constant, out))?;
        Ok(constants.len())
    })?;
    if outcome == Outcome::NothingFound {
        warn("found no constants; those of Go, C, C++ and Rust are read");
    }
    Ok(outcome)
}

pub(super) fn record(constant: &Constant) -> ConstantRecord<'_> {
    ConstantRecord {
        path: constant.path.to_string_lossy(),
        line: constant.line,
        name: &constant.name,
        type_name: constant.type_name.as_deref(),
        value: constant.value.as_ref().map(ToString::to_string),
    }
}

fn print_json(constant: &Constant, out: &mut dyn Write) -> io::Result<()> {
    json::write_line(out, &record(constant))
}

fn print_text(constant: &Constant, out: &mut dyn Write) -> io::Result<()> {
    let mut line = format!(
        "{}:{}: {}",
        constant.path.display(),
        constant.line,
        constant.name
    );
    if let Some(type_name) = &constant.type_name {
        line += &format!(" {type_name}");
    }
    match &constant.value {
        Some(value) => line += &format!(" = {value}"),
        None => line += " = unknown",
    }
    write_row(out, &line)
}
