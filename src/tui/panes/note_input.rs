//! The input line, while it holds a note on the cursor's line.

use std::sync::Arc;

use tui_input::Input;

use crate::config::is_url;
use crate::engine::history::Version;
use crate::engine::notes::Draft;
use crate::text::Cancelled;
use crate::tui::keymap::Action;
use crate::tui::layout::Focus;
use crate::tui::modes::{Field, Hint, Pane};
use crate::tui::request::{Job, Policy, Request, Worker};
use crate::tui::state::State;
use crate::tui::update::Update;

pub struct NoteInput {
    input: Input,
    draft: Draft,
    request: Request<SaveNote>,
}

/// An empty text removes the note that it replaces.
#[derive(Clone)]
pub struct SaveNote(Draft, Arc<str>);

impl NoteInput {
    pub fn open(update: &mut Update) {
        update.focus_preview();
        let state = &*update.state;
        let Some((location, preview)) = state.location_in_view().zip(state.preview_pane.preview())
        else {
            return update.show_error("there is no line to put a note on");
        };
        // A note on a removed line is kept with the file that had it.
        let reviewed = state
            .review
            .as_ref()
            .and_then(|review| review.file_at(&location.place.absolute));
        let working = reviewed.map(|(file, _)| &file.place);
        if state.shows_installed()
            || (matches!(preview.version, Version::Of(..)) && working.is_none())
            || is_url(&location.place.shown)
        {
            return update.show_error("a note goes on a line of your own files, as they are now");
        }
        let old = state.notes_on(&location.place, location.line).next();
        let pane = NoteInput {
            input: old.map_or("", |note| &note.text).into(),
            draft: Draft {
                path: working.unwrap_or(&location.place).absolute.clone(),
                document: preview.document.clone(),
                line: location.line,
                replaces: old.map(|note| note.id.clone()),
            },
            request: Request::default(),
        };
        update.state.modes.push(pane);
    }
}

impl Pane for NoteInput {
    fn focus(&self) -> Option<Focus> {
        Some(Focus::Preview)
    }

    fn act(update: &mut Update, action: Action) -> bool {
        match (action, update.state.modes.get::<NoteInput>()) {
            (Action::Accept, Some(pane)) => update.start(SaveNote(
                pane.draft.clone(),
                pane.input.value().trim().into(),
            )),
            (
                Action::Cancel
                | Action::Quit
                | Action::Suspend
                | Action::Redraw
                | Action::Move(_)
                | Action::Edit(_),
                _,
            ) => return false,
            // Anything else would lose the text.
            _ => {}
        }
        true
    }

    fn is_unready_for(&self, _: &State, _: Option<Action>) -> bool {
        self.request.is_pending()
    }

    fn hints(&self, _: &State) -> Vec<Hint> {
        let removes = self.draft.replaces.is_some() && self.input.value().trim().is_empty();
        vec![
            (
                Action::Accept,
                if removes { "remove the note" } else { "save" },
            ),
            (Action::Cancel, "cancel"),
        ]
    }

    fn field(&self) -> Option<Field<'_>> {
        Some(Field {
            label: "note",
            input: &self.input,
            placeholder: "on this line",
        })
    }

    fn input(&mut self) -> Option<&mut Input> {
        Some(&mut self.input)
    }
}

impl Job for SaveNote {
    type Answer = Result<(), String>;
    const POLICY: Policy = Policy::Write;

    fn run(self, worker: &mut Worker<Self>) -> Result<Self::Answer, Cancelled> {
        Ok(worker
            .engine
            .save_note(&self.0, &self.1)
            .map_err(|error| error.to_string()))
    }

    fn request(state: &mut State) -> Option<&mut Request<Self>> {
        Some(&mut state.modes.get_mut::<NoteInput>()?.request)
    }

    fn take(update: &mut Update, saved: Self::Answer) {
        match saved {
            Ok(()) => {
                update.close();
                update.state.notes.forget();
            }
            // The text stays in the input line, for another try.
            Err(problem) => update.show_error(format!("the note was not saved: {problem}")),
        }
    }
}
