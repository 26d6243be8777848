//! Whether one occurrence of a name is a use of the thing that is sought.

use super::meaning::Meaning;
use crate::resolve::infer::Resolver;
use crate::resolve::rules::Family;
use crate::resolve::symbols::*;
use crate::resolve::unit::{Symbol, Unit};

impl Meaning {
    /// Where every assignment declares a variable, the first is its definition and the rest are uses.
    pub(super) fn definition(&self) -> Option<&Symbol> {
        let best = self.symbols.first()?;
        let beside = self
            .symbols
            .iter()
            .filter(|it| it.unit.id == best.unit.id && it.scope == best.scope);
        beside.min_by_key(|it| it.at)
    }

    /// Whether the form of a reference lets it mean the thing at all.
    pub(super) fn can_be_named_by(&self, unit: &Unit, reference: &Reference) -> bool {
        // In Go and Rust, the form tells a package's or a module's name from a value's member.
        let receiver = reference.receiver.map(|it| unit.reference(it));
        let is_of_value = match unit.family {
            Family::Go => receiver.is_some_and(|it| it.is_none_or(|it| it.receiver.is_some())),
            Family::Rust => matches!(reference.namespace, Namespace::Field | Namespace::Method),
            _ => false,
        };
        let fits = |target: &Symbol| match (reference.receiver, reference.namespace) {
            (_, Namespace::Key) => true,
            (_, Namespace::Parameter) => target.kind.is_variable(),
            _ if is_of_value => target.owner().is_some(),
            (Some(_), _) => {
                !target.is_local()
                    || target.kind == Kind::Parameter && target.unit.family == Family::Script
            }
            (None, _) => {
                let needs_receiver = matches!(
                    target.unit.family,
                    Family::Go | Family::Rust | Family::Script
                );
                !needs_receiver || target.owner().is_none() || target.kind == Kind::Variant
            }
        };
        self.symbols.is_empty() || self.symbols.iter().any(fits)
    }

    /// `None` for a reference that is proven to mean something else.
    pub(super) fn judge(
        &self,
        resolver: &mut Resolver,
        reference: &Reference,
        follows_calls: bool,
    ) -> Option<Verdict> {
        let found = Meaning::of_reference(resolver, reference);
        let mut pairs = self
            .symbols
            .iter()
            .flat_map(|target| found.symbols.iter().map(move |it| (target, it)));
        self.compare(&found).or_else(|| {
            let is_attribute =
                |it: &Symbol| it.unit.family == Family::Python && it.kind == Kind::Field;
            let (target, other) =
                pairs.find(
                    |(target, it)| match is_attribute(target) && is_attribute(it) {
                        // A subclass's assignment is to the same attribute.
                        true => resolver.overrides(target, it) || resolver.overrides(it, target),
                        false => {
                            follows_calls
                                && reference.role == Role::Call
                                && resolver.overrides(target, it)
                        }
                    },
                )?;
            Some(Verdict {
                is_certain: !resolver.is_guess,
                through: (!is_attribute(target)).then(|| other.qualified_name()),
            })
        })
    }

    pub(super) fn compare(&self, found: &Meaning) -> Option<Verdict> {
        let is_copy = |it: &Symbol| {
            found
                .symbols
                .first()
                .is_some_and(|own| own.name == it.name && own.owner().is_none())
                && it.owner().is_none()
                && !it.is_private
                && it
                    .unit
                    .file()
                    .is_some_and(|file| found.copies.contains(&file))
        };
        let is_same = self
            .symbols
            .iter()
            .any(|it| found.symbols.contains(it) || is_copy(it))
            || (found.folder.is_some() && found.folder == self.folder);
        let is_unknown = self.symbols.is_empty() && self.folder.is_none();
        let may_be_same = is_unknown
            && found.outside.is_none()
            && !found.symbols.first().is_some_and(Symbol::is_local);
        (is_same || may_be_same || !found.is_certain).then_some(Verdict {
            is_certain: is_same && found.is_certain,
            through: None,
        })
    }
}

#[derive(Default)]
pub struct Verdict {
    pub is_certain: bool,
    pub through: Option<String>,
}
