//! A route as frameworks write it, and how well it fits a request.

use bstr::ByteSlice;

use crate::text::Span;

/// A fixed segment says far more than one that takes any value.
const FIXED: f32 = 10.0;
const PARAMETER: f32 = 3.0;
const WILDCARD: f32 = 1.0;

/// How a template lies over the end of a request's path.
#[derive(Default)]
pub struct RouteFit {
    pub points: f32,
    pub has_fixed: bool,
    /// How many segments of the path come before it: where it would have to be mounted.
    pub skipped: usize,
    /// Each parameter's span in the template, and its value.
    pub values: Vec<(Span, String)>,
}

struct RouteSegment<'a> {
    span: Span,
    /// The fixed text on either side of the parameter, or all of it.
    prefix: &'a [u8],
    suffix: &'a [u8],
    arity: Arity,
}

#[derive(Clone, Copy, PartialEq)]
enum Arity {
    Nothing,
    One,
    Number,
    OneOrNone,
    Rest,
}

/// The best way to lay the template over the end of the path.
pub fn fit(template: &[u8], path: &[String]) -> Option<RouteFit> {
    let segments = segments(template)?;
    let fits = (0..path.len()).filter_map(|skipped| fit_from(&segments, path, skipped));
    fits.reduce(|best, other| {
        if other.points > best.points {
            other
        } else {
            best
        }
    })
}

/// [`fit`] for a template that starts at the top of the site, and so can't be mounted.
pub fn fit_whole(template: &[u8], path: &[String]) -> Option<RouteFit> {
    fit(template, path).filter(|fit| fit.skipped == 0)
}

fn fit_from(segments: &[RouteSegment], path: &[String], skipped: usize) -> Option<RouteFit> {
    let mut fit = RouteFit {
        skipped,
        ..RouteFit::default()
    };
    let mut rest = &path[skipped..];
    for segment in segments {
        let (taken, points) = match segment.arity {
            Arity::OneOrNone | Arity::Rest if rest.is_empty() => continue,
            Arity::Rest => (rest.len(), WILDCARD),
            Arity::Nothing => (1, FIXED),
            _ => (1, PARAMETER),
        };
        let text = rest.get(..taken)?.join("/");
        let value = text
            .as_bytes()
            .strip_prefix(segment.prefix)?
            .strip_suffix(segment.suffix)?;
        match segment.arity {
            Arity::Nothing if value.is_empty() => fit.has_fixed = true,
            Arity::Nothing => return None,
            Arity::Number if !value.iter().all(u8::is_ascii_digit) => return None,
            _ if value.is_empty() => return None,
            _ => fit
                .values
                .push((segment.span.clone(), value.to_str_lossy().into())),
        }
        fit.points += points;
        rest = &rest[taken..];
    }
    rest.is_empty().then_some(fit)
}

/// `None` for text that is no route.
fn segments(template: &[u8]) -> Option<Vec<RouteSegment<'_>>> {
    // Go's routes may start with a method, and a regex has anchors.
    let mut start = template
        .find(" /")
        .filter(|&at| template[..at].iter().all(u8::is_ascii_uppercase))
        .unwrap_or(0);
    start += usize::from(matches!(template[start..], [b' ' | b'^', ..]));
    let end = template.strip_suffix(b"$").unwrap_or(template).len();
    let mut segments = Vec::new();
    let mut depth = 0;
    let within = start..=end;
    for at in within {
        match template[..end].get(at) {
            Some(b'{' | b'<' | b'(' | b'[') => depth += 1,
            Some(b'}' | b'>' | b')' | b']') => depth -= 1,
            Some(b'/') | None if depth <= 0 => {
                if start < at {
                    segments.push(RouteSegment::new(template, start..at)?);
                }
                start = at + 1;
            }
            Some(..=b' ' | b'"' | b'\'') => return None,
            _ => {}
        }
    }
    (depth == 0 && !segments.is_empty()).then_some(segments)
}

