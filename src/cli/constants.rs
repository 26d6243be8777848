//! `forage constants`: each file's constants with their values.

use std::io::{self, Write};
use std::path::PathBuf;

use serde::Serialize;

use super::documents::print_each;
use super::{Outcome, warn};
use crate::engine::insight::{Constant, Explainer};
use crate::text::{Cancel, visible};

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
struct Record<'a> {
    path: &'a str,
    line: usize,
    name: &'a str,
    #[serde(rename = "type")]
    type_name: Option<&'a str>,
    value: Option<String>,
}

pub fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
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

fn print_json(constant: &Constant, out: &mut dyn Write) -> io::Result<()> {
    let record = Record {
        path: &constant.path.to_string_lossy(),
        line: constant.line,
        name: &constant.name,
        type_name: constant.type_name.as_deref(),
        value: constant.value.as_ref().map(ToString::to_string),
    };
    super::json::write_line(out, &record)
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
    writeln!(out, "{}", visible(line.as_bytes()))
}
