//! Works out enumerators and macros.
//!
//! The source does not say how wide `long` is, nor whether a header is C or C++. So everything is
//! evaluated as each would, and is known only if they agree.

use std::cell::RefCell;
use std::rc::Rc;

use foldhash::HashMap;

use super::expand::expand;
use super::file::{Enum, Enumerator, Initializer};
use super::integer::{INT, Integer, IntegerType};
use super::lookup::Names;
use super::unit::{Site, SourceFile, TranslationUnit};
use crate::insight::constants::budget::Budget;
use crate::insight::constants::expression::{Expression, parse};
use crate::insight::constants::token::{Dialect, Kind, tokenize};
use crate::insight::constants::{Value, unanimous};

#[derive(Clone, Copy)]
struct Compiler {
    is_cpp: bool,
    long_bits: u32,
}

const COMPILERS: [Compiler; 4] = [
    Compiler {
        is_cpp: false,
        long_bits: 64,
    },
    Compiler {
        is_cpp: false,
        long_bits: 32,
    },
    Compiler {
        is_cpp: true,
        long_bits: 64,
    },
    Compiler {
        is_cpp: true,
        long_bits: 32,
    },
];

/// A result for each of `COMPILERS`.
type Results = [Option<Integer>; COMPILERS.len()];

pub struct Evaluator<'a> {
    unit: &'a TranslationUnit<'a>,
    names: &'a Names<'a>,
    budget: &'a Budget,
    /// The members of each enum, as far as they have been worked out.
    members: RefCell<HashMap<*const Enum, Vec<Results>>>,
}

