//! Recognises a request: a URL, a path, or a line of an access log.

use percent_encoding::percent_decode_str;

pub const METHODS: [&str; 7] = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];

/// No route has more.
const MAX_SEGMENTS: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    pub method: Option<&'static str>,
    /// Of the path, decoded. There is at least one.
    pub segments: Vec<String>,
    /// Whether the text is just a path, which may as well be a file's or something to search for.
    pub is_bare: bool,
}

impl Request {
    pub(super) fn of(line: &str) -> Option<Request> {
        let words: Vec<_> = line
            .split([' ', '\t', '"', '\'', '|'])
            .filter(|word| !word.is_empty())
            .collect();
        let after_method = words.array_windows().find_map(|[method, target]| {
            Some((
                METHODS.into_iter().find(|known| known == method)?,
                path_of(target)?,
            ))
        });
        let (method, path) = match (after_method, &words[..]) {
            (Some((method, path)), _) => (Some(method), path),
            (None, [target] | ["curl", .., target]) => (None, path_of(target)?),
            _ => return None,
        };
        let segments = path
            .split(['?', '#'])
            .next()?
            .split('/')
            .filter(|segment| !segment.is_empty());
        let decoded = |segment| percent_decode_str(segment).decode_utf8_lossy().into_owned();
        let segments: Vec<_> = segments.map(decoded).collect();
        (1..=MAX_SEGMENTS)
            .contains(&segments.len())
            .then(|| Request {
                method,
                segments,
                is_bare: path == line.trim(),
            })
    }
}

fn path_of(target: &str) -> Option<&str> {
    let after_scheme = ["http://", "https://"]
        .iter()
        .find_map(|scheme| target.strip_prefix(scheme));
    let (host, _) = after_scheme.unwrap_or(target).split_once('/')?;
    let is_address = after_scheme.is_some() || host.is_empty() || host.starts_with("localhost");
    (is_address && !target.starts_with("//")).then(|| &after_scheme.unwrap_or(target)[host.len()..])
}
