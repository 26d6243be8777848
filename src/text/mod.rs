//! Bytes as text: decoding, lines, words and identifier parts. Knows nothing of languages.

mod cancel;
mod chunks;
mod counted;
pub mod english;
mod identifier;
mod inflection;
mod lines;
mod prefilter;
mod reader;
mod sentence;
mod sketch;
mod span;
mod stems;
mod table;
mod visible;
mod words;

pub use cancel::{Cancel, Cancelled};
pub use chunks::{Chunk, ChunkReader};
pub use counted::counted;
pub use identifier::{fold_into, is_part_edge, is_same_spelling, key, parts, unfold};
pub use inflection::{capitalised, singular, uncapitalised};
pub use lines::{Lines, for_each_line_start};
pub use prefilter::{Needle, for_each_word_with};
pub use reader::{WINDOW_BYTES, Window, WindowReader, decoded, open_regular, read_whole};
pub use sentence::{first_sentence, on_one_line};
pub use sketch::{Sketch, edits_between};
pub use span::{Span, merged};
pub use stems::{Piece, for_each_piece, stem_of};
pub use table::{built_in_table, merged_tables};
pub use visible::{stand_in, visible};
pub use words::{
    continues_word, for_each_word, is_ascii_word, is_unspaced_letter, is_word_char, may_be_in_word,
    word_at,
};