impl<'a> Evaluator<'a> {
    pub fn new(unit: &'a TranslationUnit, names: &'a Names, budget: &'a Budget) -> Evaluator<'a> {
        Evaluator {
            unit,
            names,
            budget,
            members: RefCell::default(),
        }
    }

    pub fn value_of_text(&self, site: Site, text: &str) -> Option<Value> {
        self.verdict(self.text(site, text)?)
    }

    pub fn value_of_enumerator(&self, source: &Rc<SourceFile>, index: usize) -> Option<Value> {
        self.verdict(self.enumerator(source, index)?)
    }

    /// Code that has no value with a 32-bit `long`, such as `1L << 40`, is meant for a wider one.
    fn verdict(&self, results: Results) -> Option<Value> {
        let values = COMPILERS
            .iter()
            .zip(results)
            .filter(|(compiler, _)| {
                if compiler.is_cpp {
                    self.unit.may_be_cpp()
                } else {
                    self.unit.may_be_c()
                }
            })
            .filter(|(compiler, result)| compiler.long_bits == 64 || result.is_some())
            .map(|(_, result)| Some(result?.value));
        unanimous(values).map(|value| Value::Integer(value.into()))
    }

    fn enumerator(&self, source: &Rc<SourceFile>, index: usize) -> Option<Results> {
        let of_enum = &source.file.enums[source.file.enumerators[index].of_enum];
        let key: *const Enum = of_enum;
        if !self.members.borrow().contains_key(&key) {
            self.budget.descend(|| self.work_out(source, of_enum))?;
        }
        self.members
            .borrow()
            .get(&key)?
            .get(index - of_enum.members.start)
            .copied()
    }

    fn work_out(&self, source: &Rc<SourceFile>, of_enum: &Enum) -> Option<()> {
        let key: *const Enum = of_enum;
        self.members.borrow_mut().insert(key, Vec::new());
        let fixed = of_enum
            .underlying
            .as_ref()
            .map(|text| self.underlying(Site::new(source, of_enum.body.start, false), text));
        let fixed = fixed.or(of_enum.is_scoped.then_some([INT; COMPILERS.len()]));
        let mut previous = [INT.holding(-1); COMPILERS.len()];
        for enumerator in &source.file.enumerators[of_enum.members.clone()] {
            let given = self
                .member(source, enumerator, previous)
                .unwrap_or_default();
            previous = std::array::from_fn(|compiler| {
                let integer = given[compiler]?;
                match fixed {
                    Some(types) => types[compiler].holding(integer.value),
                    None if COMPILERS[compiler].is_cpp => Some(integer),
                    None => INT.holding(integer.value).or(Some(integer)),
                }
            });
            self.members.borrow_mut().get_mut(&key)?.push(previous);
        }
        if fixed.is_none() {
            settle_types(self.members.borrow_mut().get_mut(&key)?);
        }
        Some(())
    }

    fn member(
        &self,
        source: &Rc<SourceFile>,
        enumerator: &Enumerator,
        previous: Results,
    ) -> Option<Results> {
        let site = Site::new(source, enumerator.declared.start, false);
        match &enumerator.initializer {
            Initializer::Expression(text) => self.text(site, text),
            Initializer::Next if !self.names.may_be_macro(site, &enumerator.declared.name) => {
                Some(previous.map(|previous| previous?.of_type.holding(previous?.value + 1)))
            }
            _ => None,
        }
    }

    /// A type that is out of reach is read as signed and as unsigned, to see whether it matters.
    fn underlying(&self, site: Site, text: &str) -> [IntegerType; COMPILERS.len()] {
        let expanded =
            expand(text, site, self.names, self.budget).unwrap_or_else(|| text.to_owned());
        let words: Vec<_> = expanded.split_whitespace().collect();
        COMPILERS.map(|Compiler { long_bits, .. }| {
            let stand_in = if long_bits == 64 {
                IntegerType::signed(64)
            } else {
                IntegerType::unsigned(64)
            };
            IntegerType::spelt(&words, long_bits).unwrap_or(stand_in)
        })
    }

    fn text(&self, site: Site, text: &str) -> Option<Results> {
        let expanded = expand(text, site, self.names, self.budget)?;
        let expression = parse(
            Dialect::C,
            &tokenize(Dialect::C, &expanded).collect::<Vec<_>>(),
        )?;
        self.evaluate(site, &expression)
    }

    fn evaluate(&self, site: Site, expression: &Expression) -> Option<Results> {
        let of_type = |words: &[String], compiler: usize| {
            IntegerType::spelt(words, COMPILERS[compiler].long_bits)
        };
        self.budget.descend(|| match expression {
            Expression::Literal(Kind::Number, text) => {
                each(|compiler| Integer::of_number(text, COMPILERS[compiler].long_bits))
            }
            Expression::Literal(_, text) => each(|_| Integer::of_character(text)),
            Expression::Path(path) => self.named(site, path),
            Expression::Unary(operator, inner) => {
                let inner = self.evaluate(site, inner)?;
                each(|compiler| inner[compiler]?.unary(*operator))
            }
            Expression::Chain(first, rest) => {
                rest.iter()
                    .try_fold(self.evaluate(site, first)?, |left, (operator, right)| {
                        let right = self.evaluate(site, right)?;
                        each(|compiler| left[compiler]?.binary(*operator, right[compiler]?))
                    })
            }
            Expression::Choice(parts) => self.choice(site, parts),
            Expression::Cast(words, inner) => {
                let inner = self.evaluate(site, inner)?;
                each(|compiler| of_type(words, compiler)?.cast(inner[compiler]?.value))
            }
            Expression::Call(words, arguments) => {
                let inner = self.evaluate(site, arguments.first()?)?;
                each(|compiler| of_type(words, compiler)?.cast(inner[compiler]?.value))
            }
            Expression::SizeOf(words) => each(|compiler| {
                let bytes = of_type(words, compiler)?.bits.div_ceil(8);
                IntegerType::unsigned(COMPILERS[compiler].long_bits).holding(bytes.into())
            }),
        })
    }

    fn choice(
        &self,
        site: Site,
        [condition, then, otherwise]: &[Expression; 3],
    ) -> Option<Results> {
        let condition = self.evaluate(site, condition)?;
        let then = self.evaluate(site, then)?;
        let otherwise = self.evaluate(site, otherwise)?;
        each(|compiler| {
            let then = then[compiler]?;
            let otherwise = otherwise[compiler]?;
            let chosen = if condition[compiler]?.value != 0 {
                then
            } else {
                otherwise
            };
            then.of_type.max(otherwise.of_type).cast(chosen.value)
        })
    }

    fn named(&self, site: Site, path: &[String]) -> Option<Results> {
        if path == ["true"] || path == ["false"] {
            return each(|_| Some(Integer::truth(path == ["true"])));
        }
        let found = self
            .names
            .find_enumerator(site, path)
            .filter(|found| found.is_certain)?;
        self.enumerator(&found.source, found.index)
    }
}

fn each(result: impl FnMut(usize) -> Option<Integer>) -> Option<Results> {
    Some(std::array::from_fn(result)).filter(|results| results.iter().any(Option::is_some))
}

/// After its closing brace, an enum's members take a type that holds them all. In C, only those
/// that are too large for `int` do.
fn settle_types(members: &mut [Results]) {
    for (index, compiler) in COMPILERS.iter().enumerate() {
        let values = members
            .iter()
            .filter_map(|results| Some(results[index]?.value));
        // C prefers an unsigned type to a signed one of the same width.
        let common = IntegerType::narrowest_for(values.clone()).map(|common| {
            let is_unsigned = !compiler.is_cpp && values.clone().all(|value| value >= 0);
            if is_unsigned {
                IntegerType::unsigned(common.bits)
            } else {
                common
            }
        });
        for results in members.iter_mut() {
            results[index] = results[index].and_then(|Integer { value, .. }| {
                INT.holding(value)
                    .filter(|_| !compiler.is_cpp)
                    .or(common?.holding(value))
            });
        }
    }
}
