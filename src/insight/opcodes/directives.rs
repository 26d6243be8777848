//! Instructions written out as numbers: `WORD $0xd503201f`, `.byte 0x0f, 0x05`.

use std::path::Path;
use std::sync::LazyLock;

use bstr::ByteSlice;
use regex::bytes::Regex;

use super::architecture::Family;
use super::decoder::Decoder;
use super::{Architecture, Decoded, OpcodeError, number};
use crate::syntax::flow::{Assembly, Effect, Statement};
use crate::text::Span;

/// Decodes the whole run of directives that the line is part of, since an instruction may be spread
/// over several. `None` where the line has none, or they are data.
pub fn in_assembly(path: &Path, assembly: &Assembly, line: Span) -> Option<Decoded> {
    let statements = &assembly.statements[..];
    let is_on_line = |statement: &Statement| line.contains(&statement.span.start);
    let first = statements
        .iter()
        .position(|statement| is_on_line(statement) && is_directive(statement))?;
    let start = statements[..first]
        .iter()
        .rposition(|statement| !is_directive(statement))
        .map_or(0, |other| other + 1);
    let run = &statements[start..];
    let run = &run[..run
        .iter()
        .take_while(|statement| is_directive(statement))
        .count()];
    let is_code = |statement: &Statement| {
        !statement.name.starts_with('.') || statement.name.starts_with(".ins")
    };
    if !is_code(&statements[first])
        && !is_among_instructions(&statements[..start], &statements[start + run.len()..])
    {
        return None;
    }
    let architecture = match architecture_at(statements, first, path) {
        Ok(architecture) => architecture,
        Err(error) => return Some((Vec::new(), Some(error))),
    };

    let mut bytes = Vec::new();
    let mut wanted: Option<Span> = None;
    for statement in run {
        let start = bytes.len();
        match (
            encoding(architecture, statement.name, statement.operands),
            &wanted,
        ) {
            (Some(more), _) => bytes.extend(more),
            (None, Some(_)) => break,
            // On x86 there is no telling where an instruction starts after bytes that are not known.
            (None, None) if is_on_line(statement) || architecture.family == Family::X86 => {
                return None;
            }
            (None, None) => bytes.clear(),
        }
        if is_on_line(statement) {
            wanted.get_or_insert(start..start).end = bytes.len();
        }
    }
    Some(decode_part(architecture, &bytes, wanted?))
}

/// Decodes inline assembly and macros, as far as the line alone holds whole instructions.
pub fn in_other_code(path: &Path, line: &[u8]) -> Option<Decoded> {
    static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?-u)(?:^|[\s";:])(\.(?:byte|inst|long|word)|BYTE|WORD|LONG)[ \t]+(\$?0[xX][^;"\\/]*)("[ \t]*\w|\\$)?"#).expect("the pattern is valid")
    });
    let mut directives = DIRECTIVE.captures_iter(line).peekable();
    directives.peek()?;
    let architecture = Architecture::of_path(path).ok()?;
    let mut bytes = Vec::new();
    for directive in directives {
        let name = directive[1].to_str().ok()?;
        // A macro after the string, or a continued line, may add to the operands.
        let is_whole = directive.get(3).is_none();
        let may_be_data = matches!(name, ".long" | ".word") && !line.contains_str("asm");
        bytes.extend(
            encoding(architecture, name, &directive[2]).filter(|_| is_whole && !may_be_data)?,
        );
    }
    Some(architecture.decode(&bytes)).filter(|(_, problem)| problem.is_none())
}

/// The instructions that have a byte in `wanted`.
fn decode_part(architecture: &'static Architecture, bytes: &[u8], wanted: Span) -> Decoded {
    let decoder = Decoder::new(architecture);
    let mut instructions = Vec::new();
    let mut problem = None;
    let mut offset = 0;
    while offset < wanted.end {
        let length = architecture.length(bytes[offset]);
        if let Some(length) = length.filter(|length| offset + length <= wanted.start) {
            offset += length;
            continue;
        }
        match decoder.first(&bytes[offset..], 0) {
            Ok(instruction) => {
                offset += instruction.bytes.len();
                instructions.extend((offset > wanted.start).then_some(instruction));
            }
            Err(error) => {
                problem = Some(error);
                break;
            }
        }
    }
    (instructions, problem)
}

