//! Everything that the browser knows. Plain data: `update` changes it and `view` shows it.

mod insight;
mod jump_list;
mod marks;
mod menu;
mod outline;
mod per_file;
mod picker;
mod preview;
mod prompt;
mod prompt_item;
mod results;
mod search;
mod servers;
mod suggestion;

use std::sync::Arc;

use ratatui::layout::{Rect, Size};

pub use self::insight::{Entry, EntryKind, InsightPane, LineInsight};
pub use self::jump_list::{JumpEntry, JumpList};
pub use self::marks::{MAX_MARKS, Marks};
pub use self::menu::Menu;
pub use self::outline::IndexedOutline;
pub use self::per_file::PerFile;
pub use self::picker::{FilteredOutline, OutlinePicker};
pub use self::preview::{Cursor, Position, PreviewPane};
pub use self::prompt::{ChangeSource, Prompt, caret_offset, insert};
pub use self::prompt_item::MARK;
pub use self::results::{Item, Results};
pub use self::search::{SearchStatus, TypeAhead};
pub use self::servers::Servers;
use super::Preferences;
use super::event::Progress;
use super::keymap::Action;
use super::layout::{Layout, ListLayout, inside};
use crate::engine::insight::Annotation;
use crate::engine::{Activity, Counts, Diagnostic, Facet, Totals};

pub struct State {
    pub preferences: Preferences,
    pub size: Size,
    pub focus: Focus,
    pub is_zoomed: bool,
    pub shows_signals: bool,
    /// The first row shown of the help, while it is open.
    pub help: Option<usize>,
    /// Stands in the status line until the next key.
    pub notice: Option<Notice>,
    pub index: IndexStatus,

    pub prompt: Prompt,
    pub search: SearchStatus,
    pub servers: Servers,
    pub type_ahead: TypeAhead,
    pub results: Results,
    pub marks: Marks,
    /// `None` until the first count for the results shown.
    pub counts: Option<Counts>,
    pub facet_menu: Menu,
    pub suggestion_menu: Menu,
    pub preview_pane: PreviewPane,
    pub outlines: PerFile<Arc<IndexedOutline>>,
    pub values: PerFile<Vec<Annotation>>,
    pub picker: OutlinePicker,
    pub insight: InsightPane,
    pub origin: PeekOrigin,
    pub jump_list: JumpList,
    /// Past searches, oldest first.
    pub recent: Vec<String>,
    /// What is where in the last frame, for the mouse. Later ones lie on top.
    pub targets: Vec<(Rect, Target)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Focus {
    /// The input line and the results together.
    #[default]
    Query,
    Preview,
    Narrow,
    Outline,
    Insight,
}

impl Focus {
    /// Whether the preview follows a list's selection, for as long as nothing is chosen.
    pub fn is_peeking(self) -> bool {
        matches!(self, Focus::Outline | Focus::Insight)
    }
}

/// Where the user was before peeking, and goes back to if nothing is chosen.
#[derive(Clone, Copy, Default)]
pub struct PeekOrigin {
    pub position: Position,
    pub focus: Focus,
}

pub enum Notice {
    Done(String),
    Problem(String),
}

pub struct IndexStatus {
    pub repos: Vec<Arc<str>>,
    pub totals: Totals,
    pub activity: Activity,
    /// Whether the index has been up to date yet in this run.
    pub has_settled: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Action(Action),
    Result(usize),
    Suggestion(usize),
    Facet(usize),
    OutlineEntry(usize),
    InsightEntry(usize),
    /// A line of the preview, shown from this byte of the line, which stands at this column.
    Code {
        start: Cursor,
        column: usize,
    },
}

impl State {
    pub fn new(preferences: Preferences, repos: Vec<Arc<str>>, totals: Totals) -> State {
        State {
            preferences,
            size: Size::ZERO,
            focus: Focus::Query,
            is_zoomed: false,
            shows_signals: false,
            help: None,
            notice: None,
            index: IndexStatus {
                repos,
                totals,
                activity: Activity::Checking,
                has_settled: false,
            },
            prompt: Prompt::default(),
            search: SearchStatus::default(),
            servers: Servers::default(),
            type_ahead: TypeAhead::default(),
            results: Results::default(),
            marks: Marks::default(),
            counts: None,
            facet_menu: Menu::default(),
            suggestion_menu: Menu::default(),
            preview_pane: PreviewPane::default(),
            outlines: PerFile::default(),
            values: PerFile::default(),
            insight: InsightPane::default(),
            origin: PeekOrigin::default(),
            picker: OutlinePicker::default(),
            jump_list: JumpList::default(),
            recent: Vec::new(),
            targets: Vec::new(),
        }
    }

