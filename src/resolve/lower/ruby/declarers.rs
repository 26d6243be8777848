//! Calls that declare methods, such as `attr_reader :name` and `has_many :comments`.

use super::declarations::{bare, home, is_for_class};
use super::{send, this};
use crate::resolve::lower::Builder;
use crate::resolve::lower::nodes::{field, parts_of};
use crate::resolve::rules::Declarer;
use crate::resolve::symbols::{Expression, ExpressionId, Kind, ScopeKind};
use crate::syntax::Node;
use crate::text::{capitalised, singular};

/// `None` unless the table has the method, and the call gives it what it takes.
pub fn declare(b: &mut Builder, call: Node, method: Node) -> Option<()> {
    let declarer = *b.rules.declarers.get(&*b.text(method))?;
    let arguments = parts_of(call, "arguments");
    if b.out[b.function_scope()].kind == ScopeKind::Function {
        return None;
    } else if declarer == Declarer::Mixins {
        return mix_in(b, arguments);
    }
    let count = match declarer {
        Declarer::Attributes | Declarer::Methods => usize::MAX,
        _ => 1,
    };
    let is_name = |argument: &&Node| matches!(argument.kind(), "simple_symbol" | "string");
    let count = arguments.iter().take(count).take_while(is_name).count();
    let (names, rest) = arguments.split_at(count);
    // Outside a class, `scope` is the router's method and not a model's.
    if names.is_empty() || (declarer != Declarer::Block && b.enclosing_type().is_none()) {
        return None;
    }
    send(b, None, method, rest.into());
    let given = b.field(call, "block");
    for &written in names {
        let (name, at) = bare(b, written);
        let value = match declarer {
            Declarer::Attributes => {
                let instance = b.receiver(Expression::This);
                b.implied(Some(instance), &format!("@{name}"))
            }
            Declarer::Query => this(b),
            Declarer::Many => related_class(b, rest, &singular(&name)),
            Declarer::One => {
                let class = related_class(b, rest, &name);
                b.instance(class)
            }
            _ => given,
        };
        let extent = b.span(if names.len() == 1 { call } else { written });
        let id = b.within(home(b), |b| {
            b.declare_named(name, at, Kind::Function, extent)
        });
        b.out[id].value = value;
        b.out[id].is_static = declarer == Declarer::Query || is_for_class(b, call);
    }
    Some(())
}

/// A later module hides an earlier one, and each hides the superclass.
fn mix_in(b: &mut Builder, modules: Vec<Node>) -> Option<()> {
    let class = b.enclosing_type()?;
    let members = b.out[class].members?;
    // They are about to be its bases, so their names are sought in a scope that inherits nothing.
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
