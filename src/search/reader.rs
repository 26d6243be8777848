//! Takes one file of the corpus through the second stage. One that can't be read is passed over.

use super::candidates::Candidate;
use super::corpus::{Corpus, FileRef};
use super::documents::Windows;
use super::fit::Level;
use super::judge::{Judge, Shown};
use super::pool::Found;
use super::rank::{self, Tally, Weights};
use super::sheet::{Finder, Need};
use super::{Documents, Hit, Plan};
use crate::text::Cancel;

pub struct Reader<'a> {
    pub plan: &'a Plan,
    pub weights: &'a Weights,
    pub corpus: &'a Corpus,
    pub documents: &'a Documents,
    pub cancel: &'a Cancel,
}

impl Reader<'_> {
    /// The file's best passage. It is expected at `level`, but may turn out to be of a later one.
    pub fn best(&self, candidate: &Candidate, level: Level) -> Option<Found> {
        let mut finder = self.finder(candidate.file, level);
        let mut examined = finder.examine(self.open(&finder)?);
        let is_shown = examined.as_ref().is_some_and(|file| {
            file.level <= level
                && file
                    .sheet
                    .wanted(self.plan)
                    .any(|(_, spots)| !spots.is_empty())
        });
        let has_looser_words = self
            .plan
            .terms
            .iter()
            .filter_map(|term| term.word())
            .any(|word| word.reach() > level);
        // Words are the only terms that are matched a level at a time.
        if !is_shown && has_looser_words {
            finder.reach = Level::LAST;
            examined = finder.examine(self.open(&finder)?);
        }
        let examined = examined?;
        let mut hit = Judge::new(&finder, self.weights, &examined, &examined.sheet).best();
        add_signal(
            &mut hit,
            "repeated spelling",
            rank::REPEATED_SPELLING * f32::from(candidate.repeats),
        );
        Some(Found::new(candidate.file, examined.level, hit))
    }

    /// All the file's passages but the one on these lines.
    pub fn further(&self, file: FileRef, (start, end): (usize, usize)) -> Vec<Found> {
        let finder = self.finder(file, Level::LAST);
        let Some(examined) = self
            .open(&finder)
            .and_then(|windows| finder.examine(windows))
        else {
            return Vec::new();
        };
        let (mut shown, mut hits) = (Shown::from([(start, end)]), Vec::new());
        for document in self.open(&finder).into_iter().flatten() {
            let other =
                (document.offset != examined.sheet.document.offset).then(|| finder.sheet(document));
            let sheet = other.as_ref().unwrap_or(&examined.sheet);
            hits.extend(Judge::new(&finder, self.weights, &examined, sheet).further(&mut shown));
        }
        let found = |(level, mut hit)| {
            if self.plan.near.is_none() {
                add_signal(&mut hit, "further passage", rank::FURTHER_PASSAGE);
            }
            Found::new(file, level, hit)
        };
        hits.into_iter().map(found).collect()
    }

    fn finder(&self, file: FileRef, reach: Level) -> Finder<'_> {
        Finder {
            plan: self.plan,
            file: self.corpus.file(file),
            reach,
            need: Need::Everything,
            cancel: self.cancel,
        }
    }

    fn open(&self, finder: &Finder) -> Option<Windows> {
        let opened = (!self.cancel.is_cancelled()).then(|| {
            self.documents
                .open(&finder.file.absolute(), finder.file.language)
        });
        opened?.ok()
    }
}

fn add_signal(hit: &mut Hit, name: &'static str, points: f32) {
    hit.signals.add(name, points);
    hit.score += points;
}
