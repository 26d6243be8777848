//! What a name means within a function, by the resolver's symbols. Parsing is far dearer than the
//! rest of the work, so a function is parsed alone, and only once a name in it is asked about.

use std::cell::OnceCell;

use super::file::{File, Meaning};
use crate::insight::constants::Request;
use crate::insight::constants::brackets::Bracketed;
use crate::resolve::symbols::{Kind, Symbols};
use crate::resolve::{Extent, lower};
use crate::syntax::Document;
use crate::text::Span;

pub struct Locals<'a> {
    request: &'a Request<'a>,
    file: &'a File,
    /// The top-level declarations that may have locals or type parameters, in order.
    declarations: Vec<(Span, OnceCell<Option<Symbols>>)>,
}

impl<'a> Locals<'a> {
    pub fn new(request: &'a Request, file: &'a File, tokens: &Bracketed) -> Locals<'a> {
        let all = tokens.split(0..tokens.count(), ";").into_iter();
        let with_locals = all.map(|range| tokens.slice(range)).filter_map(|own| {
            let has = |text| own.iter().any(|token| token.text == text);
            let span = own.first()?.start..own.last()?.end();
            (has("func") || (own[0].text == "type" && has("["))).then_some(span)
        });
        Locals {
            request,
            file,
            declarations: with_locals.map(|span| (span, OnceCell::new())).collect(),
        }
    }

    /// `None` if no local of this name is in scope at the offset.
    pub fn meaning(&self, name: &str, offset: usize) -> Option<Meaning> {
        let position = self
            .declarations
            .partition_point(|(span, _)| span.end <= offset);
        let (span, symbols) = self
            .declarations
            .get(position)
            .filter(|(span, _)| span.contains(&offset))?;
        let symbols = symbols.get_or_init(|| self.symbols_of(span));
        let is_affordable = |symbols: &&Symbols| {
            self.request
                .budget
                .spend(1 + symbols.scopes.len() / 16)
                .is_some()
        };
        let Some(symbols) = symbols.as_ref().filter(is_affordable) else {
            // It may be a local wherever it has been written before.
            return self.request.source[span.start..offset]
                .contains(name)
                .then_some(Meaning::Other);
        };
        let at = offset - span.start;
        let scopes = symbols.outwards(symbols.scope_at(at));
        let locals = scopes.flat_map(|scope| symbols.named_in(scope, name));
        let mut locals =
            locals.filter(|&&id| symbols.is_local(id) && symbols[id].kind != Kind::Label);
        locals.find_map(|&id| {
            let local = &symbols[id];
            let meaning = self.file.meaning_at(span.start + local.at);
            // In `const a = a + 1`, the second is an earlier one.
            let is_itself = local.at == at && !matches!(meaning, Meaning::Constant(_));
            (is_itself || (local.at < at && local.visible_from <= at)).then_some(meaning)
        })
    }

    /// `None` unless all of it parses.
    fn symbols_of(&self, span: &Span) -> Option<Symbols> {
        let Request {
            document,
            path,
            cancel,
            ..
        } = self.request;
        let alone = Document::of_text(document.language, &document.text[span.clone()]);
        let bodies: Vec<_> = memchr::memchr_iter(b'{', &alone.text)
            .map(|at| at + 1)
            .collect();
        let symbols = lower(&alone, path, &bodies, Extent::Function, cancel).ok()?;
        (!symbols.is_unparsed && symbols.doubtful.is_empty()).then_some(symbols)
    }
}
