//! Finds the formats that printed a message: one for each link of a wrapped error.

mod align;
mod concatenation;
mod formats;
mod line;
mod placeholder;
mod search;
mod signals;
mod template;
mod variants;

use foldhash::HashSet;

pub use self::align::Substitution;
pub use self::formats::marks;
use self::line::MessageLine;
use self::search::{MAX_PLACES_OF_A_LINK, MessageSearch};
use self::variants::NumberedWords;
use super::search::{PasteAnswer, PasteMatch, PasteSearch};
use crate::index::{Corruption, TermQuery};
use crate::query::paste::Message;
use crate::search::context::Interrupt;
use crate::search::retrieve::rare_terms::RareTerms;
use crate::syntax::Context;
use crate::text::key;

/// Places tie if they have this share of the best one's score.
const TIE_SHARE: f32 = 0.85;

/// How many tied places of a link are listed before the next link.
const TIES_IN_FRONT: usize = 3;

/// How many more lines are looked up, of those that differ from an earlier one only in numbers.
const MAX_VARIANTS: usize = 20;

/// The places of each link of one message.
type Links = Vec<Vec<PasteMatch>>;

/// What came of looking up a log's messages.
#[derive(Default)]
struct LogMatches {
    found: Vec<Links>,
    unread: usize,
    is_conclusive: bool,
}

impl PasteSearch<'_> {
    pub fn find_messages(&self, messages: &[Message]) -> Result<PasteAnswer, Interrupt> {
        let LogMatches {
            found,
            unread,
            is_conclusive,
        } = self.look_up(messages)?;
        let read = found.len();
        let lines = found.iter().filter(|links| !links.is_empty()).count();
        let links: Vec<_> = found.into_iter().flatten().collect();
        let count = links.len();
        let is_cut = links
            .iter()
            .any(|places| places.len() > MAX_PLACES_OF_A_LINK);
        let mut front = Vec::new();
        let mut back = Vec::new();
        for mut places in links {
            places.truncate(MAX_PLACES_OF_A_LINK);
            let least = TIE_SHARE * places[0].snippet.score();
            let is_tied = |found: &&PasteMatch| found.snippet.score() >= least;
            let tied = places.iter().take(TIES_IN_FRONT).filter(is_tied).count();
            back.extend(places.drain(tied..));
            front.extend(places);
        }
        front.extend(back);
        let mut seen = HashSet::default();
        front.retain(|found| seen.insert((found.file, found.snippet.offset)));
        let reading = match (read + unread, count) {
            (1, 0) => "read as a message, but no string here prints it".into(),
            (1, 1) => "read as a message".into(),
            (1, _) => format!("read as a message of {count} links"),
            (all, _) => format!("read as {all} messages, {lines} found"),
        };
        let mut answer = PasteAnswer::new(front, reading);
        answer.offer.is_final = is_conclusive;
        answer.is_weak = 2 * lines <= read;
        if unread > 0 {
            answer
                .offer
                .leave_out(format!("; only {read} were looked up"));
        }
        if is_cut {
            answer.offer.leave_out(format!(
                "; only the best {MAX_PLACES_OF_A_LINK} places of a message"
            ));
        }
        Ok(answer)
    }

    fn look_up(&self, messages: &[Message]) -> Result<LogMatches, Interrupt> {
        let mut matches = LogMatches {
            unread: self.paste.unread.messages,
            ..LogMatches::default()
        };
        let mut variants = 0;
        for first in messages {
            let mut known: Vec<NumberedWords> = Vec::new();
            for message in std::iter::once(first).chain(&first.variants) {
                if known.iter().any(|wording| wording.is_in(&message.text)) {
                    continue;
                }
                variants += usize::from(!known.is_empty());
                if !known.is_empty() && variants > MAX_VARIANTS {
                    matches.unread += 1;
                    continue;
                }
                let (links, is_conclusive) = self.find_links(message)?;
                known.push(NumberedWords::of(&message.text, &links));
                matches.found.push(links);
                matches.is_conclusive |= is_conclusive;
            }
        }
        Ok(matches)
    }

    /// The places of each link, the most specific link first, and whether the text can be nothing else.
    fn find_links(&self, message: &Message) -> Result<(Links, bool), Interrupt> {
        let mut line = MessageLine::new(&message.text);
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
    fn is_one_name(&self, line: &MessageLine) -> Result<bool, Corruption> {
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
