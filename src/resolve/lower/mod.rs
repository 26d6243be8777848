//! From a file's text to its [`Symbols`]. A language's table gives the meaning of its simple nodes,
//! and its front end here handles those that declare something.

mod builder;
mod c;
mod csharp;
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
use source::ParserInput;

use super::rules::Family;
use super::symbols::{FILE_SCOPE, Symbols};
use crate::syntax::{Document, Language};
use crate::text::{Cancel, Cancelled, merged};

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
        builder.cuts = source::cuts(document, focus);
    }
    if extent == Extent::Name {
        builder
            .cuts
            .extend(source::idle_blocks(document, family, path, focus));
        builder.cuts = merged(builder.cuts);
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
