//! The identifiers under which assemblers and compilers define an instruction.

use std::sync::LazyLock;

use foldhash::HashMap;
use itertools::Itertools;
use serde::Deserialize;

use super::architecture::Family;
use crate::text::built_in_table;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Spellings {
    pub escapes: HashMap<String, Vec<u8>>,
    pub prefixes: Vec<String>,
    pub unchecked: Vec<String>,
    pub synonyms: HashMap<String, String>,
    conditions: HashMap<String, String>,
    renamed: HashMap<Family, HashMap<String, String>>,
}

pub(super) static SPELLINGS: LazyLock<Spellings> =
    LazyLock::new(|| built_in_table(include_str!("../../../assets/flow/opcodes.toml")));

/// Go's constants, which are `A` and its own mnemonic, and then the mnemonics themselves.
/// `plain` is the mnemonic without a condition or flags: `add` for `addseq`.
pub(super) fn identifiers(
    family: Family,
    mnemonic: &str,
    plain: &str,
    operands: &str,
) -> Vec<String> {
    // The last word, since `lock` and `rep` are part of Capstone's mnemonic.
    let mnemonic = mnemonic.split_whitespace().next_back().unwrap_or_default();
    let mnemonic = if family == Family::Arm && !mnemonic.starts_with('b') {
        plain
    } else {
        mnemonic
    };
    let joined: String = mnemonic
        .chars()
        .filter(char::is_ascii_alphanumeric)
        .collect();
    let size = size_suffix(family, operands);
    let renamed = SPELLINGS
        .renamed
        .get(&family)
        .and_then(|names| names.get(&joined));

    let mut go_names = Vec::new();
    match family {
        Family::X86 => go_names.extend(
            with_go_condition(mnemonic, size).or_else(|| widening_move(mnemonic, operands)),
        ),
        Family::PowerPc if mnemonic.ends_with('.') => go_names.push(format!("{joined}cc")),
        Family::Arm64 if operands.starts_with('v') => go_names.push(format!("v{joined}")),
        Family::Riscv => {
            let is_core = |part: &&str| !matches!(*part, "c" | "aq" | "rl" | "aqrl");
            go_names.push(mnemonic.split('.').filter(is_core).collect());
        }
        _ => {}
    }
    for name in renamed.into_iter().chain([&joined]) {
        go_names.extend(size.map(|size| format!("{name}{size}")));
        go_names.push(name.clone());
    }

    let mut identifiers: Vec<_> = go_names
        .iter()
        .map(|name| format!("A{}", name.to_uppercase()))
        .collect();
    identifiers.extend(
        size.filter(|_| family == Family::X86)
            .map(|size| format!("{joined}{size}")),
    );
    identifiers.push(mnemonic.trim_end_matches(['.', '+', '-']).replace('.', "_"));
    identifiers.into_iter().unique().collect()
}

/// `je` is `JEQ`, and `cmove rax, rbx` is `CMOVQEQ`.
fn with_go_condition(mnemonic: &str, size: Option<char>) -> Option<String> {
    ["j", "set", "cmov"].iter().find_map(|&stem| {
        let condition = SPELLINGS.conditions.get(mnemonic.strip_prefix(stem)?)?;
        let size = size
            .filter(|_| stem == "cmov")
            .map(String::from)
            .unwrap_or_default();
        Some(format!("{stem}{size}{condition}"))
    })
}

/// `movzx eax, bl` is `MOVBLZX`.
fn widening_move(mnemonic: &str, operands: &str) -> Option<String> {
    let extension = mnemonic
        .strip_prefix("mov")
        .filter(|rest| matches!(*rest, "sx" | "zx"))?;
    let (to, from) = operands.split_once(", ")?;
    let to = size_suffix(Family::X86, to)?;
    let from = size_suffix(Family::X86, from)?;
    Some(format!("mov{from}{to}{extension}"))
}

/// The letter for the size of the first operand.
fn size_suffix(family: Family, operands: &str) -> Option<char> {
    let first = operands.split([',', ' ']).next()?;
    match (family, first.as_bytes()) {
        (Family::Arm64, [b'w', ..]) => Some('w'),
        (Family::Arm64, [size @ (b's' | b'd'), b'0'..=b'9', ..]) => Some(char::from(*size)),
        (
            Family::X86,
            b"byte"
            | [b'a'..=b'd', b'l' | b'h']
            | [b's' | b'd' | b'b', _, b'l']
            | [b'r', b'0'..=b'9', .., b'b'],
        ) => Some('b'),
        (
            Family::X86,
            b"word" | [b'a'..=b'd' | b's', b'x' | b'i' | b'p'] | [b'r', b'0'..=b'9', .., b'w'],
        ) => Some('w'),
        (Family::X86, b"dword" | [b'e', _, _] | [b'r', b'0'..=b'9', .., b'd']) => Some('l'),
        (Family::X86, b"qword" | [b'r', ..]) => Some('q'),
        _ => None,
    }
}
