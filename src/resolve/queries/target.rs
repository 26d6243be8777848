//! The thing whose uses are sought, and whether a resolved name is one of them.

use foldhash::HashSet;

use super::meaning::Meaning;
use crate::resolve::Workspace;
use crate::resolve::infer::{Binding, Resolver, Type};
use crate::resolve::memo::Memo;
use crate::resolve::rules::Family;
use crate::resolve::symbols::{Kind, Namespace, Reference};
use crate::resolve::unit::{Symbol, SymbolKey, Unit};
use crate::syntax::{Context, Document};

pub struct UseTarget<'a> {
    pub meaning: &'a Meaning,
    /// It is the cursor's own definition in a language with no front end, so no symbol is it.
    is_lexed: bool,
    keys: HashSet<SymbolKey>,
    /// Code may reach it through a type that the roots don't define.
    pub overrides_outside: bool,
    /// How it relates to each member of its name that has been met.
    relations: Memo<SymbolKey, Verdict>,
}

#[derive(Clone, PartialEq)]
pub enum Verdict {
    Use {
        is_certain: bool,
        /// The member of an interface or a base class that is named in its place.
        through: Option<String>,
    },
    /// It names this member of an interface, which the target's own type does not implement. A
    /// subtype may, with the target as its method.
    UpToSubtypes(Symbol),
    Other,
}

impl Verdict {
    pub const GUESS: Verdict = Verdict::direct(false);

    pub const fn direct(is_certain: bool) -> Verdict {
        Verdict::Use {
            is_certain,
            through: None,
        }
    }

    /// The strongest is the least.
    pub fn order(&self) -> u8 {
        match self {
            Verdict::Use { is_certain, .. } => u8::from(!is_certain),
            Verdict::UpToSubtypes(_) => 2,
            Verdict::Other => 3,
        }
    }
}

impl<'a> UseTarget<'a> {
    pub fn new(workspace: &Workspace, meaning: &'a Meaning, is_lexed: bool) -> UseTarget<'a> {
        let best = meaning.symbols.first();
        UseTarget {
            meaning,
            is_lexed,
            keys: meaning.symbols.iter().map(Symbol::key).collect(),
            overrides_outside: best.is_some_and(|member| overrides_outside(workspace, member)),
            relations: Memo::default(),
        }
    }

    pub fn symbol(&self) -> Option<&'a Symbol> {
        self.meaning.symbols.first()
    }

