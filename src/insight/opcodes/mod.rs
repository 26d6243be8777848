//! Machine code: bytes into instructions, and instructions into the names they are defined under.

mod architecture;
mod decoder;
mod directives;
mod names;
mod query;
mod table_row;
mod x86;

use std::path::Path;

pub use architecture::Architecture;
pub use query::{OpcodeQuery, parse_hex};

use super::constants::whole_number;
use crate::syntax::Document;
use crate::syntax::flow::Assembly;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Instruction {
    pub architecture: &'static Architecture,
    /// In memory order.
    pub bytes: Vec<u8>,
    /// `add t2, t0, t1`. A branch's destination is counted from the first byte decoded.
    pub text: String,
    /// What assemblers and compilers would call it, most specific first: `AADDQ`, `AADD`, `addq`, `add`.
    pub identifiers: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OpcodeError {
    #[error("no bytes to decode; give them in hex, as in e2fe")]
    Empty,
    #[error("bad hex: {0:?} is not a hex digit")]
    NotHex(char),
    #[error("bad hex: a byte takes two digits, and there is one left over")]
    OddDigits,
    #[error("unknown architecture {0:?}; choose from {names}", names = Architecture::names())]
    UnknownArchitecture(String),
    #[error("{0} is not supported: forage has no decoder for it")]
    Unsupported(&'static str),
    #[error("the file's name and folders do not say which architecture these bytes are for")]
    NoArchitecture,
    #[error("truncated {architecture} instruction: {} needs more bytes", hex(.bytes))]
    Truncated {
        architecture: &'static str,
        bytes: Vec<u8>,
    },
    #[error("{} is no {architecture} instruction that the decoder knows", hex(.bytes))]
    Invalid {
        architecture: &'static str,
        bytes: Vec<u8>,
    },
    #[error("{} is not whole instructions on any architecture; name one, as in op:x86-64:e2fe, to see why", hex(.0))]
    NowhereWhole(Vec<u8>),
    #[error("these bytes are not decoded: no reading of them is known to be {0}")]
    UnmatchedRow(String),
}

/// The instructions that were decoded, and what stopped the rest.
pub type Decoded = (Vec<Instruction>, Option<OpcodeError>);

impl Instruction {
    pub fn hex(&self) -> String {
        hex(&self.bytes)
    }
}

/// The instructions whose raw encodings stand on a line.
pub(super) fn on_line(
    path: &Path,
    document: &Document,
    assembly: Option<&Assembly>,
    line: usize,
) -> Decoded {
    let text = document.line(line);
    let decoded = match assembly {
        Some(assembly) => directives::in_assembly(path, assembly, document.span_of(line)),
        None => table_row::decode(path, text).or_else(|| directives::in_other_code(path, text)),
    };
    decoded.unwrap_or_default()
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

fn number(text: &[u8]) -> Option<u64> {
    whole_number(str::from_utf8(text.trim_ascii()).ok()?)
}

/// One instruction, as a disassembler writes it.
struct Disassembly {
    length: usize,
    /// With any prefixes, as in `lock add`.
    mnemonic: String,
    /// The mnemonic without a condition or flags.
    plain: String,
    operands: String,
}
