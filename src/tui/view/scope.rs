//! The names of the scopes around a line, for a result's header.

use crate::tui::cells::width;
use crate::tui::state::IndexedOutline;

const SEPARATOR: &str = " › ";
/// More of a name than any row is wide.
const MAX_NAME_BYTES: usize = 1000;

/// To fit in `room`, it leaves out a scope that the line itself names, and then the outermost.
pub fn label(outline: &IndexedOutline, line: usize, room: usize) -> String {
    // Innermost first. Each takes a separator's columns at least, so further ones could never fit.
    let names = outline
        .enclosing(line)
        .flat_map(|entry| [Some(&entry.name), entry.owner.as_ref()]);
    let tails = names
        .flatten()
        .map(|name| &name[name.ceil_char_boundary(name.len().saturating_sub(MAX_NAME_BYTES))..]);
    let names: Vec<_> = tails.take(room / width(SEPARATOR) + 2).collect();
    let fitting = |names: &[&str]| {
        let mut used = 0;
        let fits = |name: &&&str| {
            used += width(name) + width(SEPARATOR);
            used <= room + width(SEPARATOR)
        };
        names.iter().take_while(fits).count().max(1)
    };
    let is_named_here = || {
        outline
            .enclosing(line)
            .next()
            .is_some_and(|entry| entry.line == line)
    };
    let names = &names[usize::from(fitting(&names) < names.len() && is_named_here())..];
    names
        .iter()
        .take(fitting(names))
        .rev()
        .copied()
        .collect::<Vec<_>>()
        .join(SEPARATOR)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::{DefinitionKind, Outline, OutlineEntry};

    #[test]
    fn of_thousands_of_scopes_the_innermost_that_fit_are_named() {
        let entry = |line: usize| OutlineEntry {
            name: format!("n{line}"),
            owner: None,
            kind: DefinitionKind::Function,
            line,
            extent: line..=200_002 - line,
            depth: line - 1,
        };
        let entries = (1..=100_000).map(entry).collect();
        let outline = IndexedOutline::new(Outline { entries }.into());
        assert_eq!(label(&outline, 100_001, 20), "n99999 › n100000");
        assert_eq!(label(&outline, 6000, 20), "n5998 › n5999");
        assert_eq!(label(&outline, 2, 20), "n1 › n2");
    }
}
