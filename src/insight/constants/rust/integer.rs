//! Rust's integer types and operators. What would overflow has no value.

use num_bigint::BigInt;
use num_traits::{One, ToPrimitive};

use crate::insight::constants::expression::Operator;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub bits: u32,
    signed: bool,
}

impl Type {
    pub const I32: Type = Type {
        bits: 32,
        signed: true,
    };

    pub fn all() -> impl Iterator<Item = Type> {
        let both = |bits| [true, false].map(|signed| Type { bits, signed });
        [8, 16, 32, 64, 128].into_iter().flat_map(both)
    }

    pub fn named(name: &str, pointer_bits: u32) -> Option<Type> {
        let name = match name {
            "c_schar" => "i8",
            "c_uchar" => "u8",
            "c_short" => "i16",
            "c_ushort" => "u16",
            "c_int" => "i32",
            "c_uint" => "u32",
            "c_longlong" => "i64",
            "c_ulonglong" => "u64",
            name => name,
        };
        let bits = match name.strip_prefix(['i', 'u'])? {
            "size" => pointer_bits,
            bits @ ("8" | "16" | "32" | "64" | "128") => bits.parse().ok()?,
            _ => return None,
        };
        Some(Type {
            bits,
            signed: name.starts_with('i'),
        })
    }

    pub fn min(self) -> BigInt {
        -(BigInt::from(self.signed) << (self.bits - 1))
    }

    pub fn max(self) -> BigInt {
        (BigInt::one() << (self.bits - u32::from(self.signed))) - 1
    }

    pub fn holding(self, value: BigInt) -> Option<BigInt> {
        (self.min()..=self.max()).contains(&value).then_some(value)
    }

    pub fn wrapping(self, value: BigInt) -> BigInt {
        ((value - self.min()) & (self.max() - self.min())) + self.min()
    }

    pub fn binary(self, left: BigInt, operator: Operator, right: BigInt) -> Option<BigInt> {
        let count = || right.to_u32().filter(|&count| count < self.bits);
        self.holding(match operator {
            Operator::ShiftLeft => self.wrapping(left << count()?),
            Operator::ShiftRight => left >> count()?,
            _ => operator.exactly(left, right)?,
        })
    }
}
