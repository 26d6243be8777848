//! Go's operators and conversions on exact values.

use std::rc::Rc;

use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive, Zero};

use crate::insight::constants::Value;
use crate::insight::constants::budget::MAX_NUMBER_BITS;
use crate::insight::constants::expression::Operator;
use crate::insight::constants::literal::round_to_float;

#[derive(Clone, Debug, PartialEq)]
pub struct Operand {
    pub value: Value,
    /// `None` for an untyped constant.
    pub of_type: Option<Type>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Type {
    pub name: Rc<str>,
    pub underlying: Underlying,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Underlying {
    /// The size of a machine word may not be known.
    Integer {
        signed: bool,
        bits: Option<u32>,
    },
    Float {
        bits: u32,
    },
    Bool,
    String,
    /// Out of reach or at odds between platforms. Only what holds for every type is known of it.
    Unknown,
}

impl Type {
    pub fn predeclared(name: &str, word_bits: impl FnOnce() -> Option<u32>) -> Option<Type> {
        let integer = |signed, bits| Underlying::Integer { signed, bits };
        let underlying = match name {
            "int" | "uint" | "uintptr" => integer(name == "int", word_bits()),
            "int8" | "int16" | "int32" | "int64" => integer(true, name[3..].parse().ok()),
            "uint8" | "uint16" | "uint32" | "uint64" => integer(false, name[4..].parse().ok()),
            "byte" => integer(false, Some(8)),
            "rune" => integer(true, Some(32)),
            "float32" => Underlying::Float { bits: 32 },
            "float64" => Underlying::Float { bits: 64 },
            "bool" => Underlying::Bool,
            "string" => Underlying::String,
            _ => return None,
        };
        Some(Type {
            name: name.into(),
            underlying,
        })
    }

    /// The value as a constant of this type, if it can be one.
    pub fn represent(&self, value: Value) -> Option<Operand> {
        let value = match (self.underlying, value) {
            (Underlying::Integer { signed, bits }, value) => {
                let integer = value.integer()?;
                let magnitude = if integer.is_negative() {
                    !integer
                } else {
                    integer.clone()
                };
                let fits = magnitude.bits() + u64::from(signed) <= bits.unwrap_or(64).into()
                    && (signed || !integer.is_negative());
                fits.then(|| Value::Integer(integer.clone()))?
            }
            (Underlying::Float { bits }, value) => round_to_float(&value.fraction()?, bits)?,
            (Underlying::Bool | Underlying::Unknown, value @ Value::Bool(_))
            | (Underlying::String | Underlying::Unknown, value @ Value::String(_)) => value,
            (Underlying::Unknown, value) => {
                let exact = value.fraction()?;
                (round_to_float(&exact, 32)? == Value::Float(exact)).then_some(value)?
            }
            _ => return None,
        };
        Some(Operand {
            value,
            of_type: Some(self.clone()),
        })
    }

    /// `T(value)`, which unlike an assignment can make a string of a code point.
    pub fn convert(&self, value: Value) -> Option<Operand> {
        match (self.underlying, &value) {
            (Underlying::String, Value::Integer(code)) => {
                let c = code
                    .to_u32()
                    .and_then(char::from_u32)
                    .unwrap_or(char::REPLACEMENT_CHARACTER);
                self.represent(Value::String(c.to_string().into()))
            }
            (Underlying::Unknown, Value::Integer(_)) => None,
            _ => self.represent(value),
        }
    }
}

impl Operand {
    pub fn new(value: Value, of_type: Option<&Type>) -> Option<Operand> {
        match of_type {
            Some(of_type) => of_type.represent(value),
            None => Some(Operand {
                value,
                of_type: None,
            }),
        }
    }

    pub fn unary(self, operator: Operator) -> Option<Operand> {
        let underlying = self.of_type.as_ref().map(|of_type| of_type.underlying);
        let value = match (operator, self.value) {
            (Operator::Add, value) => value,
            (Operator::Subtract, Value::Integer(integer)) => Value::Integer(-integer),
            (Operator::Subtract, Value::Float(float)) => Value::Float(-float),
            (Operator::Not, Value::Bool(truth)) => Value::Bool(!truth),
            (Operator::Complement, Value::Integer(integer)) => Value::Integer(match underlying {
                Some(Underlying::Integer {
                    signed: false,
                    bits,
                }) => (BigInt::one() << bits?) - 1 - integer,
                Some(Underlying::Unknown) => return None,
                _ => !integer,
            }),
            _ => return None,
        };
        Operand::new(value, self.of_type.as_ref())
    }

    pub fn binary(self, operator: Operator, right: Operand) -> Option<Operand> {
        if operator.is_shift() {
            let integer = self.value.integer()?;
            let count = right.value.integer()?.to_u64()?;
            let shifted = match operator {
                Operator::ShiftLeft => (count <= MAX_NUMBER_BITS).then(|| integer << count)?,
                _ => integer >> count,
            };
            return Operand::new(Value::Integer(shifted), self.of_type.as_ref());
        }
        let (left, right, of_type) = self.unify(right)?;
        if operator.is_comparison() {
            let holds = operator.holds_for(compare(&left, &right)?)?;
            return Operand::new(Value::Bool(holds), None);
        }
        // Whether division truncates depends on the type.
        if operator == Operator::Divide
            && of_type
                .as_ref()
                .is_some_and(|of_type| of_type.underlying == Underlying::Unknown)
        {
            return None;
        }
        Operand::new(apply(left, operator, right)?, of_type.as_ref())
    }

    /// `min` for `Less`, `max` for `Greater`.
    pub fn extreme(self, operator: Operator, other: Operand) -> Option<Operand> {
        let (left, right, of_type) = self.unify(other)?;
        let keeps_left = operator.holds_for(compare(&left, &right)?)?;
        Operand::new(if keeps_left { left } else { right }, of_type.as_ref())
    }

    /// Both values as one type: that of the typed one, or else a float if either is.
    fn unify(self, other: Operand) -> Option<(Value, Value, Option<Type>)> {
        let of_type = self.of_type.or(other.of_type);
        let left = Operand::new(self.value, of_type.as_ref())?.value;
        let right = Operand::new(other.value, of_type.as_ref())?.value;
        if matches!(left, Value::Float(_)) || matches!(right, Value::Float(_)) {
            return Some((
                Value::Float(left.fraction()?),
                Value::Float(right.fraction()?),
                of_type,
            ));
        }
        Some((left, right, of_type))
    }
}

fn compare(left: &Value, right: &Value) -> Option<std::cmp::Ordering> {
    match (left, right) {
        (Value::Integer(left), Value::Integer(right)) => Some(left.cmp(right)),
        // Comparing fractions directly recurses once for each term of their continued fractions.
        (Value::Float(left), Value::Float(right)) => {
            Some((left - right).numer().cmp(&BigInt::ZERO))
        }
        (Value::String(left), Value::String(right)) => Some(left.cmp(right)),
        (Value::Bool(left), Value::Bool(right)) => Some(left.cmp(right)),
        _ => None,
    }
}

fn apply(left: Value, operator: Operator, right: Value) -> Option<Value> {
    Some(match (left, right) {
        (Value::Integer(left), Value::Integer(right)) => {
            Value::Integer(operator.exactly(left, right)?)
        }
        (Value::Float(left), Value::Float(right)) => Value::Float(match operator {
            Operator::Add => left + right,
            Operator::Subtract => left - right,
            Operator::Multiply => left * right,
            Operator::Divide if !right.is_zero() => left / right,
            _ => return None,
        }),
        (Value::Bool(left), Value::Bool(right)) if operator == Operator::And => {
            Value::Bool(left && right)
        }
        (Value::Bool(left), Value::Bool(right)) if operator == Operator::Or => {
            Value::Bool(left || right)
        }
        (Value::String(mut left), Value::String(right)) if operator == Operator::Add => {
            left.extend(right);
            Value::String(left)
        }
        _ => return None,
    })
}
