//! The `spelling` signal: how a match compares with others of its tier.

use crate::text::edits_between;

/// Another style loses to the typed one, unless it is the definition and that is a use.
pub const RESTYLED: i8 = -6;
pub const REORDERED: i8 = -8;
pub const AT_START: i8 = 2;
/// `cond` is more likely to mean `whileCond` than `second` or `conduit`.
pub const WHOLE_PARTS: i8 = 4;
/// A name with parts left out is further off than one with a slip.
pub const EXTRA_PARTS: i8 = -14;
/// The definition that a qualified name stands for comes before one that spells it out.
pub const QUALIFIED: i8 = 8;

/// The same for the setting that a dotted key stands for, though it is in a data file.
pub const NESTED_KEY: i8 = 20;

/// Lower case may be laziness.
pub const LAZY_CASE: i8 = 2;

/// Capitals and several parts were typed on purpose.
pub fn same_case(typed: &[u8], parts: usize) -> i8 {
    match (parts > 1, typed.iter().any(u8::is_ascii_uppercase)) {
        (true, _) => 12,
        (false, true) => 6,
        (false, false) => LAZY_CASE,
    }
}

/// The less of a word is left to type, the likelier it is the one.
pub fn share(typed: usize, whole: usize) -> i8 {
    (12 * typed / whole.max(1)) as i8
}

pub fn among_other_parts(typed: usize, whole: usize) -> i8 {
    2 * share(typed, whole) - 36
}

/// A second edit outweighs a definition. A slip leaves the case of the other letters alone.
pub fn edited(edits: u32, word: &[u8], typed: &[u8]) -> i8 {
    let keeps_case = edits_between(word, typed, edits).is_some();
    let case_points = same_case(typed, 1 + usize::from(typed.contains(&b'_')));
    i8::from(keeps_case) * case_points.min(6) - 26 * i8::from(edits > 1)
}
