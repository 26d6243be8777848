//! How a query was read, and what came of that besides its hits.

use std::path::PathBuf;

use crate::query::paste::Frame;

#[derive(Clone, Debug, Default)]
pub enum ReadAs {
    /// The query language, which speaks for itself.
    #[default]
    Terms,
    Paste {
        offer: Offer,
        absent: Vec<AbsentFrame>,
    },
    Question(Offer),
    /// A path that files only fit loosely. It is a guess if the query did not look like one.
    LoosePath {
        offer: Offer,
        is_guess: bool,
    },
}

/// What a reading other than the query language offers.
#[derive(Clone, Debug, Default)]
pub struct Offer {
    /// How the text was understood, in a few words. Empty if that goes without saying.
    pub description: String,
    /// Whether the description tells of something that was left out.
    pub is_partial: bool,
    /// The files of its hits and their copies.
    pub files: Vec<PathBuf>,
    /// Whether the text is not also searched for as a query.
    pub is_final: bool,
}

/// A frame that is not in the roots.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AbsentFrame {
    /// How many hits come before it.
    pub position: usize,
    pub frame: Frame,
}

impl ReadAs {
    pub fn offer(&self) -> &Offer {
        static NONE: Offer = Offer {
            description: String::new(),
            is_partial: false,
            files: Vec::new(),
            is_final: false,
        };
        match self {
            ReadAs::Terms => &NONE,
            ReadAs::Paste { offer, .. }
            | ReadAs::Question(offer)
            | ReadAs::LoosePath { offer, .. } => offer,
        }
    }

    pub fn absent(&self) -> &[AbsentFrame] {
        match self {
            ReadAs::Paste { absent, .. } => absent,
            _ => &[],
        }
    }

    pub fn is_guess(&self) -> bool {
        matches!(self, ReadAs::LoosePath { is_guess: true, .. })
    }

    /// Whether a paste or a question has found anything.
    pub fn has_answer(&self) -> bool {
        !matches!(self, ReadAs::LoosePath { .. }) && !self.offer().files.is_empty()
    }

    /// Adds the files of a later reading to those of the one that answered first.
    pub(super) fn extend(&mut self, files: Vec<PathBuf>) {
        if let ReadAs::Paste { offer, .. } | ReadAs::Question(offer) = self {
            offer.files.extend(files);
        }
    }
}

impl Offer {
    /// Adds to the description what the hits do not cover.
    pub fn leave_out(&mut self, note: impl AsRef<str>) {
        self.description += note.as_ref();
        self.is_partial = true;
    }
}
