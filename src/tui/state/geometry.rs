//! The room that each pane has in this state.

use super::{Focus, Listing, Relation, State};
use crate::tui::layout::{Layout, ListLayout, inside};

impl State {
    pub fn layout(&self) -> Layout {
        let layout = Layout::new(self.size, self.focus, self.is_zoomed, self.results.listing);
        match self.results.listing {
            _ if self.is_start() => layout.at_start(self.suggestions().len()),
            // These come whole, so the list never grows into the rows that it gives up.
            Listing::Sites(Relation::Definition | Relation::Implementations)
                if self.focus != Focus::Outline =>
            {
                layout.with_list_of(self.results.items.len() + 1)
            }
            _ => layout,
        }
    }

    pub fn drawn_layout(&self) -> Layout {
        self.layout().with_insight_of(self.insight_entries().len())
    }

    pub fn list_layout(&self) -> ListLayout {
        self.list_layout_of(self.results.listing)
    }

    /// Where the results are hidden, the shape that they will have when they are shown.
    pub fn list_layout_of(&self, listing: Listing) -> ListLayout {
        let mut list = Layout::new(self.size, self.focus, self.is_zoomed, listing).list;
        if list.is_empty() {
            list = Layout::new(self.size, Focus::Query, false, listing).list;
        }
        ListLayout::new(list, self.shows_signals)
    }

    pub fn detail_rows(&self) -> usize {
        inside(self.layout().detail).height.into()
    }
}
