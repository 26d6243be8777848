//! Everything that the browser knows. Plain data: `update` changes it and `view` shows it.

mod answer;
mod click_target;
mod comparison;
mod find;
mod finding;
mod focus;
mod geometry;
mod git;
mod insight;
mod item;
mod jump_list;
mod landmarks;
mod list_choice;
mod marks;
mod menu;
mod navigation;
mod outline;
mod per_file;
mod position;
mod preview;
mod prompt;
mod prompt_item;
mod quote;
mod reading;
mod results;
mod review;
mod search;
mod servers;
mod suggestion;
mod total;
mod words;

use std::sync::Arc;

use ratatui::layout::{Rect, Size};

pub use self::answer::{Answered, Inquiry, SiteGroup, SiteList};
pub use self::click_target::ClickTarget;
pub use self::find::Find;
pub use self::finding::{Finding, FindingKind, LineInsight};
pub use self::git::{BlameState, FileHistory, GitState};
pub use self::insight::InsightState;
pub use self::item::{FileRow, Fold, ListItem, Row, Use};
pub use self::jump_list::{JumpEntry, JumpList};
pub use self::list_choice::ListChoice;
pub use self::marks::{MAX_MARKS, Marks};
pub use self::menu::{Menu, steps};
pub use self::navigation::Navigation;
pub use self::outline::IndexedOutline;
pub use self::per_file::PerFile;
pub use self::position::{Cursor, Position};
pub use self::preview::PreviewPane;
pub use self::prompt::{Author, ChangeSource, Prompt, caret_offset, insert};
pub use self::prompt_item::PASTE_SIGN;
pub use self::quote::Quote;
pub use self::reading::Reader;
pub use self::results::{Divider, Results};
pub use self::review::{ReviewRow, ReviewState};
pub use self::search::{SearchStatus, TypeAhead};
pub use self::servers::Servers;
pub use self::total::{MatchCount, Total};
use super::Preferences;
use super::generation::Generation;
use super::history::Recent;
use super::jobs::{MatchCounts, Outlines, Progress, ReadQuotes, Values};
use super::modes::Modes;
use super::panes::{LoadNotes, MapFolder};
use super::request::Request;
use crate::engine::{Activity, Counts, Diagnostic, Location, Place, Totals};

pub struct State {
    pub preferences: Preferences,
    pub size: Size,
    pub modes: Modes,
    pub shows_signals: bool,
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
    pub export: Request<ReadQuotes>,
    pub suggestion_menu: Menu,
    /// What the preview shows instead of the selected row, until another is selected.
    pub detour: Option<Location>,
    pub preview_pane: PreviewPane,
    pub reader: Reader,
    pub outlines: PerFile<Outlines>,
    pub values: PerFile<Values>,
    /// For the files on screen in the tree.
    pub match_counts: PerFile<MatchCounts>,
    pub map: Request<MapFolder>,
    pub notes: Request<LoadNotes>,
    pub insight: InsightState,
    pub git: GitState,
    pub review: Option<ReviewState>,
    pub jump_list: JumpList,
    pub recent: Recent,
    /// Where the last run in these roots stopped.
    pub last_place: Option<Location>,
    /// What is where in the last frame, for the mouse. Later ones lie on top.
    pub targets: Vec<(Rect, ClickTarget)>,
}

pub enum Notice {
    Done(String),
    Problem(String),
}

pub struct IndexStatus {
    pub roots: Vec<Place>,
    pub totals: Totals,
    pub activity: Activity,
    /// Whether the index has been up to date yet in this run.
    pub has_settled: bool,
    /// Renewed when files change.
    pub changes: Generation,
}

impl Notice {
    pub fn with_caveat(done: String, caveat: Option<&str>) -> Notice {
        match caveat {
            Some(caveat) => Notice::Problem(format!("{done}; {caveat}")),
            None => Notice::Done(done),
        }
    }
}

impl State {
    pub fn new(preferences: Preferences, roots: Vec<Place>, totals: Totals) -> State {
        State {
            preferences,
            size: Size::ZERO,
            modes: Modes::default(),
            shows_signals: false,
            notice: None,
            index: IndexStatus {
                roots,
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
            export: Request::default(),
            suggestion_menu: Menu::default(),
            detour: None,
            preview_pane: PreviewPane::default(),
            reader: Reader::default(),
            outlines: PerFile::default(),
            values: PerFile::default(),
            match_counts: PerFile::default(),
            map: Request::default(),
            notes: Request::default(),
            insight: InsightState::default(),
            git: GitState::default(),
            review: None,
            jump_list: JumpList::default(),
            recent: Recent::default(),
            last_place: None,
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
        self.index.roots.len() == 1 && self.servers.names.is_empty()
    }

    /// What kept the query from finding anything.
    pub fn query_error(&self) -> Option<&str> {
        let mut diagnostics = self.results.diagnostics.iter();
        diagnostics.find_map(|diagnostic| match diagnostic {
            Diagnostic::Problem(text) if self.results.items.is_empty() => Some(text.as_str()),
            _ => None,
        })
    }

    /// `None` until the first count for the results shown.
    pub fn counts(&self) -> Option<&Counts> {
        self.search.counts.answer.as_ref()
    }

    /// The outline of the file in the preview.
    pub fn outline(&self) -> Option<&Arc<IndexedOutline>> {
        self.outlines
            .get(&self.preview_pane.location()?.place.absolute)
    }
}
