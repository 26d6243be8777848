//! A constructor runs wherever its class is called: by that name, by a subclass's, or as `super`.

use std::sync::Arc;

use bstr::ByteSlice;

use super::aliases::{Alias, Renames};
use super::meaning::{Meaning, may_construct};
use super::target::Verdict;
use crate::resolve::infer::{Binding, Resolver, Type};
use crate::resolve::symbols::{Expression, ExpressionId, Kind, Namespace, Reference, Role};
use crate::resolve::unit::{Symbol, Unit};

/// A name met in the search for a constructor's uses.
pub struct ConstructorReference<'a> {
    reference: &'a Reference,
    constructor: &'a Symbol,
    /// It names a class that has the constructor, as its own or by inheritance.
    is_of_class: bool,
    is_unknown: bool,
}

/// The other names to look for at first.
pub fn first_aliases(resolver: &mut Resolver, constructor: &Symbol) -> Vec<Alias> {
    let unit = &constructor.unit;
    let class = resolver
        .type_with(constructor)
        .map(|class| Alias::everywhere(&class.symbol.name));
    // The constants of Java's enums, among others.
    let calls = unit
        .expressions
        .iter()
        .filter_map(|expression| match expression {
            Expression::Reference(call) if call.namespace == Namespace::Constructor => {
                Some(Alias::keyword(&call.name, unit))
            }
            _ => None,
        });
    class
        .into_iter()
        .chain(calls)
        .chain(keywords(unit))
        .collect()
}

fn keywords(unit: &Unit) -> impl Iterator<Item = Alias> {
    let is_written = |word: &&String| match &***word {
        "new" => unit.document.text.contains_str("::new"),
        word => unit.document.text.contains_str(format!("{word}(")),
    };
    let words = unit.rules().constructor_words.iter().filter(is_written);
    words.map(|word| Alias::keyword(word, unit))
}

impl<'a> ConstructorReference<'a> {
    pub fn of(
        resolver: &mut Resolver,
        reference: &'a Reference,
        found: &Meaning,
        constructor: &'a Symbol,
    ) -> ConstructorReference<'a> {
        let mut classes = found
            .symbols
            .iter()
            .filter(|symbol| symbol.kind == Kind::Type);
        let is_of_class = classes.any(|class| {
            let all = resolver.constructors(&Type::Instance(Binding::of(class.clone())));
            all.iter()
                .any(|own| own.symbol.is_declaration_of(constructor))
        });
        ConstructorReference {
            reference,
            constructor,
            is_of_class,
            is_unknown: found.symbols.is_empty(),
        }
    }

    /// The names under which this file, or a subclass that it declares, may go on to call the class.
    pub fn aliases(&self, unit: &Arc<Unit>, renames: &Renames) -> Vec<Alias> {
        if !self.is_of_class {
            return Vec::new();
        }
        let mut aliases = renames.aliases(unit, self.reference);
        aliases.extend(keywords(unit));
        let subclass = self
            .subclass(unit)
            .filter(|_| unit.rules().assignment_declares);
        aliases.extend(
            subclass
                .filter(|class| !class.name.is_empty())
                .map(|class| Alias::everywhere(&class.name)),
        );
        aliases
    }

    /// Corrects what was made of the name as if it were a function's.
    pub fn verdict(&self, unit: &Arc<Unit>, verdict: Verdict, is_keyword: bool) -> Verdict {
        let reference = self.reference;
        let is_call = may_construct(reference);
        let is_passed = unit.rules().assignment_declares
            && reference.role == Role::Read
            && !is_keyword
            && !self.is_receiver(unit);
        // A subclass's constructor calls the one with no arguments unless it says otherwise, and
        // so does that of a C++ class that has such a field.
        let is_implied = unit.rules().overloads
            && Binding::of(self.constructor.clone()).takes(0)
            && self.subclass(unit).is_some();
        match verdict {
            _ if is_keyword && (self.is_unknown || !is_call) => Verdict::Other,
            Verdict::Other if self.is_of_class && (is_passed || is_implied) => Verdict::GUESS,
            Verdict::Use {
                is_certain: false, ..
            } if !is_call && !is_passed && reference.role != Role::Write => Verdict::Other,
            verdict => verdict,
        }
    }

    fn is_receiver(&self, unit: &Unit) -> bool {
        let end = self.reference.at.unwrap_or_default() + self.reference.name.len();
        unit.document.text[end..].starts_with(b".")
    }

    /// The class that has this name as a base.
    fn subclass(&self, unit: &Arc<Unit>) -> Option<Symbol> {
        let at = self.reference.at?;
        let is_this = |&base: &ExpressionId| {
            let generic = match unit[base] {
                Expression::Apply(generic, _) => generic,
                _ => base,
            };
            unit.reference(generic)
                .is_some_and(|name| name.at == Some(at))
        };
        let class = unit
            .covering(at)
            .find(|&id| unit[id].bases.iter().any(is_this));
        class.map(|id| unit.symbol(id))
    }
}
