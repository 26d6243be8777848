//! Which modules a file imports, and which of their names it uses. It goes by the shape that import
//! statements have in nearly every language, so that it is fast enough for the index.

use bstr::ByteSlice;
use foldhash::HashMap;

use super::{Context, Document};
use crate::text::{Span, for_each_word, is_ascii_word};

/// Imports further down than this are rare.
const HEAD_BYTES: usize = 16 << 10;

const OPENINGS: [&str; 11] = [
    "#include",
    "#import",
    "import",
    "from ",
    "use ",
    "pub use ",
    "using ",
    "require",
    "alias ",
    "export * ",
    "export {",
];

/// For `x = require("y")` and its like.
const CALLS: [&str; 2] = ["require", "@import"];
const DECLARERS: [&str; 5] = ["const ", "let ", "var ", "local ", "pub const "];

const KEYWORDS: [&str; 20] = [
    "alias",
    "as",
    "const",
    "crate",
    "export",
    "from",
    "import",
    "include",
    "let",
    "local",
    "pub",
    "qualified",
    "require",
    "self",
    "static",
    "super",
    "type",
    "use",
    "using",
    "var",
];

/// The last two names in a module's path; the first is empty if it has only one.
pub type Module<'a> = [&'a [u8]; 2];

/// Whether the line starts an import.
pub fn is_import(line: &[u8]) -> bool {
    let line = line.trim_ascii_start();
    let opens = |opening: &&str| {
        let rest = line.strip_prefix(opening.as_bytes());
        rest.is_some_and(|rest| {
            opening.ends_with([' ', '{'])
                || rest.first().is_some_and(|byte| b" <\"'({".contains(byte))
        })
    };
    matches!(
        line,
        [
            b'#' | b'a' | b'c' | b'e' | b'f' | b'i' | b'l' | b'p' | b'r' | b'u' | b'v',
            ..
        ]
    ) && (OPENINGS.iter().any(opens)
        || DECLARERS.iter().any(|word| line.starts_with_str(word))
            && CALLS.iter().any(|call| line.contains_str(call)))
}

/// Calls `visit` with each module that is imported, and again with each name that is taken from it.
pub fn for_each_import<'a>(
    document: &'a Document,
    mut visit: impl FnMut(Module<'a>, Option<&'a [u8]>),
) {
    if document.offset > 0 || document.language.is_prose_or_data() {
        return;
    }
    let text = &document.text[..];
    let mut at = 0;
    // The modules that a word stands for when a dot follows it.
    let mut qualifiers: HashMap<&[u8], Module> = HashMap::default();
    while at < text.len().min(HEAD_BYTES) {
        let mut end =
            memchr::memchr(b'\n', &text[at..]).map_or(text.len(), |distance| at + distance);
        if is_import(&text[at..end]) && document.markup().context_at(at) == Context::Code {
            end = statement_end(text, at);
            let is_include = text[at..end].trim_ascii_start().starts_with(b"#");
            read_statement(document, at..end, &mut |module, name| {
                visit(module, name);
                match name {
                    _ if is_include => None,
                    Some(name) => qualifiers.insert(name, [module[1], name]),
                    None => qualifiers.insert(module[1], module),
                };
            });
        }
        at = end + 1;
    }
    let is_word = |byte: &&u8| is_ascii_word(**byte);
    for at in memchr::memchr2_iter(b'.', b':', text).take_while(|_| !qualifiers.is_empty()) {
        let start = at - text[..at].iter().rev().take_while(is_word).count();
        if let Some(module) = qualifiers.get(&text[start..at]) {
            let rest = text[at..].strip_prefix(b"::").unwrap_or(&text[at + 1..]);
            let name = &rest[..rest.iter().take_while(is_word).count()];
            if !name.is_empty() && document.markup().context_at(at) == Context::Code {
                visit(*module, Some(name));
            }
        }
    }
}

/// The end of the first line on which all brackets are closed.
fn statement_end(text: &[u8], start: usize) -> usize {
    let mut depth = 0;
    let mut bytes = text[start..].iter().take(HEAD_BYTES);
    let length = bytes.position(|byte| {
        depth += i32::from(b"({".contains(byte)) - i32::from(b")}".contains(byte));
        depth <= 0 && *byte == b'\n'
    });
    length.map_or(text.len().min(start + HEAD_BYTES), |length| start + length)
}

