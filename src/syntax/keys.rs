//! The keys of a YAML, JSON or TOML file, each with the keys that it is nested in.

use bstr::ByteSlice;

use super::{Context, Document};
use crate::text::Span;

struct Key {
    /// Without quotes. It may be dotted itself.
    name: Span,
    /// How many brackets are open around it.
    depth: usize,
    /// `None` for a table's header, which holds all that follows.
    column: Option<usize>,
}

/// The keys whose dotted paths end with these names.
pub fn keys_named(document: &Document, names: &[String]) -> Vec<Span> {
    let text = &document.text[..];
    let mut found = Vec::new();
    for_each_key(document, |open| {
        let mut own = open
            .iter()
            .rev()
            .flat_map(|key| text[key.name.clone()].rsplit_str("."));
        let fits = names.iter().rev().all(|name| {
            own.next()
                .is_some_and(|own| own.eq_ignore_ascii_case(name.as_bytes()))
        });
        found.extend(open.last().filter(|_| fits).map(|key| key.name.clone()));
    });
    found
}

/// Calls `visit` with each key, last among those that it is nested in.
fn for_each_key(document: &Document, mut visit: impl FnMut(&[Key])) {
    let text = &document.text[..];
    let mut regions = document.markup().regions.iter().peekable();
    let has_tables = document.language.name() == "toml";
    let mut open = Vec::<Key>::new();
    let mut depth = 0;
    let mut at = 0;
    let mut line_start = 0;
    let mut may_be_key = true;
    while at < text.len() {
        let is_bare =
            |byte: &&u8| byte.is_ascii_alphanumeric() || b"_-./".contains(byte) || !byte.is_ascii();
        let bare = |from: usize| from..from + text[from..].iter().take_while(is_bare).count();
        let region = regions.next_if(|region| region.span.start <= at);
        let (name, end) = match (region, text[at]) {
            (Some(region), _) if region.context == Context::Comment || region.span.len() < 2 => {
                at = region.span.end.max(at);
                continue;
            }
            (Some(region), _) => (
                region.span.start + 1..region.span.end - 1,
                region.span.end.max(at),
            ),
            (None, b'[') if has_tables && depth == 0 && may_be_key => {
                let name = bare(at + text[at..].iter().take_while(|&&byte| byte == b'[').count());
                at = name.end;
                may_be_key = false;
                open = vec![Key {
                    name,
                    depth,
                    column: None,
                }];
                visit(&open);
                continue;
            }
            (None, byte) if is_bare(&&byte) && !text[at..].starts_with(b"- ") => {
                (bare(at), bare(at).end)
            }
            (None, byte) => {
                match byte {
                    b'\n' => {
                        line_start = at + 1;
                        may_be_key = true;
                    }
                    b'{' | b'[' => {
                        depth += 1;
                        may_be_key = true;
                    }
                    b'}' | b']' => depth = depth.saturating_sub(1),
                    b',' => may_be_key = depth > 0,
                    _ => {}
                }
                at += 1;
                continue;
            }
        };
        let next = text[end..].iter().find(|byte| !b" \t".contains(byte));
        if std::mem::take(&mut may_be_key) && matches!(next, Some(b':' | b'=')) {
            let column = Some(if has_tables { 0 } else { at - line_start });
            let has_ended = |key: &mut Key| {
                key.depth > depth || (key.depth == depth && (depth > 0 || key.column >= column))
            };
            while open.pop_if(has_ended).is_some() {}
            open.push(Key {
                name,
                depth,
                column,
            });
            visit(&open);
        }
        at = end;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Language;

    #[test]
    fn a_dotted_key_is_found_however_it_is_nested() {
        for (path, source, lines) in [
            (
                "a.yaml",
                "db:\n  port: 1\nserver:\n  tls:\n    port: 2\n  port: 3\nport: 4\n",
                &[6][..],
            ),
            (
                "a.yaml",
                "- server: {host: a, port: 1}\n  port: 2\n- server:\n  - port: 3\n",
                &[1, 4],
            ),
            (
                "a.json",
                "{\"db\": {\"port\": 1},\n\"server\": {\"a\": [\"port\"],\n\"port\": 2},\n\"port\": 3}",
                &[3],
            ),
            (
                "a.toml",
                "server.port = 1\n[db]\nport = 2\n[app.server] # port = 0\nhost = 1\n  port = 3\n",
                &[1, 6],
            ),
        ] {
            let document = Document::of_text(Language::of_path(path.as_bytes()), source);
            let found = keys_named(&document, &["server".into(), "port".into()]);
            let found: Vec<_> = found
                .iter()
                .map(|key| document.line_of(key.start))
                .collect();
            assert_eq!(found, lines, "{source}");
        }
    }
}
