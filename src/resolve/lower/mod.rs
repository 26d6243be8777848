//! From a file's text to its [`Symbols`]. A language's table gives the meaning of its simple nodes,
//! and its front end here handles those that declare something.

mod builder;
mod c;
mod csharp;
mod cuts;
mod declarations;
mod go;
mod java;
mod kotlin;
mod nodes;
mod php;
mod python;
mod ruby;
mod rust;
mod script;
mod shapes;
mod source;
mod template;

use std::path::Path;

use builder::Builder;
use cuts::Dialect;
use source::{ParserInput, touches};

use super::rules::Family;
use super::symbols::{FILE_SCOPE, Symbols};
use crate::syntax::directives::directives;
use crate::syntax::{Document, Language};
use crate::text::{Cancel, Cancelled};

/// A parse tree takes some thirty times the memory of its text.
const MAX_PARSED_BYTES: usize = 1 << 20;

/// How much is wanted around each offset of a focus.
#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    /// All of the function that holds it.
    Function,
    /// Only what it takes to resolve the name there.
    Name,
}

impl Extent {
    /// `None` if functions are read whole.
    fn dialect(self, family: Family, path: &Path) -> Option<Dialect> {
        Dialect::of(family, path).filter(|_| self == Extent::Name)
    }
}

/// Whether [`lower`] gives the same as with no focus. A header of prototypes is then read only once.
pub fn ignores_focus(document: &Document, path: &Path, focus: &[usize], extent: Extent) -> bool {
    let family = Family::of(document.language);
    let Some(family) = family.filter(|family| family.rules().skips_bodies && !focus.is_empty())
    else {
        return true;
    };
    let may_be_in_macro = || match family {
        Family::C => (directives(document).iter()).any(|directive| touches(focus, &directive.span)),
        _ => family == Family::Rust,
    };
    extent.dialect(family, path).is_none()
        && !cuts::is_any_in_a_body(document, focus)
        && !may_be_in_macro()
}

/// Where bodies can be skipped, only those that hold one of the sorted offsets in `focus` are read.
/// A file that can't be parsed declares nothing.
pub fn lower(
    document: &Document,
    path: &Path,
    focus: &[usize],
    extent: Extent,
    cancel: &Cancel,
) -> Result<Symbols, Cancelled> {
    let whole = 0..document.text.len();
    let Some(family) = Family::of(document.language) else {
        return Ok(Symbols::empty(whole.end));
    };
    let mut builder = Builder::new(document, family, focus, cancel);
    if family.rules().skips_bodies {
        let cuts = match extent.dialect(family, path) {
            Some(dialect) => cuts::around_names(document, dialect, focus),
            None => cuts::around_functions(document, focus),
        };
        builder.cuts = cuts.spans;
        builder.out.omitted = cuts.omitted;
    }
    if family.rules().open_top_level {
        builder.out[FILE_SCOPE].path = Some("".into());
    }
    if family == Family::C {
        c::file(&mut builder, path);
    } else {
        // The TSX grammar also parses Flow's annotations and JSX, so one front end serves all.
        if document.language.name() == "javascript" {
            builder.grammar = Language::named("tsx").unwrap_or(document.language);
        }
        let host = document.language.host();
        if host.is_some() {
            builder.grammar = host
                .filter(|_| family != Family::Script)
                .or(Language::named("typescript"))
                .unwrap_or(document.language);
            builder.cuts = source::outside_scripts(document);
        }
        // Of the templates, only Vue's and Svelte's components have scripts to parse whole.
        if host.is_none() || family == Family::Script {
            let source = ParserInput::new(document, whole, &builder.cuts, ["", "\n"]);
            builder.parse(source, |builder, root| drop(builder.children(root)));
        }
        if host.is_some() {
            template::lower(&mut builder);
        }
    }
    if family == Family::Script {
        script::hide_unexported(&mut builder);
    }
    cancel.check()?;
    Ok(builder.out.finished())
}
