//! The notes on the roots' lines, each where its line is now.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use etcetera::BaseStrategy;

use super::{Engine, Place, repository_around};
pub use crate::notes::NoteId;
use crate::notes::{Anchor, Repository, Store, StoredNote};
use crate::search::MAX_LINE_BYTES;
use crate::sort::MergeSort;
use crate::syntax::Document;

#[derive(Default)]
pub struct Notes {
    /// By path and line.
    pub all: Vec<Note>,
    /// One for each note that can't be read.
    pub problems: Vec<String>,
}

pub struct Note {
    pub id: NoteId,
    pub place: Place,
    /// If the line is gone, these two are as they were.
    pub line: usize,
    pub line_text: String,
    pub is_gone: bool,
    pub text: String,
}

/// The line that a note is being written for, in the text that its writer sees.
#[derive(Clone)]
pub struct Draft {
    pub path: PathBuf,
    pub document: Arc<Document>,
    pub line: usize,
    pub replaces: Option<NoteId>,
}

impl Engine {
    /// Lets it keep notes in the user's data folder.
    pub fn with_notes(mut self) -> Engine {
        self.notes_folder = etcetera::choose_base_strategy()
            .ok()
            .map(|folders| folders.data_dir().join("forage/notes"));
        self
    }

    pub fn notes(&self) -> Notes {
        let mut notes = Notes::default();
        let tops = self
            .roots
            .iter()
            .filter_map(|root| repository_around(root.original.as_ref().unwrap_or(&root.absolute)));
        let open: Vec<_> = tops.map(|top| (top, Repository::at(top))).collect();
        for loaded in self.store().map(|store| store.load()).unwrap_or_default() {
            match loaded {
                Ok((id, stored)) => {
                    let own = open
                        .iter()
                        .filter(|(_, repository)| stored.repository.is_now(repository))
                        .map(|(top, _)| *top);
                    let place = own.chain([&*stored.repository.top]).find_map(|top| {
                        self.place_below_roots(&self.in_copy(top.join(&stored.path)))
                    });
                    notes
                        .all
                        .extend(place.map(|place| self.place_note(id, stored, place)));
                }
                Err(problem) => notes.problems.push(problem),
            }
        }
        notes
            .all
            .merge_sort_by(|a, b| (&a.place.absolute, a.line).cmp(&(&b.place.absolute, b.line)));
        notes
    }

    /// The note that it replaces goes only once the new one is safe. An empty text adds none.
    pub fn save_note(&self, draft: &Draft, text: &str) -> io::Result<()> {
        let store = self.store()?;
        if !text.is_empty() {
            let file = self.in_original(draft.path.clone());
            let top = repository_around(&file)
                .or(file.parent())
                .unwrap_or(Path::new("/"));
            let path = file.strip_prefix(top).map_err(io::Error::other)?;
            let anchor = Anchor::of(&draft.document, draft.line);
            store.add(&StoredNote::new(
                Repository::at(top),
                path.into(),
                anchor,
                text.into(),
            ))?;
        }
        draft
            .replaces
            .as_ref()
            .map_or(Ok(()), |old| store.remove(old))
    }

    pub fn remove_note(&self, id: &NoteId) -> io::Result<()> {
        self.store()?.remove(id)
    }

    /// Under `--rev` the roots are copies, and a note belongs to the repository all the same.
    fn in_original(&self, path: PathBuf) -> PathBuf {
        let moved = self
            .roots
            .iter()
            .find_map(|root| rebased(&path, &root.absolute, root.original.as_ref()?));
        moved.unwrap_or(path)
    }

    fn in_copy(&self, path: PathBuf) -> PathBuf {
        let moved = self
            .roots
            .iter()
            .find_map(|root| rebased(&path, root.original.as_ref()?, &root.absolute));
        moved.unwrap_or(path)
    }

    fn store(&self) -> io::Result<Store> {
        let folder = self
            .notes_folder
            .clone()
            .ok_or_else(|| io::Error::other("there is no home folder to keep notes in"))?;
        Ok(Store { folder })
    }

    fn place_note(&self, id: NoteId, stored: StoredNote, place: Place) -> Note {
        let mut windows = self
            .files
            .open(&place.absolute)
            .into_iter()
            .flatten()
            .flatten();
        let found = windows.find_map(|window| {
            let line = stored.anchor.find(&window)?;
            Some((
                line,
                window.excerpt(line, &[], MAX_LINE_BYTES).with_ellipses(),
            ))
        });
        Note {
            id,
            place,
            is_gone: found.is_none(),
            line: found.as_ref().map_or(stored.anchor.line, |(line, _)| *line),
            line_text: found.map_or(stored.anchor.text, |(_, text)| {
                String::from_utf8_lossy(&text).into()
            }),
            text: stored.note,
        }
    }
}

fn rebased(path: &Path, from: &Path, to: &Path) -> Option<PathBuf> {
    Some(
        to.components()
            .chain(path.strip_prefix(from).ok()?.components())
            .collect(),
    )
}