    pub fn constructor(&self) -> Option<&'a Symbol> {
        self.symbol()
            .filter(|symbol| symbol.kind == Kind::Constructor)
    }

    /// Where every assignment declares a variable, the first is its definition and the rest are uses.
    pub fn definition(&self) -> Option<&'a Symbol> {
        let best = self.symbol()?;
        let is_beside =
            |symbol: &&Symbol| symbol.unit.id == best.unit.id && symbol.scope == best.scope;
        match best.kind.is_variable() {
            true => self
                .meaning
                .symbols
                .iter()
                .filter(is_beside)
                .min_by_key(|symbol| symbol.at),
            false => Some(best),
        }
    }

    /// Whether the form of a reference lets it mean the thing at all.
    pub fn can_be_named_by(&self, unit: &Unit, reference: &Reference) -> bool {
        // In Go and Rust, the form tells a package's or a module's name from a value's member.
        let receiver = reference.receiver.map(|id| unit.reference(id));
        let is_of_value = match unit.family {
            Family::Go => {
                receiver.is_some_and(|name| name.is_none_or(|name| name.receiver.is_some()))
            }
            Family::Rust => matches!(reference.namespace, Namespace::Field | Namespace::Method),
            _ => false,
        };
        let fits = |target: &Symbol| match (reference.receiver, reference.namespace) {
            _ if !target.unit.family.is_with(unit.family) || target.kind == Kind::Constructor => {
                true
            }
            (_, Namespace::Key) => true,
            (_, Namespace::Parameter) => target.kind.is_variable(),
            _ if is_of_value => target.owner().is_some(),
            (Some(_), _) => {
                !target.is_local()
                    || (target.kind == Kind::Parameter && unit.family == Family::Script)
            }
            (None, _) => {
                let needs_receiver =
                    matches!(unit.family, Family::Go | Family::Rust | Family::Script);
                !needs_receiver || target.owner().is_none() || target.kind == Kind::Variant
            }
        };
        match &self.meaning.symbols[..] {
            [] if self.meaning.folder.is_some() => unit.family != Family::Go || receiver.is_none(),
            [] => true,
            all => all.iter().any(fits),
        }
    }

    /// Whether the target is a method of Go, and the name here follows no dot. That needs no parse to tell.
    pub fn is_no_go_method_at(&self, document: &Document, at: usize) -> bool {
        let is_method = |symbol: &Symbol| {
            symbol.unit.family == Family::Go
                && symbol.kind == Kind::Function
                && symbol.owner().is_some()
        };
        let may_follow_dot = || {
            let before = document.text[..at].trim_ascii_end();
            before.ends_with(b".")
                || (!before.is_empty()
                    && document.markup().context_at(before.len() - 1) == Context::Comment)
        };
        Family::of(document.language) == Some(Family::Go)
            && !self.meaning.symbols.is_empty()
            && self.meaning.symbols.iter().all(is_method)
            && !may_follow_dot()
    }

    /// Whether a name in the resolver's file, which means `found`, is a use of the target.
    pub fn judge(&self, resolver: &mut Resolver, found: &Meaning) -> Verdict {
        let is_target = |symbol: &Symbol| self.keys.contains(&symbol.key());
        if found.constructors.iter().any(is_target) {
            return Verdict::direct(found.is_certain && found.is_constructor_certain);
        }
        if found.symbols.iter().any(is_target)
            || (found.folder.is_some() && found.folder == self.meaning.folder)
        {
            return Verdict::direct(found.is_certain);
        }
        let related = found
            .symbols
            .iter()
            .map(|other| self.relation(resolver, other, found));
        match related.min_by_key(Verdict::order) {
            Some(Verdict::Use {
                is_certain,
                through,
            }) => Verdict::Use {
                is_certain: is_certain && found.is_certain,
                through,
            },
            _ if !found.is_certain || self.may_be(found, resolver.focus.family) => Verdict::GUESS,
            verdict => verdict.unwrap_or(Verdict::Other),
        }
    }

    /// Whether a name that surely leads elsewhere may still end at the target.
    fn may_be(&self, found: &Meaning, family: Family) -> bool {
        // A bridge between languages shows as an outside name, or as a function with no body.
        let is_bridge = found.outside.is_some()
            || (!found.symbols.is_empty()
                && found
                    .symbols
                    .iter()
                    .all(|symbol| symbol.is_prototype && symbol.kind.is_callable()));
        match self.symbol() {
            Some(target) if !target.unit.family.is_with(family) => is_bridge,
            Some(_) => found.is_outside_member && self.overrides_outside,
            None if self.meaning.folder.is_some() => false,
            None if self.is_lexed => is_bridge,
            None => found.outside.is_none() && !found.symbols.first().is_some_and(Symbol::is_local),
        }
    }

    fn relation(&self, resolver: &mut Resolver, other: &Symbol, found: &Meaning) -> Verdict {
        let mut relate = |target: &Symbol| {
            let is_copy = target.owner().is_none()
                && !target.is_private
                && target
                    .unit
                    .file()
                    .is_some_and(|file| found.copies.contains(&file));
            match target.unit.family.is_with(other.unit.family) && target.name == other.name {
                false => Verdict::Other,
                true if is_copy => Verdict::direct(true),
                true if is_redefined(resolver, target, other) => Verdict::GUESS,
                true => as_variant(resolver.workspace, target, other)
                    .unwrap_or_else(|| as_member(resolver, target, other)),
            }
        };
        let mut best = || {
            // One variable's assignments all relate alike.
            let distinct = self.meaning.symbols.chunk_by(Symbol::is_same_variable);
            distinct
                .map(|same| relate(&same[0]))
                .min_by_key(Verdict::order)
                .unwrap_or(Verdict::Other)
        };
        match other.owner() {
            Some(_) => self.relations.get(other.key(), best),
            None => best(),
        }
    }
}

/// Of two headers that define a macro, the one included last wins, and that may be either.
fn is_redefined(resolver: &mut Resolver, target: &Symbol, other: &Symbol) -> bool {
    let focus = resolver.focus.clone();
    let is_elsewhere = |symbol: &Symbol| {
        symbol.kind == Kind::Macro && symbol.unit.family == Family::C && symbol.unit.id != focus.id
    };
    let workspace = resolver.workspace;
    let mut included =
        (0..).map_while(|position| resolver.included.get(position, workspace, &focus));
    is_elsewhere(target)
        && is_elsewhere(other)
        && target.unit.id != other.unit.id
        && included.any(|file| Some(file) == target.unit.file())
}

