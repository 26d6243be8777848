//! The tools about one name: `definition`, `uses`, `callers` and `callees`.

use std::collections::HashSet;

use anyhow::{Context, Result, bail, ensure};

use super::arguments::{Callees, Callers, Definition, Uses};
use super::listing::Listing;
use super::source::{SourceLines, print_definitions};
use super::tools::{NO_MATCHES, Tools, warnings};
use crate::engine::Place;
use crate::engine::navigation::{Answer, Calls, Site, Subject};
use crate::present;
use crate::text::{Cancel, is_word_char, visible};

/// Each is read for its extent. A name with more needs a qualifier.
const MAX_DEFINITIONS: usize = 30;

impl Tools {
    /// `None` if nothing matches.
    pub(super) fn definition(&self, call: Definition, cancel: &Cancel) -> Result<Option<String>> {
        const SIMILAR: &str = "No definition has just that name. These are similar:\n\n";
        let text = one_of(&call.name, &call.place)?;
        let budget = call.budget.chars();
        let near = call
            .near
            .as_deref()
            .map(|path| self.engine.served(path))
            .transpose()?;
        if call.place.is_some() || Subject::of_place(text.as_bytes()).is_some() {
            let answer = self.engine.definition(&self.subject(text)?, cancel)?;
            let sites = answer.sites.iter().take(MAX_DEFINITIONS);
            let source = |site: &Site| {
                Ok(SourceLines {
                    is_guess: !site.is_certain,
                    ..self.source(&site.place, site.line, cancel)?
                })
            };
            let sources = sites.map(source).collect::<Result<Vec<_>>>()?;
            let has_more = answer.sites.len() > sources.len();
            return with_notes(&answer, budget, |budget| {
                print_definitions(&sources, has_more, budget)
            })
            .map(Some);
        }
        ensure!(
            text.trim_start_matches(['#', '$'])
                .starts_with(is_word_char)
                && text
                    .chars()
                    .all(|c| is_word_char(c) || ".:$-#?!='".contains(c)),
            "`{text}` is not a name; `search` takes any text"
        );
        match self.definitions_named(text, near.as_ref(), budget, cancel)? {
            None => {
                let similar = self.page(
                    &format!("sym:{text}"),
                    near.as_ref(),
                    budget - SIMILAR.len(),
                    cancel,
                )?;
                Ok(similar.map(|page| format!("{SIMILAR}{page}")))
            }
            exact => Ok(exact),
        }
    }

    pub(super) fn uses(&self, call: Uses, cancel: &Cancel) -> Result<String> {
        let subject = self.subject(one_of(&call.name, &call.place)?)?;
        let filter = self
            .engine
            .site_filter(&call.filter.unwrap_or_default(), cancel)?;
        let lists_all = call.all.unwrap_or_default() || filter.needs_all();
        let answer = filter.apply(self.engine.uses(&subject, lists_all, cancel, &mut |_| {})?);
        let skip = call.skip.unwrap_or(0);
        let total = answer.sites.len();
        ensure!(skip == 0 || skip < total, "there are only {total} uses");
        with_notes(&answer, call.budget.chars(), |budget| {
            let rows = answer.sites[skip..]
                .iter()
                .map(|site| present::site_row(site, None));
            Listing::of_rows(rows, total - skip, budget, |kept| {
                let rest = &answer.sites[skip + kept..];
                let guesses = rest.iter().filter(|site| !site.is_certain).count();
                format!(
                    "(Cut: {} more, {guesses} of them guesses. Go on with skip {}.)",
                    rest.len(),
                    skip + kept
                )
            })
        })
    }

    pub(super) fn callers(&self, call: Callers, cancel: &Cancel) -> Result<String> {
        let Callers {
            from,
            name,
            place,
            filter,
            skip,
            depth,
            budget,
        } = call;
        let Some(from) = from else {
            return self.call_tree(
                Calls::Callers,
                Callees {
                    name,
                    place,
                    filter,
                    skip,
                    depth,
                    budget,
                },
                cancel,
            );
        };
        let chains = self.engine.chains(
            &self.subject(from.trim())?,
            &self.subject(one_of(&name, &place)?)?,
            cancel,
            &drop,
        )?;
        let filter = self
            .engine
            .site_filter(&filter.unwrap_or_default(), cancel)?;
        let skip = skip.unwrap_or(0);
        let chains = filter.apply_to_chains(chains);
        let rows = chains.answer.sites.iter().zip(chains.levels).skip(skip);
        let rows = rows
            .map(|(site, level)| present::site_row(site, Some(level)))
            .collect();
        with_notes(&chains.answer, budget.chars(), |budget| {
            page_of_tree(rows, skip, budget)
        })
    }

