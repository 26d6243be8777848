//! The commits that changed one definition. The preview shows each one's message, and its diff of just that.

use std::path::PathBuf;

use crate::engine::history::Revision;
use crate::engine::navigation::Subject;
use crate::engine::{Location, Place};
use crate::git::Commit;
use crate::text::{Cancelled, counted};
use crate::tui::keymap::{Action, Direction, Motion};
use crate::tui::layout::{Focus, Layout};
use crate::tui::modes::{Hint, Pane};
use crate::tui::request::{Job, Policy, Request, Worker};
use crate::tui::state::{ClickTarget, JumpEntry, Menu, State};
use crate::tui::update::Update;
use crate::tui::view::{BOLD, Canvas, PLAIN, take_left, take_right};

/// A commit takes a row for its subject, and one for its author and date.
const ROWS_EACH: usize = 2;

pub struct Revisions {
    menu: Menu,
    origin: JumpEntry,
    request: Request<TraceDefinition>,
}

#[derive(Clone)]
pub struct TraceDefinition(Subject);

pub struct Traced {
    name: String,
    /// Each commit, with the file that shows its diff.
    commits: Vec<(Commit, Location)>,
}

impl Revisions {
    pub fn open(update: &mut Update) {
        let pane = &update.state.preview_pane;
        let Some(subject) = update
            .state
            .location_in_view()
            .and(pane.subject_at(pane.offset()))
        else {
            return update.show_error("there is no definition to ask about");
        };
        update.toggle(|update| Revisions {
            menu: Menu::default(),
            origin: update.here(),
            request: Request::default(),
        });
        update.start(TraceDefinition(subject));
    }

    fn commits(&self) -> &[(Commit, Location)] {
        let traced = self
            .request
            .answer
            .as_ref()
            .and_then(|answer| answer.as_ref().ok());
        traced.map_or(&[], |traced| &traced.commits)
    }

    fn selected(&self) -> Option<Location> {
        Some(self.commits().get(self.menu.selected)?.1.clone())
    }
}

impl Pane for Revisions {
    fn focus(&self) -> Option<Focus> {
        Some(Focus::Side)
    }

    fn act(update: &mut Update, action: Action) -> bool {
        let page = update.state.side_rows() / ROWS_EACH;
        let Some(pane) = update.state.modes.get_mut::<Revisions>() else {
            return false;
        };
        if pane.menu.follow(action, pane.commits().len(), page) {
            return true;
        }
        if matches!(
            action,
            Action::Scroll(_)
                | Action::ScrollHalfPage(_)
                | Action::Help
                | Action::Redraw
                | Action::Suspend
        ) {
            return false;
        }
        // Any other action starts from where the reader was, and may then go on to the commit.
        let origin = pane.origin.clone();
        let chosen = pane.selected();
        update.stop::<TraceDefinition>();
        update.restore(origin);
        match (action, chosen) {
            (Action::Accept | Action::Read, Some(location)) => update.take_detour(location),
            (Action::Accept | Action::Cancel | Action::Revisions, _) => {}
            _ => update.act(action),
        }
        true
    }

    fn settle(update: &mut Update) {
        let rows = update.state.side_rows() / ROWS_EACH;
        let Some(pane) = update.state.modes.get_mut::<Revisions>() else {
            return;
        };
        pane.menu.reveal_row(pane.commits().len(), rows);
        let selected = pane.selected();
        if selected.is_some() && selected != update.state.detour {
            update.state.detour = selected;
            update.state.preview_pane.resume = None;
            update.request_preview();
        }
    }

    fn choose(update: &mut Update, row: usize, _: bool) {
        if let Some(pane) = update.state.modes.get_mut::<Revisions>() {
            pane.menu.selected = row;
        }
    }

    fn is_unready_for(&self, _: &State, action: Option<Action>) -> bool {
        self.request.answer.is_none() && action != Some(Action::Cancel)
    }

    fn hints(&self, _: &State) -> Vec<Hint> {
        vec![
            (Action::Move(Motion::Row(Direction::Forward)), "earlier"),
            (Action::Accept, "read"),
            (Action::Scroll(Direction::Forward), "scroll"),
            (Action::Cancel, "close"),
        ]
    }

    fn draw(&self, canvas: &mut Canvas, _: &State, layout: &Layout) {
        let theme = canvas.theme;
        let mut pane = canvas.pane(layout.list, true);
        let Some(Ok(traced)) = &self.request.answer else {
            return canvas.message(pane.body, "asking git…", theme.faint);
        };
        let so_far = if self.request.is_pending() {
            " so far"
        } else {
            ""
        };
        canvas.title(
            &mut pane.title,
            &format!("History of {}", traced.name),
            BOLD,
        );
        canvas.write(
            &mut pane.title,
            format!("· {}{so_far} ", counted(traced.commits.len(), "commit")),
            theme.faint,
        );
        let mut rows = pane.body.rows();
        for (index, (commit, _)) in traced.commits.iter().enumerate().skip(self.menu.top) {
            let about = format!(
                "{} {} {}",
                commit.id.short(),
                commit.date.day(),
                commit.author
            );
            for (text, indent, style) in [(&commit.subject, 1, PLAIN), (&about, 3, theme.faint)] {
                let Some(mut row) = rows.next() else { return };
                canvas.target(row, ClickTarget::Row(index));
                canvas.start_row(&mut row, index == self.menu.selected);
                take_left(&mut row, indent);
                take_right(&mut row, 1);
                canvas.write(&mut row, text, style);
            }
        }
    }
}

impl Job for TraceDefinition {
    type Answer = Result<Traced, String>;
    const POLICY: Policy = Policy::Awaited;

    fn run(self, worker: &mut Worker<Self>) -> Result<Self::Answer, Cancelled> {
        let history = worker.engine.history();
        let cancel = worker.cancel;
        let trace = || -> anyhow::Result<Traced> {
            let (place, entry) = worker.engine.for_jumps().definition_at(&self.0, cancel)?;
            let with_view = |revision: Revision| {
                let name = PathBuf::from(format!("{}.diff", revision.commit.id.short()));
                let absolute = history.store_view(&place.absolute, &revision, cancel)?;
                let view = Place {
                    repo: place.repo.clone(),
                    relative: name.clone(),
                    shown: name,
                    absolute,
                };
                anyhow::Ok((revision.commit, Location::of_line(view, 1)))
            };
            let traced = |revisions: Vec<Revision>| {
                let commits = revisions
                    .into_iter()
                    .map(with_view)
                    .collect::<Result<_, _>>()?;
                anyhow::Ok(Traced {
                    name: entry.name.clone(),
                    commits,
                })
            };
            let early = |revisions| {
                if let Ok(traced) = traced(revisions) {
                    (worker.report)(Ok(traced));
                }
            };
            traced(history.revisions(
                &place.absolute,
                entry.extent.clone(),
                cancel,
                Some(&early),
            )?)
        };
        Ok(trace().map_err(|error| error.to_string()))
    }

    fn request(state: &mut State) -> Option<&mut Request<Self>> {
        Some(&mut state.modes.get_mut::<Revisions>()?.request)
    }

    fn take(update: &mut Update, answer: Self::Answer) {
        let Some(pane) = update.state.modes.get_mut::<Revisions>() else {
            return;
        };
        match answer {
            Ok(traced) => pane.request.answer = Some(Ok(traced)),
            Err(problem) => {
                let origin = pane.origin.clone();
                update.restore(origin);
                update.show_error(problem);
            }
        }
    }
}
