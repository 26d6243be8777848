//! Where keys go: a stack of panes, each with its own data. From the bottom up it has the query,
//! perhaps the list, perhaps the preview, and above those what has been opened for a moment.

use std::any::Any;

use tui_input::Input;

use super::keymap::Action;
use super::layout::{Focus, Layout};
use super::panes::{ListPane, QueryPane, ReadingPane};
use super::state::{Position, State};
use super::update::Update;
use super::view::Canvas;

/// An action on offer, and what it does here.
pub type Hint = (Action, &'static str);

/// Keeps the hints whose condition holds.
pub fn offered(hints: impl IntoIterator<Item = (bool, Action, &'static str)>) -> Vec<Hint> {
    let applying = hints.into_iter().filter(|(applies, ..)| *applies);
    applying.map(|(_, action, label)| (action, label)).collect()
}

/// A text that stands in the input line in place of the query.
pub struct Field<'a> {
    pub label: &'static str,
    pub input: &'a Input,
    pub placeholder: &'static str,
}

/// The functions without `self` find their pane in the state, since they change the rest of that too.
pub trait Pane: Any {
    /// `None` for one that lies over the others, and closes at any action that it does not take.
    fn focus(&self) -> Option<Focus>;

    /// Says whether it took the action.
    fn act(update: &mut Update, action: Action) -> bool
    where
        Self: Sized;

    /// The most useful first.
    fn hints(&self, state: &State) -> Vec<Hint>;

    /// What is on screen only while it is open.
    fn draw(&self, _: &mut Canvas, _: &State, _: &Layout) {}

    /// After each event: keeps its selection in view, and asks for what it lacks.
    fn settle(_: &mut Update)
    where
        Self: Sized,
    {
    }

    /// A click on one of its rows.
    fn choose(_: &mut Update, _row: usize, _is_right_click: bool)
    where
        Self: Sized,
    {
    }

    fn field(&self) -> Option<Field<'_>> {
        None
    }

    fn input(&mut self) -> Option<&mut Input> {
        None
    }

    /// After a change to its field.
    fn edited(_: &mut Update)
    where
        Self: Sized,
    {
    }

    /// For one that moves the preview along: where that goes back to if nothing is chosen.
    fn origin(&self) -> Option<Position> {
        None
    }

    /// Whether a key that is typed ahead must wait for this pane's jobs. The action is `None` for text.
    fn is_unready_for(&self, _: &State, _: Option<Action>) -> bool {
        false
    }
}

pub struct Mode {
    pub pane: Box<dyn Pane>,
    pub act: fn(&mut Update, Action) -> bool,
    pub settle: fn(&mut Update),
    pub choose: fn(&mut Update, usize, bool),
    pub edited: fn(&mut Update),
}

pub struct Modes(Vec<Mode>);

/// The lasting part of the stack: whether the list and the preview are on it.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Standing {
    pub has_list: bool,
    pub reading: Option<ReadingPane>,
}

impl Default for Modes {
    fn default() -> Modes {
        let mut modes = Modes(Vec::new());
        modes.push(QueryPane);
        modes
    }
}

impl Modes {
    pub fn push<P: Pane>(&mut self, pane: P) {
        self.0.push(Mode {
            pane: Box::new(pane),
            act: P::act,
            settle: P::settle,
            choose: P::choose,
            edited: P::edited,
        });
    }

    /// Never removes the query, which is the bottom pane.
    pub fn pop(&mut self) -> Option<Mode> {
        (self.0.len() > 1).then(|| self.0.pop()).flatten()
    }

    pub fn top(&self) -> &Mode {
        &self.0[self.0.len() - 1]
    }

    pub fn input(&mut self) -> Option<&mut Input> {
        self.0.last_mut()?.pane.input()
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Mode> {
        self.0.iter()
    }

    pub fn get<P: Pane>(&self) -> Option<&P> {
        self.0
            .iter()
            .find_map(|mode| (&*mode.pane as &dyn Any).downcast_ref())
    }

    pub fn get_mut<P: Pane>(&mut self) -> Option<&mut P> {
        self.0
            .iter_mut()
            .find_map(|mode| (&mut *mode.pane as &mut dyn Any).downcast_mut())
    }

    pub fn has<P: Pane>(&self) -> bool {
        self.get::<P>().is_some()
    }

    pub fn focus(&self) -> Focus {
        self.0
            .iter()
            .rev()
            .find_map(|mode| mode.pane.focus())
            .unwrap_or_default()
    }

    pub fn has_overlay(&self) -> bool {
        self.top().pane.focus().is_none()
    }

    pub fn origin(&self) -> Option<Position> {
        self.0.iter().find_map(|mode| mode.pane.origin())
    }

    pub fn standing(&self) -> Standing {
        Standing {
            has_list: self.has::<ListPane>(),
            reading: self.get().copied(),
        }
    }

    /// Whether the top pane is one of those that are opened for a moment.
    pub fn has_passing(&self) -> bool {
        let Standing { has_list, reading } = self.standing();
        self.0.len() > 1 + usize::from(has_list) + usize::from(reading.is_some())
    }

    /// Drops whatever else is open.
    pub fn stand_at(&mut self, Standing { has_list, reading }: Standing) {
        self.0.truncate(1);
        if has_list {
            self.push(ListPane);
        }
        if let Some(reading) = reading {
            self.push(reading);
        }
    }
}