    pub(super) fn call_tree(&self, calls: Calls, call: Callees, cancel: &Cancel) -> Result<String> {
        let subject = self.subject(one_of(&call.name, &call.place)?)?;
        let skip = call.skip.unwrap_or(0);
        let budget = call.budget.chars();
        let mut rows = Vec::new();
        let mut chars = 0;
        let mut count = 0;
        let answer = self.engine.call_tree(
            calls,
            &subject,
            call.depth.unwrap_or(1),
            &self
                .engine
                .site_filter(&call.filter.unwrap_or_default(), cancel)?,
            cancel,
            &mut |site, level| {
                count += 1;
                if count > skip {
                    rows.push(present::site_row(
                        &self.engine.with_condition(site.clone(), cancel),
                        Some(level),
                    ));
                    chars += rows.last().map_or(0, |row| row.chars().count());
                }
                chars <= budget
            },
        )?;
        ensure!(skip == 0 || skip < count, "there are only {count} calls");
        with_notes(&answer, budget, |budget| page_of_tree(rows, skip, budget))
    }

    fn definitions_named(
        &self,
        name: &str,
        near: Option<&Place>,
        budget: usize,
        cancel: &Cancel,
    ) -> Result<Option<String>> {
        let mut search = self.search(&format!("def:{name}"), near)?;
        search.advance(MAX_DEFINITIONS + 1, cancel, &mut |_| {})?;
        let warnings = warnings(&search)?;
        let hits = search.hits();
        let mut sources = Vec::new();
        let mut seen = HashSet::new();
        let originals = hits.iter().map(|hit| &hit.location);
        let mut places = originals.chain(hits.iter().flat_map(|hit| &hit.copies));
        for location in places.by_ref().take(MAX_DEFINITIONS) {
            let source = match self.source(&location.place, location.line, cancel) {
                Ok(source) => source,
                // A file that is too large to be read whole still has its passages.
                Err(_) => return self.page(&format!("def:{name}"), near, budget, cancel),
            };
            // Two definitions that stand close together are one passage.
            let outline = self
                .engine
                .explainer()
                .outline(&location.place.absolute, cancel)?;
            let own = outline
                .entries
                .iter()
                .find(|entry| entry.line == location.line);
            let beside = outline.entries.iter().filter(|entry| {
                own.is_some_and(|own| {
                    own.name == entry.name && own.owner == entry.owner && name == own.name
                }) && (location.start_line..=location.end_line).contains(&entry.line)
            });
            let beside = beside.map(|entry| self.source(&location.place, entry.line, cancel));
            for source in [Ok(source)].into_iter().chain(beside) {
                let source = source?;
                if seen.insert((&location.place, source.lines.clone())) {
                    sources.push(source);
                }
            }
        }
        let has_more = places.next().is_some();
        let budget = room_beside(&warnings, budget);
        Ok(
            (!sources.is_empty())
                .then(|| print_definitions(&sources, has_more, budget) + &warnings),
        )
    }

    /// Also brings the index up to date.
    pub(super) fn subject(&self, text: &str) -> Result<Subject> {
        let subject = match Subject::of_place(text.as_bytes()) {
            Some(Subject::At { path, line, column }) => {
                let place = self.engine.served(&path.to_string_lossy())?;
                Subject::At {
                    path: place.absolute,
                    line,
                    column,
                }
            }
            _ => Subject::of_name(text)
                .with_context(|| format!("`{text}` is neither FILE:LINE:COLUMN nor a name"))?,
        };
        self.refresh();
        Ok(subject)
    }
}

fn page_of_tree(rows: Vec<String>, skip: usize, budget: usize) -> String {
    let total = rows.len();
    Listing::of_rows(rows, total, budget, |kept| {
        format!("(Cut. Go on with skip {}.)", skip + kept)
    })
}

pub(super) fn one_of<'a>(name: &'a Option<String>, place: &'a Option<String>) -> Result<&'a str> {
    match (name, place) {
        (Some(text), None) | (None, Some(text)) => Ok(text.trim()),
        _ => bail!("give either `name` or `place`"),
    }
}

/// `print` is given what the notes leave of the budget.
fn with_notes(
    answer: &Answer,
    budget: usize,
    print: impl FnOnce(usize) -> String,
) -> Result<String> {
    let mut notes: Vec<_> = answer
        .notes
        .iter()
        .map(|note| visible(note.as_bytes()))
        .collect();
    if !answer.left_out.is_empty() {
        notes.push(format!("{}; `uses` with `all` lists them", answer.left_out));
    }
    if answer.sites.is_empty() {
        ensure!(!answer.is_incomplete, "{}", notes.join("\n"));
        return Ok(if notes.is_empty() {
            NO_MATCHES.into()
        } else {
            notes.join("\n")
        });
    }
    let notes: String = notes.iter().map(|note| format!("({note})\n")).collect();
    Ok(print(room_beside(&notes, budget)) + &notes)
}

/// Notes never take more than half, and are shortened with the rest if they have to be.
fn room_beside(notes: &str, budget: usize) -> usize {
    budget - notes.chars().count().min(budget / 2)
}
