//! Constant expressions, parsed alike for every language. Anything else fails to parse.

use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::Zero;

use super::budget::MAX_NESTING;
use super::token::{Dialect, Kind, Token};

#[derive(Debug)]
pub enum Expression {
    Literal(Kind, String),
    /// A name with its qualifiers. One that starts at `::` has an empty first part.
    Path(Vec<String>),
    Unary(Operator, Box<Expression>),
    /// Applied from left to right, so that a long sum is no deeper than a short one.
    Chain(Box<Expression>, Vec<(Operator, Expression)>),
    /// `condition ? then : otherwise`
    Choice(Box<[Expression; 3]>),
    Call(Vec<String>, Vec<Expression>),
    /// The words of a type, and the operand.
    Cast(Vec<String>, Box<Expression>),
    /// `sizeof` and the words of a type.
    SizeOf(Vec<String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    BitXor,
    BitClear,
    Complement,
    And,
    Or,
    Not,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// The words that C's own integer types are made of.
pub const C_TYPE_WORDS: [&str; 9] = [
    "unsigned", "signed", "char", "short", "int", "long", "bool", "_Bool", "const",
];

/// The expression that takes up all these tokens.
pub fn parse(dialect: Dialect, tokens: &[Token]) -> Option<Expression> {
    let mut parser = Parser {
        dialect,
        rest: tokens,
        nesting: 0,
    };
    parser.expression().filter(|_| parser.rest.is_empty())
}

impl Operator {
    /// For arithmetic and bitwise operators other than shifts, the result with no limit on its size.
    pub fn exactly(self, left: BigInt, right: BigInt) -> Option<BigInt> {
        Some(match self {
            Operator::Add => left + right,
            Operator::Subtract => left - right,
            Operator::Multiply => left * right,
            Operator::Divide if !right.is_zero() => left / right,
            Operator::Remainder if !right.is_zero() => left % right,
            Operator::BitAnd => left & right,
            Operator::BitOr => left | right,
            Operator::BitXor => left ^ right,
            Operator::BitClear => left & !right,
            _ => return None,
        })
    }

    /// For a comparison, whether it holds of operands in this order.
    pub fn holds_for(self, order: Ordering) -> Option<bool> {
        Some(match self {
            Operator::Equal => order.is_eq(),
            Operator::NotEqual => order.is_ne(),
            Operator::Less => order.is_lt(),
            Operator::LessOrEqual => order.is_le(),
            Operator::Greater => order.is_gt(),
            Operator::GreaterOrEqual => order.is_ge(),
            _ => return None,
        })
    }

    pub fn is_comparison(self) -> bool {
        self.holds_for(Ordering::Equal).is_some()
    }

    pub fn is_shift(self) -> bool {
        matches!(self, Operator::ShiftLeft | Operator::ShiftRight)
    }

    /// The operator between two operands, and how tightly it binds.
    fn infix(dialect: Dialect, symbol: &str) -> Option<(Operator, u8)> {
        let (operator, [go, c, rust]) = match symbol {
            "||" => (Operator::Or, [1, 1, 1]),
            "&&" => (Operator::And, [2, 2, 2]),
            "==" => (Operator::Equal, [3, 6, 3]),
            "!=" => (Operator::NotEqual, [3, 6, 3]),
            "<" => (Operator::Less, [3, 7, 3]),
            "<=" => (Operator::LessOrEqual, [3, 7, 3]),
            ">" => (Operator::Greater, [3, 7, 3]),
            ">=" => (Operator::GreaterOrEqual, [3, 7, 3]),
            "|" => (Operator::BitOr, [4, 3, 4]),
            "^" => (Operator::BitXor, [4, 4, 5]),
            "&" => (Operator::BitAnd, [5, 5, 6]),
            "&^" => (Operator::BitClear, [5, 5, 6]),
            "<<" => (Operator::ShiftLeft, [5, 8, 7]),
            ">>" => (Operator::ShiftRight, [5, 8, 7]),
            "+" => (Operator::Add, [4, 9, 8]),
            "-" => (Operator::Subtract, [4, 9, 8]),
            "*" => (Operator::Multiply, [5, 10, 9]),
            "/" => (Operator::Divide, [5, 10, 9]),
            "%" => (Operator::Remainder, [5, 10, 9]),
            _ => return None,
        };
        let precedence = match dialect {
            Dialect::Go => go,
            Dialect::C => c,
            Dialect::Rust => rust,
        };
        Some((operator, precedence))
    }

    fn prefix(dialect: Dialect, symbol: &str) -> Option<Operator> {
        match (dialect, symbol) {
            (_, "+") => Some(Operator::Add),
            (_, "-") => Some(Operator::Subtract),
            (Dialect::Go, "^") | (Dialect::C, "~") | (Dialect::Rust, "!") => {
                Some(Operator::Complement)
            }
            (_, "!") => Some(Operator::Not),
            _ => None,
        }
    }
}

struct Parser<'t, 'a> {
    dialect: Dialect,
    rest: &'t [Token<'a>],
    nesting: usize,
}

impl<'a> Parser<'_, 'a> {
    fn expression(&mut self) -> Option<Expression> {
        let first = self.chain(0)?;
        if self.dialect != Dialect::C || !self.eat("?") {
            return Some(first);
        }
        let then = self.nested(Self::expression)?;
        self.expect(":")?;
        let otherwise = self.nested(Self::expression)?;
        Some(Expression::Choice(Box::new([first, then, otherwise])))
    }

