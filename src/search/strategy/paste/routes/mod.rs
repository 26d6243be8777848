//! Finds the route that serves a request: a string such as `/users/:id`, or a file such as
//! `users/[id]/page.tsx`.

mod template;

use std::sync::Arc;

use bstr::ByteSlice;
use itertools::Itertools;

use super::Substitution;
use super::search::{Answer, PasteMatch, PasteSearch};
use crate::corpus::{File, FileRef};
use crate::query::paste::{METHODS, Request};
use crate::search::context::Interrupt;
use crate::search::hit::MatchKind;
use crate::search::retrieve::rare_terms::{RareTerms, Term};
use crate::search::score::Score;
use crate::search::snippet::Snippet;
use crate::syntax::{Context, DefinitionKind, Document, rails_routes};
use crate::text::{Span, for_each_word};
use template::Fit;

const MAX_FILES: usize = 200;
const MAX_ROUTES: usize = 20;
const MAX_TEMPLATE_BYTES: usize = 400;

/// What frameworks have in the path of a file that declares routes.
const ROUTE_TABLES: [&str; 5] = ["route", "Route", "urls", "controller", "Controller"];

/// For each segment before the route, by whether its file mentions it. A fixed segment is worth 10.
const MOUNTED: f32 = 8.0;
const UNEXPLAINED: f32 = -2.0;
const METHOD: f32 = 2.0;

/// A route is shown if it has this share of the best one's score.
const MIN_SCORE_SHARE: f32 = 0.5;

impl PasteSearch<'_> {
    pub(super) fn find_routes(&self, request: &Request) -> Result<Answer, Interrupt> {
        let corpus = self.context.corpus;
        let mut found = self.routes_by_place(request)?;
        found.extend(self.rails_routes(request)?);
        let in_strings = self.context.read_each(
            &self.likely_files(request)?,
            |at| *at,
            |&file, open| {
                let path = corpus.file(file).path;
                let routes = open
                    .windows()
                    .flat_map(|document| in_strings(request, path, &document));
                Some(
                    routes
                        .map(|snippet| PasteMatch { file, snippet })
                        .collect::<Vec<_>>(),
                )
            },
        )?;
        found.extend(in_strings.into_iter().flatten());
        found.iter_mut().for_each(|found| self.add_priors(found));
        found.sort_by(|a, b| self.compare(a, b));
        let least = MIN_SCORE_SHARE * found.first().map_or(0.0, |best| best.snippet.score());
        found.retain(|found| found.snippet.score() >= least);
        let all = found.len();
        let reading = match all {
            0 => "read as a request, but no route here serves it",
            _ => "read as a request",
        };
        found.truncate(MAX_ROUTES);
        let mut answer = Answer::new(found, reading.into());
        if all > MAX_ROUTES {
            answer
                .offer
                .leave_out(format!(", with the best {MAX_ROUTES} of {all} routes"));
        }
        Ok(answer)
    }

    fn likely_files(&self, request: &Request) -> Result<Vec<FileRef>, Interrupt> {
        let mut terms = Vec::new();
        for segment in request.segments.iter().map(String::as_bytes) {
            for_each_word(segment, |word| {
                let word = &segment[word];
                terms.extend((!word[0].is_ascii_digit()).then_some(Term { word, trust: 1.0 }));
            });
        }
        let terms = RareTerms::look_up(self.context, &terms, |posting| {
            posting.path_role().is_some()
                || posting
                    .occurrence(|context| context == Context::String)
                    .is_some()
        })?;
        // A path's words are often an application's commonest, so its tables of routes are asked apart.
        let corpus = self.context.corpus;
        let is_table = |file: &File| {
            self.admits(file) && ROUTE_TABLES.iter().any(|name| file.path.contains_str(name))
        };
        let tables = terms.candidates(corpus, is_table, terms.any(MAX_FILES));
        let others = self.candidates(&terms, terms.any(MAX_FILES));
        let files = tables.iter().chain(&others).map(|candidate| candidate.file);
        Ok(files.unique().collect())
    }

    /// Rails makes these of symbols, so no string spells them out.
    fn rails_routes(&self, request: &Request) -> Result<Vec<PasteMatch>, Interrupt> {
        let corpus = self.context.corpus;
        let is_table = |&at: &FileRef| {
            corpus.file(at).path.ends_with(b"routes.rb") && self.admits(&corpus.file(at))
        };
        let files: Vec<_> = corpus.files().filter(is_table).collect();
        let found = self.context.read_each(
            &files,
            |at| *at,
            |&file, open| {
                let document = open.windows().next()?;
                let serving = rails_routes(&document).into_iter().filter_map(|route| {
                    let template = route.template.as_bytes();
                    let fit = template::fit(template, &request.segments)
                        .filter(|fit| fit.skipped == 0)?;
                    let is_written_out = document.text[route.span.clone()].contains(&b'/');
                    (!is_written_out).then(|| PasteMatch {
                        file,
                        snippet: snippet(document.clone(), route.span, template, &fit),
                    })
                });
                Some(serving.collect::<Vec<_>>())
            },
        )?;
        Ok(found.into_iter().flatten().collect())
    }

    fn routes_by_place(&self, request: &Request) -> Result<Vec<PasteMatch>, Interrupt> {
        let corpus = self.context.corpus;
        let routes = corpus.files().filter_map(|at| {
            let template = template::of_file(corpus.file(at).path)?;
            let fit = template::fit(&template, &request.segments).filter(|fit| fit.skipped == 0)?;
            self.admits(&corpus.file(at)).then_some((at, template, fit))
        });
        let routes: Vec<_> = routes.take(MAX_FILES).collect();
        Ok(self.context.read_each(
            &routes,
            |route| route.0,
            |(file, template, fit), open| {
                let document = open.windows().next()?;
                let handler = handler(request, &document);
                let snippet = snippet(document, handler, template, fit);
                Some(PasteMatch {
                    file: *file,
                    snippet,
                })
            },
        )?)
    }
}

