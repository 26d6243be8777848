//! Follows a Go constant's names to their declarations, and works out its value.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use foldhash::HashMap;

use super::arithmetic::{Operand, Type, Underlying};
use super::file::{ConstantSpec, Meaning};
use super::locals::Locals;
use super::package::{Packages, SourceFile, Variant};
use crate::insight::constants::budget::Budget;
use crate::insight::constants::expression::{Expression, Operator};
use crate::insight::constants::token::{Dialect, Kind};
use crate::insight::constants::{Constant, Value, literal, unanimous};

/// A file, and a name with its qualifier as that file writes it.
type Reference = (*const SourceFile, Vec<String>);

pub struct Evaluator<'a> {
    packages: &'a Packages<'a>,
    /// Of the file that was asked about. Only the top level of the others can be named.
    locals: Locals<'a>,
    budget: &'a Budget,
    word_bits: OnceCell<Option<u32>>,
    /// A constant is unknown while it is being worked out, which is how a cycle ends.
    values: RefCell<HashMap<*const ConstantSpec, Option<Operand>>>,
    /// What a name was found to mean outside the file that uses it.
    outside: RefCell<HashMap<Reference, Vec<Variant>>>,
}

/// The place from which names are looked up.
#[derive(Clone, Copy)]
pub struct Site<'s> {
    source: &'s Rc<SourceFile>,
    offset: usize,
    iota: Option<usize>,
}