fn read_statement<'a>(
    document: &'a Document,
    statement: Span,
    visit: &mut dyn FnMut(Module<'a>, Option<&'a [u8]>),
) {
    let text = &document.text[..];
    let regions = &document.markup().regions;
    let names_in = |span: Span| {
        let mut names = Vec::new();
        for_each_word(&text[span.clone()], |word| {
            let word = span.start + word.start..span.start + word.end;
            let is_keyword = KEYWORDS
                .iter()
                .any(|keyword| keyword.as_bytes() == &text[word.clone()]);
            if !is_keyword && document.markup().context_at(word.start) == Context::Code {
                names.push(word);
            }
        });
        names
    };
    if let Some((_, header)) = text[statement.clone()]
        .split_once_str("<")
        .filter(|(before, _)| before.contains(&b'#'))
    {
        return visit(
            of_path(header.split_str(">").next().unwrap_or(header)),
            None,
        );
    }
    // A path in quotes, with the names that it gives before it.
    let mut from = statement.start;
    let within = regions[regions.partition_point(|region| region.span.end <= from)..].iter();
    for region in within
        .take_while(|region| region.span.start < statement.end)
        .filter(|region| region.context == Context::String)
    {
        let module = of_path(text[region.span.clone()].trim_with(|c| "\"'`".contains(c)));
        visit(module, None);
        names_in(from.min(region.span.start)..region.span.start)
            .into_iter()
            .for_each(|name| visit(module, Some(&text[name])));
        from = region.span.end;
    }
    if from > statement.start {
        return;
    }
    // A path of names, and then those that are taken from it. Each may be a module too.
    let names = names_in(statement);
    let is_joined =
        |pair: &[Span]| matches!(&text[pair[0].end..pair[1].start], b"." | b"::" | b"\\");
    let length = 1 + names.windows(2).take_while(|pair| is_joined(pair)).count();
    let (path, taken) = names.split_at(length.min(names.len().saturating_sub(1)));
    let name = |from_end: usize| {
        path.len()
            .checked_sub(from_end)
            .map_or(&[][..], |at| &text[path[at].clone()])
    };
    if !path.is_empty() {
        visit([name(2), name(1)], None);
    }
    for taken in taken.iter().map(|span| &text[span.clone()]) {
        visit([name(1), taken], None);
        if !path.is_empty() {
            visit([name(2), name(1)], Some(taken));
        }
    }
}

/// Of a path with slashes, whose extension is no part of it, or else of one with dots.
fn of_path(path: &[u8]) -> Module<'_> {
    /// A longer ending is a module's name.
    const MAX_EXTENSION_BYTES: usize = 3;
    let path = match path.rsplit_once_str(".") {
        Some((stem, ending)) if ending.len() <= MAX_EXTENSION_BYTES && !ending.contains(&b'/') => {
            stem
        }
        _ => path,
    };
    let separator = if path.contains(&b'/') { b'/' } else { b'.' };
    let mut names = path
        .rsplit(move |&byte| byte == separator)
        .filter(|name| !matches!(*name, [] | b"." | b".." | b"@" | b"~"));
    let last = names.next().unwrap_or_default();
    [names.next().unwrap_or_default(), last]
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;
    use crate::syntax::Language;

    #[test]
    fn imports_are_read_by_their_shape() {
        for (path, source, expected) in [
            (
                "a.c",
                "#include <linux/list.h>\n#include \"../pot.h\"\nint a = list.b;",
                "/pot linux/list",
            ),
            (
                "a.go",
                "import (\n\t\"fmt\"\n\t\"net/http\"\n)\nvar c http.Client // fmt.No",
                "/fmt net/http net/http:Client",
            ),
            (
                "a.py",
                "import os\nfrom a.b import C\nos.stat()",
                "/os /os:stat a/b a/b:C b/C",
            ),
            (
                "a.ts",
                "import { Cart } from './shop/cart.js'",
                "shop/cart shop/cart:Cart",
            ),
            ("a.js", "const pot = require('./pot')", "/pot /pot:pot"),
            (
                "a.rs",
                "use crate::text::{\n    Span,\n};",
                "/text /text:Span text/Span",
            ),
            (
                "A.java",
                "import org.tea.Pot;",
                "org/tea org/tea:Pot tea/Pot",
            ),
        ] {
            let document = Document::of_text(Language::of_path(path.as_bytes()), source);
            let mut found = BTreeSet::new();
            for_each_import(&document, |[outer, last], name| {
                let name = name.map_or(String::new(), |name| format!(":{}", name.as_bstr()));
                found.insert(format!("{}/{}{name}", outer.as_bstr(), last.as_bstr()));
            });
            assert_eq!(found.into_iter().collect::<Vec<_>>().join(" "), expected);
        }
    }
}
