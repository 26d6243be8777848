//! The routes that Rails makes of `resources` and of the lines nested in it.

use bstr::ByteSlice;

use super::Document;
use crate::text::{Span, is_ascii_word, singular};

pub struct RailsRoute {
    /// The symbol or the string that it is made from.
    pub span: Span,
    /// Such as `/stories/:id/edit`.
    pub template: String,
    /// What its `_path` method starts with.
    pub name: String,
}

/// What the blocks around a line put before its routes.
#[derive(Clone, Default)]
struct Prefix {
    indent: usize,
    path: String,
    name: String,
    /// The paths and names of the resource's whole collection, and of one member.
    collection: (String, String),
    member: (String, String),
}

pub fn rails_routes(document: &Document) -> Vec<RailsRoute> {
    let mut routes = Vec::new();
    let mut open: Vec<Prefix> = Vec::new();
    for line in document.lines() {
        let text = document.line(line);
        let code = text.trim_ascii_start();
        let (verb, rest) =
            code.split_at(code.iter().take_while(|&&byte| is_ascii_word(byte)).count());
        if verb.is_empty() {
            continue;
        }
        let indent = text.len() - code.len();
        while open.pop_if(|outer| outer.indent >= indent).is_some() {}
        let mut own = Prefix {
            indent,
            ..open.last().cloned().unwrap_or_default()
        };
        let argument = rest.trim_start_with(|sign| " (".contains(sign));
        let word = argument
            .strip_prefix(b":")
            .or(argument.strip_prefix(b"\""))
            .or(argument.strip_prefix(b"'"))
            .unwrap_or_default();
        let start = document.span_of(line).start + text.len() - word.len();
        let word = &word[..word.find_byteset(b"\"', )\r\n").unwrap_or(word.len())];
        let span = start..start + word.len();
        let word = word.to_str_lossy();
        let mut add = |template: String, name: String| {
            routes.push(RailsRoute {
                span: span.clone(),
                template,
                name,
            })
        };
        let path = format!("{}/{}", own.path, word.trim_start_matches('/'));
        match verb {
            b"resources" | b"resource" if !word.is_empty() => {
                let one = singular(&word);
                let id = if verb == b"resources" { "/:id" } else { "" };
                own.collection = (path.clone(), format!("{}{word}", own.name));
                own.member = (format!("{path}{id}"), format!("{}{one}", own.name));
                add(own.collection.0.clone(), own.collection.1.clone());
                add(format!("{path}/new"), format!("new_{}", own.member.1));
                add(own.member.0.clone(), own.member.1.clone());
                add(format!("{path}{id}/edit"), format!("edit_{}", own.member.1));
                own.path = format!("{path}{}", id.replace(':', &format!(":{one}_")));
                own.name = format!("{}_", own.member.1);
            }
            b"namespace" => {
                own.path = path;
                own.name = format!("{}{word}_", own.name);
            }
            b"scope" if !word.is_empty() => own.path = path,
            b"member" => (own.path, own.name) = own.member.clone(),
            b"collection" => (own.path, own.name) = own.collection.clone(),
            b"get" | b"post" | b"put" | b"patch" | b"delete" | b"match" if !word.is_empty() => {
                let word = word.trim_start_matches('/').replace(['/', '-'], "_");
                let is_prefix = own.name.is_empty() || own.name.ends_with('_');
                add(
                    path,
                    if is_prefix {
                        format!("{}{word}", own.name)
                    } else {
                        format!("{word}_{}", own.name)
                    },
                );
            }
            _ => {}
        }
        open.push(own);
    }
    routes
}
