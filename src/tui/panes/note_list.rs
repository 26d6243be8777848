//! The notes on the roots' lines.

use tui_input::InputRequest;

use crate::engine::notes::{Note, NoteId, Notes};
use crate::engine::{Location, Place};
use crate::text::{Cancelled, counted};
use crate::tui::generation::Generation;
use crate::tui::keymap::{Action, Direction, Motion};
use crate::tui::layout::{Focus, Layout};
use crate::tui::modes::{Hint, Pane};
use crate::tui::request::{Job, Policy, Request, Worker};
use crate::tui::state::{ClickTarget, Menu, Position, State};
use crate::tui::update::Update;
use crate::tui::view::{BOLD, Canvas, PLAIN, take_left, take_right};

/// A note takes a row for its text and one for its place.
const ROWS_EACH: usize = 2;

pub struct NoteList {
    menu: Menu,
    /// What the preview showed before it followed the notes.
    origin: (Option<Location>, Position),
    removal: Request<RemoveNote>,
    /// The key to remove this one has been pressed once.
    doomed: Option<NoteId>,
}

/// For the files as they were at this change.
#[derive(Clone, PartialEq)]
pub struct LoadNotes(Generation);

#[derive(Clone)]
pub struct RemoveNote(NoteId);

impl NoteList {
    pub fn toggle(update: &mut Update) {
        // Another browser may have added some.
        update.state.notes.forget();
        update.toggle(|update| NoteList {
            menu: Menu::default(),
            origin: (
                update.state.detour.clone(),
                update.state.preview_pane.position,
            ),
            removal: Request::default(),
            doomed: None,
        });
    }

    fn remove(update: &mut Update) {
        let Some((id, pane)) = selected(update.state)
            .map(|note| note.id.clone())
            .zip(update.state.modes.get_mut::<NoteList>())
        else {
            return;
        };
        match pane.doomed.replace(id.clone()) {
            Some(doomed) if doomed == id => update.start(RemoveNote(id)),
            _ => update.show_error("press it again to remove this note"),
        }
    }
}

impl Pane for NoteList {
    fn focus(&self) -> Option<Focus> {
        Some(Focus::Side)
    }

    fn act(update: &mut Update, action: Action) -> bool {
        let length = update.state.all_notes().len();
        let page = update.state.side_rows() / ROWS_EACH;
        let chosen = selected(update.state).map(location_of);
        let Some(pane) = update.state.modes.get_mut::<NoteList>() else {
            return false;
        };
        if matches!(
            action,
            Action::Exclude | Action::Edit(InputRequest::DeleteNextChar)
        ) {
            NoteList::remove(update);
            return true;
        }
        pane.doomed = None;
        if pane.menu.follow(action, length, page) {
            return true;
        }
        // Any other action starts from where the reader was, and may then go on to the note.
        let (detour, position) = pane.origin.clone();
        update.close();
        update.state.detour = detour;
        update.state.preview_pane.resume = Some(position);
        update.state.preview_pane.request.forget();
        match (action, chosen) {
            (Action::Accept | Action::Read, Some(location)) => update.take_detour(location),
            (Action::Accept | Action::Cancel | Action::Notes, _) => {}
            _ => update.act(action),
        }
        true
    }

    fn settle(update: &mut Update) {
        let length = update.state.all_notes().len();
        let rows = update.state.side_rows() / ROWS_EACH;
        if let Some(pane) = update.state.modes.get_mut::<NoteList>() {
            pane.menu.reveal_row(length, rows);
        }
        let selected = selected(update.state).map(location_of);
        if selected.is_some() && selected != update.state.detour {
            update.state.detour = selected;
            update.request_preview();
        }
    }

    fn choose(update: &mut Update, row: usize, _: bool) {
        if let Some(pane) = update.state.modes.get_mut::<NoteList>() {
            pane.menu.selected = row;
        }
        update.act(Action::Accept);
    }

    fn is_unready_for(&self, state: &State, _: Option<Action>) -> bool {
        state.notes.job().is_none() || state.notes.is_pending() || self.removal.is_pending()
    }

