//! A frame's function, as the source would name it.

use std::cmp::Reverse;

use bstr::ByteSlice;

use crate::query::paste::Frame;
use crate::syntax::{Context, Definition, DefinitionKind, Document};
use crate::text::{for_each_word, is_word_char};

/// What compilers and runtimes call the functions that they make, without any number at the end.
const MADE_UP: &str = "func gowrap deferwrap const Object Module MoveNext ctor cctor b__ b__0_ d__";

/// The last name that the source would have: `run` of `main.(*Server).run.func1` and of `Pass::run(int)`.
pub fn name(frame: &Frame) -> Option<&str> {
    names(frame).pop()
}

/// The names outside any brackets, outermost first.
pub fn names(frame: &Frame) -> Vec<&str> {
    let function = frame.function.as_deref().unwrap_or_default();
    let mut depth = 0;
    let mut start = 0;
    let mut names = Vec::new();
    for (at, c) in function.char_indices().chain([(function.len(), ' ')]) {
        if !is_word_char(c) {
            names.extend((depth <= 0 && start < at).then(|| &function[start..at]));
            depth += i32::from("(<[{".contains(c)) - i32::from(")>]}".contains(c));
            start = at + c.len_utf8();
        }
    }
    names.retain(|name| {
        let is_hash = name.len() == 17 && name.bytes().skip(1).all(|byte| byte.is_ascii_hexdigit());
        // Go puts the closures outside any function in one of these.
        let is_package_level = matches!(*name, "init" | "glob") && function.contains(".func");
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        !(is_hash
            || is_package_level
            || stem.is_empty()
            || MADE_UP.split(' ').any(|known| known == stem))
    });
    names
}

/// Whether a frame without a path may mean a function of this file, which has one of its name.
pub fn may_be_in(frame: &Frame, path: &[u8], document: &Document) -> bool {
    let function = frame.function.as_deref().unwrap_or_default();
    let is_in_path = |name: &str| {
        path.split(|byte| b"/.".contains(byte))
            .any(|own| own == name.as_bytes())
    };
    // Rust's `<tea::Pot as Pour>::pour`.
    let implementer = function
        .strip_prefix('<')
        .and_then(|rest| rest.split([' ', '<', '>']).next()?.rsplit(':').next());
    let is_standard = ["std::", "core::", "alloc::"]
        .iter()
        .any(|prefix| function.trim_start_matches('<').starts_with(prefix));
    match (implementer, &names(frame)[..]) {
        _ if is_standard => false,
        // A crate's name need not be written anywhere in it.
        (None, [_, _]) if path.ends_with(b".rs") => true,
        (Some(owner), _) | (None, &[.., owner, _]) => is_in_path(owner) || is_used(document, owner),
        _ => true,
    }
}

pub fn definition<'a>(document: &'a Document, name: &str) -> Option<&'a Definition> {
    let all = document.markup().definitions.iter();
    let named = all.filter(|found| &document.text[found.name.clone()] == name.as_bytes());
    let with_a_body = named.filter(|found| {
        matches!(
            found.kind,
            DefinitionKind::Function | DefinitionKind::Macro | DefinitionKind::Type
        )
    });
    with_a_body.min_by_key(|found| (found.kind == DefinitionKind::Type, Reverse(found.kind)))
}

pub fn is_used(document: &Document, name: &str) -> bool {
    document.text.find_iter(name).any(|at| {
        let around =
            &document.text[at.saturating_sub(1)..document.text.len().min(at + name.len() + 1)];
        let mut is_whole = false;
        for_each_word(around, |word| is_whole |= word.len() == name.len());
        is_whole && document.markup().context_at(at) == Context::Code
    })
}
