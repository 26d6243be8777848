//! Everything that the browser knows. Plain data: `update` changes it and `view` shows it.

mod find;
mod focus;
mod geometry;
mod git;
mod insight;
mod jump_list;
mod listing;
mod marks;
mod menu;
mod navigation;
mod outline;
mod palette;
mod per_file;
mod picker;
mod preview;
mod prompt;
mod prompt_item;
mod reading;
mod results;
mod search;
mod servers;
mod suggestion;
mod total;
mod words;

use std::sync::Arc;

use ratatui::layout::{Rect, Size};

pub use self::find::Find;
pub use self::focus::{Focus, PeekOrigin};
pub use self::git::{BlameState, Detour, FileHistory, GitState};
pub use self::insight::{Entry, EntryKind, InsightPane, LineInsight};
pub use self::jump_list::{JumpEntry, JumpList};
pub use self::listing::{Fold, Item, ListChoice, Listing, Relation, Row, SiteDetail, bare_hit};
pub use self::marks::{MAX_MARKS, Marks};
pub use self::menu::Menu;
pub use self::navigation::{Answered, Navigation, Question, SiteList};
pub use self::outline::IndexedOutline;
pub use self::palette::Palette;
pub use self::per_file::PerFile;
pub use self::picker::{FilteredOutline, OutlinePicker};
pub use self::preview::{Cursor, Position, PreviewPane};
pub use self::prompt::{Author, ChangeSource, Prompt, caret_offset, insert};
pub use self::prompt_item::MARK;
pub use self::reading::Reading;
pub use self::results::Results;
pub use self::search::{SearchStatus, TypeAhead};
pub use self::servers::Servers;
pub use self::total::{MatchCount, Total};
use super::Preferences;
use super::event::{Generation, Progress};
use super::history::Recent;
use super::keymap::Action;

use crate::engine::insight::Annotation;
use crate::engine::{Activity, Counts, Diagnostic, Facet, Totals};

pub struct State {
    pub preferences: Preferences,
    pub size: Size,
    pub focus: Focus,
    /// `Query` or `List`: where leaving the preview leads.
    pub list_focus: Focus,
    pub is_zoomed: bool,
    pub shows_signals: bool,
    /// The first row shown of the help, while it is open.
    pub help: Option<usize>,
    pub palette: Option<Palette>,
    /// Stands in the status line until the next key.
    pub notice: Option<Notice>,
    pub index: IndexStatus,

    pub prompt: Prompt,
    pub search: SearchStatus,
    pub servers: Servers,
    pub type_ahead: TypeAhead,
    pub list: ListChoice,
    pub navigation: Navigation,
    pub results: Results,
    pub marks: Marks,
    /// `None` until the first count for the results shown.
    pub counts: Option<Counts>,
    pub facet_menu: Menu,
    pub suggestion_menu: Menu,
    pub preview_pane: PreviewPane,
    pub reading: Reading,
    pub outlines: PerFile<Arc<IndexedOutline>>,
    pub values: PerFile<Vec<Annotation>>,
    /// For the files on screen in the tree.
    pub match_counts: PerFile<MatchCount>,
    pub picker: OutlinePicker,
    pub insight: InsightPane,
    pub git: GitState,
    pub origin: PeekOrigin,
    pub jump_list: JumpList,
    pub recent: Recent,
    /// What is where in the last frame, for the mouse. Later ones lie on top.
    pub targets: Vec<(Rect, Target)>,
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
    /// Advances when files change.
    pub changes: Generation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Action(Action),
    Result(usize),
    Suggestion(usize),
    Facet(usize),
    OutlineEntry(usize),
    InsightEntry(usize),
    PaletteEntry(usize),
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
            list_focus: Focus::Query,
            is_zoomed: false,
            shows_signals: false,
            help: None,
            palette: None,
            notice: None,
            index: IndexStatus {
                repos,
                totals,
                activity: Activity::Checking,
                has_settled: false,
                changes: Generation::default(),
            },
            prompt: Prompt::default(),
            // The first event then asks for the start screen's folders.
            search: SearchStatus {
                is_outdated: true,
                ..SearchStatus::default()
            },
            servers: Servers::default(),
            type_ahead: TypeAhead::default(),
            list: ListChoice::default(),
            navigation: Navigation::default(),
            results: Results::default(),
            marks: Marks::default(),
            counts: None,
            facet_menu: Menu::default(),
            suggestion_menu: Menu::default(),
            preview_pane: PreviewPane::default(),
            reading: Reading::default(),
            outlines: PerFile::default(),
            values: PerFile::default(),
            match_counts: PerFile::default(),
            insight: InsightPane::default(),
            git: GitState::default(),
            origin: PeekOrigin::default(),
            picker: OutlinePicker::default(),
            jump_list: JumpList::default(),
            recent: Recent::default(),
            targets: Vec::new(),
        }
    }

    /// Whether the results on screen are the final first page for the query on screen.
    pub fn has_first_page(&self) -> bool {
        !self.search.is_awaited && self.search.progress != Progress::Searching
    }

    /// Whether anything depends on how long it has waited.
    pub fn wants_ticks(&self) -> bool {
        self.search.progress == Progress::Searching
            || !self.type_ahead.keys.is_empty()
            || (self.navigation.is_pending() && !self.navigation.is_slow())
    }

    /// Whether the results on screen come from reading the query as a paste.
    pub fn is_pasted(&self) -> bool {
        self.prompt.query.paste.is_some() && !self.results.read_as.offer().description.is_empty()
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

    /// The name under the cursor comes first for a reader, who has put the cursor there.
    pub fn insight_entries(&self) -> Vec<&Entry> {
        let Some(LineInsight { entries, .. }) = self.line_insight() else {
            return Vec::new();
        };
        let has_value = |name: &str| {
            let mut constants = entries
                .iter()
                .take_while(|it| it.kind == EntryKind::Constant);
            constants.any(|constant| constant.name == name)
        };
        let signature = self.insight.signature.iter();
        let signature =
            signature.filter(|it| it.kind == EntryKind::Summary || !has_value(&it.name));
        let focus = if self.focus.is_peeking() {
            self.origin.focus
        } else {
            self.focus
        };
        match focus {
            Focus::Preview => signature.chain(entries).collect(),
            _ => entries.iter().chain(signature).collect(),
        }
    }
}
