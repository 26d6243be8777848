//! Works out Rust's constants for one width of `usize`, inferring the types of literals.

use std::cell::RefCell;

use foldhash::HashMap;
use num_bigint::BigInt;

use super::integer::Type;
use super::resolve::Resolver;
use super::scan::Initializer;
use crate::insight::constants::expression::{Expression, Operator, parse};
use crate::insight::constants::token::{Dialect, Kind};
use crate::insight::constants::{Value, literal, unanimous};

pub struct Evaluator<'a> {
    names: &'a Resolver<'a>,
    pointer_bits: u32,
    /// An item is unknown while it is being worked out, which is how a cycle ends.
    values: RefCell<HashMap<usize, Option<Value>>>,
}

impl<'a> Evaluator<'a> {
    pub fn new(names: &'a Resolver<'a>, pointer_bits: u32) -> Evaluator<'a> {
        Evaluator {
            names,
            pointer_bits,
            values: RefCell::default(),
        }
    }

    pub fn value(&self, index: usize) -> Option<Value> {
        if let Some(known) = self.values.borrow().get(&index) {
            self.names.budget.spend(known.as_ref()?.cost()?)?;
            return known.clone();
        }
        self.values.borrow_mut().insert(index, None);
        let value = self.work_out(index)?;
        self.values.borrow_mut().insert(index, Some(value.clone()));
        Some(value)
    }

    fn work_out(&self, index: usize) -> Option<Value> {
        let item = &self.names.file.items[index];
        let (range, steps) = match &item.initializer {
            Initializer::Expression(range, steps) => (range, *steps),
            Initializer::Position(position) => return Some(Value::Integer((*position).into())),
            Initializer::Unknown => return None,
        };
        self.names.budget.spend(range.len())?;
        let expression = parse(Dialect::Rust, self.names.tokens.slice(range.clone()))?;
        let as_type = |of_type: Type| {
            let integer = self.integer(item.at, &expression, of_type)? + steps;
            of_type.holding(integer).map(Value::Integer)
        };
        if let Some(of_type) = self.type_of_item(index) {
            return as_type(of_type);
        }
        let other = || self.other(item.at, &expression, item.value_type?);
        // A type from another file is some integer type in which the expression compiles.
        let in_any_type = || unanimous(Type::all().map(as_type).filter(Option::is_some));
        self.names.budget.descend(other).or_else(in_any_type)
    }

    /// Of values that are not integers, only a literal or another constant is understood.
    fn other(&self, at: usize, expression: &Expression, type_name: &str) -> Option<Value> {
        match (expression, type_name) {
            (Expression::Literal(Kind::String, text), "&str") => {
                literal::string(Dialect::Rust, text).map(Value::String)
            }
            (Expression::Literal(Kind::Char, text), "char") => character(text).map(Value::Integer),
            (Expression::Literal(Kind::Number, text), "f32" | "f64") => {
                let exact =
                    literal::number(Dialect::Rust, text.trim_end_matches(type_name))?.fraction()?;
                literal::round_to_float(&exact, type_name[1..].parse().ok()?)
            }
            (Expression::Path(path), "bool") if *path == ["true"] || *path == ["false"] => {
                Some(Value::Bool(*path == ["true"]))
            }
            (Expression::Path(path), _) => self.value(self.names.item(at, path)?),
            _ => None,
        }
    }

    fn integer(&self, at: usize, expression: &Expression, of_type: Type) -> Option<BigInt> {
        self.names.budget.descend(|| match expression {
            Expression::Literal(Kind::Number, text) => {
                match literal::number(Dialect::Rust, split_suffix(text).0)? {
                    Value::Integer(integer) => Some(integer),
                    _ => None,
                }
            }
            Expression::Literal(Kind::Char, text) => character(text),
            Expression::Path(path) => self.named(at, path),
            Expression::Unary(Operator::Subtract, inner) => {
                of_type.holding(-self.integer(at, inner, of_type)?)
            }
            Expression::Unary(Operator::Complement, inner) => {
                Some(of_type.wrapping(!self.integer(at, inner, of_type)?))
            }
            Expression::Chain(first, rest) => self.chain(at, first, rest, of_type),
            Expression::Cast(path, inner) => {
                let target = self.type_at_path(at, path)?;
                // A lone literal takes the type that it is cast to, but one in a sum does not.
                let fallback = if is_lone_literal(inner) {
                    target
                } else {
                    Type::I32
                };
                Some(target.wrapping(self.integer(
                    at,
                    inner,
                    self.operand_type(at, inner, fallback)?,
                )?))
            }
            _ => None,
        })
    }

    fn chain(
        &self,
        at: usize,
        first: &Expression,
        rest: &[(Operator, Expression)],
        of_type: Type,
    ) -> Option<BigInt> {
        rest.iter().try_fold(
            self.integer(at, first, of_type)?,
            |left, (operator, right)| {
                let right_type = match operator.is_shift() {
                    true => self.operand_type(at, right, Type::I32)?,
                    false => of_type,
                };
                of_type.binary(left, *operator, self.integer(at, right, right_type)?)
            },
        )
    }

    fn named(&self, at: usize, path: &[String]) -> Option<BigInt> {
        match self.limit(at, path) {
            Some((value, _)) => Some(value),
            None => match self.value(self.names.item(at, path)?)? {
                Value::Integer(integer) => Some(integer),
                _ => None,
            },
        }
    }

    /// `u8::MAX` and its like, with its type.
    fn limit(&self, at: usize, path: &[String]) -> Option<(BigInt, Type)> {
        let (name, type_path) = path.split_last()?;
        // A module can have a type's name, and a `MAX` of its own.
        let of_type = self
            .type_at_path(at, type_path)
            .filter(|_| self.names.item(at, path).is_none())?;
        match name.as_str() {
            "MIN" => Some((of_type.min(), of_type)),
            "MAX" => Some((of_type.max(), of_type)),
            "BITS" => Some((of_type.bits.into(), self.named_type(at, "u32")?)),
            _ => None,
        }
    }

    /// The type to work an operand out in. A lone name needs none, but arithmetic on one does.
    fn operand_type(&self, at: usize, operand: &Expression, fallback: Type) -> Option<Type> {
        let may_fall_back = matches!(operand, Expression::Path(_)) || has_only_literals(operand);
        let own = self.own_type(at, operand);
        own.or(may_fall_back.then_some(fallback))
    }

    /// The type that an expression has whatever its context. A bare literal has none.
    fn own_type(&self, at: usize, expression: &Expression) -> Option<Type> {
        self.names.budget.descend(|| match expression {
            Expression::Literal(Kind::Number, text) => self.named_type(at, split_suffix(text).1),
            Expression::Literal(_, _) => self.named_type(at, "u8"),
            Expression::Path(path) => match self.limit(at, path) {
                Some((_, of_type)) => Some(of_type),
                None => self.type_of_item(self.names.item(at, path)?),
            },
            Expression::Unary(_, inner) => self.own_type(at, inner),
            Expression::Cast(path, _) => self.type_at_path(at, path),
            Expression::Chain(first, rest) => {
                let others = rest
                    .iter()
                    .filter(|(operator, _)| !operator.is_shift())
                    .map(|(_, operand)| operand);
                std::iter::once(&**first)
                    .chain(others)
                    .find_map(|operand| self.own_type(at, operand))
            }
            _ => None,
        })
    }

    fn type_of_item(&self, index: usize) -> Option<Type> {
        let item = &self.names.file.items[index];
        self.named_type(item.at, item.value_type?)
    }

    fn type_at_path(&self, at: usize, path: &[String]) -> Option<Type> {
        Type::named(self.names.type_path(at, path)?, self.pointer_bits)
    }

    fn named_type(&self, at: usize, name: &str) -> Option<Type> {
        Type::named(self.names.type_name(at, name)?, self.pointer_bits)
    }
}

fn character(text: &str) -> Option<BigInt> {
    literal::character(Dialect::Rust, text.trim_start_matches('b')).map(BigInt::from)
}

fn split_suffix(number: &str) -> (&str, &str) {
    number.split_at(number.find(['i', 'u']).unwrap_or(number.len()))
}

fn has_only_literals(expression: &Expression) -> bool {
    match expression {
        Expression::Unary(_, inner) => has_only_literals(inner),
        Expression::Chain(first, rest) => {
            let is_plain = |(operator, operand): &(Operator, Expression)| {
                operator.is_shift() || has_only_literals(operand)
            };
            has_only_literals(first) && rest.iter().all(is_plain)
        }
        _ => matches!(expression, Expression::Literal(..)),
    }
}

fn is_lone_literal(expression: &Expression) -> bool {
    match expression {
        Expression::Unary(_, inner) => is_lone_literal(inner),
        _ => matches!(expression, Expression::Literal(..)),
    }
}
