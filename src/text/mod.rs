//! Bytes as text: decoding, lines, words and identifier parts. Knows nothing of languages.

mod cancel;
mod identifier;
mod lines;
mod reader;
mod sieve;
mod sketch;
mod visible;
mod words;

pub use cancel::Cancel;
pub use identifier::{fold_into, is_part_edge, key, parts, unfold};
pub use lines::Lines;
pub use reader::{Window, WindowReader, decoded, open_without_waiting, read_whole};
pub use sieve::{Pair, for_each_word_with};
pub use sketch::{Sketch, edits_between};
pub use visible::{stand_in, visible};
pub use words::{for_each_word, is_word_char, word_at};

/// A range of byte offsets into a text.
pub type Span = std::ops::Range<usize>;
