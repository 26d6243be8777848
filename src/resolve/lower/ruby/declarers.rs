//! Calls that declare methods, such as `attr_reader :name` and `has_many :comments`.

use super::declarations::{bare, home, is_for_class};
use crate::resolve::lower::Builder;
use crate::resolve::lower::nodes::{field, parts_of};
use crate::resolve::rules::Declared;
use crate::resolve::symbols::{Expression, ExpressionId, Kind, ScopeKind};
use crate::syntax::Node;
use crate::text::{capitalised, singular};

/// `None` unless the table has the method, and the call gives it what it takes.
pub fn declare(b: &mut Builder, call: Node, method: Node) -> Option<()> {
    let declared = *b.rules.declarers.get(&*b.text(method))?;
    let arguments = parts_of(call, "arguments");
    if b.out[b.function_scope()].kind == ScopeKind::Function {
        return None;
    } else if declared == Declared::Mixins {
        return mix_in(b, arguments);
    }
    let count = match declared {
        Declared::Attributes | Declared::Methods => usize::MAX,
        _ => 1,
    };
    let is_name = |argument: &&Node| matches!(argument.kind(), "simple_symbol" | "string");
    let count = arguments.iter().take(count).take_while(is_name).count();
    let (names, rest) = arguments.split_at(count);
    // A route's `scope` is none of a model's.
    if names.is_empty()
        || (declared != Declared::Block && b.enclosing(ScopeKind::Members).next().is_none())
    {
        return None;
    }
    super::send(b, None, method, rest.into());
    let given = b.field(call, "block");
    for &written in names {
        let (name, at) = bare(b, written);
        let value = match declared {
            Declared::Attributes => {
                let this = b.receiver(Expression::This);
                b.implied(Some(this), &format!("@{name}"))
            }
            Declared::Query => super::this(b),
            Declared::Many => related_class(b, rest, &singular(&name)),
            Declared::One => {
                let class = related_class(b, rest, &name);
                b.instance(class)
            }
            _ => given,
        };
        let id = b.within(home(b), |b| {
            b.declare_named(
                name,
                at,
                Kind::Function,
                b.span(if names.len() == 1 { call } else { written }),
            )
        });
        b.out[id].value = value;
        b.out[id].is_static = declared == Declared::Query || is_for_class(b, call);
    }
    Some(())
}

/// A later module hides an earlier one, and each hides the superclass.
fn mix_in(b: &mut Builder, modules: Vec<Node>) -> Option<()> {
    let class = b.enclosing(ScopeKind::Members).next()?;
    let members = b.out[class].members?;
    // Their names are sought without the class's bases, which they are about to be.
    let own = b.namespace(b.out[members].path.clone()?, 0..0);
    b.out[own].parent = b.out[members].parent;
    let bases = b.within(own, |b| b.all(modules));
    b.out[class].bases.splice(..0, bases);
    Some(())
}

/// The class that an option names, or else the one that the association is named after.
fn related_class(b: &mut Builder, options: &[Node], name: &str) -> ExpressionId {
    let is_class_name =
        |option: &&Node| field(**option, "key").is_some_and(|key| &*bare(b, key).0 == "class_name");
    let named = options
        .iter()
        .find(is_class_name)
        .and_then(|option| field(*option, "value"));
    let path: String = match named {
        Some(value) => bare(b, value).0.into(),
        None => name.split('_').map(capitalised).collect(),
    };
    let parts = path.split("::").filter(|part| !part.is_empty());
    parts
        .fold(None, |receiver, part| Some(b.implied(receiver, part)))
        .unwrap_or_default()
}
