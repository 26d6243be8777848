//! A row of an x86 assembler's opcode table: `{ALOOP, yloop, Px, opBytes{0xe2}}`.
//!
//! Such a list is no run of instructions. It holds an opcode for each form, without operands, and
//! often without the escape that another column names. So a reading counts only where it comes out
//! as the instruction that the row is for.

use std::cmp::Ordering;
use std::path::Path;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::architecture::Family;
use super::decoder::{Decoder, MODES, REGISTER_MODE};
use super::names::SPELLINGS;
use super::{Architecture, Decoded, Instruction, OpcodeError, number};

const TWO_BYTE_ESCAPE: u8 = 0x0f;
const LONGEST_OPCODE: usize = 4;
const MOST_LISTED_BYTES: usize = 64;

static BYTE_LIST: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i-u)\bop(?:code)?_?bytes\s*\{([^{}]+)\}").expect("the pattern is valid")
});

pub fn decode(path: &Path, line: &[u8]) -> Option<Decoded> {
    let list = BYTE_LIST.captures(line)?;
    let items = list[1]
        .split(|&byte| byte == b',')
        .filter(|item| !item.trim_ascii().is_empty());
    let bytes = items
        .take(MOST_LISTED_BYTES)
        .map(|item| u8::try_from(number(item)?).ok());
    let is_all_numbers = bytes.clone().all(|byte| byte.is_some());
    let bytes: Vec<_> = bytes.map_while(|byte| byte).collect();
    let architecture = match Architecture::of_path(path) {
        Ok(architecture) => architecture,
        Err(error) => return Some((Vec::new(), Some(error))),
    };
    let columns = line[..list.get_match().start()].to_str().ok()?;
    let columns: Vec<_> = columns
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .collect();
    let is_name =
        |word: &&str| word.len() > 1 && word.starts_with('A') && !word.contains(char::is_lowercase);
    let Some(name) = columns
        .iter()
        .copied()
        .find(is_name)
        .filter(|_| architecture.family == Family::X86)
    else {
        return is_all_numbers.then(|| architecture.decode(&bytes));
    };
    let escape = columns.iter().find_map(|&word| SPELLINGS.escapes.get(word));
    // The table serves both sizes of x86, and some instructions exist in only one.
    let sizes = Architecture::all().filter(|other| other.family == Family::X86);
    let mut readings = sizes.map(|size| {
        TableRow {
            decoder: Decoder::new(size),
            name,
            escape: escape.map_or(&[], Vec::as_slice),
        }
        .forms(&bytes)
    });
    Some(match readings.find(|forms| !forms.is_empty()) {
        Some(forms) => (forms, None),
        None => (Vec::new(), Some(OpcodeError::UnmatchedRow(name.to_owned()))),
    })
}

struct TableRow<'a> {
    decoder: Decoder,
    name: &'a str,
    escape: &'a [u8],
}

impl TableRow<'_> {
    fn forms(&self, mut bytes: &[u8]) -> Vec<Instruction> {
        let mut forms = Vec::new();
        while !bytes.is_empty() {
            let found = (1..=bytes.len().min(LONGEST_OPCODE))
                .rev()
                .find_map(|length| Some((length, self.form(&bytes[..length])?)));
            // What follows an opcode that was not understood may be its extension, and no opcode.
            let Some((length, form)) = found else { break };
            bytes = &bytes[length..];
            bytes = &bytes[bytes.iter().take_while(|&&byte| byte == 0).count()..];
            if !forms.contains(&form) {
                forms.push(form);
            }
        }
        forms
    }

    /// Reads all of `listed` as one form of the row's instruction.
    fn form(&self, listed: &[u8]) -> Option<Instruction> {
        [&[][..], &[TWO_BYTE_ESCAPE]].iter().find_map(|implied| {
            let opcode = [self.escape, implied, listed].concat();
            let (&last, stem) = opcode.split_last()?;
            if listed.len() == 1 {
                return self.opcode(&opcode);
            }
            // Where the last byte would only pick operands, it belongs to the next form.
            let ignores_register = |&mode: &u8| {
                [1, 2]
                    .iter()
                    .all(|register| self.named(stem, mode | register << 3).is_some())
            };
            if MODES.iter().any(ignores_register) {
                return None;
            }
            let extended = MODES
                .iter()
                .filter(|_| last < 8)
                .find_map(|mode| self.named(stem, mode | last << 3));
            match extended {
                Some(found) => Some(without_operands(found, stem, &format!(" (/{last})"))),
                None if last < REGISTER_MODE && self.named(stem, 0).is_some() => None,
                None => self.opcode(&opcode),
            }
        })
    }

    fn opcode(&self, opcode: &[u8]) -> Option<Instruction> {
        let found = MODES.iter().find_map(|&mode| self.named(opcode, mode))?;
        match found.bytes.len().cmp(&opcode.len()) {
            Ordering::Less => None,
            Ordering::Equal => Some(found),
            Ordering::Greater => Some(without_operands(found, opcode, "")),
        }
    }

    fn named(&self, bytes: &[u8], filler: u8) -> Option<Instruction> {
        let found = self.decoder.padded(bytes, filler)?;
        found
            .identifiers
            .iter()
            .any(|identifier| identifier == self.name)
            .then_some(found)
    }
}

fn without_operands(instruction: Instruction, opcode: &[u8], extension: &str) -> Instruction {
    let mnemonic = instruction.text.split(' ').next().unwrap_or_default();
    Instruction {
        bytes: opcode.to_vec(),
        text: format!("{mnemonic} …{extension}"),
        ..instruction
    }
}
