//! Habits from other search tools, and the query that says the same here. They are only offered, and
//! only when the query finds nothing, since any of them may be text that someone is looking for.

use super::atom::{Atom, Delimiter};
use super::lexemes::{self, Lexeme};
use super::{FilterName, Query, parse_language};

#[derive(Debug, PartialEq, Eq)]
pub struct Correction {
    pub reason: &'static str,
    pub query: String,
}

/// Other tools' names for filters, with what stands before the value here.
const FOREIGN_FILTERS: [(&str, &str); 12] = [
    ("ext:.", "file:*."),
    ("ext:", "file:*."),
    ("extension:", "file:*."),
    ("filename:", "file:"),
    ("dir:", "file:"),
    ("f:", "file:"),
    ("type:", "lang:"),
    ("filetype:", "lang:"),
    ("l:", "lang:"),
    ("r:", "repo:"),
    ("symbol:", "sym:"),
    ("content:", ""),
];

impl Query {
    pub fn correction(&self) -> Option<Correction> {
        let text = self.text.as_str();
        let lexemes =
            lexemes::split(text).filter(|_| self.paste.iter().all(|paste| !paste.is_certain))?;
        let atoms: Vec<_> = lexemes
            .iter()
            .filter_map(|lexeme| match lexeme {
                Lexeme::Atom(atom) => Some(atom),
                _ => None,
            })
            .collect();
        let mut reason = None;
        let mut query = String::new();
        let mut end = 0;
        for (position, atom) in atoms.iter().enumerate() {
            let rewrite = operator(text, &atoms, position)
                .or_else(|| alternative_filter(text, &atoms, position))
                .or_else(|| rewritten(text, atom));
            if let Some((why, replacement)) = rewrite {
                query += &text[end..atom.span.start];
                if replacement.is_empty() {
                    query.truncate(query.trim_end().len());
                }
                query += &replacement;
                reason = reason.or(Some(why));
                end = atom.span.end;
            }
        }
        let reason = reason?;
        let query = (query + &text[end..]).trim().to_owned();
        parse_language(&query)
            .problems
            .is_empty()
            .then_some(Correction { reason, query })
    }
}

/// The reason, and the text that takes the place of an atom.
type Rewrite = Option<(&'static str, String)>;

fn operator(text: &str, atoms: &[&Atom], position: usize) -> Rewrite {
    let word = |atom: &Atom| &text[atom.span.clone()];
    let terms: Vec<_> = atoms.iter().filter(|atom| atom.filter.is_none()).collect();
    // In a longer run of words, these are English.
    let is_formula =
        (terms.iter().skip(1).step_by(2)).all(|atom| ["and", "or", "not"].contains(&word(atom)));
    let (reason, replacement) = match word(atoms[position]) {
        _ if position == 0 || position + 1 == atoms.len() => return None,
        "AND" | "&&" => ("a space already means AND", ""),
        "and" if is_formula => ("a space already means AND", ""),
        "||" | "|" => ("alternatives are joined by OR", "OR"),
        "or" if is_formula => ("operators are in capitals", "OR"),
        "not" if is_formula => ("operators are in capitals", "NOT"),
        _ => return None,
    };
    Some((reason, replacement.into()))
}

/// Gathers the filters of which a file can pass only one into the place of the first.
fn alternative_filter(text: &str, atoms: &[&Atom], position: usize) -> Rewrite {
    let exclusive_kind = |atom: &Atom| match atom.filter.filter(|_| !atom.has_minus)? {
        FilterName::File if !text[atom.value.clone()].starts_with("*.") => None,
        name @ (FilterName::Lang | FilterName::Repo | FilterName::File) => Some(name),
        _ => None,
    };
    let kind = exclusive_kind(atoms[position])?;
    let rivals = atoms
        .iter()
        .filter(|atom| exclusive_kind(atom) == Some(kind));
    let texts: Vec<_> = rivals
        .clone()
        .map(|atom| &text[atom.span.clone()])
        .collect();
    let has_or = atoms.iter().any(|atom| &text[atom.span.clone()] == "OR");
    let is_first = rivals.min_by_key(|atom| atom.span.start)?.span == atoms[position].span;
    let joined = if is_first {
        format!("({})", texts.join(" OR "))
    } else {
        String::new()
    };
    (texts.len() > 1 && !has_or).then_some(("a file must pass every filter", joined))
}

fn rewritten(text: &str, atom: &Atom) -> Rewrite {
    let head = &text[atom.span.start..atom.value.start];
    let value = &text[atom.value.clone()];
    let looks_like_regex = ["\\.", "\\w", "\\d", "\\s", "\\b", "|", ".*", ".+"]
        .iter()
        .any(|sign| value.contains(sign));
    let is_glob = value.starts_with("*.") || value.contains("/*.");
    let foreign = FOREIGN_FILTERS.iter().find_map(|(name, own)| {
        let rest = value
            .strip_prefix(name)
            .filter(|rest| !rest.is_empty() && !rest.starts_with(':'))?;
        Some(format!("{head}{own}{rest}"))
    });
    match atom.filter {
        _ if atom.delimiter != Delimiter::None => None,
        None if foreign.is_some() => Some(("that filter has another name here", foreign?)),
        None if is_glob => Some((
            "a glob for paths goes after file:",
            format!("{head}file:{value}"),
        )),
        None | Some(FilterName::File | FilterName::Repo) if looks_like_regex && !is_glob => {
            Some(("a regex goes between slashes", format!("{head}/{value}/")))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use crate::query::parse;

    #[test]
    fn habits_from_other_tools_are_translated() {
        for (typed, meant) in [
            (r"x file:\.go$", r"x file:/\.go$/"),
            ("x -file:(a|b)", "x -file:/(a|b)/"),
            ("a AND b", "a b"),
            ("a or b or c lang:go", "a OR b OR c lang:go"),
            ("a || b", "a OR b"),
            ("lang:go x lang:c y", "(lang:go OR lang:c) x y"),
            ("x file:*.c file:*.h", "x (file:*.c OR file:*.h)"),
            ("Page *.tsx", "Page file:*.tsx"),
            ("Page ext:tsx", "Page file:*.tsx"),
            ("Page -type:go", "Page -lang:go"),
            ("parse.*Header", "/parse.*Header/"),
        ] {
            assert_eq!(parse(typed).correction().unwrap().query, meant);
        }
        for typed in [
            "a b",
            "watch files with inotify or kqueue",
            "(lang:go OR lang:c) x",
            "type::x",
            r#""a|b""#,
        ] {
            assert_eq!(parse(typed).correction(), None, "{typed}");
        }
    }
}
