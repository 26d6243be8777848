//! The room that each pane has in this state.

use super::State;
use crate::tui::layout::{Focus, Layout, ListLayout, inside};
use crate::tui::listing::{Listing, Relation};

impl State {
    pub fn layout(&self) -> Layout {
        let layout = Layout::new(
            self.size,
            self.focus(),
            self.is_zoomed(),
            self.results.listing,
        );
        let rows = self.results.rows();
        match (self.results.listing, self.focus()) {
            _ if self.is_start() => layout.at_start(self.suggestions().len()),
            // These come whole, so the list never grows into the rows that it gives up.
            (
                Listing::Sites(Relation::Definition | Relation::Implementations),
                Focus::Query | Focus::List,
            ) => layout.with_list_of(rows + 1),
            (Listing::Sites(Relation::Definition), Focus::Preview)
                if !self.shows_trail() && !self.is_zoomed() =>
            {
                layout.with_strip_of(rows)
            }
            _ => layout,
        }
    }

    pub fn drawn_layout(&self) -> Layout {
        let least = usize::from(self.focus() == Focus::Insight);
        self.layout()
            .with_insight_of(self.insight_entries().len().max(least))
    }

    pub fn list_layout(&self) -> ListLayout {
        match self.results.listing {
            Listing::Sites(_) if !self.layout().list.is_empty() => {
                ListLayout::new(self.layout().list, false)
            }
            listing => self.list_layout_of(listing),
        }
    }

    /// Where the results are hidden, the shape that they will have when they are shown.
    pub fn list_layout_of(&self, listing: Listing) -> ListLayout {
        let mut list = Layout::new(self.size, self.focus(), self.is_zoomed(), listing).list;
        if list.is_empty() {
            list = Layout::new(self.size, Focus::Query, false, listing).list;
        }
        ListLayout::new(list, self.shows_signals)
    }

    pub fn detail_rows(&self) -> usize {
        inside(self.layout().detail).height.into()
    }

    pub fn side_rows(&self) -> usize {
        inside(self.layout().list).height.into()
    }

    fn is_zoomed(&self) -> bool {
        self.modes
            .standing()
            .reading
            .is_some_and(|reading| reading.is_zoomed)
    }
}
