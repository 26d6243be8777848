//! From a file's text to its [`Symbols`]. A language's table gives the meaning of its simple nodes,
//! and its front end here handles those that declare something.

mod builder;
mod c;
mod declarations;
mod go;
mod java;
mod nodes;
mod python;
mod rust;
mod script;
mod shapes;
mod source;

use std::path::Path;

use builder::Builder;
pub use c::{Include, includes};
use source::Source;

use super::rules::Family;
use super::symbols::Symbols;
use crate::syntax::{Document, Language};
use crate::text::{Cancel, Cancelled};

/// A parse tree takes some thirty times the memory of its text.
const MAX_PARSED_BYTES: usize = 1 << 20;

/// Where bodies can be skipped, only those that hold one of the sorted offsets in `focus` are read.
/// A file that can't be parsed declares nothing.
pub fn lower(
    document: &Document,
    path: &Path,
    focus: &[usize],
    cancel: &Cancel,
) -> Result<Symbols, Cancelled> {
    let whole = 0..document.text.len();
    let Some(family) = Family::of(document.language) else {
        return Ok(Symbols::empty(whole.end));
    };
    let mut builder = Builder::new(document, family, focus, cancel);
    builder.cuts = match family.rules().skips_bodies {
        true => source::cuts(document, focus),
        false => Vec::new(),
    };
    if family == Family::C {
        c::file(&mut builder, path);
    } else {
        // Flow's annotations and JSX are both at home in that grammar, so one front end serves.
        if document.language.name() == "javascript" {
            builder.grammar = Language::named("tsx").unwrap_or(document.language);
        }
        if family == Family::Script
            && document.cells.is_empty()
            && !document.markup().embedded.is_empty()
        {
            builder.grammar = Language::named("typescript").unwrap_or(document.language);
            builder.cuts = source::outside_scripts(document);
        }
        let source = Source::new(document, whole, &builder.cuts, ["", "\n"]);
        builder.parse(source, |builder, root| drop(builder.children(root)));
    }
    if family == Family::Script {
        script::hide_unexported(&mut builder);
    }
    cancel.check()?;
    Ok(builder.out.finished())
}