    pub fn layout(&self) -> Layout {
        Layout::new(self.size, self.focus, self.is_zoomed)
    }

    /// Where the results are hidden, the shape that they will have when they are shown.
    pub fn list_layout(&self) -> ListLayout {
        let mut list = self.layout().list;
        if list.is_empty() {
            list = Layout::new(self.size, Focus::Query, false).list;
        }
        ListLayout::new(list, self.shows_signals)
    }

    pub fn detail_rows(&self) -> usize {
        inside(self.layout().detail).height.into()
    }

    /// Whether a key that types a character goes to an input line.
    pub fn is_typing(&self) -> bool {
        self.help.is_none() && matches!(self.focus, Focus::Query | Focus::Outline)
    }

    /// Whether the results on screen are the final first page for the query on screen.
    pub fn has_first_page(&self) -> bool {
        !self.search.is_awaited && self.search.progress != Progress::Searching
    }

    /// Whether anything depends on how long it has waited.
    pub fn wants_ticks(&self) -> bool {
        self.search.progress == Progress::Searching || !self.type_ahead.keys.is_empty()
    }

    /// Whether the results on screen come from reading the query as a paste.
    pub fn is_pasted(&self) -> bool {
        self.prompt.query.paste.is_some() && !self.results.pasted.reading.is_empty()
    }

    pub fn has_nothing_to_search(&self) -> bool {
        self.index.has_settled && self.index.totals.files == 0 && self.servers.names.is_empty()
    }

    /// Whether every result is from the same repository.
    pub fn has_one_repo(&self) -> bool {
        self.index.repos.len() == 1 && self.servers.names.is_empty()
    }

    /// What kept the query from finding anything.
    pub fn query_error(&self) -> Option<&str> {
        let mut diagnostics = self.results.diagnostics.iter();
        diagnostics.find_map(|diagnostic| match diagnostic {
            Diagnostic::Problem(text) if self.results.items.is_empty() => Some(text.as_str()),
            _ => None,
        })
    }

    pub fn facets(&self) -> &[Facet] {
        self.counts.as_ref().map_or(&[], |counts| &counts.facets)
    }

    /// The outline of the file in the preview.
    pub fn outline(&self) -> Option<&Arc<IndexedOutline>> {
        self.outlines
            .get(&self.preview_pane.location()?.place.absolute)
    }

    /// What the Insight pane has on the file in the preview.
    pub fn line_insight(&self) -> Option<&LineInsight> {
        let place = &self
            .preview_pane
            .preview()
            .and(self.preview_pane.location())?
            .place;
        let shown = self.insight.shown.as_ref();
        shown.filter(|line_insight| line_insight.place == *place)
    }

    pub fn insight_entries(&self) -> &[Entry] {
        self.line_insight()
            .map_or(&[], |line_insight| &line_insight.entries)
    }
}

/// `1 file`, `12,345 files`.
pub fn counted(count: usize, noun: &str) -> String {
    let ending = if count == 1 { "" } else { "s" };
    format!("{} {noun}{ending}", indicatif::HumanCount(count as u64))
}