fn is_directive(statement: &Statement) -> bool {
    size(statement.name, Family::Arm).is_some()
}

fn size(directive: &str, family: Family) -> Option<usize> {
    Some(match directive {
        "BYTE" | ".byte" => 1,
        ".short" | ".hword" | ".2byte" => 2,
        "WORD" if family == Family::X86 => 2,
        ".word" if matches!(family, Family::X86 | Family::PowerPc | Family::S390) => 2,
        "WORD" | "LONG" | ".word" | ".long" | ".int" | ".4byte" | ".inst" => 4,
        "QUAD" | "DWORD" | ".quad" => 8,
        _ => return None,
    })
}

/// `None` unless every operand is a plain number that fits.
fn encoding(architecture: &Architecture, directive: &str, operands: &[u8]) -> Option<Vec<u8>> {
    let size = size(directive, architecture.family)?;
    let values = operands.split_str(",").map(|operand| {
        let operand = operand.trim_ascii();
        let literal = operand.strip_prefix(b"$").unwrap_or(operand);
        let is_thumb = directive == ".inst" && literal.len() <= "0xffff".len();
        let value =
            number(literal).filter(|value| size == 8 || value >> (8 * size) == 0 && !is_thumb)?;
        Some(architecture.bytes_of(value, size))
    });
    Some(values.collect::<Option<Vec<_>>>()?.concat())
}

/// GNU assembly writes data with the same directives, so control must visibly pass through them.
fn is_among_instructions(before: &[Statement], after: &[Statement]) -> bool {
    let is_plain = |statement: &Statement| {
        statement
            .name
            .bytes()
            .all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || byte == b'.')
    };
    let runs_on = |statement: &Statement| {
        is_plain(statement)
            && matches!(
                statement.effect,
                Effect::Continues | Effect::Branch(_) | Effect::Call
            )
    };
    let is_passed = |statement: &Statement| {
        matches!(statement.effect, Effect::Label | Effect::Alternative)
            || statement.name.starts_with("#if")
    };
    let previous = before.iter().rfind(|statement| !is_passed(statement));
    // What follows a call may be its argument.
    let is_reached =
        previous.is_some_and(|previous| runs_on(previous) && previous.effect != Effect::Call);
    let is_left = after
        .first()
        .is_some_and(|next| next.effect != Effect::Label)
        && after
            .iter()
            .find(|statement| !runs_on(statement) && !is_passed(statement))
            .is_some_and(|last| matches!(last.effect, Effect::Return | Effect::Jump(_)));
    is_reached || is_left && previous.is_none_or(|previous| previous.effect != Effect::Call)
}

/// The path's architecture, unless a directive has switched modes.
fn architecture_at(
    statements: &[Statement],
    at: usize,
    path: &Path,
) -> Result<&'static Architecture, OpcodeError> {
    let switched = statements[..at]
        .iter()
        .rev()
        .find_map(|statement| match statement.name {
            ".code16" | ".code16gcc" => Some("x86-16"),
            ".code32" => Some("x86"),
            ".code64" => Some("x86-64"),
            ".thumb" | ".thumb_func" => Some("thumb"),
            ".code" if statement.operands.trim_ascii() == b"16" => Some("thumb"),
            ".arm" | ".code" => Some("arm"),
            _ => None,
        });
    if let Some(name) = switched {
        return Architecture::named(name);
    }
    // arm64's assembler knows no 32-bit mnemonic, so such code is a whole file of numbers.
    let is_mnemonic = |statement: &Statement| {
        statement.effect != Effect::Label
            && statement.name.starts_with(|c: char| c.is_ascii_lowercase())
    };
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let architecture = Architecture::of_path(path)?;
    let is_narrow = architecture.family == Family::Arm64
        && stem.ends_with("32")
        && !stem.ends_with("crc32")
        && !statements.iter().any(is_mnemonic);
    Ok(if is_narrow {
        architecture.narrowed()
    } else {
        architecture
    })
}
