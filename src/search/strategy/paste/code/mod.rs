//! Finds pasted code, and each hunk of a diff.

mod piece;

use std::sync::Arc;

use self::piece::{CodePiece, Similarity};
use super::search::{PasteAnswer, PasteMatch, PasteSearch};
use crate::corpus::FileRef;
use crate::search::context::Interrupt;
use crate::search::hit::MatchKind;
use crate::search::retrieve::rare_terms::{RareTerms, Wanted, next_batch};
use crate::search::score::Score;
use crate::search::snippet::Snippet;
use crate::sort::MergeSort;
use crate::syntax::Document;
use crate::text::Span;

/// How many files are read at a time. The reading ends early once the code is found whole.
const BATCHES: [usize; 6] = [16, 16, 32, 64, 128, 256];

/// How much text is read for one piece, in words: about 20 MB.
const BUDGET_WORDS: u32 = 2_000_000;

/// Less of the best match than this is not worth showing.
const MIN_SCORE_SHARE: f32 = 0.7;

/// What all of the paste is worth. A file's kind only settles ties.
const WHOLE: f32 = 1000.0;
const FILE_KIND: f32 = 10.0;

impl PasteSearch<'_> {
    pub fn find_code(&self, pieces: &[String]) -> Result<PasteAnswer, Interrupt> {
        let mut front = Vec::new();
        let mut back = Vec::new();
        for piece in pieces {
            let mut snippets = self.find_piece(&CodePiece::new(piece))?.into_iter();
            front.extend(snippets.next());
            back.extend(snippets);
        }
        let unread = self.paste.unread.hunks;
        let reading = match (pieces.len(), front.len()) {
            (..=1, 0) => "read as code, but no file here has it".into(),
            (1, _) => "read as code".into(),
            (all, found) => format!("read as a diff of {} hunks, {found} found", all + unread),
        };
        front.extend(back);
        let mut answer = PasteAnswer::new(front, reading);
        if unread > 0 {
            answer
                .offer
                .leave_out(format!("; only the first {} were looked up", pieces.len()));
        }
        Ok(answer)
    }

    fn find_piece(&self, piece: &CodePiece) -> Result<Vec<PasteMatch>, Interrupt> {
        let context = self.context;
        let terms = RareTerms::look_up(context, &piece.terms(), |posting| {
            posting.path_role().is_none()
        })?;
        let mut candidates = self.candidates(
            &terms,
            Wanted {
                names: 0,
                ..terms.any(BATCHES.iter().sum())
            },
        );
        let mut found = Vec::<(f32, PasteMatch)>::new();
        let mut budget = BUDGET_WORDS;
        let mut best = 0.0;
        for size in BATCHES {
            let files = next_batch(context.corpus, &mut candidates, size, &mut budget);
            found.extend(context.read_each(
                &files,
                |at| *at,
                |&at, open| {
                    let all = open
                        .windows()
                        .filter_map(|window| self.find_in(piece, at, window));
                    all.max_by(|a, b| a.0.total_cmp(&b.0))
                },
            )?);
            if let Some((share, leader)) = found.iter().max_by(|a, b| a.0.total_cmp(&b.0)) {
                // Only a file with as many of the words can do as well.
                let least = share * terms.weight(terms.held(leader.file));
                candidates.retain(|candidate| terms.weight(candidate.held) >= least);
                best = *share;
            }
            if best >= 1.0 {
                break;
            }
        }
        found.retain(|(share, _)| *share >= MIN_SCORE_SHARE * best);
        found.merge_sort_by(|a, b| self.compare(&a.1, &b.1));
        Ok(found.into_iter().map(|(_, found)| found).collect())
    }

    fn find_in(
        &self,
        piece: &CodePiece,
        file: FileRef,
        document: Arc<Document>,
    ) -> Option<(f32, PasteMatch)> {
        let Similarity { share, marks } = piece.find_in(&document.text)?;
        let start = marks.first()?.start;
        let end = marks.last()?.end;
        let is_whole = share >= 1.0;
        let snippet = Snippet {
            lines: document.line_of(start)..=document.line_of(end - 1),
            offset: start,
            marks,
            kind: if is_whole {
                MatchKind::Exact
            } else {
                MatchKind::Reworded
            },
            defines: None,
            note: (!is_whole).then(|| format!("{}% of the paste", (100.0 * share) as u32)),
            signals: Vec::new(),
            document,
        };
        let mut found = PasteMatch { file, snippet };
        found.snippet.signals.add("source", FILE_KIND);
        self.add_priors(&mut found);
        found.snippet.signals.add("likeness", WHOLE * share);
        Some((share, found))
    }
}

pub fn marks(pieces: &[String], document: &Document, offset: usize) -> Option<Vec<Span>> {
    let found = pieces
        .iter()
        .filter_map(|piece| CodePiece::new(piece).find_in(&document.text));
    let mut all = found.map(|found| found.marks);
    all.find(|marks| marks.first().is_some_and(|first| first.start == offset))
}
