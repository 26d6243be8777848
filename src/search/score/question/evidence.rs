//! What the index says of a question in one segment.

use crate::corpus::SegmentView;
use crate::index::{Corruption, FileId, NameHash, PassageId, StemPosting};
use crate::search::plan::stem::PRESENT;

/// A strength of 1 as a byte. It leaves room for counts.
const FULL: u8 = 20;

#[derive(Default)]
pub struct Evidence {
    /// For each term.
    pub terms: Vec<TermPostings>,
    /// For each identifier, in order of file.
    pub names: Vec<Vec<NameInFile>>,
    pub mentions: Vec<(FileId, Mention)>,
}

/// One word of the question, in all its forms.
pub struct TermPostings {
    occurrences: Vec<Occurrence>,
    /// The segment's live files that have any, each with the range of its own.
    runs: Vec<(FileId, u32, u32)>,
    /// How many files and passages have the word itself.
    pub files: usize,
    pub passages: usize,
}

/// One word in one passage. Each strength is that of the best form that stands there.
#[derive(Clone, Copy)]
pub struct Occurrence {
    pub passage: PassageId,
    pub count: Strength,
    pub anywhere: Strength,
    pub name: Strength,
    pub heading: Strength,
    pub text: Strength,
    pub owner: Strength,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Strength(u8);

#[derive(Clone, Copy)]
pub struct NameInFile {
    pub file: FileId,
    pub count: u8,
    pub is_defined: bool,
}

/// The strength is less where several files fit.
#[derive(Clone, Copy)]
pub enum Mention {
    Path {
        strength: f32,
    },
    Frame {
        strength: f32,
        /// How many frames in the roots lie further in.
        depth: usize,
        function: Option<NameHash>,
    },
}

impl Strength {
    #[inline]
    pub fn value(self) -> f32 {
        f32::from(self.0) * (1.0 / f32::from(FULL))
    }

    #[inline]
    pub fn is_present(self) -> bool {
        self.0 >= (PRESENT * f32::from(FULL)) as u8
    }
}

impl Occurrence {
    pub fn strength(value: f32) -> Strength {
        Strength((value * f32::from(FULL)).round() as u8)
    }

    #[inline]
    pub fn new(passage: PassageId, posting: StemPosting, strength: Strength) -> Occurrence {
        let within = |place| Strength(strength.0 * u8::from(posting.is_in(place)));
        Occurrence {
            passage,
            count: Strength(strength.0 * posting.count()),
            anywhere: strength,
            name: within(StemPosting::NAME),
            heading: within(StemPosting::HEADING),
            text: within(StemPosting::TEXT),
            owner: within(StemPosting::OWNER),
        }
    }

    /// Takes in another form's, if that is of the same passage.
    #[inline]
    pub fn absorb(&mut self, other: &Occurrence) -> bool {
        if self.passage != other.passage {
            return false;
        }
        self.count = Strength(self.count.0.saturating_add(other.count.0));
        self.anywhere = self.anywhere.max(other.anywhere);
        self.name = self.name.max(other.name);
        self.heading = self.heading.max(other.heading);
        self.text = self.text.max(other.text);
        self.owner = self.owner.max(other.owner);
        true
    }
}

impl TermPostings {
    /// `occurrences` are in order of passage.
    pub fn new(
        occurrences: Vec<Occurrence>,
        view: &SegmentView,
    ) -> Result<TermPostings, Corruption> {
        let mut postings = TermPostings {
            occurrences,
            runs: Vec::new(),
            files: 0,
            passages: 0,
        };
        if postings.occurrences.is_empty() {
            return Ok(postings);
        }
        let passages = view.segment.passages()?;
        let mut file = 0;
        let mut start = 0;
        while let Some(first) = postings.occurrences.get(start) {
            file = passages.file_of(first.passage, file)?;
            let end = passages.of_file(file).end;
            let mut count = 0;
            let mut present = 0;
            for occurrence in postings.occurrences[start..]
                .iter()
                .take_while(|occurrence| occurrence.passage < end)
            {
                count += 1;
                present += usize::from(occurrence.anywhere.is_present());
            }
            if view.files.contains(file) {
                postings
                    .runs
                    .push((file, start as u32, (start + count) as u32));
                postings.files += usize::from(present > 0);
                postings.passages += present;
            }
            start += count;
        }
        Ok(postings)
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    #[inline]
    pub fn by_file(&self) -> impl Iterator<Item = (FileId, &[Occurrence])> {
        let runs = self.runs.iter();
        runs.map(|&(file, start, end)| (file, &self.occurrences[start as usize..end as usize]))
    }

    pub fn in_file(&self, file: FileId) -> &[Occurrence] {
        match self.runs.binary_search_by_key(&file, |run| run.0) {
            Ok(run) => &self.occurrences[self.runs[run].1 as usize..self.runs[run].2 as usize],
            Err(_) => &[],
        }
    }
}
