//! Divides a document into passages that each do one thing: a function or a type with its comment,
//! or a stretch of what lies between them. Their words are numbered, so that scoring them for
//! another question needs no second look at the text.

use std::convert::Infallible;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use foldhash::HashMap;

use super::bounds::SnippetBounds;
use crate::syntax::{Analysis, Context, DefinitionKind, Document, Outline, OutlineEntry};
use crate::text::{Span, fold_into, for_each_word};

/// What lies between definitions is taken this many lines at a time.
const STRETCH_LINES: usize = 30;

/// The functions within a longer one are passages of their own.
const MAX_WHOLE_LINES: usize = 200;

/// Bounds the work on definitions that nest without end.
const MAX_DEPTH: usize = 8;

pub struct Passages {
    pub passages: Vec<Passage>,
    /// The words of the text, in order.
    pub tokens: Vec<Token>,
    /// Where each distinct word first stands.
    pub words: Vec<Span>,
    /// The keys of those words, each with a line break after it, and where each starts.
    keys: Vec<u8>,
    key_starts: Vec<u32>,
}

#[derive(Clone, Copy)]
pub struct Token {
    pub start: u32,
    pub word: u32,
    pub passage: u32,
}

pub struct Passage {
    /// Those of a type take in its methods, whose words are not its own.
    pub lines: RangeInclusive<usize>,
    pub token_count: usize,
    pub definition: Option<Defined>,
}

pub struct Defined {
    pub name: Span,
    pub kind: DefinitionKind,
    /// The type that it is a member of.
    pub owner: Option<String>,
    /// From the start of its comment to the end of its first line, or of a docstring after that.
    pub head: Range<usize>,
}

impl Analysis for Passages {
    fn memory(&self, _: &Document) -> usize {
        size_of_val(&*self.tokens) + size_of_val(&*self.passages) + 2 * size_of_val(&*self.words)
    }
}

impl Passages {
    pub fn of(document: &Document, path: &[u8]) -> Arc<Passages> {
        let Ok(passages) = document.analysis(|| Ok::<_, Infallible>(Passages::new(document, path)));
        passages
    }

    /// The distinct words whose keys hold `piece`, with those keys.
    pub fn words_with<'a>(&'a self, piece: &'a [u8]) -> impl Iterator<Item = (usize, &'a [u8])> {
        let mut last = None;
        memchr::memmem::find_iter(&self.keys, piece).filter_map(move |at| {
            let word = self
                .key_starts
                .partition_point(|&start| start as usize <= at)
                - 1;
            let key = self.key_starts[word] as usize..self.key_starts[word + 1] as usize - 1;
            (last.replace(word) != Some(word)).then(|| (word, &self.keys[key]))
        })
    }

    fn new(document: &Document, path: &[u8]) -> Passages {
        let bounds = SnippetBounds::new(document, path);
        let (passages, by_row) = divide(document, &bounds);
        let mut all = Passages {
            passages,
            tokens: Vec::new(),
            words: Vec::new(),
            keys: Vec::new(),
            key_starts: vec![0],
        };
        let (text, first) = (&document.text[..], *document.lines().start());
        let (mut numbers, mut row, mut row_end) = (HashMap::default(), 0, 0);
        for_each_word(text, |span| {
            if span.start >= row_end {
                while document.span_of(first + row).end < span.start {
                    row += 1;
                }
                row_end = document.span_of(first + row).end;
            }
            if bounds.is_licence(span.start) {
                return;
            }
            let word = *numbers.entry(&text[span.clone()]).or_insert_with(|| {
                fold_into(&text[span.clone()], &mut all.keys);
                all.keys.push(b'\n');
                all.key_starts.push(all.keys.len() as u32);
                all.words.push(span.clone());
                all.words.len() as u32 - 1
            });
            let passage = by_row[row];

            all.passages[passage as usize].token_count += 1;
            all.tokens.push(Token {
                start: span.start as u32,
                word,
                passage,
            });
        });
        all
    }
}

/// The passages, and for each row of the document the one that it belongs to.
fn divide(document: &Document, bounds: &SnippetBounds) -> (Vec<Passage>, Vec<u32>) {
    const NONE: u32 = u32::MAX;
    let (first, last) = document.lines().into_inner();
    let (mut passages, mut by_row) = (Vec::new(), vec![NONE; last - first + 1]);
    let (outline, mut open) = (Outline::of(document, None), Vec::<&OutlineEntry>::new());
    let mut free_from = first;
    for (entry, found) in outline.entries.iter().zip(&document.markup().definitions) {
        open.truncate(entry.depth);
        let is_local = open.last().is_some_and(|outer| {
            outer.kind == DefinitionKind::Function
                && outer.extent.clone().count() <= MAX_WHOLE_LINES
        });
        let start = bounds.comment_start(entry.line, entry.kind).max(free_from);
        let is_block = entry.extent.end() > entry.extent.start()
            && (entry.kind > DefinitionKind::Member || document.language.is_prose_or_data());
        let is_passage = entry.kind >= DefinitionKind::Macro
            || is_block
            || (entry.kind == DefinitionKind::Declaration && start < entry.line);
        if is_passage && !is_local && start <= entry.line && open.len() < MAX_DEPTH {
            let lines = start..=*entry.extent.end();
            by_row[start - first..=lines.end() - first].fill(passages.len() as u32);
            let outer = open
                .iter()
                .rfind(|outer| outer.kind == DefinitionKind::Type);
            let definition = Defined {
                name: found.name.clone(),
                kind: entry.kind,
                owner: entry
                    .owner
                    .clone()
                    .or(outer.map(|outer| outer.name.clone())),
                head: document.span_of(start).start..head_end(document, entry),
            };
            passages.push(Passage {
                lines,
                token_count: 0,
                definition: Some(definition),
            });
            free_from = entry.line + 1;
        }
        open.push(entry);
    }
    let mut row = 0;
    while row < by_row.len() {
        let free = by_row[row..]
            .iter()
            .take(STRETCH_LINES)
            .take_while(|&&it| it == NONE)
            .count();
        if free > 0 {
            by_row[row..row + free].fill(passages.len() as u32);
            let lines = first + row..=first + row + free - 1;
            passages.push(Passage {
                lines,
                token_count: 0,
                definition: None,
            });
        }
        row += free.max(1);
    }
    (passages, by_row)
}

fn head_end(document: &Document, entry: &OutlineEntry) -> usize {
    /// A signature may take a few lines before its docstring.
    const MAX_SIGNATURE_LINES: usize = 12;
    let (regions, end) = (&document.markup().regions, document.span_of(entry.line).end);
    let latest = document
        .span_of((entry.line + MAX_SIGNATURE_LINES).min(*entry.extent.end()))
        .end;
    let after = regions[regions.partition_point(|region| region.span.start < end)..].iter();
    let mut near = after.take_while(|region| region.span.start < latest);
    let docstring = near.find(|region| {
        region.context == Context::String && document.text[region.span.clone()].ends_with(b"\"\"\"")
    });
    docstring.map_or(end, |region| region.span.end)
}
