//! Explains code from its source alone: constants, conditions, loops and opcodes.
