//! Finds the route that serves a request: a string such as `/users/:id`, or a file such as
//! `users/[id]/page.tsx`.

mod strings;
mod template;

use std::sync::Arc;

use bstr::ByteSlice;
use itertools::Itertools;

use self::strings::{in_strings, strings};
use self::template::RouteFit;
use super::Substitution;
use super::search::{PasteAnswer, PasteMatch, PasteSearch, marks_of};
use crate::corpus::{File, FileRef};
use crate::query::paste::Request;
use crate::search::context::Interrupt;
use crate::search::hit::MatchKind;
use crate::search::retrieve::rare_terms::{RareTerms, Term};
use crate::search::score::Score;
use crate::search::snippet::Snippet;
use crate::sort::MergeSort;
use crate::syntax::{Context, DefinitionKind, Document, rails_routes};
use crate::text::{Span, for_each_word};

const MAX_FILES: usize = 200;
const MAX_ROUTES: usize = 20;

/// What frameworks have in the path of a file that declares routes.
const ROUTE_TABLES: [&str; 5] = ["route", "Route", "urls", "controller", "Controller"];

/// A route is shown if it has this share of the best one's score.
const MIN_SCORE_SHARE: f32 = 0.5;

/// A file whose path is a route that fits the request.
struct PlacedRoute {
    file: FileRef,
    template: Vec<u8>,
    fit: RouteFit,
}

impl PasteSearch<'_> {
    pub(super) fn find_routes(&self, request: &Request) -> Result<PasteAnswer, Interrupt> {
        let corpus = self.context.corpus;
        let (placed, rails_tables) = self.scan_paths(request);
        let mut found = self.routes_by_place(request, &placed)?;
        found.extend(self.rails_routes(request, &rails_tables)?);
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
        found.merge_sort_by(|a, b| self.compare(a, b));
        let least = MIN_SCORE_SHARE * found.first().map_or(0.0, |best| best.snippet.score());
        found.retain(|found| found.snippet.score() >= least);
        let all = found.len();
        let reading = match all {
            0 => "read as a request, but no route here serves it",
            _ => "read as a request",
        };
        found.truncate(MAX_ROUTES);
        let mut answer = PasteAnswer::new(found, reading.into());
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

    /// The files that serve the request by their place, and Rails's tables of routes.
    fn scan_paths(&self, request: &Request) -> (Vec<PlacedRoute>, Vec<FileRef>) {
        let corpus = self.context.corpus;
        let mut placed = Vec::new();
        let mut rails_tables = Vec::new();
        for at in corpus.files() {
            let file = corpus.file(at);
            if is_rails_table(file.path) && self.admits(&file) {
                rails_tables.push(at);
            } else if placed.len() < MAX_FILES
                && let Some(template) = template::of_file(file.path)
                && let Some(fit) = template::fit_whole(&template, &request.segments)
                && self.admits(&file)
            {
                placed.push(PlacedRoute {
                    file: at,
                    template,
                    fit,
                });
            }
        }
        (placed, rails_tables)
    }

    /// Rails makes these of symbols, so no string spells them out.
    fn rails_routes(
        &self,
        request: &Request,
        tables: &[FileRef],
    ) -> Result<Vec<PasteMatch>, Interrupt> {
        let found = self.context.read_each(
            tables,
            |at| *at,
            |&file, open| {
                let document = open.windows().next()?;
                let serving = rails_routes(&document).into_iter().filter_map(|route| {
                    let template = route.template.as_bytes();
                    let fit = template::fit_whole(template, &request.segments)?;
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

    fn routes_by_place(
        &self,
        request: &Request,
        routes: &[PlacedRoute],
    ) -> Result<Vec<PasteMatch>, Interrupt> {
        Ok(self.context.read_each(
            routes,
            |route| route.file,
            |route, open| {
                let document = open.windows().next()?;
                let handler = handler(request, &document);
                let snippet = snippet(document, handler, &route.template, &route.fit);
                Some(PasteMatch {
                    file: route.file,
                    snippet,
                })
            },
        )?)
    }
}

fn is_rails_table(path: &[u8]) -> bool {
    path.ends_with(b"routes.rb")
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

fn snippet(document: Arc<Document>, mark: Span, template: &[u8], fit: &RouteFit) -> Snippet {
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
        marks: marks_of(mark),
        kind: MatchKind::Location,
        note: Some(format!("route{}", values.collect::<String>())),
        signals,
        document,
    }
}

pub fn marks(
    request: &Request,
    path: &[u8],
    document: &Document,
    offset: usize,
) -> Option<(Vec<Span>, Vec<Substitution>)> {
    let Some(span) = strings(document).find(|span| span.start == offset) else {
        let is_here = |mark: &Span| mark.start == offset && !mark.is_empty();
        let mark = if is_rails_table(path) {
            let routes = rails_routes(document).into_iter();
            routes.map(|route| route.span).find(is_here)
        } else {
            Some(handler(request, document)).filter(is_here)
        };
        return Some((vec![mark?], Vec::new()));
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::syntax::Language;

    #[test]
    fn a_word_of_ruby_is_marked_only_if_it_makes_a_route() {
        let text = "# Serves the kitchen.\nresources :pots\n";
        let document = Document::of_text(Language::of_path(b"routes.rb"), text);
        let request = Request {
            method: None,
            segments: vec!["pots".into()],
            is_bare: true,
        };
        let marked = |path: &str, word: &str| {
            let (spans, _) = marks(&request, path.as_bytes(), &document, text.find(word)?)?;
            Some(&text[spans[0].clone()])
        };
        assert_eq!(marked("config/routes.rb", "pots"), Some("pots"));
        assert_eq!(marked("config/routes.rb", "kitchen"), None);
        assert_eq!(marked("app/pot.rb", "pots"), None);
    }
}
