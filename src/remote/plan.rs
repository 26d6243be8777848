//! What a server is asked for a query. It sends only its best files for each request, by a ranking
//! of its own, so the narrower ones go first, for the files that forage would rank highest.

use super::condition::{Condition, Field, Side};
use super::pasted;
use super::question::QuestionPlan;
use super::spelling::{self, MIN_MISSPELT_CHARS};
use super::translate::{Effort, Translator, qualified, searchable};
use crate::query::{Expr, Form, Query, Role, Term};

/// From this length, a word has near spellings in local files.
const MIN_LOCALLY_MISSPELT_CHARS: usize = 4;

/// Queries in Zoekt's language.
#[derive(Debug)]
pub struct Plan {
    /// For pasted text. Most files that meet them are no answer, so only the best few are wanted.
    pub guesses: Vec<String>,
    pub usual: Vec<String>,
    /// For the files that have only some words of a question.
    pub question: Option<QuestionPlan>,
    /// For when those find nothing.
    pub fallbacks: Vec<String>,
    /// What a reader who gets no results should know.
    pub caveat: Option<String>,
}

impl Plan {
    /// The error says why a server can't be asked.
    pub fn of(query: &Query) -> Result<Plan, &'static str> {
        let is_pasted = query.paste.as_ref().is_some_and(|paste| paste.is_certain);
        let clauses = match &query.expr {
            _ if is_pasted => &[],
            Some(Expr::And(clauses)) => &clauses[..],
            Some(only) => std::slice::from_ref(only),
            None if query.settings.lookup.is_some() => {
                return Err("servers can't be searched by value: or op: alone; add a word");
            }
            None => &[],
        };
        let translate = |clause, effort| {
            let settings = &query.settings;
            Translator { settings, effort }.expr(clause, Side::Wide)
        };
        let whole = |effort| match clauses {
            [] => Condition::Never,
            _ => Condition::all(clauses.iter().map(|clause| translate(clause, effort))),
        };
        let mut guesses = Vec::new();
        if let Some(paste) = &query.paste {
            let filters = paste
                .filters
                .iter()
                .map(|filter| translate(filter, Effort::Usual));
            let filters = Condition::all(filters);
            let conditions = pasted::conditions(paste).into_iter();
            guesses
                .extend(conditions.map(|condition| Condition::all([condition, filters.clone()])));
        }
        let names: Vec<_> = clauses.iter().filter_map(name).collect();
        let instead_of_words = |narrower| {
            let others = clauses.iter().filter(|clause| word(clause).is_none());
            Condition::all(
                others
                    .map(|clause| translate(clause, Effort::Usual))
                    .chain([narrower]),
            )
        };
        let mut usual = Vec::new();
        if !names.is_empty() {
            let mut symbols = spelling::joined(&names, &["", "_"]);
            symbols.extend(
                names
                    .iter()
                    .filter(|name| names.len() == 1 && name.contains('_'))
                    .map(|name| name.to_string()),
            );
            let symbols = symbols.iter().map(|symbol| format!("^{symbol}$"));
            usual.push(instead_of_words(Field::Symbol.matches_any(symbols)));
        }
        if names.len() > 1 {
            let adjacent = spelling::joined(&names, &["", "_", " "]);
            usual.push(instead_of_words(Field::Content.matches_any(adjacent)));
        }
        usual.push(whole(Effort::Usual));
        let fallbacks = [Effort::WithoutSymbols, Effort::WithTypos].map(whole);

        // Zoekt finds a whole word far faster in one case than in any.
        let matches_case = query.settings.matches_case
            || (query.paste.is_none() && clauses.iter().all(is_spelling));
        let mut asked = Vec::new();
        let mut write = |condition| {
            let text = searchable(condition)
                .query(matches_case)
                .filter(|query| !asked.contains(query))?;
            asked.push(text.clone());
            Some(text)
        };
        let too_short = MIN_LOCALLY_MISSPELT_CHARS..MIN_MISSPELT_CHARS;
        let is_too_short = |name: &&str| too_short.contains(&name.chars().count());
        let question = query.question.as_ref().map(|question| {
            let required = question
                .required
                .iter()
                .map(|clause| translate(clause, Effort::Usual));
            QuestionPlan::new(question, Condition::all(required))
        });
        Ok(Plan {
            question,
            guesses: guesses.into_iter().filter_map(&mut write).collect(),
            usual: usual.into_iter().filter_map(&mut write).collect(),
            fallbacks: fallbacks.into_iter().filter_map(write).collect(),
            caveat: (!matches_case && names.iter().any(is_too_short)).then(|| {
                format!("servers find near spellings only from {MIN_MISSPELT_CHARS} characters")
            }),
        })
    }
}

/// The name whose definition would be the clause's best result.
fn name(clause: &Expr) -> Option<&str> {
    match clause {
        Expr::Term(term) if term.role != Role::Use => {
            word(clause).or_else(|| Some(qualified(term)?.1))
        }
        _ => None,
    }
}

fn word(clause: &Expr) -> Option<&str> {
    match clause {
        Expr::Term(Term {
            text,
            form: Form::Word | Form::Spelling,
            role: Role::Any | Role::Definition,
        }) => Some(text),
        _ => None,
    }
}

fn is_spelling(clause: &Expr) -> bool {
    matches!(clause, Expr::Term(term) if matches!(term.form, Form::Spelling))
}
