//! Rewrites the common uses of macros into what a grammar can parse. No byte moves.

use bstr::ByteSlice;
use foldhash::HashSet;

use crate::resolve::rules::Rules;
use crate::syntax::{Context, Markup};
use crate::text::{Span, for_each_word};

/// A macro's arguments are shorter than this.
const MAX_ARGUMENT_BYTES: usize = 2048;

pub fn repair(text: &mut [u8], rules: &Rules) {
    let mut words = Vec::new();
    for_each_word(text, |word| words.push(word));
    let mut classes = HashSet::<Vec<u8>>::default();
    for (position, word) in words.iter().enumerate() {
        let next = |ahead: usize| words.get(position + ahead).cloned();
        let following = next(1).filter(|next| text[word.end..next.start].trim_ascii().is_empty());
        match (&text[word.clone()], following) {
            (b"class" | b"struct", Some(name)) => drop(classes.insert(text[name].to_vec())),
            // A macro before a constructor would parse as its return type.
            (own, Some(name))
                if after(text, name.end) == b'('
                    && own.contains(&b'_')
                    && !own.iter().any(u8::is_ascii_lowercase)
                    && classes.contains(&text[name.clone()]) =>
            {
                text[word.clone()].fill(b' ');
                continue;
            }
            _ => {}
        }
        repair_word(text, word, [next(1), next(2)], rules);
    }
}

/// Whether the text uses syntax that only C++ has. A header's name does not tell.
pub fn is_cpp(text: &[u8], markup: &Markup) -> bool {
    let mut found = false;
    for_each_word(text, |word| {
        let after = after(text, word.end);
        let is_spaced = text.get(word.end) == Some(&b' ');
        let is_keyword = match &text[word.clone()] {
            b"namespace" | b"class" | b"using" => is_spaced && after.is_ascii_alphabetic(),
            b"template" => after == b'<',
            b"public" | b"virtual" => after == b':' || (is_spaced && after.is_ascii_alphabetic()),
            _ => {
                text[word.end..].starts_with(b"::")
                    && text.get(word.end + 2).is_some_and(u8::is_ascii_alphabetic)
            }
        };
        found |= is_keyword && markup.context_at(word.start) == Context::Code;
    });
    found
}

fn repair_word(text: &mut [u8], word: &Span, next: [Option<Span>; 2], rules: &Rules) {
    let Ok(name) = str::from_utf8(&text[word.clone()]) else {
        return;
    };
    let before = text[..word.start].trim_ascii_end();
    let following = after(text, word.end);
    let previous = before.last().copied().unwrap_or(b';');
    let after_next = next[0].as_ref().map_or(0, |next| after(text, next.end));
    let is_capitals = name.len() > 2
        && name.starts_with(|c: char| !c.is_numeric())
        && !name.contains(char::is_lowercase);
    let is_word = |byte: u8| byte.is_ascii_alphabetic() || byte == b'_';
    let starts_statement = b";{}".contains(&previous);
    let rest_of_line = text[word.end..]
        .iter()
        .position(|byte| !b" \t\r".contains(byte));
    let line_end = rest_of_line
        .map(|at| word.end + at)
        .filter(|&at| text[at] == b'\n');
    let stem = name.trim_end_matches(char::is_numeric);

    if rules.annotations.contains(name) {
        let end = closing(text, word.end).unwrap_or(word.end);
        text[word.start..end].fill(b' ');
    } else if following == b'(' && is_capitals && is_in_template_head(before) {
        // It stands for a parameter, as one that enables the template does.
        if let Some(end) = closing(text, word.end) {
            text[word.start..end].fill(b' ');
            text[word.start..word.start + 3].copy_from_slice(b"int");
        }
    } else if following == b'(' {
        let is_loop = name.contains("for_each") || name.to_lowercase().contains("foreach");
        let defines_function = rules
            .function_macros
            .iter()
            .any(|ending| stem.ends_with(ending));
        let is_special = starts_statement || previous == b')';
        match closing(text, word.end).filter(|_| is_special) {
            Some(end) if defines_function => as_function_head(&mut text[word.end..end]),
            Some(end) if is_loop || (is_capitals && is_word(after(text, end))) => {
                end_statement(text, end)
            }
            _ => {}
        }
    } else if matches!(name, "struct" | "union") && previous == b',' && after_next == b',' {
        // A type among a macro's arguments.
        text[word.clone()].fill(b' ');
    } else if !is_capitals {
        // Only a name in capitals is taken for one of the macros below.
    } else if let Some(end) =
        line_end.filter(|_| starts_statement && (is_word(following) || following == b'}'))
    {
        // Alone on its line, it stands for declarations or statements.
        text[end] = b';';
    } else if is_word(following) {
        // An export macro: a whole declaration follows it, or the name of a class.
        let in_head = before.ends_with(b"class") || before.ends_with(b"struct");
        let is_leading = starts_statement
            || b":>".contains(&previous)
            || before.ends_with(b"static")
            || before.ends_with(b"extern");
        let is_followed = is_word(after_next) || b"*&:<".contains(&after_next);
        if (in_head && b"{:".contains(&after_next))
            || (is_leading && is_followed && next[1].is_some())
        {
            text[word.clone()].fill(b' ');
        }
    }
}

/// Whether a parameter of a `template<...>` starts after this text.
fn is_in_template_head(before: &[u8]) -> bool {
    let near = &before[before.len().saturating_sub(MAX_ARGUMENT_BYTES / 8)..];
    let statement = near
        .rsplit(|byte| b";{}()".contains(byte))
        .next()
        .unwrap_or_default();
    let count = |sign| memchr::memchr_iter(sign, statement).count();
    matches!(before.last(), Some(b',' | b'<'))
        && statement.contains_str("template")
        && count(b'<') == count(b'>') + 1
}

/// The first byte from this offset on that is not white space, or 0.
fn after(text: &[u8], offset: usize) -> u8 {
    text[offset..]
        .trim_ascii_start()
        .first()
        .copied()
        .unwrap_or(0)
}

/// The end of the parentheses that open right at this offset, or after one space.
fn closing(text: &[u8], offset: usize) -> Option<usize> {
    let rest = &text[offset..];
    rest.strip_prefix(b"(").or(rest.strip_prefix(b" ("))?;
    let mut depth = 0;
    let length = rest.iter().take(MAX_ARGUMENT_BYTES).position(|&byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0 && byte == b')'
    })?;
    Some(offset + length + 1)
}

fn end_statement(text: &mut [u8], offset: usize) {
    if text.get(offset).is_some_and(u8::is_ascii_whitespace) && after(text, offset) != b';' {
        text[offset] = b';';
    }
}

/// `(read, int, fd, char *, buf)` becomes ` read( int  fd, char *  buf)`.
fn as_function_head(arguments: &mut [u8]) {
    let commas: Vec<_> = memchr::memchr_iter(b',', arguments).collect();
    let (Some(&first), Some(open)) = (commas.first(), memchr::memchr(b'(', arguments)) else {
        return;
    };
    arguments[open] = b' ';
    arguments[first] = b'(';
    for &at in commas.iter().skip(1).step_by(2) {
        arguments[at] = b' ';
    }
}
