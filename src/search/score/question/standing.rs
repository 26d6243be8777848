//! The signals that no single word gives: what a passage and its file are, and where they stand.

use super::QuestionScorer;
use super::signals::Signal;
use super::tally::Tally;
use crate::corpus::{File, FileRef};
use crate::index::{PassageRecord, Passages};
use crate::resolve::platform;
use crate::search::score::priors;
use crate::syntax::DefinitionKind;
use crate::walk::FileFlags;

const MAX_CREDITED_FILE_WORDS: f32 = 20_000.0;

/// The signal's value is 1 for a passage that is this many points behind.
const LEAD_POINTS: f32 = 10.0;

/// A passage's place among those of its file.
#[derive(Clone, Copy, Default)]
pub struct Order {
    /// How many are better.
    pub earlier: usize,
    /// The points by which the best of them leads it.
    pub lead: f32,
}

impl QuestionScorer<'_> {
    /// What a file gains whatever it holds, if it passes the question's filters.
    pub fn prior(&self, at: FileRef) -> Option<f32> {
        let file = self.corpus.file(at);
        let mut score = 0.0;
        self.weigh_file(&file, &mut score);
        let mut required = self.question.required.iter();
        required
            .all(|clause| file.passes_clause(clause))
            .then_some(score)
    }

    /// Gives no less than [`QuestionScorer::prior`] for each file, and far sooner.
    pub fn prior_ceiling(&self) -> impl Fn(FileRef) -> f32 {
        // Length is the only prior that is no penalty.
        let mut longest = 0.0_f32;
        longest.add(
            &self.whole,
            Signal::FileLength,
            MAX_CREDITED_FILE_WORDS.ln_1p(),
        );
        move |at| {
            let mut score = longest.max(0.0);
            let view = &self.corpus.segments[at.segment as usize];
            self.weigh_place(view.flags_and_depth(at.file as usize), &mut score);
            score
        }
    }

    /// The part of a file's score that is too dear to work out for every file.
    pub fn standing(&self, at: FileRef, importers: usize) -> f32 {
        let mut score = 0.0;
        self.weigh_standing(at, importers, &mut score);
        score
    }

    /// What a passage loses or gains by the better ones in its file.
    pub fn after_others(&self, order: Order) -> f32 {
        let mut score = 0.0;
        self.weigh_order(order, &mut score);
        score
    }

    #[inline]
    pub(super) fn weigh_shape(&self, record: &PassageRecord, tally: &mut impl Tally) {
        let parts = record.name_parts();
        if record.is_test() && !self.requested.has(FileFlags::TEST) {
            tally.add(&self.whole, Signal::Test, 1.0);
        }
        tally.add(
            &self.whole,
            Signal::Function,
            f32::from(record.defines(DefinitionKind::Function)),
        );
        tally.add(
            &self.whole,
            Signal::Type,
            f32::from(record.defines(DefinitionKind::Type)),
        );
        tally.add(
            &self.whole,
            Signal::Length,
            self.lengths[usize::from(record.length)].1,
        );
        tally.add(
            &self.whole,
            Signal::ShortName,
            f32::from(parts > 0) / f32::from(parts.max(1)),
        );
    }

    /// Tests and manuals speak of all that the code does, and in a question's own words.
    #[inline]
    pub(super) fn weigh_file(&self, file: &File, tally: &mut impl Tally) {
        self.weigh_place((file.flags, file.depth), tally);
        tally.add(
            &self.whole,
            Signal::Prose,
            f32::from(file.language.is_prose_or_data()),
        );
        tally.add(
            &self.whole,
            Signal::Header,
            f32::from(file.path.ends_with(b".h")),
        );
        tally.add(&self.whole, Signal::Size, priors::excess_doublings(file));
        tally.add(
            &self.whole,
            Signal::FileLength,
            (file.words as f32).min(MAX_CREDITED_FILE_WORDS).ln_1p(),
        );
    }

    #[inline(always)]
    fn weigh_place(&self, (flags, depth): (FileFlags, u8), tally: &mut impl Tally) {
        let flags = flags.without(self.requested);
        for (signal, flag) in [
            (Signal::Test, FileFlags::TEST),
            (Signal::Vendored, FileFlags::VENDORED),
            (Signal::Generated, FileFlags::GENERATED),
            (Signal::Tool, FileFlags::AUXILIARY),
            (Signal::Stubs, FileFlags::TYPE_STUBS),
        ] {
            tally.add(&self.whole, signal, f32::from(flags.has(flag)));
        }
        tally.add(&self.whole, Signal::Depth, f32::from(depth));
    }

    fn share_in_path(&self, at: FileRef) -> f32 {
        let Ok(Passages { first: path, .. }) = self.corpus.passages(at) else {
            // The postings were read through these, so any damage has been reported.
            return 0.0;
        };
        let terms = self.evidence[at.segment as usize].terms.iter().enumerate();
        let in_path = terms.filter_map(|(term, postings)| {
            let first = postings
                .in_file(at.file as usize)
                .first()
                .filter(|first| first.passage == path)?;
            Some(self.share(term) * first.anywhere.value())
        });
        in_path.sum()
    }

    pub(super) fn weigh_standing(&self, at: FileRef, importers: usize, tally: &mut impl Tally) {
        let file = self.corpus.file(at);
        let mut title = self
            .question
            .terms
            .iter()
            .filter(|term| term.mentions.title > 0.0);
        // A file for another system or processor mostly has a twin for this one.
        let is_foreign = platform::is_foreign(file.path)
            && title.all(|term| platform::is_ours(&term.word).is_none());
        tally.add(&self.whole, Signal::OtherPlatform, f32::from(is_foreign));
        // The first word in a path says which part of the tree is meant, and each further one adds less.
        tally.add(&self.whole, Signal::SomePath, self.share_in_path(at).sqrt());
        tally.add(&self.whole, Signal::Usage, (importers as f32).ln_1p());
        tally.add(
            &self.whole,
            Signal::Translation,
            f32::from(priors::is_translation(&file)),
        );
    }

    /// In a small tree, the next file is likelier to add something; in a huge one, the best file's
    /// second passage beats the tenth file's best.
    pub(super) fn weigh_order(&self, Order { earlier, lead }: Order, tally: &mut impl Tally) {
        let smallness = (1.0 - (self.corpus.file_count as f32).ln() / 9.5).max(0.1);
        tally.add(
            &self.whole,
            Signal::Further,
            smallness * (earlier as f32).sqrt(),
        );
        tally.add(&self.whole, Signal::BestOfFile, lead / LEAD_POINTS);
    }
}
