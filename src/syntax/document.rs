//! A file's text, with all that has been worked out from it: lines, markup, parse tree and analyses.

use std::any::Any;
use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::cells::{Cell, code_alone};
use super::hunk_lines::HunkLines;
use super::memory::{Charge, MemoryMeter};
use super::tree::{self, Tree};
use super::{Context, Definition, Language, Markup, lex};
use crate::text::{Cancel, Lines, Span, Window};

/// A whole file, or one window of a very large one. Lines are the file's own, counted from 1.
#[derive(Debug)]
pub struct Document {
    pub language: Language,
    pub text: Vec<u8>,
    /// Where `text` starts in the file.
    pub offset: u64,
    /// The part of `text` that no other window answers for. Only matches that start in it count.
    pub own: Span,
    /// A notebook's cells. With any, `text` is their rendering and not the file's JSON.
    pub cells: Vec<Cell>,
    /// If it is one side of a commit's change to a file.
    pub hunks: Option<HunkLines>,
    first_line: usize,
    /// How the comment or string began that is open where `text` starts, if one is.
    pub(super) opening: Vec<u8>,
    // Lazy, since most files that a search opens are dismissed on their text alone.
    rows: OnceLock<Lines>,
    markup: OnceLock<Markup>,
    /// The inner `None` is a text that can't be parsed.
    tree: Mutex<Option<Option<Tree>>>,
    analyses: Mutex<Vec<Arc<dyn Any + Send + Sync>>>,
    charge: Charge,
}

/// Something worked out from one document alone, and kept for as long as that is.
pub trait Analysis: Any + Send + Sync {
    /// About how many bytes it takes for this document.
    fn memory(&self, document: &Document) -> usize;
}

impl Document {
    /// It is lexed as if it started in no comment or string, unless it is given an `opening`.
    pub fn of_window(language: Language, window: Window) -> Document {
        Document {
            language,
            text: window.text,
            offset: window.offset,
            own: window.own,
            cells: Vec::new(),
            hunks: None,
            first_line: window.first_line,
            opening: Vec::new(),
            rows: OnceLock::new(),
            markup: OnceLock::new(),
            tree: Mutex::default(),
            analyses: Mutex::default(),
            charge: Charge::default(),
        }
    }

    pub fn of_text(language: Language, text: impl Into<Vec<u8>>) -> Document {
        let text = text.into();
        let window = Window {
            own: 0..text.len(),
            text,
            first_line: 1,
            offset: 0,
        };
        Document::of_window(language, window)
    }

    pub(super) fn of_cells(
        language: Language,
        text: Vec<u8>,
        markup: Markup,
        cells: Vec<Cell>,
    ) -> Document {
        Document {
            cells,
            markup: markup.into(),
            ..Document::of_text(language, text)
        }
    }

    /// The notebook's cell that holds this offset.
    pub fn cell_at(&self, offset: usize) -> Option<&Cell> {
        self.cells[..self.cells.partition_point(|cell| cell.span.start <= offset)].last()
    }

    /// Whether the offset is in a line that only stands around a commit's change, and can't match.
    #[inline]
    pub fn is_context(&self, offset: usize) -> bool {
        self.hunks
            .as_ref()
            .is_some_and(|hunks| !hunks.is_changed_at(offset))
    }

    /// Counts its memory, now and as it grows, on this meter.
    pub fn metered(mut self, meter: &MemoryMeter) -> Document {
        self.charge = meter.charge();
        self.charge
            .add(size_of::<Document>() + self.text.capacity());
        self
    }

    /// For one that is about to be dropped. Says how many bytes it counted for.
    pub fn stop_counting(&self) -> usize {
        self.charge.release()
    }

    pub fn markup(&self) -> &Markup {
        self.markup.get_or_init(|| {
            let mut markup = lex(self.language, &self.text_with_opening());
            markup.drop_start(self.opening.len());
            self.charge
                .add(size_of_val(&*markup.regions) + size_of_val(&*markup.definitions));
            markup
        })
    }

