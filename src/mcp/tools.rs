//! Hands each call to its tool, and answers `search` and `explain`.

use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::arguments::{Explain, Search};
use super::call::Call;
use crate::engine::navigation::Calls;
use crate::engine::{self, Diagnostic, Engine, Freshness, Place, Watch};
use crate::present;
use crate::query;
use crate::syntax::Document;
use crate::text::{Cancel, visible};

pub const NO_MATCHES: &str = "No matches.";
const MORE_MATCH: &str = "\n(Cut: more match. Give a larger budget.)\n";

pub struct Tools {
    pub(super) engine: Arc<Engine>,
    freshness: Freshness,
}

struct SearchPage {
    /// `None` if nothing matches.
    page: Option<String>,
    notes: String,
}

impl Tools {
    pub fn new(engine: Arc<Engine>, watch: Watch) -> Tools {
        Tools {
            freshness: Freshness::new(watch),
            engine,
        }
    }

    pub fn instructions(&self) -> String {
        let roots = self.engine.roots().into_iter();
        let roots: Vec<_> = roots
            .map(|root| root.absolute.display().to_string())
            .collect();
        format!(
            "Searches and explains the code in {}. No tool serves a file that a search leaves \
             out: by default ignored and binary ones, and hidden ones unless git tracks them. \
             `budget` is the most characters in an answer, 4000 by default. A name may be \
             qualified, as `Server.Serve` is, and a place is FILE:LINE:COLUMN.",
            roots.join(", ")
        )
    }

    pub fn answer(&self, call: Call, cancel: &Cancel) -> Result<String> {
        let answer = match call {
            Call::Search(Search { query, budget }) => {
                let SearchPage { page, notes } =
                    self.page_and_notes(&query, None, budget.chars(), cancel)?;
                // A search that could not look everywhere must not pass for one with no match.
                Some(page.unwrap_or_else(|| NO_MATCHES.into()) + &notes)
            }
            Call::Grep(grep) => {
                self.refresh();
                grep.run(&self.engine, cancel)?
            }
            Call::Definition(definition) => self.definition(definition, cancel)?,
            Call::Explain(explain) => Some(self.explain(explain, cancel)?),
            Call::Outline(outline) => Some(self.outline(outline, cancel)?),
            Call::Read(read) => Some(self.read(read, cancel)?),
            Call::Files(files) => self.files(files, cancel)?,
            Call::Uses(uses) => Some(self.uses(uses, cancel)?),
            Call::Callees(callees) => Some(self.call_tree(Calls::Callees, callees, cancel)?),
            Call::Changes(changes) => Some(self.changes(changes, cancel)?),
            Call::History(history) => Some(self.history(history, cancel)?),
            Call::Callers(callers) => Some(self.callers(callers, cancel)?),
        };
        Ok(answer.unwrap_or_else(|| NO_MATCHES.into()))
    }

    pub(super) fn refresh(&self) {
        self.freshness.ensure(&self.engine);
    }

    pub(super) fn open(&self, path: &str) -> Result<(Place, Arc<Document>)> {
        let place = self.engine.served(path)?;
        let document = self
            .engine
            .explainer()
            .read(&place.absolute)
            .with_context(|| visible(path.as_bytes()))?;
        Ok((place, document))
    }

    pub(super) fn search(&self, text: &str, near: Option<&Place>) -> Result<engine::Search> {
        let query = query::parse_strictly(text).map_err(anyhow::Error::msg)?;
        if query.reads_files() {
            self.refresh();
        }
        Ok(self.engine.search(&query, near))
    }

    /// `None` if nothing matches.
    pub(super) fn page(
        &self,
        text: &str,
        near: Option<&Place>,
        budget: usize,
        cancel: &Cancel,
    ) -> Result<Option<String>> {
        let SearchPage { page, notes } = self.page_and_notes(text, near, budget, cancel)?;
        Ok(page.map(|page| page + &notes))
    }

    fn page_and_notes(
        &self,
        text: &str,
        near: Option<&Place>,
        budget: usize,
        cancel: &Cancel,
    ) -> Result<SearchPage> {
        let mut search = self.search(text, near)?;
        let mut hits = present::fitting(&mut search, usize::MAX, budget, cancel)?;
        let mut notes = warnings(&search)?;
        ensure!(
            hits.is_empty() == search.hits().is_empty(),
            "the best passage does not fit the budget"
        );
        let length = present::page(&hits).chars().count() + notes.chars().count();
        if hits.len() < search.hits().len() || length > budget {
            let room = budget.saturating_sub(notes.chars().count() + MORE_MATCH.len());
            let fewer = present::fitting(&mut search, usize::MAX, room, cancel)?;
            // The best passage is worth more than the notice.
            if !fewer.is_empty() {
                hits = fewer;
                if hits.len() < search.hits().len() {
                    notes += MORE_MATCH;
                }
            }
        }
        let page = (!hits.is_empty()).then(|| present::page(&hits));
        Ok(SearchPage { page, notes })
    }

    fn explain(&self, Explain { path, line }: Explain, cancel: &Cancel) -> Result<String> {
        let (place, document) = self.open(&path)?;
        let lines = document.lines();
        ensure!(
            lines.contains(&line),
            "{path} has lines 1 to {}",
            lines.end()
        );
        let explainer = self.engine.explainer();
        let explanation = explainer.explain(&place.absolute, &document, line, cancel)?;
        let history = self
            .engine
            .line_histories(&place.absolute, &[line], cancel)?
            .remove(0);
        let text = present::explanation(&place.shown, line, &document, &explanation, &history);
        let problem = history
            .problem
            .map(|problem| format!("(no history: {problem})\n"));
        Ok(text + &problem.unwrap_or_default())
    }
}

/// Each on a line of its own. A problem is an error.
pub(super) fn warnings(search: &engine::Search) -> Result<String> {
    warnings_of(search.summary().diagnostics)
}

pub(super) fn warnings_of(diagnostics: impl IntoIterator<Item = Diagnostic>) -> Result<String> {
    let mut warnings = String::new();
    for diagnostic in diagnostics {
        match diagnostic {
            Diagnostic::Problem(problem) => bail!("{problem}"),
            Diagnostic::Warning(warning) => {
                warnings += &format!("\n({})\n", visible(warning.as_bytes()))
            }
            Diagnostic::Reading(_) => {}
        }
    }
    Ok(warnings)
}
