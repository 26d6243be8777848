//! What a constant comes to, and how that is written.

use std::fmt::{self, Write};

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::ToPrimitive;

use super::budget::{MAX_NUMBER_BITS, MAX_STRING_BYTES};
use crate::text::stand_in;

/// A constant's exact value. It displays as one line that is safe for a terminal: integers in
/// decimal, strings in quotes, and fractions to the precision of a 64-bit float.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    Integer(BigInt),
    Float(BigRational),
    Bool(bool),
    String(Vec<u8>),
}

impl Value {
    /// The value if it is a whole number, as `1e6` is too.
    pub fn integer(&self) -> Option<&BigInt> {
        match self {
            Value::Integer(integer) => Some(integer),
            Value::Float(float) if float.is_integer() => Some(float.numer()),
            _ => None,
        }
    }

    /// `0xe2` or `-0x1`, for an integer.
    pub fn hex(&self) -> Option<String> {
        self.integer().map(|integer| format!("{integer:#x}"))
    }

    /// `0b10` or `-0b1`, for an integer.
    pub fn binary(&self) -> Option<String> {
        self.integer().map(|integer| format!("{integer:#b}"))
    }

    pub(super) fn fraction(&self) -> Option<BigRational> {
        match self {
            Value::Integer(integer) => Some(integer.clone().into()),
            Value::Float(float) => Some(float.clone()),
            _ => None,
        }
    }

    /// The steps that an operation on this value costs, or `None` if it is past the limits.
    pub(super) fn cost(&self) -> Option<usize> {
        let number = |bits: u64| (bits <= MAX_NUMBER_BITS).then_some(bits as usize);
        match self {
            Value::Integer(integer) => Some(number(integer.bits())? / 64),
            // Every operation reduces the fraction, which takes about a step for each bit.
            Value::Float(float) => number(float.numer().bits().max(float.denom().bits())),
            Value::Bool(_) => Some(0),
            Value::String(bytes) => (bytes.len() <= MAX_STRING_BYTES).then_some(bytes.len() / 16),
        }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Value::Integer(integer) => write!(out, "{integer}"),
            Value::Float(float) => write_float(float, out),
            Value::Bool(truth) => write!(out, "{truth}"),
            Value::String(bytes) => write_quoted(bytes, out),
        }
    }
}

fn write_float(float: &BigRational, out: &mut fmt::Formatter) -> fmt::Result {
    if float.is_integer() && float.numer().bits() <= 64 {
        return write!(out, "{}", float.numer());
    }
    match float.to_f64() {
        Some(near) if near.is_finite() && near != 0.0 => {
            write!(out, "{near:?}")
        }
        // Beyond the range of a float, only the fraction itself is true.
        _ => write!(out, "{float}"),
    }
}

fn write_quoted(bytes: &[u8], out: &mut fmt::Formatter) -> fmt::Result {
    out.write_char('"')?;
    for chunk in bytes.utf8_chunks() {
        for c in chunk.valid().chars() {
            match c {
                '"' | '\\' | '\n' | '\r' | '\t' => write!(out, "{}", c.escape_default())?,
                _ if stand_in(c).is_some() => write!(out, "\\u{:04x}", u32::from(c))?,
                _ => out.write_char(c)?,
            }
        }
        for byte in chunk.invalid() {
            write!(out, "\\x{byte:02x}")?;
        }
    }
    out.write_char('"')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn integers_have_three_forms() {
        let value = Value::Integer((-10).into());
        let forms = [
            value.to_string(),
            value.hex().unwrap(),
            value.binary().unwrap(),
        ];
        assert_eq!(forms, ["-10", "-0xa", "-0b1010"]);
        assert_eq!(Value::Bool(true).hex(), None);
    }

    #[test]
    fn a_string_cannot_drive_the_terminal() {
        let value = Value::String(b"\x1b[2J\n\"\xff\xc3\xa9".to_vec());
        assert_eq!(value.to_string(), r#""\u001b[2J\n\"\xffé""#);
    }
}
