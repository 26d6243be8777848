//! Finds where pasted text came from. The index's rarest words choose a few files to read, so the
//! answer is the best places rather than all of them.

mod code;
mod frames;
mod message;
mod routes;
mod search;
mod tokens;

use std::sync::Arc;

pub use message::Substitution;
use search::{PasteAnswer, PasteSearch};

use super::{Progress, Strategy};
use crate::corpus::Place;
use crate::query::paste::{Interpretation, Paste, words_after_location};
use crate::query::{Authorship, Query};
use crate::search::collect::{Collector, ReadAs};
use crate::search::context::{Context, Interrupt};
use crate::search::hit::MatchKind;
use crate::syntax::Document;
use crate::text::Span;

pub struct PasteStrategy {
    paste: Arc<Paste>,
    text: String,
}

impl PasteStrategy {
    pub fn of(query: &Query) -> Option<PasteStrategy> {
        Some(PasteStrategy {
            paste: query.paste.clone()?,
            text: query.text.clone(),
        })
    }
}

impl Strategy for PasteStrategy {
    fn step(
        &mut self,
        context: &Context,
        collector: &mut Collector,
    ) -> Result<Progress, Interrupt> {
        let search = |paste| PasteSearch { paste, context };
        let whole;
        let mut paste = Some(&*self.paste);
        if search(&self.paste).has_false_filter() {
            whole = Paste::of_whole(&self.text);
            paste = whole.as_ref();
        }
        let Some(search) = paste.map(search) else {
            return Ok(Progress::Done);
        };
        let PasteAnswer {
            found,
            mut offer,
            absent,
            ..
        } = answer(&search)?;
        let is_location = found
            .iter()
            .any(|found| found.snippet.kind == MatchKind::Location);
        let text = &self.text[search.paste.span.clone()];
        if is_location && let Some((words, query)) = words_after_location(text) {
            offer.leave_out(format!(", ignoring `{words}`; try `{query}`"));
        }
        let files = found
            .iter()
            .map(|found| context.corpus.file(found.file).absolute());
        offer.files = files.collect();
        let is_final = offer.is_final;
        collector.read_as = ReadAs::Paste { offer, absent };
        let hits = found.into_iter().map(|found| search.hit(found));
        collector.serve_in_order(hits, "order in the paste");

        Ok(if is_final {
            Progress::Final
        } else {
            Progress::Done
        })
    }
}

/// The answer to the first reading that has one.
fn answer(search: &PasteSearch) -> Result<PasteAnswer, Interrupt> {
    let paste = search.paste;
    let mut outside = PasteAnswer::default();
    for reading in &paste.readings {
        let mut answer = match reading {
            Interpretation::Frames(frames) => search.find_frames(frames)?,
            Interpretation::Code(pieces) => search.find_code(pieces)?,
            Interpretation::Messages(messages) => search.find_messages(messages)?,
            Interpretation::Request(request) => search.find_routes(request)?,
        };
        // The sentences of a report also resemble a message or two.
        if answer.is_weak && !answer.found.is_empty() && paste.authorship == Authorship::Unclear {
            continue;
        }
        if !answer.found.is_empty() {
            answer.offer.is_final |= paste.is_certain;
            return Ok(answer);
        }
        if outside.offer.description.is_empty() && paste.is_certain {
            outside = answer;
        }
    }
    outside.offer.is_final = !outside.absent.is_empty();
    Ok(outside)
}

/// What there is of the paste at `offset`, where one of its hits lies: the matches and the values.
pub fn marks(
    paste: &Paste,
    place: &Place,
    document: &Document,
    offset: usize,
) -> Option<(Vec<Span>, Vec<Substitution>)> {
    let path = place.relative.as_os_str().as_encoded_bytes();
    paste.readings.iter().find_map(|reading| match reading {
        Interpretation::Frames(frames) => {
            Some((frames::marks(frames, path, document, offset)?, vec![]))
        }
        Interpretation::Code(pieces) => Some((code::marks(pieces, document, offset)?, vec![])),
        Interpretation::Messages(messages) => message::marks(messages, document, offset),
        Interpretation::Request(request) => routes::marks(request, path, document, offset),
    })
}
