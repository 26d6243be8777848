//! What a posting says about a word in a file, in one byte.

use crate::syntax::{Context, DefinitionKind};
use crate::text::{for_each_word, parts};
use crate::walk::{file_name, parent};

const CONTEXT_BITS: u8 = 0b111;
const DETAIL_SHIFT: u8 = 3;
const DETAIL_BITS: u8 = 0b11 << DETAIL_SHIFT;
const DEFINITION_SHIFT: u8 = 5;

/// From the least to the most telling.
const CONTEXTS: [Context; 3] = [Context::Comment, Context::String, Context::Code];

/// The counts that two bits stand for. Ranking saturates quickly, so more would be wasted.
const COUNTS: [u8; 4] = [1, 2, 5, 16];

const DEFINITIONS: [Option<DefinitionKind>; 8] = [
    None,
    Some(DefinitionKind::Member),
    Some(DefinitionKind::Declaration),
    Some(DefinitionKind::Variable),
    Some(DefinitionKind::Constant),
    Some(DefinitionKind::Macro),
    Some(DefinitionKind::Function),
    Some(DefinitionKind::Type),
];

/// The best occurrence of each posting. Which it is can't be foreseen, so nothing branches on it.
const OCCURRENCES: [Option<OccurrenceKind>; 256] = {
    let mut all = [None; 256];
    let mut posting = 0;
    while posting < all.len() {
        let definition = DEFINITIONS[posting >> DEFINITION_SHIFT];
        let mut next = 0;
        while next < CONTEXTS.len() {
            if posting & 1 << CONTEXTS[next] as u8 != 0 {
                all[posting] = Some(OccurrenceKind::of(CONTEXTS[next], definition));
            }
            next += 1;
        }
        posting += 1;
    }
    all
};

/// Bits 0–2: the contexts that the word stands in. Bits 3–4: about how often. Bits 5–7: its
/// strongest definition. With no context, the word is in the path and bits 3–4 say where.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Posting(pub(super) u8);

/// The best place that a word has in a text, from the least to the most telling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum OccurrenceKind {
    Comment,
    String,
    Use,
    Defined(DefinitionKind),
}

/// Where a word is in a path, from the least to the most telling.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum PathRole {
    Folder,
    /// The folder that holds the file, which often names its package.
    OwnFolder,
    InName,
    /// All of the name but its extension.
    Stem,
}

impl Posting {
    /// A comment defines nothing, so a definition's bit is free to mark the licence at a file's top.
    pub(super) const IN_LICENCE: Posting =
        Posting(1 << Context::Comment as u8 | 1 << DEFINITION_SHIFT);

    #[inline]
    pub(super) fn of_text(context: Context, definition: Option<DefinitionKind>) -> Posting {
        let definition = definition.filter(|_| context != Context::Comment);
        Posting(
            1 << context as u8 | definition.map_or(0, |kind| kind as u8 + 1) << DEFINITION_SHIFT,
        )
    }

    pub(super) fn of_path(role: PathRole) -> Posting {
        Posting((role as u8) << DETAIL_SHIFT)
    }

    /// Both postings of the text in one, before it is counted.
    #[inline]
    pub(super) fn and(self, other: Posting) -> Posting {
        let unmarked = |posting: Posting| match posting == Posting::IN_LICENCE && self != other {
            true => 0,
            false => posting.0,
        };
        let strongest = unmarked(self).max(unmarked(other));
        Posting((self.0 | other.0) & CONTEXT_BITS | strongest & !CONTEXT_BITS)
    }

    pub(super) fn counted(self, count: u8) -> Posting {
        let bucket = COUNTS
            .iter()
            .rposition(|&least| count >= least)
            .unwrap_or(0);
        Posting(self.0 | (bucket as u8) << DETAIL_SHIFT)
    }

    /// `None` for a posting in the text.
    pub fn path_role(self) -> Option<PathRole> {
        const ROLES: [PathRole; 4] = [
            PathRole::Folder,
            PathRole::OwnFolder,
            PathRole::InName,
            PathRole::Stem,
        ];
        (self.0 & CONTEXT_BITS == 0).then(|| ROLES[self.detail()])
    }

