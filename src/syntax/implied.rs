//! Names that a macro makes of its argument: `SYSCALL_DEFINE3(read, …)` defines `sys_read`.

use std::collections::BTreeMap;

use bstr::ByteSlice;
use serde::Deserialize;

use super::{Definition, DefinitionKind, Document};
use crate::text::is_word_char;

/// The `[implied]` section of a table.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Implied {
    /// What the macros' names end with, but for a number.
    mark: String,
    /// What comes before the mark, and what the macro then puts before its argument.
    prefixes: BTreeMap<String, String>,
}

impl Document {
    /// The further names of its definitions, which the text does not spell.
    pub fn implied_names(&self) -> Vec<(String, &Definition)> {
        let Some(implied) = &self.language.table().implied else {
            return Vec::new();
        };
        // A search must not lex a file just to learn that it has none.
        if !self.is_lexed() && !self.text.contains_str(&implied.mark) {
            return Vec::new();
        }
        let definitions = self.markup().definitions.iter();
        let functions = definitions.filter(|found| found.kind == DefinitionKind::Function);
        functions
            .filter_map(|found| Some((implied.name(&self.text, found)?, found)))
            .collect()
    }
}

impl Implied {
    fn name(&self, text: &[u8], definition: &Definition) -> Option<String> {
        let call = text[..definition.name.start].strip_suffix(b"(")?;
        let before = call.trim_end_with(|c| c.is_ascii_digit());
        let before = before.strip_suffix(self.mark.as_bytes())?;
        let lead = &before[before.trim_end_with(is_word_char).len()..];
        let prefix = self.prefixes.get(lead.to_str().ok()?)?;
        Some(format!(
            "{prefix}{}",
            text[definition.name.clone()].as_bstr()
        ))
    }
}