    fn chain(&mut self, tighter_than: u8) -> Option<Expression> {
        let first = self.operand()?;
        let mut rest = Vec::new();
        while let Some((operator, precedence)) = Operator::infix(self.dialect, self.peek(0))
            && precedence > tighter_than
        {
            self.take()?;
            rest.push((operator, self.chain(precedence)?));
        }
        Some(match rest.is_empty() {
            true => first,
            false => Expression::Chain(Box::new(first), rest),
        })
    }

    fn operand(&mut self) -> Option<Expression> {
        let mut operand = self.unary()?;
        for _ in 0..MAX_NESTING {
            if self.dialect != Dialect::Rust || !self.eat("as") {
                return Some(operand);
            }
            operand = Expression::Cast(self.path()?, Box::new(operand));
        }
        None
    }

    fn unary(&mut self) -> Option<Expression> {
        if let Some(operator) = Operator::prefix(self.dialect, self.peek(0)) {
            self.take()?;
            return Some(Expression::Unary(
                operator,
                Box::new(self.nested(Self::unary)?),
            ));
        }
        if self.dialect == Dialect::C {
            match self.peek(0) {
                "(" if C_TYPE_WORDS.contains(&self.peek(1)) && self.peek(2) != "(" => {
                    return self.c_cast("(", ")");
                }
                "static_cast" => return self.take().and_then(|_| self.c_cast("<", ">")),
                "sizeof" => {
                    return self
                        .take()
                        .and(self.c_type("(", ")").map(Expression::SizeOf));
                }
                _ => {}
            }
        }
        self.primary()
    }

    fn primary(&mut self) -> Option<Expression> {
        let token = *self.rest.first()?;
        match (token.kind, token.text) {
            (Kind::Number | Kind::Char | Kind::String, text) => {
                self.take()?;
                Some(Expression::Literal(token.kind, text.to_owned()))
            }
            (_, "(") => self.enclosed(")"),
            (_, "{") if self.dialect == Dialect::Rust => self.enclosed("}"),
            _ => {
                let path = self.path()?;
                Some(match self.eat("(") {
                    true => Expression::Call(path, self.arguments()?),
                    false => Expression::Path(path),
                })
            }
        }
    }

    fn enclosed(&mut self, closing: &str) -> Option<Expression> {
        self.take()?;
        let inner = self.nested(Self::expression)?;
        self.expect(closing).and(Some(inner))
    }

    fn arguments(&mut self) -> Option<Vec<Expression>> {
        let mut arguments = Vec::new();
        while !self.eat(")") {
            arguments.push(self.nested(Self::expression)?);
            if self.peek(0) != ")" {
                self.expect(",")?;
            }
        }
        Some(arguments)
    }

    fn path(&mut self) -> Option<Vec<String>> {
        let separator = if self.dialect == Dialect::Go {
            "."
        } else {
            "::"
        };
        let mut path = Vec::new();
        if self.eat("::") {
            path.push(String::new());
        }
        loop {
            path.push(self.take().filter(Token::is_word)?.text.to_owned());
            if !self.eat(separator) {
                return Some(path);
            }
        }
    }

    fn c_cast(&mut self, opening: &str, closing: &str) -> Option<Expression> {
        let words = self.c_type(opening, closing)?;
        Some(Expression::Cast(words, Box::new(self.nested(Self::unary)?)))
    }

    fn c_type(&mut self, opening: &str, closing: &str) -> Option<Vec<String>> {
        self.expect(opening)?;
        let mut words = Vec::new();
        while !self.eat(closing) {
            words.push(self.take()?.text.to_owned());
        }
        Some(words)
    }

    fn nested(&mut self, parse: fn(&mut Self) -> Option<Expression>) -> Option<Expression> {
        if self.nesting == MAX_NESTING {
            return None;
        }
        self.nesting += 1;
        let inner = parse(self);
        self.nesting -= 1;
        inner
    }

    fn peek(&self, ahead: usize) -> &'a str {
        self.rest.get(ahead).map_or("", |token| token.text)
    }

    fn take(&mut self) -> Option<Token<'a>> {
        self.rest.split_off_first().copied()
    }

    fn eat(&mut self, text: &str) -> bool {
        self.peek(0) == text && self.take().is_some()
    }

    fn expect(&mut self, text: &str) -> Option<()> {
        self.eat(text).then_some(())
    }
}
