//! Which rows of a list of uses to keep, as in `-is:test role:write`.

use std::sync::Arc;

use itertools::Itertools;

use super::{Diagnostic, Engine};
use crate::corpus::Corpus;
use crate::query::{self, Expr};
use crate::resolve::{Answer, Chains, Role, Site};
use crate::text::{Cancel, counted, visible};

/// By default it keeps every row.
#[derive(Default)]
pub struct SiteFilter {
    /// With any, a row needs one of them.
    roles: Vec<Role>,
    unwanted_roles: Vec<Role>,
    /// Filters of files, which may be negated.
    clauses: Vec<Expr>,
    corpus: Option<Arc<Corpus>>,
}

impl Engine {
    pub fn site_filter(&self, text: &str, cancel: &Cancel) -> anyhow::Result<SiteFilter> {
        let mut filter = SiteFilter::default();
        if text.trim().is_empty() {
            return Ok(filter);
        }
        let query = query::parse_filters(text).map_err(anyhow::Error::msg)?;
        for clause in query.conjuncts() {
            filter.add(clause, true)?;
        }
        let (corpus, notes) = self.corpus_for(&query, cancel)?;
        for note in notes {
            if let Diagnostic::Problem(problem) = note {
                anyhow::bail!(problem);
            }
        }
        filter.corpus = Some(corpus);
        Ok(filter)
    }
}

impl SiteFilter {
    pub fn admits(&self, site: &Site) -> bool {
        let is_among = |roles: &[Role]| site.role.is_some_and(|role| roles.contains(&role));
        let is_file_wanted = |corpus: &Arc<Corpus>| {
            let file = corpus
                .locate(&site.place.absolute)
                .map(|at| corpus.file(at));
            let passes = |clause| file.is_some_and(|file| file.passes_clause(clause));
            self.clauses.iter().all(passes)
        };
        (self.roles.is_empty() || is_among(&self.roles))
            && !is_among(&self.unwanted_roles)
            && self.corpus.as_ref().is_none_or(is_file_wanted)
    }

    /// The answer with only the rows that pass, and a note of how many do not.
    pub fn apply(&self, mut answer: Answer) -> Answer {
        let all = answer.sites.len();
        answer.sites.retain(|site| self.admits(site));
        if let dropped @ 1.. = all - answer.sites.len() {
            let note = format!("the filter leaves out {}", counted(dropped, "row"));
            answer.notes.push(note);
        }
        answer
    }

    /// The same for chains, whose levels stay in step with their rows.
    pub fn apply_to_chains(&self, mut chains: Chains) -> Chains {
        let rows = chains.answer.sites.iter().zip(chains.levels);
        let kept = rows.filter(|(site, _)| self.admits(site));
        chains.levels = kept.map(|(_, level)| level).collect();
        chains.answer = self.apply(chains.answer);
        chains
    }

    /// Whether it asks for rows that only a list of all occurrences has.
    pub fn needs_all(&self) -> bool {
        self.roles.iter().any(|role| !role.is_use())
    }

    fn add(&mut self, clause: &Expr, is_wanted: bool) -> anyhow::Result<()> {
        match clause {
            Expr::Not(inner) => self.add(inner, !is_wanted)?,
            Expr::Filter(_) if is_wanted => self.clauses.push(clause.clone()),
            Expr::Filter(_) => self.clauses.push(Expr::Not(Box::new(clause.clone()))),
            Expr::Term(term) if let Some(name) = term.text.strip_prefix("role:") => {
                let role = Role::ALL.into_iter().find(|role| role.name() == name);
                let role = role.ok_or_else(|| {
                    let names = Role::ALL.iter().map(|role| role.name()).join(", ");
                    anyhow::anyhow!("no role is called `{}`: {names}", visible(name.as_bytes()))
                })?;
                match is_wanted {
                    true => self.roles.push(role),
                    false => self.unwanted_roles.push(role),
                }
            }
            _ => anyhow::bail!("a filter takes only file:, repo:, lang:, is: and role:"),
        }
        Ok(())
    }
}