impl<'s> Site<'s> {
    pub fn new(source: &'s Rc<SourceFile>, offset: usize) -> Site<'s> {
        Site {
            source,
            offset,
            iota: None,
        }
    }

    fn of(source: &'s Rc<SourceFile>, spec: &ConstantSpec) -> Site<'s> {
        Site {
            iota: Some(spec.iota),
            ..Site::new(source, spec.declared.start)
        }
    }
}

impl<'a> Evaluator<'a> {
    pub fn new(packages: &'a Packages, locals: Locals<'a>, budget: &'a Budget) -> Evaluator<'a> {
        Evaluator {
            packages,
            locals,
            budget,
            word_bits: OnceCell::new(),
            values: RefCell::default(),
            outside: RefCell::default(),
        }
    }

    pub fn describe(&self, source: &Rc<SourceFile>, index: usize) -> Constant {
        let spec = &source.file.constants[index];
        let operand = self.constant(source, index);
        let type_name = match &operand {
            Some(operand) => operand.of_type.as_ref().map(|of_type| &*of_type.name),
            None => spec
                .type_path
                .as_ref()
                .and_then(|path| Some(path.last()?.as_str())),
        };
        let value = operand.as_ref().map(|operand| operand.value.clone());
        spec.declared.constant(&source.path, type_name, value)
    }

    /// Of several variants, the first gives the place, and all must agree on the value.
    pub fn describe_use(&self, site: Site, path: &[String]) -> Option<Constant> {
        let (source, Meaning::Constant(index)) = self.resolve(site, path).into_iter().next()?
        else {
            return None;
        };
        // It is defined in no file that could be shown.
        if source.is_built_in() {
            return None;
        }
        Some(Constant {
            value: self.named(site, path).map(|operand| operand.value),
            ..self.describe(&source, index)
        })
    }

    fn constant(&self, source: &Rc<SourceFile>, index: usize) -> Option<Operand> {
        let spec = &source.file.constants[index];
        if let Some(known) = self.values.borrow().get(&(spec as *const _)) {
            self.budget.spend(known.as_ref()?.value.cost()?)?;
            return known.clone();
        }
        self.values.borrow_mut().insert(spec, None);
        let site = Site::of(source, spec);
        let mut operand = self.evaluate(site, spec.expression.as_ref()?)?;
        if let Some(path) = &spec.type_path {
            operand = self.named_type(site, path)?.represent(operand.value)?;
        }
        self.values.borrow_mut().insert(spec, Some(operand.clone()));
        Some(operand)
    }

    fn evaluate(&self, site: Site, expression: &Expression) -> Option<Operand> {
        let operand = self.budget.descend(|| match expression {
            Expression::Literal(kind, text) => Operand::new(literal_value(*kind, text)?, None),
            Expression::Path(path) => self.named(site, path),
            Expression::Unary(operator, inner) => self.evaluate(site, inner)?.unary(*operator),
            Expression::Chain(first, rest) => self.chain(site, first, rest),
            Expression::Call(path, arguments) => self.call(site, path, arguments),
            _ => None,
        })?;
        self.budget.spend(operand.value.cost()?).and(Some(operand))
    }

    fn chain(
        &self,
        site: Site,
        first: &Expression,
        rest: &[(Operator, Expression)],
    ) -> Option<Operand> {
        let mut left = self.evaluate(site, first)?;
        for (operator, right) in rest {
            left = left.binary(*operator, self.evaluate(site, right)?)?;
            let cost = left.value.cost()?;
            // A string grows in place, so its earlier parts cost nothing more.
            if !matches!(left.value, Value::String(_)) {
                self.budget.spend(cost)?;
            }
        }
        Some(left)
    }

    fn named(&self, site: Site, path: &[String]) -> Option<Operand> {
        match self.predeclared(site, path) {
            Some("iota") => Operand::new(Value::Integer(site.iota?.into()), None),
            Some(truth @ ("true" | "false")) => Operand::new(Value::Bool(truth == "true"), None),
            _ => unanimous(self.resolve(site, path).iter().map(
                |(source, meaning)| match meaning {
                    Meaning::Constant(index) => self.constant(source, *index),
                    _ => None,
                },
            )),
        }
    }

    fn call(&self, site: Site, path: &[String], arguments: &[Expression]) -> Option<Operand> {
        if let [argument] = arguments
            && path == ["unsafe", "Sizeof"]
        {
            return self.size_of(site, argument);
        }
        let (first, rest) = arguments.split_first()?;
        let first = self.evaluate(site, first)?;
        match (self.predeclared(site, path), &first.value) {
            (Some("len"), Value::String(bytes)) => self
                .predeclared_type("int")?
                .represent(Value::Integer(bytes.len().into())),
            (Some(function @ ("min" | "max")), _) => {
                let operator = if function == "min" {
                    Operator::Less
                } else {
                    Operator::Greater
                };
                rest.iter().try_fold(first, |best, next| {
                    best.extreme(operator, self.evaluate(site, next)?)
                })
            }
            _ if rest.is_empty() => self.named_type(site, path)?.convert(first.value),
            _ => None,
        }
    }

    fn size_of(&self, site: Site, argument: &Expression) -> Option<Operand> {
        let bits = match self.evaluate(site, argument)?.of_type?.underlying {
            Underlying::Integer { bits, .. } => bits?,
            Underlying::Float { bits } => bits,
            _ => return None,
        };
        self.predeclared_type("uintptr")?
            .represent(Value::Integer((bits / 8).into()))
    }

    fn named_type(&self, site: Site, path: &[String]) -> Option<Type> {
        if let Some(known) = self
            .predeclared(site, path)
            .and_then(|name| self.predeclared_type(name))
        {
            return Some(known);
        }
        let variants = self.resolve(site, path);
        let types: Option<Vec<_>> = variants
            .iter()
            .map(|(source, meaning)| match meaning {
                Meaning::Type(index) => self.budget.descend(|| self.declared_type(source, *index)),
                _ => None,
            })
            .collect();
        let is_built_in = matches!(path.first()?.as_str(), "unsafe" | "real" | "imag");
        let name = path.last().filter(|_| !is_built_in)?;
        unanimous(types?.into_iter().map(Some)).or_else(|| {
            Some(Type {
                name: name.as_str().into(),
                underlying: Underlying::Unknown,
            })
        })
    }

    fn declared_type(&self, source: &Rc<SourceFile>, index: usize) -> Option<Type> {
        let spec = &source.file.types[index];
        let mut defined =
            self.named_type(Site::new(source, spec.start), spec.definition.as_ref()?)?;
        if !spec.is_alias {
            defined.name = spec.name.as_str().into();
        }
        Some(defined)
    }

    fn predeclared_type(&self, name: &str) -> Option<Type> {
        let constraint = &self.packages.main_file().file.constraint;
        Type::predeclared(name, || {
            *self.word_bits.get_or_init(|| constraint.word_bits())
        })
    }

    /// A bare name that its file does not declare, and so may be one of the language's own.
    fn predeclared<'p>(&self, site: Site, path: &'p [String]) -> Option<&'p str> {
        match path {
            [name] if self.meaning(site, name).is_none() => Some(name),
            _ => None,
        }
    }

    /// The innermost of its own file's declarations of the name.
    fn meaning(&self, site: Site, name: &str) -> Option<Meaning> {
        let is_asked_about = Rc::ptr_eq(site.source, self.packages.main_file());
        let local = is_asked_about.then(|| self.locals.meaning(name, site.offset));
        local
            .flatten()
            .or_else(|| site.source.file.top_level.get(name).copied())
    }

    fn resolve(&self, site: Site, path: &[String]) -> Vec<Variant> {
        let source = site.source;
        let own = path.first().and_then(|name| self.meaning(site, name));
        let look_outside = || match path {
            [name] => self.packages.unqualified(source, name),
            [qualifier, name] => self.packages.qualified(source, qualifier, name),
            _ => Vec::new(),
        };
        match own {
            Some(meaning) if path.len() == 1 => vec![(source.clone(), meaning)],
            Some(_) => Vec::new(),
            None => {
                let key = (Rc::as_ptr(source), path.to_vec());
                self.outside
                    .borrow_mut()
                    .entry(key)
                    .or_insert_with(look_outside)
                    .clone()
            }
        }
    }
}

fn literal_value(kind: Kind, text: &str) -> Option<Value> {
    match kind {
        Kind::Number => literal::number(Dialect::Go, text),
        Kind::Char => literal::character(Dialect::Go, text).map(|code| Value::Integer(code.into())),
        _ => literal::string(Dialect::Go, text).map(Value::String),
    }
}
