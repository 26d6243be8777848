//! What the index says of a question in one segment.

use fixedbitset::FixedBitSet;

use crate::index::{FileId, NameHash, PassageFiles, PassageId, StemPosting};
use crate::search::plan::stem::PRESENT;

/// A strength of 1 as a byte. It leaves room for counts.
const FULL: u8 = 20;

#[derive(Default)]
pub struct Evidence {
    /// The files that are still in the running.
    pub files: FixedBitSet,
    /// For each term, in those files.
    pub terms: Vec<TermPostings>,
    /// For each identifier, in order of file.
    pub names: Vec<Vec<NameInFile>>,
    pub mentions: Vec<(FileId, Mention)>,
}

/// One word of the question, in all its forms.
pub struct TermPostings {
    occurrences: Vec<Occurrence>,
    /// The files that have any, each with the range of its own.
    runs: Vec<(FileId, u32, u32)>,
}

/// How common one word of the question is.
#[derive(Clone, Copy, Default)]
pub struct Frequency {
    /// How many files and passages have the word itself.
    pub files: usize,
    pub passages: usize,
    /// Whether any file has any form of it.
    pub is_known: bool,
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
    pub fn new(occurrences: Vec<Occurrence>, files: &PassageFiles) -> TermPostings {
        let file_of = |occurrence: &Occurrence| files.file_of(occurrence.passage).0;
        let mut runs = Vec::new();
        let mut start = 0;
        for run in occurrences.chunk_by(|a, b| file_of(a) == file_of(b)) {
            let end = start + run.len() as u32;
            runs.push((file_of(&run[0]), start, end));
            start = end;
        }
        TermPostings { occurrences, runs }
    }

    pub fn in_file(&self, file: FileId) -> &[Occurrence] {
        match self.runs.binary_search_by_key(&file, |run| run.0) {
            Ok(run) => &self.occurrences[self.runs[run].1 as usize..self.runs[run].2 as usize],
            Err(_) => &[],
        }
    }
}

impl std::ops::AddAssign for Frequency {
    fn add_assign(&mut self, more: Frequency) {
        self.files += more.files;
        self.passages += more.passages;
        self.is_known |= more.is_known;
    }
}
