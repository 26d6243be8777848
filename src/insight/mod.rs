//! Explains code from its source alone: constants, conditions, loops and opcodes.

mod constants;

pub use constants::{Constant, Constants, Value, flags_adding_up_to};