/// Two declarations of a name may be one thing: for other platforms or features, or assigned twice.
fn as_variant(workspace: &Workspace, target: &Symbol, other: &Symbol) -> Option<Verdict> {
    // A constructor's parameter may be a field too.
    if target == other || target.is_same_variable(other) {
        return Some(Verdict::direct(true));
    }
    let own = &target.unit;
    let unit = &other.unit;
    let is_alike = !target.is_local()
        && !other.is_local()
        && target.kind.is_type() == other.kind.is_type()
        && target.qualified_name() == other.qualified_name()
        && (!own.is_cpp
            || Binding::of(target.clone()).has_parameters_of(&Binding::of(other.clone())));
    let is_for_another_platform = |symbol: &Symbol| {
        let file = symbol.unit.file();
        symbol.is_inactive() || file.is_some_and(|file| workspace.is_foreign(file))
    };
    let is_variant = match own.family {
        // A package can't have a name twice in one build.
        Family::Go => {
            own.folder() == unit.folder() && own.package == unit.package && own.id != unit.id
        }
        Family::C | Family::Rust => {
            (is_for_another_platform(target) || is_for_another_platform(other))
                && target.is_private == other.is_private
        }
        // `expect` and `actual`.
        Family::Kotlin => {
            own.package == unit.package
                && own.id != unit.id
                && Binding::of(target.clone()).has_parameters_of(&Binding::of(other.clone()))
                && own.head(target.receiver) == unit.head(other.receiver)
                && !target.is_private
                && !other.is_private
        }
        _ => false,
    };
    (is_alike && is_variant).then(|| Verdict::direct(own.id == unit.id || own.family == Family::Go))
}

/// How the target relates to another type's member of its name.
pub fn as_member(resolver: &mut Resolver, target: &Symbol, other: &Symbol) -> Verdict {
    let (Some(_), Some(owner)) = (target.owner(), other.owner()) else {
        return Verdict::Other;
    };
    let rules = target.unit.rules();
    let is_method = target.kind == Kind::Function && other.kind == Kind::Function;
    if !is_method && (!rules.virtual_fields || target.kind == Kind::Constructor) {
        return Verdict::Other;
    }
    let through = |is_certain| Verdict::Use {
        is_certain,
        through: Some(other.qualified_name()),
    };
    let is_attribute =
        rules.flow_sensitive && target.kind == Kind::Field && other.kind == Kind::Field;
    resolver.start(resolver.at);
    if is_attribute && (resolver.overrides(target, other) || resolver.overrides(other, target)) {
        // A subclass's assignment is to the same attribute.
        return Verdict::direct(!resolver.is_guess);
    } else if resolver.overrides(target, other) {
        return through(!resolver.is_guess);
    }
    let Some(ty) = resolver.type_with(target) else {
        return through(false);
    };
    let is_protocol = owner
        .bases
        .iter()
        .any(|&base| owner.unit.head(base) == "Protocol");
    let is_structural = is_protocol || (rules.structural && owner.kind == Kind::Interface);
    let is_abstract =
        owner.kind == Kind::Interface || other.is_prototype || owner.unit.family == Family::Python;
    let has_lost_base = resolver.supertypes(&ty).iter().any(Type::is_unknown)
        && !target.unit.named(&owner.name).is_empty()
        && target.unit.id != other.unit.id;
    let own = Binding::of(target.clone());
    let wanted = Binding::of(other.clone());
    if !rules.assignment_declares && !resolver.has_signature_of(&own, &wanted) {
        Verdict::Other
    } else if has_lost_base
        || (is_structural && ty.symbol.kind == Kind::Type && resolver.satisfies(&ty, &owner))
    {
        through(false)
    } else if is_abstract && is_method && !ty.symbol.is_final && target.unit.family != Family::Rust
    {
        Verdict::UpToSubtypes(other.clone())
    } else {
        Verdict::Other
    }
}

/// Whether a member may override or implement one of a type from outside the roots.
fn overrides_outside(workspace: &Workspace, member: &Symbol) -> bool {
    let unit = &member.unit;
    let may_override = member.kind == Kind::Function || unit.rules().virtual_fields;
    let Some(owner) = member
        .owner()
        .filter(|_| may_override && !member.is_private)
    else {
        return false;
    };
    let mut resolver = Resolver::new(workspace, unit.clone());
    let supertypes = match unit.family {
        Family::Go => return member.name.starts_with(char::is_uppercase),
        // A trait of the roots may be implemented for any type.
        Family::Rust => return owner.kind == Kind::Interface || !owner.bases.is_empty(),
        Family::Python if member.name.starts_with("__") && member.kind != Kind::Constructor => {
            return true;
        }
        _ => resolver
            .type_with(member)
            .map_or(Vec::new(), |ty| resolver.supertypes(&ty)),
    };
    supertypes.iter().any(|base| match base.symbol() {
        Some(root) if Some(&*root.name) == unit.rules().root_type.as_deref() => root
            .unit
            .members(root.id)
            .any(|id| root.unit[id].name == member.name),
        Some(base) => base.unit.is_prelude(),
        None => true,
    })
}