    /// The further names of its definitions, which the text does not spell.
    pub fn implied_names(&self) -> Vec<(String, &Definition)> {
        let Some(implied) = &self.language.table().implied else {
            return Vec::new();
        };
        // A search must not lex a file just to learn that it has none.
        if self.markup.get().is_none() && !implied.may_be_in(&self.text) {
            return Vec::new();
        }
        let definitions = self.markup().definitions.iter();
        definitions
            .filter_map(|definition| Some((implied.name(&self.text, definition)?, definition)))
            .collect()
    }

    /// The whole name that a word is part of, as the language spells it: `valid?`, `btn-primary`.
    pub fn name_around(&self, word: Span) -> Span {
        let markup = self.markup();
        // A string may name a style's class or a page's element, whatever language it stands in.
        let language = match markup.context_at(word.start) {
            Context::String => Language::named("css"),
            _ => markup.language_at(word.start),
        };
        language
            .unwrap_or(self.language)
            .table()
            .names
            .around(&self.text, word)
    }

    /// Whether a span leaves out some of a definition's name, other than its qualifiers: `valid` of `valid?`.
    pub fn is_piece_of(&self, span: &Span, Definition { name, .. }: &Definition) -> bool {
        let is_mark = |byte: &u8| byte.is_ascii_punctuation() && !b"_.:".contains(byte);
        let before = self.text[name.start..span.start.max(name.start)].last();
        let after = self.text[span.end.min(name.end)..name.end].first();
        !self.language.is_prose_or_data() && before.into_iter().chain(after).any(is_mark)
    }

    /// What a parser is to read. It has the offsets of `text`.
    pub fn code(&self) -> Cow<'_, [u8]> {
        match self.cells.is_empty() {
            true => Cow::Borrowed(&self.text),
            false => Cow::Owned(code_alone(self.language, &self.text, self.markup())),
        }
    }

    /// Parses on first use, which is far too slow for indexing or a first frame. `None` where the
    /// language has no grammar, the text is past the parser's limits, or `cancel` is set.
    pub fn tree(&self, cancel: &Cancel) -> Option<Tree> {
        let mut kept = self.tree.lock();
        if kept.is_none() {
            let tree = tree::parse(self.language, &self.code(), cancel).ok()?;
            self.charge.add(tree.as_ref().map_or(0, tree::memory));
            *kept = Some(tree);
        }
        kept.clone().flatten()
    }

    /// The analysis of this type, made by `analyse` on first use. A failed one is not kept.
    pub fn analysis<T: Analysis, E>(
        &self,
        analyse: impl FnOnce() -> Result<T, E>,
    ) -> Result<Arc<T>, E> {
        let find = |all: &[Arc<dyn Any + Send + Sync>]| {
            all.iter().find_map(|kept| kept.clone().downcast().ok())
        };
        if let Some(kept) = find(&self.analyses.lock()) {
            return Ok(kept);
        }
        // Unlocked meanwhile, since one analysis may ask for another.
        let new = Arc::new(analyse()?);
        let mut all = self.analyses.lock();
        Ok(find(&all).unwrap_or_else(|| {
            self.charge.add(new.memory(self));
            all.push(new.clone());
            new
        }))
    }

    pub fn lines(&self) -> RangeInclusive<usize> {
        self.first_line..=self.first_line + self.rows().count() - 1
    }

    pub fn line_of(&self, offset: usize) -> usize {
        self.first_line + self.rows().row_of(offset)
    }

    /// The line without its ending. Empty for a line outside the document.
    pub fn span_of(&self, line: usize) -> Span {
        let row = line.checked_sub(self.first_line).unwrap_or(usize::MAX);
        self.rows().span(&self.text, row)
    }

    pub fn line(&self, line: usize) -> &[u8] {
        &self.text[self.span_of(line)]
    }

    pub(super) fn text_with_opening(&self) -> Cow<'_, [u8]> {
        match &self.opening[..] {
            [] => Cow::Borrowed(&self.text),
            opening => Cow::Owned([opening, &self.text].concat()),
        }
    }

    pub(super) fn line_starts(&self) -> &[u32] {
        self.rows().starts()
    }

    fn rows(&self) -> &Lines {
        self.rows.get_or_init(|| {
            let rows = Lines::of(&self.text);
            self.charge.add(rows.count() * size_of::<u32>());
            rows
        })
    }
}