/// The function that is named for the request's method, or else the default export.
fn handler(request: &Request, document: &Document) -> Span {
    let definitions = || document.markup().definitions.iter();
    let method = request.method.unwrap_or("GET").as_bytes();
    let named = definitions().find(|found| document.text[found.name.clone()] == *method);
    let exported = document.text.find("export default").unwrap_or(0);
    let first = || {
        definitions()
            .find(|found| found.kind == DefinitionKind::Function && found.name.start >= exported)
    };
    named
        .or_else(first)
        .map_or(exported..exported, |found| found.name.clone())
}

fn in_strings(request: &Request, path: &[u8], document: &Arc<Document>) -> Vec<Snippet> {
    let text = &document.text;
    let mut mentioned = None;
    let route = |span: Span| {
        let template = &text[span.clone()];
        let fit = template::fit(template, &request.segments)?;
        let mentioned: &Vec<bool> =
            mentioned.get_or_insert_with(|| mentions(request, path, document));
        let near = lower_case_near(document, &span);
        let names = |method: &str| near.contains_str(method.to_ascii_lowercase());
        // A lone word is a route only to a framework, braces alone may be any format, and square
        // brackets alone are a selector.
        let is_parameter = !fit.values.is_empty() && !template.contains(&b'[');
        let is_route = template.contains(&b'/') || is_parameter && METHODS.into_iter().any(names);
        let is_mounted = fit.skipped > 0 && mentioned[fit.skipped - 1];
        // The query finds a path that is written out.
        let has_values = !fit.values.is_empty() || !request.is_bare || is_mounted;
        if !(is_route && has_values && (fit.has_fixed || is_mounted)) {
            return None;
        }
        let mut snippet = snippet(document.clone(), span, template, &fit);
        let before = mentioned[..fit.skipped]
            .iter()
            .map(|&is_known| if is_known { MOUNTED } else { UNEXPLAINED });
        snippet.signals.add("where it is mounted", before.sum());
        snippet.signals.add(
            "method",
            METHOD * f32::from(names(request.method.unwrap_or("GET"))),
        );
        (snippet.score() > 0.0).then_some(snippet)
    };
    strings(document).filter_map(route).collect()
}

