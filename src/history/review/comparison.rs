//! A file beside its other version, for reading: which lines stand for which, and which words changed.

use std::ops::Range;
use std::sync::Arc;

use imara_diff::{Algorithm, Diff, InternedInput};

use crate::git::Hunk;
use crate::syntax::Document;
use crate::text::{Span, is_ascii_word};

/// A longer stretch was rewritten, and marking its words would help nobody.
const MAX_COMPARED_BYTES: usize = 8 << 10;

#[derive(Debug)]
pub struct Comparison {
    pub other: Arc<Document>,
    /// Whether the file that is being read is the earlier one.
    pub is_old: bool,
    /// In order.
    pub blocks: Vec<Block>,
    /// Offsets into each text, in order.
    pub own_words: Vec<Span>,
    pub other_words: Vec<Span>,
}

/// A hunk, seen from the file that is being read.
#[derive(Debug)]
pub struct Block {
    pub own: Range<usize>,
    pub other: Range<usize>,
}

impl Comparison {
    pub fn of(own: &Document, other: Arc<Document>, hunks: &[Hunk], is_old: bool) -> Comparison {
        let block = |Hunk { old, new }: Hunk| {
            let (own, other) = if is_old { (old, new) } else { (new, old) };
            // Git counts from 0 on the side that has no file.
            let from_one = |lines: Range<usize>| lines.start.max(1)..lines.end.max(1);
            Block {
                own: from_one(own),
                other: from_one(other),
            }
        };
        let blocks: Vec<_> = hunks.iter().cloned().map(block).collect();
        let mut own_words = Vec::new();
        let mut other_words = Vec::new();
        for block in &blocks {
            if let Some((own, other)) = changed_words(own, &block.own, &other, &block.other) {
                own_words.extend(own);
                other_words.extend(other);
            }
        }
        Comparison {
            other,
            is_old,
            blocks,
            own_words,
            other_words,
        }
    }

    /// The last block that starts at or above a line.
    pub fn block_from(&self, line: usize) -> Option<&Block> {
        self.blocks[..self.blocks.partition_point(|block| block.own.start <= line)].last()
    }

    /// The same line in the other version or, if it changed, the nearest.
    pub fn counterpart(&self, line: usize) -> usize {
        match self.block_from(line) {
            None => line,
            Some(Block { own, other }) if line >= own.end => other.end + (line - own.end),
            Some(Block { own, other }) => {
                other.start + (line - own.start).min(other.len().saturating_sub(1))
            }
        }
    }
}

/// `None` unless at least a third of the shorter stretch stays.
fn changed_words(
    own: &Document,
    own_lines: &Range<usize>,
    other: &Document,
    other_lines: &Range<usize>,
) -> Option<(Vec<Span>, Vec<Span>)> {
    let before = tokens(own, own_lines)?;
    let after = tokens(other, other_lines)?;
    let mut input = InternedInput::default();
    input.update_before(before.iter().map(|token| &own.text[token.clone()]));
    input.update_after(after.iter().map(|token| &other.text[token.clone()]));
    let diff = Diff::compute(Algorithm::Myers, &input);
    let kept = before.len() - diff.count_removals() as usize;
    let span = |tokens: &[Span], run: Range<u32>| {
        let run = &tokens[run.start as usize..run.end as usize];
        Some(run.first()?.start..run.last()?.end)
    };
    let own_words = diff.hunks().filter_map(|hunk| span(&before, hunk.before));
    let other_words = diff.hunks().filter_map(|hunk| span(&after, hunk.after));
    (3 * kept >= before.len().min(after.len()))
        .then(|| (own_words.collect(), other_words.collect()))
}

/// Each word, and each other byte but white space.
fn tokens(document: &Document, lines: &Range<usize>) -> Option<Vec<Span>> {
    let last = lines
        .clone()
        .next_back()
        .filter(|last| document.lines().contains(last))?;
    let span = document.span_of(lines.start).start..document.span_of(last).end;
    if span.len() > MAX_COMPARED_BYTES {
        return None;
    }
    let is_letter = |at: usize| is_ascii_word(document.text[at]) || !document.text[at].is_ascii();
    let mut tokens = Vec::<Span>::new();
    for at in span.filter(|at| !document.text[*at].is_ascii_whitespace()) {
        match tokens.last_mut() {
            Some(word) if word.end == at && is_letter(at) && is_letter(word.start) => word.end += 1,
            _ => tokens.push(at..at + 1),
        }
    }
    Some(tokens)
}
