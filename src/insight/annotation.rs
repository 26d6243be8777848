//! The values to show beside the lines that define constants.

use bstr::ByteSlice;

use super::{Constant, Value};
use crate::sort::MergeSort;
use crate::syntax::{Context, Document};

/// More than fits beside any line.
const LONGEST_TEXT: usize = 80;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Annotation {
    pub line: usize,
    /// The line's first constant, by which a view tells that the line is still the same one.
    pub name: Box<str>,
    /// `17`, or `0, ?` for two constants of which the second is unknown.
    pub text: Box<str>,
}

impl Annotation {
    /// One for each line that defines any of `constants`, unless it spells its values out itself.
    pub fn all(document: &Document, constants: &[Constant]) -> Vec<Annotation> {
        let on_line = |constants: &[Constant]| {
            let last = constants.last()?;
            let mut text = String::new();
            for constant in constants {
                text += if text.is_empty() { "" } else { ", " };
                text += &constant.value.as_ref().map_or("?".into(), Value::to_string);
                if text.len() > LONGEST_TEXT {
                    text.truncate(text.floor_char_boundary(LONGEST_TEXT));
                    text.push('…');
                    break;
                }
            }
            let written = expression(document, last);
            let is_literal = written == text.as_bytes()
                || (matches!(last.value, Some(Value::String(_))) && is_one_string(&written));
            (!is_literal && !is_structure(document, last)).then(|| Annotation {
                line: last.line,
                name: constants[0].name.as_str().into(),
                text: text.into(),
            })
        };
        let mut annotations: Vec<_> = constants
            .chunk_by(|one, other| one.line == other.line)
            .filter_map(on_line)
            .collect();
        annotations.merge_sort_by_key(|annotation| annotation.line);
        annotations
    }
}

/// Rust's constants may be tables or structs, beside which an unknown value would only be noise.
fn is_structure(document: &Document, constant: &Constant) -> bool {
    let is_integer = |name: &String| name.starts_with(['i', 'u']) || name.starts_with("c_");
    document.language.name() == "rust"
        && constant.value.is_none()
        && document.text[constant.span.end..].starts_with(b":")
        && !constant.type_name.as_ref().is_some_and(is_integer)
}

/// What follows the name and any `=` on its line, without comments and punctuation around it.
fn expression(document: &Document, constant: &Constant) -> Vec<u8> {
    let code: Vec<u8> = (constant.span.end..document.span_of(constant.line).end)
        .filter(|&at| document.markup().context_at(at) != Context::Comment)
        .map(|at| document.text[at])
        .collect();
    let after_sign = code
        .split_once_str("=")
        .map_or(&code[..], |(_, after)| after);
    after_sign
        .trim_with(|c| c.is_whitespace() || "(),;".contains(c))
        .to_vec()
}

fn is_one_string(code: &[u8]) -> bool {
    match code {
        [quote @ (b'"' | b'`'), rest @ ..] => {
            let unescaped = rest.replace(br"\\", "").replace(br#"\""#, "");
            unescaped
                .find_byte(*quote)
                .is_none_or(|end| end + 1 == unescaped.len())
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::insight::Constants;
    use crate::syntax::Language;
    use crate::text::Cancel;

    fn check(name: &str, source: &str, expected: &[(usize, &str)]) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join(name);
        let document = Document::of_text(Language::of_path(name.as_bytes()), source);
        let constants = Constants::default().defined_in(&path, &document, &Cancel::default());
        let annotations = Annotation::all(&document, &constants);
        let found: Vec<_> = annotations
            .iter()
            .map(|annotation| (annotation.line, &*annotation.text))
            .collect();
        assert_eq!(found, expected);
    }

    #[test]
    fn a_value_stands_beside_each_line_that_does_not_spell_it() {
        let go = "package p\nconst (\n\ta, b = iota, iota + 5\n\tc, d\n\te int = 7 // seven\n\
                  \tf = \"x=\\\"\"\n\tg = \"a\" + \"b\"\n\th = other.Value\n)\n";
        check(
            "a.go",
            go,
            &[(3, "0, 5"), (4, "1, 6"), (7, "\"ab\""), (8, "?")],
        );
        let c = "#define A (3)\n#define B 0x10\nenum { C = 4,\nD };\n";
        check("a.c", c, &[(2, "16"), (4, "5")]);
        let rust = "const A: [u8; 1] = [1];\nconst B: u8 = f();\n";
        check("a.rs", rust, &[(2, "?")]);
    }
}
