//! Bytes as people type them, for `op:` and `forage decode`.

use super::{Architecture, Instruction, OpcodeError};

/// What the argument of `op:` means.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OpcodeQuery {
    /// For each architecture on which the bytes are whole instructions, those instructions.
    /// Never empty, and the most widely used architectures come first.
    pub readings: Vec<Vec<Instruction>>,
}

impl OpcodeQuery {
    /// Takes `e2fe` or `riscv64:b3836200`.
    pub fn parse(argument: &str) -> Result<OpcodeQuery, OpcodeError> {
        let whole =
            |architecture: &'static Architecture, bytes: &[u8]| match architecture.decode(bytes) {
                (instructions, None) => Ok(instructions),
                (_, Some(error)) => Err(error),
            };
        if let Some((name, hex)) = argument.split_once(':') {
            let readings = vec![whole(Architecture::named(name)?, &parse_hex(hex)?)?];
            return Ok(OpcodeQuery { readings });
        }
        let bytes = parse_hex(argument)?;
        let readings: Vec<_> = Architecture::all()
            .filter_map(|architecture| whole(architecture, &bytes).ok())
            .collect();
        if readings.is_empty() {
            return Err(OpcodeError::NowhereWhole(bytes));
        }
        Ok(OpcodeQuery { readings })
    }
}

/// Takes `e2fe`, `e2 fe`, `0xe2, 0xfe` and `\xe2\xfe` alike.
pub fn parse_hex(text: &str) -> Result<Vec<u8>, OpcodeError> {
    let mut bytes = Vec::new();
    for group in text
        .split(|c: char| c.is_whitespace() || c == ',')
        .flat_map(|group| group.split("\\x"))
    {
        let group = group
            .strip_prefix("0x")
            .or_else(|| group.strip_prefix("0X"))
            .unwrap_or(group);
        let digits = group
            .chars()
            .map(|c| c.to_digit(16).ok_or(OpcodeError::NotHex(c)));
        let digits = digits.collect::<Result<Vec<_>, _>>()?;
        let (pairs, []) = digits.as_chunks() else {
            return Err(OpcodeError::OddDigits);
        };
        bytes.extend(pairs.iter().map(|&[high, low]| (high << 4 | low) as u8));
    }
    if bytes.is_empty() {
        return Err(OpcodeError::Empty);
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first(argument: &str) -> Instruction {
        OpcodeQuery::parse(argument).unwrap().readings[0][0].clone()
    }

    #[test]
    fn bytes_lead_to_the_names_of_their_instruction() {
        let cases: [(&str, &[&str]); 7] = [
            ("e2fe", &["ALOOP", "loop"]),
            ("riscv64:b3836200", &["AADD", "add"]),
            ("amd64:4801d8", &["AADDQ", "AADD", "addq", "add"]),
            ("x86:7400", &["AJEQ", "AJE", "je"]),
            ("arm64:2000020b", &["AADDW", "AADD", "add"]),
            ("ppc64:7c642a15", &["AADDCC", "AADD", "add"]),
            ("ppc64le:152a647c", &["AADDCC", "AADD", "add"]),
        ];
        for (argument, expected) in cases {
            assert_eq!(first(argument).identifiers, expected, "{argument}");
        }
        assert!(first("e2fe").architecture.path_words().contains(&"x86"));
    }

    #[test]
    fn only_architectures_that_use_every_byte_are_kept() {
        let readings = OpcodeQuery::parse("90").unwrap().readings;
        let names: Vec<_> = readings
            .iter()
            .map(|reading| reading[0].architecture.name)
            .collect();
        assert_eq!(names, ["x86-64", "x86"]);
    }

    #[test]
    fn hex_may_be_written_in_several_ways() {
        for text in ["e2fe", "E2 FE", "0xe2, 0xfe", r"\xe2\xfe", "0xe2fe"] {
            assert_eq!(parse_hex(text), Ok(vec![0xe2, 0xfe]), "{text}");
        }
    }

    #[test]
    fn each_mistake_has_its_message() {
        let cases = [
            ("", "no bytes"),
            ("e2é", "'é' is not a hex digit"),
            ("e2f", "one left over"),
            ("x86:e2", "truncated x86 instruction: e2"),
            ("arm64:1f20", "truncated arm64"),
            ("arm64:ffffffff", "ffffffff is no arm64 instruction"),
            (
                "z80:00",
                "unknown architecture \"z80\"; choose from x86-64, ",
            ),
            ("loong64:00000000", "loong64 is not supported"),
            ("e2", "not whole instructions on any architecture"),
        ];
        for (argument, expected) in cases {
            let message = OpcodeQuery::parse(argument).unwrap_err().to_string();
            assert!(message.contains(expected), "{argument}: {message}");
        }
    }
}