    fn hints(&self, _: &State) -> Vec<Hint> {
        vec![
            (Action::Move(Motion::Row(Direction::Forward)), "look"),
            (Action::Accept, "go there"),
            (Action::Exclude, "remove"),
            (Action::Cancel, "close"),
        ]
    }

    fn draw(&self, canvas: &mut Canvas, state: &State, layout: &Layout) {
        let theme = canvas.theme;
        let notes = state.all_notes();
        let mut pane = canvas.pane(layout.list, true);
        canvas.title(&mut pane.title, &counted(notes.len(), "note"), BOLD);
        if notes.is_empty() {
            let key = state
                .preferences
                .keymap
                .hint(Action::Note, false)
                .unwrap_or("the action `note`".into());
            canvas.message(
                pane.body,
                &format!("In the preview, {key} puts one on a line."),
                theme.faint,
            );
        }
        let mut rows = pane.body.rows();
        for (index, note) in notes.iter().enumerate().skip(self.menu.top) {
            for is_text in [true, false] {
                let Some(mut row) = rows.next() else { return };
                canvas.target(row, ClickTarget::Row(index));
                canvas.start_row(&mut row, index == self.menu.selected);
                take_left(&mut row, if is_text { 1 } else { 3 });
                take_right(&mut row, 1);
                if is_text {
                    canvas.write(&mut row, &note.text, PLAIN);
                    continue;
                }
                if note.is_gone {
                    canvas.write_right(&mut row, " line gone", theme.warning);
                }
                canvas.write_short_place(&mut row, &note.place, note.line);
            }
        }
    }
}

fn selected(state: &State) -> Option<&Note> {
    let pane = state.modes.get::<NoteList>()?;
    state.all_notes().get(pane.menu.selected)
}

fn location_of(note: &Note) -> Location {
    Location::of_line(note.place.clone(), note.line)
}

impl State {
    fn all_notes(&self) -> &[Note] {
        self.notes.answer.as_ref().map_or(&[], |notes| &notes.all)
    }

    pub fn notes_on(&self, place: &Place, line: usize) -> impl Iterator<Item = &Note> {
        let is_old = self
            .comparison()
            .is_some_and(|comparison| comparison.is_old);
        self.all_notes().iter().filter(move |note| {
            let is_in_file = if is_old {
                note.place.shown == place.shown
            } else {
                note.place.absolute == place.absolute
            };
            note.line == line && note.is_gone == is_old && is_in_file
        })
    }
}

impl Update<'_> {
    pub fn request_notes(&mut self) {
        self.keep_on(LoadNotes(self.state.index.changes));
    }
}

impl Job for LoadNotes {
    type Answer = Notes;
    const POLICY: Policy = Policy::Background;

    fn run(self, worker: &mut Worker<Self>) -> Result<Self::Answer, Cancelled> {
        Ok(worker.engine.notes())
    }

    fn request(state: &mut State) -> Option<&mut Request<Self>> {
        Some(&mut state.notes)
    }

    fn take(update: &mut Update, notes: Self::Answer) {
        let is_new = update
            .state
            .notes
            .answer
            .as_ref()
            .is_none_or(|old| old.problems != notes.problems);
        if let Some(problem) = notes.problems.first().filter(|_| is_new) {
            update.show_error(problem);
        }
        update.state.notes.answer = Some(notes);
    }
}

impl Job for RemoveNote {
    type Answer = Result<(), String>;
    const POLICY: Policy = Policy::Write;

    fn run(self, worker: &mut Worker<Self>) -> Result<Self::Answer, Cancelled> {
        Ok(worker
            .engine
            .remove_note(&self.0)
            .map_err(|error| error.to_string()))
    }

    fn request(state: &mut State) -> Option<&mut Request<Self>> {
        Some(&mut state.modes.get_mut::<NoteList>()?.removal)
    }

    fn take(update: &mut Update, removed: Self::Answer) {
        update.state.notes.forget();
        if let Err(problem) = removed {
            update.show_error(format!("the note was not removed: {problem}"));
        }
    }
}