/// For each segment, whether the file's path or one of its strings has it as a name of its own.
fn mentions(request: &Request, path: &[u8], document: &Document) -> Vec<bool> {
    let is_mentioned = |segment: &String| {
        let is_segment = |name: &[u8]| name.eq_ignore_ascii_case(segment.as_bytes());
        let is_mount_point = |span: &Span| {
            let words = [
                "controller",
                "prefix",
                "route",
                "namespace",
                "scope",
                "group",
            ];
            document.text[span.clone()].contains(&b'/')
                || words
                    .iter()
                    .any(|word| lower_case_near(document, span).contains_str(word))
        };
        let has = |span: Span| {
            document.text[span.clone()]
                .rsplit_str("/")
                .take(3)
                .any(is_segment)
                && is_mount_point(&span)
        };
        let is_named = |name: &[u8]| {
            let name = name.to_ascii_lowercase();
            is_segment(name.strip_suffix(b"controller").unwrap_or(&name))
        };
        path.split(|byte| b"/._-".contains(byte)).any(is_named) || strings(document).any(has)
    };
    request.segments.iter().map(is_mentioned).collect()
}

/// The code on either side of a string, as far as its line has it.
fn lower_case_near(document: &Document, string: &Span) -> Vec<u8> {
    const REACH: usize = 40;
    let line = document.span_of(document.line_of(string.start));
    let before = line.start.max(string.start.saturating_sub(REACH))..string.start;
    let after = string.end..line.end.clamp(string.end, string.end + REACH);
    [&document.text[before], &document.text[after]]
        .concat()
        .to_ascii_lowercase()
}

/// The contents of the strings that are short enough to be routes.
fn strings(document: &Document) -> impl Iterator<Item = Span> {
    let regions = document.markup().regions.iter();
    regions
        .filter(|region| {
            region.context == Context::String && document.own.contains(&region.span.start)
        })
        .filter(|region| (3..=MAX_TEMPLATE_BYTES).contains(&region.span.len()))
        .map(|region| region.span.start + 1..region.span.end - 1)
}

fn snippet(document: Arc<Document>, mark: Span, template: &[u8], fit: &Fit) -> Snippet {
    let line = document.line_of(mark.start);
    let values = fit
        .values
        .iter()
        .map(|(span, value)| format!(" · {} = {value}", template[span.clone()].as_bstr()));
    let mut signals = Vec::new();
    signals.add("route", fit.points);
    Snippet {
        defines: None,
        lines: line..=line,
        offset: mark.start,
        marks: Some(mark)
            .filter(|mark| !mark.is_empty())
            .into_iter()
            .collect(),
        kind: MatchKind::Location,
        note: Some(format!("route{}", String::from_iter(values))),
        signals,
        document,
    }
}

pub fn marks(
    request: &Request,
    document: &Document,
    offset: usize,
) -> Option<(Vec<Span>, Vec<Substitution>)> {
    let is_ruby = document.language.name() == "ruby";
    let Some(span) = strings(document).find(|span| span.start == offset) else {
        if is_ruby {
            return Some((
                vec![crate::text::word_at(&document.text, offset)?],
                Vec::new(),
            ));
        }
        let handler = Some(handler(request, document))
            .filter(|name| name.start == offset && !name.is_empty());
        return Some((vec![handler?], Vec::new()));
    };
    let fit = template::fit(&document.text[span.clone()], &request.segments)?;
    let substitution = |(own, value): (Span, String)| Substitution {
        span: offset + own.start..offset + own.end,
        value,
    };
    Some((
        vec![span],
        fit.values.into_iter().map(substitution).collect(),
    ))
}
