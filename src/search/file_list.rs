//! Lists files by their paths alone, for a file finder.

use bstr::ByteSlice;

use super::retrieve::PathSearch;
use crate::corpus::{Corpus, File, Place};
use crate::query::{Expr, Form, Query};
use crate::text::{Cancel, Cancelled, Span, merged};

#[derive(Clone, Debug, Default)]
pub struct FileList {
    /// Best first.
    pub files: Vec<FileMatch>,
    /// How many match, with those past the limit.
    pub total: usize,
}

#[derive(Clone, Debug)]
pub struct FileMatch {
    pub place: Place,
    /// What matched, as bytes of `place.relative`, in order and apart.
    pub spans: Vec<Span>,
    /// Whether it took a slip, or a loose reading of `file:`.
    pub is_approximate: bool,
}

/// Words match loosely. Phrases, regexes and whatever is negated or in an `OR` match as written.
pub fn list_files(
    corpus: &Corpus,
    folder: Option<&Place>,
    query: &Query,
    limit: usize,
    cancel: &Cancel,
) -> Result<FileList, Cancelled> {
    let mut words = Vec::new();
    let mut rest = Vec::new();
    let mut is_loosened = false;
    for clause in query.conjuncts() {
        match (clause, corpus.unmatched_piece(clause)) {
            (Expr::Term(term), _) if !matches!(term.form, Form::Phrase | Form::Regex(_)) => {
                words.push(term.text.clone())
            }
            (_, Some(piece)) => {
                words.push(piece.into());
                is_loosened = true;
            }
            _ => rest.push(clause),
        }
    }
    let matches_case = query.settings.matches_case;
    let search = PathSearch {
        corpus,
        words: &words,
        matches_case,
        min_closeness: 0.0,
        accepts: &|file| {
            rest.iter().all(|clause| holds(clause, file, matches_case))
                && folder.is_none_or(|folder| file.absolute().starts_with(&folder.absolute))
        },
    };
    let (ranked, total) = search.best(limit, cancel)?;
    let files = ranked.into_iter().map(|ranked| {
        let mut spans = merged(ranked.alignment.spans);
        spans.dedup_by(|next, last| {
            let touches = next.start == last.end;
            if touches {
                last.end = next.end;
            }
            touches
        });
        FileMatch {
            place: corpus.file(ranked.file).place(),
            spans,
            is_approximate: is_loosened || ranked.alignment.has_slip,
        }
    });
    Ok(FileList {
        files: files.collect(),
        total,
    })
}

/// Whether the expression is true of the file, with its path for its text.
fn holds(expr: &Expr, file: &File, matches_case: bool) -> bool {
    let holds = |inner| holds(inner, file, matches_case);
    match expr {
        Expr::Filter(filter) => file.passes(filter),
        Expr::Not(inner) => !holds(inner),
        Expr::And(all) => all.iter().all(holds),
        Expr::Or(choices) => choices.iter().any(holds),
        Expr::Term(term) => match &term.form {
            Form::Regex(pattern) => pattern.find_at(file.path, 0).is_some(),
            _ if matches_case => file.path.contains_str(&term.text),
            _ => file
                .path
                .to_lowercase()
                .contains_str(term.text.to_lowercase()),
        },
    }
}
