//! Decides which declarations count as constants, and what may be said of each.

use std::rc::Rc;

use super::branches::Presence;
use super::declarators::is_keyword;
use super::evaluate::Evaluator;
use super::file::{Macro, MacroKind};
use super::lookup::Names;
use super::unit::{Site, SourceFile};
use crate::insight::constants::budget::Budget;
use crate::insight::constants::token::{Dialect, Kind, tokenize};
use crate::insight::constants::{Constant, unanimous};
use crate::sort::MergeSort;
use crate::text::Span;

pub struct Describer<'a> {
    pub names: &'a Names<'a>,
    pub evaluator: Evaluator<'a>,
    pub budget: &'a Budget,
}

impl Describer<'_> {
    /// The constants whose names are declared within this stretch of the text, in order.
    pub fn definitions(&self, source: &Rc<SourceFile>, span: &Span) -> Vec<Constant> {
        let file = &source.file;
        let mut macros: Vec<_> = file.macros.values().flatten().collect();
        macros.retain(|definition| span.contains(&definition.declared.start));
        macros.merge_sort_by_key(|definition| definition.declared.start);
        let mut constants: Vec<_> = (0..file.enumerators.len())
            .filter(|&index| span.contains(&file.enumerators[index].declared.start))
            .map(|index| self.enumerator(source, index))
            .chain(
                macros
                    .into_iter()
                    .filter_map(|definition| self.defined_macro(source, definition)),
            )
            .collect();
        constants.merge_sort_by_key(|constant| constant.span.start);
        constants
    }

    pub fn used(&self, site: Site, path: &[String]) -> Option<Constant> {
        let name = path.last()?;
        if let Some(found) = self.names.find_macro(site, name) {
            let definition = found.as_macro(name);
            let path = &found.source.path;
            let value = self.evaluator.value_of_text(site, name);
            // The standard names are defined in no file that could be shown.
            let is_shown = is_constant(definition, value.is_some()) && path.file_name().is_some();
            return is_shown.then(|| definition.declared.constant(path, None, value));
        }
        let found = self.names.find_enumerator(site, path)?;
        let mut constant = self.enumerator(&found.source, found.index);
        constant.value.take_if(|_| !found.is_certain);
        Some(constant)
    }

    /// Under an `#if`, a name has a value only if the other arms give it the same one.
    fn enumerator(&self, source: &Rc<SourceFile>, index: usize) -> Constant {
        let file = &source.file;
        let enumerator = &file.enumerators[index];
        let of_enum = &file.enums[enumerator.of_enum];
        let alternatives = match file.branches.overall(enumerator.arm) {
            Presence::Always => &[index][..],
            _ => &file.enumerators_by_name[&enumerator.declared.name],
        };
        let is_in_same_scope = |&&alternative: &&usize| {
            let other = &file.enums[file.enumerators[alternative].of_enum];
            other.scope == of_enum.scope && (!of_enum.is_scoped || other.name == of_enum.name)
        };
        let value = self.budget.spend(alternatives.len()).and_then(|()| {
            unanimous(
                alternatives
                    .iter()
                    .filter(is_in_same_scope)
                    .map(|&alternative| self.evaluator.value_of_enumerator(source, alternative)),
            )
        });
        enumerator
            .declared
            .constant(&source.path, of_enum.name.as_deref(), value)
    }

    /// As for an enumerator; and a mere default has no value, since a build may set another.
    fn defined_macro(&self, source: &Rc<SourceFile>, definition: &Macro) -> Option<Constant> {
        if definition.kind != MacroKind::Object
            || definition.body.is_empty()
            || definition.is_echo()
        {
            return None;
        }
        let file = &source.file;
        let alternatives = match file.branches.overall(definition.arm) {
            Presence::Always => std::slice::from_ref(definition),
            _ => &file.macros[&definition.declared.name],
        };
        let value_of = |alternative: &Macro| {
            let site = Site::new(source, alternative.declared.start, true);
            self.evaluator
                .value_of_text(site, &alternative.body)
                .filter(|_| !alternative.is_default)
        };
        let value = self.budget.spend(alternatives.len()).and_then(|()| {
            unanimous(
                alternatives
                    .iter()
                    .filter(|alternative| {
                        !matches!(
                            alternative.kind,
                            MacroKind::Undefined | MacroKind::Restored(_)
                        )
                    })
                    .map(value_of),
            )
        });
        is_constant(definition, value.is_some())
            .then(|| definition.declared.constant(&source.path, None, value))
    }
}

/// A macro without a known value still counts, unless it is plainly code, a type or other data.
fn is_constant(definition: &Macro, has_value: bool) -> bool {
    let mut tokens = tokenize(Dialect::C, &definition.body).peekable();
    let starts_expression = tokens.peek().is_some_and(|first| {
        first.text == "sizeof" || !is_keyword(first.text) && !first.text.starts_with("__attribute")
    });
    let may_be_integer = starts_expression
        && tokens.all(|token| {
            token.kind != Kind::String
                && !token.text.contains(['.', ';', '{', '['])
                && !matches!(token.text, "=" | "->")
        });
    definition.kind == MacroKind::Object && (has_value || may_be_integer)
}
