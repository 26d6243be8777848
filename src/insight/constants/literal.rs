//! The values of number, character and string literals.

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{Pow, Signed, ToPrimitive};

use super::Value;
use super::budget::MAX_NUMBER_BITS;
use super::token::Dialect;

/// A number without its type suffix.
pub fn number(dialect: Dialect, text: &str) -> Option<Value> {
    let text = text.replace(['_', '\''], "").to_ascii_lowercase();
    if text.len() as u64 > MAX_NUMBER_BITS {
        return None;
    }
    let integer =
        |digits: &str, radix| BigInt::parse_bytes(digits.as_bytes(), radix).map(Value::Integer);
    match text.split_at_checked(2) {
        Some(("0x", digits)) if digits.contains('p') => float(digits, 16),
        Some(("0x", digits)) => integer(digits, 16),
        Some(("0o", digits)) => integer(digits, 8),
        Some(("0b", digits)) => integer(digits, 2),
        _ if text.contains(['.', 'e']) => float(&text, 10),
        _ if text.starts_with('0') && dialect != Dialect::Rust => integer(&text, 8),
        _ => integer(&text, 10),
    }
}

/// A whole number as C, Go and assemblers write it.
pub fn whole_number(text: &str) -> Option<u64> {
    match number(Dialect::C, text)? {
        Value::Integer(integer) => integer.try_into().ok(),
        _ => None,
    }
}

fn float(text: &str, radix: u32) -> Option<Value> {
    let (marker, base, powers_per_digit) = if radix == 16 {
        ('p', 2, 4)
    } else {
        ('e', 10, 1)
    };
    let (mantissa, exponent) = text.split_once(marker).unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = BigInt::parse_bytes([whole, fraction].concat().as_bytes(), radix)?;
    let exponent =
        i32::from(exponent.parse::<i16>().ok()?) - fraction.len() as i32 * powers_per_digit;
    if u64::from(exponent.unsigned_abs()) > MAX_NUMBER_BITS {
        return None;
    }
    let scale = BigInt::from(base).pow(exponent.unsigned_abs());
    Some(Value::Float(match exponent < 0 {
        true => BigRational::new(digits, scale),
        false => BigRational::from(digits * scale),
    }))
}

/// The nearest `f32` or `f64`, if the number is within its range.
pub fn round_to_float(number: &BigRational, bits: u32) -> Option<Value> {
    let double = number.to_f64()?;
    if bits == 64 {
        return BigRational::from_float(double).map(Value::Float);
    }
    // Rounding twice can miss by one place, so the neighbours are tried as well.
    let single = Some(double as f32).filter(|single| single.is_finite())?;
    [single, single.next_down(), single.next_up()]
        .into_iter()
        .filter_map(BigRational::from_float)
        .min_by_key(|candidate| (candidate - number).abs())
        .map(Value::Float)
}

/// The code of a quoted character, without its prefix.
pub fn character(dialect: Dialect, text: &str) -> Option<u32> {
    let mut body = text.strip_prefix('\'')?.strip_suffix('\'')?;
    let code = match unit(dialect, &mut body)? {
        ByteOrChar::Byte(byte) => byte.into(),
        ByteOrChar::Char(c) => c.into(),
    };
    body.is_empty().then_some(code)
}

/// The bytes of a Go or Rust string.
pub fn string(dialect: Dialect, text: &str) -> Option<Vec<u8>> {
    if text.contains('\0') {
        return None;
    }
    if let Some(raw) = text.strip_prefix('`') {
        return Some(raw.strip_suffix('`')?.replace('\r', "").into());
    }
    let text = text.replace("\r\n", "\n");
    if let Some(raw) = text.strip_prefix('r') {
        return Some(
            raw.trim_matches('#')
                .strip_prefix('"')?
                .strip_suffix('"')?
                .into(),
        );
    }
    let mut body = text.strip_prefix('"')?.strip_suffix('"')?;
    let mut bytes = Vec::with_capacity(body.len());
    while !body.is_empty() {
        if let Some(continued) = body.strip_prefix("\\\n") {
            body = continued.trim_ascii_start();
            continue;
        }
        match unit(dialect, &mut body)? {
            ByteOrChar::Byte(byte) => bytes.push(byte),
            ByteOrChar::Char(c) => bytes.extend(c.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    Some(bytes)
}

enum ByteOrChar {
    Byte(u8),
    Char(char),
}

/// Takes one character or escape from the front of `text`.
fn unit(dialect: Dialect, text: &mut &str) -> Option<ByteOrChar> {
    let mut chars = text.chars();
    let first = chars.next().filter(|&c| c != '\0')?;
    if first != '\\' {
        *text = chars.as_str();
        return Some(ByteOrChar::Char(first));
    }
    let escaped = chars.as_str();
    let letter = chars.next()?;
    *text = chars.as_str();
    let byte = |code: u32| u8::try_from(code).ok().map(ByteOrChar::Byte);
    let scalar = |code| char::from_u32(code).map(ByteOrChar::Char);
    match letter {
        'x' if dialect == Dialect::C => byte(digits(text, 16, usize::MAX)?),
        'x' => byte(digits(text, 16, 2)?),
        'u' if dialect == Dialect::Rust => {
            let (code, rest) = text.strip_prefix('{')?.split_once('}')?;
            *text = rest;
            scalar(u32::from_str_radix(code, 16).ok()?)
        }
        'u' => scalar(digits(text, 16, 4)?),
        'U' => scalar(digits(text, 16, 8)?),
        '0' if dialect == Dialect::Rust => byte(0),
        '0'..='7' => {
            *text = escaped;
            byte(digits(text, 8, 3)?)
        }
        '\\' | '\'' | '"' | '?' => byte(letter.into()),
        // These name the control codes from 7 to 13, in order.
        _ => byte(7 + "abtnvfr".find(letter)? as u32),
    }
}

fn digits(text: &mut &str, radix: u32, at_most: usize) -> Option<u32> {
    let count = text
        .chars()
        .take(at_most)
        .take_while(|c| c.is_digit(radix))
        .count();
    let (digits, rest) = text.split_at(count);
    *text = rest;
    u32::from_str_radix(digits, radix).ok()
}
