//! `forage decode`: disassembles bytes.

use std::io::{self, BufWriter, Write};

use super::{Outcome, json};
use crate::engine::insight::{Instruction, decode};

#[derive(clap::Args)]
pub struct Arguments {
    /// Print one JSON object for each instruction
    #[arg(long)]
    json: bool,
    /// x86-64, x86, arm, arm64, riscv64, mips, mips64, ppc64, ppc64le or s390x, or Go's spelling
    #[arg(value_name = "ARCH")]
    architecture: String,
    /// The bytes in memory order, as in e2fe
    #[arg(required = true)]
    hex: Vec<String>,
}

pub(super) fn run(arguments: Arguments) -> anyhow::Result<Outcome> {
    let (instructions, problem) = decode(&arguments.architecture, &arguments.hex.join(" "))?;
    let width = instructions
        .iter()
        .map(|instruction| 2 * instruction.bytes.len())
        .max()
        .unwrap_or(0);
    let mut out = BufWriter::new(io::stdout().lock());
    for instruction in &instructions {
        if arguments.json {
            json::write_line(&mut out, &record(instruction))?;
        } else {
            writeln!(out, "{:width$}  {}", instruction.hex(), instruction.text)?;
        }
    }
    out.flush()?;
    problem.map_or(Ok(Outcome::Found), |problem| Err(problem.into()))
}

pub(super) fn record(instruction: &Instruction) -> serde_json::Value {
    serde_json::json!({
        "arch": instruction.architecture.name,
        "bytes": instruction.hex(),
        "text": instruction.text,
        "identifiers": instruction.identifiers,
    })
}