impl<'a> RouteSegment<'a> {
    fn new(template: &'a [u8], span: Span) -> Option<RouteSegment<'a>> {
        let text = &template[span.clone()];
        // `${id}` and `#{id}` put a value in: they build a request, and answer none.
        let opening = text
            .find_byteset(b":{<[(*")
            .filter(|&at| !matches!(text[..at], [.., b'$' | b'#']));
        let Some(from) = opening else {
            return Some(RouteSegment {
                span,
                prefix: text,
                suffix: b"",
                arity: Arity::Nothing,
            });
        };
        let to = match text.rfind_byteset(b"}>])?*") {
            Some(last) if last >= from && text[from] != b'*' => last + 1,
            _ => from + text[from..].find_byte(b'.').unwrap_or(text.len() - from),
        };
        let parameter = &text[from..to];
        let has = |marks: &[&str]| marks.iter().any(|mark| parameter.contains_str(mark));
        // Brackets also hold markup and asides.
        if has(&["</", "/>"]) || parameter[0] == b'(' && !has(&["?", "\\", "[", "."]) {
            return None;
        }
        let arity = if has(&["...", "{*", "<path:", ":path}", ".*", ".+"]) || parameter[0] == b'*' {
            Arity::Rest
        } else if has(&["?}", "[["]) || parameter.ends_with(b"?") {
            Arity::OneOrNone
        } else if has(&["<int:", ":int}", ":int:", ":long}", "\\d", "[0-9]"]) {
            Arity::Number
        } else {
            Arity::One
        };
        Some(RouteSegment {
            span: span.start + from..span.start + to,
            prefix: &text[..from],
            suffix: &text[to..],
            arity,
        })
    }
}

/// The route that a file serves by its place, as in Next.js, Nuxt and SvelteKit:
/// `users/[id]` for `app/(shop)/users/[id]/page.tsx`.
pub fn of_file(path: &[u8]) -> Option<Vec<u8>> {
    const EXTENSIONS: [&[u8]; 9] = [
        b"js", b"jsx", b"ts", b"tsx", b"vue", b"svelte", b"astro", b"md", b"mdx",
    ];
    let (stem, extension) = path.rsplit_once_str(".")?;
    EXTENSIONS.contains(&extension).then_some(())?;
    let mut names: Vec<_> = stem.split_str("/").collect();
    let last = names.pop()?;
    let top = names
        .iter()
        .rposition(|name| matches!(*name, b"app" | b"pages" | b"routes" | b"server"))?;
    if names[..=top].ends_with(&[b"app", b"routes"]) && !last.starts_with(b"+") {
        names.push(last);
        return Some(of_remix_file(&names[top + 1..].join(&b'.')));
    }
    match last {
        b"page" | b"route" | b"index" | b"+page" | b"+server" | b"+page.server" => {}
        _ if names[top] == b"app" || last.starts_with(b"+") => return None,
        _ => names.push(last),
    }
    let is_shown = |name: &&[u8]| !matches!(name, [b'(', .., b')'] | [b'@', ..]);
    Some(bstr::join(
        "/",
        names.into_iter().skip(top + 1).filter(is_shown),
    ))
}

/// Remix writes `users/:id/edit` as `users.$id_.edit`, and hides a part that starts with `_`.
fn of_remix_file(name: &[u8]) -> Vec<u8> {
    let parts = name
        .split_str(".")
        .map(|part| part.trim_end_with(|sign| "_+".contains(sign)));
    let segments = parts.filter_map(|part| match part {
        [] | [b'_', ..] | b"route" | b"index" => None,
        b"$" => Some(b"*".to_vec()),
        [b'$', name @ ..] => Some([b":", name].concat()),
        [b'(', b'$', name @ .., b')'] => Some([b":", name, b"?"].concat()),
        fixed => Some(fixed.to_vec()),
    });
    bstr::join("/", segments)
}
