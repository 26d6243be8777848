//! Finds the formats that printed a message: one for each link of a wrapped error.

mod align;
mod concatenation;
mod formats;
mod line;
mod placeholder;
mod search;
mod signals;
mod template;

pub use self::align::Substitution;
pub use self::formats::marks;
use self::line::Line;
use self::search::MessageSearch;
use super::search::{Answer, PasteMatch, PasteSearch};
use crate::index::{Corruption, TermQuery};
use crate::query::paste::Message;
use crate::search::context::Interrupt;
use crate::search::retrieve::rare_terms::RareTerms;
use crate::syntax::Context;
use crate::text::key;

/// Places tie if they have this share of the best one's score.
const TIE_SHARE: f32 = 0.85;

/// How many places that tie stand with their link, before the next link.
const TIES_IN_FRONT: usize = 3;
impl PasteSearch<'_> {
    pub fn find_messages(&self, messages: &[Message]) -> Result<Answer, Interrupt> {
        let (mut front, mut back, mut links, mut lines) = (Vec::new(), Vec::new(), 0, 0);
        let mut is_final = false;
        for message in messages {
            let (found, is_conclusive) = self.find_links(message)?;
            is_final |= is_conclusive;
            links += found.len();
            lines += usize::from(!found.is_empty());
            for mut places in found {
                let least = TIE_SHARE * places[0].snippet.score();
                let is_tied = |found: &&PasteMatch| found.snippet.score() >= least;
                let tied = places.iter().take(TIES_IN_FRONT).filter(is_tied).count();
                back.extend(places.drain(tied..));
                front.extend(places);
            }
        }
        front.extend(back);
        let mut seen = foldhash::HashSet::default();
        front.retain(|found| seen.insert((found.file, found.snippet.offset)));
        let reading = match (messages.len(), links) {
            (1, 0) => "read as a message, but no string here prints it".into(),
            (1, 1) => "read as a message".into(),
            (1, _) => format!("read as a message of {links} links"),
            (all, _) => format!("read as {all} messages, {lines} found"),
        };
        let mut answer = Answer::new(front, reading);
        answer.pasted.is_final = is_final;
        Ok(answer)
    }

    /// The places of each link, the most specific link first, and whether the text can be nothing else.
    fn find_links(&self, message: &Message) -> Result<(Vec<Vec<PasteMatch>>, bool), Interrupt> {
        let mut line = Line::new(&message.text);
        if !self.paste.is_certain && self.is_one_name(&line)? {
            return Ok(Default::default());
        }
        line.add_substrings(|word| {
            let mut is_known = false;
            let lookup =
                (self.context.corpus).postings(word, self.context.cancel, |_, _| is_known = true);
            lookup.map(|()| is_known)
        })?;
        let terms = RareTerms::look_up(self.context, &line.terms, |posting| {
            (posting.occurrence(|context| context == Context::String)).is_some()
        })?;
        line.weigh(&terms);
        let mut search = MessageSearch::new(self, line, message.origin.as_ref(), terms);
        search.run()?;
        let is_conclusive = search.is_conclusive();
        Ok((search.into_links(), is_conclusive))
    }

    /// Whether the words spell an identifier, which is then what was asked for.
    fn is_one_name(&self, line: &Line) -> Result<bool, Corruption> {
        if !line.tokens.iter().all(|token| token.is_word) {
            return Ok(false);
        }
        let wanted = key(line.text.replace(' ', "").as_bytes());
        let mut is_known = false;
        for view in &self.context.corpus.segments {
            let query = TermQuery::Key(&wanted);
            view.segment
                .scan(query, self.context.cancel, &mut |word, _| {
                    is_known |= key(word) == wanted;
                    Ok(())
                })?;
        }
        Ok(is_known)
    }
}
