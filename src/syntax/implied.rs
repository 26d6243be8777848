//! Names that a macro makes of its argument: `SYSCALL_DEFINE3(read, …)` defines `sys_read`.

use std::collections::BTreeMap;

use bstr::ByteSlice;
use serde::Deserialize;

use super::{Definition, DefinitionKind};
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

impl Implied {
    /// False if the text has none of the macros.
    pub fn may_be_in(&self, text: &[u8]) -> bool {
        text.contains_str(&self.mark)
    }

    pub fn name(&self, text: &[u8], definition: &Definition) -> Option<String> {
        if definition.kind != DefinitionKind::Function {
            return None;
        }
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