    /// The word's best occurrence among the contexts that `allows` accepts.
    #[inline]
    pub fn occurrence(self, allows: impl Fn(Context) -> bool) -> Option<OccurrenceKind> {
        let barred = CONTEXTS.map(|context| u8::from(!allows(context)) << context as u8);
        OCCURRENCES[usize::from(barred.iter().fold(self.0, |bits, bit| bits & !bit))]
    }

    /// Whether the word is nowhere in the text but in the licence at its top.
    #[inline]
    pub fn is_in_licence(self) -> bool {
        self.0 & !DETAIL_BITS == Posting::IN_LICENCE.0
    }

    /// For tables with a row for each posting.
    #[inline]
    pub fn number(self) -> usize {
        self.0.into()
    }

    /// A lower bound on how often the word occurs.
    pub fn count(self) -> u8 {
        COUNTS[self.detail()]
    }

    fn detail(self) -> usize {
        usize::from((self.0 & DETAIL_BITS) >> DETAIL_SHIFT)
    }
}

impl OccurrenceKind {
    pub const fn of(context: Context, definition: Option<DefinitionKind>) -> OccurrenceKind {
        match (context, definition) {
            (Context::Comment, _) => OccurrenceKind::Comment,
            (Context::String, None) => OccurrenceKind::String,
            (Context::Code, None) => OccurrenceKind::Use,
            // Some languages quote the name that they define: `variable "region"`.
            (Context::Code | Context::String, Some(kind)) => OccurrenceKind::Defined(kind),
        }
    }

    pub fn definition(self) -> Option<DefinitionKind> {
        match self {
            OccurrenceKind::Defined(kind) => Some(kind),
            _ => None,
        }
    }
}

/// The words of a path, and the parts of those in its file name.
pub fn for_each_path_word(path: &[u8], mut visit: impl FnMut(&[u8], PathRole)) {
    let folder = parent(path);
    let name = file_name(path);
    let own_folder_start = folder.len() - file_name(folder).len();
    for_each_word(folder, |word| {
        let is_own = word.start >= own_folder_start;
        visit(
            &folder[word],
            if is_own {
                PathRole::OwnFolder
            } else {
                PathRole::Folder
            },
        );
    });
    let stem = 0..memchr::memrchr(b'.', name).unwrap_or(name.len());
    for_each_word(name, |span| {
        let word = &name[span.clone()];
        if span.start > stem.end {
            // An extension is shared by too many files to say more than a folder does.
            return visit(word, PathRole::Folder);
        }
        visit(
            word,
            if span == stem {
                PathRole::Stem
            } else {
                PathRole::InName
            },
        );
        for part in parts(word).filter(|part| part.len() < word.len()) {
            visit(&word[part], PathRole::InName);
        }
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_posting_keeps_every_context_and_the_strongest_definition() {
        for kind in DEFINITIONS.into_iter().flatten() {
            let posting = Posting::of_text(Context::Comment, None)
                .and(Posting::of_text(Context::Code, Some(kind)))
                .and(Posting::of_text(
                    Context::Code,
                    Some(DefinitionKind::Member),
                ))
                .counted(7);
            assert_eq!(
                posting.occurrence(|_| true),
                Some(OccurrenceKind::Defined(kind))
            );
            assert_eq!(
                posting.occurrence(|c| c == Context::Comment),
                Some(OccurrenceKind::Comment)
            );
            assert_eq!(posting.occurrence(|c| c == Context::String), None);
            assert_eq!((posting.count(), posting.path_role()), (5, None));
        }
    }

    #[test]
    fn a_word_is_in_the_licence_only_while_it_is_nowhere_else() {
        let licence = Posting::IN_LICENCE;
        assert!(licence.and(licence).counted(2).is_in_licence());
        assert_eq!(licence.occurrence(|_| true), Some(OccurrenceKind::Comment));
        for context in CONTEXTS {
            let other = Posting::of_text(context, None);
            for both in [licence.and(other), other.and(licence)] {
                assert!(!both.is_in_licence());
                assert_eq!(both.occurrence(|_| true), other.occurrence(|_| true));
            }
        }
    }
}
