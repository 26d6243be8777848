//! The arms of a file's `#if`s, and what each means for code elsewhere in the file.

use crate::text::Span;

/// Within more `#if`s than this, nothing is certain.
const MAX_DEPTH: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arm(usize);

/// Whether some code is compiled, given that other code is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Presence {
    Never,
    Maybe,
    Always,
}

#[derive(Debug, Default)]
pub struct Branches {
    arms: Vec<ArmExtent>,
    /// The offsets at which the innermost arm changes, and what it becomes.
    changes: Vec<(usize, Option<Arm>)>,
}

#[derive(Debug)]
struct ArmExtent {
    span: Span,
    /// The arm that the `#if` itself opens.
    first: Arm,
    /// In a first arm, where the `#endif` is.
    endif: usize,
    parent: Option<Arm>,
    /// `Maybe`, unless the condition is settled in any build.
    presence: Presence,
}

impl Branches {
    pub fn current(&self) -> Option<Arm> {
        self.changes.last()?.1
    }

    pub fn at(&self, offset: usize) -> Option<Arm> {
        let changes = self.changes.partition_point(|(start, _)| *start <= offset);
        self.changes[..changes].last()?.1
    }

    /// `#if`
    pub fn open(&mut self, offset: usize, presence: Presence) {
        self.begin(offset, Arm(self.arms.len()), self.current(), presence);
    }

    /// `#else`, or `#elif`, which has a condition of its own.
    pub fn alternate(&mut self, offset: usize, has_condition: bool) {
        let Some(Arm(previous)) = self.current() else {
            return;
        };
        let previous = &mut self.arms[previous];
        previous.span.end = offset;
        let first = previous.first;
        let parent = previous.parent;
        let before = previous.presence;
        let presence = match (self.arms[first.0].presence, before) {
            (Presence::Always, _) => Presence::Never,
            (_, Presence::Never) if !has_condition => Presence::Always,
            _ => Presence::Maybe,
        };
        self.begin(offset, first, parent, presence);
    }

    /// `#endif`
    pub fn close(&mut self, offset: usize) {
        if let Some(Arm(last)) = self.current() {
            self.arms[last].span.end = offset;
            let ArmExtent { first, parent, .. } = self.arms[last];
            self.arms[first.0].endif = offset;
            self.changes.push((offset, parent));
        }
    }

    /// Whether code in `arm` is compiled whenever the code at `offset` is.
    pub fn presence(&self, arm: Option<Arm>, offset: usize) -> Presence {
        let enclosing = std::iter::successors(arm, |arm| self.arms[arm.0].parent);
        let mut presence = Presence::Always;
        for (depth, Arm(index)) in enclosing.enumerate() {
            let arm = &self.arms[index];
            let first = &self.arms[arm.first.0];
            if arm.span.contains(&offset) {
                break;
            } else if (first.span.start..first.endif).contains(&offset) {
                return Presence::Never;
            } else if depth == MAX_DEPTH {
                return presence.min(Presence::Maybe);
            }
            presence = presence.min(arm.presence);
        }
        presence
    }

    /// Whether code in `arm` is compiled whenever the file is.
    pub fn overall(&self, arm: Option<Arm>) -> Presence {
        self.presence(arm, usize::MAX)
    }

    fn begin(&mut self, offset: usize, first: Arm, parent: Option<Arm>, presence: Presence) {
        self.changes.push((offset, Some(Arm(self.arms.len()))));
        self.arms.push(ArmExtent {
            span: offset..usize::MAX,
            first,
            endif: usize::MAX,
            parent,
            presence,
        });
    }
}
