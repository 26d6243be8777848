//! C's integer types, conversions and operators. Undefined behaviour has no value.

use num_traits::ToPrimitive;

use crate::insight::constants::expression::Operator;
use crate::insight::constants::token::Dialect;
use crate::insight::constants::{Value, literal};

/// A value after the integer promotions, so its type is at least as wide as `int`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Integer {
    pub value: i128,
    pub of_type: IntegerType,
}

/// Ordered as the usual arithmetic conversions rank them: the greater of two types wins.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct IntegerType {
    pub bits: u32,
    unsigned: bool,
}

pub const INT: IntegerType = IntegerType::signed(32);

impl IntegerType {
    pub const fn signed(bits: u32) -> IntegerType {
        IntegerType {
            bits,
            unsigned: false,
        }
    }

    pub const fn unsigned(bits: u32) -> IntegerType {
        IntegerType {
            bits,
            unsigned: true,
        }
    }

    /// A plain `char` may be signed or not, so it has the 7 bits that mean the same either way.
    const CHAR: IntegerType = IntegerType::unsigned(7);
    const BOOL: IntegerType = IntegerType::unsigned(1);

    pub fn spelt(words: &[impl AsRef<str>], long_bits: u32) -> Option<IntegerType> {
        let mut bits = 32;
        let mut unsigned = None;
        let mut longs = 0;
        for word in words {
            match word.as_ref() {
                "bool" | "_Bool" => return Some(IntegerType::BOOL),
                "char" => bits = 8,
                "short" => bits = 16,
                "long" => {
                    longs += 1;
                    bits = if longs == 1 { long_bits } else { 64 };
                }
                sign @ ("signed" | "unsigned") => unsigned = Some(sign == "unsigned"),
                "int" | "const" | "std" | "::" => {}
                _ => return None,
            }
        }
        match (bits, unsigned) {
            (8, None) => Some(IntegerType::CHAR),
            _ => Some(IntegerType {
                bits,
                unsigned: unsigned.unwrap_or(false),
            }),
        }
    }

    /// The first of `int` and the wider types that holds all these values.
    pub fn narrowest_for(values: impl Iterator<Item = i128> + Clone) -> Option<IntegerType> {
        [
            INT,
            IntegerType::unsigned(32),
            IntegerType::signed(64),
            IntegerType::unsigned(64),
        ]
        .into_iter()
        .find(|of_type| values.clone().all(|value| of_type.holding(value).is_some()))
    }

    /// The value unchanged, if it is within this type's range.
    pub fn holding(self, value: i128) -> Option<Integer> {
        Some(self.wrapping(value)).filter(|integer| integer.value == value)
    }

    pub fn cast(self, value: i128) -> Option<Integer> {
        match self {
            IntegerType::BOOL => Some(Integer::truth(value != 0)),
            IntegerType::CHAR => self.holding(value & 0xff),
            _ => Some(self.wrapping(value)),
        }
    }

    fn wrapping(self, value: i128) -> Integer {
        let spare = i128::BITS - self.bits;
        Integer {
            value: match self.unsigned {
                true => value & ((1 << self.bits) - 1),
                false => value << spare >> spare,
            },
            of_type: self.max(INT),
        }
    }

    /// Unsigned arithmetic wraps; signed arithmetic must not overflow.
    fn result(self, value: i128) -> Option<Integer> {
        if self.unsigned {
            Some(self.wrapping(value))
        } else {
            self.holding(value)
        }
    }
}

impl Integer {
    pub fn truth(holds: bool) -> Integer {
        INT.wrapping(holds.into())
    }

    pub fn of_number(text: &str, long_bits: u32) -> Option<Integer> {
        let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
        let suffix = text[digits.len()..].to_ascii_lowercase();
        let Value::Integer(value) = literal::number(Dialect::C, digits)? else {
            return None;
        };
        let value = value.to_u64()?.into();
        let least_bits = [32, long_bits, 64]
            .get(suffix.matches('l').count())
            .copied()?;
        let is_unsigned = suffix.contains('u');
        let is_decimal = !digits.starts_with('0');
        [least_bits, 64]
            .into_iter()
            .flat_map(|bits| [IntegerType::signed(bits), IntegerType::unsigned(bits)])
            .filter(|of_type| of_type.unsigned == is_unsigned || of_type.unsigned && !is_decimal)
            .find_map(|of_type| of_type.holding(value))
    }

    pub fn of_character(text: &str) -> Option<Integer> {
        IntegerType::CHAR.holding(literal::character(Dialect::C, text)?.into())
    }

    pub fn unary(self, operator: Operator) -> Option<Integer> {
        match operator {
            Operator::Add => Some(self),
            Operator::Subtract => self.of_type.result(-self.value),
            Operator::Complement => self.of_type.result(!self.value),
            _ => Some(Integer::truth(self.value == 0)),
        }
    }

    pub fn binary(self, operator: Operator, right: Integer) -> Option<Integer> {
        if operator.is_shift() {
            return self.shift(operator, right.value);
        }
        let of_type = self.of_type.max(right.of_type);
        let left = of_type.wrapping(self.value).value;
        let right = of_type.wrapping(right.value).value;
        of_type.result(match operator {
            Operator::Add => left + right,
            Operator::Subtract => left - right,
            Operator::Multiply => left.wrapping_mul(right),
            Operator::Divide => left.checked_div(right)?,
            Operator::Remainder => left.checked_rem(right)?,
            Operator::BitAnd => left & right,
            Operator::BitOr => left | right,
            Operator::BitXor => left ^ right,
            Operator::And => return Some(Integer::truth(left != 0 && right != 0)),
            Operator::Or => return Some(Integer::truth(left != 0 || right != 0)),
            _ => return operator.holds_for(left.cmp(&right)).map(Integer::truth),
        })
    }

    fn shift(self, operator: Operator, count: i128) -> Option<Integer> {
        let Integer { value, of_type } = self;
        let count = u32::try_from(count)
            .ok()
            .filter(|&count| count < of_type.bits)?;
        if operator == Operator::ShiftRight {
            return of_type.result(value >> count);
        }
        // Compilers agree that `1 << 31` shifts into the sign bit.
        let into_sign = IntegerType::unsigned(of_type.bits).holding(value << count);
        of_type
            .result(value << count)
            .or(into_sign.map(|shifted| of_type.wrapping(shifted.value)))
    }
}
