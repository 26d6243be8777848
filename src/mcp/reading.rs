//! The tools for reading without searching: `read`, `outline` and `files`.

use anyhow::{Context, Result, ensure};

use super::arguments::{Files, Outline, Read};
use super::listing::Listing;
use super::source::{SourceLines, print_definitions};
use super::tools::{Tools, warnings_of};
use crate::engine::{FolderEntry, Place};
use crate::present;
use crate::query::{self, Query};
use crate::syntax::OutlineEntry;
use crate::text::Cancel;

/// No row is shorter, so a budget bounds how many files are worth ranking.
const MIN_ROW_CHARS: usize = 2;

/// Further down, a list of loose matches is noise.
const MAX_RANKED_FILES: usize = 20;

impl Tools {
    pub(super) fn read(&self, call: Read, cancel: &Cancel) -> Result<String> {
        let (place, document) = self.open(&call.path)?;
        let last = *document.lines().end();
        let budget = call.budget.chars();
        let Some(name) = call.name else {
            let start = call.start_line.unwrap_or(1);
            let end = call.end_line.unwrap_or(usize::MAX);
            ensure!(
                (1..=last).contains(&start),
                "{} has lines 1 to {last}",
                call.path
            );
            ensure!(start <= end, "end_line is before start_line");
            let source = SourceLines {
                place,
                document,
                lines: start..=end.min(last),
                line: start,
                is_guess: false,
            };
            return Ok(source.print(budget));
        };
        ensure!(
            call.start_line.or(call.end_line).is_none(),
            "give a name or lines, not both"
        );
        let outline = self.engine.explainer().outline(&place.absolute, cancel)?;
        let mut around = Vec::new();
        let mut sources = Vec::new();
        for entry in &outline.entries {
            around.truncate(entry.depth);
            if is_named(entry, around.last().copied(), name.trim()) {
                sources.push(self.source(&place, entry.line, cancel)?);
            }
            around.push(entry);
        }
        ensure!(
            !sources.is_empty(),
            "{} defines no `{name}`; `outline` lists what it does",
            call.path
        );
        Ok(print_definitions(&sources, false, budget))
    }

    pub(super) fn outline(&self, call: Outline, cancel: &Cancel) -> Result<String> {
        let named = self.engine.served(&call.path)?;
        if named.absolute.is_dir() {
            self.refresh();
            let rows = present::map(&self.engine.map(&named, cancel)?);
            let total = rows.len();
            return Ok(Listing::of_rows(rows, total, call.budget.chars(), |_| {
                "(Cut. Give a larger budget.)".into()
            }));
        }
        let (place, document) = self.open(&call.path)?;
        let outline = self.engine.explainer().outline(&place.absolute, cancel)?;
        let is_wanted = |entry: &&OutlineEntry| entry.line >= call.start_line.unwrap_or(1);
        let entries: Vec<_> = outline.entries.iter().filter(is_wanted).collect();
        if entries.is_empty() {
            return Ok(format!(
                "No definitions. The file has {} lines.",
                document.lines().end()
            ));
        }
        let rows = entries
            .iter()
            .map(|entry| present::outline_row(None, entry));
        Ok(Listing::of_rows(
            rows,
            entries.len(),
            call.budget.chars(),
            |kept| {
                let next = entries[kept.min(entries.len() - 1)].line;
                format!(
                    "(Cut: {} more. Go on with start_line {next}.)",
                    entries.len() - kept
                )
            },
        ))
    }

    /// `None` if nothing matches.
    pub(super) fn files(&self, call: Files, cancel: &Cancel) -> Result<Option<String>> {
        let roots = self.engine.roots();
        let budget = call.budget.chars();
        let folder = call
            .path
            .as_deref()
            .map(|path| self.engine.served(path))
            .transpose()?;
        ensure!(
            folder.iter().all(|place| place.absolute.is_dir()),
            "`path` takes a folder; `read` takes a file"
        );
        self.refresh();
        let Some(text) = call.query.filter(|text| !text.trim().is_empty()) else {
            let only_root = roots
                .first()
                .filter(|root| roots.len() == 1 && root.absolute.is_dir());
            let entries =
                self.engine
                    .folder(folder.as_ref().or(only_root), &Query::default(), cancel)?;
            let rows = entries.iter().map(folder_row);
            let notice = |kept| {
                format!(
                    "(Cut: {} more. Give a query, or raise the budget.)",
                    entries.len() - kept
                )
            };
            return Ok((!entries.is_empty())
                .then(|| Listing::of_rows(rows, entries.len(), budget, notice)));
        };
        let query = query::parse_strictly(&text).map_err(anyhow::Error::msg)?;
        warnings_of(self.engine.history_notes(&query, cancel)?)?;
        let is_ranked = query
            .conjuncts()
            .iter()
            .any(|clause| matches!(clause, query::Expr::Term(_)));
        let limit = if is_ranked && call.budget.is_default() {
            MAX_RANKED_FILES
        } else {
            budget / MIN_ROW_CHARS
        };
        let list = self
            .engine
            .find_files_in(folder.as_ref(), &query, limit, cancel)?;
        let rows = list.files.iter().map(|file| {
            let mark = if file.is_approximate {
                "  (approximate)"
            } else {
                ""
            };
            format!("{}{mark}", file.place.shown.display())
        });
        let notice = |kept| {
            format!(
                "(Cut: {} more match. Narrow the query, or give a larger budget.)",
                list.total - kept
            )
        };
        Ok((list.total > 0).then(|| Listing::of_rows(rows, list.total, budget, notice)))
    }

    /// The whole of the definition whose name is on this line, with its comment; or else the line.
    pub(super) fn source(
        &self,
        place: &Place,
        line: usize,
        cancel: &Cancel,
    ) -> Result<SourceLines> {
        let document = self
            .engine
            .explainer()
            .read(&place.absolute)
            .with_context(|| place.shown.display().to_string())?;
        let lines = self
            .engine
            .explainer()
            .definition_lines(&document, line, cancel)?;
        Ok(SourceLines {
            place: place.clone(),
            lines: lines.unwrap_or(line..=line),
            document,
            line,
            is_guess: false,
        })
    }
}

/// By its own name, or as `Owner.name` or `Owner::name`.
fn is_named(entry: &OutlineEntry, parent: Option<&OutlineEntry>, name: &str) -> bool {
    let owner = entry
        .owner
        .as_deref()
        .or(parent.map(|parent| &*parent.name));
    let qualifier = name.strip_suffix(&entry.name);
    let qualifier =
        qualifier.and_then(|rest| rest.strip_suffix("::").or(rest.strip_suffix(['.', '#'])));
    name == entry.name || (qualifier.is_some() && qualifier == owner)
}

fn folder_row(entry: &FolderEntry) -> String {
    let path = entry.place.shown.display();
    match (entry.is_folder, entry.files) {
        (false, _) => path.to_string(),
        (true, 1) => format!("{path}/  1 file"),
        (true, files) => format!("{path}/  {files} files"),
    }
}
