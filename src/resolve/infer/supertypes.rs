//! What a type inherits from, and whether it satisfies an interface.

use std::collections::VecDeque;

use super::{Binding, Environment, Resolver, Type};
use crate::resolve::imports;
use crate::resolve::rules::Family;
use crate::resolve::symbols::{Kind, Namespace, UNKNOWN};
use crate::resolve::unit::Symbol;

/// Beyond any hierarchy that a person has designed.
const MAX_SUPERTYPES: usize = 100;

impl Resolver<'_> {
    /// Every supertype once, in the order in which their members are looked up.
    pub fn supertypes(&mut self, instance: &Binding) -> Vec<Type> {
        let symbol = &instance.symbol;
        self.guarded((symbol.unit.id, symbol.at, "bases"), 1, |this| {
            this.linearise(instance)
        })
    }

    fn linearise(&mut self, instance: &Binding) -> Vec<Type> {
        let unit = &instance.symbol.unit;
        let mut all = Vec::<Type>::new();
        let mut pending = VecDeque::from(self.bases(instance));
        for _ in 0..MAX_SUPERTYPES {
            let Some(next) = pending.pop_front() else {
                break;
            };
            if let Type::Instance(base) = &next {
                let known = all
                    .iter()
                    .position(|other| other.symbol() == Some(&base.symbol));
                match known {
                    _ if base.symbol == instance.symbol => continue,
                    // In a diamond, Python puts the shared base after all its subclasses.
                    Some(position) if unit.family == Family::Python => drop(all.remove(position)),
                    Some(_) => continue,
                    None => {}
                }
                let bases = self.bases(base);
                match unit.rules().shallowest_member_wins {
                    true => pending.extend(bases),
                    false => {
                        for base in bases.into_iter().rev() {
                            pending.push_front(base);
                        }
                    }
                }
            }
            all.push(next);
        }
        // Those that were not reached may have any member.
        all.extend(pending.front().map(|_| Type::Unknown));
        let root = unit.rules().root_type.as_ref();
        all.extend(root.map(|name| self.builtin(unit.family, name).instance()));
        all
    }

    pub fn bases(&mut self, instance: &Binding) -> Vec<Type> {
        let mut bases = self.declared_bases(instance);
        let symbol = &instance.symbol;
        if let Some(path) = symbol.open_path() {
            let outer = path.rsplit_once('.').map_or("", |(outer, _)| outer);
            let parts = imports::in_parts(self, &symbol.unit, outer, &symbol.name, Namespace::Type);
            for part in parts.bindings() {
                if part.symbol.is_part_of(symbol) && part.symbol.key() != symbol.key() {
                    bases.extend(self.declared_bases(part));
                }
            }
        }
        bases
    }

    fn declared_bases(&mut self, instance: &Binding) -> Vec<Type> {
        let Binding {
            symbol,
            environment,
        } = instance;
        // An `impl` has its type's members, and a type parameter those of its default.
        let behind = Some(symbol.ty).filter(|&ty| ty != UNKNOWN);
        let mut bases = Vec::new();
        for &base in symbol
            .bases
            .iter()
            .chain(&behind)
            .filter(|&&ty| ty != UNKNOWN)
        {
            let base = self.evaluate(&symbol.unit, base, environment).instance();
            bases.extend_from_slice(base.arms());
        }
        if symbol.unit.family == Family::Rust && symbol.kind == Kind::Type {
            bases.extend(self.traits_of(instance));
        }
        bases
    }

    /// The type that a member belongs to.
    pub fn type_with(&mut self, member: &Symbol) -> Option<Binding> {
        let owner = member.owner()?;
        match self.this(&owner.unit, owner.id, &Environment::default()) {
            Type::Instance(instance) => Some(instance),
            _ => None,
        }
    }

    /// Whether a method overrides or implements another of its name.
    pub fn overrides(&mut self, method: &Symbol, other: &Symbol) -> bool {
        let Some((own, base)) = method
            .owner()
            .zip(other.owner())
            .filter(|(own, base)| own != base)
        else {
            return false;
        };
        let one = Binding::of(method.clone());
        let other = Binding::of(other.clone());
        if method.unit.family == Family::Go {
            let ty = self
                .type_with(method)
                .filter(|_| base.kind == Kind::Interface);
            return self.has_signature_of(&one, &other)
                && ty.is_some_and(|ty| self.satisfies(&ty, &base));
        }
        let base = self
            .type_with(&other.symbol)
            .map_or(base, |owner| owner.symbol);
        // A Rust method implements the trait of its own `impl`, and no other of its type's.
        let own = match method.unit.family {
            Family::Rust if own.kind == Kind::Impl => Some(Binding {
                symbol: own,
                ..one.clone()
            }),
            Family::Rust => None,
            _ => self.type_with(method),
        };
        let supertypes = own.map_or(Vec::new(), |own| match method.unit.family {
            Family::Rust => self.bases(&own),
            _ => self.supertypes(&own),
        });
        supertypes.iter().any(|other| other.symbol() == Some(&base))
            && (method.unit.family != Family::Rust || base.kind == Kind::Interface)
            && (!method.unit.rules().overloads || self.has_signature_of(&one, &other))
    }

    /// The members that an interface declares or inherits, but for the optional ones.
    pub fn requirements(&mut self, interface: &Symbol) -> Vec<Symbol> {
        let inherited = self.supertypes(&Binding::of(interface.clone()));
        let all = inherited.iter().filter_map(Type::symbol).chain([interface]);
        let members = all.flat_map(|ty| ty.unit.members(ty.id).map(|id| ty.unit.symbol(id)));
        let is_required = |member: &Symbol| {
            matches!(member.kind, Kind::Function | Kind::Field)
                && !member.is_optional
                && !member.name.is_empty()
                && !member.name.starts_with("__")
        };
        members.filter(is_required).collect()
    }

    /// Whether a type names an interface or, in a structural language, has its members.
    pub fn implements(&mut self, ty: &Binding, interface: &Symbol) -> bool {
        match interface.unit.rules().structural && interface.kind == Kind::Interface {
            true => self.satisfies(ty, interface),
            false => self
                .supertypes(ty)
                .iter()
                .any(|base| base.symbol() == Some(interface)),
        }
    }

    /// Whether a type has all the members of an interface.
    pub fn satisfies(&mut self, ty: &Binding, interface: &Symbol) -> bool {
        let receiver = Type::Instance(ty.clone());
        let is_go = interface.unit.family == Family::Go;
        let namespace = if is_go {
            Namespace::Method
        } else {
            Namespace::Any
        };
        self.requirements(interface).into_iter().all(|wanted| {
            let is_hidden = |member: &Symbol| {
                !member.name.starts_with(char::is_uppercase)
                    && member.unit.folder() != wanted.unit.folder()
            };
            match self
                .member(&receiver, &wanted.name, namespace)
                .bindings()
                .first()
            {
                Some(_) if !is_go => true,
                Some(own) => {
                    !is_hidden(&own.symbol) && self.has_signature_of(own, &Binding::of(wanted))
                }
                // A base from outside may well have it.
                None => {
                    self.is_guess = true;
                    self.supertypes(ty)
                        .iter()
                        .any(|base| base.symbol().is_none() && !matches!(base, Type::Function(_)))
                }
            }
        })
    }

    /// Whether two functions take the same types, although an alias may spell one otherwise.
    pub fn has_signature_of(&mut self, one: &Binding, other: &Binding) -> bool {
        if one.has_parameters_of(other) {
            return true;
        }
        let [own_types, other_types] = [one, other].map(|function| function.symbol.signature());
        let [own_unit, other_unit] = [one, other].map(|function| &function.symbol.unit);
        let mut differing = (own_types.iter().zip(&other_types))
            .filter(|&(&own, &theirs)| own_unit.head(own) != other_unit.head(theirs))
            .peekable();
        own_types.len() == other_types.len()
            && one.symbol.parameters.len() == other.symbol.parameters.len()
            && differing.peek().is_some()
            && differing.all(|(&own, &theirs)| {
                let own = self.evaluate(own_unit, own, &Environment::default());
                own.is_like(&self.evaluate(other_unit, theirs, &Environment::default()))
            })
    }
}
