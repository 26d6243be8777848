//! The limits past which a value is unknown. `docs/insight.md` states them.

use std::cell::Cell;

use crate::text::Cancel;

/// Brackets and prefix operators around one operand.
pub const MAX_NESTING: usize = 64;

/// Go's compiler stops integers at 512 bits; its smallest float, as a fraction, takes 1,075.
pub const MAX_NUMBER_BITS: u64 = 4096;

pub const MAX_STRING_BYTES: usize = 4 << 20;

/// The text that is read to expand the macros in one expression.
pub const MAX_EXPANSION_BYTES: usize = 64 << 10;

/// Operations and references under way at once. Fits a thread's stack even in a debug build.
const MAX_DEPTH: usize = 200;

/// For one question. A step is about one operation on small numbers.
const MAX_STEPS: usize = 8_000_000;

/// The work that one question may still do.
pub struct Budget {
    steps: Cell<usize>,
    depth: Cell<usize>,
    cancel: Cancel,
}

impl Budget {
    pub fn new(cancel: &Cancel) -> Budget {
        Budget {
            steps: Cell::new(MAX_STEPS),
            depth: Cell::new(0),
            cancel: cancel.clone(),
        }
    }

    /// `None` once the work has run out or been cancelled.
    pub fn spend(&self, steps: usize) -> Option<()> {
        self.steps.set(self.steps.get().saturating_sub(steps));
        (self.steps.get() > 0 && !self.cancel.is_cancelled()).then_some(())
    }

    /// Runs one level of a recursion, unless that is too deep.
    pub fn descend<T>(&self, work: impl FnOnce() -> Option<T>) -> Option<T> {
        self.spend(1)?;
        let depth = self.depth.get();
        if depth == MAX_DEPTH {
            return None;
        }
        self.depth.set(depth + 1);
        let result = work();
        self.depth.set(depth);
        result
    }
}
